//! What to run next. It reads no clock and runs nothing, so any times can be played through it.

use super::ranking::{Ancestry, Ranked, Ranking, Reference, Timing};
use super::sources::{NextBoard, StartingBoard};
use crate::Random;
use crate::explore::Hunt;
use clap::ValueEnum;
use std::vec;

/// A leader is believed after runs of this long in all, but after no fewer and no more than these.
const PROOF_SECONDS: f64 = 0.1;
const PROOF_RUNS: [usize; 2] = [2, 5];
/// The chance that a board is changed in the way that made it.
const MOMENTUM: f64 = 0.3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Random boards, to compare with.
    Reference,
    /// The starts; then fresh boards, and changes to the best of each origin, which may yet lead.
    Explore,
    /// Changes to the slowest boards.
    Climb,
    /// Another run of a leader.
    Repeat,
}

/// Shares of the time, not of the runs, so that slow leaders do not starve the rest.
const SHARES: [(Purpose, f64); 4] = [
    (Purpose::Reference, 0.1),
    (Purpose::Explore, 0.3),
    (Purpose::Climb, 0.5),
    (Purpose::Repeat, 0.1),
];

pub struct PlannedRun<B: Hunt> {
    pub purpose: Purpose,
    pub source: NextBoard<B>,
    pub ancestry: Ancestry,
    /// For making the board.
    pub random: Random,
}

pub struct Schedule<B: Hunt> {
    pub ranking: Ranking<B>,
    pub reference: Reference,
    /// The new boards that have been planned.
    pub boards: u64,
    starts: vec::IntoIter<StartingBoard<B>>,
    random_boards: u64,
    /// Seconds, by purpose.
    spent: [f64; 4],
    random: Random,
}

impl<B: Hunt> Schedule<B> {
    pub fn new(starts: Vec<StartingBoard<B>>, top: usize, seed: u64) -> Self {
        Self {
            ranking: Ranking::new(top),
            reference: Reference::default(),
            boards: 0,
            starts: starts.into_iter(),
            random_boards: 0,
            spent: [0.0; 4],
            // The random boards have the streams from 0 up.
            random: Random::new(seed, u64::MAX),
        }
    }

    pub fn next_job(&mut self) -> PlannedRun<B> {
        // With many to print, nearly every board is a leader at first, and proofs can wait.
        if let Some(rank) = self.unproved().filter(|&rank| rank == 0 || self.starts.len() == 0) {
            return self.run_again(rank);
        }
        match self.neediest() {
            Purpose::Reference => {
                self.random_boards += 1;
                self.fresh(Purpose::Reference, StartingBoard::random(self.random_boards - 1))
            }
            Purpose::Explore => self.explore(),
            Purpose::Climb => {
                let rank = self.high_rank();
                self.change(Purpose::Climb, rank)
            }
            Purpose::Repeat => {
                let leaders = self.ranking.leaders();
                let rank = leaders[self.random.below(leaders.len())];
                self.run_again(rank)
            }
        }
    }

    /// For the end of a hunt, where one stalled run must not unseat the true leader.
    pub fn last_proof(&mut self) -> Option<PlannedRun<B>> {
        self.unproved().filter(|&rank| rank == 0).map(|rank| self.run_again(rank))
    }

    /// The rank of the first leader that has had too few runs to be believed.
    fn unproved(&self) -> Option<usize> {
        self.ranking.leaders().into_iter().find(|&rank| {
            let entry = &self.ranking.entries[rank];
            entry.started < runs_to_believe(entry)
        })
    }

    /// The purpose that is furthest behind its share.
    fn neediest(&self) -> Purpose {
        if self.random_boards > 0 && self.ranking.entries.is_empty() {
            return Purpose::Explore;
        }
        let is_opening = self.starts.len() > 0 || self.ranking.entries.is_empty();
        let open = if is_opening { &SHARES[..2] } else { &SHARES };
        let used = |&(purpose, share): &(Purpose, f64)| self.spent[purpose as usize] / share;
        open.iter()
            .min_by(|one, other| used(one).total_cmp(&used(other)))
            .expect("there are some")
            .0
    }

    fn explore(&mut self) -> PlannedRun<B> {
        if let Some(start) = self.starts.next() {
            return self.fresh(Purpose::Explore, start);
        }
        let best_of_origins = self.ranking.best_of_origins();
        if best_of_origins.is_empty() || self.random.chance(0.15) {
            let profile = self.random.below(B::Profile::value_variants().len());
            return self.fresh(Purpose::Explore, StartingBoard::of_profile(profile));
        }
        let rank = best_of_origins[self.random.below(best_of_origins.len())];
        self.change(Purpose::Explore, rank)
    }

    /// The first half of the time, the second a quarter, and so on.
    fn high_rank(&mut self) -> usize {
        (1..self.ranking.entries.len()).take_while(|_| self.random.chance(0.5)).count()
    }

    fn fresh(
        &mut self,
        purpose: Purpose,
        StartingBoard { origin, source }: StartingBoard<B>,
    ) -> PlannedRun<B> {
        self.boards += 1;
        self.job(purpose, source, Ancestry { origin, change_seed: None })
    }

    fn change(&mut self, purpose: Purpose, rank: usize) -> PlannedRun<B> {
        self.boards += 1;
        let new_seed = self.draw_seed();
        let entries = &self.ranking.entries;
        let Ranked { board, ancestry, .. } = &entries[rank];
        let change_seed =
            ancestry.change_seed.filter(|_| self.random.chance(MOMENTUM)).unwrap_or(new_seed);
        let donor = entries[self.random.below(entries.len())].board.clone();
        let source = NextBoard::Changed { parent: board.clone(), donor, change_seed };
        self.job(purpose, source, Ancestry { change_seed: Some(change_seed), ..*ancestry })
    }

    fn run_again(&mut self, rank: usize) -> PlannedRun<B> {
        let entry = &mut self.ranking.entries[rank];
        entry.started += 1;
        let source = NextBoard::Given(entry.board.clone());
        let ancestry = entry.ancestry;
        self.job(Purpose::Repeat, source, ancestry)
    }

    fn job(&mut self, purpose: Purpose, source: NextBoard<B>, ancestry: Ancestry) -> PlannedRun<B> {
        PlannedRun { purpose, source, ancestry, random: Random::new(self.draw_seed(), 0) }
    }

    fn draw_seed(&mut self) -> u64 {
        self.random.below(1 << 30) as u64
    }

    /// Counts the time that a job took, making its board included.
    pub fn charge(&mut self, purpose: Purpose, seconds: f64) {
        self.spent[purpose as usize] += seconds;
    }

    pub fn record(&mut self, purpose: Purpose, board: B, ancestry: Ancestry, timing: Timing) {
        if purpose == Purpose::Reference {
            self.reference.add(timing);
        }
        self.ranking.record(board, ancestry, timing);
    }

    /// Whether `count` leaders have each had to be stopped twice, so that none can be outdone.
    pub fn has_endless(&self, count: usize) -> bool {
        self.ranking.leading().filter(|entry| !entry.time().finished && entry.runs() > 1).count()
            == count
    }
}

fn runs_to_believe<B: Hunt>(entry: &Ranked<B>) -> usize {
    ((PROOF_SECONDS / entry.time().seconds) as usize).clamp(PROOF_RUNS[0], PROOF_RUNS[1])
}
