//! The queue and the visited set with which a breadth-first search starts.
//!
//! Most searches end within microseconds, long before the [level search](super::levels) would repay
//! its set-up. So they begin on one thread, in buffers that the thread keeps from search to search.
//! The states are listed in the order in which they were reached, and a hash table holds their
//! numbers. A search that [outgrows](Queue::goes_on) this goes on level by level.

use super::{Budget, Context, Lease, Stats};
use std::cell::Cell;
use std::ops::Range;

const EMPTY: u32 = u32::MAX;
const FIRST_SLOTS: usize = 1 << 10;
/// The slots that stay in a core's own cache.
const CACHED_SLOTS: usize = 1 << 17;
/// The links keep a few bits beside a state's number.
const MOST_SLOTS: usize = 1 << 29;
/// Past so many words the level search's smaller set pays, unless the levels are this narrow.
const LARGE_WORDS: usize = 1 << 17;
const NARROW_STATES: usize = 64;
/// Nodes between two looks at the clock.
const STRIDE: u64 = 1 << 10;

thread_local! {
    static KEPT: Cell<Buffers> = Cell::default();
}

#[derive(Default)]
struct Buffers {
    /// The key of each state, and the link that it came with. Both have stale items at their ends.
    keys: Vec<u64>,
    links: Vec<u32>,
    slots: Vec<u32>,
    /// The number of the first state after each finished level.
    level_ends: Vec<u32>,
}

pub struct Queue<'a> {
    context: &'a Context<'a>,
    buffers: Buffers,
    /// The words of a key.
    width: usize,
    /// The keys that are states, those and the candidates after them, and the most that fit.
    states: usize,
    listed: usize,
    room: usize,
    credited: u64,
    lease: BufferLease,
}

/// A look-up that must read a second slot is a mispredicted branch, so a small table stays sparse.
fn states_in(slots: usize) -> usize {
    slots / if slots < CACHED_SLOTS { 6 } else { 3 }
}

#[inline(always)]
fn hash(key: &[u64]) -> usize {
    let fold = |hash: u64, &word: &u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    };
    key.iter().fold(0x2545_f491_4f6c_dd1d, fold) as usize
}

#[inline(always)]
fn is_same(one: &[u64], other: &[u64]) -> bool {
    one.iter().zip(other).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0
}

impl<'a> Queue<'a> {
    /// Whether the options let a search start on one thread.
    #[inline]
    pub fn suits(context: &Context) -> bool {
        context.helpers(false).is_none()
    }

    /// A queue for a search that can do without, if that suits the options and the memory.
    #[inline]
    pub fn if_it_suits(context: &'a Context, start: &[u64]) -> Option<Self> {
        Self::suits(context).then(|| Self::new(context, start, 0).ok())?
    }

    /// A queue whose level 0 is the start.
    pub fn new(context: &'a Context, start: &[u64], link: u32) -> Result<Self, Budget> {
        let mut buffers = KEPT.take();
        buffers.slots.clear();
        buffers.level_ends.clear();
        let width = start.len();
        let mut queue = Self {
            context,
            buffers,
            width,
            states: 0,
            listed: 0,
            room: 0,
            credited: 0,
            lease: BufferLease::default(),
        };
        queue.offer(start, link)?;
        queue.end_level();
        Ok(queue)
    }

    /// Lists a candidate for the next level. The link is the caller's note of how it was reached.
    ///
    /// Candidates are looked up later and together. A processor may hold back all loads until it
    /// knows where an earlier store goes, so a look-up here would keep it from starting on the next move.
    #[inline(always)]
    pub fn offer(&mut self, key: &[u64], link: u32) -> Result<(), Budget> {
        if self.listed == self.room {
            self.make_room()?;
        }
        let at = self.listed;
        self.listed += 1;
        self.buffers.keys[at * key.len()..][..key.len()].copy_from_slice(key);
        self.buffers.links[at] = link;
        Ok(())
    }

    /// Marks the candidates as visited, and keeps those that were not.
    #[inline(never)]
    fn look_up(&mut self) {
        match self.width {
            1 => self.look_up_keys_of(1),
            width => self.look_up_keys_of(width),
        }
    }

    /// No branch depends on whether a candidate is new, since a processor could not predict that. An
    /// empty slot counts as holding the candidate itself.
    #[inline(always)]
    fn look_up_keys_of(&mut self, width: usize) {
        let Buffers { keys, links, slots, .. } = &mut self.buffers;
        let (keys, links, slots) =
            (&mut keys[..self.listed * width], &mut links[..self.listed], &mut slots[..]);
        let key = |number: usize| number * width..(number + 1) * width;
        let (mut states, Some(mask)) = (self.states, slots.len().checked_sub(1)) else { return };
        let mut next_place = keys.get(key(states)).map_or(0, hash);
        for candidate in self.states..self.listed {
            let mut place = next_place & mask;
            next_place = hash(&keys[key((candidate + 1).min(self.listed - 1))]);
            while !is_same(&keys[key(candidate.min(slots[place] as usize))], &keys[key(candidate)])
            {
                place = (place + 1) & mask;
            }
            let is_new = slots[place] == EMPTY;
            slots[place] = slots[place].min(states as u32);
            keys.copy_within(key(candidate), states * width);
            links[states] = links[candidate];
            states += usize::from(is_new);
        }
        (self.states, self.listed) = (states, states);
    }

    #[inline(never)]
    fn make_room(&mut self) -> Result<(), Budget> {
        self.look_up();
        if 4 * self.states < 3 * self.room {
            return Ok(());
        }
        let Self { buffers, width, states, lease, context, .. } = self;
        let mut slots = buffers.slots.len().max(FIRST_SLOTS);
        if self.room == states_in(slots) {
            slots *= if slots < CACHED_SLOTS { 4 } else { 2 };
        }
        // Long keys get their room in smaller steps.
        let room = states_in(slots).min(4 * *states + FIRST_SLOTS.div_ceil(*width));
        // A state also has a link, and may end a level. Both lists exist while the keys move.
        let bytes = 4 * slots + (room + *states) * (8 * *width + 8);
        if slots > MOST_SLOTS {
            return Err(Budget::Memory);
        }
        lease.cover(context, bytes)?;
        lengthen(&mut buffers.keys, room * *width, 0)?;
        lengthen(&mut buffers.links, room, 0)?;
        self.room = room;
        if slots > buffers.slots.len() {
            buffers.slots.clear();
            lengthen(&mut buffers.slots, slots, EMPTY)?;
            for (key, number) in buffers.keys.chunks_exact(*width).zip(0..*states as u32) {
                let mut place = hash(key) & (slots - 1);
                while buffers.slots[place] != EMPTY {
                    place = (place + 1) & (slots - 1);
                }
                buffers.slots[place] = number;
            }
        }
        Ok(())
    }

    /// Makes a level of the new states since the last, and returns their numbers.
    #[inline]
    pub fn end_level(&mut self) -> Range<usize> {
        self.look_up();
        let first = self.buffers.level_ends.last().map_or(0, |&end| end as usize);
        self.buffers.level_ends.push(self.states as u32);
        first..self.states
    }

    /// The moves that lead to the newest level.
    #[inline]
    pub fn moves(&self) -> u64 {
        self.buffers.level_ends.len() as u64 - 1
    }

    /// The statistics of a search of so many nodes, whose finished levels took so many look-ups.
    pub fn finish(&mut self, nodes: u64, table_probes: u64) -> Stats {
        self.credit(nodes);
        let states = self.buffers.level_ends.last().map_or(1, |&end| end.into());
        Stats { nodes, table_probes, table_hits: table_probes + 1 - states, cuts: 0 }
    }

    /// Whether the search goes on from the newest level, which has so many states.
    ///
    /// The level search is the quicker one on a level of more than `widest`, which fills its vectors
    /// and can be shared. The queue then has no room for the search, as when its memory runs out.
    #[inline]
    pub fn goes_on(&self, level: usize, widest: usize) -> Result<bool, Budget> {
        if level == 0 || self.moves() >= self.context.depth_limit() {
            return Ok(false);
        }
        let is_large = level > NARROW_STATES && self.states * self.width > LARGE_WORDS;
        if level > widest || is_large { Err(Budget::Memory) } else { Ok(true) }
    }

    /// The keys of some states, end to end. The width is passed so that it can be a constant.
    #[inline(always)]
    pub fn keys(&self, numbers: Range<usize>, width: usize) -> &[u64] {
        &self.buffers.keys[numbers.start * width..numbers.end * width]
    }

    #[inline(always)]
    pub fn link(&self, number: usize) -> u32 {
        self.buffers.links[number]
    }

    /// The keys of each finished level that has any.
    pub fn levels(&self) -> impl Iterator<Item = &[u64]> {
        let ends = self.buffers.level_ends.iter().map(|&end| end as usize);
        let levels = ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end));
        levels.filter(|level| !level.is_empty()).map(|level| self.keys(level, self.width))
    }

    /// How many states each of those has.
    pub fn level_sizes(&self) -> Vec<u64> {
        level_sizes(&self.buffers.level_ends)
    }

    /// Takes the nodes of the whole search so far, and now and then says whether it may go on.
    #[inline(always)]
    pub fn advance_to(&mut self, nodes: u64) -> Result<(), Budget> {
        if nodes - self.credited < STRIDE {
            return Ok(());
        }
        self.credit(nodes);
        self.context.check()
    }

    /// Adds what is still missing of the search's nodes to the thread's count.
    fn credit(&mut self, nodes: u64) {
        self.context.credit(nodes - std::mem::replace(&mut self.credited, nodes));
    }
}

/// The sizes of the levels that end at these numbers. Only the last can be empty, and is left out.
pub fn level_sizes(ends: &[u32]) -> Vec<u64> {
    let mut start = 0;
    let mut sizes =
        Vec::from_iter(ends.iter().map(|&end| u64::from(end - std::mem::replace(&mut start, end))));
    sizes.pop_if(|size| *size == 0);
    sizes
}

/// Pays for buffers that a thread keeps from search to search.
#[derive(Default)]
pub struct BufferLease(Option<Lease>);

impl BufferLease {
    /// Buffers of up to so many bytes count as part of the thread, like its stack.
    const FREE_BYTES: usize = 1 << 15;
    const MOST_KEPT_BYTES: usize = 8 << 20;

    #[inline]
    pub fn cover(&mut self, context: &Context, bytes: usize) -> Result<(), Budget> {
        match bytes {
            ..=Self::FREE_BYTES => Ok(()),
            _ => self.0.get_or_insert_with(|| context.lease()).cover(bytes),
        }
    }

    /// Nothing pays for them between searches, so they must be a sliver of the budget.
    #[inline]
    pub fn may_keep(context: &Context, bytes: usize) -> bool {
        let sliver = || context.resources().bytes() / context.threads() / 128;
        bytes <= Self::FREE_BYTES || bytes <= sliver().min(Self::MOST_KEPT_BYTES)
    }
}

#[inline]
pub fn lengthen<T: Clone>(items: &mut Vec<T>, length: usize, filler: T) -> Result<(), Budget> {
    if let Some(more @ 1..) = length.checked_sub(items.len()) {
        items.try_reserve_exact(more).map_err(|_| Budget::Memory)?;
        items.resize(length, filler);
    }
    Ok(())
}

impl Drop for Queue<'_> {
    fn drop(&mut self) {
        let Buffers { keys, links, slots, level_ends } = &self.buffers;
        let bytes =
            8 * keys.capacity() + 4 * (links.capacity() + slots.capacity() + level_ends.capacity());
        if BufferLease::may_keep(self.context, bytes) {
            KEPT.set(std::mem::take(&mut self.buffers));
        }
    }
}
