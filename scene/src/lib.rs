//! Scenes drawn on the CPU, by rasterizing or casting rays.
