//! Holds every fast path to the naive engine, on seeded random boards.

use super::Techniques;
use crate::{Depth, Engine, Kernel, Options, Puzzle, Solver, Split};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};

/// Every way in which the fast engine can be run.
pub fn fast_solvers(depth: Depth) -> Vec<Solver> {
    let base = Options::new(depth).moves(true).threads(1);
    let mut all = vec![
        base.clone(),
        base.clone().kernel(Kernel::Scalar),
        base.clone().prune(false),
        base.clone().threads(2),
        base.clone().threads(2).split(Split::Branches),
        base.clone().threads(7).split(Split::Branches),
        base.clone().threads(2).split(Split::Root),
        Options { constant_hash: true, ..base.clone() },
        base.clone().techniques(Techniques { table_size: Some(40 << 10), ..Techniques::ALL }),
    ];
    if depth != Depth::Unlimited {
        // Which search runs without memo depends on the kernel and on the split.
        let base = base.memo(false);
        all.extend([
            base.clone().kernel(Kernel::Scalar),
            base.clone().threads(2).split(Split::Root),
            base,
        ]);
    }
    all.into_iter().map(Solver::new).collect()
}

/// Those, and more threads than most levels have nodes, and threads whose long keys all have one hash.
pub fn level_solvers(depth: Depth) -> Vec<Solver> {
    let shared = Options::new(depth).moves(true).split(Split::Branches);
    let more = [shared.clone().threads(64), Options { constant_hash: true, ..shared.threads(7) }];
    fast_solvers(depth).into_iter().chain(more.map(Solver::new)).collect()
}

/// So many cases, the same on every run. A search is too slow to shrink for long.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..ProptestConfig::default()
    }
}

pub fn naive(depth: Depth) -> Solver {
    Solver::new(Options::new(depth).engine(Engine::Naive).moves(true).threads(1))
}

/// The plain engine with each split, and the naive one on several threads.
fn plain_solvers(depth: Depth) -> Vec<Solver> {
    let base = Options::new(depth).engine(Engine::Plain).moves(true).threads(3);
    let splits = [Split::Boards, Split::Root, Split::Branches];
    let mut all = Vec::from(splits.map(|split| base.clone().split(split)));
    all.push(base.clone().split(Split::Root).memo(false));
    all.push(base.engine(Engine::Naive).split(Split::Branches));
    all.into_iter().map(Solver::new).collect()
}

pub fn plain(depth: Depth) -> Options {
    Options::new(depth).threads(1)
}

pub fn replay<B: Puzzle>(board: &B, moves: &[crate::Direction]) -> B {
    moves.iter().try_fold(board.clone(), |board, &way| board.apply(way)).expect("no move loses")
}

/// Returns the boards that the naive engine's moves end on, with its answers.
pub fn assert_solved_alike<B: Puzzle>(
    depth: u64,
    boards: impl Iterator<Item = B>,
) -> Vec<(B, Option<u64>)> {
    let reference = naive(Depth::Moves(depth));
    let mut solvers = fast_solvers(Depth::Moves(depth));
    solvers.extend(plain_solvers(Depth::Moves(depth)));
    let check = |board: B| {
        let expected = reference.solve(&board).unwrap();
        for solver in &solvers {
            let found = solver.solve(&board).unwrap();
            assert_eq!(
                (found.answer, &found.moves),
                (expected.answer, &expected.moves),
                "{:?}\n{board}",
                solver.options()
            );
        }
        (replay(&board, &expected.moves.unwrap_or_default()), expected.answer)
    };
    boards.map(check).collect()
}

pub fn assert_counted_alike<B: Puzzle>(depth: Depth, boards: impl Iterator<Item = B>) {
    let reference = naive(depth);
    let mut solvers = level_solvers(depth);
    solvers.extend(plain_solvers(depth).drain(1..3));
    for board in boards {
        let expected = reference.count(&board).unwrap().levels;
        // With one hash for all, a look-up reads every key.
        for solver in solvers
            .iter()
            .filter(|solver| !solver.options().constant_hash || expected.iter().sum::<u64>() < 2000)
        {
            assert_eq!(
                solver.count(&board).unwrap().levels,
                expected,
                "{:?}\n{board}",
                solver.options()
            );
        }
    }
}
