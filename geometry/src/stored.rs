//! How shapes, rays and meshes are stored by serde: as what their constructors take, which then
//! check it. These names are a file format, and never change.

use alloc::vec::Vec;

use nalgebra::UnitQuaternion;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::real::saturate;
use crate::{Error, Real};

/// Declares a type's record, and how to make each from the other.
macro_rules! stored {
    (
        $name:ident$(<$real:ident>)? { $($field:ident: $type:ty),* },
        |$value:ident| $to_fields:expr,
        $from_fields:expr $(,)?
    ) => {
        const _: () = {
            #[derive(Serialize, Deserialize)]
            #[serde(deny_unknown_fields)]
            struct $name$(<$real>)? { $($field: $type),* }

            impl$(<$real: Real + Serialize>)? Serialize for crate::$name$(<$real>)? {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let $value = self;
                    let ($($field,)*) = $to_fields;
                    $name$(::<$real>)? { $($field),* }.serialize(serializer)
                }
            }

            impl<'de $(, $real: Real + Deserialize<'de>)?> Deserialize<'de>
                for crate::$name$(<$real>)?
            {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let $name { $($field),* } = $name$(::<$real>)?::deserialize(deserializer)?;
                    let made: Result<Self, Error> = $from_fields;
                    made.map_err(de::Error::custom)
                }
            }
        };
    };
}

stored!(
    Aabb<T> { min: [T; 3], max: [T; 3] },
    |it| (it.min().into(), it.max().into()),
    Self::new(min, max),
);
stored!(
    Capsule<T> { ends: [[T; 3]; 2], radius: T },
    |it| (it.ends().map(Into::into), it.radius()),
    Self::new(ends[0], ends[1], radius),
);
stored!(
    ConvexHull<T> { vertices: Vec<[T; 3]> },
    |it| (it.vertices().map(Into::into).collect(),),
    Self::new(vertices),
);
stored!(
    Mesh { positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]> },
    |it| it.clone().into_parts(),
    Self::new(positions, triangles),
);
stored!(
    Obb<T> { center: [T; 3], size: [T; 3], rotation: [T; 4] },
    |it| (it.center().into(), it.size().into(), it.rotation().coords.into()),
    Self::new(center, size, UnitQuaternion::new_unchecked(rotation.into())),
);
stored!(
    Plane<T> { point: [T; 3], normal: [T; 3] },
    |it| (it.point().into(), it.scaled_normal.into()),
    Self::new(point, normal),
);
// JSON has no infinity. So an endless ray has no `end`, and any other infinity is the largest number.
stored!(
    Ray<T> { origin: [T; 3], direction: [T; 3], start: Option<T>, end: Option<T> },
    |it| (
        it.origin().into(),
        it.direction().into(),
        Some(saturate(it.start)),
        (it.end != T::INFINITE).then(|| saturate(it.end)),
    ),
    Self::new(origin, direction)
        .and_then(|ray| ray.with_range(start.unwrap_or(T::zero())..=end.unwrap_or(T::INFINITE))),
);
stored!(
    Segment<T> { ends: [[T; 3]; 2] },
    |it| (it.ends().map(Into::into),),
    Self::new(ends[0], ends[1]),
);
stored!(
    Sphere<T> { center: [T; 3], radius: T },
    |it| (it.center().into(), it.radius()),
    Self::new(center, radius),
);
stored!(
    Triangle<T> { vertices: [[T; 3]; 3] },
    |it| (it.vertices().map(Into::into),),
    Self::new(vertices[0], vertices[1], vertices[2]),
);
