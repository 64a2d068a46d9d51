//! Bytes in and out: gzip, encodings, standard streams, and files that appear whole or not at all.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::{Compression, bufread::MultiGzDecoder, write::GzEncoder};

use super::container::is_model;
use super::lines::Lines;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::ENCODING;

const GZIP: &[u8] = &[0x1f, 0x8b];
/// Enough to show what a file is. Longer reads pass it by.
const BUFFER: usize = 1 << 16;

/// A buffered stream of bytes.
pub type Reader<'a> = BufReader<Box<dyn Read + 'a>>;

/// Where input comes from.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// A file or, for treebanks, a folder.
    Path(&'a Path),
    /// Bytes as a file would hold them.
    Memory(&'a [u8]),
    /// Standard input.
    Stdin,
}

impl<'a> Source<'a> {
    /// Adds this source's name to an error.
    pub fn blame(self, error: Error) -> Error {
        Error { file: error.file.or_else(|| self.name()), ..error }
    }

    pub(crate) fn name(self) -> Option<String> {
        match self {
            Self::Path(path) => Some(path.display().to_string()),
            Self::Memory(_) => None,
            Self::Stdin => Some("<stdin>".into()),
        }
    }

    /// Its length in bytes, if that is known before reading.
    pub(crate) fn size(self) -> Option<u64> {
        match self {
            Self::Path(path) => fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len()),
            Self::Memory(bytes) => Some(bytes.len() as u64),
            Self::Stdin => None,
        }
    }

    /// Opens it, undoing gzip.
    pub(crate) fn open(self) -> Result<Reader<'a>> {
        let mut reader = match self {
            Self::Path(path) => buffered(File::open(path)?),
            Self::Memory(bytes) => buffered(bytes),
            Self::Stdin => buffered(io::stdin()),
        };
        Ok(if reader.fill_buf()?.starts_with(GZIP) { buffered(MultiGzDecoder::new(reader)) } else { reader })
    }

    /// Opens it as what should be UTF-8, with no byte order mark. [`utf8`] checks that it is.
    pub(crate) fn open_text(self, options: &Options) -> Result<Reader<'a>> {
        let encoding = options
            .text(&ENCODING)
            .map(|name| {
                let known = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
                known(name)
                    .or_else(|| known(&name.replace('-', "")))
                    .ok_or_else(|| Error::usage(format!("unknown encoding `{name}`")))
            })
            .transpose()?
            .filter(|&encoding| encoding != encoding_rs::UTF_8);
        let mut reader = self.open()?;
        if is_model(reader.fill_buf()?) && reader.buffer().len() >= 4 {
            return Err(Error::input("this is a model, where text was expected"));
        }
        // The decoder waits for three bytes, which a pipe with one short line would never send.
        let text: Box<dyn Read> = if encoding.is_none() && Encoding::for_bom(reader.fill_buf()?).is_none() {
            Box::new(reader)
        } else {
            let mut decoder = DecodeReaderBytesBuilder::new();
            Box::new(decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true).build(reader))
        };
        Ok(buffered(Lines::new(text, options)))
    }

    /// All the bytes of a model, or enough of anything else to show that it is none.
    pub(crate) fn read_model(self) -> Result<Vec<u8>> {
        let mut reader = self.open()?;
        if is_model(reader.fill_buf()?) { self.read_all(reader) } else { Ok(reader.buffer().to_vec()) }
    }

    /// All the bytes of a model, or of a text that is still to be decoded.
    pub(crate) fn read(self, options: &Options) -> Result<Vec<u8>> {
        let mut reader = self.open()?;
        self.read_all(if is_model(reader.fill_buf()?) { reader } else { buffered(Lines::undecoded(reader, options)) })
    }

    /// All its bytes, as what should be UTF-8.
    pub(crate) fn read_decoded(self, options: &Options) -> Result<Vec<u8>> {
        self.read_all(self.open_text(options)?)
    }

    fn read_all(self, mut reader: Reader) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        // Left to itself, reading to the end starts with a few bytes, which would show too little of a text's lines.
        reader.fill_buf()?;
        // The size only saves growing, so it does not matter if that much is not to be had.
        let _ = bytes.try_reserve_exact(self.size().unwrap_or(0) as usize);
        reader.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// All its text.
    pub(crate) fn read_text(self, options: &Options) -> Result<String> {
        String::from_utf8(self.read_decoded(options)?)
            .map_err(|error| not_text().at_line(line_at(error.as_bytes(), error.utf8_error().valid_up_to())))
    }
}

fn buffered<'a>(reader: impl Read + 'a) -> Reader<'a> {
    BufReader::with_capacity(BUFFER, Box::new(reader))
}

/// The bytes as text.
pub fn utf8(bytes: &[u8]) -> Result<&str> {
    std::str::from_utf8(bytes).map_err(|error| not_text().at_line(line_at(bytes, error.valid_up_to())))
}

/// The error for bytes that are not UTF-8.
pub fn not_text() -> Error {
    Error::input("not valid UTF-8; if the text has another encoding, name it, as in --encoding latin1")
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text[..offset]).count()
}

/// Writes a file beside `path` and moves it into place only once it is complete. A `.gz` name compresses.
pub fn write_whole<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        let value;
        if path.extension().is_some_and(|extension| extension == "gz") {
            let mut gzip = GzEncoder::new(&mut out, Compression::default());
            value = write(&mut gzip)?;
            gzip.finish()?;
        } else {
            value = write(&mut out)?;
        }
        out.flush()?;
        Ok(value)
    };
    let replace = || -> Result<T> {
        let old = fs::metadata(path).ok();
        // A device or pipe must be written to, not replaced.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fill(&File::create(path)?);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let (draft, file) = Draft::beside(&target)?;
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        let value = fill(&file)?;
        file.sync_all()?;
        drop(file);
        fs::rename(&draft.path, target)?;
        Ok(value)
    };
    replace().map_err(|error| error.in_file(path.display()))
}

/// Fails if [`write_whole`] plainly would, so that long work need not be done first.
pub fn check_writable(path: &Path) -> Result<()> {
    let result = match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => Ok(()),
        _ => Draft::beside(path).map(drop),
    };
    result.map_err(|error| Error::from(error).in_file(path.display()))
}

/// A new file in the folder of its target, which is deleted unless it is renamed first.
struct Draft {
    path: PathBuf,
}

impl Draft {
    fn beside(target: &Path) -> io::Result<(Self, File)> {
        let path =
            target.with_file_name(format!(".treewright-{:016x}", RandomState::new().hash_one(std::process::id())));
        File::create_new(&path).map(|file| (Self { path }, file))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
