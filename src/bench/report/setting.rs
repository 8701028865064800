//! The lines around a report's tables.

use crate::bench::record::{Machine, Record, Signature};
use crate::bench::table::{or_dash, points};
use crate::text::units;
use std::collections::BTreeSet;

impl Record {
    /// What was measured on, in two lines.
    pub fn setting(&self) -> [String; 2] {
        let Machine { os, arch, compiler, .. } = &self.machine;
        let levels: BTreeSet<_> = self.machine.vector_levels.values().map(String::as_str).collect();
        let levels = Vec::from_iter(levels).join(" and ");
        [
            self.machine.hardware(),
            format!(
                "tiltbench {}, {compiler}, {os} {arch}, {levels}, seed {}",
                self.version, self.seed
            ),
        ]
    }

    pub fn score_line(&self) -> Option<String> {
        let score = self.score.as_ref()?;
        let [single, multi] = score.estimates();
        let single = single.map(|it| format!("{} on one thread", points(it)));
        let multi = multi.filter(|_| score.threads > 1);
        let multi = multi.map(|it| format!("{} on {} threads", points(it), score.threads));
        Some(format!(
            "Score: {}; class {}, engine {}",
            Vec::from_iter(single.into_iter().chain(multi)).join(", "),
            score.class,
            score.engine_version
        ))
    }

    pub fn signature_line(&self) -> String {
        let Signature { checksum, nodes } = &self.signature;
        format!(
            "Signature: answers {checksum}, nodes {}",
            or_dash(*nodes, |nodes| nodes.to_string())
        )
    }
}

impl Machine {
    fn hardware(&self) -> String {
        let physical = self.physical_cores.filter(|&physical| physical < self.cores);
        let cores = match physical {
            Some(physical) => {
                format!("{} threads on {}", self.cores, units::counted(physical as u64, "core"))
            }
            None => units::counted(self.cores as u64, "core"),
        };
        let level = self.cache_bytes.len();
        let cache =
            self.cache_bytes.last().map(|&bytes| format!("{} L{level} cache", units::bytes(bytes)));
        let memory = self.memory_bytes.map(|bytes| format!("{} of memory", units::bytes(bytes)));
        Vec::from_iter([self.cpu.clone(), cores].into_iter().chain(cache).chain(memory)).join(", ")
    }
}
