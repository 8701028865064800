//! Where the rest of the speed-up went.
//!
//! `p` threads have `p` thread-seconds for each second of a pass. One thread alone would have needed
//! only the speed-up's worth of them. The others fall into five parts:
//!
//! ```text
//!   ├─ speed-up ─┼─ extra search ─┼─ the machine ─┼─ sharing costs ─┼─ serial work ─┼─ idle threads ─┤
//!   └────────────────────────────── busy ───────────────────────────┴──────────── waiting ───────────┘
//! ```
//!
//! The two in the middle are the time by which nodes take longer than on one thread. As much of that
//! as independent copies of the work lose too is the machine's, and the rest is ours.

use super::record::Sample;
use super::statistics::{Estimate, LEAST_SAMPLES};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Machine,
    SerialWork,
    IdleThreads,
    ExtraSearch,
    SharingCosts,
}

impl Cause {
    pub const ALL: [Self; 5] =
        [Self::Machine, Self::SerialWork, Self::IdleThreads, Self::ExtraSearch, Self::SharingCosts];

    pub fn name(self) -> &'static str {
        ["the machine", "serial work", "idle threads", "extra search", "sharing costs"]
            [self as usize]
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Machine => "separate copies of the work lose this much too",
            Self::SerialWork => "for some time there was work for only one thread",
            Self::IdleThreads => "threads waited for a task, or for each other",
            Self::ExtraSearch => "the threads tried moves that one thread would have skipped",
            Self::SharingCosts => "handing out tasks and sharing tables made each move slower",
        }
    }
}

/// In the units of the speed-up, so that with it they add up to the threads. A gain is negative.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Losses {
    pub machine: f64,
    pub serial_work: f64,
    pub idle_threads: f64,
    #[serde(rename = "extra_nodes")]
    pub extra_search: f64,
    #[serde(rename = "slower_nodes")]
    pub sharing_costs: f64,
    /// The largest loss that is ours and is larger than the noise.
    #[serde(skip)]
    pub main_cause: Option<Cause>,
}

impl Losses {
    /// Those of the round with the median speed-up, or the mean of the two that share it. `scale` is
    /// how many times the threads did the work of the one `alone`.
    pub fn of(
        shared: &[Sample],
        alone: &[Sample],
        threads: usize,
        scale: f64,
        ceiling: Option<Estimate>,
    ) -> Option<Self> {
        let threads = threads as f64;
        // The speed-up, and the parts in the order of the causes.
        let of_round = |shared: &Sample, alone: &Sample, ceiling: Option<f64>| {
            let speed_up = scale * alone.seconds / shared.seconds;
            let busy = shared.busy_seconds? / shared.seconds;
            let serial = (threads - 1.0) * shared.serial_seconds? / shared.seconds;
            let needed = scale * alone.nodes as f64;
            let extra =
                if needed > 0.0 { speed_up * (shared.nodes as f64 / needed - 1.0) } else { 0.0 };
            let slower = busy - speed_up - extra;
            let machine = ceiling.map_or(0.0, |ceiling| (threads - ceiling).min(slower).max(0.0));
            Some((speed_up, [machine, serial, threads - busy - serial, extra, slower - machine]))
        };
        let rounds = |ceiling: Option<f64>| {
            let rounds =
                shared.iter().zip(alone).map(|(shared, alone)| of_round(shared, alone, ceiling));
            rounds.collect::<Option<Vec<_>>>()
        };
        let mut typical = rounds(ceiling.map(|ceiling| ceiling.median))?;
        typical.sort_by(|a, b| a.0.total_cmp(&b.0));
        let speed_up = Estimate::of(&Vec::from_iter(typical.iter().map(|round| round.0)))?;
        let (lower, upper) = (typical[(typical.len() - 1) / 2].1, typical[typical.len() / 2].1);
        let parts: [f64; 5] = std::array::from_fn(|part| (lower[part] + upper[part]) / 2.0);

        // A cause must exceed the speed-up's own uncertainty, and be there even if the machine is as
        // bad as its ceiling's interval allows.
        let noise = ((speed_up.high - speed_up.low) / 2.0).max(0.01 * threads);
        let least = rounds(ceiling.map(|ceiling| ceiling.low))?;
        let is_sure = |cause: &Cause| {
            let losses = Vec::from_iter(least.iter().map(|round| round.1[*cause as usize]));
            least.len() >= LEAST_SAMPLES
                && parts[*cause as usize] > noise
                && Estimate::of(&losses).is_some_and(|loss| loss.low > 0.0)
        };
        let ours = Cause::ALL[1..].iter().copied().filter(is_sure);
        let main_cause = ours.max_by(|&a, &b| parts[a as usize].total_cmp(&parts[b as usize]));
        let [machine, serial_work, idle_threads, extra_search, sharing_costs] = parts;
        Some(Self { machine, serial_work, idle_threads, extra_search, sharing_costs, main_cause })
    }

    /// In the order of [`Cause::ALL`], and rounded as both the table and the chart show them.
    /// Rounding the running sums keeps the total.
    pub fn hundredths(self) -> [i64; 5] {
        let parts = [
            self.machine,
            self.serial_work,
            self.idle_threads,
            self.extra_search,
            self.sharing_costs,
        ];
        let sum_of_first =
            |count: usize| (100.0 * parts[..count].iter().sum::<f64>()).round() as i64;
        std::array::from_fn(|at| sum_of_first(at + 1) - sum_of_first(at))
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

    /// A simulated pass on four threads, of work that takes one thread 100 s and 1,000 nodes. So many
    /// seconds of it are serial; in the rest, each node takes `slowing` times as long.
    fn simulated(serial: f64, working_threads: f64, nodes: u64, slowing: f64) -> Sample {
        let shared = (nodes as f64 / 10.0 - serial) * slowing;
        Sample {
            seconds: serial + shared / working_threads,
            nodes,
            busy_seconds: Some(serial + shared),
            serial_seconds: Some(serial),
            ..Sample::default()
        }
    }

    fn losses(shared: &[Sample], [low, median, high]: [f64; 3]) -> Losses {
        let alone = vec![Sample { seconds: 100.0, nodes: 1000, ..Sample::default() }; shared.len()];
        Losses::of(shared, &alone, 4, 1.0, Some(Estimate { median, low, high })).unwrap()
    }

    #[test]
    fn each_fault_is_put_down_to_its_own_cause_alone() {
        let faults = [
            (simulated(0.0, 4.0, 1000, 1.0), 4.0, [0; 5], None),
            (simulated(0.0, 4.0, 1000, 1.25), 3.2, [80, 0, 0, 0, 0], None),
            (simulated(20.0, 4.0, 1000, 1.0), 4.0, [0, 150, 0, 0, 0], Some(Cause::SerialWork)),
            (simulated(0.0, 3.0, 1000, 1.0), 4.0, [0, 0, 100, 0, 0], Some(Cause::IdleThreads)),
            (simulated(0.0, 4.0, 2000, 1.0), 4.0, [0, 0, 0, 200, 0], Some(Cause::ExtraSearch)),
            (simulated(0.0, 4.0, 1000, 2.0), 3.2, [80, 0, 0, 0, 120], Some(Cause::SharingCosts)),
            // A thread that works alone does not meet the machine's limit.
            (simulated(100.0, 4.0, 1000, 1.0), 2.0, [0, 300, 0, 0, 0], Some(Cause::SerialWork)),
        ];
        for (sample, ceiling, hundredths, cause) in faults {
            let losses = losses(&vec![sample; 6], [ceiling; 3]);
            assert_eq!((losses.hundredths(), losses.main_cause), (hundredths, cause));
        }
    }

    #[test]
    fn a_loss_within_the_noise_has_no_cause() {
        let slowed = |slowings: &[f64]| {
            Vec::from_iter(slowings.iter().map(|&it| simulated(0.0, 4.0, 1000, it)))
        };
        assert_eq!(losses(&slowed(&[1.1; 6]), [4.0; 3]).main_cause, Some(Cause::SharingCosts));
        assert_eq!(losses(&slowed(&[1.1; 5]), [4.0; 3]).main_cause, None);
        assert_eq!(losses(&slowed(&[1.1; 6]), [3.5, 4.0, 4.1]).main_cause, None);
        assert_eq!(losses(&slowed(&[1.01, 1.1, 1.1, 1.1, 1.1, 1.5]), [4.0; 3]).main_cause, None);
    }

    #[test]
    fn karp_flatt_inverts_amdahls_law() {
        assert_eq!(karp_flatt(1.0 / (0.25 + 0.75 / 3.0), 3), Some(0.25));
        assert_eq!([karp_flatt(0.9, 2), karp_flatt(2.1, 2), karp_flatt(1.0, 1)], [None; 3]);
    }
}
