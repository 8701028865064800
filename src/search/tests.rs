//! Holds every fast path to the naive engine, on seeded random boards.

use crate::{
    Budget, Depth, Engine, Feed, Kernel, Known, Options, Puzzle, Random, SearchError, Solver,
    Split, marble, tiles,
};
use std::ops::ControlFlow;
use std::time::Duration;

/// Every way in which the fast engine can be run.
fn fast_solvers(depth: Depth) -> Vec<Solver> {
    let base = Options::new(depth).moves(true).threads(1);
    let mut all = vec![
        base.clone(),
        base.clone().kernel(Kernel::Scalar),
        base.clone().prune(false),
        base.clone().threads(2),
        base.clone().threads(2).split(Split::Branches),
        base.clone().threads(7).split(Split::Branches),
        Options { constant_hash: true, ..base.clone() },
    ];
    all.extend((depth != Depth::Unlimited).then(|| base.memo(false)));
    all.into_iter().map(Solver::new).collect()
}

fn naive(depth: Depth) -> Solver {
    Solver::new(Options::new(depth).engine(Engine::Naive).moves(true).threads(1))
}

fn plain(depth: Depth) -> Options {
    Options::new(depth).threads(1)
}

fn tile_board(size: usize, random: &mut Random) -> tiles::Board {
    let (fill, smallest) =
        ([0.15, 0.5, 0.9, 1.0][random.below(4)], 1 << [0, 1, 1, 30][random.below(4)]);
    let generator = tiles::Generator::new(size).unwrap().fill(fill).unwrap();
    generator.tiles(smallest, smallest << random.below(11)).unwrap().board(random)
}

fn marble_board(
    rows: usize,
    cols: usize,
    pieces: [usize; 3],
    random: &mut Random,
) -> marble::Board {
    let walls = random.below(8) as f64 / 20.0;
    marble::Generator::new(rows, cols, pieces).unwrap().walls(walls).unwrap().board(random)
}

fn replay<B: Puzzle>(board: &B, moves: &[crate::Direction]) -> B {
    moves.iter().try_fold(board.clone(), |board, &way| board.apply(way)).expect("no move loses")
}

/// Returns the boards that the naive engine's moves end on, with its answers.
fn assert_solved_alike<B: Puzzle>(
    depth: u64,
    boards: impl Iterator<Item = B>,
) -> Vec<(B, Option<u64>)> {
    let (reference, solvers) = (naive(Depth::Moves(depth)), fast_solvers(Depth::Moves(depth)));
    let check = |board: B| {
        let expected = reference.solve(&board).unwrap();
        for solver in &solvers {
            let found = solver.solve(&board).unwrap();
            assert_eq!(
                (found.answer, &found.moves),
                (expected.answer, &expected.moves),
                "{:?}\n{board}",
                solver.options
            );
        }
        (replay(&board, &expected.moves.unwrap_or_default()), expected.answer)
    };
    boards.map(check).collect()
}

fn assert_counted_alike<B: Puzzle>(depth: Depth, boards: impl Iterator<Item = B>) {
    let (reference, solvers) = (naive(depth), fast_solvers(depth));
    for board in boards {
        let expected = reference.count(&board).unwrap().levels;
        // With one hash for all, a look-up reads every key.
        for solver in solvers
            .iter()
            .filter(|solver| !solver.options.constant_hash || expected.iter().sum::<u64>() < 2000)
        {
            assert_eq!(
                solver.count(&board).unwrap().levels,
                expected,
                "{:?}\n{board}",
                solver.options
            );
        }
    }
}

#[test]
fn tiles_agree_at_every_size_and_depth() {
    let cases = [
        (1, 3, 5),
        (2, 6, 40),
        (3, 0, 5),
        (3, 1, 20),
        (3, 7, 40),
        (4, 9, 12),
        (5, 7, 20),
        (7, 8, 10),
        (9, 7, 12),
    ];
    let large = [
        (16, 6, 8),
        (17, 7, 4),
        (20, 7, 6),
        (21, 6, 4),
        (32, 6, 3),
        (33, 6, 3),
        (64, 6, 1),
        (65, 4, 3),
        (256, 2, 2),
    ];
    for (size, depth, count) in cases.into_iter().chain(large) {
        let random = &mut Random::new(size as u64, depth);
        for (end, answer) in
            assert_solved_alike(depth, (0..count).map(|_| tile_board(size, random)))
        {
            assert_eq!(Some(end.largest()), answer);
        }
    }
}

/// Deeper than the naive engine can go, against the same search with every cut switched off.
#[test]
fn cuts_change_no_answer_in_deep_searches() {
    let random = &mut Random::new(2, 0);
    for (size, depth, count) in [(6, 13, 25), (8, 11, 25), (12, 10, 12), (20, 9, 6)] {
        let options = plain(Depth::Moves(depth));
        // The last table is so small that it is always evicting.
        let variants = [
            options.clone(),
            options.clone().threads(7).split(Split::Branches),
            options.clone().memory(150_000),
        ]
        .map(Solver::new);
        for board in (0..count).map(|_| tile_board(size, random)) {
            let expected = Solver::new(options.clone().prune(false)).solve(&board).unwrap().answer;
            assert!(
                variants.iter().all(|solver| solver.solve(&board).unwrap().answer == expected),
                "{board}"
            );
        }
    }
}

#[test]
fn node_counts_do_not_depend_on_the_kernel_or_the_hash() {
    let (random, options) = (&mut Random::new(3, 0), plain(Depth::Moves(9)));
    let solvers = [
        options.clone(),
        options.clone().kernel(Kernel::Scalar),
        Options { constant_hash: true, ..options },
    ]
    .map(Solver::new);
    for board in [4, 8, 13, 20, 20, 35].map(|size| tile_board(size, random)) {
        let [vector, scalar, collided] =
            solvers.each_ref().map(|solver| solver.solve(&board).unwrap().stats);
        assert_eq!((vector, vector), (scalar, collided));
    }
}

/// The largest tile, and the fewest moves to it, by plain breadth-first search.
fn closure(board: &tiles::Board, depth: u64) -> (u64, usize) {
    let (mut seen, mut level, mut best) = (
        std::collections::HashSet::from([board.clone()]),
        vec![board.clone()],
        (board.largest(), 0),
    );
    for moves in (1..=depth as usize).take(10_000) {
        let children =
            level.iter().flat_map(|board| crate::Direction::ALL.map(|way| board.slide(way)));
        level = children.filter(|child| seen.insert(child.clone())).collect();
        best = level
            .iter()
            .map(|board| (board.largest(), moves))
            .fold(best, |best, found| if found.0 > best.0 { found } else { best });
    }
    best
}

#[test]
fn tiles_agree_at_great_and_unlimited_depths() {
    let random = &mut Random::new(4, 0);
    for depth in [Depth::Moves(24), Depth::Moves(1000), Depth::Moves(1 << 40), Depth::Unlimited] {
        let solvers: Vec<_> =
            fast_solvers(depth).into_iter().filter(|solver| solver.options.memo).collect();
        for board in (0..40).map(|index| tile_board(2 + index % 3, random)) {
            let expected = closure(&board, depth.limit());
            for solver in &solvers {
                let found = solver.solve(&board).unwrap();
                let moves = found.moves.unwrap();
                assert_eq!((replay(&board, &moves).largest(), moves.len()), expected, "{board}");
                assert_eq!(found.answer, Some(expected.0));
            }
        }
    }
}

#[test]
fn the_textbook_count_is_that_of_the_textbook_search() {
    fn textbook(board: &tiles::Board, left: u32, answer: u64) -> u64 {
        let children = crate::Direction::ALL
            .map(|way| board.slide(way))
            .into_iter()
            .filter(|child| child != board);
        if left == 0 || board.largest() << left <= answer {
            0
        } else {
            4 + children.map(|child| textbook(&child, left - 1, answer)).sum::<u64>()
        }
    }
    let (random, solver) = (&mut Random::new(5, 0), Solver::new(plain(Depth::Moves(5))));
    for board in (0..200).map(|index| tile_board(1 + index % 9, random)) {
        let expected = textbook(&board, 5, solver.solve(&board).unwrap().answer.unwrap());
        assert_eq!(solver.session().textbook_nodes(&board), Ok(expected), "{board}");
    }
}

#[test]
fn tile_counts_agree() {
    let random = &mut Random::new(6, 0);
    assert_counted_alike(Depth::Unlimited, (0..20).map(|index| tile_board(1 + index % 3, random)));
    assert_counted_alike(
        Depth::Moves(5),
        [4, 16, 17, 32, 33, 70].into_iter().map(|size| tile_board(size, random)),
    );
}

const MARBLE_KINDS: [(usize, usize, [usize; 3]); 12] = [
    (3, 5, [1, 1, 1]),
    (6, 3, [1, 1, 1]),
    (4, 4, [1, 1, 1]),
    (7, 10, [1, 1, 1]),
    (10, 10, [1, 1, 1]),
    (10, 10, [1, 1, 4]),
    (10, 11, [1, 1, 1]),
    (17, 16, [1, 1, 6]),
    (3, 33, [1, 1, 2]),
    (8, 8, [1, 0, 1]),
    (7, 7, [2, 2, 2]),
    (6, 7, [5, 3, 1]),
];

#[test]
fn marbles_agree_at_every_size_and_depth() {
    let (mut solved, mut unsolved) = (0, 0);
    for (kind, (rows, cols, pieces)) in
        MARBLE_KINDS.into_iter().chain([(12, 12, [62, 2, 9]), (33, 32, [3, 1, 40])]).enumerate()
    {
        for (depth, count) in [(0, 2), (1, 10), (7, 30)] {
            let random = &mut Random::new(kind as u64, depth);
            for (end, answer) in assert_solved_alike(
                depth,
                (0..count).map(|_| marble_board(rows, cols, pieces, random)),
            ) {
                assert_eq!(end.is_won(), answer.is_some());
                *if end.is_won() { &mut solved } else { &mut unsolved } += 1;
            }
        }
    }
    assert!(solved > 100 && unsolved > 100, "{solved} {unsolved}");
}

/// The first of the shortest ways, by plain breadth-first search in alphabetical order.
fn first_way(board: &marble::Board) -> Option<Vec<crate::Direction>> {
    let (mut seen, mut queue) = (
        std::collections::HashSet::new(),
        std::collections::VecDeque::from([(board.clone(), Vec::new())]),
    );
    while let Some((board, path)) = queue.pop_front() {
        if board.is_won() {
            return Some(path);
        }
        let children = crate::Direction::ALL
            .into_iter()
            .filter_map(|way| Some((board.tilt(way)?, [&path[..], &[way]].concat())));
        queue.extend(children.filter(|(child, _)| seen.insert(child.clone())));
    }
    None
}

#[test]
fn marbles_agree_with_no_limit() {
    let (random, solvers) = (&mut Random::new(7, 0), fast_solvers(Depth::Unlimited));
    for (rows, cols, pieces) in MARBLE_KINDS {
        let boards: Vec<_> = (0..40).map(|_| marble_board(rows, cols, pieces, random)).collect();
        for board in &boards {
            let expected = first_way(board);
            assert!(
                solvers.iter().all(|solver| solver.solve(board).unwrap().moves == expected),
                "{board}"
            );
        }
        assert_counted_alike(Depth::Unlimited, boards.into_iter());
    }
    assert_counted_alike(
        Depth::Moves(4),
        (0..20).map(|index| marble_board(10, 9 + index % 3, [1; 3], random)),
    );
}

/// Wide enough for levels in bands, and for the hashed set that a short search takes.
#[test]
fn a_large_maze_is_counted_and_solved_alike_on_all_paths() {
    let board = marble::Generator::new(64, 64, [1; 3])
        .unwrap()
        .walls(0.15)
        .unwrap()
        .board(&mut Random::new(8, 1));
    // The naive count would keep every board whole, so keep only where the marbles are.
    let find = |board: &marble::Board, marble| board.cells().position(|cell| cell == marble);
    let marbles = |board: &marble::Board| {
        [marble::Cell::Red, marble::Cell::Blue].map(|marble| find(board, marble))
    };
    let (mut seen, mut level, mut expected) =
        (std::collections::HashSet::from([marbles(&board)]), vec![board.clone()], Vec::new());
    while !level.is_empty() && expected.len() <= 22 {
        expected.push(level.len() as u64);
        let children = level
            .iter()
            .flat_map(|board| crate::Direction::ALL.map(|way| board.tilt(way)))
            .flatten();
        level = children.filter(|child| !child.is_won() && seen.insert(marbles(child))).collect();
    }
    assert!(expected.iter().any(|&states| states > 10_000), "{expected:?}");
    for solver in &fast_solvers(Depth::Moves(22))[..6] {
        assert_eq!(solver.count(&board).unwrap().levels, expected);
    }
    assert_eq!(Solver::new(plain(Depth::Moves(6))).count(&board).unwrap().levels, expected[..7]);
    let way = first_way(&board);
    assert!(
        fast_solvers(Depth::Unlimited)[..6].iter().all(|solver| solver
            .solve(&board)
            .unwrap()
            .moves
            == way)
    );
}

#[test]
fn a_budget_that_runs_out_says_what_is_known() {
    let random = &mut Random::new(9, 0);
    let crowd = marble::Generator::new(30, 30, [6, 6, 1]).unwrap().board(random);
    let solver = Solver::new(plain(Depth::Unlimited).memory(1 << 20));
    let Err(SearchError::Unfinished {
        budget: Budget::Memory,
        known: Known::NoWayWithin(moves),
        ..
    }) = solver.solve(&crowd)
    else {
        panic!()
    };
    assert!(moves > 3 && solver.peak_memory() <= 1 << 20);
    assert_eq!(Solver::new(plain(Depth::Moves(moves))).solve(&crowd).unwrap().answer, None);

    let board = tiles::Generator::new(20).unwrap().board(random);
    let solver = Solver::new(
        Options::new(Depth::Moves(22))
            .threads(2)
            .prune(false)
            .time_limit(Duration::from_millis(50)),
    );
    assert!(matches!(
        solver.solve(&board),
        Err(SearchError::Unfinished { budget: Budget::Time, known: Known::AtLeast(1024..), .. })
    ));
    assert_eq!(naive(Depth::Unlimited).solve(&board), Err(SearchError::Endless));
}

#[test]
fn a_stream_keeps_order_and_retries_alone_what_was_crowded_out() {
    let random = &mut Random::new(10, 0);
    let boards: Vec<_> = (0..60).map(|_| marble_board(9, 9, [3, 2, 1], random)).collect();
    let alone = Solver::new(plain(Depth::Unlimited));
    let expected: Vec<_> = boards.iter().map(|board| alone.count(board).unwrap().levels).collect();
    let (solver, mut found) = (
        Solver::new(
            plain(Depth::Unlimited).threads(7).split(Split::Boards).memory(alone.peak_memory()),
        ),
        Vec::new(),
    );
    let outcome = solver.stream(
        boards.iter().map(|board| Feed::Item(board, 0)),
        |session, board| session.count(*board),
        |_, results| {
            found.extend(results.iter().map(|census| census.levels.clone()));
            ControlFlow::Continue(())
        },
    );
    assert!(outcome.is_ok());
    assert_eq!(found, expected);
}
