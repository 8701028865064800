//! The samples of a program that is started anew for each board.

use super::RunSettings;
use super::boards::{Answers, Boards, Pass};
use crate::Depth;
use crate::bench::record::{Reason, Role, Variant, WrongAnswer};
use crate::bench::variants::Variants;
use crate::game::workload::WorkloadPlan;
use crate::programs::output::lines;
use crate::programs::{Parameters, Program, STACK};
use crate::system::failure::Outcome;
use crate::system::process::{Limits, Run, Termination};
use crate::system::{capacity, interrupt};
use std::time::Duration;

/// The most of a program's output that a report repeats.
const QUOTED: usize = 200;

/// The programs of one workload.
pub struct Race<'a> {
    plan: &'a WorkloadPlan,
    variants: &'a Variants,
    settings: &'a RunSettings,
    own_program: Program,
    smallest: Box<dyn Boards>,
    depth_checks: (Box<dyn Boards>, Answers),
}

impl<'a> Race<'a> {
    pub fn new(
        plan: &'a WorkloadPlan,
        boards: &dyn Boards,
        variants: &'a Variants,
        settings: &'a RunSettings,
    ) -> Self {
        Self {
            plan,
            variants,
            settings,
            own_program: Program::given(variants.own_command(plan)),
            smallest: boards.smallest(plan),
            depth_checks: boards.telling_depths_apart(plan),
        }
    }

    pub fn depth_checks(&self) -> usize {
        self.depth_checks.0.count()
    }

    /// The failed pass, if a program is wrong on the boards that tell depths apart.
    pub fn check_depth(&self, variant: &Variant, limit: Duration) -> Outcome<Option<Pass>> {
        let (boards, answers) = &self.depth_checks;
        let mut pass = self.pass(variant, &**boards, answers, limit)?;
        let Some(wrong) = &mut pass.wrong_answer else { return Ok(None) };
        if wrong.gave.parse::<i64>().is_ok() {
            wrong.gave += &format!(", as if its depth were not {}", self.plan.depth);
        }
        Ok(Some(Pass { boards_done: 0, ..pass }))
    }

    /// One start. A program need not handle that board, so failing there is not being wrong.
    pub fn start_up(&self, variant: &Variant, limit: Duration) -> Outcome<Pass> {
        let pass = self.pass(variant, &*self.smallest, &Answers::unknown(1), limit)?;
        Ok(Pass { wrong_answer: None, ..pass })
    }

    /// The program's answers are checked against the engine's, and never stand in for them.
    pub fn pass(
        &self,
        variant: &Variant,
        boards: &dyn Boards,
        answers: &Answers,
        limit: Duration,
    ) -> Outcome<Pass> {
        let mut others = self.variants.programs.iter();
        let other = others.find(|other| variant.program.as_ref() == Some(&other.short_name));
        let program = other.map_or(&self.own_program, |other| &other.program);
        let depth = if variant.role == Role::StartUp { Depth::Moves(1) } else { self.plan.depth };
        let parameters = Parameters { threads: variant.threads, depth };
        let memory = capacity::bytes_for_search(self.settings.memory, 1).max(1 << 30) as u64;
        let mut pass = Pass::default();
        for at in 0..boards.count() {
            let time = limit.saturating_sub(Duration::from_secs_f64(pass.seconds));
            let limits = Limits { time, memory, output: 1 << 20, stack: Some(STACK) };
            let board = boards.text(at);
            let run = program.run_with(&board, limits, parameters)?;
            self.settings.meter.add_child(run.processor_time);
            pass.seconds += run.wall_time.as_secs_f64();
            pass.busy_seconds += run.processor_time.as_secs_f64();
            pass.peak_memory = pass.peak_memory.max(run.peak_memory.unwrap_or(0));
            let is_late = pass.seconds > limit.as_secs_f64() || interrupt::requested();
            pass.stopped = match run.termination {
                Termination::OutOfMemory => Some(Reason::OutOfMemory),
                Termination::OutOfTime => Some(Reason::TooSlow),
                _ if is_late => Some(Reason::TooSlow),
                _ => {
                    let answer = answers.of(at);
                    let given = self.read_answer(boards, at, &run.output)?;
                    wrong_output(&run, given, answer).map(|gave| {
                        pass.wrong_answer = Some(WrongAnswer { board, gave, answer });
                        Reason::Wrong
                    })
                }
            };
            if pass.stopped.is_some() {
                break;
            }
            pass.boards_done += 1;
        }
        Ok(pass)
    }

    /// `None` if the output is no answer, or its moves are wrong.
    fn read_answer(&self, boards: &dyn Boards, at: usize, output: &str) -> Outcome<Option<i64>> {
        let printed = lines(output);
        let well_formed = if self.plan.puzzle.prints_moves() {
            boards.accepts(self.plan, at, output)?
        } else {
            printed.len() == 1
        };
        Ok(printed.first().and_then(|line| line.trim().parse().ok()).filter(|_| well_formed))
    }
}

/// What a program gave, unless that is right.
fn wrong_output(run: &Run, given: Option<i64>, right: Option<i64>) -> Option<String> {
    let quoted = |text: &str| text.trim_end().chars().take(QUOTED).collect::<String>();
    let gave = match (run.termination, given) {
        (Termination::Exited(status), _) if !status.success() => {
            format!("no answer: it ended with {status}\n{}", quoted(&run.errors))
        }
        (Termination::TooMuchOutput, _) => "more than 1 MiB of output".into(),
        (_, Some(answer)) if right.is_none_or(|right| right == answer) => return None,
        (_, Some(answer)) => answer.to_string(),
        (_, None) => format!("{:?}", quoted(&run.output)),
    };
    Some(gave.trim_end().into())
}
