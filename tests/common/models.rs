//! Tiny models of every kind, and what any model or file can be asked to do.

use std::io::Read;
use std::sync::Arc;

use treewright::{Chunker, Corpus, DependencyParser, Grammar, Options, Parser, Phonotactics, Result, Source, Treebank};

use super::{options, project};

const TREES: &str = "(S (NP (N owls)) (VP (V hunt) (NP (NP (A small) (N mice)) (PP (P at) (NP (N night))))))\n\
                     (S (NP (N mice)) (VP (V say) (S (NP (N owls)) (VP (V hunt)))))\n";
pub const SENTENCES: &str = "owls hunt small mice at night\nmice say owls hunt\n";
const ALL_LEARNERS: &str = "crf,baseline,igtree,ib1,maxent,maxent-tagger,allis,lscg,automaton,tree,som,srn,ilp,mdl";

/// Each file's name starts with its kind.
pub const MODELS: &[(&str, &[(&str, &str)])] = &[
    ("grammar", &[("rounds", "1")]),
    ("grammar-product", &[("product", "2"), ("product-methods", "spectral,clustering"), ("states", "2")]),
    ("grammar-reranker", &[("method", "plain"), ("rerank", "true")]),
    ("deps", &[("epochs", "60")]),
    ("chunker", &[("method", "combination"), ("members", ALL_LEARNERS), ("voting", "tag-pair")]),
    (
        "chunker-cascade",
        &[("task", "parse"), ("method", "combination"), ("members", "crf,memory"), ("voting", "stacked")],
    ),
    ("chunker-clauses", &[("task", "clauses"), ("method", "ib1"), ("metric", "mvdm"), ("neighbours", "1")]),
    ("phonotactics", &[]),
    ("phonotactics-srn", &[("method", "srn")]),
    ("phonotactics-ilp", &[("method", "ilp")]),
];

pub fn train(name: &str, set: &Options) -> Result<Vec<u8>> {
    let set = &set.clone().with("hidden", "16")?;
    let trees = Treebank::load(Source::Memory(TREES.repeat(6).as_bytes()), set)?;
    let mut arcs = Vec::new();
    trees.write(&mut arcs, &options(&[("to", "conllu")]))?;
    Ok(match name.split('-').next() {
        Some("grammar") => Grammar::train(&trees, None, set)?.to_bytes(),
        Some("deps") => DependencyParser::train(&Treebank::load(Source::Memory(&arcs), set)?, set)?.to_bytes(),
        Some("chunker") => Chunker::train(&trees, set)?.to_bytes(),
        _ => Phonotactics::train(&Corpus::load(Source::Memory(SENTENCES.as_bytes()), set)?, set)?.to_bytes(),
    })
}

/// The committed model. One that is missing is made by `make generated`.
pub fn committed(name: &str) -> Vec<u8> {
    let (file, mut bytes) = (std::fs::File::open(project(&format!("tests/models/{name}.tw.gz"))).unwrap(), Vec::new());
    flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    bytes
}

/// What a model writes for some input.
pub fn answer(name: &str, model: &[u8], input: &[u8], set: &Options) -> Result<String> {
    let (model, input, mut out) = (Source::Memory(model), Source::Memory(input), Vec::new());
    match name.split('-').next() {
        Some("grammar") => {
            Parser::new(Arc::new(Grammar::load(model, set)?), set)?.parse_stream(input, &mut out, drop)?
        }
        Some("deps") => DependencyParser::load(model)?.parse_stream(input, &mut out, set, drop)?,
        Some("chunker") => Chunker::load(model)?.tag_stream(input, &mut out, set, drop)?,
        _ => Phonotactics::load(model)?.judge_stream(input, &mut out, set, drop)?,
    }
    Ok(String::from_utf8_lossy(&out).into())
}

/// Gives a model's bytes their right length and checksum.
pub fn reseal(bytes: &mut [u8]) {
    let length = bytes.len();
    bytes[24..32].copy_from_slice(&(length as u64).to_le_bytes());
    let checksum = crc32fast::hash(&bytes[..length - 4]);
    bytes[length - 4..].copy_from_slice(&checksum.to_le_bytes());
}
