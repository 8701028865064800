//! Whole solves, and reading, through the public interface.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use tiltbench::{Depth, Kernel, Options, Puzzle, Random, Reader, Solver, marble, tiles};

fn measure<B: Puzzle>(
    criterion: &mut Criterion,
    name: &str,
    depth: Depth,
    count: u64,
    board: impl Fn(&mut Random) -> B,
) {
    let boards: Vec<_> = (0..count).map(|index| board(&mut Random::new(1, index))).collect();
    let solver = Solver::new(Options::new(depth).threads(1));
    let text = boards.iter().map(B::to_string).collect::<String>();
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(count)).bench_function("solve", |bencher| {
        let mut session = solver.session();
        bencher.iter(|| {
            boards.iter().filter_map(|board| session.solve(board).ok()?.answer).sum::<u64>()
        });
    });
    group.bench_function("solve all", |bencher| {
        let mut session = solver.session();
        let mut solutions = Vec::new();
        bencher.iter(|| {
            solutions.clear();
            session.solve_all(&boards, &mut solutions)
        });
    });
    let forms = [
        ("read", text.clone()),
        ("read CRLF", text.replace('\n', "\r\n")),
        ("read with blank lines", boards.iter().map(|board| format!("{board}\n")).collect()),
    ];
    for (name, text) in forms {
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| Reader::<B>::new(text.as_bytes()).count())
        });
    }
    group.throughput(Throughput::Elements(count)).bench_function("generate", |bencher| {
        bencher
            .iter(|| (0..count).map(|index| board(&mut Random::new(1, index))).collect::<Vec<_>>())
    });
}

fn solves(criterion: &mut Criterion) {
    for (size, depth, count) in [(4, 5, 2000), (4, 10, 500), (20, 5, 200), (20, 10, 10), (64, 7, 4)]
    {
        let boards = tiles::Generator::new(size).unwrap();
        measure(
            criterion,
            &format!("2048/{size}/depth {depth}"),
            Depth::Moves(depth),
            count,
            |random| boards.board(random),
        );
    }
    for (size, pieces, count) in [(10, [1, 1, 1], 5000), (40, [1, 1, 1], 20), (10, [3, 2, 1], 20)] {
        let boards = marble::Generator::new(size, size, pieces).unwrap();
        measure(
            criterion,
            &format!("marble/{size}/{} red", pieces[0]),
            Depth::Unlimited,
            count,
            |random| boards.board(random),
        );
    }
}

/// The small marble search, with each kernel and with and without its visited set.
fn marble_kernels(criterion: &mut Criterion) {
    const COUNT: u64 = 20_000;
    let generator = marble::Generator::new(10, 10, [1, 1, 1]).unwrap();
    let boards: Vec<_> =
        (0..COUNT).map(|index| generator.board(&mut Random::new(1, index))).collect();
    let mut group = criterion.benchmark_group("marble kernel");
    group.throughput(Throughput::Elements(COUNT));
    for depth in [Depth::Moves(6), Depth::Moves(10), Depth::Unlimited] {
        let lanes = Options::new(depth).threads(1);
        let mut cases = vec![
            ("lanes", lanes.clone()),
            ("lanes with moves", lanes.clone().moves(true)),
            ("queue", lanes.clone().kernel(Kernel::Scalar)),
        ];
        cases
            .extend((depth != Depth::Unlimited).then(|| ("lanes without memo", lanes.memo(false))));
        for (name, options) in cases {
            let solver = Solver::new(options);
            let (mut session, mut solutions) = (solver.session(), Vec::new());
            group.bench_function(format!("depth {depth}/{name}"), |bencher| {
                bencher.iter(|| {
                    solutions.clear();
                    session.solve_all(&boards, &mut solutions)
                });
            });
        }
    }
}

criterion_group!(benches, solves, marble_kernels);
criterion_main!(benches);
