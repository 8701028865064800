//! Whether a row got slower between two runs.

use crate::bench::record::{MAX_ROUNDS, Measurement, Sample};
use crate::bench::statistics::{self, Estimate};

/// How strongly a search's time may follow the machine's speed, as an exponent: less than the
/// fixed loop if it waits for memory, more if it keeps the core busier.
const SENSITIVITY: [f64; 2] = [0.6, 1.5];
/// The samples narrow that range if there are this many, and the speed explains half their variance.
const LEAST_TO_FIT: usize = 16;

/// Runs of one build differ by this much in ways that no sample shows, such as memory's layout.
const BETWEEN_RUNS: f64 = 0.03;
/// A row has not changed if its whole interval lies within the threshold, or within this if that is
/// more. An estimate past the second figure is never called no change, whatever the threshold.
const LEAST_MARGIN: f64 = 0.05;
const MOST_UNCHANGED: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Faster,
    Slower,
    /// Slower, and surely by more than the threshold.
    Regression,
    Same,
    /// The interval holds both no change and one that matters. So many rounds would settle it, if any would.
    TooNoisy(Option<usize>),
    TooFewRounds,
    /// A program that gave right answers gives a wrong one.
    NowWrong,
    OtherBoards,
    OnlyInOld,
    OnlyInNew,
    FinishedInNeither,
    FinishesOnlyNow,
    /// It was stopped too early to tell how much slower it is.
    NoLongerFinishes,
}

impl Change {
    pub fn words(self) -> &'static str {
        match self {
            Self::Faster => "faster",
            Self::Slower => "slower",
            Self::Regression => "slower: a regression",
            Self::Same => "no change",
            Self::TooNoisy(_) => "too noisy to tell",
            Self::NowWrong => "now wrong",
            Self::TooFewRounds => "too few rounds",
            Self::OtherBoards => "other boards",
            Self::OnlyInOld => "only in the old run",
            Self::OnlyInNew => "only in the new run",
            Self::FinishedInNeither => "finished in neither",
            Self::FinishesOnlyNow => "finishes only now",
            Self::NoLongerFinishes => "no longer finishes",
        }
    }

    pub fn is_judged(self) -> bool {
        matches!(self, Self::Faster | Self::Slower | Self::Regression | Self::Same | Self::NowWrong)
    }
}

#[derive(Clone, Copy)]
pub struct Rule {
    /// The share by which a row may be slower.
    pub threshold: f64,
    /// Whether the machine's speed stays in the times.
    pub raw: bool,
}

impl Rule {
    /// New time over old.
    pub fn ratio(self, old: &Measurement, new: &Measurement) -> Option<Estimate> {
        if self.raw {
            Estimate::unpaired_ratio(&new.times(), &old.times())
        } else {
            corrected_ratio(old, new)
        }
    }

    pub fn change(self, old: &Measurement, new: &Measurement) -> Change {
        match (&old.unfinished, &new.unfinished) {
            _ if new.is_wrong() && !old.is_wrong() => Change::NowWrong,
            (Some(_), Some(_)) => Change::FinishedInNeither,
            (Some(_), None) => Change::FinishesOnlyNow,
            (None, Some(stopped)) => {
                let allowed = 2.0 * (1.0 + self.threshold) * statistics::median(&old.times());
                if stopped.seconds > allowed {
                    Change::Regression
                } else {
                    Change::NoLongerFinishes
                }
            }
            (None, None) => self.change_of_time(old, new),
        }
    }

    fn change_of_time(self, old: &Measurement, new: &Measurement) -> Change {
        let has_interval = statistics::suffice_unpaired(old.samples.len(), new.samples.len());
        match self.ratio(old, new).filter(|_| has_interval) {
            Some(ratio) if ratio.low > 1.0 + self.threshold.max(BETWEEN_RUNS) => Change::Regression,
            Some(ratio) if ratio.low > 1.0 + BETWEEN_RUNS => Change::Slower,
            Some(ratio) if ratio.high < 1.0 - BETWEEN_RUNS => Change::Faster,
            // The same samples are one measurement, and no noise lies between them.
            Some(_) if old.times() == new.times() => Change::Same,
            Some(ratio) if self.is_no_change(ratio) => Change::Same,
            Some(ratio) => Change::TooNoisy(self.rounds_to_settle(old, new, ratio)),
            None => Change::TooFewRounds,
        }
    }

    fn margin(self) -> f64 {
        self.threshold.max(LEAST_MARGIN)
    }

    fn is_no_change(self, ratio: Estimate) -> bool {
        (ratio.median - 1.0).abs() <= MOST_UNCHANGED
            && ratio.low >= 1.0 - self.margin()
            && ratio.high <= 1.0 + self.margin()
    }

    /// The rounds on each side after which the interval would fit within the margin, or lie clear of no
    /// change, if the estimate stayed. Noise shrinks with the square root of the rounds. Doubt about the
    /// sensitivity does not, so there may be no such number.
    fn rounds_to_settle(
        self,
        old: &Measurement,
        new: &Measurement,
        ratio: Estimate,
    ) -> Option<usize> {
        let size = ratio.median.ln().abs();
        let to_fit =
            if size <= MOST_UNCHANGED.ln_1p() { self.margin().ln_1p() - size } else { 0.0 };
        let room = to_fit.max(size - BETWEEN_RUNS.ln_1p());
        let [weak, strong] = corrected_ratios(old, new)?;
        let doubt = if self.raw { 0.0 } else { (weak.median / strong.median).ln().abs() / 2.0 };
        let noise = (ratio.high / ratio.median).max(ratio.median / ratio.low).ln() - doubt;
        let rounds = old.samples.len().min(new.samples.len());
        let needed = (rounds as f64 * (noise / (room - doubt)).powi(2)).max(rounds as f64 + 1.0);
        (room > doubt && needed <= MAX_ROUNDS as f64)
            .then(|| (needed.ceil() as usize).next_multiple_of(5))
    }
}

/// The range of a row's sensitivity. Both the times and the speeds are noisy, so its slope within
/// the runs lies between those of the two regressions, time on speed and speed on time.
fn sensitivity(rows: [&Measurement; 2]) -> [f64; 2] {
    let mut speeds = 0.0;
    let mut times = 0.0;
    let mut shared = 0.0;
    for Measurement { samples, .. } in rows {
        let logs = |sample: &Sample| (sample.machine_speed_mops.ln(), sample.seconds.ln());
        let count = samples.len() as f64;
        let logs = samples.iter().map(logs);
        let mean_speed = logs.clone().map(|(speed, _)| speed).sum::<f64>() / count;
        let mean_time = logs.clone().map(|(_, time)| time).sum::<f64>() / count;
        for (speed, time) in logs.map(|(speed, time)| (speed - mean_speed, time - mean_time)) {
            speeds += speed * speed;
            times += time * time;
            shared -= speed * time;
        }
    }
    let enough = rows[0].samples.len() + rows[1].samples.len() >= LEAST_TO_FIT;
    if !(enough && shared > 1e-9 && shared * shared >= 0.5 * speeds * times) {
        return SENSITIVITY;
    }
    [shared / speeds - 0.1, times / shared + 0.1]
        .map(|end| end.clamp(SENSITIVITY[0], SENSITIVITY[1]))
}

/// New time over old with the machine's changes of speed taken out, for each end of the sensitivity.
fn corrected_ratios(old: &Measurement, new: &Measurement) -> Option<[Estimate; 2]> {
    let at = |sensitivity: f64| {
        let work = |row: &Measurement| {
            row.samples
                .iter()
                .map(|sample| sample.seconds * sample.machine_speed_mops.powf(sensitivity))
                .collect::<Vec<_>>()
        };
        Estimate::unpaired_ratio(&work(new), &work(old))
    };
    let [weak, strong] = sensitivity([old, new]);
    Some([at(weak)?, at(strong)?])
}

/// The interval holds for either sensitivity, so it widens as far as the runs met different speeds.
fn corrected_ratio(old: &Measurement, new: &Measurement) -> Option<Estimate> {
    let [weak, strong] = corrected_ratios(old, new)?;
    Some(Estimate {
        median: (weak.median * strong.median).sqrt(),
        low: weak.low.min(strong.low),
        high: weak.high.max(strong.high),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::compare::open;
    use crate::system::saved::Saved;

    /// Twenty samples within 2% of `seconds`, at one speed of the machine.
    fn row(seconds: f64, machine_speed_mops: f64) -> Measurement {
        let saved = Saved::read(
            "fixture".into(),
            &include_bytes!("../../../tests/saved/bench-v1.json")[..],
        )
        .unwrap();
        let sample = |round: u8| Sample {
            seconds: seconds * (0.98 + f64::from(round) / 500.0),
            machine_speed_mops,
            ..Sample::default()
        };
        Measurement {
            samples: (0..20).map(sample).collect(),
            unfinished: None,
            ..open(&saved).unwrap().workloads[0].rows[0].clone()
        }
    }

    fn corrected(old: &Measurement, new: &Measurement, threshold: f64) -> Change {
        Rule { threshold, raw: false }.change(old, new)
    }

    #[test]
    fn the_advised_rounds_settle_a_noisy_row() {
        // Evenly spread over ±40%.
        let noisy = |seconds: f64, rounds: usize| {
            let mut row = row(1.0, 100.0);
            let spread = |round: usize| (0.8 * ((round as f64 + 0.5) / rounds as f64 - 0.5)).exp();
            let sample =
                |round| Sample { seconds: seconds * spread(round), ..row.samples[0].clone() };
            row.samples = (0..rounds).map(sample).collect();
            row
        };
        for (seconds, settled) in [(0.8, Change::Faster), (1.005, Change::Same)] {
            let with = |rounds| corrected(&noisy(1.0, rounds), &noisy(seconds, rounds), 0.1);
            let Change::TooNoisy(Some(rounds)) = with(6) else { panic!("{:?}", with(6)) };
            assert_eq!(with(rounds), settled);
            assert!(matches!(with(rounds / 4), Change::TooNoisy(_)), "{rounds}");
        }
    }

    #[test]
    fn raw_times_show_a_slower_machine() {
        let raw = Rule { threshold: 0.1, raw: true };
        assert_eq!(raw.change(&row(1.0, 200.0), &row(2.0, 100.0)), Change::Regression);
        assert!((raw.ratio(&row(1.0, 200.0), &row(2.0, 100.0)).unwrap().median - 2.0).abs() < 1e-9);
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
            assert_eq!(corrected(&row(1.0, 100.0), &row(seconds, 100.0), 0.1), verdict);
        }
    }

    #[test]
    fn the_samples_show_how_a_row_follows_the_machine() {
        let run = |work: f64, speeds: std::ops::Range<f64>| {
            let mut row = row(work, 1.0);
            for (round, sample) in row.samples.iter_mut().enumerate() {
                let share = (round * 7 % 20) as f64 / 20.0;
                sample.machine_speed_mops = speeds.start + share * (speeds.end - speeds.start);
                sample.seconds /= sample.machine_speed_mops.powf(1.35);
            }
            row
        };
        let (slow, fast) = (180.0..220.0, 230.0..290.0);
        let [weak, strong] = sensitivity([&run(1.0, slow.clone()), &run(1.0, fast.clone())]);
        assert!(weak < 1.35 && 1.35 < strong && strong - weak < 0.3, "{weak} {strong}");
        assert_eq!(
            corrected(&run(1.0, slow.clone()), &run(1.3, fast.clone()), 0.1),
            Change::Regression
        );
        assert_eq!(corrected(&run(1.0, fast), &run(1.0, slow), 0.1), Change::Same);
    }

    #[test]
    fn a_slower_machine_is_no_regression_and_a_faster_one_hides_none() {
        assert_eq!(corrected(&row(1.0, 150.0), &row(1.5, 100.0), 0.1), Change::TooNoisy(None));
        assert_eq!(corrected(&row(1.0, 100.0), &row(1.3 / 1.2, 120.0), 0.1), Change::Regression);
    }
}
