use super::judge::boards_of;
use crate::cli::{output, puzzles};
use crate::game::Problem;
use crate::judge::case::Case;
use crate::judge::runner::OUTPUT_LIMIT;
use crate::judge::strict;
use crate::judge::verdict::Verdict;
use crate::programs::output::{BYTE_ORDER_MARK, lines};
use crate::puzzles::judge_of;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::files;
use crate::text::{printable, units};
use std::io::Read;
use std::path::{Path, PathBuf};
use tiltbench_engine::input::decoded;

/// Room for the largest board that we read at all, and for enough small ones to count them.
const MOST_CELLS: usize = 1 << 24;
/// The most of a wrong line that is quoted.
const QUOTED: usize = 60;

/// Check one output against its board, as `judge` does
#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 0 if the output is right, and 1 if it is wrong. One of the files may be -, for
standard input.

Examples:
  ./solution < board.txt | tiltbench check 15644 board.txt -
  oj test --command ./solution --judge-command 'tiltbench check 15644'")]
pub struct Args {
    /// The problem: 12100, 12094, 13459, 13460, 15644 or 15653
    #[arg(value_parser = puzzles::parser(true), hide_possible_values = true)]
    problem: Problem,
    /// A file with one board
    input: PathBuf,
    /// What the program printed for it
    output: PathBuf,
    /// The test's own answer, which tools such as oj add; the verdict does not depend on it
    answer: Option<PathBuf>,
}

pub fn run(args: &Args) -> Outcome {
    let paths = [&args.input, &args.output].into_iter().chain(&args.answer);
    if paths.filter(|&path| path == Path::new("-")).count() > 1 {
        return refuse("only one of the files can be standard input");
    }
    let judge = &*judge_of(args.problem);
    let board = the_board(args.problem, &args.input)?;
    let printed = read_output(&args.output)?;
    if !strict::is_valid(judge, &board) {
        output::note(format_args!("the board is outside the limits of problem {}", args.problem));
    }
    let case = Case::new(judge, &board)?;
    if let Some(path) = &args.answer
        && read_output(path)?.is_none_or(|answer| {
            case.check(judge, answer.trim_start_matches(BYTE_ORDER_MARK)).is_err()
        })
    {
        let name = files::name_of(path);
        output::note(format_args!(
            "{name} is not right for this board in problem {}",
            args.problem
        ));
    }
    let Some(printed) = printed else {
        return Err(Failure::Verdict(format!("{}\n", Verdict::OutputLimit.title())));
    };
    match case.check(judge, &printed) {
        Ok(()) => output::print(format!("{}\n", Verdict::Accepted.title())),
        Err(reason) => {
            let reason = reason.unwrap_or_else(|| difference(&case.test.answer, &printed));
            let title = Verdict::WrongAnswer.title();
            Err(Failure::Verdict(format!("{title}: {}\n", printable(&reason))))
        }
    }
}

fn the_board(problem: Problem, path: &Path) -> Outcome<String> {
    match <[String; 1]>::try_from(boards_of(problem, path, MOST_CELLS)?) {
        Ok([board]) => Ok(board),
        Err(boards) => {
            let boards = units::counted(boards.len() as u64, "board");
            refuse(format_args!("{} has {boards}, but a test has one", files::name_of(path)))
        }
    }
}

/// `None` if it is past the judge's limit.
fn read_output(path: &Path) -> Outcome<Option<String>> {
    let most = OUTPUT_LIMIT as u64 + 1;
    let unreadable = |error| Failure::file("read", path, error);
    let mut file = files::open(path)?.bytes;
    let mut bytes = Vec::new();
    (&mut file).take(2).read_to_end(&mut bytes).map_err(unreadable)?;
    // That is how Windows PowerShell saves what any program prints. UTF-8's mark is the program's.
    if let Ok(mark @ ([0xff, 0xfe] | [0xfe, 0xff])) = <[u8; 2]>::try_from(&bytes[..]) {
        output::note(format_args!(
            "{} is UTF-16 with a byte order mark, which is taken for the shell's doing; from the \
             program itself it would be a wrong answer",
            files::name_of(path)
        ));
        file = Box::new(decoded(std::io::Cursor::new(mark).chain(file)));
        bytes.clear();
    }
    file.take(most).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok((bytes.len() <= OUTPUT_LIMIT).then(|| String::from_utf8_lossy(&bytes).into_owned()))
}

fn difference(answer: &str, printed: &str) -> String {
    let [right, wrong] = [answer, printed].map(|text| lines(text).first().copied().unwrap_or(""));
    format!("the first line should be `{right}`, not `{wrong:.QUOTED$}`")
}
