//! The flags of the commands that write boards as test files.

use crate::Depth;
use crate::cli::output;
use crate::game::{Game, Problem, one_thread};
use crate::judge::boards;
use crate::judge::export::{FileLayout, Folder};
use crate::system::failure::{Failure, Outcome};
use crate::text::units;
use std::path::{Path, PathBuf};
use tiltbench_engine::search::Resources;

#[derive(clap::Args)]
pub struct OutFlags {
    /// Write each board and its answer in this folder, as NAME.in and NAME.out
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// How those files are named
    #[arg(long, hide_short_help = true, value_enum, default_value = "oj", requires = "out")]
    pub layout: FileLayout,
    /// Replace the files of this run that exist
    #[arg(long, hide_short_help = true, requires = "out")]
    pub force: bool,
}

impl OutFlags {
    /// The folder for up to `count` tests that are yet to be found, so that a long search does not
    /// end in a refusal.
    pub fn reserve(
        &self,
        count: usize,
        trace: Option<&Path>,
        resources: &Resources,
    ) -> Outcome<Option<Folder>> {
        let Some(root) = &self.out else { return Ok(None) };
        let count = count as u64;
        let folder = Folder::open(root, self.layout, count, resources)?;
        folder.require_apart(0..count, trace)?;
        folder.check(0..count, self.force, |_| unreachable!("no other shard has tests"))?;
        Ok(Some(folder))
    }
}

/// Fills a [reserved](OutFlags::reserve) folder. The search is over, so neither its deadline nor the
/// Ctrl-C that ended it stops this.
pub fn write<'a, B: Game>(
    folder: &Folder,
    problem: Problem,
    depth: Depth,
    found: impl Iterator<Item = &'a str>,
    resources: &Resources,
) -> Outcome {
    let resources = resources.with_time(None).interrupted_by(None);
    let solver = resources.solver(one_thread(depth).moves(problem.prints_moves()));
    let mut count = 0;
    for board in found {
        let case = boards::solve::<B>(problem, board, &solver)
            .map_err(|error| Failure::stopped(error.budget(), "in writing the tests"))?;
        folder.write(count, &case.test)?;
        count += 1;
    }
    // A run that found nothing replaces nothing.
    if count > 0 {
        folder.remove_from(count)?;
    }
    note_written(folder, count);
    Ok(())
}

pub fn note_written(folder: &Folder, count: u64) {
    let tests = units::counted(count, "test");
    output::note(format_args!("wrote {tests} to {}", folder.path.display()));
}
