//! The positions of a [batch](super::batch), each in a grid of its own.
//!
//! A slab costs the same however few of its lanes are in use. So where positions are few or large,
//! a batch plays them one at a time, with the same results.

use super::batch::{Demands, LaneBytes};
use super::grid::Grid;
use super::kernel::{LaneScan, SlideKernel};
use super::slab::{Lanes, each_lane};

pub struct LaneGrids {
    pub lanes: [Grid; Self::LANES],
    spare: Grid,
}

impl LaneGrids {
    pub const LANES: usize = 4;

    pub fn with_room(side: usize) -> Self {
        let grid = || Grid::with_room(side);
        Self { lanes: std::array::from_fn(|_| grid()), spare: grid() }
    }

    pub fn bytes(side: usize) -> usize {
        (Self::LANES + 1) * Grid::bytes(side)
    }

    pub fn transpose(&mut self, kernel: &dyn SlideKernel, lanes: Lanes) {
        for lane in each_lane(lanes) {
            kernel.transpose(&self.lanes[lane], &mut self.spare);
            std::mem::swap(&mut self.lanes[lane], &mut self.spare);
        }
    }

    /// As [`SlideKernel::scan_slab`].
    pub fn scan(&self, kernel: &dyn SlideKernel, lanes: Lanes, merged: &mut LaneBytes) -> LaneScan {
        let mut found = LaneScan::default();
        for lane in each_lane(lanes) {
            let scan = kernel.scan(&self.lanes[lane]);
            merged[lane] = scan.merged;
            found.merges |= Lanes::from(scan.merged != 0) << lane;
            found.gaps |= Lanes::from(scan.gaps) << lane;
            found.triples |= Lanes::from(scan.triples) << lane;
        }
        found
    }

    /// As [`SlideKernel::slide_slab`].
    pub fn slide(
        &self,
        kernel: &dyn SlideKernel,
        lanes: Lanes,
        reversed: bool,
        to: &mut Self,
        demands: &Demands,
    ) -> [Lanes; 2] {
        let mut open = [0; 2];
        for lane in each_lane(lanes) {
            kernel.slide(&self.lanes[lane], reversed, &mut to.lanes[lane]);
            let meets = match demands.codes[lane] {
                0 => [true; 2],
                code => kernel.survey(&to.lanes[lane], code).meets(demands.left[lane]),
            };
            open = [0, 1].map(|axis| open[axis] | Lanes::from(meets[axis]) << lane);
        }
        open
    }
}
