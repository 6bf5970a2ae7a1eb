//! Tests of the public API.

mod cases;
mod support;
