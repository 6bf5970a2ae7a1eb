//! `graver render`: planning a batch, and running it.

mod cameras;
mod cameras_out;
mod collisions;
mod drawn;
mod findings;
mod job;
mod names;
mod protect;
mod recorded;
mod task;
mod template;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::arguments::Render;
use crate::loader::Loader;
use crate::messages::{Failure, Messages};
use crate::output::FileSet;
use crate::overrides::Overrides;
use crate::search::Found;
use crate::source::Source;
use cameras::Cameras;
use job::Job;
use names::Names;
use recorded::Recorded;
use task::Task;

/// Models in flight at once. A second one keeps the threads busy while the first reads or writes;
/// many more would only cost memory.
const MOST_AT_ONCE: usize = 4;

pub fn run(render: &Render, loader: &Loader<'_>) -> Result<(), Failure> {
    let messages = loader.messages;
    render.picture.check()?;
    let names = Names::new(render)?;
    messages.note_each(|| names.notes(render));
    let cameras = &Cameras::new(render, messages)?;
    let mut found = Found::new(&render.inputs, loader);
    found.sources.splice(..0, render.demo.map(Source::Demo));
    let tasks =
        found.sources.iter().map(|it| Task::new(it.clone(), cameras.labels(it, loader), &names));
    let mut tasks = collisions::check(tasks.collect(), &found, messages)?;
    let total = tasks.len() + found.failures.len();
    found.failures.iter().for_each(|failure| messages.fail(failure));
    task::share_out(&mut tasks, render.shard.unwrap_or_default());
    cameras_out::choose(&mut tasks)?;
    let mut inputs = keep_unfinished(&mut tasks, render, &found, loader);
    inputs.extend(cameras.files());

    let (overrides, inputs) = (&Overrides::new(&render.picture, loader.importer())?, &inputs);
    let views: usize =
        tasks.iter().map(|it| it.pending(render.skip_existing.then_some(inputs)).count()).sum();
    let progress = messages.progress(views * names.outputs.len());
    let recorded = &Recorded::default();
    let job = Job { render, loader, messages, cameras, overrides, inputs, recorded, progress };
    let (slots, lenient) =
        (Vec::from_iter(tasks.iter().map(|task| (task, OnceLock::new()))), &messages.lenient());
    let (next, failed) = (AtomicUsize::new(0), AtomicUsize::new(found.failures.len()));
    let work = || {
        while let Some((task, result)) = slots.get(next.fetch_add(1, Relaxed)) {
            let is_incidental = found.is_incidental(&task.source);
            let messages = if is_incidental { lenient } else { messages };
            match (Job { messages, ..job }).run(task) {
                Ok(views) => _ = result.set(task.writes_cameras.then_some(views)),
                Err(failure) => {
                    messages.fail(&failure);
                    failed.fetch_add(usize::from(!is_incidental), Relaxed);
                }
            }
        }
    };
    // A model's own views keep every thread busy.
    let most =
        if tasks.iter().any(|task| task.share.len() > 1) { MOST_AT_ONCE / 2 } else { MOST_AT_ONCE };
    std::thread::scope(|scope| {
        for _ in 1..tasks.len().min(rayon::current_num_threads()).min(most) {
            scope.spawn(work);
        }
        work();
    });
    progress.finish_and_clear();

    let done =
        Vec::from_iter(slots.into_iter().filter_map(|(task, it)| Some((task, it.into_inner()?))));
    let with_cameras = done.iter().filter_map(|(task, views)| Some((*task, views.clone()?)));
    cameras_out::write(&Vec::from_iter(with_cameras.filter(|it| !recorded.must_stay(it.0))))?;
    match failed.into_inner() {
        0 => tell_done(
            done.iter().map(|it| it.0).filter(|it| !it.share.is_empty()).collect(),
            total,
            views,
            messages,
        ),
        _ if total == 1 => return Err(Failure::Reported),
        failed => return Err(Failure::new(format!("{failed} of {total} inputs failed"))),
    }
    Ok(())
}

/// Drops the tasks that have nothing to write, and returns the files that the rest may not replace.
fn keep_unfinished(
    tasks: &mut Vec<Task<'_>>,
    render: &Render,
    found: &Found,
    loader: &Loader<'_>,
) -> FileSet {
    let (in_use, mut inputs) = (protect::folders_in_use(tasks), FileSet::default());
    // A name that the user has spelled out may replace any picture that this model does not use.
    if !in_use.is_empty() && (tasks[0].names.has_pattern() || render.skip_existing) {
        inputs = protect::named_files(&found.sources, &in_use, loader);
        inputs.extend(render.picture.files());
    }
    let is_finished =
        |task: &Task<'_>| task.share.clone().all(|view| task.has_finished(view, &inputs));
    for task in tasks.iter_mut().filter(|task| render.skip_existing && is_finished(task)) {
        task.share = 0..0;
    }
    tasks.retain(|task| !task.share.is_empty() || task.writes_cameras);

    if found.sources.len() > 1 && tasks.iter().flat_map(Task::paths).any(|path| path.exists()) {
        // Only loading finds a library that an OBJ names far from its start.
        let incidental = found.sources.iter().filter(|source| found.is_incidental(source));
        let own =
            tasks.iter().map(|task| &task.source).filter(|source| !found.is_incidental(source));
        inputs.extend(own.chain(incidental).flat_map(|source| protect::files_read(source, loader)));
    }
    inputs
}

fn tell_done(drawn: Vec<&Task<'_>>, inputs: usize, views: usize, messages: &Messages) {
    match drawn[..] {
        [task] if task.labels.are_separate() => {
            messages.tell(format!(
                "Rendered {views} of {} views of {}",
                task.labels.count(),
                task.source.name().display()
            ));
        }
        [task] => {
            task.paths().take(1).for_each(|it| messages.tell(format!("Wrote {}", it.display())))
        }
        _ => messages.tell(format!("Rendered {} of {inputs} inputs", drawn.len())),
    }
}
