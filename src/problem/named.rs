//! Settings that are one of a few words, on the command line and in saved results.

pub struct Choice<T> {
    pub value: T,
    pub word: &'static str,
    pub help: &'static str,
}

impl<T> Choice<T> {
    pub const fn new(value: T, word: &'static str, help: &'static str) -> Self {
        Self { value, word, help }
    }
}

pub trait Named: Copy + PartialEq + Send + Sync + 'static {
    /// Every value; the first is the default. A released word never changes.
    const CHOICES: &[Choice<Self>];

    fn word(self) -> &'static str {
        let choice = Self::CHOICES.iter().find(|choice| choice.value == self);
        choice.expect("every value is listed").word
    }

    fn from_word(word: &str) -> Option<Self> {
        Self::CHOICES.iter().find(|choice| choice.word == word).map(|choice| choice.value)
    }
}

/// For `#[serde(with = "by_word")]`.
pub mod by_word {
    use super::Named;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<T: Named, S: Serializer>(value: &T, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(value.word())
    }

    pub fn deserialize<'a, T: Named, D: Deserializer<'a>>(input: D) -> Result<T, D::Error> {
        let word = String::deserialize(input)?;
        T::from_word(&word).ok_or_else(|| Error::custom(format_args!("unknown setting `{word}`")))
    }
}
