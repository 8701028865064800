//! What the machine has, and what this process was given.

use rustix::process::{Resource, getrlimit};
use std::fs;
use std::os::fd::AsFd;
use std::path::Path;

pub fn stdin_is_file() -> bool {
    let file = std::io::stdin().as_fd().try_clone_to_owned().map(fs::File::from);
    file.and_then(|file| file.metadata()).is_ok_and(|metadata| metadata.is_file())
}

/// The value of `key` in a file of `key: value` lines.
pub(super) fn field(path: &str, key: &str) -> Option<String> {
    let text = fs::read_to_string(path).ok()?;
    let line = text.lines().find(|line| line.starts_with(key))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}

pub(super) fn kibibytes(path: &str, key: &str) -> Option<u64> {
    Some(field(path, key)?.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// What the machine has left.
pub fn available_memory() -> Option<u64> {
    kibibytes("/proc/meminfo", "MemAvailable").or_else(|| super::hardware().memory)
}

/// The least that this process's limits and its containers leave it. Past that, an allocation fails
/// or the kernel kills the process.
pub fn memory_under_limits() -> Option<u64> {
    let limits = [(Resource::As, "VmSize"), (Resource::Data, "VmData")].map(|(resource, used)| {
        Some(
            getrlimit(resource)
                .current?
                .saturating_sub(kibibytes("/proc/self/status", used).unwrap_or(0)),
        )
    });
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let container = control_group_room(&groups, Path::new("/sys/fs/cgroup"));
    limits.into_iter().chain([container]).flatten().min()
}

/// The least that the process's control groups and their ancestors have left, version 1 or 2.
fn control_group_room(groups: &str, root: &Path) -> Option<u64> {
    // The files of the limits and of the usage, and the prefix of the totals in `memory.stat`. Past
    // `memory.high`, the kernel slows the group almost to a halt.
    const VERSION_1: (&[&str], &str, &str) =
        (&["memory.limit_in_bytes"], "memory.usage_in_bytes", "total_");
    const VERSION_2: (&[&str], &str, &str) = (&["memory.max", "memory.high"], "memory.current", "");
    let rooms = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (folder, (limits, used, prefix)) = match controllers {
            "" => (root.to_owned(), VERSION_2),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join(controllers), VERSION_1)
            }
            _ => return None,
        };
        let room = |group: &Path| {
            let number = |file: &str, key: &str| {
                let text = fs::read_to_string(folder.join(group).join(file)).ok()?;
                text.lines().find_map(|line| line.strip_prefix(key))?.trim().parse::<u64>().ok()
            };
            let limit = limits.iter().filter_map(|file| number(file, "")).min()?;
            // The kernel drops cached files, lately used or not, before it refuses memory.
            let cached = ["active", "inactive"]
                .map(|list| number("memory.stat", &format!("{prefix}{list}_file ")).unwrap_or(0));
            Some(
                limit.saturating_sub(
                    number(used, "").unwrap_or(0).saturating_sub(cached.iter().sum()),
                ),
            )
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
    });
    rooms.min()
}

/// glibc reserves 64 MiB of addresses for each thread's arena, which `ulimit -v` counts. Under that
/// limit, all threads share the first arena.
pub fn fit_allocator_to_limits() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if getrlimit(Resource::As).current.is_some() {
        // SAFETY: mallopt only reads its arguments.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// Has glibc give back the free pages of every thread's arena, if more than `spare` bytes are resident
/// beyond those `used`. Returns how many such bytes it left.
pub fn release_freed_memory(used: usize, spare: usize) -> usize {
    let resident = kibibytes("/proc/self/status", "RssAnon").unwrap_or(u64::MAX);
    let idle = resident.saturating_sub(used as u64);
    if idle <= spare as u64 {
        return idle as usize;
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: both calls take plain numbers, and lock the arenas that they change.
    unsafe {
        // `malloc_trim` leaves the end of a thread's arena, and by default glibc lets that grow to
        // twice the largest block that was ever freed.
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::malloc_trim(0);
    }
    0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_group_leaves_its_least_limit_less_what_cannot_be_dropped() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("pod/job")).unwrap();
        fs::write(root.path().join("pod/job/memory.max"), "max\n").unwrap();
        assert_eq!(control_group_room("0::/pod/job\n", root.path()), None);
        fs::write(root.path().join("pod/memory.max"), "4096\n").unwrap();
        assert_eq!(control_group_room("0::/pod/job\n", root.path()), Some(4096));

        fs::write(root.path().join("pod/memory.current"), "3000\n").unwrap();
        fs::write(root.path().join("pod/memory.stat"), "active_file 7\ninactive_file 500\n")
            .unwrap();
        assert_eq!(control_group_room("0::/pod/job\n", root.path()), Some(4096 - 3000 + 507));
        fs::write(root.path().join("pod/memory.high"), "3500\n").unwrap();
        assert_eq!(control_group_room("0::/pod/job\n", root.path()), Some(3500 - 3000 + 507));

        fs::create_dir(root.path().join("memory")).unwrap();
        fs::write(root.path().join("memory/memory.limit_in_bytes"), "1024\n").unwrap();
        assert_eq!(control_group_room("5:cpu:/a\n4:memory:/docker/1\n", root.path()), Some(1024));
    }
}
