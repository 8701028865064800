//! What `count` prints.

use crate::cli::output::OutputFormat;
use crate::text::{json_line, units};
use crate::{Depth, Direction, Puzzle, Solver};
use serde_json::{Value, json};
use std::time::Instant;

/// A count ends at the first empty level, which is not listed, or else at the depth.
fn is_complete(levels: &[u64], depth: Depth) -> bool {
    levels.len() as u64 <= depth.limit()
}

fn fields(levels: &[u64], depth: Depth) -> Value {
    let total = levels.iter().sum::<u64>();
    json!({"levels": levels, "states": total, "total": total, "complete": is_complete(levels, depth)})
}

pub fn levels_in_line(levels: &[u64]) -> String {
    levels.iter().map(u64::to_string).collect::<Vec<_>>().join(" ")
}

pub fn levels(levels: &[u64], depth: Depth, format: OutputFormat) -> String {
    match format {
        OutputFormat::Text => levels_in_line(levels) + "\n",
        OutputFormat::Json => json_line(&fields(levels, depth)),
    }
}

/// The `moves` lead to a farthest state. There are none if the levels could not be kept.
pub fn summary<B: Puzzle>(
    board: &B,
    levels: &[u64],
    moves: Option<&[Direction]>,
    depth: Depth,
    format: OutputFormat,
) -> String {
    let (widest, states) = levels.iter().enumerate().rev().max_by_key(|it| it.1).unwrap_or((0, &0));
    let farthest = moves.map(|moves| {
        let end = moves.iter().try_fold(board.clone(), |board, &way| board.apply(way));
        (
            end.expect("no move loses").to_string(),
            String::from_iter(moves.iter().map(|way| way.letter())),
        )
    });
    if format == OutputFormat::Json {
        let mut fields = fields(levels, depth);
        fields["widest"] = json!({"level": widest, "states": states});
        fields["farthest"] =
            json!(farthest.map(|(board, moves)| json!({"board": board, "moves": moves})));
        return json_line(&fields);
    }
    let last = units::counted(levels.len().saturating_sub(1) as u64, "move");
    let extent = match is_complete(levels, depth) {
        true => "and no others can be reached".into(),
        false => format!("within {last}; a greater --depth may find more"),
    };
    // The board comes first, since a large one would scroll the totals away.
    let way = farthest.map_or(String::new(), |(board, moves)| {
        let moves = if moves.is_empty() { "no moves" } else { &moves };
        format!("A farthest state, reached by {moves}:\n{}\n\n", board.trim_end())
    });
    format!(
        "{way}Total:          {}, {extent}\n\
         Largest level:  {}, first reached after {}\n\
         Farthest:       {last}\n",
        units::counted(levels.iter().sum(), "state"),
        units::counted(*states, "state"),
        units::counted(widest as u64, "move"),
    )
}

/// The progress line, once a large count has finished a level. The rate is that of the newest levels.
pub fn progress(solver: &Solver) -> impl FnMut() -> Option<String> + Send {
    let (mut since, mut before, mut rate) = (Instant::now(), 0, 0.0);
    move || {
        let [level, states] = solver.counted();
        if states > before {
            rate = (states - before) as f64 / since.elapsed().as_secs_f64();
            (since, before) = (Instant::now(), states);
        }
        let memory = units::bytes(solver.budgets().used_bytes() as u64);
        let [all, rate] = [states as f64, rate].map(units::quantity);
        (states > 0).then(|| format!("level {level}, {all} states, {rate} a second, {memory}"))
    }
}
