//! Pictures of trees, as terminal text and as SVG.

use std::borrow::Cow;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::draw_arcs;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::SVG;
use crate::syntax::tree::{Node, Tree};
use crate::syntax::treebank::Treebank;

/// Draws trees one below the other: as text or, under the `svg` option, as one SVG document.
pub fn draw<'a>(trees: impl Iterator<Item = &'a Tree>, out: &mut dyn Write, options: &Options) -> Result<()> {
    if options.get(&SVG) {
        return Ok(svg(&trees.map(Layout::of).collect::<Vec<_>>(), out)?);
    }
    for (index, tree) in trees.enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        text(tree, out)?;
    }
    Ok(())
}

impl Treebank {
    /// Draws its trees, or its dependencies, as [`draw`] does.
    pub fn draw(&self, out: &mut dyn Write, options: &Options) -> Result<()> {
        let sentences: Vec<_> = self.dependencies().collect();
        if !self.has_dependencies() {
            return draw(self.trees(), out, options);
        }
        if options.get(&SVG) {
            return Ok(draw_arcs::svg(&sentences, out)?);
        }
        let each = |(index, sentence)| {
            write!(out, "{}", if index > 0 { "\n" } else { "" }).and_then(|()| draw_arcs::text(sentence, out))
        };
        Ok(sentences.into_iter().enumerate().try_for_each(each)?)
    }
}

/// A label or word with nothing in it that a terminal would obey or XML would refuse.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    if text.contains(is_unfit) { text.replace(is_unfit, "\u{fffd}").into() } else { text.into() }
}

/// Text as it must stand in an SVG document.
pub fn xml_text(text: &str) -> Cow<'_, str> {
    match text.contains(['&', '<', '>']) {
        true => printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").into(),
        false => printable(text),
    }
}

/// The root on the left and one word a line, so that a sentence of any length fits the screen.
fn text(tree: &Tree, out: &mut dyn Write) -> io::Result<()> {
    if tree.is_empty() {
        return writeln!(out, "{tree}");
    }
    // What stands left of a new line: the upright strokes of the branches that are still open.
    let (mut margin, mut margins) = (String::new(), Vec::new());
    for node in tree.nodes() {
        if let Some(parent) = node.parent() {
            let (first, last) = (node.index() == parent.index() + 1, node.next_sibling().is_none());
            margin.truncate(margins[parent.index()]);
            match (first, last) {
                (true, true) => write!(out, "─ ")?,
                (true, false) => write!(out, "┬ ")?,
                (false, false) => write!(out, "{margin}├ ")?,
                (false, true) => write!(out, "{margin}└ ")?,
            }
            margin += if last { "  " } else { "│ " };
        }
        let label = printable(node.label());
        match node.word() {
            Some(word) if label.is_empty() => writeln!(out, "{}", printable(word))?,
            Some(word) => writeln!(out, "{label} {}", printable(word))?,
            None if node.children().next().is_none() => writeln!(out, "{label}")?,
            None => write!(out, "{label} ")?,
        }
        margin.extend(std::iter::repeat_n(' ', label.width() + 1));
        margins.push(margin.len());
    }
    Ok(())
}

/// Sizes in pixels, for a 14-pixel monospace font.
pub const CELL: usize = 9;
pub const GAP: usize = 14;
const LEVEL: usize = 40;
pub const BORDER: usize = 12;

/// Where the nodes of one tree go. Tags share the row above the words.
struct Layout<'a> {
    tree: &'a Tree,
    centres: Vec<usize>,
    rows: Vec<usize>,
    width: usize,
    height: usize,
}

impl<'a> Layout<'a> {
    fn of(tree: &'a Tree) -> Self {
        let own = |node: Node| {
            CELL * printable(node.label()).width().max(node.word().map_or(0, |word| printable(word).width())) + GAP
        };
        let [mut widths, mut lefts, mut centres, mut rows] = [(); 4].map(|()| vec![0; tree.nodes().len()]);
        let below = |node: Node, widths: &[usize]| node.children().map(|child| widths[child.index()]).sum::<usize>();
        for node in tree.nodes().rev() {
            widths[node.index()] = own(node).max(below(node, &widths));
        }
        for node in tree.nodes() {
            let mut left = lefts[node.index()] + (widths[node.index()] - below(node, &widths)) / 2;
            for child in node.children() {
                (lefts[child.index()], rows[child.index()]) = (left, rows[node.index()] + 1);
                left += widths[child.index()];
            }
        }
        let last_row = rows.iter().copied().max().unwrap_or(0);
        for node in tree.nodes().rev() {
            let (index, half) = (node.index(), own(node) / 2);
            // Midway between its outer children, as far as its label has room there.
            let middle = node.children().last().map_or(0, |last| (centres[index + 1] + centres[last.index()]) / 2);
            centres[index] = middle.clamp(lefts[index] + half, lefts[index] + widths[index] - half);
            if node.is_tag() {
                rows[index] = last_row;
            }
        }
        Self {
            tree,
            centres,
            rows,
            width: widths.first().copied().unwrap_or(0),
            height: (last_row + 1) * LEVEL + BORDER,
        }
    }

    fn write(&self, top: usize, out: &mut dyn Write) -> io::Result<()> {
        let place = |node: Node| (BORDER + self.centres[node.index()], top + 12 + LEVEL * self.rows[node.index()]);
        write!(out, r##"<path fill="none" stroke="#8a94a0" d=""##)?;
        for (node, parent) in self.tree.nodes().filter_map(|node| Some((node, node.parent()?))) {
            // One level down on the slant and the rest upright, so that no line crosses a label.
            let ((x, y), (parent_x, parent_y)) = (place(node), place(parent));
            write!(out, "M{parent_x} {}L{x} {}V{}", parent_y + 5, parent_y + LEVEL - 14, y - 14)?;
        }
        writeln!(out, r#""/>"#)?;
        let mut label = |x: usize, y: usize, colour: &str, text: &str| {
            let text = xml_text(text);
            writeln!(out, r#"<text x="{x}" y="{y}" fill="{colour}">{text}</text>"#)
        };
        for node in self.tree.nodes() {
            let (x, y) = place(node);
            label(x, y, if node.is_tag() { "#1a7f4b" } else { "#1c55a8" }, node.label())?;
            node.word().map_or(Ok(()), |word| label(x, y + 20, "#111", word))?;
        }
        Ok(())
    }
}

fn svg(layouts: &[Layout], out: &mut dyn Write) -> io::Result<()> {
    let width = 2 * BORDER + layouts.iter().map(|layout| layout.width).max().unwrap_or(0);
    let height = BORDER + layouts.iter().map(|layout| layout.height).sum::<usize>();
    open_svg(width, height, out)?;
    let mut top = BORDER;
    for layout in layouts {
        layout.write(top, out)?;
        top += layout.height;
    }
    writeln!(out, "</svg>")
}

pub fn open_svg(width: usize, height: usize, out: &mut dyn Write) -> io::Result<()> {
    write!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" "#
    )?;
    writeln!(out, r#"font-family="monospace" font-size="14" text-anchor="middle">"#)?;
    writeln!(out, r##"<rect width="100%" height="100%" fill="#fff"/>"##)
}
