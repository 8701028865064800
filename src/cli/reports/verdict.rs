//! The judge's verdict.

use crate::cli::draw;
use crate::judge::case::lines;
use crate::judge::report::Report;
use crate::judge::verdict::Verdict;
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
    let limits = format!(
        "limits: {} and {}",
        units::seconds(report.time_limit_seconds),
        units::bytes(report.memory_limit_bytes)
    );
    let title = style(report.verdict.title()).bold();
    let passed = units::counted(report.passed, "test");
    let Some(failure) = &report.failure else {
        let memory = report
            .peak_memory_bytes
            .map_or(String::new(), |bytes| format!(", most memory {}", units::bytes(bytes)));
        return format!(
            "{}: {passed} passed, slowest {}{memory} ({limits})\n",
            title.green(),
            units::seconds(report.slowest_seconds)
        );
    };
    if report.verdict == Verdict::CompileError {
        return format!("{}\n\n{}", title.red(), quoted(&failure.actual));
    }
    let mut text = format!("{} after {passed} passed ({limits})\n", title.red());
    let mut section =
        |heading: &str, body: &str| text += &format!("\n{}\n{body}", style(heading).bold());
    section(
        "Input",
        &failure.input.lines().map(|line| format!("    {line}\n")).collect::<String>(),
    );
    section("Expected", &quoted(&failure.expected));
    section("Your output", &quoted(&failure.actual));
    if !failure.stderr.trim().is_empty() {
        section("Your standard error", &quoted(&failure.stderr));
    }
    if let Some(reason) = &failure.reason {
        section("What is wrong", &quoted(reason));
    }
    if let Some(sentence) = &failure.explanation {
        let why = format!("    {sentence}\n\n{}", draw::frames(&failure.frames));
        section("Why", &(why.trim_end().to_owned() + "\n"));
    }
    if let Some(mistake) = &failure.likely_mistake {
        section("Likely mistake", &format!("    {mistake}\n"));
    }
    if let Some(path) = &failure.saved {
        text += &format!("\nSaved as {}\n", path.display());
    }
    text
}
