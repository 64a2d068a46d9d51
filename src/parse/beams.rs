//! How wide a search is.

/// How far below the best, in log score, each kind of candidate may fall and still be kept.
#[derive(Clone, Copy, Debug)]
pub struct Beams {
    pub tags: f32,
    pub spans: f32,
    pub classes: f32,
    pub edges: f32,
    /// The most spans kept, for each word.
    pub spans_per_word: usize,
}

impl Beams {
    pub fn for_effort(effort: &str) -> Self {
        let balanced = Self { tags: 6.0, spans: 10.0, classes: 9.0, edges: 12.0, spans_per_word: 12 };
        match effort {
            "fast" => balanced.times(0.7),
            "best" => balanced.times(1.4),
            _ => balanced,
        }
    }

    /// Tight pruning would let the classifier choose the tree even with its scores turned off.
    pub fn for_grammar_alone(self) -> Self {
        Self { tags: self.tags, edges: self.edges * 0.7, ..self.times(1.8) }
    }

    pub fn times(self, factor: f32) -> Self {
        Self {
            tags: self.tags * factor,
            spans: self.spans * factor,
            classes: self.classes * factor,
            edges: self.edges * factor,
            spans_per_word: (self.spans_per_word as f32 * factor) as usize,
        }
    }
}
