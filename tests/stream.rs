//! `Solver::stream`, as a user of the library sees it.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use tiltbench::marble::{Board, Generator};
use tiltbench::{Depth, Feed, Options, Random, Session, Solver};

const ITEMS: usize = 200;

fn solver() -> Solver {
    Solver::new(Options::new(Depth::Unlimited).threads(7))
}

fn items() -> impl Iterator<Item = Feed<usize>> + Clone {
    (0..ITEMS).map(|item| Feed::Item(item, 0))
}

/// Long enough that all but the first few items go to the pool.
fn pause() {
    std::thread::sleep(Duration::from_micros(500));
}

#[test]
fn a_stream_keeps_order_and_retries_alone_what_was_crowded_out() {
    const CROWDED_OUT: usize = 100;
    let crowd = Generator::new(30, 30, [6, 6, 1]).unwrap().board(&mut Random::new(1, 0));
    let starved = Solver::new(Options::new(Depth::Unlimited).memory(1));
    let no_room = starved.count(&crowd).unwrap_err();

    let running = AtomicUsize::new(0);
    let others_at_each_try = Mutex::new(Vec::new());
    let work = |_: &mut Session<Board>, &item: &usize| {
        let others = running.fetch_add(1, SeqCst);
        pause();
        let others = others + running.fetch_sub(1, SeqCst) - 1;
        let mut tries = others_at_each_try.lock().unwrap();
        tries.extend((item == CROWDED_OUT).then_some(others));
        if item == CROWDED_OUT && tries.len() == 1 { Err(no_room.clone()) } else { Ok(item) }
    };
    let mut found = Vec::new();
    let outcome = solver().stream(items(), work, |_, results| {
        found.extend_from_slice(results);
        ControlFlow::Continue(())
    });
    assert!(outcome.is_ok());
    assert_eq!(found, (0..ITEMS).collect::<Vec<_>>());
    assert_eq!(others_at_each_try.lock().unwrap()[1..], [0]);
}

#[test]
fn a_panic_in_a_closure_reaches_the_caller() {
    for (in_work, in_sink) in [(0, ITEMS), (50, ITEMS), (ITEMS, 50)] {
        let work = |_: &mut Session<Board>, &item: &usize| {
            pause();
            if item == in_work { panic!("ours") } else { Ok(item) }
        };
        let sink = |items: &[usize], _: &[usize]| {
            if items.contains(&in_sink) { panic!("ours") } else { ControlFlow::Continue(()) }
        };
        let endless = items().cycle();
        let panic = catch_unwind(AssertUnwindSafe(|| solver().stream(endless, work, sink)));
        assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"ours"));
    }
}

#[test]
fn many_boards_are_solved_in_order_on_several_threads() {
    let generator = Generator::new(14, 14, [2, 1, 1]).unwrap();
    let boards = Vec::from_iter((0..3000).map(|index| generator.board(&mut Random::new(1, index))));
    let alone = Solver::new(Options::new(Depth::Unlimited).threads(1));
    let expected = boards.iter().map(|board| alone.solve(board).unwrap().answer);
    let solver = solver();
    assert!(solver.solve_many(&boards).unwrap().iter().map(|it| it.answer).eq(expected));
    assert!(solver.nodes_by_thread().iter().filter(|&&nodes| nodes > 0).count() > 1);
    assert_eq!(solver.solve_many(&boards[..0]), Ok(Vec::new()));

    let late = Solver::new(Options::new(Depth::Unlimited).time_limit(Duration::ZERO));
    assert_eq!(late.solve_many(&boards).unwrap_err(), late.solve(&boards[0]).unwrap_err());
}
