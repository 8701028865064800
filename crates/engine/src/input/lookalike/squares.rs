//! The shape of a 2048 board: lines that are the same but for their numbers, which are tiles.
//!
//! ```text
//!   <tr><td>32</td><td>32</td></tr>        Case 1: 4        size 4, answer 16
//!   <tr><td></td><td>4</td></tr>           Case 2: 8        size 8, answer 32
//! ```
//!
//! Only the first pair is a board. The second has one number beside its label, and the third has
//! words between its numbers, which takes a third line and a third tile to outweigh.

use super::{Streak, refusal};
use crate::input::tidy::{NUL, to_ascii};
use crate::input::{Line, ReadError, is_separator, natural};
use std::collections::BTreeMap;
use std::rc::Rc;

const MEND: &str = "write a row on each line, with only spaces between its numbers";
/// Far more than a row and its wrapping have.
const MOST_NUMBERS: usize = 1 << 11;

#[derive(Default)]
pub struct Squares {
    /// Lines of equally many numbers, of which all but one are tiles.
    equally_wide: Streak,
    /// Lines of which each has the wrapping of the one above.
    wrapped_alike: Streak,
    /// The line above, whole and from its first number to its last.
    above: (Rc<Line>, [Wrapped; 2]),
}

impl Squares {
    pub fn check(&mut self, line: &Rc<Line>) -> Result<(), ReadError> {
        let text = line.text().replace(NUL, "");
        let row = Wrapped::new(&text);
        let tiles = row.numbers.values().filter(|number| number.is_tile()).count();
        let (width, has_words) = (row.numbers.len(), has_word(&text));
        if tiles == 0 && !has_words {
            // A ruled line may stand between two rows.
            return Ok(());
        }
        let refuse =
            |first: &Line| Err(refusal(first, line, "a 2048 board amid other marks", MEND));
        // Among marble boards, a line or two of small numbers may well be a list of answers.
        if line.is_numeric && (tiles >= 9 || tiles >= 4 && tiles == width && !has_words) {
            return refuse(line);
        }
        // A row may start with its number, which need not be a tile.
        let is_row = width >= 3 && tiles + 1 >= width;
        let rows = self.equally_wide.extend(line, if is_row { width } else { 0 });
        if rows >= 3 && rows + 1 >= width {
            return refuse(&self.equally_wide.first);
        }

        // The first row and the last often have more around them, as in `<pre>2/4`.
        let inner = text.trim_matches(|mark| !is_digit(mark));
        let inner =
            if has_words || row.has_label { Wrapped::default() } else { Wrapped::new(inner) };
        let (above, [row_above, inner_above]) = &self.above;
        let cells = row.cells_with(row_above);
        let is_prose = row.has_words_after_a_tile || row_above.has_words_after_a_tile;
        // `Example 1-1` above `Example 1-2` only counts up.
        let is_title = has_words && row.counts_on_from(row_above);
        let is_pair = cells >= 2 && !is_prose && !is_title || inner.cells_with(inner_above) >= 2;
        // Rows of three tiles and no other number are a board only with a third row.
        if line.is_numeric && is_pair && !(is_row && tiles == width && !row.has_label) {
            return refuse(above);
        }
        if self.wrapped_alike.extend(above, usize::from(cells >= 3)) >= 2 {
            return refuse(&self.wrapped_alike.first);
        }
        self.above = (Rc::clone(line), [row, inner]);
        Ok(())
    }
}

fn is_digit(mark: char) -> bool {
    to_ascii(mark).is_ascii_digit()
}

/// Whether the text has a word outside of any `<tag>`. Two bytes that are not UTF-8 may be a word
/// or a wide space, and a word stands beside a space.
fn has_word(text: &str) -> bool {
    let has_space = text.contains(' ');
    let (mut in_tag, mut letters) = (false, 0);
    text.chars().any(|mark| {
        in_tag = mark == '<' || in_tag && mark != '>';
        letters = match mark {
            _ if in_tag => 0,
            char::REPLACEMENT_CHARACTER if has_space => letters + 1,
            _ if mark.is_alphabetic() => letters + mark.len_utf8(),
            _ => 0,
        };
        letters >= 2
    })
}

/// `None` for one that is not whole, or is padded with zeros.
#[derive(Clone, Copy, PartialEq)]
struct Number(Option<u64>);

impl Number {
    fn is_tile(self) -> bool {
        self.0.is_some_and(|value| value.count_ones() <= 1)
    }

    fn follows(self, before: Self) -> bool {
        self.0.zip(before.0).is_some_and(|(value, before)| value.wrapping_sub(before) == 1)
    }
}

/// A line, taken apart into its numbers and the rest.
#[derive(Default)]
struct Wrapped {
    /// The rest, without separators and the marks that people write for an empty cell.
    wrapping: String,
    /// By where they stand in the wrapping, and in their order there.
    numbers: BTreeMap<(usize, usize), Number>,
    /// Whether the first number is set off from the others, as in `1: 4` and `[1] 4`.
    has_label: bool,
    has_words_after_a_tile: bool,
}

impl Wrapped {
    fn new(text: &str) -> Self {
        let mut row = Self::default();
        let (mut rest, mut place, mut after_a_tile) = (text, (0, 0), None);
        loop {
            let (gap, from_number) = rest.split_at(rest.find(is_digit).unwrap_or(rest.len()));
            row.wrapping.extend(gap.chars().filter(|&it| !is_separator(it) && !"._".contains(it)));
            if from_number.is_empty() || row.numbers.len() == MOST_NUMBERS {
                row.has_words_after_a_tile = after_a_tile.is_some_and(has_word);
                return row;
            }
            let after = from_number.trim_start_matches(is_digit);
            let decimals = after.strip_prefix('.').filter(|it| it.starts_with(is_digit));
            rest = decimals.map_or(after, |decimals| decimals.trim_start_matches(is_digit));
            let digits = from_number[..from_number.len() - rest.len()].chars().take(24);
            let digits = String::from_iter(digits.map(to_ascii));
            let is_padded = digits.starts_with('0') && digits[1..].starts_with(is_digit);
            let number = Number(natural(&digits).filter(|_| !is_padded));

            if row.numbers.is_empty() && rest.contains(is_digit) {
                let is_case = gap.ends_with('#') && rest.starts_with(' ');
                let ends = [")", "]", ": ", ". ", " =", " -"];
                row.has_label = is_case || ends.iter().any(|end| rest.starts_with(end));
            }
            let is_label = row.has_label && row.numbers.is_empty();
            // A number in a tag, as in `<td width=8>`, must not make the rest of the tag a word.
            if number.is_tile() && !is_label && after_a_tile.is_none() {
                let tag_end = rest.find(['<', '>']).filter(|&at| rest[at..].starts_with('>'));
                after_a_tile = Some(&rest[tag_end.unwrap_or(0)..]);
            }
            place =
                (row.wrapping.len(), if place.0 == row.wrapping.len() { place.1 + 1 } else { 1 });
            row.numbers.insert(place, number);
        }
    }

    fn unlabelled(&self) -> impl Iterator<Item = (&(usize, usize), &Number)> {
        self.numbers.iter().skip(self.has_label.into())
    }

    /// At how many places this line or the one above has a tile, if they have the same wrapping.
    /// Any other number must be part of that: the same in both, or the number of its row.
    fn cells_with(&self, above: &Self) -> usize {
        if self.wrapping != above.wrapping || self.has_label != above.has_label {
            return 0;
        }
        let places = BTreeMap::from_iter(self.unlabelled().chain(above.unlabelled())).into_keys();
        let cell = |place: &(usize, usize)| match [self, above]
            .map(|row| row.numbers.get(place).copied())
        {
            // A cell can be empty only where the wrapping shows its place.
            [None, _] | [_, None] if place.1 > 1 => None,
            both if both.into_iter().flatten().all(Number::is_tile) => Some(1),
            [Some(own), Some(other)] if own == other || own.follows(other) => Some(0),
            _ => None,
        };
        places.map(cell).sum::<Option<usize>>().unwrap_or(0)
    }

    fn counts_on_from(&self, above: &Self) -> bool {
        let mut pairs = self.numbers.values().zip(above.numbers.values());
        pairs.all(|(own, &other)| *own == other || own.follows(other))
    }
}
