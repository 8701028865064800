//! Boards for people to look at, in colour on a terminal.

use crate::game::picture::{Picture, Tint};
use console::{Style, Term, measure_text_width};
use std::borrow::Borrow;
use std::ops::Range;

/// Boards stand side by side up to this many columns, where no terminal says otherwise.
const PAGE: usize = 100;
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

fn lines(picture: &Picture, cols: Range<usize>) -> impl Iterator<Item = String> {
    let paint = |(text, tint): &(String, Tint)| style(*tint).apply_to(text).to_string();
    let rows = picture.cells.chunks(picture.cols);
    rows.map(move |row| row[cols.clone()].iter().map(paint).collect::<Vec<_>>().join(picture.gap))
}

/// The lines of a captioned picture. One that is wider than the screen comes in several strips.
fn strips(caption: &str, picture: &Picture, screen: Option<usize>) -> Vec<Vec<String>> {
    let gap = picture.gap.len();
    let cell = picture.cells.iter().map(|(text, _)| text.len()).max().unwrap_or(1);
    let fitting =
        screen.map_or(picture.cols, |width| (width.saturating_add(gap) / (cell + gap)).max(1));
    let strip = |first: usize| {
        let end = picture.cols.min(first + fitting);
        let caption = if fitting < picture.cols {
            format!("{caption}, columns {}-{end}", first + 1)
        } else {
            caption.to_owned()
        };
        std::iter::once(caption).chain(lines(picture, first..end)).collect()
    };
    (0..picture.cols).step_by(fitting).map(strip).collect()
}

/// Captioned pictures, side by side as far as the terminal is wide.
pub fn frames(frames: impl IntoIterator<Item: Borrow<(String, Picture)>>) -> String {
    let screen = screen_width();
    let mut page = String::new();
    let mut band = Vec::<String>::new();
    let strips_of = |(caption, picture): &(String, Picture)| strips(caption, picture, screen);
    for strip in frames.into_iter().flat_map(|frame| strips_of(frame.borrow())) {
        let widest = |lines: &[String]| lines.iter().map(|line| measure_text_width(line)).max();
        let mut indent = widest(&band).map_or(0, |width| width + GAP);
        if indent > 0 && indent + widest(&strip).unwrap_or(0) > screen.unwrap_or(PAGE) {
            page += &(std::mem::take(&mut band).join("\n") + "\n\n");
            indent = 0;
        }
        band.resize(strip.len(), String::new());
        for (line, part) in band.iter_mut().zip(strip) {
            *line += &(" ".repeat(indent - measure_text_width(line)) + &part);
        }
    }
    page + &band.join("\n") + "\n\n"
}
