//! One way to run a workload, and its names.

use crate::Split;
use crate::game::{Word, by_word, saved_techniques};
use crate::text::units;
use serde::{Deserialize, Serialize};
use tiltbench_engine::search::Techniques;

/// Why a variant runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Naive,
    /// The fast engine with some techniques left out.
    Ablation,
    /// The engine under test.
    Engine,
    /// Independent copies of the whole workload, one for each thread.
    Ceiling,
    /// This program, as a process for each board.
    OwnProcess,
    /// Another program, as a process for each board.
    OtherProcess,
    /// One start of either of those, on the smallest board.
    StartUp,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Variant {
    /// What `compare` pairs rows by. It says what was asked for; [`Measurement::label`] says what ran.
    pub name: String,
    pub role: Role,
    pub threads: usize,
    #[serde(with = "by_word")]
    pub split: Split,
    #[serde(with = "saved_techniques")]
    pub techniques: Techniques,
    /// The name of the search that runs. Another program has none.
    pub search: Option<String>,
    /// That search would do the same with the other setting of memoization, or any size of table.
    #[serde(default)]
    pub ignores_memo: bool,
    pub command: Option<Vec<String>>,
    /// A short name for the command, which its rows share.
    pub program: Option<String>,
    /// In an ablation, what it adds to the variant before it.
    pub step: Option<String>,
}

impl Variant {
    /// On one thread of this process.
    pub fn new(name: &str, role: Role, techniques: Techniques) -> Self {
        Self {
            name: name.into(),
            role,
            threads: 1,
            split: Split::Auto,
            techniques,
            search: None,
            ignores_memo: false,
            command: None,
            program: None,
            step: None,
        }
    }

    /// How many times it runs side by side.
    pub fn copies(&self) -> usize {
        if self.role == Role::Ceiling { self.threads } else { 1 }
    }

    /// Whether it is the row on one thread that `other`'s speed-up is taken over.
    pub fn is_sequential_of(&self, other: &Self) -> bool {
        let is_alike = match other.role {
            Role::OwnProcess | Role::OtherProcess => {
                self.role == other.role && self.program == other.program
            }
            Role::StartUp => false,
            Role::Naive => self.role == Role::Engine,
            Role::Engine | Role::Ceiling | Role::Ablation => {
                let Techniques { memo, table_size, .. } = self.techniques;
                let apart_from_memo = Techniques { memo, table_size, ..other.techniques };
                let theirs = if self.ignores_memo { apart_from_memo } else { other.techniques };
                self.role == Role::Engine && self.techniques == theirs
            }
        };
        self.threads == 1 && is_alike
    }

    /// What follows a program's name if it has a row for each number of threads.
    pub fn threads_suffix(&self) -> String {
        format!(", {}", units::counted(self.threads as u64, "thread"))
    }

    /// Its name, with a program's shortened.
    pub fn short_name(&self) -> String {
        let suffix = Some(self.threads_suffix()).filter(|suffix| self.name.ends_with(suffix));
        let short = self.program.as_ref().map(|it| format!("{it}{}", suffix.unwrap_or_default()));
        short.unwrap_or(self.name.clone())
    }

    /// Its split and its table's size, unless they are the usual ones, each after a comma.
    pub fn suffix(&self, with_memo: bool) -> String {
        let split = (self.split != Split::Auto).then(|| format!(", {}", self.split.word()));
        let table =
            self.techniques.table_size.map(|size| format!(", {} table", units::bytes(size)));
        let memo = (with_memo && !self.techniques.memo).then(|| ", no memo".into());
        split.into_iter().chain(table).chain(memo).collect()
    }
}
