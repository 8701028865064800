use crate::cli::output;
use crate::system::failure::{Failure, Outcome};
use std::path::PathBuf;

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench completions bash > ~/.local/share/bash-completion/completions/tiltbench
  tiltbench completions zsh > ~/.zfunc/_tiltbench")]
pub struct Completions {
    shell: clap_complete::Shell,
}

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench man | man -l -
  tiltbench man --out ~/.local/share/man/man1")]
pub struct Man {
    /// Write tiltbench.1, tiltbench-solve.1 and the rest in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn completions(args: &Completions, mut program: clap::Command) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "tiltbench", &mut script);
    output::print(script)
}

pub fn man(args: &Man, program: clap::Command) -> Outcome {
    if let Some(folder) = &args.out {
        let written = std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(program, folder));
        return written.map_err(|error| Failure::file("write to", folder, error));
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(program).render(&mut page)?;
    output::print(page)
}
