use crate::search::agreement::{assert_counted_alike, assert_solved_alike, fast_solvers, plain};
use crate::{Budget, Depth, Known, Random, SearchError, Solver, marble};

fn marble_board(
    rows: usize,
    cols: usize,
    pieces: [usize; 3],
    random: &mut Random,
) -> marble::Board {
    let walls = random.below(8) as f64 / 20.0;
    marble::Generator::new(rows, cols, pieces).unwrap().walls(walls).unwrap().board(random)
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
    let mut solved = 0;
    let mut unsolved = 0;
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
    let mut seen = std::collections::HashSet::new();
    let mut queue = std::collections::VecDeque::from([(board.clone(), Vec::new())]);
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
    let random = &mut Random::new(7, 0);
    let solvers = fast_solvers(Depth::Unlimited);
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
    let mut seen = std::collections::HashSet::from([marbles(&board)]);
    let mut level = vec![board.clone()];
    let mut expected = Vec::new();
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
}
