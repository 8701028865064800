//! Where the rest of the speed-up went.
//!
//! `p` threads have `p` thread-seconds for each second of a pass. One thread alone would have needed
//! only the speed-up's worth of them. The others fall into four parts:
//!
//! ```text
//!   ├────── speed-up ──────┼─ extra nodes ─┼─ slower nodes ─┼─ serial work ─┼─ idle threads ─┤
//!   └───────────────────── busy ────────────────────────────┴──────────── waiting ───────────┘
//! ```

use super::record::Sample;
use serde::Serialize;

/// In the units of the speed-up, so that with it they add up to the threads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Losses {
    /// Waiting while the search had work for only one thread.
    pub serial_work: f64,
    /// Waiting for tasks, or for other threads to end theirs.
    pub idle_threads: f64,
    /// Searching nodes that one thread skips. Negative if the threads searched fewer.
    pub extra_nodes: f64,
    /// What remains: nodes that take longer for shared caches, memory, locks or cores.
    pub slower_nodes: f64,
}

impl Losses {
    pub const NAMES: [&str; 4] = ["serial work", "idle threads", "extra nodes", "slower nodes"];

    /// Those of the round with the median speed-up, or the mean of the two that share it. `laps` is
    /// how many times the threads did the work of the one `alone`.
    pub fn of(shared: &[Sample], alone: &[Sample], threads: usize, laps: f64) -> Option<Self> {
        let mut rounds: Vec<_> = shared.iter().zip(alone).collect();
        let speed_up =
            |&(shared, alone): &(&Sample, &Sample)| laps * alone.seconds / shared.seconds;
        rounds.sort_by(|a, b| speed_up(a).total_cmp(&speed_up(b)));
        let threads = threads as f64;
        let of_round = |round @ &(shared, alone): &(&Sample, &Sample)| {
            let busy = shared.busy_seconds? / shared.seconds;
            let serial_work = (threads - 1.0) * shared.serial_seconds? / shared.seconds;
            let needed = laps * alone.nodes as f64;
            let extra_share = if needed > 0.0 { shared.nodes as f64 / needed - 1.0 } else { 0.0 };
            let extra_nodes = speed_up(round) * extra_share;
            Some([
                serial_work,
                threads - busy - serial_work,
                extra_nodes,
                busy - speed_up(round) - extra_nodes,
            ])
        };
        let lower = of_round(&rounds[rounds.len().checked_sub(1)? / 2])?;
        let upper = of_round(&rounds[rounds.len() / 2])?;
        let [serial_work, idle_threads, extra_nodes, slower_nodes] =
            std::array::from_fn(|part| (lower[part] + upper[part]) / 2.0);
        Some(Self { serial_work, idle_threads, extra_nodes, slower_nodes })
    }

    /// In the order of [`Self::NAMES`].
    pub fn parts(self) -> [f64; 4] {
        [self.serial_work, self.idle_threads, self.extra_nodes, self.slower_nodes]
    }

    /// The name of the largest, unless it rounds to nothing.
    pub fn largest(self) -> Option<&'static str> {
        let named = self.parts().into_iter().zip(Self::NAMES).filter(|&(loss, _)| loss >= 0.005);
        named.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
    }
}

/// Karp and Flatt's measure: the serial share that would explain a speed-up under Amdahl's law. No
/// share explains one below 1 or above the threads.
pub fn karp_flatt(speed_up: f64, threads: usize) -> Option<f64> {
    let threads = threads as f64;
    Some((threads / speed_up - 1.0) / (threads - 1.0)).filter(|share| (0.0..=1.0).contains(share))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One thread takes 16 s. Four take 8 s: for 2 s one works alone, and of the other 24
    /// thread-seconds 4 are idle. The 22 busy ones are the 16, a quarter more nodes, and 2 of delay.
    #[test]
    fn a_pass_worked_out_by_hand() {
        let shared = Sample {
            seconds: 8.0,
            nodes: 125,
            busy_seconds: Some(22.0),
            serial_seconds: Some(2.0),
            ..Sample::default()
        };
        let alone =
            [90.0, 16.0, 9.0].map(|seconds| Sample { seconds, nodes: 100, ..Sample::default() });
        let losses = Losses::of(&vec![shared; 3], &alone, 4, 1.0).unwrap();
        assert_eq!(losses.parts(), [6.0 / 8.0, 4.0 / 8.0, 4.0 / 8.0, 2.0 / 8.0]);
        assert_eq!(losses.largest(), Some("serial work"));
        assert_eq!(Losses::of(&alone, &alone, 4, 1.0), None);
    }

    #[test]
    fn karp_flatt_inverts_amdahls_law() {
        assert_eq!(karp_flatt(1.0 / (0.25 + 0.75 / 3.0), 3), Some(0.25));
        assert_eq!([karp_flatt(0.9, 2), karp_flatt(2.1, 2), karp_flatt(1.0, 1)], [None; 3]);
    }
}
