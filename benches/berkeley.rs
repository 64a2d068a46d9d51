//! Runs treewright and the Berkeley parser, one after the other, and prints their figures side by side.
//!
//! Arguments: the Berkeley parser's jar; a folder with `NAME/train.mrg` and `NAME/dev.mrg` for each
//! treebank; and, to save the Berkeley parser's training, a folder of its grammars named `NAME.gr`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use treewright::{Options, Source, Treebank, score};

/// Each treebank, with the better of four and five rounds for the Berkeley parser.
const TREEBANKS: [(&str, &str); 4] = [("craft", "5"), ("wsj-sample", "4"), ("icepahc", "4"), ("keyaki", "5")];

/// What one run of a program took.
#[derive(Clone, Copy)]
struct Cost {
    cpu: f64,
    wall: f64,
    megabytes: f64,
}

// `wait4` reaps the child, which the lint cannot see.
#[allow(clippy::zombie_processes)]
fn measure(command: &mut Command, input: &Path, output: &Path) -> Cost {
    let start = Instant::now();
    command.stdin(File::open(input).unwrap()).stdout(File::create(output).unwrap()).stderr(Stdio::null());
    let (child, mut status) = (command.spawn().unwrap(), 0);
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to live values.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        usage
    };
    assert_eq!(status, 0, "{command:?} failed");
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let unit = if cfg!(target_os = "macos") { 1e6 } else { 1e6 / 1024.0 };
    Cost {
        cpu: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        wall: start.elapsed().as_secs_f64(),
        megabytes: usage.ru_maxrss as f64 / unit,
    }
}

fn ours(verb: &str, threads: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_treewright"));
    command.args([verb, "--threads", threads]);
    command
}

fn java() -> Command {
    let mut command = Command::new("java");
    command.args(["-Xmx5g", "-XX:+UseSerialGC"]);
    command
}

/// One treebank's files, and a scratch folder.
struct Bench {
    train: PathBuf,
    dev: PathBuf,
    sentences: usize,
    scratch: tempfile::TempDir,
}

struct Parsing {
    f1: f64,
    per_second: f64,
    start_up: f64,
    cost: Cost,
}

impl Bench {
    fn new(folder: &Path) -> Self {
        let (dev, scratch) = (folder.join("dev.mrg"), tempfile::tempdir().unwrap());
        let trees = Treebank::load(Source::Path(&dev), &Options::new()).unwrap();
        trees.save(&scratch.path().join("words"), &Options::new().with("to", "tokens").unwrap()).unwrap();
        fs::write(scratch.path().join("one"), "a\n").unwrap();
        Self { train: folder.join("train.mrg"), dev, sentences: trees.trees().len(), scratch }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn run(&self, command: &mut Command, input: &str) -> Cost {
        measure(command, &self.file(input), &self.file("output"))
    }

    fn train(&self, threads: &str) -> Cost {
        self.run(ours("train", threads).arg(&self.train).arg("-o").arg(self.file(threads)), "one")
    }

    /// Start-up is the CPU time for a one-word input, and is left out of the speed.
    fn parse(&self, command: &mut Command) -> Parsing {
        let (start_up, cost) = (self.run(command, "one").cpu, self.run(command, "words"));
        let f1 = score(Source::Path(&self.dev), Source::Path(&self.file("output")), &Options::new())
            .unwrap()
            .all
            .labelled
            .f1();
        Parsing { f1, per_second: self.sentences as f64 / (cost.cpu - start_up), start_up, cost }
    }

    fn two_threads(&self, training: Cost) {
        let same = |a: &str, b: &str| {
            if fs::read(self.file(a)).unwrap() == fs::read(self.file(b)).unwrap() {
                "same bytes"
            } else {
                "DIFFERENT BYTES"
            }
        };
        let ratio = training.wall / self.train("2").wall;
        println!("| Two threads, training | | {ratio:.2} times one | {} |", same("1", "2"));
        let [one, two] = ["1", "2"].map(|threads| {
            measure(
                ours("parse", threads).arg("-m").arg(self.file("1")),
                &self.file("words"),
                &self.file(&format!("trees{threads}")),
            )
            .wall
        });
        println!("| Two threads, parsing | | {:.2} times one | {} |", one / two, same("trees1", "trees2"));
    }
}

fn main() {
    let paths: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--") && !argument.is_empty())
        .map(PathBuf::from)
        .collect();
    let [jar, data, grammars @ ..] = &paths[..] else {
        return eprintln!("usage: make bench JAR=BerkeleyParser-1.7.jar DATA=FOLDER [GRAMMARS=FOLDER]");
    };
    println!("| | Berkeley | treewright | Gain |\n|---|---|---|---|");
    for (name, rounds) in TREEBANKS.into_iter().filter(|(name, _)| data.join(name).is_dir()) {
        let bench = Bench::new(&data.join(name));
        let ready = grammars.iter().map(|folder| folder.join(name).with_extension("gr")).find(|path| path.is_file());
        let grammar = ready.clone().unwrap_or_else(|| bench.file("berkeley.gr"));
        let their_training = ready.is_none().then(|| {
            let mut trainer = java();
            trainer.arg("-cp").arg(jar).args([
                "edu.berkeley.nlp.PCFGLA.GrammarTrainer",
                "-treebank",
                "SINGLEFILE",
                "-SMcycles",
                rounds,
            ]);
            bench.run(trainer.arg("-path").arg(&bench.train).arg("-out").arg(&grammar), "one")
        });
        let theirs = bench.parse(java().arg("-jar").arg(jar).arg("-gr").arg(&grammar).args(["-maxLength", "400"]));
        let training = bench.train("1");
        let parse = |flags: &[&str]| bench.parse(ours("parse", "1").arg("-m").arg(bench.file("1")).args(flags));
        let speed = |row: &str, own: &Parsing| {
            let (a, b) = (&theirs, own);
            println!(
                "| {row}: F1, sentences/s | {:.2}, {:.1} | {:.2}, {:.0} | {:+.2}, {:.0} times |",
                a.f1,
                a.per_second,
                b.f1,
                b.per_second,
                b.f1 - a.f1,
                b.per_second / a.per_second
            );
        };
        let own = parse(&[]);
        speed(&format!("{name} dev"), &own);
        let (peer, gain) = their_training.map_or(("not run".into(), String::new()), |cost| {
            (format!("{:.0} s, {:.0} MB", cost.cpu, cost.megabytes), format!("{:.0} times", cost.cpu / training.cpu))
        });
        println!("| Training on {name} | {peer} | {:.1} s, {:.0} MB | {gain} |", training.cpu, training.megabytes);
        if name == "craft" {
            for flags in [["--effort", "fast"], ["--effort", "best"], ["--simd", "avx2"]] {
                speed(&format!("craft dev, `{}`", flags.join(" ")), &parse(&flags));
            }
            println!(
                "| Start-up with the craft model | {:.2} s | {:.3} s | {:.0} times |",
                theirs.start_up,
                own.start_up,
                theirs.start_up / own.start_up
            );
            println!(
                "| Peak memory, parsing craft dev | {:.0} MB | {:.0} MB | |",
                theirs.cost.megabytes, own.cost.megabytes
            );
            bench.two_threads(training);
        }
        if name == "wsj-sample" {
            println!(
                "| Built-in model on wsj-sample dev: F1 | | {:.2} | |",
                bench.parse(ours("parse", "1").args(["--input", "tokens"])).f1
            );
        }
    }
}
