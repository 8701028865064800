//! The locks and atomics of the level-by-level search. `tests/interleavings.rs` compiles that code
//! with a model checker's in their place.

pub use std::sync::atomic::{AtomicU64, AtomicUsize};
pub use std::sync::{Mutex, MutexGuard, RwLock};
