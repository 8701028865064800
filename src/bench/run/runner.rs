//! Takes samples of the variants on one workload.
//!
//! Each sample has threads of its own, which start before the clock does. So only one variant's
//! threads exist at a time, and the limits on threads and memory need allow only for those.

use super::boards::{Answers, Boards, Pass};
use super::disturbance::ThreadTimes;
use super::programs::Race;
use super::rounds::{Sampled, Samples};
use super::{RunSettings, description, probes};
use crate::bench::record::{
    Measurement, Projected, Reason, Role, Sample, Stopped, Variant, Workload, joins_passes,
};
use crate::bench::report::trace_events::MOST_TASKS;
use crate::bench::variants::Variants;
use crate::game::workload::{self, Task, WorkloadPlan};
use crate::system::failure::{Failure, Outcome};
use crate::system::{capacity, interrupt, platform};
use crate::{Options, Solver, Stats};
use std::hint::black_box;
use std::time::{Duration, Instant};
use tiltbench_engine::search::Pool;
use tiltbench_engine::search::trace::{self, Trace, TraceSettings};

/// A pass that once fitted its limit may take this many times as long before it is given up.
const LIMIT_FACTOR: u32 = 10;
/// A projection is the best of up to so many passes, while they take less than this together.
const PROJECTED_PASSES: usize = 3;
const PROJECTED_SECONDS: f64 = 20.0;

/// Makes something with a pool until the system gives that pool all its threads, and returns it with
/// their number. The threads of the pool before may take a moment to end.
pub fn start_threads<T>(wanted: usize, make: impl Fn() -> T, pool: fn(&T) -> &Pool) -> (T, usize) {
    let mut pause = Duration::from_millis(1);
    loop {
        let made = make();
        let given = pool(&made).start();
        if given == wanted || pause > Duration::from_millis(200) {
            return (made, given);
        }
        drop(made);
        std::thread::sleep(pause);
        pause *= 4;
    }
}

struct VariantState {
    variant: Variant,
    /// The peak memory of its warm-up, or why it did not finish or is not run.
    warm_up: Result<u64, Reason>,
    /// Its least time so far, and the trace of that sample if it has the most threads.
    least_seconds: f64,
    timeline: Option<Trace>,
}

pub struct Runner<'a> {
    pub plan: &'a WorkloadPlan,
    boards: &'a dyn Boards,
    settings: &'a RunSettings,
    answers: Answers,
    variants: &'a Variants,
    /// If there are other programs.
    race: Option<Race<'a>>,
    states: Vec<VariantState>,
    /// The bytes of all the boards in memory.
    boards_bytes: usize,
    is_pin_checked: bool,
    cores: usize,
}

impl<'a> Runner<'a> {
    pub fn new(
        plan: &'a WorkloadPlan,
        boards: &'a dyn Boards,
        variants: &'a Variants,
        settings: &'a RunSettings,
        boards_bytes: usize,
    ) -> Self {
        let mut runner = Self {
            plan,
            boards,
            settings,
            answers: Answers::unknown(boards.count()),
            variants,
            race: variants.programs.first().map(|_| Race::new(plan, boards, variants, settings)),
            states: Vec::new(),
            boards_bytes,
            is_pin_checked: false,
            cores: capacity::cores(),
        };
        let search_of =
            |it: &Variant| boards.search_kind(&runner.solver(it, settings.limit), plan.task);
        let ablation = boards.ablation(variants.techniques[0], plan.task);
        let state = |variant| VariantState {
            variant,
            warm_up: Ok(0),
            least_seconds: f64::INFINITY,
            timeline: None,
        };
        runner.states = variants.of(plan, ablation, &search_of).into_iter().map(state).collect();
        runner
    }

    pub fn rows(&self) -> usize {
        self.states.len()
    }

    /// Marks the variants that are known to be too slow.
    pub fn skip(&mut self, is_too_slow: impl Fn(&Variant) -> bool) {
        for state in self.states.iter_mut().filter(|state| is_too_slow(&state.variant)) {
            state.warm_up = Err(Reason::TooSlow);
        }
    }

    pub fn keep_only(&mut self, role: Role) {
        self.states.retain(|state| state.variant.role == role);
    }

    /// What each of a variant's solvers may take.
    fn search_bytes(&self, variant: &Variant) -> usize {
        let whole = capacity::bytes_for_search(self.settings.memory, variant.threads);
        whole.saturating_sub(self.boards_bytes).max(whole / 2) / variant.copies()
    }

    fn solver(&self, variant: &Variant, limit: Duration) -> Solver {
        let options = Options::new(self.plan.depth)
            .threads(variant.threads / variant.copies())
            .split(variant.split)
            .techniques(variant.techniques)
            .moves(self.plan.finds_moves())
            .time_limit(limit);
        capacity::resources(self.search_bytes(variant), None).solver(options)
    }

    /// `None` if the system refuses some of its threads.
    fn started_solver(&self, variant: &Variant, limit: Duration) -> Option<Solver> {
        let (solver, given) =
            start_threads(variant.threads, || self.solver(variant, limit), Solver::pool);
        (given == variant.threads).then_some(solver)
    }

    /// Why a variant would not finish, if that is known without running it.
    fn known_failure(&self, state: &VariantState) -> Option<Reason> {
        let variant = &state.variant;
        if variant.role != Role::Ceiling {
            return state.warm_up.err();
        }
        match self.states.iter().find(|other| other.variant.is_sequential_of(variant))?.warm_up {
            Ok(peak) => (peak > self.search_bytes(variant) as u64).then_some(Reason::OutOfMemory),
            Err(reason) => Some(reason),
        }
    }

    /// How many times a pass on so many threads goes through the boards.
    fn repeats(&self, threads: usize) -> u64 {
        self.plan.repeats * if self.settings.weak { threads as u64 } else { 1 }
    }

    fn passes_of_engine(&self, solver: &Solver, passes: u32, settings: TraceSettings) -> Pass {
        let times = self.repeats(solver.threads()) * u64::from(passes);
        let search = || self.boards.search(self.plan, solver, times, &self.answers);
        let (pass, trace) = trace::record(settings, search);
        let [seconds, busy_seconds] = [trace.elapsed, trace.totals.busy].map(|it| it.as_secs_f64());
        Pass { seconds, busy_seconds, trace: Some(trace), ..pass }
    }

    /// So many passes as so many runs of the engine, of so many passes each.
    fn runs(&self, passes: u32) -> (u32, u32) {
        let is_joined = joins_passes(self.boards.count() as u64, self.variants.most_threads());
        if is_joined { (1, passes) } else { (passes, 1) }
    }

    /// Each thread makes so many passes of its own, and the counts are those of one. Shared work
    /// goes to whichever core is free, so the time is that of the copies' mean speed. Copies that
    /// take turns have no speeds of their own, and their time is that of the last.
    fn passes_of_copies(
        &self,
        variant: &Variant,
        pool: &Pool,
        limit: Duration,
        passes: u32,
    ) -> Pass {
        let solvers: Vec<_> = (0..variant.threads).map(|_| self.solver(variant, limit)).collect();
        let (runs, each) = self.runs(passes);
        let times = self.plan.repeats * u64::from(each);
        let started = Instant::now();
        let mut copies = pool.on_each_thread(|thread| {
            let search = |_| self.boards.search(self.plan, &solvers[thread], times, &self.answers);
            let total: Pass = (0..runs).map(search).sum();
            Pass { seconds: started.elapsed().as_secs_f64(), ..total }
        });
        let times = || copies.iter().map(|copy| copy.seconds);
        let seconds = if variant.threads <= self.cores {
            variant.threads as f64 / times().map(f64::recip).sum::<f64>()
        } else {
            times().fold(0.0, f64::max)
        };
        let busy_seconds = times().sum();
        copies.sort_by_key(|copy| (copy.wrong_answer.is_none(), copy.stopped.is_none()));
        Pass { seconds, busy_seconds, ..copies.swap_remove(0) }
    }

    /// The passes of one sample as one. `None` if the system refuses threads.
    fn passes(
        &self,
        variant: &Variant,
        limit: Duration,
        passes: u32,
    ) -> Outcome<Option<(Pass, Sample)>> {
        let each = |seconds: f64| seconds / f64::from(passes);
        let each_count = |count: u64| count / u64::from(passes);
        let cores_wanted = variant.threads.min(self.cores);
        let mut sample = Sample { passes, cores_wanted, ..Sample::default() };
        let (total, times) = if let (Some(race), Some(_)) = (&self.race, &variant.command) {
            let pass = |_| match variant.role {
                Role::StartUp => race.start_up(variant, limit),
                _ => race.pass(variant, self.boards, &self.answers, limit),
            };
            let total: Pass = (0..passes).map(pass).sum::<Outcome<_>>()?;
            // A program may use fewer threads than it is told to.
            let used = (total.busy_seconds / total.seconds - 0.1).ceil() as usize;
            sample.cores_wanted = used.clamp(1, cores_wanted);
            let running = Some(total.busy_seconds);
            (total, ThreadTimes { running, waiting: None })
        } else if variant.role == Role::Ceiling {
            let (pool, given) =
                start_threads(variant.threads, || Pool::new(variant.threads), |pool| pool);
            if given < variant.threads {
                return Ok(None);
            }
            // Waking the threads would outlast a short pass, so they start once for all passes.
            ThreadTimes::during(&pool, || self.passes_of_copies(variant, &pool, limit, passes))
        } else {
            let Some(solver) = self.started_solver(variant, limit) else { return Ok(None) };
            let most_events = self.timeline_events(variant);
            let settings =
                TraceSettings { processor_clock: None, measures_span: false, most_events };
            let (runs, joined) = self.runs(passes);
            let mut serial = Duration::ZERO;
            let run = |_| {
                let pass = self.passes_of_engine(&solver, joined, settings);
                if let Some(trace) = &pass.trace {
                    serial += trace.totals.busy_alone;
                    let used = trace.threads_used.min(variant.threads);
                    sample.threads_used = sample.threads_used.max(Some(used));
                }
                pass
            };
            let (total, times) = ThreadTimes::during(solver.pool(), || (0..runs).map(run).sum());
            // In a debug build a step of the probe's chain takes several cycles.
            sample.clock_hertz =
                (!cfg!(debug_assertions)).then(|| probes::clock_hertz(solver.pool()));
            if (2..=self.cores).contains(&variant.threads) {
                sample.core_latency_seconds = probes::core_latency(solver.pool());
            }
            sample.busy_seconds = Some(each(total.busy_seconds));
            sample.serial_seconds = Some(each(serial.as_secs_f64()));
            sample.nodes_by_thread = solver.nodes_by_thread().into_iter().map(each_count).collect();
            (total, times)
        };
        let Stats { nodes, table_probes, table_hits, .. } = total.stats;
        let sample = Sample {
            seconds: each(total.seconds).max(1e-9),
            nodes: each_count(nodes),
            table_probes: each_count(table_probes),
            table_hits: each_count(table_hits),
            peak_memory_bytes: total.peak_memory,
            cpu_seconds: times.running.map(each),
            waited_seconds: times.waiting.map(each),
            ..sample
        };
        Ok(Some((total, sample)))
    }

    /// The timelines of the rows with the most threads are kept to the end, and later become text.
    /// So they share the tasks that a trace may have, and a small budget keeps fewer.
    fn timeline_events(&self, variant: &Variant) -> usize {
        let is_drawn = |it: &Variant| {
            it.threads == self.variants.most_threads()
                && matches!(it.role, Role::Naive | Role::Ablation | Role::Engine)
        };
        let drawn = self.states.iter().filter(|state| is_drawn(&state.variant)).count();
        let in_all = MOST_TASKS.min((self.settings.memory >> 11) as usize);
        if is_drawn(variant) { in_all / (drawn * self.settings.workloads) } else { 0 }
    }

    fn limit_of(&self, variant: &Variant) -> Duration {
        if variant.role == Role::Naive { self.settings.naive_limit } else { self.settings.limit }
    }

    /// Measures the work and the span of a variant. `None` if it does not finish.
    pub fn project(&self, variant: &Variant, measured: &Workload) -> Outcome<Option<Projected>> {
        let Some(solver) = self.started_solver(variant, self.limit_of(variant) * LIMIT_FACTOR)
        else {
            return Ok(None);
        };
        let settings = TraceSettings {
            processor_clock: platform::thread_clock(),
            measures_span: true,
            most_events: 0,
        };
        let alone = measured.sequential_of(variant).and_then(|row| row.samples.first());
        let nodes_alone = alone.map(|sample| sample.nodes * measured.scale(variant.threads));
        let mut passes = Vec::new();
        let mut seconds = 0.0;
        while passes.len() < PROJECTED_PASSES && seconds < PROJECTED_SECONDS {
            let pass = self.passes_of_engine(&solver, 1, settings);
            require_right(variant, &pass, "in the projection")?;
            let Pass { trace: Some(trace), stopped: None, stats, .. } = pass else { break };
            seconds += trace.elapsed.as_secs_f64();
            passes.push(Projected::of(variant, &trace, stats.nodes, nodes_alone));
        }
        // Whatever disturbs a task lengthens the span.
        Ok(passes.into_iter().max_by(|a, b| a.parallelism().total_cmp(&b.parallelism())))
    }

    /// Later passes are checked against the first, board by board, so one checksum covers them all.
    fn require_pinned_answers(&mut self) -> Outcome {
        let standard = self.plan.standard.filter(|_| self.settings.seed == workload::SEED);
        let Some(standard) = standard.filter(|_| !self.is_pin_checked) else { return Ok(()) };
        let Some(found) = self.answers.checksum() else { return Ok(()) };
        self.is_pin_checked = true;
        if found == standard.answers {
            return Ok(());
        }
        Err(Failure::Verdict(format!(
            "The answers of {} have the checksum {found}, not the pinned {}.\n\
             This build or this machine computes wrongly.\n",
            standard.title, standard.answers
        )))
    }

    /// The record of the workload. It takes each variant's samples in turn.
    pub fn workload(&mut self, samples: impl IntoIterator<Item = Samples>) -> Workload {
        let row = |(state, samples): (&mut VariantState, Samples)| Measurement {
            variant: state.variant.clone(),
            unfinished: samples.clone().err(),
            samples: samples.unwrap_or_default(),
            timeline: state.timeline.take(),
        };
        let rows = self.states.iter_mut().zip(samples).map(row).collect();
        Workload {
            compares_memo: self.variants.compares_memo() && self.plan.task == Task::Solve,
            depth_checks: self.race.as_ref().map(Race::depth_checks),
            ..description::workload(self.plan, self.boards, self.settings, &self.answers, rows)
        }
    }

    /// Rounds are counted from 1, and `None` is the warm-up.
    pub fn sample(&mut self, row: usize, round: Option<usize>, passes: u32) -> Outcome<Sampled> {
        let state = &self.states[row];
        let variant = &state.variant;
        let limit = self.limit_of(variant) * if round.is_some() { LIMIT_FACTOR } else { 1 };
        let limit_seconds = Some(limit.as_secs_f64());
        if let Some(reason) = self.known_failure(state) {
            return Ok(Err(Stopped { limit_seconds, ..Stopped::not_run(reason) }));
        }
        let refused = || {
            (Pass { stopped: Some(Reason::ThreadsRefused), ..Pass::default() }, Sample::default())
        };
        let measured = at_stack_offset(round.unwrap_or(0), &|| self.passes(variant, limit, passes));
        let (mut pass, sample) = measured?.unwrap_or_else(refused);
        if let (Some(race), Role::OtherProcess, None) = (&self.race, variant.role, round)
            && !pass.has_failed()
        {
            pass = race.check_depth(variant, limit)?.unwrap_or(pass);
        }
        let stopped = |reason| Stopped {
            reason,
            boards_done: pass.boards_done,
            nodes: pass.stats.nodes,
            seconds: pass.seconds,
            limit_seconds,
            round,
            wrong_answer: pass.wrong_answer.clone().map(Box::new),
        };
        require_right(variant, &pass, &stopped(Reason::Wrong).when())?;
        self.require_pinned_answers()?;
        let sampled = pass.stopped.map(stopped).map_or(Ok(sample), Err);
        let state = &mut self.states[row];
        if round.is_none() {
            state.warm_up = pass.stopped.map_or(Ok(pass.peak_memory), Err);
        }
        match &sampled {
            Ok(sample) if sample.seconds > state.least_seconds => {}
            Ok(sample) => {
                state.least_seconds = sample.seconds;
                state.timeline = pass.trace.filter(|trace| !trace.threads[0].is_empty());
            }
            Err(_) => state.timeline = None,
        }
        Ok(sampled)
    }
}

/// Runs `work` at a place on the stack that depends on the round. The system starts each process's
/// stack at a random place, and a search is slower wherever a vector on it straddles two pages. So
/// a run tries many places, instead of being lucky or unlucky throughout.
fn at_stack_offset<T>(round: usize, work: &dyn Fn() -> T) -> T {
    #[inline(never)]
    fn below<T>(frames: usize, work: &dyn Fn() -> T) -> T {
        let filler = [0u8; 48];
        let result = if frames == 0 { work() } else { below(frames - 1, work) };
        black_box(&filler);
        result
    }
    // 64 frames cover a page, and neighbouring rounds lie far apart in it.
    below(round * 25 % 64, work)
}

/// Another program that is wrong only loses its row. If we are wrong, no figure can be trusted.
fn require_right(variant: &Variant, pass: &Pass, when: &str) -> Outcome {
    if interrupt::requested() {
        return Err(Failure::Interrupted("interrupted".into()));
    }
    match pass.wrong_answer.as_ref().filter(|_| variant.role != Role::OtherProcess) {
        Some(wrong) => Err(Failure::Verdict(wrong.report(&variant.name, when))),
        None => Ok(()),
    }
}
