//! The twin of the vector kernel, one cell at a time.

use super::{Batch, BatchScan, Demand, Grid, Kernel, LANES, Lanes, SURVEY_REACH, Scan, Survey};
use crate::tiles::search::grid::Row;

pub struct Scalar;

fn scan_column(rows: &[Row], lane: usize, scan: &mut Scan) {
    let mut last = 0;
    let mut run = 0;
    let mut tiles = 0;
    for (row, code) in rows.iter().map(|row| row.0[lane]).enumerate().filter(|&(_, code)| code != 0)
    {
        run = if code == last { run + 1 } else { 1 };
        scan.merged = scan.merged.max(if run > 1 { code + 1 } else { 0 });
        scan.triples |= run > 2;
        scan.gaps |= tiles < row;
        last = code;
        tiles = tiles + 1;
    }
}

/// Slides one lane into an empty one, and returns its length.
fn slide_column(source: &[Row], lane: usize, reversed: bool, target: &mut [Row]) -> usize {
    let mut placed = 0;
    let mut unmerged = 0;
    for step in 0..source.len() {
        let code = source[if reversed { source.len() - 1 - step } else { step }].0[lane];
        if code != 0 && code == unmerged {
            target[placed - 1].0[lane] = code + 1;
            unmerged = 0;
        } else if code != 0 {
            target[placed].0[lane] = code;
            placed = placed + 1;
            unmerged = code;
        }
    }
    placed
}

/// Surveys the next column. `latest` has the latest tile of each row.
fn survey_column(rows: &[Row], lane: usize, code: u8, latest: &mut [u8], survey: &mut Survey) {
    let mut above = 0;
    for (cell, latest) in rows.iter().map(|row| row.0[lane]).zip(latest) {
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

impl Kernel for Scalar {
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

    fn scan_batch(&self, batch: &Batch) -> BatchScan {
        let mut all = BatchScan::default();
        for lane in 0..LANES {
            let mut scan = Scan::default();
            batch.columns().for_each(|(_, column)| scan_column(column, lane, &mut scan));
            all.merged = all.merged.max(scan.merged);
            all.merges |= Lanes::from(scan.merged != 0) << lane;
            all.gaps |= Lanes::from(scan.gaps) << lane;
            all.triples |= Lanes::from(scan.triples) << lane;
        }
        all
    }

    fn slide_batch(
        &self,
        from: &Batch,
        reversed: bool,
        to: &mut Batch,
        demand: Demand,
    ) -> [Lanes; 2] {
        to.heights.fill(0);
        for (col, source) in from.columns() {
            let target = to.column_mut(col, source.len());
            target.fill(Row::default());
            let lengths = (0..LANES).map(|lane| slide_column(source, lane, reversed, target));
            to.heights[col] = lengths.max().unwrap_or(0) as u8;
        }
        let mut passing = [0; 2];
        for lane in 0..LANES {
            let mut survey = Survey::default();
            let mut latest = [0; 256];
            to.columns().for_each(|(_, column)| {
                survey_column(column, lane, demand.code, &mut latest, &mut survey)
            });
            for (lanes, pairs) in passing.iter_mut().zip([survey.column_pairs, survey.row_pairs]) {
                *lanes |= Lanes::from(survey.weight + pairs >= demand.weight.into()) << lane;
            }
        }
        passing
    }

    fn gather(&self, from: &Batch, picks: &[u8; LANES], to: &mut Batch) {
        for (col, source) in from.columns() {
            for (lane, &pick) in
                picks.iter().enumerate().filter(|(_, pick)| usize::from(**pick) < LANES)
            {
                for (target, source) in to.column_mut(col, source.len()).iter_mut().zip(source) {
                    target.0[lane] = source.0[usize::from(pick)];
                }
            }
            to.heights[col] = to.heights[col].max(from.heights[col]);
        }
    }
}
