//! `Solver::count_states` beside the pathfinding crate, with one successor function for both.
//! Each time is the least of some rounds, in which the searches take turns.

use pathfinding::prelude::bfs_reach;
use std::hash::Hash;
use std::time::Instant;
use tiltbench::{Depth, Options, Solver, State};

const ROUNDS: usize = 5;

/// Sliding tiles in two rows of five, with four bits for each cell. The blank is 0.
fn slides(&tiles: &u64) -> impl Iterator<Item = u64> + use<> {
    let occupied = tiles | tiles >> 1 | tiles >> 2 | tiles >> 3;
    let blank = (!occupied & 0x11_1111_1111).trailing_zeros() / 4;
    let neighbours = [
        (blank % 5 > 0).then(|| blank - 1),
        (blank % 5 < 4).then(|| blank + 1),
        Some((blank + 5) % 10),
    ];
    neighbours.into_iter().flatten().map(move |cell| {
        let tile = tiles >> (4 * cell) & 15;
        tiles ^ tile << (4 * cell) ^ tile << (4 * blank)
    })
}

/// The Towers of Hanoi with four pegs. Each of twelve discs has two bits, the smallest disc's lowest.
fn hanoi(&pegs: &u32) -> impl Iterator<Item = u32> + use<> {
    let tops = [0, 1, 2, 3].map(|peg: u32| {
        let elsewhere = pegs ^ (peg * 0x55_5555);
        (!(elsewhere | elsewhere >> 1) & 0x55_5555).trailing_zeros()
    });
    // Between two pegs, only the smaller of their top discs can move.
    [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].into_iter().filter_map(move |(one, other)| {
        let disc = u32::min(tops[one], tops[other]);
        (disc < u32::BITS).then(|| pegs ^ ((one ^ other) as u32) << disc)
    })
}

/// A square of ten by ten cells, whose edges wrap round.
fn torus(&cell: &u32) -> [u32; 4] {
    let (row, col) = (cell - cell % 10, cell % 10);
    [(cell + 10) % 100, (cell + 90) % 100, row + (col + 1) % 10, row + (col + 9) % 10]
}

/// The most memory that the process has held since the last call, where Linux says.
fn take_peak_bytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    std::fs::write("/proc/self/clear_refs", "5").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.trim_end_matches("kB").trim().parse().ok().map(|kilobytes: f64| 1024.0 * kilobytes)
}

fn race<S: State + Copy + Eq + Hash, I: IntoIterator<Item = S>>(
    name: &str,
    repeats: usize,
    start: S,
    successors: impl Fn(&S) -> I + Sync,
) {
    let [one, all] =
        [1, 0].map(|threads| Solver::new(Options::new(Depth::Unlimited).threads(threads)));
    let ours =
        |solver: &Solver| solver.count_states(start, &successors).unwrap().levels.iter().sum();
    let searches: [(String, &dyn Fn() -> u64); 3] = [
        ("tiltbench, 1 thread".into(), &|| ours(&one)),
        (format!("tiltbench, {} threads", all.threads()), &|| ours(&all)),
        ("pathfinding".into(), &|| bfs_reach(start, &successors).count() as u64),
    ];
    let states = ours(&one);
    let (mut seconds, mut bytes) = ([f64::MAX; 3], [None; 3]);
    for round in 0..ROUNDS {
        for (at, (_, search)) in searches.iter().enumerate() {
            take_peak_bytes();
            let started = Instant::now();
            (0..repeats).for_each(|_| assert_eq!(search(), states));
            seconds[at] = seconds[at].min(started.elapsed().as_secs_f64() / repeats as f64);
            // Later rounds start with memory that the allocator has kept.
            bytes[at] = if round == 0 { take_peak_bytes() } else { bytes[at] };
        }
    }
    println!("{name}, {states} states");
    for (at, (name, _)) in searches.iter().enumerate() {
        let peak = bytes[at]
            .map_or(String::new(), |it| format!(", process peak {:.0} MiB", it / 1048576.0));
        let (each, ratio) = (1e9 * seconds[at] / states as f64, seconds[2] / seconds[at]);
        println!("  {name:22} {each:6.1} ns a state, {ratio:5.2}× pathfinding{peak}");
    }
}

fn main() {
    race("A torus", 10_000, 0, torus);
    race("Sliding tiles, 2×5", 1, 0x98_7654_3210, slides);
    race("Towers of Hanoi, 12 discs", 1, 0, hanoi);
}
