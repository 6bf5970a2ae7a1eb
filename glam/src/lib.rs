#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

use glam::{
    Affine3A, DAffine3, DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, Mat3, Mat4, Quat, Vec2, Vec3,
    Vec3A, Vec4,
};
use nalgebra::{Matrix3, Matrix4, Point2, Point3, UnitQuaternion, Vector2, Vector3, Vector4};

/// Turns one of nalgebra's points, vectors, matrices or rotations into glam's.
pub trait ToGlam: sealed::Sealed {
    /// glam's type.
    type Output;

    /// Converts the value, exactly.
    fn to_glam(&self) -> Self::Output;
}

/// Turns one of glam's vectors, matrices or rotations into nalgebra's.
pub trait ToNalgebra: sealed::Sealed {
    /// nalgebra's type.
    type Output;

    /// Converts the value, exactly.
    fn to_nalgebra(&self) -> Self::Output;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! convert {
    ($trait:ident::$method:ident, $($from:ty => $to:ty, |$it:ident| $body:expr;)*) => {$(
        impl sealed::Sealed for $from {}

        impl $trait for $from {
            type Output = $to;

            #[inline]
            fn $method(&self) -> $to {
                let $it = *self;
                $body
            }
        }
    )*};
}

macro_rules! precision {
    ($real:ty: $vec2:ty, $vec3:ty, $vec4:ty, $mat3:ty, $mat4:ty, $quat:ty, $affine:ty) => {
        convert! { ToGlam::to_glam,
            Point2<$real> => $vec2, |it| it.coords.to_glam();
            Point3<$real> => $vec3, |it| it.coords.to_glam();
            Vector2<$real> => $vec2, |it| <$vec2>::from_array(it.into());
            Vector3<$real> => $vec3, |it| <$vec3>::from_array(it.into());
            Vector4<$real> => $vec4, |it| <$vec4>::from_array(it.into());
            Matrix3<$real> => $mat3, |it| <$mat3>::from_cols_array_2d(&it.into());
            Matrix4<$real> => $mat4, |it| <$mat4>::from_cols_array_2d(&it.into());
            UnitQuaternion<$real> => $quat, |it| <$quat>::from_array(it.coords.into());
        }
        convert! { ToNalgebra::to_nalgebra,
            $vec2 => Vector2<$real>, |it| it.to_array().into();
            $vec3 => Vector3<$real>, |it| it.to_array().into();
            $vec4 => Vector4<$real>, |it| it.to_array().into();
            $mat3 => Matrix3<$real>, |it| it.to_cols_array_2d().into();
            $mat4 => Matrix4<$real>, |it| it.to_cols_array_2d().into();
            $affine => Matrix4<$real>, |it| <$mat4>::from(it).to_nalgebra();
            $quat => UnitQuaternion<$real>, |it| UnitQuaternion::new_unchecked(it.to_array().into());
        }
    };
}

precision!(f32: Vec2, Vec3, Vec4, Mat3, Mat4, Quat, Affine3A);
precision!(f64: DVec2, DVec3, DVec4, DMat3, DMat4, DQuat, DAffine3);
convert! { ToNalgebra::to_nalgebra, Vec3A => Vector3<f32>, |it| it.to_array().into(); }
