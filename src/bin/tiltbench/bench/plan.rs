//! What to run: the workloads, and the contestants on each.

use super::record::{Contestant, Role};
use crate::flags::search::{EngineFlag, KernelFlag, SplitFlag, Techniques};
use crate::flags::values::Size;
use crate::generate::{Profile, Recipe};
use crate::problem::{Name, value_name};
use std::path::PathBuf;
use tiltbench::Depth;

#[derive(Clone)]
pub enum Source {
    Generated { recipe: Recipe, count: u64 },
    File(PathBuf),
}

#[derive(Clone)]
pub struct Job {
    pub title: Option<&'static str>,
    pub puzzle: Name,
    pub depth: Depth,
    /// Whether to count states, not to solve.
    pub counts: bool,
    pub source: Source,
}

/// The workloads of a bare `bench`.
pub fn standard() -> Vec<Job> {
    let job = |title, puzzle, side, depth, count, density| {
        let recipe = Recipe { density, ..Recipe::new(puzzle, Size::square(side), depth) };
        Job {
            title: Some(title),
            puzzle,
            depth,
            counts: false,
            source: Source::Generated { recipe, count },
        }
    };
    vec![
        job("many small 2048 boards", Name::Tiles, 4, Depth::Moves(5), 4000, None),
        job("one deep 2048 board", Name::Tiles, 20, Depth::Moves(14), 1, None),
        job("many marble boards", Name::Marble, 10, Depth::Moves(10), 100_000, None),
        Job {
            counts: true,
            ..job("one large maze", Name::Marble, 192, Depth::Unlimited, 1, Some(0.1))
        },
    ]
}

/// About as many boards as the fast engine gets through in a tenth of a second.
pub fn usual_count(recipe: &Recipe, with_processes: bool) -> u64 {
    let cells = recipe.cells() as f64;
    let count = match recipe.depth {
        Some(depth) if recipe.puzzle.is_tiles() => {
            4e7 / cells.max(100.0) / 3f64.powf(depth.clamp(4, 30) as f64 - 0.5)
        }
        None if recipe.puzzle.is_tiles() => 1e4 / cells,
        _ if recipe.pieces[..2] == [1, 1] && cells <= 100.0 => 1e5,
        _ => 1e5 / cells / 4f64.powi(recipe.pieces[0] as i32 + recipe.pieces[1] as i32 - 2),
    };
    let rare = recipe.answer.is_some() || recipe.profile == Profile::Long;
    let most = if with_processes {
        20.0
    } else if rare {
        100.0
    } else {
        1e5
    };
    // One significant digit.
    let count = count.clamp(1.0, most) as u64;
    count - count % 10u64.pow(count.ilog10())
}

/// Who takes part.
pub struct Entrants {
    pub threads: Vec<usize>,
    pub splits: Vec<SplitFlag>,
    pub techniques: Techniques,
    pub ablate: bool,
    /// Other programs: each as it was typed, and in words.
    pub rivals: Vec<(String, Vec<String>)>,
    pub own_program: String,
}

impl Entrants {
    pub fn contestants(&self, job: &Job) -> Vec<Contestant> {
        let base = Contestant {
            name: String::new(),
            role: Role::Engine,
            threads: 1,
            split: SplitFlag::Auto,
            techniques: self.techniques,
            command: None,
        };
        let entrant = |name: &str, role, techniques| Contestant {
            name: name.into(),
            role,
            techniques,
            ..base.clone()
        };
        let mut all = Vec::new();
        if self.techniques.engine == EngineFlag::Fast {
            all.push(entrant(
                "naive",
                Role::Naive,
                Techniques { engine: EngineFlag::Naive, ..self.techniques },
            ));
        }
        if self.ablate && job.puzzle.is_tiles() {
            let scalar = Techniques { kernel: KernelFlag::Scalar, ..self.techniques };
            all.push(entrant("+ pruning", Role::Ablation, Techniques { no_memo: true, ..scalar }));
            all.push(entrant("+ table", Role::Ablation, scalar));
        }
        let engine = value_name(&self.techniques.engine);
        for &threads in &self.threads {
            if threads == 1 {
                all.push(entrant(&format!("{engine} sequential"), Role::Engine, self.techniques));
                continue;
            }
            for &split in &self.splits {
                let suffix = if split == SplitFlag::Auto {
                    String::new()
                } else {
                    format!(", {}", value_name(&split))
                };
                all.push(Contestant {
                    name: format!("{engine} {threads} threads{suffix}"),
                    threads,
                    split,
                    ..base.clone()
                });
            }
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
            all.push(self.own_process(job, &base));
        }
        let rival = |(name, words): &(String, Vec<String>)| Contestant {
            command: Some(words.clone()),
            ..entrant(name, Role::OtherProcess, self.techniques)
        };
        all.extend(self.rivals.iter().map(rival));
        all
    }

    fn own_process(&self, job: &Job, base: &Contestant) -> Contestant {
        let threads = self.threads.iter().copied().max().unwrap_or(1);
        let techniques = self.techniques;
        let engine = value_name(&techniques.engine);
        let kernel = value_name(&techniques.kernel);
        let flags = format!(
            "solve {} --depth {} --threads {threads} --engine {engine} --kernel {kernel}",
            job.puzzle, job.depth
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
