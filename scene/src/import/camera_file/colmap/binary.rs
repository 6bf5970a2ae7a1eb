//! `cameras.bin` and `images.bin`: a count, and then that many little-endian records.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;

use super::model::{Kind, Model, about};
use crate::Error;

/// An x, a y and an id.
const BYTES_PER_POINT: u64 = 24;
const MOST_NAME_BYTES: u64 = 4096;

/// The points are most of the file, so it is streamed, and they are skipped.
struct Stream {
    file: BufReader<File>,
    length: u64,
}

pub(super) fn read(cameras: &Path, images: &Path, model: &mut Model<'_>) -> Result<(), Error> {
    for (path, record) in [(cameras, camera as fn(&mut _, &mut _) -> _), (images, image)] {
        model.listing.files.push(path.to_owned());
        let mut all = || {
            let mut stream =
                Stream::open(path).map_err(|error| Error::unreadable("the file", error))?;
            (0..u64::from_le_bytes(stream.take()?)).try_for_each(|_| record(&mut stream, model))?;
            if stream.left()? > 0 {
                Err(Error::malformed(
                    "it goes on past its last record, so it is not COLMAP's, or is damaged",
                ))
            } else {
                Ok(())
            }
        };
        all().map_err(|error| error.at(path))?;
    }
    Ok(())
}

fn camera(stream: &mut Stream, model: &mut Model<'_>) -> Result<(), Error> {
    let id = u32::from_le_bytes(stream.take()?);
    let mut add = || {
        let number = u32::from_le_bytes(stream.take()?);
        let kind = Kind::find(&format!("number {number}"), |kind| kind.id == number)?;
        let size = [stream.take()?, stream.take()?].map(|bytes| u64::from_le_bytes(bytes) as f64);
        let parameters = (0..kind.parameter_count()).map(|_| stream.take().map(f64::from_le_bytes));
        model.add_camera(id, kind, size, &parameters.collect::<Result<Vec<_>, _>>()?)
    };
    add().map_err(|error| about(format_args!("camera {id}"), &error))
}

fn image(stream: &mut Stream, model: &mut Model<'_>) -> Result<(), Error> {
    let (id, pose, camera) =
        (u32::from_le_bytes(stream.take()?), stream.take::<56>()?, stream.take()?);
    let pose = std::array::from_fn(|at| f64::from_le_bytes(pose.as_chunks().0[at]));
    let path = stream.name()?;
    let added = stream
        .skip_points()
        .and_then(|()| model.add_image(pose, u32::from_le_bytes(camera), &path));
    added.map_err(|error| about(format_args!("frame {id} ({path})"), &error))
}

fn cut_short() -> Error {
    Error::malformed("the file is cut short")
}

impl Stream {
    fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self { length: file.metadata()?.len(), file: BufReader::new(file) })
    }

    fn left(&mut self) -> Result<u64, Error> {
        Ok(self.length.saturating_sub(self.file.stream_position()?))
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let mut bytes = [0; N];
        match self.file.read_exact(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(cut_short()),
            read => Ok(read.map(|()| bytes)?),
        }
    }

    fn name(&mut self) -> Result<String, Error> {
        let mut bytes = Vec::new();
        self.file.by_ref().take(MOST_NAME_BYTES).read_until(0, &mut bytes)?;
        let name = bytes.strip_suffix(&[0]).ok_or_else(|| {
            Error::malformed("an image's name has no end; the file is cut short or damaged")
        })?;
        Ok(String::from_utf8_lossy(name).into_owned())
    }

    fn skip_points(&mut self) -> Result<(), Error> {
        let bytes = u64::from_le_bytes(self.take()?).saturating_mul(BYTES_PER_POINT);
        if bytes > self.left()? {
            return Err(cut_short());
        }
        Ok(self.file.seek_relative(bytes.cast_signed())?)
    }
}
