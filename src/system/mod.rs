//! The operating system: files, child processes, signals and memory. Nothing here prints.

pub mod capacity;
pub mod checkpoint;
pub mod failure;
pub mod files;
pub mod interrupt;
pub mod platform;
pub mod process;
pub mod saved;
pub mod scratch;
pub mod stopwatch;
