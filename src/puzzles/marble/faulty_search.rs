//! A marble solution with one flaw, in any style.
//!
//! A search with no visited set could take a million steps. It is played with a table all the same,
//! whose key has everything that decides what happens below a state. So the table skips only what
//! would repeat, and the result is that of the search without it.

use super::Cell;
use super::mistakes::Flaw::{self, *};
use crate::Direction;
use crate::judge::mistakes::{Form, Style, is_vertical};

/// The cells of red and of blue. A marble that is off the board is on cell 0, a wall.
type RedAndBlue = (usize, usize);
const GONE: usize = 0;
/// More than any key of a 10×10 board.
const KEYS: usize = 100 * 100;

#[derive(Clone, Copy)]
enum Tilt {
    Won,
    BlueDropped,
    Skipped,
    Rests(RedAndBlue),
}

pub struct FaultySearch<'a> {
    form: &'a Form<Flaw>,
    limit: usize,
    cols: usize,
    cells: Vec<Cell>,
    /// For each key, 0 or a record of the depths at which it was reached.
    seen: Vec<u16>,
}

impl<'a> FaultySearch<'a> {
    /// The way that it finds.
    pub fn way(board: &str, form: &'a Form<Flaw>, limit: usize) -> Option<Vec<Direction>> {
        let (mut search, start) = Self::new(board, form, limit);
        if !form.style.is_depth_first {
            return search.breadth_first(start);
        }
        let mut best = None;
        search.depth_first(start, &mut Vec::new(), &mut best);
        best
    }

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
        let axes = 1 + usize::from(form.style.skips_last_axis && !form.style.keeps_visited);
        let mut search = Self { form, limit, cols, seen: vec![0; axes * KEYS], cells };
        let (row, col) = (start.1 / cols, start.1 % cols);
        let askew = form.flaw == StartSeenAskew && col < rows && row < cols;
        // Only the start has no last axis, so nothing that comes later repeats it.
        if axes == 1 {
            search.is_new(if askew { (start.0, col * cols + row) } else { start }, None, 0);
        }
        (search, start)
    }

    /// Whether the search goes on from a state that so many tilts, ending in `last`, have reached.
    fn is_new(&mut self, (red, blue): RedAndBlue, last: Option<Direction>, depth: usize) -> bool {
        let Style { keeps_visited, skips_last_axis, .. } = self.form.style;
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
        let axis = usize::from(!keeps_visited && skips_last_axis && last.is_some_and(is_vertical));
        let mut new = false;
        for key in keys {
            let record = &mut self.seen[axis * KEYS + key];
            let before = *record;
            *record = match self.form.flaw {
                QueueTooSmall(_) if !keeps_visited => return true,
                // A longer way to a state matters to these, so each depth has a bit.
                LateLimit | FirstWayFound if !keeps_visited => before | 1 << depth,
                DepthFirstSeen | FirstWayFound => 1,
                _ => before.max(u16::MAX - depth as u16),
            };
            new |= *record != before;
        }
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

    fn tilt(&mut self, from: RedAndBlue, last: Option<Direction>, way: Direction) -> Tilt {
        let form = self.form;
        if form.style.skips_last_axis && last.map(is_vertical) == Some(is_vertical(way)) {
            return Tilt::Skipped;
        }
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
        let is_idle = form.style.skips_idle && (red, blue) == from;
        if skipped || is_idle { Tilt::Skipped } else { Tilt::Rests((red, blue)) }
    }

    fn breadth_first(&mut self, start: RedAndBlue) -> Option<Vec<Direction>> {
        let flaw = self.form.flaw;
        let depths = self.limit.saturating_add(usize::from(flaw == LateLimit));
        // Each state with its depth, and the place in the queue and the tilt that it came from.
        let mut queue = vec![(start, 0, None::<(usize, Direction)>)];
        let mut head = 0;
        while let Some(&(state, depth, from)) = queue.get(head).filter(|entry| entry.1 < depths) {
            for way in self.form.style.order {
                match (self.tilt(state, from.map(|(_, last)| last), way), flaw) {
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
                    (Tilt::Rests(next), _) if self.is_new(next, Some(way), depth + 1) => {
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

    fn depth_first(
        &mut self,
        state: RedAndBlue,
        path: &mut Vec<Direction>,
        best: &mut Option<Vec<Direction>>,
    ) {
        let flaw = self.form.flaw;
        let last = path.last().copied();
        for way in self.form.style.order {
            let is_shorter = best.as_ref().is_none_or(|best| path.len() + 1 < best.len());
            let goes_on = match flaw {
                FirstWayFound => best.is_none(),
                DepthFirstSeen => true,
                _ => is_shorter,
            };
            if path.len() >= self.limit || !goes_on {
                break;
            }
            let tilt = self.tilt(state, last, way);
            path.push(way);
            match tilt {
                Tilt::Won if is_shorter => *best = Some(path.clone()),
                Tilt::Rests(next) if self.is_new(next, Some(way), path.len()) => {
                    self.depth_first(next, path, best);
                }
                _ => {}
            }
            path.pop();
            if flaw == SkipsRestOnBlue && matches!(tilt, Tilt::BlueDropped) {
                break;
            }
        }
    }
}
