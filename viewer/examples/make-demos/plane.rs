//! A propeller fighter, with its nose along +Z and its wings along X.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use graver_scene::nalgebra::{Rotation3, Vector3};
use graver_scene::objparse::{MapKind, Material, Mtl, TextureMap};

use crate::livery;
use crate::loft::{Lofts, Point, spline};

pub const HALF_SPAN: f32 = 4.6;
const HUB: Point = Point::new(0.0, 0.1, 3.1);

/// Sections from nose to tail: z, half the width, and the heights of the top and the bottom.
const FUSELAGE: [[f32; 4]; 11] = [
    [3.1, 0.0, 0.1, 0.1],
    [3.08, 0.30, 0.40, -0.22],
    [2.6, 0.40, 0.50, -0.44],
    [1.8, 0.45, 0.55, -0.58],
    [0.9, 0.47, 0.56, -0.64],
    [0.0, 0.46, 0.56, -0.63],
    [-0.95, 0.41, 0.62, -0.54],
    [-1.9, 0.32, 0.54, -0.39],
    [-2.8, 0.21, 0.44, -0.22],
    [-3.55, 0.11, 0.36, -0.07],
    [-3.95, 0.0, 0.16, 0.16],
];

pub fn materials() -> Mtl {
    let material = |name: &str, diffuse, specular: f32, shininess| {
        let mut material = Material::new(name);
        (material.diffuse, material.specular) = (Some(diffuse), Some([specular; 3]));
        material.shininess = Some(shininess);
        material
    };
    let mut livery = material("livery", [0.72; 3], 0.32, 30.0);
    livery.maps.push(TextureMap::new(MapKind::Diffuse, "livery.png"));
    let mut glass = material("canopy", [0.2, 0.45, 0.62], 1.0, 60.0);
    glass.opacity = Some(0.45);
    Mtl::new(vec![
        livery,
        material("red", [0.5, 0.03, 0.02], 0.6, 40.0),
        material("navy", [0.012, 0.035, 0.11], 0.35, 30.0),
        material("steel", [0.035, 0.035, 0.04], 0.4, 20.0),
        material("exhaust", [0.13, 0.06, 0.03], 0.3, 12.0),
        material("leather", [0.2, 0.08, 0.025], 0.1, 8.0),
        glass,
    ])
}

pub fn build() -> Lofts {
    let mut lofts = Lofts::default();
    lofts.add(["fuselage", "livery"], [30, 24], fuselage).map(livery::side_uv);
    lofts.add(["wing", "livery"], [36, 20], wing).map(livery::wing_uv);
    lofts.add(["tailplane", "red"], [16, 12], |along, around| {
        let (x, taper) = elliptical(2.0 * along - 1.0);
        let [z, y] = airfoil(around, 1.1 * taper, 0.09);
        Point::new(1.55 * x, 0.24 + y, z - 3.15)
    });
    let fin = |along: f32, around| {
        let (rise, taper) = elliptical(along);
        let [z, x] = airfoil(around, 1.35 * taper, 0.1);
        Point::new(x, 0.14 + 1.36 * rise, z - 3.05 - 0.3 * rise)
    };
    lofts.add(["fin", "livery"], [10, 12], fin).map(livery::side_uv);
    add_propeller(&mut lofts);
    add_fittings(&mut lofts);
    add_cockpit(&mut lofts);
    lofts
}

fn fuselage(along: f32, around: f32) -> Point {
    let [z, half_width, top, bottom] = spline(&FUSELAGE, along);
    let (sin, cos) = (TAU * around).sin_cos();
    Point::new(half_width * sin, (top + bottom + (top - bottom) * cos) / 2.0, z)
}

/// The share of the span, and of the root's chord, with rows that crowd towards the tip.
fn elliptical(outward: f32) -> (f32, f32) {
    (outward * FRAC_PI_2).sin_cos()
}

/// A point of a symmetric four-digit NACA section: forward of its 35% line, and above its chord.
fn airfoil(around: f32, chord: f32, thickness: f32) -> [f32; 2] {
    let (sin, cos) = (TAU * around).sin_cos();
    let aft = (0.5 + 0.5 * cos).max(0.0);
    let profile =
        0.2969 * aft.sqrt() - aft * (0.126 + aft * (0.3516 - aft * (0.2843 - aft * 0.1036)));
    [chord * (0.35 - aft), (5.0 * thickness * chord * profile).copysign(sin)]
}

fn wing_height(x: f32) -> f32 {
    -0.4 + 0.105 * (x.abs() - 0.4).max(0.0)
}

fn wing(along: f32, around: f32) -> Point {
    let (outward, taper) = elliptical(2.0 * along - 1.0);
    let [z, y] = airfoil(around, 2.3 * taper, 0.135 - 0.05 * outward.abs());
    Point::new(HALF_SPAN * outward, wing_height(HALF_SPAN * outward) + y, z + 1.0)
}

/// An egg between two points, as thick as `radius`.
fn pod(from: Point, to: Point, radius: f32) -> impl Fn(f32, f32) -> Point {
    let axis = (to - from).normalize();
    let side = axis.cross(&Point::new(0.6, 0.8, 0.0)).normalize();
    move |along, around| {
        let (bulge, cos) = (PI * along).sin_cos();
        let (across, up) = (TAU * around).sin_cos();
        from.lerp(&to, 0.5 - 0.5 * cos) + (side * across + axis.cross(&side) * up) * radius * bulge
    }
}

fn add_propeller(lofts: &mut Lofts) {
    lofts.add(["spinner", "red"], [7, 18], |along, around| {
        let (sin, cos) = (TAU * around).sin_cos();
        let radius = 0.3 * (1.0 - along);
        let forward = 0.68 * (1.0 - (1.0 - along).powf(2.2));
        HUB + Point::new(radius * sin, radius * cos, forward)
    });
    for blade in 0..4 {
        lofts.add(["blade", "steel"], [9, 8], |along, around| {
            let shape = [
                [0.15, 0.05],
                [0.45, 0.09],
                [0.8, 0.135],
                [1.15, 0.115],
                [1.38, 0.06],
                [1.44, 0.0],
            ];
            let [reach, half_chord] = spline(&shape, along);
            let (sin, cos) = (TAU * around).sin_cos();
            let section = Point::new(half_chord * cos, reach, 0.2 * half_chord * sin);
            let pitch = Rotation3::from_axis_angle(&Vector3::y_axis(), 0.95 - 0.45 * reach);
            let spoke =
                Rotation3::from_axis_angle(&Vector3::z_axis(), 0.5 + FRAC_PI_2 * blade as f32);
            HUB + Point::new(0.0, 0.0, 0.2) + spoke * pitch * section
        });
    }
}

fn add_fittings(lofts: &mut Lofts) {
    for side in [-1.0, 1.0] {
        let at = |x: f32, y, z| Point::new(side * x, y, z);
        for pipe in 0..5 {
            let z = 2.6 - 0.19 * pipe as f32;
            let x = 0.31 + 0.012 * pipe as f32;
            lofts.add(
                ["exhaust", "exhaust"],
                [4, 6],
                pod(at(x, 0.27, z + 0.1), at(x + 0.16, 0.25, z - 0.2), 0.055),
            );
        }
        let y = wing_height(1.75);
        lofts.add(["cannon", "steel"], [5, 6], pod(at(1.75, y, 1.2), at(1.75, y, 2.45), 0.045));
        let y = wing_height(1.1) - 0.14;
        lofts.add(["radiator", "navy"], [6, 8], pod(at(1.1, y, 1.25), at(1.1, y, -0.05), 0.17));
    }
    lofts.add(
        ["mast", "steel"],
        [4, 6],
        pod(Point::new(0.0, 0.4, -1.4), Point::new(0.0, 1.15, -1.52), 0.028),
    );
}

fn add_cockpit(lofts: &mut Lofts) {
    let canopy = |along: f32, around: f32| {
        let sections = [
            [1.15, 0.12, 0.1],
            [0.75, 0.27, 0.44],
            [0.25, 0.33, 0.6],
            [-0.3, 0.31, 0.56],
            [-0.8, 0.22, 0.38],
            [-1.2, 0.08, 0.16],
        ];
        let [z, half_width, height] = spline(&sections, along);
        let (sin, cos) = (PI * around).sin_cos();
        Point::new(half_width * cos, 0.4 + height * sin, z)
    };
    lofts.add(
        ["pilot", "leather"],
        [6, 10],
        pod(Point::new(0.0, 0.58, 0.05), Point::new(0.0, 0.9, 0.05), 0.14),
    );
    lofts.add(
        ["headrest", "steel"],
        [5, 8],
        pod(Point::new(0.0, 0.35, -0.26), Point::new(0.0, 0.86, -0.26), 0.12),
    );
    for hoop in [0.24, 0.68] {
        lofts.add(["frame", "navy"], [12, 4], |along, around| {
            let (sin, cos) = (TAU * around).sin_cos();
            let point = canopy(hoop + 0.014 * sin, along);
            point + (point - Point::new(0.0, 0.4, point.z)).normalize() * 0.018 * cos
        });
    }
    lofts.add(["canopy", "canopy"], [15, 12], canopy);
}
