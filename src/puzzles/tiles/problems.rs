//! The names under which 2048 is solved.
use crate::Depth;
use crate::game::{Prints, Problem};
use std::time::Duration;

pub const FREE: Problem = Problem {
    name: "2048",
    help: "2048 without spawns: the largest tile; depth 5",
    depth: Depth::Moves(5),
    prints: Prints::Answer,
    time_limit: None,
};
pub const EASY: Problem = Problem {
    name: "12100",
    help: "2048 in 5 moves",
    time_limit: Some(Duration::from_secs(1)),
    ..FREE
};
pub const HARD: Problem =
    Problem { name: "12094", help: "2048 in 10 moves", depth: Depth::Moves(10), ..EASY };
