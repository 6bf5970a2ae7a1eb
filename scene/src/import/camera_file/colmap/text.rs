//! `cameras.txt` and `images.txt`.

use std::path::Path;
use std::str::FromStr;

use super::model::{Kind, Model, about};
use crate::Error;
use crate::import::camera_file::record;
use crate::import::text::{decode, place_in};

pub(super) fn read(cameras: &Path, images: &Path, model: &mut Model<'_>) -> Result<(), Error> {
    for_each_line(cameras, model, |line, model| match line.split_whitespace().next() {
        Some(id) => camera(line, model).map_err(|error| about(format_args!("camera {id}"), &error)),
        None => Ok(()),
    })?;
    // Each image's line is followed by one of its points. When that is empty, people leave it out.
    let mut follows_image = false;
    for_each_line(images, model, |line, model| {
        let is_skipped = line.is_empty() || (follows_image && is_points(line));
        follows_image = !is_skipped;
        if is_skipped { Ok(()) } else { image(line, model) }
    })
}

/// Lines are trimmed, and comments are left out.
fn for_each_line(
    path: &Path,
    model: &mut Model<'_>,
    mut read: impl FnMut(&str, &mut Model<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    let bytes = record::read(path, model.listing)?;
    let text = decode(&bytes, path)?;
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        read(line, model).map_err(|error| {
            error.at(place_in(path, &text, line.as_ptr().addr() - text.as_ptr().addr()))
        })?;
    }
    Ok(())
}

fn camera(line: &str, model: &mut Model<'_>) -> Result<(), Error> {
    let words: Vec<_> = line.split_whitespace().collect();
    let [id, name, width, height, ref parameters @ ..] = words[..] else {
        return Err(Error::malformed(
            "the line must be CAMERA_ID MODEL WIDTH HEIGHT PARAMS[], with spaces between",
        ));
    };
    let id = number(id)?;
    let kind = Kind::find(&format!("`{name}`"), |kind| kind.name.eq_ignore_ascii_case(name))?;
    let parameters = parameters.iter().map(|word| number(word)).collect::<Result<Vec<_>, _>>()?;
    model.add_camera(id, kind, [number(width)?, number(height)?], &parameters)
}

fn image(line: &str, model: &mut Model<'_>) -> Result<(), Error> {
    // A name may have spaces in it.
    let (mut words, mut path) = ([""; 9], line);
    for word in &mut words {
        (*word, path) = path.split_once(char::is_whitespace).unwrap_or((path, ""));
        path = path.trim_start();
    }
    let [id, pose @ .., camera] = words;
    if path.is_empty() {
        let cause =
            "the line must be IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME, with spaces between";
        return Err(Error::malformed(format!("frame {id}: {cause}")));
    }
    let mut add = || {
        let mut numbers = [0.0; 7];
        for (slot, word) in numbers.iter_mut().zip(pose) {
            *slot = number(word)?;
        }
        model.add_image(numbers, number(camera)?, path)
    };
    add().map_err(|error| about(format_args!("frame {id} ({path})"), &error))
}

/// Whether it is triples of numbers. The first four tell, since an image's tenth word is its name.
fn is_points(line: &str) -> bool {
    let words: Vec<_> = line.split_whitespace().take(12).collect();
    words.len().is_multiple_of(3) && words.iter().all(|word| word.parse::<f64>().is_ok())
}

fn number<T: FromStr>(word: &str) -> Result<T, Error> {
    word.parse().map_err(|_| {
        Error::malformed(format!("`{word}` is not the kind of number that belongs here"))
    })
}
