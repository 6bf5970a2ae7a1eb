//! The most that a file may ask for.

/// Bytes that a file's ZIP entries, or its Draco and meshopt streams, unpack to in all.
pub(crate) const MOST_UNPACKED_BYTES: u64 = 4 << 30;
/// The depth of nodes or components.
const MOST_DEPTH: usize = 1024;
/// Nodes, once instances and components are expanded.
const MOST_NODES: usize = 1_000_000;
/// Vertices or triangles of one mesh. It keeps indices within 32 bits, even if every corner is split.
pub(crate) const MOST_ELEMENTS: usize = 1 << 30;
/// Vertices or elements that merging may add by copying instances, since a small file can have many.
pub(crate) const MOST_COPIES: usize = 100_000_000;

/// The bytes that a file may still unpack to.
pub(crate) struct Allowance {
    limit: u64,
    pub spent: u64,
}

impl Allowance {
    pub fn new(limit: u64) -> Self {
        Self { limit, spent: 0 }
    }

    pub fn left(&self) -> u64 {
        self.limit - self.spent
    }

    pub fn spend(&mut self, bytes: u64) -> Result<(), String> {
        if bytes > self.left() {
            return Err(format!(
                "the file unpacks to more than {} bytes, which is the limit",
                self.limit
            ));
        }
        self.spent += bytes;
        Ok(())
    }
}

pub(crate) fn check_depth(depth: usize) -> Result<(), String> {
    let too_deep = || format!("it is nested more than {MOST_DEPTH} deep, which is the limit");
    (depth <= MOST_DEPTH).then_some(()).ok_or_else(too_deep)
}

pub(crate) fn check_nodes(count: usize) -> Result<(), String> {
    let too_many = || format!("there are more than {MOST_NODES} objects, which is the limit");
    (count <= MOST_NODES).then_some(()).ok_or_else(too_many)
}
