//! The values that flags take.

use crate::failure::{Outcome, refuse};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::time::Duration;
use tiltbench::Depth;

pub const MAX_THREADS: usize = 1024;
const MAX_SHARDS: u64 = 1_000_000;
const MAX_DURATION: Duration = Duration::from_secs(365 * 24 * 3600);

pub fn depth(text: &str) -> Result<Depth, String> {
    match text {
        "unlimited" => Ok(Depth::Unlimited),
        _ => text
            .parse()
            .map(Depth::Moves)
            .map_err(|_| "give a number of moves, or `unlimited`".into()),
    }
}

pub fn threads(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("give from 1 to {MAX_THREADS} threads"))
}

/// `30s`, `1.5s`, `2m`, `1h 30m`, or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let bare = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = bare.or_else(|| humantime::parse_duration(text).ok());
    duration
        .filter(|&duration| duration <= MAX_DURATION)
        .ok_or("give a time such as 500ms, 30s or 2m, up to a year".into())
}

pub fn positive_duration(text: &str) -> Result<Duration, String> {
    duration(text).and_then(|time| {
        if time.is_zero() { Err("give a time above zero".into()) } else { Ok(time) }
    })
}

/// `512M`, `1.5G`, `64KiB`: always in powers of 1024, as `ulimit` and container limits are.
pub fn bytes(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(&unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    let bytes = power
        .zip(number.trim().parse::<f64>().ok())
        .map(|(power, number)| number * 1024f64.powi(power as i32));
    let bytes = bytes.filter(|bytes| (1024.0..=2f64.powi(50)).contains(bytes));
    bytes.map(|bytes| bytes as u64).ok_or("give a size such as 512M or 2G, from 1K to 1024T".into())
}

pub fn fraction(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("give a number from 0 to 1".into())
}

pub fn top(text: &str) -> Result<usize, String> {
    text.parse()
        .ok()
        .filter(|top| (1..=10_000).contains(top))
        .ok_or("give from 1 to 10000 boards".into())
}

/// Keeps a result small enough for `merge` to read.
pub fn require_room(top: usize, cells: usize) -> Outcome {
    const MAX_CELLS: usize = 1 << 22;
    if top * cells > MAX_CELLS {
        refuse(format_args!("boards of this size allow at most --top {}", MAX_CELLS / cells))
    } else {
        Ok(())
    }
}

/// `N`, or `ROWSxCOLS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub rows: usize,
    pub cols: usize,
}

impl Size {
    pub const fn square(side: usize) -> Self {
        Self { rows: side, cols: side }
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let size = rows.parse().ok().zip(cols.parse().ok());
        size.map(|(rows, cols)| Self { rows, cols }).ok_or("give a size such as 20 or 8x10")
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}", self.rows, self.cols)
    }
}

/// Slice `index` of `count`, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn is_valid(self) -> bool {
        self.index < self.count && self.count <= MAX_SHARDS
    }

    /// Its part of `0..total`. The parts follow one another, and differ in length by at most 1.
    pub fn of(self, total: u64) -> Range<u64> {
        let edge =
            |index: u64| (u128::from(total) * u128::from(index) / u128::from(self.count)) as u64;
        edge(self.index)..edge(self.index + 1)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard =
            parts.map(|(index, count)| Self { index, count }).filter(|shard| shard.is_valid());
        shard.ok_or("give I/N, with I from 0 to N-1 and N up to 1000000")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_times_read_as_people_write_them() {
        for (text, value) in
            [("2G", 2 << 30), ("1.5gb", 3 << 29), ("64KiB", 1 << 16), ("4096", 4096)]
        {
            assert_eq!(bytes(text), Ok(value));
        }
        for (text, millis) in [("30s", 30_000), ("0.5s", 500), ("2m", 120_000), ("1.5", 1500)] {
            assert_eq!(duration(text), Ok(Duration::from_millis(millis)));
        }
        for text in ["", "-1", "nan", "inf", "1e30", "2X"] {
            assert!(bytes(text).is_err() && duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn shards_cover_everything_once() {
        for (total, count) in [(10, 3), (2, 5), (u64::MAX, 7)] {
            let parts: Vec<_> = (0..count).map(|index| Shard { index, count }.of(total)).collect();
            assert_eq!((parts[0].start, parts[parts.len() - 1].end), (0, total));
            assert!(parts.windows(2).all(|pair| pair[0].end == pair[1].start));
        }
    }
}
