//! Counting positions exactly. Unlike the search, it turns each board back the right way up.

use super::Board;
use super::grid::{Grid, LANES};
use super::kernel::{self, Kernel};
use crate::search::Job;
use crate::search::levels::{self, Space, Tally};
use crate::search::memory::Full;
use crate::search::store::Visited;
use crate::{Census, SearchError};

pub fn count(board: &Board, job: &Job) -> Result<Census, SearchError> {
    let kernel = kernel::select(job.options().kernel);
    levels::count(&Positions { start: board, kernel, visited: job.visited() }, job)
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
        let (mut root, codes) = (vec![0; self.width()], self.start.codes());
        bytemuck::cast_slice_mut(&mut root)[..codes.len()].copy_from_slice(codes);
        self.visited.insert(&root)?;
        Ok(root)
    }

    fn expand(&self, nodes: &[u64], next: &mut Vec<u64>, _shared: bool) -> Result<Tally, Full> {
        let size = self.start.size();
        let [mut upright, mut turned, mut moved, mut back] =
            [(); 4].map(|()| Grid::with_room(size));
        let mut child = vec![0; self.width()];
        let mut tally = Tally::default();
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
                    tally.states += 1;
                }
                tally.stats.nodes += 1;
            }
        }
        tally.stats.table_probes = tally.stats.nodes;
        tally.stats.table_hits = tally.stats.nodes - tally.states;
        Ok(tally)
    }
}

fn write_cells(grid: &Grid, cells: &mut [u8]) {
    for (row, line) in cells.chunks_exact_mut(grid.width).take(grid.height).enumerate() {
        for (strip, part) in line.chunks_mut(LANES).enumerate() {
            part.copy_from_slice(&grid.strip(strip)[row].0[..part.len()]);
        }
    }
}
