//! Whether what a program printed is right.

use crate::game::Problem;
use crate::{Direction, Puzzle, Solution};

/// Editors and terminals do not show it, but a judge compares it like any other character.
pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// The lines of some output, less white space at their ends and blank lines at its end.
pub fn lines(output: &str) -> Vec<&str> {
    output.trim_end().lines().map(str::trim_end).collect()
}

/// Whether some output is right for a board, given its solution.
pub fn is_right<B: Puzzle>(problem: Problem, board: &B, solution: &Solution, output: &str) -> bool {
    let wins = |moves: &[Direction]| {
        let last = moves.iter().try_fold(board.clone(), |board, &way| board.apply(way));
        last.filter(B::has_ended).map(drop).ok_or_else(String::new)
    };
    let mut answer = String::new();
    problem.write(solution, &mut answer);
    compare(&answer, output, &wins).is_ok()
}

type MoveCheck<'a> = &'a dyn Fn(&[Direction]) -> Result<(), String>;

/// The error is the reason, unless the two answers say it all.
pub fn compare(answer: &str, output: &str, check_moves: MoveCheck) -> Result<(), Option<String>> {
    let (actual, expected) = (lines(output), lines(answer));
    let reason = match (&actual[..], &expected[..]) {
        _ if output.contains(BYTE_ORDER_MARK) => "the output has an invisible byte order mark",
        ([], _) => "the program printed nothing",
        ([first, ..], [number, ..]) if first != number => return Err(None),
        ([_], [_, _]) => "the line of moves is missing",
        ([_, moves], [_, right]) => return replay(moves, right.len(), check_moves).map_err(Some),
        _ if actual.len() > expected.len() => "the program printed more than the answer",
        _ => return Ok(()),
    };
    Err(Some(reason.into()))
}

/// Any shortest way is right.
fn replay(letters: &str, shortest: usize, check_moves: MoveCheck) -> Result<(), String> {
    let moves: Option<Vec<_>> = letters.chars().map(Direction::from_letter).collect();
    let moves =
        moves.ok_or("the moves must be the letters U, D, L and R, with nothing between them")?;
    if moves.len() != shortest {
        return Err(format!("there are {} moves, not {shortest}", moves.len()));
    }
    check_moves(&moves)
}
