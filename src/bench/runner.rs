//! Really running a workload, and checking that everyone gives the same answers.

use super::machine;
use super::measure::{self, Contest, Effort};
use super::plan::WorkloadPlan;
use super::record::{Contestant, Reason, Role, Row, Sample, Signature, Unfinished, Workload};
use crate::generate::{Generate, Recipe};
use crate::judge::case::{Case, Explain, lines};
use crate::problem::Size;
use crate::system::budgets::Budgets;
use crate::system::capacity::MemoryBudget;
use crate::system::failure::{Failure, Outcome, Stop, refuse};
use crate::system::process::{self, Limits, Termination};
use crate::text::{checksum, printable, units};
use crate::{Budget, Depth, Feed, Options, SearchError, Session, Solver, Stats};
use rayon::prelude::*;
use std::ffi::OsString;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// A pass that once fitted its limit may take this many times as long before it is given up.
const LENIENCE: u32 = 10;

#[derive(Clone, Copy)]
pub struct Settings {
    pub seed: u64,
    pub effort: Effort,
    pub memory: MemoryBudget,
    /// The longest pass that a contestant may take, and that the naive engine may.
    pub limit: Duration,
    pub naive_limit: Duration,
}

/// Measures the contestants on a workload's boards.
pub fn run<B: Explain>(
    plan: &WorkloadPlan,
    boards: &[B],
    contestants: Vec<Contestant>,
    settings: Settings,
    progress: &dyn Fn(f64),
) -> Outcome<Workload> {
    let solvers = contestants.iter().map(|_| Vec::new()).collect();
    let mut race = Race {
        plan,
        boards,
        contestants: &contestants,
        settings,
        solvers,
        agreed: Vec::new(),
        witness: 0,
    };
    let measured = measure::measure(&mut race, settings.effort, progress)?;
    let answers = race.agreed;

    let row = |(contestant, measured): (Contestant, measure::Measured)| Row {
        contestant,
        unfinished: measured.clone().err(),
        samples: measured.unwrap_or_default(),
    };
    let rows: Vec<Row> = contestants.iter().cloned().zip(measured).map(row).collect();
    let sequential =
        rows.iter().find(|row| row.contestant.role == Role::Engine && row.contestant.threads == 1);
    let signature = Signature {
        checksum: if answers.len() == boards.len() {
            checksum(answers.iter().map(|answer| answer.to_le_bytes()))
        } else {
            "incomplete".into()
        },
        nodes: sequential.and_then(|row| row.samples.first()).map(|sample| sample.nodes),
    };
    let size = Some(Size::of(&boards[0]))
        .filter(|&first| boards.iter().all(|board| Size::of(board) == first));
    let count = units::counted(boards.len() as u64, "board");
    let task = if plan.counts { "count" } else { "solve" };
    let described = format!(
        "{task} {}, {count} of {}, depth {}",
        plan.puzzle,
        size.map_or("mixed sizes".into(), |size| size.to_string()),
        plan.depth
    );
    Ok(Workload {
        name: plan.title.map_or(described.clone(), |title| format!("{title}: {described}")),
        title: plan.title.map(Into::into),
        puzzle: plan.puzzle.name.into(),
        task: task.into(),
        size,
        depth: if let Depth::Moves(moves) = plan.depth { Some(moves) } else { None },
        boards: boards.len() as u64,
        input_checksum: checksum(boards.iter().map(B::to_string)),
        signature,
        rows,
    })
}

impl Settings {
    /// The bytes that a workload's boards may take.
    pub fn room_for_boards(self) -> usize {
        self.memory.for_search(1) / 2
    }
}

pub fn generate<B: Generate>(recipe: &Recipe, count: u64, settings: Settings) -> Outcome<Vec<B>> {
    if count.saturating_mul((recipe.cells() + size_of::<B>()) as u64)
        > settings.room_for_boards() as u64
    {
        return refuse(format_args!(
            "{count} boards do not fit the memory budget\n  help: lower --count, or use `sweep`"
        ));
    }
    let budgets = Budgets::new(settings.room_for_boards(), None);
    let board = |index| match recipe.board(settings.seed, index, &budgets) {
        Ok(board) => board.ok_or_else(|| recipe.found_none(index)),
        Err(error) => Err(Stop::of(&error).failure(format_args!("in making board number {index}"))),
    };
    (0..count).into_par_iter().map(board).collect()
}

struct Race<'a, B> {
    plan: &'a WorkloadPlan,
    boards: &'a [B],
    contestants: &'a [Contestant],
    settings: Settings,
    /// Each contestant's solvers, kept so that their pools start outside the clock. A solver keeps
    /// no table from one board to the next.
    solvers: Vec<Vec<Solver>>,
    /// The answers so far, as printed, and who was last to add to them.
    agreed: Vec<i64>,
    witness: usize,
}

/// One pass: the answers that it got to, and why it stopped short, if it did.
#[derive(Default)]
struct Pass {
    answers: Vec<i64>,
    stats: Stats,
    seconds: f64,
    peak_memory: u64,
    stopped: Option<Reason>,
}

impl<B: Explain> Race<'_, B> {
    fn limit(&self, contestant: &Contestant) -> Duration {
        if contestant.role == Role::Naive { self.settings.naive_limit } else { self.settings.limit }
    }

    fn solvers_for(&self, contestant: &Contestant, limit: Duration) -> Vec<Solver> {
        let (copies, threads) = if contestant.role == Role::Ceiling {
            (contestant.threads, 1)
        } else {
            (1, contestant.threads)
        };
        let options = Options::new(self.plan.depth)
            .threads(threads)
            .split(contestant.split)
            .time_limit(limit);
        let options = contestant.techniques.apply(
            options.memory(self.settings.memory.for_search(contestant.threads) / 2 / copies),
        );
        (0..copies).map(|_| Solver::new(options.clone())).collect()
    }

    fn search(&self, solver: &Solver) -> Pass {
        let mut pass = Pass { answers: Vec::with_capacity(self.boards.len()), ..Pass::default() };
        let puzzle = self.plan.puzzle;
        let work = |session: &mut Session<B>, boards: &[&B], results: &mut Vec<(i64, Stats)>| {
            if self.plan.counts {
                for board in boards {
                    let census = session.count(board)?;
                    results.push((census.levels.iter().sum::<u64>() as i64, census.stats));
                }
                return Ok(());
            }
            let mut solutions = Vec::with_capacity(boards.len());
            let solved = session.solve_all(boards.iter().copied(), &mut solutions);
            results.extend(solutions.iter().map(|it| (puzzle.number(it.answer), it.stats)));
            solved
        };
        let started = Instant::now();
        let searched = solver.stream_runs(
            self.boards.iter().map(|board| Feed::Item(board, 0)),
            work,
            |_, results| {
                for &(answer, stats) in results {
                    pass.answers.push(answer);
                    pass.stats += stats;
                }
                ControlFlow::Continue(())
            },
        );
        pass.seconds = started.elapsed().as_secs_f64();
        pass.peak_memory = solver.peak_memory() as u64;
        pass.stopped = searched.err().map(|(_, error)| match error {
            SearchError::Unfinished { budget, stats, .. } => {
                pass.stats += stats;
                if budget == Budget::Time { Reason::TooSlow } else { Reason::OutOfMemory }
            }
            _ => Reason::Endless,
        });
        pass
    }

    /// The copies run at once. Their time is the harmonic mean, which adds up their throughputs.
    fn search_copies(&self, solvers: &[Solver]) -> Pass {
        let mut passes: Vec<Pass> = std::thread::scope(|scope| {
            let others: Vec<_> =
                solvers[1..].iter().map(|solver| scope.spawn(|| self.search(solver))).collect();
            std::iter::once(self.search(&solvers[0]))
                .chain(others.into_iter().filter_map(|thread| thread.join().ok()))
                .collect()
        });
        let seconds =
            passes.len() as f64 / passes.iter().map(|pass| 1.0 / pass.seconds).sum::<f64>();
        passes.sort_by_key(|pass| pass.answers.len());
        Pass { seconds, ..passes.swap_remove(0) }
    }

    fn launch(&self, number: usize, command: &[String], limit: Duration) -> Outcome<Pass> {
        let words = command.iter().map(OsString::from).collect::<Vec<_>>();
        let mut pass = Pass::default();
        for board in self.boards {
            let time = limit.saturating_sub(Duration::from_secs_f64(pass.seconds));
            let memory = self.settings.memory.for_search(1).max(1 << 30) as u64;
            let run = process::run(
                &words,
                &board.to_string(),
                Limits { time, memory, output: 1 << 20, stack: None },
            )?;
            pass.seconds += run.wall_time.as_secs_f64();
            pass.peak_memory = pass.peak_memory.max(run.peak_memory.unwrap_or(0));
            let said = |what: String| self.disagreement(number, board, &printable(&what), None);
            match run.termination {
                _ if pass.seconds > limit.as_secs_f64() => pass.stopped = Some(Reason::TooSlow),
                Termination::OutOfTime => pass.stopped = Some(Reason::TooSlow),
                Termination::OutOfMemory => pass.stopped = Some(Reason::OutOfMemory),
                Termination::TooMuchOutput => return said("more than 1 MiB of output".into()),
                Termination::Exited(status) if !status.success() => {
                    return said(format!(
                        "no answer: it ended with {status}\n{}",
                        run.errors.trim_end()
                    ));
                }
                Termination::Exited(_) => match self.read_answer(board, &run.output)? {
                    Some(answer) => pass.answers.push(answer),
                    None => {
                        return said(format!(
                            "{:?}",
                            run.output.chars().take(200).collect::<String>()
                        ));
                    }
                },
            }
            if pass.stopped.is_some() {
                break;
            }
        }
        Ok(pass)
    }

    /// `None` if the output is no answer, or its moves are wrong.
    fn read_answer(&self, board: &B, output: &str) -> Outcome<Option<i64>> {
        let printed = lines(output);
        let well_formed = if self.plan.puzzle.prints_moves() {
            let solution =
                Solver::new(Options::new(self.plan.depth).threads(1).moves(true)).solve(board)?;
            Case::solved(self.plan.puzzle, board.clone(), solution).check(output).is_ok()
        } else {
            printed.len() == 1
        };
        Ok(printed.first().and_then(|line| line.trim().parse().ok()).filter(|_| well_formed))
    }

    fn disagreement<T>(
        &self,
        number: usize,
        board: &B,
        said: &str,
        agreed: Option<i64>,
    ) -> Outcome<T> {
        let name = |number: usize| printable(&self.contestants[number].name);
        let other = agreed
            .map_or(String::new(), |agreed| format!(", but {} gives {agreed}", name(self.witness)));
        Err(Failure::Verdict(format!(
            "The answers disagree. On this board, {} gives {said}{other}:\n{board}",
            name(number)
        )))
    }

    fn pass(&mut self, number: usize, limit: Duration) -> Outcome<Result<Pass, Unfinished>> {
        let pass = match &self.contestants[number].command {
            Some(command) => self.launch(number, command, limit)?,
            None => self.search_copies(&self.solvers[number]),
        };
        if let Some(at) =
            pass.answers.iter().zip(&self.agreed).position(|(answer, agreed)| answer != agreed)
        {
            return self.disagreement(
                number,
                &self.boards[at],
                &pass.answers[at].to_string(),
                Some(self.agreed[at]),
            );
        }
        if pass.answers.len() > self.agreed.len() {
            self.agreed = pass.answers.clone();
            self.witness = number;
        }
        Ok(match pass.stopped {
            Some(reason) => Err(Unfinished {
                reason,
                boards_done: pass.answers.len() as u64,
                nodes: pass.stats.nodes,
                seconds: pass.seconds,
            }),
            None => Ok(pass),
        })
    }
}

impl<B: Explain> Contest for Race<'_, B> {
    fn contestants(&self) -> usize {
        self.contestants.len()
    }

    fn warm_up(&mut self, number: usize) -> Outcome<Result<f64, Unfinished>> {
        let contestant = &self.contestants[number];
        let limit = self.limit(contestant);
        self.solvers[number] = self.solvers_for(contestant, limit);
        let first = self.pass(number, limit)?;
        self.solvers[number] = self.solvers_for(contestant, limit * LENIENCE);
        if first.is_ok() && contestant.threads > 1 && contestant.role == Role::Engine {
            // Once more, to start the pool that the samples will use.
            return Ok(self.pass(number, limit * LENIENCE)?.map(|pass| pass.seconds));
        }
        Ok(first.map(|pass| pass.seconds))
    }

    fn sample(&mut self, number: usize, passes: u32) -> Outcome<Result<Sample, Unfinished>> {
        let contestant = &self.contestants[number];
        let probed = if contestant.command.is_some() { 1 } else { contestant.threads };
        let loads_before = self.solvers[number][0].nodes_by_thread();
        let speed_before = machine::speed(probed);
        let mut seconds = 0.0;
        let mut stats = Stats::default();
        let mut peak_memory_bytes = 0;
        for _ in 0..passes {
            let pass = match self.pass(number, self.limit(contestant) * LENIENCE)? {
                Ok(pass) => pass,
                Err(unfinished) => return Ok(Err(unfinished)),
            };
            seconds = seconds + pass.seconds;
            peak_memory_bytes = pass.peak_memory.max(peak_memory_bytes);
            stats += pass.stats;
        }
        let each = |total: u64| total / u64::from(passes);
        let loads = self.solvers[number][0].nodes_by_thread();
        Ok(Ok(Sample {
            seconds: seconds.max(1e-9) / f64::from(passes),
            nodes: each(stats.nodes),
            table_probes: each(stats.table_probes),
            table_hits: each(stats.table_hits),
            nodes_by_thread: loads
                .iter()
                .zip(loads_before)
                .map(|(after, before)| each(after - before))
                .collect(),
            peak_memory_bytes,
            machine_speed_mops: (speed_before + machine::speed(probed)) / 2.0,
        }))
    }
}
