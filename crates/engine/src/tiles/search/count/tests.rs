use super::packing::{Packing, renumbered};
use crate::search::agreement::{assert_counted_alike, plain, seeded};
use crate::tiles::{Board, Generator};
use crate::{Depth, Random, Solver, Stats};
use proptest::prelude::*;
use std::iter::once;

/// From nearly empty to full, and from one kind of tile to all 41.
fn boards(sizes: impl Strategy<Value = usize>) -> impl Strategy<Value = Board> {
    let fills = prop::sample::select(&[0.15, 0.5, 0.9, 1.0][..]);
    let spans = prop::sample::select(&[0, 1, 3, 10, 40][..]);
    (sizes, fills, spans, 0..=40u32, any::<u64>()).prop_map(|(size, fill, span, lowest, seed)| {
        let smallest = 1 << lowest.min(40 - span);
        let generator = Generator::new(size).unwrap().fill(fill).unwrap();
        generator.tiles(smallest, smallest << span).unwrap().board(&mut Random::new(seed, 0))
    })
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn small_boards_are_counted_to_the_end(board in boards(1..=4usize)) {
        assert_counted_alike(Depth::Unlimited, once(board));
    }

    #[test]
    fn counts_agree_while_the_set_grows(board in boards(5..=9usize)) {
        assert_counted_alike(Depth::Moves(9), once(board));
    }

    #[test]
    fn counts_agree_on_both_sides_of_a_vector(board in boards(10..=70usize)) {
        assert_counted_alike(Depth::Moves(4), once(board));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_node_holds_its_cells(cells in prop::collection::vec(0..64u8, 1..90), bits in 1..=6usize) {
        let highest = (1 << bits) - 1;
        let packing = Packing::new(cells.len(), highest);
        let mut padded = vec![0; packing.groups() * 8];
        padded.iter_mut().zip(&cells).for_each(|(padded, cell)| *padded = cell & highest);
        let mut node = Vec::new();
        packing.push_node(&padded, &mut node);
        prop_assert_eq!(node.len(), (cells.len() * bits).div_ceil(64));
        let mut read = vec![u8::MAX; padded.len()];
        packing.read_node(&node, &mut read);
        prop_assert_eq!(read, padded);
    }
}

#[test]
fn every_size_is_counted() {
    let random = &mut Random::new(6, 0);
    let board = |size| Generator::new(size).unwrap().tiles(1, 1 << 40).unwrap().board(random);
    assert_counted_alike(Depth::Moves(2), (1..=18).chain([31, 32, 33, 255, 256]).map(board));
}

#[test]
fn the_emptiest_and_the_fullest_boards_are_counted() {
    let full = |size: usize, tile| Board::new(size, &vec![tile; size * size]).unwrap();
    let small =
        [1, 4, 9, 16].into_iter().flat_map(|size| [0, 1 << 40].map(|tile| full(size, tile)));
    assert_counted_alike(Depth::Unlimited, small);
    assert_counted_alike(Depth::Moves(3), once(full(256, 1 << 40)));
}

#[test]
fn only_tiles_that_can_occur_are_numbered() {
    // 2 and 2 can make 4, and with the other 4 an 8. Nothing can make 16 to 512, or 2048.
    let board = Board::new(2, &[2, 1024, 4, 2]).unwrap();
    assert_eq!(renumbered(&board), (vec![1, 4, 2, 1], 4));
}

#[test]
fn each_move_is_a_look_up() {
    // A lone tile visits the four corners. Three of the sixteen moves reach a new one.
    let board = Board::new(2, &[2, 0, 0, 0]).unwrap();
    let stats = Solver::new(plain(Depth::Unlimited)).count(&board).unwrap().stats;
    assert_eq!(stats, Stats { nodes: 16, table_probes: 16, table_hits: 13, cuts: 0 });
}
