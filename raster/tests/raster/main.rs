//! The rasterizer through its public API.

mod anisotropy;
mod attachments;
mod backs;
mod bad_input;
mod built_ins;
mod clipping;
mod cube_maps;
mod draws;
mod golden;
mod lanes;
mod pipeline;
mod reference;
mod sample_buffers;
mod shading;
mod shapes;
mod sprites;
mod stencil;
mod support;
mod targets;
mod texture_updates;
mod textures;
mod whole_blocks;
