//! Every estimator, products and the search for numbers of substates, through the library.

mod common;

use std::sync::Arc;

use common::{load, options, read};
use treewright::{ErrorKind, Grammar, Options, Parser, Sentence, Source, Treebank, score_trees};

const METHODS: [&str; 4] = ["spectral", "clustering", "anchor", "em"];

fn village(pairs: &[(&str, &str)]) -> Grammar {
    Grammar::train(&load("examples/village.mrg"), None, &options(&[&[("epochs", "10")], pairs].concat())).unwrap()
}

fn f1(grammar: Grammar, gold: &Treebank) -> f64 {
    let mut parser = Parser::new(Arc::new(grammar), &options(&[("kbest", "2"), ("posteriors", "true")])).unwrap();
    let parses: Vec<_> =
        gold.trees().map(|tree| parser.parse(&Sentence::from_words(tree.words()).unwrap()).unwrap()).collect();
    assert!(parses.iter().flat_map(|parse| &parse.candidates).all(|candidate| candidate.score.is_finite()));
    score_trees(gold.trees(), parses.iter().map(|parse| parse.tree()), &Options::new()).unwrap().all.labelled.f1()
}

fn states(grammar: &Grammar, kind: &str, name: &str) -> u64 {
    let description = grammar.describe();
    let mut symbols = description["symbols"].as_array().unwrap().iter();
    symbols.find(|symbol| symbol["kind"] == kind && symbol["name"] == name).unwrap()["states"].as_u64().unwrap()
}

#[test]
fn each_method_learns_saves_and_loads_alike_on_any_threads() {
    for method in METHODS {
        let [one, three] = ["1", "3"].map(|threads| village(&[("method", method), ("threads", threads)]).to_bytes());
        let grammar = Grammar::load(Source::Memory(&one), &Options::new()).unwrap();
        assert!(
            one == three && grammar.option("method") == Some(method) && states(&grammar, "phrase", "NP") > 4,
            "{method}"
        );
        assert!(f1(grammar, &load("examples/village-dev.mrg")) > 95.0, "{method}");
    }
}

#[test]
fn scant_or_degenerate_data_gives_a_working_model() {
    let ten = load("examples/village.mrg").trees().take(10).map(|tree| tree.to_string()).collect::<String>();
    // Every NP here is alike, so its covariance has rank 0, and one label is seen once.
    let degenerate = "(S (NP (D a) (N b)) (V c))".repeat(200) + "(S (ONCE (N b)) (V c))";
    let folder = tempfile::tempdir().unwrap();
    let counts = folder.path().join("counts");
    std::fs::write(&counts, "phrase NP 16\nphrase ONCE 16\nphrase ROOT 16\ntag N 16\ntag UH 16\n").unwrap();
    for (method, text) in METHODS.into_iter().flat_map(|method| [(method, &ten), (method, &degenerate)]) {
        let (treebank, options) =
            (read(text), options(&[("method", method), ("state-counts", counts.to_str().unwrap()), ("epochs", "60")]));
        // Loading refuses any number that is not finite.
        let grammar = Grammar::load(
            Source::Memory(&Grammar::train(&treebank, None, &options).unwrap().to_bytes()),
            &Options::new(),
        )
        .unwrap();
        assert!(f1(grammar, &treebank) > 90.0, "{method}");
    }
}

#[test]
fn a_product_holds_its_members_and_mixes_their_probabilities() {
    let product = Grammar::load(
        Source::Memory(&village(&[("product", "3"), ("product-methods", "plain,clustering")]).to_bytes()),
        &Options::new(),
    )
    .unwrap();
    let (dev, plain) = (load("examples/village-dev.mrg"), village(&[("method", "plain")]));
    let [mut mixed, mut alone] =
        [product.clone(), plain].map(|grammar| Parser::new(Arc::new(grammar), &Options::new()).unwrap());
    // Two of the three members are the plain grammar.
    let gains: Vec<_> =
        dev.trees().map(|tree| mixed.log_probability(tree).unwrap() - alone.log_probability(tree).unwrap()).collect();
    assert!(
        gains.iter().all(|gain| gain.is_nan() || *gain > (2.0f64 / 3.0).ln() - 1e-4)
            && gains.iter().any(|gain| *gain > 0.1)
    );
    assert!(product.option("product") == Some("3") && f1(product, &dev) > 95.0);
}

#[test]
fn head_features_and_noise_change_the_grammar() {
    let folder = tempfile::tempdir().unwrap();
    let heads = folder.path().join("heads");
    std::fs::write(&heads, "NP right NN NNS NNP PRP NP\nS left VP S\n* left\n").unwrap();
    let tree = load("examples/village.mrg").entries()[1].tree.clone();
    let scores = [("seed", "1"), ("heads", heads.to_str().unwrap()), ("feature-noise", "0.3")].map(|option| {
        Parser::new(Arc::new(village(&[("method", "spectral"), option])), &Options::new())
            .unwrap()
            .log_probability(&tree)
    });
    assert!(scores[0] != scores[1] && scores[0] != scores[2]);
}

/// Where "with" attaches depends on the noun after it, which one substate of PP cannot carry.
fn attachments() -> Treebank {
    let tree = |index: usize| match index % 2 {
        0 => "(S (VP (V open) (NP (N box)) (PP (P with) (T knife))))",
        _ => "(S (VP (V open) (NP (NP (N box)) (PP (P with) (T lid)))))",
    };
    read(&(0..201).map(tree).collect::<String>())
}

#[test]
fn the_search_finds_the_substates_that_matter_and_its_counts_can_be_reused() {
    let folder = tempfile::tempdir().unwrap();
    let [start, found] = ["start", "found"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&start, "# Too few\r\nphrase PP 1\r\n").unwrap();
    // One pass leaves the classifier too weak to decide.
    let train = |pairs: &[(&str, &str)]| {
        Grammar::train(
            &attachments(),
            Some(&attachments()),
            &options(&[&[("method", "spectral"), ("epochs", "1")], pairs].concat()),
        )
        .unwrap()
    };
    let searched = train(&[("state-counts", &start), ("search-states", "true"), ("save-state-counts", &found)]);
    assert!(std::fs::read_to_string(&found).unwrap().contains("phrase PP 2\n"));
    let again = format!("{found}.again");
    train(&[("state-counts", &found), ("save-state-counts", &again)]);
    assert_eq!(std::fs::read(again).unwrap(), std::fs::read(&found).unwrap());
    assert!(f1(train(&[("state-counts", &start)]), &attachments()) < 95.0 && f1(searched, &attachments()) == 100.0);
}

#[test]
fn a_search_that_is_cut_short_keeps_its_best() {
    let (treebank, search) =
        (load("examples/village.mrg"), [("method", "clustering"), ("search-states", "true"), ("epochs", "10")]);
    let mut cancelling = options(&search);
    cancelling.progress = Some(Arc::new(|done| done < 0.16));
    for (options, cause) in
        [(cancelling, "cancel"), (options(&search).with("search-seconds", "0").unwrap(), "search-seconds")]
    {
        let grammar = Grammar::train(&treebank, None, &options).unwrap();
        assert_eq!(grammar.option("search-stopped-by"), Some(cause));
        assert!(f1(grammar, &load("examples/village-dev.mrg")) > 95.0);
    }
}

#[test]
fn info_gives_each_substates_likeliest_words() {
    let grammar = Grammar::train(&attachments(), None, &options(&[("method", "clustering"), ("epochs", "1")])).unwrap();
    let description = grammar.describe();
    let symbol = description["symbols"].as_array().unwrap().iter().find(|symbol| symbol["name"] == "T").unwrap();
    let mut likeliest: Vec<_> =
        symbol["words"].as_array().unwrap().iter().map(|words| words[0].as_str().unwrap()).collect();
    likeliest.sort();
    assert_eq!(likeliest, ["knife", "lid"]);
}

#[test]
fn options_that_would_do_nothing_are_refused() {
    for (pairs, cause) in [
        (&[("search-states", "true")][..], "`search-states` needs the method spectral"),
        (&[("method", "spectral"), ("em-iterations", "3")], "`em-iterations` needs"),
        (&[("product", "1"), ("product-methods", "em,anchor")], "2 methods for a product of 1"),
        (&[("product-methods", "em,ancor")], "not `ancor`"),
    ] {
        let error = Grammar::train(&attachments(), None, &options(pairs)).unwrap_err();
        assert!(error.kind == ErrorKind::Usage && error.cause.contains(cause), "{error}");
    }
}
