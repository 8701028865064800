//! Running the program on what the schedule plans, and timing the winners afresh.

use super::ranking::{Ranked, Reference};
use super::result::{FORMAT_VERSION, KIND, RandomBoards, SlowBoard, SlowBoards};
use super::schedule::{PlannedRun, Schedule};
use super::sources::{BoardMaker, NextBoard};
use super::timer::{Measured, Timer};
use crate::Random;
use crate::explore::Hunt;
use crate::game::Recipe;
use crate::judge::report::Report;
use crate::judge::runner::TestRunner;
use crate::judge::verdict::Verdict;
use crate::system::failure::Outcome;
use crate::system::interrupt;
use crate::system::stopwatch::Stopwatch;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How often the winners are timed at the end, if the time allows.
const FINAL_ROUNDS: u64 = 5;
/// Where random boards take less than this, so many of them are timed again in each of those
/// rounds. Runs so short are mostly start-up, which depends on what else is running.
const BRIEF_SECONDS: f64 = 0.025;
const FINAL_RANDOM_BOARDS: u64 = 8;

#[derive(Clone, Copy)]
pub enum Length {
    Time(Duration),
    Boards(u64),
}

pub enum Finding {
    Slow(SlowBoards),
    /// The program failed in some other way than by being slow.
    Fault(Box<Report>),
}

pub struct SlowSearch<'a, B: Hunt> {
    maker: BoardMaker<'a>,
    timer: Timer<'a>,
    length: Length,
    top: usize,
    schedule: Mutex<Schedule<B>>,
}

/// A short hunt for `judge`, which ends early at a run that is over the time limit. It returns the
/// board on which the program failed, or else the slowest two, in case one owes its place to noise.
pub fn brief_hunt<B: Hunt>(runner: TestRunner, time: Duration, seed: u64) -> Outcome<Vec<String>> {
    let problem = runner.judge.problem();
    let recipe = Recipe::new(problem, B::LARGEST, problem.depth);
    let maker = BoardMaker { judge: runner.judge, recipe, seed };
    let mut search = SlowSearch::<B>::new(maker, runner, Length::Time(time), 2);
    search.timer.end_at_time_limit();
    search.run();
    let slowest = search.schedule().ranking.leading().map(|it| it.board.to_string()).collect();
    Ok(search.timer.take_failing_board()?.map_or(slowest, |board| vec![board]))
}

impl<'a, B: Hunt> SlowSearch<'a, B> {
    /// The clock starts now.
    pub fn new(maker: BoardMaker<'a>, runner: TestRunner<'a>, length: Length, top: usize) -> Self {
        let schedule = Mutex::new(Schedule::new(maker.starts(), top, maker.seed));
        let time = if let Length::Time(time) = length { time } else { Duration::MAX };
        Self { timer: Timer::new(runner, time), maker, length, top, schedule }
    }

    fn schedule(&self) -> MutexGuard<'_, Schedule<B>> {
        self.schedule.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        match self.length {
            Length::Time(time) => 1.0 - self.timer.time_left().div_duration_f64(time),
            Length::Boards(boards) => self.schedule().boards as f64 / boards as f64,
        }
    }

    pub fn slowest_seconds(&self) -> Option<f64> {
        self.schedule().ranking.entries.first().map(|entry| entry.time().seconds)
    }

    /// Searches on each of the runner's threads, until the length is reached, the program fails,
    /// or an interrupt comes.
    pub fn run(&self) {
        self.timer.runner.pool.on_each_thread(|_| self.work());
    }

    fn work(&self) {
        while let Some(PlannedRun { purpose, source, ancestry, mut random }) = self.next_job() {
            let clock = Stopwatch::start();
            let board = self.maker.make(source, &mut random);
            let measured =
                board.as_ref().and_then(|board: &B| self.timer.measure(&board.to_string()));
            let mut schedule = self.schedule();
            schedule.charge(purpose, clock.elapsed().as_secs_f64());
            match board.zip(measured) {
                Some((board, Measured::Timed(timing))) => {
                    schedule.record(purpose, board, ancestry, timing);
                }
                // It may have outlasted every other board even so.
                Some((board, Measured::CutShort(timing))) if !schedule.ranking.contains(&board) => {
                    schedule.ranking.record(board, ancestry, timing);
                }
                _ => {}
            }
        }
    }

    fn next_job(&self) -> Option<PlannedRun<B>> {
        let mut schedule = self.schedule();
        if self.timer.is_halted() || schedule.has_endless(self.top) {
            return None;
        }
        let is_over = match self.length {
            Length::Time(time) => self.timer.time_left() <= final_time(&schedule).min(time / 4),
            Length::Boards(boards) => schedule.boards >= boards,
        };
        if is_over { schedule.last_proof() } else { Some(schedule.next_job()) }
    }

    /// What the search found.
    pub fn conclude(mut self) -> Outcome<Finding> {
        let mut winners: Vec<_> = self.schedule().ranking.leading().cloned().collect();
        let mut reference = self.schedule().reference;
        self.time_afresh(&mut winners, &mut reference);
        Ok(match self.timer.take_fault()? {
            Some(report) => Finding::Fault(Box::new(report)),
            None => Finding::Slow(self.result(&winners, reference)),
        })
    }

    /// The runs that made a board win flatter it, and they shared the machine. These do neither.
    fn time_afresh(&self, winners: &mut [Ranked<B>], reference: &mut Reference) {
        let is_brief = reference.mean().is_some_and(|mean| mean.seconds < BRIEF_SECONDS);
        let mut again = Reference::default();
        for round in 0..FINAL_ROUNDS {
            for entry in winners.iter_mut().filter(|entry| entry.time().finished) {
                let fits = entry.time().seconds < self.timer.time_left().as_secs_f64();
                let Some(timing) =
                    fits.then(|| self.timer.time_fully(&entry.board.to_string())).flatten()
                else {
                    return;
                };
                if round == 0 {
                    entry.forget_runs();
                }
                entry.add(timing);
            }
            let indices = round * FINAL_RANDOM_BOARDS..(round + 1) * FINAL_RANDOM_BOARDS;
            let make = |index| self.maker.make(NextBoard::Random(index), &mut Random::new(0, 0));
            let boards = indices.filter(|_| is_brief).filter_map(make);
            boards
                .map_while(|board: B| self.timer.time_fully(&board.to_string()))
                .for_each(|timing| again.add(timing));
        }
        if again.boards == FINAL_ROUNDS * FINAL_RANDOM_BOARDS {
            *reference = again;
        }
    }

    fn result(&self, winners: &[Ranked<B>], reference: Reference) -> SlowBoards {
        let limit = self.timer.runner.time_limit.as_secs_f64();
        let mut best: Vec<_> =
            winners.iter().map(|entry| SlowBoard::of(entry, limit, reference)).collect();
        best.sort_by(|one, other| other.seconds.total_cmp(&one.seconds));
        SlowBoards {
            kind: KIND,
            format_version: FORMAT_VERSION,
            verdict: best.iter().any(|it| it.times_limit > 1.0).then_some(Verdict::TimeLimit),
            problem: self.maker.judge.problem().name,
            size: self.maker.recipe.size,
            seed: self.maker.seed,
            language: self.timer.runner.program.built_as.clone(),
            complete: !interrupt::requested(),
            time_limit_seconds: limit,
            runs: self.timer.runner.runs.load(Relaxed),
            random: RandomBoards::of(reference),
            best,
        }
    }
}

/// About what the final rounds will take.
fn final_time<B: Hunt>(schedule: &Schedule<B>) -> Duration {
    /// What it takes to make a board, solve it, and start a program.
    const OVERHEAD_SECONDS: f64 = 0.01;
    let each = |entry: &Ranked<B>| entry.time().seconds + OVERHEAD_SECONDS;
    let winners: f64 = schedule.ranking.leading().map(each).sum();
    let brief = schedule.reference.mean().filter(|mean| mean.seconds < BRIEF_SECONDS);
    let random = brief.map_or(0.0, |mean| mean.seconds + OVERHEAD_SECONDS);
    Duration::from_secs_f64((winners + random * FINAL_RANDOM_BOARDS as f64) * FINAL_ROUNDS as f64)
}
