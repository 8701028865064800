//! `--duration`: the workloads in turn, again and again, with every answer checked.

use super::rounds::{SHORTEST_SAMPLE, Sampler, Samples};
use super::runner::Runner;
use super::{Boards, RunSettings};
use crate::bench::record::{MAX_ROUNDS, Role, Workload};
use crate::bench::variants::Variants;
use crate::game::workload::WorkloadPlan;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::interrupt;
use std::time::{Duration, Instant};

/// Returns the workloads that were run, which after Ctrl-C may be fewer, and for how many seconds.
/// `variants` must be one engine.
pub fn burn_in(
    workloads: &[(&WorkloadPlan, Box<dyn Boards>)],
    variants: &Variants,
    settings: &RunSettings,
    duration: Duration,
) -> Outcome<(Vec<Workload>, f64)> {
    let bytes = workloads.iter().map(|(_, boards)| boards.bytes()).sum();
    if bytes > settings.room_for_boards() {
        return refuse(
            "a burn-in keeps all its boards, and they do not fit\n  help: raise --memory",
        );
    }
    let mut runners = Vec::new();
    for (plan, boards) in workloads {
        let mut runner = Runner::new(plan, &**boards, variants, settings, bytes);
        runner.keep_only(Role::Engine);
        runners.push(runner);
    }
    interrupt::wind_down_first();
    let started = Instant::now();
    let clock = || started.elapsed().as_secs_f64();
    let mut samplers: Vec<_> = runners.iter_mut().map(|it| it as &mut dyn Sampler).collect();
    let samples = repeat(&mut samplers, duration.as_secs_f64(), &clock)?;
    let seconds = clock();
    let workloads =
        runners.iter_mut().zip(samples).map(|(runner, samples)| runner.workload(vec![samples]));
    Ok((workloads.collect(), seconds))
}

/// Samples each workload in turn until the time is up, and at least once.
fn repeat(
    samplers: &mut [&mut dyn Sampler],
    seconds: f64,
    clock: &dyn Fn() -> f64,
) -> Outcome<Vec<Samples>> {
    // A sample is as many passes as last this long, so a long run has about half the most samples.
    let sample_seconds =
        (2.0 * seconds / (MAX_ROUNDS * samplers.len()) as f64).max(SHORTEST_SAMPLE);
    let mut results: Vec<Samples> = Vec::new();
    for round in 1..=MAX_ROUNDS {
        for (number, sampler) in samplers.iter_mut().enumerate() {
            let at_seconds = clock();
            let passes = match results.get(number) {
                None => 1,
                Some(Ok(_)) if at_seconds >= seconds => return Ok(results),
                Some(Ok(samples)) => {
                    (sample_seconds / samples[samples.len() - 1].seconds).ceil() as u32
                }
                Some(Err(_)) => continue,
            };
            let sampled = match sampler.sample(0, (round > 1).then_some(round), passes) {
                Err(Failure::Interrupted(_)) if !results.is_empty() => return Ok(results),
                sampled => sampled?,
            };
            results.resize(results.len().max(number + 1), Ok(Vec::new()));
            match (sampled, &mut results[number]) {
                (Ok(mut sample), Ok(samples)) => {
                    sample.at_seconds = Some(at_seconds);
                    samples.push(sample);
                }
                // A pass that stalls ends the run early, and what was measured before it is kept.
                (Err(_), Ok(samples)) if !samples.is_empty() => return Ok(results),
                (sampled, result) => *result = sampled.map(|sample| vec![sample]),
            }
        }
    }
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::record::Sample;
    use crate::bench::run::rounds::Sampled;
    use std::cell::Cell;

    struct FakeWorkload<'a> {
        clock: &'a Cell<f64>,
        seconds: f64,
        interrupt_at: f64,
    }

    impl Sampler for FakeWorkload<'_> {
        fn variants(&self) -> usize {
            1
        }

        fn sample(&mut self, _: usize, _: Option<usize>, passes: u32) -> Outcome<Sampled> {
            self.clock.set(self.clock.get() + self.seconds * f64::from(passes));
            if self.clock.get() > self.interrupt_at {
                return Err(Failure::Interrupted(String::new()));
            }
            Ok(Ok(Sample { seconds: self.seconds, passes, ..Sample::default() }))
        }
    }

    /// When it ended, and each workload's number of samples.
    fn run(seconds: f64, interrupt_at: f64) -> (f64, Vec<usize>) {
        let clock = &Cell::new(0.0);
        let [mut quick, mut slow] =
            [0.125, 0.5].map(|seconds| FakeWorkload { clock, seconds, interrupt_at });
        let results = repeat(&mut [&mut quick, &mut slow], seconds, &|| clock.get()).unwrap();
        (clock.get(), results.iter().map(|samples| samples.iter().flatten().count()).collect())
    }

    #[test]
    fn it_runs_for_the_time_and_a_day_still_fits_a_saved_result() {
        assert_eq!(run(5.0, f64::MAX), (5.0, vec![8, 8]));
        assert_eq!(run(0.001, f64::MAX), (0.625, vec![1, 1]));
        let (ended, samples) = run(86_400.0, f64::MAX);
        assert!((86_400.0..86_500.0).contains(&ended) && (490..=510).contains(&samples[0]));
    }

    #[test]
    fn an_interrupt_keeps_the_samples_before_it() {
        assert_eq!(run(5.0, 1.5).1, [3, 2]);
        assert_eq!(run(5.0, 0.2).1, [1]);
    }
}
