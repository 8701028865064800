//! Telling a program how many threads to use and how deep to search.

use crate::Depth;
use crate::system::process;
use std::ffi::OsString;
use std::process::Command;

#[derive(Clone, Copy)]
pub struct Parameters {
    pub threads: usize,
    pub depth: Depth,
}

impl Parameters {
    /// Replaces `{threads}` and `{depth}` wherever they stand in an argument, which stays one word.
    pub(super) fn command(self, words: &[OsString]) -> Command {
        let threads = self.threads.to_string();
        let depth = self.depth.moves().map_or("unlimited".into(), |moves| moves.to_string());
        let fill = |word: &OsString| match word.to_str() {
            Some(text) => text.replace("{threads}", &threads).replace("{depth}", &depth).into(),
            None => word.clone(),
        };
        let mut command = process::command(&words[..1]);
        command.args(words[1..].iter().map(fill));
        command
    }

    /// The variables that OpenMP and rayon take their number of threads from.
    pub(super) fn variables(self) -> [(&'static str, String); 2] {
        ["OMP_NUM_THREADS", "RAYON_NUM_THREADS"].map(|name| (name, self.threads.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_stays_one_word() {
        let words = words!["a", "{threads}", "-d{depth} -j{threads}", "{other}"];
        let command = Parameters { threads: 3, depth: Depth::Unlimited }.command(&words);
        assert_eq!(Vec::from_iter(command.get_args()), ["3", "-dunlimited -j3", "{other}"]);
    }
}
