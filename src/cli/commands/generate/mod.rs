mod spread;
mod suite;

use crate::cli::flags::boards::{CellFlags, SeedFlag};
use crate::cli::flags::out::{OutFlags, note_written};
use crate::cli::flags::search::SearchFlags;
use crate::cli::output;
use crate::cli::puzzles::{self, for_puzzle};
use crate::explore::shard::Shard;
use crate::game::workload::Task;
use crate::game::{Problem, check_settings};
use crate::judge::export::{self, Folder, Test};
use crate::judge::mixed::{self, Mixed};
use crate::system::failure::{Failure, Outcome, refuse, require_time};
use crate::text::{checksum, units};
use crate::{SearchError, Session, Solver};
use spread::{Lists, Spread};
use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::path::Path;
use tiltbench_engine::search::{Context, Job, Pool, Resources, Techniques};

/// About the most that the boards of one batch take.
const BATCH_BYTES: usize = 1 << 18;

/// Print random boards, or write a problem's test suite
#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  tiltbench gen 13460 --profile mixed --count 100 --out tests
  tiltbench gen 2048 --size 3..8 --count 100 --seed 1",
    after_long_help = "\
Examples:
  tiltbench gen 13460 --profile mixed --count 100 --out tests
  tiltbench gen 2048 --size 3..8 --count 100 --seed 1
  tiltbench gen 13460 --answer 8..11,-1 --count 50
  tiltbench gen marble --size 12x20 --reds 2 --blues 3 --profile maze
  tiltbench gen 12100 --suite --out tests
  tiltbench gen 15644 --suite --count 50 --layout kattis --package --out marbles"
)]
pub struct Args {
    #[arg(value_parser = puzzles::parser(false))]
    puzzle: Problem,
    /// How many boards [default: 1]; with --suite, the K tests that catch the most [default: all]
    #[arg(long, value_name = "K")]
    count: Option<u64>,
    /// Print only slice I of N, counted from 0; the slices in order are the whole
    #[arg(long, hide_short_help = true, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write the tests that `judge` runs, with their answers
    #[arg(long, requires = "out", conflicts_with_all = ["size", "shard", "depth"])]
    suite: bool,
    #[command(flatten)]
    files: OutFlags,
    /// With --suite and --layout kattis: add a statement, samples, validators and solutions
    #[arg(long, hide_short_help = true, requires = "suite")]
    package: bool,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    lists: Lists,
    #[command(flatten)]
    cells: CellFlags,
    #[command(flatten)]
    pub search: SearchFlags,
}

pub fn run(args: &Args) -> Outcome {
    match args.files.out.as_deref().filter(|_| args.suite) {
        Some(root) => suite::run(args, root),
        None => for_puzzle!(args.puzzle, generate(args)),
    }
}

fn generate<B: Mixed>(args: &Args) -> Outcome {
    let depth = args.search.depth(args.puzzle);
    let usual = args.cells.recipe::<B>(args.puzzle, B::LARGEST, depth)?;
    let spread = Spread::new::<B>(&args.lists, &usual, args.puzzle)?;
    let whole = args.count.unwrap_or(1);
    let indices = args.shard.unwrap_or(Shard::WHOLE).of(whole);
    let count = indices.end - indices.start;
    if args.files.out.is_some() {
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
    if spread.is_mixed && whole > export::MAX_TESTS {
        return refuse(format_args!("a mixed set has at most {} boards", export::MAX_TESTS));
    }
    let board_bytes = spread.board_bytes::<B>();
    let (threads, resources) = args.search.allot(4 * board_bytes, 0)?;
    let options = args.search.options(depth, threads).moves(args.puzzle.prints_moves());
    let seed = args.seed.for_shard(args.shard)?;
    // Whether a draw is a repeat depends on all before it, so every shard makes the whole set.
    let mixed_set = spread.is_mixed.then(|| {
        mixed::distinct(whole as usize, board_bytes, &Pool::new(threads), &resources, |index| {
            let board = spread.board::<B>(seed, index, &resources);
            let stopped =
                |error: SearchError| Failure::stopped(error.budget(), "in making the mixed set");
            board.map_err(stopped)?.ok_or_else(|| spread.recipe(index).found_none(index))
        })
    });
    let mixed_set = mixed_set.transpose()?;
    let with_answers = args.files.out.is_some();
    let maker = Maker { problem: args.puzzle, spread, mixed_set, seed, with_answers, resources };
    let solver = maker.resources.solver(options);
    match &args.files.out {
        Some(root) => write(args, &maker, &solver, root, indices)?,
        None => maker.make_all(&solver, indices, |batch| output::print(&batch.text))?,
    }
    maker.spread.note_stand_ins();
    Ok(())
}

fn write<B: Mixed>(
    args: &Args,
    maker: &Maker<B>,
    solver: &Solver,
    root: &Path,
    indices: Range<u64>,
) -> Outcome {
    let folder = Folder::open(root, args.files.layout, args.count.unwrap_or(1), &maker.resources)?;
    folder.require_apart(indices.clone(), args.search.trace.as_deref())?;
    folder.check(indices.clone(), args.files.force, |index| {
        let mut batch = NumberedBoards { indices: index..index + 1, ..NumberedBoards::default() };
        let made = maker.make(&mut solver.session(), &mut batch);
        made.map_err(|error| Failure::stopped(error.budget(), "in checking the folder"))?;
        batch.tests.pop().map(|(_, test)| test).ok_or_else(|| maker.found_none(index))
    })?;
    let (first, count) = (indices.start, indices.end - indices.start);
    let mut different = HashSet::new();
    maker.make_all(solver, indices, |batch| {
        batch.tests.iter().try_for_each(|&(index, ref test)| {
            require_time(
                &maker.resources,
                format_args!("after {} of {count} tests", index - first),
            )?;
            different.insert(checksum([&test.input]));
            folder.write(index, test)
        })
    })?;
    note_written(&folder, count);
    if (different.len() as u64) < count {
        output::note(format_args!(
            "they have only {}; --profile mixed repeats none",
            units::counted(different.len() as u64, "different board")
        ));
    }
    Ok(())
}

struct Maker<B> {
    problem: Problem,
    spread: Spread,
    mixed_set: Option<Vec<B>>,
    seed: u64,
    with_answers: bool,
    resources: Resources,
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

impl<B: Mixed> Maker<B> {
    fn found_none(&self, index: u64) -> Failure {
        let Some(set) = &self.mixed_set else { return self.spread.recipe(index).found_none(index) };
        Failure::Budget(format!(
            "found only {}\n  help: there may be no more; lower --count, or try another --size",
            units::counted(set.len() as u64, "different board")
        ))
    }

    fn make(
        &self,
        session: &mut Session<B>,
        batch: &mut NumberedBoards,
    ) -> Result<(), SearchError> {
        self.resources.check()?;
        for index in batch.indices.clone() {
            let board = match &self.mixed_set {
                Some(set) => set.get(index as usize).cloned(),
                None => self.spread.board(self.seed, index, &self.resources)?,
            };
            let Some(board) = board else {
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
    fn make_all(
        &self,
        solver: &Solver,
        indices: Range<u64>,
        mut deliver: impl FnMut(&NumberedBoards) -> Outcome + Send,
    ) -> Outcome {
        let fitting = (BATCH_BYTES / self.spread.board_bytes::<B>()).max(1);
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
            let stuck = batch.is_stuck.then(|| self.found_none(batch.indices.start));
            outcome = deliver(batch).and(stuck.map_or(Ok(()), Err));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let failed =
            solver.stream_batches(gather, |session, batch| self.make(session, batch), sink);
        outcome?;
        let Some((batch, error)) = failed else { return Ok(()) };
        let all = units::counted(indices.end - indices.start, "board");
        let made = batch.indices.start - indices.start;
        Err(Failure::stopped(error.budget(), format_args!("after {made} of {all}")))
    }
}
