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
//! as independent copies of the work lose too is the machine's, and the rest is ours. Where no copies
//! ran, the two cannot be told apart, and neither is blamed.

use super::record::Sample;
use super::statistics::Estimate;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Machine,
    SerialWork,
    IdleThreads,
    ExtraSearch,
    SharingCosts,
    MachineOrSharing,
}

impl Cause {
    pub const ALL: [Self; 6] = [
        Self::Machine,
        Self::SerialWork,
        Self::IdleThreads,
        Self::ExtraSearch,
        Self::SharingCosts,
        Self::MachineOrSharing,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Machine => "the machine",
            Self::SerialWork => "serial work",
            Self::IdleThreads => "idle threads",
            Self::ExtraSearch => "extra search",
            Self::SharingCosts => "sharing costs",
            Self::MachineOrSharing => "either",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Machine => "separate copies of the work lose this much too",
            Self::SerialWork => "for some time there was work for only one thread",
            Self::IdleThreads => "threads waited for a task, or for each other",
            Self::ExtraSearch => "the threads tried moves that one thread would have skipped",
            Self::SharingCosts => "handing out tasks and sharing tables made each move slower",
            Self::MachineOrSharing => {
                "the machine or sharing costs, which only a ceiling could tell apart"
            }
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
    pub machine_or_sharing: f64,
    /// The largest loss that is ours and is larger than the noise.
    #[serde(skip)]
    pub main_cause: Option<Cause>,
}

impl Losses {
    /// Those of a `shared` pass on so many threads. `extra_nodes` is a share of one thread's nodes.
    pub fn of(
        shared: &Sample,
        threads: usize,
        speed_up: Estimate,
        extra_nodes: f64,
        ceiling: Option<Estimate>,
    ) -> Option<Self> {
        let threads = threads as f64;
        let busy = shared.busy_seconds? / shared.seconds;
        let serial_work = (threads - 1.0) * shared.serial_seconds? / shared.seconds;
        let idle_threads = threads - busy - serial_work;
        let extra_search = speed_up.median * extra_nodes;
        let slower = busy - speed_up.median - extra_search;
        let of_machine = |ceiling: f64| (threads - ceiling).min(slower).max(0.0);
        let of_sharing = |ceiling: f64| slower - of_machine(ceiling);

        // A cause must exceed the speed-up's own uncertainty, and be there even if the machine is as
        // bad as its ceiling's interval allows.
        let ours = [
            (Cause::SerialWork, serial_work),
            (Cause::IdleThreads, idle_threads),
            (Cause::ExtraSearch, extra_search),
            (Cause::SharingCosts, ceiling.map_or(0.0, |it| of_sharing(it.low))),
        ];
        let noise = speed_up.high - speed_up.median;
        let sure = ours.into_iter().filter(|&(_, loss)| speed_up.has_interval() && loss > noise);
        Some(Self {
            machine: ceiling.map_or(0.0, |it| of_machine(it.median)),
            serial_work,
            idle_threads,
            extra_search,
            sharing_costs: ceiling.map_or(0.0, |it| of_sharing(it.median)),
            machine_or_sharing: if ceiling.is_some() { 0.0 } else { slower },
            main_cause: sure.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(cause, _)| cause),
        })
    }

    /// In the order of [`Cause::ALL`], and rounded as both the table and the chart show them.
    /// Rounding the running sums keeps the total.
    pub fn hundredths(self) -> [i64; 6] {
        let parts = [
            self.machine,
            self.serial_work,
            self.idle_threads,
            self.extra_search,
            self.sharing_costs,
            self.machine_or_sharing,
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

    /// The speed-up is known to within a share `noise` of it.
    fn losses(shared: &Sample, noise: f64, ceiling: Option<[f64; 2]>) -> Losses {
        let median = 100.0 / shared.seconds;
        let speed_up =
            Estimate { median, low: median / (1.0 + noise), high: median * (1.0 + noise) };
        let ceiling = ceiling.map(|[low, median]| Estimate { median, low, high: median });
        Losses::of(shared, 4, speed_up, shared.nodes as f64 / 1000.0 - 1.0, ceiling).unwrap()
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
            let losses = losses(&sample, 0.01, Some([ceiling; 2]));
            assert_eq!((&losses.hundredths()[..5], losses.main_cause), (&hundredths[..], cause));
        }
    }

    #[test]
    fn a_loss_within_the_noise_has_no_cause() {
        let cause = |noise, ceiling| {
            losses(&simulated(0.0, 4.0, 1000, 1.1), noise, Some(ceiling)).main_cause
        };
        assert_eq!(cause(0.01, [4.0; 2]), Some(Cause::SharingCosts));
        assert_eq!(
            [cause(0.0, [4.0; 2]), cause(0.2, [4.0; 2]), cause(0.01, [3.5, 4.0])],
            [None; 3]
        );
    }

    #[test]
    fn with_no_ceiling_nothing_is_blamed_on_sharing() {
        let losses = losses(&simulated(0.0, 4.0, 1000, 2.0), 0.01, None);
        assert_eq!((losses.hundredths(), losses.main_cause), ([0, 0, 0, 0, 0, 200], None));
    }

    #[test]
    fn karp_flatt_inverts_amdahls_law() {
        assert_eq!(karp_flatt(1.0 / (0.25 + 0.75 / 3.0), 3), Some(0.25));
        assert_eq!([karp_flatt(0.9, 2), karp_flatt(2.1, 2), karp_flatt(1.0, 1)], [None; 3]);
    }
}
