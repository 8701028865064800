//! The processor, its caches and its clock.

use super::machine::{field, kibibytes};
use crate::system::platform::Hardware;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

pub fn hardware() -> Hardware {
    if cfg!(target_os = "macos") {
        return from_sysctl();
    }
    Hardware {
        processor: field("/proc/cpuinfo", "model name"),
        memory: kibibytes("/proc/meminfo", "MemTotal"),
        ..from_sysfs(Path::new("/sys/devices/system/cpu"))
    }
}

fn from_sysfs(root: &Path) -> Hardware {
    let folders = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let read = |folder: &Path, file: &str| {
        Some(fs::read_to_string(folder.join(file)).ok()?.trim().to_owned())
    };
    // The hardware threads of one core all list the same siblings.
    let cores: BTreeSet<_> = folders(root)
        .filter_map(|cpu| read(&cpu.path(), "topology/thread_siblings_list"))
        .collect();
    let cache = |folder: &Path| {
        read(folder, "type").filter(|kind| kind != "Instruction")?;
        let kibibytes: u64 = read(folder, "size")?.strip_suffix('K')?.parse().ok()?;
        Some((read(folder, "level")?, kibibytes << 10))
    };
    let caches: BTreeMap<_, _> =
        folders(&root.join("cpu0/cache")).filter_map(|index| cache(&index.path())).collect();
    Hardware {
        physical_cores: Some(cores.len()).filter(|&cores| cores > 0),
        caches: caches.into_values().collect(),
        ..Hardware::default()
    }
}

fn from_sysctl() -> Hardware {
    let text = |name: &str| {
        let asked = Command::new("sysctl").args(["-n", name]).output().ok()?;
        Some(String::from_utf8(asked.stdout).ok()?.trim().to_owned()).filter(|it| !it.is_empty())
    };
    let number = |name: &str| text(name)?.parse::<u64>().ok().filter(|&number| number > 0);
    let caches = ["hw.l1dcachesize", "hw.l2cachesize", "hw.l3cachesize"];
    Hardware {
        processor: text("machdep.cpu.brand_string"),
        physical_cores: number("hw.physicalcpu").map(|cores| cores as usize),
        caches: caches.into_iter().map_while(number).collect(),
        memory: number("hw.memsize"),
    }
}

/// A clock of the time for which the calling thread has had a core.
pub fn thread_clock() -> Option<fn() -> Duration> {
    fn read() -> Option<Duration> {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the pointer is to a live timespec.
        let status = unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
        (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
    read()?;
    Some(|| read().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn siblings_are_one_core_and_instruction_caches_are_left_out() {
        let root = tempfile::tempdir().unwrap();
        let write = |file: String, text: &str| {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        };
        for (cpu, siblings) in ["0,2", "1,3", "0,2", "1,3"].into_iter().enumerate() {
            write(format!("cpu{cpu}/topology/thread_siblings_list"), siblings);
        }
        let caches = [("1", "Data", "48K"), ("1", "Instruction", "32K"), ("2", "Unified", "1280K")];
        for (index, (level, kind, size)) in caches.into_iter().enumerate() {
            for (file, text) in [("level", level), ("type", kind), ("size", size)] {
                write(format!("cpu0/cache/index{index}/{file}"), text);
            }
        }
        let hardware = from_sysfs(root.path());
        assert_eq!(hardware.physical_cores, Some(2));
        assert_eq!(hardware.caches, [48 << 10, 1280 << 10]);
    }
}
