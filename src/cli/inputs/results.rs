//! Results that wait for their turn to be printed.

use crate::cli::output::Stdout;
use crate::system::failure::Outcome;
use crate::{Budget, Stats};
use std::io::{BufWriter, Write};
use std::time::{Duration, Instant};
use tiltbench_engine::search::Resources;

/// How long printing goes on after the time limit or Ctrl-C, so that the boards that were solved
/// before it still get their drawings.
const OVERTIME: Duration = Duration::from_millis(250);

/// How many boards have results, and the work on those and on one that was stopped.
#[derive(Default)]
pub struct Answered {
    pub boards: u64,
    pub stats: Stats,
    /// The names of the searches that ran, where they are reported.
    pub searches: Vec<&'static str>,
}

impl Answered {
    pub fn add_search(&mut self, name: &'static str) {
        if !self.searches.contains(&name) {
            self.searches.push(name);
        }
    }
}

type Writing = Box<dyn FnOnce(&mut dyn Write, &mut Overtime) -> Outcome + Send>;

/// The results of some boards.
#[derive(Default)]
pub struct Results {
    pub text: String,
    pub totals: Answered,
    /// Each with its place in the text.
    streamed: Vec<(usize, Writing)>,
    streamed_bytes: usize,
}

impl Results {
    /// Adds what may be too long to keep, and so is made as it is printed. `write` holds so many
    /// bytes until then.
    pub fn stream(
        &mut self,
        bytes: usize,
        write: impl FnOnce(&mut dyn Write, &mut Overtime) -> Outcome + Send + 'static,
    ) {
        self.streamed_bytes += bytes + size_of_val(&write);
        self.streamed.push((self.text.len(), Box::new(write)));
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len() + self.streamed_bytes
    }

    /// Prints them, and leaves only the text's buffer.
    pub fn print(&mut self, totals: &mut Answered, overtime: &mut Overtime) -> Outcome {
        let own = std::mem::take(&mut self.totals);
        totals.boards += own.boards;
        totals.stats += own.stats;
        own.searches.iter().for_each(|name| totals.add_search(name));
        self.streamed_bytes = 0;
        let mut out = BufWriter::with_capacity(1 << 16, Stdout);
        let (text, mut printed) = (self.text.as_bytes(), 0);
        for (place, write) in std::mem::take(&mut self.streamed) {
            out.write_all(&text[std::mem::replace(&mut printed, place)..place])?;
            write(&mut out, overtime)?;
        }
        out.write_all(&text[printed..])?;
        self.text.clear();
        Ok(out.flush()?)
    }
}

/// Ends what is streamed, a little after the budgets have ended the searches.
pub struct Overtime {
    resources: Resources,
    since: Option<Instant>,
}

impl Overtime {
    pub fn new(resources: &Resources) -> Self {
        Self { resources: resources.clone(), since: None }
    }

    pub fn check(&mut self) -> Result<(), Budget> {
        self.resources.check().or_else(|budget| {
            let is_over = self.since.get_or_insert_with(Instant::now).elapsed() > OVERTIME;
            if is_over { Err(budget) } else { Ok(()) }
        })
    }
}
