//! A draw that has been checked, with its shader.

use std::ops::Range;

use crate::draw::State;
use crate::error::require;
use crate::indices::{Indices, VertexSources};
use crate::program::Program;
use crate::{Blend, Draw, Error};

/// What a shader declares.
#[derive(Clone, Copy)]
pub(crate) struct Signature {
    pub varyings: usize,
    /// A bit for each flat varying.
    pub flat: u32,
    /// For each output, whether it is an id.
    pub outputs: &'static [bool],
    pub may_discard: bool,
    pub writes_depth: bool,
}

pub(crate) struct Command<'a> {
    pub program: Box<dyn Program + 'a>,
    pub signature: Signature,
    pub state: State,
    pub sources: VertexSources<'a>,
    /// In each instance. A strip's count includes those that its restarts break.
    pub primitives: usize,
    pub instances: Range<u32>,
}

impl<'a> Command<'a> {
    pub fn new(
        program: Box<dyn Program + 'a>,
        signature: Signature,
        Draw { vertices, indices, instances, state }: Draw<'a>,
    ) -> Result<Self, Error> {
        state.check()?;
        let blends = ![Blend::REPLACE, Blend::KEEP].contains(&state.blend);
        let blends_ids = blends && signature.outputs.contains(&true);
        require(!blends_ids, "blend of a draw of ids", "`REPLACE` or `KEEP`")?;
        require(vertices.start <= vertices.end, "range of vertices", "in rising order")?;
        let end = u32::try_from(vertices.end).map_err(|_| Error::TooManyVertices)?;
        let is_countable = instances.start <= instances.end && u32::try_from(instances.end).is_ok();
        require(is_countable, "range of instances", "in rising order, and end below 2^32")?;

        let (count, corners) =
            (indices.map_or(vertices.len(), Indices::len), state.primitive.corners());
        if !state.is_strip && !count.is_multiple_of(corners) {
            return Err(Error::IncompletePrimitive { count, corners });
        }
        let primitives =
            if state.is_strip { count.saturating_sub(corners - 1) } else { count / corners };
        let sources = VertexSources::new(vertices.start as u32..end, indices, state.is_strip)?;
        let is_empty = primitives == 0 || sources.len() == 0;
        let instances = if is_empty { 0..0 } else { instances.start as u32..instances.end as u32 };
        Ok(Self { program, signature, state, sources, primitives, instances })
    }
}

impl Signature {
    /// Whether depth and stencil cannot be settled until the fragment shader has run.
    pub fn decides_late(&self) -> bool {
        self.may_discard || self.writes_depth
    }
}
