mod shard;

use crate::cli::draw;
use crate::cli::flags::search::SearchFlags;
use crate::cli::inputs::{self, Answered, Results};
use crate::cli::output::{self, OutputFormat};
use crate::cli::puzzles::{self, for_puzzle};
use crate::cli::reports::{self, partial};
use crate::game::Game;
use crate::game::check_settings;
use crate::game::workload::Task;
use crate::game::{Problem, picture};
use crate::system::failure::{Failure, Outcome};
use crate::text::{json_line, units};
use crate::{SearchError, Session, Solution, Stats};
use serde::Serialize;
use shard::ShardFlags;
use std::path::PathBuf;
use std::time::{Duration, Instant};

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
    /// Report the work: nodes (moves tried), repeats skipped, cuts and time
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

#[derive(Serialize)]
struct JsonResult {
    answer: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<JsonStats>,
}

#[derive(Serialize)]
struct JsonStats {
    nodes: u64,
    table_probes: u64,
    table_hits: u64,
    cuts: u64,
    time_seconds: f64,
    kernel: &'static str,
}

pub fn run(args: &Args) -> Outcome {
    if args.sharding.is_given() { solve_shard(args) } else { for_puzzle!(args.puzzle, solve(args)) }
}

fn solve<B: Game>(args: &Args) -> Outcome {
    let name = args.puzzle;
    let search = &args.search;
    check_settings::<B>(search.techniques(), search.depth(name), Task::Solve)?;
    let solver = search.solver(name, args.wants_moves())?;
    let started = Instant::now();
    let mut totals = Answered::default();
    let work = |session: &mut Session<B>, boards: &[B], results: &mut Results| {
        args.solve_into(session, boards, results)
    };
    let unfinished = |board: &B, error: &SearchError| {
        let &SearchError::Unfinished { stats, .. } = error else { return None };
        let stats = args.stats.then(|| args.json_stats(stats, started.elapsed()));
        args.partial.then(|| partial::result(board, error, &solver, args.format, stats))?
    };
    let outcome = inputs::search_all(&args.files, &solver, &mut totals, work, unfinished);
    let was_stopped = matches!(outcome, Err(Failure::Budget(_) | Failure::Interrupted(_)));
    if args.stats && (!args.times_each_board() || was_stopped) {
        args.say_totals(&totals, started.elapsed(), solver.threads());
    }
    outcome
}

fn solve_shard(args: &Args) -> Outcome {
    let started = Instant::now();
    let searched =
        args.sharding.search(args.puzzle, &args.files, &args.search, args.wants_moves())?;
    let totals = Answered { boards: searched.result.is_ok().into(), stats: searched.stats };
    let has_own_stats =
        args.times_each_board() && args.sharding.shard.is_none() && totals.boards > 0;
    if args.stats && !has_own_stats {
        args.say_totals(&totals, started.elapsed(), searched.threads);
    }
    let result = searched.result?;
    if args.sharding.shard.is_some() {
        return reports::explore::solve(&result, args.format);
    }
    let moves = result.directions().filter(|_| args.wants_moves());
    let solution = Solution::new(result.answer, moves, totals.stats);
    let mut text = String::new();
    args.write(&searched.board, &solution, has_own_stats.then(|| started.elapsed()), &mut text);
    output::print(text)
}

impl Args {
    fn say_totals(&self, totals: &Answered, time: Duration, threads: usize) {
        let total = totals.stats;
        let seconds = time.as_secs_f64();
        output::say(format_args!(
            "boards      {}\nnodes       {} ({}/s)\ntable hits  {} of {}\ncuts        {}\n\
             time        {}\nthreads     {threads}\nkernel      {}",
            units::exact(totals.boards),
            units::exact(total.nodes),
            units::quantity(total.nodes as f64 / seconds),
            units::exact(total.table_hits),
            units::exact(total.table_probes),
            units::exact(total.cuts),
            units::seconds(seconds),
            self.search.techniques().kernel_name(),
        ));
    }

    fn solve_into<B: Game>(
        &self,
        session: &mut Session<B>,
        boards: &[B],
        results: &mut Results,
    ) -> Result<(), SearchError> {
        let timed = self.times_each_board();
        let mut solutions = Vec::with_capacity(boards.len());
        // Boards that share a search have no time of their own.
        for together in boards.chunks(if timed { 1 } else { usize::MAX }) {
            solutions.clear();
            let started = timed.then(Instant::now);
            let solved = session.solve_all(together, &mut solutions);
            let time = started.map(|started| started.elapsed());
            for (board, solution) in together.iter().zip(&solutions) {
                results.totals.boards += 1;
                results.totals.stats += solution.stats;
                self.write(board, solution, time, &mut results.text);
            }
            solved?;
        }
        Ok(())
    }

    #[inline]
    fn write<B: Game>(
        &self,
        board: &B,
        solution: &Solution,
        time: Option<Duration>,
        out: &mut String,
    ) {
        if self.format == OutputFormat::Json {
            *out += &json_line(&self.line(board, solution, time));
            return;
        }
        self.puzzle.write(solution, out);
        if self.show {
            let moves = solution.moves.as_deref().unwrap_or_default();
            *out += &draw::frames(picture::frames(board, moves));
        }
    }

    fn times_each_board(&self) -> bool {
        self.stats && self.format == OutputFormat::Json
    }

    fn wants_moves(&self) -> bool {
        self.moves || self.show || self.puzzle.prints_moves()
    }

    fn line<B: Game>(&self, board: &B, solution: &Solution, time: Option<Duration>) -> JsonResult {
        let moves = solution.moves.as_deref();
        let replay =
            || picture::replay(board, moves.unwrap_or_default()).map(|board| board.to_string());
        JsonResult {
            answer: self.puzzle.number(solution.answer),
            moves: self.wants_moves().then(|| moves.map(picture::letters)),
            boards: self.show.then(|| replay().collect()),
            stats: time.map(|time| self.json_stats(solution.stats, time)),
        }
    }

    fn json_stats(&self, stats: Stats, time: Duration) -> JsonStats {
        JsonStats {
            nodes: stats.nodes,
            table_probes: stats.table_probes,
            table_hits: stats.table_hits,
            cuts: stats.cuts,
            time_seconds: time.as_secs_f64(),
            kernel: self.search.techniques().kernel_name(),
        }
    }
}
