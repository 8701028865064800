//! What the machine has, and what this process was given.

use std::fs;
use std::os::fd::AsFd;
use std::path::Path;
use std::process::Command;

pub fn stdin_is_file() -> bool {
    let file = std::io::stdin().as_fd().try_clone_to_owned().map(fs::File::from);
    file.and_then(|file| file.metadata()).is_ok_and(|metadata| metadata.is_file())
}

/// The value of `key` in a file of `key: value` lines.
fn field(path: &str, key: &str) -> Option<String> {
    let text = fs::read_to_string(path).ok()?;
    let line = text.lines().find(|line| line.starts_with(key))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}

pub(super) fn kibibytes(path: &str, key: &str) -> Option<u64> {
    Some(field(path, key)?.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// The least of what the machine has free and what its limits and containers allow.
pub fn available_memory() -> Option<u64> {
    let machine = kibibytes("/proc/meminfo", "MemAvailable").or_else(|| {
        // SAFETY: sysconf only reads its argument.
        let (pages, size) =
            unsafe { (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE)) };
        u64::try_from(pages).ok()?.checked_mul(u64::try_from(size).ok()?)
    });
    let limits = [libc::RLIMIT_AS, libc::RLIMIT_DATA].map(|resource| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointer is to a live rlimit.
        let known = unsafe { libc::getrlimit(resource, &raw mut limit) } == 0;
        known.then_some(limit.rlim_cur)
    });
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let container = control_group_limit(&groups, Path::new("/sys/fs/cgroup"));
    limits.into_iter().chain([machine, container]).flatten().min()
}

/// The lowest memory limit of the process's control groups and their ancestors, version 1 or 2.
fn control_group_limit(groups: &str, root: &Path) -> Option<u64> {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (folder, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group: &Path| {
            fs::read_to_string(folder.join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    });
    limits.min()
}

pub fn processor_name() -> Option<String> {
    field("/proc/cpuinfo", "model name").or_else(|| {
        let asked =
            Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output().ok()?;
        Some(String::from_utf8(asked.stdout).ok()?.trim().to_owned())
            .filter(|name| !name.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parent_control_group_limits_its_children() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("pod/job")).unwrap();
        fs::write(root.path().join("pod/job/memory.max"), "max\n").unwrap();
        assert_eq!(control_group_limit("0::/pod/job\n", root.path()), None);
        fs::write(root.path().join("pod/memory.max"), "4096\n").unwrap();
        assert_eq!(control_group_limit("0::/pod/job\n", root.path()), Some(4096));

        fs::create_dir(root.path().join("memory")).unwrap();
        fs::write(root.path().join("memory/memory.limit_in_bytes"), "1024\n").unwrap();
        assert_eq!(control_group_limit("5:cpu:/a\n4:memory:/docker/1\n", root.path()), Some(1024));
    }
}
