//! What all the searches of one solver share.

use super::Options;
use super::memory::Memory;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// A counter on a cache line of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Counter(AtomicU64);

#[derive(Debug)]
pub struct Resources {
    pub options: Options,
    pub memory: Arc<Memory>,
    /// Batches of boards that are queued or running.
    pub batches: AtomicUsize,
    pool: OnceLock<Option<ThreadPool>>,
    loads: Box<[Counter]>,
}

impl Resources {
    pub fn new(options: Options) -> Self {
        let threads = options.threads.or_else(|| std::thread::available_parallelism().ok());
        Self {
            memory: Memory::new(options.memory),
            batches: AtomicUsize::new(0),
            pool: OnceLock::new(),
            loads: (0..threads.map_or(1, NonZeroUsize::get)).map(|_| Counter::default()).collect(),
            options,
        }
    }

    pub fn threads(&self) -> usize {
        self.loads.len()
    }

    pub fn nodes_by_thread(&self) -> Vec<u64> {
        self.loads.iter().map(|load| load.0.load(Relaxed)).collect()
    }

    #[inline]
    pub fn credit(&self, nodes: u64) {
        let thread = rayon::current_thread_index().filter(|&index| index < self.loads.len());
        self.loads[thread.unwrap_or(0)].0.fetch_add(nodes, Relaxed);
    }

    pub fn has_idle_threads(&self) -> bool {
        self.batches.load(Relaxed) < self.threads()
    }

    /// `None` for one thread, or where the system refuses more: the caller then works alone.
    pub fn pool(&self) -> Option<&ThreadPool> {
        let build = || ThreadPoolBuilder::new().num_threads(self.threads()).build().ok();
        self.pool.get_or_init(|| (self.threads() > 1).then(build).flatten()).as_ref()
    }
}
