//! What the reports say of rows whose times are known.

use super::{json, overview};
use crate::bench::compare::open;
use crate::bench::record::{Measurement, OtherWork, Record, Role, Sample, Variant};
use crate::bench::score::score;
use crate::game::workload::Class;
use crate::system::saved::Saved;
use crate::{Engine, Split};
use tiltbench_engine::search::Techniques;

/// Of the fast engine, with threads that are always busy.
fn row(threads: usize, seconds: f64, nodes: u64) -> Measurement {
    let busy_seconds = Some(threads as f64 * seconds);
    let sample =
        Sample { seconds, nodes, busy_seconds, serial_seconds: Some(0.0), ..Sample::default() };
    let variant = Variant::new("", Role::Engine, Techniques::ALL);
    Measurement {
        variant: Variant { threads, search: Some("DFS".into()), ..variant },
        unfinished: None,
        samples: vec![sample; 8],
        timeline: None,
    }
}

fn with(mut row: Measurement, edit: impl FnOnce(&mut Variant)) -> Measurement {
    edit(&mut row.variant);
    row
}

fn program(name: &str, threads: usize, seconds: f64) -> Measurement {
    with(row(threads, seconds, 0), |it| {
        (it.role, it.command, it.program) =
            (Role::OtherProcess, Some(Vec::new()), Some(name.into()));
        it.name = format!("{name}{}", it.threads_suffix());
    })
}

/// One workload of 50 boards, on two cores.
fn record(rows: impl Into<Vec<Measurement>>) -> Record {
    let saved = include_bytes!("../../../tests/saved/bench-v1.json");
    let mut record = open(&Saved::read("saved".into(), &saved[..]).unwrap()).unwrap();
    record.workloads[0].rows = rows.into();
    record
}

#[track_caller]
fn assert_concludes(record: &Record, sentence: &str) {
    let conclusion = record.conclusion().join("\n");
    assert!(conclusion.contains(sentence), "{conclusion}");
}

#[test]
fn the_header_gives_the_clock_speeds_of_nine_samples_in_ten() {
    let header = |speeds: &[f64]| {
        let at = |speed: &f64| Sample { clock_hertz: Some(speed * 1e9), ..Sample::default() };
        let samples = speeds.iter().map(at).collect();
        record([Measurement { samples, ..row(1, 1.0, 1) }]).header()[2].clone()
    };
    let speeds = [[5.0, 3.0].as_slice(), &[4.5; 9], &[4.25; 9]].concat();
    assert!(header(&speeds).ends_with(", clock 4.25 to 4.50 GHz"));
    assert!(header(&[4.0]).ends_with(", clock 4.00 GHz") && !header(&[]).contains("clock"));
}

#[test]
fn every_split_has_its_sentence_and_a_loss_has_its_numbers() {
    let mut record = record([
        row(1, 10e-6, 100),
        with(row(2, 210e-6, 100), |it| it.split = Split::Root),
        with(row(2, 5e-6, 100), |it| it.split = Split::Boards),
    ]);
    assert_concludes(&record, "a board takes 200 ns, and handing it to the threads adds 4.00 µs.");
    assert_concludes(&record, "With --split boards, 2 threads bought 2.00×.");
    record.workloads[0].rows[2].variant.search = Some("BFS".into());
    assert_concludes(&record, "ran at 2.00×, but with another search: BFS in place of DFS.");
}

#[test]
fn memoization_is_credited_only_within_one_search() {
    let mut record = record([
        with(row(1, 1.0, 100), |it| it.techniques.engine = Engine::Plain),
        with(row(1, 10.0, 2000), |it| {
            (it.techniques.engine, it.techniques.memo) = (Engine::Plain, false)
        }),
        row(1, 0.01, 50),
    ]);
    record.workloads[0].compares_memo = true;
    assert_concludes(&record, "Memoization bought 10.0×: it saved 95% of the nodes.");
    assert_concludes(
        &record,
        "100× the speed of the plain one: 0.50× the nodes, at 50.0× the nodes a",
    );
    record.workloads[0].rows[1].variant.search = Some("BFS".into());
    assert_concludes(&record, "changes the search too: DFS ran at 10.0× the speed of BFS.");
    assert!(!record.conclusion().concat().contains("Memoization bought 10"));
}

#[test]
fn a_speed_up_passes_its_ceiling_only_within_the_noise_or_for_a_reason() {
    // The speed-up is 1.8.
    let table = |ceiling: f64, nodes| {
        let copies = with(row(2, 3.6 / ceiling, 100), |it| it.role = Role::Ceiling);
        let table = overview::standard(&record([row(1, 1.8, 100), row(2, 1.0, nodes), copies]));
        (table.rows[0][5..].join(", "), table.notes[0].clone())
    };
    assert_eq!(table(1.78, 100).0, "1.78×");
    assert_eq!(table(2.2, 110).0, "2.00×, extra search");
    let (ceiling, note) = table(1.4, 70);
    assert!(ceiling == "1.40×" && note.ends_with("the threads try 30% fewer nodes."), "{note}");
    let (ceiling, note) = table(1.4, 100);
    assert!(ceiling == "-" && note.contains("no ceiling"), "{note}");
}

#[test]
fn a_disturbed_row_has_no_score_no_speed_up_and_no_place_in_the_tracker() {
    let par = Class::Medium.par_seconds();
    let mut record = record([row(1, par / 2.0, 100), row(2, par, 100)]);
    record.workloads[0].rows[1].samples.iter_mut().for_each(|sample| sample.disturbed = true);
    record.other_work =
        Some(OtherWork { processors: 2, programs: 0.9, host: 0.1, throttling: 0.0 });
    record.score = score(Class::Medium, &record.workloads, 2);
    assert_eq!(
        record.score_lines().unwrap()[0],
        "Score: 2,000 (1,902–2,103) on one thread, withheld on 2 threads"
    );
    assert!(record.disturbance().unwrap().starts_with("Other work took 50% of the machine"));
    let saved: serde_json::Value = serde_json::from_str(&json::report(&record)).unwrap();
    assert!(saved["score"]["multi"].is_null() && saved["score"]["single"].is_f64());
    assert!(saved["workloads"][0]["rows"][1]["figures"]["speed_up"].is_null());
    let tracked = json::tracker(&record);
    assert!(tracked.contains("/1t") && !tracked.contains("/2t"));
    assert_eq!(json::untracked(&record).count(), 1);
}

#[test]
fn a_program_wins_only_beyond_the_noise() {
    let race = |seconds| record([row(1, 1.0, 1), program("a", 1, 1.0), program("b", 1, seconds)]);
    assert_concludes(&race(0.5), "b won, 2.00× (1.92–2.09) as fast as a");
    assert_concludes(&race(1.01), "a tied with b, within the noise");
}

#[test]
fn a_programs_speed_up_is_its_own_with_and_without_its_start_up() {
    let start_up = with(program("a", 1, 0.02), |it| it.role = Role::StartUp);
    let record = record([row(1, 1.0, 1), program("a", 1, 5.0), program("a", 2, 3.0), start_up]);
    assert_eq!(
        overview::programs(&record)[1].rows[1],
        ["a, 2 threads", "3.00 s", "1.67× (1.60–1.74)", "83%", "2.00×"]
    );
    assert_concludes(&record, "On 2 threads a ran 1.67× (1.60–1.74) as fast as on one.");
}
