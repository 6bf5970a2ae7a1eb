#![doc = include_str!("../README.md")]

mod attachment;
mod blend;
mod command;
mod compare;
mod draw;
mod error;
mod fragment;
#[cfg(feature = "image-0_25")]
mod image;
mod indices;
mod lanes;
mod output;
mod parallel;
mod pass;
mod pipeline;
mod pixel;
mod prefetch;
mod program;
mod sample_buffer;
mod shader;
mod simd;
mod sprite;
mod stencil;
mod target;
mod texture;

pub use blend::{Blend, Factor, Operation};
pub use compare::Compare;
pub use draw::{Cull, Draw, Winding};
pub use error::Error;
pub use fragment::Fragment;
pub use lanes::{
    Float, Float2, Float3, Float4, LANES, Lanes, Mask, Uint, keep_vectorized, vectorized,
};
pub use output::ShaderOutput;
pub use pass::{Pass, Samples};
pub use pipeline::Rasterizer;
pub use sample_buffer::SampleBuffer;
pub use shader::Shader;
pub use sprite::{Sprite, SpriteLayer};
pub use stencil::{Stencil, StencilOperation};
pub use target::Target;
pub use texture::cube::CubeMap;
pub use texture::{
    CubeFace, Filter, Mipmaps, Sampler, Texture, TextureChannel, TextureFormat, Wrap,
};

/// The longest side of a target or a texture, in pixels.
pub const MAX_SIDE: u32 = 16_384;
