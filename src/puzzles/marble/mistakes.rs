//! What goes wrong in marble solutions.

use super::faulty_search::FaultySearch;
use super::problems;
use crate::game::Problem;
use crate::judge::mistakes::{Form, Listing, Mistake, Style, Varies, catalogue};
use crate::{Depth, Direction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The most tilts, where the problem has another limit or none.
    Limit(usize),
    /// The limit is tested on the state before, so the first state past it is looked at too.
    LateLimit,
    GivesUpOnBlue,
    SkipsRestOnBlue,
    PlaysOnAfterBlue,
    BlueFollowsRed,
    RedFollowsBlue,
    BothDropWins,
    BlueIgnored,
    SeenPerMarble,
    SeenRedOnly,
    SeenBlueOnly,
    SeenUnordered,
    SeenBySums,
    SeenByWidth,
    SeenByHeight,
    CellsByHeight,
    StartSeenAskew,
    WrongStepBack,
    RedStepsBack,
    BlueStepsBack,
    SharedCell,
    RedRollsFirst,
    BlueRollsFirst,
    RollsOverHole,
    HoleErased,
    StartsAreWalls,
    NeedsRedToMove,
    NeedsBlueToMove,
    NeedsBothToMove,
    DepthFirstSeen,
    FirstWayFound,
    LeftOut,
    SquareOnly,
    ArrayTooSmall,
    /// The most positions that are ever queued.
    QueueTooSmall(usize),
    LettersUpsideDown,
    LettersMirrored,
    LettersTransposed,
    LettersReversed,
}

use Flaw::*;

const COMMON: &[(Flaw, Varies, &str)] = &[
    (
        GivesUpOnBlue,
        Varies::ByOrder,
        "the search gives up when blue drops, instead of trying other tilts",
    ),
    (
        SkipsRestOnBlue,
        Varies::ByOrder,
        "when blue drops, the remaining directions from that position are skipped",
    ),
    (PlaysOnAfterBlue, Varies::Not, "play goes on after blue has dropped"),
    (
        BlueFollowsRed,
        Varies::ByDirection,
        "it counts as success although blue follows red into the hole",
    ),
    (RedFollowsBlue, Varies::Not, "it counts as success when red follows blue into the hole"),
    (BothDropWins, Varies::Not, "it counts as success when both marbles drop in one tilt"),
    (BlueIgnored, Varies::Not, "the blue marble is ignored"),
    (SeenPerMarble, Varies::ByOrder, "visited cells are kept for each marble, not for the pair"),
    (
        SeenRedOnly,
        Varies::ByOrder,
        "visited cells are kept for the red marble only, not for the pair",
    ),
    (
        SeenBlueOnly,
        Varies::ByOrder,
        "visited cells are kept for the blue marble only, not for the pair",
    ),
    (SeenUnordered, Varies::ByOrder, "positions with red and blue exchanged count as the same"),
    (SeenBySums, Varies::ByOrder, "different positions share a key in the visited set"),
    (SeenByWidth, Varies::Not, MIXED_KEY),
    (SeenByHeight, Varies::Not, MIXED_KEY),
    (CellsByHeight, Varies::Not, MIXED_KEY),
    (
        StartSeenAskew,
        Varies::Not,
        "the start is marked as visited with a row and a column exchanged",
    ),
    (
        WrongStepBack,
        Varies::ByDirection,
        "after a collision the wrong marble steps back: it must be the one that rolled further",
    ),
    (
        RedStepsBack,
        Varies::Not,
        "after a collision red always steps back, even when it was in front",
    ),
    (
        BlueStepsBack,
        Varies::Not,
        "after a collision blue always steps back, even when it was in front",
    ),
    (SharedCell, Varies::ByDirection, "the marbles can end on the same cell"),
    (
        RedRollsFirst,
        Varies::ByDirection,
        "red rolls first, and stops at a blue marble that has yet to roll",
    ),
    (
        BlueRollsFirst,
        Varies::ByDirection,
        "blue rolls first, and stops at a red marble that has yet to roll",
    ),
    (RollsOverHole, Varies::ByDirection, "marbles roll over the hole unless they stop on it"),
    (
        HoleErased,
        Varies::ByOrder,
        "the hole is erased from the board once a marble has dropped into it",
    ),
    (StartsAreWalls, Varies::Not, "the cells where the marbles started block them later"),
    (NeedsRedToMove, Varies::Not, "tilts that move only blue are skipped"),
    (NeedsBlueToMove, Varies::Not, "tilts that move only red are skipped"),
    (NeedsBothToMove, Varies::Not, "tilts that move only one marble are skipped"),
    (
        DepthFirstSeen,
        Varies::ByOrder,
        "a depth-first search skips visited positions, even when it reaches them sooner",
    ),
    (LeftOut, Varies::InOneDirection, "a direction is left out"),
    (SquareOnly, Varies::Not, "the numbers of rows and of columns are mixed up"),
    (ArrayTooSmall, Varies::Not, "an array is too small for a 10×10 board"),
];

const MIXED_KEY: &str =
    "different positions share a key in the visited set: rows and columns are mixed up in it";

const LIMITED: &[(Flaw, Varies, &str)] = &[
    (Limit(11), Varies::Not, "an 11th tilt is allowed"),
    (LateLimit, Varies::ByOrder, LATE_LIMIT),
    (Limit(9), Varies::Not, "only 9 tilts are allowed, not 10"),
    (Limit(12), Varies::Not, "a 12th tilt is allowed"),
    (Limit(usize::MAX), Varies::Not, "the limit of 10 tilts is missing"),
    (QueueTooSmall(100), Varies::ByOrder, SMALL_QUEUE),
    (QueueTooSmall(250), Varies::Not, SMALL_QUEUE),
];

const LATE_LIMIT: &str =
    "an 11th tilt is allowed: the limit is tested too late, so the first way of 11 tilts is tried";

const UNLIMITED: &[(Flaw, Varies, &str)] = &[
    (Limit(10), Varies::Not, "the limit of 10 tilts is left in, but this problem has none"),
    (Limit(20), Varies::Not, SOME_LIMIT),
    (Limit(30), Varies::Not, SOME_LIMIT),
    (Limit(40), Varies::Not, SOME_LIMIT),
    (Limit(50), Varies::Not, SOME_LIMIT),
    (Limit(64), Varies::Not, SOME_LIMIT),
    (Limit(80), Varies::Not, SOME_LIMIT),
    (Limit(100), Varies::Not, SOME_LIMIT),
    (QueueTooSmall(100), Varies::ByOrder, SMALL_QUEUE),
    (QueueTooSmall(500), Varies::Not, SMALL_QUEUE),
];

// Nearby numbers give the same answers on the suite, so these name none.
const SOME_LIMIT: &str =
    "the search stops after some number of tilts, but this problem has no limit";
const SMALL_QUEUE: &str = "the queue is too small, or positions are counted in place of tilts";

const LETTERS: &[(Flaw, Varies, &str)] = &[
    (LettersUpsideDown, Varies::Not, "the letters U and D are swapped: U is towards the first row"),
    (
        LettersMirrored,
        Varies::Not,
        "the letters L and R are swapped: L is towards the first column",
    ),
    (LettersTransposed, Varies::Not, "the letters of rows and of columns are swapped"),
    (LettersReversed, Varies::Not, "the moves are printed in reverse order"),
];

pub fn of(problem: Problem) -> Vec<Mistake> {
    let mut flaws =
        [COMMON, if problem.depth == Depth::Unlimited { UNLIMITED } else { LIMITED }].concat();
    if problem != problems::POSSIBLE {
        flaws.push((
            FirstWayFound,
            Varies::ByOrder,
            "a depth-first search prints the first way that it finds, not the shortest",
        ));
    }
    flaws.extend(LETTERS.iter().filter(|_| problem.prints_moves()));
    catalogue(
        flaws,
        |flaw, varies, style| listing(problem, flaw, varies, style),
        move |form, board| output(problem, board, form),
    )
}

fn most_tilts(problem: Problem, flaw: Flaw) -> usize {
    match (flaw, problem.depth) {
        (Limit(limit), _) => limit,
        (_, Depth::Moves(moves)) => moves as usize,
        (_, Depth::Unlimited) => usize::MAX,
    }
}

fn listing(problem: Problem, flaw: Flaw, varies: Varies, style: Style) -> Listing {
    let Style { is_depth_first, keeps_visited, skips_idle, skips_last_axis, .. } = style;
    let is_possible = match flaw {
        // It would never end on a board with no way.
        _ if !keeps_visited && most_tilts(problem, flaw) == usize::MAX => false,
        SeenPerMarble | SeenRedOnly | SeenBlueOnly | SeenUnordered | SeenBySums | SeenByWidth
        | SeenByHeight | CellsByHeight | StartSeenAskew => keeps_visited,
        DepthFirstSeen => is_depth_first && keeps_visited,
        FirstWayFound => is_depth_first,
        // Depth first, a late limit is `Limit(11)`. A search that skips nothing is right: the first
        // way repeats a tilt unless an earlier direction has become safe, so it stands still after
        // four tilts.
        LateLimit => !is_depth_first && (skips_idle || skips_last_axis),
        // Depth first, giving up leaves only one call, which is `SkipsRestOnBlue`.
        GivesUpOnBlue | QueueTooSmall(_) => !is_depth_first,
        SkipsRestOnBlue | HoleErased => true,
        // The others change only where a tilt leads or how many there may be, and a depth-first
        // search then finds the shortest way as a breadth-first one does. With no limit it takes a
        // hundred times as long to play.
        _ => !is_depth_first || problem.depth != Depth::Unlimited,
    };
    // With the rule of a tilt wrong and the search right, only the last axis can change the answer.
    let stands_for_others = style.has_usual_order()
        && skips_idle
        && !is_depth_first
        && keeps_visited != skips_last_axis;
    match varies {
        _ if !is_possible => Listing::Omitted,
        // With no limit, a depth-first search for the shortest way is rare, and slow to play.
        _ if is_depth_first
            && problem.depth == Depth::Unlimited
            && !matches!(flaw, DepthFirstSeen | FirstWayFound) =>
        {
            Listing::Variant
        }
        Varies::ByOrder => Listing::Typical,
        _ if stands_for_others => Listing::Typical,
        _ => Listing::Variant,
    }
}

fn output(problem: Problem, board: &str, form: &Form<Flaw>) -> String {
    let way = FaultySearch::way(board, form, most_tilts(problem, form.flaw));
    let number = problem.number(way.as_ref().map(|way| way.len() as u64));
    let Some(mut way) = way.filter(|_| problem.prints_moves()) else {
        return format!("{number}\n");
    };
    // For down, left, right and up.
    let letters = match form.flaw {
        LettersUpsideDown => ['U', 'L', 'R', 'D'],
        LettersMirrored => ['D', 'R', 'L', 'U'],
        LettersTransposed => ['R', 'U', 'D', 'L'],
        _ => Direction::ALL.map(Direction::letter),
    };
    if form.flaw == LettersReversed {
        way.reverse();
    }
    format!("{number}\n{}\n", way.iter().map(|&way| letters[way as usize]).collect::<String>())
}
