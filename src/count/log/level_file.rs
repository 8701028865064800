//! The file that holds a count's levels: format version 1 of its checkpoint.
//!
//! A count can find states faster than a disk could take a copy of the whole visited set, so each
//! level is appended once instead. All numbers are little-endian.
//!
//! ```text
//!   file     = MAGIC, version: u64, commit, identity, level…
//!   commit   = length: u64, CRC-32
//!   identity = bytes: u64, rank: u64, ranks: u64, the board as text, CRC-32
//!   level    = bytes: u64, size, states: u64, block…, CRC-32
//!   size     = the words of each kind of key: 2 × u64, CRC-32
//!   block    = kind of key: u8, bytes in each word: u8, words: u32, the words
//! ```
//!
//! `bytes` counts what lies between it and the CRC, and each CRC covers the rest of its line. The
//! commit is rewritten only once that `length` of the file is on the disk, and nothing else within
//! that length ever is. So what lies past it was cut off by a kill, and any fault before it is damage.

use crate::system::{interrupt, platform};
use crc32fast::Hasher;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::time::{Duration, Instant};
use tiltbench_engine::search::Lease;
use tiltbench_engine::search::levels::{Block, Level};

const MAGIC: &[u8; 16] = b"tiltbench count\n";
const VERSION: u64 = 1;
const COMMIT_AT: u64 = 24;
const IDENTITY_AT: u64 = 36;
/// What a record takes besides the `bytes` that it states.
const FRAME: u64 = 12;
const SIZE_BYTES: u64 = 20;
const BLOCK_HEADER: usize = 6;
const BUFFER: usize = 1 << 18;
/// A commit waits for the disk, so one follows only after so much time, or after so many bytes if it
/// holds up no level.
pub const COMMIT_INTERVAL: Duration = Duration::from_secs(1);
const COMMIT_BYTES: u64 = 8 << 20;
/// After a request to end, a launcher such as `mpirun` kills the process within a second.
const LAST_COMMIT_INTERVAL: Duration = Duration::from_millis(50);
/// The memory that a [`LevelFile`] takes for each level.
pub const INDEX_BYTES: usize = size_of::<(u64, [usize; 2])>();

pub trait Storage: Read + Write + Seek + Send {
    /// Waits until what has been written would outlast a power cut.
    fn sync(&mut self) -> io::Result<()>;
}

impl Storage for File {
    fn sync(&mut self) -> io::Result<()> {
        platform::sync(self)?;
        // The next levels can then reuse that memory, which is cheaper than taking more.
        platform::drop_from_cache(self);
        Ok(())
    }
}

impl Storage for tempfile::SpooledTempFile {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whose levels a file holds.
pub struct Identity {
    pub rank: u64,
    pub ranks: u64,
    pub board: String,
}

fn invalid<T>(cause: impl Into<String>) -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::InvalidData, cause.into()))
}

fn damaged<T>(cause: &str) -> io::Result<T> {
    invalid(format!("it is damaged: {cause}"))
}

fn with_crc(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// A whole file of no levels.
pub fn empty(identity: &Identity) -> Vec<u8> {
    let numbers = [16 + identity.board.len() as u64, identity.rank, identity.ranks];
    let record = with_crc(
        [numbers.map(u64::to_le_bytes).as_flattened(), identity.board.as_bytes()].concat(),
    );
    let commit = with_crc((IDENTITY_AT + record.len() as u64).to_le_bytes().into());
    [&MAGIC[..], &VERSION.to_le_bytes(), &commit, &record].concat()
}

/// Reads one record, and never past its end.
struct LevelRecord<'a> {
    input: BufReader<&'a mut dyn Storage>,
    crc: Hasher,
    left: u64,
}

impl<'a> LevelRecord<'a> {
    /// `end` is where its CRC ends.
    fn at(file: &'a mut dyn Storage, start: u64, end: u64) -> io::Result<Self> {
        file.seek(SeekFrom::Start(start))?;
        let input = BufReader::with_capacity((end - start).min(BUFFER as u64) as usize, file);
        Ok(Self { input, crc: Hasher::new(), left: end - start - 4 })
    }

    fn read_into(&mut self, bytes: &mut Vec<u8>, count: u64) -> io::Result<()> {
        let Some(left) = self.left.checked_sub(count) else { return damaged("a length is wrong") };
        self.left = left;
        bytes.resize(count as usize, 0);
        self.input.read_exact(bytes)?;
        self.crc.update(bytes);
        Ok(())
    }

    fn number(&mut self, bytes: u64) -> io::Result<u64> {
        let mut digits = Vec::new();
        self.read_into(&mut digits, bytes)?;
        Ok(digits.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    fn finish(mut self) -> io::Result<()> {
        let mut stated = [0; 4];
        self.input.read_exact(&mut stated)?;
        match u32::from_le_bytes(stated) == self.crc.finalize() {
            true => Ok(()),
            false => damaged("a checksum does not match"),
        }
    }
}

pub struct LevelFile {
    storage: Box<dyn Storage>,
    /// Where each level starts, and where the last one ends.
    offsets: Vec<u64>,
    /// Each level's words, by kind of key.
    words: Vec<[usize; 2]>,
    /// The length that its commit states, if it has one, and since when.
    committed: Option<(u64, Instant)>,
}

impl LevelFile {
    /// Levels alone, for a file that nobody else will read.
    pub fn bare(storage: impl Storage + 'static) -> Self {
        Self { storage: Box::new(storage), offsets: vec![0], words: Vec::new(), committed: None }
    }

    /// Finds the committed levels. Their contents are checked when they are read.
    pub fn open(mut storage: impl Storage + 'static) -> io::Result<(Self, Identity)> {
        let mut head = Vec::new();
        storage.rewind()?;
        (&mut storage).take(IDENTITY_AT).read_to_end(&mut head)?;
        let Some(rest) = head.strip_prefix(MAGIC) else {
            return invalid("it is no checkpoint of `count`");
        };
        match rest.first_chunk().map(|&version| u64::from_le_bytes(version)) {
            Some(VERSION) if head.len() as u64 == IDENTITY_AT => {}
            Some(newer @ 2..) => {
                return invalid(format!(
                    "it has format version {newer}, newer than this program's {VERSION}"
                ));
            }
            _ => return damaged("its header is incomplete"),
        }
        let mut commit = LevelRecord::at(&mut storage, COMMIT_AT, IDENTITY_AT)?;
        let length = commit.number(8)?;
        commit.finish()?;
        if storage.seek(SeekFrom::End(0))? < length {
            return damaged("it is cut short");
        }

        let (mut offsets, mut words) = (Vec::new(), Vec::new());
        let mut start = IDENTITY_AT;
        while offsets.is_empty() || start < length {
            let bytes = LevelRecord::at(&mut storage, start, start + FRAME)?.number(8)?;
            let (is_level, end) = (!offsets.is_empty(), (start + FRAME).saturating_add(bytes));
            if end > length || (is_level && bytes < SIZE_BYTES) {
                return damaged("a length is wrong");
            }
            if is_level {
                let mut size = LevelRecord::at(&mut storage, start + 8, start + 8 + SIZE_BYTES)?;
                words.push([size.number(8)? as usize, size.number(8)? as usize]);
                size.finish()?;
            }
            offsets.push(end);
            start = end;
        }
        let mut record = LevelRecord::at(&mut storage, IDENTITY_AT, offsets[0])?;
        let [_, rank, ranks] = [record.number(8)?, record.number(8)?, record.number(8)?];
        let mut board = Vec::new();
        record.read_into(&mut board, record.left)?;
        record.finish()?;
        let identity =
            Identity { rank, ranks, board: String::from_utf8_lossy(&board).into_owned() };
        let committed = Some((length, Instant::now()));
        Ok((Self { storage: Box::new(storage), offsets, words, committed }, identity))
    }

    pub fn levels(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn words(&self, number: usize) -> [usize; 2] {
        self.words[number]
    }

    fn length(&self) -> u64 {
        self.offsets[self.levels()]
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.storage.seek(SeekFrom::Start(offset))?;
        self.storage.write_all(bytes)
    }

    pub fn has_commits(&self) -> bool {
        self.committed.is_some()
    }

    pub fn commit_if_due(&mut self, has_backlog: bool) -> io::Result<()> {
        let interval = if interrupt::requested() { LAST_COMMIT_INTERVAL } else { COMMIT_INTERVAL };
        let is_due = |(length, when): (u64, Instant)| {
            when.elapsed() >= interval || (!has_backlog && self.length() >= length + COMMIT_BYTES)
        };
        if self.committed.is_some_and(is_due) { self.commit() } else { Ok(()) }
    }

    /// Makes all whole levels count. The commit itself is sure to be on the disk only after the next.
    fn commit(&mut self) -> io::Result<()> {
        let length = self.length();
        if self.committed.is_some_and(|(committed, _)| committed != length) {
            self.storage.sync()?;
            self.write_at(COMMIT_AT, &with_crc(length.to_le_bytes().into()))?;
            self.committed = Some((length, Instant::now()));
        }
        Ok(())
    }

    /// Commits, and waits until that too is on the disk.
    pub fn finish(&mut self) -> io::Result<()> {
        self.commit().and_then(|()| self.storage.sync())
    }

    /// Forgets all but so many levels. What will be overwritten must not count as committed.
    pub fn keep(&mut self, levels: usize) -> io::Result<()> {
        self.offsets.truncate(levels + 1);
        self.words.truncate(levels);
        self.finish()
    }

    /// The record's length is known only at its end, and a long one's is then written before it. So
    /// each block is fetched from memory just once.
    pub fn append(&mut self, level: &Level) -> io::Result<()> {
        let start = self.length();
        let (mut written, mut contents) = (0, Hasher::new());
        let words = [0, 1].map(|kind| level.words(kind));
        let mut buffer = with_crc(words.map(|words| (words as u64).to_le_bytes()).concat());
        buffer.extend(level.states.to_le_bytes());
        for (blocks, kind) in level.keys().iter().zip(0..) {
            for block in blocks {
                let width = width_of(block);
                buffer.extend([kind, width as u8]);
                buffer.extend((block.len() as u32).to_le_bytes());
                encode(block, width, &mut buffer);
                if buffer.len() >= BUFFER {
                    self.write_at(start + 8 + written, &buffer)?;
                    written += buffer.len() as u64;
                    contents.update(&buffer);
                    buffer.clear();
                }
            }
        }
        let bytes = written + buffer.len() as u64;
        contents.update(&buffer);
        let mut crc = Hasher::new();
        crc.update(&bytes.to_le_bytes());
        crc.combine(&contents);
        buffer.extend(crc.finalize().to_le_bytes());
        // A count may have a million small levels, so each takes just one write.
        let mut head = bytes.to_le_bytes().to_vec();
        match written {
            0 => head.append(&mut buffer),
            _ => self.write_at(start + 8 + written, &buffer)?,
        }
        self.write_at(start, &head)?;
        self.offsets.push(start + bytes + FRAME);
        self.words.push(words);
        Ok(())
    }

    /// `None` if the level does not fit the memory budget.
    pub fn read(&mut self, number: usize, lease: Lease) -> io::Result<Option<Level>> {
        let mut record =
            LevelRecord::at(&mut *self.storage, self.offsets[number], self.offsets[number + 1])?;
        let mut bytes = Vec::new();
        record.read_into(&mut bytes, 8 + SIZE_BYTES)?;
        let mut level = Level::new(record.number(8)?, lease);
        while record.left > 0 {
            let header = record.number(BLOCK_HEADER as u64)?;
            let (kind, width, words) = (header as u8, (header >> 8) as u8, header >> 16);
            if kind > 1 || !(1..=8).contains(&width) || words > BUFFER as u64 {
                return damaged("a block's header is wrong");
            }
            record.read_into(&mut bytes, words * u64::from(width))?;
            if level.append(kind.into(), [decode(&mut bytes, width.into())]).is_err() {
                return Ok(None);
            }
        }
        record.finish().map(|()| Some(level))
    }
}

/// The bytes that its largest word needs.
fn width_of(block: &[u64]) -> usize {
    block.iter().fold(1, |bits, word| bits | word).ilog2() as usize / 8 + 1
}

/// Each word is stored whole, and the next one overwrites its high bytes, which are zero.
fn encode(words: &[u64], width: usize, out: &mut Vec<u8>) {
    let mut at = out.len();
    out.resize(at + words.len() * width + 8, 0);
    let bytes = &mut out[..];
    for word in words {
        *bytes[at..].first_chunk_mut().expect("there is room") = word.to_le_bytes();
        at += width;
    }
    out.truncate(at);
}

fn decode(bytes: &mut Vec<u8>, width: usize) -> Block {
    let words = bytes.len() / width;
    bytes.extend([0; 8]);
    let whole =
        |at: usize| u64::from_le_bytes(*bytes[at * width..].first_chunk().expect("it is padded"));
    (0..words).map(|at| whole(at) & u64::MAX >> (64 - 8 * width)).collect()
}
