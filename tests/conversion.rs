//! Between phrases and dependencies; training on both; the reranker.

mod common;

use std::sync::Arc;

use common::{load, options, read};
use treewright::{Attachments, Grammar, Options, Parser, Sentence, Source, Tree, Treebank, score_trees};

fn written(treebank: &Treebank, pairs: &[(&str, &str)]) -> String {
    let mut text = Vec::new();
    treebank.write(&mut text, &options(pairs)).unwrap();
    String::from_utf8(text).unwrap()
}

fn few() -> Treebank {
    load("examples/village.mrg").entries()[..20].iter().cloned().collect()
}

fn f1<'a>(trees: impl ExactSizeIterator<Item = &'a Tree>) -> f64 {
    let (gold, trees) = (load("examples/village-dev.mrg"), trees.cloned().collect::<Vec<_>>());
    score_trees(gold.trees(), trees.iter(), &Options::new()).unwrap().all.labelled.f1()
}

/// The k best trees of each dev sentence.
fn parses(grammar: Grammar, pairs: &[(&str, &str)]) -> Vec<Vec<Tree>> {
    let mut parser = Parser::new(Arc::new(grammar), &options(pairs)).unwrap();
    let one = |tree: &Tree| {
        let mut sentence = Sentence::from_words(tree.words()).unwrap();
        if pairs.contains(&("input", "tagged")) {
            tree.tagged().enumerate().for_each(|(word, (tag, _))| sentence.allow_tag(word, tag, 1.0).unwrap());
        }
        parser.parse(&sentence).unwrap().candidates.into_iter().map(|own| own.tree).collect()
    };
    load("examples/village-dev.mrg").trees().map(one).collect()
}

fn random_tree(random: &mut fastrand::Rng, depth: usize) -> String {
    let label = ["S", "NP", "VP", "PP", "NN", "VBD", ",", "CC", "new"][random.usize(..9)];
    let below = || (0..random.usize(1..5)).map(|_| random_tree(random, depth - 1)).collect();
    format!("({label} {})", Some(below).filter(|_| depth > 0).map_or("word".to_owned(), |mut below| below()))
}

/// The reader refuses heads that are out of range or form a cycle.
#[test]
fn any_tree_gives_dependencies_with_one_root() {
    let mut random = fastrand::Rng::with_seed(1);
    let trees = read(&(0..300).map(|index| random_tree(&mut random, 1 + index % 4)).collect::<String>());
    let arcs = read(&written(&trees, &[("to", "conllu")]));
    assert_eq!(arcs.dependencies().count(), 300);
    for (tree, sentence) in trees.trees().zip(arcs.dependencies()) {
        assert_eq!(sentence.heads().iter().flatten().count(), tree.len());
        assert_eq!(sentence.heads().iter().filter(|&&head| head == Some(0)).count(), 1);
    }
}

#[test]
fn a_learned_table_gives_heads_and_relations_for_new_trees() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, load("examples/village.mrg").learn_heads(&load("examples/village.conllu")).unwrap()).unwrap();
    let found = read(&written(
        &load("examples/village-dev.mrg"),
        &[("to", "conllu"), ("heads", file.path().to_str().unwrap())],
    ));
    let gold = load("examples/village-dev.conllu");
    let score =
        Attachments::of(&gold.dependencies().collect::<Vec<_>>(), &found.dependencies().collect::<Vec<_>>()).unwrap();
    assert!(score.uas() > 97.0 && score.las() > 90.0, "{score}");
}

#[test]
fn a_table_may_have_any_line_ends_but_not_be_empty() {
    let (file, trees) = (tempfile::NamedTempFile::new().unwrap(), read("(S (N owls) (V hunt))"));
    let pairs = [("to", "conllu"), ("heads", file.path().to_str().unwrap())];
    for end in ["\n", "\r\n", "\r"] {
        std::fs::write(&file, format!("# Verbs{end}S left V{end}")).unwrap();
        assert_eq!(read(&written(&trees, &pairs)).dependencies().next().unwrap().heads(), [Some(2), Some(0)]);
    }
    std::fs::write(&file, "# Nothing\n").unwrap();
    assert!(trees.write(&mut Vec::new(), &options(&pairs)).unwrap_err().cause.contains("empty"));
}

#[test]
fn tokens_must_pair_up_but_for_quotes_and_stray_spaces() {
    let arcs = read("1 a _ N _ _ 0 root _ _\n\n1 \" _ N _ _ 2 dep _ _\n2 b _ N _ _ 0 root _ _\n");
    assert!(read("(S (N a)) (S (N ``) (N b\u{2009}))").learn_heads(&arcs).is_ok());
    for trees in ["(S (N a)) (S (N ``) (N c))", "(S (N a)) (S (N ``))", "(S (N a))"] {
        assert!(read(trees).learn_heads(&arcs).unwrap_err().cause.contains("sentence 2 "), "{trees}");
    }
}

#[test]
fn the_choice_from_a_list_follows_the_interpolation_weight() {
    let grammar =
        Grammar::train(&load("examples/village.mrg"), None, &options(&[("method", "plain"), ("epochs", "1")])).unwrap();
    let arcs = read(&written(&load("examples/village-dev.mrg"), &[("to", "conllu")]));
    let chosen = |weight| {
        grammar
            .convert(&arcs, &options(&[("conversion", "kbest"), ("kbest", "20"), ("interpolation", weight)]))
            .unwrap()
    };
    let (by_heads, by_parser) = (chosen("0"), chosen("1"));
    assert!(by_heads.trees().ne(by_parser.trees()));
    for (index, (list, gold)) in
        parses(grammar, &[("input", "tagged"), ("kbest", "20")]).iter().zip(arcs.dependencies()).enumerate()
    {
        let right = |tree: &Tree| {
            let own = Treebank::from_iter([treewright::Entry::from(tree.clone())]);
            let own = read(&written(&own, &[("to", "conllu")]));
            let pairs = own.dependencies().next().unwrap().heads().iter().zip(gold.heads());
            tree.tagged().zip(pairs).filter(|((tag, _), (a, b))| tag.starts_with(char::is_alphabetic) && a == b).count()
        };
        assert_eq!(by_parser.entries()[index].tree, list[0]);
        assert_eq!(Some(right(&by_heads.entries()[index].tree)), list.iter().map(right).max());
    }
}

#[test]
fn dependencies_guide_the_forest_and_may_cross() {
    let grammar = Grammar::train(&few(), None, &Options::new()).unwrap();
    let converted = |pairs| grammar.convert(&load("examples/village-dev.conllu"), &options(pairs)).unwrap();
    let (guided, alone) = (converted(&[]), converted(&[("interpolation", "1")]));
    assert!(f1(guided.trees()) > f1(alone.trees()) + 1.0, "{} {}", f1(guided.trees()), f1(alone.trees()));
    assert!(guided.trees().eq(converted(&[("threads", "2")]).trees()));
    let known = common::project("examples/village.mrg");
    let taught =
        grammar.convert(&load("examples/village-dev.conllu"), &options(&[("known-trees", known.to_str().unwrap())]));
    assert!(f1(taught.unwrap().trees()) > f1(guided.trees()));
    let crossing = read(
        "1 a _ X _ _ 3 dep _ _\n2 b _ X _ _ 4 dep _ _\n3 c _ X _ _ 0 root _ _\n4 d _ X _ _ 3 dep _ _\n\n1 e _ X _ _ _ _ _ _\n",
    );
    let converted = grammar.convert(&crossing, &Options::new()).unwrap();
    assert_eq!(written(&converted, &[("to", "tokens")]), "a b c d\ne\n");
    assert!(converted.entries().iter().all(|entry| !entry.tree.is_empty() && entry.confidence.is_some()));
}

#[test]
fn mixing_helps_and_never_harms() {
    let dev = load("examples/village-dev.mrg");
    let trained = |treebank: &Treebank, pairs| {
        let grammar = Grammar::train(treebank, Some(&dev), &options(pairs)).unwrap();
        f1(parses(grammar, &[]).iter().map(|list| &list[0]))
    };
    let (alone, mut both) = (trained(&few(), &[("hidden", "16")]), few());
    both.append(load("examples/village.conllu"));
    assert!(trained(&both, &[("hidden", "16"), ("conversion-rounds", "1")]) > alone);
    // Every word hangs from the one before it.
    let chain = |tree: &Tree| {
        (0..)
            .zip(tree.words())
            .map(|(head, word)| format!("{} {word} _ X _ _ {head} dep _ _\n", head + 1))
            .collect::<String>()
            + "\n"
    };
    let mut misled = few();
    misled.append(read(&load("examples/village.mrg").trees().map(chain).collect::<String>()));
    assert!(trained(&misled, &[("hidden", "16"), ("converted-weight", "20"), ("interpolation", "0")]) >= alone);
}

#[test]
fn weight_two_is_listing_twice() {
    let logs = |copies: usize, weight: &str| {
        let mut treebank = few();
        let other = || {
            Treebank::load(Source::Path(&common::project("examples/village-dev.mrg")), &options(&[("weight", weight)]))
                .unwrap()
        };
        (0..copies).for_each(|_| treebank.append(other()));
        let grammar = Grammar::train(&treebank, None, &options(&[("rounds", "0"), ("epochs", "1")])).unwrap();
        let mut parser = Parser::new(Arc::new(grammar), &Options::new()).unwrap();
        few().trees().map(|tree| parser.log_probability(tree).unwrap()).collect::<Vec<_>>()
    };
    let (weighted, twice) = (logs(1, "2"), logs(2, "1"));
    assert!(weighted.iter().zip(&twice).all(|(a, b)| (a - b).abs() < 1e-3), "{weighted:?} {twice:?}");
    assert_ne!(weighted, logs(1, "1"));
}

#[test]
fn self_training_reads_plain_sentences() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, written(&load("examples/village.mrg"), &[("to", "tokens")])).unwrap();
    let pairs = [("hidden", "16"), ("conversion-rounds", "1"), ("self-train", file.path().to_str().unwrap())];
    let grammar = Grammar::train(&few(), Some(&load("examples/village-dev.mrg")), &options(&pairs)).unwrap();
    let figure = |name| grammar.option(name).unwrap().parse::<f64>().unwrap();
    assert!(figure("dev-f1") >= figure("dev-f1-alone"));
    assert_eq!(figure("converted") > 0.0, figure("dev-f1") > figure("dev-f1-alone"));
}

#[test]
fn the_reranker_mends_a_weak_parser_and_is_saved() {
    let pairs = [("method", "plain"), ("hidden", "16"), ("epochs", "2"), ("span-weight", "0"), ("rerank", "true")];
    let grammar = Grammar::train(&load("examples/village.mrg"), None, &options(&pairs)).unwrap();
    let bytes = grammar.to_bytes();
    let loaded = || Grammar::load(Source::Memory(&bytes), &Options::new()).unwrap();
    let (plain, reranked) = (parses(loaded(), &[]), parses(grammar, &[("effort", "best")]));
    assert!(f1(reranked.iter().map(|list| &list[0])) > f1(plain.iter().map(|list| &list[0])));
    let longer = parses(loaded(), &[("effort", "best"), ("kbest", "80")]);
    assert!(longer.iter().zip(&reranked).all(|(a, b)| a[0] == b[0]));
}
