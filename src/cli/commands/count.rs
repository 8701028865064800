//! `count`. A plain count streams its boards. One with a checkpoint or on MPI takes just one.

use crate::cli::flags::search::SearchFlags;
use crate::cli::inputs::{self, Answered, Results};
use crate::cli::output::{self, OutputFormat};
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::{self, for_puzzle};
use crate::cli::reports::{count as report, partial};
use crate::cli::tracing::traced;
use crate::count::ranks::{self, agree};
use crate::count::{self, Counted, FileLog};
use crate::game::workload::Task;
use crate::game::{Game, Problem, check_settings};
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::{files, interrupt};
use crate::text::units;
use crate::{Budget, Engine, Known, SearchError, Session, Solver};
use std::path::PathBuf;
use std::sync::OnceLock;
use tiltbench_engine::search::Context;
use tiltbench_engine::search::levels::{Cluster, Searchable};

/// Count the distinct states first reached after 0, 1, 2… moves
#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  tiltbench count 2048 --depth 8 board.txt
  tiltbench gen marble --size 256 --walls 0.1 | tiltbench count marble --summary",
    after_long_help = "\
Examples:
  tiltbench count 2048 --depth 8 board.txt
  tiltbench gen marble --size 256 --walls 0.1 | tiltbench count marble --summary
  tiltbench count marble --memory 12G --checkpoint count.ckpt board.txt
  mpirun --map-by ppr:1:node --bind-to none tiltbench count marble --mpi board.txt"
)]
pub struct Args {
    #[arg(value_parser = puzzles::parser(false))]
    puzzle: Problem,
    /// Files of boards; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the total, the largest level and a farthest state with its moves
    #[arg(long)]
    summary: bool,
    /// Save each finished level in this file; a later count of the board goes on from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Share one board among the processes that mpirun or srun starts
    #[arg(long, hide_short_help = true, conflicts_with = "trace")]
    mpi: bool,
    /// If a budget runs out or Ctrl-C comes, print the finished levels, marked as unfinished
    #[arg(long, hide_short_help = true)]
    partial: bool,
    /// The form of the results
    #[arg(long, value_enum, default_value = "text")]
    format: OutputFormat,
    #[command(flatten)]
    pub search: SearchFlags,
}

pub fn run(args: &Args) -> Outcome {
    for_puzzle!(args.puzzle, count(args))
}

fn count<B: Game + Searchable>(args: &Args) -> Outcome {
    let (flags, checkpoint) = (&args.search, args.checkpoint.as_deref());
    let inputs = inputs::or_stdin(&args.files);
    let check_flags = || {
        let is_plain = !args.summary && !args.mpi && checkpoint.is_none();
        if flags.techniques().engine != Engine::Fast && !is_plain {
            return refuse("--summary, --checkpoint and --mpi need the fast engine");
        }
        check_settings::<B>(flags.techniques(), flags.depth(args.puzzle), Task::Count)
    };
    if !args.mpi {
        check_flags()?;
        return traced(flags, &inputs, checkpoint, || match checkpoint {
            Some(_) => count_one::<B>(args, flags, Cluster::default(), args.checkpoint.clone()),
            None => count_all::<B>(args),
        });
    }
    ranks::on_mpi(&|cluster| {
        let own = checkpoint.map(|path| ranks::own_file(path, cluster));
        let inputs = Vec::from_iter(inputs.iter().map(PathBuf::as_path));
        let check_files = |()| files::check_outputs(own.as_deref().as_slice(), &inputs);
        agree(cluster, check_flags().and_then(check_files))?;
        let [on_cores, in_memory] = ranks::neighbours(cluster);
        count_one::<B>(args, &flags.shared(on_cores, in_memory), cluster, own.clone())
    })
}

fn count_all<B: Game + Searchable>(args: &Args) -> Outcome {
    let solver = args.search.solver(args.puzzle, false)?;
    let log_failure = OnceLock::new();
    let work = |session: &mut Session<B>, boards: &[B], results: &mut Results| {
        for board in boards {
            if args.summary {
                let (text, failure) =
                    count_with(args, board, session.context(), Cluster::default(), None)?;
                results.text += &text;
                if let Some(failure) = failure {
                    log_failure.get_or_init(|| failure);
                }
            } else {
                let levels = session.count(board)?.levels;
                report::write_levels(
                    &levels,
                    solver.options().depth,
                    args.format,
                    &mut results.text,
                );
            }
            results.totals.boards += 1;
        }
        Ok(())
    };
    let mut stopped = None;
    let outcome =
        inputs::search_all(&args.files, &solver, &mut Answered::default(), work, |board, error| {
            stopped = Some(error.clone());
            args.partial.then(|| partial::result(board, error, &solver, args.format, None::<()>))?
        });
    outcome.map_err(|failure| {
        with_memory_used(failure, stopped.as_ref(), solver.peak_memory() as u64)
    })?;
    log_failure.into_inner().map_or(Ok(()), Err)
}

fn count_one<B: Game + Searchable>(
    args: &Args,
    flags: &SearchFlags,
    cluster: Cluster,
    checkpoint: Option<PathBuf>,
) -> Outcome {
    let is_first = cluster.share().index == 0;
    let solver = agree(cluster, flags.solver(args.puzzle, false))?;
    let most_piped = args.mpi.then_some(ranks::MOST_PIPED_BYTES);
    let read = || {
        inputs::read_one::<B>(&args.files, solver.resources(), "--checkpoint and --mpi", most_piped)
    };
    let board = ranks::broadcast(cluster, agree(cluster, is_first.then(read).transpose())?);
    let open = |path: PathBuf| {
        FileLog::checkpoint(&path, &board.to_string(), cluster, solver.resources(), output::note)
    };
    let log = checkpoint.map(open).transpose()?;

    interrupt::wind_down_within(inputs::WIND_DOWN);
    let session = solver.session::<B>();
    let mut line = report::progress(&solver);
    let status = || line().map(|message| Status { done: None, message });
    let counted =
        progress::during(status, || count_with(args, &board, session.context(), cluster, log));
    let [bytes] = cluster.sum([solver.peak_memory() as u64]);
    if args.mpi
        && let Some(costs) = ranks::costs(cluster, &solver)
    {
        output::note(costs);
    }
    if !is_first {
        return Ok(());
    }
    match counted {
        Ok((text, failure)) => output::print(text).and(failure.map_or(Ok(()), Err)),
        Err(error) => Err(stopped(args, &board, &solver, &error, bytes)),
    }
}

/// Counts with a log or a cluster, which only the level-by-level search can. Returns the result,
/// and a failure to keep the levels.
fn count_with<B: Game + Searchable>(
    args: &Args,
    board: &B,
    context: &Context,
    cluster: Cluster,
    checkpoint: Option<FileLog>,
) -> Result<(String, Option<Failure>), SearchError> {
    let Counted { levels, moves, failure } =
        count::run(board, context, cluster, checkpoint, args.summary, output::note)?;
    let depth = context.options().depth;
    let mut text = String::new();
    match levels {
        None => {}
        Some(levels) if args.summary => {
            text = report::summary(board, &levels, moves.as_deref(), depth, args.format);
        }
        Some(levels) => report::write_levels(&levels, depth, args.format, &mut text),
    }
    Ok((text, failure))
}

fn stopped<B: Game>(
    args: &Args,
    board: &B,
    solver: &Solver,
    error: &SearchError,
    bytes: u64,
) -> Failure {
    let known =
        args.partial.then(|| partial::result(board, error, solver, args.format, None::<()>));
    match known.flatten().map(output::print) {
        Some(Err(unwritten @ Failure::Refused(_))) => unwritten,
        _ => with_memory_used(Failure::search("the count stopped", error), Some(error), bytes),
    }
}

/// Adds what the memory was enough for, so that the user can judge how much more to give.
fn with_memory_used(failure: Failure, error: Option<&SearchError>, bytes: u64) -> Failure {
    match (failure, error) {
        (
            Failure::Budget(message),
            Some(SearchError::Unfinished {
                budget: Budget::Memory,
                known: Known::Levels(levels),
                ..
            }),
        ) => {
            let states = units::counted(levels.iter().sum(), "state");
            let used = format!(
                "it had used {} for {states} and a part of the next level",
                units::bytes(bytes)
            );
            Failure::Budget(message.replacen("\n  help:", &format!("\n  note: {used}\n  help:"), 1))
        }
        (failure, _) => failure,
    }
}
