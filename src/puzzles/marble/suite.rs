//! The boards on which marble programs are judged.

use super::profiles::Profile;
use super::{Board, problems};
use crate::Random;
use crate::game::Recipe;
use crate::game::{Problem, Size};
use crate::judge::suite::Suite;

impl Suite for Board {
    /// 13460 shares the boards of 15644, whose catalogue includes its own.
    fn chosen(problem: Problem) -> (&'static str, &'static str) {
        match problem.name {
            "13459" => ("13459.txt", include_str!("suites/13459.txt")),
            "15653" => ("15653.txt", include_str!("suites/15653.txt")),
            _ => ("13460.txt", include_str!("suites/13460.txt")),
        }
    }

    fn quick(problem: Problem) -> &'static str {
        match problem.name {
            "13459" => include_str!("suites/13459-quick.txt"),
            "13460" => include_str!("suites/13460-quick.txt"),
            "15644" => include_str!("suites/15644-quick.txt"),
            _ => include_str!("suites/15653-quick.txt"),
        }
    }

    fn pruning(_: Problem) -> Option<&'static str> {
        Some("skip a pair of positions of the marbles that has been seen before")
    }

    fn breadth(_: Problem) -> u64 {
        350
    }

    fn recipe(problem: Problem, profile: Profile, index: u64, random: &mut Random) -> Recipe {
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
}

#[cfg(test)]
mod tests {
    use super::{Board, problems::*};
    use crate::Solver;
    use crate::judge::case::{self, Case};
    use crate::judge::choose;

    #[test]
    fn every_suite_catches_every_mistake_on_several_boards() {
        choose::assert_all_caught::<Board>();
    }

    #[test]
    fn every_faulty_solver_is_often_right() {
        choose::assert_often_right::<Board>(MOVES);
    }

    #[test]
    fn the_quick_tests_catch_and_name_the_mistakes() {
        [POSSIBLE, FEWEST, MOVES, UNLIMITED]
            .into_iter()
            .for_each(choose::assert_quick_tests_tell::<Board>);
    }

    #[test]
    #[ignore = "rewrites files in suites/; run it after choose_suites"]
    fn choose_quick_tests() {
        // With no way, no search can stop early.
        let work = |case: &Case<Board>| {
            let census = Solver::new(case::options(case.problem)).count(&case.board).unwrap();
            census.levels.iter().sum::<u64>() * u64::from(case.solution.answer.is_none())
        };
        for problem in [POSSIBLE, FEWEST, MOVES, UNLIMITED] {
            choose::choose_quick(problem, "src/puzzles/marble/suites", |_| true, work);
        }
    }

    #[test]
    #[ignore = "rewrites files in suites/; run it after changing the catalogue"]
    fn choose_suites() {
        [POSSIBLE, MOVES, UNLIMITED]
            .into_iter()
            .for_each(|problem| choose::choose::<Board>(problem, "src/puzzles/marble/suites"));
    }
}
