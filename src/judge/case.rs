//! A board with its answer, and whether some output is right for it.

use super::export::Test;
use crate::game::Problem;
use crate::system::failure::Outcome;
use crate::{Direction, Options, Puzzle, Solution, Solver};

/// What the judge says about moves.
pub trait Explain: Puzzle {
    /// Why some moves, which are as many as the right ones, do not reach the answer.
    fn check_moves(&self, moves: &[Direction], answer: Option<u64>) -> Result<(), String>;

    /// A sentence on the right answer, given its moves, and the moves to draw after it.
    fn explain(
        &self,
        problem: Problem,
        moves: Option<&[Direction]>,
    ) -> Outcome<(String, Vec<Direction>)>;
}

/// A board of a problem, with its answer.
pub struct Case<B> {
    pub problem: Problem,
    pub board: B,
    pub solution: Solution,
    pub test: Test,
}

impl<B> AsRef<Test> for Case<B> {
    fn as_ref(&self) -> &Test {
        &self.test
    }
}

pub fn options(problem: Problem) -> Options {
    Options::new(problem.depth).threads(1).moves(problem.prints_moves())
}

/// The lines of some output, less white space at their ends and blank lines at its end.
pub fn lines(output: &str) -> Vec<&str> {
    output.trim_end().lines().map(str::trim_end).collect()
}

impl<B: Explain> Case<B> {
    pub fn new(problem: Problem, board: B) -> Outcome<Self> {
        let solution = Solver::new(options(problem)).solve(&board)?;
        Ok(Self::solved(problem, board, solution))
    }

    pub fn solved(problem: Problem, board: B, solution: Solution) -> Self {
        Self { problem, test: Test::new(problem, board.to_string(), &solution), board, solution }
    }

    pub fn check(&self, output: &str) -> Result<(), Option<String>> {
        let actual = lines(output);
        let expected = lines(&self.test.answer);
        match (&actual[..], &expected[..]) {
            ([], _) => Err(Some("the program printed nothing".into())),
            ([first, ..], [answer, ..]) if first != answer => Err(None),
            ([_], [_, _]) => Err(Some("the line of moves is missing".into())),
            ([_, moves], [_, right]) => self.replay(moves, right.len()).map_err(Some),
            _ if actual.len() > expected.len() => {
                Err(Some("the program printed more than the answer".into()))
            }
            _ => Ok(()),
        }
    }

    /// Any shortest way is right.
    fn replay(&self, letters: &str, shortest: usize) -> Result<(), String> {
        let moves: Option<Vec<_>> = letters.chars().map(Direction::from_letter).collect();
        let moves = moves
            .ok_or("the moves must be the letters U, D, L and R, with nothing between them")?;
        if moves.len() != shortest {
            return Err(format!("there are {} moves, not {shortest}", moves.len()));
        }
        self.board.check_moves(&moves, self.solution.answer)
    }
}

/// Whether some output is right for a board, given its solution.
#[allow(dead_code)]
pub fn is_right<B: Puzzle>(problem: Problem, board: &B, solution: &Solution, output: &str) -> bool {
    let answer = Test::new(problem, String::new(), solution).answer;
    let wins = |letters: &str| {
        let play = |board: B, letter| board.apply(Direction::from_letter(letter)?);
        letters.chars().try_fold(board.clone(), play).is_some_and(|last| last.has_ended())
    };
    match (&lines(output)[..], &lines(&answer)[..]) {
        ([first, moves], [number, way]) => {
            first == number && moves.len() == way.len() && wins(moves)
        }
        (actual, expected) => actual == expected,
    }
}
