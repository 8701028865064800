//! Running someone else's program, which may loop, fork, flood, never read or eat memory.

use super::failure::{Failure, Outcome};
use super::stopwatch::Stopwatch;
use super::{interrupt, platform, scratch};
use std::ffi::OsString;
use std::io::{self, PipeReader, Read, Seek};
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// How often memory is looked at.
const POLL: Duration = Duration::from_millis(20);
/// How long to wait for the pipes of a dead program, should a descendant that we missed keep writing.
const PIPE_GRACE: Duration = Duration::from_secs(5);
/// The most that is kept of standard error: its start, where compilers put the cause, and its end.
const KEPT_ERRORS: usize = 1 << 14;

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: usize,
    pub stack: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Exited(ExitStatus),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
}

pub struct Run {
    pub termination: Termination,
    pub output: String,
    pub errors: String,
    pub wall_time: Duration,
    /// The wall time, where the system does not tell.
    pub processor_time: Duration,
    /// `None` if it was too small and too brief to measure.
    pub peak_memory: Option<u64>,
    /// Whether it moved on in its standard input. Mapping or reopening that file does not.
    pub read_input: bool,
    /// Whether it was seen to be running, or waiting for a core, when its time ran out.
    pub wanted_core: bool,
}

impl Run {
    pub fn succeeded(&self) -> bool {
        matches!(self.termination, Termination::Exited(status) if status.success())
    }

    /// The time that counts. Waiting for a core is not the program's fault, nor are its runtime's
    /// own threads.
    pub fn time(&self) -> Duration {
        self.wall_time.min(self.processor_time)
    }
}

enum ChildEvent {
    /// After this much time.
    Ended(Duration),
    Flooded,
    PipeClosed,
}

/// A command that no shell runs.
pub fn command(words: &[OsString]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// Runs a command, and kills all that it started. Its standard input is a regular file. Time during
/// which Ctrl-Z has stopped us, and it, does not count. After an interrupt, its time is up.
pub fn run(command: Command, input: &str, limits: Limits) -> Outcome<Run> {
    let program = command.get_program().to_owned();
    supervise(command, input, limits)
        .map_err(|error| Failure::Refused(format!("cannot run {}: {error}", program.display())))
}

fn supervise(mut command: Command, input: &str, limits: Limits) -> io::Result<Run> {
    let mut input = scratch::file_with(input.as_bytes())?;
    let (events, inbox) = channel();
    let (output, stdout) = Capture::start(Some(limits.output), events.clone())?;
    let (errors, stderr) = Capture::start(None, events.clone())?;
    command.stdin(input.try_clone()?).stdout(stdout).stderr(stderr);
    let ((child, tree, clock), guard) = interrupt::guarded(|| {
        let clock = Stopwatch::start();
        let (child, tree) = platform::spawn(&mut command, limits.stack)?;
        let to_kill = tree.clone();
        Ok::<_, io::Error>(((child, tree, clock), move || to_kill.kill()))
    })?;
    // It holds our copies of the ends that the child writes to.
    drop(command);

    let awaited = tree.clone();
    let watched = background(move || {
        awaited.await_end();
        let _ = events.send(ChildEvent::Ended(clock.elapsed()));
    })
    .map(|()| Watch::until_end(&inbox, &tree, limits, clock));
    let is_late = watched.as_ref().is_ok_and(|it| it.breach == Some(Termination::OutOfTime));
    let wanted_core = is_late && tree.wants_core();
    tree.kill();
    drop(guard);
    let ended = tree.reap(child)?;
    output.finish();
    errors.finish();
    let mut watch = watched?;
    while watch.open_pipes > 0
        && let Ok(event) = inbox.recv_timeout(PIPE_GRACE)
    {
        watch.note(event);
    }

    let peak_memory = ended.peak_memory.max(watch.peak_memory);
    let overfull = (peak_memory > Some(limits.memory)).then_some(Termination::OutOfMemory);
    let wall_time = watch.wall_time.unwrap_or_default();
    Ok(Run {
        termination: watch.breach.or(overfull).unwrap_or(Termination::Exited(ended.status)),
        output: output.text(),
        errors: errors.text(),
        wall_time,
        processor_time: ended.processor_time.unwrap_or(wall_time),
        peak_memory,
        read_input: input.stream_position()? > 0,
        wanted_core,
    })
}

/// What has been seen of a child.
struct Watch {
    open_pipes: usize,
    peak_memory: Option<u64>,
    breach: Option<Termination>,
    /// Known once it has ended or broken a limit.
    wall_time: Option<Duration>,
}

impl Watch {
    fn until_end(
        inbox: &Receiver<ChildEvent>,
        tree: &platform::ProcessTree,
        limits: Limits,
        clock: Stopwatch,
    ) -> Self {
        let mut watch = Self { open_pipes: 2, peak_memory: None, breach: None, wall_time: None };
        while watch.breach.is_none() && watch.wall_time.is_none() {
            if let Ok(event) = inbox.recv_timeout(POLL) {
                watch.note(event);
                continue;
            }
            let memory = Some(tree.memory()).filter(|&bytes| bytes > 0);
            watch.peak_memory = watch.peak_memory.max(memory);
            if memory > Some(limits.memory) {
                watch.breach = Some(Termination::OutOfMemory);
            } else if clock.elapsed() > limits.time || interrupt::requested() {
                watch.breach = Some(Termination::OutOfTime);
            }
        }
        watch.wall_time.get_or_insert_with(|| clock.elapsed());
        watch
    }

    fn note(&mut self, event: ChildEvent) {
        match event {
            ChildEvent::Ended(after) => self.wall_time = self.wall_time.or(Some(after)),
            ChildEvent::Flooded => self.breach = self.breach.or(Some(Termination::TooMuchOutput)),
            ChildEvent::PipeClosed => self.open_pipes -= 1,
        }
    }
}

/// The thread is never joined: it ends with its pipe or its process.
fn background(task: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().stack_size(1 << 17).spawn(task).map(drop)
}

/// What a child writes to a pipe.
#[derive(Default)]
struct Capture {
    bytes: Mutex<Vec<u8>>,
    child_ended: AtomicBool,
}

impl Capture {
    /// Past `limit` it reports a flood; with none, it keeps only both ends of the text.
    fn start(
        limit: Option<usize>,
        events: Sender<ChildEvent>,
    ) -> io::Result<(Arc<Self>, io::PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        let capture = Arc::<Self>::default();
        let filled = Arc::clone(&capture);
        background(move || {
            filled.drain(reader, limit, &events);
            let _ = events.send(ChildEvent::PipeClosed);
        })?;
        Ok((capture, writer))
    }

    fn drain(&self, mut pipe: PipeReader, limit: Option<usize>, events: &Sender<ChildEvent>) {
        let mut piece = [0; 1 << 14];
        loop {
            // All that an ended child wrote is in the pipe, so whoever still holds it is not awaited.
            let ended = self.child_ended.load(Ordering::Acquire);
            if !platform::is_readable(&pipe, if ended { Duration::ZERO } else { POLL }) {
                if ended {
                    return;
                }
                continue;
            }
            let count = match pipe.read(&mut piece) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => return,
                Ok(count) => count,
            };
            let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
            bytes.extend_from_slice(&piece[..count]);
            let length = bytes.len();
            match limit {
                Some(limit) if length > limit => return drop(events.send(ChildEvent::Flooded)),
                None if length > KEPT_ERRORS => {
                    drop(bytes.drain(KEPT_ERRORS / 2..length - KEPT_ERRORS / 2))
                }
                _ => {}
            }
        }
    }

    fn finish(&self) {
        self.child_ended.store(true, Ordering::Release);
    }

    fn text(&self) -> String {
        let bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
