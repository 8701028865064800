//! The kernels. They are not public, so their sources are compiled in here.

#[allow(dead_code, reason = "only the hot parts are measured")]
#[path = "../src/tiles"]
mod tiles {
    pub mod search {
        pub mod batch;
        pub mod grid;
        pub mod kernel;
    }
}

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use std::hint::black_box;
use tiles::search::batch::{Batch, MAX_SIDE};
use tiles::search::grid::{Grid, LANES};
use tiles::search::kernel::Demand;
use tiltbench::{Kernel, Random};

/// A random board, slid up.
fn grid(size: usize, random: &mut Random) -> Grid {
    let codes: Vec<_> = (0..size * size).map(|_| random.below(11) as u8).collect();
    let mut slid = Grid::with_room(size);
    tiles::search::kernel::select(Kernel::Auto).slide(
        &Grid::from_codes(size, &codes),
        false,
        &mut slid,
    );
    slid
}

fn kernels(criterion: &mut Criterion) {
    for (kernel, size) in tiles::search::kernel::available()
        .iter()
        .flat_map(|kernel| [4, 20, 64, 200].map(|size| (kernel, size)))
    {
        let random = &mut Random::new(1, 0);
        let from = grid(size, random);
        let mut to = Grid::with_room(size);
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
            let mut from = Batch::with_room(size);
            let mut to = Batch::with_room(size);
            (0..LANES).for_each(|lane| from.insert(&grid(size, random), lane));
            group.throughput(Throughput::Elements((LANES * size * size) as u64));
            let demand = Demand { code: 9, weight: 8 };
            group.bench_function("slide batch", |bencher| {
                bencher.iter(|| kernel.slide_batch(black_box(&from), true, &mut to, demand))
            });
        }
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);
