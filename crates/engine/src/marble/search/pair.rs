//! [Large boards](super::large) with one marble of each colour.
//!
//! A node is a cell of a grid: its row is the red marble's track and the axis, and its column is the
//! blue marble's track. A whole count visits a good share of them, so their visited set becomes a
//! bitmap, which often fits the cache.

use super::large::DIRECTIONS;
use crate::marble::Board;
use crate::marble::board::{BLUE, RED};
use crate::marble::tracks::{DROP, Tracks};
use crate::search::levels::{Children, Expansion, NODES, STATES, Space, Step};
use crate::search::visited_set::{KeyShape, ones};
use crate::search::{Budget, Lease};
use fearless_simd::{Level, dispatch};

/// The end of a track, as the search's inner loop needs it.
#[derive(Clone, Copy, Default)]
struct End {
    /// The track that crosses it, or [`DROP`].
    crossing: u32,
    /// In the low bits, reasons why a state with both marbles at such ends might be met twice: it
    /// is also the first or the last cell of the crossing track; it is both ends of its own; a
    /// marble starts there. Above them, the cell.
    ///
    /// ```text
    ///   # # # # # # #     Left puts the marbles on a and b. Each is also the first cell of its
    ///   # a . # b . #     column, so Up may reach the same state from another node. Their reasons
    ///   # . . # . . #     overlap, so the state is looked up.
    ///   # c . # . . #
    ///   # # # # # # #
    /// ```
    ///
    /// With c, the last of its column, in place of a, they do not overlap. Up would move one marble
    /// and Down the other, so no other node ends there.
    reasons: u32,
}

impl End {
    /// Whether a tilt to these two ends drops a marble, or the two share a track before or after it.
    #[inline(always)]
    fn is_awkward_with(self, other: Self) -> bool {
        (self.crossing == other.crossing) | (self.crossing == DROP) | (other.crossing == DROP)
    }

    /// Whether the state after a tilt that is not awkward must be looked up.
    #[inline(always)]
    fn shares_a_reason_with(self, other: Self) -> bool {
        self.reasons & other.reasons & REASON_BITS != 0
    }
}

const REASONS: u32 = 4;
const REASON_BITS: u32 = (1 << REASONS) - 1;
/// A state's key is the red marble's cell above the blue one's.
const CELL_BITS: u32 = (Board::MAX_SIZE * Board::MAX_SIZE).ilog2();
/// The nodes whose children are gathered on the stack.
const GROUP: usize = 32;

/// The cells of the red marble and of the blue one.
type Cells = (u32, u32);

pub struct Pair {
    tracks: [Tracks; 2],
    /// At twice the track plus the axis, which is also the row of the grid.
    ends: Vec<[End; 2]>,
    /// A column that is no track. It means the red marble's track, with blue first.
    blue_first: u32,
    column_bits: u32,
    start: Cells,
    _lease: Lease,
}

fn state_key((red, blue): Cells) -> u64 {
    u64::from(red) << CELL_BITS | u64::from(blue)
}

impl Pair {
    pub fn new(board: &Board, mut lease: Lease) -> Result<Self, Budget> {
        let tracks = Tracks::of(board, &mut lease)?;
        let find =
            |marble| board.symbols().iter().position(|&cell| cell == marble).unwrap_or(0) as u32;
        let start = (find(RED), find(BLUE));
        let most = tracks[0].ends.len().max(tracks[1].ends.len());
        lease.grow(2 * most * size_of::<[End; 2]>())?;
        let mut ends = vec![[End { crossing: DROP, reasons: 0 }; 2]; 2 * most];
        for (axis, across) in [(0, &tracks[1]), (1, &tracks[0])] {
            for (track, &[first, last]) in tracks[axis].ends.iter().enumerate() {
                for (side, cell) in [first, last].into_iter().enumerate().filter(|it| it.1 != DROP)
                {
                    let crossing = across.of_cell[cell as usize];
                    let [top, bottom] = across.ends[crossing as usize];
                    let is_start = cell == start.0 || cell == start.1;
                    let reasons = [cell == top, cell == bottom, first == last, is_start];
                    let reasons =
                        reasons.into_iter().fold(cell, |bits, it| bits << 1 | u32::from(it));
                    ends[2 * track + axis][side] = End { crossing, reasons };
                }
            }
        }
        let column_bits = KeyShape::column_bits(most as u64 + 1);
        Ok(Self { tracks, ends, blue_first: most as u32, column_bits, start, _lease: lease })
    }

    #[inline(always)]
    fn node(&self, axis: usize, red: u32, blue: u32) -> u64 {
        (2 * u64::from(red) + axis as u64) << self.column_bits | u64::from(blue)
    }

    /// The axis, and the tracks of the red marble and of the blue one.
    #[inline(always)]
    fn parts(&self, node: u64) -> (usize, usize, usize) {
        let row = (node >> self.column_bits) as usize;
        (row % 2, row / 2, (node & ((1 << self.column_bits) - 1)) as usize)
    }

    fn node_of(&self, axis: usize, (red, blue): Cells) -> u64 {
        let [red_track, blue_track] =
            [red, blue].map(|cell| self.tracks[axis].of_cell[cell as usize]);
        let is_blue_first = red_track == blue_track && blue < red;
        self.node(axis, red_track, if is_blue_first { self.blue_first } else { blue_track })
    }

    /// The ends of the red marble's track and of the blue one's.
    #[inline(always)]
    fn ends_of(&self, node: u64) -> [&[End; 2]; 2] {
        let (axis, red, blue) = self.parts(node);
        let red = &self.ends[2 * red + axis];
        // Marbles on one track are given the same ends, and so the same crossing.
        [red, self.ends.get(2 * blue + axis).unwrap_or(red)]
    }

    /// The marbles' cells at one end of any node, each [`DROP`] if it drops.
    fn state_at(&self, node: u64, side: usize) -> Cells {
        let (axis, red, blue) = self.parts(node);
        let tracks = &self.tracks[axis];
        let end = tracks.ends[red][side];
        let is_blue_first = blue == self.blue_first as usize;
        if red != blue && !is_blue_first {
            (end, tracks.ends[blue][side])
        } else if end == DROP {
            (DROP, DROP)
        } else if is_blue_first == (side == 0) {
            (tracks.behind(end, side, 1), end)
        } else {
            (end, tracks.behind(end, side, 1))
        }
    }

    /// Plays both tilts of up to [`GROUP`] nodes, but for the [awkward](End::is_awkward_with) ones.
    /// Returns the mask of those, which has two bits for each node.
    #[inline(always)]
    fn tilt_plainly(&self, nodes: &[u64], with_states: bool, children: &mut Children) -> u64 {
        // The loads come first and alone, so that they overlap. The rest is vector arithmetic.
        let (mut red, mut blue) = ([[End::default(); 2]; GROUP], [[End::default(); 2]; GROUP]);
        let mut across = [[0; 2]; GROUP];
        for (at, &node) in nodes.iter().enumerate().take(GROUP) {
            let ends = self.ends_of(node);
            (red[at], blue[at]) = (*ends[0], *ends[1]);
            across[at] = [!node & 1 << self.column_bits; 2];
        }
        let (red, blue, reached) =
            (red.as_flattened(), blue.as_flattened(), across.as_flattened_mut());
        let (mut awkward, mut doubtful) = (0, 0);
        for at in 0..2 * GROUP {
            reached[at] |= self.node(0, red[at].crossing, blue[at].crossing);
            awkward |= u64::from(red[at].is_awkward_with(blue[at])) << at;
            doubtful |= u64::from(red[at].shares_a_reason_with(blue[at])) << at;
        }
        let plain = !awkward;
        match plain {
            u64::MAX => children.keys[NODES].extend_from_slice(reached),
            _ => children.keys[NODES].extend(ones(plain).map(|at| reached[at])),
        }
        if with_states {
            let key =
                |at: usize| state_key((red[at].reasons >> REASONS, blue[at].reasons >> REASONS));
            children.keys[STATES].extend(ones(plain & doubtful).map(key));
            children.unique_states += u64::from((plain & !doubtful).count_ones());
        }
        awkward & u64::MAX >> (64 - 2 * nodes.len())
    }

    /// Shows `each` any one tilt, unless it loses. The tilts are numbered two for each node.
    fn step(&self, nodes: &[u64], tilt: usize, pass: Expansion, each: &mut dyn FnMut(Step)) {
        let (from, side) = (tilt / 2, tilt % 2);
        let (node, axis) = (nodes[from], self.parts(nodes[from]).0);
        let direction = DIRECTIONS[axis][side];
        let step = Step { from, direction, nodes: &[], state: &[], is_unique: false };
        let [red, blue] = self.ends_of(node).map(|ends| ends[side]);
        match self.state_at(node, side) {
            (_, DROP) => {}
            (DROP, _) => each(step),
            state => each(Step {
                nodes: &[self.node_of(1 - axis, state)],
                state: &[state_key(state)][..usize::from(pass.with_states)],
                is_unique: !red.is_awkward_with(blue) && !red.shares_a_reason_with(blue),
                ..step
            }),
        }
    }
}

impl Space for Pair {
    fn node_shape(&self) -> KeyShape {
        KeyShape::grid(self.ends.len() as u64, u64::from(self.blue_first) + 1)
    }

    fn state_shape(&self) -> Option<KeyShape> {
        let cell_bits = self.tracks[0].of_cell.len().next_power_of_two().ilog2();
        Some(KeyShape::Short { bits: CELL_BITS + cell_bits })
    }

    fn start(&self) -> [Vec<u64>; 2] {
        [
            vec![self.node_of(0, self.start), self.node_of(1, self.start)],
            vec![state_key(self.start)],
        ]
    }

    fn expand(
        &self,
        nodes: &[u64],
        pass: Expansion,
        children: &mut Children,
    ) -> Result<(), Budget> {
        children.moves_tried += 2 * nodes.len() as u64;
        for nodes in nodes.chunks(GROUP) {
            let awkward =
                dispatch!(Level::new(), _ => self.tilt_plainly(nodes, pass.with_states, children));
            for at in ones(awkward) {
                self.step(nodes, at, pass, &mut |step| {
                    children.won |= step.nodes.is_empty();
                    children.keys[NODES].extend(step.nodes);
                    children.keys[STATES].extend(step.state);
                });
            }
        }
        Ok(())
    }

    fn steps(
        &self,
        nodes: &[u64],
        pass: Expansion,
        each: &mut dyn FnMut(Step),
    ) -> Result<(), Budget> {
        (0..2 * nodes.len()).for_each(|tilt| self.step(nodes, tilt, pass, each));
        Ok(())
    }
}
