//! The order of the runs: a warm-up for every contestant, then interleaved rounds.

use crate::bench::record::{Sample, Unfinished};
use crate::bench::statistics::LEAST_SAMPLES;
use crate::system::failure::Outcome;
use std::time::Duration;

/// A shorter pass is repeated until a sample lasts this long.
const SHORTEST_SAMPLE: f64 = 0.01;
const MAX_PASSES: f64 = 1000.0;
const MAX_ROUNDS: usize = 50;
/// The part of the progress that the warm-up stands for.
pub const WARM_UP_SHARE: f64 = 1.0 / (LEAST_SAMPLES + 1) as f64;

/// The contestants of one workload. Tests put a fake clock here.
pub trait Contest {
    fn contestants(&self) -> usize;

    /// A first pass, within the contestant's time limit. Returns its seconds.
    fn warm_up(&mut self, contestant: usize) -> Outcome<Result<f64, Unfinished>>;

    fn sample(&mut self, contestant: usize, passes: u32) -> Outcome<Result<Sample, Unfinished>>;
}

/// How long to measure.
#[derive(Clone, Copy)]
pub enum Effort {
    Rounds(usize),
    /// As many rounds as fit, within the limits on their number.
    Time(Duration),
}

/// A contestant's samples, one for each round, or why it has none.
pub type Measured = Result<Vec<Sample>, Unfinished>;

/// `progress` is told the share that is done.
pub fn measure(
    contest: &mut dyn Contest,
    effort: Effort,
    mut progress: impl FnMut(f64),
) -> Outcome<Vec<Measured>> {
    let count = contest.contestants();
    let mut first = Vec::new();
    for contestant in 0..count {
        first.push(contest.warm_up(contestant)?);
        progress(WARM_UP_SHARE * first.len() as f64 / count as f64);
    }
    let passes = |seconds: &f64| (SHORTEST_SAMPLE / seconds).ceil().clamp(1.0, MAX_PASSES);
    // The number is fixed beforehand: stopping when the results look good would bias them.
    let round: f64 = first.iter().flatten().map(|seconds| seconds * passes(seconds)).sum();
    let rounds = match effort {
        Effort::Rounds(rounds) => rounds,
        Effort::Time(time) => {
            ((time.as_secs_f64() / round) as usize).clamp(LEAST_SAMPLES, MAX_ROUNDS)
        }
    };

    let mut results: Vec<Measured> =
        first.iter().cloned().map(|first| first.map(|_| Vec::new())).collect();
    for round in 0..rounds {
        // Each round starts one further on, and every other runs backwards, so that nobody always
        // follows the same contestant.
        for turn in 0..count {
            let contestant =
                (round / 2 + if round % 2 == 0 { turn } else { count - 1 - turn }) % count;
            if let (Ok(samples), Ok(seconds)) = (&mut results[contestant], &first[contestant]) {
                match contest.sample(contestant, passes(seconds) as u32)? {
                    Ok(sample) => samples.push(sample),
                    Err(unfinished) => results[contestant] = Err(unfinished),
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

    /// Contestants with known costs, on a machine that gets 1% slower with every sample.
    struct FakeClock {
        costs: Vec<Option<f64>>,
        calls: Vec<(usize, u32)>,
    }

    impl Contest for FakeClock {
        fn contestants(&self) -> usize {
            self.costs.len()
        }

        fn warm_up(&mut self, contestant: usize) -> Outcome<Result<f64, Unfinished>> {
            Ok(self.costs[contestant].ok_or(Unfinished::not_run(Reason::TooSlow)))
        }

        fn sample(
            &mut self,
            contestant: usize,
            passes: u32,
        ) -> Outcome<Result<Sample, Unfinished>> {
            self.calls.push((contestant, passes));
            let seconds = self.costs[contestant].unwrap() * 1.01f64.powi(self.calls.len() as i32);
            Ok(Ok(Sample { seconds, ..Sample::default() }))
        }
    }

    fn times(measured: &Measured) -> Vec<f64> {
        measured
            .as_ref()
            .map_or(Vec::new(), |samples| samples.iter().map(|sample| sample.seconds).collect())
    }

    #[test]
    fn interleaving_recovers_a_ratio_under_drift() {
        let mut clock = FakeClock { costs: vec![Some(0.3), Some(0.1)], calls: Vec::new() };
        let results = measure(&mut clock, Effort::Rounds(20), |_| ()).unwrap();
        let ratio = Estimate::paired_ratio(&times(&results[0]), &times(&results[1])).unwrap();
        assert!(ratio.low < 3.0 && 3.0 < ratio.high && ratio.uncertainty() < 0.021, "{ratio:?}");
        assert_eq!(clock.calls[..4], [(0, 1), (1, 1), (1, 1), (0, 1)]);
    }

    #[test]
    fn progress_moves_with_every_pass_from_the_first() {
        let mut clock = FakeClock { costs: vec![Some(0.3); 3], calls: Vec::new() };
        let mut shares = vec![0.0];
        measure(&mut clock, Effort::Rounds(2), |share| shares.push(share)).unwrap();
        assert!(shares.is_sorted_by(|a, b| a < b));
        assert_eq!((shares.len(), shares[9]), (10, 1.0));
    }

    #[test]
    fn a_slow_contestant_is_not_waited_for_and_a_quick_one_is_repeated() {
        let mut clock = FakeClock { costs: vec![None, Some(0.001), Some(0.09)], calls: Vec::new() };
        let results =
            measure(&mut clock, Effort::Time(Duration::from_millis(1250)), |_| ()).unwrap();
        assert_eq!(
            results.iter().map(|result| times(result).len()).collect::<Vec<_>>(),
            [0, 12, 12]
        );
        assert!(clock.calls.iter().all(|call| [(1, 10), (2, 1)].contains(call)));
    }
}
