//! Column files, chunkers, the shallow tasks and combinations.

mod common;

use common::{load, options, read};
use treewright::settings::{LEARNER, VOTING};
use treewright::{Chunker, ErrorKind, Options, Report, Setting, Source, Treebank, Values};

fn choices(setting: &Setting) -> &'static [&'static str] {
    let Values::Choice(names) = setting.values else { panic!("{}", setting.name) };
    names
}

fn written(treebank: &Treebank, pairs: &[(&str, &str)]) -> String {
    let mut out = Vec::new();
    treebank.write(&mut out, &options(pairs)).unwrap();
    String::from_utf8(out).unwrap()
}

fn last_column(text: &str) -> String {
    text.lines().filter_map(|line| line.split_ascii_whitespace().last()).collect::<Vec<_>>().join(" ")
}

fn train(treebank: &Treebank, pairs: &[(&str, &str)]) -> Chunker {
    Chunker::train(treebank, &options(pairs)).unwrap()
}

/// The output, and any messages.
fn tag(chunker: &Chunker, text: &str, pairs: &[(&str, &str)]) -> (String, Vec<String>) {
    let (mut out, mut messages) = (Vec::new(), Vec::new());
    let notify = |notice| messages.push(format!("{notice:?}"));
    chunker.tag_stream(Source::Memory(text.as_bytes()), &mut out, &options(pairs), notify).unwrap();
    (String::from_utf8(out).unwrap(), messages)
}

/// The F1 on the example's dev trees, once the model is found to be the same on two threads and after loading.
fn village_f1(pairs: &[(&str, &str)]) -> f64 {
    let (trees, dev, set) = (load("examples/village.mrg"), load("examples/village-dev.mrg"), options(pairs));
    let chunker = train(&trees, pairs);
    assert!(chunker.to_bytes() == train(&trees, &[pairs, &[("threads", "2")]].concat()).to_bytes(), "{pairs:?}");
    let loaded = Chunker::load(Source::Memory(&chunker.to_bytes())).unwrap();
    let tagged = loaded.tag_treebank(&dev, &set).unwrap();
    assert_eq!(written(&tagged, &[]), written(&chunker.tag_treebank(&dev, &set).unwrap(), &[]), "{pairs:?}");
    assert_eq!(loaded.tag("unheard-of ???", &set).unwrap().len(), 1);
    Report::of_treebanks(&dev, &tagged, &set).unwrap().figures["f1"].as_f64().unwrap()
}

#[test]
fn every_learner_reaches_the_baseline_and_survives_its_file() {
    let baseline = village_f1(&[("method", "baseline")]);
    for &method in choices(&LEARNER).iter().filter(|&&method| method != "baseline") {
        let f1 = village_f1(&[("method", method)]);
        assert!(f1 >= baseline.max(90.0), "{method}: {f1} against {baseline}");
    }
}

#[test]
fn every_task_works_with_any_kind_of_learner() {
    for task in ["np", "np-brackets", "clauses", "parse"] {
        for method in ["crf", "igtree", "memory", "lscg", "mdl"] {
            let f1 = village_f1(&[("task", task), ("method", method)]);
            assert!(f1 > if method == "crf" { 88.0 } else { 70.0 }, "{task} by {method}: {f1}");
        }
    }
    assert!(village_f1(&[("task", "parse"), ("levels", "separate")]) > 85.0);
    assert!(village_f1(&[("task", "np-brackets"), ("method", "combination"), ("members", "memory,lscg,tree")]) > 85.0);
}

#[test]
fn every_way_of_voting_outvotes_a_weak_member() {
    for &voting in choices(&VOTING) {
        let f1 =
            village_f1(&[("method", "combination"), ("members", "baseline,crf:ioe1,ib1,maxent"), ("voting", voting)]);
        assert!(f1 > 98.0, "{voting}: {f1}");
    }
}

#[test]
fn trees_give_chunks_brackets_and_clauses() {
    let tree = read(
        "( (S (NP-SBJ-1 (NP (NNP Ada) (POS 's)) (ADJP (RB very) (JJ old)) (NN cat)) (VP (VBZ has) (ADVP (RB never)) \
         (VP (VBN wanted) (S (NP-SBJ (-NONE- *-1)) (VP (TO to) (VP (VB come) (S-PRP (NP-SBJ (-NONE- *)) (VP (TO to) \
         (VP (VB eat) (PP (IN in) (NP (QP (CD 2) (CD million)) (NNS years))))))))))) (. .)))",
    );
    let tags = |task| last_column(&written(&tree, &[("to", "chunks"), ("task", task)]));
    assert_eq!(tags("chunks"), "B-NP B-NP I-NP I-NP I-NP B-VP I-VP I-VP I-VP I-VP B-VP I-VP B-PP B-NP I-NP I-NP O");
    assert_eq!(tags("np"), "B-NP B-NP I-NP I-NP I-NP O O O O O O O O B-NP I-NP I-NP O");
    assert_eq!(tags("np-brackets"), "(NP(NP* *) * * *) * * * * * * * * (NP* * *) *");
    assert_eq!(tags("clauses"), "(S* * * * * * * * (S* * (S* * * * * *)) *)");
    let columns = read(&written(&tree, &[("to", "chunks"), ("task", "parse")]));
    assert_eq!(written(&columns, &[("to", "brackets")]), written(&tree, &[]));
    assert!(columns.write(&mut Vec::new(), &options(&[("scheme", "iob2")])).unwrap_err().cause.contains("nest"));
}

#[test]
fn the_report_is_that_of_conlleval() {
    let both = read("a B-NP B-NP\nb I-NP B-NP\nc O I-VP\n\n-X- O O\nd B-VP I-VP\ne B-PP B-PP\n");
    assert_eq!(
        Report::of_guesses(&both, &Options::new()).unwrap().text,
        "processed 5 tokens with 3 phrases; found: 5 phrases; correct: 2.\n\
         accuracy:  40.00%; precision:  40.00%; recall:  66.67%; FB1:  50.00\n\
         \x20              NP: precision:   0.00%; recall:   0.00%; FB1:   0.00  2\n\
         \x20              PP: precision: 100.00%; recall: 100.00%; FB1: 100.00  1\n\
         \x20              VP: precision:  50.00%; recall: 100.00%; FB1:  66.67  2\n"
    );
    let other = Report::of_treebanks(&both, &read("a O\nx O\nc O\n\nd O\ne O\n"), &Options::new()).unwrap_err();
    assert_eq!(other.to_string(), "line 1: sentence 1: word 2 is `x`, but `b` in the gold sentence");
}

#[test]
fn guesses_come_last_in_the_scheme_of_the_training_file() {
    let trees = load("examples/village.mrg");
    for scheme in ["iob1", "iob2", "ioe1", "ioe2", "bioes", "bilou", "brackets"] {
        let columns = written(&trees, &[("to", "chunks"), ("scheme", scheme)]);
        let (output, _) = tag(&train(&read(&columns), &[("method", "ib1"), ("neighbours", "1")]), &columns, &[]);
        assert_eq!(last_column(&output), last_column(&columns), "{scheme}");
    }
}

#[test]
fn input_may_lack_tags_or_have_gold_ones() {
    let chunker = train(&load("examples/village.mrg"), &[]);
    for input in [
        "The\nbaker\nwaited",
        "The DT\nbaker NN\nwaited VBD",
        "The DT O\nbaker NN B-VP\nwaited VBD O",
        "The B-VP\nbaker O\nwaited B-NP",
    ] {
        let expected: String =
            input.lines().zip(["B-NP", "I-NP", "B-VP"]).map(|(line, tag)| format!("{line} {tag}\n")).collect();
        assert_eq!(tag(&chunker, input, &[]), (expected + "\n", Vec::new()));
    }
    assert_eq!(tag(&chunker, "The baker\n\n", &[("input", "text")]).0, "The DT B-NP\nbaker NN I-NP\n\n\n");
    let (output, _) = tag(&chunker, "-DOCSTART- -X- O\n\n# id = 1\nThe\tDT\tO\nold baker\tNN\tO\n", &[]);
    assert_eq!(output, "-DOCSTART- -X- O O\n\n# id = 1\nThe\tDT\tO\tB-NP\nold baker\tNN\tO\tI-NP\n\n");
}

#[test]
fn a_ragged_row_is_refused_with_its_line_and_nothing_is_lost() {
    let (output, messages) =
        tag(&train(&load("examples/village.mrg"), &[]), "He PRP\n\nThe DT\nbaker\n\nHe PRP\n", &[]);
    assert_eq!(output, "He PRP B-NP\n\nThe DT\nbaker\n\nHe PRP B-NP\n\n");
    assert!(
        messages.len() == 1 && messages[0].contains("1 column where the file has 2") && messages[0].contains("Some(4)")
    );
}

#[test]
fn named_entities_are_learned_from_words_alone() {
    let sentence =
        |name: &str, place: &str| format!("1\t{name}\tB-PER\n2\tleft\tO\n3\tNew\tB-LOC\n4\t{place}\tI-LOC\n\n");
    let text: String =
        ["Ada", "Bo", "Cy", "Di"].iter().zip(["York", "Delhi", "Haven", "Ulm"]).map(|(a, b)| sentence(a, b)).collect();
    let chunker = train(&read(&text), &[]);
    for input in ["Eve\nleft\nNew\nMexico", "1 Eve\n2 left\n3 New\n4 Mexico"] {
        assert_eq!(last_column(&tag(&chunker, input, &[]).0), "B-PER O B-LOC I-LOC");
    }
}

#[test]
fn templates_replace_the_usual_features() {
    let data = read("a x B-NP\nb x O\n\na y O\nb y B-NP\n");
    let guesses =
        |features| last_column(&tag(&train(&data, &[("method", "igtree"), ("features", features)]), "a x\nb x", &[]).0);
    assert_eq!((guesses("word[0]&tag[0]").as_str(), guesses("shape[0]").as_str()), ("B-NP O", "B-NP B-NP"));
    for wrong in ["word", "word[99]", "colour[0]", "column3[0]", "class[0]", "word[0..1]&tag[0..2]", "class[-1]"] {
        assert_eq!(
            Chunker::train(&data, &options(&[("features", wrong)])).err().unwrap().kind,
            ErrorKind::Usage,
            "{wrong}"
        );
    }
}

#[test]
fn output_files_are_combined() {
    let system = |tags: &str| read(&tags.split(' ').map(|tag| format!("w {tag}\n")).collect::<String>());
    let combined = |all: [&str; 3], held_out: &[&Treebank], voting| {
        let result = Treebank::combine(&all.map(system).each_ref(), held_out, &options(&[("voting", voting)]));
        last_column(&written(&result.unwrap(), &[]))
    };
    // The schemes differ. No system has it all right.
    let outputs = ["B-NP I-NP I-NP O", "B-NP E-NP S-VP S-PP", "O I-NP I-VP I-PP"];
    assert_eq!(combined(outputs, &[], "majority"), "B-NP I-NP B-VP B-PP");
    let (right, wrong) = (read("a B-NP B-NP\nb O O\n"), read("a B-NP O\nb O B-VP\n"));
    assert_eq!(combined(["B-NP O", "O B-VP", "O B-VP"], &[&right, &wrong, &wrong], "total-precision"), "B-NP O");
    assert_eq!(combined(["(S(NP*) *)", "(S* (VP*))", "(NP*) (VP*)"], &[], "majority"), "(S(NP*) (VP*))");
}
