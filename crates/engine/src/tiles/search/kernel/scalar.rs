//! The twin of the vector kernel, one cell at a time.

use super::operations::{Demand, LaneScan, Picks, SURVEY_REACH, Scan, SlideKernel, Survey};
use crate::tiles::search::grid::{Grid, LANES};
use crate::tiles::search::slab::{ANY, Lanes, MAX_SIDE, Slab};

/// Its slabs have one lane.
type Cell = [u8; 1];

pub struct Scalar;

fn scan_column(rows: &[impl AsRef<[u8]>], lane: usize, scan: &mut Scan) {
    let mut last = 0;
    let mut run = 0;
    let tiles =
        rows.iter().map(|row| row.as_ref()[lane]).enumerate().filter(|&(_, code)| code != 0);
    for (tiles_above, (row, code)) in tiles.enumerate() {
        run = if code == last { run + 1 } else { 1 };
        scan.merged = scan.merged.max(if run > 1 { code + 1 } else { 0 });
        scan.triples |= run > 2;
        scan.gaps |= tiles_above < row;
        last = code;
    }
}

/// Slides one lane into an empty one, and returns its length.
fn slide_column(
    source: &[impl AsRef<[u8]>],
    lane: usize,
    reversed: bool,
    target: &mut [impl AsMut<[u8]>],
) -> usize {
    let mut placed = 0;
    let mut unmerged = 0;
    for step in 0..source.len() {
        let code = source[if reversed { source.len() - 1 - step } else { step }].as_ref()[lane];
        if code != 0 && code == unmerged {
            target[placed - 1].as_mut()[lane] = code + 1;
            unmerged = 0;
        } else if code != 0 {
            target[placed].as_mut()[lane] = code;
            placed += 1;
            unmerged = code;
        }
    }
    placed
}

/// Surveys the next column. `latest` has the latest tile of each row.
fn survey_column(
    rows: &[impl AsRef<[u8]>],
    lane: usize,
    code: u8,
    latest: &mut [u8],
    survey: &mut Survey,
) {
    let mut above = 0;
    for (cell, latest) in rows.iter().map(|row| row.as_ref()[lane]).zip(latest) {
        if cell > code {
            survey.weight =
                (survey.weight + (1 << (cell - code - 1).min(SURVEY_REACH - 1))).min(128);
        } else if cell == code {
            survey.row_pairs += u32::from(*latest == code);
            survey.column_pairs += u32::from(above == code);
        }
        above = cell;
        *latest = if cell == 0 { *latest } else { cell };
    }
}

impl SlideKernel for Scalar {
    fn name(&self) -> &'static str {
        "scalar"
    }

    fn scan(&self, grid: &Grid) -> Scan {
        let mut scan = Scan::default();
        (0..grid.width)
            .for_each(|col| scan_column(grid.strip(col / LANES), col % LANES, &mut scan));
        scan
    }

    fn slide(&self, from: &Grid, reversed: bool, to: &mut Grid) {
        to.clear(from.height, from.width);
        let column = |col| {
            slide_column(
                from.strip(col / LANES),
                col % LANES,
                reversed,
                &mut to.rows[col / LANES * to.stride..],
            )
        };
        to.height = (0..from.width).map(column).max().unwrap_or(0);
    }

    fn transpose(&self, from: &Grid, to: &mut Grid) {
        to.clear(from.width, from.height);
        for row in 0..from.height {
            for col in 0..from.width {
                to.set(col, row, from.get(row, col));
            }
        }
    }

    fn survey(&self, grid: &Grid, code: u8) -> Survey {
        let mut survey = Survey::default();
        let mut latest = [0; 256];
        (0..grid.width).for_each(|col| {
            survey_column(grid.strip(col / LANES), col % LANES, code, &mut latest, &mut survey)
        });
        survey
    }

    fn slab_lanes(&self) -> usize {
        size_of::<Cell>()
    }

    fn scan_slab(&self, slab: &Slab, merged: &mut [u8]) -> LaneScan {
        let slab = slab.columns::<Cell, ANY>();
        let mut scan = Scan::default();
        (0..slab.side()).for_each(|col| scan_column(slab.column(col), 0, &mut scan));
        merged[0] = scan.merged;
        LaneScan {
            merges: Lanes::from(scan.merged != 0),
            gaps: Lanes::from(scan.gaps),
            triples: Lanes::from(scan.triples),
        }
    }

    fn slide_slab(&self, from: &Slab, reversed: bool, to: &mut Slab, demand: Demand) -> [Lanes; 2] {
        let from = from.columns::<Cell, ANY>();
        let mut to = to.columns_mut::<Cell, ANY>();
        let code = demand.codes[0];
        let mut survey = Survey::default();
        let mut latest = [0; MAX_SIDE];
        for col in 0..from.side() {
            let source = from.column(col);
            to.overwrite(col, source.len(), |target| {
                target.fill([0]);
                slide_column(source, 0, reversed, target)
            });
            survey_column(to.column(col), 0, code, &mut latest, &mut survey);
        }
        if code == 0 { [1; 2] } else { survey.meets(demand.left[0]).map(Lanes::from) }
    }

    fn gather(&self, from: &Slab, picks: Picks, to: &mut Slab) {
        if picks.sources[0] == picks.first {
            let from = from.columns::<Cell, ANY>();
            let mut to = to.columns_mut::<Cell, ANY>();
            for col in 0..from.side() {
                let source = from.column(col);
                to.column_mut(col, source.len()).copy_from_slice(source);
            }
            to.cover(&from);
        }
    }

    fn transpose_slab(&self, slab: &mut Slab) {
        slab.columns_mut::<Cell, ANY>().transpose();
    }

    fn clear_slab(&self, slab: &mut Slab) {
        slab.columns_mut::<Cell, ANY>().clear();
    }
}
