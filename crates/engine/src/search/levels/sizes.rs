//! How large the rounds, tasks and blocks of a search are. A word is eight bytes of keys.

use super::space::{NODES, USUAL_BRANCHING};

/// About the most words in a block, unless one key is longer.
pub const BLOCK_WORDS: usize = 2048;
/// Fewer new words than this share a block with those of the task's next part.
pub const LEAST_BLOCK_WORDS: usize = 64;
/// About the most words that one task expands, or that it gathers before it looks them up.
pub const TASK_WORDS: usize = 4096;
/// A smaller task would take less time than handing it out.
const LEAST_TASK_WORDS: usize = 128;
/// Fewer words than this are done before a sleeping thread wakes.
pub const WORTH_WAKING: usize = 1 << 11;
/// Fewer words than this are not shared even with threads that are awake.
pub const WORTH_SHARING: usize = 2 * LEAST_TASK_WORDS;

#[derive(Clone, Copy)]
pub struct Sizes {
    pub threads: usize,
    /// The words of a node.
    pub width: usize,
    /// The memory budget, in bytes.
    pub memory: usize,
}

impl Sizes {
    /// How many words of nodes one round expands, once so many have been visited. Its candidates
    /// stay in the cache, or else they are a small part of the memory.
    pub fn round_words(self, visited: usize) -> usize {
        let threads = self.threads;
        // Each task's batch has a piece for each part, and both grow in number with the threads.
        let wanted = (visited / 128).max((threads * threads) << 10);
        let words = wanted.clamp(threads.min(2) << 15, threads << 16).max(4 * threads * self.width);
        words.min(self.memory / 512).max(1)
    }

    /// As `round_words`, for nodes with so many children each. Every thread still gets a block.
    pub fn round_words_with(self, branching: usize, visited: usize) -> usize {
        let usual = self.round_words(visited);
        (usual * USUAL_BRANCHING / branching.max(1)).max(self.threads * BLOCK_WORDS).min(usual)
    }

    /// About how many of so many words make one task that expands or sorts them.
    pub fn task_words(self, words: usize) -> usize {
        let tasks = if self.threads == 1 { 1 } else { (4 * self.threads).max(32) };
        (words / tasks).clamp(LEAST_TASK_WORDS, TASK_WORDS)
    }

    /// How many tasks look up the candidates from so many words, if there are enough parts. Each task
    /// ends a block, so they are fewer than the parts in a small round. But there each candidate has a
    /// part to itself and waits for memory alone, so even a few make a task.
    pub fn look_up_tasks(self, words: usize) -> usize {
        let tasks = (words / LEAST_BLOCK_WORDS).max((4 * self.threads).min(words / 16));
        if self.threads == 1 { 1 } else { tasks.max(1) }
    }

    /// The parts of a large visited set. With several for each thread the work is even, and few grow
    /// at any one time. Far fewer states than nodes are looked up, and each part should get many.
    pub fn parts(self, kind: usize) -> usize {
        match kind {
            NODES => (16 * self.threads).clamp(64, 1024),
            _ => (8 * self.threads).clamp(16, 512),
        }
    }
}

/// Cuts a list into chunks of at least so many words each, but for the last.
pub fn chunks_of_at_least<T>(
    mut list: &mut [T],
    least: usize,
    words: impl Fn(&T) -> usize,
) -> Vec<&mut [T]> {
    let mut chunks = Vec::new();
    while !list.is_empty() {
        let mut sum = 0;
        let last = list.iter().position(|item| {
            sum += words(item);
            sum >= least
        });
        chunks.extend(list.split_off_mut(..last.map_or(list.len(), |last| last + 1)));
    }
    chunks
}

/// Cuts a list into so many chunks of about one length, each with the index of its start.
pub fn equal_chunks<T>(
    mut list: &mut [T],
    count: usize,
) -> impl Iterator<Item = (usize, &mut [T])> {
    // In fixed point, since a division for each would hold up all threads.
    let (length, mut start) = (((list.len() as u64) << 32).div_ceil(count as u64), 0);
    (0..count).map(move |number| {
        let end = (((number as u64 + 1) * length) >> 32) as usize;
        let chunk = list.split_off_mut(..end - start).expect("the lengths add up");
        (std::mem::replace(&mut start, end), chunk)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn equal_chunks_cover_the_list_in_order() {
        for (length, count) in [(0, 3), (1, 64), (16, 64), (10, 3), (1024, 1000), (512, 1)] {
            let mut list = Vec::from_iter(0..length);
            let (mut next, mut seen) = (0, 0);
            for (start, chunk) in super::equal_chunks(&mut list, count) {
                assert!(chunk.iter().copied().eq(start..start + chunk.len()) && start == next);
                assert!((length / count..=length.div_ceil(count)).contains(&chunk.len()));
                (next, seen) = (next + chunk.len(), seen + 1);
            }
            assert_eq!((next, seen), (length, count));
        }
    }

    #[test]
    fn a_chunk_ends_as_soon_as_it_has_enough_words() {
        let mut sizes = [1, 2, 7, 0, 3, 2];
        let chunks = super::chunks_of_at_least(&mut sizes, 3, |&words| words);
        assert_eq!(chunks, [&[1, 2][..], &[7], &[0, 3], &[2]]);
    }
}
