//! The PUZZLE names of the command line.

use crate::flags::values::Size;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;
use tiltbench::{Depth, Solution};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum Name {
    /// 2048 without spawns: the largest tile; depth 5
    #[value(name = "2048")]
    #[serde(rename = "2048")]
    Tiles,
    /// Marble escape: the fewest tilts, or -1; depth 10
    #[value(name = "marble")]
    #[serde(rename = "marble")]
    Marble,
    /// 2048 in 5 moves
    #[value(name = "12100")]
    #[serde(rename = "12100")]
    TilesEasy,
    /// 2048 in 10 moves
    #[value(name = "12094")]
    #[serde(rename = "12094")]
    TilesHard,
    /// Marble: 1 if there is a way within 10 tilts, else 0
    #[value(name = "13459")]
    #[serde(rename = "13459")]
    MarblePossible,
    /// Marble: the fewest tilts up to 10, or -1
    #[value(name = "13460")]
    #[serde(rename = "13460")]
    MarbleFewest,
    /// Marble: the fewest tilts up to 10 and the moves, or -1
    #[value(name = "15644")]
    #[serde(rename = "15644")]
    MarbleMoves,
    /// Marble: the fewest tilts with no limit, or -1
    #[value(name = "15653")]
    #[serde(rename = "15653")]
    MarbleUnlimited,
}

impl Name {
    pub fn is_tiles(self) -> bool {
        matches!(self, Self::Tiles | Self::TilesEasy | Self::TilesHard)
    }

    /// Whether it is one of the judge's problems, with their input limits.
    pub fn is_problem(self) -> bool {
        !matches!(self, Self::Tiles | Self::Marble)
    }

    pub fn depth(self) -> Depth {
        match self {
            Self::Tiles | Self::TilesEasy => Depth::Moves(5),
            Self::MarbleUnlimited => Depth::Unlimited,
            _ => Depth::Moves(10),
        }
    }

    /// The largest board of the problems, which is also the default.
    pub fn largest_size(self) -> Size {
        Size::square(if self.is_tiles() { 20 } else { 10 })
    }

    pub fn prints_moves(self) -> bool {
        self == Self::MarbleMoves
    }

    pub fn time_limit(self) -> Duration {
        Duration::from_secs(if self.is_tiles() { 1 } else { 2 })
    }

    /// The number that is printed for an answer.
    #[inline]
    pub fn number(self, answer: Option<u64>) -> i64 {
        match self {
            Self::MarblePossible => answer.is_some().into(),
            _ => answer.map_or(-1, |answer| answer as i64),
        }
    }

    /// Appends the number, and a line of moves if the solution has them.
    #[inline]
    pub fn write(self, solution: &Solution, out: &mut String) {
        out.push_str(itoa::Buffer::new().format(self.number(solution.answer)));
        out.push('\n');
        if let Some(moves) = &solution.moves {
            out.extend(moves.iter().map(|way| way.letter()));
            out.push('\n');
        }
    }

    /// For arguments that take only the judge's problems.
    pub fn problem_parser() -> impl clap::builder::TypedValueParser<Value = Self> {
        use clap::builder::{PossibleValuesParser, TypedValueParser};
        let problems = Self::value_variants().iter().filter(|name| name.is_problem());
        PossibleValuesParser::new(problems.filter_map(Self::to_possible_value))
            .try_map(|name| Self::from_str(&name, false))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&value_name(self))
    }
}

/// How the command line spells a value.
pub fn value_name(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
