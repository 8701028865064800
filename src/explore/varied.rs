//! Keeping boards that differ: a walk passes many near copies of its best board.
//!
//! Two boards differ if a tenth of their inner cells do, however one is turned or mirrored. Picking
//! such boards as they come would depend on their order, and so on the threads. So each chain picks
//! among its own boards, the hunt keeps the best of those as candidates, and picks once more at the end.

use super::Hunt;
use crate::game::Canvas;

/// A score, and a board in its canonical orientation.
pub type Scored<B> = (u64, Canvas<<B as crate::game::Game>::Cell>);

/// The orientations of a board, for comparing others with it.
pub struct Likeness<B: Hunt>(Vec<Canvas<B::Cell>>);

impl<B: Hunt> Likeness<B> {
    pub fn of(canvas: &Canvas<B::Cell>) -> Self {
        Self((0..canvas.symmetries()).map(|orientation| canvas.oriented(orientation)).collect())
    }

    /// For a board of the same size.
    pub fn is_near(&self, other: &Canvas<B::Cell>) -> bool {
        let inner = (other.rows - 2 * B::BORDER) * (other.cols - 2 * B::BORDER);
        self.0.iter().any(|turned| {
            let mut differing =
                turned.cells.iter().zip(&other.cells).filter(|(one, other)| one != other);
            differing.nth(inner.div_ceil(10) - 1).is_none()
        })
    }
}

/// Of some items, best first, up to `count` whose boards differ from all before them.
pub fn pick<B: Hunt, T>(
    items: impl IntoIterator<Item = T>,
    count: usize,
    canvas: impl Fn(&T) -> &Canvas<B::Cell>,
) -> Vec<T> {
    let mut picked: Vec<T> = Vec::new();
    for item in items {
        if picked.len() == count {
            break;
        }
        let likeness = Likeness::<B>::of(canvas(&item));
        if !picked.iter().any(|other| likeness.is_near(canvas(other))) {
            picked.push(item);
        }
    }
    picked
}

/// The best boards of one chain that differ, best first. A board never displaces a better one, so
/// leaving out all below some score changes nothing above it.
pub struct Shortlist<B: Hunt> {
    room: usize,
    pub boards: Vec<Scored<B>>,
}

impl<B: Hunt> Shortlist<B> {
    pub fn new(room: usize, boards: Vec<Scored<B>>) -> Self {
        Self { room, boards }
    }

    pub fn offer(&mut self, score: u64, canvas: &Canvas<B::Cell>) {
        if self.boards.get(self.room - 1).is_some_and(|(last, _)| score < *last) {
            return;
        }
        let likeness = Likeness::<B>::of(canvas);
        let canonical = likeness.0.iter().min().expect("a board has orientations");
        let rank =
            self.boards.partition_point(|(high, other)| (score, other) <= (*high, canonical));
        if self.boards[..rank].iter().any(|(_, better)| likeness.is_near(better)) {
            return;
        }
        let worse = self.boards.split_off(rank);
        self.boards.push((score, canonical.clone()));
        self.boards.extend(worse.into_iter().filter(|(_, other)| !likeness.is_near(other)));
        self.boards.truncate(self.room);
    }
}
