//! Moves small positions, a vector lane each. A vector holds the same cell of all of them, so the
//! four moves differ only in the order in which they read the cells.

use super::packing::{GROUP, Packing};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x32, u8x32};

pub const LANES: usize = 32;
/// A larger board fills most of a vector with its own columns.
pub const MAX_SIZE: usize = LANES / 2;

/// One cell of each position.
type CellLanes = [u8; LANES];

pub struct ManyAtOnce {
    size: usize,
    packing: Packing,
    before: Vec<CellLanes>,
    after: Vec<CellLanes>,
    words: Vec<[u64; LANES]>,
}

impl ManyAtOnce {
    pub fn new(size: usize, packing: Packing) -> Self {
        let cells = vec![[0; LANES]; packing.groups() * GROUP];
        let words = vec![[0; LANES]; packing.width()];
        Self { size, packing, before: cells.clone(), after: cells, words }
    }

    /// Appends the four children of each node.
    pub fn expand(&mut self, nodes: &[u64], children: &mut Vec<u64>) {
        dispatch!(Level::new(), simd => {
            for nodes in nodes.chunks(LANES * self.words.len()) {
                self.load(simd, nodes);
                let side = self.size as isize;
                // The first cell of the first line, the step between lines, and that along one.
                let up = [0, 1, side];
                let down = [side * (side - 1), 1, -side];
                let left = [0, side, 1];
                let right = [side - 1, side, -1];
                for [first, across, along] in [up, down, left, right] {
                    for start in (0..side).map(|line| first + line * across) {
                        match self.size {
                            ..=4 => self.slide::<_, 4>(simd, start, along),
                            5..=8 => self.slide::<_, 8>(simd, start, along),
                            9..=12 => self.slide::<_, 12>(simd, start, along),
                            _ => self.slide::<_, MAX_SIZE>(simd, start, along),
                        }
                    }
                    let start = children.len();
                    children.resize(start + nodes.len(), 0);
                    self.store(simd, &mut children[start..]);
                }
            }
        });
    }

    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, nodes: &[u64]) {
        let width = self.words.len();
        for (word, lanes) in self.words.iter_mut().enumerate() {
            for (lane, node) in lanes.iter_mut().zip(nodes.chunks_exact(width)) {
                *lane = node[word];
            }
        }
        for (group, cells) in self.before.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            let mut by_lane = self.packing.unpack(group, &self.words);
            by_lane.iter_mut().for_each(|word| *word = word.to_le());
            *cells = bytemuck::cast(by_lane);
            for _ in 0..GROUP.ilog2() {
                *cells = deinterleave(simd, cells);
            }
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, nodes: &mut [u64]) {
        self.words.fill([0; LANES]);
        for (group, mut cells) in self.after.as_chunks::<GROUP>().0.iter().copied().enumerate() {
            for _ in 0..GROUP.ilog2() {
                cells = interleave(simd, &cells);
            }
            let mut by_lane: [u64; LANES] = bytemuck::cast(cells);
            by_lane.iter_mut().for_each(|word| *word = u64::from_le(*word));
            self.packing.pack(group, by_lane, &mut self.words);
        }
        let width = self.words.len();
        for (word, lanes) in self.words.iter().enumerate() {
            for (&lane, node) in lanes.iter().zip(nodes.chunks_exact_mut(width)) {
                node[word] = lane;
            }
        }
    }

    /// Slides one line towards its first cell. Empty cells pad it to a length that is known when
    /// compiling, so that it stays in registers.
    #[inline(always)]
    fn slide<S: Simd, const LENGTH: usize>(&mut self, simd: S, first: isize, along: isize) {
        let size = self.size;
        let cell = |step: usize| (first + step as isize * along) as usize;
        let empty = u8x32::splat(simd, 0);
        let mut line = [empty; LENGTH];
        // A tile is held until the next one comes, and then put down, merged if they are equal.
        let mut held = u8x32::load_array_ref(simd, &self.before[cell(0)]);
        for step in 1..LENGTH {
            let next = if step < size { &self.before[cell(step)] } else { &[0; LANES] };
            let next = u8x32::load_array_ref(simd, next);
            let waits = ones(next.simd_eq(empty));
            let merges = ones(next.simd_eq(held));
            line[step - 1] = (held - merges) & !waits;
            held = (held & waits) | (next & !merges);
        }
        line[LENGTH - 1] = held;
        // From the back, each empty cell pulls all that lies behind it one step forward.
        for gap in (0..LENGTH - 1).rev() {
            let pulls = line[gap].simd_eq(empty);
            for step in 0..LENGTH - 1 {
                if step >= gap {
                    line[step] = pulls.select(line[step + 1], line[step]);
                }
            }
            line[LENGTH - 1] &= !ones(pulls);
        }
        for (step, tiles) in line.iter().enumerate() {
            if step < size {
                tiles.store_array(&mut self.after[cell(step)]);
            }
        }
    }
}

/// 255, which is also -1, in the lanes of the mask.
#[inline(always)]
fn ones<S: Simd>(mask: mask8x32<S>) -> u8x32<S> {
    mask.to_vector().bitcast()
}

/// Takes the vectors as one row of bytes, and puts those at even places before those at odd ones.
/// Three times over, that turns eight cells of each lane into all lanes of each cell.
#[inline(always)]
fn deinterleave<S: Simd>(simd: S, from: &[CellLanes; GROUP]) -> [CellLanes; GROUP] {
    let mut to = [[0; LANES]; GROUP];
    for pair in 0..GROUP / 2 {
        let (even, odd) = u8x32::load_array_ref(simd, &from[2 * pair])
            .deinterleave(u8x32::load_array_ref(simd, &from[2 * pair + 1]));
        even.store_array(&mut to[pair]);
        odd.store_array(&mut to[pair + GROUP / 2]);
    }
    to
}

/// The inverse of [`deinterleave`].
#[inline(always)]
fn interleave<S: Simd>(simd: S, from: &[CellLanes; GROUP]) -> [CellLanes; GROUP] {
    let mut to = [[0; LANES]; GROUP];
    for pair in 0..GROUP / 2 {
        let (low, high) = u8x32::load_array_ref(simd, &from[pair])
            .interleave(u8x32::load_array_ref(simd, &from[pair + GROUP / 2]));
        low.store_array(&mut to[2 * pair]);
        high.store_array(&mut to[2 * pair + 1]);
    }
    to
}
