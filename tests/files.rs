//! Every format as people save it, with mistakes in it, and past its limits.

mod common;

use std::io::Write;

use common::{options, read};
use flate2::{Compression, write::GzEncoder};
use treewright::{Corpus, ErrorKind, Grammar, Options, Result, Source, TreeBuilder, Treebank};

/// Two records of each format.
const FORMATS: [(&str, [&str; 2]); 5] = [
    ("trees", ["(S (N café)\n  (V b))\n", "(S (N c))\n"]),
    ("dependencies", ["1\tcafé\t_\tN\t_\t_\t0\troot\t_\t_\n\n", "# c\n1\tc\t_\tN\t_\t_\t0\troot\t_\t_\n\n"]),
    ("chunks", ["café N B-NP\nb V O\n\n", "c N B-NP\n\n"]),
    ("grammar", ["S -> 'café' S\n", "S -> 'c'\n"]),
    ("sentences", ["café b\n", "c b\n"]),
];

fn content(kind: &str, source: Source, set: &Options) -> Result<String> {
    let mut out = Vec::new();
    match kind {
        "grammar" => out = Grammar::load(source, set)?.to_bytes(),
        "sentences" => out = Corpus::load(source, set)?.word_classes(&options(&[("classes", "2")]))?.into(),
        _ => Treebank::load(source, set)?.write(&mut out, set)?,
    }
    Ok(String::from_utf8(out).unwrap())
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let (folder, set) = (tempfile::tempdir().unwrap(), Options::new());
    let path = folder.path().join("мой файл 木.txt");
    for (kind, records) in FORMATS {
        let (text, marked) = (records.concat(), format!("\u{feff}{}", records.concat()));
        let variants = [
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("\n{}\n\n", records.join("\n\n")).into(),
            text.replace('\n', "  \n").into(),
            text.trim_end().into(),
            gzipped(marked.as_bytes()),
        ];
        let clean = content(kind, Source::Memory(text.as_bytes()), &set).unwrap();
        for (number, bytes) in variants.iter().enumerate() {
            std::fs::write(&path, bytes).unwrap();
            assert_eq!(content(kind, Source::Path(&path), &set).unwrap(), clean, "{kind} {number}");
        }
        let other = latin1(&format!("\n{text}"));
        let error = content(kind, Source::Memory(&other), &set).unwrap_err();
        assert!(error.line == Some(2) && error.cause.contains("--encoding"), "{kind}: {error}");
        assert_eq!(content(kind, Source::Memory(&other), &options(&[("encoding", "latin1")])).unwrap(), clean);
    }
}

#[test]
fn treebanks_with_byte_order_marks_can_be_joined() {
    for (kind, records) in &FORMATS[..3] {
        let read = |mark| content(kind, Source::Memory(records.join(mark).as_bytes()), &Options::new()).unwrap();
        assert_eq!(read("\u{feff}"), read(""), "{kind}");
    }
}

#[test]
fn invalid_sentences_can_be_skipped_and_are_counted() {
    let set = options(&[("skip-invalid", "true")]);
    for ((kind, [first, second]), wrong) in FORMATS.into_iter().zip(["(S (N a)\n", "1\ta\n\n", "a O\n\n"]) {
        let bytes = [second.as_bytes(), wrong.as_bytes(), &latin1(first), first.as_bytes()].concat();
        assert!(Treebank::load(Source::Memory(&bytes), &Options::new()).is_err());
        assert_eq!(Treebank::load(Source::Memory(&bytes), &set).unwrap().describe()["skipped"], 2, "{kind}");
        let clean = content(kind, Source::Memory([second, first].concat().as_bytes()), &set).unwrap();
        assert_eq!(content(kind, Source::Memory(&bytes), &set).unwrap(), clean, "{kind}");
    }
    let corpus = Corpus::load(Source::Memory(&latin1("a\ncafé\nb\n")), &set).unwrap();
    assert_eq!((corpus.len(), corpus.skipped()), (2, 1));
    assert!(Treebank::load(Source::Memory(b"no trees at all"), &set).is_err());
}

#[test]
fn the_wrong_kind_of_file_is_named() {
    assert!(Treebank::load(Source::Memory(b"the DT\n"), &Options::new()).unwrap_err().cause.contains("chunk tags"));
    let names = ["bracketed trees", "CoNLL-U", "columns", "a grammar"];
    for (((found, records), name), (expected, _)) in
        FORMATS.iter().zip(names).flat_map(|own| FORMATS[..4].iter().map(move |other| (own, other)))
    {
        let result = content(expected, Source::Memory(records.concat().as_bytes()), &options(&[("kind", expected)]));
        assert!(
            found == expected || result.unwrap_err().cause.contains(&format!("holds {name}")),
            "{found} as {expected}"
        );
    }
}

#[test]
fn long_lines_and_large_grammars_are_refused_by_name() {
    let set = options(&[("max-line-bytes", "1048576"), ("max-rules", "1")]);
    for (kind, [first, _]) in FORMATS {
        let bomb = gzipped(&[first.as_bytes(), &vec![b' '; 3 << 20]].concat());
        let error = content(kind, Source::Memory(&bomb), &set).unwrap_err();
        assert!(error.kind == ErrorKind::Limit && error.cause.contains("max-line-bytes"), "{kind}: {error}");
        assert_eq!(error.line, Some(first.lines().count() + 1));
    }
    let endless = Corpus::load(
        Source::Memory("a b\n".repeat(300_000).as_bytes()),
        &set.clone().with("input", "paragraphs").unwrap(),
    );
    assert!(endless.unwrap_err().cause.contains("without a blank line"));
    let error = Grammar::load(Source::Memory(FORMATS[3].1.concat().as_bytes()), &set).unwrap_err();
    assert!(error.line == Some(2) && error.cause.contains("max-rules"));
}

#[test]
fn any_token_survives_every_form() {
    let pieces =
        ["(", ")", "#", "=", "*", "-", "_", "1", "'", "\"", "\\", "|", "<", "&", "é", "\u{a0}", "->", "O", "B-NP"];
    let (mut random, mut builder) = (fastrand::Rng::with_seed(1), TreeBuilder::default());
    for _ in 0..2000 {
        let mut token = || (0..random.usize(1..3)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        let words = [token(), token()];
        builder.open("ROOT");
        builder.open("NP");
        words.iter().for_each(|word| builder.leaf("NN", word));
        let treebank: Treebank = [builder.finish()].into_iter().collect();
        for (form, kind) in [("conllu", "dependencies"), ("chunks", "chunks")] {
            let mut text = Vec::new();
            treebank.write(&mut text, &options(&[("to", form)])).unwrap();
            let back = content(kind, Source::Memory(&text), &options(&[("to", "json"), ("kind", kind)])).unwrap();
            let back: serde_json::Value = serde_json::from_str(&back).unwrap();
            let word = |place: usize| back["words"][place].as_str().or(back["words"][place]["form"].as_str()).unwrap();
            assert_eq!([word(0), word(1)], words.each_ref().map(String::as_str));
        }
        let text = Grammar::extract(&treebank, &Options::new()).unwrap().to_bytes();
        assert_eq!(Grammar::load(Source::Memory(&text), &Options::new()).unwrap().to_bytes(), text);
    }
}

#[test]
fn deep_and_wide_trees_need_no_stack() {
    let deep = format!("{}(N a){}", "(NP ".repeat(9_998), ")".repeat(9_998));
    let wide = format!("(NP {})", "(N a) ".repeat(5000));
    let work = move || {
        for treebank in [deep, wide].map(|text| read(&text)) {
            for pairs in [
                [("to", "conllu"), ("task", "parse")],
                [("to", "chunks"), ("task", "parse")],
                [("to", "chunks"), ("task", "clauses")],
            ] {
                let mut text = Vec::new();
                treebank.write(&mut text, &options(&pairs)).unwrap();
                assert_eq!(read(str::from_utf8(&text).unwrap()).describe()["words"], treebank.word_count());
            }
            treebank.draw(&mut Vec::new(), &options(&[("svg", "true")])).unwrap();
            let report = treewright::Report::of_treebanks(&treebank, &treebank, &Options::new()).unwrap();
            assert_eq!(report.figures["f1"], 100.0);
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_tree_with_thousands_of_children_trains() {
    let wide = read(&format!("(S {}) (S (N a) (V b))", "(N a) ".repeat(5000)));
    let set = options(&[("epochs", "1"), ("hidden", "16"), ("method", "plain")]);
    let mut parser = treewright::Parser::new(Grammar::train(&wide, None, &set).unwrap().into(), &set).unwrap();
    assert_eq!(parser.parse(&parser.read("a b").unwrap()).unwrap().tree().to_string(), "(ROOT (S (N a) (V b)))");
}

#[cfg(all(unix, feature = "cli"))]
#[test]
fn a_failed_or_killed_save_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model.tw"), "old").unwrap();
    // Past the size limit a write kills the program or, if the signal is ignored, fails as on a full disk.
    for trap in ["trap '' XFSZ;", ""] {
        let script =
            format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" chunk train \"$1\" --method baseline -o model.tw");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_treewright")]).arg(common::project("examples/village-dev.mrg"));
        let status = shell.current_dir(folder.path()).output().unwrap().status;
        assert_eq!(status.code(), Some(1).filter(|_| !trap.is_empty()));
        assert_eq!(std::fs::read(folder.path().join("model.tw")).unwrap(), b"old");
    }
}
