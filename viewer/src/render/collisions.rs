//! Refusing two pictures that would be written to one file.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use super::cameras::Labels;
use super::names::Output;
use super::task::Task;
use crate::messages::{Failure, Messages};
use crate::output::{folder_of, resolved};
use crate::search::Found;

/// An input that is incidental is left out instead.
pub fn check<'a>(
    tasks: Vec<Task<'a>>,
    found: &Found,
    messages: &Messages,
) -> Result<Vec<Task<'a>>, Failure> {
    let mut order = Vec::from_iter(tasks.iter().enumerate());
    order.sort_by_key(|(_, task)| found.is_incidental(&task.source));
    // A large job has millions of names, so only their hashes are kept.
    let (mut writers, mut keys) = (HashMap::new(), Keys::default());
    let mut is_kept = vec![true; tasks.len()];
    for (index, task) in order {
        let mut own = HashMap::new();
        for (view, output, path) in files(task) {
            let key = keys.of(&path);
            if let Some((other_view, other)) = own.insert(key, (view, output)) {
                return Err(within_input(task, [other_view, view], [other, output], &path));
            }
            let Some(&other) = writers.get(&key) else { continue };
            let [other, name] = [other, task].map(|it: &Task<'_>| it.source.name().display());
            let (path, remedy) =
                (path.display(), "tell them apart in -o with {model}, {name} or {folder}");
            if !found.is_incidental(&task.source) {
                return Err(Failure::usage(format!(
                    "{other} and {name} would both write {path}; {remedy}"
                )));
            }
            messages.note(format!("{name} is skipped, since {other} writes {path}; {remedy}"));
            is_kept[index] = false;
            break;
        }
        writers.extend(own.into_keys().filter(|_| is_kept[index]).map(|key| (key, task)));
    }
    Ok(tasks.into_iter().zip(is_kept).filter(|it| it.1).map(|it| it.0).collect())
}

/// If the first two numbered views have files of their own, all do.
fn files<'t>(task: &'t Task<'_>) -> impl Iterator<Item = (usize, &'t Output, PathBuf)> {
    let count = task.labels.count();
    let views = 0..if matches!(task.labels, Labels::Named(_)) { count } else { count.min(2) };
    views.flat_map(move |view| {
        let path =
            move |output| task.path(output, view).unwrap_or_else(|| "standard output".into());
        task.outputs(view).map(move |output| (view, output, path(output)))
    })
}

/// Hashes that are equal for one file, however its folder is spelled.
#[derive(Default)]
struct Keys {
    folders: HashMap<PathBuf, PathBuf>,
}

impl Keys {
    fn of(&mut self, path: &Path) -> u64 {
        const MOST_FOLDERS: usize = 1024;
        if self.folders.len() > MOST_FOLDERS {
            self.folders.clear();
        }
        let folder =
            self.folders.entry(folder_of(path).into()).or_insert_with_key(|it| resolved(it));
        let (path, mut hasher) =
            (folder.join(path.file_name().unwrap_or_default()), DefaultHasher::new());
        if cfg!(any(windows, target_os = "macos")) {
            path.to_string_lossy().to_lowercase().hash(&mut hasher);
        } else {
            path.hash(&mut hasher);
        }
        hasher.finish()
    }
}

fn within_input(task: &Task<'_>, views: [usize; 2], outputs: [&Output; 2], path: &Path) -> Failure {
    let (path, [first, second]) = (path.display(), views);
    if first == second {
        let [first, second] = outputs.map(|it| it.pass.name());
        return Failure::usage(format!(
            "the passes {first} and {second} would both write {path}; give each a name of its own"
        ));
    }
    let remedy = if outputs[0].template.has_view() {
        "number them with {frame}, in place of {view}"
    } else {
        "put {view} in the output's name"
    };
    let name = task.source.name().display();
    Failure::usage(format!(
        "views {first} and {second} of {name} would both write {path}; {remedy}"
    ))
}
