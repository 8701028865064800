//! What a package of a 2048 problem holds.

use super::Board;
use crate::game::Problem;
use crate::judge::boards;
use crate::judge::case::Case;
use crate::judge::package::{Contents, WrongSolution};

const WRONG_SOLUTIONS: [WrongSolution; 3] = [
    WrongSolution {
        name: "merges_twice",
        fault: "a tile that a merge made can merge again in the same move",
        right: "mergeable = 0;\n",
        wrong: "mergeable = 2 * tile;\n",
    },
    WrongSolution {
        name: "no_merge_across_gap",
        fault: "equal tiles with a gap between them do not merge",
        right: "if (tile == 0) continue;",
        wrong: "if (tile == 0) {\n            mergeable = 0;\n            continue;\n        }",
    },
    WrongSolution {
        name: "one_move_short",
        fault: "the search makes one move too few",
        right: "board.end()), MOVES);",
        wrong: "board.end()), MOVES - 1);",
    },
];

pub fn contents(problem: Problem) -> Contents {
    let title = format!("Sliding Tiles in {} Moves", problem.depth);
    let fill = |template: &str| {
        template.replace("@TITLE@", &title).replace("@MOVES@", &problem.depth.to_string())
    };
    Contents {
        statement: fill(include_str!("statement.tex")),
        groups: &["smallest-boards", "no-larger-tile", "merges", "largest-boards"],
        samples: include_str!("samples.txt"),
        input_validator: include_str!("input_validator.cpp"),
        output_validator: None,
        solution: fill(include_str!("solution.cpp")),
        wrong_solutions: WRONG_SOLUTIONS.into(),
        title,
    }
}

pub fn group(case: &Case) -> &'static str {
    let largest = boards::parse::<Board>(case.board()).largest();
    match case.size.rows {
        ..=2 => "smallest-boards",
        20.. => "largest-boards",
        _ if case.solution.answer == Some(largest) => "no-larger-tile",
        _ => "merges",
    }
}
