//! Boards for people to look at, in colour on a terminal.

use console::{Color, measure_text_width, style};
use tiltbench::marble::Cell;
use tiltbench::{Direction, Puzzle, marble, tiles};

/// Boards stand side by side up to this many columns.
const PAGE: usize = 100;
const GAP: usize = 4;

pub trait Draw: Puzzle {
    fn lines(&self) -> Vec<String>;
}

impl Draw for tiles::Board {
    fn lines(&self) -> Vec<String> {
        const COLOURS: [Color; 5] =
            [Color::Cyan, Color::Green, Color::Yellow, Color::Magenta, Color::Blue];
        let largest = self.largest();
        let width = largest.to_string().len();
        let cell = |tile: u64| match tile {
            0 => style(format!("{:>width$}", ".")).dim(),
            _ if tile == largest => style(format!("{tile:>width$}")).red().bold(),
            _ => {
                style(format!("{tile:>width$}")).fg(COLOURS[tile.ilog2() as usize % COLOURS.len()])
            }
        };
        let cells: Vec<_> = self.tiles().map(|tile| cell(tile).to_string()).collect();
        cells.chunks(self.size()).map(|row| row.join(" ")).collect()
    }
}

impl Draw for marble::Board {
    fn lines(&self) -> Vec<String> {
        let paint = |cell: Cell| match cell {
            Cell::Red => style(cell.symbol()).red().bold(),
            Cell::Blue => style(cell.symbol()).blue().bold(),
            Cell::Hole => style(cell.symbol()).yellow().bold(),
            Cell::Wall => style(cell.symbol()),
            Cell::Floor => style(cell.symbol()).dim(),
        };
        let cells: Vec<_> = self.cells().map(|cell| paint(cell).to_string()).collect();
        cells.chunks(self.cols()).map(<[String]>::concat).collect()
    }
}

/// The board at the start and after each move, as far as none loses.
pub fn replay<B: Puzzle>(start: &B, moves: &[Direction]) -> impl Iterator<Item = B> {
    let mut moves = moves.iter();
    std::iter::successors(Some(start.clone()), move |board| board.apply(*moves.next()?))
}

/// A game, drawn move by move.
pub fn game<B: Draw>(start: &B, moves: &[Direction]) -> String {
    let captions = moves.iter().zip(1..).map(|(way, number)| format!("{number}: {way}"));
    let captions = std::iter::once("start".to_owned()).chain(captions);
    let mut page = String::new();
    let mut band = Vec::<String>::new();
    for (board, caption) in replay(start, moves).zip(captions) {
        let frame: Vec<_> = std::iter::once(caption).chain(board.lines()).collect();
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
