use super::{ShardSearch, SolvePlan, SolveResult};
use crate::explore::merge::ShardResult;
use crate::explore::shard::Shard;
use crate::game::picture::letters;

use crate::system::failure::{Failure, Outcome};
use crate::tiles::{Board, Generator};
use crate::{Depth, Engine, Options, Random, Solver, Split};
use proptest::prelude::*;
use tiltbench_engine::search::Resources;
use tiltbench_engine::tiles::search::TileSearch;

fn random_board(size: usize, largest: u64, seed: u64) -> Board {
    Generator::new(size).unwrap().tiles(2, largest).unwrap().board(&mut Random::new(seed, 0))
}

/// The odd shards get `at_least`.
fn merged(
    board: &Board,
    options: &Options,
    count: u64,
    at_least: Option<u64>,
) -> Outcome<SolveResult> {
    let resources = Resources::unlimited();
    let plan = SolvePlan::new(board, options.depth, options.moves);
    let search = |index| {
        let shard = Shard { index, count };
        let at_least = at_least.filter(|_| index % 2 == 1 || count < 4);
        let way = ShardSearch::new(board, options.clone(), &resources)
            .search(shard, at_least.unwrap_or(0));
        SolveResult::new(plan.clone(), shard, at_least, &way.unwrap(), 0)
    };
    let whole =
        SolveResult::join::<Board>((0..count).map(search).collect()).proved(1, &resources)?;
    assert_eq!(whole.fault::<Board>(&resources)?, None);
    Ok(whole)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn merged_shards_give_the_naive_answer_and_moves(
        seed: u64,
        size in 1..8usize,
        power in 1..8u32,
        depth in 0..8u64,
        count in prop::sample::select(&[1, 2, 3, 7][..]),
        threads in prop::sample::select(&[1, 2, 7][..]),
    ) {
        let board = random_board(size, 1 << power, seed);
        let options = Options::new(Depth::Moves(depth)).threads(1).moves(true);
        let naive = Solver::new(options.clone().engine(Engine::Naive)).solve(&board).unwrap();
        let answer = naive.answer.unwrap();
        for moves in [false, true] {
            let options = options.clone().threads(threads).moves(moves);
            for at_least in [0, answer / 2, answer] {
                let whole = merged(&board, &options, count, Some(at_least).filter(|&it| it > 0)).unwrap();
                prop_assert_eq!(whole.answer, naive.answer);
                prop_assert_eq!(whole.moves, naive.moves.as_deref().filter(|_| moves).map(letters));
            }
            let too_high = merged(&board, &options, count, Some(2 * answer.max(1)));
            prop_assert!(matches!(too_high, Err(Failure::Refused(_))));
        }
        prop_assert!(board.upper_bound(depth) >= answer);
    }

    /// Small boards never reach the leaf search, so there a hint is exact.
    #[test]
    fn a_hint_ends_one_move_before_its_tile(seed: u64, size in 2..6usize, threads in 1..4usize) {
        let board = random_board(size, 32, seed);
        let solver = Solver::new(Options::new(Depth::Moves(14)).threads(threads).split(Split::Branches));
        let session = solver.session::<Board>();
        if let Some(hint) = TileSearch::new(session.context()).above(&board, 14, board.largest()).unwrap() {
            let near = hint.moves.iter().fold(board, |board, &way| board.slide(way));
            prop_assert!(crate::Direction::ALL.iter().any(|&way| near.slide(way).largest() == hint.tile));
        }
    }
}

#[test]
fn deep_and_unlimited_searches_are_sharded_too() {
    let cases =
        [(12, 1024, Depth::Moves(12)), (4, 64, Depth::Moves(30)), (4, 64, Depth::Unlimited)];
    for (seed, (size, largest, depth)) in (0..).zip(cases) {
        let board = random_board(size, largest, seed);
        let options = Options::new(depth).threads(2).moves(true);
        let one = Solver::new(options.clone()).solve(&board).unwrap();
        let whole = merged(&board, &options, 3, None).unwrap();
        assert_eq!((whole.answer, whole.moves), (one.answer, one.moves.as_deref().map(letters)));
        assert_eq!(
            merged(&board, &options.moves(false), 3, one.answer).unwrap().answer,
            one.answer
        );
    }
}

#[test]
fn the_upper_bound_counts_only_tiles_that_can_grow_in_time() {
    let board = Board::new(3, &[64, 32, 16, 8, 4, 2, 2, 0, 0]).unwrap();
    assert_eq!([0, 5, 6, u64::MAX].map(|depth| board.upper_bound(depth)), [64, 64, 128, 128]);
    assert_eq!(Board::new(1, &[0]).unwrap().upper_bound(9), 0);
}
