//! Finds boards among the lines that are skipped as notes.
//!
//! A board in unknown symbols, or with unknown separators, has no line that the grammar takes for
//! a row. If it were skipped, the answers after it would seem to belong to the wrong boards. So it
//! is recognised by its shape alone, whichever puzzle is being read, and refused.

use super::{Line, ReadError, is_separator};
use std::rc::Rc;

const MARBLE_MEND: &str = "write a row on each line, in # wall, . floor, O hole, R red and B blue, with a border of walls";
const TILES_MEND: &str = "write a row on each line, with only spaces between its numbers";

/// What the lines since the last board may be the start of.
#[derive(Default)]
pub struct Lookalikes {
    border: Option<(Rc<Line>, Border)>,
    /// Lines of equally many tiles.
    tiles: Streak,
    /// Lines of equally many marble symbols, and whether they have had a red marble and a hole.
    symbols: Streak,
    pieces: [bool; 2],
}

impl Lookalikes {
    /// Takes the next skipped line.
    pub fn check(&mut self, line: &Rc<Line>) -> Result<(), ReadError> {
        let marks: Vec<char> = line.text().chars().filter(|&mark| !is_separator(mark)).collect();
        if !marks.is_empty() {
            self.check_border(line, &marks)?;
            self.check_symbols(line, &marks)?;
            self.check_tiles(line)?;
        }
        Ok(())
    }

    /// Rows within a border of any one symbol, on several lines or as the words of one.
    fn check_border(&mut self, line: &Rc<Line>, marks: &[char]) -> Result<(), ReadError> {
        let (what, mend) = match line.is_numeric {
            true => ("a marble board", "keep the boards of each puzzle in a file of their own"),
            false => ("a marble board with other walls", MARBLE_MEND),
        };
        let ended = self.border.take_if(|(_, border)| !border.continues(marks));
        if let Some((first, Border { is_closed: true, .. })) = ended {
            return Err(refusal(&first, line, what, mend));
        }
        self.border = self.border.take().or_else(|| Some((Rc::clone(line), Border::new(marks)?)));
        let mut border = None::<Border>;
        for word in line.text().split(is_separator).filter(|word| !word.is_empty()) {
            let marks: Vec<_> = word.chars().collect();
            if border.take_if(|border| !border.continues(&marks)).is_some_and(|it| it.is_closed) {
                return Err(refusal(line, line, what, mend));
            }
            border = border.or_else(|| Border::new(&marks));
        }
        Ok(())
    }

    /// The inside of a marble board, without its border.
    fn check_symbols(&mut self, line: &Rc<Line>, marks: &[char]) -> Result<(), ReadError> {
        let is_row = self.border.as_ref().is_none_or(|(_, border)| !border.has_inside)
            && marks.iter().all(|mark| "#.ORB".contains(mark.to_ascii_uppercase()));
        let rows = self.symbols.extend(line, if is_row { marks.len() } else { 0 });
        for (seen, piece) in self.pieces.iter_mut().zip(['R', 'O']) {
            *seen = *seen && rows > 1 || marks.iter().any(|mark| mark.eq_ignore_ascii_case(&piece));
        }
        if rows > 1 && self.pieces == [true; 2] {
            let what = "a marble board without its border";
            return Err(refusal(&self.symbols.first, line, what, MARBLE_MEND));
        }
        Ok(())
    }

    /// A square of tiles with anything between them. Two lines of two are left alone, since
    /// `Case 1: 4` above `Case 2: 8` is such a square.
    fn check_tiles(&mut self, line: &Rc<Line>) -> Result<(), ReadError> {
        let numbers =
            line.plain.split(|mark: char| !mark.is_ascii_digit()).filter(|it| !it.is_empty());
        let is_tile = |text: &&str| text.parse().is_ok_and(|tile: u64| tile.count_ones() <= 1);
        let tiles = numbers.clone().filter(is_tile).count();
        let has_words =
            line.plain.as_bytes().windows(2).any(|two| two.iter().all(u8::is_ascii_alphabetic));
        if tiles == 0 && !has_words {
            // A ruled line may stand between two rows.
            return Ok(());
        }
        // A row may start with its number, which need not be a tile.
        let width = numbers.count();
        let rows =
            self.tiles.extend(line, if width >= 3 && tiles + 1 >= width { width } else { 0 });
        let what = "a 2048 board amid other marks";
        // Among marble boards, one line of small numbers may well be a list of answers.
        if line.is_numeric && (tiles >= 9 || tiles >= 4 && tiles == width && !has_words) {
            return Err(refusal(line, line, what, TILES_MEND));
        }
        if rows >= 3 && rows + 1 >= width {
            return Err(refusal(&self.tiles.first, line, what, TILES_MEND));
        }
        Ok(())
    }
}

fn refusal(first: &Line, last: &Line, what: &str, mend: &'static str) -> ReadError {
    let cause = match last.number - first.number {
        0 => format!("this looks like {what}"),
        _ => format!("lines {} to {} look like {what}", first.number, last.number),
    };
    first.error(cause, mend)
}

/// Consecutive lines of one width.
#[derive(Default)]
struct Streak {
    first: Rc<Line>,
    width: usize,
    rows: usize,
}

impl Streak {
    /// Returns how many lines it has now. A width of 0 ends it.
    fn extend(&mut self, line: &Rc<Line>, width: usize) -> usize {
        if width != self.width {
            *self = Self { first: Rc::clone(line), width, rows: 0 };
        }
        self.rows += usize::from(width > 0);
        self.rows
    }
}

/// A top edge, which may follow a comment prefix, and the rows under it.
struct Border {
    edge: Vec<char>,
    /// Where the edge starts.
    left: usize,
    has_inside: bool,
    is_closed: bool,
}

impl Border {
    fn new(marks: &[char]) -> Option<Self> {
        let width = marks.iter().rev().take_while(|&mark| Some(mark) == marks.last()).count();
        let left = marks.len() - width;
        (width >= 3).then(|| Self {
            edge: marks.to_vec(),
            left,
            has_inside: false,
            is_closed: false,
        })
    }

    /// False once the marks are its bottom edge, or no row of it.
    fn continues(&mut self, marks: &[char]) -> bool {
        self.is_closed = self.has_inside && marks == self.edge;
        self.has_inside |= marks != self.edge;
        !self.is_closed
            && marks.len() == self.edge.len()
            && marks[..=self.left] == self.edge[..=self.left]
            && marks.last() == self.edge.last()
    }
}
