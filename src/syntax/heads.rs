//! Head tables: which child of a phrase is its head, and so what dependencies a tree has.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::FxHashMap;

use super::dependencies::{BLANK, Change, Dependencies};
use super::sentence::Sentence;
use super::tree::{Node, Tree};
use crate::base::error::{Error, Result, excerpt};

/// Stands for any label.
pub const ANY: &str = "*";
const SIDES: [&str; 4] = ["left", "right", "left-any", "right-any"];

/// One line of a table: look for these labels from one side, one label after another or for any of them at once.
pub struct Search {
    pub from_right: bool,
    pub at_once: bool,
    pub labels: Vec<String>,
}

impl Search {
    pub fn find(&self, children: &[&str]) -> Option<usize> {
        let scan = |wanted: &[String]| {
            let is_wanted = |child: &&str| wanted.iter().any(|label| label == child);
            if self.from_right { children.iter().rposition(is_wanted) } else { children.iter().position(is_wanted) }
        };
        if self.at_once { scan(&self.labels) } else { self.labels.chunks(1).find_map(scan) }
    }
}

#[derive(Default)]
pub struct HeadTable {
    /// For each phrase label, searches to try in turn. `*` serves any phrase that has none.
    pub searches: FxHashMap<String, Vec<Search>>,
    /// For a phrase's label and its children's, with spaces between: the sibling that each child hangs from,
    /// counted from 1, or 0 for the head.
    pub rules: FxHashMap<String, Vec<usize>>,
    /// By [`relation_keys`].
    pub relations: FxHashMap<String, String>,
    pub upos: FxHashMap<String, String>,
}

/// A phrase of two or more children.
pub struct Phrase<'a> {
    pub node: Node<'a>,
    pub children: Vec<Node<'a>>,
    pub labels: Vec<&'a str>,
}

impl Phrase<'_> {
    pub fn rule(&self) -> String {
        format!("{} {}", self.node.label(), self.labels.join(" "))
    }

    /// The keys of the relation of a child to the sibling that it hangs from, the most specific first.
    pub fn relation_keys(&self, child: usize, governor: usize) -> [String; 3] {
        let (parent, side) = (self.node.label(), if child < governor { "before" } else { "after" });
        [[parent, self.labels[governor]], [parent, ANY], [ANY, ANY]]
            .map(|[parent, governor]| format!("{parent} {side} {} {governor}", self.labels[child]))
    }
}

/// The phrases of a tree that have two or more children, from the bottom up.
pub fn phrases(tree: &Tree) -> impl Iterator<Item = Phrase<'_>> {
    tree.nodes().rev().filter(|node| node.children().nth(1).is_some()).map(|node| {
        let children: Vec<_> = node.children().collect();
        Phrase { node, labels: children.iter().map(|child| child.label()).collect(), children }
    })
}

impl HeadTable {
    /// The built-in table, for the Penn Treebank.
    pub fn english() -> Self {
        Self::parse(include_str!("english.heads")).expect("the built-in table is valid")
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut table = Self::default();
        for (number, line) in
            (1..).zip(text.lines().flat_map(|line| line.split('\r'))).filter(|(_, line)| !line.starts_with('#'))
        {
            let fault = || {
                Error::input(format!(
                    "expected a line of a head table, such as `VP left VBD VB`, not `{}`",
                    excerpt(line)
                ))
            };
            table.add(&line.split_ascii_whitespace().collect::<Vec<_>>()).ok_or_else(|| fault().at_line(number))?;
        }
        if table.to_string().is_empty() { Err(Error::input("the head table is empty")) } else { Ok(table) }
    }

    fn add(&mut self, line: &[&str]) -> Option<()> {
        match *line {
            [] => {}
            [parent, "rule", ref rest @ ..] => {
                let (labels, numbers) = rest.split_at(rest.len() / 2);
                let governors: Vec<usize> = numbers
                    .iter()
                    .map(|number| number.parse().ok().filter(|&own| own <= labels.len()))
                    .collect::<Option<_>>()?;
                let is_tree =
                    super::dependencies::cycle(labels.len(), |child| governors[child].checked_sub(1)).is_none();
                (is_tree && numbers.len() == labels.len() && governors.iter().filter(|&&own| own == 0).count() == 1)
                    .then_some(())?;
                self.rules.insert(format!("{parent} {}", labels.join(" ")), governors);
            }
            [_, "before" | "after", _, _, relation] => _ = self.relations.insert(line[..4].join(" "), relation.into()),
            [upos, "upos", ref tags @ ..] => self.upos.extend(tags.iter().map(|&tag| (tag.into(), upos.into()))),
            [parent, side, ref labels @ ..] => {
                let side = SIDES.iter().position(|&known| known == side)?;
                let search = Search {
                    from_right: side % 2 == 1,
                    at_once: side > 1,
                    labels: labels.iter().map(|&label| label.into()).collect(),
                };
                self.searches.entry(parent.into()).or_default().push(search);
            }
            [_] => return None,
        }
        Some(())
    }

    /// The head among a phrase's children by its searches. If none finds one, it is the first child from the side of
    /// the last that is not punctuation.
    pub fn head_child(&self, parent: &str, children: &[&str]) -> usize {
        let searches = self.searches.get(parent).or_else(|| self.searches.get(ANY)).map_or(&[][..], Vec::as_slice);
        searches.iter().find_map(|search| search.find(children)).unwrap_or_else(|| {
            let (is_word, last) = (|label: &&str| !self.is_punctuation(label), children.len() - 1);
            match searches.last() {
                Some(search) if search.from_right => children.iter().rposition(is_word).unwrap_or(last),
                _ => children.iter().position(is_word).unwrap_or(0),
            }
        })
    }

    pub fn is_punctuation(&self, tag: &str) -> bool {
        self.upos.get(tag).is_some_and(|upos| upos == "PUNCT")
    }

    /// For each child, the sibling that it hangs from, counted from 1, or 0 for the head.
    pub fn governors(&self, phrase: &Phrase) -> Vec<usize> {
        let memorised = if self.rules.is_empty() { None } else { self.rules.get(&phrase.rule()) };
        memorised.filter(|own| own.len() == phrase.labels.len()).cloned().unwrap_or_else(|| {
            let head = self.head_child(phrase.node.label(), &phrase.labels);
            (0..phrase.labels.len()).map(|child| if child == head { 0 } else { head + 1 }).collect()
        })
    }

    /// The head word of each node. `arc` hears each word but the root, its head word, and the phrase and two
    /// children where they meet.
    pub fn head_words(&self, tree: &Tree, mut arc: impl FnMut([usize; 2], &Phrase, [usize; 2])) -> Vec<usize> {
        let (mut words, mut phrases) = (vec![0; tree.nodes().len()], phrases(tree).peekable());
        for node in tree.nodes().rev() {
            words[node.index()] = node.children().next().map_or(node.span().start, |child| words[child.index()]);
            let Some(phrase) = phrases.next_if(|phrase| phrase.node.index() == node.index()) else { continue };
            let own: Vec<_> = phrase.children.iter().map(|child| words[child.index()]).collect();
            for (child, governor) in self.governors(&phrase).into_iter().enumerate() {
                match governor.checked_sub(1) {
                    Some(governor) => arc([own[child], own[governor]], &phrase, [child, governor]),
                    None => words[node.index()] = own[child],
                }
            }
        }
        words
    }

    /// Each word's head in a cleaned tree, numbered as in CoNLL-U.
    pub fn heads(&self, tree: &Tree) -> Vec<u32> {
        let mut heads = vec![0; tree.len()];
        self.head_words(tree, |[word, head], _, _| heads[word] = head as u32 + 1);
        heads
    }

    /// The dependencies of a cleaned tree. Its tags go to XPOS, and a relation that the table lacks is `dep`.
    pub fn dependencies(&self, tree: &Tree) -> Result<Dependencies> {
        let (mut arcs, tags) = (vec![(0, "root"); tree.len()], tree.tagged().map(|(tag, _)| tag).collect::<Vec<_>>());
        self.head_words(tree, |[word, head], phrase, [child, governor]| {
            let keys = (!self.relations.is_empty()).then(|| phrase.relation_keys(child, governor));
            let known = keys.iter().flatten().find_map(|key| self.relations.get(key));
            let usual = if self.is_punctuation(phrase.labels[child]) { "punct" } else { "dep" };
            arcs[word] = (head as u32 + 1, known.map_or(usual, String::as_str));
        });
        let upos = |word: usize| {
            self.upos.get(tags[word]).map_or(if self.upos.is_empty() { BLANK } else { "X" }, String::as_str)
        };
        let words = Dependencies::of(&Sentence::from_tagged(tree.tagged())?);
        Ok(words.changed(|word| Change { tags: [Some(upos(word)), None], arc: Some(Some(arcs[word])) }))
    }
}

impl fmt::Display for HeadTable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (parent, searches) in self.searches.iter().collect::<BTreeMap<_, _>>() {
            for Search { from_right, at_once, labels } in searches {
                writeln!(
                    out,
                    "{}",
                    [parent, SIDES[usize::from(*from_right) + 2 * usize::from(*at_once)], &labels.join(" ")]
                        .join(" ")
                        .trim_end()
                )?;
            }
        }
        let numbers = |governors: &[usize]| governors.iter().map(|own| format!(" {own}")).collect::<String>();
        let rules = self.rules.iter().map(|(rule, governors)| rule.replacen(' ', " rule ", 1) + &numbers(governors));
        let relations = self.relations.iter().map(|(key, relation)| format!("{key} {relation}"));
        let parts: [Vec<_>; 3] = [
            self.upos.iter().map(|(tag, upos)| format!("{upos} upos {tag}")).collect(),
            relations.collect(),
            rules.collect(),
        ];
        parts.into_iter().try_for_each(|mut lines| {
            lines.sort_unstable();
            lines.iter().try_for_each(|line| writeln!(out, "{line}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::HeadTable;

    #[test]
    fn searches_are_tried_in_turn() {
        let table = HeadTable::parse(
            "# Heads\r\nNP right NN NNS\r\nNP left NP\r\nQP left-any CD RB\n\r\n* right\r\nPUNCT upos .",
        )
        .unwrap();
        let head = |parent, children: &[&str]| table.head_child(parent, children);
        assert_eq!(head("NP", &["NN", "NN", "NNS", "NP"]), 1);
        assert_eq!(head("NP", &["DT", "NP", "CC", "NP"]), 1);
        assert_eq!(
            (head("NP", &["DT", "JJ"]), head("XP", &["DT", "JJ", "."]), head("QP", &["IN", "RB", "CD"])),
            (0, 1, 1)
        );
        for wrong in
            ["VP VB", "NP rule DT NN 2 1", "NP rule DT NN 0 0", "NP rule DT NN 0", "NP rule DT NN 3 0", "NP rule 0"]
        {
            assert_eq!(HeadTable::parse(&format!("NP left\n{wrong}")).err().unwrap().line, Some(2), "{wrong}");
        }
    }
}
