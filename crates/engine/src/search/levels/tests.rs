use super::{Cluster, Count, Level, LevelLog, Network, Searchable, Stop};
use crate::search::agreement::{naive, plain, replay, seeded};
use crate::search::{Lease, Resources};
use crate::{Budget, Depth, Direction, Options, Puzzle, Random, Solver, Split, marble, tiles};
use proptest::prelude::*;
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};

/// A thread that stands in for a process. If one panics, so do those that wait for it.
#[derive(Default)]
struct Rank {
    rank: usize,
    to: Vec<Sender<Vec<u64>>>,
    from: Vec<Mutex<Receiver<Vec<u64>>>>,
}

impl Network for Rank {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.to.len()
    }

    fn exchange(&self, mut words: &[u64], counts: &[usize], received: &mut Vec<u64>) -> Vec<usize> {
        for (to, &count) in self.to.iter().zip(counts) {
            to.send(words.split_off(..count).unwrap().to_vec()).unwrap();
        }
        let messages =
            Vec::from_iter(self.from.iter().map(|it| it.lock().unwrap().recv().unwrap()));
        *received = messages.concat();
        messages.iter().map(Vec::len).collect()
    }
}

fn on_ranks<T: Send>(count: usize, work: impl Fn(usize, Cluster) -> T + Sync) -> Vec<T> {
    let mut ranks = Vec::from_iter((0..count).map(|rank| Rank { rank, ..Rank::default() }));
    for pair in 0..count * count {
        let (sender, receiver) = channel();
        ranks[pair / count].to.push(sender);
        ranks[pair % count].from.push(Mutex::new(receiver));
    }
    let work = &work;
    std::thread::scope(|scope| {
        let start = |rank: Rank| scope.spawn(move || work(rank.rank, Cluster(Some(&rank))));
        let threads = Vec::from_iter(ranks.into_iter().map(start));
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

type Summary = (Vec<u64>, Vec<Direction>);

fn summary<B: Searchable>(
    board: &B,
    options: Options,
    cluster: Cluster,
    log: &mut Vec<Level>,
) -> Result<Summary, Stop> {
    let solver = Solver::new(options);
    let session = solver.session::<B>();
    let mut count = Count { cluster, log: Some(log), ..Count::default() };
    count.run(board, session.context())?;
    let moves = count.farthest(board, session.context())?;
    Ok((count.levels, moves))
}

/// The first of the shortest ways to a board, by plain breadth-first search in alphabetical order.
fn first_way<B: Puzzle>(start: &B, goal: &B) -> Vec<Direction> {
    let mut seen = HashSet::from([start.clone()]);
    let mut queue = std::collections::VecDeque::from([(start.clone(), Vec::new())]);
    loop {
        let (board, way) = queue.pop_front().expect("the goal can be reached");
        if board == *goal {
            return way;
        }
        let children =
            Direction::ALL.map(|it| Some((board.apply(it)?, [&way[..], &[it]].concat())));
        queue.extend(
            children
                .into_iter()
                .flatten()
                .filter(|it| !it.0.has_ended() && seen.insert(it.0.clone())),
        );
    }
}

/// Holds the levels to the naive count and the farthest state to a plain search. Then both must be
/// the same on several threads, on several ranks, and after resuming from any level.
fn assert_summed_up_alike<B: Searchable>(board: &B, depth: Depth, cut: usize) {
    let alone = Cluster::default();
    let mut log = Vec::new();
    let expected = summary(board, plain(depth), alone, &mut log).unwrap();
    let (levels, moves) = &expected;
    assert_eq!(*levels, naive(depth).count(board).unwrap().levels, "{board}");
    assert_eq!(moves.len(), levels.len() - 1);
    assert_eq!(*moves, first_way(board, &replay(board, moves)), "{board}");

    let shared = || Options::new(depth).threads(3).split(Split::Branches);
    log.truncate(cut % levels.len());
    assert_eq!(summary(board, shared(), alone, &mut log).unwrap(), expected, "{board}");
    let results = on_ranks(2 + cut % 2, |rank, cluster| {
        let (options, log) = (if rank == 1 { shared() } else { plain(depth) }, &mut Vec::new());
        let whole = summary(board, options.clone(), cluster, log);
        log.truncate(cut % levels.len() + rank);
        [whole, summary(board, options, cluster, log)]
    });
    assert!(results.iter().flatten().all(|result| result.as_ref() == Ok(&expected)), "{board}");
}

fn marbles(side: usize, pieces: [usize; 3], walls: f64, seed: u64) -> marble::Board {
    let generator = marble::Generator::new(side, side, pieces).unwrap();
    generator.walls(walls).unwrap().board(&mut Random::new(seed, 0))
}

proptest! {
    #![proptest_config(seeded(60))]

    /// With several reds and holes, most of these drop a red on the way.
    #[test]
    fn marbles_are_summed_up_alike(
        seed: u64, cut: usize, side in 6..11usize, reds in 1..5usize, blues in 0..3usize,
        holes in 1..4usize, walls in 0.0..0.3,
    ) {
        assert_summed_up_alike(&marbles(side, [reds, blues, holes], walls, seed), Depth::Unlimited, cut);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn other_shapes_of_key_are_summed_up_alike(seed: u64, cut: usize, size in 2..7usize) {
        let board = tiles::Generator::new(size).unwrap().board(&mut Random::new(seed, 0));
        assert_summed_up_alike(&board, Depth::Moves(9), cut);
        assert_summed_up_alike(&marbles(24, [1, 1, 2], 0.15, seed), Depth::Unlimited, cut);
        assert_summed_up_alike(&marbles(20, [14, 3, 2], 0.2, seed), Depth::Moves(8), cut);
    }
}

/// Large enough for levels of several rounds, within a budget that makes the rounds small.
#[test]
fn levels_of_many_rounds_are_the_same_on_any_number_of_ranks() {
    let board = marbles(18, [3, 2, 1], 0.18, 1);
    let options = plain(Depth::Moves(22));
    let expected =
        super::count(&board, Solver::new(options.clone()).session::<marble::Board>().context())
            .unwrap();
    assert!(expected.levels.iter().any(|&states| states > 10_000), "{expected:?}");
    let results = on_ranks(3, |_, cluster| {
        let solver = Solver::new(options.clone().memory(2 << 20));
        let mut count = Count { cluster, ..Count::default() };
        count.run(&board, solver.session::<marble::Board>().context()).unwrap();
        (count.levels, count.stats)
    });
    assert_eq!(results, vec![(expected.levels, expected.stats); 3]);
}

#[test]
fn a_budget_that_runs_out_in_one_rank_stops_all() {
    let board = marbles(30, [6, 6, 1], 0.2, 9);
    for bytes in [1, 100 << 10, 1 << 20] {
        let results = on_ranks(3, |rank, cluster| {
            let options = plain(Depth::Unlimited).memory(if rank == 2 { bytes } else { 1 << 30 });
            summary(&board, options, cluster, &mut Vec::new())
        });
        assert_eq!(results, vec![Err(Stop::Budget(Budget::Memory)); 3]);
    }
    let failure = || Stop::Failed("caf\u{e9}".into());
    let fail_in_one =
        |rank, cluster: Cluster| cluster.together(if rank == 1 { Err(failure()) } else { Ok(()) });
    assert_eq!(on_ranks(2, fail_in_one), vec![Err(failure()); 2]);
}

/// A bit for every node of this board would take gigabytes, and the search reaches few of them.
#[test]
fn a_sparse_maze_takes_little_memory_on_any_number_of_threads() {
    let board = marbles(600, [1; 3], 0.33, 1);
    let peaks = [1, 8].map(|threads| {
        let solver =
            Solver::new(Options::new(Depth::Unlimited).threads(threads).memory(usize::MAX));
        assert!(solver.count(&board).unwrap().levels.iter().sum::<u64>() > 100_000);
        solver.peak_memory()
    });
    assert!(peaks[0] < 20 << 20 && peaks[1] < 2 * peaks[0], "{peaks:?}");
}

/// As a file, it takes nothing from the search's budget.
#[derive(Default)]
struct Outside(Vec<Level>);

fn copy_of(level: &Level, lease: Lease) -> Result<Level, Stop> {
    let mut copy = Level::new(level.states, lease);
    (0..2).try_for_each(|kind| copy.append(kind, level.keys()[kind].clone()))?;
    Ok(copy)
}

impl LevelLog for Outside {
    fn levels(&self) -> usize {
        self.0.len()
    }

    fn words(&self, number: usize) -> [usize; 2] {
        self.0.words(number)
    }

    fn write(&mut self, number: usize, level: &Level) -> Result<(), Stop> {
        self.0.write(number, &copy_of(level, Resources::unlimited().lease())?)
    }

    fn read(&mut self, number: usize, lease: Lease) -> Result<Level, Stop> {
        copy_of(&self.0[number], lease)
    }
}

#[test]
fn resuming_needs_no_more_memory_than_counting_and_restores_what_fits() {
    for (board, depth) in
        [(marbles(128, [1; 3], 0.1, 1), 40), (marbles(18, [3, 2, 1], 0.18, 1), 30)]
    {
        let log = &mut Outside::default();
        let mut count_within = |bytes| {
            let solver = Solver::new(plain(Depth::Moves(depth)).memory(bytes));
            let mut count = Count { log: Some(log), ..Count::default() };
            let outcome = count.run(&board, solver.session::<marble::Board>().context());
            (outcome, count.levels, solver.peak_memory())
        };
        let (outcome, levels, peak) = count_within(1 << 30);
        assert_eq!(outcome, Ok(()));
        let resumed = count_within(peak);
        assert_eq!((resumed.0, &resumed.1), (Ok(()), &levels));
        let (outcome, some, _) = count_within(peak / 8);
        assert_eq!(outcome, Err(Stop::Budget(Budget::Memory)));
        assert!(some.len() > 8 && levels.starts_with(&some), "{some:?}");
    }
}
