//! Mutation testing: choosing the boards in `suites/`. `cargo xtask` runs this.

mod quick;

pub use quick::quick;

use super::Judge;
use super::case::Case;
use super::mistakes::{CATCHES, Mistake};
use super::suite;
use crate::system::failure::{Outcome, refuse};
use crate::system::files;
use std::path::Path;
use tiltbench_engine::search::{Budgets, Pool};

/// Candidates drawn at a time, and how often at most.
const ROUND: u64 = 300;
const MOST_ROUNDS: u64 = 200;
const SEED: u64 = 7;

/// The program has the files built in, so it must be built again before each part sees the last.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum SuitePart {
    /// Marble: boards for each shape that a search can have near the limit
    Shapes,
    /// Boards that catch every catalogued mistake
    Mistakes,
    /// The tests of `judge --quick`
    Quick,
}

/// Writes a file, named from the root of the sources.
pub fn save(file: &str, boards: &[impl AsRef<str>]) -> Outcome {
    let text: String = boards.iter().map(AsRef::as_ref).collect();
    files::save(&Path::new(env!("CARGO_MANIFEST_DIR")).join(file), text)
}

/// The extreme boards, which no random draw gives, and then each candidate that catches a mistake
/// which still lacks catches. Within a round, small candidates come first. Each form is wanted
/// twice as often as the test demands, since real programs have variants of it. `fixed` boards are
/// in the suite anyway, so their catches count but they are not returned.
pub fn catching(judge: &dyn Judge, extremes: &str, fixed: &[String]) -> Outcome<Vec<String>> {
    let pool = Pool::on_all_cores();
    let mut open: Vec<_> = judge.mistakes().into_iter().map(|it| (it, 2 * CATCHES)).collect();
    let mut kept = Vec::new();
    // On large boards the faulty solvers are slow, so those come when few mistakes are left.
    let extremes = suite::solved(judge, &judge.read(extremes))?;
    let (early, late): (Vec<_>, Vec<_>) =
        extremes.into_iter().partition(|case| judge.suits_faulty_solvers(case));
    for board in fixed {
        count_catches(judge, board, &mut open, &pool)?;
    }
    for round in 0..MOST_ROUNDS {
        for case in [&early[..], &[], &late].get(round as usize).copied().unwrap_or_default() {
            count_catches(judge, case.board(), &mut open, &pool)?;
            kept.push(case.board().to_owned());
        }
        let first = 64 + round * ROUND;
        let boards = suite::fresh(judge, SEED, first..first + ROUND, &pool, &Budgets::unlimited())?;
        let mut cases = suite::solved(judge, &boards)?;
        cases.retain(|case| judge.suits_faulty_solvers(case));
        cases.sort_by_key(|case| case.size.cells());
        for Case { test, .. } in cases {
            if !kept.contains(&test.input) && count_catches(judge, &test.input, &mut open, &pool)? {
                kept.push(test.input);
            }
        }
        if round >= 4 && open.iter().all(|&(_, wanted)| wanted <= CATCHES) {
            return Ok(kept);
        }
    }
    let lacking = open.iter().filter(|&&(_, wanted)| wanted > CATCHES);
    let labels: Vec<_> = lacking.map(|(mistake, _)| mistake.label.as_str()).collect();
    refuse(format_args!("too few boards catch {}", labels.join(", ")))
}

/// Lowers the catches still wanted by each mistake that a board catches, and says if there is one.
fn count_catches(
    judge: &dyn Judge,
    board: &str,
    open: &mut Vec<(Mistake, usize)>,
    pool: &Pool,
) -> Outcome<bool> {
    let cases = suite::solved(judge, &suite::orientations(judge, board))?;
    let is_caught =
        |(mistake, _): &(Mistake, _)| cases.iter().any(|it| mistake.is_caught_by(judge, it));
    let flaws: Vec<_> = open.chunk_by(|one, other| one.0.flaw == other.0.flaw).collect();
    let try_forms = |forms: &&[_]| -> Vec<_> {
        // A board that misses a flaw's first form is not tried on the rest.
        let is_promising = is_caught(&forms[0]);
        forms.iter().map(|form| is_promising && is_caught(form)).collect()
    };
    let caught = pool.map(&flaws, try_forms).concat();
    open.iter_mut().zip(&caught).for_each(|((_, wanted), &caught)| *wanted -= usize::from(caught));
    open.retain(|&(_, wanted)| wanted > 0);
    Ok(caught.contains(&true))
}
