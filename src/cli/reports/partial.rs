//! What a search that was stopped has to show. It never looks like an answer.

use crate::Budget;
use crate::cli::output::OutputFormat;
use crate::game::by_word;
use crate::game::{Bracket, Game};
use crate::text::json_line;
use crate::{Known, Puzzle, SearchError, Solver};
use serde::Serialize;
use std::time::Duration;

/// The most time past the limit for finding the moves to the best tile.
const OVERTIME: Duration = Duration::from_millis(500);

#[derive(Serialize)]
#[serde(untagged)]
enum Progress<'a> {
    Bracket(Bracket),
    NoWay { no_way_within: u64 },
    Levels { levels: &'a [u64], total: u64, complete: bool },
}

#[derive(Serialize)]
struct Unfinished<'a, S> {
    #[serde(with = "by_word")]
    unfinished: Budget,
    #[serde(flatten)]
    progress: Progress<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<S>,
}

/// `None` if the search was refused, not stopped. Only JSON has the `stats`.
pub fn result<B: Puzzle + Game>(
    board: &B,
    error: &SearchError,
    solver: &Solver,
    format: OutputFormat,
    stats: Option<impl Serialize>,
) -> Option<String> {
    let SearchError::Unfinished { known, hints, .. } = error else { return None };
    let unfinished = error.budget();
    let progress = match *known {
        Known::AtLeast(found) => {
            let resources = solver.resources().with_time(Some(OVERTIME)).interrupted_by(None);
            let solver = resources.solver(solver.options().clone());
            Progress::Bracket(board.bracket(found, hints, solver.session::<B>().context())?)
        }
        Known::NoWayWithin(no_way_within) => Progress::NoWay { no_way_within },
        Known::Levels(ref levels) => {
            Progress::Levels { levels, total: levels.iter().sum(), complete: false }
        }
        _ => return None,
    };
    if format == OutputFormat::Json {
        return Some(json_line(&Unfinished { unfinished, progress, stats }));
    }
    let mut text = format!("Unfinished ({unfinished}): ");
    match progress {
        Progress::Bracket(Bracket { at_least, moves, at_most }) => {
            text += &format!("at least {at_least}, at most {at_most}\n{moves}\n");
        }
        Progress::NoWay { no_way_within } => {
            text += &format!("no way within {no_way_within} moves\n")
        }
        Progress::Levels { levels, .. } => tiltbench_engine::input::write_line(levels, &mut text),
    }
    Some(text)
}
