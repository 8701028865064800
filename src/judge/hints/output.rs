//! A program whose answers are right, but come with a prompt, a label, a trace or an invisible mark.

use crate::judge::Judge;
use crate::judge::case::Case;
use crate::judge::diagnosis::Printed;
use crate::programs::output::{BYTE_ORDER_MARK, lines};

/// How many words may stand between the answer and the nearer end of the output.
const FARTHEST: usize = 8;

/// Where in some output the answer stands.
#[derive(Clone, Copy)]
enum Place {
    WordsBefore(usize),
    WordsAfter(usize),
}

pub fn byte_order_mark(output: &str) -> Option<String> {
    // UTF-16's mark is two bytes that are not UTF-8, and its digits come with zero bytes.
    let is_utf16 = output.starts_with("\u{fffd}\u{fffd}") && output.contains('\0');
    (is_utf16 || output.contains(BYTE_ORDER_MARK)).then(|| {
        "The output has an invisible byte order mark, so write plain UTF-8: not Python's \
         utf-8-sig, and in C# `new UTF8Encoding(false)` in place of `Encoding.UTF8`."
            .into()
    })
}

/// The right answer must stand in the same place in every wrong output. A trace alone has many
/// numbers, of which one is often right by chance.
pub fn extra_text(judge: &dyn Judge, answers: &[Printed]) -> Option<String> {
    let wrong: Vec<_> =
        answers.iter().filter(|(case, output)| case.check(judge, output).is_err()).collect();
    let mut places = (0..=FARTHEST).flat_map(|it| [Place::WordsAfter(it), Place::WordsBefore(it)]);
    let fits_all =
        |place| wrong.iter().all(|(case, output)| has_answer(judge, case, output, place));
    (!wrong.is_empty() && places.any(fits_all)).then(|| {
        "The answer is right, but the program prints extra text with it, so remove prompts, labels \
         and debugging lines, or send them to standard error."
            .into()
    })
}

fn has_answer(judge: &dyn Judge, case: &Case, output: &str, place: Place) -> bool {
    let words = words(output);
    let length = lines(&case.test.answer).len();
    let first = match place {
        Place::WordsBefore(before) => Some(before),
        Place::WordsAfter(after) => words.len().checked_sub(after + length),
    };
    // Two right words on one line lack a line break, and have nothing extra.
    let has_extra = words.len() > length || length == 1;
    let answer = first.and_then(|first| words.get(first..first + length));
    has_extra && answer.is_some_and(|answer| case.check(judge, &answer.join("\n")).is_ok())
}

/// Whole numbers and runs of letters, so that `answer=-1` and `정답:3회` come apart.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(start) = text.find(char::is_alphanumeric) {
        let is_number = text.as_bytes()[start].is_ascii_digit();
        let ends = |letter: char| !letter.is_alphanumeric() || letter.is_ascii_digit() != is_number;
        let end = text[start..].find(ends).map_or(text.len(), |length| start + length);
        let sign = usize::from(is_number && text[..start].ends_with('-'));
        words.push(&text[start - sign..end]);
        text = &text[end..];
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_keep_their_sign_and_part_from_letters() {
        let words = super::words("#1 ans=-1\n정답:30회 [LR]");
        assert_eq!(words, ["1", "ans", "-1", "정답", "30", "회", "LR"]);
    }
}
