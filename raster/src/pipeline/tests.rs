//! The vector levels agree.
