//! The variants to measure: the lists of engines, threads, splits and techniques, crossed.

use super::names;
use super::record::{Role, Variant};
use crate::game::Word;
use crate::game::workload::{Task, WorkloadPlan};
use crate::programs::Program;
use crate::{Depth, Engine, Split};
use std::ffi::OsString;
use tiltbench_engine::search::Techniques;

const OWN_PROGRAM: &str = "tiltbench solve";
/// The characters of a program's name that tables and charts have room for.
const NAME_WIDTH: usize = 24;

/// A program of `--against`.
pub struct OtherProgram {
    /// As it was given.
    pub name: String,
    pub short_name: String,
    pub program: Program,
}

impl OtherProgram {
    pub fn all(programs: Vec<(String, Program)>) -> Vec<Self> {
        let names = programs.iter().map(|(name, _)| name.as_str());
        let short_names = names::shortened(&Vec::from_iter(names), NAME_WIDTH);
        let other = |((name, program), mut short_name): (_, String)| {
            short_name.extend((short_name == OWN_PROGRAM).then_some(" (given)"));
            Self { name, short_name, program }
        };
        programs.into_iter().zip(short_names).map(other).collect()
    }
}

pub struct Variants {
    /// In rising order.
    pub threads: Vec<usize>,
    /// The user listed them, so each program is measured on each.
    pub lists_threads: bool,
    pub splits: Vec<Split>,
    /// Never empty. They go by engine, and then by memoization, which is on first, and table size.
    pub techniques: Vec<Techniques>,
    pub ablate: bool,
    pub programs: Vec<OtherProgram>,
    pub own_program: OsString,
}

/// The steps from the naive engine, each named for what it adds. The last is the whole fast engine.
pub type Ablation = Vec<(&'static str, Techniques)>;

/// The name of the search that a variant runs, and whether that reads the setting of memoization.
pub type SearchOf<'a> = &'a dyn Fn(&Variant) -> (String, bool);

impl Variants {
    pub fn of(
        &self,
        plan: &WorkloadPlan,
        mut ablation: Ablation,
        search_of: SearchOf,
    ) -> Vec<Variant> {
        let last_step = ablation.pop().filter(|_| self.ablate).map(|(name, _)| name.into());
        let step = |name: &str, role, techniques| Variant {
            step: self.ablate.then(|| name.into()),
            ..Variant::new(name, role, techniques)
        };
        let mut all = Vec::new();
        if self.runs_naive(plan) {
            // The naive count keeps a visited set, and the naive solve keeps nothing.
            let memo = plan.task == Task::Count;
            let naive = Techniques { engine: Engine::Naive, memo, ..Techniques::ALL };
            all.push(step("naive", Role::Naive, naive));
        }
        let steps = ablation.into_iter().filter(|_| self.ablate);
        all.extend(steps.map(|(name, techniques)| step(name, Role::Ablation, techniques)));

        let first_engine = all.len();
        let mut last_engine = None;
        for techniques in self.techniques_for(plan) {
            // The rows without memoization are slow, and copies of them would double the run.
            let is_first = last_engine.replace(techniques.engine) != Some(techniques.engine);
            for &threads in &self.threads {
                all.extend(self.engines(threads, techniques));
                if threads > 1 && self.threads[0] == 1 && (is_first || techniques.memo) {
                    let copies = Variant { threads, ..Variant::new("", Role::Ceiling, techniques) };
                    let engine = (techniques.engine != self.techniques[0].engine)
                        .then(|| format!(", {}", techniques.engine.word()));
                    let suffix = engine.unwrap_or_default() + &copies.suffix(false);
                    all.push(Variant {
                        name: format!("{threads} independent copies{suffix}"),
                        ..copies
                    });
                }
            }
        }
        all[first_engine].step = last_step;
        let mut all = without_repeats(all, plan.task, search_of);
        all.extend(self.processes(plan));
        all
    }

    /// `tiltbench solve` and the other programs, and then the start-up of each.
    fn processes(&self, plan: &WorkloadPlan) -> Vec<Variant> {
        let process = |name: &str, short_name: &str, role, words: &[OsString]| Variant {
            command: Some(words.iter().map(|word| word.to_string_lossy().into_owned()).collect()),
            program: Some(short_name.into()),
            ..Variant::new(name, role, self.techniques[0])
        };
        let has_curve = |name: &str| {
            self.threads.len() > 1 && (self.lists_threads || name.contains("{threads}"))
        };
        let others = self.programs.iter().map(|OtherProgram { name, short_name, program }| {
            (process(name, short_name, Role::OtherProcess, &program.command), has_curve(name))
        });
        let own = process(OWN_PROGRAM, OWN_PROGRAM, Role::OwnProcess, &self.own_command(plan));
        let own = others.clone().map(|(_, has_curve)| has_curve).max().map(|any| (own, any));
        let mut rows = Vec::new();
        let mut start_ups = Vec::new();
        for (variant, has_curve) in own.into_iter().chain(others) {
            let counts = if has_curve { &self.threads[..] } else { &[self.most_threads()] };
            for &threads in counts {
                let mut row = Variant { threads, ..variant.clone() };
                row.name.extend(has_curve.then_some(row.threads_suffix()));
                rows.push(row);
            }
            let name = format!("start-up of {}", variant.name);
            start_ups.push(Variant { name, role: Role::StartUp, ..variant });
        }
        [rows, start_ups].concat()
    }

    /// The naive engine needs minutes for any standard workload, and never ends without a depth
    /// limit. Where memoization or engines are compared, their own rows are the baseline instead.
    fn runs_naive(&self, plan: &WorkloadPlan) -> bool {
        let is_endless = plan.task == Task::Solve && plan.depth == Depth::Unlimited;
        self.techniques.iter().all(|it| it.engine == Engine::Fast)
            && plan.standard.is_none()
            && !is_endless
            && !self.compares_memo()
    }

    pub fn compares_memo(&self) -> bool {
        self.techniques.iter().any(|it| it.memo != self.techniques[0].memo)
    }

    /// A count cannot do without its visited set, so among the standard workloads it keeps it.
    pub fn techniques_for(&self, plan: &WorkloadPlan) -> Vec<Techniques> {
        let actual = |&it: &Techniques| match plan.task {
            Task::Solve => Techniques { memo: !it.needs_depth_limit(), ..it },
            Task::Count => Techniques { memo: true, table_size: None, ..it },
        };
        let mut all = Vec::from_iter(self.techniques.iter().map(actual));
        all.dedup();
        all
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
        let mut flags = format!("solve {} --depth {{depth}} --threads {{threads}}", plan.puzzle);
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

/// Names each variant's search, and leaves out one that differs from an earlier one only in what
/// their search ignores.
fn without_repeats(all: Vec<Variant>, task: Task, search_of: SearchOf) -> Vec<Variant> {
    let mut kept = Vec::<Variant>::new();
    for mut variant in all {
        let (search, reads_memo) = search_of(&variant);
        let mut switched = variant.clone();
        switched.techniques.memo ^= true;
        variant.ignores_memo = task == Task::Solve
            && variant.techniques.engine != Engine::Naive
            && !reads_memo
            && search_of(&switched).0 == search;
        variant.search = Some(search);
        let essence = |it: &Variant| (it.role, it.threads, it.split, it.search.clone());
        if !variant.ignores_memo || kept.iter().all(|other| essence(other) != essence(&variant)) {
            kept.push(variant);
        }
    }
    kept
}
