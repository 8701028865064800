//! Holds the scalar kernel to the rules, and every other kernel to the scalar one.

use super::batch::{BATCH_LANES, Batch, BatchShape, Demands};
use super::grid::Grid;
use super::kernel::{SlideKernel, available, select};
use super::slab::{ANY, Lanes, MAX_SIDE, Slab};
use crate::search::agreement::seeded;
use crate::tiles::{Board, Generator};
use crate::{Direction, Random};
use proptest::collection::vec;
use proptest::prelude::*;

fn scalar() -> &'static dyn SlideKernel {
    select(crate::Kernel::Scalar)
}

fn cells(grid: &Grid, size: usize) -> Vec<u8> {
    let cell =
        |row, col| if row < grid.height && col < grid.width { grid.get(row, col) } else { 0 };
    (0..size * size).map(|at| cell(at / size, at % size)).collect()
}

fn grid_of(board: &Board) -> Grid {
    Grid::from_codes(board.size(), board.codes())
}

/// From nearly empty to full, and from all tiles equal to few.
fn board_of_each_kind(size: usize, seed: u64) -> [Board; 7] {
    let random = &mut Random::new(seed, size as u64);
    let kinds = [(0.0, 2), (0.05, 4), (0.5, 4), (0.9, 64), (1.0, 1), (1.0, 2), (1.0, 64)];
    kinds.map(|(fill, largest)| {
        Generator::new(size).unwrap().fill(fill).unwrap().tiles(1, largest).unwrap().board(random)
    })
}

/// Every unrolled height, and both sides of the end of a strip.
fn boards(seed: u64) -> impl Iterator<Item = Board> {
    let sizes = (1..=36).chain([63, 64, 65, 129, 255, 256]);
    sizes.flat_map(move |size| board_of_each_kind(size, seed))
}

/// The buffers are reused as the grids shrink, so stale cells would show.
fn assert_agrees_along_a_game(kernel: &dyn SlideKernel, board: &Board, random: &mut Random) {
    let mut grid = grid_of(board);
    let mut ours = grid.clone();
    let mut theirs = grid.clone();
    for _ in 0..8 {
        assert_eq!(kernel.scan(&grid), scalar().scan(&grid), "{}\n{board}", kernel.name());
        let top = cells(&grid, board.size()).into_iter().max().unwrap();
        let code = top.saturating_sub(random.below(7) as u8).max(1);
        assert_eq!(kernel.survey(&grid, code), scalar().survey(&grid, code));
        if random.chance(0.4) {
            kernel.transpose(&grid, &mut ours);
            scalar().transpose(&grid, &mut theirs);
        } else {
            let reversed = random.chance(0.5);
            kernel.slide(&grid, reversed, &mut ours);
            scalar().slide(&grid, reversed, &mut theirs);
        }
        assert_eq!(ours.key(&mut Vec::new()), theirs.key(&mut Vec::new()));
        std::mem::swap(&mut grid, &mut ours);
    }
}

proptest! {
    #![proptest_config(seeded(1))]

    #[test]
    fn every_kernel_slides_as_the_rules_say(seed: u64) {
        for board in boards(seed) {
            let size = board.size();
            let grid = grid_of(&board);
            let mut moved = Grid::with_room(size);
            let mut turned = Grid::with_room(size);
            for kernel in available() {
                kernel.slide(&grid, false, &mut moved);
                assert_eq!(cells(&moved, size), board.slide(Direction::Up).codes());

                kernel.slide(&grid, true, &mut moved);
                let upright: Vec<_> = cells(&moved, size).rchunks(size).flatten().copied().collect();
                assert_eq!(upright, board.slide(Direction::Down).codes());

                kernel.transpose(&grid, &mut turned);
                kernel.slide(&turned, false, &mut moved);
                kernel.transpose(&moved, &mut turned);
                assert_eq!(cells(&turned, size), board.slide(Direction::Left).codes());
            }
        }
    }

    #[test]
    fn every_kernel_agrees_with_the_scalar_twin_along_a_game(seed: u64) {
        let random = &mut Random::new(seed, 0);
        for board in boards(seed) {
            for kernel in available() {
                assert_agrees_along_a_game(kernel.as_ref(), &board, random);
            }
        }
    }
}

/// One move of a whole batch.
#[derive(Clone, Debug)]
struct KernelStep {
    sideways: bool,
    reversed: bool,
    /// For the demand: the moves left, and a code for each lane.
    left: u8,
    codes: Vec<u8>,
    /// The survivors to gather, in two goes.
    picks: [Lanes; 2],
}

fn steps() -> impl Strategy<Value = KernelStep> {
    let codes = vec(prop_oneof![Just(0), 4..=7u8], BATCH_LANES);
    (any::<[bool; 2]>(), 1..=8u8, codes, any::<[Lanes; 2]>()).prop_map(
        |([sideways, reversed], left, codes, picks)| KernelStep {
            sideways,
            reversed,
            left,
            codes,
            picks,
        },
    )
}

/// What the scalar kernel makes of one grid: the merge, the child, and its open axes.
fn play_grid(grid: &Grid, step: &KernelStep, code: u8) -> (u8, Grid, [bool; 2]) {
    let mut facing = grid.clone();
    if step.sideways {
        scalar().transpose(grid, &mut facing);
    }
    let scan = scalar().scan(&facing);
    let mut child = grid.clone();
    scalar().slide(&facing, step.reversed, &mut child);
    let survey = scalar().survey(&child, code);
    let meets = |pairs| code == 0 || survey.weight + pairs >= 1 << (step.left - 1);
    let useful = scan.is_worth_sliding(step.reversed, false);
    (
        scan.merged,
        child,
        [survey.column_pairs, survey.row_pairs].map(|pairs| useful && meets(pairs)),
    )
}

/// The batches are reused, so stale cells would show.
fn assert_batches_play_as_grids(
    kernel: &'static dyn SlideKernel,
    boards: &[Board],
    steps: &[KernelStep],
) {
    let shape = BatchShape::new(boards[0].size(), kernel);
    let mut batch = Batch::new(shape);
    let mut children = Batch::new(shape);
    let mut lanes: Vec<_> = boards.iter().map(|board| (grid_of(board), [true; 2])).collect();
    lanes.iter().for_each(|(grid, open)| batch.push_grid(grid, *open, false));
    for step in steps {
        let merged = batch.scan(step.sideways);
        let demand = Demands { codes: step.codes[..].try_into().unwrap(), left: [step.left; _] };
        let survivors = batch.slide(Lanes::MAX, step.reversed, &demand, &mut children);
        let mut played = Vec::new();
        for (lane, (grid, open)) in lanes.iter().enumerate() {
            let in_play = open[usize::from(step.sideways)];
            let (expected, child, child_open) = play_grid(grid, step, step.codes[lane]);
            assert_eq!(batch.in_play() >> lane & 1 != 0, in_play);
            assert!(!in_play || merged[lane] == expected, "{}", kernel.name());
            assert_eq!(survivors >> lane & 1 != 0, in_play && child_open != [false; 2]);
            played.push((child, child_open));
        }
        batch.clear();
        lanes.clear();
        for picks in step.picks.map(|picks| survivors & (picks | picks >> 1)) {
            if picks != 0 && !batch.is_full() {
                let taken = picks & !batch.gather(&mut children, picks);
                lanes.extend(super::slab::each_lane(taken).map(|lane| played[lane].clone()));
            }
        }
        assert_eq!(batch.len(), lanes.len());
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_kernel_plays_a_batch_as_the_scalar_one_plays_its_grids(
        size in prop_oneof![1..=5usize, 1..=21usize, 21..=MAX_SIDE],
        count in prop_oneof![1..=BATCH_LANES, Just(BATCH_LANES)],
        seed: u64,
        steps in vec(steps(), 4),
    ) {
        let boards = (0..).flat_map(|index| board_of_each_kind(size, seed ^ index));
        let boards: Vec<_> = boards.take(count).map(|board| board.slide(Direction::Up)).collect();
        for kernel in available() {
            assert_batches_play_as_grids(kernel.as_ref(), &boards, &steps);
        }
    }
}

#[test]
fn a_slab_starts_on_a_cache_line() {
    let mut slab = Slab::with_room(20, 64);
    let mut columns = slab.columns_mut::<[u8; 64], ANY>();
    assert_eq!(columns.column_mut(0, 1).as_ptr().addr() % 64, 0);
}
