//! What a recording collects, thread by thread.

use crate::Direction;
use std::ops::AddAssign;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Threads reserve room for this many events at a time.
const RESERVATION: usize = 64;

#[derive(Clone, Copy)]
pub struct TraceSettings {
    /// The calling thread's processor time. Without it, work is not measured.
    pub processor_clock: Option<fn() -> Duration>,
    /// Whether to time each piece of a task too. That slows the search a little.
    pub measures_span: bool,
    /// Later events count only in the totals.
    pub most_events: usize,
}

/// Nanoseconds of processor time on the longest chain of work that leads to some point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(super) u64);

/// What a thread is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// Whatever the command does outside its tasks.
    Serial,
    /// Gathering boards for the pool, on a thread that is not of it.
    Feed,
    /// Reading and parsing a block of input.
    Read,
    /// The batch of boards with this number.
    Batch(u64),
    /// What follows this move from the start.
    FirstMove(Direction),
    /// All that follows a position, which is so many moves from the start.
    Subtree(u64),
    /// A share of the states that are so many moves from the start.
    Level(u64),
    /// One thread's part of a hunt.
    Hunt,
}

/// A stretch of time in which one thread did one thing.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub label: Label,
    /// No other thread could have had work meanwhile.
    pub serial: bool,
    /// From the start of the recording.
    pub start: Duration,
    pub end: Duration,
    pub processor_time: Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeTotals {
    /// Wall-clock time in all events but [`Label::Feed`].
    pub busy: Duration,
    /// The part of that in serial events.
    pub busy_alone: Duration,
    /// Processor time in all events.
    pub work: Duration,
    /// The part of that in serial events.
    pub serial_work: Duration,
}

impl AddAssign for TimeTotals {
    fn add_assign(&mut self, other: Self) {
        self.busy += other.busy;
        self.busy_alone += other.busy_alone;
        self.work += other.work;
        self.serial_work += other.serial_work;
    }
}

/// A finished recording.
#[derive(Clone, Debug)]
pub struct Trace {
    /// Each thread's events in order, from the thread that started the recording.
    pub threads: Vec<Vec<Event>>,
    pub totals: TimeTotals,
    /// How many threads had a part in the work that was shared. It is 1 if none was.
    pub threads_used: usize,
    pub span: Duration,
    pub elapsed: Duration,
    /// Some events found no room.
    pub truncated: bool,
}

/// One thread's part of a recording. Only that thread locks it until the end.
#[derive(Default)]
#[repr(align(128))]
pub struct Track(Mutex<TrackContents>);

#[derive(Default)]
struct TrackContents {
    events: Vec<Event>,
    totals: TimeTotals,
}

pub struct Recording {
    pub origin: Instant,
    pub settings: TraceSettings,
    room: AtomicUsize,
    truncated: AtomicBool,
    tracks: Mutex<Vec<Arc<Track>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Recording {
    pub fn new(settings: TraceSettings) -> Self {
        Self {
            origin: Instant::now(),
            settings,
            room: settings.most_events.into(),
            truncated: false.into(),
            tracks: Mutex::default(),
        }
    }

    pub fn new_track(&self) -> Arc<Track> {
        let track = Arc::<Track>::default();
        lock(&self.tracks).push(Arc::clone(&track));
        track
    }

    pub fn add(&self, track: &Track, event: Event) {
        let mut track = lock(&track.0);
        let busy =
            if event.label == Label::Feed { Duration::ZERO } else { event.end - event.start };
        let if_serial = |time| if event.serial { time } else { Duration::ZERO };
        track.totals += TimeTotals {
            busy,
            busy_alone: if_serial(busy),
            work: event.processor_time,
            serial_work: if_serial(event.processor_time),
        };
        if !track.events.len().is_multiple_of(RESERVATION) || self.reserve() {
            track.events.push(event);
        }
    }

    fn reserve(&self) -> bool {
        let less = |room: usize| room.checked_sub(RESERVATION);
        let reserved = self.room.fetch_update(Relaxed, Relaxed, less).is_ok();
        if !reserved && !self.truncated.load(Relaxed) {
            self.truncated.store(true, Relaxed);
        }
        reserved
    }

    pub fn finish(&self, span: Mark) -> Trace {
        let mut totals = TimeTotals::default();
        let mut threads = Vec::new();
        let mut workers = 0;
        for track in lock(&self.tracks).iter() {
            let contents = std::mem::take(&mut *lock(&track.0));
            totals += contents.totals;
            // The first thread only waits while the pool works.
            let shared = contents.totals.busy > contents.totals.busy_alone;
            workers += usize::from(shared && !threads.is_empty());
            threads.push(contents.events);
        }
        Trace {
            threads,
            totals,
            threads_used: workers.max(1),
            span: Duration::from_nanos(span.0),
            elapsed: self.origin.elapsed(),
            truncated: self.truncated.load(Relaxed),
        }
    }
}
