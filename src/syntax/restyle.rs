//! Rewrites Universal Dependencies in other annotation styles.

use super::dependencies::{Change, Column, Dependencies};
use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::base::settings::RESTYLE;

type Step = fn(&mut Arcs);

/// In the order in which they apply.
const STYLES: [(&str, Step); 3] = [("prepositions", prepositions), ("prague", prague), ("chain", chain)];

/// The changes that the `restyle` option names.
pub struct Restyling(Vec<Step>);

/// The head and relation of each node, the root first.
struct Arcs<'a> {
    sentence: &'a Dependencies,
    arcs: Vec<Option<(usize, &'a str)>>,
}

impl Restyling {
    pub fn new(options: &Options) -> Result<Self> {
        let names: Vec<_> =
            options.text(&RESTYLE).into_iter().flat_map(|list| list.split(',')).map(str::trim).collect();
        if let Some(name) = names.iter().find(|name| STYLES.iter().all(|style| style.0 != **name)) {
            return Err(Error::usage(format!(
                "`restyle` takes prepositions, prague or chain, not `{}`",
                excerpt(name)
            )));
        }
        if names.contains(&"prague") && names.contains(&"chain") {
            return Err(Error::usage("coordination can be prague or chain, not both"));
        }
        Ok(Self(STYLES.into_iter().filter(|style| names.contains(&style.0)).map(|style| style.1).collect()))
    }

    pub fn apply(&self, sentence: &Dependencies) -> Dependencies {
        let own = sentence
            .heads()
            .iter()
            .zip(sentence.column(Column::Deprel))
            .map(|(head, label)| head.map(|head| (head as usize, label)));
        let before: Vec<_> = [None].into_iter().chain(own).collect();
        let mut tree = Arcs { sentence, arcs: before.clone() };
        self.0.iter().for_each(|step| step(&mut tree));
        let arc = |node: usize| {
            (tree.arcs[node] != before[node]).then(|| tree.arcs[node].map(|(head, label)| (head as u32, label)))
        };
        sentence.changed(|word| Change { arc: arc(word + 1), ..Change::default() })
    }
}

impl Arcs<'_> {
    /// The children of a node with a relation, of any subtype.
    fn children(&self, node: usize, relation: &str) -> Vec<usize> {
        let is_one = |&child: &usize| {
            self.arcs[child].is_some_and(|(head, label)| head == node && label.split(':').next() == Some(relation))
        };
        (1..self.arcs.len()).filter(is_one).collect()
    }

    fn attach(&mut self, node: usize, head: usize) {
        self.arcs[node] = self.arcs[node].map(|(_, label)| (head, label));
    }

    /// Each word's children with a relation, before any change.
    fn families(&self, relation: &str) -> Vec<(usize, Vec<usize>)> {
        (1..self.arcs.len())
            .map(|node| (node, self.children(node, relation)))
            .filter(|(_, children)| !children.is_empty())
            .collect()
    }
}

/// The outermost `case` child takes its noun's head and relation, and the noun becomes its `pobj`. What stood
/// beyond the preposition now hangs from it, so that no arcs come to cross.
fn prepositions(tree: &mut Arcs) {
    for (noun, cases) in tree.families("case") {
        let preposition = cases.into_iter().max_by_key(|case| case.abs_diff(noun)).expect("a family has a child");
        let is_beyond = |node: usize| if preposition < noun { node < preposition } else { node > preposition };
        for node in (1..tree.arcs.len()).filter(|&node| is_beyond(node)) {
            if tree.arcs[node].is_some_and(|(head, _)| head == noun) {
                tree.attach(node, preposition);
            }
        }
        (tree.arcs[preposition], tree.arcs[noun]) = (tree.arcs[noun], Some((preposition, "pobj")));
    }
}

/// The last conjunction, or else the last comma, takes the first conjunct's head and relation, and governs every
/// conjunct and separator.
fn prague(tree: &mut Arcs) {
    for (first, _) in tree.families("conj") {
        let conjuncts = tree.children(first, "conj");
        let before = |relation| {
            conjuncts
                .iter()
                .flat_map(|&own| tree.children(own, relation).into_iter().filter(move |&child| child < own))
                .collect::<Vec<_>>()
        };
        let (conjunctions, mut commas) = (before("cc"), before("punct"));
        commas.retain(|&node| matches!(tree.sentence.get(node - 1, Column::Form), "," | ";"));
        let Some(&head) = conjunctions.last().or(commas.last()) else { continue };
        [conjuncts, conjunctions, commas].concat().into_iter().for_each(|node| tree.attach(node, head));
        (tree.arcs[head], tree.arcs[first]) = (tree.arcs[first], Some((head, "conj")));
    }
}

/// Each conjunct hangs from the one before it.
fn chain(tree: &mut Arcs) {
    for (_, conjuncts) in tree.families("conj") {
        conjuncts.windows(2).for_each(|two| tree.attach(two[1], two[0]));
    }
}
