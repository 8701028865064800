use crate::cli::flags::boards::{BoardFlags, SeedFlag};
use crate::cli::flags::search::SearchFlags;
use crate::cli::flags::values;
use crate::cli::output::{self, Format};
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::{self, Supported, for_puzzle};
use crate::cli::{deadline, reports};
use crate::explore::merge;
use crate::explore::shard::Shard;
use crate::explore::sweep::{self, SweepPlan};
use crate::problem::{Problem, Size};
use crate::system::failure::Outcome;
use crate::text::units;
use crate::{Solver, Split};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// Generate and solve many boards in memory; report the answers' distribution and the hardest
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench sweep 15653 --count 1000000 --seed 1
  tiltbench sweep 12100 --count 100000 --seed 1 --shard 0/4 --format json > 0.json")]
pub struct Args {
    #[arg(value_parser = puzzles::parser(false))]
    puzzle: Problem,
    /// How many boards
    #[arg(long, value_name = "K")]
    count: u64,
    /// The size of the boards [default: 20 for 2048, 10x10 for marble]
    #[arg(long, value_name = "N|RxC")]
    size: Option<Size>,
    /// How many of the hardest boards to report
    #[arg(long, value_name = "K", default_value_t = 3, value_parser = values::top)]
    top: usize,
    /// Do only slice I of N, counted from 0; `merge` joins the JSON results
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The form of the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &Args) -> Outcome {
    for_puzzle!(args.puzzle, sweep(args))
}

fn sweep<B: Supported>(args: &Args) -> Outcome {
    let name = args.puzzle;
    let search = &args.search;
    search.techniques().require_end::<B>(search.depth(name))?;
    let recipe = args.boards.recipe::<B>(name, args.size, search.depth(name))?;
    merge::require_room(args.top, recipe.cells())?;
    let options = search.options(name)?;
    let solver = Solver::new(if B::RANKS_BY_WORK { options.split(Split::Boards) } else { options });
    let seed = args.seed.for_shard(args.shard)?;
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let indices = shard.of(args.count);
    let boards = indices.end - indices.start;
    let done = Arc::new(AtomicU64::new(0));
    let started = Instant::now();

    let counted = Arc::clone(&done);
    let late = move || sweep::late(counted.load(Relaxed), boards);
    let deadline = search.time_limit.map(|limit| deadline::enforce(limit, late));
    let version = env!("CARGO_PKG_VERSION").into();
    let plan = SweepPlan {
        version,
        techniques: search.techniques(),
        recipe,
        seed,
        count: args.count,
        top: args.top,
    };
    let status = || {
        let done = done.load(Relaxed);
        let rate = units::quantity(done as f64 / started.elapsed().as_secs_f64());
        let message = format!("{}, {rate}/s", units::counted(done, "board"));
        Some(Status { done: Some(done as f64 / boards as f64), message })
    };
    let result = progress::during(status, || sweep::run::<B>(plan, name, shard, &solver, &done))?;
    drop(deadline);
    let seconds = started.elapsed().as_secs_f64();
    let nodes: u64 = solver.nodes_by_thread().iter().sum();
    reports::explore::sweep::<B>(&result, args.format)?;
    output::say(format_args!(
        "{} in {} on {}: {} boards/s, {} nodes/s",
        units::counted(boards, "board"),
        units::seconds(seconds),
        units::counted(solver.threads() as u64, "thread"),
        units::quantity(boards as f64 / seconds),
        units::quantity(nodes as f64 / seconds),
    ));
    Ok(())
}
