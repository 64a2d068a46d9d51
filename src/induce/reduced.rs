//! A corpus whose pairs are being rewritten to single symbols.

use super::table::Occurrence;
use crate::syntax::corpus::Distinct;

/// Stands before and after every sentence.
const EDGE: u32 = u32::MAX;

/// A constituent that is not yet part of a larger one, or that was.
#[derive(Clone, Copy)]
pub struct Piece {
    pub symbol: u32,
    start: u32,
    end: u32,
    pub count: u32,
}

pub struct Reduced {
    /// The pieces that are left of each sentence.
    pub sentences: Vec<Vec<Piece>>,
    /// At each position, the symbol of the largest constituent that ends there, and of that which starts there.
    /// Two reads give the current context of any constituent, however deep it lies.
    neighbours: Vec<[u32; 2]>,
}

impl Reduced {
    pub fn new(corpus: &[Distinct]) -> Self {
        let (mut sentences, mut neighbours) = (Vec::new(), Vec::new());
        for sentence in corpus {
            let piece = |(start, &symbol)| Piece { symbol, start, end: start + 1, count: sentence.count as u32 };
            sentences.push((neighbours.len() as u32..).zip(sentence.words).map(piece).collect());
            let words = sentence.words.iter().copied();
            neighbours.extend([EDGE].into_iter().chain(words.clone()).zip(words.chain([EDGE])).map(<[u32; 2]>::from));
        }
        Self { sentences, neighbours }
    }

    #[inline]
    pub fn context(&self, first: Piece, last: Piece) -> [u32; 2] {
        [self.neighbours[first.start as usize][0], self.neighbours[last.end as usize][1]]
    }

    /// The adjacent pairs that are `wanted`.
    pub fn pairs(&self, wanted: impl Fn([u32; 2]) -> bool) -> impl Iterator<Item = Occurrence> {
        let pairs = self
            .sentences
            .iter()
            .flat_map(|pieces| pieces.windows(2))
            .filter(move |two| wanted([two[0].symbol, two[1].symbol]));
        pairs.map(|two| Occurrence {
            pair: [two[0].symbol, two[1].symbol],
            context: self.context(two[0], two[1]),
            count: two[0].count,
        })
    }

    /// Rewrites pairs from left to right, without overlap, to the symbols that `rewrite` gives. It passes over a
    /// sentence that has changed again, with `again` true, until nothing changes.
    pub fn reduce(&mut self, rewrite: impl Fn([u32; 2], bool) -> Option<u32>, mut made: impl FnMut([u32; 2], Piece)) {
        for pieces in &mut self.sentences {
            for again in (0..).map(|pass| pass > 0) {
                let (length, mut read, mut written) = (pieces.len(), 0, 0);
                while read < length {
                    let mut piece = pieces[read];
                    if let Some(&next) = pieces.get(read + 1)
                        && let Some(symbol) = rewrite([piece.symbol, next.symbol], again)
                    {
                        piece = Piece { symbol, end: next.end, ..piece };
                        made([pieces[read].symbol, next.symbol], piece);
                        self.neighbours[piece.start as usize][1] = symbol;
                        self.neighbours[piece.end as usize][0] = symbol;
                        read += 1;
                    }
                    pieces[written] = piece;
                    (read, written) = (read + 1, written + 1);
                }
                pieces.truncate(written);
                if written == length {
                    break;
                }
            }
        }
    }
}
