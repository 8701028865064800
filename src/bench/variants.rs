//! The variants to measure: the lists of threads, splits and techniques, crossed.

use super::record::{Role, Variant};
use crate::game::Word;
use crate::game::workload::{Task, WorkloadPlan};
use crate::programs::Program;
use crate::{Depth, Engine, Split};
use std::ffi::OsString;
use tiltbench_engine::search::Techniques;

/// A program of `--against`, under the name by which it was given.
pub struct OtherProgram {
    pub name: String,
    pub program: Program,
}

pub struct Variants {
    /// In rising order.
    pub threads: Vec<usize>,
    pub splits: Vec<Split>,
    /// Never empty. They differ only in memoization, which is on first, and in the table's size.
    pub techniques: Vec<Techniques>,
    pub ablate: bool,
    pub programs: Vec<OtherProgram>,
    pub own_program: OsString,
}

/// The steps from the naive engine, each named for what it adds. The last is the whole fast engine.
pub type Ablation = Vec<(&'static str, Techniques)>;

impl Variants {
    pub fn of(&self, plan: &WorkloadPlan, mut ablation: Ablation) -> Vec<Variant> {
        let last_step = ablation.pop().filter(|_| self.ablate).map(|(name, _)| name.into());
        let whole = self.techniques[0];
        let step = |name: &str, role, techniques| Variant {
            step: self.ablate.then(|| name.into()),
            ..Variant::new(name, role, techniques)
        };
        let mut all = Vec::new();
        if self.runs_naive(plan) {
            let naive = Techniques { engine: Engine::Naive, table_size: None, ..whole };
            // The naive count keeps a visited set, and the naive solve keeps nothing.
            all.push(step(
                "naive",
                Role::Naive,
                Techniques { memo: plan.task == Task::Count, ..naive },
            ));
        }
        let can_end = |it: &Techniques| plan.depth != Depth::Unlimited || !it.needs_depth_limit();
        let steps = ablation.into_iter().filter(|(_, it)| self.ablate && can_end(it));
        all.extend(steps.map(|(name, techniques)| step(name, Role::Ablation, techniques)));

        let first_engine = all.len();
        for (number, techniques) in self.techniques_for(plan).into_iter().enumerate() {
            for &threads in &self.threads {
                all.extend(self.engines(threads, techniques));
                // The rows without memoization are slow, and copies of them would double the run.
                let has_ceiling = number == 0 || techniques.memo;
                if threads > 1 && self.threads[0] == 1 && has_ceiling {
                    let copies = Variant { threads, ..Variant::new("", Role::Ceiling, techniques) };
                    let name = format!("{threads} independent copies{}", copies.suffix(false));
                    all.push(Variant { name, ..copies });
                }
            }
        }
        all[first_engine].step = last_step;

        if !self.programs.is_empty() {
            all.push(Variant {
                threads: self.most_threads(),
                command: Some(texts(&self.own_command(plan))),
                ..Variant::new("tiltbench solve", Role::OwnProcess, whole)
            });
        }
        all.extend(self.programs.iter().map(|other| Variant {
            command: Some(texts(&other.program.command)),
            ..Variant::new(&other.name, Role::OtherProcess, whole)
        }));
        all
    }

    /// The naive engine needs minutes for any standard workload, and never ends without a depth
    /// limit. Where memoization is compared, the rows without it are the baseline instead.
    fn runs_naive(&self, plan: &WorkloadPlan) -> bool {
        let is_endless = plan.task == Task::Solve && plan.depth == Depth::Unlimited;
        self.techniques[0].engine == Engine::Fast
            && plan.standard.is_none()
            && !is_endless
            && !self.compares_memo()
    }

    pub fn compares_memo(&self) -> bool {
        self.techniques.iter().any(|it| it.memo != self.techniques[0].memo)
    }

    /// A count cannot do without its visited set, so among the standard workloads it keeps it.
    pub fn techniques_for(&self, plan: &WorkloadPlan) -> Vec<Techniques> {
        match plan.task {
            Task::Solve => {
                let actual = |&it: &Techniques| Techniques { memo: !it.needs_depth_limit(), ..it };
                self.techniques.iter().map(actual).collect()
            }
            Task::Count => vec![Techniques { memo: true, table_size: None, ..self.techniques[0] }],
        }
    }

    /// The engine on so many threads, with each split.
    pub fn engines(&self, threads: usize, techniques: Techniques) -> Vec<Variant> {
        let engine = |&split: &Split| {
            let unnamed = Variant { threads, split, ..Variant::new("", Role::Engine, techniques) };
            let count =
                if threads == 1 { "sequential".into() } else { format!("{threads} threads") };
            let suffix = unnamed.suffix(self.compares_memo());
            Variant { name: format!("{} {count}{suffix}", techniques.engine.word()), ..unnamed }
        };
        if threads == 1 { &[Split::Auto] } else { &self.splits[..] }.iter().map(engine).collect()
    }

    pub fn own_command(&self, plan: &WorkloadPlan) -> Vec<OsString> {
        let techniques = self.techniques[0];
        let threads = self.most_threads();
        let mut flags = format!("solve {} --depth {} --threads {threads}", plan.puzzle, plan.depth);
        let Techniques { engine, kernel, .. } = techniques;
        flags.extend(
            (engine != Techniques::ALL.engine).then(|| format!(" --engine {}", engine.word())),
        );
        flags.extend(
            (kernel != Techniques::ALL.kernel).then(|| format!(" --kernel {}", kernel.word())),
        );
        flags.extend((!techniques.memo).then_some(" --no-memo"));
        flags.extend((!techniques.prune).then_some(" --no-prune"));
        flags.extend(techniques.table_size.map(|bytes| format!(" --table-size {bytes}")));
        std::iter::once(self.own_program.clone()).chain(flags.split(' ').map(Into::into)).collect()
    }

    pub fn most_threads(&self) -> usize {
        self.threads[self.threads.len() - 1]
    }
}

fn texts(words: &[OsString]) -> Vec<String> {
    words.iter().map(|word| word.to_string_lossy().into_owned()).collect()
}
