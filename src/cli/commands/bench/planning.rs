//! From the flags to the workloads, the variants and the settings.

use super::args::{Args, Memo};
use crate::bench::run::{LoadMeter, Rounds, RunSettings, start_threads};
use crate::bench::variants::{OtherProgram, Variants};
use crate::cli::flags::boards::BoardFlags;
use crate::cli::flags::search::require_room_for_table;
use crate::cli::puzzles::{PUZZLES, for_puzzle};
use crate::cli::{output, reports};
use crate::game::check_settings;
use crate::game::workload::{self, Class};
use crate::game::workload::{BoardSource, Task, WorkloadPlan};
use crate::game::{Game, Problem, Word};
use crate::programs::{Program, Submission};
use crate::system::capacity;
use crate::system::capacity::cores;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::platform;
use crate::text::units;
use crate::{Engine, Split};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tiltbench_engine::search::Pool;
use tiltbench_engine::search::Techniques;

/// The seconds for the rounds of the user's own workloads, and of an experiment's many rows.
const ROUNDS_SECONDS: [u64; 2] = [6, 12];
/// With the default number of boards, the rounds end by then unless even three take longer.
const DEADLINE: Duration = Duration::from_secs(20);
/// Without memoization a search can be far slower, so by default it gets fewer boards.
const MOST_BOARDS_WITHOUT_MEMO: u64 = 50_000;
/// The room for the boards of all the standard workloads, which are kept at once.
const STANDARD_BOARDS: u64 = 8 << 20;

fn distinct<T: Clone + PartialEq>(values: &[T]) -> Vec<T> {
    let is_first = |&(at, value): &(usize, &T)| !values[..at].contains(value);
    values.iter().enumerate().filter(is_first).map(|(_, value)| value.clone()).collect()
}

fn standard<B: Game>(class: Class) -> Vec<WorkloadPlan> {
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
            && self.all_techniques()[0] == Techniques::ALL
            && self.splits()[0] == Split::Auto
            && !self.weak
            && !self.keep_disturbed
    }

    /// One line for each workload would hide what these flags ask for.
    pub fn needs_details(&self) -> bool {
        self.puzzle.is_some() || self.ablate || self.split.len() > 1 || self.table_size.len() > 1
    }

    fn splits(&self) -> Vec<Split> {
        if self.split.is_empty() { vec![Split::Auto] } else { distinct(&self.split) }
    }

    pub fn engines(&self) -> Vec<Engine> {
        if self.engine.is_empty() { vec![Engine::Fast] } else { distinct(&self.engine) }
    }

    /// On comes first.
    fn memos(&self) -> Vec<bool> {
        if self.memo.is_empty() {
            return vec![self.techniques.chosen(Engine::Fast).memo];
        }
        [Memo::On, Memo::Off]
            .into_iter()
            .filter(|it| self.memo.contains(it))
            .map(|it| it == Memo::On)
            .collect()
    }

    /// The engines, crossed with memoization and the sizes of its table. Beside the fast engine, the
    /// others leave out the settings that only it has.
    fn all_techniques(&self) -> Vec<Techniques> {
        let mut all = Vec::new();
        for engine in self.engines() {
            let has_settings = engine == Engine::Fast || !self.engines().contains(&Engine::Fast);
            let usual = Techniques { engine, ..Techniques::ALL };
            let chosen = if has_settings { self.techniques.chosen(engine) } else { usual };
            for memo in self.memos() {
                let techniques = Techniques { memo, ..chosen };
                if memo && has_settings && !self.table_size.is_empty() {
                    let sized = |size| Techniques { table_size: Some(size), ..techniques };
                    all.extend(distinct(&self.table_size).into_iter().map(sized));
                } else {
                    all.push(techniques);
                }
            }
        }
        all
    }

    /// Every file that the run reads or runs.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut programs = Vec::from_iter(std::env::current_exe());
        for name in &self.against {
            let words = platform::split_command(name).unwrap_or_default();
            programs.extend(
                words
                    .first()
                    .and_then(|first| platform::find_program(first.as_ref()))
                    .map(PathBuf::from),
            );
            programs.extend(std::iter::once(name.clone()).chain(words).map(PathBuf::from));
        }
        programs.into_iter().filter(|path| path.is_file()).chain(self.input.clone()).collect()
    }

    pub fn plans(&self) -> Outcome<Vec<WorkloadPlan>> {
        if self.boards != BoardFlags::default() && (self.puzzle.is_none() || self.input.is_some()) {
            return refuse("settings for boards need a PUZZLE, and no --input");
        }
        if !self.table_size.is_empty() && !self.memos()[0] {
            return refuse("--table-size contradicts --memo off");
        }
        if !self.memo.is_empty() && self.engines() == [Engine::Naive] {
            return refuse(
                "the naive engine has no memoization to switch, so --memo would do nothing\n  \
                 help: --engine plain has",
            );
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
        let needed = needed + STANDARD_BOARDS;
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

    fn plans_for<B: Game>(&self, puzzle: Problem) -> Outcome<Vec<WorkloadPlan>> {
        let depths = if self.depth.is_empty() { vec![puzzle.depth] } else { distinct(&self.depth) };
        let sizes = if self.size.is_empty() { vec![B::LARGEST] } else { distinct(&self.size) };
        if depths.len() > 1 && self.input.as_deref() == Some(Path::new("-")) {
            return refuse("standard input can be read only once, so several depths need a file");
        }
        if self.search == Task::Count && !self.against.is_empty() {
            return refuse("other programs solve boards, so --against contradicts --search count");
        }
        let mut recipes = Vec::new();
        for &size in &sizes {
            for &depth in &depths {
                for techniques in self.all_techniques() {
                    check_settings::<B>(techniques, depth, self.search)?;
                }
                recipes.push(self.boards.recipe::<B>(puzzle, Some(size), depth)?);
            }
        }
        // One count for all, so that their times can be compared.
        let engines = self.engines();
        let (with_processes, with_plain) =
            (!self.against.is_empty(), engines.len() > 1 || engines == [Engine::Plain]);
        let usual =
            |recipe| workload::usual_count::<B>(recipe, self.search, with_processes, with_plain);
        let has_memo_off = self.memos().contains(&false);
        let usual =
            recipes.iter().map(usual).chain(has_memo_off.then_some(MOST_BOARDS_WITHOUT_MEMO)).min();
        let count = self.count.or(usual).unwrap_or(1);
        let plan = |recipe| {
            let plan = WorkloadPlan::generated(puzzle, recipe, count);
            let source = self.input.clone().map_or(plan.source, BoardSource::File);
            WorkloadPlan { task: self.search, source, ..plan }
        };
        Ok(recipes.into_iter().map(plan).collect())
    }

    fn threads(&self) -> Outcome<Vec<usize>> {
        let cores = cores();
        let mut threads = match (&self.threads[..], self.sequential, self.parallel) {
            ([], true, _) => vec![1],
            ([], _, true) => vec![cores],
            ([], ..) if self.duration.is_some() => vec![cores],
            // Splits differ only where threads share the work.
            ([], ..) if cores == 1 && !self.split.is_empty() => vec![1, 2],
            ([], ..) => (0..cores.ilog2() + 1).map(|power| 1 << power).chain([cores]).collect(),
            (listed, _, true) if listed.iter().all(|&threads| threads == 1) => {
                return refuse("--parallel contradicts --threads 1");
            }
            (listed, true, _) if listed.iter().any(|&threads| threads > 1) => {
                return refuse("--sequential contradicts --threads above 1");
            }
            (listed, _, true) => listed.iter().copied().filter(|&threads| threads > 1).collect(),
            (listed, ..) if self.duration.is_some() => listed.to_vec(),
            // Speed-ups need the time on one thread.
            (listed, ..) => [&[1], listed].concat(),
        };
        threads.sort_unstable();
        threads.dedup();
        Ok(threads)
    }

    /// Builds the programs that are sources. Also returns the most threads that the system gives, if
    /// it refused any.
    pub fn variants(&self) -> Outcome<(Variants, usize)> {
        let mut threads = self.threads()?;
        let (splits, techniques) = (self.splits(), self.all_techniques());
        let wanted = threads.iter().chain(&self.project).copied().max().unwrap_or(1);
        if wanted == 1 && (splits != [Split::Auto] || self.weak) {
            return refuse("one thread shares no work, so --split and --weak would do nothing");
        }
        if self.duration.is_some() && threads.len() * splits.len() * techniques.len() > 1 {
            return refuse(
                "a burn-in repeats one search, so --threads, --engine, --split, --memo and --table-size take one value each",
            );
        }
        let (_, given) = start_threads(wanted, || Pool::new(wanted), |pool| pool);
        if self.project.iter().any(|&threads| threads > given) {
            return refuse(format_args!(
                "--project needs {wanted} threads, and the system gave only {given}"
            ));
        }
        if given < wanted {
            output::note(format_args!(
                "the system gave only {given} of {wanted} threads, so no more are measured"
            ));
            threads.iter_mut().for_each(|threads| *threads = given.min(*threads));
            threads.dedup();
        }
        let search_bytes =
            capacity::bytes_for_search(self.memory.bytes(), threads[threads.len() - 1]);
        require_room_for_table(self.table_size.iter().copied().max(), search_bytes)?;
        let programs = distinct(&self.against).into_iter().map(other_program);
        let variants = Variants {
            threads,
            lists_threads: distinct(&self.threads).len() > 1,
            splits,
            techniques,
            ablate: self.ablate,
            programs: OtherProgram::all(programs.collect::<Outcome<_>>()?),
            own_program: std::env::current_exe().map_or("tiltbench".into(), Into::into),
        };
        Ok((variants, if given < wanted { given } else { usize::MAX }))
    }

    /// For all the standard workloads together, or for each of so many others.
    pub fn rounds(&self, variants: &Variants, workloads: usize) -> Rounds {
        if let Some(rounds) = self.rounds {
            return Rounds::Exactly(rounds as usize);
        }
        let Some(class) = self.class() else {
            let seconds = ROUNDS_SECONDS[usize::from(variants.techniques.len() > 1)];
            let time = Duration::from_secs((16 / workloads as u64).clamp(3, seconds));
            let is_usual = self.count.is_none() && self.input.is_none() && self.against.is_empty();
            return Rounds::Fitting { time, deadline: is_usual.then_some(DEADLINE) };
        };
        // Each further number of threads adds its own rows, and so its own time.
        let time = class.rounds_time() * variants.threads.len().max(2) as u32 / 2;
        Rounds::Fitting { time, deadline: None }
    }

    pub fn settings(&self, workloads: usize) -> Outcome<RunSettings> {
        if !self.project.is_empty() && platform::thread_clock().is_none() {
            return refuse(
                "--project needs each thread's processor time, which this system does not tell",
            );
        }

        let limit = self.class().unwrap_or(Class::Medium).time_limit();
        let naive_limit = if self.ablate { limit } else { Duration::from_secs(1) };
        let mut project = distinct(&self.project);
        project.sort_unstable();
        Ok(RunSettings {
            seed: self.seed,
            memory: self.memory.bytes(),
            limit: self.time_limit.unwrap_or(limit),
            naive_limit: self.time_limit.unwrap_or(naive_limit),
            weak: self.weak,
            project,
            workloads,
            keep_disturbed: self.keep_disturbed,
            meter: LoadMeter::start(),
        })
    }
}

fn other_program(name: String) -> Outcome<(String, Program)> {
    let path = Path::new(&name);
    if !path.is_file() && platform::split_command(&name).is_none_or(|words| words.is_empty()) {
        return refuse(format_args!("--against {name:?} is empty, or has an open quote"));
    }
    let program = Program::prepare(&Submission::named(path), None)?;
    if let Some(warning) = program.shell_warning() {
        output::say(reports::bench::warning(&warning));
    }
    Ok((name, program))
}
