//! The boards on which 2048 programs are judged.

use super::problems;
use crate::game::Problem;
use crate::judge::suite::{Suite, suite_file};

pub fn of(problem: Problem) -> Suite {
    let is_hard = problem == problems::HARD;
    let (catching, quick, breadth) = if is_hard {
        (suite_file!("tiles/suites/12094.txt"), suite_file!("tiles/suites/12094-quick.txt"), 200)
    } else {
        (suite_file!("tiles/suites/12100.txt"), suite_file!("tiles/suites/12100-quick.txt"), 350)
    };
    Suite { chosen: vec![catching], quick, breadth, lacks_slowest: is_hard }
}

#[cfg(feature = "xtask")]
pub fn choose(
    judge: &dyn crate::judge::Judge,
    part: crate::judge::choose::SuitePart,
) -> crate::system::failure::Outcome {
    use crate::judge::choose::{self, SuitePart};
    use crate::judge::{boards, case};
    let problem = judge.problem();
    let work = |case: &case::Case| {
        let resources = tiltbench_engine::search::Resources::unlimited();
        super::mixed::cell_moves(&boards::parse(case.board()), problem.depth, &resources)
            .unwrap_or(u64::MAX)
    };
    // Every diagnosis runs the faulty solvers on the quick tests, so they must be light.
    let largest = if problem == problems::HARD { 5 } else { 8 };
    let is_light = |case: &case::Case, work| case.size.rows <= largest && work < 500_000;
    let (ending, boards) = match part {
        SuitePart::Shapes => return Ok(()),
        SuitePart::Mixed => return choose::report_mixed(judge),
        SuitePart::Mistakes => ("", choose::catching(judge, include_str!("suites/extremes.txt"))?),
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
    fn a_mixed_set_catches_most_mistakes() {
        JUDGES.iter().for_each(|judge| assert_mixed_sets_catch_most(judge));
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
