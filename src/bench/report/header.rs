//! The lines around a report's tables: the machine, the score and the signature.

use crate::bench::record::{Machine, OtherWork, Record, Score, Signature};
use crate::bench::report::table::{percent, points};
use crate::text::units;
use std::collections::BTreeSet;

/// A report opens with other work that took this share of the machine.
const NOTABLE_SHARE: f64 = 0.1;

impl Record {
    /// What other work did to the run, if that matters.
    pub fn disturbance(&self) -> Option<String> {
        let disturbed = self.shown_rows().filter(|row| row.is_disturbed()).count();
        let other = self.other_work?;
        if disturbed == 0 && other.cores() < NOTABLE_SHARE * other.processors as f64 {
            return None;
        }
        let sources = [
            (other.programs, "other programs"),
            (other.host, "the host"),
            (other.throttling, "a container's quota"),
        ];
        let (_, most) = sources.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let samples = || self.rows().flat_map(|row| &row.samples);
        let set_aside = samples().filter(|sample| sample.disturbed).count() as u64;
        let mut text = format!(
            "Other work took {} during this run, mostly for {most}.",
            other.share_of_machine()
        );
        if set_aside > 0 {
            let all = units::counted(samples().count() as u64, "sample");
            text +=
                &format!(" It disturbed {} of {all}, which do not count.", units::exact(set_aside));
        }
        if disturbed > 0 {
            let all = units::counted(self.shown_rows().count() as u64, "row");
            text += &format!(" That leaves too few in {disturbed} of {all}.");
        }
        Some(text)
    }

    /// What was measured on, and when.
    pub fn header(&self) -> [String; 3] {
        let Machine { os, arch, compiler, .. } = &self.machine;
        let levels: BTreeSet<_> = self.machine.vector_levels.values().map(String::as_str).collect();
        let levels = Vec::from_iter(levels).join(" and ");
        let other = self.other_work.map(|it| format!("other work took {}", it.share_of_machine()));
        let run = [self.label.clone(), self.date.clone(), Some(self.source()), self.clock(), other];
        [
            self.machine.hardware(),
            format!("tiltbench {}, {compiler}, {os} {arch}, {levels}", self.version),
            Vec::from_iter(run.into_iter().flatten()).join(", "),
        ]
    }

    /// The clock speeds of all but the slowest and the fastest twentieth of the samples.
    fn clock(&self) -> Option<String> {
        let samples = self.rows().flat_map(|row| &row.samples);
        let mut speeds = Vec::from_iter(samples.filter_map(|sample| sample.clock_hertz));
        speeds.sort_by(f64::total_cmp);
        let outliers = speeds.len() / 20;
        let ends = [speeds.get(outliers)?, speeds.iter().nth_back(outliers)?];
        let mut ends = Vec::from(ends.map(|hertz| format!("{:.2}", hertz / 1e9)));
        ends.dedup();
        Some(format!("clock {} GHz", ends.join(" to ")))
    }

    /// Where the boards came from.
    pub fn source(&self) -> String {
        self.input
            .as_ref()
            .map_or(format!("seed {}", self.seed), |file| format!("boards of {file}"))
    }

    /// The score, and what it means.
    pub fn score_lines(&self) -> Option<[String; 2]> {
        let score = self.score.as_ref()?;
        let [single, multi] = score.cells();
        let single = single.map(|it| format!("{it} on one thread"));
        let multi = multi.filter(|_| score.threads > 1);
        let multi = multi.map(|it| format!("{it} on {} threads", score.threads));
        Some([
            format!("Score: {}", Vec::from_iter(single.into_iter().chain(multi)).join(", ")),
            format!(
                "A machine scores 1,000 if the geometric mean of its times is {}, and 2,000 at half \
                 that. Compare only scores of the same --class ({}) and engine version ({}).",
                units::seconds(score.par_seconds?),
                score.class,
                score.engine_version
            ),
        ])
    }

    pub fn signature_line(&self) -> Option<String> {
        let Signature { checksum, nodes } = self.signature.as_ref()?;
        let nodes = nodes.map_or(String::new(), |nodes| format!(", nodes {nodes}"));
        Some(format!("Signature: answers {checksum}{nodes}"))
    }
}

impl Score {
    /// On one thread and on all. `None` if that was not measured.
    pub fn cells(&self) -> [Option<String>; 2] {
        let [single, multi] = self.estimates();
        [(single, 1), (multi, self.threads)].map(|(score, threads)| {
            score.map(points).or(self.withheld.contains(&threads).then(|| "withheld".into()))
        })
    }
}

impl OtherWork {
    pub fn share_of_machine(self) -> String {
        format!("{} of the machine", percent((self.cores() / self.processors as f64).min(1.0)))
    }
}

impl Machine {
    pub fn hardware(&self) -> String {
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
