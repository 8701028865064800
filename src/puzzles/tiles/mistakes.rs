//! What goes wrong in 2048 solutions.

use super::problems;
use crate::game::Problem;
use crate::judge::mistakes::{Form, Listing, Mistake, Style, Varies, catalogue, opposite};
use crate::{Depth, Direction};
use std::collections::{HashSet, VecDeque};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flaw {
    MergesAgain,
    MergesBackwards,
    WrongEnd,
    /// One loop serves opposite directions, so down and right merge from the wrong end.
    AlwaysFromStart,
    NoMergeAcrossGap,
    OneMergeInLine,
    MergesPastTile,
    GapLeft,
    OneStep,
    LastLineSkipped,
    FarCellSkipped,
    TailNotCleared,
    FlagCarried,
    /// Each place in a line has a mark, which stays for the later lines.
    MarksKept,
    LeftOut,
    NotRestored,
    /// The recursion gets a copy, but each direction starts from the board that the last one left.
    NotRestoredInLoop,
    OnlyAtFullDepth,
    MoveTooMany,
    MoveTooFew,
    StopsAtIdleMove,
    /// `if unchanged { continue }` skips the rotation to the next direction.
    RotationSkipped,
    /// It skips the rotation back, which otherwise comes before the recursion.
    RotationKept,
    /// The same, where the recursion gets the rotated board.
    RotationKeptAndPassedOn,
    Greedy,
    BoundOffByOne,
    CutByDepthRecord,
    NeverRepeats,
    NeverReverses,
    NeverThrice,
    NeverZigZags,
    FullLineLosesLast,
    OnlyMergingMoves,
    OnlyRaisingMoves,
    StartIgnored,
    TableIgnoresDepth,
    LastLineUnread,
    StopsAt2048,
    SixteenBits,
    ArrayTooSmall,
}

use Flaw::*;

impl Flaw {
    /// Whether it changes what a move does, and not which moves are tried. Those are listed first.
    fn is_in_the_slide(self) -> bool {
        self as u8 <= MarksKept as u8 || self == FullLineLosesLast
    }
}

const MARK_KEPT: &str = "the mark on a merged tile is not reset for the next row or column";
const NOT_RESTORED: &str = "the board is not restored between branches";
const REST_SKIPPED: &str =
    "a move that changes nothing spoils the next ones: the other directions are skipped";
const ROTATION_KEPT: &str =
    "a move that changes nothing spoils the next ones: the board's rotation is not undone";

const CATALOGUE: &[(Flaw, Varies, &str)] = &[
    (MergesAgain, Varies::ByDirection, "a tile merges twice in one move: 2 2 4 becomes 8, not 4 4"),
    (
        MergesBackwards,
        Varies::ByDirection,
        "a tile merges twice in one move: 4 2 2 becomes 8, not 4 4",
    ),
    (
        WrongEnd,
        Varies::ByDirection,
        "tiles merge from the wrong end: the pair nearest the edge must merge first",
    ),
    (
        AlwaysFromStart,
        Varies::Not,
        "tiles merge from the wrong end: for down and right, start at the last row or column",
    ),
    (
        NoMergeAcrossGap,
        Varies::ByDirection,
        "equal tiles with a gap between them do not merge: 2 0 2 must become 4",
    ),
    (
        OneMergeInLine,
        Varies::ByDirection,
        "only one pair merges in a line: 2 2 4 4 must become 4 8",
    ),
    (
        MergesPastTile,
        Varies::ByDirection,
        "equal tiles merge through another tile: 2 4 2 must stay as it is",
    ),
    (GapLeft, Varies::ByDirection, "tiles do not close the gap that a merge leaves"),
    (OneStep, Varies::ByDirection, "tiles move one cell, not as far as they can"),
    (
        LastLineSkipped,
        Varies::ByDirection,
        "the last row or column does not move: a loop ends one short",
    ),
    (
        FarCellSkipped,
        Varies::ByDirection,
        "the tile farthest from the edge does not move: a loop ends one short",
    ),
    (TailNotCleared, Varies::ByDirection, "the cells that tiles have left are not cleared"),
    (FlagCarried, Varies::ByDirection, MARK_KEPT),
    (MarksKept, Varies::Not, MARK_KEPT),
    (LeftOut, Varies::InOneDirection, "a direction is left out"),
    (NotRestored, Varies::ByOrder, NOT_RESTORED),
    (
        OnlyAtFullDepth,
        Varies::Not,
        "a board that stops changing gives no answer: take it at the start and at every depth",
    ),
    (MoveTooMany, Varies::Not, "the search makes one move too many"),
    (MoveTooFew, Varies::Not, "the search makes one move too few"),
    (StopsAtIdleMove, Varies::ByOrder, REST_SKIPPED),
    (RotationSkipped, Varies::ByRotation, REST_SKIPPED),
    (RotationKept, Varies::ByRotation, ROTATION_KEPT),
    (RotationKeptAndPassedOn, Varies::ByRotation, ROTATION_KEPT),
    (Greedy, Varies::ByOrder, "the search is greedy: it follows only the move that looks best"),
    (
        BoundOffByOne,
        Varies::ByOrder,
        "the bound is off by one: the largest tile can double in every move left",
    ),
    (
        CutByDepthRecord,
        Varies::ByOrder,
        "a branch is cut for being behind another at the same depth, though it may catch up",
    ),
    (
        NeverRepeats,
        Varies::Not,
        "the same direction is never tried twice in a row, though it can merge more",
    ),
    (NeverReverses, Varies::Not, "a move is never followed by its opposite, though that can help"),
    (
        OnlyMergingMoves,
        Varies::Not,
        "moves that merge nothing are skipped, though they line tiles up",
    ),
    (OnlyRaisingMoves, Varies::Not, "moves that do not raise the largest tile are skipped"),
    (
        StartIgnored,
        Varies::Not,
        "only merged tiles count, but the answer may be a tile from the start",
    ),
    (
        TableIgnoresDepth,
        Varies::ByOrder,
        "a board seen before is skipped, even when more moves are left this time",
    ),
    (
        LastLineUnread,
        Varies::Not,
        "the last row and column are left out when the largest tile is looked for",
    ),
    (StopsAt2048, Varies::Not, "the answer is capped at 2048"),
    (
        SixteenBits,
        Varies::Not,
        "no answer is above 16384; a 16-bit integer, for one, cannot hold 32768",
    ),
    (ArrayTooSmall, Varies::Not, "an array is too small for a 20×20 board"),
];

/// Too few boards catch these at depth 10, or the faulty solver is too slow on those that do.
const AT_DEPTH_5: &[(Flaw, Varies, &str)] = &[
    (NotRestoredInLoop, Varies::ByOrder, NOT_RESTORED),
    (
        NeverThrice,
        Varies::Not,
        "a direction is never tried three times in a row, though it can merge more",
    ),
    (
        NeverZigZags,
        Varies::Not,
        "there, back and there again is never tried, though it can merge more",
    ),
    (
        FullLineLosesLast,
        Varies::Not,
        "the last of 20 tiles in a line is lost: a buffer is one short",
    ),
];

pub fn of(problem: Problem) -> Vec<Mistake> {
    let flaws = [CATALOGUE, if problem == problems::HARD { &[] } else { AT_DEPTH_5 }].concat();
    catalogue(
        flaws,
        |flaw, varies, style| listing(problem, flaw, varies, style),
        move |form, board| output(problem, board, form),
    )
}

fn listing(problem: Problem, flaw: Flaw, varies: Varies, style: Style) -> Listing {
    let Style { is_depth_first, keeps_visited, skips_idle, skips_last_axis, .. } = style;
    let is_plain = is_depth_first && !keeps_visited;
    let is_usual = is_plain && skips_idle;
    let (is_typical, is_variant) = match flaw {
        // In 2048 that is a mistake itself: `NeverRepeats` and `NeverReverses`.
        _ if skips_last_axis => (false, false),
        // No program that queues the boards of ten moves keeps to the limits.
        _ if !is_depth_first && problem == problems::HARD => (false, false),
        // An idle move gets round the rule. A visited set does not know the moves before.
        NeverRepeats | NeverReverses | NeverThrice | NeverZigZags => {
            (is_plain && style.has_usual_order(), keeps_visited)
        }
        // These depend on what was searched before. A position that is met again with as many
        // moves left can add nothing, so a visited set changes no answer.
        BoundOffByOne | CutByDepthRecord => (is_usual, !keeps_visited),
        // Only a recursion has a board to restore.
        NotRestored | NotRestoredInLoop => (is_plain && !skips_idle, is_plain),
        // It follows one way, so only whether that may stand still matters.
        Greedy => (is_plain, false),
        TableIgnoresDepth => (is_depth_first && keeps_visited, false),
        // Each of the others makes a fixed set of ways count, and answers with the best of them,
        // in whatever style they are searched. Those about idle moves must skip them to be wrong.
        _ => (is_usual && (style.has_usual_order() || is_by_order(varies)), false),
    };
    match (is_typical, is_variant) {
        (true, _) => Listing::Typical,
        (_, true) => Listing::Variant,
        _ => Listing::Omitted,
    }
}

fn is_by_order(varies: Varies) -> bool {
    matches!(varies, Varies::ByOrder | Varies::ByRotation)
}

fn output(problem: Problem, board: &str, form: &Form<Flaw>) -> String {
    let depth = if let Depth::Moves(moves) = problem.depth { moves as usize } else { 0 };
    let depth =
        depth + usize::from(form.flaw == MoveTooMany) - usize::from(form.flaw == MoveTooFew);
    let mut numbers = board.split_ascii_whitespace().map(|word| word.parse().expect("it is valid"));
    let size = numbers.next().expect("a board starts with its size") as usize;
    let lost = |cell: usize| form.flaw == ArrayTooSmall && (cell / size == 19 || cell % size == 19);
    let mut cells: TileGrid =
        numbers.enumerate().map(|(cell, tile)| if lost(cell) { 0 } else { tile }).collect();
    let mut search = FaultySearch {
        form,
        size,
        best: 0,
        seen: HashSet::default(),
        records: vec![0; depth + 1],
        queue: VecDeque::new(),
    };
    if matches!(form.flaw, RotationSkipped | RotationKept | RotationKeptAndPassedOn) {
        search.visit_rotating(&cells, depth, 0);
    } else {
        search.visit(&mut cells, depth, [None; 2]);
    }
    while let Some((mut cells, left, latest)) = search.queue.pop_front() {
        search.visit(&mut cells, left, latest);
    }
    let answer = match form.flaw {
        StopsAt2048 => search.best.min(2048),
        SixteenBits => search.best.min(16384),
        _ => search.best,
    };
    format!("{answer}\n")
}

type TileGrid = Vec<u32>;
/// The last move, and the one before it.
type Latest = [Option<Direction>; 2];

struct FaultySearch<'a> {
    form: &'a Form<Flaw>,
    size: usize,
    best: u32,
    /// The [`fingerprint`] of each position that has been searched.
    seen: HashSet<u64>,
    /// The largest tile seen with each number of moves left.
    records: Vec<u32>,
    /// What a breadth-first search has yet to visit.
    queue: VecDeque<(TileGrid, usize, Latest)>,
}

impl FaultySearch<'_> {
    fn visit(&mut self, cells: &mut TileGrid, left: usize, [last, earlier]: Latest) {
        let flaw = self.form.flaw;
        let size = self.size;
        let (top, sum) = largest_and_sum(cells);
        if flaw == LastLineUnread {
            let rows = cells.chunks(size).take(size - 1);
            self.best = rows.fold(self.best, |best, row| best.max(largest(&row[..size - 1])));
        } else if flaw != StartIgnored && (flaw != OnlyAtFullDepth || left == 0) {
            self.best = self.best.max(top);
        }
        if left == 0 {
            return;
        }
        let needs_all = matches!(flaw, TailNotCleared | CutByDepthRecord | TableIgnoresDepth);
        if !needs_all && sum < 2 * self.best {
            return;
        }
        let doublings = match flaw {
            BoundOffByOne => left - 1,
            NotRestoredInLoop => 4 * left,
            _ => left,
        };
        let reach = u64::from(top) << doublings;
        let behind = flaw == CutByDepthRecord && top < self.records[left];
        self.records[left] = self.records[left].max(top);
        // The table and the true bound only make this quicker, where the flaw lets them be exact.
        let key = || {
            fingerprint(
                cells,
                if flaw == TableIgnoresDepth { 0 } else { left },
                match flaw {
                    _ if self.form.style.keeps_visited => [None; 2],
                    NeverRepeats | NeverReverses => [last, None],
                    NeverThrice | NeverZigZags => [last, earlier],
                    _ => [None; 2],
                },
            )
        };
        if flaw != NotRestored && (behind || reach <= self.best.into() || !self.seen.insert(key()))
        {
            return;
        }
        self.branch(cells, left, [last, earlier]);
    }

    fn branch(&mut self, cells: &mut TileGrid, left: usize, [last, earlier]: Latest) {
        let flaw = self.form.flaw;
        let Style { order, skips_idle, is_depth_first, .. } = self.form.style;
        let promise = |&way: &Direction| {
            let next = self.slide(cells, way);
            (largest(&next), !skips_idle || next != *cells)
        };
        let greedy =
            (flaw == Greedy).then(|| order.into_iter().rev().max_by_key(promise)).flatten();
        for way in order {
            let mut next = self.slide(cells, way);
            let count = |cells: &TileGrid| cells.iter().filter(|&&tile| tile != 0).count();
            let skipped = match flaw {
                LeftOut => self.form.only == Some(way),
                Greedy => greedy != Some(way),
                NeverRepeats => last == Some(way),
                NeverReverses => last == Some(opposite(way)),
                NeverThrice => [last, earlier] == [Some(way); 2],
                NeverZigZags => [last, earlier] == [Some(opposite(way)), Some(way)],
                OnlyMergingMoves => count(&next) == count(cells),
                OnlyRaisingMoves => largest(&next) == largest(cells),
                _ => false,
            };
            if flaw == StartIgnored {
                self.best = self.best.max(largest_merged(cells, &next));
            }
            let latest = [Some(way), last];
            if skipped || skips_idle && next == *cells {
                if flaw == StopsAtIdleMove {
                    return;
                }
            } else if flaw == NotRestoredInLoop {
                cells.clone_from(&next);
                self.visit(&mut next, left - 1, latest);
            } else if flaw == NotRestored {
                *cells = next;
                // Ten levels would make a million moves, long after the board has settled.
                self.visit(cells, (left - 1).min(4), latest);
            } else if is_depth_first {
                self.visit(&mut next, left - 1, latest);
            } else {
                self.queue.push_back((next, left - 1, latest));
            }
        }
    }

    /// The search of a program that has one slide, and rotates the board for the others. The board
    /// comes rotated by `turns` quarters.
    fn visit_rotating(&mut self, cells: &TileGrid, left: usize, mut turns: usize) {
        let Form { flaw, style: Style { order, .. }, .. } = *self.form;
        let (top, sum) = largest_and_sum(cells);
        self.best = self.best.max(top);
        let can_gain = top << left > self.best && sum >= 2 * self.best;
        if !can_gain || !self.seen.insert(fingerprint(cells, left, [Some(order[turns]), None])) {
            return;
        }
        for more in 0..4 {
            let rotated = (turns + more) % 4;
            let next = self.slide(cells, order[rotated]);
            match flaw {
                RotationSkipped if next == *cells => return,
                _ if next == *cells => turns = rotated,
                RotationKept => self.visit_rotating(&next, left - 1, turns),
                _ => self.visit_rotating(&next, left - 1, rotated),
            }
        }
    }

    fn slide(&self, cells: &TileGrid, way: Direction) -> TileGrid {
        let size = self.size;
        let has = |flaw| self.form.hits(flaw, way);
        let flaw = match self.form.flaw {
            AlwaysFromStart => {
                matches!(way, Direction::Down | Direction::Right).then_some(WrongEnd)
            }
            flaw => has(flaw).then_some(flaw),
        };
        if !flaw.is_some_and(Flaw::is_in_the_slide) {
            return slide_rightly(cells, size, way);
        }
        let mut next = cells.clone();
        let mut carried = false;
        let mut marks = 0;
        let mut line = Vec::with_capacity(size);
        for across in 0..size - usize::from(has(LastLineSkipped)) {
            let at = |step: usize| match way {
                Direction::Up => step * size + across,
                Direction::Down => (size - 1 - step) * size + across,
                Direction::Left => across * size + step,
                Direction::Right => across * size + size - 1 - step,
            };
            let length = size - usize::from(has(FarCellSkipped));
            line.clear();
            line.extend((0..length).map(|step| cells[at(step)]));
            match flaw {
                Some(MarksKept) => slide_past_marks(&mut line, &mut marks),
                _ => slide_line(&mut line, flaw, &mut carried),
            }
            line.resize(if has(TailNotCleared) { line.len() } else { length }, 0);
            line.iter().enumerate().for_each(|(step, &tile)| next[at(step)] = tile);
        }
        next
    }
}

fn largest(cells: &[u32]) -> u32 {
    largest_and_sum(cells).0
}

fn largest_and_sum(cells: &[u32]) -> (u32, u32) {
    cells.iter().fold((0, 0), |(top, sum), &tile| (top.max(tile), sum.wrapping_add(tile)))
}

/// Stands for a position in the table. Two that shared one could only spoil a guess at a mistake,
/// never a verdict.
fn fingerprint(cells: &[u32], left: usize, latest: Latest) -> u64 {
    let mix =
        |hash: u64, value: u64| (hash.rotate_left(26) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let [last, earlier] = latest.map(|way| way.map_or(4, |way| way as u64));
    let start = mix(1, (left as u64) << 8 | last << 4 | earlier);
    cells.iter().fold(start, |hash, &tile| mix(hash, tile.into()))
}

/// Most flaws leave most moves right, so this is where the faulty solvers spend their time.
fn slide_rightly(cells: &[u32], size: usize, way: Direction) -> TileGrid {
    let (mut start, along, across) = match way {
        Direction::Up => (0, size, 1),
        Direction::Down => (size * (size - 1), size.wrapping_neg(), 1),
        Direction::Left => (0, 1, size),
        Direction::Right => (size - 1, usize::MAX, size),
    };
    let mut next = vec![0; cells.len()];
    for _ in 0..size {
        let (mut from, mut to, mut mergeable) = (start, start, 0);
        for _ in 0..size {
            let tile = cells[from];
            from = from.wrapping_add(along);
            if tile != 0 && tile == mergeable {
                next[to.wrapping_sub(along)] = 2 * tile;
                mergeable = 0;
            } else if tile != 0 {
                next[to] = tile;
                mergeable = tile;
                to = to.wrapping_add(along);
            }
        }
        start += across;
    }
    next
}

/// No tile of that size has merged, or there would be a larger, so their number has grown.
fn largest_merged(before: &[u32], after: &[u32]) -> u32 {
    let mut growth = [0; 33];
    before.iter().for_each(|tile| growth[tile.trailing_zeros() as usize] -= 1);
    after.iter().for_each(|tile| growth[tile.trailing_zeros() as usize] += 1);
    (0..32).rfind(|&power| growth[power] > 0).map_or(0, |power| 1 << power)
}

/// No tile merges at a place whose bit is set in `marks`, and each merge sets its bit.
fn slide_past_marks(line: &mut Vec<u32>, marks: &mut u32) {
    line.retain(|&tile| tile != 0);
    let mut at = 0;
    while at + 1 < line.len() {
        if line[at] == line[at + 1] && *marks >> at & 1 == 0 {
            line.remove(at + 1);
            line[at] *= 2;
            *marks |= 1 << at;
        }
        at += 1;
    }
}

/// Slides a line towards its start. The zeros at its end may be dropped.
fn slide_line(line: &mut Vec<u32>, flaw: Option<Flaw>, carried: &mut bool) {
    let close_up = |line: &mut Vec<u32>| line.retain(|&tile| tile != 0);
    if flaw == Some(OneStep) {
        for at in 1..line.len() {
            if line[at - 1] == 0 || line[at - 1] == line[at] {
                line[at - 1] += std::mem::take(&mut line[at]);
            }
        }
        return;
    }
    if flaw != Some(NoMergeAcrossGap) {
        close_up(line);
    }
    if flaw == Some(WrongEnd) {
        line.reverse();
    }
    let mut at = usize::from(flaw == Some(FlagCarried) && *carried);
    *carried &= line.is_empty();
    while at + 1 < line.len() {
        let reach = if flaw == Some(MergesPastTile) { line.len() } else { at + 2 };
        let Some(partner) = (at + 1..reach).find(|&other| line[at] != 0 && line[other] == line[at])
        else {
            at += 1;
            continue;
        };
        line[at] += std::mem::take(&mut line[partner]);
        *carried = partner + 1 == line.len();
        match flaw {
            Some(OneMergeInLine) => break,
            Some(MergesAgain) => close_up(line),
            Some(MergesBackwards) => {
                close_up(line);
                at = at.saturating_sub(1);
            }
            _ => at += 1,
        }
    }
    if flaw == Some(WrongEnd) {
        line.reverse();
    }
    if flaw != Some(GapLeft) {
        close_up(line);
    }
    if flaw == Some(FullLineLosesLast) {
        line.truncate(19);
    }
}
