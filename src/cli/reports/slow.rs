//! The boards on which a program is slowest.

use crate::cli::output;
use crate::explore::slow::result::{SlowBoard, SlowBoards};
use crate::system::failure::Outcome;
use crate::text::units;

/// Only the boards go to standard output, so that they can be piped on.
pub fn print(result: &SlowBoards) -> Outcome {
    for (slow, rank) in result.best.iter().zip(1..) {
        output::say(format_args!("{rank}: {}", times(slow, result.time_limit_seconds)));
        output::print(&slow.board)?;
    }
    if let Some(random) = &result.random {
        output::note(format_args!(
            "a random board takes {}{} (the mean of {}); the hunt made {}",
            at_least(random.finished),
            units::seconds(random.mean_seconds),
            units::exact(random.boards),
            units::counted(result.runs, "run")
        ));
    }
    if let Some(verdict) = result.verdict {
        let title = console::style(verdict.title()).for_stderr().red().bold();
        output::say(format_args!(
            "{title}: the slowest board is valid input for {}",
            result.problem
        ));
    }
    Ok(())
}

fn at_least(finished: bool) -> &'static str {
    if finished { "" } else { "at least " }
}

fn times(slow: &SlowBoard, limit_seconds: f64) -> String {
    let at_least = at_least(slow.finished);
    let seconds = units::seconds(slow.seconds);
    let method = match slow.runs {
        _ if !slow.finished => "it was stopped".into(),
        1 => "1 run".into(),
        runs => format!("the median of {runs} runs"),
    };
    let limit = units::seconds(limit_seconds);
    let against_limit = if slow.times_limit > 1.0 {
        format!("{} times the limit of {limit}", units::significant(slow.times_limit))
    } else {
        format!("{}% of the limit of {limit}", units::significant(100.0 * slow.times_limit))
    };
    let against_random = slow.times_random.map_or(String::new(), |times| {
        format!(", {} times a random board", units::significant(times))
    });
    format!("{at_least}{seconds} ({method}), {against_limit}{against_random}")
}
