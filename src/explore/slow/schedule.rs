//! What to run next. It reads no clock and runs nothing, so any times can be played through it.
use super::pool::{Descent, Entry, Pool, Reference, Timing};
use super::sources::{Founder, Order};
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
    /// The openers; then fresh boards, and changes to the best of each origin, which may yet lead.
    Explore,
    /// Changes to the slowest boards.
    Climb,
    /// Another run of a leader.
    Doubt,
}

/// Shares of the time, not of the runs, so that slow leaders do not starve the rest.
const SHARES: [(Purpose, f64); 4] = [
    (Purpose::Reference, 0.1),
    (Purpose::Explore, 0.3),
    (Purpose::Climb, 0.5),
    (Purpose::Doubt, 0.1),
];

pub struct Assignment<B: Hunt> {
    pub purpose: Purpose,
    pub order: Order<B>,
    pub descent: Descent,
    /// For making the board.
    pub random: Random,
}

pub struct Schedule<B: Hunt> {
    pub pool: Pool<B>,
    pub reference: Reference,
    /// The new boards that have been ordered.
    pub boards: u64,
    openers: vec::IntoIter<Founder<B>>,
    random_boards: u64,
    /// Seconds, by purpose.
    spent: [f64; 4],
    random: Random,
}

impl<B: Hunt> Schedule<B> {
    pub fn new(openers: Vec<Founder<B>>, top: usize, seed: u64) -> Self {
        Self {
            pool: Pool::new(top),
            reference: Reference::default(),
            boards: 0,
            openers: openers.into_iter(),
            random_boards: 0,
            spent: [0.0; 4],
            // The random boards have the streams from 0 up.
            random: Random::new(seed, u64::MAX),
        }
    }

    pub fn next_job(&mut self) -> Assignment<B> {
        // With many to print, nearly every board is a leader at first, and proofs can wait.
        if let Some(rank) = self.unproved().filter(|&rank| rank == 0 || self.openers.len() == 0) {
            return self.run_again(rank);
        }
        match self.neediest() {
            Purpose::Reference => {
                self.random_boards += 1;
                self.fresh(Purpose::Reference, Founder::random(self.random_boards - 1))
            }
            Purpose::Explore => self.explore(),
            Purpose::Climb => {
                let rank = self.high_rank();
                self.change(Purpose::Climb, rank)
            }
            Purpose::Doubt => {
                let leaders = self.pool.leaders();
                let rank = leaders[self.random.below(leaders.len())];
                self.run_again(rank)
            }
        }
    }

    /// For the end of a hunt, where one stalled run must not unseat the true leader.
    pub fn last_proof(&mut self) -> Option<Assignment<B>> {
        self.unproved().filter(|&rank| rank == 0).map(|rank| self.run_again(rank))
    }

    /// The rank of the first leader that has had too few runs to be believed.
    fn unproved(&self) -> Option<usize> {
        self.pool.leaders().into_iter().find(|&rank| {
            let entry = &self.pool.entries[rank];
            entry.ordered < runs_to_believe(entry)
        })
    }

    /// The purpose that is furthest behind its share.
    fn neediest(&self) -> Purpose {
        if self.random_boards > 0 && self.pool.entries.is_empty() {
            return Purpose::Explore;
        }
        let is_opening = self.openers.len() > 0 || self.pool.entries.is_empty();
        let open = if is_opening { &SHARES[..2] } else { &SHARES };
        let used = |&(purpose, share): &(Purpose, f64)| self.spent[purpose as usize] / share;
        open.iter()
            .min_by(|one, other| used(one).total_cmp(&used(other)))
            .expect("there are some")
            .0
    }

    fn explore(&mut self) -> Assignment<B> {
        if let Some(opener) = self.openers.next() {
            return self.fresh(Purpose::Explore, opener);
        }
        let champions = self.pool.champions();
        if champions.is_empty() || self.random.chance(0.15) {
            let profile = self.random.below(B::Profile::value_variants().len());
            return self.fresh(Purpose::Explore, Founder::of_profile(profile));
        }
        let rank = champions[self.random.below(champions.len())];
        self.change(Purpose::Explore, rank)
    }

    /// The first half of the time, the second a quarter, and so on.
    fn high_rank(&mut self) -> usize {
        (1..self.pool.entries.len()).take_while(|_| self.random.chance(0.5)).count()
    }

    fn fresh(&mut self, purpose: Purpose, Founder { origin, order }: Founder<B>) -> Assignment<B> {
        self.boards += 1;
        self.job(purpose, order, Descent { origin, idea: None })
    }

    fn change(&mut self, purpose: Purpose, rank: usize) -> Assignment<B> {
        self.boards += 1;
        let new_idea = self.draw_seed();
        let entries = &self.pool.entries;
        let Entry { board, descent, .. } = &entries[rank];
        let idea = descent.idea.filter(|_| self.random.chance(MOMENTUM)).unwrap_or(new_idea);
        let donor = entries[self.random.below(entries.len())].board.clone();
        let order = Order::Changed { parent: board.clone(), donor, idea };
        self.job(purpose, order, Descent { idea: Some(idea), ..*descent })
    }

    fn run_again(&mut self, rank: usize) -> Assignment<B> {
        let entry = &mut self.pool.entries[rank];
        entry.ordered += 1;
        let order = Order::Given(entry.board.clone());
        let descent = entry.descent;
        self.job(Purpose::Doubt, order, descent)
    }

    fn job(&mut self, purpose: Purpose, order: Order<B>, descent: Descent) -> Assignment<B> {
        Assignment { purpose, order, descent, random: Random::new(self.draw_seed(), 0) }
    }

    fn draw_seed(&mut self) -> u64 {
        self.random.below(1 << 30) as u64
    }

    /// Counts the time that a job took, making its board included.
    pub fn charge(&mut self, purpose: Purpose, seconds: f64) {
        self.spent[purpose as usize] += seconds;
    }

    pub fn record(&mut self, purpose: Purpose, board: B, descent: Descent, timing: Timing) {
        if purpose == Purpose::Reference {
            self.reference.add(timing);
        }
        self.pool.record(board, descent, timing);
    }

    /// Whether `count` leaders have each had to be stopped twice, so that none can be outdone.
    pub fn has_endless(&self, count: usize) -> bool {
        self.pool.leading().filter(|entry| !entry.time().finished && entry.runs() > 1).count()
            == count
    }
}

fn runs_to_believe<B: Hunt>(entry: &Entry<B>) -> usize {
    ((PROOF_SECONDS / entry.time().seconds) as usize).clamp(PROOF_RUNS[0], PROOF_RUNS[1])
}
