//! Times bounds. Argument: a folder with `NAME/train.mrg` and `NAME/dev.mrg` for each treebank.

use std::path::Path;
use std::time::Instant;

use treewright::{Bound, Options, Result, Source, Treebank};

/// The treebank, whether dev is added to train, and an option.
const ROWS: [(&str, bool, &str, &str); 11] = [
    ("wsj-sample", true, "max-length", "10"),
    ("wsj-sample", true, "max-length", "20"),
    ("wsj-sample", true, "class", "variant"),
    ("craft", false, "max-length", "10"),
    ("craft", false, "class", "variant"),
    ("craft", false, "class", "strict"),
    ("craft", false, "left-context", "1"),
    ("craft", false, "terminals", "words"),
    ("wsj-sample", true, "class", "sc"),
    ("icepahc", false, "class", "variant"),
    ("keyaki", false, "class", "variant"),
];

fn main() -> Result<()> {
    let Some(data) = std::env::args().skip(1).find(|argument| !argument.starts_with("--")) else {
        eprintln!("usage: cargo bench --bench bounds -- FOLDER");
        return Ok(());
    };
    println!(
        "| Treebank | Option | K | Most W | Most hits | Best F1 | With the root | Seconds |\n|---|---|---|---|---|---|---|---|"
    );
    for (name, with_dev, option, value) in ROWS {
        let load = |file: &str| Treebank::load(Source::Path(&Path::new(&data).join(name).join(file)), &Options::new());
        let mut treebank = load("train.mrg")?;
        if with_dev {
            treebank.append(load("dev.mrg")?);
        }
        let start = Instant::now();
        let figures = Bound::compute(&treebank, &Options::new().with(option, value)?)?.figures;
        let range = |(found, upper, digits): (&str, &str, usize)| match [found, upper]
            .map(|key| figures[key].as_f64().unwrap_or(0.0))
        {
            [found, upper] if found == upper => format!("{found:.digits$}"),
            [found, upper] => format!("{found:.digits$} to {upper:.digits$}"),
        };
        let keys = [
            ("max_w", "upper_w", 0),
            ("max_hits", "upper_hits", 0),
            ("best_f1", "upper_f1", 4),
            ("best_f1_with_root", "upper_f1_with_root", 4),
        ];
        let (cells, seconds) = (keys.map(range).join(" | "), start.elapsed().as_secs_f64());
        println!("| {name} | `--{option} {value}` | {} | {cells} | {seconds:.2} |", figures["gold_spans"]);
    }
    Ok(())
}
