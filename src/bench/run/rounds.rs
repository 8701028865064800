//! The order of the samples: a warm-up for every variant, then interleaved rounds.

use crate::bench::record::{Sample, Stopped};
use crate::bench::statistics::LEAST_SAMPLES;
use crate::system::failure::Outcome;
use std::time::Duration;

/// A shorter pass is repeated until a sample lasts this long.
pub const SHORTEST_SAMPLE: f64 = 0.01;
const MOST_PASSES: f64 = 1000.0;
const MOST_ROUNDS: usize = 50;
/// A deadline never leaves fewer rounds than this.
const FEWEST_ROUNDS: usize = 3;
/// No table outlives a search, so in a pass this long a cold start is lost in the noise.
const NEEDS_NO_WARM_UP: f64 = 0.05;
/// The part of the progress that the warm-up stands for.
pub const WARM_UP_SHARE: f64 = 1.0 / (LEAST_SAMPLES + 1) as f64;

pub type Sampled = Result<Sample, Stopped>;
/// A variant's samples, one for each round, or why it has none.
pub type Samples = Result<Vec<Sample>, Stopped>;

/// The variants of one workload. Tests put a fake clock here.
pub trait Sampler {
    fn variants(&self) -> usize;
    /// Rounds are counted from 1, and `None` is the warm-up.
    fn sample(&mut self, variant: usize, round: Option<usize>, passes: u32) -> Outcome<Sampled>;
}

/// How many rounds to measure.
#[derive(Clone, Copy)]
pub enum Rounds {
    Exactly(usize),
    /// As many as fit `time`, and enough for a 95% interval unless those would pass the `deadline`.
    Fitting {
        time: Duration,
        deadline: Option<Duration>,
    },
}

impl Rounds {
    fn count(self, round_seconds: f64) -> usize {
        let within = |time: Duration| (time.as_secs_f64() / round_seconds) as usize;
        match self {
            Self::Exactly(rounds) => rounds,
            Self::Fitting { time, deadline } => {
                let most = deadline.map_or(usize::MAX, within).max(FEWEST_ROUNDS);
                within(time).clamp(LEAST_SAMPLES, MOST_ROUNDS).min(most)
            }
        }
    }
}

/// `progress` is told the share that is done.
pub fn measure(
    sampler: &mut dyn Sampler,
    rounds: Rounds,
    mut progress: impl FnMut(f64),
) -> Outcome<Vec<Samples>> {
    let count = sampler.variants();
    let mut warm_up = Vec::new();
    for variant in 0..count {
        warm_up.push(sampler.sample(variant, None, 1)?);
        progress(WARM_UP_SHARE * warm_up.len() as f64 / count as f64);
    }
    let passes =
        |sample: &Sample| (SHORTEST_SAMPLE / sample.seconds).ceil().clamp(1.0, MOST_PASSES);
    // The number is fixed beforehand: stopping when the results look good would bias them.
    let rounds = rounds.count(warm_up.iter().flatten().map(|it| it.seconds * passes(it)).sum());
    // Another program, which counts no nodes, is read from the disk at its first start.
    let is_warm = |sample: &Sample| sample.seconds >= NEEDS_NO_WARM_UP && sample.nodes > 0;
    let kept = usize::from(warm_up.iter().flatten().all(is_warm));
    let mut results: Vec<Samples> =
        warm_up.iter().cloned().map(|it| it.map(|first| vec![first; kept])).collect();
    for round in kept..rounds {
        // Each round starts one further on, and every other runs backwards, so that no variant
        // always follows the same one.
        for turn in 0..count {
            let variant =
                (round / 2 + if round % 2 == 0 { turn } else { count - 1 - turn }) % count;
            if let (Ok(samples), Ok(first)) = (&mut results[variant], &warm_up[variant]) {
                match sampler.sample(variant, Some(round + 1), passes(first) as u32)? {
                    Ok(sample) => samples.push(sample),
                    Err(stopped) => results[variant] = Err(stopped),
                }
            }
            let done = (round * count + turn + 1) as f64 / (rounds * count) as f64;
            progress(WARM_UP_SHARE + (1.0 - WARM_UP_SHARE) * done);
        }
    }
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::record::Reason;
    use crate::bench::statistics::Estimate;

    /// Variants with known costs, on a machine that gets 1% slower with every sample.
    struct FakeClock {
        costs: Vec<Option<f64>>,
        /// The variant and the passes of each sample after the warm-up.
        calls: Vec<(usize, u32)>,
    }

    impl Sampler for FakeClock {
        fn variants(&self) -> usize {
            self.costs.len()
        }

        fn sample(
            &mut self,
            variant: usize,
            round: Option<usize>,
            passes: u32,
        ) -> Outcome<Sampled> {
            self.calls.extend(round.map(|_| (variant, passes)));
            let slowing = 1.01f64.powi(self.calls.len() as i32);
            let sample = |cost| Sample { seconds: cost * slowing, nodes: 1, ..Sample::default() };
            Ok(self.costs[variant].map(sample).ok_or(Stopped::not_run(Reason::TooSlow)))
        }
    }

    /// Each variant's times, and the calls.
    fn measured(costs: &[Option<f64>], rounds: Rounds) -> (Vec<Vec<f64>>, Vec<(usize, u32)>) {
        let mut clock = FakeClock { costs: costs.into(), calls: Vec::new() };
        let times = |samples: Samples| samples.iter().flatten().map(|it| it.seconds).collect();
        (measure(&mut clock, rounds, |_| ()).unwrap().into_iter().map(times).collect(), clock.calls)
    }

    #[test]
    fn interleaving_recovers_a_ratio_under_drift() {
        let (times, calls) = measured(&[Some(0.06), Some(0.02)], Rounds::Exactly(20));
        let ratio = Estimate::paired_ratio(&times[0], &times[1]).unwrap();
        assert!(ratio.low < 3.0 && 3.0 < ratio.high && ratio.uncertainty() < 0.021, "{ratio:?}");
        assert_eq!(calls[..4], [(0, 1), (1, 1), (1, 1), (0, 1)]);
    }

    #[test]
    fn progress_moves_with_every_pass_from_the_first() {
        let mut clock = FakeClock { costs: vec![Some(0.03); 3], calls: Vec::new() };
        let mut shares = vec![0.0];
        measure(&mut clock, Rounds::Exactly(2), |share| shares.push(share)).unwrap();
        assert!(shares.is_sorted_by(|a, b| a < b));
        assert_eq!((shares.len(), shares[9]), (10, 1.0));
    }

    #[test]
    fn a_slow_variant_is_not_waited_for_and_a_quick_one_is_repeated() {
        let rounds = Rounds::Fitting { time: Duration::from_millis(1250), deadline: None };
        let (times, calls) = measured(&[None, Some(0.001), Some(0.09)], rounds);
        assert_eq!(Vec::from_iter(times.iter().map(Vec::len)), [0, 12, 12]);
        assert!(calls.iter().all(|call| [(1, 10), (2, 1)].contains(call)));
    }

    #[test]
    fn a_slow_machine_keeps_the_deadline_with_fewer_rounds() {
        let rounds = Rounds::Fitting {
            time: Duration::from_secs(1),
            deadline: Some(Duration::from_secs(11)),
        };
        for (pass, expected) in [(0.5, 6), (1.25, 4), (9.0, 3)] {
            let (times, calls) = measured(&[Some(pass); 2], rounds);
            // The warm-up of such long passes is the first round.
            assert_eq!((times[0].len(), calls.len()), (expected, 2 * (expected - 1)));
        }
    }
}
