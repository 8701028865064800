//! One pass of a program that is started anew for each board.

use super::boards::Pass;
use super::runner::Runner;
use crate::bench::record::{Reason, WrongAnswer};
use crate::judge::case::lines;
use crate::programs::{Program, STACK};
use crate::system::failure::Outcome;
use crate::system::process::{Limits, Run, Termination};
use crate::system::{capacity, interrupt};
use std::time::Duration;

/// The most of a program's output that a report repeats.
const QUOTED: usize = 200;

impl Runner<'_> {
    /// Its answers are checked against the engine's, and never stand in for them.
    pub(super) fn pass_of_program(&self, program: &Program, limit: Duration) -> Outcome<Pass> {
        let memory = capacity::bytes_for_search(self.settings.memory, 1).max(1 << 30) as u64;
        let mut pass = Pass::default();
        for at in 0..self.boards.count() {
            let time = limit.saturating_sub(Duration::from_secs_f64(pass.seconds));
            let limits = Limits { time, memory, output: 1 << 20, stack: Some(STACK) };
            let board = self.boards.text(at);
            let run = program.run(&board, limits)?;
            pass.seconds += run.wall_time.as_secs_f64();
            pass.peak_memory = pass.peak_memory.max(run.peak_memory.unwrap_or(0));
            let is_late = pass.seconds > limit.as_secs_f64() || interrupt::requested();
            pass.stopped = match run.termination {
                Termination::OutOfMemory => Some(Reason::OutOfMemory),
                Termination::OutOfTime => Some(Reason::TooSlow),
                _ if is_late => Some(Reason::TooSlow),
                _ => self.wrong_output(at, &run)?.map(|gave| {
                    pass.wrong_answer =
                        Some(WrongAnswer { board, gave, answer: self.answers.of(at) });
                    Reason::Wrong
                }),
            };
            if pass.stopped.is_some() {
                break;
            }
            pass.boards_done += 1;
        }
        Ok(pass)
    }

    /// What the program gave, unless that is right.
    fn wrong_output(&self, at: usize, run: &Run) -> Outcome<Option<String>> {
        let quoted = |text: &str| text.trim_end().chars().take(QUOTED).collect::<String>();
        let gave = match run.termination {
            Termination::Exited(status) if !status.success() => {
                format!("no answer: it ended with {status}\n{}", quoted(&run.errors))
            }
            Termination::TooMuchOutput => "more than 1 MiB of output".into(),
            _ => match self.read_answer(at, &run.output)? {
                Some(answer) if self.answers.of(at).is_none_or(|right| right == answer) => {
                    return Ok(None);
                }
                Some(answer) => answer.to_string(),
                None => format!("{:?}", quoted(&run.output)),
            },
        };
        Ok(Some(gave.trim_end().into()))
    }

    /// `None` if the output is no answer, or its moves are wrong.
    fn read_answer(&self, at: usize, output: &str) -> Outcome<Option<i64>> {
        let printed = lines(output);
        let well_formed = if self.plan.puzzle.prints_moves() {
            self.boards.accepts(self.plan, at, output)?
        } else {
            printed.len() == 1
        };
        Ok(printed.first().and_then(|line| line.trim().parse().ok()).filter(|_| well_formed))
    }
}
