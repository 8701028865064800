//! A position in as few bits as its board allows.
//!
//! Cells are handled eight at a time, as the bytes of a little-endian word. Each function does
//! `LANES` positions at once, whose nodes are given word by word.

use crate::tiles::Board;

/// The cells in a word of bytes.
pub const GROUP: usize = 8;

/// The board's cells, with its tiles numbered from 1 among those that can ever be on it.
///
/// Equal tiles have equal numbers. And if two can merge, their sum is the next tile that can be on
/// the board, so a merge still adds one: the moves are those of a board with these codes.
pub fn renumbered(board: &Board) -> (Vec<u8>, u8) {
    // A tile of 2^40 in each of 2^16 cells adds up to code 57.
    let mut counts = [0u32; 64];
    board.codes().iter().for_each(|&code| counts[usize::from(code)] += 1);
    let mut numbers = [0; 64];
    let mut highest = 0;
    let mut most = 0;
    for (number, count) in numbers.iter_mut().zip(counts).skip(1) {
        most = count + most / 2;
        highest += u8::from(most > 0);
        *number = highest;
    }
    (board.codes().iter().map(|&code| numbers[usize::from(code)]).collect(), highest)
}

#[derive(Clone, Copy)]
pub struct Packing {
    /// For each cell; at most 6.
    bits: usize,
    cells: usize,
}

impl Packing {
    pub fn new(cells: usize, highest: u8) -> Self {
        Self { bits: highest.max(1).ilog2() as usize + 1, cells }
    }

    pub fn node_bits(self) -> usize {
        self.cells * self.bits
    }

    /// Words in a node.
    pub fn width(self) -> usize {
        self.node_bits().div_ceil(64)
    }

    pub fn groups(self) -> usize {
        self.cells.div_ceil(GROUP)
    }

    /// Packing joins neighbours three times: cells, then pairs, then fours. For each time, the
    /// bits of the lower neighbours, the bits that those fill, and the bits between their starts.
    #[inline(always)]
    fn joins(self) -> [(u64, usize, usize); 3] {
        let join = |lowest: u64, cells: usize| {
            (lowest * ((1 << (cells * self.bits)) - 1), cells * self.bits, cells * 8)
        };
        [join(0x0001_0001_0001_0001, 1), join(0x0000_0001_0000_0001, 2), join(1, 4)]
    }

    /// Adds a group of cells to nodes that have zeros in its place.
    #[inline(always)]
    pub fn pack<const LANES: usize>(
        self,
        group: usize,
        mut cells: [u64; LANES],
        nodes: &mut [[u64; LANES]],
    ) {
        for (lower, filled, apart) in self.joins() {
            for word in &mut cells {
                *word = *word & lower | (*word & !lower) >> (apart - filled);
            }
        }
        let start = group * GROUP * self.bits;
        for (word, cells) in nodes[start / 64].iter_mut().zip(&cells) {
            *word |= cells << (start % 64);
        }
        if start % 64 + GROUP * self.bits > 64
            && let Some(words) = nodes.get_mut(start / 64 + 1)
        {
            for (word, cells) in words.iter_mut().zip(&cells) {
                *word |= cells >> (64 - start % 64);
            }
        }
    }

    #[inline(always)]
    pub fn unpack<const LANES: usize>(self, group: usize, nodes: &[[u64; LANES]]) -> [u64; LANES] {
        let start = group * GROUP * self.bits;
        let mut cells = nodes[start / 64];
        for cells in &mut cells {
            *cells >>= start % 64;
        }
        if start % 64 + GROUP * self.bits > 64
            && let Some(words) = nodes.get(start / 64 + 1)
        {
            for (cells, word) in cells.iter_mut().zip(words) {
                *cells |= word << (64 - start % 64);
            }
        }
        for (lower, filled, apart) in self.joins().into_iter().rev() {
            for word in &mut cells {
                *word = *word & lower | (*word >> filled & lower) << apart;
            }
        }
        cells
    }

    /// Appends the node of one position, whose cells are padded with zeros to whole groups.
    pub fn push_node(self, cells: &[u8], nodes: &mut Vec<u64>) {
        let start = nodes.len();
        nodes.resize(start + self.width(), 0);
        let node = nodes[start..].as_chunks_mut().0;
        for (group, &cells) in cells.as_chunks().0.iter().enumerate() {
            self.pack(group, [u64::from_le_bytes(cells)], node);
        }
    }

    pub fn read_node(self, node: &[u64], cells: &mut [u8]) {
        for (group, cells) in cells.as_chunks_mut().0.iter_mut().enumerate() {
            *cells = self.unpack::<1>(group, node.as_chunks().0)[0].to_le_bytes();
        }
    }
}
