//! What goes wrong in marble solutions.

use super::{Cell, problems};
use crate::game::Problem;
use crate::judge::mistakes::{Form, Mistake, Varies, catalogue};
use crate::{Depth, Direction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flaw {
    /// The most tilts, where the problem has another limit or none.
    Limit(usize),
    /// The limit is tested on the state before, so the first state past it is looked at too.
    LateLimit,
    /// The same, in a search that keeps no visited set and skips only the tilts that move nothing.
    LateLimitUnvisited,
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
    (LateLimit, Varies::ByOrder, LATE_LIMIT),
    (LateLimitUnvisited, Varies::ByRotation, LATE_LIMIT),
    (Limit(9), Varies::Not, "only 9 tilts are allowed, not 10"),
    (Limit(12), Varies::Not, "a 12th tilt is allowed"),
    (Limit(usize::MAX), Varies::Not, "the limit of 10 tilts is missing"),
    (QueueTooSmall(100), Varies::ByOrder, SMALL_QUEUE),
    (QueueTooSmall(250), Varies::Not, SMALL_QUEUE),
];

const LATE_LIMIT: &str =
    "an 11th tilt is allowed: the limit is tested too late, so the first way of 11 tilts is tried";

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

pub fn of(problem: Problem) -> Vec<Mistake> {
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
    catalogue(flaws, move |form, board| output(problem, board, form))
}

fn output(problem: Problem, board: &str, form: &Form<Flaw>) -> String {
    let limit = match (form.flaw, problem.depth) {
        (Limit(limit), _) => limit,
        (_, Depth::Moves(moves)) => moves as usize,
        (_, Depth::Unlimited) => usize::MAX,
    };
    let (mut search, start) = FaultySearch::new(board, form, limit);
    let way = match form.flaw {
        DepthFirstSeen | FirstWayFound => search.depth_first(start, &mut Vec::new()),
        LateLimitUnvisited => {
            search.breadth_first(start).or_else(|| search.first_way(start, limit + 1)?)
        }
        _ => search.breadth_first(start),
    };
    let number = problem.number(way.as_ref().map(|way| way.len() as u64));
    let Some(mut way) = way.filter(|_| problem.prints_moves()) else {
        return format!("{number}\n");
    };
    // For down, left, right and up.
    let letters = match form.flaw {
        LettersUpsideDown => ['U', 'L', 'R', 'D'],
        LettersMirrored => ['D', 'R', 'L', 'U'],
        LettersTransposed => ['R', 'U', 'D', 'L'],
        _ => Direction::ALL.map(Direction::letter),
    };
    if form.flaw == LettersReversed {
        way.reverse();
    }
    format!("{number}\n{}\n", way.iter().map(|&way| letters[way as usize]).collect::<String>())
}

/// The cells of red and of blue. A marble that is off the board is on cell 0, a wall.
type RedAndBlue = (usize, usize);
const GONE: usize = 0;
/// More than any key of a 10×10 board.
const KEYS: usize = 100 * 100;

enum Tilt {
    Won,
    BlueDropped,
    Skipped,
    Rests(RedAndBlue),
}

struct FaultySearch<'a> {
    form: &'a Form<Flaw>,
    limit: usize,
    cols: usize,
    cells: Vec<Cell>,
    seen: Vec<bool>,
}

impl<'a> FaultySearch<'a> {
    fn new(board: &str, form: &'a Form<Flaw>, limit: usize) -> (Self, RedAndBlue) {
        let (_, grid) = board.split_once('\n').expect("a board starts with its size");
        let cols = grid.find('\n').expect("a board has rows");
        let cell = |symbol| match symbol {
            b'\n' => None,
            b'#' => Some(Cell::Wall),
            b'O' => Some(Cell::Hole),
            b'R' => Some(Cell::Red),
            b'B' => Some(Cell::Blue),
            _ => Some(Cell::Floor),
        };
        let mut cells: Vec<_> = grid.bytes().filter_map(cell).collect();
        let rows = cells.len() / cols;
        let find = |marble| cells.iter().position(|&cell| cell == marble).unwrap_or(GONE);
        let start =
            (find(Cell::Red), if form.flaw == BlueIgnored { GONE } else { find(Cell::Blue) });
        let known = match form.flaw {
            SquareOnly => rows.min(cols) - 1,
            ArrayTooSmall => 8,
            _ => usize::MAX,
        };
        for (at, cell) in cells.iter_mut().enumerate() {
            let blocked = form.flaw == StartsAreWalls && matches!(cell, Cell::Red | Cell::Blue);
            if blocked || known < usize::MAX && (at / cols).max(at % cols) >= known {
                *cell = Cell::Wall;
            }
        }
        let mut search = Self { form, limit, cols, seen: vec![false; KEYS], cells };
        let (row, col) = (start.1 / cols, start.1 % cols);
        let askew = form.flaw == StartSeenAskew && col < rows && row < cols;
        search.is_new(if askew { (start.0, col * cols + row) } else { start });
        (search, start)
    }

    fn is_new(&mut self, (red, blue): RedAndBlue) -> bool {
        let count = self.cells.len();
        let cols = self.cols;
        let rows = count / cols;
        let by_height = |cell: usize| cell / cols * rows + cell % cols;
        let keys = match self.form.flaw {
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
        let drops = !self.form.hits(RollsOverHole, way);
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

    fn tilt(&mut self, from: RedAndBlue, way: Direction) -> Tilt {
        let form = self.form;
        let step = self.step(way);
        let has = |flaw| form.hits(flaw, way);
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

    fn breadth_first(&mut self, start: RedAndBlue) -> Option<Vec<Direction>> {
        let flaw = self.form.flaw;
        let depths = self.limit.saturating_add(usize::from(flaw == LateLimit));
        // Each state with its depth, and the place in the queue and the tilt that it came from.
        let mut queue = vec![(start, 0, None)];
        let mut head = 0;
        while let Some(&(state, depth, _)) = queue.get(head).filter(|entry| entry.1 < depths) {
            for way in self.form.order {
                match (self.tilt(state, way), flaw) {
                    (Tilt::Won, _) => {
                        let steps =
                            std::iter::successors(Some((head, way)), |step| queue[step.0].2);
                        let mut path: Vec<_> = steps.map(|(_, way)| way).collect();
                        path.reverse();
                        return Some(path);
                    }
                    (Tilt::BlueDropped, GivesUpOnBlue) => return None,
                    (Tilt::BlueDropped, SkipsRestOnBlue) => break,
                    (Tilt::Rests(_), QueueTooSmall(room)) if queue.len() == room => {}
                    (Tilt::Rests(next), _) if self.is_new(next) => {
                        if depth == self.limit {
                            return None;
                        }
                        queue.push((next, depth + 1, Some((head, way))));
                    }
                    _ => {}
                }
            }
            head += 1;
        }
        None
    }

    /// Follows the first way of so many tilts that all move something. `None` if there is no such
    /// way, and `Some(None)` if it does not win.
    fn first_way(&mut self, state: RedAndBlue, tilts: usize) -> Option<Option<Vec<Direction>>> {
        self.form.order.into_iter().find_map(|way| match self.tilt(state, way) {
            Tilt::Won => Some(Some(vec![way])),
            Tilt::Rests(next) if next != state && tilts == 1 => Some(None),
            Tilt::Rests(next) if next != state => {
                Some(self.first_way(next, tilts - 1)?.map(|rest| [&[way], &rest[..]].concat()))
            }
            _ => None,
        })
    }

    fn depth_first(
        &mut self,
        state: RedAndBlue,
        path: &mut Vec<Direction>,
    ) -> Option<Vec<Direction>> {
        let mut best: Option<Vec<Direction>> = None;
        for way in self.form.order {
            if path.len() >= self.limit || (best.is_some() && self.form.flaw == FirstWayFound) {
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
