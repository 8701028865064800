//! The settings of a search: how results save them, and which make sense together.

use super::Game;
use super::workload::Task;
use crate::Depth;
use crate::system::failure::{Outcome, refuse};
use tiltbench_engine::search::Techniques;
use tiltbench_engine::{Engine, Kernel};

/// For `#[serde(with = "saved_techniques")]`.
pub mod saved_techniques {
    use super::Techniques;
    use crate::game::by_word;
    use crate::{Engine, Kernel};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    struct Fields {
        #[serde(with = "by_word")]
        engine: Engine,
        no_memo: bool,
        no_prune: bool,
        #[serde(with = "by_word")]
        kernel: Kernel,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        table_size: Option<u64>,
        /// Up to `bench` version 3, this is how a row of the plain engine was saved.
        #[serde(default, skip_serializing)]
        no_slide_tables: bool,
    }

    pub fn serialize<S: Serializer>(techniques: &Techniques, out: S) -> Result<S::Ok, S::Error> {
        let Techniques { engine, kernel, memo, prune, table_size } = *techniques;
        let [no_memo, no_prune, no_slide_tables] = [!memo, !prune, false];
        Fields { engine, no_memo, no_prune, kernel, table_size, no_slide_tables }.serialize(out)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(input: D) -> Result<Techniques, D::Error> {
        let Fields { engine, no_memo, no_prune, kernel, table_size, no_slide_tables } =
            Fields::deserialize(input)?;
        let engine = if no_slide_tables { Engine::Plain } else { engine };
        Ok(Techniques { engine, kernel, memo: !no_memo, prune: !no_prune, table_size })
    }
}

/// Refuses a setting that the search would ignore, or with which it could never end.
pub fn check_settings<B: Game>(techniques: Techniques, depth: Depth, task: Task) -> Outcome {
    let Techniques { engine, kernel, memo, prune, table_size } = techniques;
    let counts = task == Task::Count;
    let is_sized = table_size.is_some();
    let lacks_bound = counts || !B::IS_BRANCH_AND_BOUND;
    let ignored = [
        (!memo && counts, "a count must remember every state, so memoization cannot be turned off"),
        (
            !prune && lacks_bound,
            "only a 2048 solve cuts branches, so --no-prune would change nothing",
        ),
        (
            is_sized && lacks_bound,
            "only a 2048 solve has a transposition table for --table-size; --memory bounds the others",
        ),
        (
            is_sized && engine != Engine::Fast,
            "only the fast engine has a table whose size --table-size can set",
        ),
        (
            engine == Engine::Plain && (!prune || kernel == Kernel::Scalar),
            "the plain engine cuts nothing and moves cell by cell, so --no-prune and --kernel would change nothing",
        ),
        (
            is_sized && depth == Depth::Unlimited,
            "with an unlimited depth the table may forget nothing, so it takes no --table-size",
        ),
        (
            kernel == Kernel::Scalar && counts && !B::COUNT_HAS_KERNELS,
            "a marble count has one kernel, so --kernel would change nothing",
        ),
    ];
    match ignored.into_iter().find(|&(applies, _)| applies) {
        Some((_, cause)) => refuse(cause),
        None if counts => Ok(()),
        None => require_end(techniques, depth),
    }
}

/// Refuses a search that could never end, before any input is read.
fn require_end(techniques: Techniques, depth: Depth) -> Outcome {
    if depth != Depth::Unlimited || !techniques.needs_depth_limit() {
        return Ok(());
    }
    let setting = if techniques.engine == Engine::Naive {
        "--engine naive"
    } else {
        "a search without memoization"
    };
    refuse(format_args!(
        "{setting} would never end with an unlimited depth\n  help: give --depth N"
    ))
}
