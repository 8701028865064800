//! The figures that the reports show, worked out from the samples.

use super::record::{Record, Role, Row, Sample, Workload};
use super::statistics::{self, Estimate, LEAST_SAMPLES};
use crate::text::units;
use serde::Serialize;

/// An interval wider than this share of the median, either way, earns a warning.
const NOISY: f64 = 0.1;

/// A pass shorter than this gives threads too little to share.
const BRIEF_SECONDS: f64 = 0.005;

/// One contestant's figures on one workload.
#[derive(Serialize)]
pub struct Figures {
    pub time_seconds: Estimate,
    pub boards_per_second: f64,
    pub nodes: Option<f64>,
    pub nodes_per_second: Option<f64>,
    /// Over the engine on one thread; for a process, over this program's process.
    pub speed_up: Option<Estimate>,
    pub speed_up_over_naive: Option<Estimate>,
    pub efficiency: Option<f64>,
    /// The speed-up that independent copies reach on as many threads.
    pub ceiling: Option<Estimate>,
    /// As a share of the nodes on one thread.
    pub extra_nodes: Option<f64>,
    /// The threads' mean nodes as a share of the busiest one's.
    pub load_balance: Option<f64>,
    pub table_hit_rate: Option<f64>,
    pub peak_memory_bytes: u64,
}

fn typical(row: &Row, figure: impl Fn(&Sample) -> Option<f64>) -> Option<f64> {
    Estimate::of(&row.samples.iter().filter_map(figure).collect::<Vec<_>>())
        .map(|estimate| estimate.median)
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Workload {
    pub fn row(&self, role: Role, threads: Option<usize>) -> Option<&Row> {
        self.rows.iter().find(|row| {
            row.contestant.role == role
                && threads.is_none_or(|threads| threads == row.contestant.threads)
        })
    }

    pub fn rows_in(&self, roles: &[Role]) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| roles.contains(&row.contestant.role))
    }

    /// `None` if the contestant did not finish.
    pub fn figures(&self, row: &Row) -> Option<Figures> {
        let times = row.times();
        let role = row.contestant.role;
        let threads = row.contestant.threads;
        let time_seconds = Estimate::of(&times)?;
        let is_process = row.contestant.command.is_some();
        let sequential = self.row(Role::Engine, Some(1));
        let over =
            |slower: Option<&Row>, times: &[f64]| Estimate::paired_ratio(&slower?.times(), times);
        // Independent copies get through the workload once each.
        let copies = if role == Role::Ceiling { threads as f64 } else { 1.0 };
        let speed_up =
            over(if is_process { self.row(Role::OwnProcess, None) } else { sequential }, &times)
                .map(|ratio| ratio.scaled(copies));
        let nodes_of = |row: &Row| typical(row, |sample| Some(sample.nodes as f64));
        let nodes = nodes_of(row).filter(|_| !is_process);
        let ceiling = self
            .row(Role::Ceiling, Some(threads))
            .and_then(|copies| over(sequential, &copies.times()));
        let balance = |sample: &Sample| {
            share(
                sample.nodes_by_thread.iter().sum(),
                sample.nodes_by_thread.iter().max()? * threads as u64,
            )
        };
        let scales = |figure: Option<f64>| figure.filter(|_| role == Role::Engine);
        Some(Figures {
            time_seconds,
            boards_per_second: copies * self.boards as f64 / time_seconds.median,
            nodes,
            nodes_per_second: nodes.map(|nodes| copies * nodes / time_seconds.median),
            speed_up,
            speed_up_over_naive: over(self.row(Role::Naive, None).filter(|_| !is_process), &times)
                .map(|ratio| ratio.scaled(copies)),
            efficiency: scales(speed_up.map(|speed_up| speed_up.median / threads as f64)),
            ceiling: ceiling
                .filter(|_| role == Role::Engine)
                .map(|ratio| ratio.scaled(threads as f64)),
            extra_nodes: scales(
                sequential
                    .and_then(nodes_of)
                    .filter(|&alone| alone > 0.0)
                    .zip(nodes)
                    .map(|(alone, nodes)| nodes / alone - 1.0),
            ),
            load_balance: scales(typical(row, balance)),
            table_hit_rate: typical(row, |sample| share(sample.table_hits, sample.table_probes)),
            peak_memory_bytes: row
                .samples
                .iter()
                .map(|sample| sample.peak_memory_bytes)
                .max()
                .unwrap_or(0),
        })
    }

    /// The engine's row with the most threads and, of those, the least time.
    pub fn widest(&self) -> Option<(&Row, Figures)> {
        let finished =
            self.rows_in(&[Role::Engine]).filter_map(|row| Some((row, self.figures(row)?)));
        finished.max_by(|(a, of_a), (b, of_b)| {
            a.contestant
                .threads
                .cmp(&b.contestant.threads)
                .then(of_b.time_seconds.median.total_cmp(&of_a.time_seconds.median))
        })
    }
}

fn times(ratio: f64) -> String {
    format!("{}×", units::significant(ratio))
}

/// One figure with its interval, or the range of several.
fn span(ratios: &[Estimate]) -> Option<String> {
    let medians = ratios.iter().map(|ratio| ratio.median);
    match ratios {
        [only] => Some(format!(
            "{} ({}–{})",
            times(only.median),
            units::significant(only.low),
            units::significant(only.high)
        )),
        _ => Some(format!(
            "{} to {}",
            times(medians.clone().reduce(f64::min)?),
            times(medians.reduce(f64::max)?)
        )),
    }
}

impl Record {
    pub fn warnings(&self) -> Vec<String> {
        let rows = || self.workloads.iter().flat_map(|workload| &workload.rows);
        let finished = || rows().filter(|row| !row.samples.is_empty());
        let noisy = finished()
            .filter_map(|row| Estimate::of(&row.times()))
            .filter(|time| time.uncertainty() > NOISY)
            .count() as u64;
        let outliers = finished().map(|row| statistics::outliers(&row.times()) as u64).sum();
        let threads = rows().map(|row| row.contestant.threads).max().unwrap_or(1);
        let cores = self.machine.cores;
        let brief = finished().any(|row| {
            row.contestant.role == Role::Engine
                && row.contestant.threads > 1
                && statistics::median(&row.times()) < BRIEF_SECONDS
        });
        let warnings = [
            (
                brief,
                "a workload of under 5 ms is too short for threads to pay; raise --count".into(),
            ),
            (
                self.machine.debug_build,
                "this is a debug build, so its times say little; build with --release".into(),
            ),
            (
                threads > cores,
                format!(
                    "more threads ({threads}) than cores ({cores}): they take turns, and cannot scale"
                ),
            ),
            (
                finished().any(|row| row.samples.len() < LEAST_SAMPLES),
                format!("with fewer than {LEAST_SAMPLES} rounds, the intervals hold less than 95%"),
            ),
            (
                noisy > 0,
                format!(
                    "noise: the time is uncertain by more than 10% in {}; trust the paired ratios",
                    units::counted(noisy, "row")
                ),
            ),
            (
                outliers > 0,
                format!(
                    "{} far from the other samples; medians are little affected",
                    units::counted(outliers, "outlier")
                ),
            ),
        ];
        warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning).collect()
    }

    /// The result, in a sentence.
    pub fn conclusion(&self) -> String {
        let widest: Vec<_> = self.workloads.iter().filter_map(Workload::widest).collect();
        let Some(threads) = widest.iter().map(|(row, _)| row.contestant.threads).max() else {
            return "The engine finished no workload within its budgets.".into();
        };
        let gather = |figure: fn(&Figures) -> Option<Estimate>| {
            span(&widest.iter().filter_map(|(_, figures)| figure(figures)).collect::<Vec<_>>())
        };
        let rivals = self.workloads.iter().flat_map(|workload| {
            workload
                .rows_in(&[Role::OtherProcess])
                .filter_map(|row| workload.figures(row)?.speed_up)
        });
        let inverse = |ratio: Estimate| Estimate {
            median: 1.0 / ratio.median,
            low: 1.0 / ratio.high,
            high: 1.0 / ratio.low,
        };
        let ceiling = gather(|figures| figures.ceiling)
            .map_or(String::new(), |ceiling| format!(" (the machine's own ceiling is {ceiling})"));
        let claims: Vec<_> = [
            gather(|figures| figures.speed_up)
                .filter(|_| threads > 1)
                .map(|ratio| format!("{ratio} as fast as on one thread{ceiling}")),
            gather(|figures| figures.speed_up_over_naive)
                .map(|ratio| format!("{ratio} as fast as the naive engine where that finished")),
            span(&rivals.map(inverse).collect::<Vec<_>>())
                .map(|ratio| format!("{ratio} as fast as the other programs, process for process")),
        ]
        .into_iter()
        .flatten()
        .collect();
        let threads = units::counted(threads as u64, "thread");
        if claims.is_empty() {
            let rate =
                widest.iter().map(|(_, figures)| figures.boards_per_second).fold(0.0, f64::max);
            return format!(
                "On {threads} the engine got through up to {} boards/s.",
                units::quantity(rate)
            );
        }
        format!("All answers agree, and on {threads} the engine ran {}.", claims.join(", and "))
    }
}
