//! From the flags to the workloads, the entrants and the settings.

use super::args::Args;
use crate::Split;
use crate::bench::entrants::{Entrants, Rival};
use crate::bench::run::{Effort, Settings};
use crate::cli::flags::boards::BoardFlags;
use crate::cli::flags::search::require_room_for_table;
use crate::cli::puzzles::{PUZZLES, Supported, for_puzzle};
use crate::cli::{output, reports};
use crate::game::require_end;
use crate::game::workload::{self, Class};
use crate::game::workload::{Source, Task, WorkloadPlan};
use crate::game::{Problem, Word};
use crate::judge::toolchain::{Program, Submission};
use crate::system::capacity;
use crate::system::capacity::cores;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::platform;
use crate::text::units;
use std::path::Path;
use std::time::Duration;
use tiltbench_engine::search::Techniques;

/// The time for the rounds of a standard workload. Only the small class gets more than the fewest.
const STANDARD_ROUNDS_TIME: Duration = Duration::from_millis(1200);

/// The time for the rounds of one workload: its share of the whole, within limits.
fn rounds_time(workloads: usize) -> Duration {
    Duration::from_secs((16 / workloads.max(1) as u64).clamp(3, 6))
}

fn distinct<T: Clone + PartialEq>(values: &[T]) -> Vec<T> {
    let is_first = |&(at, value): &(usize, &T)| !values[..at].contains(value);
    values.iter().enumerate().filter(is_first).map(|(_, value)| value.clone()).collect()
}

fn standard<B: Supported>(class: Class) -> Vec<WorkloadPlan> {
    B::standard(class)
}

impl Args {
    /// `None` unless the standard workloads run.
    pub fn class(&self) -> Option<Class> {
        self.puzzle.is_none().then(|| self.class.unwrap_or(Class::Medium))
    }

    /// Whether the run is the same work as on any other machine.
    pub fn earns_a_score(&self) -> bool {
        self.seed == workload::SEED
            && self.techniques.chosen() == Techniques::ALL
            && self.table_size.is_empty()
            && self.split[0] == Split::Auto
            && !self.weak
    }

    /// One line for each workload would hide what these flags ask for.
    pub fn wants_details(&self) -> bool {
        self.details
            || self.puzzle.is_some()
            || self.ablate
            || self.split.len() > 1
            || self.table_size.len() > 1
    }

    pub fn plans(&self) -> Outcome<Vec<WorkloadPlan>> {
        if self.boards != BoardFlags::default() && (self.puzzle.is_none() || self.input.is_some()) {
            return refuse("settings for boards need a PUZZLE, and no --input");
        }
        match self.puzzle {
            Some(puzzle) => for_puzzle!(puzzle, Self::plans_for(self, puzzle)),
            None => self.standard_plans(self.class.unwrap_or(Class::Medium)),
        }
    }

    fn standard_plans(&self, class: Class) -> Outcome<Vec<WorkloadPlan>> {
        let own = |problems: &&[Problem]| for_puzzle!(problems[0], standard(class));
        let plans: Vec<_> = PUZZLES.iter().flat_map(own).collect();
        let needed =
            plans.iter().filter_map(|plan| plan.standard).map(|it| it.bytes).max().unwrap_or(0);
        let threads = self.threads()?.into_iter().chain(self.project.iter().copied()).max();
        let threads = threads.unwrap_or(1);
        let room = capacity::bytes_for_search(self.memory.bytes(), threads) as u64;
        if needed > room {
            return Err(Failure::Budget(format!(
                "class {} needs {} for its searches, and the memory budget leaves {}\n  \
                 help: raise --memory to {}M, or choose a smaller --class",
                class.word(),
                units::bytes(needed),
                units::bytes(room),
                capacity::mebibytes_to_leave(needed, threads)
            )));
        }
        Ok(plans)
    }

    fn plans_for<B: Supported>(&self, puzzle: Problem) -> Outcome<Vec<WorkloadPlan>> {
        let depths = if self.depth.is_empty() { vec![puzzle.depth] } else { distinct(&self.depth) };
        let sizes = if self.size.is_empty() { vec![B::LARGEST] } else { distinct(&self.size) };
        if depths.len() > 1 && self.input.as_deref() == Some(Path::new("-")) {
            return refuse("standard input can be read only once, so several depths need a file");
        }
        if self.search == Task::Count && !self.against.is_empty() {
            return refuse("other programs solve boards, so --against contradicts --search count");
        }
        if !self.table_size.is_empty() && (self.search == Task::Count || B::OWN_KERNEL.is_some()) {
            let text = "this search may forget no state, so --table-size changes nothing; --memory bounds it";
            output::say(reports::bench::warning(text));
        }
        let mut recipes = Vec::new();
        for &size in &sizes {
            for &depth in &depths {
                if self.search == Task::Solve {
                    require_end(self.techniques.chosen(), depth)?;
                }
                recipes.push(self.boards.recipe::<B>(puzzle, Some(size), depth)?);
            }
        }
        // One count for all, so that their times can be compared.
        let usual =
            |recipe| workload::usual_count::<B>(recipe, self.search, !self.against.is_empty());
        let count = self.count.or(recipes.iter().map(usual).min()).unwrap_or(1);
        let plan = |recipe| {
            let plan = WorkloadPlan::generated(puzzle, recipe, count);
            let source = self.input.clone().map_or(plan.source, Source::File);
            WorkloadPlan { task: self.search, source, ..plan }
        };
        Ok(recipes.into_iter().map(plan).collect())
    }

    fn threads(&self) -> Outcome<Vec<usize>> {
        let cores = cores();
        let mut threads = match (&self.threads[..], self.sequential, self.parallel) {
            ([], true, _) => vec![1],
            ([], _, true) => vec![cores],
            ([], ..) => (0..cores.ilog2() + 1).map(|power| 1 << power).chain([cores]).collect(),
            ([1], _, true) => return refuse("--parallel contradicts --threads 1"),
            (listed, true, _) if listed.iter().any(|&threads| threads > 1) => {
                return refuse("--sequential contradicts --threads above 1");
            }
            (listed, _, true) => listed.iter().copied().filter(|&threads| threads > 1).collect(),
            // Speed-ups need the time on one thread.
            (listed, ..) => [&[1], listed].concat(),
        };
        threads.sort_unstable();
        threads.dedup();
        Ok(threads)
    }

    /// Builds the rivals that are sources.
    pub fn entrants(&self) -> Outcome<Entrants> {
        let threads = self.threads()?;
        let search_bytes =
            capacity::bytes_for_search(self.memory.bytes(), threads[threads.len() - 1]);
        require_room_for_table(self.table_size.iter().copied().max(), search_bytes)?;
        let chosen = self.techniques.chosen();
        let sized = |&size: &u64| Techniques { table_size: Some(size), ..chosen };
        let sized: Vec<_> = distinct(&self.table_size).iter().map(sized).collect();
        Ok(Entrants {
            threads,
            splits: distinct(&self.split),
            techniques: if sized.is_empty() { vec![chosen] } else { sized },
            ablate: self.ablate,
            rivals: distinct(&self.against).into_iter().map(rival).collect::<Outcome<_>>()?,
            own_program: std::env::current_exe().map_or("tiltbench".into(), Into::into),
        })
    }

    pub fn settings(&self, workloads: usize) -> Outcome<Settings> {
        if !self.project.is_empty() && platform::thread_clock().is_none() {
            return refuse(
                "--project needs each thread's processor time, which this system does not tell",
            );
        }
        let time =
            if self.class().is_some() { STANDARD_ROUNDS_TIME } else { rounds_time(workloads) };
        let limit = self.class().unwrap_or(Class::Medium).time_limit();
        let naive_limit = if self.ablate { limit } else { Duration::from_secs(1) };
        let mut project = distinct(&self.project);
        project.sort_unstable();
        Ok(Settings {
            seed: self.seed,
            effort: self
                .rounds
                .map_or(Effort::Time(time), |rounds| Effort::Rounds(rounds as usize)),
            memory: self.memory.bytes(),
            limit: self.time_limit.unwrap_or(limit),
            naive_limit: self.time_limit.unwrap_or(naive_limit),
            weak: self.weak,
            project,
        })
    }
}

fn rival(name: String) -> Outcome<Rival> {
    let path = Path::new(&name);
    if !path.is_file() && platform::split_command(&name).is_none_or(|words| words.is_empty()) {
        return refuse(format_args!("--against {name:?} is empty, or has an open quote"));
    }
    let program = Program::prepare(&Submission::named(path), None)?;
    if let Some(warning) = program.shell_warning() {
        output::say(reports::bench::warning(&warning));
    }
    Ok(Rival { name, program })
}
