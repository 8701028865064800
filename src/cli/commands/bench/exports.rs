//! The files that `bench` saves.

use crate::bench::record::Record;
use crate::bench::report::{self, charts};
use crate::cli::output;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::files;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Export (a FILE of - is standard output)")]
pub struct ExportFlags {
    /// Save everything, raw samples too, for `compare`
    #[arg(long, value_name = "FILE")]
    export_json: Option<PathBuf>,
    /// Save a line for each contestant
    #[arg(long, value_name = "FILE")]
    export_csv: Option<PathBuf>,
    /// Save the tables
    #[arg(long, value_name = "FILE")]
    export_markdown: Option<PathBuf>,
    /// Save one page with the tables and charts
    #[arg(long, value_name = "FILE")]
    export_html: Option<PathBuf>,
    /// Save each chart in this folder
    #[arg(long, value_name = "DIR")]
    export_svg: Option<PathBuf>,
    /// Save the last pass on the most threads, as trace-event JSON for Perfetto
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

type Render = fn(&Record) -> String;

fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
}

fn traces(record: &Record) -> String {
    let mut traces = Vec::new();
    for workload in &record.workloads {
        for row in &workload.rows {
            let title = format!("{}: {}", workload.label(), row.name());
            traces.extend(row.timeline.as_ref().map(|trace| (title, trace)));
        }
    }
    report::trace_events::report(&traces)
}

impl ExportFlags {
    fn files(&self) -> impl Iterator<Item = (&Path, Render)> {
        let all: [(_, Render); 5] = [
            (&self.export_json, report::json::report),
            (&self.export_csv, report::csv::report),
            (&self.export_markdown, report::markdown::report),
            (&self.export_html, report::html::report),
            (&self.trace, traces),
        ];
        all.into_iter().filter_map(|(path, render)| Some((path.as_deref()?, render)))
    }

    pub fn takes_standard_output(&self) -> bool {
        self.files().any(|(path, _)| is_standard_output(path))
    }

    /// Fails now if saving would fail later, or would overwrite the input.
    pub fn check(&self, input: Option<&Path>) -> Outcome {
        let whole = |path: &Path| {
            path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or(path.to_owned())
        };
        let input = input.filter(|path| *path != Path::new("-"));
        let mut taken = HashSet::new();
        if !self.files().map(|(path, _)| path).chain(input).all(|path| taken.insert(whole(path))) {
            return refuse("each export needs a file of its own, and none may be the input");
        }
        for (path, _) in self.files().filter(|(path, _)| !is_standard_output(path)) {
            files::check_writable(path)?;
        }
        let Some(folder) = &self.export_svg else { return Ok(()) };
        if is_standard_output(folder) {
            return refuse("--export-svg writes several files, so it needs a folder");
        }
        std::fs::create_dir_all(folder).map_err(|error| Failure::file("create", folder, error))?;
        files::check_writable(&folder.join("spread.svg"))
    }

    /// Tries every export, whichever fails.
    pub fn save(&self, record: &Record) -> Outcome {
        let save = |(path, render): (&Path, Render)| {
            if is_standard_output(path) {
                output::print(render(record))
            } else {
                files::save(path, render(record))
            }
        };
        let mut outcomes: Vec<_> = self.files().map(save).collect();
        if let Some(folder) = &self.export_svg {
            let save =
                |chart: charts::Chart| files::save(&folder.join(chart.name + ".svg"), chart.svg);
            outcomes.extend(charts::all(record).into_iter().map(save));
        }
        // A reader that has had enough is no failure, and must hide none.
        outcomes.sort_by_key(|outcome| matches!(outcome, Err(Failure::PipeClosed)));
        outcomes.into_iter().collect()
    }
}
