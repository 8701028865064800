//! One thread against several, with and without memoization, for both puzzles and both engines.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use std::time::Duration;
use tiltbench::{Depth, Engine, Options, Puzzle, Random, Solver, Split, marble, tiles};

fn measure<B: Puzzle>(
    criterion: &mut Criterion,
    name: &str,
    depth: u64,
    count: u64,
    board: impl Fn(&mut Random) -> B,
) {
    let cores = std::thread::available_parallelism().map_or(2, usize::from).max(2);
    let mut group = criterion.benchmark_group(format!("parallel/{name}"));
    group.sample_size(10).warm_up_time(Duration::from_millis(200));
    group.measurement_time(Duration::from_secs(1));
    // Under a millisecond of work starts no threads, so the fast engine needs far more boards.
    for (engine, count) in [(Engine::Plain, count), (Engine::Fast, 100 * count)] {
        let boards: Vec<_> = (0..count).map(|index| board(&mut Random::new(1, index))).collect();
        group.throughput(Throughput::Elements(count));
        for (threads, split) in [(1, Split::Boards), (cores, Split::Root), (cores, Split::Boards)] {
            for memo in [true, false] {
                let options = Options::new(Depth::Moves(depth)).engine(engine).memo(memo);
                let solver = Solver::new(options.threads(threads).split(split));
                let name = format!("{engine:?}/memo {memo}/threads {threads}/{split:?}");
                group.bench_function(name.to_lowercase(), |bencher| {
                    bencher.iter(|| solver.solve_many(&boards).expect("there is no time limit"));
                });
            }
        }
    }
}

fn both_puzzles(criterion: &mut Criterion) {
    let tiles = tiles::Generator::new(6).unwrap();
    measure(criterion, "2048", 7, 100, |random| tiles.board(random));
    let marbles = marble::Generator::new(10, 10, [1, 1, 1]).unwrap();
    measure(criterion, "marble", 10, 1000, |random| marbles.board(random));
}

criterion_group!(benches, both_puzzles);
criterion_main!(benches);
