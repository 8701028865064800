//! The boards on which 2048 programs are judged.

use super::profiles::Profile;
use super::{Board, problems};
use crate::game::Recipe;
use crate::game::{Problem, Size};
use crate::judge::case;
use crate::judge::suite::Suite;
use crate::{Random, Solver};
use std::time::Duration;

impl Suite for Board {
    fn chosen(problem: Problem) -> (&'static str, &'static str) {
        if problem == problems::HARD {
            ("12094.txt", include_str!("suites/12094.txt"))
        } else {
            ("12100.txt", include_str!("suites/12100.txt"))
        }
    }

    fn quick(problem: Problem) -> &'static str {
        if problem == problems::HARD {
            include_str!("suites/12094-quick.txt")
        } else {
            include_str!("suites/12100-quick.txt")
        }
    }

    fn breadth(problem: Problem) -> u64 {
        if problem == problems::HARD { 200 } else { 350 }
    }

    fn recipe(problem: Problem, profile: Profile, index: u64, random: &mut Random) -> Recipe {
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
    fn is_quick_enough(&self, problem: Problem) -> bool {
        const CELL_MOVES: u64 = 20_000_000;
        problem != problems::HARD
            || self.size() <= 5
            || cell_moves(self, problem).is_some_and(|work| work <= CELL_MOVES)
    }

    fn left_out(problem: Problem) -> Option<&'static str> {
        (problem == problems::HARD).then_some(
            "The slowest valid boards are left out of these tests. \
             To try them, run `tiltbench hunt 12094 --against PROGRAM`.",
        )
    }

    /// Five moves make only 1,024 ways, which any program can try in time.
    fn pruning(problem: Problem) -> Option<&'static str> {
        (problem == problems::HARD).then_some(
            "skip a move that changes nothing, and leave a branch whose largest tile, doubled in \
             every move left, cannot beat the best so far",
        )
    }

    /// The original limit is not known, but Java solutions were accepted at 4.6 s.
    fn least_jvm_time(problem: Problem) -> Duration {
        Duration::from_secs(if problem == problems::HARD { 5 } else { 0 })
    }
}

/// The work of the textbook search.
fn cell_moves(board: &Board, problem: Problem) -> Option<u64> {
    let nodes = Solver::new(case::options(problem)).session().textbook_nodes(board).ok()?;
    Some(nodes * Size::of(board).cells() as u64)
}

#[cfg(test)]
mod tests {
    use super::{Board, cell_moves, problems::*};
    use crate::judge::case::Case;
    use crate::judge::choose;

    #[test]
    fn every_suite_catches_every_mistake_on_several_boards() {
        choose::assert_all_caught::<Board>();
    }

    #[test]
    fn every_faulty_solver_is_often_right() {
        choose::assert_often_right::<Board>(EASY);
    }

    #[test]
    fn the_quick_tests_catch_and_name_the_mistakes() {
        [EASY, HARD].into_iter().for_each(choose::assert_quick_tests_tell::<Board>);
    }

    #[test]
    #[ignore = "rewrites files in suites/; run it after choose_suites"]
    fn choose_quick_tests() {
        for (problem, largest) in [(EASY, 8), (HARD, 5)] {
            let work = |case: &Case<Board>| cell_moves(&case.board, problem).unwrap();
            // Every diagnosis runs the faulty solvers on these boards, so they must be light.
            let is_light =
                |case: &Case<Board>| case.board.size() <= largest && work(case) < 500_000;
            choose::choose_quick(problem, "src/puzzles/tiles/suites", is_light, work);
        }
    }

    #[test]
    #[ignore = "rewrites files in suites/; run it after changing the catalogue"]
    fn choose_suites() {
        [EASY, HARD]
            .into_iter()
            .for_each(|problem| choose::choose::<Board>(problem, "src/puzzles/tiles/suites"));
    }
}
