//! Passes as files of numbers.

use std::io::{self, Write};

use super::passes::Values;
use crate::image::{linear, npy, png};
use crate::{Encoding, Error, Pass, Passes, memory};

/// Most of a picture is often empty, and is skipped this many pixels at a time.
const RUN: usize = 32;

impl Passes {
    /// Writes a pass as its [`picture`](Self::picture), or as its own numbers if `encoding` is
    /// [`Npy`](Encoding::Npy): `float32` depth and `uint32` masks shaped (H, W), and `float32`
    /// normals shaped (H, W, 3). [`Exr`](Encoding::Exr) holds the same numbers as red, green and
    /// blue, which are all alike for depth and masks.
    pub fn write(&self, pass: Pass, mut writer: impl Write, encoding: Encoding) -> io::Result<()> {
        if !matches!(encoding, Encoding::Npy | Encoding::Exr) {
            return self.picture(pass).map_err(Error::into_io)?.write(writer, encoding);
        }
        let (values, out, size) =
            (self.require(pass).map_err(Error::into_io)?, &mut writer, self.size);
        if encoding == Encoding::Exr {
            let pixels = self.converted(|index| match values {
                Values::Depths(depths) => [depths[index]; 3],
                Values::Directions(normals) => normals[index],
                Values::Numbers(numbers) => [numbers[index] as f32; 3],
            })?;
            return linear::write_exr(out, size, pixels.as_flattened());
        }
        match values {
            Values::Depths(depths) => npy::write(out, size, 1, depths.iter().copied()),
            Values::Directions(normals) => {
                npy::write(out, size, 3, normals.as_flattened().iter().copied())
            }
            Values::Numbers(numbers) => npy::write(out, size, 1, numbers.iter().copied()),
        }
    }

    /// Writes depth × `scale`, rounded, as a grey PNG of 16 bits, as depth cameras do.
    ///
    /// Only a miss is 0: a hit is kept from 1 to 65,535. [`greatest_depth`](Self::greatest_depth)
    /// tells whether all will fit.
    pub fn write_depth16(&self, mut writer: impl Write, scale: f64) -> io::Result<()> {
        self.require(Pass::Depth).map_err(Error::into_io)?;
        if !(scale > 0.0 && scale.is_finite()) {
            return Err(Error::invalid("the depth scale must be finite, and more than 0").into_io());
        }
        let mut steps: Vec<[u8; 2]> = memory::zeroed(self.size, 1).map_err(Error::into_io)?;
        for (steps, depths) in steps.chunks_mut(RUN).zip(self.depth.chunks(RUN)) {
            if depths.iter().fold(0, |bits, depth| bits | depth.to_bits()) == 0 {
                continue;
            }
            for (step, &depth) in steps.iter_mut().zip(depths) {
                let rounded = (f64::from(depth) * scale + 0.5) as u16;
                *step = rounded.max((depth.to_bits() != 0).into()).to_be_bytes();
            }
        }
        png::write_grey16(&mut writer, self.size, &steps)
    }

    /// Writes the numbers of [`Pass::Mask`] or [`Pass::Part`] as a grey PNG of 16 bits.
    ///
    /// It is an error for any other pass, or if a number is over 65,535.
    pub fn write_ids(&self, pass: Pass, mut writer: impl Write) -> io::Result<()> {
        let Values::Numbers(numbers) = self.require(pass).map_err(Error::into_io)? else {
            return Err(Error::invalid(format!("the {pass:?} pass holds no ids")).into_io());
        };
        if let Some(most) = numbers.iter().max().filter(|&&most| most > u16::MAX.into()) {
            let cause = format!("number {most} does not fit in 16 bits; write the pass as .npy");
            return Err(Error::invalid(cause).into_io());
        }
        let ids = self.converted(|index| (numbers[index] as u16).to_be_bytes())?;
        png::write_grey16(&mut writer, self.size, &ids)
    }

    /// Returns the depth of the farthest hit, or 0 if there is none.
    pub fn greatest_depth(&self) -> f32 {
        // The bits of positive floats are in their order, and integers compare in vectors.
        let bits = self.depth.iter().map(|depth| depth.to_bits().cast_signed());
        f32::from_bits(bits.fold(0, i32::max).cast_unsigned())
    }

    fn converted<T: bytemuck::Zeroable>(&self, value: impl Fn(usize) -> T) -> io::Result<Vec<T>> {
        let mut values = memory::zeroed(self.size, 1).map_err(Error::into_io)?;
        values.iter_mut().enumerate().for_each(|(index, slot)| *slot = value(index));
        Ok(values)
    }
}
