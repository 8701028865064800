//! What goes wrong in marble solutions.

use super::{Board, Cell, problems};
use crate::game::Problem;
use crate::judge::mistakes::{Mistake, Mistakes, Varies};
use crate::{Depth, Direction};
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The most tilts, where the problem has another limit or none.
    Limit(usize),
    GivesUpOnBlue,
    SkipsRestOnBlue,
    PlaysOnAfterBlue,
    BlueFollowsRed,
    RedFollowsBlue,
    BothDropWins,
    BlueIgnored,
    SeenPerMarble,
    SeenRedOnly,
    SeenBlueOnly,
    SeenUnordered,
    SeenBySums,
    SeenByWidth,
    SeenByHeight,
    CellsByHeight,
    StartSeenAskew,
    WrongStepBack,
    RedStepsBack,
    BlueStepsBack,
    SharedCell,
    RedRollsFirst,
    BlueRollsFirst,
    RollsOverHole,
    HoleErased,
    StartsAreWalls,
    NeedsRedToMove,
    NeedsBlueToMove,
    NeedsBothToMove,
    DepthFirstSeen,
    FirstWayFound,
    LeftOut,
    SquareOnly,
    ArrayTooSmall,
    /// The most positions that are ever queued.
    QueueTooSmall(usize),
    LettersUpsideDown,
    LettersMirrored,
    LettersTransposed,
    LettersReversed,
}

use Flaw::*;

const COMMON: &[(Flaw, Varies, &str)] = &[
    (
        GivesUpOnBlue,
        Varies::ByOrder,
        "the search gives up when blue drops, instead of trying other tilts",
    ),
    (
        SkipsRestOnBlue,
        Varies::ByOrder,
        "when blue drops, the remaining directions from that position are skipped",
    ),
    (PlaysOnAfterBlue, Varies::Not, "play goes on after blue has dropped"),
    (
        BlueFollowsRed,
        Varies::ByDirection,
        "it counts as success although blue follows red into the hole",
    ),
    (RedFollowsBlue, Varies::Not, "it counts as success when red follows blue into the hole"),
    (BothDropWins, Varies::Not, "it counts as success when both marbles drop in one tilt"),
    (BlueIgnored, Varies::Not, "the blue marble is ignored"),
    (SeenPerMarble, Varies::ByOrder, "visited cells are kept for each marble, not for the pair"),
    (
        SeenRedOnly,
        Varies::ByOrder,
        "visited cells are kept for the red marble only, not for the pair",
    ),
    (
        SeenBlueOnly,
        Varies::ByOrder,
        "visited cells are kept for the blue marble only, not for the pair",
    ),
    (SeenUnordered, Varies::ByOrder, "positions with red and blue exchanged count as the same"),
    (SeenBySums, Varies::ByOrder, "different positions share a key in the visited set"),
    (SeenByWidth, Varies::Not, MIXED_KEY),
    (SeenByHeight, Varies::Not, MIXED_KEY),
    (CellsByHeight, Varies::Not, MIXED_KEY),
    (
        StartSeenAskew,
        Varies::Not,
        "the start is marked as visited with a row and a column exchanged",
    ),
    (
        WrongStepBack,
        Varies::ByDirection,
        "after a collision the wrong marble steps back: it must be the one that rolled further",
    ),
    (
        RedStepsBack,
        Varies::Not,
        "after a collision red always steps back, even when it was in front",
    ),
    (
        BlueStepsBack,
        Varies::Not,
        "after a collision blue always steps back, even when it was in front",
    ),
    (SharedCell, Varies::ByDirection, "the marbles can end on the same cell"),
    (
        RedRollsFirst,
        Varies::ByDirection,
        "red rolls first, and stops at a blue marble that has yet to roll",
    ),
    (
        BlueRollsFirst,
        Varies::ByDirection,
        "blue rolls first, and stops at a red marble that has yet to roll",
    ),
    (RollsOverHole, Varies::ByDirection, "marbles roll over the hole unless they stop on it"),
    (
        HoleErased,
        Varies::ByOrder,
        "the hole is erased from the board once a marble has dropped into it",
    ),
    (StartsAreWalls, Varies::Not, "the cells where the marbles started block them later"),
    (NeedsRedToMove, Varies::Not, "tilts that move only blue are skipped"),
    (NeedsBlueToMove, Varies::Not, "tilts that move only red are skipped"),
    (NeedsBothToMove, Varies::Not, "tilts that move only one marble are skipped"),
    (
        DepthFirstSeen,
        Varies::ByOrder,
        "a depth-first search skips visited positions, even when it reaches them sooner",
    ),
    (LeftOut, Varies::InOneDirection, "a direction is left out"),
    (SquareOnly, Varies::Not, "the numbers of rows and of columns are mixed up"),
    (ArrayTooSmall, Varies::Not, "an array is too small for a 10×10 board"),
];

const MIXED_KEY: &str =
    "different positions share a key in the visited set: rows and columns are mixed up in it";

const LIMITED: &[(Flaw, Varies, &str)] = &[
    (Limit(11), Varies::Not, "an 11th tilt is allowed"),
    (Limit(9), Varies::Not, "only 9 tilts are allowed, not 10"),
    (Limit(12), Varies::Not, "a 12th tilt is allowed"),
    (Limit(usize::MAX), Varies::Not, "the limit of 10 tilts is missing"),
    (QueueTooSmall(100), Varies::ByOrder, SMALL_QUEUE),
    (QueueTooSmall(250), Varies::Not, SMALL_QUEUE),
];

const UNLIMITED: &[(Flaw, Varies, &str)] = &[
    (Limit(10), Varies::Not, "the limit of 10 tilts is left in, but this problem has none"),
    (Limit(20), Varies::Not, SOME_LIMIT),
    (Limit(30), Varies::Not, SOME_LIMIT),
    (Limit(40), Varies::Not, SOME_LIMIT),
    (Limit(50), Varies::Not, SOME_LIMIT),
    (Limit(64), Varies::Not, SOME_LIMIT),
    (Limit(80), Varies::Not, SOME_LIMIT),
    (Limit(100), Varies::Not, SOME_LIMIT),
    (QueueTooSmall(100), Varies::ByOrder, SMALL_QUEUE),
    (QueueTooSmall(500), Varies::Not, SMALL_QUEUE),
];

// Nearby numbers give the same answers on the suite, so these name none.
const SOME_LIMIT: &str =
    "the search stops after some number of tilts, but this problem has no limit";
const SMALL_QUEUE: &str = "the queue is too small, or positions are counted in place of tilts";

const LETTERS: &[(Flaw, Varies, &str)] = &[
    (LettersUpsideDown, Varies::Not, "the letters U and D are swapped: U is towards the first row"),
    (
        LettersMirrored,
        Varies::Not,
        "the letters L and R are swapped: L is towards the first column",
    ),
    (LettersTransposed, Varies::Not, "the letters of rows and of columns are swapped"),
    (LettersReversed, Varies::Not, "the moves are printed in reverse order"),
];

impl Mistakes for Board {
    type Flaw = Flaw;

    fn flaws(problem: Problem) -> Vec<(Flaw, Varies, &'static str)> {
        let mut flaws =
            [COMMON, if problem.depth == Depth::Unlimited { UNLIMITED } else { LIMITED }].concat();
        if problem != problems::POSSIBLE {
            flaws.push((
                FirstWayFound,
                Varies::ByOrder,
                "a depth-first search prints the first way that it finds, not the shortest",
            ));
        }
        flaws.extend(LETTERS.iter().filter(|_| problem.prints_moves()));
        flaws
    }

    fn output_with(&self, problem: Problem, mistake: &Mistake<Flaw>) -> String {
        let limit = match (mistake.flaw, problem.depth) {
            (Limit(limit), _) => limit,
            (_, Depth::Moves(moves)) => moves as usize,
            (_, Depth::Unlimited) => usize::MAX,
        };
        let (mut search, start) = FaultySearch::new(self, mistake, limit);
        let way = if matches!(mistake.flaw, DepthFirstSeen | FirstWayFound) {
            search.depth_first(start, &mut Vec::new())
        } else {
            search.breadth_first(start)
        };
        let number = problem.number(way.as_ref().map(|way| way.len() as u64));
        let Some(mut way) = way.filter(|_| problem.prints_moves()) else {
            return format!("{number}\n");
        };
        // For down, left, right and up.
        let letters = match mistake.flaw {
            LettersUpsideDown => ['U', 'L', 'R', 'D'],
            LettersMirrored => ['D', 'R', 'L', 'U'],
            LettersTransposed => ['R', 'U', 'D', 'L'],
            _ => Direction::ALL.map(Direction::letter),
        };
        if mistake.flaw == LettersReversed {
            way.reverse();
        }
        format!("{number}\n{}\n", way.iter().map(|&way| letters[way as usize]).collect::<String>())
    }
}

/// The cells of red and of blue. A marble that is off the board is on cell 0, a wall.
type State = (usize, usize);
const GONE: usize = 0;
/// More than any key of a 10×10 board.
const KEYS: usize = 100 * 100;

enum Tilt {
    Won,
    BlueDropped,
    Skipped,
    Rests(State),
}

struct FaultySearch<'a> {
    mistake: &'a Mistake<Flaw>,
    limit: usize,
    cols: usize,
    cells: Vec<Cell>,
    seen: Vec<bool>,
}

impl<'a> FaultySearch<'a> {
    fn new(board: &Board, mistake: &'a Mistake<Flaw>, limit: usize) -> (Self, State) {
        let mut cells: Vec<_> = board.cells().collect();
        let cols = board.cols();
        let find = |marble| cells.iter().position(|&cell| cell == marble).unwrap_or(GONE);
        let start =
            (find(Cell::Red), if mistake.flaw == BlueIgnored { GONE } else { find(Cell::Blue) });
        let known = match mistake.flaw {
            SquareOnly => board.rows().min(cols) - 1,
            ArrayTooSmall => 8,
            _ => usize::MAX,
        };
        for (at, cell) in cells.iter_mut().enumerate() {
            let blocked = mistake.flaw == StartsAreWalls && matches!(cell, Cell::Red | Cell::Blue);
            if blocked || (at / cols).max(at % cols) >= known {
                *cell = Cell::Wall;
            }
        }
        let mut search = Self { mistake, limit, cols, seen: vec![false; KEYS], cells };
        let (row, col) = (start.1 / cols, start.1 % cols);
        let askew = mistake.flaw == StartSeenAskew && col < board.rows() && row < cols;
        search.is_new(if askew { (start.0, col * cols + row) } else { start });
        (search, start)
    }

    fn is_new(&mut self, (red, blue): State) -> bool {
        let count = self.cells.len();
        let cols = self.cols;
        let rows = count / cols;
        let by_height = |cell: usize| cell / cols * rows + cell % cols;
        let keys = match self.mistake.flaw {
            SeenByWidth => [red * cols * cols + blue; 2],
            SeenByHeight => [red * rows * rows + blue; 2],
            CellsByHeight => [by_height(red) * 100 + by_height(blue); 2],
            SeenPerMarble => [red, count + blue],
            SeenRedOnly => [red; 2],
            SeenBlueOnly => [blue; 2],
            SeenUnordered => [red.min(blue) * count + red.max(blue); 2],
            SeenBySums => [(red / cols + red % cols) * count + blue / cols + blue % cols; 2],
            _ => [red * count + blue; 2],
        };
        let new = keys.iter().any(|&key| !self.seen[key]);
        keys.iter().for_each(|&key| self.seen[key] = true);
        new
    }

    fn roll(&self, mut cell: usize, way: Direction, obstacle: usize) -> usize {
        let drops = !self.mistake.hits(RollsOverHole, way);
        while cell != GONE && !(drops && self.cells[cell] == Cell::Hole) {
            let next = cell.wrapping_add_signed(self.step(way));
            if self.cells[next] == Cell::Wall || next == obstacle {
                break;
            }
            cell = next;
        }
        cell
    }

    fn step(&self, way: Direction) -> isize {
        [self.cols as isize, -1, 1, -(self.cols as isize)][way as usize]
    }

    fn tilt(&mut self, from: State, way: Direction) -> Tilt {
        let mistake = self.mistake;
        let step = self.step(way);
        let has = |flaw| mistake.hits(flaw, way);
        let mut red = self.roll(from.0, way, if has(RedRollsFirst) { from.1 } else { GONE });
        let mut blue = self.roll(from.1, way, if has(BlueRollsFirst) { from.0 } else { GONE });
        let red_leads = (from.0 > from.1) == (step > 0);
        match [red, blue].map(|cell| self.cells[cell] == Cell::Hole) {
            _ if has(LeftOut) => return Tilt::Skipped,
            [true, true]
                if has(BothDropWins)
                    || has(if red_leads { BlueFollowsRed } else { RedFollowsBlue }) =>
            {
                return Tilt::Won;
            }
            [false, true] if has(PlaysOnAfterBlue) => blue = GONE,
            [_, true] => {
                if has(HoleErased) {
                    self.cells[blue] = Cell::Floor;
                }
                return Tilt::BlueDropped;
            }
            [true, false] => return Tilt::Won,
            [false, false] => {}
        }
        if red == blue && !has(SharedCell) {
            let red_back =
                has(RedStepsBack) || (!has(BlueStepsBack) && red_leads == has(WrongStepBack));
            let rear = if red_back { &mut red } else { &mut blue };
            // With other flaws, the marbles may already have shared a cell against a wall.
            *rear = Some(rear.wrapping_add_signed(-step))
                .filter(|&cell| self.cells[cell] != Cell::Wall)
                .unwrap_or(*rear);
        }
        let needed = [(NeedsRedToMove, red == from.0), (NeedsBlueToMove, blue == from.1)];
        let skipped =
            needed.into_iter().any(|(flaw, still)| still && (has(flaw) || has(NeedsBothToMove)));
        if skipped { Tilt::Skipped } else { Tilt::Rests((red, blue)) }
    }

    fn breadth_first(&mut self, start: State) -> Option<Vec<Direction>> {
        let mut queue = VecDeque::from([(start, Vec::new())]);
        let mut queued = 1;
        while let Some((state, path)) =
            queue.pop_front().filter(|(_, path)| path.len() < self.limit)
        {
            for way in self.mistake.order {
                let longer = || [&path[..], &[way]].concat();
                match (self.tilt(state, way), self.mistake.flaw) {
                    (Tilt::Won, _) => return Some(longer()),
                    (Tilt::BlueDropped, GivesUpOnBlue) => return None,
                    (Tilt::BlueDropped, SkipsRestOnBlue) => break,
                    (Tilt::Rests(_), QueueTooSmall(room)) if queued == room => {}
                    (Tilt::Rests(next), _) if self.is_new(next) => {
                        queue.push_back((next, longer()));
                        queued += 1;
                    }
                    _ => {}
                }
            }
        }
        None
    }

    fn depth_first(&mut self, state: State, path: &mut Vec<Direction>) -> Option<Vec<Direction>> {
        let mut best: Option<Vec<Direction>> = None;
        for way in self.mistake.order {
            if path.len() >= self.limit || (best.is_some() && self.mistake.flaw == FirstWayFound) {
                break;
            }
            path.push(way);
            let found = match self.tilt(state, way) {
                Tilt::Won => Some(path.clone()),
                Tilt::Rests(next) if self.is_new(next) => self.depth_first(next, path),
                _ => None,
            };
            path.pop();
            best = best.into_iter().chain(found).min_by_key(Vec::len);
        }
        best
    }
}
