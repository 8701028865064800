//! Simulated annealing over boards. Profiles use it, so its rule for keeping a change is fixed.
//! All that may be tuned belongs to a [`Landscape`].

use crate::game::{Canvas, Game};
use crate::{Random, SearchError};

type CanvasOf<L> = Canvas<<<L as Landscape>::Board as Game>::Cell>;

/// Boards, the small changes between them, and a score to raise.
pub trait Landscape {
    type Board: Game;

    fn start(&mut self, random: &mut Random) -> CanvasOf<Self>;

    fn mutate(&mut self, canvas: &mut CanvasOf<Self>, random: &mut Random);

    /// It may also rearrange the board, if that raises the score.
    fn score(&mut self, canvas: &mut CanvasOf<Self>) -> Result<u64, SearchError>;

    /// The loss that is accepted about one time in three, as `progress` goes from 0 to 1.
    fn temperature(&self, score: u64, progress: f64) -> f64;

    /// What it has learnt on the way that bears on later scores.
    fn notes(&self) -> Vec<u64> {
        Vec::new()
    }

    fn restore(&mut self, _notes: &[u64]) {}
}

pub struct Walk<L: Landscape> {
    landscape: L,
    here: CanvasOf<L>,
    trial: CanvasOf<L>,
    score: u64,
}

impl<L: Landscape> Walk<L> {
    pub fn new(mut landscape: L, random: &mut Random) -> Result<Self, SearchError> {
        let mut here = landscape.start(random);
        let score = landscape.score(&mut here)?;
        Ok(Self { landscape, trial: here.clone(), here, score })
    }

    pub fn resume(mut landscape: L, here: CanvasOf<L>, score: u64, notes: &[u64]) -> Self {
        landscape.restore(notes);
        Self { landscape, trial: here.clone(), here, score }
    }

    pub fn notes(&self) -> Vec<u64> {
        self.landscape.notes()
    }

    pub fn score(&self) -> u64 {
        self.score
    }

    pub fn canvas(&self) -> &CanvasOf<L> {
        &self.here
    }

    /// Tries one change, and says whether it was kept. After an error the walk is where it was.
    pub fn step(&mut self, progress: f64, random: &mut Random) -> Result<bool, SearchError> {
        self.trial.cells.copy_from_slice(&self.here.cells);
        self.landscape.mutate(&mut self.trial, random);
        let score = self.landscape.score(&mut self.trial)?;
        let loss = self.score.saturating_sub(score) as f64
            / self.landscape.temperature(self.score, progress);
        let kept = score >= self.score || random.chance(decay(loss));
        if kept {
            std::mem::swap(&mut self.here, &mut self.trial);
            self.score = score;
        }
        Ok(kept)
    }
}

/// Nearly `e^-x`, by arithmetic alone, which unlike `exp` rounds the same on every machine.
fn decay(x: f64) -> f64 {
    (0..8).fold((1.0 - x / 256.0).max(0.0), |power, _| power * power)
}
