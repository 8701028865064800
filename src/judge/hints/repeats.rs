//! A program that fails on a board only some of the time.

use crate::judge::case::{Case, Explain};
use crate::judge::runner::Runner;
use crate::judge::verdict::Verdict;
use crate::system::failure::Outcome;

/// A program that fails every other run is taken for steady once in 256 times.
const REPEATS: usize = 8;

pub fn does_not_repeat<B: Explain>(runner: &Runner, case: &Case<B>) -> Outcome<Option<String>> {
    const SENTENCE: &str = "The failure does not repeat: the same input passed in another run, so \
        look for an uninitialised variable, an index out of bounds, or a use of the clock or of chance.";
    for _ in 0..REPEATS {
        match runner.try_case(case)?.verdict {
            Verdict::Accepted => return Ok(Some(SENTENCE.into())),
            Verdict::TimeLimit => break,
            _ => {}
        }
    }
    Ok(None)
}
