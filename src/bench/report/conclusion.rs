//! A record's result, in a few sentences.

use super::table::{change, percent, ratio, times};
use crate::bench::drift::Drift;
use crate::bench::figures::Figures;
use crate::bench::record::{Measurement, Reason, Record, Role, Workload};
use crate::bench::statistics::Estimate;
use crate::game::{Word, workload};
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
        } else if !self.compares_memo() {
            sentences.push(self.engine_result());
        }
        let mut paragraphs = Vec::from_iter((!sentences.is_empty()).then(|| sentences.join(" ")));
        for workload in self.workloads.iter().filter(|it| it.compares_memo()) {
            paragraphs
                .extend((self.workloads.len() > 1).then(|| format!("On {}:", workload.label())));
            paragraphs.extend(workload.what_each_bought());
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
            None if drifts.iter().any(|(_, it)| it.has_interval) => {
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
        if claims.is_empty() {
            let rate = widest.iter().map(|(_, it)| it.boards_per_second).fold(0.0, f64::max);
            let rate = units::quantity(rate);
            return format!("On {threads} the engine got through up to {rate} boards/s.");
        }
        format!("On {threads} the engine ran {}.", claims.join("; and "))
    }

    fn programs_that_failed(&self) -> Vec<String> {
        let failed = |row: &Measurement| {
            let name = &row.variant.name;
            let stopped = row.unfinished.as_ref()?;
            Some(match stopped.reason {
                Reason::Wrong => format!("{name} is wrong."),
                _ if self.is_wrong(name) => return None,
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
            let mut ranked = workload.ranked_programs();
            let is_alone = ranked.len() == 1;
            ranked.retain(|row| row.unfinished.is_none() && !self.is_wrong(&row.variant.name));
            let first = ranked.first()?;
            let name = &first.variant.name;
            let lead_over =
                |other: &Measurement| Estimate::paired_ratio(&other.times(), &first.times());
            let second = ranked.get(1).and_then(|row| Some((&row.variant.name, lead_over(row)?)));
            let place = if self.workloads.len() > 1 {
                format!(" on {}", workload.label())
            } else {
                String::new()
            };
            let outcome = match second {
                Some((other, lead)) if lead.low > 1.0 => {
                    format!("{name} won{place}, {} as fast as {other}", ratio(lead))
                }
                Some((other, lead)) => format!(
                    "{name} won{place}, but not surely: it ran {} as fast as {other}",
                    ratio(lead)
                ),
                None if is_alone => format!("{name} finished{place}"),
                None => format!("Only {name} finished{place}"),
            };
            let ours = workload.row(Role::OwnProcess, None).and_then(lead_over);
            let ours =
                ours.map(|lead| format!(", and ran {} as fast as tiltbench solve", ratio(lead)));
            Some(format!("{outcome}{}.", ours.unwrap_or_default()))
        };
        self.workloads.iter().rev().find_map(on).unwrap_or("No program won.".into())
    }
}

impl Workload {
    /// The engine's quickest row with or without memoization, on one thread or on several.
    fn quickest(&self, memo: bool, parallel: bool) -> Option<&Measurement> {
        let fits = |row: &&Measurement| {
            let threads_fit =
                if parallel { row.threads_used() > 1 } else { row.variant.threads == 1 };
            row.variant.techniques.memo == memo && threads_fit
        };
        // Ranked by the speed-up that the table shows, which may order rows unlike their median times.
        let cost = |row: &Measurement| {
            let speed_up =
                self.speed_up(row, self.sequential_of(&row.variant)).filter(|_| parallel);
            speed_up.map(|it| 1.0 / it.median).or(row.median_seconds())
        };
        let timed =
            self.rows_in(&[Role::Engine]).filter(fits).filter_map(|row| Some((row, cost(row)?)));
        timed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, _)| row)
    }

    /// Each finished row's speed, as a multiple of that of the slowest row on one thread.
    pub fn relative_speeds(&self) -> Option<(&Measurement, Vec<(&Measurement, Estimate)>)> {
        let rows = || self.rows_in(&[Role::Engine]).filter(|row| row.unfinished.is_none());
        let base = self.quickest(false, false).or(self.quickest(true, false)).or(rows().next())?;
        Some((
            base,
            rows().filter_map(|row| Some((row, self.speed_up(row, Some(base))?))).collect(),
        ))
    }

    /// What the threads bought, what memoization bought, and what both did.
    fn what_each_bought(&self) -> [String; 3] {
        let gain = |row: Option<&Measurement>, base| self.speed_up(row?, base);
        // The figure, what it is of, and in brackets the details and whether it is a gain at all.
        let judged = |gain: Estimate, of: &str, details: Option<String>| {
            let is_noise = gain.low < gain.high && (gain.low..=gain.high).contains(&1.0);
            let remark = if is_noise {
                Some("within noise")
            } else {
                (gain.median < 1.0).then_some("a loss")
            };
            let remarks = Vec::from_iter(details.as_deref().into_iter().chain(remark)).join("; ");
            let remarks = if remarks.is_empty() { remarks } else { format!(" ({remarks})") };
            format!("{}{of}{remarks}", times(gain.median))
        };
        let by_threads = |memo: bool| {
            let row = self.quickest(memo, true)?;
            let gain = gain(Some(row), self.sequential_of(&row.variant))?;
            let how = format!("{} threads, {}", row.threads_used(), row.variant.split.word());
            Some(judged(gain, if memo { " with memo" } else { " without memo" }, Some(how)))
        };
        let gains = Vec::from_iter([true, false].into_iter().filter_map(by_threads));
        let threads = if !gains.is_empty() {
            format!("Threads bought {}.", gains.join(" and "))
        } else if self.quickest(true, true).is_none() {
            "Threads bought nothing: no second thread had work.".into()
        } else {
            "What threads bought is unknown: there is no time on one thread.".into()
        };

        let [plain, memoized] = [false, true].map(|memo| self.quickest(memo, false));
        let nodes = |row: Option<&Measurement>| self.figures(row?)?.nodes;
        let memo = match gain(memoized, plain) {
            Some(gain) => {
                let share = nodes(memoized)
                    .zip(nodes(plain).filter(|&it| it > 0.0))
                    .map(|(with, without)| with / without);
                let share = share.map_or(String::new(), |share| {
                    format!(": it saved {} of the nodes", percent((1.0 - share).max(0.0)))
                });
                format!("Memoization bought {}{share}.", judged(gain, "", None))
            }
            None => "What memoization bought is unknown: it needs both times on one thread.".into(),
        };
        let both = match gain(self.quickest(true, true), plain) {
            Some(gain) => {
                format!(
                    "Both together bought {}.",
                    judged(gain, " over one thread without memo", None)
                )
            }
            None => "What both bought together was not measured.".into(),
        };
        [threads, memo, both]
    }
}
