//! The kernels and the table. They are not public, so their sources are compiled in here.

#[allow(dead_code, reason = "only the hot parts are measured")]
#[path = "../src/search"]
mod search {
    pub mod memory;
    pub mod store;
}

#[allow(dead_code, reason = "only the hot parts are measured")]
#[path = "../src/tiles"]
mod tiles {
    pub mod batch;
    pub mod grid;
    pub mod kernel;
}

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use search::memory::Memory;
use search::store::{Hasher, Store};
use std::hint::black_box;
use tiles::batch::{Batch, MAX_SIDE};
use tiles::grid::{Grid, LANES};
use tiles::kernel::Demand;
use tiltbench::{Kernel, Random};

/// A random board, slid up.
fn grid(size: usize, random: &mut Random) -> Grid {
    let codes: Vec<_> = (0..size * size).map(|_| random.below(11) as u8).collect();
    let mut slid = Grid::with_room(size);
    tiles::kernel::select(Kernel::Auto).slide(&Grid::from_codes(size, &codes), false, &mut slid);
    slid
}

fn kernels(criterion: &mut Criterion) {
    for (kernel, size) in tiles::kernel::available()
        .iter()
        .flat_map(|kernel| [4, 20, 64, 200].map(|size| (kernel, size)))
    {
        let random = &mut Random::new(1, 0);
        let (from, mut to) = (grid(size, random), Grid::with_room(size));
        let mut group = criterion.benchmark_group(format!("{}/{size}", kernel.name()));
        group.throughput(Throughput::Elements((size * size) as u64));
        group.bench_function("slide", |bencher| {
            bencher.iter(|| kernel.slide(black_box(&from), true, &mut to))
        });
        group.bench_function("transpose", |bencher| {
            bencher.iter(|| kernel.transpose(black_box(&from), &mut to))
        });
        group.bench_function("scan", |bencher| bencher.iter(|| kernel.scan(black_box(&from))));
        group.bench_function("survey", |bencher| {
            bencher.iter(|| kernel.survey(black_box(&from), 9))
        });
        if size <= MAX_SIDE {
            let (mut from, mut to) = (Batch::with_room(size), Batch::with_room(size));
            (0..LANES).for_each(|lane| from.insert(&grid(size, random), lane));
            group.throughput(Throughput::Elements((LANES * size * size) as u64));
            let demand = Demand { code: 9, weight: 8 };
            group.bench_function("slide batch", |bencher| {
                bencher.iter(|| kernel.slide_batch(black_box(&from), true, &mut to, demand))
            });
        }
    }
}

fn table(criterion: &mut Criterion) {
    const KEYS: usize = 20_000;
    let (memory, hasher, random) =
        (Memory::new(1 << 30), Hasher::new(false), &mut Random::new(2, 0));
    for size in [4, 20] {
        let keys: Vec<_> =
            (0..KEYS).map(|_| grid(size, random).key(&mut Vec::new()).to_vec()).collect();
        let visit_all = |store: &mut Store| {
            keys.iter().filter(|key| store.visit(hasher.hash(key), key, 0).unwrap()).count()
        };
        let mut group = criterion.benchmark_group(format!("table/{size}"));
        group.throughput(Throughput::Elements(KEYS as u64));
        group.bench_function("insert", |bencher| {
            bencher.iter(|| visit_all(&mut Store::new(memory.lease())))
        });
        let mut full = Store::new(memory.lease());
        visit_all(&mut full);
        group.bench_function("hit", |bencher| bencher.iter(|| visit_all(&mut full)));
    }
}

criterion_group!(benches, kernels, table);
criterion_main!(benches);
