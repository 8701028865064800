use super::*;
use crate::marble::Generator;
use crate::marble::search::tests::first_way;
use crate::{Random, Stats, marble};

/// Every instruction set that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [
            best.as_avx2().map(Level::Avx2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_sse2().map(Level::Sse2),
        ]
        .into_iter()
        .flatten(),
    );
    levels
}

/// Boards of every size, and the longest one known, from each position of its way.
fn boards() -> Vec<Board> {
    let random_board = |index| {
        let random = &mut Random::new(5, index);
        let [rows, cols] = [(); 2].map(|()| (3 + random.below(12)).min(10));
        let generator =
            Generator::new(rows, cols, [1, 1, [1, 1, 1, 2, 5][random.below(5)]]).ok()?;
        Some(generator.walls(random.below(8) as f64 / 20.0).unwrap().board(random))
    };
    let long = "10 10 ########## #####..#B# ###.....R# #....#.### #..##....# \
                ##.O##.#.# #..#..#..# #.##....## #....#..## ##########";
    let long: marble::Board = long.parse().unwrap();
    let on_the_way = first_way(&long).unwrap().into_iter().scan(long, |board, way| {
        let next = board.tilt(way)?;
        Some(std::mem::replace(board, next))
    });
    (0..1500).filter_map(random_board).chain(on_the_way).collect()
}

fn solve(level: Level, boards: &[Board], settings: Settings, together: usize) -> Vec<Solution> {
    let (mut scratch, mut solutions) = (Scratch::default(), Vec::new());
    for batch in boards.iter().collect::<Vec<_>>().chunks(together) {
        scratch.solve(level, batch, settings, &mut solutions);
    }
    solutions
}

#[test]
fn every_kernel_finds_the_first_shortest_way_with_one_node_count() {
    let boards = boards();
    let ways: Vec<_> = boards.iter().map(first_way).collect();
    for depth in (0..=12).chain([40, u64::MAX]) {
        for memo in [true, false] {
            if !memo && depth > MOST_TILTS {
                continue;
            }
            let settings = Settings { depth, memo, moves: true };
            let alone = solve(Level::new(), &boards, settings, 1);
            for ((board, way), found) in boards.iter().zip(&ways).zip(&alone) {
                let way = way.clone().filter(|way| way.len() as u64 <= depth);
                let answer = way.as_ref().map(|way| way.len() as u64);
                assert_eq!((found.answer, &found.moves), (answer, &way), "{depth} {memo}\n{board}");
            }
            for level in levels() {
                assert!(solve(level, &boards, settings, BOARDS) == alone, "{depth} {level:?}");
            }
        }
    }
}

/// Red goes round a ring, and blue is walled in. From each corner one tilt of the next axis moves,
/// so each level of each tree has one lane in play. Both leaves hold the corner of level 2.
#[test]
fn only_lanes_in_play_are_nodes_and_a_visited_leaf_is_a_hit() {
    let ring = ["5 9 ######### #R..#B#O# #.#.##### #...##### #########".parse().unwrap()];
    let work = |depth, memo| {
        let settings = Settings { depth, memo, moves: false };
        solve(Level::new(), &ring, settings, 1)[0].stats
    };
    assert_eq!(work(6, true), Stats { nodes: 24, table_probes: 0, table_hits: 0, cuts: 20 });
    for depth in [10, u64::MAX] {
        assert_eq!(
            work(depth, true),
            Stats { nodes: 24, table_probes: 2, table_hits: 2, cuts: 20 }
        );
    }
    assert_eq!(work(10, false), Stats { nodes: 40, table_probes: 0, table_hits: 0, cuts: 36 });
}
