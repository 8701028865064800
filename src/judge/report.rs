//! The verdict with its evidence. These fields are the JSON.

use super::verdict::Verdict;
use crate::problem::picture::Picture;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Serialize)]
pub struct Report {
    pub verdict: Verdict,
    /// The tests that passed before the first failure.
    pub passed: u64,
    pub time_limit_seconds: f64,
    pub memory_limit_bytes: u64,
    pub slowest_seconds: f64,
    pub peak_memory_bytes: Option<u64>,
    #[serde(flatten)]
    pub failure: Option<Evidence>,
}

/// For a compile error, there is no board, and `actual` is what the compiler said.
#[derive(Default, Serialize)]
pub struct Evidence {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub reason: Option<String>,
    pub stderr: String,
    /// The right moves.
    pub moves: Option<String>,
    pub likely_mistake: Option<String>,
    pub saved: Option<PathBuf>,
    #[serde(skip)]
    pub explanation: Option<String>,
    /// The game that the explanation speaks of.
    #[serde(skip)]
    pub frames: Vec<(String, Picture)>,
}
