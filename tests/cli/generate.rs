use crate::run;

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
    assert_eq!(offered, [&TILE_PROFILES[..], &MARBLE_PROFILES[1..]].concat());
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
