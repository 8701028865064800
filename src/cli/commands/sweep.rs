use crate::Depth;
use crate::Split;
use crate::cli::flags::boards::{BoardFlags, SeedFlag};
use crate::cli::flags::checkpoint::{self, CheckpointFlag};
use crate::cli::flags::out::{self, OutFlags};
use crate::cli::flags::search::SearchFlags;
use crate::cli::flags::values;
use crate::cli::output::{self, OutputFormat};
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::{self, for_puzzle};
use crate::cli::reports;
use crate::explore::Hunt;
use crate::explore::merge;
use crate::explore::shard::Shard;
use crate::explore::sweep::StoppedBy;
use crate::explore::sweep::{Sweep, SweepPlan, Totals};
use crate::game::check_settings;
use crate::game::saved_techniques;
use crate::game::workload::Task;
use crate::game::{Problem, Size};
use crate::system::failure::Failure;
use crate::system::failure::Outcome;
use crate::system::interrupt;
use crate::text::units;
use serde_json::Value;
use std::time::Instant;
use tiltbench_engine::search::Techniques;

/// Solve many random boards, and report how the answers are spread and the hardest boards
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench sweep 15653 --count 1000000 --seed 1
  tiltbench sweep 15653 --count 10000000000 --seed 1 --checkpoint sweep.json")]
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
    #[arg(long, hide_short_help = true, value_name = "I/N", conflicts_with = "out")]
    shard: Option<Shard>,
    /// If a budget runs out or Ctrl-C comes, print the results so far, marked as unfinished
    #[arg(long, hide_short_help = true)]
    partial: bool,
    #[command(flatten)]
    out: OutFlags,
    #[command(flatten)]
    pub checkpoint: CheckpointFlag,
    /// The form of the results
    #[arg(long, hide_short_help = true, value_enum, default_value = "text")]
    format: OutputFormat,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    pub search: SearchFlags,
}

pub fn run(args: &Args) -> Outcome {
    for_puzzle!(args.puzzle, sweep(args))
}

fn sweep<B: Hunt>(args: &Args) -> Outcome {
    let search = &args.search;
    let depth = search.depth(args.puzzle);
    check_settings::<B>(search.techniques(), depth, Task::Solve)?;
    let recipe = args.boards.recipe::<B>(args.puzzle, args.size, depth)?;
    merge::require_room(args.top, recipe.cells())?;
    let board_bytes = recipe.board_bytes::<B>();
    let (threads, resources) = search.allot(4 * board_bytes, 3 * args.top * board_bytes)?;
    let folder = args.out.reserve(args.top, search.trace.as_deref(), &resources)?;
    let mut earlier = args.checkpoint.earlier()?;
    if let Some(saved) = earlier.as_mut().and_then(|it| it.settings_mut().get_mut("techniques")) {
        drop_ignored_flags::<B>(saved, depth);
    }
    let seed = checkpoint::seed(args.seed, earlier.as_ref(), args.shard)?;
    let version = env!("CARGO_PKG_VERSION").into();
    let plan = SweepPlan {
        version,
        techniques: search.techniques(),
        recipe,
        seed,
        count: args.count,
        top: args.top,
    };
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let settings = checkpoint::settings("sweep", &plan, shard);
    let mut totals = Totals::default();
    if let Some(earlier) = &earlier {
        totals = earlier.state(&settings)?;
        totals.fault::<B>(&plan, shard).map_or(Ok(()), |fault| earlier.damaged(fault))?;
        checkpoint::note_resumed(earlier, &units::counted(totals.boards, "board"));
    }

    let options = search.options(depth, threads);
    let options = if B::RANKS_BY_WORK { options.split(Split::Boards) } else { options };
    let solver = resources.solver(options.clone());
    totals
        .score_again::<B>(&resources.solver(options.threads(1)))
        .map_err(|error| Failure::stopped(error.budget(), "in scoring the kept boards again"))?;
    let indices = shard.of(args.count);
    let all = indices.end - indices.start;
    let before = totals.boards;
    let sweep = Sweep::new(plan, shard, totals);
    let started = Instant::now();
    let rate = |count: u64| units::quantity(count as f64 / started.elapsed().as_secs_f64());
    let status = || {
        let done = sweep.boards_done();
        let message = format!("{}, {}/s", units::counted(done, "board"), rate(done - before));
        Some(Status { done: Some(done as f64 / all as f64), message })
    };
    interrupt::wind_down_first();
    let work = || progress::during(status, || sweep.run::<B>(args.puzzle, &solver, &resources));
    let (result, saved) = args.checkpoint.keeping(&settings, || sweep.totals(), work)?;
    let result = result?;

    let done = result.totals.boards;
    let speed = format!(
        "{} in {} on {}: {} boards/s, {} nodes/s",
        units::counted(done - before, "board"),
        units::seconds(started.elapsed().as_secs_f64()),
        units::counted(solver.threads() as u64, "thread"),
        rate(done - before),
        rate(solver.nodes_by_thread().iter().sum()),
    );
    if args.partial || result.unfinished.is_none() {
        let printed = reports::explore::sweep::<B>(&result, args.format);
        // The run that resumes this one will write the tests.
        let is_last_run = result.unfinished.is_none() || args.checkpoint.checkpoint.is_none();
        if let Some(folder) = folder.filter(|_| is_last_run) {
            let boards = result.totals.hardest.iter().map(|hard| hard.board.as_str());
            out::write::<B>(&folder, args.puzzle, depth, boards, &resources)?;
        }
        printed?;
        output::say(speed);
    }
    saved?;
    let progress = format!("after {} of {}", units::exact(done), units::counted(all, "board"));
    result.unfinished.map_or(Ok(()), |StoppedBy(stop)| Err(Failure::stopped(stop, progress)))
}

/// Version 0.2.0 saved flags that changed nothing and are now refused. Its checkpoints are resumed
/// without them.
fn drop_ignored_flags<B: Hunt>(saved: &mut Value, depth: Depth) {
    let Ok(mut techniques) = saved_techniques::deserialize(&*saved) else { return };
    let is_taken = |techniques| check_settings::<B>(techniques, depth, Task::Solve).is_ok();
    if is_taken(techniques) {
        return;
    }
    techniques.table_size = None;
    // A puzzle whose search has no cuts ignored these two as well.
    if !is_taken(Techniques { prune: false, ..Techniques::ALL }) {
        techniques.memo = true;
        techniques.prune = true;
    }
    *saved = saved_techniques::serialize(&techniques, serde_json::value::Serializer)
        .expect("they are plain values");
}
