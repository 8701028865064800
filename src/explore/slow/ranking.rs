//! The slowest boards so far, with their times.

use crate::explore::{Hunt, varied};
use crate::game::Word;
use crate::game::{Canvas, Game};
use clap::ValueEnum;
use std::collections::HashSet;

/// A board's time is the median of this many of its latest runs, so that a spell in which the whole
/// machine was slow is forgotten.
const KEPT_RUNS: usize = 9;
/// The boards that are kept beyond those to be printed, and the best of each origin.
const SPARE: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub seconds: f64,
    /// False if the run was stopped, so that the true time is longer.
    pub finished: bool,
}

/// The kind of board from which another was bred.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    HardestKnown,
    OneValue,
    /// By its number.
    Profile(usize),
}

impl Origin {
    pub fn name<B: Game>(self) -> String {
        match self {
            Self::HardestKnown => "hardest-known".into(),
            Self::OneValue => "one-value".into(),
            Self::Profile(number) => B::Profile::value_variants()[number].word(),
        }
    }
}

/// How a board came about.
#[derive(Clone, Copy)]
pub struct Ancestry {
    pub origin: Origin,
    /// That of the last change.
    pub change_seed: Option<u64>,
}

#[derive(Clone)]
pub struct Ranked<B: Game> {
    pub board: B,
    pub ancestry: Ancestry,
    /// The runs that have been started, finished or not.
    pub started: usize,
    canvas: Canvas<B::Cell>,
    timings: Vec<Timing>,
    time: Timing,
}

impl<B: Game> Ranked<B> {
    pub fn time(&self) -> Timing {
        self.time
    }

    pub fn runs(&self) -> usize {
        self.timings.len()
    }

    pub fn add(&mut self, timing: Timing) {
        if self.timings.len() == KEPT_RUNS {
            self.timings.remove(0);
        }
        self.timings.push(timing);
        let mut sorted = self.timings.clone();
        sorted.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        // Noise only ever adds time, so of two in the middle the shorter is believed.
        self.time = sorted[(sorted.len() - 1) / 2];
    }

    /// Its time stands until the next run, which starts the count again.
    pub fn forget_runs(&mut self) {
        self.timings.clear();
    }
}

/// Slowest first.
pub struct Ranking<B: Game> {
    top: usize,
    pub entries: Vec<Ranked<B>>,
}

impl<B: Hunt> Ranking<B> {
    pub fn new(top: usize) -> Self {
        Self { top, entries: Vec::new() }
    }

    pub fn contains(&self, board: &B) -> bool {
        self.entries.iter().any(|entry| entry.board == *board)
    }

    pub fn record(&mut self, board: B, ancestry: Ancestry, time: Timing) {
        let mut entry = match self.entries.iter().position(|entry| entry.board == board) {
            Some(rank) => self.entries.remove(rank),
            None => {
                let canvas = board.canvas();
                Ranked { board, ancestry, started: 1, canvas, timings: Vec::new(), time }
            }
        };
        entry.add(time);
        let rank = self.entries.partition_point(|other| other.time.seconds >= entry.time.seconds);
        self.entries.insert(rank, entry);

        let leaders = self.leaders();
        let mut origins = HashSet::new();
        let mut ranks = 0..;
        self.entries.retain(|entry| {
            let is_high =
                ranks.next().is_some_and(|rank| rank < self.top + SPARE || leaders.contains(&rank));
            origins.insert(entry.ancestry.origin) || is_high
        });
    }

    /// The ranks of the boards to print, which [differ](varied).
    pub fn leaders(&self) -> Vec<usize> {
        let ranked =
            varied::pick::<B, _>(self.entries.iter().zip(0..), self.top, |it| &it.0.canvas);
        ranked.into_iter().map(|(_, rank)| rank).collect()
    }

    pub fn leading(&self) -> impl Iterator<Item = &Ranked<B>> {
        self.leaders().into_iter().map(|rank| &self.entries[rank])
    }

    /// The ranks of the slowest board of each origin.
    pub fn best_of_origins(&self) -> Vec<usize> {
        let mut origins = HashSet::new();
        let is_first = |&rank: &usize| origins.insert(self.entries[rank].ancestry.origin);
        (0..self.entries.len()).filter(is_first).collect()
    }
}

/// The times of random boards.
#[derive(Clone, Copy, Default)]
pub struct Reference {
    pub boards: u64,
    seconds: f64,
    stopped: bool,
}

impl Reference {
    pub fn add(&mut self, timing: Timing) {
        self.boards += 1;
        self.seconds += timing.seconds;
        self.stopped |= !timing.finished;
    }

    pub fn mean(self) -> Option<Timing> {
        let mean = Timing { seconds: self.seconds / self.boards as f64, finished: !self.stopped };
        (self.boards > 0).then_some(mean)
    }
}
