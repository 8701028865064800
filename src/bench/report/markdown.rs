use crate::bench::compare::Comparison;
use crate::bench::record::Record;
use crate::bench::table::Table;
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

pub fn report(record: &Record) -> String {
    let mut text = format!("# tiltbench\n\n{}\n\n", escaped(&record.setting().join("; ")));
    text.extend(record.score_line().map(|score| format!("**{}**\n\n", escaped(&score))));
    text.extend(record.tables(true).iter().map(table));
    text.extend(record.mistakes().iter().map(|(name, mistake)| verbatim(&mistake.report(name))));
    text += &warnings(&record.warnings());
    text + &format!("{}\n\n{}\n", record.signature_line(), escaped(&record.conclusion()))
}

/// The verdict comes first, for a comment on a pull request.
pub fn comparison(comparison: &Comparison) -> String {
    let tables: String = comparison.tables().iter().map(table).collect();
    let text = format!(
        "**{}**\n\n{}{tables}",
        escaped(&comparison.conclusion()),
        warnings(&comparison.warnings)
    );
    format!("{}\n", text.trim_end())
}
