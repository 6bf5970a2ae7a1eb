//! The attempts at a carving, each with the ink a little different, until one passes its check.

use graver_projection::nalgebra::Point3;

use super::assemble::assemble;
use super::beam::Beam;
use super::boolean::{Boolean, Operand, Replacement};
use super::chart::Chart;
use super::defects;
use super::height_field::HeightField;
use super::model::Model;
use super::options::{CarveOptions, Relief};
use super::outcome::{Carving, Warning};
use super::patch::Patch;
use super::raycast::RayCaster;
use super::region::Region;
use super::shells::Shells;
use super::slab::Slab;
use super::stitch::{Leak, Stitched, stitch};
use super::threads;
use super::tool::Tool;
use crate::Error;
use crate::outline::Outline;

/// The share of the ink that may miss the model without a warning.
const MISS_TOLERANCE: f64 = 1e-3;

struct Attempt {
    /// How far the ink is grown, in chart units. Growing joins shapes that touch at a point, and
    /// takes outlines off the edges of a regular model.
    growth: f64,
    /// How far the slab's copy is sunk, in depths.
    drop: f64,
    /// How many rings of neighbours join the triangles that the tool reaches. The boolean mends
    /// triangles of no area, and must not do that across the slab's edge.
    rings: usize,
    /// Whether the rest of their shells joins them too, if the model has no holes. That is slower,
    /// but needs no copy, which has no room to sink near a wrap's centre.
    takes_shells: bool,
}

const ATTEMPTS: [Attempt; 6] = [
    Attempt { growth: 0.107, drop: 2.1, rings: 0, takes_shells: false },
    Attempt { growth: 0.173, drop: 3.3, rings: 1, takes_shells: false },
    Attempt { growth: 0.107, drop: 5.7, rings: 2, takes_shells: true },
    Attempt { growth: 0.173, drop: 2.7, rings: 4, takes_shells: true },
    Attempt { growth: 0.283, drop: 9.1, rings: 8, takes_shells: true },
    Attempt { growth: 0.457, drop: 17.3, rings: 32, takes_shells: true },
];

pub(super) struct Carver {
    model: Model,
    shells: Shells,
    chart: Chart,
    options: CarveOptions,
}

impl Carver {
    pub fn new(
        mut model: Model,
        is_inside_out: bool,
        chart: Chart,
        options: CarveOptions,
    ) -> Result<Self, Error> {
        let mut shells = Shells::new(&model);
        if is_inside_out {
            shells.turn_outermost(&mut model)?;
        }
        Ok(Self { model, shells, chart, options })
    }

    pub fn carve(mut self, outlines: &[Outline]) -> Result<Carving, Error> {
        let mut leak = None;
        for attempt in &ATTEMPTS {
            let ink = Region::of_ink(outlines, &self.chart, attempt.growth)?;
            let (beam, patch) = self.lay(&ink)?;
            let caster = RayCaster::new(&beam, &self.chart, &self.model.bounds);
            let mut centroids = patch.centroids().filter(|_| self.options.relief == Relief::Cut);
            let exit = centroids.find_map(|at| caster.exit_point(at));
            drop(centroids);
            match self.apply(&beam, &patch, exit.is_some(), attempt)? {
                Ok(stitched) => {
                    let mut carving = assemble(&self.model, stitched);
                    carving.warnings = self.warnings(&patch, exit);
                    carving.stroke_width = (ink.stroke_width() * self.chart.unit) as f32;
                    return Some(carving)
                        .filter(|it| !it.triangles.is_empty())
                        .ok_or(Error::TooDeep);
                }
                Err(Leak(at)) => leak = leak.or(at),
            }
        }
        Err(leak
            .filter(|_| self.options.allows_defects)
            .map_or(Error::Unclosed, |at| self.blame(at)))
    }

    /// Lays the ink on the model, once every inside-out shell that it meets has been turned.
    fn lay(&mut self, ink: &Region) -> Result<(Beam, Patch), Error> {
        loop {
            let beam = Beam::new(&self.model, &self.chart, ink.extent)?;
            let caster = RayCaster::new(&beam, &self.chart, &self.model.bounds);
            let patch = Patch::new(ink, &HeightField::new(&caster, ink)?)?;
            let backs = patch.backs.iter().map(|&(_, triangle)| beam.triangles[triangle as usize]);
            if self.shells.turn_seen(&mut self.model, backs)? {
                continue;
            }
            // Any other back shows through a hole, or is that of a flipped face.
            let is_seen_through = patch.triangles.is_empty() || patch.missed > MISS_TOLERANCE;
            let back = patch.backs.first().filter(|_| is_seen_through);
            if let Some(at) = back.and_then(|back| self.defect_over(back.0)) {
                return Err(Error::DefectUnderArtwork { at: at.into() });
            }
            return if patch.triangles.is_empty() { Err(Error::Missed) } else { Ok((beam, patch)) };
        }
    }

    /// The defect that is nearest to a point, as the projector sees them, of those that are no lower.
    fn defect_over(&self, point: Point3<f64>) -> Option<Point3<f32>> {
        let (chart, xy) = (&self.chart, self.chart.project(point));
        let middles =
            defects::edges(&self.model.defects).map(|it| Point3::from(defects::middle(it)));
        let rank = |it: &Point3<f32>| {
            let is_lower =
                chart.projector.height(it.cast()) < chart.projector.height(point) - chart.depth;
            (is_lower, (chart.project(it.cast()) - xy).norm().to_bits())
        };
        middles.min_by_key(rank)
    }

    fn apply(
        &mut self,
        beam: &Beam,
        patch: &Patch,
        goes_through: bool,
        attempt: &Attempt,
    ) -> Result<Result<Stitched, Leak>, Error> {
        let (model, chart, relief) = (&self.model, &self.chart, self.options.relief);
        let below = match relief {
            // Go slightly deeper, or a cut exactly as deep as the wall would leave a film of no
            // thickness.
            Relief::Cut if goes_through => chart.depth + chart.unit * 2.0,
            Relief::Cut => chart.depth,
            Relief::Raised => chart.overlap,
        };
        let tool = Tool::new(patch, chart, below, chart.depth);
        let sink = chart.sinking(patch.vertices.iter().map(|it| it.1), chart.depth * attempt.drop);
        let id = Operand::reserve_id();
        let make_operands = || {
            let reached = tool.reached(patch, beam, chart)?;
            let reached = if attempt.takes_shells && model.defects.is_closed() {
                self.shells.whole(model, &reached)
            } else {
                model.widened(reached, attempt.rings)
            };
            // Where shells overlap, each needs walls and a floor of its own. Raised artwork needs
            // one top.
            let sets = match relief {
                Relief::Cut => self.shells.apart(model, reached.clone())?,
                Relief::Raised => vec![reached.clone()],
            };
            let operands = sets
                .into_iter()
                .map(|set| Slab::new(model, set, &sink).map(|it| Operand::new(it, id)));
            operands.collect::<Result<Vec<_>, _>>().map(|operands| (reached, operands))
        };
        let (operands, boolean) =
            threads::join(make_operands, || Boolean::new(&tool, relief, chart.precision() * 2.0));
        let (reached, operands) = operands?;

        let first_new = model.mesh.positions().len() as u32;
        let mut replacement = Replacement { first_new, positions: Vec::new(), faces: Vec::new() };
        if !operands.iter().all(|operand| boolean.apply(operand, &mut replacement)) {
            return Ok(Err(Leak(Some(tool.positions[0].cast().into()))));
        }
        Ok(stitch(model, &reached, &replacement, chart.precision() as f32))
    }

    /// The error for a leak that no attempt has avoided.
    fn blame(&self, leak: [f32; 3]) -> Error {
        let is_near = |defect: &Point3<f32>| {
            f64::from((defect - Point3::from(leak)).norm()) <= self.chart.depth * ATTEMPTS[0].drop
        };
        match defects::nearest(&self.model.defects, leak.into()).filter(is_near) {
            Some(at) => Error::DefectUnderArtwork { at: at.into() },
            None => Error::Uncuttable { at: leak },
        }
    }

    fn warnings(&self, patch: &Patch, exit: Option<Point3<f64>>) -> Vec<Warning> {
        let Model { mesh, is_turned, defects, .. } = &self.model;
        let turned = is_turned.iter().position(|&it| it).map(|first| {
            let at = mesh.positions()[mesh.triangles()[first][0] as usize];
            if is_turned.contains(&false) {
                Warning::InsideOutShell { at }
            } else {
                Warning::InsideOut
            }
        });
        let overhangs = Warning::Overhangs { share: patch.missed as f32 };
        let warnings = [
            turned,
            defects::warning(defects),
            (patch.missed > MISS_TOLERANCE).then_some(overhangs),
            exit.map(|at| Warning::CutsThrough { at: at.cast().into() }),
        ];
        warnings.into_iter().flatten().collect()
    }
}
