//! The search of one 2048 board in shards, or above a tile that is known.
use crate::cli::flags::search::SearchFlags;
use crate::cli::flags::values;
use crate::cli::progress::{self, Status};
use crate::cli::{inputs, puzzles};
use crate::explore::shard::Shard;
use crate::game::Problem;
use crate::game::check_settings;
use crate::game::workload::Task;
use crate::puzzles::tiles::shards::{ShardSearch, SolvePlan, SolveResult};
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::interrupt;
use crate::text::units;
use crate::tiles::Board;
use crate::{Engine, Stats};
use std::path::PathBuf;
use tiltbench_engine::search::Resources;

/// The name of the search that a shard runs.
pub const SEARCH: &str = tiltbench_engine::search::SearchKind::PRUNED_DEPTH_FIRST.name;

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Many machines")]
pub struct ShardFlags {
    /// 2048: search only slice I of N of one board, counted from 0; `merge` joins the JSON results
    #[arg(long, hide_short_help = true,  value_name = "I/N", conflicts_with_all = ["partial", "show"])]
    pub shard: Option<Shard>,
    /// 2048: prune with a tile that one board is known to make; the answer still proves it
    #[arg(long, hide_short_help = true,  value_name = "TILE", value_parser = values::tile, conflicts_with = "partial")]
    at_least: Option<u64>,
}

/// A search that was begun, whether or not it ended.
pub struct Searched {
    pub board: Board,
    pub threads: usize,
    pub resources: Resources,
    pub stats: Stats,
    /// It has the answer unless it is a shard's.
    pub result: Outcome<SolveResult>,
}

impl ShardFlags {
    pub fn is_given(self) -> bool {
        self.shard.is_some() || self.at_least.is_some()
    }

    pub fn search(
        self,
        problem: Problem,
        files: &[PathBuf],
        search: &SearchFlags,
        moves: bool,
    ) -> Outcome<Searched> {
        if puzzles::puzzle_of(problem.name) != Some("2048") {
            return refuse(
                "--shard and --at-least are for 2048: a marble search has one set of states",
            );
        }
        if search.techniques().engine != Engine::Fast {
            return refuse("--shard and --at-least need the fast engine");
        }
        let depth = search.depth(problem);
        check_settings::<Board>(search.techniques(), depth, Task::Solve)?;
        let (threads, resources) = search.allot(0, 0)?;
        let board = inputs::read_one::<Board>(files, &resources, "--shard and --at-least", None)?;
        let plan = SolvePlan::new(&board, depth, moves);
        self.at_least.map_or(Ok(()), |tile| plan.check_floor(tile))?;

        let shard_search =
            ShardSearch::new(&board, search.options(depth, threads).moves(moves), &resources);
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        interrupt::wind_down_within(inputs::WIND_DOWN);
        let work = || shard_search.search(shard, self.at_least.unwrap_or(0));
        let way = progress::during(|| Some(status(&shard_search)), work);
        let mut stats = shard_search.progress().stats;
        let place = self.shard.map_or("the search stopped".into(), |it| format!("shard {it}"));
        let mut result = way
            .map(|way| SolveResult::new(plan, shard, self.at_least, &way, stats.nodes))
            .map_err(|error| Failure::search(place, &error));
        if self.shard.is_none() {
            result = result.and_then(|whole| whole.proved(threads, &resources));
            stats.nodes = result.as_ref().map_or(stats.nodes, |whole| whole.nodes);
        }
        Ok(Searched { board, threads, resources, stats, result })
    }
}

fn status(shard_search: &ShardSearch) -> Status {
    let progress = *shard_search.progress();
    let message =
        format!("best {}, {} nodes", progress.tile, units::quantity(progress.stats.nodes as f64));
    Status {
        done: (progress.prefixes > 1).then(|| progress.done as f64 / progress.prefixes as f64),
        message,
    }
}
