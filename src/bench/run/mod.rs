//! Running a workload, and checking that every variant gives the same answers.

mod boards;
mod burn_in;
mod programs;
mod rounds;
mod runner;

pub use boards::{Boards, generate};
pub use burn_in::burn_in;
pub use rounds::{Rounds, WARM_UP_SHARE};
pub use runner::start_threads;

use super::record::{Measurement, Reason, Role, Stopped, Variant, Workload};
use super::variants::Variants;
use crate::Depth;
use crate::game::workload::WorkloadPlan;
use crate::system::capacity;
use crate::system::failure::Outcome;
use runner::Runner;
use std::time::Duration;

/// What holds for every workload of a run.
pub struct RunSettings {
    pub seed: u64,
    /// The whole command's bytes.
    pub memory: u64,
    /// The longest pass that a variant may take, and that the naive engine may.
    pub limit: Duration,
    pub naive_limit: Duration,
    /// Whether each thread brings a workload of its own.
    pub weak: bool,
    /// The numbers of threads to measure work and span on.
    pub project: Vec<usize>,
}

impl RunSettings {
    /// The bytes that boards may take.
    pub fn room_for_boards(&self) -> usize {
        capacity::bytes_for_search(self.memory, 1) / 2
    }
}

/// Measures the variants on a workload's boards. `easier` are the finished workloads whose work
/// this one includes.
pub fn measure(
    plan: &WorkloadPlan,
    boards: &dyn Boards,
    variants: &Variants,
    settings: &RunSettings,
    rounds: Rounds,
    easier: &[&Workload],
    progress: &dyn Fn(f64),
) -> Outcome<Workload> {
    let mut runner = Runner::new(plan, boards, variants, settings, boards.bytes());
    // With no depth limit, some searches end sooner than with one.
    if plan.depth != Depth::Unlimited {
        runner.skip(|variant| is_hopeless(variant, easier));
    }
    let samples = rounds::measure(&mut runner, rounds, progress)?;
    let mut workload = runner.workload(samples);
    // Another program keeps its place in the ranking, and a missing ceiling needs its reason.
    workload.rows.retain(|row| {
        !matches!(row.variant.role, Role::Naive | Role::Ablation)
            || row.unfinished.as_ref().is_none_or(Stopped::was_run)
    });
    for &threads in &settings.project {
        for techniques in variants.techniques_for(plan) {
            for variant in variants.engines(threads, techniques) {
                let projected = runner.project(&variant, &workload)?;
                workload.projected.extend(projected);
            }
        }
    }
    Ok(workload)
}

/// A search that cuts little, and was too slow on an easier workload, will be too slow again.
fn is_hopeless(variant: &Variant, easier: &[&Workload]) -> bool {
    let was_too_slow = |row: &Measurement| {
        row.variant.name == variant.name
            && row.unfinished.as_ref().is_some_and(|stopped| stopped.reason == Reason::TooSlow)
    };
    matches!(variant.role, Role::Naive | Role::Ablation | Role::OtherProcess)
        && easier.iter().flat_map(|workload| &workload.rows).any(was_too_slow)
}
