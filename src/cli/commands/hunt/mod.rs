mod against;
mod args;

pub use args::Args;

use crate::cli::flags::boards::BoardFlags;
use crate::cli::flags::{checkpoint, out};
use crate::cli::output;
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::for_puzzle;
use crate::cli::reports;
use crate::explore::Hunt;
use crate::explore::chains::{Chains, Plan};
use crate::explore::hunt::{self, HuntState, Hunted};
use crate::explore::merge;
use crate::explore::shard::Shard;
use crate::game::workload::Task;
use crate::game::{Word, check_settings};
use crate::system::checkpoint::Checkpoint;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::interrupt;
use crate::text::units;
use crate::{Budget, Depth};
use args::DEFAULT_LENGTH;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use tiltbench_engine::search::Pool;

pub fn run(args: &Args) -> Outcome {
    match &args.against {
        Some(program) => for_puzzle!(args.puzzle, against::hunt(args, program)),
        None => for_puzzle!(args.puzzle, hunt(args)),
    }
}

fn plan<B: Hunt>(args: &Args, mut earlier: Option<&mut Checkpoint>) -> Outcome<Plan> {
    // Up to version 0.3, a hunt ignored its problem's limit on tilts. It is resumed as it was begun.
    let had_no_limit = earlier.as_mut().is_some_and(|it| {
        it.settings_mut().pointer("/recipe/depth") == Some(&serde_json::Value::Null)
    });
    let depth = args.search.depth.or(had_no_limit.then_some(Depth::Unlimited));
    let usual = B::usual_objective(depth.unwrap_or(args.puzzle.depth));
    let word = args.objective.clone().unwrap_or(usual.word());
    let Some(objective) = B::Objective::from_word(&word) else {
        return refuse(format_args!("the objective {word} is for the other puzzle"));
    };
    let terms = B::terms(objective, args.puzzle, depth)?;
    check_settings::<B>(args.search.techniques(), terms.depth, Task::Solve)?;
    let boards = BoardFlags::from(&args.pieces);
    let recipe =
        boards.recipe::<B>(args.puzzle, args.size.or(Some(terms.usual_size)), terms.depth)?;
    merge::require_room(args.top, recipe.cells())?;
    let seed = match B::EXHAUSTIVE {
        _ if !args.exhaustive => checkpoint::seed(args.seed, earlier.as_deref(), args.shard)?,
        Some(exhaustive) => (exhaustive.steps)(&recipe).map(|_| 0)?,
        None => return refuse("--exhaustive is for marble boards"),
    };
    let version = Some(env!("CARGO_PKG_VERSION").into());
    Ok(Plan {
        version,
        recipe,
        objective: word,
        seed,
        steps: args.steps,
        exhaustive: args.exhaustive,
        top: args.top,
    })
}

fn hunt<B: Hunt>(args: &Args) -> Outcome {
    let mut earlier = args.checkpoint.earlier()?;
    let chains =
        Chains::<B>::new(plan::<B>(args, earlier.as_mut())?, args.shard.unwrap_or(Shard::WHOLE));
    let plan = &chains.plan;
    // A board is kept as cells to change, as a board, and as text. A thread has several in hand.
    let board_bytes = plan.recipe.cells() * size_of::<B::Cell>() + plan.recipe.board_bytes::<B>();
    let (threads, resources) =
        args.search.allot((3 + plan.top) * board_bytes, 2 * plan.candidates() * board_bytes)?;
    let folder = args.out.reserve(plan.top, args.search.trace.as_deref(), &resources)?;
    let settings = checkpoint::settings("hunt", plan, chains.shard);
    let mut spent = Duration::ZERO;
    if let Some(earlier) = &earlier {
        let seconds =
            earlier.state::<HuntState>(&settings)?.restore(&chains, earlier, &resources)?;
        spent = Duration::try_from_secs_f64(seconds).unwrap_or_default();
        checkpoint::note_resumed(earlier, &units::counted(chains.steps(), "step"));
    }
    note_idle_shards(&chains);

    // The time of a timed hunt is its length, which a resumed one has partly used.
    let length = args.search.time_limit.unwrap_or(DEFAULT_LENGTH);
    let time = if plan.is_repeatable() {
        args.search.time_limit
    } else {
        Some(length.saturating_sub(spent))
    };
    let resources = resources.with_time(time);
    let options =
        args.search.options(plan.recipe.depth(), 1).moves(B::needs_moves(plan.objective()));
    let started = Instant::now();
    let seconds = || spent.saturating_add(started.elapsed()).as_secs_f64();
    let status = || Some(status(&chains, seconds() / length.as_secs_f64()));
    interrupt::wind_down_first();
    let work = || {
        progress::during(status, || hunt::run(&chains, &Pool::new(threads), &options, &resources))
    };
    let (hunted, saved) =
        args.checkpoint.keeping(&settings, || HuntState::of(&chains, seconds()), work)?;
    let hunted = hunted?;
    let printed = reports::explore::hunt(&hunted.result, args.format);
    // The run that resumes this one will write the tests.
    let is_last_run = hunted.stop.is_none() || args.checkpoint.checkpoint.is_none();
    if let Some(folder) = folder.filter(|_| is_last_run) {
        let boards = hunted.result.best.iter().map(|found| found.board.as_str());
        let is_judged = args.puzzle.is_judged();
        let depth = if is_judged { args.search.depth(args.puzzle) } else { plan.recipe.depth() };
        out::write::<B>(&folder, args.puzzle, depth, boards, &resources)?;
    }
    printed.and(saved)?;
    conclude(&chains, &hunted)
}

/// Shards take whole chains, and a short hunt has few.
fn note_idle_shards<B: Hunt>(chains: &Chains<B>) {
    let count = chains.shard.count;
    if chains.steps_of(count - 1).is_empty() {
        let busy = (0..count).take_while(|&piece| !chains.steps_of(piece).is_empty()).count();
        output::note(format_args!(
            "this hunt is so short that only the first {busy} of its {count} shards have work"
        ));
    }
}

fn conclude<B: Hunt>(chains: &Chains<B>, hunted: &Hunted) -> Outcome {
    let passed_over = chains.passed_over.load(Relaxed);
    if passed_over > 0 {
        let boards = units::counted(passed_over, "board");
        output::note(format_args!(
            "the hunt passed over {boards} that did not fit the memory budget"
        ));
    }
    if hunted.finished_alone {
        output::note("the memory budget ran out with several threads, so one went on alone");
    }
    let steps = units::counted(hunted.result.boards, "step");
    match hunted.stop {
        Some(stop) if chains.plan.exhaustive => {
            Err(Failure::stopped(stop, "before every board was tried, so nothing is proved"))
        }
        Some(stop) => Err(Failure::stopped(stop, format_args!("after {steps}"))),
        None if !hunted.result.best.is_empty() || chains.shard.count > 1 => Ok(()),
        None if passed_over > 0 => {
            Err(Failure::stopped(Budget::Memory, "before any board scored above 0"))
        }
        None if B::least_score(&chains.plan) > 1 => Err(Failure::Budget(format!(
            "the hunt found no board that takes all {} tilts\n  help: there may be none; try a larger --size, or --objective tilts",
            chains.plan.recipe.depth()
        ))),
        None => Err(Failure::Budget("the hunt ended before any board scored above 0".into())),
    }
}

fn status<B: Hunt>(chains: &Chains<B>, share_of_time: f64) -> Status {
    let steps = chains.steps();
    let all_steps = chains.steps_of(u64::MAX).end as f64 / chains.shard.count as f64;
    let done = if chains.plan.is_repeatable() { steps as f64 / all_steps } else { share_of_time };
    let best = units::exact(chains.best_score());
    let message =
        format!("best {best} {}, {}", chains.plan.objective, units::counted(steps, "step"));
    Status { done: Some(done), message }
}
