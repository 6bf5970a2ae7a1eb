//! Making a texture of a picture, by what its values mean.

use graver_formats::Channel;
use graver_raster::{Texture, TextureFormat};
use nalgebra::Vector3;

use crate::{Error, Picture, memory};

/// How far black lies below white in a bump map, as a share of the map's width, at `-bm 1`.
const BUMP_DEPTH: f32 = 0.01;

/// What a picture's values mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Color,
    /// Colours whose alpha is to be ignored.
    Opaque,
    /// The colours of a decal or a sprite. Only these follow the EXIF orientation.
    Artwork,
    /// Colours whose alpha the material names as its opacity.
    Cutout,
    Opacity(Option<Channel>),
    Transparency(Option<Channel>),
    Normal,
    /// Single values, one in each channel.
    Data,
    /// Heights, or normals that an exporter filed as a bump map, as Blender does.
    Bump(Option<Channel>),
}

impl Role {
    /// The format that takes a picture with no alpha as it is, which spares a copy.
    pub fn rgb_format(self) -> Option<TextureFormat> {
        match self {
            Self::Color | Self::Opaque => Some(TextureFormat::Rgb8Srgb),
            Self::Normal | Self::Data => Some(TextureFormat::Rgb8),
            _ => None,
        }
    }

    /// The texel that changes nothing.
    pub fn neutral(self) -> [u8; 4] {
        if matches!(self, Self::Normal | Self::Bump(_)) { [128, 128, 255, 255] } else { [255; 4] }
    }
}

pub(super) fn texture_of(picture: &Picture, role: Role) -> Result<Texture, Error> {
    let (size, texels) = (picture.size(), picture.pixels().as_chunks::<4>().0);
    match role {
        Role::Color | Role::Opaque | Role::Artwork | Role::Cutout => picture.to_texture(),
        Role::Opacity(channel) | Role::Transparency(channel) => {
            let has_alpha = || texels.iter().any(|texel| texel[3] < 255).then_some(Channel::Matte);
            let channel = channel.or_else(has_alpha);
            let is_inverse =
                matches!(role, Role::Transparency(_)) && channel != Some(Channel::Matte);
            data_texture(size, |index| {
                let value = scalar(texels[index], channel);
                let opacity = if is_inverse { u8::MAX - value } else { value };
                [opacity, opacity, opacity, u8::MAX]
            })
        }
        Role::Bump(channel) if channel.is_some() || !holds_normals(texels) => {
            let mut heights: Vec<u8> = memory::zeroed(size, 1)?;
            heights.iter_mut().zip(texels).for_each(|(it, &texel)| *it = scalar(texel, channel));
            data_texture(size, normals_of(&heights, size[0] as usize))
        }
        Role::Normal | Role::Bump(_) | Role::Data => picture.to_data_texture(),
    }
}

fn data_texture(size: [u32; 2], texel: impl Fn(usize) -> [u8; 4]) -> Result<Texture, Error> {
    let mut texels: Vec<[u8; 4]> = memory::zeroed(size, 1)?;
    texels.iter_mut().enumerate().for_each(|(index, it)| *it = texel(index));
    Ok(Texture::data(texels.as_flattened(), size[0], size[1])?)
}

fn scalar([red, green, blue, alpha]: [u8; 4], channel: Option<Channel>) -> u8 {
    match channel {
        Some(Channel::Red) => red,
        Some(Channel::Green) => green,
        Some(Channel::Blue) => blue,
        Some(Channel::Matte) => alpha,
        _ => ((54 * u32::from(red) + 183 * u32::from(green) + 19 * u32::from(blue)) >> 8) as u8,
    }
}

/// Whether nearly all texels are unit vectors that point out of the surface, and not greys.
fn holds_normals(texels: &[[u8; 4]]) -> bool {
    let is_normal = |&&[red, green, blue, _]: &&[u8; 4]| {
        let vector = Vector3::new(red, green, blue).map(|byte| f32::from(byte) / 127.5 - 1.0);
        (red != green || green != blue) && vector.z > 0.0 && (vector.norm() - 1.0).abs() < 0.2
    };
    let sampled = texels.iter().step_by(texels.len().div_ceil(4093));
    4 * sampled.clone().filter(is_normal).count() >= 3 * sampled.count()
}

/// The normal at each texel of a height map that repeats.
fn normals_of(heights: &[u8], width: usize) -> impl Fn(usize) -> [u8; 4] {
    let rows = heights.len() / width;
    let height =
        move |column: usize, row: usize| f32::from(heights[row % rows * width + column % width]);
    let slope = BUMP_DEPTH * width as f32 / (2.0 * 255.0);
    move |index| {
        let (column, row) = (index % width + width, index / width + rows);
        let leftward = height(column - 1, row) - height(column + 1, row);
        let downward = height(column, row + 1) - height(column, row - 1);
        let normal = Vector3::new(leftward * slope, downward * slope, 1.0).normalize();
        normal.push(1.0).map(|value| (value * 127.5 + 128.0) as u8).into()
    }
}
