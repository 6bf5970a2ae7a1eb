//! Closed polygons, filled by the non-zero rule.

/// A polygon's corners. The last joins the first.
pub(crate) type Outline = Vec<[f32; 2]>;

pub(crate) fn edges<P: Copy>(corners: &[P]) -> impl Iterator<Item = [P; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Returns the area, which is positive for a polygon that runs clockwise with y down.
pub(crate) fn signed_area(outline: &[[f32; 2]]) -> f32 {
    edges(outline).map(|[a, b]| (a[0] - b[0]) * (a[1] + b[1])).sum::<f32>() / 2.0
}

/// Tells whether a point is inside. `edges` must include all those that span its y.
pub(crate) fn encloses(edges: impl Iterator<Item = [[f64; 2]; 2]>, [x, y]: [f64; 2]) -> bool {
    let crossings = edges.filter(|[a, b]| (a[1] <= y) != (b[1] <= y)).map(|[a, b]| {
        let crossing = a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]);
        i32::from(crossing > x) * if a[1] < b[1] { 1 } else { -1 }
    });
    crossings.sum::<i32>() != 0
}

/// Turns Bézier curves into polygons.
pub(crate) struct Flattener {
    outlines: Vec<Outline>,
    /// How far a chord may stray from its curve.
    tolerance: f32,
}

impl Flattener {
    /// The most line segments that one curve becomes.
    const MAX_CHORDS: f32 = 256.0;

    pub fn new(tolerance: f32) -> Self {
        Self { outlines: Vec::new(), tolerance }
    }

    pub fn start(&mut self, corner: [f32; 2]) {
        self.outlines.push(vec![corner]);
    }

    /// Adds the curve from the last corner, given the one to three control points that follow.
    pub fn curve(&mut self, rest: &[[f32; 2]]) {
        let Some(outline) = self.outlines.last_mut() else { return };
        let (mut controls, degree) = ([outline[outline.len() - 1]; 4], rest.len());
        controls[1..=degree].copy_from_slice(rest);
        // Wang's formula gives how many chords keep within the tolerance.
        let bends = controls[..=degree]
            .windows(3)
            .map(|p| [0, 1].map(|i| p[0][i] - 2.0 * p[1][i] + p[2][i]));
        let bend = bends.map(|[x, y]| x.hypot(y)).fold(0.0, f32::max);
        let chords = ((degree * (degree - 1)) as f32 * bend / (8.0 * self.tolerance)).sqrt().ceil();
        let chords = chords.min(Self::MAX_CHORDS);
        for step in 1..chords as u32 {
            let (share, mut points) = (step as f32 / chords, controls);
            for count in (1..=degree).rev() {
                for i in 0..count {
                    points[i] = [0, 1].map(|axis| {
                        points[i][axis] + (points[i + 1][axis] - points[i][axis]) * share
                    });
                }
            }
            outline.push(points[0]);
        }
        outline.push(controls[degree]);
    }

    /// Returns the polygons that have three corners or more.
    pub fn finish(mut self) -> Vec<Outline> {
        for outline in self.outlines.iter_mut().filter(|it| it.first() == it.last()) {
            outline.pop();
        }
        self.outlines.retain(|outline| outline.len() >= 3);
        self.outlines
    }
}
