//! The flags of every command that searches.

use super::values;
use crate::Budget;
use crate::cli::output;
use crate::game::Problem;
use crate::system::capacity;
use crate::system::capacity::cores;
use crate::system::failure::Failure;
use crate::system::failure::{Outcome, refuse};
use crate::text::units;
use crate::{Depth, Engine, Kernel, Options, Solver, Split};
use clap::Args;
use std::path::PathBuf;
use std::sync::Once;
use std::time::Duration;
use tiltbench_engine::search::Resources;
use tiltbench_engine::search::Techniques;

/// The techniques of a search, apart from its engine.
#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Search")]
pub struct TechniqueFlags {
    /// Turn memoization off: search a position again each time that it is reached
    #[arg(long, hide_short_help = true)]
    no_memo: bool,
    /// 2048: also search the branches that cannot beat the best tile so far
    #[arg(long, hide_short_help = true)]
    no_prune: bool,
    /// Which instructions play the moves
    #[arg(long, value_enum, hide_short_help = true, default_value = "auto")]
    kernel: Kernel,
}

impl TechniqueFlags {
    pub fn chosen(self, engine: Engine) -> Techniques {
        let Self { no_memo, no_prune, kernel } = self;
        Techniques { engine, memo: !no_memo, prune: !no_prune, kernel, ..Techniques::ALL }
    }
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Search")]
pub struct MemoryFlag {
    /// The most memory to use, such as 2G [default: half of what is free; on macOS, of all]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    memory: Option<u64>,
}

impl MemoryFlag {
    pub fn bytes(self) -> u64 {
        static NOTE: Once = Once::new();
        let bytes = capacity::memory(self.memory);
        if Some(bytes) < self.memory {
            NOTE.call_once(|| {
                output::note(format_args!(
                    "the system's limits allow only --memory {}M",
                    bytes >> 20
                ))
            });
        }
        bytes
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
    #[arg(long, hide_short_help = true)]
    parallel: bool,
    /// Use N threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
    /// How threads divide the work
    #[arg(long, value_enum, hide_short_help = true, default_value = "auto")]
    split: Split,
    /// Which implementation searches
    #[arg(long, value_enum, hide_short_help = true, default_value = "fast")]
    engine: Engine,
    #[command(flatten)]
    techniques: TechniqueFlags,
    /// 2048: the size of the transposition table [default: it grows while that pays]
    #[arg(long, hide_short_help = true, value_name = "SIZE", value_parser = values::table_size, conflicts_with = "no_memo")]
    table_size: Option<u64>,
    #[command(flatten)]
    memory: MemoryFlag,
    /// Stop this command after so long, such as 30s or 2m
    #[arg(long, value_name = "TIME", value_parser = values::positive_duration)]
    pub time_limit: Option<Duration>,
    /// Save what each thread did and when, as trace-event JSON for Perfetto
    #[arg(long, hide_short_help = true, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

impl SearchFlags {
    pub fn depth(&self, name: Problem) -> Depth {
        self.depth.unwrap_or(name.depth)
    }

    pub fn techniques(&self) -> Techniques {
        Techniques { table_size: self.table_size, ..self.techniques.chosen(self.engine) }
    }

    pub fn memory(&self) -> u64 {
        self.memory.bytes()
    }

    fn threads(&self) -> Outcome<usize> {
        match self.threads {
            Some(threads @ 2..) if self.sequential => {
                refuse(format_args!("--sequential contradicts --threads {threads}"))
            }
            Some(1) if self.parallel => refuse("--parallel contradicts --threads 1"),
            Some(threads) => Ok(threads),
            None => Ok(if self.sequential { 1 } else { cores() }),
        }
    }

    /// The threads that fit the memory, and their budgets. `each` is what a thread keeps of boards
    /// and results, in bytes, and `once` is what the command does. The clock starts now.
    pub fn allot(&self, each: usize, once: usize) -> Outcome<(usize, Resources)> {
        let memory = self.memory();
        let wanted = self.threads()?;
        let in_time =
            self.time_limit.map_or(wanted, |limit| capacity::threads_in_time(limit, wanted));
        let threads = capacity::threads_within(memory, in_time, each);
        let Some(left) = capacity::memory_after(memory, once + threads * each) else {
            return Err(Failure::stopped(
                Budget::Memory,
                "before the start: the boards alone need more",
            ));
        };
        if threads < wanted {
            let budget = if threads < in_time { "memory budget" } else { "time limit" };
            let threads = units::counted(threads as u64, "thread");
            output::note(format_args!("the {budget} has room for {threads}, not {wanted}"));
        }
        let search_bytes = capacity::bytes_for_search(left, threads);
        require_room_for_table(self.table_size, search_bytes)?;
        Ok((threads, capacity::resources(search_bytes, self.time_limit)))
    }

    /// The same flags, for one of several processes that share the cores or the memory.
    #[allow(dead_code, reason = "only `count --mpi` has several processes")]
    pub fn shared(&self, on_cores: usize, in_memory: usize) -> Self {
        let mut flags = self.clone();
        if !self.sequential && !self.parallel {
            flags.threads.get_or_insert((cores() / on_cores).max(1));
        }
        flags.memory.memory.get_or_insert(self.memory() / in_memory as u64);
        flags
    }

    /// The options apart from the budgets.
    pub fn options(&self, depth: Depth, threads: usize) -> Options {
        Options::new(depth).threads(threads).split(self.split).techniques(self.techniques())
    }

    /// A solver for boards that are read, with the budgets. The clock starts now.
    pub fn solver(&self, name: Problem, moves: bool) -> Outcome<Solver> {
        let (threads, resources) = self.allot(0, 0)?;
        Ok(resources.solver(self.options(self.depth(name), threads).moves(moves)))
    }
}

/// A table may take half of what searches have, so a larger one would silently stay smaller.
pub fn require_room_for_table(table_size: Option<u64>, search_bytes: usize) -> Outcome {
    let room = search_bytes as u64 / 2;
    if table_size.is_some_and(|size| size > room) {
        return refuse(format_args!(
            "the memory budget leaves {} for a table\n  help: lower --table-size, or raise --memory",
            units::bytes(room)
        ));
    }
    Ok(())
}
