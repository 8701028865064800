//! Boards for each shape that a search can have near the limit of 10 tilts.
//!
//! Some faults show only if the frontier is a single state, or if the win is the very first or the
//! very last thing that the search meets at its depth. Random boards are almost never like that.

use super::Cell;
use crate::Direction;
use crate::game::Canvas;
use crate::judge::mistakes::{CATCHES, opposite, orders};

/// What a breadth-first search leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Skips {
    VisitedStates,
    /// Only the tilts that move nothing.
    IdleTilts,
    /// Those, and every tilt along the axis of the one before.
    SameAxis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SearchShape {
    /// With no limit on the tilts.
    answer: usize,
    blue_moves: bool,
    skips: Skips,
    /// Whether the frontier before the win is wide, or else a single state. `None` takes any.
    is_wide: Option<bool>,
    /// Whether the win is the first thing that the search meets at its depth, or else the last.
    wins_first: bool,
    /// Where in the order of directions the opposite of the first one stands. The 8 orders that
    /// agree in this are rotations and mirror images of one another, and the suite has each board
    /// in all 8 orientations. So one board serves them all.
    opposite_at: usize,
}

fn opposite_at(order: &[Direction; 4]) -> usize {
    order.iter().position(|&way| way == opposite(order[0])).expect("it has every direction")
}

/// All that the suite must have, once for each board that is to have it.
pub fn wanted() -> Vec<SearchShape> {
    let kinds = [
        (Skips::VisitedStates, Some(false), 9..=12),
        (Skips::VisitedStates, Some(true), 10..=11),
        (Skips::IdleTilts, None, 10..=11),
        (Skips::SameAxis, None, 10..=11),
    ];
    let mut all = Vec::new();
    for (skips, is_wide, answers) in kinds {
        for (answer, opposite_at) in answers.flat_map(|answer| (1..4).map(move |at| (answer, at))) {
            for [blue_moves, wins_first] in
                [[false, false], [false, true], [true, false], [true, true]]
            {
                // Where the first two directions are opposite, the first way of a search that skips
                // only idle tilts goes to and fro along one line, unless that would drop blue. No
                // random board is like that, so all that catch a late limit there come from here.
                let is_rare = skips == Skips::IdleTilts && opposite_at == 1;
                let boards = match (is_rare, blue_moves && wins_first && answer == 11) {
                    (false, _) => 1,
                    (true, true) => CATCHES + 1,
                    (true, false) => usize::from(blue_moves),
                };
                let shape =
                    SearchShape { answer, blue_moves, skips, is_wide, wins_first, opposite_at };
                all.extend(std::iter::repeat_n(shape, boards));
            }
        }
    }
    all
}

/// Those of the shapes that a board has, in one of its orientations.
pub fn shapes_of(board: &Canvas<Cell>, shapes: &[SearchShape]) -> Vec<SearchShape> {
    let graph = StateGraph::of(board);
    let has = |shape: &&SearchShape| {
        let mut orders = orders().filter(|order| opposite_at(order) == shape.opposite_at);
        graph.answer == Some(shape.answer) && orders.any(|order| graph.distance(shape, order) == 0)
    };
    shapes.iter().filter(has).copied().collect()
}

/// Where a tilt leads.
#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Wins,
    Loses,
    To(usize),
}

/// The states of a board, as far as the depth of its first win. State 0 is the start.
struct StateGraph {
    /// For each state that has been expanded, by direction.
    edges: Vec<[Edge; 4]>,
    depths: Vec<usize>,
    answer: Option<usize>,
    blue_moves: bool,
}

impl StateGraph {
    fn of(Canvas { cols, cells, .. }: &Canvas<Cell>) -> Self {
        let find = |marble| cells.iter().position(|&cell| cell == marble).expect("it is valid");
        let roll = |mut cell: usize, step: isize| {
            while cells[cell] != Cell::Hole && cells[cell.wrapping_add_signed(step)] != Cell::Wall {
                cell = cell.wrapping_add_signed(step);
            }
            cell
        };
        let mut states = vec![(find(Cell::Red), find(Cell::Blue))];
        let mut numbers = vec![u16::MAX; cells.len() * cells.len()];
        numbers[states[0].0 * cells.len() + states[0].1] = 0;
        let mut graph =
            Self { edges: Vec::new(), depths: vec![0], answer: None, blue_moves: false };
        while let Some(&depth) = graph.depths.get(graph.edges.len())
            && graph.answer != Some(depth)
        {
            let from = states[graph.edges.len()];
            // Down, left, right and up, as the directions are numbered.
            let edges = [*cols as isize, -1, 1, -(*cols as isize)].map(|step| {
                let (mut red, mut blue) = (roll(from.0, step), roll(from.1, step));
                if cells[blue] == Cell::Hole {
                    graph.blue_moves = true;
                    return Edge::Loses;
                } else if cells[red] == Cell::Hole {
                    graph.answer = Some(depth + 1);
                    return Edge::Wins;
                } else if red == blue {
                    let rear = if (from.0 > from.1) == (step > 0) { &mut blue } else { &mut red };
                    *rear = rear.wrapping_add_signed(-step);
                }
                graph.blue_moves |= blue != from.1;
                let number = &mut numbers[red * cells.len() + blue];
                if *number == u16::MAX {
                    *number = states.len() as u16;
                    states.push((red, blue));
                    graph.depths.push(depth + 1);
                }
                Edge::To(usize::from(*number))
            });
            graph.edges.push(edges);
        }
        graph
    }

    /// 0 if the search with this order of directions has the shape, and more the less it has.
    fn distance(&self, shape: &SearchShape, mut order: [Direction; 4]) -> usize {
        /// A stuck blue leaves only one state for each cell, too few for a wider frontier.
        const WIDE: [usize; 2] = [3, 8];
        let Some(answer) = self.answer else { return 1000 };
        let width = self.depths.iter().filter(|&&depth| depth + 1 == answer).count();
        let off_width = match shape.is_wide {
            Some(true) => WIDE[usize::from(shape.blue_moves)].saturating_sub(width),
            Some(false) => (width - 1).min(8),
            None => 0,
        };
        let off_place = match shape.skips {
            Skips::VisitedStates => {
                let met = self.last_level(order);
                let win = met.iter().position(|&edge| edge == Edge::Wins).expect("it is won");
                if shape.wins_first { win } else { met.len() - 1 - win }.min(8)
            }
            _ if shape.wins_first => self.detours(0, None, shape.skips, order).0,
            _ => {
                order.reverse();
                let (detours, ways) = self.detours(0, None, shape.skips, order);
                detours + usize::from(ways > 1)
            }
        };
        3 * answer.abs_diff(shape.answer)
            + 10 * usize::from(self.blue_moves != shape.blue_moves)
            + off_width
            + off_place
    }

    /// The new states and the wins at the depth of the answer, as the search meets them.
    fn last_level(&self, order: [Direction; 4]) -> Vec<Edge> {
        let mut visited = vec![false; self.depths.len()];
        visited[0] = true;
        let mut level = vec![Edge::To(0)];
        while !level.contains(&Edge::Wins) {
            let mut next = Vec::new();
            for from in level {
                let Edge::To(from) = from else { continue };
                next.extend(order.map(|way| self.edges[from][way as usize]).into_iter().filter(
                    |&edge| match edge {
                        Edge::To(state) => !std::mem::replace(&mut visited[state], true),
                        _ => edge == Edge::Wins,
                    },
                ));
            }
            level = next;
        }
        level
    }

    /// For a search with no visited set, from a state on: the fewest tilts of a shortest way that
    /// are not the first that the search tries, and the number of shortest ways.
    fn detours(
        &self,
        state: usize,
        last: Option<Direction>,
        skips: Skips,
        order: [Direction; 4],
    ) -> (usize, usize) {
        let (mut fewest, mut ways) = (usize::MAX / 2, 0);
        let Some(edges) = self.edges.get(state) else { return (fewest, ways) };
        let is_tried = |&way: &Direction| {
            let is_same_axis = last == Some(way) || last == Some(opposite(way));
            let goes_on = ![Edge::Loses, Edge::To(state)].contains(&edges[way as usize]);
            goes_on && (skips != Skips::SameAxis || !is_same_axis)
        };
        for (place, way) in order.into_iter().filter(is_tried).enumerate() {
            let (detours, more) = match edges[way as usize] {
                Edge::Wins => (0, 1),
                Edge::To(next) if self.depths[next] > self.depths[state] => {
                    self.detours(next, Some(way), skips, order)
                }
                _ => continue,
            };
            fewest = fewest.min(detours + place.min(1));
            ways += more;
        }
        (fewest, ways)
    }
}

#[cfg(feature = "xtask")]
pub use search::boards;

#[cfg(feature = "xtask")]
mod search {
    use super::{Canvas, Cell, SearchShape, StateGraph, opposite_at, orders, shapes_of, wanted};
    use crate::Random;
    use crate::game::Game;
    use crate::puzzles::marble::Board;
    use crate::system::failure::{Outcome, refuse};

    const SIDE: usize = 10;
    const RESTARTS: u64 = 4000;
    const STEPS: usize = 6000;

    /// Few boards that between them have every wanted shape.
    pub fn boards() -> Outcome<Vec<String>> {
        let all = wanted();
        let mut found: Vec<(Canvas<Cell>, Vec<SearchShape>)> = Vec::new();
        // The rarest shapes come last in the list, and their boards have many of the others.
        for (shape, seed) in all.iter().rev().zip(0..) {
            let boards = found.iter().filter(|(_, shapes)| shapes.contains(shape));
            if boards.count() < all.iter().filter(|other| *other == shape).count() {
                let try_once = |restart| climb(shape, &mut Random::new(seed, restart));
                let board = (0..RESTARTS).find_map(try_once);
                found.extend(board.map(|board| (board.clone(), shapes_of(&board, &all))));
            }
        }
        let mut open = all;
        let mut kept = Vec::new();
        while !open.is_empty() {
            let gain =
                |shapes: &[SearchShape]| open.iter().filter(|it| shapes.contains(it)).count();
            let best = (0..found.len()).max_by_key(|&at| gain(&found[at].1));
            let Some(best) = best.filter(|&at| gain(&found[at].1) > 0) else {
                return refuse(format_args!("found no board for these shapes: {open:?}"));
            };
            let (board, mut shapes) = found.remove(best);
            shapes.dedup();
            for shape in shapes {
                open.iter().position(|it| *it == shape).map(|at| open.remove(at));
            }
            kept.extend(Board::from_canvas(&board).map(|board| board.to_string()));
        }
        Ok(kept)
    }

    /// Changes a few cells at a time, and keeps each change that leads no further from the shape.
    fn climb(shape: &SearchShape, random: &mut Random) -> Option<Canvas<Cell>> {
        let order = orders().find(|order| opposite_at(order) == shape.opposite_at)?;
        let mut board = Canvas::from_fn(SIDE, SIDE, |_, _| Cell::Wall);
        let inner: Vec<_> = (0..SIDE * SIDE).filter(|&cell| board.is_inner(cell)).collect();
        for &cell in &inner {
            board.cells[cell] = if random.chance(0.4) { Cell::Wall } else { Cell::Floor };
        }
        for (cell, piece) in inner.iter().zip([Cell::Red, Cell::Blue, Cell::Hole]) {
            board.cells[*cell] = piece;
        }
        let mut nearest = usize::MAX;
        for _ in 0..STEPS {
            let mut changed = board.clone();
            for _ in 0..1 + random.below(4) {
                let [one, other] = [(); 2].map(|()| inner[random.below(inner.len())]);
                match changed.cells[one] {
                    Cell::Wall if random.chance(0.6) => changed.cells[one] = Cell::Floor,
                    Cell::Floor if random.chance(0.6) => changed.cells[one] = Cell::Wall,
                    _ => changed.cells.swap(one, other),
                }
            }
            let distance = StateGraph::of(&changed).distance(shape, order);
            if distance == 0 {
                return Some(changed);
            } else if distance <= nearest || distance == nearest + 1 && random.chance(0.02) {
                (board, nearest) = (changed, distance);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::judge::{boards, suite};
    use crate::puzzles::judge_of;
    use crate::puzzles::marble::{Board, problems};

    #[test]
    fn a_staircase_is_thin_and_won_first_or_last() {
        let rows = "#########\n#B####.O#\n#####..##\n####..###\n###..####\n##..#####\n#R.######";
        let board = boards::parse::<Board>(&format!("8 9\n{rows}\n#########\n"));
        let shapes = shapes_of(&board.canvas(), &wanted());
        assert!(
            shapes.iter().all(|it| it.answer == 11 && !it.blue_moves && it.is_wide != Some(true))
        );
        let count = |skips| shapes.iter().filter(|shape| shape.skips == skips).count();
        assert_eq!([Skips::VisitedStates, Skips::IdleTilts, Skips::SameAxis].map(count), [6, 4, 6]);
    }

    #[test]
    fn every_suite_with_a_limit_has_every_shape() {
        for problem in [problems::POSSIBLE, problems::FEWEST, problems::MOVES] {
            let mut open = wanted();
            for board in suite::chosen(&*judge_of(problem)) {
                let shapes = shapes_of(&boards::parse::<Board>(&board).canvas(), &open);
                open.retain(|shape| !shapes.contains(shape));
            }
            assert_eq!(open, [], "{problem}");
        }
    }
}
