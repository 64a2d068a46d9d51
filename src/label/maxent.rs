//! Maximum entropy: P(class | features) ∝ exp Σ weights, where the features hold earlier classes, searched from left
//! to right with a beam.

use fastrand::Rng;

use super::examples::{Class, Examples, Kept, Rows};
use super::templates::HISTORY;
use super::weights::{Packed, Weights};
use super::{Job, Labeller, Learner, Shape};
use crate::base::error::Result;
use crate::base::settings::{EPOCHS, SEED};
use crate::format::container::{Sections, Writer};
use crate::numeric::simd::Cpu;
use crate::syntax::schemes::Scheme;

/// After Koeling (2000).
pub const MAXENT: Learner = Learner {
    name: "maxent",
    features: "word[-1..1] tag[-3..2] class[-3..-1] tag[-2..1]&tag[-1..2] tag[-1..1]&class[-1] \
               tag[-1..0]&tag[0..1]&class[-1] word[0]&class[-1] more[-1..1]",
    second_pass: "",
    scheme: Scheme::Iob2,
    train,
    load,
};

/// After Osborne (2000), who gave a part-of-speech tagger tokens that join a word to three tags. Such a tagger sees
/// the tokens within two words, the affixes of its own token, and two earlier classes.
pub const MAXENT_TAGGER: Learner = Learner {
    name: "maxent-tagger",
    features: "word[-2..2]&tag[-2..2]&tag[-1..3]&tag[0..4] tag[0] tag[0]&tag[1] tag[0]&tag[1]&tag[2] \
               word[0] suffix1[0] suffix2[0] suffix3[0] suffix4[0] class[-1] class[-2]&class[-1] more[0]",
    second_pass: "last[-2..2]&tag[-2..2] last[0]&last[1] last[-1..1]&word[-1..1]",
    ..MAXENT
};

const BEAM: usize = 5;
/// A sequence that is this much less likely than the best leaves the beam, in nats.
const MARGIN: f32 = 5.0;
const USUAL_EPOCHS: usize = 8;
const DROPOUT: f32 = 0.125;
const RATE: f32 = 0.5;

struct Maxent {
    weights: Packed,
    classes: usize,
}

fn train(examples: &Examples, kept: &mut Kept, job: Job) -> Result<Box<dyn Labeller>> {
    let (mut weights, epochs) = (Weights::new(examples)?, job.options.chosen(&EPOCHS).unwrap_or(USUAL_EPOCHS));
    let (mut random, mut order) = (Rng::with_seed(job.options.get(&SEED)), examples.sentences.clone());
    let (mut rows, mut scores) = (Vec::new(), vec![0.0; weights.columns]);
    for epoch in 0..epochs {
        random.shuffle(&mut order);
        for words in &order {
            for word in words.clone() {
                weights.choose(examples.row(word), DROPOUT, &mut random, &mut rows);
                weights.sum(job.cpu, &rows, &mut scores);
                job.cpu.cross_entropy_error(&mut scores, examples.class_count, examples.classes[word].into(), 1.0);
                weights.step(job.cpu, &rows, &scores, RATE * (1.0 - epoch as f32 / epochs as f32));
            }
            job.each_of(epochs * order.len()).done()?;
        }
    }
    Ok(Box::new(Maxent { weights: weights.finish(1.0 - DROPOUT, kept), classes: examples.class_count }))
}

fn load(file: &Sections, shape: Shape) -> Result<Box<dyn Labeller>> {
    Ok(Box::new(Maxent { weights: Packed::load(file, shape)?, classes: shape.classes }))
}

/// The end of a sequence of classes.
#[derive(Clone, Copy, Default)]
struct Step {
    score: f32,
    recent: [Class; HISTORY],
    previous: usize,
}

impl Labeller for Maxent {
    fn label(&self, cpu: Cpu, rows: &mut Rows) -> Vec<Class> {
        let (mut steps, mut beam, mut scores) = (vec![Step::default()], 0..1, vec![0.0; self.weights.columns]);
        for word in 0..rows.len() {
            let mut top = f32::MIN;
            for previous in beam.clone() {
                let Step { score, recent, .. } = steps[previous];
                self.weights.sum(cpu, rows.row(word, &recent[HISTORY.saturating_sub(word)..]), &mut scores);
                cpu.log_softmax(&mut scores, self.classes);
                for (class, own) in (0..).zip(&scores[..self.classes]) {
                    top = top.max(score + own);
                    if score + own >= top - MARGIN {
                        let recent = std::array::from_fn(|place| recent.get(place + 1).copied().unwrap_or(class));
                        steps.push(Step { score: score + own, recent, previous });
                    }
                }
            }
            steps[beam.end..].sort_by(|a, b| b.score.total_cmp(&a.score));
            let count = steps[beam.end..].iter().take(BEAM).filter(|step| step.score >= top - MARGIN).count();
            beam = beam.end..beam.end + count;
            steps.truncate(beam.end);
        }
        let path = std::iter::successors(Some(steps[beam.start]), |step| Some(steps[step.previous]));
        let mut classes: Vec<_> = path.take(rows.len()).map(|step| step.recent[HISTORY - 1]).collect();
        classes.reverse();
        classes
    }

    fn save(&self, file: &mut Writer) {
        self.weights.save(file);
    }
}
