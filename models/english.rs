//! Rebuilds the built-in English model: `make english CRAFT=train.mrg GUM=train-ccby.mrg`.
//!
//! The two treebanks are first brought to one style, that of the Penn Treebank's newswire.

use std::path::PathBuf;

use treewright::{Error, Grammar, Node, Options, Result, Source, TreeBuilder, Treebank};

/// GUM is a tenth of the size, and much nearer to everyday English.
const GUM_WEIGHT: f64 = 4.0;
const OPTIONS: [(&str, &str); 4] = [("rounds", "5"), ("hidden", "96"), ("epochs", "8"), ("threads", "2")];

/// CRAFT's labels for the parts of an article, and for phrases inside a noun phrase.
const DISSOLVED: [&str; 4] = ["CAPTION", "HEADING", "TITLE", "NML"];

#[derive(Clone)]
enum Part {
    Word { tag: String, text: String },
    Phrase { label: String, children: Vec<Part> },
}

impl Part {
    fn label(&self) -> &str {
        let (Self::Word { tag: label, .. } | Self::Phrase { label, .. }) = self;
        label
    }

    /// Its text, if it is one word, however many labels lie over that.
    fn only_word(&self) -> Option<&str> {
        match self {
            Self::Word { text, .. } => Some(text),
            Self::Phrase { children, .. } if children.len() == 1 => children[0].only_word(),
            Self::Phrase { .. } => None,
        }
    }

    fn build(&self, builder: &mut TreeBuilder, style: usize) {
        match self {
            Self::Word { tag, text } => {
                let (tag, text) = respelled(tag, text, style);
                builder.leaf(tag, &text);
            }
            Self::Phrase { label, children } => {
                builder.open(label);
                children.iter().for_each(|child| child.build(builder, style));
                builder.close();
            }
        }
    }
}

/// What stands for `node` in its parent.
fn harmonised(node: Node) -> Vec<Part> {
    if let Some(word) = node.word() {
        return vec![Part::Word { tag: node.label().into(), text: word.into() }];
    }
    let (label, before): (_, Vec<_>) = (node.label(), node.children().flat_map(harmonised).collect());
    let mut children = join_hyphens(&before);
    let modifier =
        node.next_sibling().is_some() && node.parent().is_some_and(|parent| ["NP", "NML"].contains(&parent.label()));
    match &mut children[..] {
        // "wild-type" before a noun is one adjective, with no phrase of its own.
        [Part::Word { tag, .. }] if before.len() > 1 && (label == "ADJP" || modifier && label != "NP") => {
            *tag = "JJ".into();
            if modifier {
                return children;
            }
        }
        [_, _, ..] if DISSOLVED[..3].contains(&label) => return vec![Part::Phrase { label: "FRAG".into(), children }],
        _ => {}
    }
    if DISSOLVED.contains(&label) { children } else { vec![Part::Phrase { label: label.into(), children }] }
}

/// Makes one word of each run of words with hyphens or slashes between. It takes the last word's tag.
fn join_hyphens(parts: &[Part]) -> Vec<Part> {
    let mut joined = Vec::new();
    for part in parts {
        if let [.., first, mark] = &joined[..]
            && let (Some(a), Some(b @ ("-" | "/")), Some(c)) =
                (Part::only_word(first), Part::only_word(mark), part.only_word())
            && ["HYPH", "SYM"].contains(&mark.label())
            && a.ends_with(char::is_alphanumeric)
            && c.starts_with(char::is_alphanumeric)
        {
            let tag = if matches!(part, Part::Word { .. }) { part.label() } else { "NN" };
            let word = Part::Word { tag: tag.into(), text: format!("{a}{b}{c}") };
            joined.splice(joined.len() - 2.., [word]);
        } else {
            joined.push(part.clone());
        }
    }
    joined
}

/// Gives tags their newswire names, and spells quotes and dashes in one of the three ways that people do.
fn respelled<'a>(tag: &'a str, text: &str, style: usize) -> (&'a str, String) {
    let double = ["\"", "“", "”", "``", "''"].contains(&text);
    match (tag, text) {
        ("``", _) if double => (tag, ["``", "\"", "“"][style].into()),
        ("''", _) if double => (tag, ["''", "\"", "”"][style].into()),
        (":" | "HYPH", "--" | "—") => (":", ["--", "--", "—"][style].into()),
        ("IN", "to" | "To") => ("TO", text.into()),
        ("AFX", _) => ("JJ", text.into()),
        ("HYPH", _) => (":", text.into()),
        _ if style == 2 => (tag, text.replace('\'', "’")),
        _ => (tag, text.replace('’', "'")),
    }
}

fn main() -> Result<()> {
    let [craft, gum, model] = &std::env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] else {
        return Err(Error::usage("usage: english CRAFT_TRAIN GUM_TRAIN_CCBY MODEL"));
    };
    let options = OPTIONS.iter().try_fold(Options::new(), |options, (name, value)| options.with(name, value))?;
    let (mut treebank, mut builder) = (Treebank::default(), TreeBuilder::default());
    for (path, weight) in [(craft, 1.0), (gum, GUM_WEIGHT)] {
        let original = Treebank::load(Source::Path(path), &options)?;
        // Entries of a bibliography are not sentences.
        let sentences = original.trees().filter(|tree| tree.nodes().all(|node| node.label() != "CIT"));
        for (index, root) in sentences.filter_map(|tree| tree.node(0)).enumerate() {
            harmonised(root).iter().for_each(|part| part.build(&mut builder, index % 3));
            treebank.push(builder.finish(), weight)?;
        }
    }
    Grammar::train(&treebank, None, &options)?.save(model)
}
