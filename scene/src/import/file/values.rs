//! The kinds of value that a scene file's keys take, each checked as it is read.

use std::str::FromStr;

use serde::Deserialize;

use crate::{Axis, Error};

/// A string that names a `T`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String", bound = "T: FromStr<Err = Error>")]
pub struct Parsed<T>(pub T);

impl<T: FromStr<Err = Error>> TryFrom<String> for Parsed<T> {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse().map(Self)
    }
}

macro_rules! checked_numbers {
    ($($name:ident: $is_valid:expr, $rule:literal;)*) => {$(
        #[derive(Clone, Copy, Deserialize)]
        #[serde(try_from = "f64")]
        pub struct $name(pub f64);

        impl TryFrom<f64> for $name {
            type Error = &'static str;

            fn try_from(value: f64) -> Result<Self, Self::Error> {
                ((value as f32).is_finite() && $is_valid(value)).then_some(Self(value)).ok_or($rule)
            }
        }
    )*};
}

checked_numbers! {
    Number: |_| true, "the number must be finite";
    Amount: |value| value >= 0.0, "the number must be finite, and 0 or more";
    Share: |value| (0.0..=1.0).contains(&value), "the number must be from 0 to 1";
    Index: |value| value >= 1.0, "an index of refraction must be finite, and 1 or more";
    Positive: |value| value > 0.0, "the number must be finite, and more than 0";
}

/// `[x, y, z]`.
pub type Triple = Exactly<3>;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<Number>")]
pub struct Exactly<const N: usize>(pub [f64; N]);

impl<const N: usize> TryFrom<Vec<Number>> for Exactly<N> {
    type Error = String;

    fn try_from(numbers: Vec<Number>) -> Result<Self, String> {
        exactly(numbers).map(Self)
    }
}

/// A number for each of `N` axes, or one for all.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Numbers")]
pub struct Each<const N: usize>(pub [f64; N]);

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a finite number, or a list with one for each axis")]
enum Numbers {
    One(Number),
    Many(Vec<Number>),
}

impl<const N: usize> TryFrom<Numbers> for Each<N> {
    type Error = String;

    fn try_from(numbers: Numbers) -> Result<Self, String> {
        match numbers {
            Numbers::One(Number(value)) => Ok(Self([value; N])),
            Numbers::Many(numbers) => exactly(numbers).map(Self),
        }
    }
}

fn exactly<const N: usize>(numbers: Vec<Number>) -> Result<[f64; N], String> {
    let values: Vec<f64> = numbers.iter().map(|number| number.0).collect();
    values.try_into().map_err(|_| format!("{N} numbers are needed here, not {}", numbers.len()))
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "give an axis such as \"+z\", or a vector such as [1, 0, 1]")]
pub enum Direction {
    Axis(Parsed<Axis>),
    Vector(Triple),
}

impl Direction {
    pub fn vector(self) -> [f64; 3] {
        match self {
            Self::Axis(Parsed(axis)) => axis.vector().into(),
            Self::Vector(Exactly(vector)) => vector,
        }
    }
}

/// The first three rows of a 4×4 matrix.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Rows")]
pub struct Affine(pub [[f64; 4]; 3]);

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a matrix by rows: three or four lists of four finite numbers")]
enum Rows {
    Nested(Vec<Exactly<4>>),
    Flat(Vec<Number>),
}

impl TryFrom<Rows> for Affine {
    type Error = &'static str;

    fn try_from(rows: Rows) -> Result<Self, Self::Error> {
        let numbers: Vec<f64> = match rows {
            Rows::Nested(rows) => rows.iter().flat_map(|row| row.0).collect(),
            Rows::Flat(numbers) => numbers.iter().map(|number| number.0).collect(),
        };
        match numbers.as_chunks() {
            (&[x, y, z] | &[x, y, z, [0.0, 0.0, 0.0, 1.0]], []) => Ok(Self([x, y, z])),
            ([_, _, _, _], []) => {
                Err("the matrix's last row must be 0, 0, 0, 1; give it by rows, not by columns")
            }
            _ => Err("a matrix needs three or four rows of four numbers"),
        }
    }
}
