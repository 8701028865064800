use super::keys::{mix, part_of, unmix};
use super::pages::{HUGE_PAGE_BYTES, PAGE_BYTES};
use super::{KeyShape, PagePool, Share, SortedKeys, Store, VisitedSet};
use crate::Random;
use crate::search::agreement::seeded;
use crate::search::{Budget, Hasher, Resources};
use proptest::prelude::*;
use std::collections::HashSet;

fn empty_set(shape: KeyShape, memory: &Resources) -> VisitedSet {
    VisitedSet::new(shape, Share::ALL, &PagePool::new(memory.lease(), 1), Hasher::default())
}

/// The keys that were new.
fn offer(set: &mut VisitedSet, keys: &[u64], parts: usize) -> Result<Vec<u64>, Budget> {
    set.divide_if_large(keys.len(), parts)?;
    let mut batch = SortedKeys::new(Resources::unlimited().lease());
    set.sort(keys, &mut batch)?;
    let mut new = Vec::new();
    for (at, part) in set.parts_mut().iter_mut().enumerate() {
        part.keep_new(batch.part(at), &mut new)?;
    }
    Ok(new)
}

/// Offers batches of the keys, with many repeats, and holds the set to a standard one.
fn assert_exact(set: &mut VisitedSet, keys: &[u64], parts: usize, random: &mut Random) {
    let width = set.shape().words();
    let keys = Vec::from_iter(keys.chunks(width));
    let mut seen = HashSet::new();
    for _ in 0..30 {
        let count = random.below(keys.len() / 5);
        let batch = Vec::from_iter((0..count).map(|_| keys[random.below(keys.len())]));
        let new = offer(set, &batch.concat(), parts).unwrap();
        let mut new = Vec::from_iter(new.chunks(width));
        let mut expected = Vec::from_iter(batch.into_iter().filter(|&key| seen.insert(key)));
        new.sort_unstable();
        expected.sort_unstable();
        assert_eq!(new, expected);
    }
}

fn word(random: &mut Random) -> u64 {
    (random.below(1 << 31) as u64) << 33
        ^ (random.below(1 << 31) as u64) << 11
        ^ random.below(1 << 11) as u64
}

fn parts() -> impl Strategy<Value = usize> {
    prop::sample::select(&[1, 3, 64][..])
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_position_gives_its_key_back(keys: Vec<u64>) {
        for (bits, key) in (1..=64).flat_map(|bits| keys.iter().map(move |key| (bits, key >> (64 - bits)))) {
            prop_assert_eq!((unmix(mix(key, bits), bits), mix(key, bits).unbounded_shl(bits)), (key, 0));
        }
    }

    /// From 32 to 38 bits, these tables start wide and become narrow. Each position comes with one
    /// that has the same low 31 bits.
    #[test]
    fn short_keys_are_new_once(seed: u64, bits in prop_oneof![1..64u32, 32..39u32, Just(64)], parts in parts()) {
        let random = &mut Random::new(seed, 0);
        let positions = Vec::from_iter((0..15_000).map(|_| word(random) >> (64 - bits)).chain([0]));
        let twins = positions.iter().flat_map(|&it| [it, it ^ 1 << 31]);
        let keys = Vec::from_iter(twins.map(|position| unmix(position << (64 - bits), bits)));
        assert_exact(&mut empty_set(KeyShape::Short { bits }, &Resources::unlimited()), &keys, parts, random);
    }

    /// The keys are mostly zeros, so many differ in one word only.
    #[test]
    fn long_keys_are_new_once(seed: u64, words in 1..8usize, is_constant: bool, parts in parts()) {
        let random = &mut Random::new(seed, 0);
        let mut keys = vec![0; words * if is_constant { 600 } else { 10_000 }];
        for key in keys.chunks_mut(words) {
            key[random.below(words)] = (random.below(3000) as u64) << (50 * random.below(2));
        }
        let mut hasher = Hasher::default();
        hasher.is_constant = is_constant;
        let pool = PagePool::new(Resources::unlimited().lease(), 1);
        assert_exact(&mut VisitedSet::new(KeyShape::Long { words }, Share::ALL, &pool, hasher), &keys, parts, random);
    }

    #[test]
    fn cells_of_a_grid_are_new_once(seed: u64, rows in 1..4000usize, columns in 1..4000usize, parts in parts()) {
        let random = &mut Random::new(seed, 0);
        let key = |row, column| (row << KeyShape::column_bits(columns as u32) | column) as u64;
        let keys = (0..30_000).map(|_| key(random.below(rows), random.below(columns)));
        let keys = Vec::from_iter(keys.chain([0, key(rows - 1, columns - 1)]));
        let shape = KeyShape::grid(rows as u32, columns as u32);
        assert_exact(&mut empty_set(shape, &Resources::unlimited()), &keys, parts, random);
    }
}

/// All these keys have their home in the first page, however many pages there are.
#[test]
fn a_narrow_page_that_overflows_loses_nothing() {
    let keys = Vec::from_iter((0..3000).map(|position| unmix(position << 34, 30)));
    let mut set = empty_set(KeyShape::Short { bits: 30 }, &Resources::unlimited());
    assert_exact(&mut set, &keys, 1, &mut Random::new(1, 0));
}

#[test]
fn only_the_parts_that_are_full_enough_become_bitmaps() {
    let memory = Resources::unlimited();
    let mut set = empty_set(KeyShape::grid(1 << 15, 1 << 15), &memory);
    let dense = (0..100_000).map(|column| column * 3);
    let sparse = (0..1 << 15).map(|row| row << 15);
    offer(&mut set, &Vec::from_iter(dense.chain(sparse)), 64).unwrap();
    let is_bitmap = set.parts.iter().map(|part| matches!(part.store, Store::Bitmap(_)));
    assert!(is_bitmap.eq((0..64).map(|at| at == 0)));
    // A bitmap of the whole grid would take 128 MiB.
    assert!(memory.peak_bytes() <= 6 << 20, "{}", memory.peak_bytes());
}

#[test]
fn a_large_set_takes_less_than_a_word_for_a_key_of_forty_bits() {
    const KEYS: u64 = 12_000_000;
    let memory = Resources::unlimited();
    let mut set = empty_set(KeyShape::Short { bits: 40 }, &memory);
    for first in (0..KEYS).step_by(100_000) {
        let keys = Vec::from_iter((first..first + 100_000).map(|number| number * 90_001));
        assert_eq!(offer(&mut set, &keys, 64).unwrap().len(), keys.len());
    }
    assert!(
        (4 * KEYS..8 * KEYS).contains(&(memory.peak_bytes() as u64)),
        "{}",
        memory.peak_bytes()
    );
}

/// As with the parts of a set for many threads.
#[test]
fn many_small_tables_lie_in_whole_huge_pages() {
    let pool = PagePool::new(Resources::unlimited().lease(), 1);
    let mut tables = Vec::from_iter((0..1024).map(|_| pool.take(3).unwrap()));
    let mut pages_in = std::collections::HashMap::new();
    for table in &mut tables {
        for page in 0..3 {
            let address = table.view().bucket(64 * page).as_ptr().addr();
            *pages_in.entry(address / HUGE_PAGE_BYTES).or_insert(0) += 1;
        }
    }
    // They would fill six. The first pages come from the heap, and the last are left over.
    let whole = pages_in.values().filter(|&&pages| pages == HUGE_PAGE_BYTES / PAGE_BYTES);
    assert!(whole.count() >= 4, "{pages_in:?}");
}

#[test]
fn a_set_fills_its_budget_and_gives_it_all_back() {
    const BUDGET: usize = 4 << 20;
    for shape in [KeyShape::Short { bits: 60 }, KeyShape::Long { words: 5 }] {
        let memory = Resources::new(BUDGET, None);
        let mut set = empty_set(shape, &memory);
        let keys = |first: u64| {
            Vec::from_iter((first..first + 1000).flat_map(|key| vec![key; shape.words()]))
        };
        let fitting =
            (0..).step_by(1000).take_while(|&first| offer(&mut set, &keys(first), 64).is_ok());
        let bytes = fitting.count() * 1000 * shape.words() * size_of::<u64>();
        assert!((BUDGET / 4..BUDGET).contains(&bytes), "{bytes}");
        drop(set);
        assert_eq!(memory.used_bytes(), 0);
    }
}

/// A rank's checkpoint holds the keys that it owns, so their owners may never change.
#[test]
fn the_owners_of_keys_are_pinned() {
    let shapes =
        [KeyShape::Short { bits: 41 }, KeyShape::grid(700, 1000), KeyShape::Long { words: 2 }];
    let owners = shapes.map(|shape| {
        let mut owners = [0; 2];
        shape.positions(&[12_345, 678_910], &mut owners, |it| part_of(it, 1, 1000) as u32);
        owners
    });
    assert_eq!(owners, [[170, 404], [17, 945], [222, 0]]);
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Runs end at any place in a group of vector lanes, and may be longer than a group.
    #[test]
    fn runs_are_sorted_as_single_keys_would_be(
        runs in prop::collection::vec((0..300u64, prop_oneof![1..4usize, 1..200usize]), 0..40),
        shares in 1..4u64,
        parts in 1..70usize,
    ) {
        let shape = KeyShape::grid(300, 1000);
        let keys = runs.into_iter().flat_map(|(row, length)| vec![row << 10; length]);
        let keys = Vec::from_iter(keys.zip(0..).map(|(row, at)| row | (at % 1000)));
        let mut labels = vec![0; keys.len()];
        shape.positions(&keys, &mut labels, |position| part_of(position, shares, parts) as u32);

        let mut batch = SortedKeys::new(Resources::unlimited().lease());
        batch.sort(&keys, shape, shares, parts).unwrap();
        for part in 0..parts {
            let own = keys.iter().zip(&labels).filter(|it| *it.1 as usize == part);
            prop_assert_eq!(batch.part(part), Vec::from_iter(own.map(|it| *it.0)));
        }
    }
}

#[test]
fn a_part_of_a_grid_brings_each_row_together() {
    let memory = Resources::unlimited();
    let mut set = empty_set(KeyShape::grid(1000, 256), &memory);
    set.divide_if_large(usize::MAX, 7).unwrap();
    // Part 2 of 7 has rows 286 to 428.
    let keys = Vec::from_iter((0..5).flat_map(|at| (286..429).rev().map(move |row| row << 8 | at)));
    let mut buffer = SortedKeys::new(memory.lease());
    let runs = set.parts[2].in_runs(&keys, &mut buffer).unwrap();
    assert!(runs.len() == keys.len() && runs.is_sorted());
}
