//! [Large boards](super::large) with any number of marbles.
//!
//! A state that a tilt leads to is an end of a node, and may be one of several. Its key names the
//! first of them: along the columns before the rows, and on the low side before the high one.

mod lanes;
mod packing;
mod tilts;

use crate::marble::Board;
use crate::marble::tracks::BY_SIDE;
use crate::search::levels::{Children, Expansion, NODES, STATES, Space, Step};
use crate::search::visited_set::{KeyShape, ones};
use crate::search::{Budget, Lease};
use fearless_simd::{Level, dispatch};
use lanes::LANES;
use tilts::{Tilted, Tilter};

pub struct Crowd(Tilter);

impl Crowd {
    pub fn new(board: &Board, lease: Lease) -> Result<Self, Budget> {
        Tilter::new(board, lease).map(Self)
    }
}

/// Appends the keys in some lanes.
#[inline(always)]
fn append(keys: &mut Vec<u64>, words: &[[u64; LANES]], lanes: u64) {
    match words {
        [only] if lanes == (1 << LANES) - 1 => keys.extend_from_slice(only),
        [only] => keys.extend(ones(lanes).map(|lane| only[lane % LANES])),
        _ => ones(lanes).for_each(|lane| keys.extend(words.iter().map(|word| word[lane]))),
    }
}

impl Tilted<'_> {
    /// The lanes whose state no other tilt leads to. The start might be among the first states.
    #[inline(always)]
    fn unique(&self, pass: Expansion) -> u64 {
        let [low, high] = self.is_piled_across;
        if pass.is_first {
            0
        } else {
            self.playing & !(self.incomplete | self.is_tight | low | high)
        }
    }

    #[inline(always)]
    fn append_state(&self, lane: usize, keys: &mut Vec<u64>) {
        let [low, high] = self.is_piled_across.map(|mask| mask >> lane & 1);
        let crosses_along_columns = self.crossing[0][lane] & 1 == 0;
        let (node, side) = match crosses_along_columns && low | high == 1 {
            true => (self.crossing, 1 - low),
            false => (self.parallel, self.side as u64 & !(self.is_tight >> lane)),
        };
        keys.push(node[0][lane] << 1 | side);
        keys.extend(node[1..].iter().map(|word| word[lane]));
    }
}

impl Space for Crowd {
    fn node_shape(&self) -> KeyShape {
        self.0.packing.shape(1)
    }

    fn state_shape(&self) -> Option<KeyShape> {
        Some(self.0.packing.shape(2))
    }

    fn start(&self) -> [Vec<u64>; 2] {
        let [mut nodes, mut state] = [Vec::new(), Vec::new()];
        for (marbles, axis) in self.0.start.iter().zip(0..) {
            let marbles = Vec::from_iter(marbles.iter().map(|&marble| [marble; LANES]));
            let mut node = vec![[0; LANES]; self.0.packing.width()];
            self.0.packing.pack(&marbles, &[axis; LANES], &mut node);
            append(&mut nodes, &node, 1);
            let is_piled = dispatch!(Level::new(), simd => tilts::is_piled(simd, &marbles));
            if let Some(side) =
                is_piled.iter().position(|mask| mask & 1 == 1).filter(|_| state.is_empty())
            {
                append(&mut state, &node, 1);
                state[0] = state[0] << 1 | side as u64;
            }
        }
        [nodes, state]
    }

    fn expand(
        &self,
        nodes: &[u64],
        pass: Expansion,
        children: &mut Children,
    ) -> Result<(), Budget> {
        let width = self.0.packing.width();
        let buffers = &mut self.0.buffers();
        children.moves_tried += 2 * (nodes.len() / width) as u64;
        dispatch!(Level::new(), simd => {
            for nodes in nodes.chunks(LANES * width) {
                self.0.tilt(simd, nodes, buffers, #[inline(always)] |tilted| {
                    children.won |= tilted.won != 0;
                    append(&mut children.keys[NODES], tilted.crossing, tilted.playing);
                    append(&mut children.keys[NODES], tilted.parallel, tilted.dropped);
                    if pass.with_states {
                        let unique = tilted.unique(pass);
                        children.unique_states += u64::from(unique.count_ones());
                        for lane in ones(tilted.playing & !unique) {
                            tilted.append_state(lane, &mut children.keys[STATES]);
                        }
                    }
                });
            }
        });
        Ok(())
    }

    fn steps(
        &self,
        nodes: &[u64],
        pass: Expansion,
        each: &mut dyn FnMut(Step),
    ) -> Result<(), Budget> {
        let width = self.0.packing.width();
        let buffers = &mut self.0.buffers();
        let [mut reached, mut state] = [Vec::new(), Vec::new()];
        for (group, nodes) in nodes.chunks(LANES * width).enumerate() {
            let show = &mut |tilted: &Tilted| {
                for lane in ones(tilted.won | tilted.playing) {
                    reached.clear();
                    state.clear();
                    append(&mut reached, tilted.crossing, tilted.playing & 1 << lane);
                    append(&mut reached, tilted.parallel, tilted.dropped & 1 << lane);
                    if pass.with_states && !reached.is_empty() {
                        tilted.append_state(lane, &mut state);
                    }
                    each(Step {
                        from: group * LANES + lane,
                        choice: BY_SIDE[(nodes[lane * width] & 1) as usize][tilted.side] as usize,
                        nodes: &reached,
                        state: &state,
                        is_unique: tilted.unique(pass) >> lane & 1 == 1,
                    });
                }
            };
            dispatch!(Level::new(), simd => self.0.tilt(simd, nodes, buffers, show));
        }
        Ok(())
    }
}
