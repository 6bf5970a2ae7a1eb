//! A drawing's fills, strokes and glyphs as polygons, in the order that they are painted.

use resvg::usvg::{self, ClipPath, FillRule, Group, Node, Paint, PaintOrder};
use tiny_skia::{Path, PathSegment, PathStroker, Point, Transform};

use super::parse::invalid;
use crate::Error;
use crate::error::check_dimensions;
use crate::limits::{MAX_CORNERS, MAX_OVERDRAW};
use crate::outline::{self, Flattener, Outline, signed_area};

/// How far, in pixels, chords may stray from curves.
const FLATNESS: f32 = 0.2;
/// Coordinates are cut off here, which keeps them in the range of polygon clipping.
const FAR: f32 = 1e9;
/// How far out, in pixels, a slanting edge may go. tiny-skia panics on some that go much further.
const MAX_SLANT: f32 = 1e6;

/// How light a colour is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tone {
    Dark,
    Light,
    White,
}

impl Tone {
    /// The lumas at which light and white start.
    pub const STARTS: [f32; 2] = [0.5, 0.94];

    pub fn luma([red, green, blue]: [u8; 3]) -> f32 {
        (0.2126 * f32::from(red) + 0.7152 * f32::from(green) + 0.0722 * f32::from(blue)) / 255.0
    }

    /// It is `None` for paint that is more clear than not.
    fn of(color: usvg::Color, opacity: f32) -> Option<Self> {
        let luma = Self::luma([color.red, color.green, color.blue]);
        let passed = Self::STARTS.iter().filter(|&&start| luma >= start).count();
        (opacity >= 0.5).then_some([Self::Dark, Self::Light, Self::White][passed])
    }
}

pub(super) enum Layer {
    Filled {
        outlines: Vec<Outline>,
        is_even_odd: bool,
        tone: Option<Tone>,
    },
    /// Layers that show only where those of `clip` cover.
    Clipped {
        layers: Vec<Layer>,
        clip: Vec<Layer>,
    },
}

#[derive(Default)]
pub(super) struct Shapes {
    pub layers: Vec<Layer>,
    /// Whether it has a mask, a pattern, a picture, or a gradient that is only partly ink.
    pub needs_tracing: bool,
    /// The corners of the box round all that is painted.
    extent: Option<[[f32; 2]; 2]>,
    corners: usize,
    /// The view box's area, and how much of that has been painted, counting each time.
    area: f32,
    painted: f32,
}

pub(super) fn collect(root: &Group, transform: Transform, size: [u32; 2]) -> Result<Shapes, Error> {
    let mut shapes = Shapes { area: (size[0] * size[1]) as f32, ..Shapes::default() };
    shapes.layers = shapes.group(root, transform, 1.0)?;
    Ok(shapes)
}

impl Shapes {
    pub fn shows_within(&self, size: [u32; 2]) -> bool {
        let overlaps =
            |[low, high]: [[f32; 2]; 2]| (0..2).all(|i| low[i] < size[i] as f32 && high[i] > 0.0);
        self.extent.is_some_and(overlaps)
    }

    fn group(
        &mut self,
        group: &Group,
        outer: Transform,
        opacity: f32,
    ) -> Result<Vec<Layer>, Error> {
        let (transform, opacity) =
            (outer.pre_concat(group.transform()), opacity * group.opacity().get());
        if let Some(layer) =
            group.layer_bounding_box().transform(transform).filter(|_| group.should_isolate())
        {
            self.paint(layer.width() * layer.height())?;
        }
        let mut layers = Vec::new();
        for node in group.children() {
            match node {
                Node::Group(inner) => layers.extend(self.group(inner, transform, opacity)?),
                Node::Text(text) => {
                    layers.extend(self.group(text.flattened(), transform, opacity)?)
                }
                Node::Path(path) => layers.extend(self.path(path, transform, opacity)?),
                Node::Image(image) => {
                    let frame = tiny_skia::PathBuilder::from_rect(image.bounding_box());
                    self.flatten(&frame, transform)?;
                    self.picture(image)?;
                }
            }
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            self.traced(mask.root())?;
        }
        for clip in std::iter::successors(group.clip_path(), |clip| ClipPath::clip_path(clip)) {
            let extent = self.extent;
            let clip = self.group(clip.root(), transform.pre_concat(clip.transform()), 1.0)?;
            (self.extent, layers) = (extent, vec![Layer::Clipped { layers, clip }]);
        }
        Ok(layers)
    }

    fn paint(&mut self, area: f32) -> Result<(), Error> {
        self.painted += area.min(self.area);
        if self.painted > self.area * MAX_OVERDRAW as f32 {
            Err(Error::SvgOverdrawn)
        } else {
            Ok(())
        }
    }

    fn picture(&mut self, image: &usvg::Image) -> Result<(), Error> {
        self.needs_tracing = true;
        match image.kind() {
            usvg::ImageKind::SVG(tree) => self.traced(tree.root()),
            _ => check_dimensions(image.size().width() as u32, image.size().height() as u32),
        }
    }

    /// Holds to the limits something that only painting can draw.
    fn traced(&mut self, root: &Group) -> Result<(), Error> {
        let extent = self.extent;
        self.group(root, Transform::identity(), 1.0)?;
        (self.extent, self.needs_tracing) = (extent, true);
        Ok(())
    }

    fn path(
        &mut self,
        path: &usvg::Path,
        transform: Transform,
        opacity: f32,
    ) -> Result<Vec<Layer>, Error> {
        let mut layers = Vec::new();
        let shows = |own: usvg::Opacity| path.is_visible() && own.get() * opacity > 0.0;
        if let Some(fill) = path.fill().filter(|fill| shows(fill.opacity())) {
            layers.push(Layer::Filled {
                outlines: self.flatten(path.data(), transform)?,
                is_even_odd: fill.rule() == FillRule::EvenOdd,
                tone: self.tone(fill.paint(), fill.opacity().get() * opacity)?,
            });
        }
        if let Some(stroke) = path.stroke().filter(|stroke| shows(stroke.opacity())) {
            let (pen, scale) =
                (stroke.to_tiny_skia(), PathStroker::compute_resolution_scale(&transform));
            let dashed = pen.dash.as_ref().and_then(|dash| path.data().dash(dash, scale));
            if let Some(edge) = dashed.as_ref().unwrap_or(path.data()).stroke(&pen, scale) {
                layers.push(Layer::Filled {
                    outlines: self.flatten(&edge, transform)?,
                    is_even_odd: false,
                    tone: self.tone(stroke.paint(), stroke.opacity().get() * opacity)?,
                });
            }
        }
        if path.paint_order() == PaintOrder::StrokeAndFill {
            layers.reverse();
        }
        Ok(layers)
    }

    fn tone(&mut self, paint: &Paint, opacity: f32) -> Result<Option<Tone>, Error> {
        let stops = match paint {
            Paint::Color(color) => return Ok(Tone::of(*color, opacity)),
            Paint::Pattern(pattern) => return self.traced(pattern.root()).map(|()| None),
            Paint::LinearGradient(gradient) => gradient.stops(),
            Paint::RadialGradient(gradient) => gradient.stops(),
        };
        let tones =
            || stops.iter().map(|stop| Tone::of(stop.color(), stop.opacity().get() * opacity));
        let is_solid = |tone: Option<Tone>| tone.is_some_and(|tone| tone != Tone::White);
        self.needs_tracing |= tones().any(is_solid) && !tones().all(is_solid);
        Ok(tones().flatten().min())
    }

    fn flatten(&mut self, path: &Path, transform: Transform) -> Result<Vec<Outline>, Error> {
        let place = |mut point: Point| {
            transform.map_point(&mut point);
            [point.x, point.y].map(|it| if it.is_nan() { 0.0 } else { it.clamp(-FAR, FAR) })
        };
        let mut flattener = Flattener::new(FLATNESS);
        for segment in path.segments() {
            match segment {
                PathSegment::MoveTo(to) => flattener.start(place(to)),
                PathSegment::LineTo(to) => flattener.curve(&[place(to)]),
                PathSegment::QuadTo(a, to) => flattener.curve(&[a, to].map(place)),
                PathSegment::CubicTo(a, b, to) => flattener.curve(&[a, b, to].map(place)),
                PathSegment::Close => {}
            }
        }
        let outlines = flattener.finish();
        let is_far = |[a, b]: [[f32; 2]; 2]| {
            a[0] != b[0]
                && a[1] != b[1]
                && [a, b].as_flattened().iter().any(|it| it.abs() > MAX_SLANT)
        };
        if outlines.iter().flat_map(|it| outline::edges(it)).any(is_far) {
            return Err(invalid("a shape reaches hundreds of times further than its view box"));
        }
        for &[x, y] in outlines.iter().flatten() {
            let [low, high] = self.extent.get_or_insert([[x, y]; 2]);
            (*low, *high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
            self.corners += 1;
        }
        self.paint(outlines.iter().map(|outline| signed_area(outline)).sum::<f32>().abs())?;
        if self.corners > MAX_CORNERS { Err(Error::SvgTooDetailed) } else { Ok(outlines) }
    }
}
