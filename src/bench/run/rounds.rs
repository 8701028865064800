//! The order of the samples: a warm-up for every row, then interleaved rounds.

use super::disturbance::{Observer, Windows};
use crate::bench::record::{MAX_ROUNDS, Sample, Stopped};
use crate::system::failure::{Failure, Outcome};
use std::time::Duration;

/// A shorter pass of the user's own workload is repeated until a sample lasts this long.
pub const SHORTEST_SAMPLE: f64 = 0.015;
const MOST_PASSES: f64 = 10_000.0;
/// The range of the rounds that fit a time.
const USUAL_ROUNDS: [usize; 2] = [6, 150];
/// A deadline never leaves fewer rounds than this.
const FEWEST_ROUNDS: usize = 3;
/// Disturbed samples are made up for until a row has so many others, or the rounds have taken so
/// many times their time.
const ENOUGH_SAMPLES: usize = 30;
const MOST_OVERTIME: f64 = 1.35;
/// No table outlives a search, so in a pass this long a cold start is lost in the noise.
const NEEDS_NO_WARM_UP: f64 = 0.05;
/// The part of the progress that the warm-up stands for.
pub const WARM_UP_SHARE: f64 = 0.1;

pub type Sampled = Result<Sample, Stopped>;
/// A row's samples, one for each round, or why it has none.
pub type Samples = Result<Vec<Sample>, Stopped>;

/// The rows of one or more workloads. Tests put a simulated machine here.
pub trait Sampler {
    fn rows(&self) -> usize;
    /// Rounds are counted from 1, and `None` is the warm-up.
    fn sample(&mut self, row: usize, round: Option<usize>, passes: u32) -> Outcome<Sampled>;
}

/// How many rounds to measure.
#[derive(Clone, Copy)]
pub enum Rounds {
    Exactly(usize),
    /// Rounds for this `time`, and the usual least unless those would pass the `deadline`. More
    /// follow in place of disturbed samples.
    Fitting {
        time: Duration,
        deadline: Option<Duration>,
    },
}

impl Rounds {
    /// The rounds that are measured however long they take.
    fn least(self, round_seconds: f64) -> usize {
        match self {
            Self::Exactly(rounds) => rounds,
            Self::Fitting { deadline, .. } => {
                let fitting = deadline.map_or(f64::MAX, |it| it.as_secs_f64() / round_seconds);
                (fitting as usize).clamp(FEWEST_ROUNDS, USUAL_ROUNDS[0])
            }
        }
    }

    /// The share of the time that has passed, or of the most rounds if that is more.
    fn share_done(self, rounds: f64, seconds: f64) -> f64 {
        let Self::Fitting { time, .. } = self else { return 1.0 };
        (seconds / time.as_secs_f64()).max(rounds / USUAL_ROUNDS[1] as f64)
    }

    /// Whether a round past the least follows the first `done`, which took so many seconds. It never
    /// depends on how the times look: stopping when they look good would bias them.
    fn goes_on(self, done: usize, seconds: f64, rows: &[Vec<Sample>]) -> bool {
        let Self::Fitting { time, .. } = self else { return false };
        // A row that has almost none will not get enough.
        let can_catch_up = |samples: &Vec<Sample>| {
            let undisturbed = samples.iter().filter(|sample| !sample.disturbed).count();
            let too_few = done.div_ceil(8)..ENOUGH_SAMPLES.min(done * 3 / 4);
            samples.len() == done && too_few.contains(&undisturbed)
        };
        let has_time = seconds < MOST_OVERTIME * time.as_secs_f64() && done < MAX_ROUNDS;
        self.share_done(done as f64, seconds) < 1.0 || has_time && rows.iter().any(can_catch_up)
    }
}

/// Each row's samples, of at least `shortest` seconds, and whether Ctrl-C ended the rounds early.
/// `progress` is told the share that is done.
pub fn measure(
    sampler: &mut dyn Sampler,
    observer: &dyn Observer,
    rounds: Rounds,
    shortest: f64,
    progress: &dyn Fn(f64),
) -> Outcome<(Vec<Samples>, bool)> {
    let count = sampler.rows();
    let mut windows = Windows::new(observer, count);
    // Each row's least time for a pass, or why it has stopped.
    let mut quickest = Vec::new();
    let passes = |seconds: f64| (shortest / seconds).ceil().clamp(1.0, MOST_PASSES);
    for row in 0..count {
        quickest.push(sampler.sample(row, None, 1)?.map(|sample| {
            let seconds = sample.seconds;
            // Another program, which counts no nodes, is read from the disk at its first start.
            if sample.seconds >= NEEDS_NO_WARM_UP && sample.nodes > 0 {
                windows.add(row, sample);
            }
            seconds
        }));
        progress(WARM_UP_SHARE * (row + 1) as f64 / count as f64);
    }
    let least = rounds.least(quickest.iter().flatten().map(|&it| it * passes(it)).sum());
    let started = observer.seconds();
    let mut round = 0;
    let mut is_interrupted = false;
    while !is_interrupted
        && (round < least || rounds.goes_on(round, observer.seconds() - started, &windows.rows))
    {
        // Each round starts one further on, and every other runs backwards, so that no row always
        // follows the same one.
        for turn in 0..count {
            let row = (round / 2 + if round % 2 == 0 { turn } else { count - 1 - turn }) % count;
            if let (&Ok(seconds), true) = (&quickest[row], windows.rows[row].len() == round) {
                match sampler.sample(row, Some(round + 1), passes(seconds) as u32) {
                    Ok(Ok(sample)) => {
                        quickest[row] = Ok(seconds.min(sample.seconds));
                        windows.add(row, sample);
                    }
                    Ok(Err(stopped)) => quickest[row] = Err(stopped),
                    Err(Failure::Interrupted(_)) if round > 0 => {
                        is_interrupted = true;
                        break;
                    }
                    Err(failure) => return Err(failure),
                }
            }
            let done = round as f64 + (turn + 1) as f64 / count as f64;
            let done =
                rounds.share_done(done, observer.seconds() - started).min(done / least as f64);
            progress(WARM_UP_SHARE + (1.0 - WARM_UP_SHARE) * done.min(1.0));
        }
        round += 1;
    }
    windows.close();
    let results = quickest.into_iter().zip(windows.rows).map(|(row, samples)| row.map(|_| samples));
    Ok((results.collect(), is_interrupted))
}

#[cfg(test)]
pub mod tests {
    use super::super::disturbance::Reading;
    use super::*;
    use crate::bench::record::{Reason, are_mostly_disturbed};
    use crate::bench::statistics::Estimate;
    use crate::system::platform::ProcessorTimes;
    use std::cell::{Cell, RefCell};

    /// One core, of which another program takes half at the times when it `is_busy`.
    pub struct SimulatedMachine {
        /// The seconds of each row's pass, unless it is too slow.
        costs: Vec<Option<f64>>,
        is_busy: fn(f64) -> bool,
        pub interrupt_at: f64,
        clock: Cell<f64>,
        own: Cell<f64>,
        /// The row and the passes of each sample after the warm-up.
        calls: RefCell<Vec<(usize, u32)>>,
    }

    impl SimulatedMachine {
        pub fn new(costs: &[Option<f64>], is_busy: fn(f64) -> bool) -> Self {
            let (clock, own, calls) = Default::default();
            Self { costs: costs.into(), is_busy, interrupt_at: f64::MAX, clock, own, calls }
        }

        fn measure(&self, rounds: Rounds) -> Vec<Vec<Sample>> {
            let (rows, _) = measure(&mut &*self, self, rounds, 0.01, &|_| ()).unwrap();
            rows.into_iter().map(Result::unwrap_or_default).collect()
        }
    }

    impl Sampler for &SimulatedMachine {
        fn rows(&self) -> usize {
            self.costs.len()
        }

        fn sample(&mut self, row: usize, round: Option<usize>, passes: u32) -> Outcome<Sampled> {
            self.calls.borrow_mut().extend(round.map(|_| (row, passes)));
            let Some(cost) = self.costs[row] else {
                return Ok(Err(Stopped::not_run(Reason::TooSlow)));
            };
            let waited = if (self.is_busy)(self.seconds()) { cost } else { 0.0 };
            self.clock.set(self.seconds() + (cost + waited) * f64::from(passes));
            self.own.set(self.own.get() + cost * f64::from(passes));
            if self.seconds() > self.interrupt_at {
                return Err(Failure::Interrupted(String::new()));
            }
            Ok(Ok(Sample {
                seconds: cost + waited,
                passes,
                nodes: 1,
                cores_wanted: 1,
                cpu_seconds: Some(cost),
                waited_seconds: Some(waited),
                ..Sample::default()
            }))
        }
    }

    impl Observer for SimulatedMachine {
        fn seconds(&self) -> f64 {
            self.clock.get()
        }

        fn reading(&self) -> Reading {
            let times = ProcessorTimes { processors: 1, ..ProcessorTimes::default() };
            Reading { at: self.seconds(), own: self.own.get(), times: Some(times) }
        }

        fn sets_aside(&self) -> bool {
            true
        }
    }

    fn fitting(seconds: f64, deadline: Option<u64>) -> Rounds {
        let deadline = deadline.map(Duration::from_secs);
        Rounds::Fitting { time: Duration::from_secs_f64(seconds), deadline }
    }

    #[test]
    fn samples_in_bursts_are_set_aside_and_made_up_for() {
        let machine = SimulatedMachine::new(&[Some(1.0 / 32.0); 2], |time| time < 2.0);
        for samples in machine.measure(fitting(3.0, None)) {
            let kept = Vec::from_iter(samples.iter().filter(|it| !it.disturbed));
            assert!(
                machine.seconds() > 3.5 && kept.len() >= 30,
                "{} {}",
                samples.len(),
                kept.len()
            );
            assert!(kept.iter().all(|it| it.seconds == 1.0 / 32.0));
            let times = Vec::from_iter(kept.iter().map(|it| it.seconds));
            assert_eq!(Estimate::fast_end(&times).unwrap().median, 1.0 / 32.0);
        }
    }

    #[test]
    fn a_machine_that_stays_busy_is_not_waited_for() {
        let machine = SimulatedMachine::new(&[Some(0.02)], |time| time > 0.0);
        assert!(are_mostly_disturbed(&machine.measure(fitting(2.0, None))[0]));
        assert!(machine.seconds() < 2.2);
    }

    #[test]
    fn a_slow_row_is_not_waited_for_and_a_quick_one_is_repeated() {
        let machine = SimulatedMachine::new(&[None, Some(0.001), Some(0.04)], |_| false);
        let rows = machine.measure(fitting(0.625, None));
        assert_eq!(Vec::from_iter(rows.iter().map(Vec::len)), [0, 13, 13]);
        assert_eq!(machine.calls.borrow()[..4], [(1, 10), (2, 1), (2, 1), (1, 10)]);
    }

    #[test]
    fn progress_moves_with_every_pass_from_the_first() {
        let machine = &SimulatedMachine::new(&[Some(0.03); 3], |_| false);
        let shares = RefCell::new(vec![0.0]);
        let progress = |share| shares.borrow_mut().push(share);
        measure(&mut &*machine, machine, Rounds::Exactly(2), 0.0, &progress).unwrap();
        let shares = shares.into_inner();
        assert!(shares.is_sorted_by(|a, b| a < b));
        assert_eq!((shares.len(), shares[9]), (10, 1.0));
    }

    #[test]
    fn a_slow_machine_keeps_the_deadline_with_fewer_rounds() {
        for (pass, expected) in [(0.5, 6), (1.25, 4), (9.0, 3)] {
            let machine = SimulatedMachine::new(&[Some(pass); 2], |_| false);
            let rounds = machine.measure(fitting(1.0, Some(11)))[0].len();
            // The warm-up of such long passes is the first round.
            assert_eq!((rounds, machine.calls.borrow().len()), (expected, 2 * (expected - 1)));
        }
    }

    #[test]
    fn an_interrupt_keeps_the_rounds_before_it() {
        let mut machine = SimulatedMachine::new(&[Some(0.03); 2], |_| false);
        machine.interrupt_at = 0.2;
        let (rows, is_interrupted) =
            measure(&mut &machine, &machine, Rounds::Exactly(9), 0.0, &|_| ()).unwrap();
        assert!(is_interrupted && rows.iter().flatten().map(Vec::len).eq([2, 2]));
    }
}
