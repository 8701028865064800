//! A comparison as tables, as a sentence and as JSON.

use super::change::Change;
use super::results::{Cell, Comparison, Line, SavedRun, Section};
use crate::bench::record::Score;
use crate::bench::statistics::Estimate;
use crate::bench::table::{Table, or_dash, points};
use crate::text::units;
use serde_json::{Value, json};

fn percent(ratio: f64) -> String {
    format!("{:+.0}%", 100.0 * (ratio - 1.0))
}

impl Cell {
    /// The ratio, if its ends are those of a 95% interval.
    fn interval(&self) -> Option<Estimate> {
        self.ratio.filter(|_| self.change.is_some_and(Change::is_judged))
    }

    fn time(&self) -> String {
        or_dash(self.seconds, units::seconds)
    }

    fn in_full(&self) -> [String; 3] {
        let interval =
            self.interval().map(|it| format!(" ({} to {})", percent(it.low), percent(it.high)));
        let change = or_dash(self.ratio, |it| percent(it.median) + &interval.unwrap_or_default());
        [self.time(), change, or_dash(self.change, |change| change.words().into())]
    }

    fn in_brief(&self) -> String {
        let verdict = match self.change {
            Some(Change::Undetectable) => "same",
            Some(Change::Regression) => "regression",
            Some(Change::TooFewRounds) => "unsure",
            Some(change @ (Change::Faster | Change::Slower | Change::OtherBoards)) => {
                change.words()
            }
            _ => return self.time(),
        };
        let change = self.ratio.map_or(String::new(), |ratio| percent(ratio.median) + " ");
        format!("{} ({change}{verdict})", self.time())
    }
}

impl Comparison<'_> {
    pub fn tables(&self) -> Vec<Table> {
        let sections = self.sections.iter().map(|section| self.table(section));
        self.scores().into_iter().chain(sections).collect()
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

    fn table(&self, section: &Section) -> Table {
        let mut table = Table::new(&section.workload, &["contestant"]);
        if self.runs.len() == 2 {
            table.headings.extend(["old", "new", "change (95%)", "verdict"].map(Into::into));
        } else {
            table.headings.extend(self.runs.iter().map(|run| run.name.clone()));
        }
        for Line { contestant, cells } in &section.lines {
            match &cells[..] {
                [old, new] => {
                    table.add(contestant, std::iter::once(old.time()).chain(new.in_full()))
                }
                _ => table.add(contestant, cells.iter().map(Cell::in_brief)),
            }
        }
        table
    }

    pub fn conclusion(&self) -> String {
        let judged = self.count(Change::is_judged);
        let rows = units::counted(judged, "row");
        let threshold = format!("{}%", (self.threshold * 1e8).round() / 1e6);
        let mut sentences =
            Vec::from_iter(self.raw.then(|| "The times are uncorrected.".to_owned()));
        sentences.push(match self.regressions() {
            _ if judged == 0 => "No row could be judged.".into(),
            0 => format!("Of {rows}, none is surely slower by more than {threshold}."),
            slower => format!("Of {rows}, {slower} got slower by more than {threshold}."),
        });
        if judged > 0 && self.unjudged() > 0 {
            sentences.push(format!(
                "Missing or not judged: {}.",
                units::counted(self.unjudged(), "row")
            ));
        }
        let contradictions = self.other_answers.iter();
        sentences.extend(
            contradictions.map(|which| format!("The answers differ for the same boards: {which}.")),
        );
        sentences.join(" ")
    }

    pub fn json(&self) -> Value {
        let cell = |cell: &Cell| {
            json!({
                "seconds": cell.seconds,
                "ratio": cell.ratio.map(|ratio| ratio.median),
                "ratio_interval": cell.interval().map(|ratio| [ratio.low, ratio.high]),
                "verdict": cell.change.map(Change::words),
            })
        };
        let line = |line: &Line| json!({"name": line.contestant, "results": Value::from_iter(line.cells.iter().map(cell))});
        let section = |it: &Section| json!({"name": it.workload, "rows": Value::from_iter(it.lines.iter().map(line))});
        let run = |run: &SavedRun| json!({"file": run.name, "machine": run.record.machine, "score": run.record.score});
        json!({
            "runs": Value::from_iter(self.runs.iter().map(run)),
            "raw": self.raw,
            "workloads": Value::from_iter(self.sections.iter().map(section)),
            "regressions": self.regressions(),
            "unjudged": self.unjudged(),
            "other_answers": self.other_answers,
            "warnings": self.warnings,
        })
    }
}
