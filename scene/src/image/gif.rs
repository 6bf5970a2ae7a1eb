//! Looping GIFs with one palette for all frames, so that colours do not flicker.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use color_quant::NeuQuant;

use crate::{Error, Picture, memory, threads};

/// Two palette entries are set aside, so that the background is exact or see-through.
const CLEAR: u8 = 0;
const BACKGROUND: u8 = 1;
const LEARNED: usize = 254;
/// The frames and the pixels of each from which the palette is learned.
const SAMPLED_FRAMES: u32 = 4;
const SAMPLED_PIXELS: usize = 20_000;
/// In hundredths of a second. Browsers slow down anything shorter.
pub(super) const LEAST_DELAY: u32 = 2;

struct Palette {
    background: [u8; 4],
    learned: NeuQuant,
    /// The entry for each 24-bit colour, or `CLEAR` until it is first needed.
    known: Vec<AtomicU8>,
}

pub(super) fn write(
    out: &mut dyn Write,
    count: u32,
    seconds: f64,
    mut draw: &mut dyn FnMut(u32) -> io::Result<Picture>,
) -> io::Result<()> {
    let stride = count.div_ceil(SAMPLED_FRAMES);
    let sampled = (0..count).step_by(stride as usize);
    let samples = sampled.map(&mut draw).collect::<io::Result<Vec<_>>>()?;
    let [width, height] = samples[0].size().map(|side| side as u16);
    let palette = Palette::learn(&samples);
    let mut samples = samples.into_iter();
    let mut draw = |index: u32| {
        let drawn = if index.is_multiple_of(stride) { samples.next() } else { None };
        drawn.map_or_else(|| draw(index), Ok)
    };
    let mut encoder =
        gif::Encoder::new(out, width, height, &palette.colors()).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;

    let encode = |picture: &Picture| {
        let mut frame =
            gif::Frame::from_indexed_pixels(width, height, palette.indices(picture), Some(CLEAR));
        frame.dispose = gif::DisposalMethod::Background;
        frame.make_lzw_pre_encoded();
        frame
    };
    // Delays are whole hundredths, so they vary to keep the rate: 3, 4, 3 for 30 frames a second.
    let start_of =
        |frame: u32| ((100.0 * seconds).max(LEAST_DELAY.into()) * f64::from(frame)).round();
    let at_once = threads::count().min(8) as u32;
    for first in (0..count).step_by(at_once as usize) {
        let pictures =
            (first..count.min(first + at_once)).map(&mut draw).collect::<io::Result<Vec<_>>>()?;
        // Each frame is indexed, and then compressed.
        memory::check(pictures[0].size(), 2 * pictures.len()).map_err(Error::into_io)?;
        for (index, mut frame) in (first..).zip(threads::map(&pictures, encode)) {
            frame.delay = (start_of(index + 1) - start_of(index)) as u16;
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)?;
        }
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

fn pixels(picture: &Picture) -> &[[u8; 4]] {
    picture.pixels().as_chunks().0
}

impl Palette {
    fn learn(pictures: &[Picture]) -> Self {
        let background = pixels(&pictures[0])[0];
        let mut samples = Vec::new();
        for picture in pictures {
            let drawn =
                pixels(picture).iter().filter(|&&pixel| pixel != background && pixel[3] >= 128);
            let count = drawn.clone().count();
            // A few pixels are repeated, since the network needs many rounds to settle.
            let spread =
                drawn.cycle().step_by(count.div_ceil(SAMPLED_PIXELS).max(1)).take(SAMPLED_PIXELS);
            samples.extend(spread.map(|&[red, green, blue, _]| [red, green, blue, 255]));
        }
        samples.push(background);
        let learned = NeuQuant::new(1, LEARNED, samples.as_flattened());
        Self { background, learned, known: (0..1 << 24).map(|_| AtomicU8::new(CLEAR)).collect() }
    }

    fn colors(&self) -> Vec<u8> {
        [&[0; 3], &self.background[..3], &self.learned.color_map_rgb()].concat()
    }

    fn indices(&self, picture: &Picture) -> Vec<u8> {
        pixels(picture).iter().map(|&pixel| self.index(pixel)).collect()
    }

    fn index(&self, pixel @ [red, green, blue, alpha]: [u8; 4]) -> u8 {
        if alpha < 128 {
            return CLEAR;
        }
        if pixel == self.background {
            return BACKGROUND;
        }
        let known = &self.known[u32::from_le_bytes([red, green, blue, 0]) as usize];
        if known.load(Relaxed) == CLEAR {
            known.store(
                BACKGROUND + 1 + self.learned.index_of(&[red, green, blue, 255]) as u8,
                Relaxed,
            );
        }
        known.load(Relaxed)
    }
}
