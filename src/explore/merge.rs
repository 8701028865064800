//! Joining the saved results of shards.
use super::shard::Shard;
use crate::Puzzle;
use crate::explore::Hunt;
use crate::game::Recipe;
use crate::game::Size;
use crate::system::failure::Failure;
use crate::system::failure::{Outcome, refuse};
use crate::system::saved::{Saved, difference};
use crate::text::printable;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use std::collections::BTreeMap;
use tiltbench_engine::input::only_board;
use tiltbench_engine::search::Resources;

pub const FORMAT_VERSION: u64 = 1;
/// The most cells in one list of boards of a result.
pub const MAX_CELLS: usize = 1 << 22;

/// What `merge` needs of a kind of result.
pub trait ShardResult: DeserializeOwned {
    const KIND: &str;

    fn shard(&self) -> Shard;

    /// All that must be the same in the shards of one run.
    fn identity(&self) -> serde_json::Value;

    /// What makes it unfit to merge, if anything does.
    fn fault<B: Hunt>(&self, resources: &Resources) -> Outcome<Option<&'static str>>;

    /// Joins all the shards of a run, which are in order.
    fn join<B: Hunt>(shards: Vec<Self>) -> Self;

    /// Refuses a whole that has something in it which no shard's [`fault`](Self::fault) looked at.
    fn check_joined<B: Hunt>(&self, _: &Resources) -> Outcome {
        Ok(())
    }
}

/// The name of the problem that a sweep's or a hunt's shard is for.
pub fn problem_of(file: &Saved) -> Outcome<String> {
    #[derive(Deserialize)]
    struct Outline {
        plan: PlanOutline,
    }
    #[derive(Deserialize)]
    struct PlanOutline {
        recipe: Recipe,
    }
    let kind = if file.kind == "hunt" { "hunt" } else { "sweep" };
    Ok(file.contents::<Outline>(kind, FORMAT_VERSION)?.plan.recipe.puzzle)
}

/// Joins shards, unless one is missing, repeated, damaged or from another run.
pub fn merge<B: Hunt, T: ShardResult>(files: &[Saved], resources: &Resources) -> Outcome<T> {
    let mut shards: BTreeMap<u64, (&str, T)> = BTreeMap::new();
    let mut lease = resources.lease();
    for file in files {
        // A result takes less than twice the room of its text.
        let room = resources.check().and_then(|()| lease.grow(2 * file.bytes()));
        room.map_err(|budget| Failure::out_of(budget, format_args!("{}: {budget}", file.name)))?;
        let result: T = file.contents(T::KIND, FORMAT_VERSION)?;
        let shard = result.shard();
        if !shard.is_valid() {
            return file.damaged("its shard is no I/N");
        }
        if let Some((other, first)) = shards.values().next() {
            let setting = difference("", &first.identity(), &result.identity());
            if let Some(setting) = setting
                .or((first.shard().count != shard.count).then(|| "the number of shards".into()))
            {
                return refuse(format_args!(
                    "{} (shard {shard}) does not match {other}: they differ in {}",
                    file.name,
                    printable(&setting)
                ));
            }
        }
        if let Some(fault) = result.fault::<B>(resources)? {
            return file.damaged(fault);
        }
        if let Some((other, _)) = shards.insert(shard.index, (&file.name, result)) {
            return refuse(format_args!(
                "shard {shard} is repeated: in {other} and in {}",
                file.name
            ));
        }
    }
    let count = shards.values().next().map_or(0, |(_, first)| first.shard().count);
    let absent = (0..count).filter(|index| !shards.contains_key(index));
    let missing: Vec<_> = absent.take(10).map(|index| format!("{index}/{count}")).collect();
    match count - shards.len() as u64 {
        0 => {
            let whole = T::join::<B>(shards.into_values().map(|(_, result)| result).collect());
            whole.check_joined::<B>(resources).map(|()| whole)
        }
        1 => refuse(format_args!("shard {} is missing", missing[0])),
        2..=10 => refuse(format_args!("shards {} are missing", missing.join(", "))),
        all => {
            refuse(format_args!("shards {} and {} more are missing", missing.join(", "), all - 10))
        }
    }
}

/// Saved boards are printed as they are, so each must be exactly what this program writes.
pub fn board_of<B: Puzzle>(recipe: &Recipe, text: &str) -> Result<B, &'static str> {
    match only_board::<B>(text).ok().filter(|board| board.to_string() == text) {
        Some(board) if Size::of(&board) == recipe.size => Ok(board),
        Some(_) => Err("one of its boards has another size"),
        None => Err("one of its boards is no board"),
    }
}

/// Keeps a result small enough for `merge` to read.
pub fn require_room(top: usize, cells: usize) -> Outcome {
    if top * cells > MAX_CELLS {
        refuse(format_args!("boards of this size allow at most --top {}", MAX_CELLS / cells))
    } else {
        Ok(())
    }
}
