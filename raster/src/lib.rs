//! A tiled, vectorised, threaded software rasterizer.
