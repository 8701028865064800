//! The values that flags take.

use crate::Depth;
use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

pub const MAX_THREADS: usize = 1024;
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

pub fn tile(text: &str) -> Result<u64, String> {
    let tile = text.parse().ok().filter(|tile: &u64| tile.is_power_of_two());
    tile.ok_or("give a power of two, such as 4096".into())
}

pub fn table_size(text: &str) -> Result<u64, String> {
    // A table takes its keys' room in blocks of 16 KiB.
    let size = bytes(text).ok().filter(|&bytes| bytes >= 32 << 10);
    size.ok_or("give a size such as 256K or 64M, from 32K up".into())
}

pub fn fraction(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("give a number from 0 to 1".into())
}

/// `A`, or `A..B` with both ends included.
pub fn range<T: FromStr<Err: Display> + Copy>(text: &str) -> Result<[T; 2], String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str| {
        text.trim().parse().map_err(|error| format!("{error}; a range is FIRST..LAST"))
    };
    Ok([end(first)?, end(last)?])
}

pub fn top(text: &str) -> Result<usize, String> {
    text.parse()
        .ok()
        .filter(|top| (1..=10_000).contains(top))
        .ok_or("give from 1 to 10000 boards".into())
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
}
