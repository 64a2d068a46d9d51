//! What a bound says: its figures, the paper's table, the chosen strings and the trees that they make.

use serde_json::{Value, json};

use super::class::{Clash, Problem};
use super::optima::{Branching, Gold, Optima, Set};
use super::strings::{Occurrence, Substring};
use crate::score::Counts;
use crate::syntax::bracketing::Bracketing;
use crate::syntax::treebank::Treebank;

/// How many of the costliest strings are given.
const COSTLIEST: usize = 50;
/// The rows of the table: their keys in JSON, and their names in print.
pub const ROWS: [(&str, &str); 7] = [
    ("right_branching", "Right-branching"),
    ("left_branching", "Left-branching"),
    ("best_w", "BestW"),
    ("ubound_f1", "UBoundF1"),
    ("best_r", "BestR"),
    ("ubound_f1_prime", "UBoundF1'"),
    ("best_f1", "Best F1"),
];

/// The best that a class of UNTS grammars can score on a treebank. It displays as the command line's tables.
#[derive(Clone, Debug)]
pub struct Bound {
    /// Every figure, as a JSON object.
    pub figures: Value,
    /// The strings of the best F1, commonest first. Each line has, between tabs, the string, its hits, its misses,
    /// and its left and right contexts if the class has any.
    pub strings: String,
    /// The sentences as those strings bracket them.
    pub treebank: Treebank,
}

impl Bound {
    /// `numbers` has each sentence's place in its treebank.
    pub(super) fn new(sentences: &[Bracketing], numbers: &[usize], problem: &Problem, optima: &Optima) -> Self {
        let Optima { w, f1: [plain, with_root], hits } = optima;
        let golds = Gold::without_and_with_root(sentences);
        let (best, most_w) = ([golds[0].f1(&plain.set), golds[1].f1(&with_root.set)], w.set.w());
        let clash = |clash: &Clash| {
            let [sentence, other, within] = [clash.sentence, clash.other, clash.within].map(|index| numbers[index]);
            json!({ "sentence": sentence, "crosses": other, "within": within })
        };
        let figures = json!({
            "sentences": sentences.len(),
            "gold_spans": golds[0].spans,
            "best_f1": best[0],
            "upper_f1": plain.upper,
            "best_f1_with_root": best[1],
            "upper_f1_with_root": with_root.upper,
            "f1_proven": best == [plain.upper, with_root.upper],
            "max_w": most_w,
            "upper_w": w.upper,
            "w_proven": most_w == w.upper,
            "max_hits": hits.set.hits,
            "upper_hits": hits.upper,
            "hits_proven": hits.set.hits == hits.upper,
            "table": table(sentences, optima, golds[0], &plain.set),
            "table_with_root": table(sentences, optima, golds[1], &with_root.set),
            "costliest": costliest(problem, &plain.set),
            "ungenerable": problem.clashes.iter().map(clash).collect::<Value>(),
        });
        let entry = |(sentence, occurrences): (&Bracketing, &Vec<_>)| {
            let chosen = occurrences.iter().filter(|one: &&Occurrence| plain.set.chosen[one.string as usize]);
            Bracketing { tagged: sentence.tagged.clone(), spans: chosen.map(|one| one.span).collect() }.to_tree()
        };
        let treebank = sentences.iter().zip(&problem.strings.occurrences).map(entry).collect();
        Self { figures, strings: listed(problem, &plain.set), treebank }
    }
}

fn table(sentences: &[Bracketing], Optima { w, hits, .. }: &Optima, gold: Gold, best: &Set) -> Value {
    let of = |set: &Set| gold.counts(set.hits, set.misses);
    let rows = [
        gold.baseline(sentences, Branching::Right),
        gold.baseline(sentences, Branching::Left),
        of(&w.set),
        gold.bound(w.upper, gold.spans),
        of(&hits.set),
        gold.bound(w.upper, hits.upper),
        of(best),
    ];
    let row = |counts: Counts| json!({ "precision": counts.precision(), "recall": counts.recall(), "f1": counts.f1() });
    ROWS.iter().zip(rows).map(|((key, _), counts)| (*key, row(counts))).collect()
}

/// A chosen string costs its misses, and any other its hits.
fn costliest(problem: &Problem, set: &Set) -> Value {
    let strings = &problem.strings.all;
    let errors = |number: usize| if set.chosen[number] { strings[number].misses } else { strings[number].hits };
    let mut costly: Vec<_> = (0..strings.len()).filter(|&number| errors(number) > 0).collect();
    costly.sort_by_key(|&number| -errors(number));
    let object = |number: usize| {
        let [left, string, right] = problem.strings.spell(number as u32);
        json!({
            "string": string,
            "left": left,
            "right": right,
            "chosen": set.chosen[number],
            "constituent": strings[number].hits,
            "distituent": strings[number].misses,
            "errors": errors(number),
        })
    };
    costly.into_iter().take(COSTLIEST).map(object).collect()
}

fn listed(problem: &Problem, set: &Set) -> String {
    let mut chosen: Vec<_> =
        (0..).zip(&problem.strings.all).filter(|&(number, _)| set.chosen[number as usize]).collect();
    chosen.sort_by_key(|(_, string)| -string.hits);
    let line = |(number, own): (u32, &Substring)| {
        let [left, string, right] = problem.strings.spell(number);
        let contexts = if problem.strings.context == [0, 0] { String::new() } else { format!("\t{left}\t{right}") };
        format!("{string}\t{}\t{}{contexts}\n", own.hits, own.misses)
    };
    chosen.into_iter().map(line).collect()
}
