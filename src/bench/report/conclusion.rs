//! A record's result, in a few sentences.

use super::table::{change, ratio, times};
use crate::bench::drift::Drift;
use crate::bench::figures::Figures;
use crate::bench::record::{Measurement, Reason, Record, Role, Workload};
use crate::bench::statistics::Estimate;
use crate::game::workload;
use crate::text::units;
use std::time::Duration;

/// One figure with its interval, or the range of several.
fn range(ratios: &[Estimate]) -> Option<String> {
    let medians = ratios.iter().map(|ratio| ratio.median);
    match ratios {
        [only] => Some(ratio(*only)),
        _ => {
            let least = medians.clone().reduce(f64::min)?;
            Some(format!("{} to {}", times(least), times(medians.reduce(f64::max)?)))
        }
    }
}

impl Record {
    /// A paragraph each.
    pub fn conclusion(&self) -> Vec<String> {
        if self.measured_nothing() {
            return vec!["The engine finished no workload within its budgets.".into()];
        }
        if let Some(seconds) = self.burn_in_seconds {
            return vec![self.burn_in_result(seconds)];
        }
        let mut sentences =
            Vec::from_iter(self.all_agree().then(|| "All answers agree.".to_owned()));
        if self.has_programs() {
            sentences.extend(self.programs_that_failed());
            sentences.push(self.winner());
            sentences
                .extend(self.workloads.last().into_iter().flat_map(Workload::programs_speed_ups));
        } else if !self.workloads.iter().any(Workload::has_several_gains) {
            sentences.push(self.engine_result());
        }
        let mut paragraphs = Vec::from_iter((!sentences.is_empty()).then(|| sentences.join(" ")));
        for workload in self.workloads.iter().filter(|it| it.has_several_gains()) {
            paragraphs
                .extend((self.workloads.len() > 1).then(|| format!("On {}:", workload.label())));
            paragraphs.extend(workload.gains(self.machine.cores));
        }
        paragraphs
    }

    fn burn_in_result(&self, seconds: f64) -> String {
        let passes = match self.rows().map(Measurement::passes).sum() {
            1 => "1 pass".into(),
            passes => format!("{} passes", units::exact(passes)),
        };
        let threads = self.rows().map(Measurement::threads_used).max().unwrap_or(1);
        let is_pinned = self.class.is_some() && self.seed == workload::SEED;
        let answers = if is_pinned { "the pinned answers" } else { "the same answers" };
        let checked = format!(
            "In {} on {}, {passes} gave {answers}.",
            humantime::format_duration(Duration::from_secs(seconds.round().max(1.0) as u64)),
            units::counted(threads as u64, "thread")
        );
        let drifts = Vec::from_iter(
            self.workloads.iter().filter_map(|it| Some((it, Drift::of(&it.rows[0].times())?))),
        );
        let size = |drift: &Drift| drift.speed.median.ln().abs();
        let largest = drifts
            .iter()
            .filter(|(_, it)| it.is_beyond_noise())
            .max_by(|a, b| size(&a.1).total_cmp(&size(&b.1)));
        match largest {
            Some((workload, drift)) => {
                format!(
                    "{checked} The speed drifted most on {}, by {}.",
                    workload.label(),
                    change(drift.speed.median)
                )
            }
            None if drifts.iter().any(|(_, it)| it.speed.has_interval()) => {
                format!("{checked} The speed did not drift beyond the noise.")
            }
            None => format!("{checked} That is too few to tell whether the speed drifts."),
        }
    }

    /// Only where every board has an answer, somebody else checked it, and every program gave its own.
    fn all_agree(&self) -> bool {
        self.workloads.iter().all(|workload| {
            let answered =
                |row: &&Measurement| row.unfinished.as_ref().is_none_or(|it| it.boards_done > 0);
            workload.signature.is_complete()
                && workload.rows.iter().filter(answered).count() > 1
                && workload.rows_in(&[Role::OtherProcess]).all(|row| row.unfinished.is_none())
        })
    }

    fn engine_result(&self) -> String {
        let widest: Vec<_> = self.workloads.iter().filter_map(Workload::most_parallel).collect();
        let threads = widest.iter().map(|(row, _)| row.threads_used()).max().unwrap_or(1);
        let gather = |figure: fn(&Figures) -> Option<Estimate>| {
            let all = widest.iter().filter(|(row, _)| (row.threads_used() > 1) == (threads > 1));
            range(&all.filter_map(|(_, figures)| figure(figures)).collect::<Vec<_>>())
        };
        let ceiling = gather(|figures| figures.ceiling).map_or(String::new(), |ceiling| {
            format!(", where separate copies of the work reach {ceiling}")
        });
        let over_one = gather(|figures| figures.speed_up)
            .filter(|_| threads > 1)
            .map(|ratio| format!("{ratio} as fast as on one thread{ceiling}"));
        let over_naive = gather(|figures| figures.speed_up_over_naive)
            .map(|ratio| format!("{ratio} as fast as the naive engine"));
        let claims: Vec<_> = over_one.into_iter().chain(over_naive).collect();
        let threads = units::counted(threads as u64, "thread");
        if claims.is_empty() && self.shown_rows().any(Measurement::is_disturbed) {
            return "Measure again when the machine is quieter.".into();
        }
        if claims.is_empty() {
            let rate = widest.iter().map(|(_, it)| it.boards_per_second).fold(0.0, f64::max);
            let rate = units::quantity(rate);
            return format!("On {threads} the engine got through up to {rate} boards/s.");
        }
        format!("On {threads} the engine ran {}.", claims.join("; and "))
    }

    fn programs_that_failed(&self) -> Vec<String> {
        let failed = |row: &Measurement| {
            let name = row.variant.short_name();
            let program = row.variant.program.as_ref()?;
            let stopped = row.unfinished.as_ref()?;
            Some(match stopped.reason {
                Reason::Wrong => format!("{program} is wrong."),
                _ if self.is_wrong(row) => return None,
                Reason::OutOfMemory => format!("{name} ran out of memory."),
                _ => format!("{name} did not finish in time."),
            })
        };
        let programs = self.rows().filter(|row| row.variant.role == Role::OtherProcess);
        let mut sentences: Vec<_> = programs.filter_map(failed).collect();
        sentences.sort();
        sentences.dedup();
        sentences
    }

    /// On the last workload that a right program finished.
    fn winner(&self) -> String {
        let on = |workload: &Workload| {
            let mut ranked = workload.ranked(Role::OtherProcess);
            let is_alone = ranked.len() == 1;
            ranked.retain(|row| row.unfinished.is_none() && !self.is_wrong(row));
            let first = ranked.first()?;
            let name = first.variant.program.as_ref()?;
            let place = if self.workloads.len() > 1 {
                format!(" on {}", workload.label())
            } else {
                String::new()
            };
            // The ranking and the ratio come from the same times, so the ratio is at least 1.
            let second = ranked.get(1).map(|&row| {
                (
                    row.variant.program.clone().unwrap_or_default(),
                    workload.speed_up(first, Some(row)),
                )
            });
            let outcome = match second {
                Some(_) if ranked.iter().any(|row| row.is_disturbed()) => {
                    return Some(format!("Other work disturbed the race{place}, so nobody won."));
                }
                Some((other, Some(lead))) if lead.low > 1.0 => {
                    format!("{name} won{place}, {} as fast as {other}", ratio(lead))
                }
                Some((other, _)) => format!("{name} tied with {other}{place}, within the noise"),
                None if is_alone => format!("{name} finished{place}"),
                None => format!("Only {name} finished{place}"),
            };
            let ours = workload.figures(first)?.speed_up_over_tiltbench;
            let ours =
                ours.map(|lead| format!(", and ran {} as fast as tiltbench solve", ratio(lead)));
            Some(format!("{outcome}{}.", ours.unwrap_or_default()))
        };
        self.workloads.iter().rev().find_map(on).unwrap_or("No program won.".into())
    }
}

impl Workload {
    /// What the most threads bought each of the other programs.
    fn programs_speed_ups(&self) -> impl Iterator<Item = String> {
        let most = self.program_curves().map(|row| row.variant.threads).max();
        let is_told = move |row: &&Measurement| {
            row.variant.role == Role::OtherProcess && Some(row.variant.threads) == most
        };
        self.program_curves().filter(is_told).filter_map(|row| {
            let (name, threads) = (row.variant.program.as_ref()?, row.variant.threads);
            let speed_up = ratio(self.figures(row)?.speed_up?);
            Some(format!("On {threads} threads {name} ran {speed_up} as fast as on one."))
        })
    }
}
