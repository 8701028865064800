//! The figures of a record, laid out in rows and columns.

use crate::bench::record::{Record, Role, Row, Signature, Workload};
use crate::bench::statistics::Estimate;
use crate::bench::summary::Figures;
use crate::text::units;

#[derive(Default)]
pub struct Table {
    pub title: String,
    pub headings: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

impl Table {
    pub fn new(title: &str, headings: &[&'static str]) -> Self {
        Self { title: title.into(), headings: headings.to_vec(), ..Self::default() }
    }

    /// Adds a row, which has only its name if the contestant did not finish.
    fn add(
        &mut self,
        workload: &Workload,
        row: &Row,
        name: &str,
        cells: impl FnOnce(&Figures) -> Vec<String>,
    ) {
        let mut all = vec![name.to_owned()];
        all.extend(workload.figures(row).map(|figures| cells(&figures)).unwrap_or_default());
        all.extend(row.unfinished.as_ref().map(|stopped| stopped.reason.brief().into()));
        all.resize(self.headings.len(), "-".into());
        self.rows.push(all);
    }

    /// Says how far the contestants that were stopped had got.
    fn explain<'a>(&mut self, workload: &Workload, rows: impl Iterator<Item = &'a Row>) {
        for (name, stopped) in
            rows.filter_map(|row| Some((&row.contestant.name, row.unfinished.as_ref()?)))
        {
            let done = units::exact(stopped.boards_done);
            let time = units::seconds(stopped.seconds);
            let mut note = format!(
                "{name}: {}; stopped after {done} of {} in {time}",
                stopped.reason.in_full(),
                units::counted(workload.boards, "board")
            );
            let rates = [(stopped.boards_done, "boards"), (stopped.nodes, "nodes")]
                .into_iter()
                .filter(|&(count, _)| count > 0);
            rates.for_each(|(count, unit)| {
                note += &format!(", {} {unit}/s", units::quantity(count as f64 / stopped.seconds))
            });
            self.notes.push(note);
        }
    }
}

fn or_dash<T>(figure: Option<T>, show: impl FnOnce(T) -> String) -> String {
    figure.map_or("-".into(), show)
}

fn ratio(ratio: Estimate) -> String {
    let figure = |value: f64| {
        if value < 0.1 {
            format!("{value:.*}", (1.0 - value.log10().floor()).min(9.0) as usize)
        } else {
            units::significant(value)
        }
    };
    let interval = if ratio.low == ratio.high {
        String::new()
    } else {
        format!(" ({}–{})", figure(ratio.low), figure(ratio.high))
    };
    format!("{}×{interval}", figure(ratio.median))
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn time_cells(figures: &Figures) -> [String; 3] {
    let time = figures.time_seconds;
    [
        units::seconds(time.median),
        format!("{} – {}", units::seconds(time.low), units::seconds(time.high)),
        units::quantity(figures.boards_per_second),
    ]
}

/// A workload's rows from naive to all threads, each adding a technique, if it was ablated.
pub fn ladder(workload: &Workload) -> Vec<(String, &Row)> {
    let steps = workload.rows.iter().filter_map(|row| Some((row.contestant.step.clone()?, row)));
    let mut steps: Vec<_> = steps.collect();
    let widest = workload.widest().map(|(row, _)| row);
    let parallel = widest.filter(|row| row.contestant.threads > 1 && !steps.is_empty());
    steps.extend(parallel.map(|row| (format!("+ {} threads", row.contestant.threads), row)));
    steps
}

fn race(workload: &Workload) -> Table {
    let mut race = Table::new(
        &workload.name,
        &["contestant", "time", "95% interval", "boards/s", "nodes/s", "speed-up (95%)"],
    );
    for row in workload.rows_in(&[Role::Naive, Role::Engine]) {
        let rest = |figures: &Figures| {
            [or_dash(figures.nodes_per_second, units::quantity), or_dash(figures.speed_up, ratio)]
        };
        race.add(workload, row, &row.contestant.name, |figures| {
            [&time_cells(figures)[..], &rest(figures)].concat()
        });
    }
    race.explain(workload, workload.rows_in(&[Role::Naive, Role::Engine]));
    race
}

fn scaling(workload: &Workload) -> Table {
    let mut scaling = Table::new(
        "",
        &[
            "scaling",
            "efficiency",
            "ceiling (95%)",
            "extra nodes",
            "balance",
            "table hits",
            "peak memory",
        ],
    );
    for row in workload.rows_in(&[Role::Engine]) {
        scaling.add(workload, row, &row.contestant.sharing(), |figures| {
            vec![
                or_dash(figures.efficiency, percent),
                or_dash(figures.ceiling, ratio),
                or_dash(figures.extra_nodes, |share| format!("{:+.1}%", 100.0 * share)),
                or_dash(figures.load_balance, percent),
                or_dash(figures.table_hit_rate, percent),
                units::bytes(figures.peak_memory_bytes),
            ]
        });
    }
    scaling
}

fn techniques(workload: &Workload) -> Table {
    let mut techniques =
        Table::new("", &["technique", "time", "nodes", "fewer nodes", "step's speed-up (95%)"]);
    let mut before: Option<&Row> = None;
    for (name, row) in ladder(workload) {
        let earlier = before.replace(row);
        techniques.add(workload, row, &name, |figures| {
            let fewer = earlier.and_then(|earlier| {
                Some(
                    workload.figures(earlier)?.nodes?
                        / figures.nodes.filter(|&nodes| nodes > 0.0)?,
                )
            });
            vec![
                units::seconds(figures.time_seconds.median),
                or_dash(figures.nodes, |nodes| units::exact(nodes as u64)),
                or_dash(fewer, |fewer| format!("{}×", units::significant(fewer))),
                or_dash(
                    earlier
                        .and_then(|earlier| Estimate::paired_ratio(&earlier.times(), &row.times())),
                    ratio,
                ),
            ]
        });
    }
    techniques.explain(workload, workload.rows_in(&[Role::Ablation]));
    techniques
}

fn processes(workload: &Workload) -> Table {
    let mut processes = Table::new(
        "",
        &["a process for each board", "time", "95% interval", "boards/s", "speed-up (95%)"],
    );
    for row in workload.rows_in(&[Role::OwnProcess, Role::OtherProcess]) {
        processes.add(workload, row, &row.contestant.name, |figures| {
            [&time_cells(figures)[..], &[or_dash(figures.speed_up, ratio)]].concat()
        });
    }
    processes.explain(workload, workload.rows_in(&[Role::OwnProcess, Role::OtherProcess]));
    processes
}

impl Record {
    /// The first table of each workload has its name as title.
    pub fn tables(&self) -> impl Iterator<Item = Table> {
        let all = self.workloads.iter().flat_map(|workload| {
            [race, scaling, techniques, processes].map(|table| table(workload))
        });
        all.filter(|table| !table.rows.is_empty())
    }

    /// What was measured on, in two lines.
    pub fn setting(&self) -> [String; 2] {
        let machine = &self.machine;
        [
            format!(
                "{}, {}, {} {}, {} kernel",
                machine.cpu,
                units::counted(machine.cores as u64, "core"),
                machine.os,
                machine.arch,
                machine.kernel
            ),
            format!("tiltbench {}, {}, seed {}", self.version, machine.compiler, self.seed),
        ]
    }

    pub fn signature_line(&self) -> String {
        let Signature { checksum, nodes } = &self.signature;
        format!(
            "Signature: answers {checksum}, nodes {}",
            or_dash(*nodes, |nodes| nodes.to_string())
        )
    }
}
