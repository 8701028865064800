//! The figures that the reports show, worked out from the samples.

use super::losses::{Losses, karp_flatt};
use super::record::{Measurement, Role, Sample, Variant, Workload};
use super::statistics::{Estimate, LEAST_SAMPLES};
use serde::Serialize;

/// One variant's figures on one workload.
#[derive(Serialize)]
pub struct Figures {
    pub time_seconds: Estimate,
    pub boards_per_second: f64,
    pub nodes: Option<f64>,
    pub nodes_per_second: Option<f64>,
    /// The positions that were not searched again, because they had been met before.
    pub repeats_skipped: Option<f64>,
    /// Over the engine on one thread with the same techniques; for a process, over this program's process.
    pub speed_up: Option<Estimate>,
    pub speed_up_over_naive: Option<Estimate>,
    pub efficiency: Option<f64>,
    /// The speed-up that independent copies reach on as many threads.
    pub ceiling: Option<Estimate>,
    /// As a share of the nodes on one thread.
    pub extra_nodes: Option<f64>,
    /// The threads' mean nodes as a share of the busiest one's.
    pub load_balance: Option<f64>,
    /// The threads less the speed-up, by cause.
    pub losses: Option<Losses>,
    pub karp_flatt: Option<f64>,
    pub table_hit_rate: Option<f64>,
    pub peak_memory_bytes: u64,
}

fn typical(row: &Measurement, figure: impl Fn(&Sample) -> Option<f64>) -> Option<f64> {
    Estimate::of(&row.samples.iter().filter_map(figure).collect::<Vec<_>>())
        .map(|estimate| estimate.median)
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Workload {
    /// How many times a pass of a row goes through the boards.
    fn copies_of_work(&self, row: &Measurement) -> f64 {
        let threads = row.variant.threads;
        match row.variant.role {
            Role::Ceiling => threads as f64,
            Role::Engine => self.scale(threads) as f64,
            _ => 1.0,
        }
    }

    /// How many times as many boards a second `row` gets through as `other`, round for round.
    pub fn speed_up(&self, row: &Measurement, other: Option<&Measurement>) -> Option<Estimate> {
        let other = other?;
        let ratio = Estimate::paired_ratio(&other.times(), &row.times())?;
        Some(ratio.scaled(self.copies_of_work(row) / self.copies_of_work(other)))
    }

    /// The row that a variant's speed-up is taken over.
    pub fn sequential_of(&self, variant: &Variant) -> Option<&Measurement> {
        self.rows.iter().find(|row| row.variant.is_sequential_of(variant))
    }

    /// `None` if the variant did not finish.
    pub fn figures(&self, row: &Measurement) -> Option<Figures> {
        let variant = &row.variant;
        let time_seconds = Estimate::of(&row.times())?;
        let is_process = variant.command.is_some();
        let sequential = self.sequential_of(variant);
        let base = if is_process { self.row(Role::OwnProcess, None) } else { sequential };
        let nodes = typical(row, |sample| Some(sample.nodes as f64)).filter(|_| !is_process);
        let figures = Figures {
            time_seconds,
            boards_per_second: self.copies_of_work(row) * self.boards as f64 / time_seconds.median,
            nodes,
            nodes_per_second: nodes
                .map(|nodes| variant.copies() as f64 * nodes / time_seconds.median),
            repeats_skipped: typical(row, |sample| Some(sample.table_hits as f64))
                .filter(|_| !is_process),
            speed_up: self.speed_up(row, base),
            speed_up_over_naive: self
                .speed_up(row, self.row(Role::Naive, None).filter(|_| !is_process)),
            efficiency: None,
            ceiling: None,
            extra_nodes: None,
            load_balance: None,
            losses: None,
            karp_flatt: None,
            table_hit_rate: typical(row, |sample| share(sample.table_hits, sample.table_probes)),
            peak_memory_bytes: row.samples.iter().map(|sample| sample.peak_memory_bytes).max()?,
        };
        Some(if variant.role == Role::Engine {
            self.with_scaling(figures, row, sequential)
        } else {
            figures
        })
    }

    fn with_scaling(
        &self,
        figures: Figures,
        row: &Measurement,
        sequential: Option<&Measurement>,
    ) -> Figures {
        let threads = row.variant.threads;
        let copies = self.rows_in(&[Role::Ceiling]).find(|it| {
            it.variant.threads == threads && it.variant.techniques == row.variant.techniques
        });
        let balance = |sample: &Sample| {
            let busiest = sample.nodes_by_thread.iter().max()?;
            share(sample.nodes_by_thread.iter().sum(), busiest * threads as u64)
        };
        let nodes_alone =
            sequential.and_then(|alone| typical(alone, |sample| Some(sample.nodes as f64)));
        let needed =
            nodes_alone.filter(|&alone| alone > 0.0).map(|alone| alone * self.copies_of_work(row));
        let extra_nodes = figures.nodes.zip(needed).map(|(nodes, needed)| nodes / needed - 1.0);
        let speed_up = figures.speed_up.map(|speed_up| speed_up.median);
        let ceiling = copies.and_then(|copies| self.speed_up(copies, sequential));
        let losses = |alone: &Measurement| {
            Losses::of(&row.samples, &alone.samples, threads, self.copies_of_work(row), ceiling)
        };
        Figures {
            efficiency: speed_up.map(|speed_up| speed_up / threads as f64),
            ceiling,
            extra_nodes,
            load_balance: typical(row, balance),
            losses: sequential.filter(|_| threads > 1).and_then(losses),
            // It assumes that the work is fixed.
            karp_flatt: speed_up
                .filter(|_| !self.weak)
                .and_then(|speed_up| karp_flatt(speed_up, threads)),
            ..figures
        }
    }

    /// The engine's row with the most threads and, of those, the least time.
    pub fn most_parallel(&self) -> Option<(&Measurement, Figures)> {
        let finished =
            self.rows_in(&[Role::Engine]).filter_map(|row| Some((row, self.figures(row)?)));
        finished.max_by(|(a, of_a), (b, of_b)| {
            let by_time = of_b.time_seconds.median.total_cmp(&of_a.time_seconds.median);
            a.variant.threads.cmp(&b.variant.threads).then(by_time)
        })
    }

    /// The other programs: the fastest first, and those that did not finish last.
    pub fn ranked_programs(&self) -> Vec<&Measurement> {
        let time = |row: &Measurement| row.median_seconds().unwrap_or(f64::INFINITY);
        let mut programs: Vec<_> = self.rows_in(&[Role::OtherProcess]).collect();
        programs.sort_by(|a, b| time(a).total_cmp(&time(b)));
        programs
    }

    /// Its rows from naive to all threads, each adding a technique, if it was ablated.
    pub fn ablation_steps(&self) -> Vec<(String, &Measurement)> {
        let steps = self.rows.iter().filter_map(|row| Some((row.variant.step.clone()?, row)));
        let mut steps: Vec<_> = steps.collect();
        let parallel = self.most_parallel().map(|(row, _)| row);
        let parallel = parallel.filter(|row| row.threads_used() > 1 && !steps.is_empty());
        steps.extend(parallel.map(|row| (format!("+ {} threads", row.variant.threads), row)));
        steps
    }

    /// Whether it has the rounds for 95% intervals. If not, they are the samples' range.
    pub fn has_intervals(&self) -> bool {
        self.rows.iter().all(|row| !(1..LEAST_SAMPLES).contains(&row.samples.len()))
    }
}
