//! The lines around a report's tables: the machine, the score and the signature.

use crate::bench::record::{Machine, Record, Signature};
use crate::bench::report::table::points;
use crate::text::units;
use std::collections::BTreeSet;

impl Record {
    /// What was measured on, in two lines.
    pub fn header(&self) -> [String; 2] {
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

    /// The score, and what it means.
    pub fn score_lines(&self) -> Option<[String; 2]> {
        let score = self.score.as_ref()?;
        let [single, multi] = score.estimates();
        let single = single.map(|it| format!("{} on one thread", points(it)));
        let multi = multi.filter(|_| score.threads > 1);
        let multi = multi.map(|it| format!("{} on {} threads", points(it), score.threads));
        Some([
            format!("Score: {}", Vec::from_iter(single.into_iter().chain(multi)).join(", ")),
            format!(
                "Higher is faster, and one thread of the reference machine scores 1,000. Compare it only \
         with scores of the same workload size (--class {}) and engine version ({}).",
                score.class, score.engine_version
            ),
        ])
    }

    pub fn signature_line(&self) -> Option<String> {
        let Signature { checksum, nodes } = self.signature.as_ref()?;
        let nodes = nodes.map_or(String::new(), |nodes| format!(", nodes {nodes}"));
        Some(format!("Signature: answers {checksum}{nodes}"))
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
