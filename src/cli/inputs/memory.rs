//! The memory of boards and results on their way from the input to the output.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use tiltbench_engine::search::Resources;

/// What the reader, and each thread's batches, may hold as part of the program's own needs.
const OWN_BYTES: usize = 1 << 20;

/// The batches that have been read and not yet printed.
#[derive(Default)]
pub struct InFlight {
    bytes: AtomicUsize,
    /// No more of them will be printed.
    has_stopped: AtomicBool,
}

impl InFlight {
    pub fn add(&self, bytes: usize) {
        self.bytes.fetch_add(bytes, SeqCst);
    }

    pub fn remove(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes, SeqCst);
    }

    pub fn stop(&self) {
        self.has_stopped.store(true, SeqCst);
    }

    /// The bytes past which no other batch may start. Their number is bounded elsewhere, so only
    /// large boards or results under a small budget ever reach this.
    pub fn most_bytes(resources: &Resources, threads: usize) -> usize {
        (threads * OWN_BYTES).max(resources.bytes() / 32)
    }

    pub fn wait_until_under(&self, bytes: usize) {
        self.wait(|| self.bytes.load(SeqCst) < bytes);
    }

    /// Says whether something came about, at the latest once no batch was left to wait for.
    fn wait(&self, mut has_come: impl FnMut() -> bool) -> bool {
        loop {
            let is_last_try = self.bytes.load(SeqCst) == 0 || self.has_stopped.load(SeqCst);
            match has_come() {
                false if !is_last_try => std::thread::sleep(Duration::from_millis(1)),
                has_come => return has_come,
            }
        }
    }

    /// Answers a reader's requests for memory from the budget, and notes a refusal. The searches of
    /// earlier boards may hold that memory, so it waits for them first.
    pub fn room_for_reader<'a>(
        &'a self,
        resources: &Resources,
        was_refused: Rc<Cell<bool>>,
    ) -> impl FnMut(usize) -> bool + use<'a> {
        let mut lease = resources.lease();
        move |bytes| {
            let bytes = bytes.saturating_sub(OWN_BYTES);
            lease.shrink(lease.bytes().saturating_sub(bytes));
            let is_granted = self.wait(|| lease.grow(bytes - lease.bytes()).is_ok());
            was_refused.set(was_refused.get() || !is_granted);
            is_granted
        }
    }
}
