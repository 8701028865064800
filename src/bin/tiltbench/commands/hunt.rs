use crate::explore::exhaustive;
use crate::explore::hunt::{Chains, Objective, Plan};
use crate::explore::results::{Hunt, Sliced};
use crate::failure::{Failure, Outcome, refuse};
use crate::flags::boards::{BoardFlags, Pieces, SeedFlag};
use crate::flags::search::SearchFlags;
use crate::flags::values::{self, Shard, Size};
use crate::game::{Game, for_puzzle};
use crate::output::Format;
use crate::problem::{Name, value_name};
use crate::progress::{Progress, Status};
use crate::{interrupt, units};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};
use tiltbench::{Depth, SearchError, Solver, Split};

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
    puzzle: Name,
    /// The size of the boards [default: 10x10 for marble; 20 for 2048, or 4 to hunt moves]
    #[arg(long, value_name = "N|RxC")]
    size: Option<Size>,
    /// What makes a board hard
    #[arg(long, value_enum)]
    objective: Option<Objective>,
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
    let plan = args.plan()?;
    if plan.exhaustive {
        hunt(args, plan, exhaustive::work)
    } else {
        for_puzzle!(args.puzzle, anneal(args, plan))
    }
}

fn anneal<B: Game>(args: &Args, plan: Plan) -> Outcome {
    hunt(args, plan, Chains::<B>::work)
}

impl Args {
    fn plan(&self) -> Outcome<Plan> {
        let name = self.puzzle;
        let objective = self.objective.unwrap_or(if name.is_tiles() {
            Objective::Nodes
        } else {
            Objective::Tilts
        });
        if matches!(objective, Objective::Nodes | Objective::Moves) != name.is_tiles() {
            return refuse(format_args!(
                "the objective {} is for the other puzzle",
                value_name(&objective)
            ));
        }
        let depth = match (objective, self.search.depth) {
            (Objective::Tilts, Some(Depth::Moves(_))) => {
                return refuse("the longest way is hunted with no limit, so leave out --depth");
            }
            (Objective::Nodes, Some(depth)) if depth > Depth::Moves(64) => {
                return refuse("the textbook search would never end past --depth 64");
            }
            (_, Some(depth)) => depth,
            (Objective::Nodes, None) => name.depth(),
            (Objective::Moves, None) if name.is_problem() => name.depth(),
            _ => Depth::Unlimited,
        };
        self.search.techniques.require_end(name, depth)?;
        let size = self.size.or((objective == Objective::Moves).then_some(Size::square(4)));
        let recipe = BoardFlags { pieces: self.pieces.clone(), ..BoardFlags::default() }
            .recipe(name, size, depth)?;
        values::require_room(self.top, recipe.cells())?;
        if self.exhaustive && (name.is_tiles() || recipe.pieces != [1; 3]) {
            return refuse(
                "--exhaustive is for marble boards with one red marble, one blue and one hole",
            );
        }
        if self.exhaustive
            && (recipe.size.rows - 2) * (recipe.size.cols - 2) > exhaustive::MAX_INNER
        {
            return refuse(format_args!(
                "--exhaustive takes at most {} cells inside the border, as in --size 7",
                exhaustive::MAX_INNER
            ));
        }
        let seed = if self.exhaustive { 0 } else { self.seed.for_shard(self.shard)? };
        Ok(Plan {
            recipe,
            objective,
            seed,
            steps: self.steps,
            exhaustive: self.exhaustive,
            top: self.top,
        })
    }
}

fn hunt<B: Game>(
    args: &Args,
    plan: Plan,
    work: fn(&Chains<B>, &Solver) -> Result<(), SearchError>,
) -> Outcome {
    let options = args.search.untimed(plan.recipe.depth())?.split(Split::Boards);
    let solver = Arc::new(Solver::new(options.moves(plan.objective == Objective::Moves)));
    let length = args
        .search
        .time_limit
        .or((plan.steps.is_none() && !plan.exhaustive).then_some(DEFAULT_LENGTH));
    let chains = Arc::new(Chains::<B>::new(plan, args.shard.unwrap_or(Shard::WHOLE)));
    interrupt::wind_down_first();

    // The threads are never joined, so that a long search cannot hold up the results.
    let started = Instant::now();
    let (report, reports) = channel();
    for _ in 0..solver.threads() {
        let chains = Arc::clone(&chains);
        let solver = Arc::clone(&solver);
        let report = report.clone();
        let spawned =
            std::thread::Builder::new().spawn(move || report.send(work(&chains, &solver)));
        spawned.map_err(|error| {
            Failure::Refused(format!(
                "cannot start {} threads: {error}",
                args.search.threads().unwrap_or(1)
            ))
        })?;
    }
    drop(report);
    let progress = watch(Arc::clone(&chains), length);
    let mut finished = false;
    while !finished
        && !interrupt::requested()
        && length.is_none_or(|length| started.elapsed() < length)
    {
        match reports.recv_timeout(Duration::from_millis(10)) {
            Ok(ended) => ended?,
            Err(waited) => finished = waited == RecvTimeoutError::Disconnected,
        }
    }
    drop(progress);

    let interrupted = !finished && interrupt::requested();
    let complete = !interrupted && (finished || !chains.plan.exhaustive);
    let result = Hunt {
        complete,
        ..Hunt::new::<B>(chains.plan.clone(), chains.shard, chains.steps.load(Relaxed), &chains.top)
    };
    confirm::<B>(&result, &solver)?;
    result.print(args.format)?;
    if interrupted {
        Err(Failure::Interrupted)
    } else if !complete {
        Err(Failure::Budget(
            "the time limit ran out before every board was tried, so nothing is proved".into(),
        ))
    } else if result.best.is_empty() && chains.shard.count == 1 {
        Err(Failure::Budget("the hunt ended before any board scored above 0".into()))
    } else {
        Ok(())
    }
}

/// The hunt for long ways has its own short cut, which the solver must bear out.
fn confirm<B: Game>(result: &Hunt, solver: &Solver) -> Outcome {
    let short_cut =
        result.plan.objective == Objective::Tilts && result.plan.recipe.pieces[..2] == [1, 1];
    for found in result.best.iter().filter(|_| short_cut) {
        let board =
            found.board.parse::<B>().map_err(|error| Failure::Refused(error.to_string()))?;
        assert_eq!(solver.solve(&board)?.answer, Some(found.score), "the hunt misjudged\n{board}");
    }
    Ok(())
}

fn watch<B: Game>(chains: Arc<Chains<B>>, length: Option<Duration>) -> Progress {
    let started = Instant::now();
    Progress::watch(move || {
        let plan = &chains.plan;
        let steps = chains.steps.load(Relaxed);
        let total =
            plan.steps.or_else(|| plan.exhaustive.then(|| exhaustive::wall_sets(&plan.recipe)));
        let by_steps = total.map(|total| steps as f64 * chains.shard.count as f64 / total as f64);
        let done = by_steps.or(length.map(|length| started.elapsed().div_duration_f64(length)));
        let best = units::exact(chains.top.best_score());
        Some(Status {
            done,
            message: format!(
                "best {best} {}, {}",
                value_name(&plan.objective),
                units::counted(steps, "step")
            ),
        })
    })
}
