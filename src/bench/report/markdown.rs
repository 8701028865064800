use crate::bench::compare::Comparison;
use crate::bench::record::Record;
use crate::bench::report::table::Table;
use crate::text::printable;

/// Text with nothing left in it that Markdown, or HTML within it, would act on.
fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\n' => " ".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '!' | '~' | '$' | '@' => {
            format!("\\{character}")
        }
        _ => character.to_string(),
    };
    printable(text)
        .chars()
        .map(escape)
        .collect::<String>()
        .replace("://", "\\://")
        .replace("www.", "www\\.")
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut text = if table.title.is_empty() {
        String::new()
    } else {
        format!("### {}\n\n", escaped(&table.title))
    };
    text += &line(table.headings.iter().map(|heading| escaped(heading)).collect());
    text += &line(
        (0..table.headings.len())
            .map(|column| if column == 0 { ":--" } else { "--:" }.into())
            .collect(),
    );
    text.extend(table.rows.iter().map(|row| line(row.iter().map(|cell| escaped(cell)).collect())));
    text + "\n"
        + &table.notes.iter().map(|note| format!("Note: {}\n\n", escaped(note))).collect::<String>()
}

fn warnings(warnings: &[String]) -> String {
    warnings.iter().map(|warning| format!("Warning: {}\n\n", escaped(warning))).collect()
}

/// Indented lines are code, whatever is in them.
fn verbatim(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect::<String>() + "\n"
}

fn paragraphs(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().map(|text| format!("{}\n\n", escaped(&text))).collect()
}

pub fn report(record: &Record, detailed: bool) -> String {
    let mut text = format!("# tiltbench\n\n{}", paragraphs([record.header().join("; ")]));
    if let Some([score, meaning]) = record.score_lines() {
        text += &format!("**{}**\n\n{}", escaped(&score), paragraphs([meaning]));
    }
    text.extend(record.leading_tables().iter().chain(&record.further_tables(detailed)).map(table));
    text.extend(record.wrong_answers().iter().map(|report| verbatim(report)));
    text += &warnings(&record.warnings());
    text += &paragraphs(record.signature_line().into_iter().chain(record.conclusion()));
    format!("{}\n", text.trim_end())
}

/// The score and the verdict come first, for a comment on a pull request.
pub fn comparison(comparison: &Comparison) -> String {
    let headlines = comparison.score_changes().into_iter().chain([comparison.conclusion()]);
    let mut text: String = headlines.map(|line| format!("**{}**\n\n", escaped(&line))).collect();
    text += &warnings(&comparison.warnings);
    text.extend(comparison.tables().iter().map(table));
    format!("{}\n", text.trim_end())
}
