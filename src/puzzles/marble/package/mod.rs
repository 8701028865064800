//! What a package of a marble problem holds.

use super::Board;
use crate::game::{Prints, Problem};
use crate::judge::boards;
use crate::judge::case::Case;
use crate::judge::package::{Contents, WrongSolution};
use crate::system::failure::Outcome;
use crate::{Depth, Options, Solver};

const WRONG_SOLUTIONS: [WrongSolution; 3] = [
    WrongSolution {
        name: "both_drop_wins",
        fault: "it counts as a win when both marbles drop in one tilt",
        right: "if (tray[to.blue] == 'O') continue;",
        wrong: "if (tray[to.blue] == 'O' && tray[to.red] != 'O') continue;",
    },
    WrongSolution {
        name: "wrong_marble_stops_short",
        fault: "after a collision the marble that was in front steps back",
        right: "? to.red : to.blue",
        wrong: "? to.blue : to.red",
    },
    WrongSolution {
        name: "seen_by_red_only",
        fault: "positions count as the same if the red marble is on the same cell",
        right: "seen[to.red][to.blue]",
        wrong: "seen[to.red][0]",
    },
];
const ONE_TILT_TOO_MANY: WrongSolution = WrongSolution {
    name: "one_tilt_too_many",
    fault: "the search makes one tilt too many",
    right: "< MOST_TILTS",
    wrong: "<= MOST_TILTS",
};

/// Where the problems differ.
struct Wording {
    title: &'static str,
    question: &'static str,
    output: &'static str,
    /// What the solution prints, as C++.
    printed: &'static str,
}

const POSSIBLE: Wording = Wording {
    title: "Two Marbles: Is There a Way?",
    question: "Can you win?",
    output: "Print $1$ if you can win@WITHIN@, and $0$ if you cannot.",
    printed: "(way.empty() ? 0 : 1)",
};
const FEWEST: Wording = Wording {
    title: "Two Marbles: The Fewest Tilts",
    question: "How few tilts do you need?",
    output: "Print the fewest tilts that win, or $-1$ if you cannot win@WITHIN@.",
    printed: "(way.empty() ? -1 : int(way.size()))",
};
const UNLIMITED: Wording = Wording { title: "Two Marbles: No Limit", ..FEWEST };
const MOVES: Wording = Wording {
    title: "Two Marbles: Show the Way",
    question: "Find a shortest way to win.",
    output: r"If you cannot win@WITHIN@, print only $-1$. Otherwise print the fewest tilts that win.
On a second line print those tilts in order, with nothing between them: \texttt{U} for up, \texttt{D}
for down, \texttt{L} for left and \texttt{R} for right. Any shortest way is accepted.",
    printed: r#"(way.empty() ? "-1" : std::to_string(way.size()) + '\n' + way)"#,
};

/// From this many tilts a way is long, under any limit.
const LONG_WAY: u64 = 9;

pub fn contents(problem: Problem) -> Contents {
    let is_limited = problem.depth != Depth::Unlimited;
    let wording = match problem.prints {
        Prints::Possible => POSSIBLE,
        Prints::Answer if is_limited => FEWEST,
        Prints::Answer => UNLIMITED,
        Prints::AnswerAndMoves => MOVES,
    };
    let (within, most_tilts) = match problem.depth {
        Depth::Moves(tilts) => (format!(" in at most ${tilts}$ tilts"), tilts.to_string()),
        Depth::Unlimited => (" in any number of tilts".into(), "std::string::npos".into()),
    };
    let statement = include_str!("statement.tex")
        .replace("@TITLE@", wording.title)
        .replace("@QUESTION@", wording.question)
        .replace("@OUTPUT@", &wording.output.replace("@WITHIN@", &within));
    let solution = include_str!("solution.cpp")
        .replace("@MOST_TILTS@", &most_tilts)
        .replace("@PRINTED@", wording.printed);
    let past_the_limit = is_limited.then_some(ONE_TILT_TOO_MANY);
    Contents {
        title: wording.title.into(),
        groups: &["narrow-boards", "short-ways", "long-ways", "past-the-limit", "no-way"],
        statement,
        samples: include_str!("samples.txt"),
        input_validator: include_str!("input_validator.cpp"),
        output_validator: problem.prints_moves().then_some(include_str!("output_validator.cpp")),
        solution,
        wrong_solutions: WRONG_SOLUTIONS.into_iter().chain(past_the_limit).collect(),
    }
}

pub fn group(case: &Case) -> Outcome<&'static str> {
    let unlimited = Solver::new(Options::new(Depth::Unlimited).threads(1));
    Ok(match case.solution.answer {
        _ if case.size.rows.min(case.size.cols) <= 4 => "narrow-boards",
        Some(..LONG_WAY) => "short-ways",
        Some(LONG_WAY..) => "long-ways",
        None if unlimited.solve(&boards::parse::<Board>(case.board()))?.answer.is_some() => {
            "past-the-limit"
        }
        None => "no-way",
    })
}
