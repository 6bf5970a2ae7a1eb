//! Parses blocks on all threads, and assembles them in file order.
//!
//! No thread has a fixed role. Each reads the next block, parses it, and then assembles whichever
//! blocks are due unless another thread is already doing so. A block is thus usually assembled
//! while it is still in cache, and only a few exist at a time.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::assembler::{Assembler, Metadata, ModelBuilder, Parsed};
use crate::source::Source;
use crate::text::Blocks;
use crate::{Error, ErrorKind, Place, threads};

/// With this many blocks waiting, threads stop parsing until the assembler has caught up.
const MAX_WAITING: usize = 8;

/// Feeds the file's vertices and elements to `builder`, and returns its metadata.
pub(crate) fn parse_obj(
    source: &mut Source<'_>,
    builder: &mut dyn ModelBuilder,
) -> Result<Metadata, Error> {
    let pipeline = Pipeline {
        input: Mutex::new((Blocks::new(source.reader, source.block_size), 0)),
        queue: Mutex::default(),
        assembler: Mutex::new(Assembler::new(source.file.clone(), source.limit, builder)),
        failed: AtomicBool::new(false),
    };
    // A file of two blocks needs no threads.
    pipeline.step();
    pipeline.step();
    if !lock(&pipeline.input).0.is_finished() {
        threads::run_on_all(|| while pipeline.step() {});
    }
    pipeline.assemble(&mut lock(&pipeline.assembler));
    pipeline.assembler.into_inner().unwrap_or_else(PoisonError::into_inner).finish()
}

/// A panic in the caller's reader poisons a lock, and reaches the caller once all threads stop.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Pipeline<'a> {
    /// The text, and the number of its next block.
    input: Mutex<(Blocks<'a>, usize)>,
    queue: Mutex<Queue>,
    assembler: Mutex<Assembler<'a>>,
    failed: AtomicBool,
}

#[derive(Default)]
struct Queue {
    waiting: BTreeMap<usize, Parsed>,
    next_block: usize,
    spare: Vec<Parsed>,
}

impl Pipeline<'_> {
    /// Handles one block, and returns whether there was one.
    fn step(&self) -> bool {
        let mut parsed = lock(&self.queue).spare.pop().unwrap_or_default();
        let (number, outcome) = {
            let Ok(mut input) = self.input.lock() else { return false };
            let (blocks, next) = &mut *input;
            if blocks.is_finished() || self.failed.load(Ordering::Relaxed) {
                return false;
            }
            *next += 1;
            (*next - 1, blocks.next(&mut parsed.text))
        };
        parsed.block.parse(&parsed.text);
        if let Err(error) = outcome {
            parsed.block.error.get_or_insert(ErrorKind::Io(error).at(Place::default()));
        }
        let waiting = {
            let mut queue = lock(&self.queue);
            queue.waiting.insert(number, parsed);
            queue.waiting.len()
        };
        if waiting >= MAX_WAITING {
            self.assemble(&mut lock(&self.assembler));
        } else if let Ok(mut assembler) = self.assembler.try_lock() {
            self.assemble(&mut assembler);
        }
        true
    }

    fn assemble(&self, assembler: &mut Assembler<'_>) {
        while let Some(parsed) = self.take_next() {
            let spare = assembler.add(parsed);
            lock(&self.queue).spare.extend(spare);
        }
        self.failed.store(assembler.has_failed(), Ordering::Relaxed);
    }

    fn take_next(&self) -> Option<Parsed> {
        let queue = &mut *lock(&self.queue);
        let parsed = queue.waiting.remove(&queue.next_block)?;
        queue.next_block += 1;
        Some(parsed)
    }
}
