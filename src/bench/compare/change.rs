//! Whether a row got slower between two runs.

use crate::bench::record::{MAX_ROUNDS, Measurement};
use crate::bench::statistics::{BETWEEN_RUNS, Estimate};
use std::f64::consts::SQRT_2;

/// A row has not changed if its whole interval lies within the threshold, or within this if that is
/// more. An estimate past the second figure is never called no change, whatever the threshold.
const LEAST_TOLERANCE: f64 = 0.08;
const MOST_UNCHANGED: f64 = 0.1;
/// A regression is estimated past the threshold, and is surely past this share of it. Were it the
/// whole threshold, the margin between runs would hide a slowdown of half as much again.
const SURE_SHARE: f64 = 0.6;
/// Cores whose latency differs by this factor between two runs were placed otherwise.
const MOVED: f64 = 1.5;
/// Clock speeds that differ by less than this factor are the same, within the error of measuring them.
const CLOCK_CHANGED: f64 = 1.02;
/// Other work on so many more cores, during all of a row's samples, takes some of its caches and power.
const BUSIER: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Faster,
    Slower,
    /// Slower by more than the threshold.
    Regression,
    Same,
    /// Its time changed, but no more than the clock speed did.
    OnlyClock,
    /// The interval holds both no change and one that matters. So many rounds would settle it, if any would.
    TooNoisy(Option<usize>),
    TooFewRounds,
    /// Other work had the cores in one run or both.
    Disturbed,
    /// The cores lay further apart in the run that was slower.
    CoresMoved,
    /// The clock speeds differ by enough to decide the verdict.
    DependsOnClock,
    /// A program that gave right answers gives a wrong one.
    NowWrong,
    OtherWork,
    OnlyInOld,
    OnlyInNew,
    FinishedInNeither,
    FinishesOnlyNow,
    /// It was stopped too early to tell how much slower it is.
    NoLongerFinishes,
}

/// A row of two runs.
pub struct Pair<'a> {
    pub old: &'a Measurement,
    pub new: &'a Measurement,
    /// Otherwise their clock speeds and cores are part of what is compared.
    pub is_one_machine: bool,
}

impl Pair<'_> {
    /// The new time over the old.
    pub fn ratio(&self) -> Option<Estimate> {
        Some(self.new.trusted_time()?.over(self.old.trusted_time()?))
    }

    /// The machine's new clock speed over its old one, if that has changed.
    pub fn clock_ratio(&self) -> Option<f64> {
        let cycles = self.new.cycles()?.over(self.old.cycles()?);
        let ratio = cycles.median / self.ratio()?.median;
        (self.is_one_machine && ratio.max(ratio.recip()) > CLOCK_CHANGED).then_some(ratio)
    }

    /// `threshold` is the share by which a row may be slower.
    pub fn change(&self, threshold: f64) -> Change {
        let Self { old, new, .. } = self;
        match (old.time(), new.time(), &new.unfinished) {
            _ if new.is_wrong() && !old.is_wrong() => Change::NowWrong,
            (None, None, _) => Change::FinishedInNeither,
            (None, Some(_), _) => Change::FinishesOnlyNow,
            (Some(old), None, stopped) => {
                let allowed = 2.0 * (1.0 + threshold) * old.median;
                let is_far_slower = stopped.as_ref().is_some_and(|it| it.seconds > allowed);
                if is_far_slower { Change::Regression } else { Change::NoLongerFinishes }
            }
            _ => self.ratio().map_or(Change::Disturbed, |it| self.change_in_time(it, threshold)),
        }
    }

    fn change_in_time(&self, ratio: Estimate, threshold: f64) -> Change {
        let Self { old, new, is_one_machine } = *self;
        let rounds = old.samples.len().min(new.samples.len());
        let [as_timed, at_one_clock] = [1.0, self.clock_ratio().unwrap_or(1.0)]
            .map(|factor| Change::of_ratio(ratio.scaled(factor), threshold, rounds));
        let latencies = old.core_latency().zip(new.core_latency()).filter(|_| is_one_machine);
        let apart = latencies.map_or(1.0, |(old, new)| new / old);
        let least_beside = |row: &Measurement| {
            row.kept().filter_map(|it| it.other_work_cores).reduce(f64::min).unwrap_or(0.0)
        };
        let busier = least_beside(new) - least_beside(old);
        match as_timed.allowing_for_clock(at_one_clock) {
            // The same samples are one measurement, and no noise lies between them.
            Change::TooNoisy(_) if old.times() == new.times() => Change::Same,
            Change::Slower | Change::Regression if busier > BUSIER => Change::Disturbed,
            Change::Faster if busier < -BUSIER => Change::Disturbed,
            Change::Slower | Change::Regression if apart > MOVED => Change::CoresMoved,
            Change::Faster if apart < 1.0 / MOVED => Change::CoresMoved,
            change => change,
        }
    }
}

impl Change {
    pub fn words(self) -> &'static str {
        match self {
            Self::Faster => "faster",
            Self::Slower => "slower",
            Self::Regression => "slower: a regression",
            Self::Same => "no change",
            Self::OnlyClock => "only the clock changed",
            Self::TooNoisy(_) => "too noisy to tell",
            Self::NowWrong => "now wrong",
            Self::TooFewRounds => "too few rounds",
            Self::Disturbed => "disturbed",
            Self::CoresMoved => "cores moved",
            Self::DependsOnClock => "depends on the clock",
            Self::OtherWork => "other boards",
            Self::OnlyInOld => "only in the old run",
            Self::OnlyInNew => "only in the new run",
            Self::FinishedInNeither => "finished in neither",
            Self::FinishesOnlyNow => "finishes only now",
            Self::NoLongerFinishes => "no longer finishes",
        }
    }

    pub fn is_judged(self) -> bool {
        use Change::*;
        matches!(self, Faster | Slower | Regression | Same | OnlyClock | NowWrong)
    }

    /// From the verdict on the times, and the one that they would get at one clock speed. Waiting for
    /// memory does not follow the clock, so the code's own change lies between the two.
    fn allowing_for_clock(self, at_one_clock: Self) -> Self {
        match (self, at_one_clock) {
            _ if self == at_one_clock => self,
            // It is surely slower, although the clock is faster.
            (Self::Slower, Self::Regression) => Self::Regression,
            (Self::Faster | Self::Slower, Self::Same) => Self::OnlyClock,
            (Self::Faster | Self::Slower | Self::Regression, _) | (_, Self::Regression) => {
                Self::DependsOnClock
            }
            _ => self,
        }
    }

    /// Of the new time over the old.
    fn of_ratio(ratio: Estimate, threshold: f64, rounds: usize) -> Self {
        let tolerance = threshold.max(LEAST_TOLERANCE).ln_1p();
        let size = ratio.median.ln().abs();
        let to_fit = if size <= MOST_UNCHANGED.ln_1p() { tolerance - size } else { 0.0 };
        match ratio {
            _ if !ratio.has_interval() => Self::TooFewRounds,
            _ if ratio.median > 1.0 + threshold && ratio.low > 1.0 + SURE_SHARE * threshold => {
                Self::Regression
            }
            _ if ratio.low > 1.0 => Self::Slower,
            _ if ratio.high < 1.0 => Self::Faster,
            _ if ratio.margin() <= to_fit => Self::Same,
            _ => Self::TooNoisy(rounds_to_narrow(ratio.margin(), to_fit.max(size), rounds)),
        }
    }
}

/// The rounds on each side that would bring a ratio's margin down to `wanted`. The noise within a
/// run shrinks with the square root of the rounds. That between runs does not, so there may be no
/// such number.
fn rounds_to_narrow(margin: f64, wanted: f64, rounds: usize) -> Option<usize> {
    let within_runs = |margin: f64| margin.powi(2) - (SQRT_2 * BETWEEN_RUNS).powi(2);
    let needed =
        (rounds as f64 * within_runs(margin) / within_runs(wanted)).max(rounds as f64 + 1.0);
    (within_runs(wanted) > 0.0 && needed <= MAX_ROUNDS as f64)
        .then(|| (needed.ceil() as usize).next_multiple_of(5))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use crate::bench::record::{Role, Sample, Variant};
    use crate::bench::statistics::tests::simulated_run;
    use tiltbench_engine::search::Techniques;

    fn between(old: &Measurement, new: &Measurement, threshold: f64) -> Change {
        Pair { old, new, is_one_machine: true }.change(threshold)
    }

    fn row(times: impl IntoIterator<Item = f64>) -> Measurement {
        let sample = |seconds| Sample { seconds, ..Sample::default() };
        Measurement {
            variant: Variant::new("", Role::Engine, Techniques::ALL),
            unfinished: None,
            samples: times.into_iter().map(sample).collect(),
            timeline: None,
        }
    }

    #[test]
    fn a_change_is_judged_against_the_threshold() {
        let verdicts = [
            (0.8, Change::Faster),
            (1.01, Change::Same),
            (1.07, Change::Slower),
            (1.3, Change::Regression),
        ];
        for (seconds, verdict) in verdicts {
            assert_eq!(between(&row([1.0; 9]), &row([seconds; 9]), 0.1), verdict);
        }
    }

    #[test]
    fn simulated_runs_seldom_raise_an_alarm_and_show_a_slowdown_of_15_percent() {
        let random = &mut Random::new(2, 0);
        let mut changes = |factor: f64| {
            let mut pair = |_| {
                let old = row(simulated_run(random, 50, 0.05));
                let new = simulated_run(random, 50, 0.5);
                between(&old, &row(new.iter().map(|time| time * factor)), 0.1)
            };
            Vec::from_iter((0..1000).map(&mut pair))
        };
        let count = |changes: &[Change], kind| changes.iter().filter(|&&it| it == kind).count();
        let same = changes(1.0);
        // About one run in 300 is slowed from end to end, which nothing could tell from slower code.
        assert!(count(&same, Change::Regression) <= 10 && count(&same, Change::Same) >= 920);
        assert!(count(&same, Change::Slower) + count(&same, Change::Faster) <= 50);
        let slower = changes(1.15);
        assert!(count(&slower, Change::Regression) >= 950);
    }

    #[test]
    fn a_disturbed_row_gets_no_verdict_and_a_few_disturbed_samples_do_not_count() {
        let with_disturbed = |count: usize| {
            let mut row = row([1.0; 20]);
            for sample in &mut row.samples[..count] {
                (sample.seconds, sample.disturbed) = (2.0, true);
            }
            between(&self::row([1.0; 20]), &row, 0.1)
        };
        assert_eq!(
            [15, 16, 20].map(with_disturbed),
            [Change::Same, Change::Disturbed, Change::Disturbed]
        );
    }

    #[test]
    fn a_row_that_never_had_the_machine_to_itself_is_no_regression() {
        let mut slower = row([1.2; 9]);
        slower.samples.iter_mut().for_each(|it| it.other_work_cores = Some(1.0));
        assert_eq!(between(&row([1.0; 9]), &slower, 0.1), Change::Disturbed);
        slower.samples[0].other_work_cores = Some(0.0);
        assert_eq!(between(&row([1.0; 9]), &slower, 0.1), Change::Regression);
    }

    #[test]
    fn cores_that_moved_explain_only_a_change_in_their_own_direction() {
        let at = |seconds: f64, nanoseconds: f64| {
            let mut row = row([seconds; 9]);
            row.samples
                .iter_mut()
                .for_each(|it| it.core_latency_seconds = Some(nanoseconds * 1e-9));
            row
        };
        let changes = [(1.3, 200.0), (0.7, 40.0), (1.3, 40.0), (1.3, 110.0)]
            .map(|(seconds, apart)| between(&at(1.0, 100.0), &at(seconds, apart), 0.1));
        assert_eq!(changes[..2], [Change::CoresMoved; 2]);
        assert_eq!(changes[2..], [Change::Regression; 2]);
        let elsewhere = Pair { old: &at(1.0, 100.0), new: &at(1.3, 200.0), is_one_machine: false };
        assert_eq!(elsewhere.change(0.1), Change::Regression);
    }

    #[test]
    fn a_change_of_clock_speed_neither_raises_an_alarm_nor_hides_a_regression() {
        let at = |cycles: f64, clock: f64| {
            let mut row = row([cycles / clock; 9]);
            row.samples.iter_mut().for_each(|it| it.clock_hertz = Some(1e9 * clock));
            row
        };
        let old = &at(1.0, 1.0);
        let cases = [
            (1.0, 0.8, Change::DependsOnClock),
            (1.0, 1.25, Change::OnlyClock),
            (1.0, 0.94, Change::OnlyClock),
            (1.15, 0.8, Change::Regression),
            (1.15, 1.08, Change::Regression),
            (1.15, 1.15, Change::DependsOnClock),
            (1.07, 1.25, Change::DependsOnClock),
            (0.8, 1.1, Change::Faster),
        ];
        for (cycles, clock, verdict) in cases {
            let pair = Pair { old, new: &at(cycles, clock), is_one_machine: true };
            assert_eq!(pair.change(0.1), verdict, "{cycles} at {clock}");
            assert!((pair.clock_ratio().unwrap() - clock).abs() < 1e-9);
        }
        let elsewhere = Pair { old, new: &at(1.0, 0.8), is_one_machine: false };
        assert_eq!((elsewhere.change(0.1), elsewhere.clock_ratio()), (Change::Regression, None));
    }

    #[test]
    fn the_advised_rounds_settle_a_noisy_row() {
        // Evenly spread over a factor of 1.5.
        let noisy = |seconds: f64, rounds: usize| {
            row((0..rounds).map(|round| seconds * 1.5f64.powf(round as f64 / rounds as f64)))
        };
        for (seconds, settled) in [(0.88, Change::Faster), (1.005, Change::Same)] {
            let with = |rounds| between(&noisy(1.0, rounds), &noisy(seconds, rounds), 0.1);
            let Change::TooNoisy(Some(rounds)) = with(6) else { panic!("{:?}", with(6)) };
            assert!(with(rounds) == settled && rounds <= 30, "{rounds}");
        }
    }
}
