//! The names under which marble escape is solved.
use crate::Depth;
use crate::game::{Prints, Problem};
use std::time::Duration;

pub const FREE: Problem = Problem {
    name: "marble",
    help: "Marble escape: the fewest tilts, or -1; no depth limit",
    depth: Depth::Unlimited,
    prints: Prints::Answer,
    time_limit: None,
};
pub const POSSIBLE: Problem = Problem {
    name: "13459",
    help: "Marble: 1 if there is a way within 10 tilts, else 0",
    prints: Prints::Possible,
    ..FEWEST
};
pub const FEWEST: Problem = Problem {
    name: "13460",
    help: "Marble: the fewest tilts up to 10, or -1",
    depth: Depth::Moves(10),
    time_limit: Some(Duration::from_secs(2)),
    ..FREE
};
pub const MOVES: Problem = Problem {
    name: "15644",
    help: "Marble: the fewest tilts up to 10 and the moves, or -1",
    prints: Prints::AnswerAndMoves,
    ..FEWEST
};
pub const UNLIMITED: Problem = Problem {
    name: "15653",
    help: "Marble: the fewest tilts with no limit, or -1",
    depth: Depth::Unlimited,
    ..FEWEST
};
