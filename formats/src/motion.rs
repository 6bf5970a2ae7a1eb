//! What an affine transform does to a vertex.

use glam::{DMat3, DMat4, DVec3, Vec3};

pub(crate) struct Motion {
    transform: DMat4,
    /// A positive multiple of the inverse transpose, which exists even if the transform flattens.
    for_normals: DMat3,
    /// −1 if it mirrors.
    pub sign: f64,
}

impl Motion {
    pub fn new(transform: DMat4) -> Self {
        let linear @ DMat3 { x_axis: x, y_axis: y, z_axis: z } = DMat3::from_mat4(transform);
        let sign = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
        let for_normals = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign;
        Self { transform, for_normals, sign }
    }

    pub fn position(&self, position: [f32; 3]) -> [f32; 3] {
        self.transform.transform_point3(Vec3::from(position).into()).as_vec3().into()
    }

    pub fn normal(&self, normal: [f32; 3]) -> [f32; 3] {
        (self.for_normals * DVec3::from(Vec3::from(normal))).normalize_or_zero().as_vec3().into()
    }

    pub fn tangent(&self, [x, y, z, side]: [f32; 4]) -> [f32; 4] {
        let moved = self.transform.transform_vector3(Vec3::new(x, y, z).into());
        moved.normalize_or_zero().as_vec3().extend(side * self.sign as f32).into()
    }
}
