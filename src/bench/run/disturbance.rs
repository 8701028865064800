//! Whether other work had the cores that a sample wanted.
//!
//! Two things must agree. The sample's own clocks, which are exact, show that its threads were ready
//! to run and had no core. That also happens when they take turns with each other, or wake slowly.
//! So the system's totals must show that there was other work. Those move in steps of 10 ms, so they
//! are read over a *window* of several samples.

use super::boards::Pass;
use crate::bench::record::{OtherWork, Sample};
use crate::system::platform::{self, ProcessorTimes};
use std::ops::{Add, Sub};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tiltbench_engine::search::Pool;

/// The seconds of a window, and the fewest over which the totals say anything.
const WINDOW: f64 = 0.25;
const SHORTEST_WINDOW: f64 = 0.1;
/// The share of its cores that a sample may lose.
const MOST_LOST: f64 = 0.04;
/// Other work on less than this share of a sample's cores is within the error of the totals.
const LEAST_OTHER_WORK: f64 = 0.1;

/// The seconds for which some threads had a core, and waited for one, where the system tells.
#[derive(Clone, Copy)]
pub struct ThreadTimes {
    pub running: Option<f64>,
    pub waiting: Option<f64>,
}

impl ThreadTimes {
    /// Those of the caller and the pool while `work` runs. Time in tasks that was not spent running
    /// is waiting too, which covers steal time, and systems that do not count waits.
    pub fn during(pool: &Pool, work: impl FnOnce() -> Pass) -> (Pass, Self) {
        let before = Self::of(pool);
        let pass = work();
        let Self { running, waiting } = Self::of(pool).combined(before, f64::sub);
        let stalled = running.map(|running| (pass.busy_seconds - running).max(0.0));
        (pass, Self { running, waiting: waiting.into_iter().chain(stalled).reduce(f64::max) })
    }

    /// Those of the caller and the pool so far. Each thread reads its own clocks, because the
    /// process's clock lags behind a thread that is still running.
    fn of(pool: &Pool) -> Self {
        let own = |_| Self {
            running: platform::thread_clock().map(|clock| clock().as_secs_f64()),
            waiting: platform::thread_waits().map(|time| time.as_secs_f64()),
        };
        let workers = if pool.start() > 1 { pool.on_each_thread(own) } else { Vec::new() };
        workers.into_iter().fold(own(0), |sum, worker| sum.combined(worker, f64::add))
    }

    fn combined(self, other: Self, by: fn(f64, f64) -> f64) -> Self {
        let both = |one: Option<f64>, other: Option<f64>| Some(by(one?, other?));
        Self {
            running: both(self.running, other.running),
            waiting: both(self.waiting, other.waiting),
        }
    }
}

/// The system's totals at one moment, and our own part of them, in seconds.
#[derive(Clone, Copy)]
pub struct Reading {
    pub at: f64,
    pub own: f64,
    pub times: Option<ProcessorTimes>,
}

impl Reading {
    /// What was neither idle nor ours.
    pub fn other_work_since(self, earlier: Self) -> Option<OtherWork> {
        let seconds = Some(self.at - earlier.at).filter(|&it| it >= SHORTEST_WINDOW)?;
        let (now, then) = self.times.zip(earlier.times)?;
        let cores = |time: f64| (time / seconds).max(0.0);
        let busy = now.processors as f64 * seconds - (now.idle - then.idle);
        let stolen = now.stolen - then.stolen;
        Some(OtherWork {
            processors: now.processors,
            programs: cores(busy - (self.own - earlier.own) - stolen),
            host: cores(stolen),
            throttling: cores(now.throttled - then.throttled),
        })
    }
}

pub struct LoadMeter {
    started: Instant,
    /// The nanoseconds of the programs that we ran, which are no other work.
    children: AtomicU64,
}

impl LoadMeter {
    pub fn start() -> Self {
        Self { started: Instant::now(), children: 0.into() }
    }

    pub fn add_child(&self, processor_time: Duration) {
        self.children.fetch_add(processor_time.as_nanos() as u64, Relaxed);
    }

    pub fn read(&self) -> Reading {
        let own = platform::own_processor_time();
        let children = Duration::from_nanos(self.children.load(Relaxed));
        Reading {
            at: self.started.elapsed().as_secs_f64(),
            own: (own.unwrap_or_default() + children).as_secs_f64(),
            times: own.and(platform::processor_times()),
        }
    }
}

/// The clock and the system's totals. Tests put a simulated machine here.
pub trait Observer {
    fn seconds(&self) -> f64;
    fn reading(&self) -> Reading;
    /// Whether a disturbed sample is set aside.
    fn sets_aside(&self) -> bool;
}

impl Observer for super::RunSettings {
    fn seconds(&self) -> f64 {
        self.meter.started.elapsed().as_secs_f64()
    }

    fn reading(&self) -> Reading {
        self.meter.read()
    }

    fn sets_aside(&self) -> bool {
        !self.keep_disturbed
    }
}

/// Gathers each row's samples, and judges them as their window closes.
pub struct Windows<'a> {
    observer: &'a dyn Observer,
    /// The start of the window before, and of the open one.
    starts: [Reading; 2],
    /// The row and the number of each sample in the open window.
    open: Vec<(usize, usize)>,
    pub rows: Vec<Vec<Sample>>,
}

impl<'a> Windows<'a> {
    pub fn new(observer: &'a dyn Observer, rows: usize) -> Self {
        let starts = [observer.reading(); 2];
        Self { observer, starts, open: Vec::new(), rows: vec![Vec::new(); rows] }
    }

    pub fn add(&mut self, row: usize, sample: Sample) {
        self.open.push((row, self.rows[row].len()));
        self.rows[row].push(sample);
        if self.observer.seconds() - self.starts[1].at >= WINDOW {
            self.close();
        }
    }

    /// A window that is cut short reaches back over the one before.
    pub fn close(&mut self) {
        let now = self.observer.reading();
        let is_whole = now.at - self.starts[1].at >= WINDOW;
        let other_work = now.other_work_since(self.starts[usize::from(is_whole)]);
        if is_whole {
            self.starts = [self.starts[1], now];
        }
        for (row, number) in self.open.drain(..) {
            let sample = &mut self.rows[row][number];
            sample.other_work_cores = other_work.map(OtherWork::cores);
            sample.disturbed =
                self.observer.sets_aside() && other_work.is_some_and(|it| disturbs(it, sample));
        }
    }
}

fn disturbs(other_work: OtherWork, sample: &Sample) -> bool {
    let wanted = sample.cores_wanted as f64;
    let unused = wanted - sample.cpu_seconds.unwrap_or(0.0) / sample.seconds;
    // Another program's waits are not known, so it is taken to have lacked the cores that were not free.
    let spare = other_work.processors as f64 - wanted;
    let lacking = (other_work.programs - spare).max(0.0) + other_work.host + other_work.throttling;
    let waiting = sample.waited_seconds.map_or(lacking, |waited| waited / sample.seconds);
    unused.min(waiting) > MOST_LOST * wanted && other_work.cores() > LEAST_OTHER_WORK * wanted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_work_is_what_was_neither_idle_nor_ours() {
        let reading = |at, own, idle, stolen, throttled| {
            let times = Some(ProcessorTimes { processors: 4, idle, stolen, throttled });
            Reading { at, own, times }
        };
        let start = reading(1.0, 1.0, 10.0, 5.0, 3.0);
        assert_eq!(
            reading(3.0, 3.0, 12.0, 6.0, 3.5).other_work_since(start),
            Some(OtherWork { processors: 4, programs: 1.5, host: 0.5, throttling: 0.25 })
        );
        assert_eq!(reading(1.02, 1.0, 10.0, 5.0, 3.0).other_work_since(start), None);
    }

    #[test]
    fn a_sample_is_disturbed_only_if_it_lost_cores_to_other_work() {
        // Of one second on two cores: the cores wanted, used and waited for, and other programs' and the host's.
        let cases = [
            ("one thread beside one busy core", 1, 0.99, Some(0.01), [1.0, 0.0], false),
            ("two threads beside it", 2, 1.33, Some(0.67), [0.67, 0.0], true),
            ("a host that takes a fifth", 1, 0.8, Some(0.2), [0.0, 0.2], true),
            ("eight threads that take turns", 2, 1.7, Some(5.0), [0.02, 0.0], false),
            ("they keep both cores in a busy window", 2, 1.99, Some(6.0), [0.5, 0.0], false),
            ("a serial search with an idle thread", 2, 1.0, Some(0.0), [1.0, 0.0], false),
            ("a program that sleeps beside one busy core", 1, 0.1, None, [1.0, 0.0], false),
            ("a program beside two", 1, 0.67, None, [1.33, 0.0], true),
        ];
        for (case, cores_wanted, used, waited_seconds, [programs, host], expected) in cases {
            let sample = Sample {
                seconds: 1.0,
                cores_wanted,
                cpu_seconds: Some(used),
                waited_seconds,
                ..Sample::default()
            };
            let other_work = OtherWork { processors: 2, programs, host, throttling: 0.0 };
            assert_eq!(disturbs(other_work, &sample), expected, "{case}");
        }
    }
}
