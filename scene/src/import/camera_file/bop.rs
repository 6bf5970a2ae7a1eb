//! BOP's `scene_camera.json` and `scene_gt.json`.
//!
//! Both have a member for each frame's number. Poses and pixels are OpenCV's, so whole numbers are
//! at pixel centres. No size is stated.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use graver_projection::Camera;
use nalgebra::Matrix3;
use serde_json::value::RawValue;

use super::json::{Json, Keys, Members, parse};
use super::record::{Lens, Listing, Record, pose, read};
use crate::import::text::decode;
use crate::{Error, Warning};

/// The stems of the two files. A scene of several sensors adds each one's name to both.
const CAMERAS: &str = "scene_camera";
const POSES: &str = "scene_gt";
/// The folders of a scene's pictures, with their extensions.
const PICTURES: [(&str, &str); 4] =
    [("rgb", "png"), ("rgb", "jpg"), ("gray", "tif"), ("depth", "png")];
/// A skew that moves no pixel by more than about this is ignored.
const MOST_SKEW: f64 = 0.01;

struct Frames<'a> {
    json: Json<'a>,
    by_number: BTreeMap<u64, &'a RawValue>,
}

/// `json` may be either file.
pub(super) fn list(
    json: Json<'_>,
    members: Members<'_>,
    object: Option<u32>,
    listing: &mut Listing,
) -> Result<(), Error> {
    let named = Frames::new(json, members)?;
    let is_poses = named.by_number.values().all(|frame| frame.get().starts_with('['));
    let lacks_pose = |frame: &&RawValue| Keys::of(frame).is_ok_and(|keys| !keys.has("cam_R_w2c"));
    let needing = named.by_number.iter().find(|(_, frame)| is_poses || lacks_pose(frame));
    let Some((number, frame)) = needing else {
        return add_all(&named, None, false, object, listing);
    };

    let (own, other, key) =
        if is_poses { (POSES, CAMERAS, "cam_K") } else { (CAMERAS, POSES, "cam_R_w2c") };
    let name = json.name.file_name().unwrap_or_default().to_string_lossy();
    let name = format!("{other}{}", name.strip_prefix(own).unwrap_or(".json"));
    let path = &json.name.with_file_name(&name);
    if !path.is_file() {
        let cause = format!("`{key}` is missing, and there is no {name} beside this file");
        return Err(json.blame(number, frame, Error::malformed(cause)));
    }
    let bytes = read(path, listing)?;
    let json = Json { name: path, text: &decode(&bytes, path)? };
    let beside = Frames::new(json, json.members()?)?;
    let (cameras, poses) = if is_poses { (&beside, &named) } else { (&named, &beside) };
    add_all(cameras, Some(poses), is_poses, object, listing)
}

/// With `prefers_object`, a frame's pose in the world is ignored.
fn add_all(
    cameras: &Frames<'_>,
    poses: Option<&Frames<'_>>,
    prefers_object: bool,
    object: Option<u32>,
    listing: &mut Listing,
) -> Result<(), Error> {
    let (mut absent, mut repeated) = (0, 0);
    for (&number, &frame) in &cameras.by_number {
        let mut add = || {
            let keys = Keys::of(frame)?;
            let lens = lens(&keys)?;
            let found = match poses.filter(|_| prefers_object || !keys.has("cam_R_w2c")) {
                Some(poses) => poses.of_object(number, object)?,
                None => vec![camera(&keys, "cam_R_w2c", "cam_t_w2c")?],
            };
            absent += usize::from(found.is_empty());
            repeated += usize::from(found.len() > 1);
            let record = |&pose| {
                let name = format!("{number:06}");
                let pictures = PICTURES.map(|(folder, kind)| {
                    cameras.json.name.with_file_name(folder).join(&name).with_extension(kind)
                });
                Record { name, pictures: pictures.into(), pose, lens, depth_range: None }
            };
            found.first().map(record).map_or(Ok(()), |it| listing.add(it))
        };
        add().map_err(|error| cameras.json.blame(number, frame, error))?;
    }
    let file: &Path = poses.unwrap_or(cameras).json.name;
    let which = object.map_or("any object".into(), |id| format!("object {id}"));
    if absent == cameras.by_number.len() {
        return Err(Error::malformed(format!("no frame has {which}")).at(file));
    } else if absent > 0 {
        listing.notes.push(Warning::new(
            file,
            format!("frames that do not have {which} are left out: {absent}"),
        ));
    }
    if repeated > 0 {
        let cause = format!(
            "the first of several copies of the object is drawn, in {repeated} of the frames"
        );
        listing.notes.push(Warning::new(file, cause));
    }
    Ok(())
}

impl<'a> Frames<'a> {
    fn new(json: Json<'a>, members: Members<'a>) -> Result<Self, Error> {
        let mut by_number = BTreeMap::new();
        for (key, frame) in members {
            if key.parse().ok().is_none_or(|number| by_number.insert(number, frame).is_some()) {
                return Err(json.blame(
                    key,
                    frame,
                    Error::malformed("each frame needs a number of its own"),
                ));
            }
        }
        Ok(Self { json, by_number })
    }

    /// The camera as each copy of an object sees it. With none chosen, there must be only one kind.
    fn of_object(&self, number: u64, chosen: Option<u32>) -> Result<Vec<Camera<f64>>, Error> {
        let Some(&frame) = self.by_number.get(&number) else {
            return Err(Error::malformed(format!("frame {number} is missing, so it has no pose"))
                .at(self.json.name));
        };
        let read = || {
            let (mut ids, mut cameras) = (BTreeSet::new(), Vec::new());
            for annotation in parse::<Vec<&RawValue>>(frame, "it must be a list of objects")? {
                let keys = Keys::of(annotation)?;
                let id = keys.number("obj_id")?.map(|id| id as u32);
                ids.extend(id);
                if chosen.is_none() || id == chosen {
                    cameras.push(camera(&keys, "cam_R_m2c", "cam_t_m2c")?);
                }
            }
            if chosen.is_none() && ids.len() > 1 {
                return Err(Error::malformed(format!(
                    "it has the poses of objects {ids:?}; choose an obj-id"
                )));
            }
            Ok(cameras)
        };
        read().map_err(|error| self.json.blame(number, frame, error))
    }
}

fn camera(keys: &Keys<'_>, rotation: &str, translation: &str) -> Result<Camera<f64>, Error> {
    let rows = Matrix3::from_row_slice(&keys.required::<9>(rotation)?);
    pose(&format!("`{rotation}`"), rows, keys.required::<3>(translation)?.into())
}

fn lens(keys: &Keys<'_>) -> Result<Lens, Error> {
    if keys.has("cam_model") && !keys.has("cam_K") {
        return Err(Error::malformed(
            "the camera model in `cam_model` is unknown; Graver reads `cam_K`",
        ));
    }
    match keys.required("cam_K")? {
        [fx, skew, cx, 0.0, fy, cy, 0.0, 0.0, 1.0] if skew.abs() <= MOST_SKEW => {
            Ok(Lens::pinhole(None, [fx, fy], [cx + 0.5, cy + 0.5]))
        }
        _ => Err(Error::malformed(
            "`cam_K` must be fx, 0, cx, 0, fy, cy, 0, 0, 1: by rows, with no skew",
        )),
    }
}
