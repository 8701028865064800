//! Undoes what copying and saving did to a line.

pub const OPENERS: [char; 3] = ['[', '{', '('];
pub const CLOSERS: [char; 3] = [']', '}', ')'];
pub const QUOTES: [char; 2] = ['"', '\''];

/// What lists, spreadsheets and source code put between and around cells.
pub fn is_separator(character: char) -> bool {
    matches!(character, ' ' | '\t' | ',' | ';' | '|' | '"' | '\'' | '`')
        || matches!(character, '[' | '{' | '(' | ']' | '}' | ')')
}

/// What stands for a NUL byte in a line.
pub const NUL: char = '␀';

/// The line as an editor shows it.
pub fn visible(bytes: &[u8]) -> String {
    // Files get padded with NULs, and DOS ends them with Ctrl-Z.
    let is_text = |byte: &u8| !matches!(byte, 0 | 0x1a);
    let bytes = &bytes[..bytes.iter().rposition(is_text).map_or(0, |last| last + 1)];
    let bytes = &bytes[bytes.iter().position(is_text).unwrap_or(0)..];
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\0' => text.push(NUL),
                '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {}
                ' '..='~' | '\t' => text.push(character),
                // Editors "correct" three dots to this.
                '…' => text.push_str("..."),
                _ if character.is_whitespace() => text.push(' '),
                _ if character.is_control() => text.push(char::REPLACEMENT_CHARACTER),
                _ => text.push(character),
            }
        }
        if !chunk.invalid().is_empty() {
            text.push(char::REPLACEMENT_CHARACTER);
        }
    }
    text
}

pub fn to_ascii(character: char) -> char {
    match character {
        _ if character.is_ascii() => character,
        // The full-width forms of East Asian keyboards.
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        '‘' | '’' | '“' | '”' => '"',
        '−' | '–' => '-',
        // Tables are drawn with these.
        '│' | '┃' | '║' => '|',
        '─' | '━' | '═' => '-',
        '┌'..='╋' | '╒'..='╰' => '+',
        _ => '?',
    }
}

/// Blanks the marks that start a comment or a quotation, and returns them.
pub fn blank_comment(plain: &mut String, is_comment: fn(&str) -> bool) -> String {
    if let Some(before) = plain.trim_end().strip_suffix("*/") {
        plain.truncate(before.len());
    }
    let mut rest = plain.trim_start_matches([' ', '\t', '/', '*', '>', '%', '!']);
    rest = rest.strip_prefix("-- ").unwrap_or(rest);
    if rest.starts_with('#') && is_comment(rest) {
        rest = rest.trim_start_matches('#');
    }
    let marks = &plain[..plain.len() - rest.len()];
    // `/*`, ` *` and `//` are one kind of prefix.
    let prefix = marks.replace([' ', '\t'], "").replace('*', "/").replace("//", "/");
    *plain = marks.replace(|mark| mark != '\t', " ") + rest;
    prefix
}

/// Blanks a table's rule, and the code around a list, as in `b = array([[2, 2]], dtype=int)`.
pub fn blank_code(plain: &mut String) {
    let is_ruled = plain.contains(['|', '+']) && plain.bytes().all(|it| b"|+-: ".contains(&it));
    if is_ruled && ["--", "|-", ":-"].iter().any(|dashes| plain.contains(dashes)) {
        plain.clear();
    }
    let next_mark = |at: usize| plain[at + 1..].trim_start();
    let opens = |&(at, opener): &(usize, &str)| match next_mark(at).strip_prefix(QUOTES) {
        Some(string) => !string.starts_with(char::is_alphabetic),
        None => next_mark(at).starts_with(opener),
    };
    let start = plain.match_indices(OPENERS).find(opens).map_or(0, |(at, _)| at);
    if plain[..start].contains(char::is_alphabetic) || plain[..start].contains('?') {
        plain.replace_range(..start, &" ".repeat(start));
    }
    let closes = |&(at, closer): &(usize, &str)| {
        plain[..at].trim_end().ends_with(closer) || plain[..at].ends_with(QUOTES)
    };
    if let Some((end, _)) = plain.rmatch_indices(CLOSERS).find(closes)
        && !plain[end..].contains(OPENERS)
    {
        plain.truncate(end + 1);
    }
}

/// Whether each field has a word, if the line is delimiters with a word or none between them.
pub fn fields(plain: &str) -> Vec<bool> {
    let delimiter = ['|', ';', ',', '\t'].into_iter().find(|&mark| plain.contains(mark));
    let Some(delimiter) = delimiter.filter(|_| !plain.contains(OPENERS)) else { return Vec::new() };
    let in_bars = plain.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
    let fields = in_bars.unwrap_or(plain).split(delimiter).map(|it| it.trim_matches(is_separator));
    let filled = |field: &str| (!field.contains(is_separator)).then_some(!field.is_empty());
    fields.map(filled).collect::<Option<_>>().unwrap_or_default()
}
