//! Whether two outputs are the same but for rounding.

use crate::support::npy;

/// The share of pixels in which two PNG or `.npy` files differ by more than rounding.
///
/// A few always may: rounding decides which surface a sample on an edge belongs to.
#[track_caller]
pub fn share_differing(name: &str, found: &[u8], wanted: &[u8]) -> f64 {
    if name.ends_with(".png") {
        let [found, wanted] =
            [found, wanted].map(|it| image::load_from_memory(it).unwrap().into_rgba8());
        assert_eq!(found.dimensions(), wanted.dimensions(), "{name}");
        return share(&found, &wanted, 4, |a, b| a.abs_diff(b) <= 2);
    }
    let ((found_header, found), (header, wanted)) = (npy(found), npy(wanted));
    assert_eq!((&found_header, found.len()), (&header, wanted.len()), "{name}");
    let within = |tolerance: fn(f32) -> f32| {
        move |a, b| {
            let [a, b] = [a, b].map(f32::from_le_bytes);
            (a - b).abs() <= tolerance(b)
        }
    };
    if header.contains("<u4") {
        share(found, wanted, 1, |a, b| a == b)
    } else if header.contains(", 3)") {
        // Colours and normals, which are at most 1.
        share(found, wanted, 3, within(|_| 0.01))
    } else {
        share(found, wanted, 1, within(|depth| 1e-4 * depth.abs()))
    }
}

fn share<T: Copy>(a: &[T], b: &[T], channels: usize, is_near: impl Fn(T, T) -> bool) -> f64 {
    let pixels = a.chunks(channels).zip(b.chunks(channels));
    let differing = pixels.filter(|(a, b)| !a.iter().zip(*b).all(|(&a, &b)| is_near(a, b)));
    (differing.count() * channels) as f64 / a.len() as f64
}
