//! Eight decimal digits at a time, in a `u64`.

/// Returns each byte's value as a digit, and a mask whose lowest set bit marks the first non-digit.
#[inline(always)]
pub(super) fn classify(bytes: [u8; 8]) -> (u64, u64) {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let values = u64::from_le_bytes(bytes) ^ (EACH * b'0' as u64);
    // A carry can corrupt only the bytes after the first non-digit.
    (values, (values.wrapping_add(EACH * (0x80 - 10)) | values) & (EACH * 0x80))
}

/// Returns a bit for each byte that is no digit. A byte outside ASCII may spoil the bits after it.
#[inline(always)]
pub(super) fn non_digits(bytes: &[u8; 24]) -> u32 {
    let bits = |&group| (classify(group).1.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u32;
    bytes.as_chunks().0.iter().rev().fold(0, |all, group| all << 8 | bits(group))
}

/// Returns the value of the first `count` digits, of which there is at least one.
#[inline(always)]
pub(super) fn value_of(digits: u64, count: usize) -> u64 {
    value_of_eight(digits << (64 - 8 * count))
}

/// Adds up the digits in pairs, in fours and then all together.
#[inline(always)]
pub(super) fn value_of_eight(ones: u64) -> u64 {
    let pairs = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}
