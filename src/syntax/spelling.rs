//! How tokens are spelled where brackets and spaces mean something.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Writes `(` and `)` as `-LRB-` and `-RRB-`, and ASCII white space and NUL as `_`.
pub fn escape(token: &str) -> Cow<'_, str> {
    let blank = |c: char| c == '\0' || is_space(c);
    if !token.bytes().any(|byte| matches!(byte, b'(' | b')') || blank(byte.into())) {
        return token.into();
    }
    token.replace('(', "-LRB-").replace(')', "-RRB-").replace(blank, "_").into()
}

/// The one spelling under which lexicons and scorers know a token: escaped, and with accents composed.
pub fn canonical(token: &str) -> Cow<'_, str> {
    match token {
        "-LSB-" => "[".into(),
        "-RSB-" => "]".into(),
        "-LCB-" => "{".into(),
        "-RCB-" => "}".into(),
        _ if token.is_ascii() || is_nfc(token) => escape(token),
        _ => escape(token).nfc().collect(),
    }
}

/// The spelling under which the tokens of two files pair up. Editions of one corpus differ in their quote marks, and
/// in stray spaces at a token's ends.
pub fn paired(token: &str) -> Cow<'_, str> {
    match token.trim() {
        "``" | "''" | "“" | "”" => "\"".into(),
        token => canonical(token),
    }
}

/// Whether a character separates tokens. Other spaces, such as U+00A0, belong to their token.
pub fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}
