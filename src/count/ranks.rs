//! `--mpi`: one count in several processes, which MPI calls ranks.
//!
//! Rank 0 reads the board and prints. It also reports any rank's failure, and the others then end
//! with status 0, since a launcher may kill all ranks as soon as one of them fails.

use crate::system::failure::{Failure, Outcome};
use crate::text::units;
use crate::{Puzzle, Reader, Solver};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use tiltbench_engine::search::levels::{Cluster, Stop};

/// The most standard input that launchers pass on safely. Past a pipe's 64 KiB, various versions of
/// them stall, drop its end or repeat parts of it.
pub const MOST_PIPED_BYTES: u64 = 60 << 10;

/// By this rank, to others.
static BYTES_SENT: AtomicU64 = AtomicU64::new(0);

#[cfg(not(feature = "mpi"))]
pub fn on_mpi(_: &dyn Fn(Cluster) -> Outcome) -> Outcome {
    crate::system::failure::refuse(
        "this tiltbench was built without MPI\n  help: install an MPI library and libclang, then run `cargo install --path . --features mpi` in tiltbench's source",
    )
}

#[cfg(not(feature = "mpi"))]
fn machine_name() -> String {
    String::new()
}

#[cfg(feature = "mpi")]
use world::machine_name;
#[cfg(feature = "mpi")]
pub use world::on_mpi;

#[cfg(feature = "mpi")]
mod world {
    use super::{BYTES_SENT, Cluster, Outcome, Relaxed};
    use crate::system::failure::refuse;
    use mpi::datatype::{Partition, PartitionMut};
    use mpi::topology::SimpleCommunicator;
    use mpi::traits::{Communicator, CommunicatorCollectives};
    use mpi::{Count, Threading};
    use tiltbench_engine::search::levels::Network;

    pub fn on_mpi(work: &dyn Fn(Cluster) -> Outcome) -> Outcome {
        let launched = launched();
        // Any thread of the pool may be the one that calls MPI, but never two at once.
        let started = mpi::initialize_with_threading(Threading::Serialized);
        let (_universe, threading) = started.expect("MPI is started once");
        let outcome = match launched {
            Some((variable, ranks @ 2..)) if World.ranks() == 1 => refuse(format_args!(
                "{variable} says that {ranks} processes were started, but MPI sees only this one, so each would do the whole count\n  help: use the mpirun of the MPI library that tiltbench was built with, or name its plugin, as in srun --mpi=pmix"
            )),
            _ if threading < Threading::Serialized => {
                refuse("this MPI library does not support MPI_THREAD_SERIALIZED")
            }
            _ => work(Cluster(Some(&World))),
        };
        if World.rank() == 0 { outcome } else { Ok(()) }
    }

    /// How many processes the launcher says that it started. Slurm is asked last, since an `mpirun`
    /// inside a job starts its daemons with `srun`, and their ranks inherit that step's variables.
    fn launched() -> Option<(&'static str, usize)> {
        ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"]
            .into_iter()
            .find_map(|name| Some((name, std::env::var(name).ok()?.parse().ok()?)))
    }

    pub fn machine_name() -> String {
        mpi::environment::processor_name().unwrap_or_default()
    }

    struct World;

    /// MPI counts in 32 bits. A round of the search is far smaller than that.
    fn count(words: usize) -> Count {
        words.try_into().expect("a message has fewer than 2^31 words")
    }

    /// Where each rank's words start, and then where the last one's end.
    fn starts(counts: &[Count]) -> Vec<Count> {
        let ends = counts.iter().scan(0, |end, &words| {
            *end += words as usize;
            Some(count(*end))
        });
        std::iter::once(0).chain(ends).collect()
    }

    impl Network for World {
        fn rank(&self) -> usize {
            SimpleCommunicator::world().rank() as usize
        }

        fn ranks(&self) -> usize {
            SimpleCommunicator::world().size() as usize
        }

        fn exchange(&self, words: &[u64], counts: &[usize], received: &mut Vec<u64>) -> Vec<usize> {
            let (world, ranks) = (SimpleCommunicator::world(), counts.len());
            BYTES_SENT.fetch_add(8 * (words.len() - counts[self.rank()]) as u64, Relaxed);
            let outgoing = Vec::from_iter(counts.iter().map(|&words| count(words)));
            let mut incoming: Vec<Count> = vec![0; ranks];
            world.all_to_all_into(&outgoing[..], &mut incoming[..]);
            let (from, to) = (starts(&outgoing), starts(&incoming));
            received.resize(to[ranks] as usize, 0);
            // Unallocated vectors share one address, and MPI forbids one buffer for both sides.
            received.reserve(1);
            world.all_to_all_varcount_into(
                &Partition::new(words, &outgoing[..], &from[..ranks]),
                &mut PartitionMut::new(&mut received[..], &incoming[..], &to[..ranks]),
            );
            incoming.iter().map(|&words| words as usize).collect()
        }
    }
}

/// The outcome, unless some rank has failed. Then all get the first of the failures.
pub fn agree<T>(cluster: Cluster, outcome: Outcome<T>) -> Outcome<T> {
    if cluster.0.is_none() {
        return outcome;
    }
    let tagged = outcome.map_err(|failure| {
        Stop::Failed(match failure {
            Failure::Budget(why) => format!("B{why}"),
            Failure::Interrupted(why) => format!("I{why}"),
            Failure::Refused(why) | Failure::Verdict(why) => format!("R{why}"),
            Failure::PipeClosed => unreachable!("nothing has been printed"),
        })
    });
    cluster.together(tagged).map_err(|stop| match stop {
        Stop::Failed(why) if why.starts_with('B') => Failure::Budget(why[1..].into()),
        Stop::Failed(why) if why.starts_with('I') => Failure::Interrupted(why[1..].into()),
        Stop::Failed(why) => Failure::Refused(why[1..].into()),
        Stop::Budget(_) => unreachable!("every failure was sent as text"),
    })
}

/// The text of every rank.
fn gather_text(cluster: Cluster, text: &str) -> Vec<Vec<u8>> {
    let all = cluster.gather(&Vec::from_iter(text.bytes().map(u64::from)));
    all.iter().map(|words| words.iter().map(|&byte| byte as u8).collect()).collect()
}

/// The board that just one rank has.
pub fn broadcast<B: Puzzle>(cluster: Cluster, board: Option<B>) -> B {
    let text = gather_text(cluster, &board.as_ref().map_or(String::new(), B::to_string)).concat();
    board.or_else(|| Reader::new(&text[..]).next()?.ok()).expect("a board prints as valid input")
}

/// Rank 0 has the file itself, and rank N has FILE.N.
pub fn own_file(path: &Path, cluster: Cluster) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    if let rank @ 1.. = cluster.share().index {
        path.push(format!(".{rank}"));
    }
    path.into()
}

/// How many ranks the launcher has bound to this rank's cores, and how many are on its machine.
pub fn neighbours(cluster: Cluster) -> [usize; 2] {
    let alike =
        |text: &str| gather_text(cluster, text).iter().filter(|it| *it == text.as_bytes()).count();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let cores =
        status.lines().find(|line| line.starts_with("Cpus_allowed_list")).unwrap_or_default();
    [alike(&(machine_name() + cores)), alike(&machine_name())]
}

/// For rank 0, a sentence on the traffic and the memory.
pub fn costs(cluster: Cluster, solver: &Solver) -> Option<String> {
    let [sent] = cluster.sum([BYTES_SENT.load(Relaxed)]);
    let peaks = cluster.gather(&[solver.peak_memory() as u64]).concat();
    let [_, states] = solver.counted();
    (cluster.share().index == 0 && states > 0).then(|| {
        format!(
            "{} sent {}, or {} bytes a state, and each used at most {}",
            units::counted(peaks.len() as u64, "rank"),
            units::bytes(sent),
            units::significant(sent as f64 / states as f64),
            units::bytes(peaks.iter().copied().max().unwrap_or(0))
        )
    })
}
