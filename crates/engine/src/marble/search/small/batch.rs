//! Solves a batch of small boards with the [vector kernel](super::sequences).
//!
//! 1. Two trees for each board, one for each first axis, play every sequence of four tilts, and of
//!    six if none of those wins. That settles about seven random boards in ten.
//! 2. For each other board, the positions above the leaves are marked as visited. The leaves that
//!    hold a new position, about a third of those still in play, are the frontier.
//! 3. If at most four tilts remain, every four positions of the frontier start a second tree. With
//!    more, trees would mostly hold repeats, so the [queue](super::queue) goes on from there.
//!
//! Without memoization there is no visited set, and every leaf in play is in the frontier.
//!
//! A board's nodes depend neither on the other boards of its batch nor on the processor.

use super::Settings;
use super::queue::{QueueEntry, StateQueue};
use super::sequences::{ENDED, HEIGHT, LEAVES, QUARTER, Tree, TreeSummary, grow};
use super::stops::{Position, Stops, TILTS};
use crate::marble::Board;
use crate::{Direction, Solution, Stats};
use fearless_simd::Simd;
use std::hint::select_unpredictable;

/// The boards of a batch. Their tables and trees fit the first-level cache.
pub const BOARDS: usize = 32;

/// The most tilts that trees alone can play.
pub const MOST_TILTS: u64 = 10;

/// The level after which the boards that are won leave the batch.
const EARLY_LEVEL: u32 = QUARTER.ilog2() - 1;

/// The level of a second tree that holds its roots, and how many those are.
const ROOT_LEVEL: u32 = 2 * HEIGHT - MOST_TILTS as u32;
const ROOTS: usize = 1 << ROOT_LEVEL;

/// Up to [`MOST_TILTS`] tilts that alternate axes. Below a leading 1, it has two bits for the first
/// direction, and then a bit for each other tilt: which of the two of its axis that is. So of two
/// ways, the lesser is shorter or else first in alphabetical order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Way(u32);

impl Way {
    const NONE: Self = Self(u32::MAX);

    /// The winner of a first tree. Its lane `10…` or `11…` becomes `100…` or `111…` for D or U, and
    /// `101…` or `110…` for L or R.
    #[inline(always)]
    fn of_first_tree(axis: usize, TreeSummary { winner, is_won, .. }: TreeSummary) -> Self {
        let half = 1 << (winner | 2).ilog2() >> 1;
        let added = if axis == 0 { 2 * (half + (winner & half)) } else { 3 * half };
        select_unpredictable(is_won, Self(winner + added), Self::NONE)
    }

    /// The winner of a second tree, given the ways to its roots.
    #[inline(always)]
    fn of_second_tree(to_roots: &[u16], TreeSummary { winner, is_won, .. }: TreeSummary) -> Self {
        let tilts = (winner >> ROOT_LEVEL | 1).ilog2();
        let to_root = u32::from(to_roots[(winner >> tilts) as usize % ROOTS]);
        select_unpredictable(is_won, Self(to_root << tilts | winner & !(!0 << tilts)), Self::NONE)
    }

    #[inline(always)]
    fn tilts(self) -> u32 {
        (self.0 >> 1 | 1).ilog2()
    }

    fn moves(self) -> Vec<Direction> {
        let first = Direction::ALL[(self.0 >> (self.tilts() - 1)) as usize % 4];
        let later = (1..self.tilts()).map(|played| {
            let choice = self.0 >> (self.tilts() - 1 - played) & 1;
            TILTS[(first.axis() + played as usize) % 2][choice as usize]
        });
        std::iter::once(first).chain(later).collect()
    }
}

/// The positions of all boards whose next tilt is along one axis. Each board's are padded to whole
/// trees.
struct SecondRoots {
    positions: [Position; Self::ROOM],
    ways: [u16; Self::ROOM],
    boards: [u8; Self::ROOM],
}

impl SecondRoots {
    const ROOM: usize = BOARDS * LEAVES + ROOTS;
    const EMPTY: Self = Self { positions: [0; _], ways: [0; _], boards: [0; _] };
}

/// What has been found for one board.
#[derive(Clone, Copy)]
struct BoardResult {
    way: Way,
    /// The lanes from which both tilts were played.
    expanded: u32,
    /// The leaves that were looked up in the visited set, and those that it had.
    probes: u32,
    hits: u32,
}

pub struct LaneSearch {
    stops: [Stops; BOARDS],
    /// By first axis. The second trees take the place of the first.
    trees: [[Tree; BOARDS]; 2],
    frontiers: [SecondRoots; 2],
    results: [BoardResult; BOARDS],
}

impl LaneSearch {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            stops: [Stops::EMPTY; _],
            trees: [[Tree::EMPTY; _]; _],
            frontiers: [SecondRoots::EMPTY; _],
            results: [BoardResult { way: Way::NONE, expanded: 0, probes: 0, hits: 0 }; _],
        })
    }

    /// Appends the solutions of up to [`BOARDS`] boards. Without memoization, the depth is at most
    /// [`MOST_TILTS`].
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        boards: &[&Board],
        Settings { depth, memo, moves }: Settings,
        queue: &mut StateQueue,
        solutions: &mut Vec<Solution>,
    ) {
        let mut open = [0; BOARDS];
        for (at, board) in boards.iter().enumerate() {
            self.stops[at].trace(simd, board);
            self.trees.iter_mut().for_each(|trees| trees[at].lanes[1] = self.stops[at].start);
            open[at] = at as u8;
        }
        let open = &mut open[..boards.len()];
        let height = depth.min(HEIGHT.into()) as u32;
        let open = self.play_first_trees::<S, 1>(simd, open, 0, height.min(EARLY_LEVEL));
        let open = self.play_first_trees::<S, 4>(simd, open, EARLY_LEVEL, height);
        let open = if depth > HEIGHT.into() { &*open } else { &[] };
        if depth <= MOST_TILTS && !open.is_empty() {
            let lengths = self.gather_frontiers(simd, open, memo, queue);
            self.play_second_trees(simd, lengths, ROOT_LEVEL + depth as u32 - HEIGHT);
        }
        let first = solutions.len();
        solutions.extend(self.results[..boards.len()].iter().map(|found| found.solution(moves)));
        if depth > MOST_TILTS {
            for board in open.iter().copied().map(usize::from) {
                self.go_on_in_queue(
                    simd,
                    board,
                    depth,
                    moves,
                    queue,
                    &mut solutions[first + board],
                );
            }
        }
    }

    /// Grows the trees of the `open` boards from one level to another, which lies within so many
    /// quarters of their lanes. Returns the boards that are not won by then.
    #[inline(always)]
    fn play_first_trees<'a, S: Simd, const QUARTERS: usize>(
        &mut self,
        simd: S,
        open: &'a mut [u8],
        from: u32,
        to: u32,
    ) -> &'a mut [u8] {
        for (axis, trees) in self.trees.iter_mut().enumerate() {
            let which = open.iter().map(|&board| usize::from(board) % BOARDS).map(|at| (at, at));
            grow(simd, trees, &self.stops, which, axis, from..to);
        }
        let mut still_open = 0;
        for at in 0..open.len() {
            let board = usize::from(open[at]) % BOARDS;
            let vertical = self.trees[0][board].summary::<S, QUARTERS>(simd, to);
            let horizontal = self.trees[1][board].summary::<S, QUARTERS>(simd, to);
            let way = Way::of_first_tree(0, vertical).min(Way::of_first_tree(1, horizontal));
            let expanded = vertical.expanded + horizontal.expanded;
            self.results[board] = BoardResult { way, expanded, probes: 0, hits: 0 };
            open[still_open] = board as u8;
            still_open += usize::from(way == Way::NONE);
        }
        &mut open[..still_open]
    }

    /// Starts a board's visited set, and shows `each` the leaves that are in play, in alphabetical
    /// order: the position, the axis to try next and the way there. It says whether the leaf is new.
    /// Returns how many leaves were looked up, and how many of those were not new.
    #[inline(always)]
    fn each_leaf<S: Simd>(
        simd: S,
        trees: [&Tree; 2],
        memo: bool,
        queue: &mut StateQueue,
        mut each: impl FnMut(&mut StateQueue, Position, usize, u16) -> bool,
    ) -> (u32, u32) {
        if memo {
            queue.clear();
            queue.mark_visited(&trees[0].inner_positions(simd));
            queue.mark_visited(&trees[1].inner_positions(simd));
        }
        let mut leaves = [0; 2 * LEAVES];
        let mut playing = [0; 2];
        for (first, (axis, choice)) in [(0, 0), (1, 0), (1, 1), (0, 1)].into_iter().enumerate() {
            let lanes = &trees[axis].lanes[LEAVES + choice * QUARTER..][..QUARTER];
            leaves[first * QUARTER..][..QUARTER].copy_from_slice(lanes);
            playing[first / 2] |= trees[axis].playing_leaves(simd, choice) << (first % 2 * QUARTER);
        }
        let mut playing = u128::from(playing[0]) | u128::from(playing[1]) << 64;
        let (probes, mut hits) = (playing.count_ones(), 0);
        for _ in 0..probes {
            let leaf = playing.trailing_zeros() as usize % (2 * LEAVES);
            playing &= playing - 1;
            // The first tilt was L or R if its two bits differ, and the seventh has its axis.
            let axis = ((leaf / LEAVES) ^ (leaf / QUARTER)) % 2;
            hits += u32::from(!each(queue, leaves[leaf], axis, (2 * LEAVES + leaf) as u16));
        }
        if memo { (probes, hits) } else { (0, 0) }
    }

    /// Returns the length of each frontier.
    #[inline(always)]
    fn gather_frontiers<S: Simd>(
        &mut self,
        simd: S,
        open: &[u8],
        memo: bool,
        queue: &mut StateQueue,
    ) -> [usize; 2] {
        let mut lengths = [0; 2];
        for &board in open {
            let at = usize::from(board) % BOARDS;
            let trees = [&self.trees[0][at], &self.trees[1][at]];
            let result = &mut self.results[at];
            (result.probes, result.hits) = Self::each_leaf(
                simd,
                trees,
                memo,
                queue,
                #[inline(always)]
                |queue, position, axis, way| {
                    let is_new = !memo || queue.visit(position);
                    let (frontier, end) = (&mut self.frontiers[axis], lengths[axis]);
                    frontier.positions[end] = position;
                    frontier.ways[end] = way;
                    frontier.boards[end] = board;
                    lengths[axis] += usize::from(is_new);
                    is_new
                },
            );
            for (frontier, length) in self.frontiers.iter_mut().zip(&mut lengths) {
                frontier.positions[*length..][..ROOTS].fill(ENDED);
                *length = length.next_multiple_of(ROOTS);
            }
        }
        lengths
    }

    #[inline(always)]
    fn play_second_trees<S: Simd>(&mut self, simd: S, lengths: [usize; 2], level: u32) {
        for (axis, (frontier, length)) in self.frontiers.iter().zip(lengths).enumerate() {
            let trees = &mut self.trees[axis];
            for first in (0..length).step_by(BOARDS * ROOTS) {
                let roots =
                    (0..BOARDS.min((length - first) / ROOTS)).map(|at| (at, first + at * ROOTS));
                for (at, root) in roots.clone() {
                    let (above, roots) = trees[at].lanes.split_at_mut(ROOTS);
                    above.fill(ENDED);
                    roots[..ROOTS].copy_from_slice(&frontier.positions[root..][..ROOTS]);
                }
                let board = |root: usize| usize::from(frontier.boards[root]) % BOARDS;
                let which = roots.clone().map(|(at, root)| (at, board(root)));
                grow(simd, trees, &self.stops, which, axis, ROOT_LEVEL..level);
                for (at, root) in roots {
                    let summary = trees[at].summary::<S, 4>(simd, level);
                    let way = Way::of_second_tree(&frontier.ways[root..][..ROOTS], summary);
                    let result = &mut self.results[board(root)];
                    result.way = result.way.min(way);
                    result.expanded += summary.expanded;
                }
            }
        }
    }

    #[inline(always)]
    fn go_on_in_queue<S: Simd>(
        &self,
        simd: S,
        board: usize,
        depth: u64,
        moves: bool,
        queue: &mut StateQueue,
        solution: &mut Solution,
    ) {
        let (probes, hits) = Self::each_leaf(
            simd,
            [&self.trees[0][board], &self.trees[1][board]],
            true,
            queue,
            #[inline(always)]
            |queue, position, axis, way| {
                let is_new = queue.visit(position);
                queue.push(QueueEntry::new(position, axis, HEIGHT), way, is_new);
                is_new
            },
        );
        solution.stats.table_probes = probes.into();
        solution.stats.table_hits = hits.into();
        let stops = &self.stops[board];
        if let Some(win) = queue.search(stops, depth, &mut solution.stats) {
            solution.answer = Some(queue.tilts_to(win).into());
            solution.moves = moves.then(|| {
                let (to_root, rest) = queue.moves_to(win, stops);
                [Way(to_root.into()).moves(), rest].concat()
            });
        }
    }
}

impl BoardResult {
    #[inline(always)]
    fn solution(self, moves: bool) -> Solution {
        let is_won = self.way != Way::NONE;
        let stats = Stats {
            nodes: (2 * self.expanded).into(),
            table_probes: self.probes.into(),
            table_hits: self.hits.into(),
            // Only the start, which is in both first trees, tries both axes.
            cuts: (2 * self.expanded.saturating_sub(2)).into(),
        };
        let moves = (moves && is_won).then(|| self.way.moves());
        Solution { answer: is_won.then_some(self.way.tilts().into()), moves, stats }
    }
}
