//! Any bytes give boards or an error, and the same ones however they arrive.
#![no_main]

use std::io::{self, Read};
use tiltbench::{Puzzle, Reader, marble, tiles};

/// Delivers a byte at a time, which also keeps the reader off its path for clean input.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

fn check<B: Puzzle>(bytes: &[u8]) {
    let whole: Vec<_> = Reader::<B>::new(bytes).collect();
    assert!(!whole.is_empty());
    assert_eq!(whole, Reader::new(Trickle(bytes)).collect::<Vec<_>>());

    // A reader that gives up when its buffer is empty, and starts again, loses nothing.
    let mut reader = Reader::<B>::new(Trickle(bytes));
    assert!(
        std::iter::from_fn(|| reader.next_buffered().or_else(|| reader.next())).eq(whole.clone())
    );
    assert!(Reader::<B>::new(Trickle(bytes)).eager(true).count() <= bytes.len().max(1));

    for board in whole.into_iter().flatten() {
        assert!(Reader::new(board.to_string().as_bytes()).eq([Ok(board)]));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check::<tiles::Board>(bytes);
    check::<marble::Board>(bytes);
});
