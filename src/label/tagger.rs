//! A learner's model with its templates and names: from columns of text to a class for each word.

use std::cmp::Reverse;

use super::examples::{Class, Examples, Kept, Rows};
use super::numbers::Numbers;
use super::templates::Templates;
use super::{Job, Labeller, Learner, Names, Shape};
use crate::base::error::{Error, Result};
use crate::base::symbols::Symbols;
use crate::format::container::{Sections, Writer, impossible, require};
use crate::format::draw::printable;
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::Table;

pub const MOST_CLASSES: usize = 1000;

pub struct Tagger {
    learner: &'static Learner,
    features: String,
    templates: Templates,
    keys: Vec<u64>,
    numbers: Numbers,
    pub classes: Symbols,
    labeller: Box<dyn Labeller>,
    /// What it learned, if that is rules.
    pub rules: String,
}

/// The classes by falling frequency and then first occurrence, and the number of each word's.
fn numbered<'a>(names: impl Iterator<Item = &'a str>) -> Result<(Symbols, Vec<Class>)> {
    let mut seen = Symbols::default();
    let all: Vec<_> = names.map(|name| seen.intern(name)).collect();
    if seen.len() > MOST_CLASSES {
        return Err(Error::limit(format!(
            "there are {} different tags to learn, more than {MOST_CLASSES}",
            seen.len()
        )));
    }
    let (mut counts, mut order) = (vec![0; seen.len()], (0..seen.len() as u32).collect::<Vec<_>>());
    all.iter().for_each(|&class| counts[class as usize] += 1);
    order.sort_by_key(|&class| Reverse(counts[class as usize]));
    let (mut classes, mut numbers) = (Symbols::default(), vec![0; seen.len()]);
    order.into_iter().for_each(|class| numbers[class as usize] = classes.intern(seen.name(class)) as Class);
    Ok((classes, all.into_iter().map(|class| numbers[class as usize]).collect()))
}

impl Tagger {
    /// Learns from one or more sentences of equal width, and the class of each of their words in turn.
    pub fn train<'a>(
        learner: &'static Learner,
        features: &str,
        tables: &[&Table],
        classes: impl Iterator<Item = &'a str>,
        job: Job,
    ) -> Result<Self> {
        let (templates, (classes, gold)) = (Templates::parse(features, tables[0].width)?, numbered(classes)?);
        let examples = Examples::new(&templates, tables, gold, job)?;
        let mut kept = Kept::new(&examples);
        let labeller = (learner.train)(&examples, &mut kept, job)?;
        let class = |class: Class| printable(classes.name(class.into())).into_owned();
        let feature = |feature: u32| {
            let original = kept.originals[feature as usize];
            let word = examples.firsts[original as usize] / examples.width;
            let sentence = examples.sentences.partition_point(|own| own.end <= word);
            let start = examples.sentences[sentence].start;
            let earlier = |own: usize| class(examples.classes[start + own]);
            printable(&templates.describe(examples.template(original), tables[sentence], word - start, earlier))
                .into_owned()
        };
        let rules = labeller.rules(&Names { feature: &feature, class: &class });
        let keys: Vec<_> = kept.originals[1..].iter().map(|&original| examples.keys[original as usize]).collect();
        let features = features.split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(Self { learner, features, templates, numbers: Numbers::new(&keys), keys, classes, labeller, rules })
    }

    /// The class of each word of a sentence that is as wide as those it learned from.
    pub fn tag(&self, cpu: Cpu, table: &Table) -> Vec<&str> {
        if table.len() == 0 {
            return Vec::new();
        }
        let classes = self.labeller.label(cpu, &mut Rows::new(&self.templates, &self.numbers, table));
        classes.into_iter().map(|class| self.classes.name(class.into())).collect()
    }

    /// How likely these classes are for one or more words, or `None` if it has never seen one of them.
    pub fn log_probability(&self, cpu: Cpu, table: &Table, classes: &[&str]) -> Option<f64> {
        let classes =
            classes.iter().map(|class| Some(self.classes.get(class)? as Class)).collect::<Option<Vec<_>>>()?;
        Some(self.labeller.log_probability(cpu, &mut Rows::new(&self.templates, &self.numbers, table), &classes))
    }

    pub fn save(&self, file: &mut Writer) {
        file.line("learner", self.learner.name);
        file.line("templates", &self.features);
        file.numbers("keys", &self.keys);
        file.lines("classes", self.classes.iter());
        file.lines("rules", self.rules.lines());
        self.labeller.save(file);
    }

    /// Reads a tagger for sentences of `width` columns.
    pub fn load(file: &Sections, width: usize) -> Result<Self> {
        let learner = Learner::named(file.line("learner")?).ok_or_else(|| impossible("learner"))?;
        let features = file.line("templates")?.to_owned();
        let templates = Templates::parse(&features, width).map_err(|_| impossible("templates"))?;
        let (keys, classes) = (file.numbers("keys")?, file.symbols("classes")?);
        let is_word = |class: &str| !class.contains('\t');
        require((1..=MOST_CLASSES).contains(&classes.len()) && classes.iter().all(is_word), "classes")?;
        let rules = file.lines("rules")?.flat_map(|line| [line, "\n"]).collect();
        let shape = Shape { features: keys.len() + 1, classes: classes.len(), width: templates.all.len() };
        let labeller = (learner.load)(file, shape)?;
        Ok(Self { learner, features, templates, numbers: Numbers::new(&keys), keys, classes, labeller, rules })
    }
}
