//! The verdict, for people and for scripts.

use super::verdict::{Verdict, lines};
use crate::output::printable;
use crate::units;
use console::style;
use serde::Serialize;
use std::path::PathBuf;

/// The most of a program's own text that is shown.
const SHOWN_LINES: usize = 20;
const SHOWN_WIDTH: usize = 200;

#[derive(Serialize)]
pub struct Report {
    pub verdict: Verdict,
    /// The tests that passed before the first failure.
    pub passed: u64,
    pub time_limit_seconds: f64,
    pub memory_limit_bytes: u64,
    pub slowest_seconds: f64,
    pub peak_memory_bytes: Option<u64>,
    #[serde(flatten)]
    pub failure: Option<Evidence>,
}

/// For a compile error, there is no board, and `actual` is what the compiler said.
#[derive(Default, Serialize)]
pub struct Evidence {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub reason: Option<String>,
    pub stderr: String,
    /// The right moves.
    pub moves: Option<String>,
    pub likely_mistake: Option<String>,
    pub saved: Option<PathBuf>,
    #[serde(skip)]
    pub explanation: String,
}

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

impl Report {
    pub fn text(&self) -> String {
        let limits = format!(
            "limits: {} and {}",
            units::seconds(self.time_limit_seconds),
            units::bytes(self.memory_limit_bytes)
        );
        let title = style(self.verdict.title()).bold();
        let passed = units::counted(self.passed, "test");
        let Some(failure) = &self.failure else {
            let memory = self
                .peak_memory_bytes
                .map_or(String::new(), |bytes| format!(", most memory {}", units::bytes(bytes)));
            return format!(
                "{}: {passed} passed, slowest {}{memory} ({limits})\n",
                title.green(),
                units::seconds(self.slowest_seconds)
            );
        };
        if self.verdict == Verdict::CompileError {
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
        if !failure.explanation.is_empty() {
            section("Why", &(failure.explanation.trim_end().to_owned() + "\n"));
        }
        if let Some(mistake) = &failure.likely_mistake {
            section("Likely mistake", &format!("    {mistake}\n"));
        }
        if let Some(path) = &failure.saved {
            text += &format!("\nSaved as {}\n", path.display());
        }
        text
    }
}
