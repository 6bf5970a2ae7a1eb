//! Graver's benchmarks, and comparisons with its peers.
