use crate::bench::measure::Effort;
use crate::bench::plan::{self, Entrants, Job, Source};
use crate::bench::record::{FORMAT_VERSION, KIND, Record, Role, Signature};
use crate::bench::runner::{self, Settings};
use crate::bench::{compare, machine, report};
use crate::failure::{Failure, Outcome, refuse};
use crate::flags::boards::BoardFlags;
use crate::flags::search::{MemoryFlag, SplitFlag, Techniques, cores};
use crate::flags::values::{self, Size};
use crate::game::for_puzzle;
use crate::problem::Name;
use crate::progress::{Progress, Status};
use crate::{output, platform};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use tiltbench::Depth;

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
    puzzle: Option<Name>,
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
    #[arg(long, value_enum, value_delimiter = ',', default_value = "auto")]
    split: Vec<SplitFlag>,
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
    techniques: Techniques,
    #[command(flatten)]
    memory: MemoryFlag,
}

type Export<'a> = (&'a Path, fn(&Record) -> String);

pub fn run(args: &Args) -> Outcome {
    let jobs = args.jobs()?;
    let entrants = args.entrants()?;
    let exports = args.exports()?;
    let limit = |seconds| args.time_limit.unwrap_or(Duration::from_secs(seconds));
    let effort = args
        .rounds
        .map_or(Effort::Time(rounds_time(jobs.len())), |rounds| Effort::Rounds(rounds as usize));
    let settings = Settings {
        seed: args.seed,
        effort,
        memory: args.memory,
        limit: limit(10),
        naive_limit: limit(if args.ablate { 10 } else { 1 }),
    };

    let thousandths = Arc::new(AtomicU64::new(0));
    let total = jobs.len() as u64;
    let shown = Arc::clone(&thousandths);
    let progress = Progress::watch(move || {
        let done = shown.load(Relaxed);
        Some(Status {
            done: Some(done as f64 / 1000.0 / total as f64),
            message: format!("workload {} of {total}", total.min(done / 1000 + 1)),
        })
    });
    let mut workloads = Vec::new();
    for (job, number) in jobs.iter().zip(0..) {
        let advance =
            |share: f64| thousandths.store(number * 1000 + (share * 1000.0) as u64, Relaxed);
        workloads.push(for_puzzle!(
            job.puzzle,
            runner::run(job, entrants.contestants(job), settings, &advance)
        )?);
    }
    drop(progress);

    let record = Record {
        kind: KIND.into(),
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION").into(),
        invocation: std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect(),
        seed: args.seed,
        machine: machine::describe(args.techniques),
        signature: Signature::of_all(&workloads),
        workloads,
    };
    // Every copy of the results is tried, whichever fails.
    let saved: Vec<_> =
        exports.iter().map(|(path, render)| output::save(path, render(&record))).collect();
    record.warnings().iter().for_each(|warning| output::say(report::terminal::warning(warning)));
    let printed = output::print(report::terminal::report(&record));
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

fn distinct<T: Clone + PartialEq>(values: &[T]) -> Vec<T> {
    values
        .iter()
        .enumerate()
        .filter(|(at, value)| !values[..*at].contains(value))
        .map(|(_, value)| value.clone())
        .collect()
}

impl Args {
    fn jobs(&self) -> Outcome<Vec<Job>> {
        if self.boards != BoardFlags::default() && (self.puzzle.is_none() || self.input.is_some()) {
            return refuse("settings for boards need a PUZZLE, and no --input");
        }
        let Some(puzzle) = self.puzzle else { return Ok(plan::standard()) };
        let depths =
            if self.depth.is_empty() { vec![puzzle.depth()] } else { distinct(&self.depth) };
        let sizes =
            if self.size.is_empty() { vec![puzzle.largest_size()] } else { distinct(&self.size) };
        if depths.len() > 1 && self.input.as_deref() == Some(Path::new("-")) {
            return refuse("standard input can be read only once, so several depths need a file");
        }
        let mut recipes = Vec::new();
        for (&size, &depth) in
            sizes.iter().flat_map(|size| depths.iter().map(move |depth| (size, depth)))
        {
            self.techniques.require_end(puzzle, depth)?;
            recipes.push(self.boards.recipe(puzzle, Some(size), depth)?);
        }
        // One count for all, so that their times can be compared.
        let usual = recipes
            .iter()
            .map(|recipe| plan::usual_count(recipe, !self.against.is_empty()))
            .min()
            .unwrap_or(1);
        let job = |recipe: crate::generate::Recipe| {
            let depth = recipe.depth();
            let source = self.input.clone().map_or(
                Source::Generated { recipe, count: self.count.unwrap_or(usual) },
                Source::File,
            );
            Job { title: None, puzzle, depth, counts: false, source }
        };
        Ok(recipes.into_iter().map(job).collect())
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
            techniques: self.techniques,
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
        exports.iter().try_for_each(|(path, _)| output::check_writable(path)).map(|()| exports)
    }
}
