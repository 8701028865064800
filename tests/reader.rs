//! The reader: every pasted form reads as the clean one, and every damage is named.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::io::{self, Read};
use tiltbench::{Puzzle, Random, ReadError, Reader, marble, tiles};

/// Delivers a byte at a time, which also keeps the reader off its path for clean input.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

fn read<B: Puzzle>(text: impl AsRef<[u8]>) -> Result<Vec<B>, ReadError> {
    let bytes = text.as_ref();
    let whole: Vec<_> = Reader::new(bytes).collect();
    let trickled: Vec<_> = Reader::new(Trickle(bytes)).collect();
    assert_eq!(whole, trickled, "{}", String::from_utf8_lossy(bytes));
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
    |text| format!("board = {:?};\n", rows(text).collect::<Vec<_>>()),
    |text| format!("board = {:#?}\n", rows(text).collect::<Vec<_>>()),
    |text| format!("{}\n", nested(text, ", ", ", ")),
    |text| format!("{{\"depth\": 5, \"board\": {}, \"answer\": 8}}\n", nested(text, ",", ",")),
    |text| format!("b = np.array({}, dtype=int64)\n", nested(text, ", ", ",\n    ")),
    |text| {
        format!("int b[9][9] = {};\n", nested(text, ",", ",").replace('[', "{").replace(']', "}"))
    },
    |text| nested(text, ",\n", ",\n").replace('[', "[\n").replace(']', "\n]") + "\n",
    |text| {
        let row = |row| format!("| {} |\n", cells(row).join(" | "));
        rows(text).map(row).collect::<String>().replacen('\n', "\n|---|:-:|\n", 1) + "\n"
    },
    |text| format!("{:?}\n", text.lines().collect::<Vec<_>>()),
    |text| {
        let row = |row| format!("│ {} │\n", cells(row).join(" │ "));
        format!("┌───┬───┐\n{}└───┴───┘\n", rows(text).map(row).collect::<String>())
    },
    |text| format!("{text}\n"),
    |text| format!("\n \n{text}\n").replace('\n', "\r\n"),
    |text| {
        format!("=========\n= Board =\n=========\nCase 1: 4\nCase 2: 8\nCase 3: 2\n{text}\0\0\n")
    },
];

fn rows(text: &str) -> impl Iterator<Item = &str> {
    text.lines().skip(1)
}

fn cells(row: &str) -> Vec<String> {
    if row.starts_with('#') {
        row.chars().map(|cell| format!("\"{cell}\"")).collect()
    } else {
        row.split(' ').map(String::from).collect()
    }
}

/// A list of lists, with this between its cells and that between its rows.
fn nested(text: &str, in_row: &str, between_rows: &str) -> String {
    let lists: Vec<_> = rows(text).map(|row| format!("[{}]", cells(row).join(in_row))).collect();
    format!("[{}]", lists.join(between_rows))
}

/// The rows as a spreadsheet saves them, with nothing for a 0.
fn sheet(text: &str, delimiter: &str) -> String {
    let blanked = |row| {
        cells(row).iter().map(|it| it.trim_start_matches('0')).collect::<Vec<_>>().join(delimiter)
    };
    rows(text).map(|row| blanked(row) + "\n").collect()
}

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
    ];
    for file in files {
        assert_eq!(read::<B>(&file).as_deref(), Ok(boards), "{}", String::from_utf8_lossy(&file));
    }

    // A board that would need a guess at its encoding is refused, even after one that was read.
    let spaced = |space: &[u8]| Vec::from_iter(clean.split(' ').map(str::as_bytes)).join(space);
    let indented = |space: &[u8]| {
        Vec::from_iter(clean.lines().map(|line| [space, line.as_bytes(), b"\n"].concat())).concat()
    };
    let mut undecoded = vec![
        utf16(&clean, u16::to_le_bytes),
        utf16(&clean.replace('\n', "\r\n"), u16::to_be_bytes),
        indented(b"\xa0"),
        indented(b"\xa1\xa1"),
    ];
    if !clean.contains('#') {
        undecoded.extend([spaced(b"\xa0"), spaced(b"\xa1\xa1")]);
    }
    for file in undecoded {
        for file in [[clean.as_bytes(), b"\n", &file].concat(), file] {
            let text = String::from_utf8_lossy(&file);
            let error = read::<B>(&file).expect_err(&text);
            assert!(error.cause().contains("encoding"), "{text}\n{error}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_form_reads_as_the_clean_one(seed: u64) {
        let random = &mut Random::new(seed, 0);
        assert_forms_read_alike(&tile_boards(random, 3), FORMS);
        assert_forms_read_alike(&marble_boards(random), &[FORMS, MARBLE_FORMS].concat());
        assert_forms_read_alike(&tile_boards(random, 2), &[&FORMS[..9], &FORMS[24..25], &FORMS[26..31], &FORMS[32..33]].concat());
    }

    #[test]
    fn clean_boards_of_one_cell_are_no_counts_or_answers(
        squares in prop::collection::vec((1..=2usize, [0..3u32, 0..3, 0..3, 0..3]), 1..6),
    ) {
        let board = |&(size, powers): &(usize, [u32; 4])| {
            tiles::Board::new(size, &powers.map(|power| 1 << power)[..size * size]).unwrap()
        };
        let boards: Vec<_> = squares.iter().map(board).collect();
        let text: String = boards.iter().map(tiles::Board::to_string).collect();
        prop_assert_eq!(read(text), Ok(boards));
    }

    /// A sheet is read as its board or, where a first row is also a size, refused as that.
    #[test]
    fn an_empty_field_is_an_empty_cell(
        size in 3..7usize,
        values in prop::collection::vec(prop::sample::select(&[0u64, 0, 0, 2, 4][..]), 36),
        delimiter in prop::sample::select(&["\t", ",", ";"][..]),
    ) {
        prop_assume!(values[..size * size].chunks(size).any(|row| row[1] != 0));
        let board = tiles::Board::new(size, &values[..size * size]).unwrap();
        let rows = sheet(&board.to_string(), delimiter);
        let padding = delimiter.repeat(size - 1);
        for text in [format!("{size}\n{rows}"), format!("{size}{padding}\n{rows}")] {
            prop_assert_eq!(read(&text), Ok(vec![board.clone()]), "{}", text);
        }
        match read::<tiles::Board>(format!("Board{padding}\n{rows}")) {
            Ok(boards) => prop_assert_eq!(boards, [board]),
            Err(error) => prop_assert!(
                error.cause().contains("reads both") && rows.starts_with(&format!("2{padding}\n")),
                "{}{}", rows, error,
            ),
        }
    }

    /// With one character of a board's rows made foreign, the board is refused: never skipped.
    #[test]
    fn a_slip_inside_a_board_is_never_taken_for_a_note(seed: u64) {
        let random = &mut Random::new(seed, 1);
        for _ in 0..10 {
            assert_slip_is_refused(&tile_boards(random, 2), random);
            assert_slip_is_refused(&marble_boards(random), random);
        }
    }
}

#[test]
fn a_number_alone_is_read_by_what_surrounds_it() {
    let largest = |text: &str| {
        read::<tiles::Board>(text).unwrap().iter().map(tiles::Board::largest).collect::<Vec<_>>()
    };
    assert_eq!(largest("1\n8\n"), [8]);
    assert_eq!(largest("4.0,,8.0\n,2.0,2.0\n16.0,,4.0\n"), [16]);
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
        ("2,4,,\n,4,2,\n", 2, "empty field"),
        ("2,,\n2,2,\n4,4,\n", 1, "reads both as"),
        ("3\n4,4,8,\n0,2,\n16,0,4,\n", 3, "2 cells, not 3"),
        ("2 2\t4 4\n0 0\t0 0\n", 1, "is 2×4"),
        ("2 2\t4 4\n0 0\t0 0\n\n2 2\t4 4\n0 0\t0 0\n", 4, "side by side"),
        ("2\n2 2\n0 4\nb = [[2, 2], [4]]\n", 4, "1 cell, not 2"),
        ("2\n2 2\n0 4\nb = [[2, x], [y, 4]]\n", 4, "x is no tile"),
        ("2\n2 2\n0 4\narray([[2., 2.], [0., 4.]])\n", 4, "2. is no tile"),
        ("2\n2 2\n0 4\n\nb = [2, 2, 4, 4]\n", 5, "b is no tile"),
        ("[\n[\n1,\n4\n],\n[\n1,\n4\n],\n[\n8,\n8\n]\n]\n", 3, "is 3×2"),
        ("[[[2, 2], [4, 4]], [[2, 2], [4, 4]]]\n", 1, "is 4×2"),
        (&"2 2 2 0 0\n".repeat(4), 1, "reads both as"),
        (&"2 2 2 0 0\n".repeat(6), 1, "reads both as"),
        (&format!("4{}\n", " 2".repeat(16)).repeat(16), 1, "reads both as"),
        (&("2 2 2 0 0\n".repeat(5) + "\n").repeat(2), 1, "reads both as"),
        ("2\t\t2\n\t4\t4\n", 1, "empty field"),
        ("4 // size\n4 4 8\n0 2 2\n16 0 4\n", 2, "3 cells, not 4"),
        ("2\n2 2\n4 4\n3\n", 4, "after 0 of its 3 rows"),
        ("2\n2 2\n4 4\n4\n4 4 O 4\n2 2 O 2\n", 5, "O is no tile"),
        ("2\n2 2\n4 4\n\n3 4 4 8 0 2 x 16 0 4\n", 5, "x is no tile"),
        ("3 4 4 8 0 2 2 16 0\n", 1, "9 cells, not 8"),
        ("2 2\n2 2\n2 2\n", 3, "more rows than columns"),
        (&"2 2 2 0 0\n".repeat(5), 1, "reads both as"),
        ("3 5\n#####\n#RBO#\n#####\n", 3, "marble board"),
        ("#####\n#RBO#\n#####\n", 2, "marble board"),
        ("2\n1\u{0}6 16\n0 0\n", 2, "NUL byte"),
        ("2\n2\0 16\n0 0\n", 2, "NUL byte"),
        ("2\n1\u{1a}6 16\n0 0\n", 2, "no tile"),
        (",0,1,2\n0,2,0,0\n1,0,0,0\n2,0,0,0\n", 1, "header"),
        ("\t1\t2\n1\t2\t2\n2\t0\t0\n", 1, "header"),
        ("|  | 0 | 1 |\n|---|---|---|\n| 0 | 2 | 2 |\n| 1 | 0 | 0 |\n", 1, "header"),
        ("2\n2 2\n0 4\n\n#####\n#RBO#\n#####\n", 5, "lines 5 to 7 look like a marble board"),
        ("2\n2 2\n0 4\n\n2/4/8\n0/0/2\n2/2/0\n", 5, "lines 5 to 7 look like a 2048 board"),
        ("2\n2 2\n0 4\n\nr1: a=2 b=4 c=8\nr2: a=0 b=0 c=2\nr3: a=2 b=2 c=0\n", 5, "2048 board"),
        ("2\n2 2\n0 4\n\n\"2\\n2 2\\n0 4\"\n", 5, "looks like a 2048 board"),
    ]);
}

#[test]
fn damaged_marble_boards_are_refused_with_line_and_cause() {
    assert_refused::<marble::Board>(&[
        ("6 6 // size\n#####\n#R.O#\n#####\n", 2, "5 cells, not 6"),
        ("##### // top\n#BRO# // middle\n##### // bottom\n", 2, "part of a board"),
        ("#####  \\\n#BRO#  \\\n#####\n", 2, "part of a board"),
        ("the input is: 3 5 ##### #BRO# #####\n", 1, "part of a board"),
        ("#####\t#####\n#R.O#\t#BRO#\n#####\t#####\n", 2, "side by side"),
        ("####|####|####\n#RO#|#RO#|#OR#\n####|####|####\n", 2, "side by side"),
        ("# # # #\t# # # #\n# R O #\t# O R #\n# # # #\t# # # #\n", 2, "side by side"),
        ("b = ['#####', '#RO#', '#####']\n", 1, "4 cells, not 5"),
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
        ("3 5\n#####\n#R\0BO#\n#####\n", 3, "NUL byte"),
    ]);
}

#[test]
fn a_board_in_other_symbols_is_refused_between_two_good_ones() {
    let good = "3 5\n#####\n#RBO#\n#####\n";
    let rows = "#####\n#..B#\n#RO.#\n#####\n";
    let with_walls = |wall| rows.replace('#', wall);
    let others = ["X", "*", "%", "1 ", "W,", "█", "⬛"].map(with_walls).into_iter().chain([
        each_line(&with_walls("X"), |line| format!("// {line}")),
        with_walls("X").replace('\n', "\n\n"),
        format!("b = {:?}\n", with_walls("X").lines().collect::<Vec<_>>()),
        "..B\nRO.\n".into(),
        "2 2 2\n4 4 4\n8 8 8\n".into(),
    ]);
    for other in others {
        assert_refused::<marble::Board>(&[(&format!("{good}\n{other}\n{good}"), 6, "look")]);
    }
}

/// Ways to wrap the cells of row number N, none of which the reader knows.
const WRAPPINGS: &[fn(usize, &[String]) -> String] = &[
    |n, cells| format!("map[{n}] = \"{}\";", cells.join("/")),
    |n, cells| format!("row {}: {}", n + 8, cells.join("~")),
    |_, cells| format!("<p>{}</p>", cells.join("-")),
    |_, cells| format!("<tr><td width=10>{}</td></tr>", cells.join("</td><td width=10>")),
    |_, cells| format!("  {} \\\\", cells.join(" & ")),
    |n, cells| format!("{}{}<br>", if n == 0 { "<pre>" } else { "" }, cells.join("+")),
];

fn assert_wrapped_is_refused<B: Puzzle>(board: &B, wrappings: &[fn(usize, &[String]) -> String]) {
    let clean = board.to_string();
    for wrap in wrappings {
        let row =
            |(n, row)| wrap(n, &Vec::from_iter(cells(row).iter().map(|it| it.replace('"', ""))));
        let wrapped = Vec::from_iter(rows(&clean).enumerate().map(row)).join("\n");
        let text = format!("{clean}\n{wrapped}\n\n{clean}");
        assert!(read::<B>(&text).is_err(), "{text}");
    }
}

#[test]
fn a_board_in_any_wrapping_is_refused_and_never_skipped() {
    let random = &mut Random::new(1, 2);
    for size in (2..8).flat_map(|size| [size; 30]) {
        assert_wrapped_is_refused(&tiles::Generator::new(size).unwrap().board(random), WRAPPINGS);
        let board = marble_boards(random).remove(0);
        assert_wrapped_is_refused(&board, &WRAPPINGS[..5]);
        assert_wrapped_is_refused(
            &board,
            &[
                |n, cells| format!("map[{n}] = \"{}\";", cells.concat()),
                |n, cells| format!("{} = {}", char::from(b'a' + n as u8), cells.concat()),
                |n, cells| format!("<p id={n}>{}</p>", cells.concat().replace('#', "X")),
                |_, cells| cells.concat().replace('#', "\\#"),
                |_, cells| cells.concat().replace('#', "&#35;"),
                |n, cells| format!("{}{}<br>", if n == 0 { "<pre>" } else { "" }, cells.concat()),
            ],
        );
    }
    assert_refused::<tiles::Board>(&[
        ("2\n2 2\n0 4\n\n32/32\n0/4\n", 5, "lines 5 to 6 look like a 2048 board"),
        ("2\n2 2\n0 4\n\n<td>8</td><td></td>\n<td></td><td>4</td>\n", 5, "2048 board"),
        ("2\\n2 2\\n0 4\\n", 1, "\\n written in place of line breaks"),
    ]);
    let escaped = "3 5\\n#####\\n#RBO#\\n#####\\n";
    assert_refused::<marble::Board>(&[(escaped, 1, "\\n written in place of line breaks")]);
}

#[test]
fn notes_that_are_alike_are_still_notes() {
    let notes: [&[u8]; 12] = [
        b"Case 1: 4\nCase 2: 8",
        b"Example 1-1\nExample 1-2",
        b"size 4, answer 16\nsize 8, answer 32",
        b"Case 1: 4 (2 moves)\nCase 2: 8 (4 moves)",
        b"depth 4: 16\ndepth 8: 32",
        b"took 1.2 s\ntook 0.4 s",
        b"at 00:01:02\nat 00:02:08",
        b"[1] 16\n[1] 32\n1024\n3) 32",
        b"LDLDL\nLDRDL\nLDLDL",
        b"-----\nTitle\n-----",
        b"ERROR.\nERROR.",
        b"\xc5\xa9\xb1\xe2 4 \xb4\xe4 8\n\xc5\xa9\xb1\xe2 8 \xb4\xe4 32",
    ];
    for note in notes {
        let between =
            |board: &str| [board.as_bytes(), b"\n", note, b"\n\n", board.as_bytes()].concat();
        let tiles = read::<tiles::Board>(between("2\n2 2\n0 4\n")).map(|boards| boards.len());
        let marble =
            read::<marble::Board>(between("3 5\n#####\n#RBO#\n#####\n")).map(|it| it.len());
        assert_eq!([tiles, marble], [Ok(2), Ok(2)], "{}", String::from_utf8_lossy(note));
    }
}

fn assert_slip_is_refused<B: Puzzle>(boards: &[B], random: &mut Random) {
    let mut write = |board: &B| FORMS[[0, 21][random.below(2)]](&board.to_string()) + "\n";
    let mut texts: Vec<_> = boards.iter().map(&mut write).collect();
    let text = &mut texts[random.below(boards.len())];
    let rows_start = if text.ends_with("\n\n\n") { 0 } else { text.find('\n').unwrap() };
    let cells: Vec<_> = (rows_start..text.len()).filter(|&at| text.as_bytes()[at] > b' ').collect();
    let at = cells[random.below(cells.len())];
    text.replace_range(at..=at, "x");
    assert!(read::<B>(texts.concat()).is_err(), "{}", texts.concat());
}

/// `read` compares the path for clean text with the grammar, with each byte replaced in turn.
#[test]
fn the_clean_path_takes_exactly_the_valid_boards() {
    fn count_accepted<B: Puzzle>(board: &B, replacements: &[u8]) -> usize {
        let (rows, cols) = board.dimensions();
        let form = FORMS[[0, 1, 34, 35][(rows + cols / 2) % 4]];
        let text = form(&board.to_string());
        let changed = |at: usize, byte: u8| {
            // The vector code needs 128 bytes in view.
            let mut bytes = text.repeat(1 + 128usize.div_ceil(text.len())).into_bytes();
            bytes[at] = byte;
            read::<B>(bytes).is_ok()
        };
        (0..text.len())
            .map(|at| replacements.iter().filter(|&&byte| changed(at, byte)).count())
            .sum()
    }
    let random = &mut Random::new(1, 0);
    let mut accepted = 0;
    for (rows, cols) in (3..=11).flat_map(|rows| (5..=11).map(move |cols| (rows, cols))).chain([
        (3, 32),
        (32, 3),
        (4, 33),
    ]) {
        let board = marble::Generator::new(rows, cols, [1, 1, 1]).unwrap().board(random);
        accepted += count_accepted(&board, b"#.OR\n\rx");
    }
    assert!(accepted > 5000, "{accepted}");
    let every_tile: Vec<u64> = (0..49).map(|power| (1 << (power % 42)) >> 1).collect();
    assert!(count_accepted(&tiles::Board::new(7, &every_tile).unwrap(), b"018 \n\0\xff") > 100);
    for length in 1..=9 {
        let text = [b"2\n2 ", &vec![0xff; length][..], b"\n0 2\n2\n2 2\n0 0\n"].concat();
        assert!(read::<tiles::Board>(text).unwrap_err().cause().contains("no tile"));
    }
}

/// Fails every read.
struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("time is up"))
    }
}

#[test]
fn a_failed_read_ends_the_reader_even_amid_notes() {
    let notes = "y\n".repeat(100_000);
    let mut reader = Reader::<tiles::Board>::new(notes.as_bytes().chain(Broken));
    let error = reader.next().unwrap().unwrap_err();
    assert!(error.line() == 100_001 && error.cause().contains("time is up"), "{error}");
    assert!(reader.next().is_none());
}

#[test]
fn an_eager_reader_yields_a_complete_board_without_another_read() {
    let sheet = "3,,\n2,,2\n,4,\n,,\n";
    let json = "[\n[\n1,\n4\n],\n[\n1,\n4\n]\n]\n";
    for text in [
        "2\n2 2\n0 4\n",
        "2,2\n0,4\n",
        "b = [[2, 2], [0, 4]]\n",
        "3,0,0,0,0,0,0,0,0,2\n",
        sheet,
        json,
    ] {
        let mut reader = Reader::<tiles::Board>::new(text.as_bytes().chain(Broken)).eager(true);
        assert!(reader.next().unwrap().is_ok(), "{text}");
    }
}

#[test]
fn an_endless_line_is_refused() {
    let error = Reader::<tiles::Board>::new(io::repeat(b'2')).next().unwrap().unwrap_err();
    assert!(error.cause().contains("past the limit"), "{error}");
}

#[test]
fn endless_blank_lines_inside_a_board_are_refused() {
    let input = b"2\n2 2\n".chain(io::repeat(b'\n'));
    let error = Reader::<tiles::Board>::new(input).next().unwrap().unwrap_err();
    assert!(error.cause().contains("one board spans more"), "{error}");
}

#[test]
fn every_tile_is_printed_as_its_number() {
    for tile in std::iter::once(0).chain((0..=40).map(|power| 1u64 << power)) {
        let board = tiles::Board::new(2, &[tile, 2, 0, tile]).unwrap();
        assert_eq!(board.to_string(), format!("2\n{tile} 2\n0 {tile}\n"));
    }
}
