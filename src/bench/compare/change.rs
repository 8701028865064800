//! Whether a row got slower between two runs.

use crate::bench::record::{Row, Sample};
use crate::bench::statistics::{self, Estimate};

/// How strongly a search's time may follow the machine's speed, as an exponent: less than the
/// fixed loop if it waits for memory, more if it keeps the core busier.
const SENSITIVITY: [f64; 2] = [0.6, 1.5];
/// The samples narrow that range if there are this many, and the speed explains half their variance.
const LEAST_TO_FIT: usize = 16;

/// Runs of one build differ by this much in ways that no sample shows, such as memory's layout.
const BETWEEN_RUNS: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Faster,
    Slower,
    /// Slower, and surely by more than the threshold.
    Regression,
    Undetectable,
    TooFewRounds,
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
            Self::Undetectable => "no detectable change",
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
        matches!(self, Self::Faster | Self::Slower | Self::Regression | Self::Undetectable)
    }
}

#[derive(Clone, Copy)]
pub struct Judging {
    /// The share by which a row may be slower.
    pub threshold: f64,
    /// Whether the machine's speed stays in the times.
    pub raw: bool,
}

impl Judging {
    /// New time over old.
    pub fn ratio(self, old: &Row, new: &Row) -> Option<Estimate> {
        if self.raw {
            Estimate::unpaired_ratio(&new.times(), &old.times())
        } else {
            corrected_ratio(old, new)
        }
    }

    pub fn change(self, old: &Row, new: &Row) -> Change {
        match (&old.unfinished, &new.unfinished) {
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

    fn change_of_time(self, old: &Row, new: &Row) -> Change {
        let has_interval = statistics::suffice_unpaired(old.samples.len(), new.samples.len());
        match self.ratio(old, new).filter(|_| has_interval) {
            Some(ratio) if ratio.low > 1.0 + self.threshold.max(BETWEEN_RUNS) => Change::Regression,
            Some(ratio) if ratio.low > 1.0 + BETWEEN_RUNS => Change::Slower,
            Some(ratio) if ratio.high < 1.0 - BETWEEN_RUNS => Change::Faster,
            Some(_) => Change::Undetectable,
            None => Change::TooFewRounds,
        }
    }
}

/// The range of a row's sensitivity. Both the times and the speeds are noisy, so its slope within
/// the runs lies between those of the two regressions, time on speed and speed on time.
fn sensitivity(rows: [&Row; 2]) -> [f64; 2] {
    let mut speeds = 0.0;
    let mut times = 0.0;
    let mut shared = 0.0;
    for Row { samples, .. } in rows {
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

/// New time over old, with the machine's changes of speed taken out. The interval holds for either
/// sensitivity, so it widens just as far as the two runs met different speeds.
fn corrected_ratio(old: &Row, new: &Row) -> Option<Estimate> {
    let at = |sensitivity: f64| {
        let work = |row: &Row| {
            row.samples
                .iter()
                .map(|sample| sample.seconds * sample.machine_speed_mops.powf(sensitivity))
                .collect::<Vec<_>>()
        };
        Estimate::unpaired_ratio(&work(new), &work(old))
    };
    let [weak, strong] = sensitivity([old, new]);
    let weak = at(weak)?;
    let strong = at(strong)?;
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
    fn row(seconds: f64, machine_speed_mops: f64) -> Row {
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
        Row {
            samples: (0..20).map(sample).collect(),
            unfinished: None,
            ..open(&saved).unwrap().workloads[0].rows[0].clone()
        }
    }

    fn corrected(old: &Row, new: &Row, threshold: f64) -> Change {
        Judging { threshold, raw: false }.change(old, new)
    }

    #[test]
    fn raw_times_show_a_slower_machine() {
        let raw = Judging { threshold: 0.1, raw: true };
        assert_eq!(raw.change(&row(1.0, 200.0), &row(2.0, 100.0)), Change::Regression);
        assert!((raw.ratio(&row(1.0, 200.0), &row(2.0, 100.0)).unwrap().median - 2.0).abs() < 1e-9);
    }

    #[test]
    fn a_change_is_judged_against_the_threshold() {
        let verdicts = [
            (0.8, Change::Faster),
            (1.01, Change::Undetectable),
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
        assert_eq!(corrected(&run(1.0, fast), &run(1.0, slow), 0.1), Change::Undetectable);
    }

    #[test]
    fn a_slower_machine_is_no_regression_and_a_faster_one_hides_none() {
        assert_eq!(corrected(&row(1.0, 150.0), &row(1.5, 100.0), 0.1), Change::Undetectable);
        assert_eq!(corrected(&row(1.0, 100.0), &row(1.3 / 1.2, 120.0), 0.1), Change::Regression);
    }
}
