//! The figures that the reports show, worked out from the samples.

use super::losses::{Losses, karp_flatt};
use super::record::{Measurement, Role, Variant, Workload};
use super::statistics::Estimate;
use serde::Serialize;

/// A search that holds less fits a core's own cache, so sharing it saves nothing.
const FITS_A_CACHE: u64 = 1 << 20;

/// One variant's figures on one workload. A ratio is `None` if either of its rows is disturbed.
#[derive(Serialize)]
pub struct Figures {
    pub time_seconds: Estimate,
    pub boards_per_second: f64,
    pub nodes: Option<f64>,
    pub nodes_per_second: Option<f64>,
    /// The positions that were not searched again, because they had been met before.
    pub repeats_skipped: Option<f64>,
    /// Over the same engine and techniques, or the same program, on one thread.
    pub speed_up: Option<Estimate>,
    pub speed_up_over_naive: Option<Estimate>,
    /// A program's, over the quickest row of `tiltbench solve`.
    pub speed_up_over_tiltbench: Option<Estimate>,
    /// The part of a program's time that it also takes on the smallest board.
    pub start_up_seconds: Option<f64>,
    pub speed_up_without_start_up: Option<f64>,
    pub efficiency: Option<f64>,
    /// The speed-up that independent copies reach on as many threads.
    pub ceiling: Option<Estimate>,
    #[serde(skip)]
    pub past_ceiling: Option<PastCeiling>,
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

/// Why a speed-up passes its ceiling by more than the noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PastCeiling {
    /// By this share of one thread's.
    FewerNodes(f64),
    OtherSearch,
    /// Each copy holds so many bytes, which the threads hold once.
    LessMemory(u64),
    /// The copies did not show what the machine offers, so the row has no ceiling.
    Unexplained,
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Workload {
    /// How many times a pass of a row goes through the boards.
    pub fn copies_of_work(&self, row: &Measurement) -> f64 {
        let threads = row.variant.threads;
        match row.variant.role {
            Role::Ceiling => threads as f64,
            Role::Engine => self.scale(threads) as f64,
            _ => 1.0,
        }
    }

    /// How many times as many boards a second `row` gets through as `other`.
    pub fn speed_up(&self, row: &Measurement, other: Option<&Measurement>) -> Option<Estimate> {
        let other = other?;
        let ratio = other.trusted_time()?.over(row.trusted_time()?);
        let ratio = if std::ptr::eq(row, other) { Estimate::exactly(1.0) } else { ratio };
        Some(ratio.scaled(self.copies_of_work(row) / self.copies_of_work(other)))
    }

    /// The row that a variant's speed-up is taken over.
    pub fn sequential_of(&self, variant: &Variant) -> Option<&Measurement> {
        self.rows.iter().find(|row| row.variant.is_sequential_of(variant))
    }

    /// The search on one thread, if a row's split takes another.
    pub fn other_search_alone(&self, row: &Measurement) -> Option<&str> {
        let alone = self.sequential_of(&row.variant).filter(|_| row.variant.threads > 1)?;
        alone.variant.search.as_deref().filter(|_| alone.variant.search != row.variant.search)
    }

    /// A row's label beside its speed-up, with its search if that is not the one of one thread.
    pub fn speed_up_label(&self, row: &Measurement) -> String {
        let search = self.other_search_alone(row).and(row.variant.search.as_ref());
        row.label() + &search.map_or(String::new(), |search| format!(" ({search})"))
    }

    /// `None` if the variant did not finish.
    pub fn figures(&self, row: &Measurement) -> Option<Figures> {
        let variant = &row.variant;
        let (time_seconds, sample) = row.time().zip(row.typical())?;
        let count = |count: u64| variant.command.is_none().then_some(count as f64);
        let sequential = self.sequential_of(variant);
        let speed_up = self.speed_up(row, sequential);
        let has_own_speed_up = !matches!(variant.role, Role::Naive | Role::Ablation);
        let figures = Figures {
            time_seconds,
            boards_per_second: self.copies_of_work(row) * self.boards as f64 / time_seconds.median,
            nodes: count(sample.nodes),
            nodes_per_second: count(sample.nodes)
                .map(|nodes| variant.copies() as f64 * nodes / time_seconds.median),
            repeats_skipped: count(sample.table_hits),
            speed_up,
            speed_up_over_naive: self
                .speed_up(row, self.row(Role::Naive, None).filter(|_| variant.command.is_none())),
            speed_up_over_tiltbench: None,
            start_up_seconds: None,
            speed_up_without_start_up: None,
            efficiency: speed_up
                .filter(|_| has_own_speed_up)
                .map(|speed_up| speed_up.median / variant.threads as f64),
            ceiling: None,
            past_ceiling: None,
            extra_nodes: None,
            load_balance: None,
            losses: None,
            karp_flatt: None,
            table_hit_rate: share(sample.table_hits, sample.table_probes),
            peak_memory_bytes: row.samples.iter().map(|sample| sample.peak_memory_bytes).max()?,
        };
        match variant.role {
            Role::Engine => self.with_scaling(figures, row, sequential),
            Role::OwnProcess | Role::OtherProcess => {
                Some(self.with_start_up(figures, row, sequential))
            }
            _ => Some(figures),
        }
    }

    fn with_start_up(
        &self,
        figures: Figures,
        row: &Measurement,
        sequential: Option<&Measurement>,
    ) -> Figures {
        let is_own = |other: &&Measurement| other.variant.program == row.variant.program;
        let start = self.rows_in(&[Role::StartUp]).find(is_own).and_then(Measurement::trusted_time);
        let start_up = start.map(|time| time.scaled(self.boards as f64));
        // What is left must stand out from the noise of both times, or its ratio could be anything.
        let rest = |row: &Measurement| {
            let (whole, start_up) = row.trusted_time().zip(start_up)?;
            (whole.low > 1.5 * start_up.high).then_some(whole.median - start_up.median)
        };
        let ours = self.ranked(Role::OwnProcess).first().copied();
        Figures {
            speed_up_over_tiltbench: self.speed_up(row, ours),
            start_up_seconds: start_up.map(|it| it.median.min(figures.time_seconds.median)),
            speed_up_without_start_up: sequential.and_then(|alone| Some(rest(alone)? / rest(row)?)),
            ..figures
        }
    }

    fn with_scaling(
        &self,
        figures: Figures,
        row: &Measurement,
        sequential: Option<&Measurement>,
    ) -> Option<Figures> {
        let threads = row.variant.threads;
        let sample = row.typical()?;
        let alone = sequential.and_then(Measurement::typical);
        let needed = alone.map(|alone| alone.nodes as f64 * self.copies_of_work(row));
        let extra_nodes = needed.filter(|&it| it > 0.0).map(|it| sample.nodes as f64 / it - 1.0);
        let is_same_search = self.other_search_alone(row).is_none();

        let ceiling = sequential.and_then(|alone| self.ceiling(alone, threads));
        let passes = |(speed_up, ceiling): &(Estimate, Estimate)| speed_up.low > ceiling.median;
        let past_ceiling =
            figures.speed_up.zip(ceiling).filter(passes).map(|(speed_up, ceiling)| {
                let extra_nodes = extra_nodes.unwrap_or(0.0);
                let bytes = alone.map_or(0, |alone| alone.peak_memory_bytes);
                if !is_same_search {
                    PastCeiling::OtherSearch
                } else if speed_up.low * (1.0 + extra_nodes) <= ceiling.median {
                    PastCeiling::FewerNodes(-extra_nodes)
                } else if bytes > FITS_A_CACHE && figures.peak_memory_bytes < bytes * threads as u64
                {
                    PastCeiling::LessMemory(bytes)
                } else {
                    PastCeiling::Unexplained
                }
            });
        let ceiling = ceiling.filter(|_| past_ceiling != Some(PastCeiling::Unexplained));

        let busiest = sample.nodes_by_thread.iter().copied().max().unwrap_or(0);
        let losses =
            |speed_up| Losses::of(sample, threads, speed_up, extra_nodes.unwrap_or(0.0), ceiling);
        Some(Figures {
            ceiling,
            past_ceiling,
            extra_nodes,
            load_balance: share(sample.nodes_by_thread.iter().sum(), busiest * threads as u64),
            losses: figures.speed_up.filter(|_| threads > 1 && is_same_search).and_then(losses),
            // It assumes that the work is fixed.
            karp_flatt: figures
                .speed_up
                .filter(|_| !self.weak && is_same_search)
                .and_then(|speed_up| karp_flatt(speed_up.median, threads)),
            ..figures
        })
    }

    /// Copies that share nothing cannot gain more than their number, so what lies past that is noise.
    fn ceiling(&self, alone: &Measurement, threads: usize) -> Option<Estimate> {
        let copies = self.rows_in(&[Role::Ceiling]).find(|row| {
            row.variant.threads == threads && row.variant.techniques == alone.variant.techniques
        });
        let Estimate { median, low, high } = self.speed_up(copies?, Some(alone))?;
        let [median, low, high] = [median, low, high].map(|it| it.min(threads as f64));
        Some(Estimate { median, low, high })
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

    /// Each program's quickest row: the fastest first, and those that did not finish last.
    pub fn ranked(&self, role: Role) -> Vec<&Measurement> {
        let time = |row: &Measurement| row.seconds().unwrap_or(f64::INFINITY);
        let mut rows = Vec::from_iter(self.rows.iter().filter(|row| row.variant.role == role));
        // A program that is wrong on some number of threads has no place.
        rows.sort_by(|a, b| b.is_wrong().cmp(&a.is_wrong()).then(time(a).total_cmp(&time(b))));
        let mut seen = std::collections::BTreeSet::new();
        rows.retain(|row| seen.insert(&row.variant.program));
        rows.sort_by(|a, b| time(a).total_cmp(&time(b)));
        rows
    }

    /// The programs' rows, if some have one for each number of threads.
    pub fn program_curves(&self) -> impl Iterator<Item = &Measurement> {
        self.rows_in(&[Role::OtherProcess, Role::OwnProcess])
            .filter(|row| row.variant.name.ends_with(&row.variant.threads_suffix()))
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

    /// Whether any of its rows has the samples for an interval.
    pub fn has_intervals(&self) -> bool {
        self.rows.iter().filter_map(Measurement::time).any(Estimate::has_interval)
    }
}
