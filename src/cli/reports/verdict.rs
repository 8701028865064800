//! The judge's verdict.

use crate::cli::draw;
use crate::judge::report::{Evidence, Explanation, Report};
use crate::judge::verdict::Verdict;
use crate::programs::output::lines;
use crate::text::{printable, units};
use console::style;

/// The most of a program's own text that is shown.
const SHOWN_LINES: usize = 20;
const SHOWN_WIDTH: usize = 200;

/// Someone else's text, indented and cut to what a screen holds.
fn quoted(text: &str) -> String {
    let all = lines(text);
    let shorten = |line: &&str| line.chars().take(SHOWN_WIDTH).collect::<String>();
    let mut shown: Vec<_> = all.iter().take(SHOWN_LINES).map(shorten).collect();
    match all.len() {
        0 => shown.push("(nothing)".into()),
        count if count > SHOWN_LINES + 1 => shown.extend(["…".into(), shorten(&all[count - 1])]),
        count => shown.extend(all[SHOWN_LINES.min(count)..].iter().map(shorten)),
    }
    shown.iter().map(|line| format!("    {}\n", printable(&line.replace('\t', "    ")))).collect()
}

pub fn text(report: &Report) -> String {
    let title = style(report.verdict.map_or("No verdict yet", Verdict::title)).bold();
    let passed = units::counted(report.passed.count, "test");
    let built = report.language.as_ref().map_or(String::new(), |it| format!("as {it}; "));
    let conditions = format!(
        "{built}limits: {} and {}",
        units::seconds(report.time_limit_seconds),
        units::bytes(report.memory_limit_bytes)
    );
    let mut text = match &report.failure {
        None => {
            let slowest = units::seconds(report.passed.slowest_seconds);
            let memory = report.passed.peak_memory_bytes.map(units::bytes);
            let memory = memory.map_or(String::new(), |bytes| format!(", most memory {bytes}"));
            let percent = 100.0 * report.passed.slowest_seconds / report.time_limit_seconds;
            let share = if percent < 1.0 { "under 1".into() } else { format!("{percent:.0}") };
            let title = if report.complete { title.green() } else { title.yellow() };
            let slowest = match report.passed.count {
                0 => String::new(),
                _ => format!(", slowest {slowest} ({share}% of the limit)"),
            };
            format!("{title}: {passed} passed{slowest}{memory} ({conditions})\n")
        }
        Some(failure) if report.verdict == Some(Verdict::CompileError) => {
            format!("{}\n\n{}", title.red(), quoted(&failure.actual))
        }
        Some(failure) => {
            format!("{} after {passed} passed ({conditions})\n{}", title.red(), evidence(failure))
        }
    };
    let remarks = [("Hint", &report.hint), ("Warning", &report.warning), ("Note", &report.note)];
    for (heading, remark) in remarks {
        text.extend(remark.iter().map(|remark| section(heading, &indented(remark))));
    }
    if let Some(path) = &report.saved {
        let what = if report.failure.is_some() { "Saved" } else { "The slowest test is saved" };
        text += &format!("\n{what} as {}\n", path.display());
    }
    text
}

fn section(heading: &str, body: &str) -> String {
    format!("\n{}\n{body}", style(heading).bold())
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

fn evidence(failure: &Evidence) -> String {
    let mut text = section("Input", &indented(&failure.input));
    text += &section("Expected", &quoted(&failure.expected));
    text += &section("Your output", &quoted(&failure.actual));
    if !failure.stderr.trim().is_empty() {
        text += &section("Your standard error", &quoted(&failure.stderr));
    }
    if let Some(reason) = &failure.reason {
        text += &section("What is wrong", &quoted(reason));
    }
    if let Some(Explanation { sentence, frames }) = &failure.explanation {
        let why = format!("    {sentence}\n\n{}", draw::frames(frames));
        text += &section("Why", &(why.trim_end().to_owned() + "\n"));
    }
    if let Some(mistake) = &failure.likely_mistake {
        text += &section("Likely mistake", &indented(mistake));
    }
    text
}
