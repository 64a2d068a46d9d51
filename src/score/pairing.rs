//! Pairs up gold and test trees.

use super::brackets::Scorer;
use super::counts::Score;
use super::read::{File, FileTrees, Trees};
use super::rules::Rules;
use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::format::files::Source;
use crate::syntax::bracketing::Conventions;
use crate::syntax::outline::Outline;
use crate::syntax::spelling::paired;
use crate::syntax::tree::Tree;

/// Scores two files, folders or texts of bracketed trees.
pub fn score(gold: Source, test: Source, options: &Options) -> Result<Score> {
    let rules = Rules::new(options)?;
    score_in_pieces([gold, test], &rules, options).map_or_else(|| score_whole(gold, test, &rules, options), Ok)
}

/// Two files whose trees stand on the same lines need never be in memory. `None` for any others, and at any fault,
/// which it takes the whole files to explain.
fn score_in_pieces(sources: [Source; 2], rules: &Rules, options: &Options) -> Option<Score> {
    // A pipe has no size, and could not be read again.
    if rules.conventions.is_some() || sources.iter().any(|source| source.size().is_none()) {
        return None;
    }
    let [mut gold, mut test] = [sources[0].open_text(options).ok()?, sources[1].open_text(options).ok()?];
    let (mut pieces, mut scorer) = (sources.map(|source| [File::piece(source, options)]), Scorer::new(rules));
    while pieces[0][0].refill(&mut gold)? | pieces[1][0].refill(&mut test)? {
        let [wanted, found] = pieces.each_ref().map(|piece| FileTrees::new(piece, rules.evalb, options));
        compare(wanted, found, &mut scorer, |error| error).ok()?;
    }
    Some(scorer.finish()).filter(|score| score.all.sentences > 0)
}

fn score_whole(gold: Source, test: Source, rules: &Rules, options: &Options) -> Result<Score> {
    let (gold_files, test_files) = (File::all(gold, options)?, File::all(test, options)?);
    let [gold_trees, mut test_trees] =
        [&gold_files, &test_files].map(|files| FileTrees::new(files, rules.evalb, options));
    if gold_trees.clone().next_into(&mut Outline::default())?.is_none() {
        return Err(gold.blame(Error::input("there are no gold trees")));
    }
    if let [only] = &test_files[..] {
        test_trees.take_blank_lines_as_failures(only, &gold_trees)?;
    }
    let place = |error: Error| test.blame(Error { line: error.line.filter(|_| test_files.len() == 1), ..error });
    let mut scorer = Scorer::new(rules);
    compare(gold_trees, test_trees, &mut scorer, place).map(|()| scorer.finish())
}

/// Scores trees that are already in memory, as they stand.
pub fn score_trees<'a>(
    gold: impl Iterator<Item = &'a Tree>,
    test: impl Iterator<Item = &'a Tree>,
    options: &Options,
) -> Result<Score> {
    let (gold, test): (Vec<_>, Vec<_>) = (gold.collect(), test.collect());
    let rules = Rules::new(options)?;
    let mut scorer = Scorer::new(&rules);
    compare(gold.into_iter(), test.into_iter(), &mut scorer, |error| Error { line: None, ..error })
        .map(|()| scorer.finish())
}

/// `place` finishes an error about a test tree.
fn compare<'a, T: Trees<'a>>(gold: T, test: T, scorer: &mut Scorer, place: impl Fn(Error) -> Error) -> Result<()> {
    let conventions = scorer.rules.conventions.as_ref();
    let is_kept = |tree: &Outline| conventions.is_none_or(|own| own.apply(&tree.to_tree()).is_some());
    // The test trees may be for every gold tree, or only for those that the conventions keep.
    let is_for_all = conventions.is_none() || gold.count_if(|_| true)? == test.count_if(|_| true)?;
    let unequal = || -> Result<Option<String>> {
        let (expected, found) = (gold.count_if(|tree| is_for_all || is_kept(tree))?, test.count_if(|_| true)?);
        Ok((expected != found).then(|| format!("there are {found} test trees for {expected} gold trees")))
    };
    let (mut golds, mut tests, mut number) = (gold.clone(), test.clone(), 0);
    let [mut wanted, mut found] = [Outline::default(), Outline::default()];
    loop {
        let has_gold = golds.next_into(&mut wanted)?.is_some();
        let is_left_out = has_gold && !is_kept(&wanted);
        if is_left_out && !is_for_all {
            continue;
        }
        number += 1;
        let line = match (has_gold, tests.next_into(&mut found)?) {
            (true, Some(line)) => line,
            (false, None) => return Ok(()),
            _ => return Err(place(Error::input(unequal()?.unwrap_or_default()))),
        };
        let added = match conventions {
            _ if is_left_out => Ok(()),
            Some(conventions) => add_unlabelled(scorer, conventions, [&wanted, &found].map(Outline::to_tree)),
            None => scorer.add(&wanted, &found),
        };
        if let Err(error) = added {
            let hint = unequal()?.map(|counts| format!(" ({counts})")).unwrap_or_default();
            return Err(place(Error::input(format!("sentence {number}: {}{hint}", error.cause)).at_line(line)));
        }
    }
}

fn add_unlabelled(scorer: &mut Scorer, conventions: &Conventions, [gold, test]: [Tree; 2]) -> Result<()> {
    let [gold, test] = [&gold, &test].map(|tree| conventions.like(tree, &gold).to_tree());
    scorer.add(&Outline::of(&gold), &Outline::of(&test))
}

/// Fails, with the cause, unless two sentences have the same words.
pub(super) fn same_words<'a>(
    gold: impl ExactSizeIterator<Item = &'a str>,
    test: impl ExactSizeIterator<Item = &'a str>,
) -> Result<(), String> {
    let lengths = (gold.len(), test.len());
    if let Some((number, (a, b))) = (1..).zip(gold.zip(test)).find(|(_, (a, b))| a != b && paired(a) != paired(b)) {
        return Err(format!("word {number} is `{}`, but `{}` in the gold sentence", excerpt(b), excerpt(a)));
    }
    match lengths {
        (gold, test) if gold == test => Ok(()),
        (gold, test) => Err(format!("it has {test} words, but the gold sentence has {gold}")),
    }
}
