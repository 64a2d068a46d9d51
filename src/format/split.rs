//! Finds the sentences in running English text.

use std::ops::Range;

use super::tokenise::tokenise;

/// Capitalised, these show that a new sentence has begun even after an abbreviation.
const OPENERS: &str = "The A An This That These Those It He She We They I There But However In If When";

/// The byte range of each sentence. A blank line always ends one; a single line break never does.
pub fn split_sentences(text: &str) -> Vec<Range<usize>> {
    let (mut sentences, mut ended) = (Vec::<Range<usize>>::new(), false);
    let mut previous = "";
    for range in tokenise(text) {
        let token = &text[range.clone()];
        let gap = &text[sentences.last().map_or(0, |sentence| sentence.end)..range.start];
        // What closes a quotation or bracket stays with the sentence that it closes.
        let closes = token.starts_with(|c| ")]}”’»」』）".contains(c))
            || token == "''"
            || gap.is_empty() && matches!(token, "\"" | "'");
        let stops = token.chars().all(|c| ".?!…。？！".contains(c));
        let continues = closes || stops || token.starts_with(|c: char| c.is_lowercase() || ",;:".contains(c));
        let after_abbreviation =
            previous.len() > 2 && previous.ends_with('.') && OPENERS.split(' ').any(|opener| opener == token);
        match sentences.last_mut() {
            Some(sentence) if gap.matches('\n').count() < 2 && !after_abbreviation && (continues || !ended) => {
                sentence.end = range.end
            }
            _ => sentences.push(range),
        }
        (ended, previous) = (stops || ended && closes, token);
    }
    sentences
}

#[cfg(test)]
mod tests {
    #[test]
    fn sentences_end_where_a_reader_would_end_them() {
        let sentences = [
            "A heading",
            "Dr. Lee paid $3.50,\nand left the U.S.",
            "She said \"Why?!\"",
            "\"Because!\" he said (twice).",
            "(See Fig. 2 by J. Smith.)",
            "雨が降る。",
            "No stop",
        ];
        let text = format!(" {}\r\n\r\n{}\n", sentences[0], sentences[1..].join(" "));
        assert_eq!(super::split_sentences(&text).into_iter().map(|range| &text[range]).collect::<Vec<_>>(), sentences);
    }
}
