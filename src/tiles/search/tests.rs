use crate::search::agreement::{assert_solved_alike, fast_solvers, naive, plain, replay};
use crate::{Budget, Depth, Kernel, Known, Options, Random, SearchError, Solver, Split, tiles};
use std::time::Duration;

pub fn tile_board(size: usize, random: &mut Random) -> tiles::Board {
    let fill = [0.15, 0.5, 0.9, 1.0][random.below(4)];
    let smallest = 1 << [0, 1, 1, 30][random.below(4)];
    let generator = tiles::Generator::new(size).unwrap().fill(fill).unwrap();
    generator.tiles(smallest, smallest << random.below(11)).unwrap().board(random)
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
    let random = &mut Random::new(3, 0);
    let options = plain(Depth::Moves(9));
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
    let mut seen = std::collections::HashSet::from([board.clone()]);
    let mut level = vec![board.clone()];
    let mut best = (board.largest(), 0);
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
            fast_solvers(depth).into_iter().filter(|solver| solver.options().memo).collect();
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
    let random = &mut Random::new(5, 0);
    let solver = Solver::new(plain(Depth::Moves(5)));
    for board in (0..200).map(|index| tile_board(1 + index % 9, random)) {
        let expected = textbook(&board, 5, solver.solve(&board).unwrap().answer.unwrap());
        assert_eq!(solver.session().textbook_nodes(&board), Ok(expected), "{board}");
    }
}

#[test]
fn a_budget_that_runs_out_says_what_is_known() {
    let random = &mut Random::new(9, 0);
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
