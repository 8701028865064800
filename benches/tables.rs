//! The tables. They are not public, so their sources are compiled in here.

#[allow(dead_code, reason = "only the hot parts are measured")]
#[path = "../src/search"]
mod search {
    pub mod memory;
    pub mod store;
}

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use search::memory::Memory;
use search::store::{Hasher, Store};
use tiltbench::Random;

fn table(criterion: &mut Criterion) {
    const KEYS: usize = 20_000;
    let memory = Memory::new(1 << 30);
    let hasher = Hasher::new(false);
    let random = &mut Random::new(2, 0);
    for size in [4, 20] {
        let keys: Vec<_> = (0..KEYS)
            .map(|_| {
                (0..size * size / 8 + 1)
                    .map(|_| random.below(usize::MAX) as u64)
                    .collect::<Vec<_>>()
            })
            .collect();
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

criterion_group!(benches, table);
criterion_main!(benches);
