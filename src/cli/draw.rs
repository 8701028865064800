//! Boards for people to look at, in colour on a terminal.

use crate::problem::picture::{Picture, Tint};
use console::{Style, measure_text_width};
use std::borrow::Borrow;

/// Boards stand side by side up to this many columns.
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

fn lines(picture: &Picture) -> impl Iterator<Item = String> {
    let paint = |(text, tint): &(String, Tint)| style(*tint).apply_to(text).to_string();
    let rows = picture.cells.chunks(picture.cols);
    rows.map(move |row| row.iter().map(paint).collect::<Vec<_>>().join(picture.gap))
}

/// Captioned pictures, side by side.
pub fn frames(frames: impl IntoIterator<Item: Borrow<(String, Picture)>>) -> String {
    let mut page = String::new();
    let mut band = Vec::<String>::new();
    for frame in frames {
        let (caption, picture) = frame.borrow();
        let frame: Vec<_> = std::iter::once(caption.clone()).chain(lines(picture)).collect();
        let widest = |lines: &[String]| lines.iter().map(|line| measure_text_width(line)).max();
        let mut indent = widest(&band).map_or(0, |width| width + GAP);
        if indent > 0 && indent + widest(&frame).unwrap_or(0) > PAGE {
            page += &(std::mem::take(&mut band).join("\n") + "\n\n");
            indent = 0;
        }
        band.resize(frame.len(), String::new());
        for (line, part) in band.iter_mut().zip(frame) {
            *line += &(" ".repeat(indent - measure_text_width(line)) + &part);
        }
    }
    page + &band.join("\n") + "\n\n"
}
