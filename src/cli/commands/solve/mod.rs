mod replay;
mod shard;
mod stats;

use crate::cli::flags::search::SearchFlags;
use crate::cli::inputs::{self, Answered, Overtime, Results};
use crate::cli::output::{self, OutputFormat};
use crate::cli::puzzles::{self, for_puzzle};
use crate::cli::reports::{self, partial};
use crate::game::Game;
use crate::game::Problem;
use crate::game::check_settings;
use crate::game::workload::Task;
use crate::system::failure::{Failure, Outcome};
use crate::{SearchError, Session, Solution, Solver};
use replay::Moves;
use shard::ShardFlags;
use stats::BoardStats;
use std::path::PathBuf;
use std::time::Instant;

/// Print the exact answer for each board
#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  tiltbench solve 12100 board.txt
  tiltbench gen marble | tiltbench solve marble --show",
    after_long_help = "\
Examples:
  tiltbench solve 12100 board.txt
  tiltbench gen marble | tiltbench solve marble --show
  tiltbench solve 15644 --play LDRDL board.txt
  tiltbench gen 2048 --count 100 | tiltbench solve 2048 --depth 10 --stats
  tiltbench solve 2048 --depth 30 --time-limit 10s --partial board.txt
  tiltbench solve 2048 --depth 24 --shard 0/64 --format json board.txt > 0.json"
)]
pub struct Args {
    #[arg(value_parser = puzzles::parser(false))]
    puzzle: Problem,
    /// Files of boards; none, or -, is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Also print the shortest move sequence that reaches the answer
    #[arg(long)]
    moves: bool,
    /// Draw the board after each of those moves
    #[arg(long)]
    show: bool,
    /// Play these moves instead of searching: draw what they do, and say how the game stands
    #[arg(long, value_name = "MOVES", conflicts_with_all = ["moves", "show", "stats", "partial", "shard", "at_least"])]
    play: Option<Moves>,
    /// Report the work: the search, nodes (moves tried), repeats skipped, cuts and time
    #[arg(long)]
    stats: bool,
    /// If a budget runs out or Ctrl-C comes, print what is known, marked as unfinished
    #[arg(long, hide_short_help = true)]
    partial: bool,
    /// The form of the results
    #[arg(long, value_enum, default_value = "text")]
    format: OutputFormat,
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    sharding: ShardFlags,
}

pub fn run(args: &Args) -> Outcome {
    match &args.play {
        Some(moves) => for_puzzle!(args.puzzle, play(args, moves)),
        None if args.sharding.is_given() => solve_shard(args),
        None => for_puzzle!(args.puzzle, solve(args)),
    }
}

fn play<B: Game>(args: &Args, moves: &Moves) -> Outcome {
    let solver = args.search.solver(args.puzzle, false)?;
    let work = |_: &mut Session<B>, boards: &[B], results: &mut Results| {
        for board in boards {
            replay::play(board, moves, solver.options().depth, args.format, results);
            results.totals.boards += 1;
        }
        Ok(())
    };
    inputs::search_all(&args.files, &solver, &mut Answered::default(), work, |_, _| None)
}

fn solve<B: Game>(args: &Args) -> Outcome {
    let name = args.puzzle;
    let search = &args.search;
    check_settings::<B>(search.techniques(), search.depth(name), Task::Solve)?;
    let solver = search.solver(name, args.wants_moves())?;
    let kernel = search.techniques().kernel_name();
    let started = Instant::now();
    let mut totals = Answered::default();
    let work = |session: &mut Session<B>, boards: &[B], results: &mut Results| {
        args.solve_into(&solver, session, boards, results)
    };
    let unfinished = |board: &B, error: &SearchError| {
        let &SearchError::Unfinished { stats, .. } = error else { return None };
        let (search, time) = (solver.solve_search(board).name, started.elapsed());
        let stats = args.stats.then(|| BoardStats { search, kernel, stats, time }.to_json());
        args.partial.then(|| partial::result(board, error, &solver, args.format, stats))?
    };
    let outcome = inputs::search_all(&args.files, &solver, &mut totals, work, unfinished);
    let was_stopped = matches!(outcome, Err(Failure::Budget(_) | Failure::Interrupted(_)));
    if args.stats && (!args.times_each_board() || was_stopped) {
        output::say(stats::totals(&totals, started.elapsed(), solver.threads(), kernel));
    }
    outcome
}

fn solve_shard(args: &Args) -> Outcome {
    let started = Instant::now();
    let searched =
        args.sharding.search(args.puzzle, &args.files, &args.search, args.wants_moves())?;
    let (search, kernel) = (shard::SEARCH, args.search.techniques().kernel_name());
    let (boards, stats) = (searched.result.is_ok().into(), searched.stats);
    let mut totals = Answered { boards, stats, searches: vec![search] };
    let has_own_stats = args.times_each_board() && args.sharding.shard.is_none() && boards > 0;
    if args.stats && !has_own_stats {
        output::say(stats::totals(&totals, started.elapsed(), searched.threads, kernel));
    }
    let result = searched.result?;
    if args.sharding.shard.is_some() {
        return reports::explore::solve(&result, args.format);
    }
    let moves = result.directions().filter(|_| args.wants_moves());
    let own_stats =
        has_own_stats.then(|| BoardStats { search, kernel, stats, time: started.elapsed() });
    let mut results = Results::default();
    args.write(
        &searched.board,
        Solution::new(result.answer, moves, stats),
        own_stats,
        &mut results,
    );
    results.print(&mut totals, &mut Overtime::new(&searched.resources))
}

impl Args {
    fn solve_into<B: Game>(
        &self,
        solver: &Solver,
        session: &mut Session<B>,
        mut boards: &[B],
        results: &mut Results,
    ) -> Result<(), SearchError> {
        let (is_timed, kernel) = (self.times_each_board(), self.search.techniques().kernel_name());
        let mut solutions = Vec::with_capacity(boards.len());
        while !boards.is_empty() {
            let (search, count) = if self.stats {
                stats::searched_together(solver, boards)
            } else {
                ("", boards.len())
            };
            let together = boards.split_off(..count).expect("they are the first boards");
            let started = is_timed.then(Instant::now);
            let solved = session.solve_all(together, &mut solutions);
            let time_of = started.map(|started| stats::time_shares(started.elapsed(), &solutions));
            if self.stats {
                results.totals.add_search(search);
            }
            for (board, solution) in together.iter().zip(solutions.drain(..)) {
                let stats = solution.stats;
                results.totals.boards += 1;
                results.totals.stats += stats;
                let time = time_of.map(|time_of| time_of(stats));
                self.write(
                    board,
                    solution,
                    time.map(|time| BoardStats { search, kernel, stats, time }),
                    results,
                );
            }
            solved?;
        }
        Ok(())
    }

    /// A result takes less time to find than a JSON library takes to write it. Its strings are all
    /// ours, and need no escapes.
    #[inline]
    fn write<B: Game>(
        &self,
        board: &B,
        solution: Solution,
        stats: Option<BoardStats>,
        results: &mut Results,
    ) {
        let (out, mut after_boards) = (&mut results.text, String::new());
        if self.format == OutputFormat::Text {
            self.puzzle.write(&solution, out);
        } else {
            out.push_str("{\"answer\":");
            out.push_str(itoa::Buffer::new().format(self.puzzle.number(solution.answer)));
            if let Some(moves) = &solution.moves {
                out.push_str(",\"moves\":\"");
                moves.iter().for_each(|way| out.push(way.letter()));
                out.push('"');
            } else if self.wants_moves() {
                out.push_str(",\"moves\":null");
            }
            let end = if self.show {
                out.push(',');
                &mut after_boards
            } else {
                out
            };
            if let Some(stats) = stats {
                end.push_str(",\"stats\":");
                stats.write(end);
            }
            end.push_str("}\n");
        }
        if self.show {
            let moves = solution.moves.unwrap_or_default();
            replay::show(board, moves, self.format, after_boards, results);
        }
    }

    fn times_each_board(&self) -> bool {
        self.stats && self.format == OutputFormat::Json
    }

    fn wants_moves(&self) -> bool {
        self.moves || self.show || self.puzzle.prints_moves()
    }
}
