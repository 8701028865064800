//! What, besides the code, differs between two runs.

use crate::bench::record::Machine;
use crate::text::units;

fn against<T: PartialEq>(old: T, new: T, show: impl Fn(T) -> String) -> Option<String> {
    (old != new).then(|| format!("{} against {}", show(old), show(new)))
}

/// Nothing, if they may be one machine.
pub fn of_hardware(old: &Machine, new: &Machine) -> Vec<String> {
    let last_cache = |machine: &Machine| machine.cache_bytes.last().copied();
    // The memory that a system reports varies a little from one start to the next.
    let gibibytes =
        |machine: &Machine| machine.memory_bytes.map(|bytes| bytes.saturating_add(1 << 29) >> 30);
    [
        against(&old.cpu, &new.cpu, Clone::clone),
        against(&old.os, &new.os, Clone::clone),
        against(&old.arch, &new.arch, Clone::clone),
        against(old.cores, new.cores, |cores| units::counted(cores as u64, "core")),
        last_cache(old).zip(last_cache(new)).and_then(|(old, new)| against(old, new, units::bytes)),
        gibibytes(old)
            .zip(gibibytes(new))
            .and_then(|(old, new)| against(old, new, |it| format!("{it} GiB"))),
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub fn of_builds(old: &Machine, new: &Machine) -> Vec<String> {
    let profile = |debug| if debug { "a debug build" } else { "a release build" }.to_owned();
    [
        // Results of version 1 do not have the levels.
        old.vector_levels.iter().find_map(|(puzzle, level)| {
            against(level, new.vector_levels.get(puzzle)?, Clone::clone)
        }),
        against(&old.compiler, &new.compiler, Clone::clone),
        against(old.debug_build, new.debug_build, profile),
    ]
    .into_iter()
    .flatten()
    .collect()
}
