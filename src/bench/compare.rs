//! Whether a row got slower between two runs.

use super::record::{FORMAT_VERSION, KIND, Record, Role, Row, Sample, Workload};
use super::report::tables::Table;
use super::statistics::{self, Estimate, LEAST_SAMPLES};
use crate::system::failure::Outcome;
use crate::system::saved::Saved;
use crate::text::units;

/// More samples than `--rounds` allows would take long to compare.
pub const MAX_ROUNDS: usize = 1000;
/// How strongly a search's time may follow the machine's speed, as an exponent: less than the
/// fixed loop if it waits for memory, more if it keeps the core busier.
const SENSITIVITY: [f64; 2] = [0.6, 1.5];
/// The samples narrow that range if there are this many, and the speed explains half their variance.
const LEAST_TO_FIT: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Faster,
    Slower,
    /// Slower, and surely by more than the threshold.
    Regression,
    Undetectable,
    TooFewRounds,
}

pub fn open(file: &Saved) -> Outcome<Record> {
    let record: Record = file.contents(KIND, FORMAT_VERSION)?;
    let rows = || record.workloads.iter().flat_map(|workload| &workload.rows);
    let sane = |figure: f64| (1e-12..1e12).contains(&figure);
    if rows()
        .flat_map(|row| &row.samples)
        .any(|sample| !sane(sample.seconds) || !sane(sample.machine_speed_mops))
    {
        file.damaged("a sample's time or speed is not a positive number")
    } else if rows().next().is_none()
        || rows().any(|row| {
            row.samples.len() > MAX_ROUNDS || row.samples.is_empty() != row.unfinished.is_some()
        })
    {
        file.damaged("samples are missing, or there are too many")
    } else {
        Ok(record)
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
            speeds = speeds + speed * speed;
            times = times + time * time;
            shared = shared - speed * time;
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
pub fn ratio(old: &Row, new: &Row) -> Option<Estimate> {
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

/// Runs of one build differ by this much in ways that no sample shows, such as memory's layout.
const BETWEEN_RUNS: f64 = 0.03;

pub fn change(old: &Row, new: &Row, threshold: f64) -> Change {
    match ratio(old, new).filter(|_| old.samples.len().min(new.samples.len()) >= LEAST_SAMPLES / 2)
    {
        Some(ratio) if ratio.low > 1.0 + threshold.max(BETWEEN_RUNS) => Change::Regression,
        Some(ratio) if ratio.low > 1.0 + BETWEEN_RUNS => Change::Slower,
        Some(ratio) if ratio.high < 1.0 - BETWEEN_RUNS => Change::Faster,
        Some(_) => Change::Undetectable,
        None => Change::TooFewRounds,
    }
}

#[derive(Default)]
pub struct Comparison {
    pub tables: Vec<Table>,
    pub warnings: Vec<String>,
    pub compared: u64,
    pub regressions: u64,
}

/// What, besides the code, differs between two runs.
fn differences(old: &Record, new: &Record) -> Vec<String> {
    let mut warnings = Vec::new();
    let (was, is) = (&old.machine, &new.machine);
    let traits = [
        (&was.cpu, &is.cpu),
        (&was.os, &is.os),
        (&was.kernel, &is.kernel),
        (&was.compiler, &is.compiler),
    ];
    let counts = [
        (was.cores != is.cores).then(|| format!("{} against {} cores", was.cores, is.cores)),
        (was.debug_build != is.debug_build).then(|| "one is a debug build".into()),
    ];
    let differences: Vec<_> = traits
        .iter()
        .filter(|(was, is)| was != is)
        .map(|(was, is)| format!("{was} against {is}"))
        .chain(counts.into_iter().flatten())
        .collect();
    if !differences.is_empty() {
        warnings.push(format!("the machines differ, or their builds: {}", differences.join("; ")));
    }
    let speed = |record: &Record| {
        let samples = record
            .workloads
            .iter()
            .flat_map(|workload| &workload.rows)
            .flat_map(|row| &row.samples);
        Estimate::of(&samples.map(|sample| sample.machine_speed_mops).collect::<Vec<_>>())
            .map(|speed| speed.median)
    };
    if let Some(drift) = speed(new)
        .zip(speed(old))
        .map(|(new, old)| new / old)
        .filter(|drift| drift.ln().abs() > 0.1)
    {
        warnings.push(format!("the machine itself ran at {drift:.2}× its old speed; the changes allow for that, the times do not"));
    }
    warnings
}

/// `same_puzzle` says whether two problems' names belong to one puzzle.
pub fn compare(
    old: &Record,
    new: &Record,
    threshold: f64,
    same_puzzle: fn(&str, &str) -> bool,
) -> Comparison {
    let mut result = Comparison { warnings: differences(old, new), ..Comparison::default() };
    // Two runs of one workload each are meant to be compared, unless they do different things.
    let single = matches!(
        (&old.workloads[..], &new.workloads[..]),
        ([was], [is]) if same_puzzle(&was.puzzle, &is.puzzle) && was.task == is.task
    );
    for workload in &new.workloads {
        match old.workloads.iter().find(|earlier| single || earlier.name == workload.name) {
            Some(earlier) => result.add(earlier, workload, threshold),
            None => result
                .warnings
                .push(format!("the workloads differ: only the new run has {}", workload.name)),
        }
    }
    let dropped = old.workloads.iter().filter(|earlier| {
        !single && new.workloads.iter().all(|workload| workload.name != earlier.name)
    });
    result.warnings.extend(
        dropped
            .map(|earlier| format!("the workloads differ: only the old run has {}", earlier.name)),
    );
    result
}

impl Comparison {
    fn add(&mut self, old: &Workload, new: &Workload, threshold: f64) {
        if old.input_checksum != new.input_checksum || old.name != new.name {
            self.warnings
                .push(format!("the workloads differ in their boards or depth: {}", new.name));
        } else if old.signature.checksum != new.signature.checksum {
            self.warnings.push(format!(
                "the answers differ, or one run did not get through them: {}",
                new.name
            ));
        } else if let Some((was, is)) =
            old.signature.nodes.zip(new.signature.nodes).filter(|(was, is)| was != is)
        {
            self.warnings.push(format!(
                "the search changed, from {} to {} nodes: {}",
                units::exact(was),
                units::exact(is),
                new.name
            ));
        }
        let mut table =
            Table::new(&new.name, &["contestant", "old", "new", "change (95%)", "verdict"]);
        let time = |row: Option<&Row>| {
            row.filter(|row| !row.samples.is_empty())
                .map_or("-".into(), |row| units::seconds(statistics::median(&row.times())))
        };
        let percent = |ratio: f64| format!("{:+.0}%", 100.0 * (ratio - 1.0));
        // A ceiling measures the machine, not the code.
        for row in new.rows.iter().filter(|row| row.contestant.role != Role::Ceiling) {
            let earlier =
                old.rows.iter().find(|earlier| earlier.contestant.name == row.contestant.name);
            let estimate = earlier.and_then(|earlier| ratio(earlier, row));
            let verdict =
                match earlier.map(|earlier| (earlier, &earlier.unfinished, &row.unfinished)) {
                    None => "only in the new run",
                    Some((_, Some(_), Some(_))) => "finished in neither",
                    Some((_, Some(_), None)) => "finishes only now",
                    Some((earlier, None, Some(stopped)))
                        if stopped.seconds
                            <= 2.0 * (1.0 + threshold) * statistics::median(&earlier.times()) =>
                    {
                        "no longer finishes"
                    }
                    Some((_, None, Some(_))) => self.count(Change::Regression),
                    Some((earlier, None, None)) => self.count(change(earlier, row, threshold)),
                };
            let change = estimate.map_or("-".into(), |it| {
                format!("{} ({} to {})", percent(it.median), percent(it.low), percent(it.high))
            });
            table.rows.push(vec![
                row.contestant.name.clone(),
                time(earlier),
                time(Some(row)),
                change,
                verdict.into(),
            ]);
        }
        let gone = old.rows.iter().filter(|earlier| {
            earlier.contestant.role != Role::Ceiling
                && new.rows.iter().all(|row| row.contestant.name != earlier.contestant.name)
        });
        table.rows.extend(gone.map(|row| {
            vec![
                row.contestant.name.clone(),
                time(Some(row)),
                "-".into(),
                "-".into(),
                "only in the old run".into(),
            ]
        }));
        self.tables.push(table);
    }

    fn count(&mut self, change: Change) -> &'static str {
        self.compared += 1;
        self.regressions += u64::from(change == Change::Regression);
        match change {
            Change::Faster => "faster",
            Change::Slower => "slower",
            Change::Regression => "slower: a regression",
            Change::TooFewRounds => "too few rounds",
            Change::Undetectable => "no detectable change",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twenty samples within 2% of `seconds`, at one speed of the machine.
    fn row(seconds: f64, machine_speed_mops: f64) -> Row {
        let saved =
            Saved::read("fixture".into(), &include_bytes!("../../tests/saved/bench-v1.json")[..])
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

    #[test]
    fn a_change_is_judged_against_the_threshold() {
        let verdicts = [
            (0.8, Change::Faster),
            (1.01, Change::Undetectable),
            (1.07, Change::Slower),
            (1.3, Change::Regression),
        ];
        for (seconds, verdict) in verdicts {
            assert_eq!(change(&row(1.0, 100.0), &row(seconds, 100.0), 0.1), verdict);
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
            change(&run(1.0, slow.clone()), &run(1.3, fast.clone()), 0.1),
            Change::Regression
        );
        assert_eq!(change(&run(1.0, fast), &run(1.0, slow), 0.1), Change::Undetectable);
    }

    #[test]
    fn a_slower_machine_is_no_regression_and_a_faster_one_hides_none() {
        assert_eq!(change(&row(1.0, 150.0), &row(1.5, 100.0), 0.1), Change::Undetectable);
        assert_eq!(change(&row(1.0, 100.0), &row(1.3 / 1.2, 120.0), 0.1), Change::Regression);
    }
}
