//! A record's result, in a sentence or two.

use super::figures::Figures;
use super::record::{Reason, Record, Role, Row, Workload};
use super::statistics::Estimate;
use super::table::{ratio, times};
use crate::text::units;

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
    pub fn conclusion(&self) -> String {
        let agreement = self.all_agree().then(|| "All answers agree.".to_owned());
        let mut sentences = Vec::from_iter(agreement);
        if self.has_rivals() {
            sentences.extend(self.rivals_that_failed());
            sentences.push(self.winner());
        } else {
            sentences.push(self.engine_result());
        }
        sentences.join(" ")
    }

    /// Only where every board has an answer, somebody else checked it, and every rival gave its own.
    fn all_agree(&self) -> bool {
        self.workloads.iter().all(|workload| {
            let answered = |row: &&Row| row.unfinished.as_ref().is_none_or(|it| it.boards_done > 0);
            workload.signature.is_complete()
                && workload.rows.iter().filter(answered).count() > 1
                && workload.rows_in(&[Role::OtherProcess]).all(|row| row.unfinished.is_none())
        })
    }

    fn engine_result(&self) -> String {
        let widest: Vec<_> = self.workloads.iter().filter_map(Workload::widest).collect();
        let Some(threads) = widest.iter().map(|(row, _)| row.contestant.threads).max() else {
            return "The engine finished no workload within its budgets.".into();
        };
        let gather = |figure: fn(&Figures) -> Option<Estimate>| {
            let all = widest.iter().filter(|(row, _)| row.contestant.threads == threads);
            range(&all.filter_map(|(_, figures)| figure(figures)).collect::<Vec<_>>())
        };
        let ceiling = gather(|figures| figures.ceiling)
            .map_or(String::new(), |ceiling| format!(" (the machine's own ceiling is {ceiling})"));
        let over_one = gather(|figures| figures.speed_up)
            .filter(|_| threads > 1)
            .map(|ratio| format!("{ratio} as fast as on one thread{ceiling}"));
        let over_naive = gather(|figures| figures.speed_up_over_naive)
            .map(|ratio| format!("{ratio} as fast as the naive engine where that finished"));
        let claims: Vec<_> = over_one.into_iter().chain(over_naive).collect();
        let threads = units::counted(threads as u64, "thread");
        if claims.is_empty() {
            let rate = widest.iter().map(|(_, it)| it.boards_per_second).fold(0.0, f64::max);
            let rate = units::quantity(rate);
            return format!("On {threads} the engine got through up to {rate} boards/s.");
        }
        format!("On {threads} the engine ran {}.", claims.join(", and "))
    }

    fn rivals_that_failed(&self) -> Vec<String> {
        let failed = |row: &Row| {
            let name = &row.contestant.name;
            let stopped = row.unfinished.as_ref()?;
            Some(match stopped.reason {
                _ if self.is_wrong(name) => format!("{name} is wrong."),
                Reason::OutOfMemory => format!("{name} ran out of memory."),
                _ => format!("{name} did not finish in time."),
            })
        };
        let rivals = self.rows().filter(|row| row.contestant.role == Role::OtherProcess);
        let mut sentences: Vec<_> = rivals.filter_map(failed).collect();
        sentences.sort();
        sentences.dedup();
        sentences
    }

    /// On the last workload that a right program finished.
    fn winner(&self) -> String {
        let on = |workload: &Workload| {
            let mut ranked = workload.ranked_rivals();
            let is_alone = ranked.len() == 1;
            ranked.retain(|row| row.unfinished.is_none() && !self.is_wrong(&row.contestant.name));
            let first = ranked.first()?;
            let name = &first.contestant.name;
            let lead_over = |other: &Row| Estimate::paired_ratio(&other.times(), &first.times());
            let second =
                ranked.get(1).and_then(|row| Some((&row.contestant.name, lead_over(row)?)));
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
