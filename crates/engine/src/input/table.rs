//! Tables with empty fields, as spreadsheets save them. There even a blank line may be a row.

use super::error::Halt;
use super::line::{Extent, Line, LineClass, natural};
use super::lookahead::Lookahead;
use super::rows::{Layout, RowCollector, Started};
use std::rc::Rc;

/// The square table that starts at this line, or under it if it is a size.
pub fn table(source: &mut Lookahead, above: Option<&Line>, line: &Rc<Line>) -> Started {
    if has_labels(source, line)? {
        let cause = "this looks like the header of a table whose rows and columns are numbered";
        let mend =
            "save it without the header and the index, or give a size line if they are tiles";
        Err(line.error(cause, mend))?;
    }
    // Without a size, only a block of as many lines as fields shows which blank lines are rows.
    let side = line.fields.len();
    let may_start =
        !matches!(line.class, LineClass::Whole(_)) && !above.is_some_and(|it| belongs(it, side));
    let block = if may_start { square(source, line, side)? } else { Vec::new() };
    let is_sizeless = has_empty_cells(&block)
        && !source.line(block[side - 1].number + 1)?.is_some_and(|next| belongs(&next, side));

    if let LineClass::Size(size) = line.class
        && line.fields.first() != Some(&false)
        && let Some(first) = source.line(line.number + 1)?
    {
        let under = square(source, &first, size.rows)?;
        if is_sizeless && !under.is_empty() {
            let cause = "this reads both as a size and as a row with empty cells";
            Err(line.error(cause, "write 0 in its empty cells, or remove the separators"))?;
        }
        let is_row = |next: Rc<Line>| matches!(next.class, LineClass::Row(_));
        if has_empty_cells(&under)
            && !source.if_arrived(&under[size.rows - 1], 2)?.is_some_and(is_row)
        {
            return Ok(Some(RowCollector::new(&first, Layout::Fields, Some(size))));
        }
    }
    Ok(is_sizeless.then(|| RowCollector::new(line, Layout::Fields, Some(Extent::square(side)))))
}

/// Whether a line numbers the columns after an empty corner, and the next starts to number the rows.
fn has_labels(source: &mut Lookahead, line: &Line) -> Result<bool, Halt> {
    let ([false, labels @ ..], Some(first @ (0 | 1))) = (&line.fields[..], line.size_at(0)) else {
        return Ok(false);
    };
    let is_numbered = line
        .words()
        .map(|word| natural(word.text))
        .eq((first as u64..).take(labels.len()).map(Some));
    let is_labelled = |row: Rc<Line>| {
        row.fields.first() == Some(&true) && (first == 0 || row.size_at(0) <= Some(1))
    };
    Ok(is_numbered && source.after(line)?.is_some_and(is_labelled))
}

/// Whether a line has so many fields, and is no title.
fn belongs(line: &Line, fields: usize) -> bool {
    let is_title = line.class != LineClass::Blank && !line.words().any(|word| word.is_integer());
    fields > 1 && line.fields.len() == fields && !is_title
}

/// The `side` lines of one table from `first` on, if all their words lie in a square. Else none.
fn square(source: &mut Lookahead, first: &Line, side: usize) -> Result<Vec<Rc<Line>>, Halt> {
    let fits = |line: &Line| line.fields.get(side..).is_some_and(|rest| !rest.contains(&true));
    let mut block = Vec::new();
    let mut number = first.number;
    while block.len() < side {
        match source.line(number)? {
            Some(line) if belongs(&line, first.fields.len()) && fits(&line) => block.push(line),
            Some(rule) if rule.plain.is_empty() && !rule.text().is_empty() && !block.is_empty() => {
            }
            _ => return Ok(Vec::new()),
        }
        number += 1;
    }
    Ok(block)
}

/// Whether a square has empty fields, other than indentation or a separator after lone numbers.
fn has_empty_cells(block: &[Rc<Line>]) -> bool {
    let all = |test: fn(&[bool]) -> bool| block.iter().all(|line| test(&line.fields));
    block.iter().any(|line| line.fields[..block.len()].contains(&false))
        && !all(|fields| !fields[..fields.len() - 1].contains(&true))
        && !all(|fields| matches!(fields, [_, false]))
}
