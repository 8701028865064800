//! A comparison as tables, as sentences and as JSON.

use super::change::Change;
use super::{ComparedRow, ComparedWorkload, Comparison, RowResult, SavedRun};
use crate::bench::record::Score;
use crate::bench::report::table::{Table, change, change_with_interval, or_dash, points};
use crate::bench::statistics::{Estimate, LEAST_SAMPLES};
use crate::text::units;
use serde_json::{Value, json};

impl RowResult {
    /// The ratio, if its ends are those of a 95% interval.
    fn interval(&self) -> Option<Estimate> {
        self.ratio.filter(|_| self.change != Some(Change::TooFewRounds))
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

    fn in_full(&self, raw: bool) -> Vec<String> {
        let median = || or_dash(self.ratio, |ratio| change(ratio.median));
        let mut cells = vec![self.time()];
        cells.extend((!raw).then(|| or_dash(self.raw_ratio, change)));
        cells.push(self.interval().map_or_else(median, change_with_interval));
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
        let line = |run: &SavedRun| {
            let (old, new) = self.runs[0].record.score.as_ref().zip(run.record.score.as_ref())?;
            let name =
                if self.runs.len() > 2 { format!(" of {}", run.name) } else { String::new() };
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
            let parts = Vec::from_iter(pairs.into_iter().filter_map(part));
            (!parts.is_empty())
                .then(|| format!("Score{name}: {}. Higher is faster.", parts.join(", ")))
        };
        self.runs[1..].iter().filter_map(line).collect()
    }

    pub fn tables(&self) -> Vec<Table> {
        self.scores().into_iter().chain(self.workloads.iter().map(|it| self.table(it))).collect()
    }

    /// A ranking for each class and engine version.
    fn scores(&self) -> Vec<Table> {
        let mut left: Vec<(&SavedRun, &Score)> =
            self.runs.iter().filter_map(|run| Some((run, run.record.score.as_ref()?))).collect();
        let best = |score: &Score| score.multi.or(score.single).unwrap_or(0.0);
        left.sort_by(|a, b| best(b.1).total_cmp(&best(a.1)));
        let mut tables = Vec::new();
        while let Some(&(_, first)) = left.first() {
            let title =
                format!("Scores: class {}, engine version {}", first.class, first.engine_version);
            let mut table = Table::new(&title, &["result", "one thread", "all threads", "threads"]);
            for (run, score) in left.extract_if(.., |(_, score)| score.is_like(first)) {
                let [single, multi] = score.estimates().map(|it| or_dash(it, points));
                let name = format!("{}: {}", run.name, run.record.machine.cpu);
                table.add(name, [single, multi, score.threads.to_string()]);
            }
            tables.push(table);
        }
        tables
    }

    fn table(&self, workload: &ComparedWorkload) -> Table {
        let mut table = Table::new(&workload.name, &["time of"]);
        if self.runs.len() == 2 {
            let changes: &[_] =
                if self.raw { &["change (95%)"] } else { &["raw change", "corrected (95%)"] };
            table.headings.extend(
                [&["old", "new"], changes, &["verdict"]].concat().into_iter().map(Into::into),
            );
        } else {
            table.headings.extend(self.runs.iter().map(|run| run.name.clone()));
        }
        for ComparedRow { variant, results } in &workload.rows {
            match &results[..] {
                [old, new] => {
                    table.add(variant, std::iter::once(old.time()).chain(new.in_full(self.raw)))
                }
                _ => table.add(variant, results.iter().map(RowResult::in_brief)),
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
            0 => format!("Of {judged} judged, none is surely slower by more than {threshold}."),
            slower => format!("Of {judged} judged, {slower} got slower by more than {threshold}."),
        }];
        let wrong = self.count(|change| change == Change::NowWrong);
        sentences.extend(
            (wrong > 0).then(|| format!("A program now gives a wrong answer, in {}.", rows(wrong))),
        );
        let contradictions = self.other_answers.iter();
        sentences.extend(
            contradictions.map(|which| format!("The answers differ for the same boards: {which}.")),
        );

        let noisy =
            self.count(|change| matches!(change, Change::TooNoisy(_) | Change::TooFewRounds));
        let hopeless = self.count(|change| change == Change::TooNoisy(None));
        let results = self.workloads.iter().flat_map(|it| &it.rows).flat_map(|row| &row.results);
        if let Some(rounds) = results.filter_map(RowResult::rounds_needed).max() {
            sentences.push(format!(
                "Too noisy to tell: {}; measure both sides again with about --rounds {rounds}.",
                rows(noisy - hopeless)
            ));
        }
        sentences.extend((hopeless > 0).then(|| {
            format!("Too noisy for more rounds to settle: {}; measure again when the machine is quieter.", rows(hopeless))
        }));
        let missing = self.unjudged() - noisy;
        sentences.extend(
            (missing > 0)
                .then(|| format!("Missing, unfinished or on other boards: {}.", rows(missing))),
        );
        sentences.push(
            if self.raw {
                "The times are uncorrected."
            } else {
                "Verdicts are corrected for the machine's own changes of speed."
            }
            .into(),
        );
        sentences.join(" ")
    }

    pub fn json(&self) -> Value {
        let result = |it: &RowResult| {
            json!({
                "seconds": it.seconds,
                "raw_ratio": it.raw_ratio,
                "ratio": it.ratio.map(|ratio| ratio.median),
                "ratio_interval": it.interval().map(|ratio| [ratio.low, ratio.high]),
                "verdict": it.change.map(Change::words),
                "rounds_needed": it.rounds_needed(),
            })
        };
        let row = |it: &ComparedRow| json!({"name": it.variant, "results": Value::from_iter(it.results.iter().map(result))});
        let workload = |it: &ComparedWorkload| json!({"name": it.name, "rows": Value::from_iter(it.rows.iter().map(row))});
        let run = |it: &SavedRun| json!({"file": it.name, "machine": it.record.machine, "score": it.record.score});
        json!({
            "runs": Value::from_iter(self.runs.iter().map(run)),
            "raw": self.raw,
            "workloads": Value::from_iter(self.workloads.iter().map(workload)),
            "regressions": self.count(|change| change == Change::Regression),
            "now_wrong": self.count(|change| change == Change::NowWrong),
            "unjudged": self.unjudged(),
            "other_answers": self.other_answers,
            "warnings": self.warnings,
        })
    }
}
