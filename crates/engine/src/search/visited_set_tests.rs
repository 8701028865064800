use super::visited_set::{Candidates, KeyFormat, VisitedSet};
use crate::Random;
use crate::search::agreement::seeded;
use crate::search::{Budgets, Hasher};
use proptest::prelude::*;
use rayon::prelude::*;
use std::collections::HashSet;

const NOTES: u64 = 0b11 << 62;

fn empty_set(width: usize, threads: usize, constant_hash: bool, memory: &Budgets) -> VisitedSet {
    let mut hasher = Hasher::default();
    hasher.is_constant = constant_hash;
    let format = KeyFormat { width, notes: NOTES, hasher };
    VisitedSet::new(format, threads, memory.lease()).unwrap()
}

/// Keys with repeats and notes. They are mostly zeros, so many differ in one word only.
fn batches(seed: u64, width: usize, keys: usize) -> Vec<Vec<u64>> {
    let random = &mut Random::new(seed, 0);
    let mut batches = Vec::new();
    let mut left = keys;
    while left > 0 {
        let count = left.min(1 + random.below(600));
        left -= count;
        let mut batch = vec![0; count * width];
        for key in batch.chunks_mut(width) {
            key[random.below(width)] =
                random.below(keys / width + 2) as u64 * u64::from(random.below(50) > 0);
            key[random.below(width)] |= (random.below(2) as u64) << 40;
            key[0] |= (random.below(4) as u64) << 62;
        }
        batches.push(batch);
    }
    batches
}

fn without_notes(key: &[u64]) -> Vec<u64> {
    [&[key[0] & !NOTES], &key[1..]].concat()
}

/// The new keys, and how many were old.
fn offer(set: &VisitedSet, batch: &[u64], memory: &Budgets) -> (Vec<u64>, u64) {
    let mut candidates = Candidates::new(memory.lease());
    candidates.extend(batch).unwrap();
    let old = set.keep_new(&mut candidates).unwrap();
    (candidates.keys, old)
}

fn widths() -> impl Strategy<Value = usize> {
    prop::sample::select(&[1, 2, 3, 7][..])
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn one_thread_keeps_the_first_of_each_key_in_order(
        seed: u64, width in widths(), constant_hash: bool, keys in 1..30_000usize,
    ) {
        let memory = Budgets::unlimited();
        let set = empty_set(width, 1, constant_hash, &memory);
        let mut seen = HashSet::new();
        for batch in batches(seed, width, if constant_hash { keys / 4 } else { keys }) {
            let is_new = |key: &&[u64]| seen.insert(without_notes(key));
            let new = batch.chunks(width).filter(is_new).collect::<Vec<_>>().concat();
            let old = ((batch.len() - new.len()) / width) as u64;
            prop_assert_eq!(offer(&set, &batch, &memory), (new, old));
        }
    }

    /// With a constant hash all threads want one part, so most keys are handed to its owner.
    #[test]
    fn threads_find_each_key_new_exactly_once(
        seed: u64, width in widths(), constant_hash: bool,
        threads in prop::sample::select(&[2, 7, 64][..]),
    ) {
        let memory = Budgets::unlimited();
        let set = empty_set(width, threads, constant_hash, &memory);
        let keys = if constant_hash { 8_000 } else { 40_000 };
        let batches = batches(seed, width, keys);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let results: Vec<_> =
            pool.install(|| batches.par_iter().map(|batch| offer(&set, batch, &memory)).collect());
        let new: Vec<_> =
            results.iter().flat_map(|(new, _)| new.chunks(width)).map(without_notes).collect();
        let old: u64 = results.iter().map(|(_, old)| old).sum();
        let distinct: HashSet<_> = batches.concat().chunks(width).map(without_notes).collect();
        prop_assert_eq!(new.len(), distinct.len());
        prop_assert_eq!(new.len() + old as usize, keys);
        prop_assert!(HashSet::from_iter(new) == distinct);
    }
}

#[test]
fn a_set_that_grows_onto_huge_pages_loses_nothing_and_stays_lean() {
    const KEYS: u64 = 4_000_000;
    const BATCH: usize = 4000;
    let memory = Budgets::unlimited();
    let set = empty_set(1, 1, false, &memory);
    for old in [0, BATCH as u64] {
        for first in (0..KEYS).step_by(BATCH) {
            let batch: Vec<_> = (first..).take(BATCH).collect();
            assert_eq!(offer(&set, &batch, &memory).1, old);
        }
    }
    assert!(
        (8 * KEYS..16 * KEYS).contains(&(memory.peak_bytes() as u64)),
        "{}",
        memory.peak_bytes()
    );
}

#[test]
fn a_set_fills_its_budget_and_gives_it_all_back() {
    const BUDGET: usize = 1 << 20;
    for width in [1, 2, 5] {
        let memory = Budgets::new(BUDGET, None);
        let set = empty_set(width, 1, false, &memory);
        let mut candidates = Candidates::new(memory.lease());
        let fits = |&key: &u64| {
            candidates.keys.clear();
            candidates
                .extend(&vec![key; width])
                .and_then(|()| set.keep_new(&mut candidates))
                .is_ok()
        };
        let bytes = (0..).take_while(fits).count() * width * size_of::<u64>();
        assert!((BUDGET / 3..BUDGET).contains(&bytes), "{bytes}");
        drop((set, candidates));
        assert!(memory.lease().grow(BUDGET).is_ok());
    }
}
