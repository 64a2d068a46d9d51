//! The model file: a header, named little-endian sections, and a checksum. docs/formats.md has the layout.

use std::cell::Cell;

use bytemuck::Pod;
use half::f16;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::symbols::Symbols;

const MAGIC: &[u8; 8] = b"\x89TWM\r\n\x1a\n";
const VERSION: u32 = 1;
const HEADER: usize = 32;
const NAME: usize = 24;
const ALIGN: usize = 8;

/// Whether these bytes begin as a model file does.
pub fn is_model(bytes: &[u8]) -> bool {
    !bytes.is_empty() && MAGIC.starts_with(&bytes[..bytes.len().min(4)])
}

/// Whether a model's header names this kind.
pub fn has_kind(bytes: &[u8], kind: &str) -> bool {
    is_model(bytes) && bytes.get(12..HEADER - 8).is_some_and(|name| unpadded(name) == kind.as_bytes())
}

/// Collects the sections of a model.
pub struct Writer {
    bytes: Vec<u8>,
}

impl Writer {
    /// Begins a model of a kind, named in at most 12 bytes.
    pub fn new(kind: &str) -> Self {
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()[..], kind.as_bytes()].concat();
        bytes.resize(HEADER, 0);
        Self { bytes }
    }

    /// Adds a section of numbers.
    pub fn numbers<T: Pod>(&mut self, name: &str, numbers: &[T]) {
        let start = self.bytes.len();
        self.bytes.extend(name.as_bytes());
        self.bytes.resize(start + NAME, 0);
        self.bytes.extend((size_of_val(numbers) as u64).to_le_bytes());
        let data = self.bytes.len();
        self.bytes.extend(bytemuck::cast_slice(numbers));
        swap_if_big_endian::<T>(&mut self.bytes[data..]);
        self.bytes.resize(self.bytes.len().next_multiple_of(ALIGN), 0);
    }

    /// Adds a section of records whose fields are all four bytes long.
    pub fn records<T: Pod>(&mut self, name: &str, records: &[T]) {
        self.numbers::<u32>(name, bytemuck::cast_slice(records));
    }

    /// Adds a section of numbers at half precision.
    pub fn halves(&mut self, name: &str, numbers: impl Iterator<Item = f32>) {
        self.numbers(name, &numbers.map(|x| f16::from_f32(x).to_bits()).collect::<Vec<_>>());
    }

    /// Adds a section of strings, none of which holds a line feed.
    pub fn lines<'a>(&mut self, name: &str, lines: impl Iterator<Item = &'a str>) {
        self.numbers(name, lines.flat_map(|line| [line, "\n"]).collect::<String>().as_bytes());
    }

    /// Adds a section of one such string.
    pub fn line(&mut self, name: &str, line: &str) {
        self.lines(name, [line].into_iter());
    }

    /// Adds a section of names and their values.
    pub fn pairs(&mut self, name: &str, pairs: &[(String, String)]) {
        self.lines(name, pairs.iter().flat_map(|(name, value)| [name.as_str(), value]));
    }

    /// The finished file.
    pub fn finish(mut self) -> Vec<u8> {
        let length = self.bytes.len() as u64 + 4;
        self.bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
        self.bytes.extend(crc32fast::hash(&self.bytes).to_le_bytes());
        self.bytes
    }
}

/// The sections of a file whose length and checksum are right.
pub struct Sections<'a> {
    all: Vec<Section<'a>>,
    /// Which of the sections of one name is read.
    pub member: usize,
    /// The next section, where they are read in the order that they were written.
    next: Option<Cell<usize>>,
}

impl<'a> Sections<'a> {
    /// Checks a model of the given kind.
    pub fn open(bytes: &'a [u8], kind: &str) -> Result<Self> {
        let refuse = |cause: String| Err(Error::new(ErrorKind::Model, cause));
        if bytes.is_empty() || !bytes.iter().zip(MAGIC).all(|(a, b)| a == b) {
            return refuse("this is not a treewright model; training makes one".into());
        }
        let length = bytes.get(HEADER - 8..HEADER).map_or(u64::MAX, little_endian);
        if (bytes.len() as u64) < length || bytes.len() < HEADER + 4 {
            return refuse(format!("the model is cut short at {} bytes; copy or train it again", bytes.len()));
        }
        let (body, checksum) = bytes.split_at(bytes.len() - 4);
        let version = little_endian(&bytes[8..12]);
        if version > VERSION.into() {
            return refuse(format!(
                "the model has format {version}, newer than this library's {VERSION}; upgrade treewright"
            ));
        }
        if u64::from(crc32fast::hash(body)) != little_endian(checksum) {
            return Err(Error::damaged("its checksum is wrong; copy or train it again"));
        }
        let found = unpadded(&bytes[12..HEADER - 8]);
        if found != kind.as_bytes() {
            return refuse(format!("this model is a {}, not a {kind}", String::from_utf8_lossy(found)));
        }
        let (mut sections, mut rest) = (Vec::new(), &body[HEADER..]);
        while !rest.is_empty() {
            let (section, after) = split_section(rest).ok_or_else(|| Error::damaged("a section runs past the end"))?;
            sections.push(section);
            rest = after;
        }
        Ok(Self { all: sections, member: 0, next: None })
    }

    /// From now on each read takes the next section, which must have the name asked for.
    pub fn in_order(self) -> Self {
        Self { next: Some(Cell::new(0)), ..self }
    }

    /// A section of so many numbers.
    pub fn array<T: Pod, const N: usize>(&self, name: &str) -> Result<[T; N]> {
        self.numbers(name)?.try_into().map_err(|_| impossible(name))
    }

    /// A section of one string.
    pub fn line(&self, name: &str) -> Result<&'a str> {
        self.lines(name)?.next().ok_or_else(|| impossible(name))
    }

    /// A section of numbers.
    pub fn numbers<T: Pod>(&self, name: &str) -> Result<Vec<T>> {
        let bytes = self.bytes(name)?;
        require(bytes.len().is_multiple_of(size_of::<T>()), name)?;
        let mut numbers = vec![T::zeroed(); bytes.len() / size_of::<T>()];
        let target = bytemuck::cast_slice_mut(&mut numbers);
        target.copy_from_slice(bytes);
        swap_if_big_endian::<T>(target);
        Ok(numbers)
    }

    /// A section of numbers below `end`.
    pub fn indices<T: Pod + Into<u64>>(&self, name: &str, end: usize) -> Result<Vec<T>> {
        let numbers = self.numbers::<T>(name)?;
        require(numbers.iter().fold(true, |all, &number| all & (number.into() < end as u64)), name).map(|()| numbers)
    }

    /// A section of records whose fields are all four bytes long.
    pub fn records<T: Pod>(&self, name: &str) -> Result<Vec<T>> {
        bytemuck::try_cast_slice(&self.numbers::<u32>(name)?).map(<[T]>::to_vec).map_err(|_| impossible(name))
    }

    /// A section of finite numbers.
    pub fn floats(&self, name: &str) -> Result<Vec<f32>> {
        finite(self.numbers(name)?, name)
    }

    /// A section of finite numbers at half precision.
    pub fn halves(&self, name: &str) -> Result<Vec<f32>> {
        use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};
        finite(self.numbers::<u16>(name)?.reinterpret_cast::<f16>().to_f32_vec(), name)
    }

    /// A section of strings.
    pub fn lines(&self, name: &str) -> Result<impl Iterator<Item = &'a str> + use<'a>> {
        Ok(std::str::from_utf8(self.bytes(name)?).map_err(|_| impossible(name))?.split_terminator('\n'))
    }

    /// A section of names and their values.
    pub fn pairs(&self, name: &str) -> Result<Vec<(String, String)>> {
        Ok(self
            .lines(name)?
            .collect::<Vec<_>>()
            .chunks_exact(2)
            .map(|pair| (pair[0].to_owned(), pair[1].to_owned()))
            .collect())
    }

    /// A section of distinct strings.
    pub fn symbols(&self, name: &str) -> Result<Symbols> {
        let mut symbols = Symbols::default();
        for (id, line) in self.lines(name)?.enumerate() {
            require(!line.is_empty() && symbols.intern(line) as usize == id, name)?;
        }
        Ok(symbols)
    }

    /// How many sections have this name.
    pub fn count(&self, name: &str) -> usize {
        self.named(name).count()
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Section<'a>> {
        self.all.iter().filter(move |(known, _)| *known == name.as_bytes())
    }

    fn bytes(&self, name: &str) -> Result<&'a [u8]> {
        let section = match &self.next {
            Some(next) => self.all.get(next.replace(next.get() + 1)).filter(|(known, _)| *known == name.as_bytes()),
            None => self.named(name).nth(self.member),
        };
        section.map(|&(_, bytes)| bytes).ok_or_else(|| Error::damaged(format!("it has no `{name}` section")))
    }
}

/// Refuses a model unless its `section` is `sound`.
pub fn require(sound: bool, section: &str) -> Result<()> {
    if sound { Ok(()) } else { Err(impossible(section)) }
}

/// The error for a section whose values cannot be right.
pub fn impossible(section: &str) -> Error {
    Error::damaged(format!("its `{section}` section has impossible values"))
}

fn finite(numbers: Vec<f32>, section: &str) -> Result<Vec<f32>> {
    require(numbers.iter().fold(true, |all, x| all & x.is_finite()), section)?;
    Ok(numbers)
}

type Section<'a> = (&'a [u8], &'a [u8]);

fn split_section(bytes: &[u8]) -> Option<(Section<'_>, &[u8])> {
    let (head, rest) = bytes.split_at_checked(NAME + 8)?;
    let length = usize::try_from(little_endian(&head[NAME..])).ok()?;
    Some(((unpadded(&head[..NAME]), rest.get(..length)?), rest.get(length.next_multiple_of(ALIGN)..)?))
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn unpadded(name: &[u8]) -> &[u8] {
    name.split(|&byte| byte == 0).next().unwrap_or_default()
}

fn swap_if_big_endian<T>(bytes: &mut [u8]) {
    if cfg!(target_endian = "big") {
        bytes.chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
}
