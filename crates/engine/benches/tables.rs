//! The transposition table and the visited set.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use std::hint::black_box;
use tiltbench_engine::Random;
use tiltbench_engine::search::visited_set::{
    KeyShape, PagePool, Share, SortedKeys, VisitedSet, prefetch,
};
use tiltbench_engine::search::{Hasher, Resources};
use tiltbench_engine::tiles::search::transposition_table::KeyStore;

/// Far more than the caches hold. The set then takes about [`LARGE_BYTES`].
const LARGE_KEYS: u64 = 24_000_000;
const LARGE_BYTES: usize = 144 << 20;
/// As many keys as a search brings at a time.
const BATCH: u64 = 60_000;

fn table(criterion: &mut Criterion) {
    const KEYS: usize = 20_000;
    let memory = Resources::new(1 << 30, None);
    let hasher = Hasher::default();
    let random = &mut Random::new(2, 0);
    for size in [4, 20] {
        let keys: Vec<_> = (0..KEYS)
            .map(|_| {
                (0..size * size / 8 + 1)
                    .map(|_| random.below(usize::MAX) as u64)
                    .collect::<Vec<_>>()
            })
            .collect();
        let visit_all = |store: &mut KeyStore| {
            keys.iter().filter(|key| store.visit(hasher.hash(key), key, 0).unwrap()).count()
        };
        let mut group = criterion.benchmark_group(format!("table/{size}"));
        group.throughput(Throughput::Elements(KEYS as u64));
        group.bench_function("insert", |bencher| {
            bencher.iter(|| visit_all(&mut KeyStore::new(memory.lease())))
        });
        let mut full = KeyStore::new(memory.lease());
        visit_all(&mut full);
        group.bench_function("hit", |bencher| bencher.iter(|| visit_all(&mut full)));
    }
}

/// Offers the next batch of consecutive numbers, and returns how many were new.
fn offer(set: &mut VisitedSet, first: u64, batch: &mut SortedKeys) -> usize {
    let mut keys = Vec::from_iter(first..first + BATCH);
    set.sort(&keys, batch).unwrap();
    keys.clear();
    for (at, part) in set.parts_mut().iter_mut().enumerate() {
        part.keep_new(batch.part(at), &mut keys).unwrap();
    }
    keys.len()
}

fn visited_set(criterion: &mut Criterion) {
    let memory = Resources::new(1 << 30, None);
    let mut batch = SortedKeys::new(memory.lease());
    let batches = || (0..LARGE_KEYS).step_by(BATCH as usize);
    let filled = |batch: &mut SortedKeys| {
        let (shape, pool) = (KeyShape::Short { bits: 44 }, PagePool::new(memory.lease(), 1));
        let mut set = VisitedSet::new(shape, Share::ALL, &pool, Hasher::default());
        set.divide_if_large(BATCH as usize, 64).unwrap();
        assert!(batches().all(|first| offer(&mut set, first, batch) == BATCH as usize));
        set
    };
    let mut group = criterion.benchmark_group("visited");
    group.sample_size(10).throughput(Throughput::Elements(LARGE_KEYS));
    group.bench_function("insert and grow", |bencher| bencher.iter(|| filled(&mut batch)));

    group.throughput(Throughput::Elements(BATCH));
    let mut full = None;
    let mut firsts = batches().cycle();
    group.bench_function("hit", |bencher| {
        let set = full.get_or_insert_with(|| filled(&mut batch));
        bencher.iter(|| offer(set, firsts.next().unwrap(), &mut batch));
    });
    drop(full);

    let mut pages = memmap2::MmapMut::map_anon(LARGE_BYTES).unwrap();
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    pages.fill(1);
    let words: &mut [u64] = bytemuck::cast_slice_mut(&mut pages);
    let random = &mut Random::new(3, 0);
    let places: Vec<_> = (0..1 << 23).map(|_| random.below(words.len()) as u32).collect();
    let mut places = places.chunks_exact(BATCH as usize).cycle();
    group.bench_function("bare random access", |bencher| {
        bencher.iter(|| touch(black_box(&mut *words), places.next().unwrap()));
    });
}

/// The machine's limit for any table of this size: one prefetched read and write for each key, at
/// a place that is already known.
fn touch(words: &mut [u64], places: &[u32]) {
    const AHEAD: usize = 24;
    for (at, &place) in places.iter().enumerate() {
        if let Some(&later) = places.get(at + AHEAD) {
            prefetch(words.as_ptr().wrapping_add(later as usize));
        }
        words[place as usize] += 1;
    }
}

criterion_group!(benches, table, visited_set);
criterion_main!(benches);
