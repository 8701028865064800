use crate::cli::flags::boards::{BoardFlags, SeedFlag};
use crate::cli::flags::search::SearchFlags;
use crate::cli::flags::values;
use crate::cli::puzzles::{self, Supported, for_puzzle};
use crate::cli::{deadline, output};
use crate::explore::shard::Shard;
use crate::judge::export::{self, FileLayout, Folder, Test};
use crate::problem::{Problem, Size};
use crate::system::failure::{Failure, Outcome, refuse};
use crate::text::units;
use crate::{Feed, Session, Solver};
use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

/// Print random boards, or write a problem's test suite
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench gen 2048 --size 8 --count 100 --seed 1
  tiltbench gen 13460 --answer 11
  tiltbench gen marble --size 12x20 --reds 2 --blues 3 --profile maze
  tiltbench gen 12100 --suite --out tests")]
pub struct Args {
    #[arg(value_parser = puzzles::parser(false))]
    puzzle: Problem,
    /// The size of the boards [default: 20 for 2048, 10x10 for marble]
    #[arg(long, value_name = "N|RxC")]
    size: Option<Size>,
    /// How many boards
    #[arg(long, value_name = "K", default_value_t = 1)]
    count: u64,
    /// Print only slice I of N, counted from 0; the slices in order are the whole
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write the tests that `judge` runs, with their answers
    #[arg(long, requires = "out", conflicts_with_all = ["size", "count", "shard", "depth"])]
    suite: bool,
    /// Write each board and its answer as files in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How those files are named
    #[arg(long, value_parser = values::choice::<FileLayout>(), default_value = "oj", requires = "out")]
    layout: FileLayout,
    /// Replace files that exist
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &Args) -> Outcome {
    for_puzzle!(args.puzzle, generate(args))
}

fn generate<B: Supported>(args: &Args) -> Outcome {
    let name = args.puzzle;
    let solver = Solver::new(args.search.options(name)?.moves(name.prints_moves()));
    let folder =
        args.out.as_deref().map(|path| Folder { path, layout: args.layout, force: args.force });
    if let Some(folder) = folder.filter(|_| args.suite) {
        if !name.is_judged() {
            return refuse("--suite needs a problem's number, such as 12100 or 13460");
        }
        if args.boards != BoardFlags::default() {
            return refuse("a problem's suite is fixed, so --suite takes no settings for boards");
        }
        if args.seed.seed.is_some() {
            output::note("a problem's suite is fixed, so --seed changes nothing");
        }
        return write(folder, &crate::judge::suite::tests::<B>(name)?);
    }

    let recipe = args.boards.recipe::<B>(name, args.size, args.search.depth(name))?;
    let indices = args.shard.unwrap_or(Shard::WHOLE).of(args.count);
    if folder.is_some()
        && (indices.end - indices.start).saturating_mul(recipe.cells().max(1000) as u64)
            > export::MAX_CELLS
    {
        return refuse("that is too many boards for a file each; leave out --out to print them");
    }
    let seed = args.seed.for_shard(args.shard)?;
    let mut outcome = Ok(());
    let mut tests = Vec::new();
    let late = || Failure::Budget("the time limit ran out\n  help: raise --time-limit".into());
    let deadline = args.search.time_limit.map(|limit| deadline::enforce(limit, late));
    let searched = solver.stream(
        indices.map(|index| Feed::Item(index, 4 * recipe.cells())),
        |session: &mut Session<B>, &index| {
            let Some(board) = recipe.board::<B>(seed, index) else { return Ok(None) };
            let solution = folder.map(|_| session.solve(&board)).transpose()?;
            // Growing a string would take the allocator's lock, and threads would queue for it.
            let mut text = String::with_capacity(16 + recipe.cells() * B::CELL_BYTES);
            write!(text, "{board}").expect("a string takes any text");
            Ok(Some((text, solution)))
        },
        |indices, results| {
            let made = results.iter().map_while(Option::as_ref);
            let text: String =
                made.clone().filter(|_| folder.is_none()).map(|(text, _)| text.as_str()).collect();
            tests.extend(made.clone().filter_map(|(text, solution)| {
                Some(Test::new(name, text.clone(), solution.as_ref()?))
            }));
            outcome = output::print(text).and_then(|()| match indices.get(made.count()) {
                Some(&index) => Err(recipe.found_none(index)),
                None => Ok(()),
            });
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    );
    drop(deadline);
    outcome?;
    searched
        .map_err(|(index, error)| Failure::search(format_args!("board number {index}"), &error))?;
    folder.map_or(Ok(()), |folder| write(folder, &tests))
}

fn write(folder: Folder, tests: &[impl AsRef<Test>]) -> Outcome {
    folder.write(tests)?;
    let tests = units::counted(tests.len() as u64, "test");
    output::note(format_args!("wrote {tests} to {}", folder.inner().display()));
    Ok(())
}
