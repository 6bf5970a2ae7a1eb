//! Writing `--cameras-out`. The inputs for which its name comes out alike share one file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use graver_scene::Views;

use super::task::Task;
use crate::arguments::PassName;
use crate::messages::Failure;
use crate::output::{self, Staged};

/// Marks the tasks of each file that is to be written: one that has any of this shard's views, or
/// the one fixed file. They come last, so their folders are checked now.
pub fn choose(tasks: &mut [Task<'_>]) -> Result<(), Failure> {
    for (path, members) in by_file(tasks.iter()) {
        let (names, folder) = (tasks[members[0]].names, output::folder_of(&path));
        let is_fixed = !names.cameras.as_ref().is_some_and(|it| it.is_pattern());
        let is_blocked = folder.ancestors().find(|it| it.exists()).is_some_and(|it| !it.is_dir());
        if is_blocked || (is_fixed && !names.has_pattern() && !folder.is_dir()) {
            let cause = format!("cannot write the file: there is no folder {}", folder.display());
            return Err(Failure::in_file(&path, cause));
        }
        let is_ours = is_fixed || members.iter().any(|&it| !tasks[it].share.is_empty());
        members.iter().for_each(|&it| tasks[it].writes_cameras = is_ours);
    }
    Ok(())
}

/// Writes the cameras of the tasks that succeeded.
pub fn write(done: &[(&Task<'_>, Views)]) -> Result<(), Failure> {
    for (path, members) in by_file(done.iter().map(|it| it.0)) {
        let folder = output::folder_of(&path);
        output::create_folder(folder)?;
        let mut ends = vec![0];
        members.iter().for_each(|&it| ends.push(ends[ends.len() - 1] + done[it].1.len()));
        let (total, views) =
            (ends[members.len()], Vec::from_iter(members.iter().map(|&it| done[it].1.clone())));
        // Which member a frame is of, and which of that one's views.
        let locate = move |frame: usize| {
            let member = ends.partition_point(|&end| end <= frame) - 1;
            (member, frame - ends[member])
        };
        let paths = {
            let locate = locate.clone();
            move |frame| {
                let (member, view) = locate(frame);
                frame_paths(done[members[member]].0, view, folder)
            }
        };
        let all = Views::from_fn(total, move |frame| {
            let (member, view) = locate(frame);
            views[member].get(view)
        });
        let mut file = Staged::default();
        file.write(&path, |out| all.write_transforms(out, paths))?;
        file.commit()?;
    }
    Ok(())
}

fn by_file<'t>(tasks: impl Iterator<Item = &'t Task<'t>>) -> BTreeMap<PathBuf, Vec<usize>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for (index, task) in tasks.enumerate() {
        task.cameras_path().into_iter().for_each(|path| files.entry(path).or_default().push(index));
    }
    files
}

fn frame_paths(task: &Task<'_>, view: usize, folder: &Path) -> Vec<(&'static str, String)> {
    let outputs = &task.names.outputs;
    let depth = outputs.iter().find(|output| output.pass == PassName::Depth16);
    let keys = [("file_path", outputs.first()), ("depth_file_path", depth)].into_iter();
    keys.filter_map(|(key, output)| Some((key, relative(&task.path(output?, view)?, folder))))
        .collect()
}

/// The way from `folder` to `file`, with `/` between its parts. Its folder need not exist yet.
pub fn relative(file: &Path, folder: &Path) -> String {
    let [mut file, mut folder] =
        [file, folder].map(|it| std::path::absolute(it).unwrap_or(it.into()));
    if !file.starts_with(&folder) {
        // `..` leads up from where a link ends, so links must be followed first.
        [file, folder] = [&file, &folder].map(|it| output::resolved(it));
    }
    let is_same_drive = file.components().next() == folder.components().next();
    let Some(path) = pathdiff::diff_paths(&file, &folder).filter(|_| is_same_drive) else {
        return file.display().to_string();
    };
    Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/")
}
