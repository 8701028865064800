//! Which workloads and rows of several runs belong together.

use super::change::{Change, Pair};
use super::machines;
use super::{ComparedRow, ComparedWorkload, Comparison, RowResult, SavedRun};
use crate::bench::record::{Measurement, Role, Stopped, Variant, Workload};
use crate::text::units;

pub struct Criteria {
    /// The share by which a row may be slower.
    pub threshold: f64,
    /// Whether two problems' names belong to one puzzle.
    pub same_puzzle: fn(&str, &str) -> bool,
}

/// One workload, as each run has it.
type Versions<'a> = Vec<Option<&'a Workload>>;

/// There must be two runs or more.
pub fn compare<'a>(runs: &'a [SavedRun], criteria: &Criteria) -> Comparison<'a> {
    let mut comparison = Comparison {
        runs,
        names: names(runs),
        threshold: criteria.threshold,
        workloads: Vec::new(),
        warnings: Vec::new(),
        other_answers: Vec::new(),
    };
    (1..runs.len()).for_each(|run| comparison.check_machine(run));
    for versions in workloads(runs, criteria.same_puzzle) {
        comparison.check_work(&versions, criteria);
        comparison.workloads.push(comparison.workload(&versions, criteria));
    }
    comparison
}

/// A label that several runs share gets the file too.
fn names(runs: &[SavedRun]) -> Vec<String> {
    let name = |run: &SavedRun| match &run.record.label {
        Some(label)
            if runs.iter().filter(|it| it.record.label == run.record.label).count() == 1 =>
        {
            label.clone()
        }
        Some(label) => format!("{label} ({})", run.name),
        None => run.name.clone(),
    };
    runs.iter().map(name).collect()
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

impl Criteria {
    /// Whether their times measure the same thing.
    fn is_same_work(&self, one: &Workload, other: &Workload) -> bool {
        let work = |it: &Workload| (it.task.clone(), it.depth, it.boards, it.moves, it.weak);
        one.input_checksum == other.input_checksum
            && (self.same_puzzle)(&one.puzzle, &other.puzzle)
            && work(one) == work(other)
    }
}

impl Comparison<'_> {
    fn check_machine(&mut self, run: usize) {
        let old = &self.runs[0].record;
        let new = &self.runs[run].record;
        let name = &self.names[run];
        let hardware = machines::of_hardware(&old.machine, &new.machine);
        let builds = machines::of_builds(&old.machine, &new.machine);
        for (what, differences) in [("machines", hardware), ("builds", builds)] {
            if !differences.is_empty() {
                self.warnings
                    .push(format!("{name}: the {what} differ: {}", differences.join("; ")));
            }
        }
    }

    fn check_work(&mut self, versions: &Versions, criteria: &Criteria) {
        let named = self.names.iter().zip(versions);
        let present = Vec::from_iter(named.filter_map(|(name, it)| Some((name, (*it)?))));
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
            } else if !criteria.is_same_work(old, new) {
                self.warnings.push(format!(
                    "{name}: the workloads differ in their boards or depth, so they are not judged: {}",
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

    fn workload(&self, versions: &Versions, criteria: &Criteria) -> ComparedWorkload {
        let present = || versions.iter().flatten();
        let mut variants = Vec::<&Variant>::new();
        // A ceiling measures the machine, not the code, and a start-up is part of another row.
        let is_compared = |row: &&Measurement| {
            !matches!(row.variant.role, Role::Ceiling | Role::StartUp)
                && row.unfinished.as_ref().is_none_or(Stopped::was_run)
        };
        for row in present().flat_map(|it| &it.rows).filter(is_compared) {
            if variants.iter().all(|known| known.name != row.variant.name) {
                variants.push(&row.variant);
            }
        }
        let line = |variant: &Variant| {
            let name = &variant.name;
            let rows: Vec<_> = versions
                .iter()
                .map(|workload| (*workload)?.rows.iter().find(|row| row.variant.name == *name))
                .collect();
            let later = (1..versions.len()).map(|run| {
                let pair = versions[0].zip(versions[run]);
                let is_other_work = pair.is_some_and(|(old, new)| !criteria.is_same_work(old, new));
                self.result(run, [rows[0], rows[run]], is_other_work)
            });
            let first = RowResult {
                seconds: rows[0].and_then(Measurement::seconds),
                ..RowResult::default()
            };
            ComparedRow {
                variant: name.clone(),
                short_name: variant.short_name(),
                results: std::iter::once(first).chain(later).collect(),
            }
        };
        let name = present().last().map_or(String::new(), |last| last.name.clone());
        ComparedWorkload { name, rows: variants.into_iter().map(line).collect() }
    }

    /// A row of a later run, against the first run's.
    fn result(
        &self,
        run: usize,
        [old, new]: [Option<&Measurement>; 2],
        is_other_work: bool,
    ) -> RowResult {
        let [first, later] = [0, run].map(|run| &self.runs[run].record.machine);
        let is_one_machine = machines::of_hardware(first, later).is_empty();
        let pair = old.zip(new).filter(|_| !is_other_work);
        let pair = pair.map(|(old, new)| Pair { old, new, is_one_machine });
        let change = match (&pair, old, new) {
            (Some(pair), ..) => Some(pair.change(self.threshold)),
            (_, Some(_), Some(_)) => Some(Change::OtherWork),
            (_, Some(_), None) => Some(Change::OnlyInOld),
            (_, None, Some(_)) => Some(Change::OnlyInNew),
            (_, None, None) => None,
        };
        RowResult {
            seconds: new.and_then(Measurement::seconds),
            ratio: pair.as_ref().and_then(Pair::ratio),
            clock_ratio: pair.as_ref().and_then(Pair::clock_ratio),
            change,
        }
    }
}
