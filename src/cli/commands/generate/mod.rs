mod suite;

use crate::cli::flags::boards::{BoardFlags, SeedFlag};
use crate::cli::flags::search::SearchFlags;
use crate::cli::output;
use crate::cli::puzzles::{self, for_puzzle};
use crate::explore::shard::Shard;
use crate::game::workload::Task;
use crate::game::{Game, Problem, Recipe, Size, check_settings};
use crate::judge::export::{self, FileLayout, Folder, Test};
use crate::system::failure::{Failure, Outcome, refuse, require_time};
use crate::text::units;
use crate::{SearchError, Session, Solver};
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use tiltbench_engine::search::{Budgets, Context, Job, Techniques};

/// About the most that the boards of one batch take.
const BATCH_BYTES: usize = 1 << 18;

/// Print random boards, or write a problem's test suite
#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  tiltbench gen 2048 --size 8 --count 100 --seed 1
  tiltbench gen 12100 --suite --out tests",
    after_long_help = "\
Examples:
  tiltbench gen 2048 --size 8 --count 100 --seed 1
  tiltbench gen 13460 --answer 11
  tiltbench gen marble --size 12x20 --reds 2 --blues 3 --profile maze
  tiltbench gen 12100 --suite --out tests
  tiltbench gen 15644 --suite --count 50 --layout kattis --package --out marbles"
)]
pub struct Args {
    #[arg(value_parser = puzzles::parser(false))]
    puzzle: Problem,
    /// The size of the boards [default: 20 for 2048, 10x10 for marble]
    #[arg(long, value_name = "N|RxC")]
    size: Option<Size>,
    /// How many boards [default: 1]; with --suite, the K tests that catch the most [default: all]
    #[arg(long, value_name = "K")]
    count: Option<u64>,
    /// Print only slice I of N, counted from 0; the slices in order are the whole
    #[arg(long, hide_short_help = true, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write the tests that `judge` runs, with their answers
    #[arg(long, requires = "out", conflicts_with_all = ["size", "shard", "depth"])]
    suite: bool,
    /// Write each board and its answer in this folder, as NAME.in and NAME.out
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How those files are named
    #[arg(long, hide_short_help = true, value_enum, default_value = "oj", requires = "out")]
    layout: FileLayout,
    /// With --suite and --layout kattis: add a statement, samples, validators and solutions
    #[arg(long, hide_short_help = true, requires = "suite")]
    package: bool,
    /// Replace the files of this run that exist
    #[arg(long, hide_short_help = true, requires = "out")]
    force: bool,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    pub search: SearchFlags,
}

pub fn run(args: &Args) -> Outcome {
    match args.out.as_deref().filter(|_| args.suite) {
        Some(root) => suite::run(args, root),
        None => for_puzzle!(args.puzzle, generate(args)),
    }
}

fn generate<B: Game>(args: &Args) -> Outcome {
    let depth = args.search.depth(args.puzzle);
    let recipe = args.boards.recipe::<B>(args.puzzle, args.size, depth)?;
    let whole = args.count.unwrap_or(1);
    let indices = args.shard.unwrap_or(Shard::WHOLE).of(whole);
    let count = indices.end - indices.start;
    if args.out.is_some() {
        check_settings::<B>(args.search.techniques(), depth, Task::Solve)?;
        if count > export::MAX_TESTS {
            return refuse(
                "that is too many boards for a file each; leave out --out to print them",
            );
        }
    } else if args.search.techniques() != Techniques::ALL {
        return refuse(
            "gen solves its boards only with --out, so --engine, --kernel, --no-memo, --no-prune and --table-size would change nothing",
        );
    }
    let (threads, budgets) = args.search.allot(4 * recipe.board_bytes::<B>(), 0)?;
    let options = args.search.options(depth, threads).moves(args.puzzle.prints_moves());
    let maker = Maker {
        problem: args.puzzle,
        recipe,
        seed: args.seed.for_shard(args.shard)?,
        with_answers: args.out.is_some(),
        budgets,
    };
    let Some(root) = &args.out else {
        let print = |batch: &NumberedBoards| output::print(&batch.text);
        return maker.make_all::<B>(&maker.budgets.solver(options), indices, print);
    };

    let folder = Folder::open(root, args.layout, whole, &maker.budgets)?;
    folder.require_apart(indices.clone(), args.search.trace.as_deref())?;
    folder.check(indices.clone(), args.force, |index| {
        let mut batch = NumberedBoards { indices: index..index + 1, ..NumberedBoards::default() };
        let made =
            maker.make::<B>(&mut maker.budgets.solver(options.clone()).session(), &mut batch);
        made.map_err(|error| Failure::stopped(error.budget(), "in checking the folder"))?;
        batch.tests.pop().map(|(_, test)| test).ok_or_else(|| maker.recipe.found_none(index))
    })?;
    let first = indices.start;
    maker.make_all::<B>(&maker.budgets.solver(options), indices, |batch| {
        batch.tests.iter().try_for_each(|&(index, ref test)| {
            require_time(&maker.budgets, format_args!("after {} of {count} tests", index - first))?;
            folder.write(index, test)
        })
    })?;
    note_written(&folder, count);
    Ok(())
}

struct Maker {
    problem: Problem,
    recipe: Recipe,
    seed: u64,
    with_answers: bool,
    budgets: Budgets,
}

/// Boards with consecutive numbers, which one thread makes.
#[derive(Default)]
struct NumberedBoards {
    /// Those that have yet to be made.
    indices: Range<u64>,
    /// The recipe has no board for the first of those.
    is_stuck: bool,
    /// Those that have been made: as text to print, or with their numbers and answers.
    text: Vec<u8>,
    tests: Vec<(u64, Test)>,
}

impl Job for NumberedBoards {
    fn waiting(&self) -> usize {
        (self.indices.end - self.indices.start) as usize
    }
}

impl Maker {
    fn make<B: Game>(
        &self,
        session: &mut Session<B>,
        batch: &mut NumberedBoards,
    ) -> Result<(), SearchError> {
        self.budgets.check()?;
        for index in batch.indices.clone() {
            let Some(board) = self.recipe.board::<B>(self.seed, index, &self.budgets)? else {
                batch.is_stuck = true;
                break;
            };
            if self.with_answers {
                let test = Test::new(self.problem, board.to_string(), &session.solve(&board)?);
                batch.tests.push((index, test));
            } else {
                board.write_text(&mut batch.text);
            }
            batch.indices.start += 1;
        }
        Ok(())
    }

    /// Hands `deliver` the batches in order.
    fn make_all<B: Game>(
        &self,
        solver: &Solver,
        indices: Range<u64>,
        mut deliver: impl FnMut(&NumberedBoards) -> Outcome + Send,
    ) -> Outcome {
        let fitting = (BATCH_BYTES / self.recipe.board_bytes::<B>()).max(1);
        let mut next = indices.start;
        let gather = |most: usize, spare: Option<NumberedBoards>, _: &Context| {
            let start = next;
            next += (indices.end - start).min(most.min(fitting) as u64);
            let mut text = spare.unwrap_or_default().text;
            text.clear();
            (start < next).then(|| NumberedBoards {
                indices: start..next,
                text,
                ..NumberedBoards::default()
            })
        };
        let mut outcome = Ok(());
        let sink = |batch: &NumberedBoards| {
            let stuck = batch.is_stuck.then(|| self.recipe.found_none(batch.indices.start));
            outcome = deliver(batch).and(stuck.map_or(Ok(()), Err));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let failed =
            solver.stream_batches(gather, |session, batch| self.make::<B>(session, batch), sink);
        outcome?;
        let Some((batch, error)) = failed else { return Ok(()) };
        let all = units::counted(indices.end - indices.start, "board");
        let made = batch.indices.start - indices.start;
        Err(Failure::stopped(error.budget(), format_args!("after {made} of {all}")))
    }
}

fn note_written(folder: &Folder, count: u64) {
    output::note(format_args!(
        "wrote {} to {}",
        units::counted(count, "test"),
        folder.path.display()
    ));
}
