//! The mixed set of marble boards.
//!
//! Each draw aims at an answer. It takes the nearest of some boards of one profile, and changes that
//! until it has the answer or the effort is spent. Most aims are at the limit of tilts or just past
//! it, where a wrong tilt or a lost state changes what a program prints.
//!
//! A seed's boards depend on every number and every draw here.

use super::problems::FREE;
use super::profiles::{self, Profile};
use super::{Board, Cell, long};
use crate::game::{Game, Recipe, Size, one_thread};
use crate::judge::boards;
use crate::judge::mixed::Mixed;
use crate::{Depth, Random, SearchError};
use std::ops::RangeInclusive;
use tiltbench_engine::search::Resources;

/// The longest way that is known within the problems' limits: 113 tilts.
const LONGEST: &str = "10 10\n##########\n#####..#B#\n###.....R#\n#....#.###\n#..##....#\n\
    ##.O##.#.#\n#..#..#..#\n#.##....##\n#....#..##\n##########\n";

/// Boards that hardly any draw is like. Their way is lost by a visited set that has rows and columns
/// mixed up: in the start, and in every key. That is so only in this orientation.
const RARE: [&str; 2] = [
    "6 7\n#######\n#R..B##\n##.#.##\n#....O#\n#.##..#\n#######\n",
    "4 10\n##########\n#.B...R..#\n#O..#.#.##\n##########\n",
];

/// The boards of a profile that are tried, and then the changes, on a board of up to 100 cells.
const DRAWS: usize = 60;
const STEPS: usize = 1500;

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    /// The answers in turn, from 1 up.
    Each,
    /// The limit, and so many tilts more.
    Limit(i64),
    /// The limit, with as many states within it as can be found.
    Wide,
    /// The same, on the largest board and with more effort.
    Widest,
    /// The limit, with few states, on a long and narrow board. The marbles pass most of its cells.
    Narrow,
    /// One tilt past the limit, with as few states as can be found.
    Thin,
    /// None, though there would be one without blue.
    NoWay,
    /// As many tilts as can be found.
    Long,
}

use Aim::*;

/// Their number is odd, so that each aim meets every size.
#[rustfmt::skip]
const AIMS: [Aim; 25] = [
    Each, Narrow, Limit(1), NoWay, Each, Narrow, Widest, Thin, Each, Wide, Limit(2), NoWay, Each,
    Limit(-1), Thin, Narrow, Each, NoWay, Thin, NoWay, Each, Wide, Long, NoWay, Narrow,
];

const PROFILES: [Profile; 7] = [
    Profile::InLine,
    Profile::Uniform,
    Profile::BlueByHole,
    Profile::Maze,
    Profile::Open,
    Profile::Corridors,
    Profile::Unsolvable,
];

impl Mixed for Board {
    fn answers(range: RangeInclusive<i64>, most: usize) -> Vec<i64> {
        let from_no_way = *range.start().max(&-1)..=*range.end();
        from_no_way.filter(|&tilts| tilts != 0).take(most).collect()
    }

    fn mixed(
        given: &Recipe,
        keeps_size: bool,
        index: u64,
        random: &mut Random,
        resources: &Resources,
    ) -> Result<Option<Self>, SearchError> {
        let aim = AIMS[index as usize % AIMS.len()];
        if !keeps_size
            && given.answer.is_none()
            && given.density.is_none()
            && given.pieces == [1; 3]
        {
            match index {
                49 | 74 => return Ok(Some(boards::parse(RARE[usize::from(index == 74)]))),
                _ if aim == Long && index % 50 < 25 => {
                    return along_the_longest(index < 25, random, resources).map(Some);
                }
                _ => {}
            }
        }
        let size = if keeps_size { given.size } else { size(aim, index, random) };
        let profile = if aim == Long { Profile::Long } else { PROFILES[index as usize % 7] };
        let free = Recipe { answer: None, ..given.clone() };
        let sized = Recipe { size, ..free.clone() };
        let recipe = [sized.clone().with_profile(profile), sized]
            .into_iter()
            .find(|recipe| profiles::check(recipe, FREE).is_ok())
            .unwrap_or(free);
        if aim == Long
            && given.answer.is_none()
            && given.density.is_none()
            && let Some(board) = long::board(&recipe, random, resources)?
        {
            return Ok(Some(board));
        }
        let wanted = given.answer.unwrap_or(wanted_answer(&recipe, aim, index, random));
        let board = climb(&recipe, wanted, aim, random, resources)?;
        let answer = resources.solver(long::one_at_a_time()).solve(&board)?.answer;
        if given.answer.is_none_or(|wanted| wanted == FREE.number(answer)) {
            return Ok(Some(board));
        }
        profiles::generate(given, random, resources)
    }
}

fn wanted_answer(recipe: &Recipe, aim: Aim, index: u64, random: &mut Random) -> i64 {
    // With no limit, what stands in for it is any answer that a climb soon finds at this size.
    let within_reach = (recipe.cells().pow(2) / 300).clamp(1, 60);
    let stand_in = if aim == Widest { within_reach } else { 4 + random.below(within_reach) };
    let limit = recipe.depth.map_or(stand_in as i64, |limit| limit.clamp(1, 1000) as i64);
    match aim {
        Each => {
            let turn = index / 25 * 6 + index % 25 / 4;
            1 + turn as i64 % if recipe.depth.is_some() { limit } else { 12 }
        }
        Limit(more) => (limit + more).max(1),
        Wide | Widest | Narrow | Long => limit,
        Thin => limit + 1,
        NoWay => -1,
    }
}

/// Every fourth draw goes through all the sizes, such that the first eight have every number of
/// rows and of columns.
fn size(aim: Aim, index: u64, random: &mut Random) -> Size {
    if index.is_multiple_of(4) {
        let turn = index as usize / 4 % 64;
        return Size { rows: 3 + turn % 8, cols: 3 + (turn / 8 + 3 * turn + 2) % 8 };
    } else if aim == Widest {
        return Board::LARGEST;
    } else if aim == Narrow {
        let short = 4 + random.below(2);
        let is_tall = index.is_multiple_of(3);
        return if is_tall {
            Size { rows: 10, cols: short }
        } else {
            Size { rows: short, cols: 10 }
        };
    }
    // Mostly large, but only narrow boards show rows and columns that are mixed up.
    let long = 10.min(8 + random.below(5));
    let short = if random.chance(0.25) { 4 + random.below(2) } else { 6 + random.below(5) };
    if random.chance(0.5) {
        Size { rows: long, cols: short }
    } else {
        Size { rows: short, cols: long }
    }
}

/// The longest board in some orientation: at its start, or up to half of its way on.
fn along_the_longest(
    is_at_start: bool,
    random: &mut Random,
    resources: &Resources,
) -> Result<Board, SearchError> {
    let board = boards::parse::<Board>(LONGEST).oriented(random.below(8));
    let moves = resources.solver(long::one_at_a_time().moves(true)).solve(&board)?.moves;
    let moves = moves.expect("it has a way");
    let played = &moves[..if is_at_start { 0 } else { random.below(moves.len() / 2) }];
    Ok(played.iter().fold(board, |board, &way| board.tilt(way).expect("the way loses no marble")))
}

/// The board that comes nearest to the wanted answer.
fn climb(
    recipe: &Recipe,
    wanted: i64,
    aim: Aim,
    random: &mut Random,
    resources: &Resources,
) -> Result<Board, SearchError> {
    let depth = Depth::Moves(wanted.unsigned_abs());
    let solvers = [long::one_at_a_time(), one_thread(depth)].map(|it| resources.solver(it));
    let [mut solving, mut counting] = solvers.each_ref().map(|solver| solver.session());
    let counts_states = matches!(aim, Wide | Widest | Narrow | Thin);
    // How far the answer is off, and then the states, such that less is better.
    let mut distance = |board: &Board| {
        resources.check()?;
        let off = match solving.solve(board)?.answer {
            Some(_) if wanted < 0 => 2,
            Some(tilts) => wanted.abs_diff(tilts as i64),
            None if wanted < 0 => {
                let layout = board.canvas();
                let no_blue = |cell| if cell == Cell::Blue { Cell::Floor } else { cell };
                let alone = Board::from_canvas(&layout.with(0..layout.cells.len(), no_blue));
                let alone = solving.solve(&alone.expect("a board needs no blue"))?;
                u64::from(alone.answer.is_none() && recipe.pieces[1] > 0)
            }
            None => u64::MAX,
        };
        let states: u64 =
            if off == 0 && counts_states { counting.count(board)?.levels.iter().sum() } else { 0 };
        Ok::<_, SearchError>((
            off,
            if matches!(aim, Narrow | Thin) { states as i64 } else { -(states as i64) },
        ))
    };
    let is_small = recipe.cells() <= 100 && recipe.pieces[..2] == [1, 1];
    let cost = if is_small { 1 } else { recipe.cells().max(100) / 10 };
    let draws = (DRAWS / cost).max(2);
    let steps = if aim == Widest { 4 * STEPS } else { STEPS } / cost;
    let mut best: Option<(Board, (u64, i64))> = None;
    for step in 0..draws + steps {
        let candidate = match &best {
            Some((_, (0, _))) if !counts_states => break,
            Some(_) if step >= draws && recipe.density.is_some() => break,
            Some((board, _)) if step >= draws => {
                let mut layout = board.canvas();
                long::mutate(&mut layout, 0.45, random);
                Board::from_canvas(&layout)
            }
            // A profile may have no board of this size.
            None if step + 1 >= draws => Board::from_canvas(&long::start(recipe, random)),
            _ => profiles::draw(recipe, random),
        };
        let Some(candidate) = candidate else { continue };
        let distance = distance(&candidate)?;
        if best.as_ref().is_none_or(|(_, nearest)| distance <= *nearest) {
            best = Some((candidate, distance));
        }
    }
    Ok(best.expect("a plain board was drawn").0)
}
