//! The boards on which marble programs are judged.

#[cfg(any(test, feature = "xtask"))]
use super::problems;
use crate::Depth;
use crate::game::Problem;
use crate::judge::suite::{Suite, suite_file};

pub fn of(problem: Problem) -> Suite {
    // 13460 shares the boards of 15644, whose catalogue includes its own.
    let (catching, quick) = match problem.name {
        "13459" => {
            (suite_file!("marble/suites/13459.txt"), suite_file!("marble/suites/13459-quick.txt"))
        }
        "13460" => {
            (suite_file!("marble/suites/13460.txt"), suite_file!("marble/suites/13460-quick.txt"))
        }
        "15644" => {
            (suite_file!("marble/suites/13460.txt"), suite_file!("marble/suites/15644-quick.txt"))
        }
        _ => (suite_file!("marble/suites/15653.txt"), suite_file!("marble/suites/15653-quick.txt")),
    };
    let mut chosen = vec![catching];
    chosen.extend(
        (problem.depth != Depth::Unlimited).then(|| suite_file!("marble/suites/shapes.txt")),
    );
    Suite { chosen, quick, breadth: 350, lacks_slowest: false }
}

#[cfg(feature = "xtask")]
pub fn choose(
    judge: &dyn crate::judge::Judge,
    part: crate::judge::choose::SuitePart,
) -> crate::system::failure::Outcome {
    use crate::judge::choose::{self, SuitePart};
    use crate::judge::{boards, case};
    let problem = judge.problem();
    // With no way, no search can stop early.
    let work = |case: &case::Case| {
        let board = boards::parse::<super::Board>(case.board());
        let census = crate::Solver::new(case::options(problem)).count(&board).expect("it is small");
        census.levels.iter().sum::<u64>() * u64::from(case.solution.answer.is_none())
    };
    let (name, boards) = match part {
        SuitePart::Shapes if problem == problems::FEWEST => {
            ("shapes".into(), super::shapes::boards()?)
        }
        SuitePart::Mistakes if problem != problems::FEWEST => {
            let owner = if problem == problems::MOVES { problems::FEWEST } else { problem };
            (owner.name.into(), choose::catching(judge, include_str!("suites/extremes.txt"))?)
        }
        SuitePart::Quick => (format!("{problem}-quick"), choose::quick(judge, work, |_, _| true)?),
        SuitePart::Mixed => return choose::report_mixed(judge),
        _ => return Ok(()),
    };
    choose::save(&format!("src/puzzles/marble/suites/{name}.txt"), &boards)
}

#[cfg(test)]
mod tests {
    use super::super::MarbleJudge;
    use super::problems::*;
    use crate::judge::suite_checks::*;

    const JUDGES: [MarbleJudge; 4] =
        [MarbleJudge(POSSIBLE), MarbleJudge(FEWEST), MarbleJudge(MOVES), MarbleJudge(UNLIMITED)];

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
        assert_often_right(&MarbleJudge(MOVES));
    }

    #[test]
    fn the_quick_tests_catch_and_name_the_mistakes() {
        JUDGES.iter().for_each(|judge| assert_quick_tests_tell(judge));
    }
}
