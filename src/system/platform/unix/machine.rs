//! What the machine has, and what this process was given.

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

/// The least of what the machine, this process's limits and its containers have left.
pub fn available_memory() -> Option<u64> {
    let machine = kibibytes("/proc/meminfo", "MemAvailable").or_else(|| {
        // SAFETY: sysconf only reads its argument.
        let (pages, size) =
            unsafe { (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE)) };
        u64::try_from(pages).ok()?.checked_mul(u64::try_from(size).ok()?)
    });
    let limits =
        [(libc::RLIMIT_AS, "VmSize"), (libc::RLIMIT_DATA, "VmData")].map(|(resource, used)| {
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            // SAFETY: the pointer is to a live rlimit.
            let known = unsafe { libc::getrlimit(resource, &raw mut limit) } == 0;
            let limit =
                Some(limit.rlim_cur).filter(|&limit| known && limit != libc::RLIM_INFINITY)?;
            Some(limit.saturating_sub(kibibytes("/proc/self/status", used).unwrap_or(0)))
        });
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let container = control_group_room(&groups, Path::new("/sys/fs/cgroup"));
    limits.into_iter().chain([machine, container]).flatten().min()
}

/// The least that the process's control groups and their ancestors have left, version 1 or 2.
fn control_group_room(groups: &str, root: &Path) -> Option<u64> {
    const VERSION_1: [&str; 3] =
        ["memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file "];
    const VERSION_2: [&str; 3] = ["memory.max", "memory.current", "inactive_file "];
    let rooms = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (folder, [limit, used, idle_cache]) = match controllers {
            "" => (root.to_owned(), VERSION_2),
            "memory" => (root.join("memory"), VERSION_1),
            _ => return None,
        };
        let room = |group: &Path| {
            let number = |file: &str, key: &str| {
                let text = fs::read_to_string(folder.join(group).join(file)).ok()?;
                text.lines().find_map(|line| line.strip_prefix(key))?.trim().parse::<u64>().ok()
            };
            let limit = number(limit, "")?;
            // The kernel drops idle cached files before it refuses memory.
            let idle_cache = number("memory.stat", idle_cache).unwrap_or(0);
            Some(limit.saturating_sub(number(used, "").unwrap_or(0).saturating_sub(idle_cache)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
    });
    rooms.min()
}

/// glibc reserves 64 MiB of addresses for each thread's arena, which `ulimit -v` counts. Under that
/// limit, all threads share the first arena.
pub fn fit_allocator_to_limits() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        // SAFETY: the pointer is to a live rlimit, and mallopt only reads its arguments.
        unsafe {
            libc::getrlimit(libc::RLIMIT_AS, &raw mut limit);
            if limit.rlim_cur != libc::RLIM_INFINITY {
                libc::mallopt(libc::M_ARENA_MAX, 1);
            }
        }
    }
}

/// Keeps other runs out of a folder while the file is open. `None` if one is in it now.
pub fn try_lock_folder(folder: &Path) -> std::io::Result<Option<fs::File>> {
    let handle = fs::File::open(folder)?;
    // Some network file systems lock no folder. Tests can still be written there.
    let is_taken = matches!(handle.try_lock(), Err(fs::TryLockError::WouldBlock));
    Ok((!is_taken).then_some(handle))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parent_control_group_rooms_its_children() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("pod/job")).unwrap();
        fs::write(root.path().join("pod/job/memory.max"), "max\n").unwrap();
        assert_eq!(control_group_room("0::/pod/job\n", root.path()), None);
        fs::write(root.path().join("pod/memory.max"), "4096\n").unwrap();
        assert_eq!(control_group_room("0::/pod/job\n", root.path()), Some(4096));

        fs::write(root.path().join("pod/memory.current"), "3000\n").unwrap();
        fs::write(root.path().join("pod/memory.stat"), "active_file 7\ninactive_file 500\n")
            .unwrap();
        assert_eq!(control_group_room("0::/pod/job\n", root.path()), Some(4096 - 3000 + 500));

        fs::create_dir(root.path().join("memory")).unwrap();
        fs::write(root.path().join("memory/memory.limit_in_bytes"), "1024\n").unwrap();
        assert_eq!(control_group_room("5:cpu:/a\n4:memory:/docker/1\n", root.path()), Some(1024));
    }
}
