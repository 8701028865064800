use super::kernel;
use crate::search::agreement::{assert_solved_alike, fast_solvers, naive, plain, replay, seeded};
use crate::tiles::{Board, Generator};
use crate::{Budget, Depth, Direction, Engine, Kernel, Known, Options, Random, SearchError};
use crate::{Solution, Solver, Split};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::time::Duration;

fn tile_board(size: usize, random: &mut Random) -> Board {
    let fill = [0.15, 0.5, 0.9, 1.0][random.below(4)];
    let smallest = 1 << [0, 1, 1, 30][random.below(4)];
    let generator = Generator::new(size).unwrap().fill(fill).unwrap();
    generator.tiles(smallest, smallest << random.below(11)).unwrap().board(random)
}

/// Checks a property on so many values.
fn check<T: std::fmt::Debug>(cases: u32, values: impl Strategy<Value = T>, property: impl Fn(T)) {
    let passes = |value| {
        property(value);
        Ok(())
    };
    TestRunner::new(seeded(cases)).run(&values, passes).unwrap();
}

fn boards(sizes: RangeInclusive<usize>) -> impl Strategy<Value = Board> {
    (sizes, any::<u64>()).prop_map(|(size, seed)| tile_board(size, &mut Random::new(seed, 0)))
}

/// Runs of boards that fill groups and end them: mostly up to one size, with the odd board that is
/// empty, or too large for a group.
fn runs(largest: usize, count: RangeInclusive<usize>) -> impl Strategy<Value = Vec<Board>> {
    (1..=largest).prop_flat_map(move |size| {
        let board = prop_oneof![
            200 => boards(size..=size),
            100 => boards(1..=size),
            5 => Just(Board::empty(size)),
            1 => boards(57..=57),
        ];
        vec(board, count.clone())
    })
}

fn solve_all(solver: &Solver, boards: &[Board]) -> Vec<Solution> {
    let mut solutions = Vec::new();
    solver.session().solve_all(boards, &mut solutions).unwrap();
    solutions
}

fn outcomes(solutions: Vec<Solution>) -> Vec<(Option<u64>, Option<Vec<Direction>>)> {
    solutions.into_iter().map(|solution| (solution.answer, solution.moves)).collect()
}

#[test]
fn tiles_agree_at_every_size_and_depth() {
    // The size, the depth, and the number of boards.
    let small = [(1, 3, 5), (2, 6, 40), (3, 0, 5), (3, 1, 20), (3, 7, 40), (4, 5, 40), (4, 9, 12)];
    let medium =
        [(5, 7, 20), (7, 8, 10), (9, 7, 12), (16, 6, 8), (17, 7, 4), (20, 7, 6), (21, 6, 4)];
    let large = [(32, 6, 3), (33, 6, 3), (64, 6, 1), (65, 4, 3), (256, 2, 2)];
    for (size, depth, count) in small.into_iter().chain(medium).chain(large) {
        check(count, boards(size..=size), |board| {
            for (end, answer) in assert_solved_alike(depth, std::iter::once(board)) {
                assert_eq!(Some(end.largest()), answer);
            }
        });
    }
}

/// Chains such as 2 2 4 8 merge again on every move along one axis, with no three equal tiles in a
/// row. There the search skips a move because the sibling has the same child.
#[test]
fn skipping_a_mirrored_move_changes_no_answer() {
    let chains = |(size, seed): (usize, u64)| {
        let random = &mut Random::new(seed, 0);
        let mut tile = 2;
        let mut next = |_| {
            tile = if random.chance(0.25) || tile > 16 {
                2
            } else {
                tile << u32::from(random.chance(0.75))
            };
            tile * u64::from(random.chance(0.8))
        };
        Board::new(size, &(0..size * size).map(&mut next).collect::<Vec<_>>()).unwrap()
    };
    // A group, single positions, and the leaf search.
    for (sizes, depth, count) in [(3..=7usize, 5, 150), (3..=5, 7, 40), (7..=8, 8, 12)] {
        let reference = naive(Depth::Moves(depth));
        let solver = Solver::new(plain(Depth::Moves(depth)).moves(true));
        check(count, (sizes, any::<u64>()).prop_map(chains), |board| {
            let [found, expected] = [&solver, &reference].map(|it| it.solve(&board).unwrap());
            assert_eq!((found.answer, found.moves), (expected.answer, expected.moves));
        });
    }
}

/// Deeper than the naive engine can go, against the same search with every cut switched off.
#[test]
fn cuts_change_no_answer_in_deep_searches() {
    for (size, depth, count) in [(6, 13, 25), (8, 11, 25), (12, 10, 12), (20, 9, 6)] {
        let options = plain(Depth::Moves(depth));
        let uncut = Solver::new(options.clone().prune(false));
        // The last table is so small that it is always evicting.
        let variants = [
            options.clone(),
            options.clone().threads(7).split(Split::Branches),
            options.clone().threads(64).split(Split::Branches),
            options.clone().threads(2).split(Split::Root),
            options.clone().memory(150_000),
        ]
        .map(Solver::new);
        check(count, boards(size..=size), |board| {
            let expected = uncut.solve(&board).unwrap().answer;
            for solver in &variants {
                assert_eq!(solver.solve(&board).unwrap().answer, expected);
            }
        });
    }
}

#[test]
fn node_counts_do_not_depend_on_the_kernel_or_the_hash() {
    let options = plain(Depth::Moves(9));
    let solver = Solver::new(options.clone());
    let collided = Solver::new(Options { constant_hash: true, ..options });
    for size in [4, 8, 13, 20, 35] {
        check(2, boards(size..=size), |board| {
            let expected = solver.solve(&board).unwrap();
            assert_eq!(collided.solve(&board).unwrap(), expected);
            kernel::with_each(|| assert_eq!(solver.solve(&board).unwrap(), expected));
        });
    }
}

/// The largest tile, and the fewest moves to it, by plain breadth-first search.
fn closure(board: &Board, depth: u64) -> (u64, usize) {
    let mut seen = HashSet::from([board.clone()]);
    let mut level = vec![board.clone()];
    let mut best = (board.largest(), 0);
    for moves in (1..=depth as usize).take(10_000) {
        let children = level.iter().flat_map(|board| Direction::ALL.map(|way| board.slide(way)));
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
    for depth in [Depth::Moves(24), Depth::Moves(1000), Depth::Moves(1 << 40), Depth::Unlimited] {
        let solvers = fast_solvers(depth);
        check(40, boards(2..=4), |board| {
            let expected = closure(&board, depth.limit());
            for solver in solvers.iter().filter(|solver| solver.options().techniques.memo) {
                let found = solver.solve(&board).unwrap();
                let moves = found.moves.unwrap();
                assert_eq!((replay(&board, &moves).largest(), moves.len()), expected);
                assert_eq!(found.answer, Some(expected.0));
            }
        });
    }
}

fn textbook(board: &Board, left: u32, answer: u64) -> u64 {
    if left == 0 || board.largest() << left <= answer {
        return 0;
    }
    let children = Direction::ALL.map(|way| board.slide(way));
    let moved = children.iter().filter(|&child| child != board);
    4 + moved.map(|child| textbook(child, left - 1, answer)).sum::<u64>()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_textbook_count_is_that_of_the_textbook_search(board in boards(1..=9)) {
        let solver = Solver::new(plain(Depth::Moves(5)));
        let expected = textbook(&board, 5, solver.solve(&board).unwrap().answer.unwrap());
        prop_assert_eq!(solver.session().textbook_nodes(&board), Ok(expected));
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn groups_agree_with_the_naive_engine(boards in runs(9, 30..=90), depth in 1..=5u64) {
        let depth = Depth::Moves(depth);
        let outcomes = |solver: &Solver| outcomes(solve_all(solver, &boards));
        let expected = outcomes(&naive(depth));
        let options = plain(depth).moves(true);
        let variants = [
            options.clone(),
            options.clone().threads(2),
            options.clone().threads(7),
            options.clone().threads(64),
            options.clone().threads(2).split(Split::Branches),
            options.clone().kernel(Kernel::Scalar),
            options.clone().prune(false),
            options.clone().memo(false),
            Options { constant_hash: true, ..options },
        ];
        for options in variants {
            prop_assert_eq!(&outcomes(&Solver::new(options)), &expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_solution_does_not_depend_on_the_company_or_the_kernel(
        boards in prop_oneof![runs(4, 1..=600), runs(12, 1..=150), runs(32, 1..=70)].prop_shuffle(),
        depth in 0..=9u64,
        prune in prop::bool::weighted(0.8),
        moves in prop::bool::weighted(0.4),
        memory in select(&[400_000, 150_000][..]),
    ) {
        let depth = Depth::Moves(if prune { depth } else { depth.min(4) });
        let options = plain(depth).prune(prune).moves(moves);
        let solver = Solver::new(options.clone());
        let expected: Vec<_> = boards.chunks(1).flat_map(|alone| solve_all(&solver, alone)).collect();

        let solver = Solver::new(options.clone());
        kernel::with_each(|| assert_eq!(solve_all(&solver, &boards), expected));
        let nodes: u64 = expected.iter().map(|solution| solution.stats.nodes).sum();
        prop_assert_eq!(solver.nodes_by_thread(), [nodes * kernel::available().len() as u64]);

        let backwards: Vec<_> = boards.iter().rev().cloned().collect();
        prop_assert!(solve_all(&solver, &backwards).iter().rev().eq(&expected));

        // A small budget refuses a group its batches, or a board its grids.
        let solver = Solver::new(options.memory(memory));
        prop_assert_eq!(outcomes(solve_all(&solver, &boards)), outcomes(expected));
        prop_assert!(solver.peak_memory() <= memory);
    }

    #[test]
    fn an_error_belongs_to_the_first_board_without_a_solution(
        boards in runs(6, 1..=100),
        memory in 0..60_000usize,
    ) {
        let solver = Solver::new(plain(Depth::Moves(5)).memory(memory));
        let mut expected = Vec::new();
        let ending = boards.iter().try_for_each(|board| solver.solve(board).map(|found| expected.push(found)));
        let mut solutions = Vec::new();
        prop_assert_eq!(solver.session().solve_all(&boards, &mut solutions), ending);
        prop_assert_eq!(outcomes(solutions), outcomes(expected));
    }
}

/// A lone board is searched depth first at these depths, so this holds each search to the other.
#[test]
fn deep_groups_agree_with_the_depth_first_search() {
    let small = [(2, 40, 200), (3, 12, 300), (4, 9, 300), (4, 27, 100), (5, 28, 40), (6, 14, 30)];
    for (size, depth, count) in small.into_iter().chain([(8, 11, 20), (12, 9, 10), (20, 8, 10)]) {
        let random = &mut Random::new(depth, size as u64);
        let boards: Vec<_> = (0..count).map(|_| tile_board(size, random)).collect();
        let solver = Solver::new(plain(Depth::Moves(depth)).moves(true));
        let expected = boards.iter().map(|board| solver.solve(board).unwrap()).collect();
        assert_eq!(outcomes(solve_all(&solver, &boards)), outcomes(expected), "{size} {depth}");
    }
}

/// With no cuts, a group gives up every board that has moves to make.
#[test]
fn a_board_that_its_group_gives_up_gets_its_answer_and_moves() {
    let random = &mut Random::new(3, 0);
    let boards: Vec<_> = (0..20).map(|_| tile_board(4, random)).collect();
    let options = plain(Depth::Moves(13)).moves(true);
    let uncut = solve_all(&Solver::new(options.clone().prune(false)), &boards);
    assert!(uncut.iter().any(|solution| solution.stats.table_probes > 0));
    assert_eq!(outcomes(uncut), outcomes(solve_all(&Solver::new(options), &boards)));
}

#[test]
fn a_short_search_counts_its_moves_and_its_cuts() {
    // Down keeps the pair, so the last move is known to make a 4. No 8 can follow, and that cuts
    // the other three moves.
    let board = Board::new(2, &[2, 2, 0, 0]).unwrap();
    let stats = Solver::new(plain(Depth::Moves(2))).solve(&board).unwrap().stats;
    assert_eq!((stats.nodes, stats.cuts), (4, 3));

    // Every move merges, so with no cuts the tree is full.
    let board = Board::new(8, &[2; 64]).unwrap();
    let stats = Solver::new(plain(Depth::Moves(3)).prune(false)).solve(&board).unwrap().stats;
    assert_eq!((stats.nodes, stats.cuts), (4 + 16 + 64, 0));
}

#[test]
fn many_boards_get_the_engine_and_the_time_that_the_options_give() {
    let random = &mut Random::new(8, 0);
    let boards: Vec<_> = (0..40).map(|_| tile_board(4, random)).collect();
    let options = plain(Depth::Moves(3));

    let solver = Solver::new(options.clone().engine(Engine::Naive));
    let expected: Vec<_> = boards.iter().map(|board| solver.solve(board).unwrap()).collect();
    assert_eq!(solve_all(&solver, &boards), expected);

    let late = Solver::new(options.time_limit(Duration::ZERO));
    let mut solutions = Vec::new();
    let error = late.session().solve_all(&boards, &mut solutions).unwrap_err();
    assert_eq!((Err(error), solutions.len()), (late.solve(&boards[0]), 0));
}

#[test]
fn a_budget_that_runs_out_says_what_is_known() {
    let board = Generator::new(20).unwrap().board(&mut Random::new(9, 0));
    let options = Options::new(Depth::Moves(22)).threads(2).prune(false);
    assert!(matches!(
        Solver::new(options.time_limit(Duration::from_millis(50))).solve(&board),
        Err(SearchError::Unfinished { budget: Budget::Time, known: Known::AtLeast(1024..), .. })
    ));
    assert_eq!(naive(Depth::Unlimited).solve(&board), Err(SearchError::Endless));
}
