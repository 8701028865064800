//! Holds the scalar kernel to the rules, and every other kernel to the scalar one.

use super::{Grid, Kernel, available, scalar::Scalar};
use crate::tiles::{Board, Generator};
use crate::{Direction, Random};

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
        let (mut moved, mut turned) = (Grid::with_room(size), Grid::with_room(size));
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
            let (mut ours, mut theirs) = (grid.clone(), grid.clone());
            for _ in 0..8 {
                assert_eq!(kernel.scan(&grid), Scalar.scan(&grid), "{}\n{board}", kernel.name());
                let top = cells(&grid, board.size()).into_iter().max().unwrap();
                let code = top.saturating_sub(random.below(7) as u8).max(1);
                assert_eq!(kernel.survey(&grid, code), Scalar.survey(&grid, code));
                if random.chance(0.4) {
                    kernel.transpose(&grid, &mut ours);
                    Scalar.transpose(&grid, &mut theirs);
                } else {
                    let reversed = random.chance(0.5);
                    kernel.slide(&grid, reversed, &mut ours);
                    Scalar.slide(&grid, reversed, &mut theirs);
                }
                assert_eq!(ours.key(&mut Vec::new()), theirs.key(&mut Vec::new()));
                std::mem::swap(&mut grid, &mut ours);
            }
        }
    }
}
