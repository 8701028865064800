//! The processor, its caches and its clock.

mod load;

pub use load::*;

use crate::system::platform::Hardware;
use rustix::time::{ClockId, clock_gettime};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// The hardware threads that this process may use, within its affinity and its container's quota.
pub fn processors() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn hardware() -> Hardware {
    if cfg!(target_os = "macos") {
        // A short PATH, such as that of a scheduled job, lacks /usr/sbin.
        let asked = Command::new("/usr/sbin/sysctl").args(["hw", "machdep.cpu"]).output();
        return of_macos(&String::from_utf8_lossy(&asked.map_or(Vec::new(), |asked| asked.stdout)));
    }
    of_linux(Path::new("/"))
}

/// The value of `key` in lines of `key: value`.
fn value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once(':'));
    pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
}

/// A list such as `0-3,8`.
fn cpu_list(text: &str) -> BTreeSet<usize> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(first.parse().ok()?..=last.parse().ok()?)
    };
    text.trim().split(',').filter_map(range).flatten().collect()
}

/// Empty if there is no such file.
fn text_under(root: &Path, file: &str) -> String {
    fs::read_to_string(root.join(file)).unwrap_or_default()
}

/// The hardware threads that this process may run on. Empty if that is not known.
fn allowed_cpus(root: &Path) -> BTreeSet<usize> {
    let mut allowed = cpu_list(&text_under(root, "sys/devices/system/cpu/online"));
    let status = text_under(root, "proc/self/status");
    if let Some(affinity) = value(&status, "Cpus_allowed_list").map(cpu_list) {
        allowed.retain(|cpu| affinity.contains(cpu));
    }
    allowed
}

/// From `proc` and `sys` under `root`.
fn of_linux(root: &Path) -> Hardware {
    let read = |file: &str| text_under(root, file);
    let of_cpu = |cpu: usize, file: &str| {
        read(&format!("sys/devices/system/cpu/cpu{cpu}/{file}")).trim().to_owned()
    };
    let allowed = allowed_cpus(root);
    // The hardware threads of one core all list the same siblings.
    let siblings = allowed.iter().map(|&cpu| of_cpu(cpu, "topology/thread_siblings_list"));
    let cores: BTreeSet<_> = siblings.filter(|list| !list.is_empty()).collect();

    // The scheduler rates the fastest core 1,024. Cores of one kind may differ a little in their
    // highest clock. Older kernels rate all of Intel's alike, but do list the slower ones.
    let slow = cpu_list(&read("sys/devices/cpu_atom/cpus"));
    let capacity = |cpu: &usize| {
        of_cpu(*cpu, "cpu_capacity").parse().unwrap_or(1024u32)
            / if slow.contains(cpu) { 2 } else { 1 }
    };
    let capacities = || allowed.iter().map(capacity);
    let is_uneven = capacities()
        .min()
        .zip(capacities().max())
        .is_some_and(|(least, most)| least < most / 8 * 7);

    let cpuinfo = read("proc/cpuinfo");
    let is_allowed = |entry: &&str| {
        let cpu = value(entry, "processor").and_then(|cpu| cpu.parse().ok());
        cpu.is_some_and(|cpu| allowed.is_empty() || allowed.contains(&cpu))
    };
    let name = |entry| arm_name(entry).or(value(entry, "model name").map(Into::into));
    let names: BTreeSet<String> =
        cpuinfo.split("\n\n").filter(is_allowed).filter_map(name).collect();

    let fastest = allowed.iter().rev().copied().max_by_key(capacity).unwrap_or(0);
    let cache = |index: usize| {
        let [kind, level, size] = ["type", "level", "size"]
            .map(|file| of_cpu(fastest, &format!("cache/index{index}/{file}")));
        let kibibytes: u64 = size.strip_suffix('K')?.parse().ok()?;
        (kind != "Instruction").then_some((level, kibibytes << 10))
    };
    let memory = |text: &str| value(text, "MemTotal")?.strip_suffix(" kB")?.parse::<u64>().ok();
    Hardware {
        unequal_cores: is_uneven || names.len() > 1,
        processor: Some(Vec::from_iter(names).join(" and ")).filter(|name| !name.is_empty()),
        physical_cores: Some(cores.len()).filter(|&cores| cores > 0),
        caches: BTreeMap::from_iter((0..8).filter_map(cache)).into_values().collect(),
        memory: memory(&read("proc/meminfo")).map(|kibibytes| kibibytes << 10),
    }
}

/// Linux gives an Arm core no name, only the numbers of its designer and of the design.
fn arm_name(entry: &str) -> Option<String> {
    const DESIGNERS: [(u32, &str); 10] = [
        (0x41, "Arm"),
        (0x42, "Broadcom"),
        (0x43, "Cavium"),
        (0x46, "Fujitsu"),
        (0x48, "HiSilicon"),
        (0x4e, "NVIDIA"),
        (0x51, "Qualcomm"),
        (0x61, "Apple"),
        (0x6d, "Microsoft"),
        (0xc0, "Ampere"),
    ];
    const ARM_DESIGNS: [(u32, &str); 26] = [
        (0xd03, "Cortex-A53"),
        (0xd05, "Cortex-A55"),
        (0xd07, "Cortex-A57"),
        (0xd08, "Cortex-A72"),
        (0xd09, "Cortex-A73"),
        (0xd0a, "Cortex-A75"),
        (0xd0b, "Cortex-A76"),
        (0xd0d, "Cortex-A77"),
        (0xd41, "Cortex-A78"),
        (0xd46, "Cortex-A510"),
        (0xd80, "Cortex-A520"),
        (0xd47, "Cortex-A710"),
        (0xd4d, "Cortex-A715"),
        (0xd81, "Cortex-A720"),
        (0xd87, "Cortex-A725"),
        (0xd44, "Cortex-X1"),
        (0xd48, "Cortex-X2"),
        (0xd4e, "Cortex-X3"),
        (0xd82, "Cortex-X4"),
        (0xd85, "Cortex-X925"),
        (0xd0c, "Neoverse-N1"),
        (0xd49, "Neoverse-N2"),
        (0xd8e, "Neoverse-N3"),
        (0xd40, "Neoverse-V1"),
        (0xd4f, "Neoverse-V2"),
        (0xd84, "Neoverse-V3"),
    ];
    let number = |key| u32::from_str_radix(value(entry, key)?.strip_prefix("0x")?, 16).ok();
    let find = |names: &[(u32, &str)], number| {
        names.iter().find(|it| it.0 == number).map(|it| it.1.to_owned())
    };
    let (designer, design) = (number("CPU implementer")?, number("CPU part")?);
    let known = find(&ARM_DESIGNS, design).filter(|_| designer == 0x41);
    Some(format!(
        "{} {}",
        find(&DESIGNERS, designer).unwrap_or(format!("Arm implementer {designer:#x}")),
        known.unwrap_or(format!("part {design:#x}"))
    ))
}

/// From the output of `sysctl`. On Apple's own processors, the plain names of the caches are those
/// of the efficiency cores, and level 0 is the performance cores.
fn of_macos(text: &str) -> Hardware {
    let number = |name: &str| value(text, name)?.parse::<u64>().ok().filter(|&number| number > 0);
    let cache = |name| {
        number(&format!("hw.perflevel0.{name}cachesize")).or(number(&format!("hw.{name}cachesize")))
    };
    Hardware {
        processor: value(text, "machdep.cpu.brand_string").map(Into::into),
        physical_cores: number("hw.physicalcpu").map(|cores| cores as usize),
        unequal_cores: number("hw.nperflevels") > Some(1),
        caches: ["l1d", "l2", "l3"].into_iter().map_while(cache).collect(),
        memory: number("hw.memsize"),
    }
}

/// Keeps the allocator from holding on to much more than so many bytes of freed memory.
///
/// After a large block is freed, glibc takes blocks of that size, up to 32 MiB, from a thread's
/// arena, and each arena then keeps twice as much for later. Setting the size ends that.
pub fn limit_freed_memory(bytes: u64, threads: usize) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if bytes < (64 << 20) * (threads as u64 + 1).min(8) {
        // SAFETY: mallopt only reads its arguments.
        unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10) };
    }
    let _ = (bytes, threads);
}

/// A clock of the time for which the calling thread has had a core.
pub fn thread_clock() -> Option<fn() -> Duration> {
    Some(|| clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A machine of four hardware threads, with the files that Linux would show for it.
    fn linux(allowed: &str, cpu: impl Fn(usize) -> [&'static str; 3], slow: &str) -> Hardware {
        let root = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        };
        write("proc/self/status", &format!("Cpus_allowed:\tf\nCpus_allowed_list:\t{allowed}"));
        write("proc/meminfo", "MemTotal:        8388608 kB");
        write("sys/devices/system/cpu/online", "0-3");
        write("sys/devices/cpu_atom/cpus", slow);
        let mut cpuinfo = String::new();
        for number in 0..4 {
            let [entry, siblings, capacity] = cpu(number);
            cpuinfo += &format!("processor\t: {number}\n{entry}\n\n");
            let write = |file: &str, text| {
                write(&format!("sys/devices/system/cpu/cpu{number}/{file}"), text)
            };
            write("topology/thread_siblings_list", siblings);
            write("cpu_capacity", capacity);
            let second = if capacity == "1024" { "512K" } else { "128K" };
            let caches =
                [["1", "Data", "48K"], ["1", "Instruction", "32K"], ["2", "Unified", second]];
            for (index, cache) in caches.into_iter().enumerate() {
                for (file, text) in ["level", "type", "size"].into_iter().zip(cache) {
                    write(&format!("cache/index{index}/{file}"), text);
                }
            }
        }
        write("proc/cpuinfo", &cpuinfo);
        of_linux(root.path())
    }

    #[test]
    fn only_the_cores_that_the_process_may_use_count() {
        let cpu =
            |cpu: usize| ["model\t\t: 85\nmodel name\t: Xeon", ["0,2", "1,3"][cpu % 2], "1024"];
        let whole = Hardware {
            processor: Some("Xeon".into()),
            physical_cores: Some(2),
            unequal_cores: false,
            caches: vec![48 << 10, 512 << 10],
            memory: Some(8 << 30),
        };
        assert_eq!(linux("0-63", cpu, ""), whole);
        assert_eq!(linux("0,2", cpu, "").physical_cores, Some(1));
        assert_eq!(linux("0-1", cpu, "").physical_cores, Some(2));
        assert!(linux("0-3", cpu, "1,3").unequal_cores && !linux("1,3", cpu, "1,3").unequal_cores);
    }

    #[test]
    fn arm_cores_have_names_and_kinds() {
        let cpu = |cpu: usize| match cpu {
            0 | 1 => ["CPU implementer\t: 0x41\nCPU part\t: 0xd05", ["0", "1"][cpu], "414"],
            _ => ["CPU implementer\t: 0x41\nCPU part\t: 0xd0b", ["2", "3"][cpu - 2], "1024"],
        };
        let whole = linux("0-3", cpu, "");
        assert_eq!(whole.processor.unwrap(), "Arm Cortex-A55 and Arm Cortex-A76");
        assert!(whole.unequal_cores && whole.caches[1] == 512 << 10);
        let big = linux("2-3", cpu, "");
        assert_eq!((&big.processor.unwrap()[..], big.unequal_cores), ("Arm Cortex-A76", false));
        assert_eq!(
            arm_name("CPU implementer : 0xc0\nCPU part : 0xac3").unwrap(),
            "Ampere part 0xac3"
        );
    }

    #[test]
    fn a_mac_gives_the_caches_of_its_performance_cores() {
        let apple = of_macos(
            "hw.memsize: 17179869184\nhw.perflevel0.l1dcachesize: 131072\n\
             hw.perflevel0.l2cachesize: 12582912\nhw.perflevel0.physicalcpu: 8\nhw.physicalcpu: 10\n\
             hw.l1dcachesize: 65536\nhw.l2cachesize: 4194304\nhw.nperflevels: 2\n\
             machdep.cpu.brand_string: Apple M1 Pro\n",
        );
        let expected = Hardware {
            processor: Some("Apple M1 Pro".into()),
            physical_cores: Some(10),
            unequal_cores: true,
            caches: vec![128 << 10, 12 << 20],
            memory: Some(16 << 30),
        };
        assert_eq!(apple, expected);
        let intel =
            of_macos("hw.l1dcachesize: 32768\nhw.l2cachesize: 262144\nhw.l3cachesize: 12582912\n");
        assert_eq!((intel.caches.len(), intel.unequal_cores), (3, false));
    }
}
