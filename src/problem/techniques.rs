//! The settings of a search that saved results record.

use super::definition::Described;
use super::named::{Choice, Named, by_word};
use crate::system::failure::{Outcome, refuse};
use crate::{Depth, Engine, Kernel, Options, Split};
use serde::{Deserialize, Serialize};

impl Named for Split {
    const CHOICES: &[Choice<Self>] = &[
        Choice::new(Self::Auto, "auto", "Whole boards while there are enough, then branches"),
        Choice::new(Self::Boards, "boards", "Each thread takes whole boards"),
        Choice::new(Self::Branches, "branches", "The threads share one board's move branches"),
        Choice::new(Self::Root, "root", "A task for each first move, and no finer split"),
    ];
}

impl Named for Engine {
    const CHOICES: &[Choice<Self>] = &[
        Choice::new(Self::Fast, "fast", "Every technique that is left on"),
        Choice::new(Self::Naive, "naive", "Every move sequence, cell by cell"),
    ];
}

impl Named for Kernel {
    const CHOICES: &[Choice<Self>] = &[
        Choice::new(Self::Auto, "auto", "The best vector instructions of this processor"),
        Choice::new(Self::Scalar, "scalar", "One cell at a time"),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Techniques {
    #[serde(with = "by_word")]
    pub engine: Engine,
    pub no_memo: bool,
    pub no_prune: bool,
    #[serde(with = "by_word")]
    pub kernel: Kernel,
    /// In bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table_size: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_slide_tables: bool,
}

impl Techniques {
    /// All of them, as a search has by default.
    pub const ALL: Self = Self {
        engine: Engine::Fast,
        no_memo: false,
        no_prune: false,
        kernel: Kernel::Auto,
        table_size: None,
        no_slide_tables: false,
    };

    pub fn apply(self, mut options: Options) -> Options {
        options.table_size = self.table_size.map(|bytes| bytes.try_into().unwrap_or(usize::MAX));
        options.slide_tables = !self.no_slide_tables;
        options.engine(self.engine).memo(!self.no_memo).prune(!self.no_prune).kernel(self.kernel)
    }

    /// Refuses a search that could never end, before any input is read.
    pub fn require_end<B: Described>(self, depth: Depth) -> Outcome {
        let setting = match self.engine {
            _ if depth != Depth::Unlimited => return Ok(()),
            Engine::Naive => "--engine naive",
            Engine::Fast if self.no_memo && B::TABLE_IS_OPTIONAL => "--no-memo",
            Engine::Fast => return Ok(()),
        };
        refuse(format_args!(
            "{setting} with an unlimited depth would never end\n  help: give --depth N"
        ))
    }

    /// The vector instructions in use, for reports.
    pub fn kernel_name(self) -> &'static str {
        if self.engine == Engine::Naive { "naive" } else { self.kernel.name() }
    }
}
