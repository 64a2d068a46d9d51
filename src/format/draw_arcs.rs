//! Pictures of dependencies: arcs over the words in SVG, and beside them in terminal text.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::draw::{BORDER, CELL, GAP, open_svg, printable, xml_text};
use crate::syntax::dependencies::{Column, Dependencies};

const LEVEL: usize = 24;

/// For each word with a head that is a word, that word and the height of the arc: above every arc that it overlaps
/// and is no shorter than.
fn levels(sentence: &Dependencies) -> Vec<Option<(usize, usize)>> {
    let mut arcs: Vec<_> = (0..)
        .zip(sentence.heads())
        .filter_map(|(word, head)| Some((word, ((*head)? as usize).checked_sub(1)?)))
        .collect();
    arcs.sort_by_key(|&(word, head): &(usize, _)| word.abs_diff(head));
    let (mut heights, mut levels) = (vec![0; sentence.len()], vec![None; sentence.len()]);
    for (word, head) in arcs {
        let gaps = &mut heights[word.min(head)..word.max(head)];
        let level = gaps.iter().max().map_or(1, |top| top + 1);
        gaps.fill(level);
        levels[word] = Some((head, level));
    }
    levels
}

/// A word's form, tag and relation.
fn names(sentence: &Dependencies, word: usize) -> [&str; 3] {
    [sentence.get(word, Column::Form), sentence.tag(word), sentence.get(word, Column::Deprel)]
}

/// The sides of a character cell that its strokes touch, as bits, and the character for each set of them.
const LEFT: u8 = 1;
const RIGHT: u8 = 2;
const UP: u8 = 4;
const DOWN: u8 = 8;
const STROKES: [char; 16] = [' ', '╴', '╶', '─', '╵', '┘', '└', '┴', '╷', '┐', '┌', '┬', '│', '┤', '├', '┼'];

/// One word a line, with its tag, its relation and an arrow from its head.
pub fn text(sentence: &Dependencies, out: &mut dyn Write) -> io::Result<()> {
    let levels = levels(sentence);
    let rows: Vec<_> = (0..sentence.len()).map(|word| names(sentence, word).map(printable)).collect();
    let widths = [0, 1, 2].map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    // For each word, the arcs that end there: their levels, and their other ends.
    let mut ends: Vec<_> = (0..)
        .zip(&levels)
        .filter_map(|(word, arc)| Some((word, (*arc)?)))
        .flat_map(|(word, (head, level))| [(word, level, head), (head, level, word)])
        .collect();
    ends.sort_unstable();
    let top = levels.iter().flatten().map(|&(_, level)| level).max().unwrap_or(0);
    let (mut ends, mut strokes, mut line) = (ends.into_iter().peekable(), vec![0; top + 1], String::new());
    for (word, row) in rows.iter().enumerate() {
        strokes.iter_mut().for_each(|stroke| *stroke = if *stroke & DOWN > 0 { UP | DOWN } else { 0 });
        while let Some((_, level, other)) = ends.next_if(|end| end.0 == word) {
            strokes[..level].iter_mut().for_each(|stroke| *stroke |= LEFT | RIGHT);
            strokes[level] = if other > word { strokes[level] | DOWN } else { strokes[level] & !DOWN } | LEFT;
        }
        line.clear();
        for (name, width) in row.iter().zip(widths) {
            line.push_str(name);
            line.extend(std::iter::repeat_n(' ', width + 1 - name.width()));
        }
        line.push(if levels[word].is_some() { '◂' } else { STROKES[usize::from(strokes[0])] });
        line.extend(strokes[1..].iter().map(|&stroke| STROKES[usize::from(stroke)]));
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

pub fn svg(sentences: &[&Dependencies], out: &mut dyn Write) -> io::Result<()> {
    let (mut body, mut top, mut widest) = (Vec::new(), BORDER, 0);
    for sentence in sentences {
        let (levels, mut right) = (levels(sentence), BORDER);
        let names = |word| names(sentence, word);
        let centre = |word| {
            let width = CELL * names(word).map(|name| printable(name).width()).into_iter().max().unwrap_or(0) + GAP;
            right += width;
            right - width / 2
        };
        let centres: Vec<_> = (0..sentence.len()).map(centre).collect();
        let base = top + LEVEL * (1 + levels.iter().flatten().map(|&(_, level)| level).max().unwrap_or(0));
        for (word, &x) in centres.iter().enumerate() {
            let start = match levels[word] {
                Some((head, level)) => format!(
                    "M{} {base}V{}H{x}",
                    if head < word { centres[head] + 5 } else { centres[head] - 5 },
                    base - LEVEL * level
                ),
                None => format!("M{x} {top}"),
            };
            if sentence.heads()[word].is_some() {
                writeln!(body, r##"<path fill="none" stroke="#8a94a0" d="{start}V{base}l-3 -6m6 0l-3 6"/>"##)?;
            }
            for ((name, colour), y) in names(word).into_iter().zip(["#111", "#1a7f4b", "#1c55a8"]).zip([36, 54, 16]) {
                writeln!(body, r#"<text x="{x}" y="{}" fill="{colour}">{}</text>"#, base + y, xml_text(name))?;
            }
        }
        (top, widest) = (base + 60 + BORDER, widest.max(right));
    }
    open_svg(widest + BORDER, top, out)?;
    out.write_all(&body)?;
    writeln!(out, "</svg>")
}
