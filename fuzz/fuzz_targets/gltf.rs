//! glTF, as JSON or as GLB.

#![no_main]

mod sound;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sound::check("model.glb", bytes));
