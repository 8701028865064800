//! TracedTask graphs worked out by hand, on a clock that only [`spend`] moves.

use super::*;
use std::cell::Cell;
use std::time::Duration;

thread_local! {
    static CLOCK: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

fn spend(seconds: u64) {
    CLOCK.set(CLOCK.get() + Duration::from_secs(seconds));
}

fn recorded(most_events: usize, graph: impl FnOnce()) -> Trace {
    record(
        TraceSettings { processor_clock: Some(|| CLOCK.get()), measures_span: true, most_events },
        graph,
    )
    .1
}

/// Work, span and serial work.
fn measures(graph: impl FnOnce()) -> [u64; 3] {
    let trace = recorded(1000, graph);
    [trace.totals.work, trace.span, trace.totals.serial_work].map(|time| time.as_secs())
}

fn side_by_side(costs: &[u64]) {
    fork(|fork| costs.iter().for_each(|&cost| fork.task(Label::Level(0), || spend(cost))));
}

#[test]
fn a_fork_takes_as_long_as_its_longest_task_on_any_threads() {
    let on_one = || {
        spend(2);
        side_by_side(&[3, 5, 4]);
        spend(1);
    };
    let on_three = || {
        spend(2);
        fork(|fork| {
            std::thread::scope(|scope| {
                for cost in [3, 5, 4] {
                    scope.spawn(move || fork.task(Label::Level(0), || spend(cost)));
                }
            });
        });
        spend(1);
    };
    assert_eq!(measures(on_one), [15, 8, 3]);
    assert_eq!(measures(on_three), [15, 8, 3]);
    assert_eq!([recorded(0, on_one).threads_used, recorded(0, on_three).threads_used], [1, 3]);
    assert_eq!(
        recorded(1000, on_three).threads.iter().map(Vec::len).collect::<Vec<_>>(),
        [2, 1, 1, 1]
    );
}

#[test]
fn levels_add_up_and_nested_forks_do_not() {
    let levels = || [[1, 2], [4, 3], [5, 5]].iter().for_each(|level| side_by_side(level));
    assert_eq!(measures(levels), [20, 11, 0]);

    fn tree(height: u64) {
        spend(1);
        if height > 0 {
            fork(|fork| (0..2).for_each(|_| fork.task(Label::Subtree(0), || tree(height - 1))));
        }
    }
    assert_eq!(measures(|| tree(4)), [31, 5, 1]);
}

#[test]
fn pieces_that_any_thread_could_take_are_side_by_side() {
    let claimed = || {
        let start = mark();
        for cost in [2, 7, 3] {
            only_after(start);
            spend(cost);
        }
    };
    assert_eq!(measures(|| fork(|fork| fork.task(Label::Level(0), claimed))), [12, 7, 0]);
}

/// The feed takes 1 for each batch, a batch 10, and the deliveries 2 each, in order:
/// the first ends at 1 + 10 + 2, and each other waits for the one before it.
#[test]
fn a_pipeline_is_held_up_by_its_ordered_stage() {
    let feed = |fork: &Fork| {
        let mut delivered = Mark::default();
        for number in 0..4 {
            spend(1);
            delivered = fork.task_after(mark(), Label::Batch(number), || {
                spend(10);
                also_after(delivered);
                spend(2);
                mark()
            });
        }
    };
    assert_eq!(measures(|| fork(|fork| fork.task(Label::Feed, || feed(fork)))), [52, 19, 0]);
}

#[test]
fn waiting_is_no_work_and_renamed_work_stays_serial() {
    let graph = || {
        waiting(|| spend(100));
        named(Label::Level(3), || spend(4));
    };
    assert_eq!(measures(graph), [4, 4, 4]);
}

#[test]
fn events_past_the_room_still_count() {
    let trace = recorded(128, || side_by_side(&[1; 500]));
    assert_eq!((trace.threads[0].len(), trace.truncated), (128, true));
    assert_eq!(trace.totals.work.as_secs(), 500);
    assert!(!recorded(1000, || side_by_side(&[1; 500])).truncated);
    assert!(!measures_span());
}
