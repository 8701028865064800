//! Numbers, JSON and other people's words, made fit to show.

pub mod units;

pub fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("our types have string keys") + "\n"
}

/// Someone else's text, with nothing left in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}

/// Text with nothing left in it that HTML or SVG would act on.
pub fn escaped_markup(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// FNV-1a, which unlike the tables' hash is the same everywhere.
pub fn checksum(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!(
        "{:016x}",
        parts
            .into_iter()
            .fold(0xcbf2_9ce4_8422_2325, |hash, part| part.as_ref().iter().fold(hash, step))
    )
}
