//! The twin of the vector kernel, one cell at a time.

use super::{Grid, Kernel, SURVEY_REACH, Scan, Survey};

pub struct Scalar;

impl Kernel for Scalar {
    fn name(&self) -> &'static str {
        "scalar"
    }

    fn scan(&self, grid: &Grid) -> Scan {
        let mut scan = Scan::default();
        for col in 0..grid.width {
            let (mut last, mut run, mut tiles) = (0, 0, 0);
            for row in 0..grid.height {
                let code = grid.get(row, col);
                if code != 0 {
                    run = if code == last { run + 1 } else { 1 };
                    scan.merged = scan.merged.max(if run > 1 { code + 1 } else { 0 });
                    scan.triples |= run > 2;
                    scan.gaps |= tiles < row;
                    (last, tiles) = (code, tiles + 1);
                }
            }
        }
        scan
    }

    fn slide(&self, from: &Grid, reversed: bool, to: &mut Grid) {
        to.clear(from.height, from.width);
        to.height = 0;
        for col in 0..from.width {
            let (mut placed, mut unmerged) = (0, 0);
            for step in 0..from.height {
                let code = from.get(if reversed { from.height - 1 - step } else { step }, col);
                if code != 0 && code == unmerged {
                    to.set(placed - 1, col, code + 1);
                    unmerged = 0;
                } else if code != 0 {
                    to.set(placed, col, code);
                    (placed, unmerged) = (placed + 1, code);
                }
            }
            to.height = to.height.max(placed);
        }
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
        for row in 0..grid.height {
            let mut last = 0;
            for col in 0..grid.width {
                let cell = grid.get(row, col);
                if cell > code {
                    survey.weight += 1 << (cell - code - 1).min(SURVEY_REACH - 1);
                } else if cell == code {
                    survey.row_pairs += u32::from(last == code);
                    survey.column_pairs += u32::from(row > 0 && grid.get(row - 1, col) == code);
                }
                last = if cell == 0 { last } else { cell };
            }
        }
        Survey { weight: survey.weight.min(128), ..survey }
    }
}
