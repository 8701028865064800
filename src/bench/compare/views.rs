//! A comparison as tables, as sentences and as JSON.

use super::change::Change;
use super::{ComparedRow, ComparedWorkload, Comparison, RowResult, SavedRun};
use crate::bench::names;
use crate::bench::record::{Record, Score};
use crate::bench::report::table::{Table, change, change_with_interval, or_dash, percent};
use crate::bench::statistics::{Estimate, LEAST_SAMPLES};
use crate::text::units;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// The characters of a run's name that a table has room for.
const NAME_WIDTH: usize = 24;

impl RowResult {
    /// The ratio, if its ends are those of a 95% interval.
    fn interval(&self) -> Option<Estimate> {
        self.ratio.filter(|ratio| ratio.has_interval())
    }

    fn time(&self) -> String {
        or_dash(self.seconds, units::seconds)
    }

    fn rounds_needed(&self) -> Option<usize> {
        match self.change? {
            Change::TooNoisy(rounds) => rounds,
            Change::TooFewRounds => Some(LEAST_SAMPLES),
            _ => None,
        }
    }

    fn in_full(&self, with_clock: bool) -> Vec<String> {
        let median = || or_dash(self.ratio, |ratio| change(ratio.median));
        let mut cells = vec![self.time()];
        cells.push(self.interval().map_or_else(median, change_with_interval));
        cells.extend(with_clock.then(|| or_dash(self.clock_ratio, change)));
        cells.push(or_dash(self.change, |change| change.words().into()));
        cells
    }

    fn in_brief(&self) -> String {
        let verdict = match self.change {
            Some(Change::Regression) => "regression",
            Some(Change::TooNoisy(_)) => "too noisy",
            Some(Change::NowWrong) => return Change::NowWrong.words().into(),
            Some(change) if self.seconds.is_some() => change.words(),
            _ => return self.time(),
        };
        let change = self.ratio.map_or(String::new(), |ratio| change(ratio.median) + ", ");
        format!("{} ({change}{verdict})", self.time())
    }
}

impl Comparison<'_> {
    /// A line for each later run that has a score, if the first has one.
    pub fn score_changes(&self) -> Vec<String> {
        let line = |(run, name): (&SavedRun, &String)| {
            let (old, new) = self.runs[0].record.score.as_ref().zip(run.record.score.as_ref())?;
            let is_named = self.runs.len() > 2 || run.record.label.is_some();
            let name = if is_named { format!(" of {name}") } else { String::new() };
            if !old.is_like(new) {
                return Some(format!(
                    "Score{name}: not comparable, since the class or the engine version differs."
                ));
            }
            let all = if old.threads == new.threads {
                format!("{} threads", new.threads)
            } else {
                "all threads".into()
            };
            let is_parallel = old.threads.max(new.threads) > 1;
            let pairs = [
                (old.single.zip(new.single), "one thread"),
                (old.multi.zip(new.multi).filter(|_| is_parallel), &all),
            ];
            let part = |(pair, threads): (Option<(f64, f64)>, &str)| {
                let (old, new) = pair?;
                let [from, to] = [old, new].map(|score| units::exact(score.round() as u64));
                Some(format!("{} on {threads} ({from} to {to})", change(new / old)))
            };
            let mut parts = Vec::from_iter(pairs.into_iter().filter_map(part));
            let withheld = BTreeSet::from_iter(old.withheld.iter().chain(&new.withheld));
            parts.extend(withheld.into_iter().map(|&threads| {
                format!("withheld on {}", units::counted(threads as u64, "thread"))
            }));
            (!parts.is_empty())
                .then(|| format!("Score{name}: {}. Higher is faster.", parts.join(", ")))
        };
        self.runs.iter().zip(&self.names).skip(1).filter_map(line).collect()
    }

    pub fn tables(&self) -> Vec<Table> {
        self.scores().into_iter().chain(self.workloads.iter().map(|it| self.table(it))).collect()
    }

    fn short_names(&self) -> Vec<String> {
        names::shortened(&Vec::from_iter(self.names.iter().map(String::as_str)), NAME_WIDTH)
    }

    /// A ranking for each class and engine version.
    fn scores(&self) -> Vec<Table> {
        let scored = self.runs.iter().zip(self.short_names()).filter_map(|(run, name)| {
            Some((format!("{name}: {}", run.record.machine.cpu), run.record.score.as_ref()?))
        });
        let mut left: Vec<(String, &Score)> = scored.collect();
        let best = |score: &Score| score.multi.or(score.single).unwrap_or(0.0);
        left.sort_by(|a, b| best(b.1).total_cmp(&best(a.1)));
        let mut tables = Vec::new();
        while let Some(&(_, first)) = left.first() {
            let title =
                format!("Scores: class {}, engine version {}", first.class, first.engine_version);
            let mut table = Table::new(&title, &["result", "one thread", "all threads", "threads"]);
            for (name, score) in left.extract_if(.., |(_, score)| score.is_like(first)) {
                let [single, multi] = score.cells().map(|cell| cell.unwrap_or("-".into()));
                table.add(name, [single, multi, score.threads.to_string()]);
            }
            tables.push(table);
        }
        tables
    }

    fn table(&self, workload: &ComparedWorkload) -> Table {
        let mut table = Table::new(&workload.name, &["time of"]);
        let is_labelled = self.runs.iter().any(|run| run.record.label.is_some());
        if self.runs.len() > 2 || is_labelled {
            table.headings.extend(self.short_names());
        } else {
            table.headings.extend(["old", "new"].map(Into::into));
        }
        let with_clock = self.clock_change(1).is_some();
        if self.runs.len() == 2 {
            let headings = [Some("change (95%)"), with_clock.then_some("clock"), Some("verdict")];
            table.headings.extend(headings.into_iter().flatten().map(Into::into));
        }
        for ComparedRow { short_name, results, .. } in &workload.rows {
            match &results[..] {
                [old, new] => table
                    .add(short_name, std::iter::once(old.time()).chain(new.in_full(with_clock))),
                _ => table.add(short_name, results.iter().map(RowResult::in_brief)),
            }
        }
        table
    }

    pub fn conclusion(&self) -> String {
        let rows = |count| units::counted(count, "row");
        let judged = rows(self.judged());
        let threshold = format!("{}%", (self.threshold * 1e8).round() / 1e6);
        let mut sentences = vec![match self.count(|change| change == Change::Regression) {
            _ if self.judged() == 0 => "No row could be judged.".into(),
            0 => format!("Of {judged} judged, none got slower by more than {threshold}."),
            slower => format!("Of {judged} judged, {slower} got slower by more than {threshold}."),
        }];
        sentences.extend((1..self.runs.len()).filter_map(|run| self.clock_change(run)));
        let wrong = self.count(|change| change == Change::NowWrong);
        sentences.extend(
            (wrong > 0).then(|| format!("A program now gives a wrong answer, in {}.", rows(wrong))),
        );
        let contradictions = self.other_answers.iter();
        sentences.extend(
            contradictions.map(|which| format!("The answers differ for the same boards: {which}.")),
        );

        let results = self.workloads.iter().flat_map(|it| &it.rows).flat_map(|row| &row.results);
        let rounds = results.filter_map(RowResult::rounds_needed).max().unwrap_or(LEAST_SAMPLES);
        let mut missing = self.unjudged();
        let mut unjudged = |counts: fn(Change) -> bool, why: &str, advice: String| {
            let count = self.count(counts);
            missing -= count;
            sentences.extend((count > 0).then(|| format!("{why}: {}; {advice}.", rows(count))));
        };
        unjudged(|it| it == Change::Disturbed, "Disturbed", self.who_was_disturbed());
        let advice = "the system placed the threads further apart in the slower run".into();
        unjudged(|it| it == Change::CoresMoved, "Cores moved", advice);
        let advice = "measure both sides again".into();
        unjudged(|it| it == Change::DependsOnClock, "Depends on the clock", advice);
        let advice = format!("an interval needs {LEAST_SAMPLES} undisturbed ones on each side");
        unjudged(|it| it == Change::TooFewRounds, "Too few rounds", advice);
        let advice = format!("measure both sides again with about --rounds {rounds}");
        unjudged(|it| matches!(it, Change::TooNoisy(Some(_))), "Too noisy to tell", advice);
        let advice = "measure again when the machine is quieter".into();
        unjudged(|it| it == Change::TooNoisy(None), "Too noisy for more rounds to settle", advice);
        sentences.extend(
            (missing > 0)
                .then(|| format!("Missing, unfinished or on other boards: {}.", rows(missing))),
        );
        sentences.join(" ")
    }

    fn clock_change(&self, run: usize) -> Option<String> {
        let rows = self.workloads.iter().flat_map(|workload| &workload.rows);
        let ratios = rows.filter_map(|row| row.results[run].clock_ratio);
        let ratio = ratios.max_by(|a, b| a.ln().abs().total_cmp(&b.ln().abs()))?;
        Some(format!(
            "The processor's clock was up to {} {} during {}; the verdicts allow for that.",
            percent((ratio - 1.0).abs()),
            if ratio > 1.0 { "faster" } else { "slower" },
            self.names[run]
        ))
    }

    fn who_was_disturbed(&self) -> String {
        let of_run = |(run, name): (&SavedRun, &String)| {
            run.record.rows().find(|row| row.is_disturbed())?;
            Some(format!("{} during {name}", run.record.other_work?.share_of_machine()))
        };
        let shares = Vec::from_iter(self.runs.iter().zip(&self.names).filter_map(of_run));
        format!(
            "other work took {}",
            if shares.is_empty() { "their cores".into() } else { shares.join(" and ") }
        )
    }

    pub fn json(&self) -> Value {
        let result = |it: &RowResult| {
            json!({
                "seconds": it.seconds,
                "ratio": it.ratio.map(|ratio| ratio.median),
                "ratio_interval": it.interval().map(|ratio| [ratio.low, ratio.high]),
                "clock_ratio": it.clock_ratio,
                "verdict": it.change.map(Change::words),
                "rounds_needed": it.rounds_needed(),
            })
        };
        let row = |it: &ComparedRow| json!({"name": it.variant, "results": Value::from_iter(it.results.iter().map(result))});
        let workload = |it: &ComparedWorkload| json!({"name": it.name, "rows": Value::from_iter(it.rows.iter().map(row))});
        let run = |it: &SavedRun| {
            let Record { label, date, machine, other_work, score, .. } = &it.record;
            json!({
                "file": it.name,
                "label": label,
                "date": date,
                "machine": machine,
                "other_work": other_work,
                "score": score,
            })
        };
        json!({
            "runs": Value::from_iter(self.runs.iter().map(run)),
            "workloads": Value::from_iter(self.workloads.iter().map(workload)),
            "regressions": self.count(|change| change == Change::Regression),
            "now_wrong": self.count(|change| change == Change::NowWrong),
            "unjudged": self.unjudged(),
            "other_answers": self.other_answers,
            "warnings": self.warnings,
        })
    }
}
