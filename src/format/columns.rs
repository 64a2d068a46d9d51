//! Column files: a line for each word, and a blank line after each sentence.

use super::brackets::check_token;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::MAX_TOKEN_BYTES;
use crate::syntax::chunks::{Chunks, Layout, Table, is_mark};
use crate::syntax::schemes::can_begin;
use crate::syntax::treebank::Entry;

/// The width of a file is judged from this many rows.
const SAMPLE: usize = 100;

/// `#` alone is a word, so a comment must look like `# id = 7`.
fn is_comment(line: &str) -> bool {
    line.starts_with("# ") && line.contains('=')
}

/// Joining files leaves their byte order marks at the starts of lines.
fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    super::lines::split(text).map(|line| line.strip_prefix('\u{feff}').unwrap_or(line).trim_ascii())
}

fn rows(text: &str) -> impl Iterator<Item = &str> + Clone {
    lines(text).filter(|line| !(line.is_empty() || is_comment(line) || is_mark(line)))
}

fn between_tabs(line: &str) -> impl Iterator<Item = &str> {
    line.split('\t').map(str::trim_ascii).filter(|field| !field.is_empty())
}

/// Whether the first row ends in a chunk tag, and does not begin as a tree does.
pub fn is_columns(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)]);
    let mut fields = rows(&start).next().unwrap_or_default().split_ascii_whitespace();
    let opens_tree = |first: &str| first.len() > 1 && first.starts_with('(') && !first.contains(')');
    !fields.next().is_some_and(opens_tree) && fields.last().is_some_and(can_begin)
}

/// The number of columns that most of the first rows have, if there are any rows.
pub fn width_of(text: &str) -> Option<usize> {
    let counts: Vec<_> =
        rows(text).take(SAMPLE).map(|row| [row.split_ascii_whitespace().count(), between_tabs(row).count()]).collect();
    let fitting =
        |width| counts.iter().filter(move |&&[spaced, tabbed]| spaced == width || tabbed == width && width > 1);
    // Of equals the last is taken: the first row's, and spaces before tabs.
    counts.iter().flatten().copied().rev().max_by_key(|&width| fitting(width).count())
}

/// The same for bytes that may not all be text.
pub fn width_of_bytes(bytes: &[u8]) -> Option<usize> {
    // The lossy conversion is far slower, even where it changes nothing.
    std::str::from_utf8(bytes).map_or_else(|_| width_of(&String::from_utf8_lossy(bytes)), width_of)
}

/// Shows `visit` each sentence's rows. Comments and marks at the very end make a sentence with no words.
pub fn for_each_table<'a>(
    text: &'a str,
    width: usize,
    token_bytes: usize,
    mut visit: impl FnMut(&Table<'a>, Layout) -> Result<()>,
) -> Result<()> {
    let (mut table, mut layout) = (Table { width, fields: Vec::with_capacity(256) }, Layout::default());
    for (number, line) in (1..).zip(lines(text).chain([""])) {
        if line.is_empty() || is_mark(line) || table.fields.is_empty() && is_comment(line) {
            if !table.fields.is_empty() {
                visit(&table, std::mem::take(&mut layout))?;
                table.fields.clear();
            }
            if !(line.is_empty() && (layout.before.is_empty() || layout.before.ends_with("\n\n"))) {
                layout.before.extend([line, "\n"]);
                layout.has_tabs |= line.contains('\t');
            }
            continue;
        }
        let fields = &mut table.fields;
        let start = fields.len();
        if start == 0 {
            (layout.line, layout.has_tabs) = (number, line.contains('\t'));
        }
        fields.extend(line.split_ascii_whitespace());
        let found = fields.len() - start;
        if found != width {
            // Between tabs, a word may hold spaces.
            fields.truncate(start);
            fields.extend(between_tabs(line));
            if fields.len() - start != width || width == 1 {
                let columns = if found == 1 { "column" } else { "columns" };
                return Err(Error::input(format!("{found} {columns} where the file has {width}")).at_line(number));
            }
        }
        if line.len() > token_bytes {
            let check = |field: &&str| check_token(field, token_bytes).map_err(|error| error.at_line(number));
            fields[start..].iter().try_for_each(check)?;
        }
    }
    if layout.before.is_empty() { Ok(()) } else { visit(&table, layout) }
}

/// Every sentence of a file whose last column holds chunk tags.
pub fn read(text: &str, width: usize, options: &Options) -> Result<Vec<Entry>> {
    let mut sentences = Vec::new();
    for_each_table(text, width, options.get(&MAX_TOKEN_BYTES), |table, layout| {
        match (table.len(), table.width) {
            (0, _) => {}
            (_, 1) => {
                return Err(
                    Error::input("there is only one column; expected words and their chunk tags").at_line(layout.line)
                );
            }
            _ => sentences.push(Chunks::with_tree(table, layout)?.into()),
        }
        Ok(())
    })?;
    Ok(sentences)
}
