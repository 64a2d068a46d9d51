//! Trains several learners on the same sentences, and compares their accuracy and time.

use std::time::Instant;

use serde_json::json;

use super::finder::{each, hold_out};
use super::model::{Chunker, examples};
use super::recipe::Recipe;
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Values};
use crate::base::settings::{LEARNER, MEMBERS};
use crate::base::threads;
use crate::format::plot::{Axis, Plot, Series};
use crate::label::Job;
use crate::numeric::float_mode::pool_thread;
use crate::score::{Counts, Report, chunk_counts};
use crate::syntax::schemes;
use crate::syntax::treebank::Treebank;

struct Row<'a> {
    name: &'a str,
    counts: Counts,
    training: f64,
    speed: f64,
}

fn plot(rows: &[Row]) -> String {
    let points: Vec<_> = rows.iter().map(|row| [row.training.max(1e-3), row.counts.f1()]).collect();
    let ends = |values: Vec<f64>| {
        values.into_iter().fold((i32::MAX, i32::MIN), |(low, high), own| {
            (low.min(own.floor() as i32), high.max(own.floor() as i32 + 1))
        })
    };
    let (fastest, slowest) = ends(points.iter().map(|point| point[0].log10()).collect());
    let (worst, best) = ends(points.iter().map(|point| point[1] / 5.0).collect());
    let axes = [
        Axis {
            title: "Seconds to train",
            ticks: (fastest..=slowest).map(|power| 10f64.powi(power)).collect(),
            logarithmic: true,
        },
        Axis { title: "F1", ticks: (worst..=best).map(|step| f64::from(5 * step)).collect(), logarithmic: false },
    ];
    Plot {
        axes,
        series: rows.iter().zip(points).map(|(row, point)| Series { name: row.name, points: vec![point] }).collect(),
    }
    .to_svg()
}

fn report(rows: &[Row]) -> Report {
    let mut text =
        format!("{:<16}{:>10}{:>8}{:>8}{:>11}{:>11}\n", "Method", "Precision", "Recall", "F1", "Training s", "Words/s");
    let mut figures = json!({});
    for Row { name, counts, training, speed } in rows {
        let (precision, recall, f1) = (counts.precision(), counts.recall(), counts.f1());
        text += &format!("{name:<16}{precision:>10.2}{recall:>8.2}{f1:>8.2}{training:>11.2}{speed:>11.0}\n");
        figures[name] = json!({ "precision": precision, "recall": recall, "f1": f1, "seconds": training, "words_per_second": speed });
    }
    Report::new(figures, text, Vec::new())
}

impl Chunker {
    /// The figures of the learners that the `members` option names, by default all, and an SVG plot of their accuracy
    /// against their training time. Without `test`, the last tenth of `train` is held out.
    pub fn compare(train: &Treebank, test: Option<&Treebank>, options: &Options) -> Result<(Report, String)> {
        let Values::Choice([all @ .., _combination]) = LEARNER.values else { unreachable!("`method` is a choice") };
        let names = options.text(&MEMBERS).map_or(all.to_vec(), |list| list.split(',').map(str::trim).collect());
        let recipes = names.iter().map(|name| Recipe::named(name, options)).collect::<Result<Vec<_>>>()?;
        let sentences = (train.to_chunks(options)?, test.map(|test| test.to_chunks(options)).transpose()?);
        let first = examples(&sentences.0).map_err(|error| train.blame(error))?.0;
        let second = test
            .zip(sentences.1.as_ref())
            .map(|(test, own)| examples(own).map_err(|error| test.blame(error)))
            .transpose()?;
        let (learned, judged) = second.as_ref().map_or_else(|| hold_out(&first), |second| (&first, &second.0));
        if learned[0].words.width != judged[0].words.width {
            return Err(Error::input("the training and test sentences have different numbers of columns"));
        }
        let nested = learned.iter().any(|example| schemes::nest(&example.chunks));
        let rows = threads::run(threads::count(options), options, pool_thread, |watch| {
            let job = Job::new(options, watch).each_of(names.len());
            let run = |recipe: &Recipe| {
                let started = Instant::now();
                let finder = recipe.train(learned, nested, job.part(0.9))?;
                let training = started.elapsed().as_secs_f64();
                let found = each(judged, job.part(0.1), |example| finder.find(job.cpu, &example.words))?;
                let words: usize = judged.iter().map(|example| example.words.len()).sum();
                let speed = words as f64 / (started.elapsed().as_secs_f64() - training).max(1e-9);
                let counts = chunk_counts(judged.iter().zip(&found).map(|(gold, own)| (&gold.chunks[..], &own[..])));
                Ok((counts, training, speed))
            };
            recipes.iter().map(run).collect::<Result<Vec<_>>>()
        })?;
        let rows: Vec<_> = names
            .iter()
            .zip(rows)
            .map(|(name, (counts, training, speed))| Row { name, counts, training, speed })
            .collect();
        Ok((report(&rows), plot(&rows)))
    }
}
