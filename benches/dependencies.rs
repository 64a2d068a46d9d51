//! The dependency parser, adaptation and projection. Arguments: a folder with `gum/train.conllu`, `gum/dev.conllu`,
//! `pud/en.conllu` and `pud/de.conllu`; and to run only some parts, `parser`, `adaptation` or `projection`.

use std::ops::Range;
use std::path::Path;
use std::time::Instant;

use treewright::{Attachments, Column, DependencyParser, Options, Result, Source, Treebank};

fn options(pairs: &[(&str, &str)]) -> Result<Options> {
    pairs.iter().try_fold(Options::new().with("threads", "2")?, |options, (name, value)| options.with(name, value))
}

fn part(treebank: &Treebank, range: Range<usize>) -> Treebank {
    treebank.dependencies().take(range.end).skip(range.start).cloned().collect()
}

fn joined(mut first: Treebank, second: Treebank) -> Treebank {
    first.append(second);
    first
}

fn compared(gold: &Treebank, test: &Treebank) -> Result<String> {
    let score = Attachments::of(&gold.dependencies().collect::<Vec<_>>(), &test.dependencies().collect::<Vec<_>>())?;
    Ok(format!("{:.1} / {:.1}", score.uas(), score.las()))
}

fn scored(parser: &DependencyParser, gold: &Treebank, keep_tags: &str) -> Result<String> {
    compared(gold, &parser.parse_treebank(gold, &options(&[("keep-tags", keep_tags)])?)?)
}

fn parser(train: &Treebank, dev: &Treebank) -> Result<()> {
    let start = Instant::now();
    let parser = DependencyParser::train(train, &Options::new())?;
    println!("| Training | {:.0} s |", start.elapsed().as_secs_f64());
    println!("| Own tags | {} |\n| Gold tags | {} |", scored(&parser, dev, "false")?, scored(&parser, dev, "true")?);
    let (mut text, words) = (Vec::new(), dev.dependencies().map(|sentence| sentence.len()).sum::<usize>());
    dev.write(&mut text, &Options::new())?;
    let start = Instant::now();
    (0..5).try_for_each(|_| parser.parse_stream(Source::Memory(&text), &mut std::io::sink(), &Options::new(), drop))?;
    println!(
        "| Reading, tagging, parsing and writing | {:.0} words/s |",
        5.0 * words as f64 / start.elapsed().as_secs_f64()
    );
    Ok(())
}

/// Every tenth sentence of the training file is set aside for the target trees.
fn adaptation(train: &Treebank, dev: &Treebank) -> Result<()> {
    let restyled = |treebank: &Treebank| {
        let mut text = Vec::new();
        treebank.write(&mut text, &options(&[("restyle", "prepositions,prague")])?)?;
        Treebank::load(Source::Memory(&text), &Options::new())
    };
    let source: Treebank =
        (0..).zip(train.dependencies()).filter(|(number, _)| number % 10 > 0).map(|(_, own)| own.clone()).collect();
    let (dev, plain) = (restyled(dev)?, options(&[])?);
    let alone = |treebank: &Treebank| scored(&DependencyParser::train(treebank, &plain)?, &dev, "false");
    let (first, file) = (DependencyParser::train(&source, &plain)?, tempfile::NamedTempFile::new()?);
    first.save(file.path())?;
    println!(
        "Source only: {}. Wholly in the target style: {}.",
        scored(&first, &dev, "false")?,
        alone(&restyled(train)?)?
    );
    println!(
        "| Target trees | Target only | Concatenation | Adapted, parsed source | Adapted, gold source | Rewritten treebank |"
    );
    for size in [10, 100, 1000] {
        let originals: Treebank = train.dependencies().step_by(10_000 / size).take(size).cloned().collect();
        let (target, reusing) = (restyled(&originals)?, options(&[("source-model", &file.path().to_string_lossy())])?);
        let (parsed, rewritten) = DependencyParser::adapt(&source, &target, &reusing)?;
        let (gold, _) = DependencyParser::adapt(&joined(source.clone(), originals), &target, &reusing)?;
        let row = [
            alone(&target)?,
            alone(&joined(source.clone(), target))?,
            scored(&parsed, &dev, "false")?,
            scored(&gold, &dev, "false")?,
            compared(&restyled(&source)?, &rewritten)?,
        ];
        println!("| {size} | {} |", row.join(" | "));
    }
    Ok(())
}

fn projection(english: &Treebank, german: &Treebank) -> Result<()> {
    let (source, translations, test) = (part(english, 0..800), part(german, 0..800), part(german, 800..1000));
    let tags_only = |treebank: &Treebank| {
        let lines = treebank.dependencies().flat_map(|own| {
            let line = |word| {
                let [id, tag, head, label] =
                    [Column::Id, Column::Upos, Column::Head, Column::Deprel].map(|column| own.get(word, column));
                format!("{id}\t_\t_\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n")
            };
            (0..own.len()).map(line).chain(["\n".to_owned()])
        });
        Treebank::load(Source::Memory(lines.collect::<String>().as_bytes()), &Options::new())
    };
    let alone =
        |train: &Treebank, test: &Treebank| scored(&DependencyParser::train(train, &options(&[])?)?, test, "true");
    let projected = |method, trees| {
        scored(
            &DependencyParser::project(&source, &translations, trees, &options(&[("projection", method)])?)?.0,
            &test,
            "true",
        )
    };
    println!("| Unsupervised EM (`--projection none`) | {} |", projected("none", None)?);
    println!("| English parser that sees only tags | {} |", alone(&tags_only(&source)?, &tags_only(&test)?)?);
    println!("| `--projection hard` | {} |\n| Projection | {} |", projected("hard", None)?, projected("soft", None)?);
    let few = part(german, 0..50);
    println!("| Projection, with 50 German trees | {} |", projected("soft", Some(&few))?);
    println!(
        "| 100 German trees alone | {} |\n| 800 German trees | {} |",
        alone(&part(german, 0..100), &test)?,
        alone(&translations, &test)?
    );
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let Some((data, parts)) = arguments.split_first() else {
        eprintln!("usage: cargo bench --bench dependencies -- FOLDER [PART]...");
        return Ok(());
    };
    let load = |name: &str| {
        Treebank::load(Source::Path(&Path::new(data).join(name).with_extension("conllu")), &Options::new())
    };
    type Part = fn(&Treebank, &Treebank) -> Result<()>;
    let all: [(&str, Part, _); 3] = [
        ("parser", parser, ["gum/train", "gum/dev"]),
        ("projection", projection, ["pud/en", "pud/de"]),
        ("adaptation", adaptation, ["gum/train", "gum/dev"]),
    ];
    let mut wanted = all.into_iter().filter(|(name, ..)| parts.is_empty() || parts.iter().any(|part| part == name));
    wanted.try_for_each(|(_, run, [first, second])| run(&load(first)?, &load(second)?))
}
