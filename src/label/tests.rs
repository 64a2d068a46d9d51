//! The searches against a plain scan, and the rule learners against planted rules.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::examples::{Examples, Kept, UNKNOWN};
use super::memory::{Memory, Nearest};
use super::mvdm::Mvdm;
use super::overlap::Overlap;
use super::tagger::Tagger;
use super::templates::Templates;
use super::{Job, Learner};
use crate::base::options::Options;
use crate::base::threads::Watch;
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::Table;

const LETTERS: [&str; 12] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];

/// Rows of letters from the first `values`, of which the later ones are ever rarer if `skewed`.
fn random_table(rows: usize, width: usize, values: usize, skewed: bool, random: &mut Rng) -> Table<'static> {
    let mut letter =
        || if skewed { (random.u32(1..).trailing_zeros() as usize).min(values - 1) } else { random.usize(..values) };
    Table { width, fields: (0..rows * width).map(|_| LETTERS[letter()]).collect() }
}

#[test]
fn the_fast_searches_find_what_a_plain_scan_does() {
    let (mut random, options, watch) = (Rng::with_seed(1), Options::new(), Watch::default());
    let table = random_table(3000, 2, 12, true, &mut random);
    let class =
        |word| u16::from(table.get(word, 0) == "a") + u16::from(table.get(word, 1) == "b" || random.u8(..9) == 0);
    // `word` and `lower` have the same weight, so different rows tie.
    let templates = Templates::parse("word[-1..1] tag[0..1] lower[0]", 2).unwrap();
    let examples =
        Examples::new(&templates, &[&table], (0..3000).map(class).collect(), Job::new(&options, &watch)).unwrap();
    let memory = Memory::new(&examples, &mut Kept::new(&examples), |_| 0, Job::new(&options, &watch)).unwrap();
    let (overlap, mvdm, mut found) = (Overlap::new(&memory), Mvdm::new(&memory), Nearest::default());
    let stored: Vec<Vec<_>> = (0..3000).map(|row| memory.row(row).collect()).collect();
    let mut shares = vec![[0.0f64; 3]; memory.shape.features];
    (0..3000).for_each(|row| {
        stored[row].iter().for_each(|&own| shares[own as usize][usize::from(memory.classes[row])] += 1.0)
    });
    shares.iter_mut().for_each(|own| *own = own.map(|count| count / own.iter().sum::<f64>()));
    for (round, cpu) in (0..120).zip(Cpu::all().into_iter().cycle()) {
        let value = |column| if random.u8(..8) == 0 { UNKNOWN } else { stored[random.usize(..3000)][column] };
        let (query, k): (Vec<_>, _) = ((0..6).map(value).collect(), 1 + round % 5);
        let distances = |difference: &dyn Fn(u32, u32) -> f64| -> Vec<f64> {
            let own = |row: usize, column: usize| {
                difference(query[column], stored[row][column]) * f64::from(memory.weights[column])
            };
            (0..3000).map(|row| (0..6).map(|column| own(row, column)).sum()).collect()
        };
        let exact = distances(&|a, b| f64::from(a != b));
        let bound = *exact.iter().map(|&own| own as u64).collect::<BTreeSet<_>>().iter().nth(k - 1).unwrap() as f64;
        found.reset(k);
        overlap.search(cpu, &memory, &query, &mut Vec::new(), &mut found);
        assert_eq!(found.rows().collect::<BTreeSet<_>>(), (0..3000).filter(|&row| exact[row] <= bound).collect());

        let apart = |a: u32, b: u32| {
            (0..3).map(|class| (shares[a as usize][class] - shares[b as usize][class]).abs()).sum::<f64>()
        };
        let rounded = distances(&|a, b| if a == UNKNOWN { 1.0 } else { apart(a, b) / 2.0 });
        found.reset(k);
        mvdm.search(&memory, &query, &mut found);
        let (rows, bound) = (found.rows().collect::<BTreeSet<_>>(), f64::from(found.bound()));
        assert!(
            rows.len() >= k
                && (0..3000)
                    .all(|row| (rounded[row] - bound).abs() < 300.0 || rows.contains(&row) == (rounded[row] < bound))
        );
    }
}

#[test]
fn planted_rules_are_recovered() {
    let planted = |row: &[&str]| match row {
        ["a", "b", ..] => "X",
        ["c", _, "c", _] => "Y",
        _ => "Z",
    };
    let (mut random, watch) = (Rng::with_seed(1), Watch::default());
    let [train, test] = [4000, 1000].map(|rows| random_table(rows, 4, 3, false, &mut random));
    for (name, rule_set) in [("tree", "false"), ("tree", "true"), ("ilp", "false"), ("allis", "false")] {
        let options = Options::new().with("rule-set", rule_set).unwrap();
        let (learner, job) = (Learner::named(name).unwrap(), Job::new(&options, &watch));
        let tagger =
            Tagger::train(learner, "word[0] tag[0] more[0]", &[&train], train.rows().map(planted), job).unwrap();
        assert_eq!(tagger.tag(job.cpu, &test), test.rows().map(planted).collect::<Vec<_>>(), "{name}");
        let unusual = tagger.rules.lines().filter(|rule| rule.starts_with("if") && !rule.contains("then Z"));
        let found: BTreeSet<_> = unusual.map(|rule| rule.split(" (").next().unwrap()).collect();
        assert_eq!(
            found,
            ["if word[0]=a and tag[0]=b then X", "if word[0]=c and column3[0]=c then Y"].into(),
            "{name}"
        );
    }
}
