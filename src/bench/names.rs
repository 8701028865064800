//! Short forms of long names, which still tell them apart.

/// A longer word is kept or left out in pieces of so many characters.
const PIECE: usize = 12;

/// Each name in about `most` characters: the words in which it first differs from each other name,
/// and as many of its last words as then fit.
pub fn shortened(names: &[&str], most: usize) -> Vec<String> {
    let short = |&name: &&str| {
        let characters = Vec::from_iter(name.chars());
        if characters.len() <= most {
            return name.to_owned();
        }
        let common =
            |other: &&str| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        let differences = Vec::from_iter(names.iter().filter(|&&it| it != name).map(common));
        let words = characters.split_inclusive(|it| [' ', '/', '\\'].contains(it));
        let mut pieces = Vec::new();
        let (mut end, mut room) = (0, most);
        for piece in words.flat_map(|word| word.chunks(PIECE)) {
            end += piece.len();
            let differs = differences.iter().any(|at| (end - piece.len()..end).contains(at));
            room = room.saturating_sub(if differs { piece.len() } else { 0 });
            pieces.push((piece, differs));
        }
        for (piece, is_kept) in pieces.iter_mut().rev().filter(|(_, differs)| !differs) {
            let Some(left) = room.checked_sub(piece.len()) else { break };
            (room, *is_kept) = (left, true);
        }
        pieces.dedup_by(|(_, is_kept), (_, is_last_kept)| !*is_kept && !*is_last_kept);
        pieces
            .into_iter()
            .flat_map(|(piece, is_kept)| if is_kept { piece } else { &['…'] })
            .collect()
    };
    names.iter().map(short).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_that_differ_are_kept_wherever_they_are() {
        let names = [
            "/home/course/week-7/kim/build/release/solver --fast",
            "/home/course/week-7/kim/build/release/solver --slow",
            "/home/course/week-7/lee/build/release/solver --fast",
        ];
        let short = ["…kim/…solver --fast", "…kim/…solver --slow", "…lee/…solver --fast"];
        assert_eq!(shortened(&names, 24), short);
        assert_eq!(shortened(&["a.cpp", "한글.py"], 8), ["a.cpp", "한글.py"]);
    }
}
