use crate::{Depth, Engine, Options, Puzzle, Random, Solver, Split, Stats, marble, tiles};

fn work<B: Puzzle>(board: &B, options: Options) -> Stats {
    let solver = Solver::new(options);
    let stats = solver.solve(board).unwrap().stats;
    assert_eq!(solver.nodes_by_thread().iter().sum::<u64>(), stats.nodes);
    stats
}

fn plain(depth: u64) -> Options {
    Options::new(Depth::Moves(depth)).engine(Engine::Plain).threads(1)
}

/// The tile goes round the four corners, and from each two moves change something. So there are
/// 1 + 2 + 4 ways of fewer than three moves. The table skips DU, RD and RL.
#[test]
fn the_table_skips_a_2048_position_that_a_better_way_has_reached() {
    let board: tiles::Board = "2\n2 0\n0 0".parse().unwrap();
    assert_eq!(work(&board, plain(3).memo(false)), Stats { nodes: 28, ..Stats::default() });
    assert_eq!(
        work(&board, plain(3)),
        Stats { nodes: 16, table_probes: 7, table_hits: 3, cuts: 0 }
    );
    assert_eq!(work(&board, plain(3).engine(Engine::Naive)), work(&board, plain(3).memo(false)));
}

/// Red goes round four corners in the same way, and never wins.
#[test]
fn the_visited_set_is_all_that_memo_changes_for_marble() {
    let board: marble::Board = "4 6 ###### #R.#B# #..#O# ######".parse().unwrap();
    let walled: marble::Board = "4 8 ######## #R.#B#O# #..##### ########".parse().unwrap();
    assert_eq!(work(&walled, plain(3).memo(false)).nodes, 28);
    assert_eq!(work(&walled, plain(3)).nodes, 16);
    // Here Down loses, so red only goes right and left again.
    assert_eq!(work(&board, plain(9).memo(false)).nodes, 36);
    assert_eq!(work(&board, plain(9)).nodes, 8);
}

#[test]
fn without_memo_no_split_and_no_number_of_threads_changes_the_nodes() {
    let board = tiles::Generator::new(4).unwrap().board(&mut Random::new(1, 0));
    let alone = work(&board, plain(6).memo(false));
    for (split, threads) in [(Split::Root, 1), (Split::Root, 2), (Split::Branches, 5)] {
        assert_eq!(work(&board, plain(6).memo(false).split(split).threads(threads)), alone);
    }
}

#[test]
fn with_memo_it_ends_with_no_limit_on_the_depth() {
    let options = Options::new(Depth::Unlimited).moves(true);
    let [fast, plain] =
        [Engine::Fast, Engine::Plain].map(|it| Solver::new(options.clone().engine(it)));
    for random in &mut [0, 1, 2, 3].map(|index| Random::new(2, index)) {
        let board = tiles::Generator::new(2).unwrap().board(random);
        assert_eq!(plain.solve(&board).unwrap().moves, fast.solve(&board).unwrap().moves);
        let board = marble::Generator::new(12, 12, [2, 1, 1]).unwrap().board(random);
        assert_eq!(plain.solve(&board).unwrap().moves, fast.solve(&board).unwrap().moves);
    }
}
