//! PLY, binary or text.

#![no_main]

mod sound;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sound::check("scan.ply", bytes));
