//! One number for a machine: the geometric mean of its speeds on the standard workloads.
use super::record::{Role, Score, Workload};
use super::statistics::Estimate;
use crate::game::Word;
use crate::game::workload::Class;

/// Scores can be ranked only within one version. It rises whenever the searches or the pinned
/// workloads change.
pub const ENGINE_VERSION: u64 = 2;

/// The score of a machine that takes each workload's pinned time.
const PAR: f64 = 1000.0;

/// `workloads` are all of the class, each with its pinned time. `threads` is all that the machine has.
pub fn score(class: Class, workloads: &[(&Workload, f64)], threads: usize) -> Option<Score> {
    let on = |threads| {
        let times = |&(workload, pinned): &(&Workload, f64)| {
            Some((workload.row(Role::Engine, Some(threads))?.times(), pinned))
        };
        of_times(&workloads.iter().map(times).collect::<Option<Vec<_>>>()?)
    };
    let single = on(1);
    let multi = on(threads);
    single.or(multi).map(|_| Score {
        class: class.word(),
        engine_version: ENGINE_VERSION,
        threads,
        single: single.map(|it| it.median),
        single_interval: single.map(|it| [it.low, it.high]),
        multi: multi.map(|it| it.median),
        multi_interval: multi.map(|it| [it.low, it.high]),
    })
}

/// The first rounds of all workloads give one score, the second rounds another, and so on.
fn of_times(workloads: &[(Vec<f64>, f64)]) -> Option<Estimate> {
    let rounds = workloads.iter().map(|(times, _)| times.len()).min()?;
    let of_round = |round: usize| {
        let logs = workloads.iter().map(|(times, pinned)| (pinned / times[round]).ln());
        PAR * (logs.sum::<f64>() / workloads.len() as f64).exp()
    };
    Estimate::of(&(0..rounds).map(of_round).collect::<Vec<_>>())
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
        let score = of_times(&[(vec![0.5, 0.5, 2.0], 1.0), (vec![0.25; 4], 2.0)]).unwrap();
        assert_eq!([score.median, score.low, score.high].map(f64::round), [4000.0, 2000.0, 4000.0]);
        assert_eq!(of_times(&[(vec![1.0], 1.0), (Vec::new(), 1.0)]), None);
    }

    /// Other signatures mean another search. Raise the version, and pin the new pair here.
    #[test]
    fn the_engine_version_follows_the_signatures() {
        let signatures = [
            include_str!("../../tests/signatures/2048.txt"),
            include_str!("../../tests/signatures/marble.txt"),
        ];
        let lines = signatures.into_iter().flat_map(str::lines);
        assert_eq!((ENGINE_VERSION, &checksum(lines)[..]), (2, "198d6c6564a0d7f1"));
    }
}
