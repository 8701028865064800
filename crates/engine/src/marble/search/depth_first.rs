//! The search without memoization: iterative deepening, with no visited set.
//!
//! It tries every sequence of one tilt, then of two, and so on, each time in alphabetical order.
//! So the first that wins is the first of the shortest. It skips only tilts that no shortest way
//! has: one that moves nothing, and one along the axis of the tilt before. The second either moves
//! nothing or ends where it would have ended a move sooner, provided that no marble dropped in
//! between: each is then still on its [track](crate::marble::tracks), in the same order.

use crate::marble::tracks::{DROP, Tracks};
use crate::marble::{BLUE, Board, RED};
use crate::search::{Context, Lease};
use crate::{Budget, Direction, Known, SearchError, Solution, Stats};

/// Nodes between two looks at the clock.
const STRIDE: u64 = 1 << 12;

#[derive(Clone, Copy)]
struct Marble {
    cell: u32,
    is_blue: bool,
}

/// A position on the path from the start.
struct Frame {
    /// Where its marbles start in [`Search::marbles`].
    first: usize,
    /// How many of [`Direction::ALL`] have been tried. The last of those leads to the next frame.
    tried: usize,
    useless_axis: Option<usize>,
}

enum TiltResult {
    /// A blue marble dropped, or nothing moved.
    Useless,
    Won,
    Moved,
}

/// How a search of all sequences of one length ended.
enum Round {
    Won,
    NotYet,
    /// No sequence is that long.
    Exhausted,
}

struct Search<'a> {
    tracks: [Tracks; 2],
    path: Vec<Frame>,
    /// The marbles of each frame in turn.
    marbles: Vec<Marble>,
    stats: Stats,
    lease: Lease,
    context: &'a Context<'a>,
}

pub fn solve(board: &Board, context: &Context) -> Result<Solution, SearchError> {
    let mut search = Search::new(board, context)
        .map_err(|budget| budget.ran_out(Known::NoWayWithin(0), Stats::default()))?;
    let mut answer = None;
    for length in (1..).take_while(|&length| length <= context.depth_limit()) {
        match search.try_all(length as usize) {
            Ok(Round::NotYet) => continue,
            Ok(Round::Won) => answer = Some(length),
            Ok(Round::Exhausted) => {}
            Err(budget) => Err(budget.ran_out(Known::NoWayWithin(length - 1), search.stats))?,
        }
        break;
    }
    context.credit(search.stats.nodes % STRIDE);
    let way = || search.path.iter().map(|frame| Direction::ALL[frame.tried - 1]).collect();
    let moves = (answer.is_some() && context.options().moves).then(way);
    Ok(Solution { answer, moves, stats: search.stats })
}

impl<'a> Search<'a> {
    fn new(board: &Board, context: &'a Context) -> Result<Self, Budget> {
        let mut lease = context.lease();
        let tracks = Tracks::of(board, &mut lease)?;
        let cells = board.symbols().iter().zip(0..);
        let start = cells.filter(|&(&symbol, _)| symbol == RED || symbol == BLUE);
        let mut marbles = Vec::new();
        lease.reserve(&mut marbles, Board::MAX_MARBLES)?;
        marbles.extend(start.map(|(&symbol, cell)| Marble { cell, is_blue: symbol == BLUE }));
        Ok(Self { tracks, path: Vec::new(), marbles, stats: Stats::default(), lease, context })
    }

    /// Tries the sequences of `length` tilts. If one wins, `path` holds it.
    fn try_all(&mut self, length: usize) -> Result<Round, Budget> {
        let count = self.marbles.len();
        self.lease.reserve(&mut self.path, length)?;
        self.lease.reserve(&mut self.marbles, length * count)?;
        self.path.push(Frame { first: 0, tried: 0, useless_axis: None });
        let mut round = Round::Exhausted;
        while let Some(frame) = self.path.last_mut() {
            let first = frame.first;
            let Some(&direction) = Direction::ALL.get(frame.tried) else {
                self.marbles.truncate(first.max(count));
                self.path.pop();
                continue;
            };
            frame.tried += 1;
            if frame.useless_axis == Some(direction.axis()) {
                self.stats.cuts += 1;
                continue;
            }
            self.stats.nodes += 1;
            if self.stats.nodes.is_multiple_of(STRIDE) {
                self.context.advance(STRIDE)?;
            }
            let end = self.marbles.len();
            match self.tilt(first, direction) {
                TiltResult::Won => return Ok(Round::Won),
                TiltResult::Moved if self.path.len() < length => {
                    let none_dropped = self.marbles.len() - end == end - first;
                    let useless_axis = none_dropped.then_some(direction.axis());
                    self.path.push(Frame { first: end, tried: 0, useless_axis });
                    continue;
                }
                TiltResult::Moved => round = Round::NotYet,
                TiltResult::Useless => {}
            }
            self.marbles.truncate(end);
        }
        Ok(round)
    }

    /// Tilts the marbles from `first` on, and appends those that stay on the board.
    fn tilt(&mut self, first: usize, direction: Direction) -> TiltResult {
        let (tracks, side) = (&self.tracks[direction.axis()], direction.side());
        let track_of = |marble: &Marble| tracks.of_cell[marble.cell as usize];
        let end = self.marbles.len();
        // Track by track, and within each the marble in front first.
        self.marbles[first..].sort_unstable_by_key(|marble| {
            (track_of(marble), if side == 0 { marble.cell } else { !marble.cell })
        });
        let (mut moved, mut red_left, mut ahead) = (false, false, 0);
        for at in first..end {
            let marble = self.marbles[at];
            let follows = at > first && track_of(&self.marbles[at - 1]) == track_of(&marble);
            ahead = if follows { ahead + 1 } else { 0 };
            match tracks.ends[track_of(&marble) as usize][side] {
                DROP if marble.is_blue => return TiltResult::Useless,
                DROP => moved = true,
                stop => {
                    let cell = tracks.behind(stop, side, ahead);
                    moved |= cell != marble.cell;
                    red_left |= !marble.is_blue;
                    self.marbles.push(Marble { cell, ..marble });
                }
            }
        }
        match (red_left, moved) {
            (false, _) => TiltResult::Won,
            (true, true) => TiltResult::Moved,
            (true, false) => TiltResult::Useless,
        }
    }
}
