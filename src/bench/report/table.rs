//! Rows and columns of text, which the terminal, Markdown and HTML each lay out.

use crate::bench::statistics::Estimate;
use crate::text::units;

#[derive(Default)]
pub struct Table {
    pub title: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

impl Table {
    pub fn new(title: &str, headings: &[&str]) -> Self {
        let headings = headings.iter().map(|&heading| heading.into()).collect();
        Self { title: title.into(), headings, ..Self::default() }
    }

    /// Cells that are left out get a dash.
    pub fn add(&mut self, name: impl Into<String>, cells: impl IntoIterator<Item = String>) {
        let mut row: Vec<_> = std::iter::once(name.into()).chain(cells).collect();
        row.resize(self.headings.len(), "-".into());
        self.rows.push(row);
    }

    /// Leaves out the columns with these headings, where they have only dashes.
    pub fn without_empty(mut self, headings: &[&str]) -> Self {
        for column in (0..self.headings.len()).rev() {
            let is_empty = self.rows.iter().all(|row| row[column] == "-");
            if is_empty && headings.contains(&self.headings[column].as_str()) {
                self.headings.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }
}

pub fn or_dash<T>(figure: Option<T>, show: impl FnOnce(T) -> String) -> String {
    figure.map_or("-".into(), show)
}

fn factor(value: f64) -> String {
    if value < 0.1 {
        format!("{value:.*}", (1.0 - value.log10().floor()).min(9.0) as usize)
    } else {
        units::significant(value)
    }
}

/// `1.87×`.
pub fn times(ratio: f64) -> String {
    format!("{}×", factor(ratio))
}

/// `1.87× (1.80–1.92)`.
pub fn ratio(ratio: Estimate) -> String {
    with_interval(times(ratio.median), ratio, factor)
}

/// `1,870 (1,800–1,920)`.
pub fn points(score: Estimate) -> String {
    let whole = |value: f64| units::exact(value.round() as u64);
    with_interval(whole(score.median), score, whole)
}

fn with_interval(median: String, estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    if estimate.has_interval() {
        format!("{median} ({}–{})", show(estimate.low), show(estimate.high))
    } else {
        median
    }
}

/// `+12%`, for the ratio 1.12.
pub fn change(ratio: f64) -> String {
    format!("{:+}%", (100.0 * (ratio - 1.0)).round() as i64)
}

/// `+12% (+9% to +14%)`.
pub fn change_with_interval(ratio: Estimate) -> String {
    format!("{} ({} to {})", change(ratio.median), change(ratio.low), change(ratio.high))
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
