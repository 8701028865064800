mod suite;

use crate::cli::flags::boards::{BoardFlags, SeedFlag};
use crate::cli::flags::search::SearchFlags;
use crate::cli::output;
use crate::cli::puzzles::{self, Supported, for_puzzle};
use crate::explore::shard::Shard;
use crate::game::Recipe;
use crate::game::require_end;
use crate::game::{Problem, Size};
use crate::judge::export::{self, FileLayout, Folder, Test};
use crate::system::failure::Failure;
use crate::system::failure::require_time;
use crate::system::failure::{Outcome, refuse};
use crate::text::units;
use crate::{Feed, SearchError, Session, Solver};
use std::fmt::Write;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use tiltbench_engine::search::Budgets;

/// Print random boards, or write a problem's test suite
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench gen 2048 --size 8 --count 100 --seed 1
  tiltbench gen 13460 --answer 11
  tiltbench gen marble --size 12x20 --reds 2 --blues 3 --profile maze
  tiltbench gen 12100 --suite --out tests
  tiltbench gen 15644 --suite --count 50 --layout kattis --package --out marbles")]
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
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write the tests that `judge` runs, with their answers
    #[arg(long, requires = "out", conflicts_with_all = ["size", "shard", "depth"])]
    suite: bool,
    /// Write each board and its answer as files in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How those files are named
    #[arg(long, value_enum, default_value = "oj", requires = "out")]
    layout: FileLayout,
    /// With --suite and --layout kattis: add a statement, samples, validators and solutions
    #[arg(long, requires = "suite")]
    package: bool,
    /// Replace the files of this run that exist
    #[arg(long, requires = "out")]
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

fn generate<B: Supported>(args: &Args) -> Outcome {
    let depth = args.search.depth(args.puzzle);
    let recipe = args.boards.recipe::<B>(args.puzzle, args.size, depth)?;
    let whole = args.count.unwrap_or(1);
    let indices = args.shard.unwrap_or(Shard::WHOLE).of(whole);
    let count = indices.end - indices.start;
    if args.out.is_some() {
        require_end(args.search.techniques(), depth)?;
        if count > export::MAX_TESTS {
            return refuse(
                "that is too many boards for a file each; leave out --out to print them",
            );
        }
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
        let print = |_, tests: &[&Test]| {
            output::print(tests.iter().map(|test| test.input.as_str()).collect::<String>())
        };
        return maker.make_all::<B>(&maker.budgets.solver(options), indices, print);
    };

    let folder = Folder::open(root, args.layout, whole, &maker.budgets)?;
    folder.check(indices.clone(), args.force, |index| {
        let made = maker.make::<B>(&mut maker.budgets.solver(options.clone()).session(), index);
        let made =
            made.map_err(|error| Failure::stopped(error.budget(), "in checking the folder"))?;
        made.ok_or_else(|| maker.recipe.found_none(index))
    })?;
    let first = indices.start;
    maker.make_all::<B>(&maker.budgets.solver(options), indices, |start, tests| {
        tests.iter().zip(start..).try_for_each(|(test, index)| {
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

impl Maker {
    /// `None` if the recipe has no such board.
    fn make<B: Supported>(
        &self,
        session: &mut Session<B>,
        index: u64,
    ) -> Result<Option<Test>, SearchError> {
        self.budgets.check()?;
        let Some(board) = self.recipe.board::<B>(self.seed, index, &self.budgets)? else {
            return Ok(None);
        };
        // Growing a string would take the allocator's lock, and threads would queue for it.
        let mut input = String::with_capacity(16 + self.recipe.cells() * B::CELL_BYTES);
        write!(input, "{board}").expect("a string takes any text");
        Ok(Some(match self.with_answers {
            true => Test::new(self.problem, input, &session.solve(&board)?),
            false => Test { input, answer: String::new() },
        }))
    }

    /// Hands `deliver` the tests in order, a run at a time, with the index of the first.
    fn make_all<B: Supported>(
        &self,
        solver: &Solver,
        indices: Range<u64>,
        mut deliver: impl FnMut(u64, &[&Test]) -> Outcome + Send,
    ) -> Outcome {
        let mut outcome = Ok(());
        let weight = self.recipe.board_bytes::<B>();
        let made = solver.stream(
            indices.clone().map(|index| Feed::Item(index, weight)),
            |session, &index| self.make::<B>(session, index),
            |indices, results| {
                let tests: Vec<_> = results.iter().map_while(Option::as_ref).collect();
                let missing = indices.get(tests.len()).map(|&index| self.recipe.found_none(index));
                outcome = deliver(indices.first().copied().unwrap_or(0), &tests)
                    .and(missing.map_or(Ok(()), Err));
                if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        outcome?;
        made.map_err(|(index, error)| {
            let all = units::counted(indices.end - indices.start, "board");
            Failure::stopped(
                error.budget(),
                format_args!("after {} of {all}", index - indices.start),
            )
        })
    }
}

fn note_written(folder: &Folder, count: u64) {
    output::note(format_args!(
        "wrote {} to {}",
        units::counted(count, "test"),
        folder.path.display()
    ));
}
