//! What threads, memoization and the fast engine each bought on one workload, in sentences.
//!
//! A flag gets the credit for a ratio only if both rows ran the same search.

use super::table::{percent, times};
use crate::bench::record::{Measurement, Role, Workload};
use crate::bench::statistics::Estimate;
use crate::game::Word;
use crate::text::units;
use crate::{Engine, Split};
use tiltbench_engine::search::Techniques;

/// Threads that try more than so many times the nodes of one are said to.
const NOTABLY_MORE_NODES: f64 = 1.2;

/// The figure, and whether it is a gain at all.
fn judged(gain: Estimate) -> String {
    match times(gain.median) {
        figure if gain.has_interval() && gain.holds(1.0) => figure + " (within noise)",
        figure if gain.median < 1.0 => figure + " (a loss)",
        figure => figure,
    }
}

fn search(row: &Measurement) -> &str {
    row.variant.search.as_deref().unwrap_or_default()
}

fn nodes(row: &Measurement) -> Option<f64> {
    row.typical().map(|sample| sample.nodes as f64).filter(|&nodes| nodes > 0.0)
}

impl Workload {
    /// Whether one sentence could not cover all that was asked for.
    pub fn has_several_gains(&self) -> bool {
        self.is_experiment() || self.rows.iter().any(|row| row.variant.split != Split::Auto)
    }

    /// A paragraph each. `cores` are the machine's.
    pub fn gains(&self, cores: usize) -> Vec<String> {
        let mut paragraphs = Vec::new();
        for engine in self.engines() {
            let rows = self.rows_in(&[Role::Engine]);
            let rows = Vec::from_iter(rows.filter(|row| row.variant.techniques.engine == engine));
            let most = rows.iter().map(|row| row.variant.threads).max().filter(|&most| most > 1);
            let parallel = || rows.iter().copied().filter(|row| Some(row.variant.threads) == most);
            let mut splits = Vec::new();
            for split in parallel().map(|row| row.variant.split) {
                splits.extend((!splits.contains(&split)).then_some(split));
            }
            let of_split = |split| {
                let rows = Vec::from_iter(parallel().filter(|row| row.variant.split == split));
                self.by_threads(&rows, cores)
            };
            paragraphs.extend(
                (self.engines().len() > 1).then(|| format!("The {} engine:", engine.word())),
            );
            paragraphs.extend(splits.into_iter().map(of_split));
            if self.compares_memo && engine != Engine::Naive {
                paragraphs.extend(self.by_memo(&rows));
            }
        }
        paragraphs.extend(self.by_engine());
        paragraphs
    }

    /// Of rows with the same threads and split.
    fn by_threads(&self, rows: &[&Measurement], cores: usize) -> String {
        let (threads, split) = (rows[0].variant.threads, rows[0].variant.split);
        let subject = format!("With --split {}, {threads} threads", split.word());
        let gain = |row: &Measurement| self.speed_up(row, self.sequential_of(&row.variant));
        let gains = Vec::from_iter(rows.iter().filter_map(|&row| Some((row, gain(row)?))));
        let Some(&(first, _)) = gains.first() else {
            return format!("{subject} have no speed-up: a time is missing or disturbed.");
        };
        if gains.iter().all(|(row, _)| row.threads_used() == 1) {
            return format!("{subject} bought nothing: no second thread had work.");
        }
        let setting = |row: &Measurement| match row.variant.techniques {
            _ if rows.len() == 1 => String::new(),
            Techniques { table_size: Some(bytes), .. } => {
                format!(" with a table of {}", units::bytes(bytes))
            }
            Techniques { memo: true, .. } => " with memo".into(),
            Techniques { memo: false, .. } => " without memo".into(),
        };
        let figures = gains.iter().map(|&(row, gain)| judged(gain) + &setting(row));
        let figures = Vec::from_iter(figures).join(" and ");
        let lost = gains.iter().find(|(_, gain)| gain.high < 1.0).map(|&(row, _)| row);
        let cause = lost
            .and_then(|row| Some(format!("{} {}", setting(row), self.cause_of_loss(row, cores)?)));
        let other =
            gains.iter().find_map(|(row, _)| Some((search(row), self.other_search_alone(row)?)));
        match (other, cause) {
            (Some(_), Some(cause)) => format!("{subject} ran at {figures}:{cause}."),
            (Some((own, alone)), None) => format!(
                "{subject} ran at {figures}, but with another search: {own} in place of {alone}."
            ),
            (None, Some(cause)) => format!("{subject} bought {figures}:{cause}."),
            (None, None) if first.threads_used() < threads => {
                format!("{subject} bought {figures}; only {} had work.", first.threads_used())
            }
            (None, None) => format!("{subject} bought {figures}."),
        }
    }

    fn cause_of_loss(&self, row: &Measurement, cores: usize) -> Option<String> {
        let alone = self.sequential_of(&row.variant)?;
        let is_by_board = matches!(row.variant.split, Split::Root | Split::Branches);
        let (unit, count) = if is_by_board { ("board", self.boards as f64) } else { ("pass", 1.0) };
        let before = alone.seconds()? / count;
        let after = row.seconds()? / count / self.copies_of_work(row);
        let added = units::seconds(after - before);
        let [before, after] = [before, after].map(units::seconds);
        let more = nodes(row).zip(nodes(alone));
        let more = more.map(|(own, alone)| own / alone / self.copies_of_work(row));
        let more = more.filter(|&more| more > NOTABLY_MORE_NODES);
        let more =
            more.map_or(String::new(), |more| format!("; they try {} the nodes", times(more)));
        Some(if let Some(other) = self.other_search_alone(row) {
            let own = search(row);
            format!(
                "a {unit} takes {before} with the {other} search, but this split runs {own}, in {after}"
            )
        } else if row.variant.threads > cores {
            let cores = units::counted(cores as u64, "core");
            format!("a {unit} takes {before}, and taking turns on {cores} adds {added}{more}")
        } else {
            format!("a {unit} takes {before}, and handing it to the threads adds {added}{more}")
        })
    }

    /// Of one engine's rows.
    fn by_memo(&self, rows: &[&Measurement]) -> Vec<String> {
        let quickest = |memo: bool, is_parallel: bool| {
            let fits = |row: &&Measurement| {
                row.variant.techniques.memo == memo && (row.variant.threads > 1) == is_parallel
            };
            let timed =
                rows.iter().copied().filter(fits).filter_map(|it| Some((it, it.seconds()?)));
            timed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, _)| row)
        };
        let (with, without) = (quickest(true, false), quickest(false, false));
        if let Some(row) = with.filter(|row| row.variant.ignores_memo) {
            return vec![format!("The {} search uses no memoization here.", search(row))];
        }
        let gain = |row: Option<&Measurement>| self.speed_up(row?, without);
        let (Some(with), Some(without), Some(by_memo)) = (with, without, gain(with)) else {
            return vec![
                "What memoization bought is unknown: it needs both times on one thread.".into(),
            ];
        };
        if search(with) != search(without) {
            return vec![format!(
                "Turning memoization off changes the search too: {} ran at {} the speed of {}.",
                search(with),
                times(by_memo.median),
                search(without)
            )];
        }
        let saved = nodes(with).zip(nodes(without)).map(|(with, without)| 1.0 - with / without);
        let saved = saved.map_or(String::new(), |share| {
            format!(": it saved {} of the nodes", percent(share.max(0.0)))
        });
        let both = quickest(true, true)
            .filter(|row| row.threads_used() > 1 && search(row) == search(with));
        let both = gain(both)
            .map_or(String::new(), |both| format!(" Both together bought {}.", judged(both)));
        vec![format!("Memoization bought {}{saved}.{both}", judged(by_memo))]
    }

    /// The fast engine against the plain one, each as it first ran on one thread.
    fn by_engine(&self) -> Option<String> {
        let alone = |engine| {
            let mut rows = self.rows_in(&[Role::Engine]);
            rows.find(|row| row.variant.threads == 1 && row.variant.techniques.engine == engine)
        };
        let (fast, slow) =
            alone(Engine::Fast).zip(alone(Engine::Plain).or(alone(Engine::Naive)))?;
        let gain = self.speed_up(fast, Some(slow))?.median;
        let share = nodes(fast)? / nodes(slow)?;
        Some(format!(
            "On one thread, the fast engine ran at {} the speed of the {} one: {} the nodes, at {} \
             the nodes a second.",
            times(gain),
            slow.variant.techniques.engine.word(),
            times(share),
            times(gain * share)
        ))
    }
}
