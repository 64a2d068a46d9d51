//! Dependency treebanks and parsers: reading, scoring, training, adapting and projecting.

mod common;

use std::sync::LazyLock;

use common::{load, options, project, read};
use treewright::{Column, Dependencies, DependencyParser, ErrorKind, Notice, Options, Report, Source, Treebank};

const TRAIN: &str = include_str!("../examples/village.conllu");
const DEV: &str = include_str!("../examples/village-dev.conllu");

fn small(pairs: &[(&str, &str)]) -> Options {
    options(&[&[("hidden", "32"), ("epochs", "24")], pairs].concat())
}

static PARSER: LazyLock<DependencyParser> =
    LazyLock::new(|| DependencyParser::train(&read(TRAIN), &small(&[])).unwrap());

fn written(treebank: &Treebank, pairs: &[(&str, &str)]) -> String {
    let mut out = Vec::new();
    treebank.write(&mut out, &options(pairs)).unwrap();
    String::from_utf8(out).unwrap()
}

fn figure(gold: &Treebank, test: &Treebank, name: &str) -> f64 {
    Report::of_treebanks(gold, test, &Options::new()).unwrap().figures[name].as_f64().unwrap()
}

fn accuracy(parser: &DependencyParser, gold: &Treebank, name: &str) -> f64 {
    figure(gold, &parser.parse_treebank(gold, &Options::new()).unwrap(), name)
}

/// The output, and the messages.
fn stream(input: &[u8], pairs: &[(&str, &str)]) -> (Vec<u8>, Vec<String>) {
    let (mut out, mut messages) = (Vec::new(), Vec::new());
    let notify = |(Notice::Refused(error) | Notice::Marked(error))| messages.push(error.to_string());
    PARSER.parse_stream(Source::Memory(input), &mut out, &options(pairs), notify).unwrap();
    (out, messages)
}

/// The text with some columns of each word line replaced.
fn edited(text: &str, mut edit: impl FnMut(&mut [&str])) -> String {
    let mut line = |line: &str| {
        let mut columns: Vec<_> = line.split('\t').collect();
        if columns.len() == 10 {
            edit(&mut columns);
        }
        columns.join("\t") + "\n"
    };
    text.lines().map(&mut line).collect()
}

/// From words such as `form/head/relation`.
fn sentence(words: &str) -> Treebank {
    let line = |(id, word): (usize, &str)| {
        let [form, head, label] = word.split('/').collect::<Vec<_>>()[..] else { panic!("{word}") };
        format!("{id} {form} _ _ _ _ {head} {label} _ _\n")
    };
    read(&(1..).zip(words.split(' ')).map(line).collect::<String>())
}

fn is_tree(sentence: &Dependencies) -> bool {
    // Reading it back checks that there is no cycle.
    read(&sentence.to_string());
    sentence.heads().iter().all(Option::is_some)
        && sentence.heads().iter().filter(|&&head| head == Some(0)).count() == 1
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_and_is_written_back_as_it_was() {
    let clean = std::fs::read_to_string(project("tests/cases/conll-ranges-empty-nodes.conllu")).unwrap();
    let texts = [
        clean.clone(),
        format!("\u{feff}\n{}", clean.replace('\n', " \r\n")),
        clean.replace("\n\n", "\n\n \n\n"),
        clean.replace('\t', "  "),
        clean.trim_end().to_owned(),
    ];
    for text in texts {
        assert_eq!(written(&read(&text), &[]), clean);
    }
    assert_eq!(
        written(&read(&clean), &[("to", "tagged")]).lines().next(),
        Some("Vamos/VERB a/ADP el/DET huerto/NOUN ./PUNCT")
    );
    let error = Treebank::load(Source::Memory(clean.replace("\n\n", "\n").as_bytes()), &Options::new()).unwrap_err();
    assert!(error.line == Some(12) && error.cause.contains("blank line"), "{error}");
}

#[test]
fn scores_count_every_word_and_ignore_subtypes() {
    let gold = sentence("a/2/nmod:poss b/3/nsubj c/0/root ./3/punct");
    let test = sentence("a/2/nmod b/3/obj c/0/root ./2/punct");
    assert_eq!([figure(&gold, &test, "uas"), figure(&gold, &test, "las")], [75.0, 50.0]);
    let error = Report::of_files(Source::Memory(DEV.as_bytes()), Source::Memory(TRAIN.as_bytes()), &Options::new())
        .unwrap_err();
    assert!(error.to_string().starts_with("line 1: sentence 1: word 1 is"), "{error}");
}

#[test]
fn it_learns_tags_heads_and_relations_and_saves_them() {
    let (dev, loaded) = (read(DEV), DependencyParser::load(Source::Memory(&PARSER.to_bytes())).unwrap());
    assert!(["upos", "xpos", "uas", "las"].iter().all(|name| accuracy(&PARSER, &dev, name) > 95.0));
    assert_eq!(
        written(&loaded.parse_treebank(&dev, &options(&[("threads", "2")])).unwrap(), &[]).as_bytes(),
        stream(DEV.as_bytes(), &[]).0
    );
    let bytes =
        |threads| DependencyParser::train(&dev, &small(&[("epochs", "2"), ("threads", threads)])).unwrap().to_bytes();
    assert_eq!(bytes("1"), bytes("2"));
}

#[test]
fn it_learns_from_partial_trees() {
    let mut random = fastrand::Rng::with_seed(1);
    let partial = edited(TRAIN, |columns| {
        columns[6..8].iter_mut().take(2 * usize::from(random.u8(..3) > 0)).for_each(|column| *column = "_")
    });
    assert!(accuracy(&DependencyParser::train(&read(&partial), &small(&[])).unwrap(), &read(DEV), "uas") > 85.0);
    let none = edited(TRAIN, |columns| columns[6] = "_");
    assert!(DependencyParser::train(&read(&none), &small(&[])).unwrap_err().cause.contains("no dependency trees"));
}

#[test]
fn it_reads_only_what_it_should_and_changes_only_what_it_predicts() {
    let garbled = edited(DEV, |columns| [columns[3], columns[4], columns[6], columns[7]] = ["?", "?", "99", "?"]);
    assert_eq!(stream(garbled.as_bytes(), &[]), stream(DEV.as_bytes(), &[]));
    let clean = std::fs::read_to_string(project("tests/cases/conll-ranges-empty-nodes.conllu")).unwrap();
    for (keep, predicted) in [("false", &[3, 4, 6, 7][..]), ("true", &[6, 7])] {
        let masked = |text: &str| {
            edited(text, |columns| {
                predicted
                    .iter()
                    .filter(|_| columns[0].len() == 1)
                    .copied()
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|at| columns[at] = "")
            })
        };
        assert_eq!(
            masked(&String::from_utf8(stream(clean.as_bytes(), &[("keep-tags", keep)]).0).unwrap()),
            masked(&clean)
        );
    }
}

#[test]
fn every_output_is_a_tree_with_one_root() {
    let (mut random, words) =
        (fastrand::Rng::with_seed(1), ["the", "baker", "with", "sold", ",", ".", "_", "#", "日本"]);
    for (length, decoder) in (1..40).chain([300]).zip(["eisner", "edmonds"].into_iter().cycle()) {
        let text: Vec<_> = (0..length).map(|_| words[random.usize(..words.len())]).collect();
        let parse = PARSER
            .parse(&text.join(" "), &options(&[("input", "tokens"), ("decoder", decoder), ("posteriors", "true")]))
            .unwrap();
        assert!(is_tree(&parse.tree) && parse.tree.column(Column::Form).eq(text));
        assert!(
            parse
                .tree
                .heads()
                .iter()
                .zip(parse.tree.column(Column::Deprel))
                .all(|(head, label)| (*head == Some(0)) == (label == "root"))
        );
        assert!(((0..length).map(|word| parse.posteriors(word).unwrap()[0]).sum::<f32>() - 1.0).abs() < 1e-3);
    }
}

#[test]
fn a_refused_sentence_is_written_as_it_came() {
    let refused: &[u8] = b"1\tcaf\xe9\t_\t_\t_\t_\t_\t_\t_\t_\n\nnot CoNLL-U\n\n";
    let (out, messages) = stream(&[refused, DEV.as_bytes()].concat(), &[]);
    assert_eq!(out, [refused, &stream(DEV.as_bytes(), &[]).0].concat());
    assert!(
        messages[0].starts_with("line 1: not valid UTF-8")
            && messages[1].starts_with("line 3: expected")
            && messages[1].contains("--input")
    );
    assert_eq!(
        PARSER.parse("a b", &options(&[("input", "tokens"), ("max-words", "1")])).unwrap_err().kind,
        ErrorKind::Limit
    );
}

#[test]
fn restylings() {
    let original = sentence("in/2/case Oslo/0/root ,/4/punct Rome/2/conj and/6/cc Bern/2/conj");
    let cases = [
        ("prepositions", "in/0/root Oslo/1/pobj ,/4/punct Rome/2/conj and/6/cc Bern/2/conj"),
        ("chain", "in/2/case Oslo/0/root ,/4/punct Rome/2/conj and/6/cc Bern/4/conj"),
        ("prague", "in/2/case Oslo/5/conj ,/5/punct Rome/5/conj and/0/root Bern/5/conj"),
        ("prague,prepositions", "in/0/root Oslo/5/conj ,/5/punct Rome/5/conj and/1/pobj Bern/5/conj"),
    ];
    for (style, expected) in cases {
        assert_eq!(written(&original, &[("restyle", style)]), written(&sentence(expected), &[]), "{style}");
        assert!(read(&written(&read(TRAIN), &[("restyle", style)])).dependencies().all(is_tree));
    }
}

#[test]
fn a_few_trees_teach_another_style() {
    let restyled = |text: &str| read(&written(&read(text), &[("restyle", "prepositions,prague")]));
    let (few, rest): (Treebank, Treebank) = (
        restyled(DEV).dependencies().take(20).cloned().collect(),
        restyled(DEV).dependencies().skip(20).cloned().collect(),
    );
    let (parser, rewritten) = DependencyParser::adapt(&read(TRAIN), &few, &small(&[])).unwrap();
    assert!(figure(&restyled(TRAIN), &rewritten, "las") > 95.0 && rewritten.dependencies().all(is_tree));
    assert!(accuracy(&PARSER, &rest, "uas") < 85.0 && accuracy(&parser, &rest, "uas") > 90.0);
}

/// Another language: every word and every sentence backwards, with no articles. Also its alignments.
fn translated(source: &Treebank) -> (Treebank, String) {
    let (mut text, mut links) = (String::new(), String::new());
    for sentence in source.dependencies() {
        let kept: Vec<_> = (0..sentence.len()).rev().filter(|&word| sentence.tag(word) != "DET").collect();
        for (place, &word) in kept.iter().enumerate() {
            let head = kept
                .iter()
                .position(|&other| sentence.heads()[word] == Some(other as u32 + 1))
                .map_or(0, |place| place + 1);
            let form: String = sentence.get(word, Column::Form).chars().rev().collect();
            text += &format!(
                "{} {form} _ {} _ _ {head} {} _ _\n",
                place + 1,
                sentence.tag(word),
                sentence.get(word, Column::Deprel)
            );
            links += &format!("{word}-{place} ");
        }
        (text, links) = (text + "\n", links + "\n");
    }
    (read(&text), links)
}

#[test]
fn translations_teach_another_language() {
    let (source, file) = (load("examples/village.conllu"), tempfile::NamedTempFile::new().unwrap());
    let ((translations, links), (test, _)) = (translated(&source), translated(&read(DEV)));
    let run =
        |target: &Treebank, pairs: &[(&str, &str)]| DependencyParser::project(&source, target, None, &small(pairs));
    let (parser, projected) = run(&translations, &[]).unwrap();
    assert!(accuracy(&parser, &test, "uas") > 80.0 && projected.dependencies().all(is_tree));
    let blind = read(&edited(&written(&translations, &[]), |columns| columns[6..8].fill("_")));
    assert_eq!(written(&run(&blind, &[("epochs", "1")]).unwrap().1, &[]), written(&projected, &[]));
    assert!(
        figure(&translations, &run(&translations, &[("projection", "none"), ("epochs", "1")]).unwrap().1, "uas") < 60.0
    );

    // With true alignments, even words without tags get their trees and tags.
    let (given, words) = (
        [("alignments", file.path().to_str().unwrap()), ("projection", "hard"), ("epochs", "1")],
        written(&translations, &[("to", "tokens")]),
    );
    std::fs::write(&file, &links).unwrap();
    let (_, exact) =
        run(&Treebank::load(Source::Memory(words.as_bytes()), &options(&[("kind", "sentences")])).unwrap(), &given)
            .unwrap();
    assert!(figure(&translations, &exact, "las") == 100.0 && figure(&translations, &exact, "upos") > 99.0);

    for (text, line, cause) in [
        (links.replacen('\n', "\n99-0 ", 1), 2, "out of range"),
        ("0-0\n".to_owned(), 2, "1 lines of links for 240"),
        (format!("0:0 {links}"), 1, "not a link"),
    ] {
        std::fs::write(&file, text).unwrap();
        let error = run(&translations, &given).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause) && error.file.is_some(), "{error}");
    }
    let error = run(&test, &[]).unwrap_err();
    assert!(
        error.line == Some(source.dependencies().nth(60).unwrap().line)
            && error.file.unwrap().ends_with("village.conllu")
    );
}

#[test]
fn pictures_keep_words_as_text() {
    let picture = |svg| {
        let mut out = Vec::new();
        sentence("<a>/2/det b/3/nsubj c/0/root d/3/obj").draw(&mut out, &options(&[("svg", svg)])).unwrap();
        String::from_utf8(out).unwrap()
    };
    assert_eq!(picture("false"), "<a> _ det   ◂┐\nb   _ nsubj ◂┤\nc   _ root  ─┤\nd   _ obj   ◂┘\n");
    assert!(picture("true").contains(">&lt;a&gt;</text>"));
}
