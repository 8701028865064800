//! The short search of many boards, a batch at a time.

use super::account::{AXES, Account};
use crate::search::Context;
use crate::search::memory::{Full, Lease};
use crate::tiles::Board;
use crate::tiles::search::batch::{BATCH_LANES, Batch, Room};
use crate::tiles::search::slab::each_lane;
use crate::tiles::search::spares::Spares;
use crate::tiles::search::{bound, kernel};

/// Fewer boards would leave so many lanes idle that each is quicker alone.
pub const FEWEST_BOARDS: usize = 12;

/// The most boards of a group in which the largest has this size: as many as a lane's byte can
/// name, or as keep the levels in the second cache.
#[inline]
pub fn most_boards(size: usize) -> usize {
    match size {
        0..=12 => 256,
        13..=16 => 128,
        _ => 64,
    }
}

pub fn search(boards: &[&Board], context: &Context) -> Result<Vec<Account>, Full> {
    let options = context.options();
    let size = boards.iter().map(|board| board.size()).max().unwrap_or(1);
    let mut spares = Spares::new(Room::new(size, kernel::select(options.kernel)));
    let mut lease = context.lease();
    let mut search = GroupSearch {
        prune: options.prune,
        accounts: boards.iter().map(|board| Account::new(board)).collect(),
        batches: Vec::new(),
        children: spares.take(&mut lease)?,
        spares,
        lease,
    };
    for (owner, board) in boards.iter().enumerate() {
        // An empty board has no tile to double, which the bound takes for granted.
        if search.accounts[owner].best != 0 {
            search.make_room(0)?;
            let batch = search.batches.last_mut().expect("there is room");
            batch.push_board(board.size(), board.codes(), owner as u8);
        }
    }
    search.play(0, options.depth.limit() as u8 - 1)?;
    search.spares.clear_and_put_back(search.children);
    context.credit(search.accounts.iter().map(|account| u64::from(account.nodes)).sum());
    Ok(search.accounts)
}

struct GroupSearch {
    prune: bool,
    accounts: Vec<Account>,
    /// The levels under way, one after another. Only the last batch of each may have room.
    batches: Vec<Batch>,
    children: Batch,
    spares: Spares<Batch>,
    lease: Lease,
}

impl GroupSearch {
    /// Searches and removes the level from `first` on, whose children have `left` moves left.
    fn play(&mut self, first: usize, left: u8) -> Result<(), Full> {
        let end = self.batches.len();
        for batch in &self.batches[first..] {
            batch
                .owners()
                .iter()
                .for_each(|&owner| self.accounts[usize::from(owner)].positions += 1);
        }
        for sideways in AXES {
            (first..end).for_each(|index| self.scan(index, sideways, left));
            if left > 0 {
                // The batch scanned last is the likeliest to be in the cache.
                (first..end).rev().try_for_each(|index| self.slide(index, end, left))?;
            }
            if left == 1 {
                self.accounts.iter_mut().for_each(Account::settle);
            }
            if self.batches.len() > end {
                self.play(end, left - 1)?;
            }
        }
        self.batches.drain(first..).for_each(|batch| self.spares.clear_and_put_back(batch));
        Ok(())
    }

    fn scan(&mut self, index: usize, sideways: bool, left: u8) {
        let batch = &mut self.batches[index];
        let merged = batch.scan(sideways);
        let accounts = &mut self.accounts[..];
        let owners = batch.owners();
        for lane in each_lane(batch.in_play()) {
            accounts[usize::from(owners[lane])].play_axis(merged[lane], left);
        }
    }

    /// Slides a batch both ways, into the level from `next` on.
    fn slide(&mut self, index: usize, next: usize, left: u8) -> Result<(), Full> {
        let mut codes = [0; BATCH_LANES];
        if self.prune {
            for (code, &owner) in codes.iter_mut().zip(self.batches[index].owners()) {
                *code = self.accounts[usize::from(owner)].smallest_useful(left);
            }
        }
        for reversed in [false, true] {
            let batch = &self.batches[index];
            let demand = bound::demand(&codes, left);
            let mut survivors = batch.slide(reversed, self.prune, demand, &mut self.children);
            if self.prune && left == 1 {
                for lane in each_lane(survivors) {
                    self.accounts[usize::from(batch.owners()[lane])].end_in_target();
                }
                continue;
            }
            while survivors != 0 {
                self.make_room(next)?;
                let batch = self.batches.last_mut().expect("there is room");
                survivors = batch.gather(&self.children, survivors);
            }
        }
        Ok(())
    }

    /// Sees that the last batch has a free lane, and belongs to the level from `first` on.
    #[inline]
    fn make_room(&mut self, first: usize) -> Result<(), Full> {
        if self.batches[first..].last().is_none_or(Batch::is_full) {
            self.batches.push(self.spares.take(&mut self.lease)?);
        }
        Ok(())
    }
}
