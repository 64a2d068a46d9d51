//! Cuts English text into tokens as the Penn Treebank does, without changing any character.

use std::ops::Range;

/// Words that keep their full stop, besides initials and those with a stop inside.
const ABBREVIATIONS: &str = "\
    mr mrs ms messrs dr prof st sr jr gen gov sen sens rep reps rev lt col sgt capt mt ft ave blvd \
    inc corp co cos ltd bros dept univ vs etc al cf approx fig figs eq vol pp jan feb apr aug sep sept oct nov dec \
    calif fla conn ariz colo mich minn tenn wis va pa ga md ky ala okla nev kan neb mo";
/// The same, where only a number after it shows that it is one.
const BEFORE_NUMBERS: [&str; 4] = ["no", "nos", "mar", "p"];
const CLITICS: [&str; 7] = ["n't", "'s", "'m", "'d", "'re", "'ve", "'ll"];
/// Words that are two tokens, with the length of the first.
const FUSED: [(&str, usize); 6] = [("cannot", 3), ("gonna", 3), ("wanna", 3), ("gotta", 3), ("gimme", 3), ("lemme", 3)];

/// The byte range of each token. Together they cover everything but white space.
pub fn tokenise(text: &str) -> Vec<Range<usize>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    loop {
        at = text.len() - text[at..].trim_start().len();
        let rest = &text[at..];
        if rest.is_empty() {
            return tokens;
        }
        if let Some(length) = link(rest).or_else(|| mark(rest)) {
            tokens.push(at..at + length);
            at += length;
            continue;
        }
        let length = word(rest);
        let (first, mut end) = (tokens.len(), length);
        while let Some(cut) = last_part(&rest[..end]) {
            tokens.push(at + cut..at + end);
            end = cut;
        }
        tokens.push(at..at + end);
        tokens[first..].reverse();
        at += length;
    }
}

fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’')
}

/// Letters, digits and the combining marks that follow them.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '\u{300}'..='\u{36f}' | '\u{ad}' | '_')
}

/// The length of a web address at the start, without the punctuation after it.
fn link(text: &str) -> Option<usize> {
    ["http://", "https://", "ftp://", "www."].iter().any(|scheme| text.starts_with(scheme)).then(|| {
        let whole = text.split(|c: char| c.is_whitespace() || "<>\"”".contains(c)).next().unwrap_or(text);
        whole.trim_end_matches(|c| ".,;:!?)]}'’".contains(c)).len()
    })
}

/// The length of the punctuation or symbol at the start, or `None` if a word starts there.
fn mark(text: &str) -> Option<usize> {
    if ["-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"].iter().any(|name| text.starts_with(name)) {
        return Some(5);
    }
    let first = text.chars().next().filter(|&c| !is_letter(c))?;
    let after = &text[first.len_utf8()..];
    let letters = &after[..after.find(|c| !is_letter(c)).unwrap_or(after.len())];
    let number = letters.starts_with(|c: char| c.is_ascii_digit());
    let clitic = CLITICS.iter().any(|clitic| clitic[1..].eq_ignore_ascii_case(letters)) || letters == "em";
    if is_apostrophe(first) && (clitic || number) || matches!(first, '-' | '−' | '.') && number {
        return None;
    }
    Some(match first {
        '.' | '-' | '*' => text.len() - text.trim_start_matches(first).len(),
        '`' | '\'' if after.starts_with(first) => 2,
        // An emoji with its modifiers, and whatever is joined to it.
        _ => {
            let mut joined = false;
            let continues = |c: char| {
                let modifier = matches!(c, '\u{200d}' | '\u{fe0f}' | '\u{20e3}')
                    || matches!(c, '\u{1f3fb}'..='\u{1f3ff}' | '\u{1f1e6}'..='\u{1f1ff}');
                (std::mem::replace(&mut joined, c == '\u{200d}') || modifier) && !c.is_whitespace()
            };
            text.len() - after.trim_start_matches(continues).len()
        }
    })
}

/// The length of the word at the start, with its full stop if it is an abbreviation.
fn word(text: &str) -> usize {
    let (mut characters, mut previous) = (text.char_indices().peekable(), None::<char>);
    while let Some((at, c)) = characters.next() {
        let next = characters.peek().map_or(' ', |&(_, next)| next);
        let inside = match (previous.replace(c), c) {
            (None, _) => true,
            (_, '-' | '‐' | '‑' | '/' | '\\' | '&' | '@' | '.' | '\'' | '’') if is_letter(next) => true,
            (Some(previous), ',' | ':') => previous.is_ascii_digit() && next.is_ascii_digit(),
            (_, '\\') => next == '/',
            (_, '.') => !text[at..].starts_with("...") && keeps_stop(&text[..at], &text[at + 1..]),
            (_, '$') if text[..at].bytes().all(|byte| byte.is_ascii_uppercase()) => return at + 1,
            _ => is_letter(c),
        };
        if !inside {
            return at;
        }
    }
    text.len()
}

fn keeps_stop(word: &str, after: &str) -> bool {
    let is = |known: &str| known.eq_ignore_ascii_case(word);
    let next = after.trim_start().chars().next();
    let initial =
        word.len() == 1 && word != "I" && word.starts_with(char::is_uppercase) && next.is_some_and(char::is_alphabetic);
    let dotted = word.contains('.')
        && word.split('.').all(|part| (1..=2).contains(&part.len()) && part.starts_with(char::is_alphabetic));
    let capitalised = word.starts_with(char::is_uppercase);
    initial
        || dotted
        || ABBREVIATIONS.split(' ').any(is) && (capitalised || next.is_some() || is("etc") || is("al"))
        || BEFORE_NUMBERS.into_iter().any(is) && next.is_some_and(|c| c.is_ascii_digit())
        || capitalised && after.starts_with(',')
}

/// Where the last token of a word such as `doesn't` begins, if it has several.
fn last_part(word: &str) -> Option<usize> {
    if let Some((_, cut)) = FUSED.iter().find(|(fused, _)| fused.eq_ignore_ascii_case(word)) {
        return Some(*cut);
    }
    CLITICS.iter().find_map(|clitic| {
        let (cut, _) = word.char_indices().nth_back(clitic.len() - 1)?;
        let plain = word[cut..].chars().map(|c| if is_apostrophe(c) { '\'' } else { c.to_ascii_lowercase() });
        (cut > 0 && plain.eq(clitic.chars())).then_some(cut)
    })
}

#[cfg(test)]
mod tests {
    use super::tokenise;

    fn spaced(text: &str) -> String {
        tokenise(text).into_iter().map(|range| &text[range]).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn follows_the_penn_conventions_and_leaves_its_own_output_alone() {
        for (text, tokens) in [
            ("Time flies, doesn't it?", "Time flies , does n't it ?"),
            ("\"I can’t,\" Dr. Lee's son said.", "\" I ca n’t , \" Dr. Lee 's son said ."),
            ("It cost $3,000.50 (5%) at 10:30--or US$4...", "It cost $ 3,000.50 ( 5 % ) at 10:30 -- or US$ 4 ..."),
            (
                "The boys' well-known AT&T deal, e.g. No. 5, cannot wait.",
                "The boys ' well-known AT&T deal , e.g. No. 5 , can not wait .",
            ),
            ("See https://a.org/x?y=1, or mail jo@a.org.", "See https://a.org/x?y=1 , or mail jo@a.org ."),
            (
                "``J. O'Neil shouldn't've left the U.S. in the '80s''",
                "`` J. O'Neil should n't 've left the U.S. in the '80s ''",
            ),
            ("He left. It was -5 outside 👨‍👩‍👧!", "He left . It was -5 outside 👨‍👩‍👧 !"),
        ] {
            assert_eq!(spaced(text), tokens);
            assert_eq!(spaced(tokens), tokens);
        }
    }

    #[test]
    fn any_text_is_covered_exactly() {
        let pieces = [
            "a", "É", "n't", "’", "'", ".", "-", " ", "\u{a0}", "3", ",", "$", "www.", "\u{200d}", "雨", "\\", "/",
            "s", "`",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(
                tokenise(&text)
                    .iter()
                    .all(|range| !range.is_empty() && !text[range.clone()].contains(char::is_whitespace)),
                "{text:?}"
            );
            assert_eq!(spaced(&text).replace(' ', ""), text.replace(char::is_whitespace, ""));
        }
    }
}
