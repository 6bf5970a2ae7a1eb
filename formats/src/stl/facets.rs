//! Collecting an STL file's facets into a mesh.

use crate::distinct::Distinct;
use crate::stream::Window;
use crate::{Error, threads};

pub(super) type Facet = [[f32; 3]; 3];

#[derive(Default)]
pub(super) struct Facets {
    pub positions: Distinct<3>,
    pub triangles: Vec<[u32; 3]>,
    pub colors: Vec<Option<[f32; 4]>>,
    /// The fault that reading survived.
    pub warning: Option<String>,
}

/// Some facets, with most of their equal corners joined.
pub(super) struct Share {
    corners: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    /// The bits of the last corner that had each hash, and its number from 1. A collision only
    /// leaves a repeat for later.
    recent: Vec<[u32; 4]>,
}

impl Share {
    pub fn with_capacity(count: usize) -> Self {
        let (corners, triangles) = (Vec::with_capacity(count), Vec::with_capacity(count));
        Self { corners, triangles, recent: vec![[0; 4]; count.next_power_of_two()] }
    }

    #[inline(always)]
    pub fn add(&mut self, [a, b, c]: Facet) {
        let triangle = [self.index(a), self.index(b), self.index(c)];
        self.triangles.push(triangle);
    }

    #[inline(always)]
    fn index(&mut self, corner: [f32; 3]) -> u32 {
        let [x, y, z]: [u32; 3] = bytemuck::cast(corner);
        let sum = (u64::from(x) | u64::from(y) << 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = sum.wrapping_add(u64::from(z).wrapping_mul(0xBF58_476D_1CE4_E5B9));
        let mask = self.recent.len() - 1;
        let slot = &mut self.recent[(hash >> 48) as usize & mask];
        if (slot[0] ^ x) | (slot[1] ^ y) | (slot[2] ^ z) != 0 || slot[3] == 0 {
            self.corners.push(corner);
            *slot = [x, y, z, self.corners.len() as u32];
        }
        slot[3] - 1
    }
}

impl Facets {
    /// Adds the shares that `read_block` gives, until it says that they are the last.
    ///
    /// Each share joins its own corners in the cache, on any thread, so few are left to look up in
    /// the large table. That is done for one block while the next is read.
    pub fn add_blocks(
        &mut self,
        window: &mut Window<'_>,
        mut read_block: impl FnMut(&mut Window<'_>) -> Result<(Vec<Share>, bool), Error> + Send,
    ) -> Result<(), Error> {
        let (mut shares, mut is_last) = read_block(window)?;
        threads::in_pool(!is_last, || {
            while !is_last {
                (shares, is_last) =
                    threads::join(|| self.append(shares), || read_block(window)).1?;
            }
            self.append(shares);
            Ok(())
        })
    }

    fn append(&mut self, shares: Vec<Share>) {
        for share in shares {
            let numbers = self.positions.index_all(&share.corners);
            let number = |vertex: u32| numbers[vertex as usize];
            self.triangles
                .extend(share.triangles.iter().map(|&[a, b, c]| [number(a), number(b), number(c)]));
        }
    }
}
