//! A position as the kernels see it: a byte for each cell, and a vector for each row.
//!
//! Boards wider than a vector lie in strips, one after another:
//!
//! ```text
//!            columns 0..32   columns 32..64
//!   row 0    rows[0]         rows[stride]
//!   row 1    rows[1]         rows[stride + 1]
//! ```
//!
//! Cells right of `width` are 0 to the end of their strip, and so are rows from `height` to the
//! next multiple of [`ROW_GROUP`]. Whatever lies beyond is stale.

pub const LANES: usize = 32;
/// Kernels are unrolled for heights that are multiples of this.
pub const ROW_GROUP: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Row(pub [u8; LANES]);

impl AsRef<[u8]> for Row {
    #[inline(always)]
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl AsMut<[u8]> for Row {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub rows: Box<[Row]>,
    pub stride: usize,
    pub height: usize,
    pub width: usize,
}

impl Grid {
    /// An empty grid with room for `side` rows and columns.
    pub fn with_room(side: usize) -> Self {
        let stride = side.next_multiple_of(LANES).max(LANES);
        let rows = vec![Row::default(); stride * stride / LANES].into();
        Self { rows, stride, height: 0, width: 0 }
    }

    /// The bytes that such a grid takes.
    pub fn bytes(side: usize) -> usize {
        side.next_multiple_of(LANES).max(LANES).pow(2) + 4 * size_of::<Self>()
    }

    pub fn from_codes(size: usize, codes: &[u8]) -> Self {
        let mut grid = Self::with_room(size);
        grid.load(size, codes.chunks(size));
        grid
    }

    /// Takes on a whole board, row by row.
    #[inline]
    pub fn load<'a>(&mut self, size: usize, rows: impl Iterator<Item = &'a [u8]>) {
        self.clear(size, size);
        for (row, line) in rows.take(size).enumerate() {
            for (strip, cells) in line.chunks(LANES).enumerate() {
                self.rows[strip * self.stride + row].0[..cells.len()].copy_from_slice(cells);
            }
        }
    }

    /// Becomes an empty grid of this shape.
    pub fn clear(&mut self, height: usize, width: usize) {
        self.height = height;
        self.width = width;
        for strip in 0..self.strips() {
            self.rows[strip * self.stride..][..height.next_multiple_of(ROW_GROUP)]
                .fill(Row::default());
        }
    }

    #[inline]
    pub fn strips(&self) -> usize {
        self.width.div_ceil(LANES)
    }

    #[inline]
    pub fn strip(&self, strip: usize) -> &[Row] {
        &self.rows[strip * self.stride..][..self.height]
    }

    #[inline]
    pub fn get(&self, row: usize, col: usize) -> u8 {
        self.rows[col / LANES * self.stride + row].0[col % LANES]
    }

    #[inline]
    pub fn set(&mut self, row: usize, col: usize, code: u8) {
        self.rows[col / LANES * self.stride + row].0[col % LANES] = code;
    }

    /// The sum of `worth` over the cells.
    #[inline]
    pub fn sum(&self, worth: impl Fn(u8) -> u64) -> u64 {
        let strip_sum = |strip: usize| {
            let lanes = LANES.min(self.width - strip * LANES);
            let row_sum = |row: &Row| row.0[..lanes].iter().map(|&code| worth(code)).sum::<u64>();
            self.strip(strip).iter().map(row_sum).sum::<u64>()
        };
        (0..self.strips()).map(strip_sum).sum()
    }

    /// The shape and the cells without padding: equal keys mean equal grids.
    #[inline]
    pub fn key<'a>(&self, buffer: &'a mut Vec<u64>) -> &'a [u64] {
        let words = (4 + self.height * self.width).div_ceil(8);
        if buffer.len() < words + LANES / 8 {
            buffer.resize(words + LANES / 8, 0);
        }
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(buffer);
        bytes[..4].copy_from_slice(&((self.height << 16 | self.width) as u32).to_le_bytes());
        let mut at = 4;
        for strip in 0..self.strips() {
            let lanes = LANES.min(self.width - strip * LANES);
            for row in self.strip(strip) {
                bytes[at..at + LANES].copy_from_slice(&row.0);
                at += lanes;
            }
        }
        bytes[at..at + 8].fill(0);
        &buffer[..words]
    }
}
