//! Runs what the threads of a level-by-level search share under shuttle, which chooses the order of
//! their steps. That code is not public, so its sources are compiled in here.
//!
//! shuttle makes every access sequentially consistent. That loses nothing here: each atomic stands
//! alone, and publishes no other memory.

#[allow(dead_code, unused_imports, reason = "only what threads share is checked")]
#[path = "../src/search"]
mod search {
    pub mod levels {
        pub mod work_queue;
    }
    pub mod visited_set;

    pub use tiltbench_engine::search::{Budget, Lease};

    /// Sends every key to one bucket, where threads are sure to meet.
    #[derive(Clone)]
    pub struct Hasher;

    impl Hasher {
        pub fn hash(&self, _: impl std::hash::Hash) -> u64 {
            0
        }
    }

    /// Nothing is recorded.
    pub mod trace {
        pub fn aside<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
    }

    pub mod sync {
        pub use shuttle::sync::atomic::AtomicUsize;
        pub use shuttle::sync::{Mutex, MutexGuard, RwLock};
        use std::sync::atomic::{self, Ordering};

        /// Lets other threads run before each access. shuttle's own cannot lie in zeroed memory.
        #[repr(transparent)]
        pub struct AtomicU64(atomic::AtomicU64);

        // SAFETY: it is an integer.
        #[allow(unsafe_code)]
        unsafe impl bytemuck::Zeroable for AtomicU64 {}

        impl AtomicU64 {
            fn in_turn(&self) -> &atomic::AtomicU64 {
                shuttle::thread::yield_now();
                &self.0
            }

            pub fn load(&self, order: Ordering) -> u64 {
                self.in_turn().load(order)
            }

            pub fn store(&self, value: u64, order: Ordering) {
                self.in_turn().store(value, order);
            }

            pub fn fetch_or(&self, value: u64, order: Ordering) -> u64 {
                self.in_turn().fetch_or(value, order)
            }
        }
    }
}

use search::Hasher;
use search::levels::work_queue::{LevelNodes, SMALLEST_CLAIM, ThreadNodes, WorkQueue};
use search::visited_set::{
    Candidates, KeyFormat, Marking, VisitedBits, VisitedSet, WORTH_DIVIDING,
};
use shuttle::scheduler::RandomScheduler;
use tiltbench_engine::search::{Budgets, Lease};

/// Runs a test in so many orders, the same on every run.
fn in_random_orders(count: usize, test: impl Fn() + Send + Sync + 'static) {
    let mut config = shuttle::Config::new();
    config.stack_size = 1 << 20;
    config.failure_persistence = shuttle::FailurePersistence::None;
    shuttle::Runner::new(RandomScheduler::new_from_seed(1, count), config).run(test);
}

/// What so many threads return, all together and sorted.
fn on_threads(count: u64, work: impl Fn(u64) -> Vec<u64> + Sync) -> Vec<u64> {
    let work = &work;
    let mut all: Vec<_> = shuttle::thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|number| scope.spawn(move || work(number))).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    all.sort_unstable();
    all
}

fn lease() -> Lease {
    Budgets::new(usize::MAX, None).lease()
}

fn candidates(words: impl IntoIterator<Item = u64>) -> Candidates {
    let mut candidates = Candidates::new(lease());
    candidates.extend(&Vec::from_iter(words)).unwrap();
    candidates
}

/// The numbers that two threads find new, when each brings one of its own and one of both.
fn mark_one_word(shared: bool) -> Vec<u64> {
    let bits = VisitedBits::below(64, lease()).unwrap();
    on_threads(2, |thread| {
        let mut numbers = vec![thread, 2];
        bits.words().keep_new(&mut numbers, |number| number, |_| Marking::unowned(shared));
        numbers
    })
}

/// Each of two threads owns a word. Both bring the same number of each word, and one of their own.
#[test]
fn owners_and_their_strays_find_each_bit_clear_once() {
    in_random_orders(2000, || {
        let bits = VisitedBits::below(128, lease()).unwrap();
        let strays = std::sync::Mutex::new(Vec::new());
        let mut new = on_threads(2, |thread| {
            let is_own = |number: &u64| number / 64 == thread;
            let marking = |number| if is_own(&number) { Marking::Plain } else { Marking::Later };
            let mut numbers = vec![2, 66, thread, 64 + thread];
            bits.words().keep_new(&mut numbers, |number| number, marking);
            strays.lock().unwrap().extend(numbers.extract_if(.., |number| !is_own(number)));
            numbers
        });
        let mut strays = strays.into_inner().unwrap();
        bits.words().keep_new(&mut strays, |number| number, |_| Marking::Plain);
        new.extend(strays);
        new.sort_unstable();
        assert_eq!(new, [0, 1, 2, 64, 65, 66]);
    });
}

#[test]
fn just_one_thread_finds_a_bit_clear() {
    shuttle::check_dfs(|| assert_eq!(mark_one_word(true), [0, 1, 2]), None);
}

#[test]
#[should_panic(expected = "a race")]
fn the_checker_catches_threads_that_mark_as_if_alone() {
    in_random_orders(1000, || assert_eq!(mark_one_word(false), [0, 1, 2], "a race"));
}

/// Three threads bring two batches each, which overlap. `earlier` keys are in the set already.
fn assert_each_key_is_new_once(width: usize, earlier: u64) {
    let keys = |numbers: std::ops::Range<u64>| {
        candidates(numbers.flat_map(|number| std::iter::repeat_n(number, width)))
    };
    let format = KeyFormat { width, notes: 0, hasher: Hasher };
    let set = VisitedSet::new(format, 3, lease()).unwrap();
    set.keep_new(&mut keys(0..earlier)).unwrap();
    let new = on_threads(3, |thread| {
        let batch = |first: u64| {
            let mut batch = keys(first..first + 2);
            set.keep_new(&mut batch).unwrap();
            Vec::from_iter(batch.keys.into_iter().step_by(width))
        };
        [earlier + thread, earlier + thread + 3].into_iter().flat_map(batch).collect()
    });
    assert_eq!(new, Vec::from_iter(earlier..earlier + 7));
    assert_eq!(set.keep_new(&mut keys(0..earlier + 7)).unwrap(), earlier + 7);
}

#[test]
fn keys_that_are_left_with_an_owner_are_found_new_once() {
    for width in [1, 2, 3] {
        in_random_orders(2000, move || assert_each_key_is_new_once(width, 0));
    }
}

#[test]
fn no_key_is_lost_while_the_set_is_divided() {
    const WIDTH: usize = WORTH_DIVIDING / 8;
    in_random_orders(1000, || assert_each_key_is_new_once(WIDTH, 5));
}

fn level_in_three_bands(count: usize) -> LevelNodes {
    let mut share = ThreadNodes::new(lease());
    share.reset(3).unwrap();
    share.file(&Vec::from_iter(0..count as u64), |node| node as usize % 3).unwrap();
    LevelNodes(vec![share])
}

#[test]
fn each_band_gets_one_owner() {
    in_random_orders(1000, || {
        let level = level_in_three_bands(300);
        let queue = WorkQueue::new(&level, 1, 4, SMALLEST_CLAIM);
        let own_bands = |_| queue.bands_of(queue.take_segment(), 5).map(|it| it as u64).collect();
        assert_eq!(on_threads(4, own_bands), [0, 1, 2, 3, 4]);
    });
}

/// The nodes that two threads are dealt, of a level with so many. One may stop after a slice.
fn deal(count: usize, stops: bool) -> Vec<u64> {
    let level = level_in_three_bands(count);
    let queue = WorkQueue::new(&level, 1, 2, SMALLEST_CLAIM);
    on_threads(2, |thread| {
        let own = queue.take_segment();
        if stops && thread == 0 {
            let first = queue.slices(own).next();
            queue.stop();
            return first.unwrap_or_default().to_vec();
        }
        queue.slices(own).flatten().copied().collect()
    })
}

#[test]
fn each_node_is_dealt_once() {
    const NODES: usize = 3 * SMALLEST_CLAIM;
    in_random_orders(1000, || assert_eq!(deal(NODES, false), Vec::from_iter(0..NODES as u64)));
    in_random_orders(1000, || assert!(deal(NODES, true).is_sorted_by(|a, b| a < b)));
}
