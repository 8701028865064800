//! The blocks of one input, in order, parsed ahead on the pool.
//!
//! The pool reads a regular file's blocks as well. Any other input has a thread of its own, so
//! that nothing else ever waits in a read, and the time limit holds even if the input is silent.

use super::positioned;
use crate::system::failure::{Failure, Outcome};
use crate::system::files;
use crate::{Puzzle, Solver};
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::time::Duration;
use tiltbench_engine::input::{InputBlock, decoded};
use tiltbench_engine::search::trace;

/// The least and the most bytes in a block. With its boards, the largest fits a core's own cache.
const BLOCK_SIZES: [usize; 2] = [1 << 12, 1 << 18];
/// The blocks that are parsed ahead for each thread.
const AHEAD: usize = 3;
/// The memory budget holds at least this many blocks for each thread.
const BLOCKS_IN_BUDGET: usize = 128;

/// What stops the bytes of an input.
pub enum Fault {
    Open(Failure),
    Read(io::Error),
}

type ReadBytes = Result<Vec<u8>, Fault>;

enum Supply {
    File {
        file: Arc<File>,
        offset: u64,
    },
    /// The pieces that it reads, and the way back for their buffers.
    Thread(Receiver<ReadBytes>, Sender<Vec<u8>>),
    /// The system refused a thread.
    Direct(Box<dyn Iterator<Item = ReadBytes>>),
    Ended,
}

pub struct Blocks<'a, B> {
    /// A terminal or a pipe.
    pub live: bool,
    supply: Supply,
    /// The threads that parse, if any.
    solver: Option<&'a Solver>,
    block_size: usize,
    /// The bytes that the input is known to have: a file's length, or those delivered so far.
    known_bytes: u64,
    pending: VecDeque<Receiver<Result<InputBlock<B>, Fault>>>,
    /// Fresh buffers would cost more in page faults than the reading does.
    spare: Vec<Vec<u8>>,
}

impl<'a, B: Puzzle> Blocks<'a, B> {
    pub fn open(path: &Path, solver: Option<&'a Solver>) -> Self {
        let share =
            solver.map_or(usize::MAX, |solver| solver.resources().bytes() / solver.threads());
        let block_size = (share / BLOCKS_IN_BUDGET).clamp(BLOCK_SIZES[0], BLOCK_SIZES[1]);
        let regular = positioned::open_regular(path);
        let live = regular.is_none();
        let metadata = regular.as_ref().and_then(|file| file.metadata().ok());
        let known_bytes = metadata.map_or(0, |metadata| metadata.len());
        let supply = match regular.and_then(|file| Some((positioned::claim(&file)?, file))) {
            Some((offset, file)) => Supply::File { file: Arc::new(file), offset },
            None => in_sequence(path, block_size),
        };
        let pending = VecDeque::new();
        Self { live, supply, solver, block_size, known_bytes, pending, spare: Vec::new() }
    }

    /// The next block, if it comes within about `patience`. An empty one is the end.
    pub fn next(&mut self, patience: Duration) -> Result<Option<InputBlock<B>>, Fault> {
        // A short input is not worth starting the pool.
        let solver = self.solver.filter(|_| self.known_bytes >= self.block_size as u64);
        let solver = solver.filter(|solver| solver.threads() > 1);
        while self.pending.len() < solver.map_or(1, |solver| AHEAD * solver.threads()) {
            let wait = if self.pending.is_empty() { patience } else { Duration::ZERO };
            let Some(read) = self.next_read(wait) else { break };
            let (sender, receiver) = sync_channel(1);
            let job = move || drop(sender.send(read().map(B::parse_block)));
            match solver {
                Some(solver) => solver.spawn(Box::new(job)),
                None => job(),
            }
            self.pending.push_back(receiver);
        }
        let Some(oldest) = self.pending.front() else {
            return Ok(matches!(self.supply, Supply::Ended).then(|| B::parse_block(Vec::new())));
        };
        let Ok(block) = trace::waiting(|| oldest.recv_timeout(patience)) else { return Ok(None) };
        let block = block?;
        self.pending.pop_front();
        if self.live {
            self.known_bytes += block.bytes.len() as u64;
        }
        if matches!(self.supply, Supply::File { .. }) && block.bytes.len() < self.block_size {
            self.supply = Supply::Ended;
            self.pending.clear();
        }
        Ok(Some(block))
    }

    pub fn recycle(&mut self, block: InputBlock<B>) {
        match &self.supply {
            Supply::File { .. } => self.spare.push(block.bytes),
            Supply::Thread(_, spare) => drop(spare.send(block.bytes)),
            Supply::Direct(_) | Supply::Ended => {}
        }
    }

    /// What gives the bytes of the next block, on whichever thread calls it.
    fn next_read(&mut self, wait: Duration) -> Option<Box<dyn FnOnce() -> ReadBytes + Send>> {
        let piece = match &mut self.supply {
            Supply::File { file, offset } => {
                let file = Arc::clone(file);
                let start = std::mem::replace(offset, *offset + self.block_size as u64);
                let mut bytes = self.spare.pop().unwrap_or_else(|| vec![0; self.block_size]);
                return Some(Box::new(move || {
                    positioned::fill(&file, start, &mut bytes).map(|()| bytes).map_err(Fault::Read)
                }));
            }
            Supply::Thread(pieces, _) => match trace::waiting(|| pieces.recv_timeout(wait)) {
                Err(RecvTimeoutError::Timeout) => return None,
                piece => piece.ok(),
            },
            Supply::Direct(_) if wait.is_zero() => return None,
            Supply::Direct(pieces) => pieces.next(),
            Supply::Ended => None,
        };
        let Some(piece) = piece else {
            self.supply = Supply::Ended;
            return None;
        };
        Some(Box::new(|| piece))
    }
}

fn in_sequence(path: &Path, block_size: usize) -> Supply {
    // A pipe holds 64 KiB at first, and both ends would have to wake for each of those. This fails
    // harmlessly for what is no pipe, and where the system allows no more.
    #[cfg(target_os = "linux")]
    if path == Path::new("-") && block_size > 1 << 14 {
        let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 4 * block_size);
    }
    let (sender, receiver) = sync_channel(AHEAD);
    let (recycle, spare) = channel();
    let own_path = path.to_owned();
    let spawned = std::thread::Builder::new().spawn(move || {
        match pieces(&own_path, block_size, Some(spare)) {
            Ok(mut pieces) => drop(pieces.try_for_each(|piece| sender.send(piece))),
            Err(failure) => drop(sender.send(Err(Fault::Open(failure)))),
        }
    });
    match spawned.map_err(|_| pieces(path, block_size, None)) {
        Ok(_) => Supply::Thread(receiver, recycle),
        Err(Ok(pieces)) => Supply::Direct(Box::new(pieces)),
        Err(Err(failure)) => Supply::Direct(Box::new([Err(Fault::Open(failure))].into_iter())),
    }
}

/// The decoded bytes of an input, as each read gives them.
fn pieces(
    path: &Path,
    block_size: usize,
    spare: Option<Receiver<Vec<u8>>>,
) -> Outcome<impl Iterator<Item = ReadBytes> + use<>> {
    let mut input = decoded(files::open(path)?.bytes);
    Ok(std::iter::from_fn(move || {
        let mut piece = spare.as_ref().and_then(|spare| spare.try_recv().ok()).unwrap_or_default();
        piece.resize(block_size, 0);
        loop {
            match input.read(&mut piece) {
                Ok(0) => return None,
                Ok(count) => break piece.truncate(count),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Some(Err(Fault::Read(error))),
            }
        }
        Some(Ok(piece))
    }))
}
