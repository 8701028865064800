//! What `count` prints.

use crate::cli::output::OutputFormat;
use crate::game::Game;
use crate::game::picture::letters;
use crate::text::{json_line, units};
use crate::{Depth, Direction, Solver};
use serde::Serialize;
use serde_json::{Value, json};
use std::time::Instant;
use tiltbench_engine::input::write_line;

/// A count may have a million levels, so they are written from where they lie.
#[derive(Serialize)]
struct Fields<'a> {
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    farthest: Option<Value>,
    levels: &'a [u64],
    states: u64,
    total: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    widest: Option<Value>,
}

/// A count ends at the first empty level, which is not listed, or else at the depth.
fn is_complete(levels: &[u64], depth: Depth) -> bool {
    levels.len() as u64 <= depth.limit()
}

fn fields(levels: &[u64], depth: Depth) -> Fields<'_> {
    let (total, complete) = (levels.iter().sum(), is_complete(levels, depth));
    Fields { complete, farthest: None, levels, states: total, total, widest: None }
}

pub fn write_levels(levels: &[u64], depth: Depth, format: OutputFormat, out: &mut String) {
    match format {
        OutputFormat::Text => write_line(levels, out),
        OutputFormat::Json => *out += &json_line(&fields(levels, depth)),
    }
}

/// The `moves` lead to a farthest state. There are none if the levels could not be kept.
pub fn summary<B: Game>(
    board: &B,
    levels: &[u64],
    moves: Option<&[Direction]>,
    depth: Depth,
    format: OutputFormat,
) -> String {
    let (widest, states) = levels.iter().enumerate().rev().max_by_key(|it| it.1).unwrap_or((0, &0));
    let farthest =
        moves.map(|moves| (board.after(moves).expect("no move loses").to_string(), letters(moves)));
    if format == OutputFormat::Json {
        let farthest = farthest.map(|(board, moves)| json!({"board": board, "moves": moves}));
        return json_line(&Fields {
            farthest: Some(farthest.unwrap_or_default()),
            widest: Some(json!({"level": widest, "states": states})),
            ..fields(levels, depth)
        });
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
        let memory = units::bytes(solver.resources().used_bytes() as u64);
        let [all, rate] = [states as f64, rate].map(units::quantity);
        (states > 0).then(|| format!("level {level}, {all} states, {rate} a second, {memory}"))
    }
}
