//! The boards on which marble programs are judged.

use super::problems;
use super::profiles::Profile;
use crate::game::{Problem, Recipe, Size};
use crate::judge::suite::Suite;
use crate::{Depth, Random};

const SHAPES: &str = include_str!("suites/shapes.txt");

pub fn of(problem: Problem) -> Suite {
    // 13460 shares the boards of 15644, whose catalogue includes its own.
    let (catching, quick) = match problem.name {
        "13459" => (include_str!("suites/13459.txt"), include_str!("suites/13459-quick.txt")),
        "13460" => (include_str!("suites/13460.txt"), include_str!("suites/13460-quick.txt")),
        "15644" => (include_str!("suites/13460.txt"), include_str!("suites/15644-quick.txt")),
        _ => (include_str!("suites/15653.txt"), include_str!("suites/15653-quick.txt")),
    };
    let mut chosen = vec![catching];
    chosen.extend((problem.depth != Depth::Unlimited).then_some(SHAPES));
    Suite { chosen, quick, breadth: 350, lacks_slowest: false }
}

/// A recipe of about this profile, for board number `index`. The first go through every size.
pub fn recipe(problem: Problem, profile: Profile, index: u64, random: &mut Random) -> Recipe {
    if index < 64 {
        let size = Size { rows: 3 + index as usize / 8, cols: 3 + index as usize % 8 };
        return Recipe::new(problem, size, problem.depth);
    }
    // Mostly large, but only narrow boards show rows and columns that are mixed up.
    let mut side =
        || if random.chance(0.15) { 4 + random.below(2) } else { 10.min(6 + random.below(7)) };
    let size = Size { rows: side(), cols: side() };
    let mut recipe = Recipe::new(problem, size, problem.depth).with_profile(profile);
    let roomy = size.rows.min(size.cols) >= 6;
    if roomy && matches!(profile, Profile::Long | Profile::Uniform) {
        // Answers around the limit tell the most, where only "is there a way" is printed.
        let answer = if problem == problems::UNLIMITED {
            5 + random.below(recipe.cells().pow(2) / 250)
        } else {
            8 + random.below(5)
        };
        recipe.answer = Some(answer as i64);
    }
    recipe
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
            let fixed: Vec<_> =
                of(problem).chosen[1..].iter().flat_map(|it| judge.read(it)).collect();
            let owner = if problem == problems::MOVES { problems::FEWEST } else { problem };
            (
                owner.name.into(),
                choose::catching(judge, include_str!("suites/extremes.txt"), &fixed)?,
            )
        }
        SuitePart::Quick => (format!("{problem}-quick"), choose::quick(judge, work, |_, _| true)?),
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
    fn every_faulty_solver_is_often_right() {
        assert_often_right(&MarbleJudge(MOVES));
    }

    #[test]
    fn the_quick_tests_catch_and_name_the_mistakes() {
        JUDGES.iter().for_each(|judge| assert_quick_tests_tell(judge));
    }
}
