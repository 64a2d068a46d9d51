//! Reading, cleaning and writing trees.

mod common;

use std::io::Write;

use common::{load, options, project, read, tree};
use treewright::{ErrorKind, Options, Source, Tree, TreeBuilder, Treebank};

fn lines(treebank: &Treebank) -> Vec<String> {
    treebank.trees().map(Tree::to_string).collect()
}

#[test]
fn cleaning_removes_empty_elements_function_tags_and_indices() {
    assert_eq!(
        lines(&load("tests/cases/trees-multiline-traces.mrg"))[1],
        "(ROOT (S (NP (DT The) (NN clerk)) (VP (VBD said) (SBAR (S (NP (DT the) (NN fare)) (VP (VBD was) (NP ($ $) (CD 0)))))) (. .)))"
    );
    let historical = "( (IP-MAT (NP;*SBJ* *pro*) (VB-1 kom-koma) (NP-OB1-2 (NUM 0) (N-A a-b-a-b))) (ID x,1))";
    assert_eq!(tree(historical).to_string(), "(ROOT (IP (VB kom-koma) (NP (NUM 0) (N-A a-b-a-b))))");
    let kept = Treebank::load(
        Source::Memory(historical.as_bytes()),
        &options(&[("keep-function-tags", "true"), ("strip-lemmas", "true")]),
    );
    assert_eq!(lines(&kept.unwrap()), ["(ROOT (IP-MAT (VB kom) (NP-OB1 (NUM 0) (N-A a-b))))"]);
    assert_eq!(lines(&read("( (TOP (NN a))) (NN a) (ROOT ())")), ["(ROOT (NN a))", "(ROOT (NN a))", "(())"]);
}

#[test]
fn brackets_in_words_are_read_as_their_writers_meant() {
    let words = |name: &str, index: usize| {
        load(&format!("tests/cases/{name}")).entries()[index].tree.words().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(words("trees-escaped-brackets.mrg", 1), "Salt ( optional )");
    assert_eq!(words("trees-backslash-token.mrg", 1), "Open drafts\\ .");
    assert_eq!(words("trees-literal-parens.mrg", 0), "The kettle ( blue ) leaks .");
    assert_eq!(tree("(NP (NN form(s)))").word(0), Some("form(s)"));
}

#[test]
fn any_tokens_read_back() {
    let pieces = ["(", ")", "\\", " ", "\n", "\0", "#", "*", "0", "a", "é", "\u{a0}", "-", "\u{feff}"];
    let (mut random, mut builder, mut treebank) =
        (fastrand::Rng::with_seed(1), TreeBuilder::default(), Treebank::default());
    let mut expected = Vec::new();
    for _ in 0..300 {
        builder.open("ROOT");
        builder.leaf("X", "first");
        for _ in 0..random.usize(..20) {
            match random.u8(..4) {
                0 => builder.open(["NP", "VP"][random.usize(..2)]),
                1 if builder.depth() > 1 => builder.close(),
                _ => builder.leaf(
                    "X",
                    &(0..random.usize(1..4)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>(),
                ),
            }
        }
        let tree = builder.finish();
        expected.extend(
            tree.words().map(|word| word.replace('(', "-LRB-").replace(')', "-RRB-").replace([' ', '\n', '\0'], "_")),
        );
        treebank.push(tree, 1.0).unwrap();
    }
    let again = read(&lines(&treebank).join("\n"));
    assert_eq!(lines(&again), lines(&treebank));
    assert_eq!(again.trees().flat_map(Tree::words).collect::<Vec<_>>(), expected);
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let text = "# Comment\n(S (NP (NN café))\n  (VP (VBZ opens)))\n(S (VP (VB Go)))\n";
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&utf16(u16::to_le_bytes)).unwrap();
    let plain =
        [text.replace('\n', " \r\n\r\n"), text.replace('\n', "\r"), text.trim_end().into(), format!("\u{feff}{text}")]
            .map(String::into_bytes);
    for bytes in plain.into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), gzip.finish().unwrap()]) {
        assert_eq!(lines(&Treebank::load(Source::Memory(&bytes), &Options::new()).unwrap()), lines(&read(text)));
    }
    let latin1 =
        Treebank::load(Source::Path(&project("tests/cases/trees-latin1.mrg")), &options(&[("encoding", "latin-1")]))
            .unwrap();
    assert_eq!(latin1.entries()[1].tree.word(1), Some("café"));
}

#[test]
fn a_folder_gives_its_tree_files_in_order_of_name() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("a")).unwrap();
    for (name, text) in [
        ("b 川.txt", "(X two)"),
        ("a/z.mrg", "(X one)"),
        ("README", "# Notes\nAbout these trees"),
        (".hidden.mrg", "("),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    read("(X three)").save(&folder.path().join("c.mrg.gz"), &Options::new()).unwrap();
    let load = || Treebank::load(Source::Path(folder.path()), &Options::new());
    assert_eq!(load().unwrap().trees().flat_map(Tree::words).collect::<Vec<_>>(), ["one", "two", "three"]);
    std::fs::write(folder.path().join("d.mrg"), "\nnot a tree").unwrap();
    assert!(load().unwrap_err().to_string().contains("d.mrg:2: expected a bracketed tree"));
}

#[test]
fn faults_name_their_line() {
    for (text, line, cause) in [
        ("(S (NN a))\n(S (NP the dog))", 2, "write each word as (TAG word)"),
        ("(S (NN a)\n b)", 2, "the word `b` has no tag"),
        ("(S (NN))", 1, "needs a tag and a word"),
        ("(ROOT (S (NN a))\n(ROOT (S (NN b))))", 1, "never closed"),
        ("\n(S (NN a", 2, "never closed"),
    ] {
        let error = Treebank::load(Source::Memory(text.as_bytes()), &Options::new()).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{text}: {error}");
    }
}

#[test]
fn damaged_text_never_panics() {
    let (mut random, text) =
        (fastrand::Rng::with_seed(2), std::fs::read(project("tests/cases/trees-escaped-brackets.mrg")).unwrap());
    for _ in 0..3000 {
        let mut bytes = text.clone();
        for _ in 0..random.usize(1..6) {
            let at = random.usize(..bytes.len());
            bytes[at] = b"()\\ \n#a\xc3"[random.usize(..8)];
        }
        match Treebank::load(Source::Memory(&bytes), &Options::new()) {
            Ok(treebank) => assert_eq!(read(&lines(&treebank).join("\n")).word_count(), treebank.word_count()),
            Err(error) => assert!(error.line.is_some()),
        }
    }
}

#[test]
fn limits_hold_and_deep_trees_need_no_stack() {
    let nested = |depth: usize| format!("{}(X a){}", "(A ".repeat(depth), ")".repeat(depth));
    let deep = std::thread::Builder::new().stack_size(128 << 10).spawn(move || tree(&nested(9_999)).to_string());
    assert_eq!(deep.unwrap().join().unwrap(), format!("(ROOT {})", nested(9_999)));
    for (text, limit) in
        [(nested(10_001), "max-depth"), (format!("(X {})", "a".repeat((1 << 20) + 1)), "max-token-bytes")]
    {
        let error = Treebank::load(Source::Memory(text.as_bytes()), &Options::new()).unwrap_err();
        assert!(error.kind == ErrorKind::Limit && error.cause.contains(limit), "{error}");
    }
}
