//! The saved result of a shard, and the answer that all of them come to.

use super::search::ShardSearch;
use crate::explore::Hunt;
use crate::explore::merge::{FORMAT_VERSION, ShardResult};
use crate::explore::shard::Shard;
use crate::game::picture::letters;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::text::checksum;
use crate::tiles::Board;
use crate::{Depth, Direction, Options};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use tiltbench_engine::input::only_board;
use tiltbench_engine::search::Resources;

/// What all the shards of a search have in common.
#[derive(Clone, Serialize, Deserialize)]
pub struct SolvePlan {
    /// Another version may cut the search elsewhere.
    pub version: String,
    pub board: String,
    /// `None` for no limit.
    pub depth: Option<u64>,
    /// Whether ways are the first of the shortest.
    pub moves: bool,
}

#[derive(Serialize, Deserialize)]
pub struct SolveResult {
    kind: String,
    format_version: u64,
    pub plan: SolvePlan,
    pub shard: Shard,
    /// What the shard took on trust. Shards may differ in it.
    at_least: Option<u64>,
    /// The best that it found, and moves that make it.
    pub tile: u64,
    pub way: String,
    pub nodes: u64,
    /// Only a merged result has these two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<String>,
}

impl SolvePlan {
    pub fn new(board: &Board, depth: Depth, moves: bool) -> Self {
        let depth = depth.moves();
        Self { version: env!("CARGO_PKG_VERSION").into(), board: board.to_string(), depth, moves }
    }

    fn depth(&self) -> Depth {
        self.depth.map_or(Depth::Unlimited, Depth::Moves)
    }

    fn board(&self) -> Board {
        only_board(&self.board).expect("it was printed or checked")
    }

    /// Refuses at once a tile that the board plainly cannot make.
    pub fn check_floor(&self, tile: u64) -> Outcome {
        let is_possible = tile <= self.board().upper_bound(self.depth().limit());
        if is_possible { Ok(()) } else { self.out_of_reach(tile) }
    }

    fn out_of_reach<T>(&self, tile: u64) -> Outcome<T> {
        refuse(format_args!(
            "--at-least {tile} is wrong: at depth {}, no moves make that tile\n  help: search again with a lower one, or with none",
            self.depth()
        ))
    }
}

impl SolveResult {
    pub fn new(
        plan: SolvePlan,
        shard: Shard,
        at_least: Option<u64>,
        way: &[Direction],
        nodes: u64,
    ) -> Self {
        Self {
            kind: Self::KIND.into(),
            format_version: FORMAT_VERSION,
            tile: largest_after(&plan.board(), way),
            way: letters(way),
            plan,
            shard,
            at_least,
            nodes,
            answer: None,
            moves: None,
        }
    }

    pub fn directions(&self) -> Option<Vec<Direction>> {
        self.way.chars().map(Direction::from_letter).collect()
    }

    /// The answer of a whole search. Its shards have shown that nothing beats both their tile and
    /// `at_least`. If the latter is the greater, a way to it has yet to be found.
    pub fn proved(mut self, threads: usize, resources: &Resources) -> Outcome<Self> {
        if let Some(floor) = self.at_least.take().filter(|&floor| floor > self.tile) {
            let board = self.plan.board();
            let shard_search = ShardSearch::new(
                &board,
                Options::new(self.plan.depth()).threads(threads),
                resources,
            );
            // Shards that look for the shortest way have looked for this tile too.
            let way = if self.plan.moves { Ok(None) } else { shard_search.way_to(floor) };
            let place = format_args!("in proving --at-least {floor}");
            let Some(way) = way.map_err(|error| Failure::search(place, &error))? else {
                return self.plan.out_of_reach(floor);
            };
            let nodes = self.nodes.saturating_add(shard_search.progress().stats.nodes);
            self = Self::new(self.plan, self.shard, None, &way, nodes);
        }
        Ok(Self {
            answer: Some(self.tile),
            moves: self.plan.moves.then(|| self.way.clone()),
            ..self
        })
    }
}

impl ShardResult for SolveResult {
    const KIND: &str = "solve";

    fn shard(&self) -> Shard {
        self.shard
    }

    fn identity(&self) -> serde_json::Value {
        serde_json::json!(SolvePlan { board: checksum([&self.plan.board]), ..self.plan.clone() })
    }

    fn fault<B: Hunt>(&self, _: &Resources) -> Outcome<Option<&'static str>> {
        let Ok(board) = only_board::<Board>(&self.plan.board) else {
            return Ok(Some("its board is no board"));
        };
        let depth = self.plan.depth().limit();
        let way = self.directions().filter(|way| way.len() as u64 <= depth);
        let is_possible = |tile: u64| tile.is_power_of_two() && tile <= board.upper_bound(depth);
        Ok(if way.is_none_or(|way| largest_after(&board, &way) != self.tile) {
            Some("its moves do not make its tile")
        } else {
            self.at_least.filter(|&tile| !is_possible(tile)).map(|_| "its `at_least` is impossible")
        })
    }

    fn join<B: Hunt>(shards: Vec<Self>) -> Self {
        let at_least = shards.iter().filter_map(|shard| shard.at_least).max();
        let nodes = shards.iter().fold(0u64, |sum, shard| sum.saturating_add(shard.nodes));
        let rank = |shard: &Self| (Reverse(shard.tile), shard.way.len(), shard.way.clone());
        let best = shards.into_iter().min_by_key(rank).expect("a run has a shard");
        Self { shard: Shard::WHOLE, at_least, nodes, ..best }
    }
}

fn largest_after(board: &Board, moves: &[Direction]) -> u64 {
    moves.iter().fold(board.clone(), |board, &way| board.slide(way)).largest()
}
