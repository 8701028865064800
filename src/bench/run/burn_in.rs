//! `--duration`: the workloads in turn, again and again, with every answer checked.

use super::disturbance::{Observer, Windows};
use super::rounds::{SHORTEST_SAMPLE, Sampler, Samples};
use super::{Loaded, RunSettings, runners};
use crate::bench::record::{MAX_ROUNDS, Role, Workload};
use crate::bench::variants::Variants;
use crate::system::failure::{Failure, Outcome};
use crate::system::interrupt;
use std::time::Duration;

/// Returns the workloads that were run, which after Ctrl-C may be fewer, and for how many seconds.
/// `variants` must be one engine.
pub fn burn_in(
    workloads: &[Loaded],
    variants: &Variants,
    settings: &RunSettings,
    duration: Duration,
) -> Outcome<(Vec<Workload>, f64)> {
    let mut runners = runners(workloads, variants, settings)?;
    runners.iter_mut().for_each(|runner| runner.keep_only(Role::Engine));
    interrupt::wind_down_first();
    let started = settings.seconds();
    let samples = repeat(&mut runners, settings, duration.as_secs_f64())?;
    let seconds = settings.seconds() - started;
    let workloads =
        runners.iter_mut().zip(samples).map(|(runner, samples)| runner.workload([samples]));
    Ok((workloads.collect(), seconds))
}

/// Samples each row in turn until the time is up, and at least once.
fn repeat(
    sampler: &mut dyn Sampler,
    observer: &dyn Observer,
    seconds: f64,
) -> Outcome<Vec<Samples>> {
    let count = sampler.rows();
    // A sample is as many passes as last this long, so a long run has about half the most samples.
    let sample_seconds = (2.0 * seconds / (MAX_ROUNDS * count) as f64).max(SHORTEST_SAMPLE);
    let started = observer.seconds();
    let mut windows = Windows::new(observer, count);
    let mut stops = vec![None; count];
    'rounds: for round in 1..=MAX_ROUNDS {
        for (row, stop) in stops.iter_mut().enumerate().filter(|(_, stop)| stop.is_none()) {
            let at_seconds = observer.seconds() - started;
            let passes = match windows.rows[row].last() {
                None => 1,
                Some(_) if at_seconds >= seconds => break 'rounds,
                Some(last) => (sample_seconds / last.seconds).ceil() as u32,
            };
            match sampler.sample(row, (round > 1).then_some(round), passes) {
                Ok(Ok(mut sample)) => {
                    sample.at_seconds = Some(at_seconds);
                    windows.add(row, sample);
                }
                // A pass that stalls ends the run early, and what was measured before it is kept.
                Ok(Err(_)) if round > 1 => break 'rounds,
                Ok(Err(stopped)) => *stop = Some(stopped),
                Err(Failure::Interrupted(_)) if round > 1 || row > 0 => break 'rounds,
                Err(failure) => return Err(failure),
            }
        }
    }
    windows.close();
    let results = stops.into_iter().zip(windows.rows).map(|(stop, row)| stop.map_or(Ok(row), Err));
    Ok(results.take_while(|result| !result.as_ref().is_ok_and(Vec::is_empty)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::run::rounds::tests::SimulatedMachine;

    /// When it ended, and each workload's number of samples.
    fn run(seconds: f64, interrupt_at: f64) -> (f64, Vec<usize>) {
        let mut machine = SimulatedMachine::new(&[Some(0.125), Some(0.5)], |_| false);
        machine.interrupt_at = interrupt_at;
        let results = repeat(&mut &machine, &machine, seconds).unwrap();
        (machine.seconds(), results.iter().flatten().map(Vec::len).collect())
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
