//! What a bound says: its figures, the paper's table, the chosen strings and the trees that they make.

use std::fmt;

use serde_json::{Value, json};

use super::class::{Clash, Problem};
use super::optima::{Gold, Set};
use super::run::{Optima, branching, golds};
use super::strings::{Occurrence, Substring};
use crate::format::draw::printable;
use crate::score::Counts;
use crate::syntax::bracketing::Bracketing;
use crate::syntax::treebank::Treebank;

/// How many of the costliest strings are given, and how many of those and of the clashes are printed.
const COSTLIEST: usize = 50;
const PRINTED: usize = 10;
/// The rows of the table: their keys in JSON, and their names in print.
const ROWS: [(&str, &str); 7] = [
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
        let (Optima { w, f1: [plain, with_root], hits }, golds) = (optima, golds(sentences));
        let (best, most_w) = ([golds[0].f1(&plain.set), golds[1].f1(&with_root.set)], w.set.hits - w.set.misses);
        let clash = |clash: &Clash| json!({ "sentence": numbers[clash.sentence], "crosses": numbers[clash.other], "within": numbers[clash.within] });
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
    let [right, left] =
        [true, false].map(|side| branching(sentences, side)).map(|[hits, misses]| gold.counts(hits, misses));
    let of = |set: &Set| gold.counts(set.hits, set.misses);
    let rows = [
        right,
        left,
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
    let all = (0..).zip(&problem.strings.all).zip(&set.chosen);
    let mut costs: Vec<_> = all
        .map(|((number, string), &chosen)| (if chosen { string.misses } else { string.hits }, number, string, chosen))
        .collect();
    costs.sort_by_key(|&(errors, ..)| -errors);
    let object = |(errors, number, own, chosen): (i64, u32, &Substring, bool)| {
        let [left, string, right] = problem.strings.spell(number);
        json!({ "string": string, "left": left, "right": right, "chosen": chosen, "constituent": own.hits, "distituent": own.misses, "errors": errors })
    };
    costs.into_iter().take_while(|&(errors, ..)| errors > 0).take(COSTLIEST).map(object).collect()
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

impl fmt::Display for Bound {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (figures, number) = (&self.figures, |value: &Value| value.as_f64().unwrap_or(f64::NAN));
        writeln!(out, "{} sentences, {} gold spans\n", figures["sentences"], figures["gold_spans"])?;
        let measures = [
            ("Best F1", "best_f1", "upper_f1", 4),
            ("With the root", "best_f1_with_root", "upper_f1_with_root", 4),
            ("Most W", "max_w", "upper_w", 0),
            ("Most hits", "max_hits", "upper_hits", 0),
        ];
        for (name, found, upper, digits) in measures {
            let (found, upper) = (number(&figures[found]), number(&figures[upper]));
            let verdict =
                if found == upper { "proven".to_owned() } else { format!("not proven; at most {upper:.digits$}") };
            writeln!(out, "{name:<16}{found:>10.digits$}  {verdict}")?;
        }
        writeln!(
            out,
            "\n{:<16}{:>10}{:>8}{:>8}{:>18}{:>8}{:>8}",
            "", "Precision", "Recall", "F1", "With the root: P", "R", "F1"
        )?;
        for (key, name) in ROWS {
            let [[p, r, f], [root_p, root_r, root_f]] = ["table", "table_with_root"]
                .map(|table| ["precision", "recall", "f1"].map(|column| number(&figures[table][key][column])));
            writeln!(out, "{name:<16}{p:>10.2}{r:>8.2}{f:>8.2}{root_p:>18.2}{root_r:>8.2}{root_f:>8.2}")?;
        }
        let items = |key: &str| figures[key].as_array().map_or(&[][..], Vec::as_slice);
        for (rank, item) in items("costliest").iter().take(PRINTED).enumerate() {
            if rank == 0 {
                writeln!(out, "\nErrors  Constituent  Distituent  Chosen  String")?;
            }
            let [errors, hits, misses] = ["errors", "constituent", "distituent"].map(|key| number(&item[key]));
            let [left, string, right] =
                ["left", "string", "right"].map(|key| printable(item[key].as_str().unwrap_or_default()));
            let shown = if left.is_empty() && right.is_empty() { string } else { format!("{left} [{string}] {right}") };
            writeln!(
                out,
                "{errors:>6}{hits:>13}{misses:>12}{:>8}  {}",
                if item["chosen"] == true { "yes" } else { "no" },
                shown.trim()
            )?;
        }
        for (rank, clash) in items("ungenerable").iter().take(PRINTED).enumerate() {
            if rank == 0 {
                let count = items("ungenerable").len();
                writeln!(
                    out,
                    "\nNo strict UNTS grammar generates this treebank. The figures exempt the {count} sentences that clash, such as:"
                )?;
            }
            writeln!(
                out,
                "sentence {}, which crosses sentence {} within sentence {}",
                clash["sentence"], clash["crosses"], clash["within"]
            )?;
        }
        Ok(())
    }
}
