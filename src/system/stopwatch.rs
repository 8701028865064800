//! A clock that stands still while Ctrl-Z has stopped the program.

use super::platform;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(platform::now_less_stops())
    }

    pub fn elapsed(self) -> Duration {
        platform::now_less_stops() - self.0
    }
}
