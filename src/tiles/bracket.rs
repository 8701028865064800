//! What can be said of an answer that no search has proved.

use super::Board;
use super::search::Enquiry;
use crate::Direction;
use crate::problem::picture::letters;
use crate::problem::{Bracket, Bracketed};
use crate::search::{Context, Lead};

impl Board {
    pub(super) fn largest_after(&self, moves: &[Direction]) -> u64 {
        moves.iter().fold(self.clone(), |board, &way| board.slide(way)).largest()
    }

    /// No tile above this can be made in `depth` moves. A tile doubles at most once in a move, so
    /// only those of at least `target / 2^depth` can be part of the target, and they must add up to
    /// it. What rules out one target rules out all larger ones, which are made from it.
    pub(super) fn upper_bound(&self, depth: u64) -> u64 {
        let may_make = |&target: &u64| {
            let smallest = if depth < 64 { target >> depth } else { 0 };
            self.tiles().filter(|&tile| tile >= smallest).sum::<u64>() >= target
        };
        let targets = std::iter::successors(Some(self.largest().max(1)), |tile| Some(tile * 2));
        targets.take_while(may_make).last().unwrap_or(0)
    }
}

impl Bracketed for Board {
    fn bracket(&self, found: u64, leads: &[Lead], overtime: &Context) -> Option<Bracket> {
        let depth = overtime.options().depth.limit();
        let at_most = self.upper_bound(depth);
        let mut bracket = Bracket { at_least: self.largest(), moves: String::new(), at_most };
        let mut enquiry = Enquiry::new(overtime);
        // The lesser tile comes first, to have something if the time is too short for the best.
        for tile in [found / 2, found].into_iter().filter(|&tile| tile > self.largest()) {
            let Ok(moves) = enquiry.way(self, depth, &Lead::nearest(leads, tile, depth)) else {
                break;
            };
            bracket =
                Bracket { at_least: self.largest_after(&moves), moves: letters(&moves), at_most };
        }
        Some(bracket)
    }
}
