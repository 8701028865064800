//! Holds the scalar kernel to the rules, and every other kernel to the scalar one.

use super::kernel::{Demand, Kernel, available, select};
use crate::tiles::search::batch::{Batch, MAX_SIDE};
use crate::tiles::search::grid::Grid;
use crate::tiles::{Board, Generator};
use crate::{Direction, Random};

fn scalar() -> &'static dyn Kernel {
    select(crate::Kernel::Scalar)
}

fn cells(grid: &Grid, size: usize) -> Vec<u8> {
    let cell =
        |row, col| if row < grid.height && col < grid.width { grid.get(row, col) } else { 0 };
    (0..size * size).map(|at| cell(at / size, at % size)).collect()
}

fn boards() -> impl Iterator<Item = Board> {
    let sizes = (1..=36).chain([63, 64, 65, 129, 255, 256]);
    sizes.flat_map(|size| {
        let kinds = [(0.0, 2), (0.05, 4), (0.5, 4), (0.9, 64), (1.0, 1), (1.0, 2), (1.0, 64)];
        kinds.into_iter().enumerate().map(move |(index, (fill, largest))| {
            let generator = Generator::new(size).unwrap().fill(fill).unwrap().tiles(1, largest);
            generator.unwrap().board(&mut Random::new(size as u64, index as u64))
        })
    })
}

#[test]
fn every_kernel_slides_as_the_rules_say() {
    for board in boards() {
        let size = board.size();
        let grid = Grid::from_codes(size, board.codes());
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

/// The buffers are reused as the grids shrink, so stale cells would show.
#[test]
fn every_kernel_agrees_with_the_scalar_twin_along_a_game() {
    for (index, board) in boards().enumerate() {
        for kernel in available() {
            let mut random = Random::new(1, index as u64);
            let mut grid = Grid::from_codes(board.size(), board.codes());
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
    }
}

#[test]
fn every_kernel_agrees_with_the_scalar_twin_on_batches() {
    for (size, kernel) in [1, 5, 16, 17, 20, 21, 33, MAX_SIDE]
        .into_iter()
        .flat_map(|size| available().iter().map(move |kernel| (size, kernel)))
    {
        let random = &mut Random::new(2, size as u64);
        let [mut batch, mut ours, mut theirs] = [(); 3].map(|()| Batch::with_room(size));
        for lane in 0..30 {
            let generator =
                Generator::new(size).unwrap().fill(random.below(11) as f64 / 10.0).unwrap();
            let board = generator.tiles(1, 16).unwrap().board(random).slide(Direction::Up);
            batch.insert(&Grid::from_codes(size, board.codes()), lane);
        }
        let outline = |batch: &Batch| {
            batch.columns().map(|(col, cells)| (col, cells.to_vec())).collect::<Vec<_>>()
        };
        for _ in 0..3 {
            kernel.transpose_batch(&mut batch);
            assert_eq!(kernel.scan_batch(&batch), scalar().scan_batch(&batch));
            let reversed = random.chance(0.5);
            let demand = Demand { code: 4, weight: 1 << random.below(8) };
            assert_eq!(
                kernel.slide_batch(&batch, reversed, &mut ours, demand),
                scalar().slide_batch(&batch, reversed, &mut theirs, demand)
            );
            assert_eq!(outline(&ours), outline(&theirs));

            let picks = std::array::from_fn(|_| random.below(40) as u8);
            let mut gathered = Batch::with_room(size);
            batch.clear();
            kernel.gather(&ours, &picks, &mut batch);
            scalar().gather(&ours, &picks, &mut gathered);
            assert_eq!(outline(&batch), outline(&gathered));
        }
    }
}
