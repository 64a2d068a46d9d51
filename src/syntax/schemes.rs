//! Labelled spans, and the schemes that write them as one tag for each word.

use std::cmp::Reverse;

use crate::base::error::{Error, Result, excerpt};

/// Some neighbouring words and their label, which may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chunk<'a> {
    /// The position of its first word.
    pub start: usize,
    /// The position after its last word.
    pub end: usize,
    /// Its type, such as `NP`.
    pub label: &'a str,
}

/// Puts each chunk before those inside it. Chunks over the same words keep their order.
pub fn sort(chunks: &mut [Chunk]) {
    chunks.sort_by_key(|chunk| (chunk.start, Reverse(chunk.end)));
}

/// Whether any of these sorted chunks lies inside another.
pub fn nest(chunks: &[Chunk]) -> bool {
    chunks.windows(2).any(|pair| pair[1].start < pair[0].end)
}

/// A value of the `scheme` option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    Iob2,
    Iob1,
    Ioe2,
    Ioe1,
    Bioes,
    Bilou,
    Brackets,
}

/// Where a file fits several, the first is taken.
pub const SCHEMES: [(&str, Scheme); 7] = [
    ("iob2", Scheme::Iob2),
    ("iob1", Scheme::Iob1),
    ("ioe2", Scheme::Ioe2),
    ("ioe1", Scheme::Ioe1),
    ("bioes", Scheme::Bioes),
    ("bilou", Scheme::Bilou),
    ("brackets", Scheme::Brackets),
];

impl Scheme {
    pub fn named(name: &str) -> Option<Self> {
        SCHEMES.iter().find(|(known, _)| *known == name).map(|&(_, scheme)| scheme)
    }

    pub fn name(self) -> &'static str {
        SCHEMES[self as usize].0
    }

    /// Fails if it cannot write such chunks.
    pub fn check(self, nested: bool) -> Result<()> {
        match nested && self != Self::Brackets {
            true => Err(Error::usage(format!("these chunks nest, which {} cannot show; use brackets", self.name()))),
            false => Ok(()),
        }
    }

    /// The scheme under which the fewest of these sentences' tags would change.
    pub fn of<'a>(sentences: impl Iterator<Item = Vec<&'a str>>) -> Self {
        let mut changes = [0; Self::Brackets as usize];
        for tags in sentences {
            if tags.first().is_some_and(|tag| is_bracket(tag)) {
                return Self::Brackets;
            }
            let chunks = flat(tags.iter().copied());
            for (changes, (_, scheme)) in changes.iter_mut().zip(SCHEMES) {
                scheme.mark(&chunks, |word, letter, _| *changes += usize::from(!tags[word].starts_with(letter)));
            }
        }
        SCHEMES[(0..changes.len()).min_by_key(|&scheme| changes[scheme]).unwrap_or(0)].1
    }

    /// The tag of each word. The chunks are sorted, and nest only under [`Scheme::Brackets`].
    pub fn tags(self, chunks: &[Chunk], words: usize) -> Tags {
        let mut tags = Tags { text: String::with_capacity(6 * words), ends: Vec::with_capacity(words) };
        if self == Self::Brackets {
            let (mut rest, mut open) = (chunks.iter().peekable(), Vec::new());
            for word in 0..words {
                while let Some(chunk) = rest.next_if(|chunk| chunk.start == word) {
                    tags.text.push('(');
                    tags.text.extend(chunk.label.chars().map(|c| if matches!(c, '(' | ')' | '*') { '_' } else { c }));
                    open.push(chunk.end);
                }
                tags.text.push('*');
                while open.pop_if(|end| *end == word + 1).is_some() {
                    tags.text.push(')');
                }
                tags.ends.push(tags.text.len());
            }
            return tags;
        }
        self.mark(chunks, |word, letter, label| {
            tags.outside_until(word);
            tags.text.push(letter);
            if !label.is_empty() {
                tags.text.push('-');
                tags.text.push_str(label);
            }
            tags.ends.push(tags.text.len());
        });
        tags.outside_until(words);
        tags
    }

    /// Visits each word of each chunk with its letter.
    fn mark<'a>(self, chunks: &[Chunk<'a>], mut visit: impl FnMut(usize, char, &'a str)) {
        let touch = |first: &Chunk, second: &Chunk| first.end == second.start && first.label == second.label;
        for (index, chunk) in chunks.iter().enumerate() {
            for word in chunk.start..chunk.end {
                let letter = match (self, word == chunk.start, word + 1 == chunk.end) {
                    (Self::Iob1, true, _) if index > 0 && touch(&chunks[index - 1], chunk) => 'B',
                    (Self::Ioe1, _, true) if chunks.get(index + 1).is_some_and(|next| touch(chunk, next)) => 'E',
                    (Self::Bioes, true, true) => 'S',
                    (Self::Bilou, true, true) => 'U',
                    (Self::Iob2 | Self::Bioes | Self::Bilou, true, _) => 'B',
                    (Self::Ioe2 | Self::Bioes, _, true) => 'E',
                    (Self::Bilou, _, true) => 'L',
                    _ => 'I',
                };
                visit(word, letter, chunk.label);
            }
        }
    }
}

/// The tags of one sentence.
pub struct Tags {
    text: String,
    ends: Vec<usize>,
}

impl Tags {
    pub fn get(&self, word: usize) -> &str {
        &self.text[word.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[word]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.ends.len()).map(|word| self.get(word))
    }

    fn outside_until(&mut self, word: usize) {
        while self.ends.len() < word {
            self.text.push('O');
            self.ends.push(self.text.len());
        }
    }
}

impl<'a> FromIterator<&'a str> for Tags {
    fn from_iter<I: IntoIterator<Item = &'a str>>(tags: I) -> Self {
        let mut text = String::new();
        let add = |tag| {
            text.push_str(tag);
            text.len()
        };
        Self { ends: tags.into_iter().map(add).collect(), text }
    }
}

/// The letter and label of a tag such as `B-NP`, `I` or `O`.
fn split(tag: &str) -> Option<(u8, &str)> {
    match *tag.as_bytes() {
        [letter @ (b'O' | b'B' | b'I' | b'E' | b'S' | b'L' | b'U')] => Some((letter, "")),
        [letter @ (b'B' | b'I' | b'E' | b'S' | b'L' | b'U' | b'[' | b']'), b'-', _, ..] => Some((letter, &tag[2..])),
        _ => None,
    }
}

pub fn is_bracket(tag: &str) -> bool {
    tag.starts_with(['(', '*'])
}

/// The chunks of tags in any scheme but brackets, as conlleval finds them: a stray `I` opens a chunk. What is no
/// tag is outside.
pub fn flat<'a>(tags: impl Iterator<Item = &'a str>) -> Vec<Chunk<'a>> {
    let (mut chunks, mut goes_on) = (Vec::<Chunk>::with_capacity(tags.size_hint().0), false);
    for (word, tag) in tags.enumerate() {
        let (letter, label) = split(tag).unwrap_or((b'O', ""));
        match chunks.last_mut() {
            _ if letter == b'O' => {}
            Some(last) if goes_on && matches!(letter, b'I' | b'E' | b'L') && last.label == label => last.end += 1,
            _ => chunks.push(Chunk { start: word, end: word + 1, label }),
        }
        goes_on = matches!(letter, b'B' | b'I');
    }
    chunks
}

/// The labels that a tag such as `(S(NP*`, `*))` or `*S)` opens, and those that it closes, which may be left out.
fn split_brackets(tag: &str) -> Option<(impl Iterator<Item = &str>, impl Iterator<Item = &str>)> {
    // Named entities write `(PER)` for `(PER*)`.
    let (opens, closes) =
        tag.split_once('*').or_else(|| Some(tag.split_at(tag.find(')').filter(|&at| !tag[..at].ends_with('('))?)))?;
    let is_sound = (opens.is_empty() || opens.starts_with('(') && !opens.contains(')'))
        && (closes.is_empty() || closes.ends_with(')') && !closes.contains(['(', '*']));
    is_sound.then(|| (opens.split('(').skip(1), closes.split_terminator(')')))
}

/// The labels of a tag of any scheme, if it is one.
pub fn labels(tag: &str) -> Option<Vec<&str>> {
    match split(tag) {
        Some((b'O', _)) => Some(Vec::new()),
        Some((_, label)) => Some(vec![label]),
        None => split_brackets(tag).map(|(opens, _)| opens.collect()),
    }
}

/// Whether a sentence could begin with this tag.
pub fn can_begin(tag: &str) -> bool {
    split(tag).is_some() || split_brackets(tag).is_some_and(|(opens, closes)| opens.count() >= closes.count())
}

/// The sorted chunks of one sentence's tags. An error's line counts its words from 1.
pub fn read<'a>(tags: impl Iterator<Item = &'a str> + Clone) -> Result<Vec<Chunk<'a>>> {
    let not_a_tag = |word: usize, tag| {
        Error::input(format!("`{}` is not a chunk tag such as B-NP, I-NP, O or (NP*", excerpt(tag))).at_line(word + 1)
    };
    if !tags.clone().next().is_some_and(is_bracket) {
        let wrong = tags.clone().enumerate().find(|(_, tag)| split(tag).is_none());
        return wrong.map_or_else(|| Ok(flat(tags)), |(word, tag)| Err(not_a_tag(word, tag)));
    }
    let (mut chunks, mut open) = (Vec::new(), Vec::new());
    for (word, tag) in tags.enumerate() {
        let (opens, closes) = split_brackets(tag).ok_or_else(|| not_a_tag(word, tag))?;
        for label in opens {
            open.push(chunks.len());
            chunks.push(Chunk { start: word, end: word, label });
        }
        for label in closes {
            let closed = open.pop().filter(|&chunk| label.is_empty() || chunks[chunk].label == label);
            let fault = || Error::input(format!("`{}` closes a bracket that is not open", excerpt(tag)));
            chunks[closed.ok_or_else(|| fault().at_line(word + 1))?].end = word + 1;
        }
    }
    match open.pop() {
        Some(chunk) => Err(Error::input("a bracket opens here and never closes").at_line(chunks[chunk].start + 1)),
        None => Ok(chunks),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scheme_marks_as_defined() {
        let chunks = read("B-NP I-NP B-NP B-VP O B-NP".split(' ')).unwrap();
        let expected = [
            "B-NP I-NP B-NP B-VP O B-NP",
            "I-NP I-NP B-NP I-VP O I-NP",
            "I-NP E-NP E-NP E-VP O E-NP",
            "I-NP E-NP I-NP I-VP O I-NP",
            "B-NP E-NP S-NP S-VP O S-NP",
            "B-NP L-NP U-NP U-VP O U-NP",
            "(NP* *) (NP*) (VP*) * (NP*)",
        ];
        for ((_, scheme), expected) in SCHEMES.into_iter().zip(expected) {
            assert_eq!(scheme.tags(&chunks, 6).iter().collect::<Vec<_>>().join(" "), expected);
            assert_eq!(Scheme::of([expected.split(' ').collect()].into_iter()), scheme);
        }
    }

    #[test]
    fn random_chunks_survive_every_scheme() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (mut chunks, mut words) = (Vec::new(), random.usize(..2));
            for _ in 0..random.usize(..8) {
                let end = words + random.usize(1..4);
                chunks.push(Chunk { start: words, end, label: ["NP", "A-B", ""][random.usize(..3)] });
                words = end + random.usize(..3) / 2;
            }
            for (_, scheme) in SCHEMES {
                assert_eq!(read(scheme.tags(&chunks, words).iter()).unwrap(), chunks, "{scheme:?}");
            }
        }
    }

    #[test]
    fn brackets_nest_and_must_balance() {
        let spans = |tags: &'static str| {
            read(tags.split(' ')).map(|chunks| chunks.iter().map(|c| (c.start, c.end, c.label)).collect::<Vec<_>>())
        };
        assert_eq!(spans("(S(S* *S) (PER) *S)").unwrap(), [(0, 4, "S"), (0, 2, "S"), (2, 3, "PER")]);
        for (tags, line) in [("(S* *) *)", 3), ("* (S* *", 2), ("(S* *NP)", 2), ("* B-NP", 2), ("O NN", 2)] {
            assert_eq!(spans(tags).unwrap_err().line, Some(line), "{tags}");
        }
    }
}
