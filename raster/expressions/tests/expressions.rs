//! Generated expressions on lanes, against the same on plain numbers.
//!
//! This tests the compiler as much as the lanes, so it counts in a release build.

use std::hint::black_box;

use graver_raster::{Float, LANES, vectorized};

struct Case {
    on_lanes: fn(&[Float; 6], &mut [Float; 6]),
    on_scalars: fn(&[f32; 6], &mut [f32; 6]),
}

#[allow(unused_variables, clippy::all, reason = "it is random code")]
const CASES: &[Case] = &include!(concat!(env!("OUT_DIR"), "/cases.rs"));

/// Describes the first lane in which the two forms differ.
fn first_fault((seed, case): (u64, &Case)) -> Option<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    // A few round numbers, so that comparisons often tie.
    let mut number = || random.choice([-3.0, -2.0, -1.0, -0.5, 0.5, 1.0, 2.0, 3.0]).unwrap();
    for _ in 0..64 {
        let [inputs, old] = [[(); 6]; 2].map(|all| all.map(|()| Float::from_fn(|_| number())));
        let mut outputs = old;
        black_box(case.on_lanes)(&inputs, &mut outputs);
        for lane in 0..LANES {
            let [inputs, mut wanted, found] =
                [inputs, old, outputs].map(|all| all.map(|value| value.lane(lane)));
            black_box(case.on_scalars)(&inputs, &mut wanted);
            if !found.iter().zip(wanted).all(|(&a, b)| a == b || a.is_nan() && b.is_nan()) {
                return Some(format!("seed {seed}, lane {lane}: {found:?}, not {wanted:?}"));
            }
        }
    }
    None
}

#[test]
fn expressions_on_lanes_equal_scalar_arithmetic() {
    let faults: Vec<_> = (0..).zip(CASES).filter_map(first_fault).collect();
    assert!(
        faults.is_empty(),
        "{} of {} differ:\n{}",
        faults.len(),
        CASES.len(),
        faults.join("\n")
    );
}
