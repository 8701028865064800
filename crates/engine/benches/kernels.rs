//! The 2048 kernels.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use std::hint::black_box;
use tiltbench_engine::tiles::search::batch::{BATCH_LANES, Batch, BatchShape, Demands};
use tiltbench_engine::tiles::search::grid::Grid;
use tiltbench_engine::tiles::search::kernel;
use tiltbench_engine::tiles::search::slab::MAX_SIDE;
use tiltbench_engine::{Kernel, Random};

/// A random board, slid up.
fn grid(size: usize, random: &mut Random) -> Grid {
    let codes: Vec<_> = (0..size * size).map(|_| random.below(11) as u8).collect();
    let mut slid = Grid::with_room(size);
    kernel::select(Kernel::Auto).slide(&Grid::from_codes(size, &codes), false, &mut slid);
    slid
}

/// Each kernel with each size.
fn cases() -> impl Iterator<Item = (&'static dyn kernel::SlideKernel, usize)> {
    let kernels = kernel::available().iter();
    kernels.flat_map(|kernel| [4, 20, 64, 200].map(|size| (kernel.as_ref(), size)))
}

fn grids(criterion: &mut Criterion) {
    for (kernel, size) in cases() {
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
    }
}

fn batches(criterion: &mut Criterion) {
    for (kernel, size) in cases().filter(|&(_, size)| size <= MAX_SIDE) {
        let random = &mut Random::new(1, 0);
        let shape = BatchShape::new(size, kernel);
        let mut batch = Batch::new(shape);
        let mut children = Batch::new(shape);
        (0..BATCH_LANES).for_each(|_| batch.push_grid(&grid(size, random), [true; 2], false));
        let mut group = criterion.benchmark_group(format!("{}/{size}/batch", kernel.name()));
        group.throughput(Throughput::Elements((BATCH_LANES * size * size) as u64));
        group.bench_function("scan", |bencher| bencher.iter(|| batch.scan(black_box(false))));
        group.bench_function("turn and scan twice", |bencher| {
            bencher.iter(|| [batch.scan(true), batch.scan(false)])
        });
        let demands = Demands { codes: [9; _], left: [4; _] };
        batch.scan(true);
        batch.slide(u64::MAX, true, &demands, &mut children);
        group.bench_function("slide", |bencher| {
            bencher.iter(|| batch.slide(u64::MAX, black_box(true), &demands, &mut children))
        });
        group.bench_function("gather every other lane", |bencher| {
            bencher.iter(|| {
                batch.clear();
                batch.gather(&mut children, black_box(0x5555_5555_5555_5555))
            })
        });
    }
}

criterion_group!(benches, grids, batches);
criterion_main!(benches);
