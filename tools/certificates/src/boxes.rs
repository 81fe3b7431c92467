//! The boxes at the head of an ACORD 25: the insured on the left, the insurers on the right.

use crate::{
    mention::{Named, Table},
    parties,
    sheet::Sheet,
};

/// The insured and the insurers, from the boxes above `table`.
pub fn parties<'a>(sheet: &Sheet<'a>, table: &Table<'a>) -> (Option<Named<'a>>, Vec<Named<'a>>) {
    let end = sheet.line_of(table.words);
    let lines = &sheet.lines[end.saturating_sub(45)..end];
    let labels = lines.iter().filter_map(|line| plain!(r"\b(insurer|company) ?[a-f]( ?[:;.]|  | ?$)").find(line.words));
    let labels: Vec<_> = labels.map(|label| label.as_str().trim_end()).collect();
    let middle = labels
        .iter()
        .map(|label| sheet.columns(label).start)
        .min()
        .unwrap_or(sheet.lines[end].cells.last().map_or(0, |cell| cell.columns.end / 2));
    let insurer = |label: &&'a str| {
        let beside = sheet.values_of(label).into_iter().find(|value| sheet.line_of(value) == sheet.line_of(label));
        // A name that is set high or low has a line without a label.
        let slipped = [sheet.line_of(label).saturating_sub(1), sheet.line_of(label) + 1]
            .into_iter()
            .filter_map(|index| sheet.lines.get(index));
        let slipped =
            slipped.filter(|line| !plain!(r"insurer(\(s|s? aff| ?[a-f]\b)|number|@|coverages").is_match(line.words));
        let slipped = slipped
            .filter_map(|line| line.cells.iter().find(|cell| cell.columns.start > middle + 4))
            .map(|cell| cell.words);
        let name = beside.into_iter().chain(slipped).find_map(|words| parties::name(sheet, words))?;
        // A label comes before its value, so a name that is set high takes the same word from the row above.
        let above = sheet.before(name, 1_200).rmatches("insurer").next();
        Some(Named { name, label: if sheet.start(label) < sheet.start(name) { label } else { above? } })
    };
    let left =
        lines.iter().flat_map(|line| &line.cells).filter(|cell| cell.columns.start + 8 < middle).map(|cell| cell.words);
    let mut boxed = left.skip_while(|words| {
        !plain!(r"^[[:punct:]\s]?[il1]?nsured\b( [ -~]{0,60})?$").is_match(words) || words.contains("named above")
    });
    let insured = boxed.next().and_then(|first| {
        let (label, rest) = first.split_once(' ').unwrap_or((first, ""));
        // Agencies print their own code for the client in the box's corner.
        let is_code = |words: &&str| !words.contains(' ') && words.contains(|c: char| c.is_ascii_digit());
        let words = [rest].into_iter().chain(boxed.take(3)).find(|words| words.len() > 2 && !is_code(words))?;
        Some(Named { name: parties::name(sheet, words)?, label })
    });
    (insured, labels.iter().filter_map(insurer).collect())
}
