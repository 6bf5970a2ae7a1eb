//! Values that come from and go to glam, mint and serde.

#[cfg(feature = "glam-0_34")]
#[test]
fn glam_values_go_in_and_come_out() {
    use glam::{DMat4, DVec3};
    use graver_projection::glam_0_34::{ToGlam, ToNalgebra};
    use graver_projection::{Camera, Convention};

    let eye = DVec3::new(1.0, 2.0, 5.0);
    let camera = Camera::look_at(eye.to_nalgebra(), [0.0; 3], DVec3::Y.to_nalgebra()).unwrap();
    let view: DMat4 = camera.view_matrix(Convention::WGPU).to_glam();
    assert_eq!(camera.eye().to_glam(), eye);
    assert!(view.transform_point3(DVec3::ZERO).distance(DVec3::NEG_Z * eye.length()) < 1e-12);
    assert_eq!(view.to_nalgebra(), camera.view_matrix(Convention::WGPU));
}

#[cfg(feature = "mint")]
#[test]
fn mint_values_go_in_and_come_out() {
    let (eye, up) = (mint::Point3::from([0.0, 0.0, 5.0]), mint::Vector3::from([0.0, 1.0, 0.0]));
    let view = graver_projection::look_at(eye, [0.0; 3], up, graver_projection::Convention::WGPU);
    let view: mint::ColumnMatrix4<f32> = view.unwrap().into();
    assert_eq!(view.w.z, -5.0);
}

#[cfg(feature = "serde")]
mod stored {
    use graver_projection::{
        Angle, Camera, Convention, Distortion, Intrinsics, Projection, Viewport,
    };
    use serde_json::{Value, from_value, json, to_value};

    fn camera() -> Value {
        json!({
            "eye": [0.0, 0.0, 5.0], "target": [0.0, 0.0, 0.0], "target_distance": 5.0,
            "axes": [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
            "slope": 0.5, "shift": [0.0, 0.0], "aspect": 2.0, "pixel_aspect": 1.0,
            "orthographic_distance": null, "near": 0.25, "far": null,
        })
    }

    #[test]
    fn stored_values_open_whole() {
        macro_rules! same {
            ($($value:expr => $stored:tt,)*) => {$(
                let value = $value;
                assert_eq!(to_value(value).unwrap(), json!($stored));
                assert_eq!(Some(value), from_value(json!($stored)).ok());
            )*};
        }
        let (image, convention) =
            (Viewport::new(4, 2).unwrap(), Convention::VULKAN.reversed_depth());
        let made = Camera::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0]).unwrap();
        let lens = Intrinsics::from_opencv([2.0, 2.0], [1.5, 0.5], image).unwrap();
        let made =
            made.with_intrinsics(&lens).unwrap().with_depth_range(0.25..f64::INFINITY).unwrap();
        same! {
            Angle::from_radians(0.5) => {"radians": 0.5},
            image.with_offset(1, -1) => {"width": 4, "height": 2, "offset": [1, -1]},
            convention => {"signed_depth": false, "y_down": true, "left_handed": false, "reversed_depth": true},
            Distortion::fisheye([0.5, 0.0, 0.0, 0.25]).unwrap() => {"fisheye": [0.5, 0.0, 0.0, 0.25]},
            Distortion::from_opencv(&[0.5, 0.0, 0.0, 0.25]).unwrap() => {"opencv": [0.5, 0.0, 0.0, 0.25, 0.0, 0.0, 0.0, 0.0]},
            lens => {"focal_lengths": [2.0, 2.0], "principal_point": [1.5, 0.5], "image": image},
            Projection::frustum(-1.0..2.0, 0.0..1.0, 0.5..f32::INFINITY, convention).unwrap() => {
                "x": [-2.0, 4.0], "y": [0.0, 2.0], "near": 0.5, "far": null,
                "orthographic": false, "convention": convention,
            },
            made => (camera()),
        }
        let turned = made.azimuth(Angle::from_degrees(33.0)).unwrap().to_orthographic();
        assert_eq!(from_value::<Camera<f64>>(to_value(turned).unwrap()).unwrap(), turned);
    }

    #[test]
    fn a_bad_value_is_refused_with_its_cause() {
        for (key, value, cause) in [
            ("near", json!(0), "near distance must be greater than 0"),
            ("far", json!(0.1), "far must be greater than near"),
            ("aspect", json!(-1), "the aspect must be greater than 0"),
            ("axes", json!([[1, 0, 0], [0, 1, 0], [0, 0, -1]]), "not a rotation"),
            ("axes", json!([[1, 0, 0], [1, 0, 0], [0, 0, 1]]), "not a rotation"),
            ("zoom", json!(2), "unknown field `zoom`"),
        ] {
            let mut stored = camera();
            stored[key] = value;
            let message = from_value::<Camera>(stored).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
        assert!(from_value::<Viewport>(json!({"width": 0, "height": 2})).is_err());
    }
}
