use crate::cli::flags::boards::{BoardFlags, Pieces, SeedFlag};
use crate::cli::flags::search::SearchFlags;
use crate::cli::flags::values;
use crate::cli::output::Format;
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::{self, Supported, for_puzzle};
use crate::cli::reports;
use crate::explore::chains::{Chains, Plan};
use crate::explore::shard::Shard;
use crate::explore::{hunt, merge};
use crate::problem::{Named, Problem, Size};
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::interrupt;
use crate::text::units;
use crate::{Solver, Split};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

const DEFAULT_LENGTH: Duration = Duration::from_secs(60);

/// Search for the hardest boards, and print the best
#[derive(clap::Args)]
#[command(after_help = "\
The hunt lasts for --time-limit, or 60 s if neither that nor --steps is given. Ctrl-C prints the
best boards so far. Boards go to standard output, and their scores to standard error.

Examples:
  tiltbench hunt marble --time-limit 60s --top 3
  tiltbench hunt marble --size 6 --exhaustive
  tiltbench hunt 12094 --steps 2000 --seed 1 > slow.txt")]
pub struct Args {
    #[arg(value_parser = puzzles::parser(false))]
    puzzle: Problem,
    /// The size of the boards [default: 10x10 for marble; 20 for 2048, or 4 to hunt moves]
    #[arg(long, value_name = "N|RxC")]
    size: Option<Size>,
    /// What makes a board hard
    #[arg(long, value_parser = puzzles::objectives())]
    objective: Option<String>,
    /// Score this many boards in all, so that the seed repeats the hunt exactly
    #[arg(long, value_name = "K", conflicts_with = "time_limit", value_parser = clap::value_parser!(u64).range(1..))]
    steps: Option<u64>,
    /// Marble, up to 7x7: try every board, and so prove the optimum
    #[arg(long, conflicts_with = "steps")]
    exhaustive: bool,
    /// How many boards to print; rotations and mirror images count as one
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = values::top)]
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
    pieces: Pieces,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &Args) -> Outcome {
    for_puzzle!(args.puzzle, hunt(args))
}

fn hunt<B: Supported>(args: &Args) -> Outcome {
    let word = args.objective.as_deref().unwrap_or(B::Objective::CHOICES[0].word);
    let Some(objective) = B::Objective::from_word(word) else {
        return refuse(format_args!("the objective {word} is for the other puzzle"));
    };
    let terms = B::terms(objective, args.puzzle, args.search.depth)?;
    args.search.techniques().require_end::<B>(terms.depth)?;
    let boards = BoardFlags { pieces: args.pieces.clone(), ..BoardFlags::default() };
    let recipe =
        boards.recipe::<B>(args.puzzle, args.size.or(Some(terms.usual_size)), terms.depth)?;
    merge::require_room(args.top, recipe.cells())?;
    let all_steps = match B::EXHAUSTIVE {
        _ if !args.exhaustive => args.steps,
        Some(exhaustive) => Some((exhaustive.steps)(&recipe)?),
        None => return refuse("--exhaustive is for marble boards"),
    };
    let seed = if args.exhaustive { 0 } else { args.seed.for_shard(args.shard)? };
    let plan = Plan {
        recipe,
        objective: word.into(),
        seed,
        steps: args.steps,
        exhaustive: args.exhaustive,
        top: args.top,
    };

    let options = args.search.untimed(terms.depth)?.split(Split::Boards).moves(terms.needs_moves);
    let length = args.search.time_limit.or(all_steps.is_none().then_some(DEFAULT_LENGTH));
    let chains = Arc::new(Chains::<B>::new(plan, args.shard.unwrap_or(Shard::WHOLE)));
    interrupt::wind_down_first();
    let result = progress::during(status(&chains, all_steps, length), || {
        hunt::run(&chains, &Arc::new(Solver::new(options)), length)
    })?;
    reports::explore::hunt(&result, args.format)?;
    if !result.complete && interrupt::requested() {
        Err(Failure::Interrupted)
    } else if !result.complete {
        Err(Failure::Budget(
            "the time limit ran out before every board was tried, so nothing is proved".into(),
        ))
    } else if result.best.is_empty() && chains.shard.count == 1 {
        Err(Failure::Budget("the hunt ended before any board scored above 0".into()))
    } else {
        Ok(())
    }
}

fn status<B: Supported>(
    chains: &Chains<B>,
    all_steps: Option<u64>,
    length: Option<Duration>,
) -> impl FnMut() -> Option<Status> {
    let started = Instant::now();
    move || {
        let steps = chains.steps.load(Relaxed);
        let by_steps = all_steps.map(|all| steps as f64 * chains.shard.count as f64 / all as f64);
        let done = by_steps.or(length.map(|length| started.elapsed().div_duration_f64(length)));
        let best = units::exact(chains.top.best_score());
        let message =
            format!("best {best} {}, {}", chains.plan.objective, units::counted(steps, "step"));
        Some(Status { done, message })
    }
}
