//! `--show` and `--play`: the board after each move. A way can have a million moves and a board a
//! million cells, so each board is written as soon as it is made.

use crate::cli::draw;
use crate::cli::inputs::{Overtime, Results};
use crate::cli::output::OutputFormat;
use crate::game::{Game, Size, Standing, picture};
use crate::system::failure::{Failure, Outcome};
use crate::text::units;
use crate::{Depth, Direction};
use std::io::{self, Write};
use std::str::FromStr;
use std::sync::Arc;

/// The value of `--play`.
#[derive(Clone)]
pub struct Moves(Arc<[Direction]>);

impl FromStr for Moves {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let letters = text.chars().filter(|&mark| !mark.is_whitespace() && mark != ',');
        let direction = |letter: char| {
            Direction::from_letter(letter.to_ascii_uppercase())
                .ok_or_else(|| format!("{letter:?} is no move; the moves are U, D, L and R"))
        };
        letters.map(direction).collect::<Result<_, _>>().map(Self)
    }
}

/// Adds the boards of a solution. As JSON they end an object that has been begun, and `last_fields`
/// follow them.
pub fn show<B: Game>(
    start: &B,
    moves: Vec<Direction>,
    format: OutputFormat,
    last_fields: String,
    results: &mut Results,
) {
    let start = start.clone();
    results.stream(Size::of(&start).cells() + moves.len() + last_fields.len(), move |out, time| {
        write_boards(picture::replay(&start, &moves), &moves, format, out, time)?;
        Ok(out.write_all(last_fields.as_bytes())?)
    });
}

/// Adds what the user's moves do to a board, and how the game then stands.
pub fn play<B: Game>(
    start: &B,
    Moves(moves): &Moves,
    depth: Depth,
    format: OutputFormat,
    results: &mut Results,
) {
    let (start, moves) = (start.clone(), Arc::clone(moves));
    results.stream(Size::of(&start).cells(), move |out, time| {
        let (mut played, mut standing) = (0, start.standing(&start));
        let boards = std::iter::successors(Some(start.clone()), |board| {
            let next = board.played(*moves.get(played).filter(|_| standing.end.is_none())?);
            (played, standing) = (played + 1, next.standing(&start));
            Some(next)
        });
        if format == OutputFormat::Json {
            out.write_all(b"{")?;
        }
        write_boards(boards, &moves, format, out, time)?;
        let [played, unplayed] = [played, moves.len() - played].map(|count| count as u64);
        Ok(write_standing(&standing, [played, unplayed], depth, format, out)?)
    });
}

fn write_standing(
    standing: &Standing,
    [played, unplayed]: [u64; 2],
    depth: Depth,
    format: OutputFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    let within_depth = played <= depth.limit();
    if format == OutputFormat::Json {
        let (outcome, (name, score)) = (standing.end.unwrap_or("open"), standing.score);
        return writeln!(
            out,
            r#","played":{played},"outcome":"{outcome}","{name}":{score},"within_depth":{within_depth}}}"#
        );
    }
    writeln!(out, "After {}, {}.", units::counted(played, "move"), standing.in_words)?;
    if unplayed > 0 {
        writeln!(out, "It ended with {} still to play.", units::counted(unplayed, "move"))?;
    }
    if !within_depth {
        writeln!(out, "The depth allows only {}.", units::counted(depth.limit(), "move"))?;
    }
    Ok(())
}

/// Writes pictures, or the JSON field `boards`. If the time runs out first, the last board is still
/// whole, and the JSON object is marked and closed.
fn write_boards<B: Game>(
    boards: impl Iterator<Item = B>,
    moves: &[Direction],
    format: OutputFormat,
    out: &mut dyn Write,
    time: &mut Overtime,
) -> Outcome {
    let (mut written, mut in_time) = (0, Ok(()));
    let boards = boards.take_while(|_| {
        in_time = time.check();
        written += u64::from(in_time.is_ok());
        in_time.is_ok()
    });
    if format == OutputFormat::Text {
        let pictures = boards.map(|board| board.picture());
        draw::write_frames(picture::captions(moves).zip(pictures), out)?;
    } else {
        out.write_all(br#""boards":["#)?;
        for (index, board) in boards.enumerate() {
            let text = serde_json::Value::from(board.to_string());
            write!(out, "{}{text}", if index == 0 { "" } else { "," })?;
        }
        out.write_all(if in_time.is_ok() { b"]" } else { b"],\"truncated\":true}\n" })?;
    }
    in_time.map_err(|budget| {
        let boards = units::counted(written, "board");
        Failure::out_of(budget, format_args!("{budget}, so the last result shows only {boards}"))
    })
}
