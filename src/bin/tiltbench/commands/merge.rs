use crate::explore::results::{Hunt, Sliced, Sweep, merge};
use crate::failure::Outcome;
use crate::output::Format;
use crate::saved::Saved;
use std::path::PathBuf;

/// Join the JSON results of all the shards of a sweep or a hunt
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench merge shards/*.json
  tiltbench merge 0.json 1.json --format json > whole.json")]
pub struct Args {
    /// One result of each shard, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The form of the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args) -> Outcome {
    let files = args.files.iter().map(|path| Saved::open(path)).collect::<Outcome<Vec<_>>>()?;
    if files[0].kind == Hunt::KIND {
        merge::<Hunt>(&files)?.print(args.format)
    } else {
        merge::<Sweep>(&files)?.print(args.format)
    }
}
