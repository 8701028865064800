//! The benchmark's tables.

use crate::bench::record::{Record, Workload};
use crate::bench::report::table::{Table, times};
use crate::text::printable;
use console::{Alignment, measure_text_width, pad_str, style};

const WIDTH: usize = 100;
const GAP: usize = 2;

/// Unless `detailed`, the standard workloads get one line each.
pub fn report(record: &Record, detailed: bool) -> String {
    let mut text: String = record.header().iter().map(|line| wrapped(line, "")).collect();
    text += "\n";
    if let Some([score, meaning]) = record.score_lines() {
        text += &format!("{}{}\n", bold(&score), wrapped(&meaning, ""));
    }
    text += &tables(&record.leading_tables());
    text.extend(record.workloads.iter().filter(|it| it.compares_memo()).filter_map(speed_bars));
    text += &tables(&record.further_tables(detailed));
    text.extend(
        record.wrong_answers().into_iter().chain(record.signature_line()).map(|line| line + "\n"),
    );
    text.extend(record.conclusion().iter().map(|paragraph| bold(paragraph)));
    text
}

/// The chart of `--memo on,off`.
fn speed_bars(workload: &Workload) -> Option<String> {
    const LONGEST: f64 = 40.0;
    let (base, speeds) = workload.relative_speeds()?;
    let most = speeds.iter().map(|(_, speed)| speed.median).reduce(f64::max)?;
    let width = speeds.iter().map(|(row, _)| row.label().len()).max()?;
    let mut text =
        bold(&format!("Speed on {}, as a multiple of {}", workload.label(), base.label()));
    for (row, speed) in speeds {
        let bar = "█".repeat((LONGEST * speed.median / most).round() as usize);
        let bar = if bar.is_empty() { "▏" } else { &bar };
        text += &format!("  {:width$}  {bar} {}\n", row.label(), times(speed.median));
    }
    Some(text + "\n")
}

pub fn bold(text: &str) -> String {
    format!("{}\n", style(wrapped(&one_line(text), "").trim_end()).bold())
}

pub fn tables(tables: &[Table]) -> String {
    tables.iter().map(table).collect()
}

pub fn warning(text: &str) -> String {
    wrapped(&format!("{} {}", style("warning:").for_stderr().yellow().bold(), printable(text)), "")
        .trim_end()
        .to_owned()
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

fn table(table: &Table) -> String {
    let headings = &table.headings;
    let lines: Vec<Vec<String>> = std::iter::once(headings)
        .chain(&table.rows)
        .map(|row| row.iter().map(|cell| one_line(cell)).collect())
        .collect();
    let widest =
        |column: usize| lines.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let mut widths: Vec<_> = (0..headings.len()).map(widest).collect();
    // Only the names can be of any length.
    widths[0] = widths[0]
        .min(WIDTH.saturating_sub(widths[1..].iter().sum::<usize>() + GAP * widths.len()).max(24));

    let mut text = if table.title.is_empty() {
        String::new()
    } else {
        format!("{}\n", style(wrapped(&one_line(&table.title), "").trim_end()).bold())
    };
    for (number, row) in lines.iter().enumerate() {
        let align = |column: usize| if column == 0 { Alignment::Left } else { Alignment::Right };
        let cut =
            |column: usize| (measure_text_width(&row[column]) > widths[column]).then_some("…");
        let line: String = (0..row.len())
            .map(|column| {
                " ".repeat(GAP) + &pad_str(&row[column], widths[column], align(column), cut(column))
            })
            .collect();
        text += &format!("{}\n", if number == 0 { style(line).dim() } else { style(line) });
    }
    text + &table.notes.iter().map(|note| wrapped(&one_line(note), "  ")).collect::<String>() + "\n"
}

fn wrapped(text: &str, indent: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split(' ').map(|word| console::truncate_str(word, WIDTH - indent.len(), "…"))
    {
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line = format!("{indent}{word}"),
            Some(line) if measure_text_width(line) + 1 + measure_text_width(&word) <= WIDTH => {
                *line += &format!(" {word}")
            }
            _ => lines.push(format!("{indent}{word}")),
        }
    }
    lines.join("\n") + "\n"
}
