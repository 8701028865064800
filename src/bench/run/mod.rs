//! Running a workload, and checking that every variant gives the same answers.

mod boards;
mod burn_in;
mod description;
mod disturbance;
mod probes;
mod programs;
mod rounds;
mod runner;
mod trial_boards;

pub use boards::{Boards, generate};
pub use burn_in::burn_in;
pub use disturbance::LoadMeter;
pub use rounds::{Rounds, WARM_UP_SHARE};
pub use runner::start_threads;

use super::record::{Measurement, Reason, Role, Stopped, Variant, Workload};
use super::variants::Variants;
use crate::Depth;
use crate::game::workload::WorkloadPlan;
use crate::system::capacity;
use crate::system::failure::{Outcome, refuse};
use rounds::{SHORTEST_SAMPLE, Sampled, Sampler};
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
    /// How many the run has.
    pub workloads: usize,
    /// No sample is set aside.
    pub keep_disturbed: bool,
    pub meter: LoadMeter,
}

impl RunSettings {
    /// The bytes that boards may take.
    pub fn room_for_boards(&self) -> usize {
        capacity::bytes_for_search(self.memory, 1) / 2
    }
}

/// A workload with its boards.
pub type Loaded<'a> = (&'a WorkloadPlan, Box<dyn Boards>);

fn runners<'a>(
    workloads: &'a [Loaded],
    variants: &'a Variants,
    settings: &'a RunSettings,
) -> Outcome<Vec<Runner<'a>>> {
    let bytes = workloads.iter().map(|(_, boards)| boards.bytes()).sum();
    if workloads.len() > 1 && bytes > settings.room_for_boards() {
        return refuse(
            "all the boards are kept at once, and they do not fit\n  help: raise --memory",
        );
    }
    let runner =
        |(plan, boards): &'a Loaded| Runner::new(plan, &**boards, variants, settings, bytes);
    Ok(workloads.iter().map(runner).collect())
}

/// The rows of all the workloads, one after another.
impl Sampler for Vec<Runner<'_>> {
    fn rows(&self) -> usize {
        self.iter().map(Runner::rows).sum()
    }

    fn sample(&mut self, mut row: usize, round: Option<usize>, passes: u32) -> Outcome<Sampled> {
        let mut workload = 0;
        while row >= self[workload].rows() {
            row -= self[workload].rows();
            workload += 1;
        }
        self[workload].sample(row, round, passes)
    }
}

/// Measures the variants on some workloads. A round goes through them all, so that a busy spell
/// costs each a few samples and none all. `easier` are the finished workloads whose work these
/// include. Also returns whether Ctrl-C ended the rounds early.
pub fn measure(
    workloads: &[Loaded],
    variants: &Variants,
    settings: &RunSettings,
    rounds: Rounds,
    easier: &[&Workload],
    progress: &dyn Fn(f64),
) -> Outcome<(Vec<Workload>, bool)> {
    let mut runners = runners(workloads, variants, settings)?;
    // With no depth limit, some searches end sooner than with one.
    for runner in runners.iter_mut().filter(|runner| runner.plan.depth != Depth::Unlimited) {
        runner.skip(|variant| is_hopeless(variant, easier));
    }
    // A standard workload's sample is the same work on every machine.
    let shortest = if workloads[0].0.standard.is_some() { 0.0 } else { SHORTEST_SAMPLE };
    let (samples, is_interrupted) =
        rounds::measure(&mut runners, settings, rounds, shortest, progress)?;
    let mut samples = samples.into_iter();
    let mut measured = Vec::new();
    for runner in &mut runners {
        let mut workload = runner.workload(&mut samples);
        // Another program keeps its place in the ranking, and a missing ceiling needs its reason.
        workload.rows.retain(|row| {
            !matches!(row.variant.role, Role::Naive | Role::Ablation)
                || row.unfinished.as_ref().is_none_or(Stopped::was_run)
        });
        for &threads in settings.project.iter().filter(|_| !is_interrupted) {
            for techniques in variants.techniques_for(runner.plan) {
                for variant in variants.engines(threads, techniques) {
                    let projected = runner.project(&variant, &workload)?;
                    workload.projected.extend(projected);
                }
            }
        }
        measured.push(workload);
    }
    Ok((measured, is_interrupted))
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
