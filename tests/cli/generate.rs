use crate::{run, run_in};
use std::collections::{BTreeMap, BTreeSet};

const TILE_PROFILES: [&str; 10] = [
    "uniform",
    "sparse",
    "dense",
    "runs",
    "frozen",
    "largest",
    "edge",
    "exact-depth",
    "one-more",
    "slow",
];
const MARBLE_PROFILES: [&str; 8] =
    ["uniform", "open", "maze", "corridors", "in-line", "blue-by-hole", "unsolvable", "long"];

fn answers(solve: &str, boards: &str) -> Vec<i64> {
    run(solve, boards).ok().lines().map(|line| line.parse().unwrap()).collect()
}

/// A seed gives the same boards in every release. Add to this file; never change what is in it.
#[test]
fn seeds_keep_their_boards() {
    let tiles = TILE_PROFILES.map(|profile| format!("gen 2048 --size 4 --profile {profile}"));
    let marbles =
        MARBLE_PROFILES.map(|profile| format!("gen marble --size 7x9 --profile {profile}"));
    let others = [
        "gen 12094",
        "gen 13460 --answer 30",
        "gen 2048 --size 3 --answer 64",
        "gen 2048 --size 3 --fill 0.5 --min-tile 1 --max-tile 4",
        "gen marble --size 6 --reds 2 --blues 0 --holes 2 --walls 0.4",
    ];
    let commands = tiles
        .into_iter()
        .chain(marbles)
        .chain(others.map(String::from))
        .map(|command| command + " --count 2 --seed 7");
    let printed: String =
        commands.map(|command| format!("$ {command}\n{}", run(&command, "").ok())).collect();
    assert!(printed == include_str!("../saved/boards.txt"), "{printed}");
}

#[test]
fn no_profile_is_left_unpinned() {
    let refusal = run("gen 2048 --profile none", "").fails(2, "possible values").err;
    let listed = refusal.split("possible values: ").nth(1).unwrap().split(']').next().unwrap();
    let offered: Vec<_> = listed.split(',').map(str::trim).collect();
    assert_eq!(offered, [&TILE_PROFILES[..], &MARBLE_PROFILES[1..], &["mixed"]].concat());
}

#[test]
fn a_board_depends_on_its_number_and_not_on_threads_or_shards() {
    let whole = run("gen marble --count 5000 --seed 3 --threads 7", "").ok();
    let shards: String = (0..3)
        .map(|shard| {
            run(&format!("gen marble --count 5000 --seed 3 --shard {shard}/3 --sequential"), "")
                .ok()
        })
        .collect();
    assert!(whole == shards && whole.starts_with(&run("gen marble --count 2 --seed 3", "").ok()));

    let fresh = run("gen 2048", "");
    let seed = fresh.err.split_whitespace().last().unwrap();
    assert_eq!(run(&format!("gen 2048 --seed {seed}"), "").ok(), fresh.out);
}

#[test]
fn every_profile_is_valid_and_does_what_it_says() {
    let boards = |problem: &str, flags: &str| {
        let boards = run(&format!("gen {problem} --count 8 --seed 1 {flags}"), "").ok();
        assert_eq!(
            run(&format!("validate {problem}"), &boards).ok(),
            "standard input: valid, 8 boards\n"
        );
        boards
    };
    let tiles =
        TILE_PROFILES.map(|profile| boards("12100", &format!("--size 6 --profile {profile}")));
    let marbles = MARBLE_PROFILES.map(|profile| boards("13460", &format!("--profile {profile}")));
    let grows = |boards: &str, depth: u32| {
        let [before, after] =
            [depth, depth + 1].map(|depth| answers(&format!("solve 2048 --depth {depth}"), boards));
        before.iter().zip(after).all(|(&before, after)| before < after)
    };
    assert_eq!(run("count 2048", &tiles[4]).ok(), "1\n".repeat(8));
    assert!(grows(&tiles[7], 4) && grows(&tiles[8], 5));
    assert_eq!(answers("solve 15653", &marbles[6]), [-1; 8]);
    assert!(answers("solve 15653", &marbles[7]).iter().all(|&tilts| tilts > 25));
    for answer in [-1, 1, 10, 11, 45] {
        assert_eq!(
            answers("solve 15653", &boards("13460", &format!("--answer {answer}"))),
            [answer; 8]
        );
    }
    assert_eq!(answers("solve 12100", &boards("12100", "--answer 256")), [256; 8]);
    run("gen 12100 --size 2 --answer 8192 --seed 1", "").fails(3, "found no 2x2 board");
}

/// The boards of some output, each with its first line.
fn split(boards: &str) -> Vec<(&str, String)> {
    let mut lines = boards.lines();
    let next = || {
        let size = lines.next()?;
        let rows = size.split(' ').next()?.parse().unwrap();
        Some((size, lines.by_ref().take(rows).collect::<Vec<_>>().join("\n")))
    };
    std::iter::from_fn(next).collect()
}

fn tally<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().collect()
}

/// FNV-1a, to pin more boards than a file should hold.
fn checksum(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

#[test]
fn a_mixed_set_has_every_side_and_answer_and_keeps_its_boards() {
    let tiles = |most| Vec::from_iter((1..=most).map(|power| 1 << power));
    let tilts = |more: &[i64]| [&[-1], &Vec::from_iter(1..=10)[..], more].concat();
    let mut checksums = Vec::new();
    for (problem, sides, wanted) in [
        ("12100", 1..=20, tiles(15)),
        ("12094", 1..=20, tiles(18)),
        ("13460", 3..=10, tilts(&[])),
        ("15653", 3..=10, tilts(&[113])),
    ] {
        let text = run(&format!("gen {problem} --profile mixed --count 100 --seed 7"), "").ok();
        assert!(run(&format!("validate {problem}"), &text).ok().contains("100 boards"));
        let boards = split(&text);
        assert_eq!(BTreeSet::from_iter(&boards).len(), 100);
        for place in [0, 1] {
            let side = |size: &str| size.split(' ').cycle().nth(place).unwrap().parse().unwrap();
            let found: BTreeSet<u32> = boards.iter().map(|(size, _)| side(size)).collect();
            assert_eq!(found, sides.clone().collect(), "{problem}");
        }
        let answers = answers(&format!("solve {problem}"), &text);
        assert!(wanted.iter().all(|it| answers.contains(it)), "{problem}: {answers:?}");
        checksums.push(checksum(&text));
    }
    assert_eq!(
        checksums,
        [1418974415197646762, 10817799834658151042, 10722406297432561779, 1159477169137083327]
    );
}

#[test]
fn a_mixed_set_keeps_to_its_settings_on_any_threads_and_shards() {
    let mixed = "gen marble --profile mixed --size 6..8 --answer 3,-1 --seed 1 --count 30";
    let whole = run(&format!("{mixed} --threads 3"), "").ok();
    let shard = |index| run(&format!("{mixed} --shard {index}/2 --sequential"), "").ok();
    assert_eq!(whole, shard(0) + &shard(1));
    assert_eq!(tally(answers("solve marble", &whole)), [(-1, 15), (3, 15)]);
    assert_eq!(tally(split(&whole).iter().map(|it| it.0)), [("6 6", 10), ("7 7", 10), ("8 8", 10)]);

    let crowded = run("gen marble --profile mixed --reds 2 --blues 0 --seed 1 --count 25", "").ok();
    assert!(
        split(&crowded).iter().all(|(_, it)| it.matches('R').count() == 2 && !it.contains('B'))
    );
    let low = run("gen 2048 --profile mixed --max-tile 4 --depth 3 --seed 1 --count 30", "").ok();
    let are_low = |rows: &str| rows.split_whitespace().all(|tile| ["0", "2", "4"].contains(&tile));
    assert!(split(&low).iter().all(|(_, rows)| are_low(rows)));
}

#[test]
fn too_few_different_boards_are_reported() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "gen 13460 --size 3x5 --count 50 --seed 1";
    let ran = run_in(folder.path(), &format!("{flags} --out plain"), "");
    assert!(ran.status == 0 && ran.err.contains("only 6 different boards"), "{ran:?}");
    let ran = run(&format!("{flags} --profile mixed"), "").fails(3, "only 6 different boards");
    assert_eq!(split(&ran.out).len(), 6);
}

#[test]
fn lists_and_ranges_are_spread_evenly() {
    let text = run("gen 12100 --size 3..5,20 --answer 100..600 --count 24 --seed 1", "").ok();
    assert_eq!(tally(answers("solve 12100", &text)), [(128, 8), (256, 8), (512, 8)]);
    assert_eq!(
        tally(split(&text).iter().map(|it| it.0)),
        [("20", 6), ("3", 6), ("4", 6), ("5", 6)]
    );
    let text = run("gen marble --size 5x6..6x7 --count 4 --seed 1", "").ok();
    assert_eq!(Vec::from_iter(split(&text).iter().map(|it| it.0)), ["5 6", "5 7", "6 6", "6 7"]);
    let text = run("gen 2048 --size 4 --profile frozen,sparse --count 6 --seed 1", "").ok();
    assert_eq!(run("count 2048", &text).ok().lines().step_by(2).collect::<String>(), "111");

    // No 3x3 board exists, and none up to 5x5 takes 8 tilts.
    let ran = run("gen marble --size 3..9 --answer -1,8..11 --count 30 --seed 1", "");
    assert!(ran.err.contains("stand in"), "{ran:?}");
    assert_eq!(tally(answers("solve marble", &ran.ok())), [-1, 8, 9, 10, 11].map(|it| (it, 6)));
    for (flags, cause) in [
        ("13460 --size 3..20", "only boards up to 10x10"),
        ("2048 --size 8..4", "smaller end first"),
        ("2048 --size 4..", "FIRST..LAST"),
        ("2048 --answer 6,8", "no power of two"),
        ("2048 --profile runs,maze", "other puzzle"),
        ("2048 --profile runs,mixed", "stands alone"),
        ("marble --answer 3,-1 --profile unsolvable", "contradicts"),
        ("marble --answer 1..99999999999", "combinations"),
    ] {
        run(&format!("gen {flags}"), "").fails(2, cause);
    }
}

#[test]
fn validate_names_the_first_breach() {
    let breaches = [
        ("12100", "2\n2 2\n0 4", "line 3: the last line has no line break"),
        ("12100", "2\r\n2 2\r\n0 4\r\n", "line 1: the line ends in a carriage return"),
        ("12100", "2\n2 2 \n0 4\n", "line 2: the line ends with a space"),
        ("12100", "2\n2 02\n0 4\n", "line 2: `02`"),
        ("12100", "2\n2 2048\n0 1\n", "line 2: the tile 2048"),
        ("12100", "1\n0\n", "no tile"),
        ("12094", "21\n", "line 1: the size 21"),
        ("12094", "1\n2\n\n", "line 3: a blank line"),
        ("13460", "", "line 1: the input ends"),
        ("13460", "3 6\n######\n#RRBO#\n######\n", "line 3: there is a second red"),
        ("13460", "3 5\n#####\n#R.O#\n#####\n", "no blue marble"),
        ("13460", "3 5\n#####\n#RBO.\n#####\n", "line 3: the border is open"),
        ("15653", "3 11\n", "line 1: the size 3x11"),
    ];
    for (problem, input, breach) in breaches {
        run(&format!("validate {problem}"), input).fails(1, breach);
    }
}
