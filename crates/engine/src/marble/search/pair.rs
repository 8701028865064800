//! [Large boards](super::large) with one marble of each colour.
//!
//! A node is a cell of a grid: its row is the red marble's track and the axis, and its column is the
//! blue marble's track. A whole count visits a good share of them, so their visited set becomes a
//! bitmap. Where a tilt takes the red marble seldom depends on the blue one, so a run of nodes in
//! one row has a run of children on each side.

use crate::marble::Board;
use crate::marble::board::{BLUE, RED};
use crate::marble::tracks::{BY_SIDE, DROP, Tracks};
use crate::search::levels::{Children, Expansion, NODES, STATES, Space, Step};
use crate::search::visited_set::{KeyShape, ones};
use crate::search::{Budget, Lease};
use fearless_simd::{Level, dispatch};

/// The end of a track, as the search's inner loop needs it.
///
/// The high bits are the row of the track that crosses it, and the low bits are flags. Four of those are reasons
/// why a state with both marbles at such ends might be met twice: it is also the first or the last
/// cell of the crossing track; it is both ends of its own; a marble starts there.
///
/// ```text
///   # # # # # # #     Left puts the marbles on a and b. Each is also the first cell of its
///   # a . # b . #     column, so Up may reach the same state from another node. Their reasons
///   # . . # . . #     overlap, so the state is looked up.
///   # c . # . . #
///   # # # # # # #
/// ```
///
/// With c, the last of its column, in place of a, they do not overlap. Up would move one marble and
/// Down the other, so no other node ends there.
#[derive(Clone, Copy)]
struct End(u32);

impl End {
    const REASONS: u32 = 0b1111;
    /// A hole, or the end of a track that does not exist.
    const NO_CELL: Self = Self(0b1_0000);
    const FLAG_BITS: u32 = 5;

    fn new(crossing: u32, reasons: [bool; 4]) -> Self {
        let reasons = reasons.into_iter().fold(0, |bits, it| bits << 1 | u32::from(it));
        Self(crossing << Self::FLAG_BITS | reasons)
    }

    #[inline(always)]
    fn crossing(self) -> u32 {
        self.0 >> Self::FLAG_BITS
    }

    /// Whether a tilt to these two ends drops a marble, or the two share a track before or after it.
    #[inline(always)]
    fn is_awkward_with(self, other: Self) -> bool {
        (self.crossing() == other.crossing()) | ((self.0 | other.0) & Self::NO_CELL.0 != 0)
    }

    /// Whether the state after a tilt that is not awkward must be looked up.
    #[inline(always)]
    fn shares_a_reason_with(self, other: Self) -> bool {
        self.0 & other.0 & Self::REASONS != 0
    }
}

/// Both ends of a track, in one word so that one load gets them.
#[derive(Clone, Copy)]
struct Ends(u64);

impl Ends {
    const NONE: Self = Self::new([End::NO_CELL; 2]);

    const fn new([first, last]: [End; 2]) -> Self {
        Self((last.0 as u64) << 32 | first.0 as u64)
    }

    #[inline(always)]
    fn at(self, side: usize) -> End {
        End((self.0 >> (32 * side)) as u32)
    }
}

/// A state's key is the red marble's cell above the blue one's.
const CELL_BITS: u32 = (Board::MAX_SIZE * Board::MAX_SIZE).ilog2();
/// The nodes that are tilted at once: one for each bit of a mask.
const GROUP: usize = 64;
/// So many groups are tilted to one side before the other, which keeps their runs whole.
const GROUPS: usize = 8;

/// The cells of the red marble and of the blue one.
type Cells = (u32, u32);

/// The ends of the marbles' tracks in some nodes.
#[derive(Clone, Copy)]
struct Group {
    red: [Ends; GROUP],
    blue: [Ends; GROUP],
}

pub struct Pair {
    tracks: [Tracks; 2],
    /// At twice the track plus the axis, which is also the row of the grid.
    ends: Vec<Ends>,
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
        let find =
            |marble| board.symbols().iter().position(|&cell| cell == marble).unwrap_or(0) as u32;
        let start = (find(RED), find(BLUE));
        let tracks = Tracks::of(board, &mut lease)?;
        let most = tracks[0].ends.len().max(tracks[1].ends.len());
        lease.grow(2 * (most + 1) * size_of::<Ends>())?;
        let mut ends = vec![Ends::NONE; 2 * (most + 1)];
        for (axis, across) in [(0, &tracks[1]), (1, &tracks[0])] {
            for (track, &[first, last]) in tracks[axis].ends.iter().enumerate() {
                ends[2 * track + axis] = Ends::new([first, last].map(|cell| {
                    if cell == DROP {
                        return End::NO_CELL;
                    }
                    let crossing = across.of_cell[cell as usize];
                    let [top, bottom] = across.ends[crossing as usize];
                    let is_start = cell == start.0 || cell == start.1;
                    End::new(
                        2 * crossing + 1 - axis as u32,
                        [cell == top, cell == bottom, first == last, is_start],
                    )
                }));
            }
        }
        let column_bits = KeyShape::column_bits(most as u32 + 1);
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
    fn ends_of(&self, node: u64) -> (Ends, Ends) {
        let (axis, red, blue) = self.parts(node);
        (self.ends[2 * red + axis], self.ends[2 * blue + axis])
    }

    /// The marbles' cells at one end of any node, each [`DROP`] if it drops.
    #[inline(always)]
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

    /// The loads come first and alone, so that they overlap. The rest is vector arithmetic.
    #[inline(always)]
    fn load(&self, nodes: &[u64], group: &mut Group) {
        let (ends, column_bits) = (&self.ends[..], self.column_bits);
        for ((&node, red), blue) in nodes.iter().zip(&mut group.red).zip(&mut group.blue) {
            let (row, column) =
                ((node >> column_bits) as usize, (node & ((1 << column_bits) - 1)) as usize);
            (*red, *blue) = (ends[row], ends[2 * column + row % 2]);
        }
    }

    /// Tilts a group's nodes to one side, but for the [awkward](End::is_awkward_with) ones. Returns
    /// the mask of those.
    #[inline(always)]
    fn tilt_plainly(
        &self,
        nodes: &[u64],
        group: &Group,
        side: usize,
        with_states: bool,
        children: &mut Children,
    ) -> u64 {
        let (mut reached, mut awkward, mut doubtful) = ([0; GROUP], 0, 0);
        for (at, reached) in reached.iter_mut().enumerate() {
            let (red, blue) = (group.red[at].at(side), group.blue[at].at(side));
            *reached =
                u64::from(red.crossing()) << self.column_bits | u64::from(blue.crossing() / 2);
            awkward |= u64::from(red.is_awkward_with(blue)) << at;
            doubtful |= u64::from(red.shares_a_reason_with(blue)) << at;
        }
        let all = u64::MAX >> (GROUP - nodes.len());
        let plain = all & !awkward;
        match plain == all {
            true => children.keys[NODES].extend_from_slice(&reached[..nodes.len()]),
            false => children.keys[NODES].extend(ones(plain).map(|at| reached[at % GROUP])),
        }
        if with_states {
            for at in ones(plain & doubtful) {
                children.keys[STATES].push(state_key(self.state_at(nodes[at], side)));
            }
            children.unique_states += u64::from((plain & !doubtful).count_ones());
        }
        all & awkward
    }

    #[inline(always)]
    fn expand_groups(&self, nodes: &[u64], pass: Expansion, children: &mut Children) {
        let empty = Group { red: [Ends::NONE; GROUP], blue: [Ends::NONE; GROUP] };
        let mut groups = vec![empty; nodes.len().div_ceil(GROUP).min(GROUPS)];
        for nodes in nodes.chunks(GROUP * GROUPS) {
            for (nodes, group) in nodes.chunks(GROUP).zip(&mut groups) {
                self.load(nodes, group);
            }
            for side in 0..2 {
                for (nodes, group) in nodes.chunks(GROUP).zip(&groups) {
                    for at in
                        ones(self.tilt_plainly(nodes, group, side, pass.with_states, children))
                    {
                        self.step(nodes, at, side, pass, &mut |step| {
                            children.won |= step.nodes.is_empty();
                            children.keys[NODES].extend(step.nodes);
                            children.keys[STATES].extend(step.state);
                        });
                    }
                }
            }
        }
    }

    /// Shows `each` any one tilt, unless it loses.
    fn step(
        &self,
        nodes: &[u64],
        from: usize,
        side: usize,
        pass: Expansion,
        each: &mut dyn FnMut(Step),
    ) {
        let (node, axis) = (nodes[from], self.parts(nodes[from]).0);
        let choice = BY_SIDE[axis][side] as usize;
        let step = Step { from, choice, nodes: &[], state: &[], is_unique: false };
        let (red, blue) = self.ends_of(node);
        let (red, blue) = (red.at(side), blue.at(side));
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
        KeyShape::grid(2 * self.blue_first, self.blue_first + 1)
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
        dispatch!(Level::new(), _ => self.expand_groups(nodes, pass, children));
        Ok(())
    }

    fn steps(
        &self,
        nodes: &[u64],
        pass: Expansion,
        each: &mut dyn FnMut(Step),
    ) -> Result<(), Budget> {
        for from in 0..nodes.len() {
            (0..2).for_each(|side| self.step(nodes, from, side, pass, each));
        }
        Ok(())
    }
}
