//! The search of one shard.

use super::prefixes::{Prefix, Prefixes};
use crate::explore::shard::Shard;
use crate::tiles::Board;
use crate::{Budget, Direction, Feed, Known, Options, SearchError, Session, Stats};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tiltbench_engine::search::PathHint;
use tiltbench_engine::search::Resources;
use tiltbench_engine::tiles::search::TileSearch;

pub struct ShardSearch<'a> {
    board: &'a Board,
    options: Options,
    resources: &'a Resources,
    progress: Mutex<ShardProgress>,
}

#[derive(Clone, Copy, Default)]
pub struct ShardProgress {
    /// The prefixes whose largest tile is known, and all of them.
    pub done: u64,
    pub prefixes: u64,
    /// The largest tile that has been seen to be made.
    pub tile: u64,
    pub stats: Stats,
}

impl<'a> ShardSearch<'a> {
    pub fn new(board: &'a Board, options: Options, resources: &'a Resources) -> Self {
        let progress =
            Mutex::new(ShardProgress { tile: board.largest(), ..ShardProgress::default() });
        Self { board, options, resources, progress }
    }

    pub fn progress(&self) -> MutexGuard<'_, ShardProgress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A way to the shard's largest tile, unless that is no more than `at_least`. If the options
    /// ask for moves, it is the first of the shortest, and a tile equal to `at_least` counts.
    pub fn search(&self, shard: Shard, at_least: u64) -> Result<Vec<Direction>, SearchError> {
        let solver = self.resources.solver(self.options.clone());
        let cut =
            Prefixes::new(self.board, self.depth(), shard, solver.session::<Board>().context());
        let cut = cut.map_err(|budget| self.stopped(budget))?;
        let mut stats = Stats::default();
        stats.nodes = cut.nodes;
        let tile = cut.best.board.largest();
        *self.progress() = ShardProgress { done: 0, prefixes: cut.own.len() as u64, tile, stats };

        let floor = tile.max(if self.options.moves { at_least / 2 } else { at_least });
        let Some((prefix, hint)) = self.largest(&cut.own, floor)? else {
            return Ok(cut.best.moves);
        };
        if self.options.moves {
            let prefix = self.quickest(&cut.own, hint.tile)?;
            let rest = self.ask(|search| search.first_way(&prefix.board, hint.tile))?;
            return Ok([&prefix.moves[..], &rest].concat());
        }
        let rest = self.ask(|search| search.way(&prefix.board, self.left(prefix), &hint))?;
        Ok([&prefix.moves[..], &rest].concat())
    }

    /// Some way from the start to a tile, if there is one.
    pub fn way_to(&self, tile: u64) -> Result<Option<Vec<Direction>>, SearchError> {
        self.ask(|search| {
            let hint = search.reach(self.board, self.depth(), tile)?;
            hint.map(|hint| search.way(self.board, self.depth(), &hint)).transpose()
        })
    }

    /// The largest tile above `floor`, and a prefix that leads to it.
    fn largest<'p>(
        &self,
        prefixes: &'p [Prefix],
        floor: u64,
    ) -> Result<Option<(&'p Prefix, PathHint)>, SearchError> {
        let floor = AtomicU64::new(floor);
        let mut best: Option<(&Prefix, PathHint)> = None;
        let search = |session: &mut Session<Board>, prefix: &&Prefix| {
            let found = self.ask_in(session, |search| {
                search.above(&prefix.board, self.left(prefix), floor.load(Relaxed))
            })?;
            let tile = found.as_ref().map_or(0, |hint| hint.tile);
            floor.fetch_max(tile, Relaxed);
            let mut progress = self.progress();
            progress.done += 1;
            progress.tile = progress.tile.max(tile);
            Ok(found)
        };
        let keep = |prefixes: &[&'p Prefix], found: &[Option<PathHint>]| {
            for (&prefix, hint) in prefixes.iter().zip(found) {
                if hint.as_ref().map(|it| it.tile) > best.as_ref().map(|(_, it)| it.tile) {
                    best = hint.clone().map(|hint| (prefix, hint));
                }
            }
            ControlFlow::Continue(())
        };
        // Those that have merged most are the likeliest to raise the floor for the others.
        let mut likeliest: Vec<_> = prefixes.iter().collect();
        likeliest.sort_by_cached_key(|it| it.board.tiles().filter(|&tile| tile != 0).count());
        let feed = likeliest.into_iter().map(|prefix| Feed::Item(prefix, 0));
        let solver = self.resources.solver(self.options.clone());
        solver.stream(feed, search, keep).map_err(|(_, error)| error)?;
        Ok(best)
    }

    /// The first prefix that begins a shortest way to a tile, which one of them leads to. Each move
    /// more multiplies the cost, so counting up costs little more than its last step.
    fn quickest<'p>(&self, prefixes: &'p [Prefix], tile: u64) -> Result<&'p Prefix, SearchError> {
        let tries = (0..=self.depth()).flat_map(|length| {
            prefixes
                .iter()
                .filter_map(move |it| Some((it, length.checked_sub(it.moves.len() as u64)?)))
        });
        let mut first = None;
        let searched = self.resources.solver(self.options.clone()).stream(
            tries.map(|it| Feed::Item(it, 0)),
            |session, &(prefix, left)| {
                self.ask_in(session, |it| it.reach(&prefix.board, left, tile))
            },
            |tries, found| {
                first = found.iter().position(Option::is_some).map(|at| tries[at].0);
                if first.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        first.ok_or_else(|| searched.expect_err("a prefix leads to the tile").1)
    }

    fn ask<T>(
        &self,
        question: impl FnOnce(&mut TileSearch) -> Result<T, Budget>,
    ) -> Result<T, SearchError> {
        self.ask_in(&self.resources.solver(self.options.clone()).session(), question)
    }

    fn ask_in<T>(
        &self,
        session: &Session<Board>,
        question: impl FnOnce(&mut TileSearch) -> Result<T, Budget>,
    ) -> Result<T, SearchError> {
        let mut search = TileSearch::new(session.context());
        let answer = question(&mut search);
        self.progress().stats += search.stats;
        answer.map_err(|budget| self.stopped(budget))
    }

    fn stopped(&self, budget: Budget) -> SearchError {
        let ShardProgress { tile, stats, .. } = *self.progress();
        budget.ran_out(Known::AtLeast(tile), stats)
    }

    fn depth(&self) -> u64 {
        self.options.depth.limit()
    }

    fn left(&self, prefix: &Prefix) -> u64 {
        if self.depth() == u64::MAX { u64::MAX } else { self.depth() - prefix.moves.len() as u64 }
    }
}
