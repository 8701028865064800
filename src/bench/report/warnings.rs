//! Reasons to trust a record's figures less.

use crate::bench::record::{Measurement, Record, Role, Workload, joins_passes};
use crate::bench::statistics::LEAST_SAMPLES;
use crate::game::Word;
use crate::game::workload::Class;
use crate::game::workload::GROWTH;
use crate::text::units;

/// An interval wider than this margin earns a warning.
const NOISY: f64 = 0.1;
/// In a shorter pass, waking the threads and waiting for the last one count for much.
const BRIEF_SECONDS: f64 = 0.004;

impl Record {
    pub fn warnings(&self) -> Vec<String> {
        let interrupted = "the run was interrupted, so only what had been measured is here";
        let unequal = "the cores are of unequal kinds, so the speed-up depends on which the system \
            chooses, and cannot reach the number of threads";
        let is_parallel = self.rows().any(|row| row.variant.threads > 1);
        let has_rounds = self.burn_in_seconds.is_none();
        let debug_build = "this is a debug build, so its times say little; build with --release";
        let few_rounds =
            format!("a row with fewer than {LEAST_SAMPLES} undisturbed rounds has no interval");
        [
            self.interrupted.then(|| interrupted.into()),
            self.too_brief().filter(|_| has_rounds && !self.has_programs()),
            (self.machine.unequal_cores && is_parallel).then(|| unequal.into()),
            self.machine.debug_build.then(|| debug_build.into()),
            self.too_many_threads(),
            self.one_answer(),
            self.finished_rows()
                .any(|row| has_rounds && row.kept().count() < LEAST_SAMPLES)
                .then_some(few_rounds),
            self.noise().filter(|_| has_rounds),
            self.depth_unchecked(),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn finished_rows(&self) -> impl Iterator<Item = &Measurement> {
        self.shown_rows().filter(|row| !row.samples.is_empty())
    }

    fn too_brief(&self) -> Option<String> {
        let of_workload = |workload: &Workload| {
            let parallel = || workload.rows_in(&[Role::Engine]).filter(|it| it.variant.threads > 1);
            let is_joined = joins_passes(workload.boards, parallel().last()?.variant.threads);
            let unbroken = |row: &Measurement| {
                let sample = row.typical()?;
                Some(sample.seconds * if is_joined { sample.passes.into() } else { 1.0 })
            };
            parallel().filter_map(unbroken).reduce(f64::min)
        };
        let shortest = self.workloads.iter().filter_map(of_workload).reduce(f64::min);
        let shortest = shortest.filter(|&seconds| seconds < BRIEF_SECONDS)?;
        let remedy = match self.class.as_deref().and_then(Class::from_word) {
            Some(class) => format!("use --class {}", long_enough(class, shortest)?.word()),
            None => "raise --count".into(),
        };
        Some(format!(
            "a pass of {} is too short for threads to pay; {remedy}",
            units::seconds(shortest)
        ))
    }

    fn too_many_threads(&self) -> Option<String> {
        let cores = self.machine.cores;
        let threads =
            self.rows().map(|row| row.variant.threads).max().filter(|&most| most > cores)?;
        Some(format!(
            "more threads ({threads}) than cores ({cores}): they take turns, and cannot scale"
        ))
    }

    fn one_answer(&self) -> Option<String> {
        let mut plain = self.workloads.iter().filter(|it| it.title.is_none() && it.boards > 1);
        let (workload, answer) = plain.find_map(|it| Some((it, it.only_answer?)))?;
        Some(format!(
            "all boards of {} have the same answer, {answer}, so agreeing on it shows little; \
             vary them with --profile or --size",
            workload.label()
        ))
    }

    fn noise(&self) -> Option<String> {
        let times = self.finished_rows().filter_map(Measurement::trusted_time);
        let noisy = times.filter(|time| time.margin() > NOISY).count() as u64;
        let all = units::counted(self.finished_rows().count() as u64, "time");
        (noisy > 0).then(|| {
            format!("noise: {noisy} of {all} may be off by over 10%; a quieter machine or more --rounds would help")
        })
    }

    fn depth_unchecked(&self) -> Option<String> {
        let mut limited = self.workloads.iter().filter(|it| it.depth.is_some());
        let workload = limited.find(|it| it.depth_checks == Some(0))?;
        Some(format!(
            "no board was found whose answer tells the depth of {} from its neighbours, so a \
             program that searches to another depth may pass",
            workload.label()
        ))
    }
}

/// The first larger class in which a pass of `seconds` would not be brief, or else the largest.
fn long_enough(class: Class, seconds: f64) -> Option<Class> {
    let larger = class.larger()?;
    let seconds = seconds * f64::from(GROWTH);
    Some(if seconds < BRIEF_SECONDS {
        long_enough(larger, seconds).unwrap_or(larger)
    } else {
        larger
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_advised_class_is_the_first_that_is_long_enough() {
        assert_eq!(long_enough(Class::Medium, 0.002), Some(Class::Large));
        assert_eq!(long_enough(Class::Small, 0.0003), Some(Class::Large));
        assert_eq!(long_enough(Class::Small, 1e-6), Some(Class::Huge));
        assert_eq!(long_enough(Class::Huge, 0.001), None);
    }
}
