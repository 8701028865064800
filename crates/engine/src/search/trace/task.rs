//! The recorded work that the calling thread is doing.

use super::recording::{Event, Label, Mark, Recording, Track};
use std::cell::RefCell;
use std::sync::{Arc, Weak};
use std::time::Duration;

/// While the span is measured, a thread gives up its core after this much work. Threads that share a
/// core then advance together, as they would on cores of their own. Otherwise each in turn would do
/// most of a level, and stall while its buffers grew to hold it.
const TURN: Duration = Duration::from_micros(200);

thread_local! {
    static RUNNING: RefCell<Option<Running>> = const { RefCell::new(None) };
    /// This thread's track in the recording that it last worked for.
    static TRACK: RefCell<Option<(Weak<Recording>, Arc<Track>)>> = const { RefCell::new(None) };
}

/// A task, or the work between tasks, while no thread runs it.
pub struct TracedTask {
    recording: Arc<Recording>,
    label: Label,
    serial: bool,
    pub mark: Mark,
    /// The latest end of its earlier pieces.
    latest: Mark,
}

pub struct Running {
    task: TracedTask,
    start: Duration,
    /// The processor clock at the start, and when the task's mark was last advanced.
    clock_at_start: Duration,
    clock: Duration,
    turn_ends: Duration,
}

impl TracedTask {
    pub fn new(recording: &Arc<Recording>, label: Label, mark: Mark, serial: bool) -> Self {
        Self { recording: Arc::clone(recording), label, serial, mark, latest: mark }
    }

    pub fn task(&self, label: Label, after: Mark) -> Self {
        Self::new(&self.recording, label, self.mark.max(after), false)
    }

    pub fn continuation(&self, label: Option<Label>) -> Self {
        Self::new(&self.recording, label.unwrap_or(self.label), self.mark, self.serial)
    }

    /// Returns the mark at which all of its pieces have ended.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> (T, Mark) {
        // A pool's thread that waits for other threads may take a task meanwhile.
        let interrupted = suspend();
        self.resume();
        let result = work();
        let end = suspend().map_or(Mark::default(), |ended| ended.latest.max(ended.mark));
        if let Some(interrupted) = interrupted {
            interrupted.resume();
        }
        (result, end)
    }

    pub fn resume(self) {
        let start = self.recording.origin.elapsed();
        let clock = self.processor_time();
        RUNNING.set(Some(Running {
            task: self,
            start,
            clock_at_start: clock,
            clock,
            turn_ends: clock + TURN,
        }));
    }

    fn processor_time(&self) -> Duration {
        self.recording.settings.processor_clock.map_or(Duration::ZERO, |clock| clock())
    }
}

impl Running {
    /// Brings the task's mark up to now.
    pub fn advance(&mut self) -> Mark {
        let now = self.task.processor_time().max(self.clock);
        self.task.mark.0 += (now - self.clock).as_nanos() as u64;
        self.clock = now;
        self.task.mark
    }

    /// `start` gets the mark at which the last piece ends.
    pub fn start_piece(&mut self, start: impl FnOnce(Mark) -> Mark) {
        let end = self.advance();
        self.task.latest = self.task.latest.max(end);
        self.task.mark = start(end);
        if self.clock >= self.turn_ends {
            std::thread::yield_now();
            // The switch is no work of the search.
            let switching = self.task.processor_time().saturating_sub(self.clock);
            self.clock_at_start += switching;
            self.clock += switching;
            self.turn_ends = self.clock + TURN;
        }
    }
}

/// Takes the running task off this thread, and records its event.
pub fn suspend() -> Option<TracedTask> {
    let mut running = RUNNING.take()?;
    running.advance();
    let Running { task, start, clock_at_start, clock, .. } = running;
    let recording = &task.recording;
    let event = Event {
        label: task.label,
        serial: task.serial,
        start,
        end: recording.origin.elapsed(),
        processor_time: clock - clock_at_start,
    };
    TRACK.with_borrow_mut(|kept| {
        kept.take_if(|(owner, _)| owner.as_ptr() != Arc::as_ptr(recording));
        let (_, track) =
            kept.get_or_insert_with(|| (Arc::downgrade(recording), recording.new_track()));
        recording.add(track, event);
    });
    Some(task)
}

/// A task of the running task's recording, if there is one.
pub fn new_task(label: Label) -> Option<TracedTask> {
    RUNNING.with_borrow(|running| running.as_ref().map(|it| it.task.task(label, Mark::default())))
}

/// Acts on the running task, if its recording measures the span.
#[inline]
pub fn with_timed<T>(act: impl FnOnce(&mut Running) -> T) -> Option<T> {
    RUNNING.with_borrow_mut(|running| {
        running.as_mut().filter(|it| it.task.recording.settings.measures_span).map(act)
    })
}
