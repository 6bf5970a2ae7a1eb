//! A matrix to view space, rounded to `f32`, with the one for normals.

use graver_raster::Float3;
use nalgebra::{Matrix3, Matrix4, Point3, Vector3, Vector4};

#[derive(Clone, Copy)]
pub(crate) struct Transform {
    pub matrix: Matrix4<f32>,
    normal_matrix: Matrix3<f32>,
    pub is_mirrored: bool,
}

impl Transform {
    pub fn new(matrix: &Matrix4<f64>) -> Self {
        let linear = matrix.fixed_view::<3, 3>(0, 0).into_owned();
        let linear = linear / linear.amax();
        let [x, y, z] = [0, 1, 2].map(|axis| linear.column(axis).into_owned());
        // The cofactors are the inverse transpose up to a factor, and exist for any matrix.
        let cofactors = Matrix3::from_columns(&[y.cross(&z), z.cross(&x), x.cross(&y)]);
        let determinant = linear.determinant();
        let normal_matrix = (cofactors / cofactors.amax().copysign(determinant)).cast();
        Self { matrix: matrix.cast(), normal_matrix, is_mirrored: determinant < 0.0 }
    }

    /// It skips the division that nalgebra's `transform_point` makes.
    #[inline(always)]
    pub fn point(&self, point: impl Into<Point3<f32>>) -> Point3<f32> {
        (self.matrix * point.into().coords.push(1.0)).xyz().into()
    }

    /// The result is not of unit length.
    #[inline(always)]
    pub fn normal(&self, normal: impl Into<Vector3<f32>>) -> Vector3<f32> {
        self.normal_matrix * normal.into()
    }

    /// The result is of unit length or zero, with the sign of its bitangent.
    #[inline(always)]
    pub fn tangent(&self, [x, y, z, side]: [f32; 4]) -> [f32; 4] {
        let moved = (self.matrix * Vector4::new(x, y, z, 0.0)).xyz();
        let unit = (moved / moved.amax()).try_normalize(0.0).filter(|it| it.x.is_finite());
        unit.unwrap_or_default().push(if self.is_mirrored { -side } else { side }).into()
    }

    /// [`normal`](Self::normal) on lanes.
    #[inline(always)]
    pub fn normals(&self, normals: Float3) -> Float3 {
        let [x, y, z] = self.normal_matrix.data.0;
        Float3::splat(x) * normals.x + Float3::splat(y) * normals.y + Float3::splat(z) * normals.z
    }
}
