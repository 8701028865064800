//! Who takes part in a workload.
use super::record::{Contestant, Role};
use crate::game::Game;
use crate::game::Word;
use crate::game::workload::WorkloadPlan;
use crate::judge::toolchain::Program;
use crate::{Engine, Split};
use std::ffi::OsString;
use tiltbench_engine::search::Techniques;

/// Another program, under the name by which it was given.
pub struct Rival {
    pub name: String,
    pub program: Program,
}

pub struct Entrants {
    pub threads: Vec<usize>,
    pub splits: Vec<Split>,
    /// Never empty. They differ only in the size of the table.
    pub techniques: Vec<Techniques>,
    pub ablate: bool,
    pub rivals: Vec<Rival>,
    pub own_program: OsString,
}

impl Entrants {
    pub fn contestants<B: Game>(&self, plan: &WorkloadPlan) -> Vec<Contestant> {
        let mut all = self.steps::<B>(plan);
        let first_engine = all.len();
        all.extend(self.techniques.iter().flat_map(|&techniques| self.engines(techniques)));
        all[first_engine].step = self.ablate.then(|| B::LAST_STEP.into());
        if !self.rivals.is_empty() {
            all.push(self.own_process(plan));
        }
        all.extend(self.rivals.iter().map(|rival| Contestant {
            command: Some(texts(&rival.program.command)),
            ..Contestant::new(&rival.name, Role::OtherProcess, self.techniques[0])
        }));
        all
    }

    /// The naive engine and, in an ablation, the steps from it to the fast one.
    fn steps<B: Game>(&self, plan: &WorkloadPlan) -> Vec<Contestant> {
        let whole = self.techniques[0];
        let step = |name: &str, role, techniques| Contestant {
            step: self.ablate.then(|| name.into()),
            ..Contestant::new(name, role, techniques)
        };
        let mut steps = Vec::new();
        if whole.engine == Engine::Fast {
            let naive = Techniques { engine: Engine::Naive, table_size: None, ..whole };
            steps.push(step("naive", Role::Naive, naive));
        }
        if self.ablate {
            let ablations = B::ablations(whole, plan.task).into_iter();
            steps
                .extend(ablations.map(|(name, techniques)| step(name, Role::Ablation, techniques)));
        }
        steps
    }

    /// The engine on each number of threads, with the ceilings.
    fn engines(&self, techniques: Techniques) -> Vec<Contestant> {
        let engine = |threads, split| {
            let unnamed =
                Contestant { threads, split, ..Contestant::new("", Role::Engine, techniques) };
            Contestant {
                name: format!("{} {}", techniques.engine.word(), unnamed.sharing()),
                ..unnamed
            }
        };
        let mut all = Vec::new();
        for &threads in &self.threads {
            if threads == 1 {
                all.push(engine(1, Split::Auto));
                continue;
            }
            all.extend(self.splits.iter().map(|&split| engine(threads, split)));
            if self.threads.contains(&1) {
                let copies =
                    Contestant { threads, ..Contestant::new("", Role::Ceiling, techniques) };
                let name = format!("{threads} independent copies{}", copies.suffix());
                all.push(Contestant { name, ..copies });
            }
        }
        all
    }

    fn own_process(&self, plan: &WorkloadPlan) -> Contestant {
        Contestant {
            threads: self.most_threads(),
            command: Some(texts(&self.own_command(plan))),
            ..Contestant::new("tiltbench solve", Role::OwnProcess, self.techniques[0])
        }
    }

    pub fn own_command(&self, plan: &WorkloadPlan) -> Vec<OsString> {
        let techniques = self.techniques[0];
        let mut flags = format!(
            "solve {} --depth {} --threads {} --engine {} --kernel {}",
            plan.puzzle,
            plan.depth,
            self.most_threads(),
            techniques.engine.word(),
            techniques.kernel.word()
        );
        flags.extend((!techniques.memo).then_some(" --no-memo"));
        flags.extend((!techniques.prune).then_some(" --no-prune"));
        flags.extend(techniques.table_size.map(|bytes| format!(" --table-size {bytes}")));
        std::iter::once(self.own_program.clone()).chain(flags.split(' ').map(Into::into)).collect()
    }

    pub fn most_threads(&self) -> usize {
        self.threads.iter().copied().max().unwrap_or(1)
    }
}

fn texts(words: &[OsString]) -> Vec<String> {
    words.iter().map(|word| word.to_string_lossy().into_owned()).collect()
}
