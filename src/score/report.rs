//! A score as JSON and as a table.

use std::fmt;

use serde_json::{Map, Value, json};

use super::counts::{BAND, Counts, Score, Tally, percent};

impl Tally {
    /// Each figure with its JSON key and its heading. Rates are over the sentences that were scored.
    fn figures(&self) -> [(&'static str, &'static str, Value); 15] {
        let scored = self.sentences - self.skipped - self.errors;
        [
            ("sentences", "Sentences", self.sentences.into()),
            ("failed", "Failed parses", self.failed.into()),
            ("skipped", "Left out: skipped", self.skipped.into()),
            ("errors", "Left out: words differ", self.errors.into()),
            ("precision", "Precision", self.labelled.precision().into()),
            ("recall", "Recall", self.labelled.recall().into()),
            ("f1", "F1", self.labelled.f1().into()),
            ("unlabelled_precision", "Unlabelled precision", self.unlabelled.precision().into()),
            ("unlabelled_recall", "Unlabelled recall", self.unlabelled.recall().into()),
            ("unlabelled_f1", "Unlabelled F1", self.unlabelled.f1().into()),
            ("exact_match", "Exact match", percent(self.exact, scored).into()),
            ("average_crossing", "Average crossing", (self.crossing as f64 / scored.max(1) as f64).into()),
            ("no_crossing", "No crossing", percent(self.no_crossing, scored).into()),
            ("two_or_less_crossing", "2 or less crossing", percent(self.two_or_less_crossing, scored).into()),
            ("tagging_accuracy", "Tagging accuracy", percent(self.right_tags, self.words).into()),
        ]
    }

    fn to_json(self) -> Value {
        let mut object = self.labelled.to_json();
        for (key, _, value) in self.figures() {
            object[key] = value;
        }
        object
    }
}

impl Counts {
    fn to_json(self) -> Value {
        json!({
            "precision": self.precision(), "recall": self.recall(), "f1": self.f1(),
            "gold": self.gold, "test": self.test, "matched": self.matched,
        })
    }

    fn write_row(&self, out: &mut fmt::Formatter, name: &str) -> fmt::Result {
        writeln!(
            out,
            "{name:<12}{:>8}{:>8}{:>11.2}{:>8.2}{:>8.2}",
            self.gold,
            self.test,
            self.precision(),
            self.recall(),
            self.f1()
        )
    }
}

fn band_name(band: usize) -> String {
    format!("{}-{}", band * BAND + 1, (band + 1) * BAND)
}

impl Score {
    /// Every figure, as one object. Scores are percentages, unrounded.
    pub fn to_json(&self) -> Value {
        let mut object = self.all.to_json();
        object["cutoff"] = self.cutoff.into();
        object["short"] = self.short.to_json();
        object["by_length"] = self
            .by_length
            .iter()
            .map(|(&band, tally)| (band_name(band), tally.to_json()))
            .collect::<Map<_, _>>()
            .into();
        object["by_label"] =
            self.by_label.iter().map(|(label, counts)| (label.clone(), counts.to_json())).collect::<Map<_, _>>().into();
        object
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{:<24}{:>10}{:>14}", "", "All", format!("<= {} words", self.cutoff))?;
        let show = |value: &Value| {
            value.as_u64().map_or_else(|| format!("{:.2}", value.as_f64().unwrap_or_default()), |n| n.to_string())
        };
        for ((_, heading, all), (_, _, short)) in self.all.figures().iter().zip(&self.short.figures()) {
            if all.as_u64() != Some(0) {
                writeln!(out, "{heading:<24}{:>10}{:>14}", show(all), show(short))?;
            }
        }
        let columns = "    Gold    Test  Precision  Recall      F1";
        writeln!(out, "\n{:<12}{columns}", "Words")?;
        for (&band, tally) in &self.by_length {
            tally.labelled.write_row(out, &band_name(band))?;
        }
        writeln!(out, "\n{:<12}{columns}", "Label")?;
        let mut labels: Vec<_> = self.by_label.iter().collect();
        labels.sort_by_key(|(_, counts)| std::cmp::Reverse(counts.gold));
        labels
            .into_iter()
            .try_for_each(|(label, counts)| counts.write_row(out, if label.is_empty() { "(none)" } else { label }))
    }
}
