//! Trains several learners on the same sentences, and compares their accuracy and time.

use std::ops::RangeInclusive;
use std::time::Instant;

use serde_json::json;

use super::finder::{Example, any_nest, each, score, word_count};
use super::model::{Chunker, examples};
use super::recipe::Recipe;
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Values};
use crate::base::settings::{LEARNER, MEMBERS};
use crate::base::threads;
use crate::format::plot::{Axis, Plot, Series};
use crate::label::Job;
use crate::label::folds::hold_out;
use crate::numeric::float_mode::pool_thread;
use crate::score::{Counts, Report};
use crate::syntax::treebank::Treebank;

/// How one learner did.
struct Row<'a> {
    name: &'a str,
    counts: Counts,
    /// In seconds.
    training: f64,
    /// In words a second.
    speed: f64,
}

fn measure<'a>(name: &'a str, recipe: &Recipe, learned: &[Example], judged: &[Example], job: Job) -> Result<Row<'a>> {
    let (nested, started) = (any_nest(learned), Instant::now());
    let finder = recipe.train(learned, nested, job.part(0.9))?;
    let training = started.elapsed().as_secs_f64();
    let found = each(judged, job.part(0.1), |example| finder.find(job.cpu, &example.words))?;
    let speed = word_count(judged) as f64 / (started.elapsed().as_secs_f64() - training).max(1e-9);
    Ok(Row { name, counts: score(judged, &found), training, speed })
}

/// The whole numbers from just below these values to just above them.
fn around(values: impl Iterator<Item = f64>) -> RangeInclusive<i32> {
    let floors = values.map(|value| value.floor() as i32);
    let (low, high) = floors.fold((i32::MAX, i32::MIN), |(low, high), floor| (low.min(floor), high.max(floor + 1)));
    low..=high
}

fn plot(rows: &[Row]) -> String {
    let points: Vec<_> = rows.iter().map(|row| [row.training.max(1e-3), row.counts.f1()]).collect();
    let seconds = around(points.iter().map(|[seconds, _]| seconds.log10())).map(|power| 10f64.powi(power));
    let f1 = around(points.iter().map(|[_, f1]| f1 / 5.0)).map(|step| f64::from(5 * step));
    let axes = [
        Axis { title: "Seconds to train", ticks: seconds.collect(), logarithmic: true },
        Axis { title: "F1", ticks: f1.collect(), logarithmic: false },
    ];
    let series = rows.iter().zip(points).map(|(row, point)| Series { name: row.name, points: vec![point] }).collect();
    Plot { axes, series }.to_svg()
}

fn report(rows: &[Row]) -> Report {
    let mut text =
        format!("{:<16}{:>10}{:>8}{:>8}{:>11}{:>11}\n", "Method", "Precision", "Recall", "F1", "Training s", "Words/s");
    let mut figures = json!({});
    for Row { name, counts, training, speed } in rows {
        let (precision, recall, f1) = (counts.precision(), counts.recall(), counts.f1());
        text += &format!("{name:<16}{precision:>10.2}{recall:>8.2}{f1:>8.2}{training:>11.2}{speed:>11.0}\n");
        figures[name] = json!({
            "precision": precision, "recall": recall, "f1": f1, "seconds": training, "words_per_second": speed
        });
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
        let training = train.to_chunks(options)?;
        let testing = test.map(|test| test.to_chunks(options)).transpose()?.unwrap_or_default();
        let (training, _) = examples(&training).map_err(|error| train.blame(error))?;
        let testing = test.map(|test| examples(&testing).map_err(|error| test.blame(error))).transpose()?;
        let (learned, judged) = match &testing {
            Some((testing, _)) => (&training[..], &testing[..]),
            None => hold_out(&training),
        };
        if learned[0].words.width != judged[0].words.width {
            return Err(Error::input("the training and test sentences have different numbers of columns"));
        }
        let rows: Vec<_> = threads::run(threads::count(options), options, pool_thread, |watch| {
            let job = Job::new(options, watch).each_of(names.len());
            names.iter().zip(&recipes).map(|(name, recipe)| measure(name, recipe, learned, judged, job)).collect()
        })?;
        Ok((report(&rows), plot(&rows)))
    }
}
