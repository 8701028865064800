//! Running someone else's program, which may loop, fork, flood, never read or eat memory.

use super::failure::{Failure, Outcome};
use super::{interrupt, platform};
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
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
    let pipes = attend(&mut child, &family, input, limits, events);

    let mut open_pipes = 2;
    let mut polled = None;
    let mut breach = None;
    let mut stopped = None;
    while pipes.is_ok() && breach.is_none() && stopped.is_none() {
        match inbox.recv_timeout(POLL) {
            Ok(Event::Ended(at)) => stopped = Some(at),
            Ok(Event::Flooded) => breach = Some(Termination::TooMuchOutput),
            Ok(Event::PipeClosed) => open_pipes -= 1,
            Err(_) => {
                polled = polled.max(Some(family.memory()).filter(|&bytes| bytes > 0));
                breach = (polled > Some(limits.memory)).then_some(Termination::OutOfMemory);
                breach =
                    breach.or((started.elapsed() > limits.time).then_some(Termination::OutOfTime));
            }
        }
    }
    let wall_time = stopped.unwrap_or_else(Instant::now) - started;
    family.kill();
    drop(guard);
    let ended = family.reap(child)?;
    let [output, errors] = pipes?;
    while open_pipes > 0
        && let Ok(event) = inbox.recv_timeout(PIPE_GRACE)
    {
        match event {
            Event::PipeClosed => open_pipes -= 1,
            Event::Flooded => breach = breach.or(Some(Termination::TooMuchOutput)),
            Event::Ended(_) => {}
        }
    }

    let peak_memory = ended.peak_memory.max(polled);
    let breach = breach.or((peak_memory > Some(limits.memory)).then_some(Termination::OutOfMemory));
    let text = |bytes: &Captured| {
        String::from_utf8_lossy(&bytes.lock().unwrap_or_else(PoisonError::into_inner)).into_owned()
    };
    Ok(Run {
        termination: breach.unwrap_or(Termination::Exited(ended.status)),
        output: text(&output),
        errors: text(&errors),
        wall_time,
        processor_time: ended.processor_time,
        peak_memory,
    })
}

/// Starts the threads that feed a child, watch for its end, and capture its output and errors.
fn attend(
    child: &mut Child,
    family: &platform::Family,
    input: &str,
    limits: Limits,
    events: Sender<Event>,
) -> io::Result<[Captured; 2]> {
    let mut stdin = child.stdin.take().expect("piped");
    let input = input.to_owned();
    // A program need not read its input, so a failed write is no fault.
    background(move || drop(stdin.write_all(input.as_bytes())))?;
    let output = drain(child.stdout.take().expect("piped"), Some(limits.output), events.clone())?;
    let errors = drain(child.stderr.take().expect("piped"), None, events.clone())?;
    let family = family.clone();
    background(move || {
        family.await_end();
        let _ = events.send(Event::Ended(Instant::now()));
    })?;
    Ok([output, errors])
}

/// The thread is never joined: it ends with its pipe.
fn background(task: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().stack_size(1 << 17).spawn(task).map(drop)
}

type Captured = Arc<Mutex<Vec<u8>>>;

/// Reads a pipe to its end. Past `limit` it reports a flood; with none, it keeps only both ends.
fn drain(
    mut pipe: impl Read + Send + 'static,
    limit: Option<usize>,
    events: Sender<Event>,
) -> io::Result<Captured> {
    let captured = Captured::default();
    let into = Arc::clone(&captured);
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
    })?;
    Ok(captured)
}
