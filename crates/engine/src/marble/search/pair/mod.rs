//! Large boards with one marble of each colour.
//!
//! What the two tilts of an axis do depends only on the marbles' [tracks](crate::marble::tracks) along it,
//! and on their order if they share one. So a node is not a state but such a pair of tracks, and
//! it stands for the two states at its ends:
//!
//! ```text
//!   row tracks ──L──► state ──► its column tracks ──U──► state ──► its row tracks …
//!              └─R──► state ──► …                 └─D──► …
//! ```
//!
//! The axes alternate, since another tilt along the same one stays within the node. There are far
//! fewer tracks than cells, so one bit for every possible node usually fits the cache.

mod repeats;

use super::numbers::Numbers;
use crate::marble::Board;
use crate::marble::board::{BLUE, RED};
use crate::marble::tracks::{DROP, Tracks};
use crate::search::Context;
use crate::search::levels::{BANDS, Expander, Expansion, Space, SpaceWithGoal, Step};
use crate::search::visited_set::{BitWords, Candidates, Marking, VisitedSet, ones};
use crate::search::{Budget, Lease};
use crate::{Depth, Direction};
use repeats::{Doubtful, Repeats};

/// The axis, the red marble's track and the blue one's. A blue "track" one past the last means
/// the red one's track, with blue first.
#[derive(Clone, Copy)]
struct Node(u64);

impl Node {
    #[inline]
    fn new(axis: usize, red: u32, blue: u32) -> Self {
        Self((axis as u64) << 63 | u64::from(red) << 32 | u64::from(blue))
    }

    #[inline]
    fn parts(self) -> (usize, usize, usize) {
        ((self.0 >> 63) as usize, (self.0 << 1 >> 33) as usize, self.0 as u32 as usize)
    }
}

/// The end of a track, as the search's inner loop needs it.
#[derive(Clone, Copy)]
struct End {
    /// The track that crosses it, or [`DROP`].
    crossing: u32,
    /// In the low bits, reasons why a state with both marbles at such ends might be met twice: it
    /// is also the first or the last cell of the crossing track; it is both ends of its own; a
    /// marble starts there. Above them, its number among the cells with a reason, from 1.
    ///
    /// ```text
    ///   # # # # # # #     Left puts the marbles on a and b. Each is also the first cell of its
    ///   # a . # b . #     column, so Up may reach the same state from another node. Their ends
    ///   # . . # . . #     have `twice` = 1 << 4 | 0b1000 and 2 << 4 | 0b1000, if those are their
    ///   # c . # . . #     numbers. The reasons overlap, so the pair (1, 2) is looked up.
    ///   # # # # # # #
    /// ```
    ///
    /// With c (0b0100, the last of its column) in place of a, they do not overlap. Up would move
    /// one marble and Down the other, so no other node ends there: it counts with no look-up.
    twice: u32,
}

const REASONS: u32 = 4;
const REASON_BITS: u32 = (1 << REASONS) - 1;
/// The nodes whose children are gathered on the stack.
const GROUP: usize = 64;

/// How the nodes of an axis are numbered.
#[derive(Clone, Copy)]
struct Numbering {
    first: u64,
    /// The numbers for each red track. They fill whole words of bits, so no two bands share one.
    per_red: u64,
}

pub struct Pair {
    tracks: [Tracks; 2],
    ends: [Vec<[End; 2]>; 2],
    start: (u32, u32),
    numbering: [Numbering; 2],
    /// In units of 2^-32.
    bands_per_track: [u64; 2],
    seen: Numbers,
    repeats: Option<Repeats>,
    _lease: Lease,
}

impl Pair {
    pub fn new(board: &Board, context: &Context, counting: bool) -> Result<Self, Budget> {
        let mut lease = context.lease();
        let tracks = Tracks::of(board, &mut lease)?;
        let find =
            |marble| board.symbols().iter().position(|&cell| cell == marble).unwrap_or(0) as u32;
        let start = (find(RED), find(BLUE));
        let columns = tracks[0].ends.len();
        let rows = tracks[1].ends.len();
        lease.grow(
            (columns + rows) * size_of::<[End; 2]>() + board.symbols().len() * size_of::<u32>(),
        )?;

        let mut number = vec![0; board.symbols().len()];
        let mut numbered = 0;
        let ends = [0, 1].map(|axis| {
            let across = &tracks[1 - axis];
            let mut describe = |cell: u32, [first, last]: [u32; 2]| {
                let Some(&crossing) = across.of_cell.get(cell as usize) else {
                    return End { crossing: DROP, twice: 0 };
                };
                let [top, bottom] = across.ends[crossing as usize];
                let reasons = [
                    cell == top,
                    cell == bottom,
                    first == last,
                    cell == start.0 || cell == start.1,
                ];
                let reasons =
                    reasons.into_iter().fold(0, |bits, reason| bits << 1 | u32::from(reason));
                if reasons != 0 && number[cell as usize] == 0 {
                    numbered += 1;
                    number[cell as usize] = numbered;
                }
                End { crossing, twice: number[cell as usize] << REASONS | reasons }
            };
            tracks[axis].ends.iter().map(|&ends| ends.map(|cell| describe(cell, ends))).collect()
        });

        let columns = columns as u64;
        let rows = rows as u64;
        let numbered = u64::from(numbered) + 1;
        let per_red = [columns, rows].map(|tracks| (tracks + 1).next_multiple_of(64));
        let numbering = [
            Numbering { first: 0, per_red: per_red[0] },
            Numbering { first: columns * per_red[0], per_red: per_red[1] },
        ];
        let bands_per_track = [columns, rows].map(|tracks| ((BANDS as u64) << 32) / tracks);
        let seen = Numbers::below(numbering[1].first + rows * per_red[1], context)?;
        let repeats = counting.then(|| Repeats::new(number, numbered, context)).transpose()?;
        Ok(Self { tracks, ends, start, numbering, bands_per_track, seen, repeats, _lease: lease })
    }

    fn node_of(&self, axis: usize, (red, blue): (u32, u32)) -> Node {
        let tracks = &self.tracks[axis];
        let red_track = tracks.of_cell[red as usize];
        let blue_track = tracks.of_cell[blue as usize];
        let blue_first = red_track == blue_track && blue < red;
        Node::new(axis, red_track, if blue_first { tracks.ends.len() as u32 } else { blue_track })
    }

    /// The marbles' cells at one end of a node, each [`DROP`] if it drops.
    fn state_at(&self, node: Node, side: usize) -> (u32, u32) {
        let (axis, red, blue) = node.parts();
        let tracks = &self.tracks[axis];
        let end = tracks.ends[red][side];
        let blue_first = blue == tracks.ends.len();
        if red != blue && !blue_first {
            (end, tracks.ends[blue][side])
        } else if end == DROP {
            (DROP, DROP)
        } else if blue_first == (side == 0) {
            (tracks.behind(end, side, 1), end)
        } else {
            (end, tracks.behind(end, side, 1))
        }
    }

    fn root_nodes(&self) -> [u64; 2] {
        [0, 1].map(|axis| self.node_of(axis, self.start).0)
    }

    /// Plays both tilts of up to [`GROUP`] nodes, and returns the mask of those that it left out:
    /// where a marble drops, or the two share a track before or after.
    fn tilt_plainly(
        &self,
        nodes: &[u64],
        children: &mut Candidates,
        doubtful: &mut Candidates,
    ) -> Result<u64, Budget> {
        let bits = self.seen.bits();
        let mut awkward = 0;
        let mut plain = [[0; 2]; GROUP];
        let mut twice = [[[0; 2]; 2]; GROUP];
        let mut count = 0;
        for (at, &node) in nodes.iter().enumerate() {
            let (axis, red, blue) = Node(node).parts();
            let red = &self.ends[axis][red];
            // Marbles on one track are given the same ends, and so the same crossing.
            let blue = self.ends[axis].get(blue).unwrap_or(red);
            let is_awkward = |side: usize| {
                let [red, blue] = [red[side].crossing, blue[side].crossing];
                red == blue || red == DROP || blue == DROP
            };
            if is_awkward(0) || is_awkward(1) {
                awkward |= 1 << at;
                continue;
            }
            for side in 0..2 {
                let [red, blue] = [red[side], blue[side]];
                bits.prefetch(self.number(1 - axis, red.crossing as usize, blue.crossing as usize));
                plain[count % GROUP][side] = Node::new(1 - axis, red.crossing, blue.crossing).0;
                twice[count % GROUP][side] = [red.twice, blue.twice];
            }
            count += 1;
        }
        children.extend(plain[..count].as_flattened())?;
        if let Some(repeats) = &self.repeats {
            doubtful.reserve(2 * count)?;
            for ends in twice[..count].as_flattened().chunks(64) {
                let share_a_reason = |&[red, blue]: &[u32; 2]| red & blue & REASON_BITS != 0;
                let mask =
                    ends.iter().rfold(0, |mask, ends| mask << 1 | u64::from(share_a_reason(ends)));
                for at in ones(mask) {
                    let [red, blue] = ends[at].map(|twice| u64::from(twice >> REASONS));
                    doubtful.keys.push(red * repeats.numbered + blue);
                }
            }
        }
        Ok(awkward)
    }

    /// Plays one tilt with no short cut.
    fn tilt_with_care(
        &self,
        node: Node,
        side: usize,
        found: &mut Expansion,
        doubtful: &mut Doubtful,
    ) -> Result<Option<Node>, Budget> {
        match self.state_at(node, side) {
            (_, DROP) => Ok(None),
            (DROP, _) => {
                found.won = true;
                Ok(None)
            }
            state => {
                if let Some(repeats) = &self.repeats {
                    repeats.note(state, doubtful)?;
                }
                Ok(Some(self.node_of(1 - node.parts().0, state)))
            }
        }
    }

    #[inline(always)]
    fn number(&self, axis: usize, red: usize, blue: usize) -> u64 {
        let Numbering { first, per_red } = self.numbering[axis];
        first + red as u64 * per_red + blue as u64
    }

    #[inline(always)]
    fn number_of(&self, node: u64) -> u64 {
        let (axis, red, blue) = Node(node).parts();
        self.number(axis, red, blue)
    }

    /// Drops the children that have been visited, and returns how many those were.
    fn keep_new(&self, expander: &mut Expander<Doubtful>) -> Result<u64, Budget> {
        let Expander { children, shared, own_bands, .. } = expander;
        let number = |node| self.number_of(node);
        let Some(own_bands) = own_bands else {
            let marking = Marking::unowned(*shared);
            return self.seen.keep_new(children, number, |_| marking);
        };
        let own = [0, 1].map(|axis| {
            let start = self.first_number_of(own_bands.start, axis);
            (start, self.first_number_of(own_bands.end, axis) - start)
        });
        self.seen.keep_new(children, number, move |number| {
            let is_in = |(start, count): (u64, u64)| number.wrapping_sub(start) < count;
            if is_in(own[0]) | is_in(own[1]) { Marking::Plain } else { Marking::Later }
        })
    }

    /// The least number of an axis's nodes in this [band](Space::band) or a later one.
    fn first_number_of(&self, band: usize, axis: usize) -> u64 {
        let red = ((band as u64) << 32).div_ceil(self.bands_per_track[axis]) as usize;
        self.number(axis, red.min(self.ends[axis].len()), 0)
    }
}

impl Space for Pair {
    type Buffers = Doubtful;

    const BANDED: bool = true;

    /// Tracks are numbered from the top down, and a tilt takes the red marble only so far.
    #[inline]
    fn band(&self, node: u64) -> usize {
        let (axis, red, _) = Node(node).parts();
        ((red as u64 * self.bands_per_track[axis]) >> 32) as usize
    }

    fn mark_strays(&self, nodes: &mut Vec<u64>) -> u64 {
        self.seen.bits().keep_new(nodes, |node| self.number_of(node), |_| Marking::Plain)
    }

    fn visited(&self) -> Option<&VisitedSet> {
        match &self.seen {
            Numbers::Bits(_) => None,
            Numbers::Hashed(visited) => Some(visited),
        }
    }

    /// A whole count comes to use nearly every page of its bits. The first levels have too few slices
    /// to share the cost of taking them.
    fn prepare_for_threads(&self, context: &Context) {
        let is_whole = context.options().depth == Depth::Unlimited;
        let Some(repeats) = self.repeats.as_ref().filter(|_| is_whole) else { return };
        let sets = [self.seen.bits(), repeats.on_numbered.bits()];
        let stretches = sets.into_iter().flat_map(BitWords::stretches).collect();
        context.for_pages(stretches, sets.map(BitWords::bytes).iter().sum(), BitWords::touch);
    }

    fn width(&self) -> usize {
        1
    }

    fn buffers(&self, context: &Context) -> Result<Doubtful, Budget> {
        let candidates = || Candidates::new(context.lease());
        Ok(Doubtful { on_numbered: candidates(), others: candidates() })
    }

    fn roots(&self, expander: &mut Expander<Doubtful>) -> Result<(), Budget> {
        if let Some(repeats) = &self.repeats {
            repeats.note(self.start, &mut expander.buffers)?;
            repeats.settle(&mut expander.buffers, false)?;
        }
        expander.children.extend(&self.root_nodes())?;
        self.keep_new(expander).map(drop)
    }

    /// Each node is expanded once, so a state is met twice only if it ends two nodes, or both ends
    /// of one, or is the start. Its marbles then share a track, or their ends share a reason.
    fn expand(&self, nodes: &[u64], expander: &mut Expander<Doubtful>) -> Result<(), Budget> {
        let Expander { children, found, shared, buffers: doubtful, .. } = expander;
        children.reserve(2 * nodes.len())?;
        for nodes in nodes.chunks(GROUP) {
            let awkward = self.tilt_plainly(nodes, children, &mut doubtful.on_numbered)?;
            for node in ones(awkward).map(|at| Node(nodes[at])) {
                for side in 0..2 {
                    let child = self.tilt_with_care(node, side, found, doubtful)?;
                    children.keys.extend(child.map(|child| child.0));
                }
            }
        }
        let reached = children.keys.len();
        if let Some(repeats) = &self.repeats {
            let certain = reached - doubtful.on_numbered.keys.len() - doubtful.others.keys.len();
            found.states += certain as u64 + repeats.settle(doubtful, *shared)?;
        }
        found.stats.nodes += 2 * nodes.len() as u64;
        // A node stands in for a state whose two tilts along the other axis are not tried. Only
        // the start has a node for each axis, and those two are a level of their own.
        if !self.root_nodes().contains(&nodes[0]) {
            found.stats.cuts += 2 * nodes.len() as u64;
        }
        found.stats.table_probes += reached as u64;
        expander.found.stats.table_hits += self.keep_new(expander)?;
        Ok(())
    }
}

impl SpaceWithGoal for Pair {
    fn steps(&self, nodes: &[u64], mut each: impl FnMut(usize, Direction, Step)) {
        for (index, &node) in nodes.iter().enumerate() {
            let axis = Node(node).parts().0;
            for direction in Direction::ALL.into_iter().filter(|way| way.axis() == axis) {
                match self.state_at(Node(node), direction.side()) {
                    (_, DROP) => {}
                    (DROP, _) => each(index, direction, Step::Won),
                    state => {
                        each(index, direction, Step::Moved(&[self.node_of(1 - axis, state).0]))
                    }
                }
            }
        }
    }
}
