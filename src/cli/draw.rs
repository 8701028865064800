//! Boards for people to look at, in colour on a terminal.

use crate::game::picture::{Picture, Tint};
use console::{Style, Term};
use std::borrow::Borrow;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::LazyLock;

/// Boards stand side by side up to this many columns, where no terminal says otherwise.
const PAGE: usize = 100;
/// And never past this many, since those side by side are in memory together.
const WIDEST_PAGE: usize = 1000;
const GAP: usize = 4;

fn style(tint: Tint) -> Style {
    let plain = Style::new();
    match tint {
        Tint::Plain => plain,
        Tint::Faint => plain.dim(),
        Tint::Cyan => plain.cyan(),
        Tint::Green => plain.green(),
        Tint::Yellow => plain.yellow(),
        Tint::Magenta => plain.magenta(),
        Tint::Blue => plain.blue(),
        Tint::BoldRed => plain.red().bold(),
        Tint::BoldBlue => plain.blue().bold(),
        Tint::BoldYellow => plain.yellow().bold(),
    }
}

/// The terminal's columns. `COLUMNS` overrides them, and also holds for a pipe.
fn screen_width() -> Option<usize> {
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    stated.filter(|&columns| columns > 0).or_else(|| Some(Term::stdout().size_checked()?.1.into()))
}

/// A captioned picture, or some of its columns if it is wider than the screen.
struct Strip {
    caption: String,
    /// The picture's legend, in colour on a terminal.
    looks: Vec<String>,
    cells: Vec<u8>,
    cols: usize,
    gap: &'static str,
    /// The characters in a row.
    row_width: usize,
}

impl Strip {
    fn new(caption: &str, picture: &Picture, cols: Range<usize>) -> Self {
        let caption = match cols.len() < picture.cols {
            true => format!("{caption}, columns {}-{}", cols.start + 1, cols.end),
            false => caption.to_owned(),
        };
        let paint = |(text, tint): &(String, Tint)| style(*tint).apply_to(text).to_string();
        let rows = picture.cells.chunks(picture.cols);
        Self {
            caption,
            looks: picture.legend.iter().map(paint).collect(),
            cells: Vec::from_iter(rows.map(|row| &row[cols.clone()])).concat(),
            cols: cols.len(),
            gap: picture.gap,
            row_width: cols.len() * column_width(picture) - picture.gap.len(),
        }
    }

    fn width(&self) -> usize {
        self.row_width.max(self.caption.len())
    }

    /// Appends the caption, as line 0, or a row. Returns how many characters that is wide.
    fn write_line(&self, number: usize, out: &mut String) -> usize {
        let Some(row) = number.checked_sub(1) else {
            *out += &self.caption;
            return self.caption.len();
        };
        for &cell in &self.cells[row * self.cols..][..self.cols] {
            out.extend([&self.looks[usize::from(cell)], self.gap]);
        }
        out.truncate(out.len() - self.gap.len());
        self.row_width
    }
}

/// The characters of a cell and the gap after it.
fn column_width(picture: &Picture) -> usize {
    picture.legend[0].0.len() + picture.gap.len()
}

/// Writes strips of one height side by side, and then a blank line.
fn write_band(band: &[Strip], out: &mut dyn Write) -> io::Result<()> {
    let Some(first) = band.first() else { return Ok(()) };
    let mut line = String::new();
    for number in 0..=first.cells.len() / first.cols {
        line.clear();
        let mut padding = 0;
        for strip in band {
            line.extend(std::iter::repeat_n(' ', padding));
            padding = strip.width() + GAP - strip.write_line(number, &mut line);
        }
        line.push('\n');
        out.write_all(line.as_bytes())?;
    }
    out.write_all(b"\n")
}

/// Writes captioned pictures of one size as they come, side by side as far as the terminal is wide.
pub fn write_frames(
    frames: impl IntoIterator<Item: Borrow<(String, Picture)>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    static SCREEN: LazyLock<Option<usize>> = LazyLock::new(screen_width);
    let page = SCREEN.unwrap_or(PAGE).min(WIDEST_PAGE);
    let (mut band, mut indent) = (Vec::new(), 0);
    for frame in frames {
        let (caption, picture) = frame.borrow();
        let fitting = SCREEN.map_or(picture.cols, |width| {
            (width.saturating_add(picture.gap.len()) / column_width(picture)).clamp(1, picture.cols)
        });
        for first in (0..picture.cols).step_by(fitting) {
            let strip = Strip::new(caption, picture, first..picture.cols.min(first + fitting));
            if indent + strip.width() > page {
                write_band(&std::mem::take(&mut band), out)?;
                indent = 0;
            }
            indent += strip.width() + GAP;
            band.push(strip);
        }
    }
    write_band(&band, out)
}

/// As [`write_frames`], for a few small pictures.
pub fn frames(frames: impl IntoIterator<Item: Borrow<(String, Picture)>>) -> String {
    let mut text = Vec::new();
    write_frames(frames, &mut text).expect("a vector takes all that is written");
    String::from_utf8(text).expect("only text was written")
}
