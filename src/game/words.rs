//! How saved files spell choices.

use super::workload::{Class, Task};
use crate::{Budget, Engine, Kernel, Split};

/// A choice with a word for each value. The words are written out, so that renaming a value in the
/// code cannot change a file's format. A released word never changes.
pub trait Word: clap::ValueEnum + Copy + PartialEq + 'static {
    const WORDS: &[(Self, &str)];

    fn word(&self) -> String {
        Self::WORDS.iter().find(|(value, _)| value == self).expect("each has a word").1.to_owned()
    }

    fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.iter().find(|&&(_, its)| its == word).map(|&(value, _)| value)
    }
}

macro_rules! words {
    ($choice:ty: $($value:ident $word:literal),* $(,)?) => {
        impl $crate::game::Word for $choice {
            const WORDS: &[(Self, &str)] = &[$((Self::$value, $word)),*];
        }
    };
}
pub(crate) use words;

words!(Budget: Memory "memory", Time "time", Interrupt "interrupt");
words!(Engine: Fast "fast", Plain "plain", Naive "naive");
words!(Kernel: Auto "auto", Scalar "scalar");
words!(Split: Auto "auto", Boards "boards", Branches "branches", Root "root");
words!(Class: Small "small", Medium "medium", Large "large", Huge "huge");
words!(Task: Solve "solve", Count "count");

/// For `#[serde(with = "by_word")]`.
pub mod by_word {
    use super::Word;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<T: Word, S: Serializer>(value: &T, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&value.word())
    }

    pub fn deserialize<'a, T: Word, D: Deserializer<'a>>(input: D) -> Result<T, D::Error> {
        let word = String::deserialize(input)?;
        T::from_word(&word).ok_or_else(|| Error::custom(format_args!("unknown setting `{word}`")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explore::Hunt;
    use crate::game::Game;
    use crate::{marble, tiles};

    fn assert_spelt_as_the_flag<T: Word>() {
        for value in T::value_variants() {
            assert_eq!(value.word(), value.to_possible_value().unwrap().get_name());
        }
    }

    /// Reports turn saved words into commands.
    #[test]
    fn every_value_has_the_word_that_the_command_line_takes() {
        assert_spelt_as_the_flag::<Budget>();
        assert_spelt_as_the_flag::<Engine>();
        assert_spelt_as_the_flag::<Kernel>();
        assert_spelt_as_the_flag::<Split>();
        assert_spelt_as_the_flag::<Class>();
        assert_spelt_as_the_flag::<Task>();
        assert_spelt_as_the_flag::<<tiles::Board as Game>::Profile>();
        assert_spelt_as_the_flag::<<tiles::Board as Hunt>::Objective>();
        assert_spelt_as_the_flag::<<marble::Board as Game>::Profile>();
        assert_spelt_as_the_flag::<<marble::Board as Hunt>::Objective>();
    }
}
