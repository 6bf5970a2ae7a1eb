//! Pictures placed in a plane, drawn through the same pipeline as everything else.

mod layer;

use std::ops::Deref;

pub use layer::SpriteLayer;

use crate::{Blend, Filter, Float2, Sampler, Texture, Wrap};

/// A texture, or a rectangle of one, placed in the XY plane of a [`SpriteLayer`].
///
/// It starts one unit a texel, centred on the origin. About its pivot it is scaled, skewed and
/// turned, in that order, and then moved. `T` is how it holds the texture: a reference, or an `Arc`.
///
/// ```
/// use graver_raster::{Sprite, Texture};
///
/// let atlas = Texture::color(&[255; 64 * 32 * 4], 64, 32)?;
/// let sprite = Sprite::new(&atlas).with_region(32, 0, 32, 32).with_position([100.0, 0.0]);
/// assert_eq!(sprite.corners()[0], [84.0, 16.0]);
/// # Ok::<(), graver_raster::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sprite<T> {
    texture: T,
    style: Style,
}

#[derive(Clone, Copy, Debug)]
struct Style {
    /// Left, top, width and height in texels.
    region: [u32; 4],
    position: [f32; 2],
    pivot: [f32; 2],
    scale: [f32; 2],
    skew: [f32; 2],
    rotation: f32,
    tint: [f32; 4],
    order: i32,
    filter: Filter,
    blend: Blend,
}

/// Where a sprite's top left corner is, and its top and left sides from there.
struct Placement {
    corner: [f32; 2],
    right: [f32; 2],
    down: [f32; 2],
}

/// The corners in fractions of the picture, clockwise from its top left.
const CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

impl<T: Deref<Target = Texture>> Sprite<T> {
    /// Shows the whole of a [`Texture::color`], filtered trilinearly and laid over what is below.
    pub fn new(texture: T) -> Self {
        let style = Style {
            region: [0, 0, texture.width(), texture.height()],
            position: [0.0; 2],
            pivot: [0.5; 2],
            scale: [1.0; 2],
            skew: [0.0; 2],
            rotation: 0.0,
            tint: [1.0; 4],
            order: 0,
            filter: Filter::default(),
            blend: Blend::OVER,
        };
        Self { texture, style }
    }

    /// Shows only this rectangle of texels, whose corner (`x`, `y`) is its top left.
    ///
    /// Its neighbours in an atlas do not bleed in unless mipmaps shrink it. For that, pad them.
    pub fn with_region(mut self, x: u32, y: u32, width: u32, height: u32) -> Self {
        self.style.region = [x, y, width, height];
        self
    }

    /// Puts the pivot here.
    pub fn with_position(mut self, position: [f32; 2]) -> Self {
        self.style.position = position;
        self
    }

    /// Sets the pivot, from (0, 0) at the picture's top left to (1, 1) at its bottom right.
    pub fn with_pivot(mut self, pivot: [f32; 2]) -> Self {
        self.style.pivot = pivot;
        self
    }

    /// Sets the size of a texel in the layer's units. A negative one flips the picture.
    pub fn with_scale(mut self, scale: [f32; 2]) -> Self {
        self.style.scale = scale;
        self
    }

    /// Shears: x gains `skew[0]` times y, and y gains `skew[1]` times x.
    pub fn with_skew(mut self, skew: [f32; 2]) -> Self {
        self.style.skew = skew;
        self
    }

    /// Turns from +X towards +Y: counter-clockwise if y is up, and clockwise if it is down.
    pub fn with_rotation_radians(mut self, radians: f32) -> Self {
        self.style.rotation = radians;
        self
    }

    /// Multiplies by a linear colour with straight alpha, so that `[1.0, 1.0, 1.0, 0.5]` fades it.
    pub fn with_tint(mut self, tint: [f32; 4]) -> Self {
        self.style.tint = tint;
        self
    }

    /// Lies above the sprites of lower order. Among equals, the one added last is on top.
    pub fn with_order(mut self, order: i32) -> Self {
        self.style.order = order;
        self
    }

    /// Sets the filter. [`Filter::Nearest`] keeps pixel art crisp.
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.style.filter = filter;
        self
    }

    /// Sets the blend, whose source is premultiplied.
    pub fn with_blend(mut self, blend: Blend) -> Self {
        self.style.blend = blend;
        self
    }

    /// Returns the same sprite with its texture borrowed, as a layer takes it.
    pub fn by_ref(&self) -> Sprite<&Texture> {
        Sprite { texture: &*self.texture, style: self.style }
    }

    /// Returns where the picture's top left, top right, bottom right and bottom left corners lie
    /// in a layer whose y is up.
    #[must_use]
    pub fn corners(&self) -> [[f32; 2]; 4] {
        let placement = self.style.placement(-1.0);
        CORNERS.map(|corner| placement.point(corner))
    }
}

impl Sprite<&Texture> {
    fn sampler(&self) -> Sampler {
        Sampler::default().with_filter(self.style.filter).with_wrap(Wrap::Clamp)
    }

    fn region_fits(&self) -> bool {
        let [x, y, width, height] = self.style.region;
        let fits =
            |start: u32, length: u32, side| length > 0 && start.saturating_add(length) <= side;
        fits(x, width, self.texture.width()) && fits(y, height, self.texture.height())
    }

    /// Returns the texture coordinates at fractions of the region, moved by `inset` texels.
    fn uv(&self, [across, down]: [f32; 2], inset: f32) -> [f32; 2] {
        let [x, y, width, height] = self.style.region.map(|side| side as f32);
        [
            (x + across * width + inset) / self.texture.width() as f32,
            (y + down * height + inset) / self.texture.height() as f32,
        ]
    }

    /// Returns the centres of the region's first and last texels, past which it is not sampled.
    fn uv_bounds(&self) -> [[f32; 2]; 2] {
        [self.uv([0.0; 2], 0.5), self.uv([1.0; 2], -0.5)]
    }

    /// Returns none outside the sprite's rectangle.
    fn alpha_at(&self, point: [f32; 2], y_down: f32) -> Option<f32> {
        let fractions = self.style.placement(y_down).fractions(point);
        fractions.iter().all(|fraction| (0.0..1.0).contains(fraction)).then(|| {
            let [low, high] = self.uv_bounds();
            let uv = Float2::splat(self.uv(fractions, 0.0)).max(low.into()).min(high.into());
            self.texture.sample_level(self.sampler(), uv, 0.0).w.lane(0) * self.style.tint[3]
        })
    }
}

impl Style {
    /// `y_down` is how y changes down the screen: 1 or −1.
    fn placement(&self, y_down: f32) -> Placement {
        let (sin, cos) = self.rotation.sin_cos();
        let transform = |x: f32, y: f32| {
            let (x, y) = (x + self.skew[0] * y, y + self.skew[1] * x);
            [x * cos - y * sin, x * sin + y * cos]
        };
        let right = transform(self.region[2] as f32 * self.scale[0], 0.0);
        let down = transform(0.0, self.region[3] as f32 * self.scale[1] * y_down);
        let about_pivot = Placement { corner: self.position, right, down };
        Placement { corner: about_pivot.point(self.pivot.map(|fraction| -fraction)), right, down }
    }
}

impl Placement {
    fn point(&self, [across, down]: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.corner[axis] + self.right[axis] * across + self.down[axis] * down)
    }

    /// The inverse of `point`, which is not finite for a sprite with no area.
    fn fractions(&self, point: [f32; 2]) -> [f32; 2] {
        let cross = |a: [f32; 2], b: [f32; 2]| a[0] * b[1] - a[1] * b[0];
        let offset = [point[0] - self.corner[0], point[1] - self.corner[1]];
        let area = cross(self.right, self.down);
        [cross(offset, self.down) / area, cross(self.right, offset) / area]
    }
}
