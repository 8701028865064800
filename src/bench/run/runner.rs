//! Takes samples of the variants on one workload.
//!
//! Each sample has threads of its own, which start before the clock does. So only one variant's
//! threads exist at a time, and the limits on threads and memory need allow only for those.

use super::RunSettings;
use super::boards::{Answers, Boards, Pass};
use super::rounds::{Sampled, Sampler, Samples};
use crate::bench::machine;
use crate::bench::record::{
    Measurement, Projected, Reason, Role, Sample, Signature, Stopped, Variant, Workload,
};
use crate::bench::variants::Variants;
use crate::game::Word;
use crate::game::workload::{self, Task, WorkloadPlan};
use crate::programs::Program;
use crate::system::failure::{Failure, Outcome};
use crate::system::{capacity, interrupt, platform};
use crate::text::{checksum, units};
use crate::{Options, Solver, Stats};
use std::time::{Duration, Instant};
use tiltbench_engine::search::Pool;
use tiltbench_engine::search::trace::{self, Trace, TraceSettings};

/// A pass that once fitted its limit may take this many times as long before it is given up.
const LIMIT_FACTOR: u32 = 10;
/// The tasks that a timeline keeps.
const TIMELINE_EVENTS: usize = 1 << 17;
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
    /// That of its last pass, if it has the most threads.
    timeline: Option<Trace>,
}

pub struct Runner<'a> {
    pub plan: &'a WorkloadPlan,
    pub boards: &'a dyn Boards,
    pub settings: &'a RunSettings,
    pub answers: Answers,
    variants: &'a Variants,
    own_program: Program,
    states: Vec<VariantState>,
    /// The bytes of all the boards in memory.
    boards_bytes: usize,
    is_pin_checked: bool,
}

impl<'a> Runner<'a> {
    pub fn new(
        plan: &'a WorkloadPlan,
        boards: &'a dyn Boards,
        variants: &'a Variants,
        settings: &'a RunSettings,
        boards_bytes: usize,
    ) -> Self {
        let all = variants.of(plan, boards.ablation(variants.techniques[0], plan.task));
        let state = |variant| VariantState { variant, warm_up: Ok(0), timeline: None };
        Self {
            plan,
            boards,
            settings,
            answers: Answers::unknown(boards.count()),
            variants,
            own_program: Program::given(variants.own_command(plan)),
            states: all.into_iter().map(state).collect(),
            boards_bytes,
            is_pin_checked: false,
        }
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
        capacity::budgets(self.search_bytes(variant), None).solver(options)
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

    fn pass_of_engine(&self, solver: &Solver, settings: TraceSettings) -> Pass {
        let search =
            || self.boards.search(self.plan, solver, self.repeats(solver.threads()), &self.answers);
        let (pass, trace) = trace::record(settings, search);
        Pass { seconds: trace.elapsed.as_secs_f64(), trace: Some(trace), ..pass }
    }

    /// Each thread makes so many passes of its own. The time runs from their common start to the
    /// last one's end, and the counts are those of one thread.
    fn passes_of_copies(
        &self,
        variant: &Variant,
        pool: &Pool,
        limit: Duration,
        passes: u32,
    ) -> Pass {
        let solvers: Vec<_> = (0..variant.threads).map(|_| self.solver(variant, limit)).collect();
        let started = Instant::now();
        let mut copies = pool.on_each_thread(|thread| {
            let mut last = Pass::default();
            for _ in 0..passes {
                let earlier = last.stats;
                last = self.boards.search(
                    self.plan,
                    &solvers[thread],
                    self.plan.repeats,
                    &self.answers,
                );
                last.stats += earlier;
                if last.has_failed() {
                    break;
                }
            }
            Pass { seconds: started.elapsed().as_secs_f64(), ..last }
        });
        let seconds = copies.iter().map(|copy| copy.seconds).fold(0.0, f64::max);
        copies.sort_by_key(|copy| (copy.wrong_answer.is_none(), copy.stopped.is_none()));
        Pass { seconds, ..copies.swap_remove(0) }
    }

    /// The passes of one sample as one, and the machine's speed around them. `None` if the system
    /// refuses threads.
    fn passes(
        &self,
        variant: &Variant,
        limit: Duration,
        passes: u32,
    ) -> Outcome<Option<(Pass, Sample)>> {
        let mut sample = Sample { passes, ..Sample::default() };
        let mut total = Pass::default();
        let mut add = |pass: Pass| {
            if let Some(trace) = &pass.trace {
                let each = |time: Duration| time.as_secs_f64() / f64::from(passes);
                *sample.busy_seconds.get_or_insert(0.0) += each(trace.totals.busy);
                *sample.serial_seconds.get_or_insert(0.0) += each(trace.totals.busy_alone);
                sample.threads_used =
                    sample.threads_used.max(Some(trace.threads_used.min(variant.threads)));
            }
            let earlier = std::mem::replace(&mut total, pass);
            // A failure reports how far its own pass got.
            if !total.has_failed() {
                total.seconds += earlier.seconds;
                total.stats += earlier.stats;
                total.peak_memory = total.peak_memory.max(earlier.peak_memory);
            }
            total.has_failed()
        };
        let mut nodes_by_thread = vec![0];
        let machine_speed_mops = if variant.command.is_some() {
            let other = self.variants.programs.iter().find(|other| other.name == variant.name);
            let other = other.filter(|_| variant.role == Role::OtherProcess);
            let program = other.map_or(&self.own_program, |other| &other.program);
            machine::speed_around(&Pool::new(1), || {
                for _ in 0..passes {
                    if add(self.pass_of_program(program, limit)?) {
                        break;
                    }
                }
                Ok(())
            })?
        } else if variant.role == Role::Ceiling {
            let (pool, given) =
                start_threads(variant.threads, || Pool::new(variant.threads), |pool| pool);
            if given < variant.threads {
                return Ok(None);
            }
            // Waking the threads would outlast a short pass, so they start once for all passes.
            machine::speed_around(&pool, || {
                add(self.passes_of_copies(variant, &pool, limit, passes));
                Ok(())
            })?
        } else {
            let Some(solver) = self.started_solver(variant, limit) else { return Ok(None) };
            let is_drawn = variant.threads == self.variants.most_threads();
            let most_events = if is_drawn { self.timeline_events() } else { 0 };
            let settings =
                TraceSettings { processor_clock: None, measures_span: false, most_events };
            let speed = machine::speed_around(solver.pool(), || {
                (0..passes).any(|_| add(self.pass_of_engine(&solver, settings)));
                Ok(())
            })?;
            nodes_by_thread = solver.nodes_by_thread();
            speed
        };
        let each = |count: u64| count / u64::from(passes);
        let Stats { nodes, table_probes, table_hits, .. } = total.stats;
        let sample = Sample {
            seconds: (total.seconds / f64::from(passes)).max(1e-9),
            nodes: each(nodes),
            table_probes: each(table_probes),
            table_hits: each(table_hits),
            nodes_by_thread: nodes_by_thread.into_iter().map(each).collect(),
            peak_memory_bytes: total.peak_memory,
            machine_speed_mops,
            ..sample
        };
        Ok(Some((total, sample)))
    }

    /// Timelines are kept to the end, and later become text, so a small budget keeps fewer tasks.
    fn timeline_events(&self) -> usize {
        TIMELINE_EVENTS.min((self.settings.memory >> 13) as usize)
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
            let pass = self.pass_of_engine(&solver, settings);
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
        if found == standard.pinned.answers {
            return Ok(());
        }
        Err(Failure::Verdict(format!(
            "The answers of {} have the checksum {found}, not the pinned {}.\n\
             This build or this machine computes wrongly.\n",
            standard.title, standard.pinned.answers
        )))
    }

    /// The record of the workload, given each variant's samples.
    pub fn workload(&mut self, samples: Vec<Samples>) -> Workload {
        let row = |(state, samples): (&mut VariantState, Samples)| Measurement {
            variant: state.variant.clone(),
            unfinished: samples.clone().err(),
            samples: samples.unwrap_or_default(),
            timeline: state.timeline.take(),
        };
        let rows: Vec<_> = self.states.iter_mut().zip(samples).map(row).collect();
        let Self { plan, boards, .. } = *self;
        let each = || 0..boards.count();
        let size = Some(boards.size(0)).filter(|&first| each().all(|at| boards.size(at) == first));
        let mut name = plan.standard.map_or(String::new(), |it| format!("{}: ", it.title));
        name += &format!(
            "{} {}, {} of {}, depth {}",
            plan.task.word(),
            plan.puzzle,
            units::counted(boards.count() as u64, "board"),
            size.map_or("mixed sizes".into(), |size| size.to_string()),
            plan.depth
        );
        name.extend(plan.finds_moves().then_some(", with moves"));
        name.extend((plan.repeats > 1).then(|| format!(", {} times", units::exact(plan.repeats))));
        name.extend(self.settings.weak.then_some(", for each thread"));
        let own_key = || {
            let task = if plan.task == Task::Count { "count-" } else { "" };
            let size = size.map_or("mixed".into(), |size| size.to_string());
            let depth = plan.depth.moves().map_or(String::new(), |depth| format!("-d{depth}"));
            format!("{task}{}-{size}{depth}-n{}", plan.puzzle, boards.count())
        };
        let sequential =
            rows.iter().find(|row| row.variant.role == Role::Engine && row.variant.threads == 1);
        let nodes = sequential.and_then(|row| row.samples.first()).map(|sample| sample.nodes);
        Workload {
            name,
            key: plan.standard.map_or_else(own_key, |it| it.key.into()),
            title: plan.standard.map(|it| it.title.into()),
            stresses: plan.standard.map(|it| it.stresses.into()),
            puzzle: plan.puzzle.name.into(),
            task: plan.task.word(),
            size,
            depth: plan.depth.moves(),
            moves: plan.finds_moves(),
            boards: boards.count() as u64 * plan.repeats,
            weak: self.settings.weak,
            input_checksum: checksum(each().map(|at| boards.text(at))),
            signature: Signature::new(self.answers.checksum(), nodes),
            only_answer: self.answers.only(),
            rows,
            projected: Vec::new(),
        }
    }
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

impl Sampler for Runner<'_> {
    fn variants(&self) -> usize {
        self.states.len()
    }

    fn sample(&mut self, number: usize, round: Option<usize>, passes: u32) -> Outcome<Sampled> {
        let state = &self.states[number];
        if let Some(reason) = self.known_failure(state) {
            return Ok(Err(Stopped::not_run(reason)));
        }
        let limit = self.limit_of(&state.variant) * if round.is_some() { LIMIT_FACTOR } else { 1 };
        let refused = || {
            (Pass { stopped: Some(Reason::ThreadsRefused), ..Pass::default() }, Sample::default())
        };
        let (pass, sample) = self.passes(&state.variant, limit, passes)?.unwrap_or_else(refused);
        let stopped = |reason| Stopped {
            reason,
            boards_done: pass.boards_done,
            nodes: pass.stats.nodes,
            seconds: pass.seconds,
            round,
            wrong_answer: pass.wrong_answer.clone(),
        };
        require_right(&state.variant, &pass, &stopped(Reason::Wrong).when())?;
        self.require_pinned_answers()?;
        let sampled = pass.stopped.map(stopped).map_or(Ok(sample), Err);
        let state = &mut self.states[number];
        if round.is_none() {
            state.warm_up = pass.stopped.map_or(Ok(pass.peak_memory), Err);
        }
        state.timeline = pass.trace.filter(|trace| sampled.is_ok() && !trace.threads[0].is_empty());
        Ok(sampled)
    }
}
