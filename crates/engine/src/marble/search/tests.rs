use crate::search::agreement::{
    assert_counted_alike, assert_solved_alike, level_solvers, plain, seeded,
};
use crate::{Budget, Depth, Known, Options, Random, SearchError, Solver, Split, Stats, marble};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use std::cell::Cell;
use std::iter::once;

/// Rows, columns, and the numbers of reds, blues and holes.
type Kind = (usize, usize, [usize; 3]);

/// A few boards of each kind, so that one set of solvers serves many.
fn boards(kinds: &[Kind], count: usize) -> impl Strategy<Value = Vec<marble::Board>> + use<> {
    let of_kind = |&(rows, cols, pieces): &Kind| {
        (0..8, any::<u64>()).prop_map(move |(twentieths, seed)| {
            let generator = marble::Generator::new(rows, cols, pieces).unwrap();
            generator.walls(f64::from(twentieths) / 20.0).unwrap().board(&mut Random::new(seed, 0))
        })
    };
    kinds.iter().flat_map(|kind| (0..count).map(move |_| of_kind(kind))).collect::<Vec<_>>()
}

/// These have few enough states to be searched to the end.
const KINDS: [Kind; 17] = [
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
    (40, 31, [1, 0, 2]),
    (9, 8, [2, 0, 2]),
    (7, 6, [4, 1, 2]),
    (6, 6, [3, 3, 1]),
    (6, 6, [4, 3, 1]),
];

/// States of one word, of two, of three, and of many.
const CROWDS: [Kind; 5] = [
    (33, 32, [3, 1, 40]),
    (12, 12, [5, 5, 1]),
    (14, 13, [12, 5, 2]),
    (12, 12, [62, 2, 9]),
    (40, 50, [30, 3, 3]),
];

#[test]
fn marbles_agree_at_every_size_and_depth() {
    let solved = Cell::new(0);
    let unsolved = Cell::new(0);
    let kinds = [&KINDS[..], &CROWDS].concat();
    for (depth, cases) in [(0, 1), (1, 3), (7, 9)] {
        let outcome = TestRunner::new(seeded(cases)).run(&boards(&kinds, 3), |boards| {
            for (end, answer) in assert_solved_alike(depth, boards.into_iter()) {
                prop_assert_eq!(end.is_won(), answer.is_some());
                if end.is_won() { &solved } else { &unsolved }.update(|count| count + 1);
            }
            Ok(())
        });
        outcome.unwrap();
    }
    assert!(solved.get() > 100 && unsolved.get() > 100, "{solved:?} {unsolved:?}");
}

/// The first of the shortest ways, by plain breadth-first search in alphabetical order.
pub fn first_way(board: &marble::Board) -> Option<Vec<crate::Direction>> {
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

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn marbles_agree_with_no_limit(boards in boards(&KINDS, 4)) {
        let solvers = level_solvers(Depth::Unlimited);
        for board in &boards {
            let expected = first_way(board);
            for solver in &solvers {
                prop_assert_eq!(&solver.solve(board).unwrap().moves, &expected, "{}", board);
            }
        }
        assert_counted_alike(Depth::Unlimited, boards.into_iter());
    }

    #[test]
    fn counts_agree_up_to_a_depth(pairs in boards(&KINDS[3..8], 2), crowds in boards(&CROWDS, 1)) {
        assert_counted_alike(Depth::Moves(4), pairs.into_iter());
        assert_counted_alike(Depth::Moves(11), crowds.into_iter());
    }

    /// Only keys of several words are hashed. A search that stops at the first win shows the order in which it took the states.
    #[test]
    fn one_thread_does_the_same_work_with_any_hash(boards in boards(&CROWDS[2..3], 2)) {
        let solve = |board, constant_hash| {
            let solver = Solver::new(Options { constant_hash, ..plain(Depth::Moves(10)) });
            super::large::solve(board, solver.session::<marble::Board>().context(), Stats::default())
        };
        for board in &boards {
            prop_assert_eq!(solve(board, true), solve(board, false));
        }
    }
}

fn with_real_hash(depth: Depth) -> impl Iterator<Item = Solver> {
    level_solvers(depth).into_iter().filter(|solver| !solver.options().constant_hash)
}

/// Large enough that the visited set is divided and grows, and that levels are dealt in slices.
#[test]
fn a_large_crowd_is_counted_and_solved_alike_on_all_paths() {
    let generator = marble::Generator::new(16, 16, [4, 2, 1]).unwrap().walls(0.18).unwrap();
    let board = generator.board(&mut Random::new(1, 0));
    let way = first_way(&board);
    let depth = Depth::Moves(way.as_ref().expect("there is a way").len() as u64);
    let levels = Solver::new(plain(depth)).count(&board).unwrap().levels;
    assert!(levels.iter().any(|&states| states > 5000), "{levels:?}");
    for solver in with_real_hash(depth) {
        assert_eq!(solver.solve(&board).unwrap().moves, way);
    }
    assert_counted_alike(depth, once(board));
}

/// Its table is built part of the way through, and a small budget has no room for it.
#[test]
fn a_large_board_with_few_states_is_searched_alike_in_any_memory() {
    for (side, pieces, depth) in [(200, [1, 0, 1], 60), (200, [2, 2, 1], 9), (90, [1, 1, 1], 14)] {
        let generator = marble::Generator::new(side, side, pieces).unwrap().walls(0.1).unwrap();
        let board = generator.board(&mut Random::new(4, 0));
        let options = plain(Depth::Moves(depth));
        let levels = |options: Options| Solver::new(options).count(&board).map(|it| it.levels);
        let expected = levels(options.clone().threads(2).split(Split::Branches)).unwrap();
        assert!(expected.iter().sum::<u64>() > 1000, "{expected:?}");
        assert_eq!(levels(options.clone()).unwrap(), expected);
        let Err(SearchError::Unfinished { known: Known::Levels(some), .. }) =
            levels(options.memory(20_000))
        else {
            panic!()
        };
        assert!(expected.starts_with(&some) && some.len() > 3, "{some:?}");
    }
}

/// A marble takes 21 bits when it can rest nearly anywhere on the largest board.
#[test]
fn the_largest_board_is_counted() {
    let generator = marble::Generator::new(1024, 1024, [40, 24, 1]).unwrap().walls(0.1).unwrap();
    let board = generator.board(&mut Random::new(2, 0));
    let expected = crate::search::agreement::naive(Depth::Moves(2)).count(&board).unwrap().levels;
    assert_eq!(Solver::new(plain(Depth::Moves(2))).count(&board).unwrap().levels, expected);
}

/// In a queue, and level by level.
fn work_of_counting(rows: &[&str]) -> [Stats; 2] {
    let text = format!("{} {}\n{}", rows.len(), rows[0].len(), rows.join("\n"));
    let board: marble::Board = text.parse().unwrap();
    let alone = plain(Depth::Unlimited);
    let ways = [alone.clone(), alone.threads(2).split(Split::Branches)];
    ways.map(|options| Solver::new(options).count(&board).unwrap().stats)
}

/// In each board Right loses, Up and Down move nothing, and Left reaches the only other state.
/// From there Left and Right are cut, and Up and Down move nothing. So six tilts are tried, five
/// reach a position, and four of those reach an old one.
#[test]
fn a_lost_tilt_is_no_look_up() {
    let expected = [Stats { nodes: 6, table_probes: 5, table_hits: 4, cuts: 2 }; 2];
    assert_eq!(work_of_counting(&["######", "#.RBO#", "######"]), expected);
    assert_eq!(work_of_counting(&["#######", "#.RRBO#", "#######"]), expected);
    // The table of a large pair holds tracks: the start's columns, its row, and the columns after
    // Left. The same five tilts look up the row four times and those columns once.
    assert_eq!(work_of_counting(&["###########", "#......RBO#", "###########"]), expected);
}

#[test]
fn the_start_and_a_drop_have_a_node_for_each_axis() {
    // No tilt moves anything.
    let stuck = [Stats { nodes: 4, table_probes: 4, table_hits: 4, cuts: 0 }; 2];
    assert_eq!(work_of_counting(&["######", "#RB#O#", "######"]), stuck);
    assert_eq!(work_of_counting(&["###########", "#RB#.....O#", "###########"]), stuck);
    // Right drops a red, and all four tilts are tried again.
    let queued = Stats { nodes: 8, table_probes: 8, table_hits: 7, cuts: 0 };
    let dropped = Stats { nodes: 8, table_probes: 9, table_hits: 7, cuts: 4 };
    assert_eq!(work_of_counting(&["######", "#R#RO#", "######"]), [queued, dropped]);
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
    let by_levels = |solver: &Solver| {
        super::large::count(&board, solver.session::<marble::Board>().context(), Stats::default())
    };
    let alone = by_levels(&Solver::new(plain(Depth::Moves(22)))).unwrap();
    assert_eq!(alone.levels, expected);
    for solver in with_real_hash(Depth::Moves(22)) {
        assert_eq!(solver.count(&board).unwrap().levels, expected);
        assert_eq!(by_levels(&solver).unwrap(), alone);
    }
    assert_eq!(Solver::new(plain(Depth::Moves(6))).count(&board).unwrap().levels, expected[..7]);
    let way = first_way(&board);
    for solver in with_real_hash(Depth::Unlimited) {
        assert_eq!(solver.solve(&board).unwrap().moves, way);
    }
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

#[test]
fn without_memoization_no_repeat_is_skipped_and_a_limit_is_needed() {
    for (size, pieces) in [(10, [1, 1, 1]), (14, [1, 1, 1]), (9, [2, 1, 1])] {
        let generator = marble::Generator::new(size, size, pieces).unwrap();
        let boards = || (0..40).map(|index| generator.board(&mut Random::new(3, index)));
        let work = |memo| {
            let solver = Solver::new(plain(Depth::Moves(12)).memo(memo));
            let mut total = Stats::default();
            boards().for_each(|board| total += solver.solve(&board).unwrap().stats);
            assert_eq!(solver.nodes_by_thread(), [total.nodes]);
            total
        };
        let (with, without) = (work(true), work(false));
        assert!(with.table_hits > 0 && with.nodes < without.nodes, "{with:?} {without:?}");
        assert_eq!((without.table_probes, without.table_hits), (0, 0));
        let endless = Solver::new(plain(Depth::Unlimited).memo(false));
        boards().for_each(|board| assert_eq!(endless.solve(&board), Err(SearchError::Endless)));
    }
}
