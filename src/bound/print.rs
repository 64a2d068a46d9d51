//! A bound's figures as the command line's tables.

use std::fmt::{self, Formatter};

use serde_json::Value;

use super::report::{Bound, ROWS};
use crate::format::draw::printable;

/// How many of the costliest strings, and of the clashes, are printed.
const PRINTED: usize = 10;

impl fmt::Display for Bound {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let figures = &self.figures;
        let list = |key: &str| figures[key].as_array().map_or(&[][..], Vec::as_slice);
        writeln!(out, "{} sentences, {} gold spans\n", figures["sentences"], figures["gold_spans"])?;
        optima(figures, out)?;
        table(figures, out)?;
        costliest(list("costliest"), out)?;
        clashes(list("ungenerable"), out)
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

fn optima(figures: &Value, out: &mut Formatter) -> fmt::Result {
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
    Ok(())
}

fn table(figures: &Value, out: &mut Formatter) -> fmt::Result {
    writeln!(out, "\n{:<16} Precision  Recall      F1  With the root: P       R      F1", "")?;
    for (key, name) in ROWS {
        let row = |table: &str| ["precision", "recall", "f1"].map(|column| number(&figures[table][key][column]));
        let ([p, r, f], [root_p, root_r, root_f]) = (row("table"), row("table_with_root"));
        writeln!(out, "{name:<16}{p:>10.2}{r:>8.2}{f:>8.2}{root_p:>18.2}{root_r:>8.2}{root_f:>8.2}")?;
    }
    Ok(())
}

fn costliest(strings: &[Value], out: &mut Formatter) -> fmt::Result {
    if !strings.is_empty() {
        writeln!(out, "\nErrors  Constituent  Distituent  Chosen  String")?;
    }
    for item in strings.iter().take(PRINTED) {
        let [errors, hits, misses] = ["errors", "constituent", "distituent"].map(|key| number(&item[key]));
        let [left, string, right] =
            ["left", "string", "right"].map(|key| printable(item[key].as_str().unwrap_or_default()));
        let shown =
            if left.is_empty() && right.is_empty() { string.into() } else { format!("{left} [{string}] {right}") };
        let chosen = if item["chosen"] == true { "yes" } else { "no" };
        writeln!(out, "{errors:>6}{hits:>13}{misses:>12}{chosen:>8}  {}", shown.trim())?;
    }
    Ok(())
}

fn clashes(clashes: &[Value], out: &mut Formatter) -> fmt::Result {
    if !clashes.is_empty() {
        write!(out, "\nNo strict UNTS grammar generates this treebank. ")?;
        writeln!(out, "The figures exempt the {} sentences that clash, such as:", clashes.len())?;
    }
    for clash in clashes.iter().take(PRINTED) {
        let [sentence, other, within] = ["sentence", "crosses", "within"].map(|key| &clash[key]);
        writeln!(out, "sentence {sentence}, which crosses sentence {other} within sentence {within}")?;
    }
    Ok(())
}
