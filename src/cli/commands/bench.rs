use crate::bench::measure::Effort;
use crate::bench::plan::{self, Entrants, Source, WorkloadPlan};
use crate::bench::record::{FORMAT_VERSION, KIND, Record, Role, Signature, Workload};
use crate::bench::runner::{self, Settings};
use crate::bench::{compare, machine, report};
use crate::cli::flags::boards::BoardFlags;
use crate::cli::flags::search::{MemoryFlag, TechniqueFlags};
use crate::cli::flags::values;
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::{self, PUZZLES, Supported, for_puzzle};
use crate::cli::{inputs, output, reports};
use crate::problem::{Problem, Size};
use crate::system::capacity::cores;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::{files, platform};
use crate::{Depth, Split};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// The time for the rounds of one workload: its share of the whole, within limits.
fn rounds_time(workloads: usize) -> Duration {
    Duration::from_secs((16 / workloads.max(1) as u64).clamp(3, 6))
}

/// Measure naive against fast and sequential against parallel, and check that all agree
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench bench
  tiltbench bench 12094 --count 20 --threads 1,2,4 --export-html report.html
  tiltbench bench 2048 --size 8 --depth 6,8,10 --ablate
  tiltbench bench 13460 --against ./solution --against 'python3 solution.py'")]
pub struct Args {
    /// Measure this puzzle [default: a standard set of four workloads]
    #[arg(value_parser = puzzles::parser(false))]
    puzzle: Option<Problem>,
    /// Sizes of boards [default: 20 for 2048, 10x10 for marble]
    #[arg(long, value_name = "N|RxC,..", value_delimiter = ',', requires = "puzzle")]
    size: Vec<Size>,
    /// Depths [default: the puzzle's]
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = values::depth, requires = "puzzle")]
    depth: Vec<Depth>,
    /// Boards in a workload [default: by the puzzle, size and depth]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..), requires = "puzzle")]
    count: Option<u64>,
    /// The seed of the boards; fixed by default, so that runs can be compared
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Measure the boards of this file
    #[arg(long, value_name = "FILE", requires = "puzzle", conflicts_with_all = ["size", "count", "seed"])]
    input: Option<PathBuf>,
    /// Thread counts [default: 1, then doubling up to the cores]
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = values::threads)]
    threads: Vec<usize>,
    /// Ways of dividing the work
    #[arg(long, value_parser = values::choice::<Split>(), value_delimiter = ',', default_value = "auto")]
    split: Vec<Split>,
    /// Measure only one thread
    #[arg(long, conflicts_with = "parallel")]
    sequential: bool,
    /// Measure only several threads
    #[arg(long)]
    parallel: bool,
    /// Add pruning, the table, the vector kernel and threads to the naive engine in turn
    #[arg(long, conflicts_with_all = ["engine", "no_memo", "no_prune", "kernel", "parallel"])]
    ablate: bool,
    /// Race a program that reads one board from standard input; no shell runs it
    #[arg(long, value_name = "COMMAND", requires = "puzzle", allow_hyphen_values = true)]
    against: Vec<String>,
    /// Samples of each contestant [default: what fits 3 to 6 s a workload, from 6 to 50]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=compare::MAX_ROUNDS as u64))]
    rounds: Option<u64>,
    /// The longest pass before a contestant counts as too slow [default: naive 1s, others 10s]
    #[arg(long, value_name = "TIME", value_parser = values::positive_duration)]
    time_limit: Option<Duration>,
    /// Save everything, raw samples too, for `compare`
    #[arg(long, value_name = "FILE", help_heading = "Export")]
    export_json: Option<PathBuf>,
    /// Save a line for each contestant
    #[arg(long, value_name = "FILE", help_heading = "Export")]
    export_csv: Option<PathBuf>,
    /// Save the tables
    #[arg(long, value_name = "FILE", help_heading = "Export")]
    export_markdown: Option<PathBuf>,
    /// Save one page with the tables and charts
    #[arg(long, value_name = "FILE", help_heading = "Export")]
    export_html: Option<PathBuf>,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    techniques: TechniqueFlags,
    #[command(flatten)]
    memory: MemoryFlag,
}

type Export<'a> = (&'a Path, fn(&Record) -> String);

pub fn run(args: &Args) -> Outcome {
    let plans = args.plans()?;
    let entrants = args.entrants()?;
    let exports = args.exports()?;
    let limit = |seconds| args.time_limit.unwrap_or(Duration::from_secs(seconds));
    let effort = args
        .rounds
        .map_or(Effort::Time(rounds_time(plans.len())), |rounds| Effort::Rounds(rounds as usize));
    let settings = Settings {
        seed: args.seed,
        effort,
        memory: args.memory.budget(),
        limit: limit(10),
        naive_limit: limit(if args.ablate { 10 } else { 1 }),
    };

    let thousandths = AtomicU64::new(0);
    let total = plans.len() as u64;
    let status = || {
        let done = thousandths.load(Relaxed);
        let message = format!("workload {} of {total}", total.min(done / 1000 + 1));
        Some(Status { done: Some(done as f64 / 1000.0 / total as f64), message })
    };
    let measure_one = |(plan, number): (&WorkloadPlan, u64)| {
        let advance =
            |share: f64| thousandths.store(number * 1000 + (share * 1000.0) as u64, Relaxed);
        for_puzzle!(plan.puzzle, measure(plan, &entrants, settings, &advance))
    };
    let workloads = progress::during(status, || {
        plans.iter().zip(0..).map(measure_one).collect::<Outcome<Vec<_>>>()
    })?;

    let record = Record {
        kind: KIND.into(),
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION").into(),
        invocation: std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect(),
        seed: args.seed,
        machine: machine::describe(args.techniques.chosen()),
        signature: Signature::of_all(&workloads),
        workloads,
    };
    // Every copy of the results is tried, whichever fails.
    let saved: Vec<_> =
        exports.iter().map(|(path, render)| files::save(path, render(&record))).collect();
    record.warnings().iter().for_each(|warning| output::say(reports::bench::warning(warning)));
    let printed = output::print(reports::bench::report(&record));
    saved.into_iter().collect::<Outcome>().and(printed)?;
    if record
        .workloads
        .iter()
        .all(|workload| workload.rows_in(&[Role::Engine]).all(|row| row.samples.is_empty()))
    {
        return Err(Failure::Budget("nothing was measured\n  help: raise --time-limit or --memory, or lower --count or --depth".into()));
    }
    Ok(())
}

fn standard<B: Supported>() -> Vec<WorkloadPlan> {
    B::standard()
}

fn measure<B: Supported>(
    plan: &WorkloadPlan,
    entrants: &Entrants,
    settings: Settings,
    progress: &dyn Fn(f64),
) -> Outcome<Workload> {
    let boards: Vec<B> = match &plan.source {
        Source::File(path) => inputs::read_all(path, settings.room_for_boards())?,
        Source::Generated { recipe, count } => runner::generate(recipe, *count, settings)?,
    };
    runner::run(plan, &boards, entrants.contestants::<B>(plan), settings, progress)
}

fn distinct<T: Clone + PartialEq>(values: &[T]) -> Vec<T> {
    values
        .iter()
        .enumerate()
        .filter(|(at, value)| !values[..*at].contains(value))
        .map(|(_, value)| value.clone())
        .collect()
}

impl Args {
    fn plans(&self) -> Outcome<Vec<WorkloadPlan>> {
        if self.boards != BoardFlags::default() && (self.puzzle.is_none() || self.input.is_some()) {
            return refuse("settings for boards need a PUZZLE, and no --input");
        }
        let own = |problems: &&[Problem]| for_puzzle!(problems[0], standard());
        match self.puzzle {
            Some(puzzle) => for_puzzle!(puzzle, Self::plans_for(self, puzzle)),
            None => Ok(PUZZLES.iter().flat_map(own).collect()),
        }
    }

    fn plans_for<B: Supported>(&self, puzzle: Problem) -> Outcome<Vec<WorkloadPlan>> {
        let depths = if self.depth.is_empty() { vec![puzzle.depth] } else { distinct(&self.depth) };
        let sizes = if self.size.is_empty() { vec![B::LARGEST] } else { distinct(&self.size) };
        if depths.len() > 1 && self.input.as_deref() == Some(Path::new("-")) {
            return refuse("standard input can be read only once, so several depths need a file");
        }
        let mut recipes = Vec::new();
        for (&size, &depth) in
            sizes.iter().flat_map(|size| depths.iter().map(move |depth| (size, depth)))
        {
            self.techniques.chosen().require_end::<B>(depth)?;
            recipes.push(self.boards.recipe::<B>(puzzle, Some(size), depth)?);
        }
        // One count for all, so that their times can be compared.
        let usual = recipes
            .iter()
            .map(|recipe| plan::usual_count::<B>(recipe, !self.against.is_empty()))
            .min()
            .unwrap_or(1);
        let plan = |recipe: crate::generate::Recipe| {
            let depth = recipe.depth();
            let source = self.input.clone().map_or(
                Source::Generated { recipe, count: self.count.unwrap_or(usual) },
                Source::File,
            );
            WorkloadPlan { title: None, puzzle, depth, counts: false, source }
        };
        Ok(recipes.into_iter().map(plan).collect())
    }

    fn entrants(&self) -> Outcome<Entrants> {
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
        let words = |command: &String| match platform::split_command(command)
            .filter(|words| !words.is_empty())
        {
            Some(words) => Ok((command.clone(), words)),
            None => refuse(format_args!("--against {command:?} is empty, or has an open quote")),
        };
        let own_program = std::env::current_exe()
            .map_or("tiltbench".into(), |path| path.to_string_lossy().into_owned());
        Ok(Entrants {
            threads,
            splits: distinct(&self.split),
            techniques: self.techniques.chosen(),
            ablate: self.ablate,
            rivals: distinct(&self.against).iter().map(words).collect::<Outcome<_>>()?,
            own_program,
        })
    }

    fn exports(&self) -> Outcome<Vec<Export<'_>>> {
        let paths = [&self.export_json, &self.export_csv, &self.export_markdown, &self.export_html];
        let renderers: [fn(&Record) -> String; 4] = [
            report::json::report,
            report::csv::report,
            report::markdown::report,
            report::html::report,
        ];
        let exports: Vec<Export> = paths
            .into_iter()
            .zip(renderers)
            .filter_map(|(path, render)| Some((path.as_deref()?, render)))
            .collect();
        let whole = |path: &Path| {
            path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or(path.to_owned())
        };
        let files: Vec<_> =
            exports.iter().map(|&(path, _)| path).chain(self.input.as_deref()).map(whole).collect();
        if distinct(&files).len() < files.len() {
            return refuse("each export needs a file of its own, and none may be the input");
        }
        exports.iter().try_for_each(|(path, _)| files::check_writable(path)).map(|()| exports)
    }
}
