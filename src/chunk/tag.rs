//! Chunks one sentence, a treebank or a stream.

use std::io::Write;

use serde_json::json;

use super::model::Chunker;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{INPUT, JSON, MAX_TOKEN_BYTES, SCHEME};
use crate::base::threads;
use crate::format::brackets::check_token;
use crate::format::columns::{for_each_table, width_of, width_of_bytes};
use crate::format::files::{Source, utf8};
use crate::format::json;
use crate::format::records::Record;
use crate::format::sentences::Input;
use crate::format::stream::{Answer, Notice, Stream};
use crate::numeric::float_mode::pool_thread;
use crate::numeric::simd::Cpu;
use crate::syntax::chunks::{Chunks, Layout, Table};
use crate::syntax::schemes::{Scheme, Tags};
use crate::syntax::treebank::{Entry, Treebank};

const BATCH: usize = 4096;

/// A chunker with what the options say.
struct Worker<'a> {
    chunker: &'a Chunker,
    cpu: Cpu,
    scheme: Scheme,
    /// `None` for columns.
    input: Option<Input>,
    token_bytes: usize,
}

impl<'a> Worker<'a> {
    fn new(chunker: &'a Chunker, options: &Options) -> Result<Self> {
        let scheme = options.text(&SCHEME).and_then(Scheme::named).unwrap_or(chunker.scheme);
        scheme.check(chunker.nested)?;
        let input = options.text(&INPUT).map(|name| Input::named(Some(name)));
        Ok(Self { chunker, cpu: Cpu::new(options), scheme, input, token_bytes: options.get(&MAX_TOKEN_BYTES) })
    }

    /// Gives `then` the columns of a sentence with its guesses as a further one. With `completed`, the columns that
    /// the chunker predicted are there too.
    fn chunk<T>(&self, given: &Table, completed: bool, then: impl FnOnce(&Table, &Tags) -> T) -> Result<T> {
        let words = self.chunker.complete(self.cpu, given)?;
        let tags = self.scheme.tags(&self.chunker.find(self.cpu, &words), words.len());
        Ok(then(if completed && words.width > given.width { &words } else { given }, &tags))
    }

    /// Visits each sentence of a text, which has `width` columns if it has any.
    fn each(&self, text: &str, width: Option<usize>, mut visit: impl FnMut(&Table, &Tags, Layout)) -> Result<()> {
        let Some(input) = self.input else {
            // Before any row has come, there can only be a document mark.
            let width = width.unwrap_or_else(|| text.split_ascii_whitespace().count().max(1));
            return for_each_table(text, width, self.token_bytes, |table, layout| {
                let line = layout.line.max(1);
                self.chunk(table, false, |table, tags| visit(table, tags, layout)).map_err(|error| error.at_line(line))
            });
        };
        let sentence = input.read(text)?;
        let tokens = sentence.tokens();
        tokens.iter().try_for_each(|token| check_token(&token.text, self.token_bytes))?;
        let words = Table { width: 1, fields: tokens.iter().map(|token| token.text.as_str()).collect() };
        let tags: Option<Vec<_>> = tokens.iter().map(|token| token.heaviest_tag()).collect();
        let given = tags.map_or_else(|| words.clone(), |tags| words.with(tags));
        self.chunk(&given, true, |table, tags| visit(table, tags, Layout::default()))
    }

    fn answer(&self, record: &Record, width: Option<usize>, as_json: bool) -> Answer {
        let mut out = String::with_capacity(2 * record.bytes.len());
        let write = |table: &Table, tags: &Tags, layout: Layout| match as_json {
            true if table.len() == 0 && self.input.is_none() => {}
            true => out += &json::line(&Chunks::unchecked(&table.with(tags.iter()), layout)),
            false => layout.write(&table.with(tags.iter()), &mut out),
        };
        let Err(error) = utf8(&record.bytes).and_then(|text| self.each(text, width, write)) else {
            return (out.into(), None);
        };
        let text = match as_json {
            true => json::line(&json!({ "error": error.cause, "words": [], "chunks": [] })).into(),
            false => [record.bytes.trim_ascii_end(), b"\n\n"].concat(),
        };
        (text, Some(Notice::Refused(record.blame(error))))
    }
}

fn map<I: Sync, O: Send>(items: &[I], options: &Options, work: impl Fn(&I) -> O + Sync) -> Result<Vec<O>> {
    threads::map(items, options, pool_thread, || (), |(), item| work(item))
}

impl Chunker {
    /// Chunks one sentence: lines of columns or, under the `input` option, another form.
    pub fn tag(&self, text: &str, options: &Options) -> Result<Chunks> {
        let (worker, mut sentences) = (Worker::new(self, options)?, Vec::new());
        let width = if worker.input.is_none() { width_of(text) } else { None };
        worker.each(text, width, |table, tags, layout| {
            sentences.push(Chunks::unchecked(&table.with(tags.iter()), layout))
        })?;
        sentences.retain(|sentence| !sentence.is_empty());
        match sentences.len() {
            0 | 1 => Ok(sentences.pop().unwrap_or_else(|| Chunks::unchecked(&Table::default(), Layout::default()))),
            count => Err(Error::input(format!("the text has {count} sentences, where one was expected"))),
        }
    }

    /// Every sentence of a treebank with the guesses as a further column, on the threads that the options give. A
    /// tree gives its words and tags.
    pub fn tag_treebank(&self, treebank: &Treebank, options: &Options) -> Result<Treebank> {
        let worker = Worker::new(self, options)?;
        let chunk = |entry: &Entry| {
            let (given, layout) = match &entry.chunks {
                Some(own) => (own.input().with(own.tags()), own.layout.clone()),
                None => (Table::of_tagged(entry.tagged()), Layout::default()),
            };
            let line = layout.line;
            let placed = |error: Error| treebank.blame(Error { line: Some(line).filter(|&line| line > 0), ..error });
            let marked = |table: &Table, tags: &Tags| Entry::from(Chunks::unchecked(&table.with(tags.iter()), layout));
            worker.chunk(&given, false, marked).map_err(placed)
        };
        map(treebank.entries(), options, chunk)?.into_iter().collect()
    }

    /// Writes columns, or JSON, for each sentence of `source`. One that is refused is written as it came, and does not
    /// stop the others.
    pub fn tag_stream(
        &self,
        source: Source,
        out: &mut dyn Write,
        options: &Options,
        notify: impl FnMut(Notice),
    ) -> Result<()> {
        let (worker, as_json, mut width) = (Worker::new(self, options)?, options.get(&JSON), None);
        // Columns come in blocks, as CoNLL-U does.
        let stream = Stream { source, input: worker.input.unwrap_or(Input::Conllu), batch: BATCH };
        stream.answer(options, out, notify, |batch, options| {
            width = width.or_else(|| batch.iter().find_map(|record| width_of_bytes(&record.bytes)));
            map(batch, options, |record| worker.answer(record, width, as_json))
        })
    }
}
