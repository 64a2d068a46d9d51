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

/// One word a line, with its tag, its relation and an arrow from its head.
pub fn text(sentence: &Dependencies, out: &mut dyn Write) -> io::Result<()> {
    const LEFT: u8 = 1;
    const RIGHT: u8 = 2;
    const UP: u8 = 4;
    const DOWN: u8 = 8;
    let levels = levels(sentence);
    let top = levels.iter().flatten().map(|&(_, level)| level).max().unwrap_or(0);
    let width = |name: &dyn Fn(usize) -> String| (0..sentence.len()).map(|word| name(word).width()).max().unwrap_or(0);
    let columns: [&dyn Fn(usize) -> String; 3] =
        [&|word| printable(sentence.get(word, Column::Form)), &|word| printable(sentence.tag(word)), &|word| {
            printable(sentence.get(word, Column::Deprel))
        }];
    let widths = columns.map(width);
    for row in 0..sentence.len() {
        let mut strokes = vec![0; top + 1];
        for (word, (head, level)) in levels.iter().enumerate().filter_map(|(word, arc)| Some((word, (*arc)?))) {
            let (first, last) = (word.min(head), word.max(head));
            if row == first || row == last {
                strokes[..level].iter_mut().for_each(|stroke| *stroke |= LEFT | RIGHT);
                strokes[level] |= LEFT;
            }
            strokes[level] |=
                (UP * u8::from(first < row && row <= last)) | (DOWN * u8::from(first <= row && row < last));
        }
        let drawn = strokes[1..].iter().map(|&stroke| " ╴╶─╵┘└┴╷┐┌┬│┤├┼".chars().nth(stroke.into()).unwrap_or(' '));
        let tip = if levels[row].is_some() {
            '◂'
        } else if strokes[0] > 0 {
            '─'
        } else {
            ' '
        };
        let cells: String = columns
            .iter()
            .zip(widths)
            .map(|(cell, width)| cell(row) + &" ".repeat(width + 1 - cell(row).width()))
            .collect();
        writeln!(out, "{}", cells.chars().chain([tip]).chain(drawn).collect::<String>().trim_end())?;
    }
    Ok(())
}

pub fn svg(sentences: &[&Dependencies], out: &mut dyn Write) -> io::Result<()> {
    let (mut body, mut top, mut widest) = (Vec::new(), BORDER, 0);
    for sentence in sentences {
        let (levels, mut right) = (levels(sentence), BORDER);
        let names = |word| [sentence.get(word, Column::Form), sentence.tag(word), sentence.get(word, Column::Deprel)];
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
