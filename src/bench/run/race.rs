//! The contestants on one workload: their solvers, their limits and their samples.

use super::pass::{Course, Pass};
use super::rounds::Contest;
use super::settings::Settings;
use crate::bench::machine;
use crate::bench::record::{Contestant, Projected, Reason, Role, Sample, Unfinished};
use crate::judge::case::Explain;
use crate::judge::toolchain::Program;
use crate::system::capacity;
use crate::system::failure::{Failure, Outcome};
use crate::system::{interrupt, platform};
use crate::{Options, Solver, Stats};
use std::time::Duration;
use tiltbench_engine::search::trace::{Trace, TraceSettings};

/// A pass that once fitted its limit may take this many times as long before it is given up.
const LENIENCE: u32 = 10;
/// The tasks that a timeline keeps.
const TIMELINE_EVENTS: usize = 1 << 17;
/// A projection is the best of up to so many passes, while they take less than this together.
const PROJECTED_PASSES: usize = 3;
const PROJECTED_SECONDS: f64 = 5.0;

pub struct Racer<'a> {
    pub contestant: Contestant,
    pub program: Option<&'a Program>,
    /// It is known to be too slow, so it is not run.
    pub hopeless: bool,
    /// That of its last sample, if it has the most threads.
    pub timeline: Option<Trace>,
    /// Kept, so that their pools start outside the clock. A solver keeps no table from one board
    /// to the next.
    solvers: Vec<Solver>,
    /// The peak memory of its warm-up, or why that did not finish.
    warmed: Result<u64, Reason>,
}

impl<'a> Racer<'a> {
    pub fn new(contestant: Contestant, program: Option<&'a Program>, hopeless: bool) -> Self {
        Self { contestant, program, hopeless, timeline: None, solvers: Vec::new(), warmed: Ok(0) }
    }
}

pub struct Race<'a, B> {
    pub course: Course<'a, B>,
    pub racers: Vec<Racer<'a>>,
    pub settings: &'a Settings,
}

impl<B: Explain> Race<'_, B> {
    /// What each of a contestant's solvers may take.
    fn search_bytes(&self, contestant: &Contestant) -> usize {
        let boards = self.course.boards.iter().map(Settings::bytes_of).sum();
        let whole = capacity::bytes_for_search(self.settings.memory, contestant.threads);
        whole.saturating_sub(boards).max(whole / 2) / contestant.copies()
    }

    fn solvers_for(&self, contestant: &Contestant, limit: Duration) -> Vec<Solver> {
        let options = Options::new(self.course.plan.depth)
            .threads(contestant.threads / contestant.copies())
            .split(contestant.split)
            .techniques(contestant.techniques)
            .time_limit(limit);
        let start = |_| {
            let solver =
                capacity::budgets(self.search_bytes(contestant), None).solver(options.clone());
            solver.pool().start();
            solver
        };
        (0..contestant.copies()).map(start).collect()
    }

    /// Why a contestant would not finish, if that is known without running it.
    fn foregone(&self, racer: &Racer) -> Option<Reason> {
        let contestant = &racer.contestant;
        if contestant.role != Role::Ceiling {
            return racer.hopeless.then_some(Reason::TooSlow);
        }
        let alone =
            self.racers.iter().find(|other| other.contestant.is_sequential_of(contestant))?;
        match alone.warmed {
            Ok(peak) => {
                (peak > self.search_bytes(contestant) as u64).then_some(Reason::OutOfMemory)
            }
            Err(reason) => Some(reason),
        }
    }

    /// One pass; or of the copies for a ceiling, `passes` in a row.
    fn pass(
        &self,
        racer: &Racer,
        limit: Duration,
        passes: u32,
    ) -> Outcome<Result<Pass, Unfinished>> {
        let contestant = &racer.contestant;
        let pass = if let Some(program) = racer.program {
            let memory = capacity::bytes_for_search(self.settings.memory, 1).max(1 << 30);
            self.course.launch(program, limit, memory as u64)?
        } else if contestant.role == Role::Ceiling {
            self.course.copies(&racer.solvers, passes)
        } else {
            let is_drawn = self.racers.iter().all(|it| it.contestant.threads <= contestant.threads);
            let most_events = if is_drawn { TIMELINE_EVENTS } else { 0 };
            let settings =
                TraceSettings { processor_clock: None, measures_span: false, most_events };
            self.course.traced(&racer.solvers[0], self.settings.scale(contestant.threads), settings)
        };
        judged(contestant, pass)
    }

    /// Measures the work and the span of a contestant. `None` if it does not finish.
    pub fn project(&self, contestant: &Contestant) -> Outcome<Option<Projected>> {
        let solvers = self.solvers_for(contestant, self.settings.limit_of(contestant) * LENIENCE);
        let settings = TraceSettings {
            processor_clock: platform::thread_clock(),
            measures_span: true,
            most_events: 0,
        };
        let scale = self.settings.scale(contestant.threads);
        let mut passes = Vec::new();
        let mut seconds = 0.0;
        while passes.len() < PROJECTED_PASSES && seconds < PROJECTED_SECONDS {
            let pass = judged(contestant, self.course.traced(&solvers[0], scale, settings))?;
            let Ok(Pass { trace: Some(trace), stats, .. }) = pass else { break };
            seconds += trace.elapsed.as_secs_f64();
            passes.push(Projected::of(&trace, contestant.threads, stats.nodes));
        }
        // Whatever disturbs a task lengthens the span.
        Ok(passes.into_iter().max_by(|a, b| a.parallelism().total_cmp(&b.parallelism())))
    }
}

/// A rival that is wrong is only out of the race. If we are, no figure can be trusted.
fn judged(contestant: &Contestant, pass: Pass) -> Outcome<Result<Pass, Unfinished>> {
    if interrupt::requested() {
        return Err(Failure::Interrupted("interrupted".into()));
    }
    if let Some(mistake) = pass.mistake.as_ref().filter(|_| contestant.role != Role::OtherProcess) {
        return Err(Failure::Verdict(mistake.report(&contestant.name)));
    }
    Ok(match pass.stopped {
        Some(reason) => Err(Unfinished {
            reason,
            boards_done: pass.boards_done,
            nodes: pass.stats.nodes,
            seconds: pass.seconds,
            mistake: pass.mistake,
        }),
        None => Ok(pass),
    })
}

impl<B: Explain> Contest for Race<'_, B> {
    fn contestants(&self) -> usize {
        self.racers.len()
    }

    fn warm_up(&mut self, number: usize) -> Outcome<Result<f64, Unfinished>> {
        if let Some(reason) = self.foregone(&self.racers[number]) {
            self.racers[number].warmed = Err(reason);
            return Ok(Err(Unfinished::not_run(reason)));
        }
        let contestant = self.racers[number].contestant.clone();
        let limit = self.settings.limit_of(&contestant);
        let in_process = self.racers[number].program.is_none();
        if in_process {
            self.racers[number].solvers = self.solvers_for(&contestant, limit);
        }
        let first = self.pass(&self.racers[number], limit, 1)?;
        self.racers[number].warmed =
            first.as_ref().map(|pass| pass.peak_memory).map_err(|stopped| stopped.reason);
        if in_process && first.is_ok() {
            self.racers[number].solvers = self.solvers_for(&contestant, limit * LENIENCE);
        }
        Ok(first.map(|pass| pass.seconds))
    }

    fn sample(&mut self, number: usize, passes: u32) -> Outcome<Result<Sample, Unfinished>> {
        let racer = &self.racers[number];
        let probed = if racer.program.is_some() { 1 } else { racer.contestant.threads };
        let loads = || racer.solvers.first().map_or(vec![0], Solver::nodes_by_thread);
        let loads_before = loads();
        let speed_before = machine::speed(probed);
        let mut sample = Sample::default();
        let mut stats = Stats::default();
        let mut timeline = None;
        let mean = |total: &mut f64, seconds: f64| *total += seconds / f64::from(passes);
        let limit = self.settings.limit_of(&racer.contestant) * LENIENCE;
        // Waking the copies' threads would outlast a short pass, so they start once for all.
        let starts = if racer.contestant.role == Role::Ceiling { 1 } else { passes };
        for _ in 0..starts {
            let pass = match self.pass(racer, limit, passes)? {
                Ok(pass) => pass,
                Err(unfinished) => return Ok(Err(unfinished)),
            };
            mean(&mut sample.seconds, pass.seconds.max(1e-9));
            if let Some(Trace { totals, .. }) = &pass.trace {
                mean(sample.busy_seconds.get_or_insert(0.0), totals.busy.as_secs_f64());
                mean(sample.serial_seconds.get_or_insert(0.0), totals.busy_alone.as_secs_f64());
            }
            sample.peak_memory_bytes = pass.peak_memory.max(sample.peak_memory_bytes);
            stats += pass.stats;
            timeline = pass.trace.filter(|trace| !trace.threads[0].is_empty());
        }
        let each = |total: u64| total / u64::from(passes);
        let gained =
            loads().into_iter().zip(loads_before).map(|(after, before)| each(after - before));
        sample.nodes_by_thread = gained.collect();
        sample.nodes = each(stats.nodes);
        sample.table_probes = each(stats.table_probes);
        sample.table_hits = each(stats.table_hits);
        sample.machine_speed_mops = (speed_before + machine::speed(probed)) / 2.0;
        self.racers[number].timeline = timeline;
        Ok(Ok(sample))
    }
}
