use crate::explore::results::{FORMAT_VERSION, Hard, Sliced, Sweep, SweepPlan};
use crate::failure::{Failure, Outcome};
use crate::flags::boards::{BoardFlags, SeedFlag};
use crate::flags::search::SearchFlags;
use crate::flags::values::{self, Shard, Size};
use crate::game::{Game, for_puzzle};
use crate::output::{self, Format};
use crate::problem::Name;
use crate::progress::{Progress, Status};
use crate::units;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;
use tiltbench::{Budget, Feed, SearchError, Session, Solver, Split};

/// Generate and solve many boards in memory; report the answers' distribution and the hardest
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench sweep 15653 --count 1000000 --seed 1
  tiltbench sweep 12100 --count 100000 --seed 1 --shard 0/4 --format json > 0.json")]
pub struct Args {
    puzzle: Name,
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

fn sweep<B: Game>(args: &Args) -> Outcome {
    let name = args.puzzle;
    let search = &args.search;
    search.techniques.require_end(name, search.depth(name))?;
    let recipe = args.boards.recipe(name, args.size, search.depth(name))?;
    values::require_room(args.top, recipe.cells())?;
    // Only on one thread does a 2048 board's node count, which ranks it, repeat exactly.
    let options = search.options(name)?;
    let solver = Solver::new(if name.is_tiles() { options.split(Split::Boards) } else { options });
    let seed = args.seed.for_shard(args.shard)?;
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let indices = shard.of(args.count);
    let boards = indices.end - indices.start;
    let done = Arc::new(AtomicU64::new(0));
    let started = Instant::now();

    let counted = Arc::clone(&done);
    let late = move || {
        let done = units::exact(counted.load(Relaxed));
        let boards = units::counted(boards, "board");
        Failure::Budget(format!(
            "the time limit ran out after {done} of {boards}\n  help: raise --time-limit, or lower --count"
        ))
    };
    let deadline = search.time_limit.map(|limit| crate::deadline::enforce(limit, late.clone()));
    let progress = watch(Arc::clone(&done), boards);
    let mut answers = BTreeMap::new();
    let mut hardest = BinaryHeap::new();
    let mut outcome = Ok(());
    let searched = solver.stream(
        indices.map(|index| Feed::Item(index, 0)),
        |session: &mut Session<B>, &index| {
            let Some(board) = recipe.board::<B>(seed, index) else { return Ok(None) };
            let solution = session.solve(&board)?;
            let score =
                if name.is_tiles() { solution.stats.nodes } else { solution.answer.unwrap_or(0) };
            Ok(Some((name.number(solution.answer), score)))
        },
        |indices, results| {
            for (&index, result) in indices.iter().zip(results) {
                let Some((answer, score)) = *result else {
                    outcome = Err(recipe.found_none(index));
                    return ControlFlow::Break(());
                };
                *answers.entry(answer).or_default() += 1;
                let entry = (Reverse(score), index, answer);
                if hardest.len() < args.top {
                    hardest.push(entry);
                } else if let Some(mut easiest) =
                    hardest.peek_mut().filter(|easiest| entry < **easiest)
                {
                    *easiest = entry;
                }
            }
            done.fetch_add(results.len() as u64, Relaxed);
            ControlFlow::Continue(())
        },
    );
    drop((progress, deadline));
    outcome?;
    searched.map_err(|(index, error)| match error {
        SearchError::Unfinished { budget: Budget::Time, .. } => late(),
        _ => Failure::search(format_args!("board number {index}"), &error),
    })?;
    let seconds = started.elapsed().as_secs_f64();
    let nodes = solver.nodes_by_thread().iter().sum::<u64>();

    let hard = |(Reverse(score), index, answer)| {
        Some(Hard { index, answer, score, board: recipe.board::<B>(seed, index)?.to_string() })
    };
    let hardest = hardest.into_sorted_vec().into_iter().filter_map(hard).collect();
    let version = env!("CARGO_PKG_VERSION").into();
    let plan = SweepPlan {
        version,
        techniques: search.techniques,
        recipe,
        seed,
        count: args.count,
        top: args.top,
    };
    Sweep {
        kind: Sweep::KIND.into(),
        format_version: FORMAT_VERSION,
        plan,
        shard,
        boards,
        answers,
        hardest,
    }
    .print(args.format)?;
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

fn watch(done: Arc<AtomicU64>, boards: u64) -> Progress {
    let started = Instant::now();
    Progress::watch(move || {
        let done = done.load(Relaxed);
        let rate = units::quantity(done as f64 / started.elapsed().as_secs_f64());
        Some(Status {
            done: Some(done as f64 / boards as f64),
            message: format!("{}, {rate}/s", units::counted(done, "board")),
        })
    })
}
