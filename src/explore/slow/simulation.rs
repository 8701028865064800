//! A hunt against a made-up cost, with noise and without a clock, for the puzzles' tests.

use super::ranking::Timing;
use super::schedule::{PlannedRun, Schedule};
use super::sources::BoardMaker;
use crate::Random;
use crate::explore::Hunt;
use crate::game::Recipe;
use crate::game::Size;
use crate::judge::{Judge, strict};

/// The leader after so many runs. Each takes up to a fifth longer than `seconds` says, and one in
/// thirty takes five times as long.
pub fn leader<B: Hunt>(
    judge: &dyn Judge,
    recipe: Recipe,
    seed: u64,
    runs: usize,
    seconds: impl Fn(&B) -> f64,
) -> B {
    let maker = BoardMaker { judge, recipe, seed };
    let mut schedule = Schedule::<B>::new(maker.starts(), 1, seed);
    let noise = &mut Random::new(seed, 1 << 40);
    for run in 0.. {
        let job = if run < runs { Some(schedule.next_job()) } else { schedule.last_proof() };
        let Some(PlannedRun { purpose, source, ancestry, mut random }) = job else { break };
        schedule.charge(purpose, 0.001);
        let Some(board) = maker.make(source, &mut random) else { continue };
        assert!(
            strict::is_valid(judge, &board.to_string()) && Size::of(&board) == maker.recipe.size,
            "{board}"
        );
        let stall = if noise.below(30) == 0 { 5.0 } else { 1.0 };
        let seconds = seconds(&board) * stall * (1.0 + noise.below(200) as f64 / 1000.0);
        schedule.charge(purpose, seconds);
        schedule.record(purpose, board, ancestry, Timing { seconds, finished: true });
    }
    let leader = schedule.ranking.entries.swap_remove(0);
    assert!(leader.runs() > 1, "a leader was believed after one run");
    leader.board
}
