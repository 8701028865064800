use super::level_file::{self, Identity, LevelFile, Storage};
use super::{FileLog, POLL_INTERVAL};
use crate::Budget;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tiltbench_engine::search::Resources;
use tiltbench_engine::search::levels::{Level, LevelLog, Stop};

const SAVED: &[u8] = include_bytes!("../../../tests/saved/count-v1-crowd.checkpoint");
const MEMORY: usize = 1 << 20;

/// A disk that keeps what a power cut would leave. It stalls while a test holds `stall`.
#[derive(Default)]
struct Disk {
    stall: Mutex<()>,
    /// The bytes that fit, if it can fill.
    room: Option<u64>,
    synced: Mutex<Vec<u8>>,
}

struct OnDisk(Cursor<Vec<u8>>, Arc<Disk>);

impl Read for OnDisk {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}

impl Seek for OnDisk {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

impl Write for OnDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        drop(self.1.stall.lock());
        match self.1.room {
            Some(room) if self.0.position() + bytes.len() as u64 > room => {
                Err(io::ErrorKind::StorageFull.into())
            }
            _ => self.0.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Storage for OnDisk {
    fn sync(&mut self) -> io::Result<()> {
        self.1.synced.lock().unwrap().clone_from(self.0.get_ref());
        Ok(())
    }
}

/// Each level's states, and its first word.
fn read_whole(bytes: &[u8]) -> io::Result<Vec<(u64, u64)>> {
    let (mut file, _) = LevelFile::open(OnDisk(Cursor::new(bytes.into()), Arc::default()))?;
    let numbers = 0..file.levels();
    let read = |number| {
        let level = file.read(number, Resources::unlimited().lease())?.unwrap();
        Ok((level.states, level.keys()[0][0][0]))
    };
    numbers.map(read).collect()
}

fn saved_on(disk: &Disk) -> Vec<(u64, u64)> {
    read_whole(&disk.synced.lock().unwrap()).unwrap()
}

fn first_levels(count: u64) -> Vec<(u64, u64)> {
    Vec::from_iter((0..count).map(|number| (number, number << 20)))
}

fn checkpoint_on(disk: &Arc<Disk>, resources: &Resources) -> FileLog {
    let empty = level_file::empty(&Identity { rank: 0, ranks: 1, board: String::new() });
    let (file, _) = LevelFile::open(OnDisk(Cursor::new(empty), Arc::clone(disk))).unwrap();
    FileLog::new(file, "the file".into(), resources, drop)
}

/// Each level takes about a 32nd of the memory.
fn write_levels(log: &mut FileLog, numbers: std::ops::Range<u64>, resources: &Resources) {
    for number in numbers {
        let mut level = Level::new(number, resources.lease());
        level.append(0, [vec![number << 20; MEMORY / 32 / 8].into()]).unwrap();
        log.write(number as usize, &level).unwrap();
    }
}

#[test]
fn every_changed_byte_and_every_cut_is_noticed() {
    let levels = read_whole(SAVED).unwrap();
    assert_eq!(read_whole(&[SAVED, b"a level that a kill cut off"].concat()).unwrap(), levels);
    for at in 0..SAVED.len() {
        assert!(read_whole(&SAVED[..at]).is_err(), "{at}");
        for flipped in [1, 0x80] {
            let mut bytes = SAVED.to_vec();
            bytes[at] ^= flipped;
            assert!(read_whole(&bytes).is_err(), "{at}");
        }
    }
}

#[test]
fn a_disk_that_stalls_while_memory_is_plenty_loses_no_level() {
    let (disk, resources) = (Arc::<Disk>::default(), Resources::new(MEMORY, None));
    let mut log = checkpoint_on(&disk, &resources);
    let stall = disk.stall.lock();
    write_levels(&mut log, 0..6, &resources);
    drop(stall);
    assert_eq!(log.close(), Ok(()));
    assert_eq!((saved_on(&disk), resources.used_bytes()), (first_levels(6), 0));
}

#[test]
fn a_disk_that_stalls_while_memory_is_short_holds_up_the_search_and_loses_no_level() {
    // The last budget has no room for a copy of a level.
    for memory in [MEMORY, MEMORY / 20] {
        let (disk, resources) = (Arc::<Disk>::default(), Resources::new(memory, None));
        let mut log = checkpoint_on(&disk, &resources);
        let stall = disk.stall.lock();
        std::thread::scope(|scope| {
            let search = scope.spawn(|| write_levels(&mut log, 0..100, &resources));
            std::thread::sleep(4 * POLL_INTERVAL);
            assert!(!search.is_finished() && resources.peak_bytes() < MEMORY / 3);
            drop(stall);
        });
        assert_eq!((log.close(), saved_on(&disk)), (Ok(()), first_levels(100)));
    }
}

#[test]
fn a_disk_that_stalls_past_the_time_limit_is_a_budget_that_ran_out() {
    let (disk, resources) = (Arc::<Disk>::default(), Resources::new(MEMORY, Some(Duration::ZERO)));
    let mut log = checkpoint_on(&disk, &resources);
    let _stall = disk.stall.lock();
    write_levels(&mut log, 0..3, &resources);
    assert_eq!(log.close(), Err(Stop::Budget(Budget::Time)));
}

#[test]
fn levels_that_are_needed_again_are_all_kept_in_little_memory() {
    let (disk, resources) = (Arc::<Disk>::default(), Resources::new(MEMORY / 8, None));
    let mut log = checkpoint_on(&disk, &resources);
    write_levels(&mut log, 0..50, &resources);
    // As when another rank had saved fewer.
    write_levels(&mut log, 20..30, &resources);
    assert_eq!(log.read(29, resources.lease()).unwrap().states, 29);
    assert_eq!((log.close(), saved_on(&disk)), (Ok(()), first_levels(30)));
}

#[test]
fn a_full_disk_is_a_failure_and_keeps_the_whole_levels() {
    let disk = Arc::new(Disk { room: Some(40_000), ..Disk::default() });
    let resources = Resources::unlimited();
    let mut log = checkpoint_on(&disk, &resources);
    write_levels(&mut log, 0..10, &resources);
    assert!(matches!(log.close(), Err(Stop::Failed(why)) if why.contains("cannot write the file")));
    // Level 0 takes a byte for each of its 4,096 words, and the others take three.
    assert_eq!(saved_on(&disk), first_levels(3));
}
