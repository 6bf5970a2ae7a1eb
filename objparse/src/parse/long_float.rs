//! Reads numbers with all the digits of an `f64`, as Python, JavaScript and NumPy write them.
//!
//! Their lengths vary at random, so nothing here branches on a length. With `fast-float2` in its
//! place, the `shortest` benchmark takes over a tenth longer.

use std::hint::select_unpredictable;

use super::digits::{classify, value_of_eight};

const POWERS_OF_TEN: [u64; 9] =
    [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// Each negative power of ten, as its leading 64 bits and the power of two that divides those.
const RECIPROCALS: [(u64, u32); 28] = {
    let mut reciprocals = [(0, 0); 28];
    let mut places = 0;
    while places < reciprocals.len() as u32 {
        let divisor = 5u128.pow(places);
        let shift = 63 + divisor.next_power_of_two().ilog2();
        reciprocals[places as usize] = (((1 << shift) / divisor) as u64, shift + places);
        places += 1;
    }
    reciprocals
};

/// Reads whatever the standard library can, if it is zero or a normal `f32`, and returns its length
/// too.
#[inline(never)]
pub(super) fn long_float(text: &[u8]) -> Option<(f64, usize)> {
    decimal_fraction(text).or_else(|| any_float(text))
}

#[cold]
fn any_float(text: &[u8]) -> Option<(f64, usize)> {
    let length = text.iter().position(|&byte| byte <= b' ')?;
    let value: f64 = str::from_utf8(&text[..length]).ok()?.parse().ok()?;
    let normal = f64::from(f32::MIN_POSITIVE)..f64::from(f32::MAX);
    (value == 0.0 || normal.contains(&value.abs())).then_some((value, length))
}

/// Reads a number with a point, whose digits fit a `u64`.
#[inline(always)]
fn decimal_fraction(text: &[u8]) -> Option<(f64, usize)> {
    let text: &[u8; 48] = text.first_chunk()?;
    let negative = text[0] == b'-';
    let mut at = usize::from(negative);
    let mut mantissa = 0;
    if let [digit @ b'0'..=b'9', b'.'] = text[at..at + 2] {
        (mantissa, at) = (u64::from(digit - b'0'), at + 1);
    } else {
        at += append_digits::<1>(&text[at..], &mut mantissa)?;
        if text.get(at) != Some(&b'.') {
            return None;
        }
    }
    let mut places = append_digits::<3>(&text[at + 1..], &mut mantissa)?;
    at += 1 + places;
    if *text.get(at)? > b' ' {
        let [b'e' | b'E', sign @ (b'-' | b'+'), ..] = text[at..] else { return None };
        let mut exponent = 0;
        at += 2 + append_digits::<1>(&text[at + 2..], &mut exponent)?;
        let exponent = if sign == b'-' { -(exponent as isize) } else { exponent as isize };
        places = places.checked_sub_signed(exponent).filter(|_| text[at] <= b' ')?;
    }
    let value = nearest_float(mantissa, places)?;
    Some((f64::from_bits(value.to_bits() | u64::from(negative) << 63), at))
}

/// Appends from one digit to `GROUPS` times eight to `number`, and returns their count.
#[inline(always)]
fn append_digits<const GROUPS: usize>(text: &[u8], number: &mut u64) -> Option<usize> {
    let (mut total, mut goes_on) = (0, true);
    for &group in text.as_chunks().0.first_chunk::<GROUPS>()? {
        let (values, stops) = classify(group);
        let count = select_unpredictable(goes_on, stops.trailing_zeros() / 8, 0);
        let value = value_of_eight(values.unbounded_shl(64 - 8 * count));
        *number = number.checked_mul(POWERS_OF_TEN[count as usize])?.checked_add(value)?;
        (total, goes_on) = (total + count as usize, count == 8);
    }
    (total > 0).then_some(total)
}

/// Divides by a power of ten with one multiplication (after Lemire, 2021). It gives up on the one
/// quotient in some 500 that is too near a tie to round from 64 bits.
#[inline(always)]
fn nearest_float(mantissa: u64, places: usize) -> Option<f64> {
    let &(reciprocal, shift) = RECIPROCALS.get(places)?;
    if mantissa == 0 {
        return Some(0.0);
    }
    let zeros = mantissa.leading_zeros();
    // The exact quotient, scaled alike, is less than 2 above this.
    let least = ((u128::from(mantissa << zeros) * u128::from(reciprocal)) >> 65) as i64;
    let scale = f64::from_bits(u64::from(1023 + 65 - shift - zeros) << 52);
    (least as f64 == (least + 2) as f64).then_some(least as f64 * scale)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn padded(number: &str) -> Vec<u8> {
        format!("{number:<64}").into_bytes()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 20_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn it_agrees_with_the_standard_library(
            number in "-?[0-9]{0,10}\\.0{0,8}[0-9]{0,22}([eE][-+]?[0-9]{0,2}|e-[0-9]{7,9}|[x,./])?",
        ) {
            let text = padded(&number);
            let bits = |(value, length): (f64, usize)| (value.to_bits(), length);
            prop_assert_eq!(long_float(&text).map(bits), any_float(&text).map(bits));
        }
    }

    #[test]
    fn a_tie_is_left_to_the_standard_library() {
        // Halfway from 2⁵³ to the next `f64`, and a tenth to either side.
        assert_eq!(nearest_float(90_071_992_547_409_930, 1), None);
        assert_eq!(nearest_float(90_071_992_547_409_929, 1), Some(9_007_199_254_740_992.0));
        assert_eq!(nearest_float(90_071_992_547_409_931, 1), Some(9_007_199_254_740_994.0));
    }

    #[test]
    fn nearly_every_printed_float_takes_the_quick_way() {
        let values = (1..=5000).map(|step| f64::from(step).sin() * 10f64.powi(step % 7 - 3));
        let is_quick = |&value: &f64| {
            decimal_fraction(&padded(&value.to_string())).is_some_and(|read| read.0 == value)
        };
        assert!(values.filter(is_quick).count() > 4950);
    }
}
