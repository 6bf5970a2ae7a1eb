//! The objects that an asset's nodes place.

use graver_formats::Instance;
use nalgebra::{Matrix3, Matrix4};

use super::groups;
use crate::{Error, Model, Object};

/// `models` has one for each of the asset's meshes. An instance that cannot show gives no object.
pub(super) fn objects(instances: &[Instance], models: &[Model]) -> Result<Vec<Object>, Error> {
    let mut objects = Vec::new();
    for instance in instances {
        let model = &models[instance.mesh];
        if let Some(transform) =
            invertible(instance.transform.into()).filter(|_| model.0.bounds.is_some())
        {
            let mut object = Object::from(model.clone()).with_transform(transform)?;
            object.node_number = groups::node_number(instance);
            objects.push(object);
        }
    }
    Ok(objects)
}

/// Gives a transform that flattens a trace of thickness. `None` if it leaves no area.
fn invertible(transform: Matrix4<f64>) -> Option<Matrix4<f64>> {
    const THICKNESS: f64 = 1e-6;
    let linear = transform.fixed_view::<3, 3>(0, 0).into_owned();
    let [x, y, z] = [0, 1, 2].map(|axis| linear.column(axis) / linear.amax());
    // These take the direction that is lost to the normal of what is left.
    let cofactors = Matrix3::from_columns(&[y.cross(&z), z.cross(&x), x.cross(&y)]);
    let mut thickened = transform;
    if x.dot(&y.cross(&z)).abs() < 1e-12 * cofactors.amax() {
        let trace = cofactors * (THICKNESS * linear.amax() / cofactors.amax());
        thickened.fixed_view_mut::<3, 3>(0, 0).copy_from(&(linear + trace));
    }
    thickened.try_inverse().filter(|it| it.iter().all(|value| value.is_finite())).map(|_| thickened)
}
