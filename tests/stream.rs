//! `Solver::stream`, as a user of the library sees it.

use std::ops::ControlFlow;
use tiltbench::{Depth, Feed, Options, Random, Solver, Split, marble};

fn marble_board(
    rows: usize,
    cols: usize,
    pieces: [usize; 3],
    random: &mut Random,
) -> marble::Board {
    let walls = random.below(8) as f64 / 20.0;
    marble::Generator::new(rows, cols, pieces).unwrap().walls(walls).unwrap().board(random)
}

fn plain(depth: Depth) -> Options {
    Options::new(depth).threads(1)
}

#[test]
fn a_stream_keeps_order_and_retries_alone_what_was_crowded_out() {
    let random = &mut Random::new(10, 0);
    let boards: Vec<_> = (0..60).map(|_| marble_board(9, 9, [3, 2, 1], random)).collect();
    let alone = Solver::new(plain(Depth::Unlimited));
    let expected: Vec<_> = boards.iter().map(|board| alone.count(board).unwrap().levels).collect();
    let solver = Solver::new(
        plain(Depth::Unlimited).threads(7).split(Split::Boards).memory(alone.peak_memory()),
    );
    let mut found = Vec::new();
    let outcome = solver.stream(
        boards.iter().map(|board| Feed::Item(board, 0)),
        |session, board| session.count(*board),
        |_, results| {
            found.extend(results.iter().map(|census| census.levels.clone()));
            ControlFlow::Continue(())
        },
    );
    assert!(outcome.is_ok());
    assert_eq!(found, expected);
}
