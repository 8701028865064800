use crate::bench::compare::Comparison;
use crate::bench::record::Record;
use crate::bench::report::table::Table;
use crate::text::printable;

/// Text with nothing left in it that Markdown, or HTML within it, would act on.
///
/// GitHub makes links of mentions, issues, commits and addresses after it has parsed the Markdown,
/// when the backslashes are gone. It leaves code alone, so such words become code.
fn escaped(text: &str) -> String {
    // These would end a table's cell or the code, and no such link holds them.
    let ends_word = |it: char| it.is_whitespace() || ['|', '`', '\\'].contains(&it);
    let piece = |piece: &str| {
        let word = piece.trim_end_matches(ends_word);
        let end = with_backslashes(&piece[word.len()..]);
        if may_become_a_link(word) {
            format!("`{word}`{end}")
        } else {
            with_backslashes(word) + &end
        }
    };
    printable(text).split_inclusive(ends_word).map(piece).collect()
}

/// Or an emoji, which stands between two colons.
fn may_become_a_link(word: &str) -> bool {
    const SHORTEST_COMMIT: usize = 7;
    let word = word.to_lowercase();
    ["@", "#", "gh-", "://", "www."].iter().any(|mark| word.contains(mark))
        || word.matches(':').count() > 1
        || word.split(|it: char| !it.is_ascii_hexdigit()).any(|run| run.len() >= SHORTEST_COMMIT)
}

fn with_backslashes(text: &str) -> String {
    let escape = |character: char| match character {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\n' => " ".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '!' | '~' | '$' => {
            format!("\\{character}")
        }
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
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
    let opening = record.disturbance().into_iter().chain([record.header().join("; ")]);
    let mut text = format!("# tiltbench\n\n{}", paragraphs(opening));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_github_would_link_becomes_code() {
        assert_eq!(
            escaped("by @kim, fixes #12 and GH-3 at 1a2b3c4 :tada: www.a.example"),
            "by `@kim,` fixes `#12` and `GH-3` at `1a2b3c4` `:tada:` `www.a.example`"
        );
        assert_eq!(escaped("`@a`|<b>#1\n*x*"), r"\``@a`\`\|`<b>#1` \*x\*");
    }
}
