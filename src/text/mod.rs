//! Numbers, JSON and other people's words, made fit to show.

pub mod units;

pub fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("our types have string keys") + "\n"
}

/// Someone else's text, with nothing left in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}
