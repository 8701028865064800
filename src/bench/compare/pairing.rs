//! Which workloads and rows of several runs belong together.

use super::change::{Change, Rule};
use super::machines;
use super::{ComparedRow, ComparedWorkload, Comparison, RowResult, SavedRun};
use crate::bench::record::{Measurement, Role, Stopped, Workload};

use crate::text::units;

pub struct Criteria {
    /// The share by which a row may be slower.
    pub threshold: f64,
    /// Leave the machine's speed in the times, even if all runs were on one machine.
    pub raw: bool,
    /// Whether two problems' names belong to one puzzle.
    pub same_puzzle: fn(&str, &str) -> bool,
}

/// One workload, as each run has it.
type Versions<'a> = Vec<Option<&'a Workload>>;

/// There must be two runs or more.
pub fn compare<'a>(runs: &'a [SavedRun], criteria: &Criteria) -> Comparison<'a> {
    let first = &runs[0].record;
    let is_elsewhere =
        |run: &SavedRun| !machines::of_hardware(&first.machine, &run.record.machine).is_empty();
    let mut comparison = Comparison {
        runs,
        threshold: criteria.threshold,
        raw: criteria.raw || runs.iter().any(is_elsewhere),
        workloads: Vec::new(),
        warnings: Vec::new(),
        other_answers: Vec::new(),
    };
    runs[1..].iter().for_each(|run| comparison.check_machine(run));
    for versions in workloads(runs, criteria.same_puzzle) {
        comparison.check_work(&versions);
        comparison.workloads.push(comparison.workload(&versions));
    }
    comparison
}

fn workloads(runs: &[SavedRun], same_puzzle: fn(&str, &str) -> bool) -> Vec<Versions<'_>> {
    // Runs of one workload each are meant to be compared, unless they do different things.
    let single = runs.iter().all(|run| run.record.workloads.len() == 1);
    let belong_together = |one: &Workload, other: &Workload| {
        one.name == other.name
            || (one.title.is_some() && one.title == other.title)
            || (single && same_puzzle(&one.puzzle, &other.puzzle) && one.task == other.task)
    };
    let mut all: Vec<Versions> = Vec::new();
    for (number, run) in runs.iter().enumerate() {
        for workload in &run.record.workloads {
            let has_place = |versions: &Versions| {
                versions[number].is_none()
                    && versions.iter().flatten().any(|it| belong_together(it, workload))
            };
            let place = all.iter().position(has_place).unwrap_or_else(|| {
                all.push(vec![None; runs.len()]);
                all.len() - 1
            });
            all[place][number] = Some(workload);
        }
    }
    all
}

/// Whether they ask the same of the same boards.
fn must_agree(one: &Workload, other: &Workload) -> bool {
    one.input_checksum == other.input_checksum
        && one.puzzle == other.puzzle
        && one.task == other.task
        && one.depth == other.depth
}

impl Comparison<'_> {
    fn check_machine(&mut self, run: &SavedRun) {
        let old = &self.runs[0].record;
        let new = &run.record;
        let name = &run.name;
        let hardware = machines::of_hardware(&old.machine, &new.machine);
        let builds = machines::of_builds(&old.machine, &new.machine);
        for (what, differences) in [("machines", hardware), ("builds", builds)] {
            if !differences.is_empty() {
                self.warnings
                    .push(format!("{name}: the {what} differ: {}", differences.join("; ")));
            }
        }
        if let Some(drift) = machines::drift(old, new).filter(|_| !self.raw) {
            self.warnings.push(format!(
                "{name}: the machine itself ran at {drift:.2}× its old speed; \
                 the changes allow for that, unless you give --raw"
            ));
        }
    }

    fn check_work(&mut self, versions: &Versions) {
        let present: Vec<_> = self
            .runs
            .iter()
            .zip(versions)
            .filter_map(|(run, it)| Some((&run.name, (*it)?)))
            .collect();
        for (at, &(name, new)) in present.iter().enumerate().skip(1) {
            let contradicts = |&&(_, old): &&(&String, &Workload)| {
                let both = [&old.signature, &new.signature];
                must_agree(old, new)
                    && both.iter().all(|it| it.is_complete())
                    && both[0].checksum != both[1].checksum
            };
            let old = present[0].1;
            let changed =
                old.signature.nodes.zip(new.signature.nodes).filter(|(old, new)| old != new);
            if let Some((earlier, _)) = present[..at].iter().find(contradicts) {
                self.other_answers.push(format!("{earlier} and {name} on {}", new.name));
            } else if !must_agree(old, new) || old.name != new.name {
                self.warnings.push(format!(
                    "{name}: the workloads differ in their boards or depth: {}",
                    new.name
                ));
            } else if let Some((old, now)) = changed {
                self.warnings.push(format!(
                    "{name}: the search changed, from {} to {} nodes: {}",
                    units::exact(old),
                    units::exact(now),
                    new.name
                ));
            }
        }
    }

    fn workload(&self, versions: &Versions) -> ComparedWorkload {
        let present = || versions.iter().flatten();
        let mut names = Vec::new();
        // A ceiling measures the machine, not the code.
        let is_compared = |row: &&Measurement| {
            row.variant.role != Role::Ceiling
                && row.unfinished.as_ref().is_none_or(Stopped::was_run)
        };
        for row in present().flat_map(|it| &it.rows).filter(is_compared) {
            if !names.contains(&&row.variant.name) {
                names.push(&row.variant.name);
            }
        }
        let line = |name: &String| {
            let rows: Vec<_> = versions
                .iter()
                .map(|workload| (*workload)?.rows.iter().find(|row| row.variant.name == *name))
                .collect();
            let later = rows.iter().zip(versions).skip(1).map(|(&row, workload)| {
                // A standard workload of another class is other work under the same title.
                let is_other_work = versions[0].zip(*workload).is_some_and(|(old, new)| {
                    old.title.is_some() && (old.name != new.name || !must_agree(old, new))
                });
                self.result(rows[0], row, is_other_work)
            });
            let first = RowResult {
                seconds: rows[0].and_then(Measurement::median_seconds),
                ..RowResult::default()
            };
            ComparedRow {
                variant: name.clone(),
                results: std::iter::once(first).chain(later).collect(),
            }
        };
        let name = present().last().map_or(String::new(), |last| last.name.clone());
        ComparedWorkload { name, rows: names.into_iter().map(line).collect() }
    }

    fn result(
        &self,
        old: Option<&Measurement>,
        new: Option<&Measurement>,
        is_other_work: bool,
    ) -> RowResult {
        let rule = Rule { threshold: self.threshold, raw: self.raw };
        let change = match (old, new) {
            (None, None) => None,
            (Some(_), None) => Some(Change::OnlyInOld),
            (None, Some(_)) => Some(Change::OnlyInNew),
            (Some(_), Some(_)) if is_other_work => Some(Change::OtherBoards),
            (Some(old), Some(new)) => Some(rule.change(old, new)),
        };
        let pair = old.zip(new).filter(|_| !is_other_work);
        RowResult {
            seconds: new.and_then(Measurement::median_seconds),
            raw_ratio: pair
                .and_then(|(old, new)| Rule { raw: true, ..rule }.ratio(old, new))
                .map(|it| it.median),
            ratio: pair.and_then(|(old, new)| rule.ratio(old, new)),
            change,
        }
    }
}
