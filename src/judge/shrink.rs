//! Making a failing board small, while it still fails.

use super::case::{self, Case};
use super::runner::{Attempt, TestRunner};
use super::{boards, strict};
use crate::game::{Canvas, Game};
use crate::system::failure::Outcome;
use crate::system::stopwatch::Stopwatch;
use crate::system::{capacity, interrupt};
use std::ops::Range;
use std::time::Duration;

/// The program gets its time limit for all the runs together, but no more than this. It is the
/// program's own time, so that a busy machine gives the same board as an idle one.
const MOST_TIME: Duration = Duration::from_secs(5);
/// For a program that mostly waits, and for boards that take us long to solve.
const WALL_TIME: Duration = Duration::from_secs(15);
const SOLVER_BYTES: usize = 256 << 20;

/// A way to make a board simpler.
pub enum Edit<Cell> {
    /// Takes out these rows and these columns.
    Remove(Range<usize>, Range<usize>),
    /// Changes these cells, counted row by row.
    Change(Range<usize>, fn(Cell) -> Cell),
}

/// `None` for an edit that leaves no board. A large board has very many edits, so each result is
/// made only when it is asked for.
pub type Candidates = Box<dyn Iterator<Item = Option<String>>>;

/// The results of a board's edits, less the first `skipped`.
pub fn candidates<B: Game + 'static, I: Iterator<Item = Edit<B::Cell>> + 'static>(
    board: &str,
    skipped: usize,
    edits: fn(usize, usize) -> I,
) -> Candidates {
    let canvas = boards::parse::<B>(board).canvas();
    let edits = edits(canvas.rows, canvas.cols).skip(skipped);
    Box::new(edits.map(move |edit| {
        let edited = match edit {
            Edit::Change(cells, change) => canvas.with(cells, change),
            Edit::Remove(rows, cols) => {
                let past =
                    |at, gap: &Range<usize>| if at < gap.start { at } else { at + gap.len() };
                let cell = |row, col| canvas.get(past(row, &rows), past(col, &cols));
                Canvas::from_fn(canvas.rows - rows.len(), canvas.cols - cols.len(), cell)
            }
        };
        (edited != canvas).then(|| B::from_canvas(&edited))?.map(|board| board.to_string())
    }))
}

/// Runs of a half, a quarter, and so on down to one, of the numbers in a range.
pub fn halvings(all: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let lengths = std::iter::successors(Some(all.len().div_ceil(2)), |length| Some(length / 2));
    lengths.take_while(|&length| length > 0).flat_map(move |length| {
        let end = all.end;
        all.clone().step_by(length).map(move |first| first..end.min(first + length))
    })
}

/// Replaces a failure by the simplest with the same verdict that a few seconds find. A board that
/// is within the problem's limits stays within them.
pub fn shrink(runner: &TestRunner, case: &mut Case, attempt: &mut Attempt) -> Outcome {
    let judge = runner.judge;
    let clock = Stopwatch::start();
    let solver =
        capacity::resources(SOLVER_BYTES, Some(WALL_TIME)).solver(case::options(judge.problem()));
    let mut time_left = runner.time_limit.min(MOST_TIME);
    let mut is_valid = strict::is_valid(judge, case.board());
    // After a success it goes on from the same place in the list, so that a round stays linear.
    let mut place = 0;
    let mut improved = false;
    let mut candidates = judge.simpler(case.board(), place);
    while !time_left.is_zero() && clock.elapsed() < WALL_TIME && !interrupt::requested() {
        let Some(candidate) = candidates.next() else {
            if !std::mem::take(&mut improved) {
                break;
            }
            place = 0;
            candidates = judge.simpler(case.board(), place);
            continue;
        };
        let board = candidate.filter(|board| !is_valid || strict::is_valid(judge, board));
        if let Some(smaller) = board.and_then(|board| judge.solve(&board, &solver).ok()) {
            let again = runner.try_case(&smaller)?;
            time_left = time_left.saturating_sub(again.run.time());
            if again.verdict == attempt.verdict {
                // Where rows have gone, the bold edits are worth another try at once.
                place = if smaller.size == case.size { place } else { 0 };
                (*case, *attempt) = (smaller, again);
                is_valid = strict::is_valid(judge, case.board());
                improved = true;
                candidates = judge.simpler(case.board(), place);
                continue;
            }
        }
        place += 1;
    }
    Ok(())
}
