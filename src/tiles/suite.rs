//! The boards on which 2048 programs are judged.

use super::profiles::Profile;
use super::{Board, problems};
use crate::generate::Recipe;
use crate::judge::case;
use crate::judge::suite::Suite;
use crate::problem::{Problem, Size};
use crate::{Random, Solver};

impl Suite for Board {
    fn chosen(problem: Problem) -> (&'static str, &'static str) {
        if problem == problems::HARD {
            ("12094.txt", include_str!("suites/12094.txt"))
        } else {
            ("12100.txt", include_str!("suites/12100.txt"))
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
        let cells = (self.size() * self.size()) as u64;
        let nodes = || Solver::new(case::options(problem)).session().textbook_nodes(self);
        problem != problems::HARD
            || cells <= 25
            || nodes().is_ok_and(|nodes| nodes * cells <= CELL_MOVES)
    }
}

#[cfg(test)]
mod tests {
    use super::{Board, problems::*};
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
    #[ignore = "rewrites files in suites/; run it after changing the catalogue"]
    fn choose_suites() {
        [EASY, HARD]
            .into_iter()
            .for_each(|problem| choose::choose::<Board>(problem, "src/tiles/suites"));
    }
}
