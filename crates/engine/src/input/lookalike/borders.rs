//! The shape of a marble board: the same line above and below, and between them lines that differ
//! from it only where it has walls.
//!
//! ```text
//!   m[0] = "XXXXX";
//!   m[1] = "XR.OX";
//!   m[2] = "XXXXX";
//! ```

use super::{Streak, refusal};
use crate::input::tidy::{NUL, to_ascii};
use crate::input::{Line, ReadError, is_separator};
use std::rc::Rc;

const MEND: &str = "write a row on each line and nothing else, in # wall, . floor, O hole, R red and B blue, with a border of walls";
/// In marks. That is enough for any escape, such as `&#x23;`.
const LONGEST_WALL: usize = 8;

#[derive(Default)]
pub struct Borders {
    /// The top line so far, with the lines taken in three ways: as they are, with their numbers made
    /// alike, and with a `#` for each long wall. Digits may be cells, or may number the rows.
    tops: [(Rc<Line>, Border); 3],
    /// The marks that a line last had nothing but copies of, such as `\#`.
    long_wall: Option<String>,
    /// Lines that have a run of cells between two `#`, whatever else they have.
    walled: Rows,
    /// Lines of equally many cells and nothing else.
    bare: Rows,
}

impl Borders {
    pub fn check(&mut self, line: &Rc<Line>) -> Result<(), ReadError> {
        let refuse = |first: &Line, wall| match (line.is_numeric, wall) {
            (true, _) => {
                let mend = "keep the boards of each puzzle in a file of their own";
                Err(refusal(first, line, "a marble board", mend))
            }
            (_, Some('#')) => Err(refusal(first, line, "a marble board amid other marks", MEND)),
            _ => Err(refusal(first, line, "a marble board with other walls", MEND)),
        };
        let text = line.text();
        let mut cells = marks(text, false);
        self.long_wall = repeated_marks(&cells).map(String::from).or(self.long_wall.take());
        let shortened = self.long_wall.as_ref().map(|wall| cells.replace(wall, "#"));
        let readings = [cells.clone(), marks(text, true)].into_iter().chain(shortened);
        for ((first, border), marks) in self.tops.iter_mut().zip(readings) {
            match border.take(marks) {
                Fit::Top => *first = Rc::clone(line),
                Fit::Inside => {}
                Fit::Bottom => return refuse(first, border.wall),
            }
        }
        // The rows may also be the words of one line.
        let mut border = Border::default();
        let mut words = text.split(is_separator).filter(|word| !word.is_empty());
        if words.any(|word| border.take(marks(word, false)) == Fit::Bottom) {
            return refuse(line, border.wall);
        }

        cells.retain(|mark| mark != char::REPLACEMENT_CHARACTER);
        cells.make_ascii_uppercase();
        let runs = cells.split(|mark| !"#.ORB0".contains(mark));
        let walled = runs.map(|run| run.trim_matches(|cell| cell != '#')).max_by_key(|it| it.len());
        let walled = walled.filter(|row| row.len() >= 3);
        let is_edge = walled.is_some_and(|row| row.bytes().all(|cell| cell == b'#'));
        if self.walled.extend(line, walled, 1) && is_edge {
            return refuse(&self.walled.streak.first, Some('#'));
        }
        let is_inside = self.walled.streak.rows > 1 && self.tops[0].1.wall == Some('#');
        let is_bare = !is_inside && cells.chars().all(|mark| "#.ORB".contains(mark));
        if self.bare.extend(line, is_bare.then_some(&cells), cells.len()) {
            let what = "a marble board without its border";
            return Err(refusal(&self.bare.streak.first, line, what, MEND));
        }
        Ok(())
    }
}

/// The text without its separators and, if `digits_alike`, with a 0 for each number.
fn marks(text: &str, digits_alike: bool) -> String {
    let (mut marks, mut in_number) = (String::new(), false);
    for mark in text.chars().filter(|&mark| mark != NUL) {
        let follows_digit = std::mem::replace(&mut in_number, to_ascii(mark).is_ascii_digit());
        match digits_alike && in_number {
            true => marks.extend((!follows_digit).then_some('0')),
            false => marks.extend((!is_separator(mark)).then_some(mark)),
        }
    }
    marks
}

/// The few marks, but more than one, of which the text is three or more copies.
fn repeated_marks(text: &str) -> Option<&str> {
    let starts = text.char_indices().skip(1).take(LONGEST_WALL).map(|(end, _)| &text[..end]);
    let mut repeated = starts.filter(|start| text.trim_start_matches(start).is_empty());
    repeated.next().filter(|it| it.chars().count() > 1 && text.len() >= 3 * it.len())
}

/// What a line is to the border above it.
#[derive(PartialEq)]
enum Fit {
    /// No part of it, so it may start another.
    Top,
    Inside,
    Bottom,
}

#[derive(Default)]
struct Border {
    top: String,
    /// What the top has where the lines under it differ.
    wall: Option<char>,
    /// One thing that they have there, and whether they have another too, as every board does.
    cell: Option<char>,
    has_two_kinds: bool,
}

impl Border {
    fn take(&mut self, marks: String) -> Fit {
        if marks == self.top {
            return if self.has_two_kinds { Fit::Bottom } else { Fit::Inside };
        }
        if self.has_inside(&marks) {
            return Fit::Inside;
        }
        *self = Self { top: marks, ..Self::default() };
        Fit::Top
    }

    /// Whether the marks differ from the top only at its walls, and keep a wall on either side.
    fn has_inside(&mut self, marks: &str) -> bool {
        let pairs = || self.top.chars().zip(marks.chars());
        let Some((wall, _)) = pairs().find(|(above, mark)| above != mark) else { return false };
        let under_walls = || pairs().filter(|pair| pair.0 == wall).map(|pair| pair.1);
        let fits = marks.chars().count() == self.top.chars().count()
            && *self.wall.get_or_insert(wall) == wall
            && pairs().all(|(above, mark)| above == mark || above == wall)
            && [under_walls().next(), under_walls().last()] == [Some(wall); 2];
        for cell in under_walls().filter(|&mark| mark != wall) {
            self.has_two_kinds |= *self.cell.get_or_insert(cell) != cell;
        }
        fits
    }
}

/// Consecutive rows of cells.
#[derive(Default)]
struct Rows {
    streak: Streak,
    /// Whether they have had a red marble, and a hole.
    pieces: [bool; 2],
}

impl Rows {
    /// Says whether there are now several rows of that width, with a red marble and a hole.
    fn extend(&mut self, line: &Rc<Line>, row: Option<&str>, width: usize) -> bool {
        let rows = self.streak.extend(line, row.map_or(0, |_| width));
        for (seen, symbols) in self.pieces.iter_mut().zip([&['R'][..], &['O', '0']]) {
            *seen = *seen && rows > 1 || row.is_some_and(|row| row.contains(symbols));
        }
        rows > 1 && self.pieces == [true; 2]
    }
}
