//! What to run: the workloads, and the contestants on each.

use super::record::{Contestant, Role};
use crate::generate::{Generate, Recipe};
use crate::problem::{Named, Problem, Size, Techniques};
use crate::{Depth, Engine, Split};
use std::path::PathBuf;

#[derive(Clone)]
pub enum Source {
    Generated {
        recipe: Recipe,
        count: u64,
    },
    /// Boards that the caller reads.
    File(PathBuf),
}

#[derive(Clone)]
pub struct WorkloadPlan {
    pub title: Option<&'static str>,
    pub puzzle: Problem,
    pub depth: Depth,
    /// Whether to count states, not to solve.
    pub counts: bool,
    pub source: Source,
}

/// What the benchmark needs of a puzzle.
pub trait Benchmarked: Generate {
    /// What the fast engine adds to the last of the [`ablations`](Self::ablations).
    const LAST_STEP: &str;

    /// Its workloads in the standard set.
    fn standard() -> Vec<WorkloadPlan>;

    /// The steps between the naive engine and the whole fast one.
    fn ablations(whole: Techniques) -> Vec<(&'static str, Techniques)>;

    /// About as many boards as the fast engine gets through in a tenth of a second.
    fn boards_in_a_sample(recipe: &Recipe) -> f64;

    /// Whether the recipe's boards are found by a search.
    fn is_rare(recipe: &Recipe) -> bool {
        recipe.answer.is_some()
    }
}

impl WorkloadPlan {
    pub fn titled(
        title: &'static str,
        puzzle: Problem,
        side: usize,
        depth: Depth,
        count: u64,
        density: Option<f64>,
    ) -> Self {
        let recipe = Recipe { density, ..Recipe::new(puzzle, Size::square(side), depth) };
        Self {
            title: Some(title),
            puzzle,
            depth,
            counts: false,
            source: Source::Generated { recipe, count },
        }
    }
}

pub fn usual_count<B: Benchmarked>(recipe: &Recipe, with_processes: bool) -> u64 {
    let most = if with_processes {
        20.0
    } else if B::is_rare(recipe) {
        100.0
    } else {
        1e5
    };
    // One significant digit.
    let count = B::boards_in_a_sample(recipe).clamp(1.0, most) as u64;
    count - count % 10u64.pow(count.ilog10())
}

/// Who takes part.
pub struct Entrants {
    pub threads: Vec<usize>,
    pub splits: Vec<Split>,
    pub techniques: Techniques,
    pub ablate: bool,
    /// Other programs: each as it was typed, and in words.
    pub rivals: Vec<(String, Vec<String>)>,
    pub own_program: String,
}

impl Entrants {
    pub fn contestants<B: Benchmarked>(&self, plan: &WorkloadPlan) -> Vec<Contestant> {
        let base = Contestant {
            name: String::new(),
            role: Role::Engine,
            threads: 1,
            split: Split::Auto,
            techniques: self.techniques,
            command: None,
            step: None,
        };
        let entrant = |name: &str, role, techniques| Contestant {
            name: name.into(),
            role,
            techniques,
            ..base.clone()
        };
        let mut all = Vec::new();
        if self.techniques.engine == Engine::Fast {
            all.push(entrant(
                "naive",
                Role::Naive,
                Techniques { engine: Engine::Naive, ..self.techniques },
            ));
        }
        let steps = B::ablations(self.techniques).into_iter().filter(|_| self.ablate);
        all.extend(steps.map(|(name, techniques)| entrant(name, Role::Ablation, techniques)));
        all.iter_mut().for_each(|entrant| entrant.step = self.ablate.then(|| entrant.name.clone()));
        let engine = |threads, split| {
            let step = (self.ablate && threads == 1).then(|| B::LAST_STEP.into());
            let unnamed = Contestant { threads, split, step, ..base.clone() };
            Contestant {
                name: format!("{} {}", self.techniques.engine.word(), unnamed.sharing()),
                ..unnamed
            }
        };
        for &threads in &self.threads {
            if threads == 1 {
                all.push(engine(1, Split::Auto));
                continue;
            }
            all.extend(self.splits.iter().map(|&split| engine(threads, split)));
            if self.threads.contains(&1) {
                all.push(Contestant {
                    name: format!("{threads} independent copies"),
                    role: Role::Ceiling,
                    threads,
                    ..base.clone()
                });
            }
        }
        if !self.rivals.is_empty() {
            all.push(self.own_process(plan, &base));
        }
        let rival = |(name, words): &(String, Vec<String>)| Contestant {
            command: Some(words.clone()),
            ..entrant(name, Role::OtherProcess, self.techniques)
        };
        all.extend(self.rivals.iter().map(rival));
        all
    }

    fn own_process(&self, plan: &WorkloadPlan, base: &Contestant) -> Contestant {
        let threads = self.threads.iter().copied().max().unwrap_or(1);
        let techniques = self.techniques;
        let engine = techniques.engine.word();
        let kernel = techniques.kernel.word();
        let flags = format!(
            "solve {} --depth {} --threads {threads} --engine {engine} --kernel {kernel}",
            plan.puzzle, plan.depth
        );
        let switches = [(techniques.no_memo, "--no-memo"), (techniques.no_prune, "--no-prune")];
        let words = flags
            .split(' ')
            .chain(switches.into_iter().filter(|&(on, _)| on).map(|(_, flag)| flag));
        let command =
            std::iter::once(self.own_program.as_str()).chain(words).map(str::to_owned).collect();
        Contestant {
            name: "tiltbench solve".into(),
            role: Role::OwnProcess,
            threads,
            command: Some(command),
            ..base.clone()
        }
    }
}
