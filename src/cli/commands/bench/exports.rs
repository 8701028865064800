//! The files that `bench` saves.

use crate::bench::record::Record;
use crate::bench::report;
use crate::bench::report::charts::{self, Chart};
use crate::cli::{output, reports, tracing};
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::files::{self, is_standard_output};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Export (a FILE of - is standard output)")]
pub struct ExportFlags {
    /// Save everything, raw samples too, for `compare`
    #[arg(long, value_name = "FILE")]
    export_json: Option<PathBuf>,
    /// Save one page with the tables and charts
    #[arg(long, value_name = "FILE")]
    export_html: Option<PathBuf>,
    /// Save a line for each row
    #[arg(long, value_name = "FILE")]
    export_csv: Option<PathBuf>,
    /// Save the tables
    #[arg(long, value_name = "FILE")]
    export_markdown: Option<PathBuf>,
    /// Save each chart in this folder
    #[arg(long, value_name = "DIR")]
    export_svg: Option<PathBuf>,
    /// Save the times as github-action-benchmark's customSmallerIsBetter JSON
    #[arg(long, value_name = "FILE")]
    export_tracker: Option<PathBuf>,
    /// Save the fastest sample on the most threads, as trace-event JSON for Perfetto
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

/// Its second argument says whether to show every table and chart.
type Render = fn(&Record, bool) -> String;

fn traces(record: &Record, _: bool) -> String {
    let mut traces = Vec::new();
    for workload in &record.workloads {
        for row in &workload.rows {
            let title = format!("{}: {}", workload.label(), row.label());
            traces.extend(row.timeline.as_ref().map(|trace| (title, trace)));
        }
    }
    report::trace_events::report(&traces)
}

impl ExportFlags {
    fn files(&self) -> impl Iterator<Item = (&Path, Render)> {
        let all: [(_, Render); 6] = [
            (&self.export_json, |record, _| report::json::report(record)),
            (&self.export_csv, |record, _| report::csv::report(record)),
            (&self.export_tracker, |record, _| report::json::tracker(record)),
            (&self.export_markdown, report::markdown::report),
            (&self.export_html, report::html::report),
            (&self.trace, traces),
        ];
        all.into_iter().filter_map(|(path, render)| Some((path.as_deref()?, render)))
    }

    fn chart_file(&self, name: &str) -> Option<PathBuf> {
        Some(self.export_svg.as_ref()?.join(format!("{name}.svg")))
    }

    pub fn takes_standard_output(&self) -> bool {
        self.files().any(|(path, _)| is_standard_output(path))
    }

    /// Fails now if saving would fail later, or would overwrite an input or another export.
    pub fn check(&self, workloads: usize, inputs: &[PathBuf]) -> Outcome {
        let folder = self.export_svg.as_deref();
        if folder.is_some_and(is_standard_output) {
            return refuse("--export-svg writes several files, so it needs a folder");
        }
        // Paths in a folder can be told apart only once it exists. A refusal takes it away again.
        let absent = folder.into_iter().flat_map(Path::ancestors).take_while(|path| !path.exists());
        let absent: Vec<_> = absent.collect();
        if let Some(folder) = folder {
            std::fs::create_dir_all(folder)
                .map_err(|error| Failure::file("create", folder, error))?;
        }
        let charts = Vec::from_iter(
            charts::names(workloads).iter().filter_map(|name| self.chart_file(name)),
        );
        let outputs = Vec::from_iter(
            self.files().map(|(path, _)| path).chain(charts.iter().map(PathBuf::as_path)),
        );

        let trace = self.trace.as_deref().filter(|path| !is_standard_output(path));
        files::check_outputs(&outputs, &Vec::from_iter(inputs.iter().map(PathBuf::as_path)))
            .and_then(|()| trace.map_or(Ok(()), tracing::require_room_for_trace))
            .inspect_err(|_| absent.iter().for_each(|folder| drop(std::fs::remove_dir(folder))))
    }

    /// Tries every export, whichever fails. A result that is not `complete` replaces no file.
    pub fn save(&self, record: &Record, detailed: bool, complete: bool) -> Outcome {
        let save = |path: &Path, text: String| {
            if is_standard_output(path) {
                return output::print(text);
            }
            let has_contents =
                path.metadata().is_ok_and(|it| it.len() > 0) && !files::is_stream(path);
            if complete || !has_contents {
                return files::save(path, text);
            }
            let beside = self.free_name_beside(path);
            files::save(&beside, text)?;
            let [path, beside] = [path, &beside].map(files::name_of);
            output::note(format_args!(
                "this result is not complete, so it is in {beside}, and {path} is as it was"
            ));
            Ok(())
        };
        let mut outcomes =
            Vec::from_iter(self.files().map(|(path, render)| save(path, render(record, detailed))));
        let charts =
            Vec::from_iter(self.export_svg.iter().flat_map(|_| charts::all(record, detailed)));
        for chart in &charts {
            outcomes
                .extend(self.chart_file(&chart.name).map(|path| save(&path, chart.svg(record))));
        }
        if complete {
            outcomes.push(self.remove_earlier_charts(&charts));
        }
        if self.export_tracker.is_some() {
            for row in report::json::untracked(record) {
                output::say(reports::bench::warning(&format!(
                    "{row} was disturbed, so it is left out of --export-tracker"
                )));
            }
        }
        // A reader that has had enough is no failure, and must hide none.
        outcomes.sort_by_key(|outcome| matches!(outcome, Err(Failure::PipeClosed)));
        outcomes.into_iter().collect()
    }

    /// Left among the new charts, they would pass for this run's.
    fn remove_earlier_charts(&self, charts: &[Chart]) -> Outcome {
        let entries = self.export_svg.iter().flat_map(std::fs::read_dir).flatten().flatten();
        for path in entries.map(|entry| entry.path()) {
            let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".svg"));
            let is_earlier = name.is_some_and(|name| {
                charts::is_name(name) && charts.iter().all(|chart| chart.name != name)
            });
            let is_chart = |text: String| text.starts_with(charts::SVG_START);
            if is_earlier && path.is_file() && std::fs::read_to_string(&path).is_ok_and(is_chart) {
                std::fs::remove_file(&path)
                    .map_err(|error| Failure::file("remove", &path, error))?;
            }
        }
        Ok(())
    }

    /// `a.partial.json` for `a.json`, or else `a.partial-2.json`, and so on.
    fn free_name_beside(&self, path: &Path) -> PathBuf {
        let name = |number: u64| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(if number == 1 { ".partial".into() } else { format!(".partial-{number}") });
            if let Some(extension) = path.extension() {
                name.push(".");
                name.push(extension);
            }
            path.with_file_name(name)
        };
        let is_free = |path: &PathBuf| {
            path.symlink_metadata().is_err()
                && self.files().all(|(other, _)| other.file_name() != path.file_name())
        };
        (1..).map(name).find(is_free).expect("some number is free")
    }
}
