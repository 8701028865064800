//! Everything that differs between operating systems. Both folders offer the same names.
#![allow(unsafe_code)]

use std::process::ExitStatus;
use std::time::Duration;

/// How a child process ended.
pub struct Ended {
    pub status: ExitStatus,
    /// `None` if the system does not tell.
    pub processor_time: Option<Duration>,
    /// Its own peak, where the system can tell.
    pub peak_memory: Option<u64>,
}

/// What the system tells of the machine.
#[derive(Debug, Default, PartialEq)]
pub struct Hardware {
    pub processor: Option<String>,
    /// Those that this process may use.
    pub physical_cores: Option<usize>,
    /// Some of those are of a slower kind.
    pub unequal_cores: bool,
    /// The bytes of one data cache of each level, from the first, on the fastest kind of core.
    pub caches: Vec<u64>,
    pub memory: Option<u64>,
}

/// Running totals, in seconds, of the processors that this process may run on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ProcessorTimes {
    pub processors: usize,
    pub idle: f64,
    /// What the host of a virtual machine gave to others.
    pub stolen: f64,
    /// What a container's quota held back.
    pub throttled: f64,
}

#[cfg(any(windows, test))]
mod processor_records;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;

#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;
