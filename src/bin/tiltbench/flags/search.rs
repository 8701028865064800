//! The flags of every command that searches.

use super::values;
use crate::failure::{Outcome, refuse};
use crate::platform;
use crate::problem::Name;
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tiltbench::{Depth, Engine, Kernel, Options, Split};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SplitFlag {
    /// Whole boards while there are enough, then branches
    Auto,
    /// Each thread takes whole boards
    Boards,
    /// The threads share one board's move branches
    Branches,
}

impl From<SplitFlag> for Split {
    fn from(flag: SplitFlag) -> Self {
        match flag {
            SplitFlag::Auto => Self::Auto,
            SplitFlag::Boards => Self::Boards,
            SplitFlag::Branches => Self::Branches,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EngineFlag {
    Fast,
    /// Every move sequence, cell by cell
    Naive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KernelFlag {
    /// The best vector instructions of this processor
    Auto,
    /// One cell at a time
    Scalar,
}

impl From<KernelFlag> for Kernel {
    fn from(flag: KernelFlag) -> Self {
        if flag == KernelFlag::Scalar { Self::Scalar } else { Self::Auto }
    }
}

/// The techniques of a search.
#[derive(Args, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[command(next_help_heading = "Search")]
pub struct Techniques {
    /// Which implementation searches
    #[arg(long, value_enum, default_value = "fast")]
    pub engine: EngineFlag,
    /// 2048: keep no table of positions
    #[arg(long)]
    pub no_memo: bool,
    /// 2048: cut no branches
    #[arg(long)]
    pub no_prune: bool,
    /// 2048: how tiles are moved
    #[arg(long, value_enum, default_value = "auto")]
    pub kernel: KernelFlag,
}

impl Techniques {
    pub fn apply(self, options: Options) -> Options {
        let engine = if self.engine == EngineFlag::Naive { Engine::Naive } else { Engine::Fast };
        options.engine(engine).memo(!self.no_memo).prune(!self.no_prune).kernel(self.kernel.into())
    }

    pub fn could_end(self, name: Name, depth: Depth) -> bool {
        depth != Depth::Unlimited
            || (self.engine == EngineFlag::Fast && !(self.no_memo && name.is_tiles()))
    }

    /// Refuses a search that could never end before any input is read.
    pub fn require_end(self, name: Name, depth: Depth) -> Outcome {
        let flag = if self.engine == EngineFlag::Naive { "--engine naive" } else { "--no-memo" };
        if self.could_end(name, depth) {
            return Ok(());
        }
        refuse(format_args!(
            "{flag} with an unlimited depth would never end\n  help: give --depth N"
        ))
    }

    /// What moves the tiles, for reports.
    pub fn kernel_name(self) -> &'static str {
        if self.engine == EngineFlag::Naive { "naive" } else { Kernel::from(self.kernel).name() }
    }
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Search")]
pub struct MemoryFlag {
    /// The most memory to use, such as 512M or 2G [default: half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    memory: Option<u64>,
}

impl MemoryFlag {
    /// The part of the budget that is left for searches, after the program's own needs.
    pub fn for_search(self, threads: usize) -> usize {
        let whole = self
            .memory
            .unwrap_or_else(|| platform::available_memory().map_or(1 << 30, |bytes| bytes / 2));
        // Code, buffers and boards in flight; and what the allocator keeps of freed memory.
        let own = (8 << 20) + (2 << 20) * threads as u64 + whole / 8;
        usize::try_from(whole.saturating_sub(own).max(whole / 4)).unwrap_or(usize::MAX)
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    /// The most moves, or `unlimited` [default: the puzzle's]
    #[arg(long, value_name = "N", value_parser = values::depth)]
    pub depth: Option<Depth>,
    /// Use one thread
    #[arg(long, conflicts_with = "parallel")]
    sequential: bool,
    /// Use all cores (the default)
    #[arg(long)]
    parallel: bool,
    /// Use N threads
    #[arg(long, value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
    /// How threads divide the work
    #[arg(long, value_enum, default_value = "auto")]
    split: SplitFlag,
    #[command(flatten)]
    pub techniques: Techniques,
    #[command(flatten)]
    memory: MemoryFlag,
    /// Stop after this long, such as 30s or 2m
    #[arg(long, value_name = "TIME", value_parser = values::positive_duration)]
    pub time_limit: Option<Duration>,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl SearchFlags {
    pub fn depth(&self, name: Name) -> Depth {
        self.depth.unwrap_or(name.depth())
    }

    pub fn threads(&self) -> Outcome<usize> {
        match self.threads {
            Some(threads @ 2..) if self.sequential => {
                refuse(format_args!("--sequential contradicts --threads {threads}"))
            }
            Some(1) if self.parallel => refuse("--parallel contradicts --threads 1"),
            Some(threads) => Ok(threads),
            None => Ok(if self.sequential { 1 } else { cores() }),
        }
    }

    /// The options for a depth, without the time limit.
    pub fn untimed(&self, depth: Depth) -> Outcome<Options> {
        let threads = self.threads()?;
        let options = Options::new(depth).threads(threads).split(self.split.into());
        Ok(self.techniques.apply(options.memory(self.memory.for_search(threads))))
    }

    pub fn options(&self, name: Name) -> Outcome<Options> {
        let options = self.untimed(self.depth(name))?;
        Ok(self.time_limit.into_iter().fold(options, Options::time_limit))
    }
}
