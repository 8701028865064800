//! A source file, and just enough reading of it to tell code from comments and strings.

use crate::system::failure::{Failure, Outcome};
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 16 << 20;

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    /// In UTF-8 if the file has a byte order mark, and else as they are.
    pub bytes: Vec<u8>,
    /// Whether the bytes are those of the file.
    pub is_verbatim: bool,
    /// What starts a comment that runs to the end of its line.
    pub line_comment: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragment {
    Code,
    Comment,
    /// A string or a character, with its quotes.
    Literal,
}

impl Source {
    pub fn read(path: &Path, line_comment: &'static str) -> Outcome<Self> {
        let unreadable = |error| Failure::file("read", path, error);
        let mut raw = Vec::new();
        let file = std::fs::File::open(path).map_err(unreadable)?;
        file.take(MAX_BYTES + 1).read_to_end(&mut raw).map_err(unreadable)?;
        if raw.len() as u64 > MAX_BYTES {
            return Err(Failure::file("read", path, "a source may have at most 16 MiB"));
        }
        let mut bytes = Vec::new();
        tiltbench_engine::input::decoded(&raw[..]).read_to_end(&mut bytes).map_err(unreadable)?;
        // With a folder in front, no file's name reads as a flag.
        let is_like_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
        let path = if is_like_flag { Path::new(".").join(path) } else { path.to_owned() };
        Ok(Self { path, is_verbatim: bytes == raw, bytes, line_comment })
    }

    pub fn rewritten(&self, text: String) -> Self {
        Self { bytes: text.into_bytes(), is_verbatim: false, ..self.clone() }
    }

    pub fn is_utf8(&self) -> bool {
        str::from_utf8(&self.bytes).is_ok()
    }

    /// What is not UTF-8 is read as Latin-1, which takes any bytes.
    pub fn text(&self) -> String {
        let as_latin_1 = |_| self.bytes.iter().copied().map(char::from).collect();
        String::from_utf8(self.bytes.clone()).unwrap_or_else(as_latin_1)
    }

    /// The whole text, in order.
    pub fn fragments(&self) -> Vec<(Fragment, String)> {
        let text = self.text();
        let mut rest = text.as_str();
        let mut fragments: Vec<(Fragment, String)> = Vec::new();
        while let Some(first) = rest.chars().next() {
            let (fragment, length) = self.next_fragment(rest, first);
            match fragments.last_mut() {
                Some((Fragment::Code, code)) if fragment == Fragment::Code => code.push(first),
                _ => fragments.push((fragment, rest[..length].to_owned())),
            }
            rest = &rest[length..];
        }
        fragments
    }

    /// The names in its code, which leaves out comments and strings.
    fn names(&self) -> Vec<String> {
        let code = self.fragments().into_iter().filter(|(fragment, _)| *fragment == Fragment::Code);
        let code: String = code.map(|(_, code)| code + " ").collect();
        let names = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
    }

    /// For C and C++: `#pragma omp`, `<omp.h>`, or a call of its library.
    pub fn uses_openmp(&self) -> bool {
        self.names().windows(2).any(|pair| match [&*pair[0], &*pair[1]] {
            ["pragma" | "include", "omp"] => true,
            [name, _] => name.starts_with("omp_get_") || name.starts_with("omp_set_"),
        })
    }

    /// For C and C++. A name that only looks like one of these costs a needless flag.
    pub fn uses_threads(&self) -> bool {
        const STARTERS: [&str; 5] = ["thread", "jthread", "async", "pthread_create", "thrd_create"];
        self.names().iter().any(|name| STARTERS.contains(&name.as_str()))
    }

    fn next_fragment(&self, text: &str, first: char) -> (Fragment, usize) {
        let past = |start: usize, end: &str| {
            text[start..].find(end).map_or(text.len(), |at| start + at + end.len())
        };
        if text.starts_with(self.line_comment) {
            (Fragment::Comment, past(0, "\n"))
        } else if self.line_comment == "//" && text.starts_with("/*") {
            (Fragment::Comment, past(2, "*/"))
        } else if text.starts_with("\"\"\"") || text.starts_with("'''") {
            (Fragment::Literal, past(3, &text[..3]))
        } else if let Some(length) = literal_length(text, first) {
            (Fragment::Literal, length)
        } else {
            (Fragment::Code, first.len_utf8())
        }
    }
}

/// A quote that its line does not close is no literal, but a lifetime or a digit separator.
fn literal_length(text: &str, quote: char) -> Option<usize> {
    if !"\"'`".contains(quote) {
        return None;
    }
    let mut letters = text.char_indices().skip(1);
    loop {
        match letters.next()? {
            (_, '\n') => return None,
            (_, '\\') => drop(letters.next()),
            (at, letter) if letter == quote => return Some(at + 1),
            _ => {}
        }
    }
}

#[cfg(test)]
impl Source {
    pub fn of_text(name: &str, text: &str) -> Self {
        let line_comment = if name.ends_with(".py") { "#" } else { "//" };
        Self { path: name.into(), bytes: text.into(), is_verbatim: true, line_comment }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_source_with_a_mark_is_decoded() {
        let text = "// 구슬\n";
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        let marked = [
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            units().flat_map(u16::to_le_bytes).collect(),
            units().flat_map(u16::to_be_bytes).collect(),
        ];
        let file = tempfile::NamedTempFile::new().unwrap();
        let read = |bytes: &[u8]| {
            std::fs::write(file.path(), bytes).unwrap();
            let source = Source::read(file.path(), "//").unwrap();
            (source.bytes, source.is_verbatim)
        };
        marked.iter().for_each(|bytes| assert_eq!(read(bytes), (text.into(), false)));
        assert_eq!(read(b"// \xb1\xb8\n"), (b"// \xb1\xb8\n".into(), true));
    }

    #[test]
    fn openmp_and_threads_count_only_in_code() {
        let uses = |text| {
            let source = Source::of_text("a.cpp", text);
            [source.uses_openmp(), source.uses_threads()]
        };
        for text in ["# pragma  omp parallel", "#include<omp.h>", "n = omp_get_max_threads(); x"] {
            assert_eq!(uses(text), [true, false], "{text}");
        }
        assert_eq!(uses("std::vector<std::thread> all;"), [false, true]);
        assert_eq!(uses("// #pragma omp\nint comp, omp; puts(\"thread\");"), [false, false]);
    }

    #[test]
    fn literals_are_told_from_comments_and_code() {
        let literals = |name, text| {
            let fragments = Source::of_text(name, text).fragments();
            assert_eq!(fragments.iter().map(|(_, text)| text.as_str()).collect::<String>(), text);
            let literals =
                fragments.into_iter().filter(|(fragment, _)| *fragment == Fragment::Literal);
            literals.map(|(_, text)| text).collect::<Vec<_>>()
        };
        assert_eq!(literals("a.rs", "&'a /* \"x\" */\n\"//\\\"\" // 'y'"), ["\"//\\\"\""]);
        assert_eq!(literals("a.py", "a // 2; '#' # 'b'\n'''c\n'''"), ["'#'", "'''c\n'''"]);
    }
}
