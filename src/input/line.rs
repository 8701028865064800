//! One line, with what copying and saving did to it undone.

use super::ReadError;

/// What lists, spreadsheets and source code put between and around cells.
const SEPARATORS: &[u8] = b",;|[]{}()\"'`";
/// What starts a comment or a quotation. `#` does too, but it is also a wall.
const PREFIXES: &[u8] = b"/*>%!";
/// Stands for any character that no board has.
const FOREIGN: char = '?';

pub struct Line {
    pub number: u64,
    /// The line as the user sees it.
    text: String,
    /// One ASCII byte for each character of `text`, with separators and prefixes blanked.
    plain: String,
    /// The comment prefix that was blanked.
    pub prefix: String,
    has_double_tab: bool,
}

/// A run of characters between separators.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub column: usize,
}

impl Token<'_> {
    /// Digits, perhaps after a minus sign.
    pub fn is_integer(&self) -> bool {
        let digits = self.text.strip_prefix('-').unwrap_or(self.text);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// Its value if it is digits alone, or the largest number if that overflows.
    pub fn natural(&self) -> Option<u64> {
        (self.is_integer() && !self.text.starts_with('-'))
            .then(|| self.text.parse().unwrap_or(u64::MAX))
    }

    pub fn size(&self) -> Option<usize> {
        self.natural().map(|value| usize::try_from(value).unwrap_or(usize::MAX))
    }
}

impl Line {
    pub fn new(number: u64, bytes: &[u8]) -> Self {
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            for character in chunk.valid().chars() {
                match character {
                    '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{1a}' => {}
                    // Editors "correct" three floor cells to this.
                    '…' => text.push_str("..."),
                    _ if character.is_whitespace() => text.push(' '),
                    _ if character.is_control() => text.push(char::REPLACEMENT_CHARACTER),
                    _ => text.push(character),
                }
            }
            match chunk.invalid() {
                [] => {}
                // The no-break space of Latin-1, and the halves of the wide space of CP949.
                [0xa0 | 0xa1] => text.push(' '),
                _ => text.push(char::REPLACEMENT_CHARACTER),
            }
        }
        let mut plain: String = text.chars().map(to_ascii).collect();
        if let Some(before) = plain.trim_end().strip_suffix("*/") {
            plain.truncate(before.len());
        }
        let in_prefix = |byte: &u8| *byte == b' ' || PREFIXES.contains(byte);
        let mut length = plain.bytes().take_while(in_prefix).count();
        length += if plain[length..].starts_with("-- ") { 2 } else { 0 };
        let prefix = plain[..length].replace([' ', '/', '*'], "")
            + if plain[..length].contains(['/', '*']) { "/" } else { "" };
        plain.replace_range(..length, &" ".repeat(length));
        let has_double_tab = bytes.trim_ascii().windows(2).any(|pair| pair == b"\t\t");
        Self { number, text, plain, prefix, has_double_tab }
    }

    /// A line with only a comment prefix or separators counts as blank; a code fence does not.
    pub fn is_blank(&self) -> bool {
        matches!(self.plain.trim(), "" | "#") && !self.text.contains("```")
    }

    pub fn tokens(&self) -> impl Iterator<Item = Token<'_>> + Clone {
        let column = |text: &str| text.as_ptr().addr() - self.plain.as_ptr().addr();
        self.plain.split_ascii_whitespace().map(move |text| Token { text, column: column(text) })
    }

    /// The tokens after a `#` that starts a comment, and whether there is one.
    pub fn uncommented(&self) -> (impl Iterator<Item = Token<'_>> + Clone, bool) {
        let body = self.plain.trim_start();
        let start = self.plain.len() - body.trim_start_matches('#').len();
        let trim = move |token: Token<'_>| start.saturating_sub(token.column).min(token.text.len());
        let trimmed = self.tokens().map(move |token| Token {
            text: &token.text[trim(token)..],
            column: token.column + trim(token),
        });
        (trimmed.filter(|token| !token.text.is_empty()), body.starts_with('#'))
    }

    /// `(1)`, `2)` and `[3]` number an example, or the answer after them; they are no size.
    pub fn is_label(&self) -> bool {
        let Some(first) = self.tokens().next() else { return false };
        let closed =
            matches!(self.text.chars().nth(first.column + first.text.len()), Some(')' | ']'));
        closed && self.tokens().count() <= 2 && !self.text.contains("]]")
    }

    /// Whether the tokens from this one on are a remark on those before, as in `3 // size`.
    pub fn has_remark_at(&self, token: usize) -> bool {
        self.uncommented().0.nth(token).is_some_and(|token| token.text.starts_with(['/', '<', '#']))
    }

    /// The side of a square of lists, such as `[[2, 4], [0, 8]]`.
    pub fn nested_side(&self) -> Option<usize> {
        let numbers = |list: &str| {
            list.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty()).count()
        };
        let mut lists = self.text.split([']', '}']).map(numbers).filter(|&count| count > 0);
        let side = lists.clone().count();
        (side > 1 && lists.all(|count| count == side)).then_some(side)
    }

    /// Whether it has a field with nothing in it, as a spreadsheet saves an empty cell.
    pub fn has_empty_field(&self) -> bool {
        let fields = self.text().trim_end_matches([',', ';', ' ']).split([',', ';']);
        self.has_double_tab
            || fields.clone().count() > 1 && fields.map(str::trim).any(str::is_empty)
    }

    pub fn text(&self) -> &str {
        self.text.trim()
    }

    /// The text of a token as it was written.
    pub fn quote(&self, token: Token) -> String {
        self.text.chars().skip(token.column).take(token.text.len().min(24)).collect()
    }

    pub fn error(&self, column: usize, cause: impl Into<String>, mend: &'static str) -> ReadError {
        ReadError::new(self.number, cause, mend).within(&self.text, column)
    }

    pub fn error_at_start(&self, cause: impl Into<String>, mend: &'static str) -> ReadError {
        self.error(self.tokens().next().map_or(0, |token| token.column), cause, mend)
    }

    pub fn end_column(&self) -> usize {
        self.plain.trim_end().len()
    }
}

fn to_ascii(character: char) -> char {
    let ascii = match character {
        // The full-width forms of East Asian keyboards.
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        '‘' | '’' | '“' | '”' => '"',
        '−' | '–' => '-',
        _ if character.is_ascii() => character,
        _ => FOREIGN,
    };
    if SEPARATORS.contains(&(ascii as u8)) { ' ' } else { ascii }
}
