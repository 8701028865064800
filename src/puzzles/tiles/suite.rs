//! The boards on which 2048 programs are judged.

use super::profiles::Profile;
use super::{Board, problems};
use crate::game::{Problem, Recipe, Size};
use crate::judge::case;
use crate::judge::suite::Suite;
use crate::{Random, Solver};

pub fn of(problem: Problem) -> Suite {
    let is_hard = problem == problems::HARD;
    let (catching, quick, breadth) = if is_hard {
        (include_str!("suites/12094.txt"), include_str!("suites/12094-quick.txt"), 200)
    } else {
        (include_str!("suites/12100.txt"), include_str!("suites/12100-quick.txt"), 350)
    };
    Suite { chosen: vec![catching], quick, breadth, lacks_slowest: is_hard }
}

/// A recipe of about this profile, for board number `index`. The first go through every size.
pub fn recipe(problem: Problem, profile: Profile, index: u64, random: &mut Random) -> Recipe {
    let side = match random.below(12) {
        _ if index < 20 => index as usize + 1,
        0 => 20,
        1 => 7 + random.below(13),
        _ => 3 + random.below(4),
    };
    // The smallest boards never need all their moves, and looking for one that does takes long.
    let hopeless = side < 3 && matches!(profile, Profile::ExactDepth | Profile::OneMore);
    Recipe::new(problem, Size::square(side), problem.depth).with_profile(if hopeless {
        Profile::Runs
    } else {
        profile
    })
}

/// The textbook search passes 12094 on ordinary boards, but no longer on the slowest valid
/// ones. This much work takes it a tenth of the limit, which leaves room for a plainer program,
/// and for an order of moves that finds the answer late.
pub fn is_quick_enough(board: &Board, problem: Problem) -> bool {
    const CELL_MOVES: u64 = 20_000_000;
    problem != problems::HARD
        || board.size() <= 5
        || cell_moves(board, problem).is_some_and(|work| work <= CELL_MOVES)
}

/// The work of the textbook search.
fn cell_moves(board: &Board, problem: Problem) -> Option<u64> {
    let nodes = Solver::new(case::options(problem)).session().textbook_nodes(board).ok()?;
    Some(nodes * Size::of(board).cells() as u64)
}

#[cfg(feature = "xtask")]
pub fn choose(
    judge: &dyn crate::judge::Judge,
    part: crate::judge::choose::SuitePart,
) -> crate::system::failure::Outcome {
    use crate::judge::choose::{self, SuitePart};
    let problem = judge.problem();
    let work = |case: &case::Case| {
        cell_moves(&crate::judge::boards::parse(case.board()), problem).unwrap_or(u64::MAX)
    };
    // Every diagnosis runs the faulty solvers on the quick tests, so they must be light.
    let largest = if problem == problems::HARD { 5 } else { 8 };
    let is_light = |case: &case::Case, work| case.size.rows <= largest && work < 500_000;
    let (ending, boards) = match part {
        SuitePart::Shapes => return Ok(()),
        SuitePart::Mistakes => {
            ("", choose::catching(judge, include_str!("suites/extremes.txt"), &[])?)
        }
        SuitePart::Quick => ("-quick", choose::quick(judge, work, is_light)?),
    };
    choose::save(&format!("src/puzzles/tiles/suites/{problem}{ending}.txt"), &boards)
}

#[cfg(test)]
mod tests {
    use super::super::TilesJudge;
    use super::problems::*;
    use crate::judge::suite_checks::*;

    const JUDGES: [TilesJudge; 2] = [TilesJudge(EASY), TilesJudge(HARD)];

    #[test]
    fn every_suite_catches_every_mistake_on_several_boards() {
        JUDGES.iter().for_each(|judge| assert_all_caught(judge));
    }

    #[test]
    fn every_faulty_solver_is_often_right() {
        assert_often_right(&TilesJudge(EASY));
    }

    #[test]
    fn the_quick_tests_catch_and_name_the_mistakes() {
        JUDGES.iter().for_each(|judge| assert_quick_tests_tell(judge));
    }
}
