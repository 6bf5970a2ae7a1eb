//! How cameras and their parts are stored by serde. What is read is checked as a constructor would
//! check it. These names are a file format, and never change.
//!
//! JSON has no infinity, so an infinite far distance is stored as none.

use core::array::from_fn;

use nalgebra::Matrix3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::basis::Basis;
use crate::real::{finite, positive, real};
use crate::{Convention, Error, Real};

/// Implements serde's traits for a type by way of its record, which has `of` and `check`.
macro_rules! stored_as_record {
    ($($name:ident$(<$real:ident>)?),*) => {$(
        impl$(<$real: Real + Serialize>)? Serialize for crate::$name$(<$real>)? {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $name::of(self).serialize(serializer)
            }
        }

        impl<'de $(, $real: Real + Deserialize<'de>)?> Deserialize<'de> for crate::$name$(<$real>)? {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $name::deserialize(deserializer)?.check().map_err(de::Error::custom)
            }
        }
    )*};
}
stored_as_record!(Viewport, Intrinsics<T>, Distortion<T>, Projection<T>, Camera<T>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Viewport {
    width: u32,
    height: u32,
    #[serde(default)]
    offset: [i32; 2],
}

impl Viewport {
    fn of(it: &crate::Viewport) -> Self {
        Self { width: it.width(), height: it.height(), offset: it.offset() }
    }

    fn check(self) -> Result<crate::Viewport, Error> {
        Ok(crate::Viewport::new(self.width, self.height)?
            .with_offset(self.offset[0], self.offset[1]))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Intrinsics<T> {
    focal_lengths: [T; 2],
    principal_point: [T; 2],
    image: crate::Viewport,
}

impl<T: Real> Intrinsics<T> {
    fn of(it: &crate::Intrinsics<T>) -> Self {
        let (focal_lengths, principal_point) = (it.focal_lengths(), it.principal_point());
        Self { focal_lengths, principal_point, image: it.image() }
    }

    fn check(self) -> Result<crate::Intrinsics<T>, Error> {
        crate::Intrinsics::from_opencv(self.focal_lengths, self.principal_point, self.image)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Distortion<T> {
    OpenCv([T; 8]),
    Fisheye([T; 4]),
}

impl<T: Real> Distortion<T> {
    fn of(it: &crate::Distortion<T>) -> Self {
        let at = |index: usize| it.coefficients().get(index).copied().unwrap_or(T::zero());
        if it.is_fisheye() { Self::Fisheye(from_fn(at)) } else { Self::OpenCv(from_fn(at)) }
    }

    fn check(self) -> Result<crate::Distortion<T>, Error> {
        match self {
            Self::OpenCv(coefficients) => crate::Distortion::from_opencv(&coefficients),
            Self::Fisheye(coefficients) => crate::Distortion::fisheye(coefficients),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Projection<T> {
    /// The window's sides: at a distance of 1 for a perspective.
    x: [T; 2],
    y: [T; 2],
    near: T,
    far: Option<T>,
    orthographic: bool,
    convention: Convention,
}

impl<T: Real> Projection<T> {
    fn of(it: &crate::Projection<T>) -> Self {
        let crate::Projection { x, y, near, far, orthographic, convention } = *it;
        Self { x, y, near, far: Some(far).filter(T::is_finite), orthographic, convention }
    }

    fn check(self) -> Result<crate::Projection<T>, Error> {
        let Self { x, y, near, far, orthographic, convention } = self;
        let far = far.unwrap_or(real(f64::INFINITY));
        crate::Projection { x, y, near, far, orthographic, convention }.checked()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Camera<T> {
    eye: [T; 3],
    target: [T; 3],
    target_distance: T,
    /// Right, up and back.
    axes: [[T; 3]; 3],
    /// The tangent of half the vertical view angle.
    slope: T,
    shift: [T; 2],
    aspect: T,
    pixel_aspect: T,
    /// For an orthographic camera, the distance at which `slope` gives its height.
    orthographic_distance: Option<T>,
    near: T,
    far: Option<T>,
}

impl<T: Real> Camera<T> {
    fn of(it: &crate::Camera<T>) -> Self {
        Self {
            eye: it.eye.into(),
            target: it.target.into(),
            target_distance: it.distance,
            axes: [it.basis.right, it.basis.up, it.basis.back].map(Into::into),
            slope: it.slope,
            shift: it.shift.into(),
            aspect: it.aspect,
            pixel_aspect: it.pixel_aspect,
            orthographic_distance: it.ortho_distance,
            near: it.near,
            far: Some(it.far).filter(T::is_finite),
        }
    }

    fn check(self) -> Result<crate::Camera<T>, Error> {
        /// Room for the drift of many turns in `f32`.
        const SKEW: f64 = 1e-3;
        let (axes, [right, up, back]) = (Matrix3::from(self.axes), self.axes.map(Into::into));
        axes.iter().try_for_each(|&part| finite(part, "each of the camera's axes").map(drop))?;
        if (axes.tr_mul(&axes) - Matrix3::identity()).amax() > real(SKEW)
            || axes.determinant() < T::zero()
        {
            return Err(Error::NotRotation);
        }
        let ortho_distance = self.orthographic_distance.map(|it| positive(it, "the distance"));
        let camera = crate::Camera {
            eye: self.eye.into(),
            target: self.target.into(),
            distance: positive(self.target_distance, "the target's distance")?,
            basis: Basis { right, up, back },
            slope: positive(self.slope, "the slope")?,
            shift: self.shift.into(),
            aspect: positive(self.aspect, "the aspect")?,
            pixel_aspect: positive(self.pixel_aspect, "the pixels' aspect")?,
            ortho_distance: ortho_distance.transpose()?,
            near: self.near,
            far: self.far.unwrap_or(real(f64::INFINITY)),
        };
        if camera.far < camera.near { Err(Error::FarBeforeNear) } else { camera.checked() }
    }
}
