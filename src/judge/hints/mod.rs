//! One sentence on a failure that no catalogued mistake explains. Each rests on what runs showed.

mod files;
mod output;

pub use files::files_in_place_of_streams;
pub use output::{byte_order_mark, extra_text};

use super::case::Case;
use super::runner::TestRunner;
use super::verdict::Verdict;
use crate::programs;
use crate::system::failure::Outcome;
use crate::system::platform;
use crate::system::process::{Run, Termination};
use crate::text::units;
use std::time::Duration;

/// A program that fails on a board only some of the time.
pub fn does_not_repeat(runner: &TestRunner, case: &Case) -> Outcome<Option<String>> {
    /// A program that fails every other run is taken for steady once in 256 times.
    const REPEATS: usize = 8;
    const SENTENCE: &str = "The failure does not repeat: the same input passed in another run, so \
        look for an uninitialised variable, an index out of bounds, or a use of the clock or of chance.";
    let mut spent = Duration::ZERO;
    for _ in 0..REPEATS {
        let attempt = runner.try_case(case)?;
        spent += attempt.run.time();
        match attempt.verdict {
            Verdict::Accepted => return Ok(Some(SENTENCE.into())),
            Verdict::TimeLimit => break,
            _ if spent > runner.time_limit / 3 => break,
            _ => {}
        }
    }
    Ok(None)
}

/// A crash, where the system would not give the program its whole stack.
pub fn small_stack(run: &Run) -> Option<String> {
    // A shell reports the signal that killed its command as a status above 128.
    let is_crash = matches!(run.termination, Termination::Exited(status)
        if status.code().is_none_or(|code| code > 128));
    let wanted = programs::stack_from_system();
    let given = platform::most_stack().filter(|&given| is_crash && given < wanted)?;
    Some(format!(
        "This system limits the stack to {} (`ulimit -Hs`), where the judge would give {}, so a \
         right program with deep recursion or large local arrays may crash here.",
        units::bytes(given),
        units::bytes(wanted)
    ))
}

/// A way to make a search smaller, with a board that tells whether a program has it.
pub struct Cut {
    /// Next to no work for a program that has this cut. For one that has only the cuts before it,
    /// a quarter or more of the work on its slowest board.
    pub board: String,
    /// What to do. `None` marks a control: whatever makes a program slow on it is not a cut.
    pub advice: Option<&'static str>,
}

/// The first cut on whose board a program is slow. `start_up` is at least its time for no work.
pub fn missing_cut(runner: &TestRunner, start_up: Duration) -> Outcome<Option<String>> {
    // The program has gone over the limit, so without the cut it needs about a quarter of that.
    let slow = start_up + runner.time_limit / 8;
    for Cut { board, advice } in runner.judge.cuts() {
        match runner.takes_over(slow, &Case::new(runner.judge, &board)?)? {
            Some(true) => return Ok(advice.map(|it| format!("The search needs pruning: {it}."))),
            Some(false) => {}
            None => break,
        }
    }
    Ok(None)
}
