//! The reader: every pasted form reads as the clean one, and every damage is named.

use std::io::Read;
use std::time::{Duration, Instant};
use tiltbench::{Puzzle, Random, ReadError, Reader, marble, tiles};

/// Delivers a byte at a time, which also keeps the reader off its path for clean input.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

fn read<B: Puzzle>(text: impl AsRef<[u8]>) -> Result<Vec<B>, ReadError> {
    let bytes = text.as_ref();
    let whole: Vec<_> = Reader::new(bytes).collect();
    if !bytes.contains(&0) {
        assert_eq!(
            whole,
            Reader::new(Trickle(bytes)).collect::<Vec<_>>(),
            "{}",
            String::from_utf8_lossy(bytes)
        );
    }
    whole.into_iter().collect()
}

#[test]
fn pauses_in_a_pipe_change_no_reading() {
    let spaced = |first: u8| format!("2 2 0 0 2\n\n{}", format!("{first} 0 0 0 4\n\n").repeat(4));
    for text in ["1\n2\n2 2\n0 4\n", "1\n\n2\n\n2 2\n\n0 4\n", "1\n1\n8\n", &spaced(0), &spaced(2)]
    {
        let eager = Reader::<tiles::Board>::new(Trickle(text.as_bytes())).eager(true);
        assert_eq!(eager.collect::<Result<Vec<_>, _>>(), read(text), "{text}");
    }
}

fn tile_boards(random: &mut Random, smallest_size: usize) -> Vec<tiles::Board> {
    let board = |random: &mut Random| {
        let generator = tiles::Generator::new(smallest_size + random.below(6)).unwrap();
        generator.tiles(1, 1 << [3, 10, 40][random.below(3)]).unwrap().board(random)
    };
    (0..=random.below(3)).map(|_| board(random)).collect()
}

fn marble_boards(random: &mut Random) -> Vec<marble::Board> {
    let board = |random: &mut Random| {
        marble::Generator::new(3 + random.below(8), 6 + random.below(12), [1, random.below(3), 1])
            .unwrap()
            .board(random)
    };
    (0..=random.below(3)).map(|_| board(random)).collect()
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

type Form = fn(&str) -> String;

/// What happens to each board's text, whichever the puzzle.
const FORMS: &[Form] = &[
    |text| text.into(),
    |text| text.replace('\n', "\r\n"),
    |text| text.replace('\n', "\r"),
    |text| text.replace('\n', "\n\n"),
    |text| text.replace(' ', "\t"),
    |text| text.replace(' ', ", "),
    |text| text.replace(' ', "\u{a0}").replace('\n', "\u{200b}\u{3000}\n"),
    |text| each_line(text, |line| format!("    {line}  ")),
    |text| each_line(text, |line| format!("// {line}")),
    |text| each_line(text, |line| format!("# {line}")),
    |text| each_line(text, |line| format!("#{line}")),
    |text| each_line(text, |line| format!("# {line}\n#")),
    |text| each_line(text, |line| format!("## {line}")),
    |text| each_line(text, |line| format!("//! {line}")),
    |text| format!("### Board ###\n{text}\n3) 32\n[1] 16\n- 2 moves\n- 4 moves\n## BOJ ##\n"),
    |text| each_line(text, |line| format!("> {line}")),
    |text| format!("/*\n{} */\n", each_line(text, |line| format!(" * {line}"))),
    |text| format!("```text\n{text}```\n"),
    |text| format!("## Example 2\n\n예제 입력 1\n{text}=> 16\nAnswer: 8\n-----\n"),
    |text| format!("(1)\n{text}#1 32\n"),
    |text| text.replace('\n', " ") + "\n\n",
    |text| text.split_once('\n').unwrap().1.to_owned() + "\n",
    |text| each_line(text.split_once('\n').unwrap().1, |line| format!("# {line}")) + "\n",
    |text| each_line(text.split_once('\n').unwrap().1, |line| format!("  [\"{line}\"],")) + "\n",
];

const MARBLE_FORMS: &[Form] = &[
    |text| text.to_lowercase(),
    |text| text.replace('O', "0"),
    |text| text.replacen('\n', " // rows and columns\n", 1),
    |text| text.replace("...", "…"),
    |text| {
        each_line(text, |line| if line.contains(' ') { line.into() } else { line.replace("", " ") })
    },
    |text| format!("{text}\n-1\n\n"),
    |text| format!("{text}3\nLDR\n\n########################\n\n"),
];

fn assert_forms_read_alike<B: Puzzle>(boards: &[B], forms: &[Form]) {
    for form in forms {
        let text: String = boards.iter().map(|board| form(&board.to_string())).collect();
        assert_eq!(read::<B>(&text).as_deref(), Ok(boards), "{text}");
    }
    let clean: String = boards.iter().map(B::to_string).collect();
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let files = [
        format!("\u{feff}{}", clean.trim_end()).into_bytes(),
        format!("{}\n{clean}", boards.len()).into_bytes(),
        format!("13460\n\n{clean}").into_bytes(),
        [b"\xb9\xdd\xb7\xca\n", clean.as_bytes()].concat(),
        utf16(&format!("\u{feff}메모 🙂\n{clean}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
        utf16(&clean, u16::to_le_bytes),
    ];
    for file in files {
        assert_eq!(read::<B>(&file).as_deref(), Ok(boards), "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn every_form_reads_as_the_clean_one() {
    for seed in 0..150 {
        let random = &mut Random::new(seed, 0);
        assert_forms_read_alike(&tile_boards(random, 3), FORMS);
        assert_forms_read_alike(&marble_boards(random), &[FORMS, MARBLE_FORMS].concat());
        assert_forms_read_alike(&tile_boards(random, 2), &FORMS[..9]);
    }
}

#[test]
fn clean_boards_of_one_cell_are_no_counts_or_answers() {
    for seed in 0..500 {
        let random = &mut Random::new(seed, 0);
        let board = |size, random: &mut Random| {
            tiles::Generator::new(size).unwrap().tiles(1, 4).unwrap().board(random)
        };
        let boards: Vec<_> =
            (0..=random.below(4)).map(|_| board(1 + random.below(2), random)).collect();
        assert_eq!(
            read(boards.iter().map(tiles::Board::to_string).collect::<String>()),
            Ok(boards)
        );
    }
}

#[test]
fn a_number_alone_is_read_by_what_surrounds_it() {
    let largest = |text: &str| {
        read::<tiles::Board>(text).unwrap().iter().map(tiles::Board::largest).collect::<Vec<_>>()
    };
    assert_eq!(largest("1\n8\n"), [8]);
    assert_eq!(largest("2 // size\n8 0\n0 0\n"), [8]);
    assert_eq!(largest("[[2, 4], [0, 8]]\n{{2,0,0},{0,0,0},{0,0,16}}\n"), [8, 16]);
    assert_eq!(largest("1\n2\n16 0\n0 0\n"), [16]);
    assert_eq!(largest("1\n1\n8\n"), [8]);
    assert_eq!(largest("2\n2 2\n0 0\n4\n2\n8 8\n0 0\n16\n"), [2, 8]);
    assert_eq!(largest("2\n2 2\n0 0\n\n4\n\nnext\n2\n8 8 0 0\n"), [2, 8]);
    assert_eq!(largest("2 2\n0 0\n\n4\n\n8 8\n0 0\n"), [2, 8]);
    assert_eq!(largest("2\n2 2\n0 0\n\n4 4\n0 8\n"), [2, 8]);
    assert_eq!(largest("2\n2 2\n0 0\n// 4\n# 2\n2\n8 8\n0 0\n"), [2, 8]);
    assert_eq!(largest("2 2 2 0 0\n2 8 8 0 0\n"), [2, 8]);
    assert_eq!(largest(&("2 2 2 0 0\n".to_owned() + &"4 4 0 0 0\n".repeat(4))), [4]);
}

fn assert_refused<B: Puzzle>(cases: &[(&str, u64, &str)]) {
    for &(text, line, cause) in cases {
        let error = read::<B>(text).expect_err(text);
        assert!(
            error.line() == line && error.cause().contains(cause) && !error.mend().is_empty(),
            "{text}\n{error}"
        );
    }
}

#[test]
fn damaged_2048_boards_are_refused_with_line_and_cause() {
    assert_refused::<tiles::Board>(&[
        ("", 1, "no board"),
        ("2\n2 2\n4\n", 3, "1 cell, not 2"),
        ("2\n2 2\n", 2, "after 1 of its 2 rows"),
        ("2\n2 2\n4 6\n", 3, "6 is no power of two"),
        ("2\n2 2\n4 -8\n", 3, "-8 is no tile"),
        ("1\n2199023255552\n", 2, "past the tile limit"),
        ("2\n2 2\nnote\n4 4\n", 3, "note is no tile"),
        ("2\n2 2\n4 4 // here\n", 3, "no tile"),
        ("2\n2 2\n4 4\n8 8\n", 4, "more rows"),
        ("257\n2 2\n", 1, "past the limit"),
        ("99999999999999999999999\n2 2\n", 1, "past the limit"),
        ("3\n2\n2 2\n4 4\n", 1, "they number 1, not 3"),
        ("2\n2 2\n0 4\n\n2<br>\n8 8<br>\n0 4<br>\n", 6, "no tile"),
        ("2\n2 2\n0 4\n\n2 2 # top\n0 4 # bottom\n", 5, "no tile"),
        ("2\n2 2\n0 4\n\n2 . 2\n. . .\n. 2 .\n", 5, ". is no tile"),
        ("2\n2 2\n0 4\n\n1, 8\n", 5, "reads both as"),
        ("2,,2\n,4,4\n,,\n", 1, "empty field"),
        ("2\t\t2\n\t4\t4\n", 1, "empty field"),
        ("4 // size\n4 4 8\n0 2 2\n16 0 4\n", 2, "3 cells, not 4"),
        ("2\n2 2\n4 4\n3\n", 4, "after 0 of its 3 rows"),
        ("2\n2 2\n4 4\n4\n4 4 O 4\n2 2 O 2\n", 5, "O is no tile"),
        ("2\n2 2\n4 4\n\n3 4 4 8 0 2 x 16 0 4\n", 5, "x is no tile"),
        ("3 4 4 8 0 2 2 16 0\n", 1, "9 cells, not 8"),
        ("2 2\n2 2\n2 2\n", 3, "more rows than columns"),
        (&"2 2 2 0 0\n".repeat(5), 1, "reads both as"),
        ("3 5\n#####\n#RBO#\n#####\n", 2, "marble board"),
        ("#####\n#RBO#\n#####\n", 2, "marble board"),
    ]);
}

#[test]
fn damaged_marble_boards_are_refused_with_line_and_cause() {
    assert_refused::<marble::Board>(&[
        ("6 6 // size\n#####\n#R.O#\n#####\n", 2, "5 cells, not 6"),
        ("##### // top\n#BRO# // middle\n##### // bottom\n", 2, "part of a board"),
        ("#####  \\\n#BRO#  \\\n#####\n", 2, "part of a board"),
        ("the input is: 3 5 ##### #BRO# #####\n", 1, "part of a board"),
        ("3 5\n#####\n#RO#\n#####\n", 3, "4 cells, not 5"),
        ("3 5\n#####\n#RXO#\n#####\n", 3, "no cell"),
        ("3 5\n#####\n#RBO.\n#####\n", 3, "border is open"),
        ("3 5\n#####\n#.BO#\n#####\n", 2, "no red"),
        ("3 5\n#####\n#RB.#\n#####\n", 2, "no hole"),
        ("5 3\n#####\n#RBO#\n#####\n", 1, "swapped"),
        ("3 5\n#####\n#RBO#\n#####\n#####\n", 5, "more rows"),
        ("3 5\n#####\n#RBO#\n#...#\n#####\n", 5, "more rows"),
        ("4 5\n#####\n#RBO#\n#####\n3 5\n", 4, "after 3 of its 4 rows"),
        ("3 1025\n###\n", 1, "past the limit"),
        ("# 3 5\n# #####\n# #RO#\n# #####\n", 3, "4 cells, not 5"),
        ("#####\n#RBO#\nnote\n#####\n", 3, "4 cells, not 5"),
        ("#RBO#\n#...#\n#####\n", 1, "border is open"),
        (&"#####\n#RBO#\n#####\n".repeat(2), 4, "reads both as"),
        (
            &format!("3 68\n{0}\n#O{1}#\n{0}\n", "#".repeat(68), "R".repeat(65)),
            3,
            "past the limit of 64",
        ),
        ("3\n2 2 2\n4 4 4\n8 8 8\n", 2, "2048 board"),
    ]);
}

/// With one character of a board's rows made foreign, the board is refused: never skipped.
#[test]
fn a_slip_inside_a_board_is_never_taken_for_a_note() {
    fn check<B: Puzzle>(boards: &[B], random: &mut Random) {
        let mut texts: Vec<_> = boards
            .iter()
            .map(|board| FORMS[[0, 21][random.below(2)]](&board.to_string()) + "\n")
            .collect();
        let text = &mut texts[random.below(boards.len())];
        let rows_start = if text.ends_with("\n\n\n") { 0 } else { text.find('\n').unwrap() };
        let cells: Vec<_> = text
            .match_indices(|cell: char| !cell.is_whitespace())
            .map(|(at, _)| at)
            .filter(|&at| at >= rows_start)
            .collect();
        let at = cells[random.below(cells.len())];
        text.replace_range(at..=at, "x");
        assert!(read::<B>(texts.concat()).is_err(), "{}", texts.concat());
    }
    for seed in 0..2000 {
        let random = &mut Random::new(seed, 1);
        check(&tile_boards(random, 2), random);
        check(&marble_boards(random), random);
    }
}

#[test]
fn an_endless_line_is_refused() {
    let error = Reader::<tiles::Board>::new(std::io::repeat(b'2')).next().unwrap().unwrap_err();
    assert!(error.cause().contains("past the limit"), "{error}");
}

/// Mangles boards for `TILTBENCH_FUZZ_SECONDS`, or else for a fixed few thousand rounds.
#[test]
fn fuzz_any_bytes_give_boards_or_an_error() {
    fn check<B: Puzzle>(boards: &[B], random: &mut Random) {
        const SPLINTERS: &[&str] = &[
            "\n",
            "\r",
            " ",
            "#",
            "# ",
            "1",
            "2\n",
            "0",
            "-",
            "//",
            "*/",
            "R",
            "…",
            "\u{feff}",
            "\0",
            "```",
            "999999999999999999999",
            "3 3\n",
        ];
        let mut bytes = boards
            .iter()
            .map(|board| FORMS[random.below(FORMS.len())](&board.to_string()))
            .collect::<String>()
            .into_bytes();
        for _ in 0..=random.below(6) {
            let start = random.below(bytes.len() + 1);
            let end =
                bytes.len().min(start + random.below([1, 2, 12, 200][random.clone().below(4)]));
            let inserted = match random.below(4) {
                0 => vec![random.below(256) as u8],
                1 => bytes[start..end].repeat(random.below(3)),
                _ => SPLINTERS[random.below(SPLINTERS.len())].into(),
            };
            bytes.splice(start..end, inserted);
        }
        for board in read::<B>(&bytes).unwrap_or_default() {
            assert_eq!(read(board.to_string()), Ok(vec![board]));
        }
        assert!(Reader::<B>::new(Trickle(&bytes)).eager(true).count() <= bytes.len().max(1));
    }
    let seconds =
        std::env::var("TILTBENCH_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let deadline = Instant::now() + Duration::from_secs(seconds);
    for seed in (0..).take_while(|&seed| seed < 4000 || Instant::now() < deadline) {
        let random = &mut Random::new(seed, 2);
        check(&tile_boards(random, 1), random);
        check(&marble_boards(random), random);
    }
}
