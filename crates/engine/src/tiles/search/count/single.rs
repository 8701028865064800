//! Moves one position at a time with the search's kernel, and turns it back the right way up.

use super::packing::{GROUP, Packing};
use crate::search::{Budget, Lease};
use crate::tiles::search::grid::{Grid, LANES};
use crate::tiles::search::kernel::SlideKernel;

pub struct OneAtATime {
    size: usize,
    packing: Packing,
    kernel: &'static dyn SlideKernel,
    grids: [Grid; 4],
    cells: Vec<u8>,
    _lease: Lease,
}

impl OneAtATime {
    pub fn new(
        size: usize,
        packing: Packing,
        kernel: &'static dyn SlideKernel,
        mut lease: Lease,
    ) -> Result<Self, Budget> {
        let cells = packing.groups() * GROUP;
        lease.grow(4 * Grid::bytes(size) + cells)?;
        let grids = [(); 4].map(|()| Grid::with_room(size));
        Ok(Self { size, packing, kernel, grids, cells: vec![0; cells], _lease: lease })
    }

    /// Appends the four children of each node.
    pub fn expand(&mut self, nodes: &[u64], children: &mut Vec<u64>) {
        let Self { size, packing, kernel, .. } = *self;
        let [upright, turned, moved, back] = &mut self.grids;
        for node in nodes.chunks_exact(packing.width()) {
            packing.read_node(node, &mut self.cells);
            upright.load(size, self.cells.chunks(size));
            kernel.transpose(upright, turned);
            for (sideways, reversed) in [(false, false), (false, true), (true, false), (true, true)]
            {
                kernel.slide(if sideways { turned } else { upright }, reversed, moved);
                // A slide writes every row of its source, the emptied ones too.
                moved.height = size;
                if reversed {
                    (0..moved.strips())
                        .for_each(|strip| moved.rows[strip * moved.stride..][..size].reverse());
                }
                if sideways {
                    kernel.transpose(moved, back);
                }
                write_cells(if sideways { back } else { moved }, &mut self.cells);
                packing.push_node(&self.cells, children);
            }
        }
    }
}

fn write_cells(grid: &Grid, cells: &mut [u8]) {
    for (row, line) in cells.chunks_exact_mut(grid.width).take(grid.height).enumerate() {
        for (strip, part) in line.chunks_mut(LANES).enumerate() {
            part.copy_from_slice(&grid.strip(strip)[row].0[..part.len()]);
        }
    }
}
