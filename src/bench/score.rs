//! One number for a machine: the geometric mean of its speeds on the standard workloads.

use super::record::{Measurement, Role, Score, Workload};
use super::statistics::Estimate;
use crate::game::Word;
use crate::game::workload::Class;

/// Scores can be ranked only within one version. It rises whenever the searches or the pinned
/// workloads change.
pub const ENGINE_VERSION: u64 = 3;

/// The score of a machine on which the geometric mean of the times is the class's par time.
const PAR: f64 = 1000.0;

/// The further margin of a score. A machine's speed drifts from run to run, and its cores may lie
/// otherwise, which moves all workloads together.
const DRIFT: f64 = 0.04;

/// `workloads` are all of the class. `threads` is all that the machine has.
pub fn score(class: Class, workloads: &[Workload], threads: usize) -> Option<Score> {
    let mut withheld = Vec::new();
    let [single, multi] = [1, threads].map(|threads| {
        let rows = workloads.iter().map(|workload| workload.row(Role::Engine, Some(threads)));
        let rows: Vec<_> = rows.collect::<Option<_>>()?;
        let times: Vec<_> = rows.iter().map(|row| row.time()).collect::<Option<_>>()?;
        if rows.into_iter().any(Measurement::is_disturbed) {
            withheld.push(threads);
            return None;
        }
        Some(of_times(&times, class.par_seconds()).widened(DRIFT))
    });
    withheld.dedup();
    (single.or(multi).is_some() || !withheld.is_empty()).then(|| Score {
        class: class.word(),
        engine_version: ENGINE_VERSION,
        par_seconds: Some(class.par_seconds()),
        threads,
        single: single.map(|it| it.median),
        single_interval: single.map(|it| [it.low, it.high]),
        multi: multi.map(|it| it.median),
        multi_interval: multi.map(|it| [it.low, it.high]),
        withheld,
    })
}

fn of_times(times: &[Estimate], par_seconds: f64) -> Estimate {
    Estimate::geometric_mean(times).inverse().scaled(PAR * par_seconds)
}

impl Score {
    pub fn estimates(&self) -> [Option<Estimate>; 2] {
        [self.single.zip(self.single_interval), self.multi.zip(self.multi_interval)]
            .map(|score| score.map(|(median, [low, high])| Estimate { median, low, high }))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.class == other.class && self.engine_version == other.engine_version
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::checksum;

    #[test]
    fn twice_and_eight_times_as_fast_score_four_times_par() {
        let score = of_times(&[0.5, 0.125].map(Estimate::exactly), 1.0);
        assert_eq!(score.median.round(), 4000.0);
    }

    /// Other signatures mean another search. Raise the version, and pin the new pair here.
    #[test]
    fn the_engine_version_follows_the_signatures() {
        let signatures = [
            include_str!("../../tests/signatures/2048.txt"),
            include_str!("../../tests/signatures/marble.txt"),
        ];
        let lines = signatures.into_iter().flat_map(str::lines);
        assert_eq!((ENGINE_VERSION, &checksum(lines)[..]), (3, "86573292224862c4"));
    }
}
