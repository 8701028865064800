//! Reads what Windows's `GetLogicalProcessorInformationEx` returns. It is outside the `windows`
//! folder so that its test runs everywhere.

use super::Hardware;
use std::collections::{BTreeMap, BTreeSet};

/// Each record starts with its relationship and its size, in four bytes each. The other offsets are
/// those of `PROCESSOR_RELATIONSHIP` and `CACHE_RELATIONSHIP`, which follow them.
pub const EFFICIENCY_CLASS: usize = 9;
pub const CACHE_LEVEL: usize = 8;
pub const CACHE_SIZE: usize = 12;
pub const CACHE_TYPE: usize = 16;
pub const CORE: u32 = 0;
pub const CACHE: u32 = 2;
pub const INSTRUCTION_CACHE: u32 = 1;

pub fn read(mut bytes: &[u8]) -> Hardware {
    let number =
        |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let mut cores = 0;
    let mut classes = BTreeSet::new();
    let mut caches = BTreeMap::new();
    while let Some(size) = number(bytes, 4).filter(|&size| size >= 8)
        && let Some((record, rest)) = bytes.split_at_checked(size as usize)
    {
        match (number(record, 0), number(record, CACHE_SIZE), number(record, CACHE_TYPE)) {
            (Some(CORE), ..) => {
                cores += 1;
                classes.insert(record.get(EFFICIENCY_CLASS));
            }
            (Some(CACHE), Some(size), Some(kind)) if kind != INSTRUCTION_CACHE => {
                let largest = caches.entry(record[CACHE_LEVEL]).or_insert(0);
                *largest = u64::from(size).max(*largest);
            }
            _ => {}
        }
        bytes = rest;
    }
    Hardware {
        physical_cores: Some(cores).filter(|&cores| cores > 0),
        unequal_cores: classes.len() > 1,
        caches: caches.into_values().collect(),
        ..Hardware::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(relationship: u32, size: u32, fields: &[u8]) -> Vec<u8> {
        let mut record = [&relationship.to_le_bytes(), &size.to_le_bytes(), fields].concat();
        record.resize(size as usize, 0);
        record
    }

    #[test]
    fn cores_are_counted_past_one_group_of_64() {
        let cache = |level, kibibytes: u32, kind| {
            record(
                2,
                56,
                &[[level, 8, 64, 0], (kibibytes << 10).to_le_bytes(), [kind, 0, 0, 0]].concat(),
            )
        };
        let caches =
            [cache(1, 48, 2), cache(1, 64, 1), cache(2, 2048, 0), record(3, 48, &[])].concat();
        let equal = [record(0, 48, &[1, 0]).repeat(96), caches].concat();
        let expected = Hardware {
            physical_cores: Some(96),
            caches: vec![48 << 10, 2 << 20],
            ..Hardware::default()
        };
        assert_eq!(read(&equal), expected);
        assert!(read(&[equal, record(0, 48, &[0, 1])].concat()).unequal_cores);
        assert_eq!(read(&[0; 20]), Hardware::default());
    }
}
