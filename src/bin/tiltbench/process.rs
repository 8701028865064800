//! Running someone else's program, which may loop, fork, flood, never read or eat memory.

use crate::failure::{Failure, Outcome};
use crate::{interrupt, platform};
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How often memory is looked at.
const POLL: Duration = Duration::from_millis(10);
/// How long to wait for the pipes of a dead program, which a runaway descendant may hold open.
const PIPE_GRACE: Duration = Duration::from_millis(500);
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
pub enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
}

pub struct Run {
    pub ending: Ending,
    pub output: String,
    pub errors: String,
    pub wall_time: Duration,
    pub processor_time: Duration,
    /// `None` if it was too small and too brief to measure.
    pub peak_memory: Option<u64>,
}

enum Event {
    Ended(Instant),
    Flooded,
    PipeClosed,
}

/// Runs a command, with no shell, and kills all that it started.
pub fn run(words: &[OsString], input: &str, limits: Limits) -> Outcome<Run> {
    supervise(words, input, limits)
        .map_err(|error| Failure::Refused(format!("cannot run {}: {error}", words[0].display())))
}

fn supervise(words: &[OsString], input: &str, limits: Limits) -> io::Result<Run> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut started = Instant::now();
    let ((mut child, family), guard) = interrupt::guarded(|| {
        started = Instant::now();
        let (child, family) = platform::spawn(&mut command, limits.stack)?;
        let doomed = family.clone();
        Ok::<_, io::Error>(((child, family), move || doomed.kill()))
    })?;

    let (events, inbox) = channel();
    let output = Arc::default();
    let errors = Arc::default();
    let mut stdin = child.stdin.take().expect("piped");
    let input = input.to_owned();
    let watched = family.clone();
    let ended = events.clone();
    // A program need not read its input, so a failed write is no fault.
    let helpers = background(move || drop(stdin.write_all(input.as_bytes())))
        .and_then(|()| {
            drain(child.stdout.take().expect("piped"), &output, Some(limits.output), events.clone())
        })
        .and_then(|()| drain(child.stderr.take().expect("piped"), &errors, None, events))
        .and_then(|()| {
            background(move || {
                watched.await_end();
                let _ = ended.send(Event::Ended(Instant::now()));
            })
        });

    let mut open_pipes = 2;
    let mut polled = None;
    let mut breach = None;
    let mut stopped = None;
    while helpers.is_ok() && breach.is_none() && stopped.is_none() {
        match inbox.recv_timeout(POLL) {
            Ok(Event::Ended(at)) => stopped = Some(at),
            Ok(Event::Flooded) => breach = Some(Ending::TooMuchOutput),
            Ok(Event::PipeClosed) => open_pipes -= 1,
            Err(_) => {
                polled = polled.max(Some(family.memory()).filter(|&bytes| bytes > 0));
                breach = (polled > Some(limits.memory)).then_some(Ending::OutOfMemory);
                breach = breach.or((started.elapsed() > limits.time).then_some(Ending::OutOfTime));
            }
        }
    }
    let wall_time = stopped.unwrap_or_else(Instant::now) - started;
    family.kill();
    drop(guard);
    let ended = family.reap(child)?;
    helpers?;
    while open_pipes > 0
        && let Ok(event) = inbox.recv_timeout(PIPE_GRACE)
    {
        match event {
            Event::PipeClosed => open_pipes -= 1,
            Event::Flooded => breach = breach.or(Some(Ending::TooMuchOutput)),
            Event::Ended(_) => {}
        }
    }

    let peak_memory = ended.peak_memory.max(polled);
    let breach = breach.or((peak_memory > Some(limits.memory)).then_some(Ending::OutOfMemory));
    let text = |bytes: &Captured| {
        String::from_utf8_lossy(&bytes.lock().unwrap_or_else(PoisonError::into_inner)).into_owned()
    };
    Ok(Run {
        ending: breach.unwrap_or(Ending::Exited(ended.status)),
        output: text(&output),
        errors: text(&errors),
        wall_time,
        processor_time: ended.processor_time,
        peak_memory,
    })
}

/// The thread is never joined: it ends with its pipe.
fn background(task: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().stack_size(1 << 17).spawn(task).map(drop)
}

type Captured = Arc<Mutex<Vec<u8>>>;

/// Reads a pipe to its end. Past `limit` it reports a flood; with none, it keeps only both ends.
fn drain(
    mut pipe: impl Read + Send + 'static,
    into: &Captured,
    limit: Option<usize>,
    events: Sender<Event>,
) -> io::Result<()> {
    let into = Arc::clone(into);
    background(move || {
        let mut piece = [0; 1 << 14];
        let mut flooded = false;
        loop {
            let count = match pipe.read(&mut piece) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => break,
                Ok(_) if flooded => continue,
                Ok(count) => count,
            };
            let mut bytes = into.lock().unwrap_or_else(PoisonError::into_inner);
            bytes.extend_from_slice(&piece[..count]);
            let length = bytes.len();
            match limit {
                Some(limit) if length > limit => {
                    flooded = true;
                    let _ = events.send(Event::Flooded);
                }
                None if length > KEPT_ERRORS => {
                    drop(bytes.drain(KEPT_ERRORS / 2..length - KEPT_ERRORS / 2))
                }
                _ => {}
            }
        }
        let _ = events.send(Event::PipeClosed);
    })
}
