//! The portable vector kernel: 32 columns of a grid slide at once, or 32 or 64 lanes of a slab.

mod codes;
mod grids;
mod slabs;
mod strip;
mod transpose;
mod unroll;

use super::operations::{Demand, LaneScan, Picks, Scan, SlideKernel, Survey};
use crate::tiles::search::grid::Grid;
use crate::tiles::search::slab::{ANY, Lanes, Slab, TINY};
use codes::Codes;
use fearless_simd::{Level, Simd, u8x32};
use std::marker::PhantomData;
use unroll::for_side;

/// Holding a token proves that the processor has its instructions. A grid's rows have 32 lanes on
/// every kernel, so only slabs gain from wider vectors.
struct Vector<G, S, V> {
    name: &'static str,
    for_grids: G,
    for_slabs: S,
    slab_cell: PhantomData<V>,
}

#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(unused))]
pub fn supported(level: Level) -> Vec<Box<dyn SlideKernel>> {
    let mut kernels = Vec::new();
    #[cfg(target_arch = "x86_64")]
    {
        if let Some(avx2) = level.as_avx2() {
            kernels.extend(level.as_avx512().map(|avx512| wide("avx512", avx2, avx512)));
            kernels.push(narrow("avx2", avx2));
            // So that the 64-lane code is tested on processors that cannot run it whole.
            #[cfg(test)]
            kernels.push(wide("avx512 in halves", avx2, avx2));
        }
        kernels.extend(level.as_sse4_2().map(|simd| narrow("sse4.2", simd)));
    }
    #[cfg(target_arch = "aarch64")]
    kernels.extend(level.as_neon().map(|simd| narrow("neon", simd)));
    kernels
}

#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(unused))]
fn narrow<S: Simd>(name: &'static str, simd: S) -> Box<dyn SlideKernel> {
    Box::new(Vector { name, for_grids: simd, for_slabs: simd, slab_cell: PhantomData::<u8x32<S>> })
}

#[cfg(target_arch = "x86_64")]
fn wide<G: Simd, S: Simd>(name: &'static str, for_grids: G, for_slabs: S) -> Box<dyn SlideKernel> {
    let slab_cell = PhantomData::<fearless_simd::u8x64<S>>;
    Box::new(Vector { name, for_grids, for_slabs, slab_cell })
}

impl<G: Simd, S: Simd, V: Codes<S>> SlideKernel for Vector<G, S, V> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn scan(&self, grid: &Grid) -> Scan {
        grids::scan(self.for_grids, grid)
    }

    fn slide(&self, from: &Grid, reversed: bool, to: &mut Grid) {
        grids::slide(self.for_grids, from, reversed, to);
    }

    fn transpose(&self, from: &Grid, to: &mut Grid) {
        transpose::transpose(self.for_grids, from, to);
    }

    fn survey(&self, grid: &Grid, code: u8) -> Survey {
        grids::survey(self.for_grids, grid, code)
    }

    fn slab_lanes(&self) -> usize {
        size_of::<V::Cell>()
    }

    fn scan_slab(&self, slab: &Slab, merged: &mut [u8]) -> LaneScan {
        let simd = self.for_slabs;
        for_side!(simd, slab, SIDE => slabs::scan::<S, V, SIDE>(simd, slab, merged))
    }

    fn slide_slab(&self, from: &Slab, reversed: bool, to: &mut Slab, demand: Demand) -> [Lanes; 2] {
        let simd = self.for_slabs;
        for_side!(simd, from, SIDE => slabs::slide::<S, V, SIDE>(simd, from, reversed, to, demand))
    }

    fn gather(&self, from: &Slab, picks: Picks, to: &mut Slab) {
        let simd = self.for_slabs;
        for_side!(simd, from, SIDE => slabs::gather::<S, V, SIDE>(simd, from, picks, to));
    }

    fn transpose_slab(&self, slab: &mut Slab) {
        for_side!(self.for_slabs, slab, SIDE => slab.columns_mut::<V::Cell, SIDE>().transpose());
    }

    fn clear_slab(&self, slab: &mut Slab) {
        for_side!(self.for_slabs, slab, SIDE => slab.columns_mut::<V::Cell, SIDE>().clear());
    }
}
