//! Counting positions exactly. Unlike the search, it turns each board back the right way up.

use super::grid::{Grid, LANES};
use super::kernel::{self, Kernel};
use crate::search::Context;
use crate::search::levels::{self, Expanded, Space};
use crate::search::memory::Full;
use crate::search::store::Visited;
use crate::tiles::Board;
use crate::{Census, SearchError};

pub fn count(board: &Board, context: &Context) -> Result<Census, SearchError> {
    let kernel = kernel::select(context.options().kernel);
    levels::count(&Positions { start: board, kernel, visited: context.visited() }, context)
}

/// A node is the cells of a board, row by row, padded to whole words.
struct Positions<'a> {
    start: &'a Board,
    kernel: &'static dyn Kernel,
    visited: Visited,
}

impl Space for Positions<'_> {
    fn width(&self) -> usize {
        self.start.codes().len().div_ceil(8)
    }

    fn roots(&self) -> Result<Vec<u64>, Full> {
        let mut root = vec![0; self.width()];
        let codes = self.start.codes();
        bytemuck::cast_slice_mut(&mut root)[..codes.len()].copy_from_slice(codes);
        self.visited.insert(&root)?;
        Ok(root)
    }

    fn expand(&self, nodes: &[u64], next: &mut Vec<u64>, _shared: bool) -> Result<Expanded, Full> {
        let size = self.start.size();
        let [mut upright, mut turned, mut moved, mut back] =
            [(); 4].map(|()| Grid::with_room(size));
        let mut child = vec![0; self.width()];
        let mut expanded = Expanded::default();
        for node in nodes.chunks_exact(self.width()) {
            upright.load(size, bytemuck::cast_slice(node));
            self.kernel.transpose(&upright, &mut turned);
            for (sideways, reversed) in [(false, false), (false, true), (true, false), (true, true)]
            {
                self.kernel.slide(if sideways { &turned } else { &upright }, reversed, &mut moved);
                // A slide writes every row of its source, the emptied ones too.
                moved.height = size;
                if reversed {
                    (0..moved.strips())
                        .for_each(|strip| moved.rows[strip * moved.stride..][..size].reverse());
                }
                if sideways {
                    self.kernel.transpose(&moved, &mut back);
                }
                write_cells(
                    if sideways { &back } else { &moved },
                    bytemuck::cast_slice_mut(&mut child),
                );
                if self.visited.insert(&child)? {
                    next.extend_from_slice(&child);
                    expanded.states += 1;
                }
                expanded.stats.nodes += 1;
            }
        }
        expanded.stats.table_probes = expanded.stats.nodes;
        expanded.stats.table_hits = expanded.stats.nodes - expanded.states;
        Ok(expanded)
    }
}

fn write_cells(grid: &Grid, cells: &mut [u8]) {
    for (row, line) in cells.chunks_exact_mut(grid.width).take(grid.height).enumerate() {
        for (strip, part) in line.chunks_mut(LANES).enumerate() {
            part.copy_from_slice(&grid.strip(strip)[row].0[..part.len()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::search::agreement::assert_counted_alike;
    use crate::tiles::search::tests::tile_board;
    use crate::{Depth, Random};

    #[test]
    fn tile_counts_agree() {
        let random = &mut Random::new(6, 0);
        assert_counted_alike(
            Depth::Unlimited,
            (0..20).map(|index| tile_board(1 + index % 3, random)),
        );
        assert_counted_alike(
            Depth::Moves(5),
            [4, 16, 17, 32, 33, 70].into_iter().map(|size| tile_board(size, random)),
        );
    }
}
