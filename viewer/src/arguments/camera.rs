//! The flags that place the camera and choose its lens.

use clap::Args;
use graver_scene::Framing;
use graver_scene::projection::{Angle, Distortion};

use super::given::Given;
use super::values;
use crate::messages::Failure;

#[derive(Debug, Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraFlags {
    /// Start from one of a glTF file's own cameras, by its name or its number from 0
    #[arg(long, value_name = "NAME|N")]
    pub camera: Option<String>,
    /// Where the eye is [default: a three-quarter view that frames the model]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::numbers::<3>, allow_hyphen_values = true)]
    camera_position: Option<[f64; 3]>,
    /// The point in the middle of the picture
    #[arg(long, value_name = "X,Y,Z", value_parser = values::numbers::<3>, allow_hyphen_values = true)]
    camera_focal_point: Option<[f64; 3]>,
    /// The direction that is up in the picture
    #[arg(long, value_name = "X,Y,Z", value_parser = values::direction, allow_hyphen_values = true)]
    camera_view_up: Option<[f64; 3]>,
    /// The vertical angle of view [default: 30]
    #[arg(long, value_name = "DEGREES", value_parser = values::view_angle, allow_hyphen_values = true)]
    camera_view_angle: Option<Angle<f64>>,
    /// Then move the eye to the right, round the focal point
    #[arg(long, value_name = "DEGREES", value_parser = values::angle, allow_hyphen_values = true)]
    camera_azimuth_angle: Option<Angle<f64>>,
    /// Then move the eye up, round the focal point
    #[arg(long, value_name = "DEGREES", value_parser = values::angle, allow_hyphen_values = true)]
    camera_elevation_angle: Option<Angle<f64>>,
    /// Then magnify
    #[arg(long, value_name = "FACTOR", value_parser = values::positive, allow_hyphen_values = true)]
    camera_zoom_factor: Option<f64>,
    /// Drop perspective
    #[arg(long)]
    camera_orthographic: bool,
    /// OpenCV's camera matrix, in pixels with whole numbers at their centres
    #[arg(long, value_name = "FX,FY,CX,CY", value_parser = values::intrinsics, allow_hyphen_values = true,
        conflicts_with_all = ["camera_view_angle", "camera_orthographic", "camera_zoom_factor"])]
    intrinsics: Option<[f64; 4]>,
    /// OpenCV's [R|t] by rows, from the world to x right, y down, z forward
    #[arg(long, value_name = "12 NUMBERS", value_parser = values::extrinsics, allow_hyphen_values = true,
        conflicts_with_all = ["camera_position", "camera_focal_point", "camera_view_up"])]
    extrinsics: Option<[[f64; 4]; 3]>,
    /// OpenCV's lens distortion, with k4,k5,k6 too if it is rational; selects the ray renderer
    #[arg(long, value_name = "K1,K2,P1,P2[,K3]", value_parser = values::distortion, allow_hyphen_values = true,
        conflicts_with = "camera_orthographic")]
    distortion: Option<Distortion<f64>>,
    /// OpenCV's fisheye distortion; selects the ray renderer
    #[arg(long, value_name = "K1,K2,K3,K4", value_parser = values::fisheye, allow_hyphen_values = true,
        conflicts_with_all = ["camera_orthographic", "distortion"])]
    fisheye: Option<Distortion<f64>>,
}

impl CameraFlags {
    pub fn check(&self) -> Result<(), Failure> {
        if self.camera_position.is_some() && self.camera_position == self.camera_focal_point {
            return Err(Failure::usage("--camera-position and --camera-focal-point must differ"));
        }
        Ok(())
    }

    pub fn distortion(&self) -> Option<Distortion<f64>> {
        self.distortion.or(self.fisheye)
    }

    /// Whether they say where the eye is, in place of a scene file's several views.
    pub fn places_eye(&self) -> bool {
        let is_turned = self.camera_azimuth_angle.or(self.camera_elevation_angle).is_some();
        is_turned
            || self.camera.is_some()
            || self.camera_position.is_some()
            || self.extrinsics.is_some()
    }

    pub fn apply(&self, framing: Framing) -> Framing {
        framing
            .given(self.camera_position, Framing::with_position)
            .given(self.camera_focal_point, Framing::with_focal_point)
            .given(self.camera_view_up, Framing::with_view_up)
            .given(self.camera_view_angle, Framing::with_view_angle)
            .given(self.camera_azimuth_angle, Framing::with_azimuth)
            .given(self.camera_elevation_angle, Framing::with_elevation)
            .given(self.camera_zoom_factor, Framing::with_zoom)
            .given(self.camera_orthographic.then_some(true), Framing::with_orthographic)
            .given(self.intrinsics, |it, [fx, fy, cx, cy]| it.with_intrinsics([fx, fy], [cx, cy]))
            .given(self.extrinsics, Framing::with_extrinsics)
            .given(self.distortion(), Framing::with_distortion)
    }
}
