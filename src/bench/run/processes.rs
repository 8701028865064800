//! One pass of a program that is started anew for each board.

use super::pass::{Course, Pass};
use crate::bench::record::Reason;
use crate::judge::case::{Case, Explain, lines};
use crate::judge::toolchain::{Program, STACK};
use crate::system::failure::Outcome;
use crate::system::interrupt;
use crate::system::process::{Limits, Run, Termination};
use crate::{Options, Solver};
use std::time::Duration;

/// The most of a program's output that a report repeats.
const QUOTED: usize = 200;

impl<B: Explain> Course<'_, B> {
    /// Its answers are checked against the engine's, and never stand in for them.
    pub fn launch(&self, program: &Program, limit: Duration, memory: u64) -> Outcome<Pass> {
        let mut pass = Pass::default();
        for (at, board) in self.boards.iter().enumerate() {
            let time = limit.saturating_sub(Duration::from_secs_f64(pass.seconds));
            let limits = Limits { time, memory, output: 1 << 20, stack: Some(STACK) };
            let run = program.run(&board.to_string(), limits)?;
            pass.seconds += run.wall_time.as_secs_f64();
            pass.peak_memory = pass.peak_memory.max(run.peak_memory.unwrap_or(0));
            let is_late = pass.seconds > limit.as_secs_f64() || interrupt::requested();
            pass.stopped = match run.termination {
                Termination::OutOfMemory => Some(Reason::OutOfMemory),
                Termination::OutOfTime => Some(Reason::TooSlow),
                _ if is_late => Some(Reason::TooSlow),
                _ => {
                    let gave = self.wrong_output(at, &run)?;
                    pass.mistake = gave.map(|gave| self.mistake(at, gave, self.answers.of(at)));
                    pass.mistake.as_ref().map(|_| Reason::Wrong)
                }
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
            _ => match self.read_answer(&self.boards[at], &run.output)? {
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
    fn read_answer(&self, board: &B, output: &str) -> Outcome<Option<i64>> {
        let printed = lines(output);
        let well_formed = if self.plan.puzzle.prints_moves() {
            let solver = Solver::new(Options::new(self.plan.depth).threads(1).moves(true));
            Case::solved(self.plan.puzzle, board.clone(), solver.solve(board)?)
                .check(output)
                .is_ok()
        } else {
            printed.len() == 1
        };
        Ok(printed.first().and_then(|line| line.trim().parse().ok()).filter(|_| well_formed))
    }
}
