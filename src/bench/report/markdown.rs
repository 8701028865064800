use super::tables::Table;
use crate::bench::record::Record;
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
        format!("## {}\n\n", escaped(&table.title))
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

pub fn report(record: &Record) -> String {
    let setting = escaped(&record.setting().join("; "));
    let tables: String = record.tables().map(|it| table(&it)).collect();
    let warnings: String = record
        .warnings()
        .iter()
        .map(|warning| format!("Warning: {}\n\n", escaped(warning)))
        .collect();
    format!(
        "# tiltbench\n\n{setting}\n\n{tables}{warnings}{}\n\n{}\n",
        record.signature_line(),
        escaped(&record.conclusion())
    )
}
