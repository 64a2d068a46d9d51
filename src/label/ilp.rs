//! Inductive logic programming by covering, after Progol (Muggleton 1995). An example that no clause covers yet gives
//! the most specific clause: every literal that is true of it. The best of that clause's generalisations, by positives
//! less negatives less length, joins the theory.

use super::examples::{Class, Examples, Kept};
use super::rules::{Postings, Rule, Rules, confidence};
use super::{Job, Labeller, Learner};
use crate::base::error::Result;
use crate::syntax::schemes::Scheme;

pub const ILP: Learner = Learner {
    name: "ilp",
    features: "tag[0] tag[-2..2] lower[-1..1] class[-1] more[0]",
    second_pass: "",
    scheme: Scheme::Iob2,
    train,
    load: Rules::load,
};

const MOST_LITERALS: usize = 4;
/// The most negatives that a clause may cover for each new positive.
const NOISE: f64 = 0.05;
/// The most clauses that are tried for one example.
const MOST_NODES: usize = 2000;

struct Search<'a> {
    examples: &'a Examples,
    postings: &'a Postings,
    class: Class,
    /// The most specific clause, the rarest literal first.
    literals: Vec<u32>,
    /// The best clause so far with its new positives, and its score.
    best: Option<(Vec<u32>, Vec<u32>)>,
    score: usize,
    nodes: usize,
}

impl Search<'_> {
    /// Tries `clause`, which covers these new `positives`, and what it becomes with literals from `next` on.
    fn visit(&mut self, clause: &mut Vec<u32>, positives: Vec<u32>, next: usize) {
        // Further literals only lose positives, so this bounds them too.
        let Some(room) = positives.len().checked_sub(clause.len() + self.score + 1) else { return };
        self.nodes += 1;
        let examples = self.examples;
        let allowed = room.min((positives.len() as f64 * NOISE) as usize);
        let negatives = self.postings.meeting(examples, clause).filter(|&word| examples.class(word) != self.class);
        let negatives = negatives.take(allowed + 1).count();
        if negatives <= allowed {
            self.score = positives.len() - negatives - clause.len();
            self.best = Some((clause.clone(), positives.clone()));
        }
        for place in next..self.literals.len() {
            if negatives > 0 && clause.len() < MOST_LITERALS && self.nodes < MOST_NODES {
                let (literal, template) = (self.literals[place], examples.template(self.literals[place]));
                let fewer = positives.iter().copied().filter(|&word| examples.feature(word, template) == literal);
                clause.push(literal);
                self.visit(clause, fewer.collect(), place + 1);
                clause.pop();
            }
        }
    }
}

fn train(examples: &Examples, kept: &mut Kept, job: Job) -> Result<Box<dyn Labeller>> {
    let (postings, mut is_covered, mut rules) = (Postings::new(examples), vec![false; examples.len()], Vec::new());
    for seed in 0..examples.len() {
        job.each_of(examples.len()).done()?;
        if is_covered[seed] {
            continue;
        }
        let (class, mut literals) = (examples.classes[seed], examples.row(seed).to_vec());
        literals.sort_by_key(|&feature| examples.counts[feature as usize]);
        let mut search = Search { examples, postings: &postings, class, literals, best: None, score: 0, nodes: 0 };
        for first in 0..examples.width {
            let mut clause = vec![search.literals[first]];
            let is_new = |&word: &u32| examples.class(word) == class && !is_covered[word as usize];
            let positives = postings.meeting(examples, &clause).filter(is_new).collect();
            search.visit(&mut clause, positives, first + 1);
        }
        if let Some((clause, positives)) = search.best {
            positives.into_iter().for_each(|word| is_covered[word as usize] = true);
            let words: Vec<_> = postings.meeting(examples, &clause).collect();
            rules.push(Rule::over(examples, clause, &words));
        }
    }
    // Clauses for different classes can overlap. The more reliable one decides.
    rules.sort_by(|a, b| confidence(b.right, b.covered).total_cmp(&confidence(a.right, a.covered)));
    // What no clause covers goes by its first template alone.
    let mut left: Vec<_> = examples.words().filter(|&word| !is_covered[word as usize]).collect();
    rules.extend(examples.branches(&mut left, 0).map(|(feature, same)| Rule::over(examples, vec![feature], same)));
    Ok(Rules::finish(rules, false, examples, kept))
}
