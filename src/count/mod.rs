//! Counts that keep their levels, to resume from them or to find moves in them, and counts that
//! several processes share.

mod log;
pub mod ranks;

pub use log::FileLog;

use crate::system::failure::Failure;
use crate::system::scratch;
use crate::{Direction, Known, SearchError};
use tiltbench_engine::search::Context;
use tiltbench_engine::search::levels::{Cluster, Count, Level, LevelLog, Searchable, Stop};

/// Tells the user something while the count goes on.
pub type Note = fn(String);

pub struct Counted {
    /// `None` if the checkpoint could not be read.
    pub levels: Option<Vec<u64>>,
    /// The moves to a farthest state, if they were wanted and the levels could be kept.
    pub moves: Option<Vec<Direction>>,
    /// What went wrong with keeping the levels.
    pub failure: Option<Failure>,
}

pub fn run(
    board: &impl Searchable,
    context: &Context,
    cluster: Cluster,
    checkpoint: Option<FileLog>,
    wants_moves: bool,
    note: Note,
) -> Result<Counted, SearchError> {
    let mut file = checkpoint.or_else(|| {
        let folder = wants_moves.then(scratch::folder_on_disk)??;
        Some(FileLog::temporary(folder, context.resources(), note))
    });
    // With no disk to put them on, the levels stay in memory, where the budget counts them.
    let mut in_memory = Vec::<Level>::new();
    let log: Option<&mut dyn LevelLog> = match &mut file {
        Some(file) => Some(file),
        None => wants_moves.then_some(&mut in_memory),
    };
    let mut count = Count { cluster, log, ..Count::default() };
    if let (levels @ 2.., 0) = (count.logged_levels(), cluster.share().index) {
        note(format!("resuming from a checkpoint of {levels} levels"));
    }
    let counted = count.run(board, context);
    let is_counted = counted.is_ok();
    let moves =
        counted.and_then(|()| wants_moves.then(|| count.farthest(board, context)).transpose());
    let Count { levels, stats, .. } = count;
    let closed = cluster.together(file.map_or(Ok(()), FileLog::close));
    let (moves, stop) = match moves {
        Err(Stop::Budget(budget)) => return Err(budget.ran_out(Known::Levels(levels), stats)),
        Err(failed) => (None, Some(failed)),
        Ok(moves) => (moves, closed.err()),
    };
    let failure = stop.map(|stop| match stop {
        Stop::Failed(why) => Failure::Refused(why),
        Stop::Budget(budget) => Failure::out_of(
            budget,
            format_args!("{budget} before the disk had taken the checkpoint's last levels"),
        ),
    });
    Ok(Counted { levels: is_counted.then_some(levels), moves, failure })
}
