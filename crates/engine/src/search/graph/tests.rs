use super::State;
use crate::search::agreement::seeded;
use crate::{Budget, Depth, Known, Options, SearchError, Solver, Split};
use proptest::prelude::*;
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

/// In the queue and then by levels, on one thread and on several, and by levels from the start.
fn solvers(depth: Depth) -> [Solver; 3] {
    let on = |threads| Options::new(depth).threads(threads);
    [on(1), on(3), on(2).split(Split::Branches)].map(Solver::new)
}

/// The textbook search: the states of each level, and the state that each was first reached from.
fn reference<S: Copy + Eq + Hash>(
    start: S,
    successors: impl Fn(&S) -> Vec<S>,
) -> (Vec<Vec<S>>, HashMap<S, Option<S>>) {
    let (mut levels, mut parents) = (vec![vec![start]], HashMap::from([(start, None)]));
    loop {
        let mut next = Vec::new();
        for state in &levels[levels.len() - 1] {
            for child in successors(state) {
                parents.entry(child).or_insert_with(|| {
                    next.push(child);
                    Some(*state)
                });
            }
        }
        if next.is_empty() {
            return (levels, parents);
        }
        levels.push(next);
    }
}

/// A directed graph of the numbers below `size`, each with up to five successors. `encode` makes
/// states of them, and `decode` undoes that.
fn assert_searched_alike<S: State + Copy + Debug + Eq + Hash + Sync>(
    seed: u64,
    size: u64,
    encode: fn(u64) -> S,
    decode: fn(&S) -> u64,
) {
    let successors = |state: &S| {
        let number = decode(state);
        let mixed =
            |salt: u64| ((number ^ seed) + salt * size).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33;
        // The numbers grow slowly, so keys gain bits long after the start.
        let child = |nth| (2 * number + mixed(nth) % 5) % size;
        let count = if number < 20 { 5 } else { mixed(0) % 6 };
        Vec::from_iter((1..=count).map(child).map(encode))
    };
    let (levels, parents) = reference(encode(0), successors);
    let sizes = Vec::from_iter(levels.iter().map(|level| level.len() as u64));
    for solver in solvers(Depth::Unlimited) {
        assert_eq!(solver.count_states(encode(0), successors).unwrap().levels, sizes);
        assert_eq!(solver.shortest_path(encode(0), successors, |_| false), Ok(None));
    }
    for moves in [0, levels.len() / 3, 2 * levels.len() / 3] {
        let level = &levels[moves];
        let goals = [level[level.len() / 2], level[level.len() - 1]];
        let mut path = Vec::from_iter(std::iter::successors(Some(goals[0]), |it| parents[it]));
        path.reverse();
        let search =
            |solver: &Solver| solver.shortest_path(encode(0), successors, |it| goals.contains(it));
        for solver in solvers(Depth::Moves(moves as u64)) {
            assert_eq!(search(&solver).unwrap().as_ref(), Some(&path));
            assert_eq!(solver.count_states(encode(0), successors).unwrap().levels, sizes[..=moves]);
        }
        for solver in solvers(Depth::Moves(moves.saturating_sub(1) as u64)) {
            assert_eq!(search(&solver).unwrap().is_some(), moves == 0);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Halves(u16, u16);

impl State for Halves {
    type Packed = u32;

    fn pack(&self) -> u32 {
        u32::from(self.0) << 16 | u32::from(self.1)
    }

    fn unpack(packed: u32) -> Self {
        Self((packed >> 16) as u16, packed as u16)
    }
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn every_kind_of_state_agrees_with_the_textbook_search(seed in 0..1u64 << 32, size in prop_oneof![1..300u64, 70_000..90_000u64]) {
        assert_searched_alike(seed, size, |n| n as u32, |&n| n.into());
        assert_searched_alike(seed, size, |n| n << 47, |n| n >> 47);
        assert_searched_alike(seed, size, |n| !n, |n| !n);
        assert_searched_alike(seed, size / 4 + 1, |n| u128::from(n) << 56, |n| (n >> 56) as u64);
        assert_searched_alike(seed, size / 4 + 1, |n| Halves((n % 3) as u16, (n / 3) as u16), |it| u64::from(it.1) * 3 + u64::from(it.0));
        let bytes = |n: u64| [n as u8, 0, 0, 0, 0, 0, 0, 0, 0, 0, (n >> 8) as u8];
        assert_searched_alike(seed, size / 4 + 1, bytes, |it| u64::from(it[10]) << 8 | u64::from(it[0]));
    }
}

/// A position has a byte for each cell, and the blank is 0.
fn slides<const CELLS: usize>(
    tiles: &[u8; CELLS],
    cols: usize,
) -> impl Iterator<Item = [u8; CELLS]> + use<CELLS> {
    let (tiles, blank) = (*tiles, tiles.iter().position(|&tile| tile == 0).unwrap());
    let sideways =
        [(blank % cols > 0).then(|| blank - 1), Some(blank + 1).filter(|it| it % cols > 0)];
    let cells = sideways.into_iter().chain([blank.checked_sub(cols), Some(blank + cols)]).flatten();
    cells.filter(|&cell| cell < CELLS).map(move |cell| {
        let mut next = tiles;
        next.swap(blank, cell);
        next
    })
}

/// The states, the farthest in moves, and the largest level, from a blank in a corner.
fn sliding_tiles<const CELLS: usize>(cols: usize) -> [u64; 3] {
    let pack = |tiles: [u8; CELLS]| tiles.iter().fold(0, |word, &tile| word << 4 | u64::from(tile));
    let unpack = |word: u64| std::array::from_fn(|at| (word >> (4 * (CELLS - 1 - at)) & 15) as u8);
    let solver = Solver::new(Options::new(Depth::Unlimited).memory(6 * 239_500_800));
    let start = pack(std::array::from_fn(|at| at as u8));
    let levels =
        solver.count_states(start, |&word| slides(&unpack(word), cols).map(pack)).unwrap().levels;
    [levels.iter().sum(), levels.len() as u64 - 1, levels.into_iter().max().unwrap()]
}

#[test]
fn sliding_tiles_have_their_published_counts() {
    assert_eq!(sliding_tiles::<9>(3), [181_440, 31, 24_047]);
    assert_eq!(sliding_tiles::<10>(5), [1_814_400, 55, 133_107]);
}

#[test]
#[ignore = "it takes 1.4 GB, and a minute in a release build"]
fn the_largest_sliding_tiles_have_theirs_within_six_bytes_a_state() {
    assert_eq!(sliding_tiles::<12>(4), [239_500_800, 53, 21_841_159]);
}

#[test]
fn a_state_may_have_any_number_of_successors() {
    for solver in solvers(Depth::Unlimited) {
        let star = |&n: &u32| if n == 0 { 0..300_000 } else { 0..0 };
        assert_eq!(solver.count_states(0, star).unwrap().levels, [1, 299_999]);
        assert_eq!(solver.count_states([0u8; 0], |&it| [it]).unwrap().levels, [1]);
    }
    // A round of the usual number of states would have 24 MB of children.
    let solver = Solver::new(Options::new(Depth::Unlimited).threads(1).memory(20 << 20));
    let levels =
        solver.count_states(0u32, |&n| (0..100).map(move |digit| (100 * n + digit) % 50_000));
    assert_eq!(levels.unwrap().levels, [1, 99, 9900, 40_000]);
}

#[test]
fn a_budget_that_runs_out_says_what_is_known() {
    let tree = |&n: &u64| [2 * n, 2 * n + 1];
    for bytes in [100 << 10, 4 << 20] {
        let solver = Solver::new(Options::new(Depth::Unlimited).threads(2).memory(bytes));
        let Err(SearchError::Unfinished {
            budget: Budget::Memory,
            known: Known::Levels(levels),
            ..
        }) = solver.count_states(1, tree)
        else {
            panic!()
        };
        assert!(levels.len() > 8 && levels.iter().zip(0..).all(|(&states, at)| states == 1 << at));
        let stopped = solver.shortest_path(1, tree, |&n| n == 1 << 40);
        assert!(matches!(
            stopped,
            Err(SearchError::Unfinished { known: Known::NoWayWithin(8..40), .. })
        ));
    }
    for split in [Split::Auto, Split::Branches] {
        let options = Options::new(Depth::Unlimited).threads(2).split(split);
        let solver = Solver::new(options.time_limit(Duration::from_millis(20)));
        let endless = solver.count_states(0u64, |_| std::iter::repeat(0));
        assert_eq!(endless.unwrap_err().budget(), Budget::Time);
    }
}

#[test]
fn a_panic_reaches_the_caller_and_the_solver_still_works() {
    for solver in solvers(Depth::Moves(16)) {
        let tree = |fatal: u64| {
            move |&n: &u64| {
                if n == fatal { std::panic::resume_unwind(Box::new(n)) } else { [2 * n, 2 * n + 1] }
            }
        };
        for fatal in [5, 40_000] {
            let panic = catch_unwind(AssertUnwindSafe(|| solver.count_states(1, tree(fatal))));
            assert_eq!(panic.unwrap_err().downcast_ref(), Some(&fatal));
            assert_eq!(solver.resources().used_bytes(), 0);
            assert_eq!(solver.count_states(1, tree(0)).unwrap().levels[16], 1 << 16);
        }
    }
}
