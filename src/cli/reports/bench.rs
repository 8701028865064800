//! The benchmark's tables.

use crate::bench::record::{Measurement, Record, Role, Workload};
use crate::bench::report::table::{Table, times};
use crate::text::printable;
use console::{Alignment, measure_text_width, pad_str, style};

const WIDTH: usize = 100;
const GAP: usize = 2;
/// A program's short name fits, with its place and its threads.
const LEAST_NAME_WIDTH: usize = 40;

/// Unless `detailed`, the standard workloads get one line each.
pub fn report(record: &Record, detailed: bool) -> String {
    let mut text = record.disturbance().map_or(String::new(), |alert| bold(&alert));
    text.extend(record.header().iter().map(|line| wrapped(&one_line(line), "")));
    text += "\n";
    if let Some([score, meaning]) = record.score_lines() {
        text += &format!("{}{}\n", bold(&score), wrapped(&meaning, ""));
    }
    text += &tables(&record.leading_tables());
    text.extend(record.workloads.iter().filter(|it| it.is_experiment()).filter_map(speed_bars));
    text += &tables(&record.further_tables(detailed));
    text.extend(
        record.wrong_answers().into_iter().chain(record.signature_line()).map(|line| line + "\n"),
    );
    text.extend(record.conclusion().iter().map(|paragraph| bold(paragraph)));
    text
}

/// The speed-ups of an experiment's table, as bars.
fn speed_bars(workload: &Workload) -> Option<String> {
    const LONGEST: f64 = 40.0;
    let parallel = workload.rows_in(&[Role::Engine]).filter(|row| row.variant.threads > 1);
    let speed_up = |row: &Measurement| {
        Some((workload.speed_up_label(row), workload.figures(row)?.speed_up?.median))
    };
    let speed_ups = Vec::from_iter(parallel.filter_map(speed_up));
    let most = speed_ups.iter().map(|&(_, speed_up)| speed_up).reduce(f64::max)?;
    let width = speed_ups.iter().map(|(label, _)| label.len()).max()?;
    let mut text = bold(&format!("Speed-up over one thread, on {}", workload.label()));
    for (label, speed_up) in speed_ups {
        let bar = "█".repeat((LONGEST * speed_up / most).round() as usize);
        let bar = if bar.is_empty() { "▏" } else { &bar };
        text += &format!("  {label:width$}  {bar} {}\n", times(speed_up));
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
    let room = WIDTH.saturating_sub(widths[1..].iter().sum::<usize>() + GAP * widths.len());
    widths[0] = widths[0].min(room.max(LEAST_NAME_WIDTH));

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
