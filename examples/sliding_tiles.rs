//! Counts the positions of a sliding-tile puzzle, such as the 8-puzzle:
//!
//! ```sh
//! cargo run --release --example sliding_tiles -- 3 3
//! ```

use std::error::Error;
use tiltbench::{Depth, Options, Solver};

/// The positions one move away. A position has four bits for each cell, and the blank is 0.
fn slides(tiles: u64, rows: u32, cols: u32) -> impl Iterator<Item = u64> {
    let occupied = tiles | tiles >> 1 | tiles >> 2 | tiles >> 3;
    let blank = (!occupied & 0x1111_1111_1111_1111).trailing_zeros() / 4;
    let (row, col) = (blank / cols, blank % cols);
    let neighbours = [
        (row > 0).then(|| blank - cols),
        (row + 1 < rows).then(|| blank + cols),
        (col > 0).then(|| blank - 1),
        (col + 1 < cols).then(|| blank + 1),
    ];
    neighbours.into_iter().flatten().map(move |cell| {
        let tile = tiles >> (4 * cell) & 15;
        tiles ^ tile << (4 * cell) ^ tile << (4 * blank)
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let sides: Result<Vec<u32>, _> = std::env::args().skip(1).map(|side| side.parse()).collect();
    let (rows, cols) = match sides.as_deref() {
        Ok([]) => (3, 3),
        Ok(&[rows @ 1..=16, cols @ 1..=16]) if rows * cols <= 16 => (rows, cols),
        _ => return Err("give the rows and the columns, for at most 16 cells".into()),
    };
    let start = (0..u64::from(rows * cols)).map(|cell| cell << (4 * cell)).sum();

    let solver = Solver::new(Options::new(Depth::Unlimited).memory(4 << 30));
    let levels = solver.count_states(start, |&tiles| slides(tiles, rows, cols))?.levels;

    println!("states: {}", levels.iter().sum::<u64>());
    println!("farthest: {} moves", levels.len() - 1);
    println!("largest level: {}", levels.iter().max().unwrap_or(&0));
    println!("memory: {} MiB", solver.peak_memory() >> 20);
    Ok(())
}
