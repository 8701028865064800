use super::hunt_against;
use crate::Budget;
use crate::cli::flags::boards::{BoardFlags, Pieces, SeedFlag};
use crate::cli::flags::checkpoint::{self, CheckpointFlag};
use crate::cli::flags::search::SearchFlags;
use crate::cli::flags::values;
use crate::cli::output::{self, OutputFormat};
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::{self, for_puzzle};
use crate::cli::reports;
use crate::explore::Hunt;
use crate::explore::chains::{Chains, Plan};
use crate::explore::hunt::{self, HuntState, Hunted};
use crate::explore::merge;
use crate::explore::shard::Shard;
use crate::game::workload::Task;
use crate::game::{Problem, Size, Word, check_settings};
use crate::programs::Dialect;
use crate::system::checkpoint::Checkpoint;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::interrupt;
use crate::text::units;
use clap::ValueEnum;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use tiltbench_engine::search::Pool;

pub const DEFAULT_LENGTH: Duration = Duration::from_secs(60);
/// The flags that set our own search or score, or that need scores to repeat.
const NOT_AGAINST: [&str; 13] = [
    "table_size",
    "trace",
    "objective",
    "exhaustive",
    "shard",
    "checkpoint",
    "depth",
    "split",
    "engine",
    "no_memo",
    "no_prune",
    "kernel",
    "memory",
];

/// Search for the hardest boards, and print the best
#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  tiltbench hunt marble --time-limit 60s --top 3
  tiltbench hunt 12094 --against solution.cpp > slow.txt",
    after_long_help = "\
The hunt lasts for --time-limit, or 60 s if neither that nor --steps is given. Ctrl-C prints the
best boards so far. Boards go to standard output, and their scores to standard error.

With --against, the score is the processor time of your program, which runs with your rights. A wrong
answer or a crash ends the hunt with the judge's report, and status 1. A board over the
problem's time limit gives status 1 too.

Examples:
  tiltbench hunt marble --time-limit 60s --top 3
  tiltbench hunt marble --size 6 --exhaustive
  tiltbench hunt 12094 --steps 2000 --seed 1 > slow.txt
  tiltbench hunt 12094 --against solution.cpp > slow.txt"
)]
#[command(mut_arg("time_limit", |flag| flag.help("The hunt's length, such as 30s or 2m [default: 60s]")))]
pub struct Args {
    /// 2048, marble, or a problem: 12100, 12094, 13459, 13460, 15644 or 15653
    #[arg(value_parser = puzzles::parser(false), hide_possible_values = true)]
    pub puzzle: Problem,
    /// The size of the boards [default: 10x10 for marble; 20 for 2048, or 4 to hunt moves]
    #[arg(long, value_name = "N|RxC")]
    pub size: Option<Size>,
    /// What makes a board hard
    #[arg(long, value_parser = puzzles::objectives(), hide_short_help = true)]
    objective: Option<String>,
    /// Find the boards on which this program is slowest: a source file, or a command in quotes
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = NOT_AGAINST)]
    pub against: Option<PathBuf>,
    /// The language or standard of that source, as for `judge`
    #[arg(long, value_name = "NAME", value_parser = Dialect::named, requires = "against", hide_short_help = true)]
    pub lang: Option<Dialect>,
    /// Score this many boards in all; without --against, the seed then repeats the hunt exactly
    #[arg(long, value_name = "K", conflicts_with = "time_limit", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(hide_short_help = true)]
    pub steps: Option<u64>,
    /// Marble, up to 7x7: try every board, and so prove the optimum
    #[arg(long, conflicts_with = "steps", hide_short_help = true)]
    exhaustive: bool,
    /// How many boards to print; rotations and mirror images count as one
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = values::top)]
    pub top: usize,
    /// Do only slice I of N, counted from 0; `merge` joins the JSON results
    #[arg(long, value_name = "I/N", hide_short_help = true)]
    shard: Option<Shard>,
    #[command(flatten)]
    pub checkpoint: CheckpointFlag,
    /// The form of the results
    #[arg(long, value_enum, default_value = "text", hide_short_help = true)]
    pub format: OutputFormat,
    #[command(flatten)]
    pub seed: SeedFlag,
    #[command(flatten)]
    pub pieces: Pieces,
    #[command(flatten)]
    pub search: SearchFlags,
}

pub fn run(args: &Args) -> Outcome {
    match &args.against {
        Some(program) => for_puzzle!(args.puzzle, hunt_against::hunt(args, program)),
        None => for_puzzle!(args.puzzle, hunt(args)),
    }
}

fn plan<B: Hunt>(args: &Args, earlier: Option<&Checkpoint>) -> Outcome<Plan> {
    let word = args.objective.clone().unwrap_or(B::Objective::value_variants()[0].word());
    let Some(objective) = B::Objective::from_word(&word) else {
        return refuse(format_args!("the objective {word} is for the other puzzle"));
    };
    let terms = B::terms(objective, args.puzzle, args.search.depth)?;
    check_settings::<B>(args.search.techniques(), terms.depth, Task::Solve)?;
    let boards = BoardFlags { pieces: args.pieces.clone(), ..BoardFlags::default() };
    let recipe =
        boards.recipe::<B>(args.puzzle, args.size.or(Some(terms.usual_size)), terms.depth)?;
    merge::require_room(args.top, recipe.cells())?;
    let seed = match B::EXHAUSTIVE {
        _ if !args.exhaustive => checkpoint::seed(args.seed, earlier, args.shard)?,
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
    let earlier = args.checkpoint.earlier()?;
    let chains =
        Chains::<B>::new(plan::<B>(args, earlier.as_ref())?, args.shard.unwrap_or(Shard::WHOLE));
    let plan = &chains.plan;
    // A board is kept as cells to change, as a board, and as text. A thread has several in hand.
    let board_bytes = plan.recipe.cells() * size_of::<B::Cell>() + plan.recipe.board_bytes::<B>();
    let (threads, budgets) = args.search.allot(4 * board_bytes, 2 * plan.top * board_bytes)?;
    let settings = checkpoint::settings("hunt", plan, chains.shard);
    let mut spent = Duration::ZERO;
    if let Some(earlier) = &earlier {
        let seconds = earlier.state::<HuntState>(&settings)?.restore(&chains, earlier)?;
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
    let budgets = budgets.with_time(time);
    let options =
        args.search.options(plan.recipe.depth(), 1).moves(B::needs_moves(plan.objective()));
    let started = Instant::now();
    let seconds = || spent.saturating_add(started.elapsed()).as_secs_f64();
    let status = || Some(status(&chains, seconds() / length.as_secs_f64()));
    interrupt::wind_down_first();
    let work =
        || progress::during(status, || hunt::run(&chains, &Pool::new(threads), &options, &budgets));
    let (hunted, saved) =
        args.checkpoint.keeping(&settings, || HuntState::of(&chains, seconds()), work)?;
    let hunted = hunted?;
    reports::explore::hunt(&hunted.result, args.format)?;
    saved?;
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
        None => Err(Failure::Budget("the hunt ended before any board scored above 0".into())),
    }
}

fn status<B: Hunt>(chains: &Chains<B>, share_of_time: f64) -> Status {
    let steps = chains.steps();
    let all_steps = chains.steps_of(u64::MAX).end as f64 / chains.shard.count as f64;
    let done = if chains.plan.is_repeatable() { steps as f64 / all_steps } else { share_of_time };
    let best = units::exact(chains.top.best_score());
    let message =
        format!("best {best} {}, {}", chains.plan.objective, units::counted(steps, "step"));
    Status { done: Some(done), message }
}
