//! `graver render`: planning a batch, and running it.

mod job;
mod names;
mod protect;
mod search;

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::arguments::Render;
use crate::loader::Loader;
use crate::messages::{Failure, Messages};
use crate::output::FileSet;
use crate::overrides::Overrides;
use crate::source::Source;
use job::Job;
use names::Names;
use search::Found;

/// Models in flight at once. A second one keeps the threads busy while the first reads or writes;
/// many more would only cost memory.
const MOST_AT_ONCE: usize = 4;

pub fn run(render: &Render, loader: &Loader<'_>) -> Result<(), Failure> {
    let messages = loader.messages;
    render.picture.check()?;
    let names = Names::new(render)?;
    let found = Found::new(render, loader);
    let (mut sources, unreadable) =
        (without_collisions(&found, &names, messages)?, &found.failures);
    let total = sources.len() + unreadable.len();
    unreadable.iter().for_each(|failure| messages.fail(failure));
    let existing: Vec<_> =
        sources.iter().flat_map(|it| names.all(it)).filter(|it| it.exists()).collect();
    let mut inputs = FileSet::default();
    // A name that the user has spelled out may replace any picture that this model does not use.
    if !existing.is_empty() && (names.is_pattern() || render.skip_existing) {
        inputs = protect::named_files(&found.sources, &existing, loader);
        inputs.extend(render.picture.files());
        if render.skip_existing {
            protect::skip_finished(&mut sources, &names, &inputs);
        }
    }
    let is_replacing = sources.iter().any(|source| names.all(source).any(|path| path.exists()));
    if is_replacing && found.sources.len() > 1 {
        // Only loading finds a library that an OBJ names far from its start.
        let incidental = found.sources.iter().filter(|source| found.is_incidental(source));
        let all = sources.iter().filter(|source| !found.is_incidental(source)).chain(incidental);
        inputs.extend(all.flat_map(|source| protect::files_read(source, loader)));
    }

    let overrides = Overrides::new(&render.picture, loader.importer())?;
    let progress = messages.progress(sources.len() * names.steps());
    let (overrides, inputs, lenient) = (&overrides, &inputs, &messages.lenient());
    let job = Job { render, loader, messages, names: &names, overrides, inputs, progress };
    let given_up = AtomicUsize::new(0);
    let (next, failed) = (AtomicUsize::new(0), AtomicUsize::new(unreadable.len()));
    let work = || {
        while let Some(source) = sources.get(next.fetch_add(1, Relaxed)) {
            let (messages, count) = if found.is_incidental(source) {
                (lenient, &given_up)
            } else {
                (messages, &failed)
            };
            if let Err(failure) = (Job { messages, ..job }).run(source) {
                messages.fail(&failure);
                count.fetch_add(1, Relaxed);
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..sources.len().min(rayon::current_num_threads()).min(MOST_AT_ONCE) {
            scope.spawn(work);
        }
        work();
    });
    progress.finish_and_clear();

    let rendered = sources.len() - given_up.into_inner();
    match (failed.into_inner(), &sources[..]) {
        (0, [source]) if rendered == 1 => names
            .all(source)
            .take(1)
            .for_each(|it| messages.tell(format!("Wrote {}", it.display()))),
        (0, _) => messages.tell(format!("Rendered {rendered} of {total} inputs")),
        _ if total == 1 => return Err(Failure::Reported),
        (failed, _) => return Err(Failure::new(format!("{failed} of {total} inputs failed"))),
    }
    Ok(())
}

/// Refuses two sources that would write one file, unless one is incidental and can be left out.
fn without_collisions(
    found: &Found,
    names: &Names,
    messages: &Messages,
) -> Result<Vec<Source>, Failure> {
    let (mut writers, mut order) =
        (HashMap::new(), Vec::from_iter(found.sources.iter().enumerate()));
    order.sort_by_key(|(_, source)| found.is_incidental(source));
    let mut is_kept = vec![true; order.len()];
    for (index, source) in order {
        let path = names.all(source).next().unwrap_or_else(|| "standard output".into());
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        let key =
            if ignores_case { path.to_string_lossy().to_lowercase().into() } else { path.clone() };
        let &mut (first, other) = writers.entry(key).or_insert((index, source));
        if first == index {
            continue;
        }
        let (other, name, path) = (other.name().display(), source.name().display(), path.display());
        let remedy = "tell them apart in -o with {model}, {name} or {folder}";
        if !found.is_incidental(source) {
            return Err(Failure::usage(format!(
                "{other} and {name} would both write {path}; {remedy}"
            )));
        }
        messages.note(format!("{name} is skipped, since {other} writes {path}; {remedy}"));
        is_kept[index] = false;
    }
    Ok(found.sources.iter().zip(is_kept).filter(|it| it.1).map(|it| it.0.clone()).collect())
}
