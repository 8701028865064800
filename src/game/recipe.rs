use crate::game::{Game, Problem, Size, Word};
use crate::system::failure::{Failure, Outcome, refuse};
use crate::{Depth, Options, Random, SearchError};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
use tiltbench_engine::search::Resources;

/// Everything besides the seed and the index that decides a board. Each puzzle reads the settings
/// that it has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub puzzle: String,
    pub size: Size,
    /// `None` for no limit.
    pub depth: Option<u64>,
    pub profile: String,
    pub answer: Option<i64>,
    /// The share of tiles, or of walls.
    pub density: Option<f64>,
    pub min_tile: Option<u64>,
    pub max_tile: Option<u64>,
    /// Reds, blues and holes.
    pub pieces: [usize; 3],
}

impl Recipe {
    pub fn new(problem: Problem, size: Size, depth: Depth) -> Self {
        let depth = depth.moves();
        Self {
            puzzle: problem.name.into(),
            size,
            depth,
            profile: "uniform".into(),
            answer: None,
            density: None,
            min_tile: None,
            max_tile: None,
            pieces: [1; 3],
        }
    }

    pub fn depth(&self) -> Depth {
        self.depth.map_or(Depth::Unlimited, Depth::Moves)
    }

    pub fn cells(&self) -> usize {
        self.size.cells()
    }

    pub fn with_profile(self, profile: impl Word) -> Self {
        Self { profile: profile.word(), ..self }
    }

    /// For each board, [`Profiles::of`] is much quicker.
    pub fn profile<P: Word>(&self) -> P {
        P::from_word(&self.profile).expect("the recipe was checked")
    }

    pub fn check<B: Game>(&self, problem: Problem) -> Outcome {
        if B::Profile::from_word(&self.profile).is_none() {
            return refuse(format_args!("the profile {} is for the other puzzle", self.profile));
        }
        if problem.is_judged() && self.size.rows.max(self.size.cols) > B::LARGEST.rows {
            return self.past_limits::<B>(&format!("boards up to {}", B::LARGEST));
        }
        B::check(self, problem)
    }

    pub fn past_limits<B: Game>(&self, limit: &str) -> Outcome {
        refuse(format_args!(
            "problem {} has only {limit}\n  help: name the puzzle `{}` for other boards",
            self.puzzle,
            B::PROBLEMS[0]
        ))
    }

    /// Board number `index` of a seed.
    #[inline]
    pub fn board<B: Game>(
        &self,
        seed: u64,
        index: u64,
        resources: &Resources,
    ) -> Result<Option<B>, SearchError> {
        B::generate(self, &mut Random::new(seed, index), resources)
    }

    /// Appends the boards with these numbers, up to the first that is not found or is stopped.
    pub fn boards<B: Game>(
        &self,
        seed: u64,
        indices: &[u64],
        resources: &Resources,
        boards: &mut Vec<B>,
    ) -> Result<(), SearchError> {
        resources.check()?;
        for &index in indices {
            let Some(board) = self.board(seed, index, resources)? else { break };
            boards.push(board);
        }
        Ok(())
    }

    /// About the bytes that one board takes, with its text.
    pub fn board_bytes<B: Game>(&self) -> usize {
        self.cells() * (B::CELL_BYTES + 1)
    }

    pub fn description(&self) -> String {
        let answer =
            self.answer.map_or(String::new(), |answer| format!(" with the answer {answer}"));
        format!("{} board of the profile {}{answer}", self.size, self.profile)
    }

    pub fn found_none(&self, index: u64) -> Failure {
        Failure::Budget(format!(
            "found no {} (board number {index})\n  help: there may be none; try another --size",
            self.description()
        ))
    }
}

/// A puzzle's profiles with their words, which clap would spell out again for each board.
pub struct Profiles<P>(LazyLock<Vec<(String, P)>>);

impl<P: Word + Copy> Profiles<P> {
    pub const fn new() -> Self {
        Self(LazyLock::new(|| P::value_variants().iter().map(|it| (it.word(), *it)).collect()))
    }

    #[inline]
    pub fn of(&self, recipe: &Recipe) -> P {
        self.0.iter().find(|(word, _)| *word == recipe.profile).expect("the recipe was checked").1
    }
}

/// The options for the questions that making a board asks. A budget that runs out is an error,
/// never a reason to try another board.
pub fn one_thread(depth: Depth) -> Options {
    Options::new(depth).threads(1)
}
