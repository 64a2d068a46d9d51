//! Head tables: which child of a phrase is its head.

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result, excerpt};

/// One line of a table: look for these labels, in this order, from one side.
struct Search {
    from_right: bool,
    labels: Vec<String>,
}

/// For each phrase label, searches to try in turn. The label `*` serves any phrase that has none.
pub struct HeadTable(FxHashMap<String, Vec<Search>>);

impl HeadTable {
    /// Reads lines of the form `VP left VBD VBZ VP`.
    pub fn parse(text: &str) -> Result<Self> {
        let mut table = FxHashMap::<_, Vec<_>>::default();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.starts_with('#')) {
            match &line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                [parent, side @ ("left" | "right"), labels @ ..] => {
                    let search = Search {
                        from_right: *side == "right",
                        labels: labels.iter().map(|&label| label.into()).collect(),
                    };
                    table.entry((*parent).to_owned()).or_default().push(search);
                }
                _ => {
                    return Err(Error::input(format!(
                        "expected a label, `left` or `right`, and the labels of heads, not `{}`",
                        excerpt(line)
                    ))
                    .at_line(number));
                }
            }
        }
        Ok(Self(table))
    }

    /// Whether, under `parent`, a child labelled `later` makes a better head than one to its left labelled `earlier`.
    pub fn prefers_later(&self, parent: &str, earlier: &str, later: &str) -> bool {
        let searches = self.0.get(parent).or_else(|| self.0.get("*")).map_or(&[][..], Vec::as_slice);
        let mut wanted =
            searches.iter().flat_map(|search| search.labels.iter().map(|label| (label, search.from_right)));
        match wanted.find(|(label, _)| *label == earlier || *label == later) {
            Some((label, from_right)) => {
                if earlier == later {
                    from_right
                } else {
                    label == later
                }
            }
            None => searches.last().is_some_and(|search| search.from_right),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::HeadTable;

    #[test]
    fn searches_are_tried_in_turn() {
        let table = HeadTable::parse("# Heads\r\nNP right NN NNS\r\nNP left NP\r\n\r\n* right\r\n").unwrap();
        let head = |parent, children: &[&str]| {
            (1..children.len()).fold(0, |head, next| {
                if table.prefers_later(parent, children[head], children[next]) { next } else { head }
            })
        };
        assert_eq!(head("NP", &["NN", "NN", "NNS", "NP"]), 1);
        assert_eq!(head("NP", &["DT", "NP", "CC", "NP"]), 1);
        assert_eq!((head("NP", &["DT", "JJ"]), head("XP", &["DT", "JJ"])), (0, 1));
        assert_eq!(HeadTable::parse("NP left\nVP VB").err().unwrap().line, Some(2));
    }
}
