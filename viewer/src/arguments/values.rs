//! Reading flags' values. Each error says what would be right.

use graver_scene::geometry::CreaseAngle;
use graver_scene::projection::{Angle, Camera, Distortion};
use graver_scene::raster::{MAX_SIDE, Samples};
use graver_scene::{Animation, Axis, Color, Side};

pub fn number(text: &str) -> Result<f64, String> {
    let value = text.trim().parse().ok().filter(|&value: &f64| (value as f32).is_finite());
    value.ok_or_else(|| format!("`{}` is not a finite number, such as -1.5", text.escape_debug()))
}

pub fn positive(text: &str) -> Result<f64, String> {
    Some(number(text)?).filter(|&value| value as f32 > 0.0).ok_or("it must be more than 0".into())
}

pub fn amount(text: &str) -> Result<f64, String> {
    Some(number(text)?).filter(|&value| value >= 0.0).ok_or("it must be 0 or more".into())
}

pub fn angle(text: &str) -> Result<Angle<f64>, String> {
    number(text).map(Angle::from_degrees)
}

pub fn view_angle(text: &str) -> Result<Angle<f64>, String> {
    let degrees = Some(number(text)?).filter(|&degrees| 0.0 < degrees && degrees < 180.0);
    degrees.map(Angle::from_degrees).ok_or("it must be between 0 and 180 degrees".into())
}

pub fn crease_angle(text: &str) -> Result<CreaseAngle, String> {
    CreaseAngle::from_degrees(number(text)? as f32).map_err(|error| error.to_string())
}

pub fn frame_rate(text: &str) -> Result<f64, String> {
    let rate = number(text)?;
    Animation::new(1).with_frame_rate(rate).map(|_| rate).map_err(|error| error.to_string())
}

/// Numbers with commas between them, or spaces, and perhaps in brackets as a script prints them.
fn list(text: &str) -> Result<Vec<f64>, String> {
    let bare = text.replace(['[', ']', '(', ')'], " ");
    let words: Vec<_> = if bare.contains(',') {
        bare.split(',').collect()
    } else {
        bare.split_whitespace().collect()
    };
    words.into_iter().map(number).collect()
}

pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let values = list(text)?;
    let count = values.len();
    values.try_into().map_err(|_| format!("give {N} numbers with commas between them, not {count}"))
}

/// An axis or a vector.
pub fn direction(text: &str) -> Result<[f64; 3], String> {
    if let Ok(axis) = text.parse::<Axis>() {
        return Ok(axis.vector().into());
    }
    let vector = numbers(text).ok().filter(|&vector| vector != [0.0; 3]);
    vector.ok_or("give an axis such as +z, or a vector x,y,z that is not zero".into())
}

/// A side's name, an axis or a vector.
pub fn side(text: &str) -> Result<Side, String> {
    text.parse().or_else(|_| direction(text).map(|it| Side::Direction(it.into()))).map_err(|_| {
        let names = "auto, front, back, left, right, top or bottom";
        format!("give {names}; an axis such as +z; or a vector x,y,z that is not zero")
    })
}

pub fn resolution(text: &str) -> Result<[u32; 2], String> {
    let side = |word: &str| word.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×', ',']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    sides.ok_or_else(|| format!("give WIDTHxHEIGHT, each from 1 to the limit of {MAX_SIDE} pixels"))
}

pub fn samples(text: &str) -> Result<Samples, String> {
    match text {
        "1" => Ok(Samples::One),
        "4" => Ok(Samples::Four),
        _ => Err("it must be 1 or 4".into()),
    }
}

pub fn intrinsics(text: &str) -> Result<[f64; 4], String> {
    let values = Some(numbers(text)?).filter(|&[fx, fy, ..]: &[f64; 4]| fx > 0.0 && fy > 0.0);
    values.ok_or("fx and fy must be more than 0".into())
}

pub fn extrinsics(text: &str) -> Result<[[f64; 4]; 3], String> {
    let values: [f64; 12] = numbers(text)?;
    let rows = std::array::from_fn(|row| values.as_chunks().0[row]);
    Camera::from_extrinsics(rows).map(|_| rows).map_err(|error| error.to_string())
}

pub fn distortion(text: &str) -> Result<Distortion<f64>, String> {
    Distortion::from_opencv(&list(text)?).map_err(|error| error.to_string())
}

pub fn fisheye(text: &str) -> Result<Distortion<f64>, String> {
    Distortion::fisheye(numbers(text)?).map_err(|error| error.to_string())
}

pub fn elevations(text: &str) -> Result<[f64; 2], String> {
    let angles =
        Some(numbers(text)?).filter(|&[low, high]: &[f64; 2]| [-90.0, low, high, 90.0].is_sorted());
    angles.ok_or("the two must be in order, from -90 to 90 degrees".into())
}

#[derive(Clone, Debug)]
pub struct Colors(pub Vec<Color>);

/// Colours with commas between them, where `rgb(1, 2, 3)` has commas of its own.
pub fn colors(text: &str) -> Result<Colors, graver_scene::Error> {
    let mut depth = 0;
    let separates = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    };
    text.split(separates).map(|name| name.trim().parse()).collect::<Result<_, _>>().map(Colors)
}
