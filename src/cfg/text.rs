//! Grammars as text, in the notation of NLTK: `NP -> Det N [0.7] | 'we' [0.3]`.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_normalization::char::is_combining_mark;

use super::rules::{Cfg, Part, Rules};
use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::base::settings::{MAX_RULES, MAX_TOKEN_BYTES};
use crate::format::brackets::check_token;
use crate::format::files::not_text;
use crate::syntax::spelling::is_space;

/// The line between a specialised grammar and its original.
const FALLBACK: &str = "%fallback";

#[derive(Debug, PartialEq)]
enum Token {
    Word(String),
    Label(String),
    Probability(f64),
    Arrow,
    Bar,
    /// A backslash at the end of a line.
    Continued,
}

/// Reads UTF-8 text. Comments may hold any bytes.
pub fn read(bytes: &[u8], options: &Options) -> Result<Cfg> {
    let (limit, most) = (options.get(&MAX_TOKEN_BYTES), options.get::<usize>(&MAX_RULES));
    let text = String::from_utf8_lossy(bytes);
    let damaged = matches!(text, Cow::Owned(_));
    let (mut rules, mut tokens, mut specialised) = (Rules::default(), Vec::new(), None);
    // The blank line ends a last rule that is continued.
    for (number, line) in (1..).zip(text.lines().chain([""])) {
        if line.trim_ascii() == FALLBACK && tokens.is_empty() && specialised.is_none() {
            specialised = Some(std::mem::take(&mut rules).finish(options)?);
            continue;
        }
        if tokens.is_empty() {
            rules.line = Some(number);
        }
        let check = |token: &str| {
            if damaged && token.contains('\u{fffd}') { Err(not_text()) } else { check_token(token, limit) }
        };
        scan(line, &mut tokens, check).map_err(|error| error.at_line(number))?;
        if tokens.pop_if(|last| *last == Token::Continued).is_none() {
            statement(&tokens, &mut rules).map_err(|error| Error { line: rules.line, ..error })?;
            tokens.clear();
            if rules.len() > most {
                let cause = format!("the grammar has more than {most} rules (the limit `max-rules`)");
                return Err(Error::limit(cause).at_line(number));
            }
        }
    }
    let last = rules.finish(options)?;
    let Some(mut cfg) = specialised else { return Ok(last) };
    cfg.fallback = Some(last.into());
    Ok(cfg)
}

/// Adds the tokens of a line to those of the statement so far. `check` may refuse a symbol.
fn scan(line: &str, tokens: &mut Vec<Token>, check: impl Fn(&str) -> Result<()>) -> Result<()> {
    let mut rest = line;
    loop {
        rest = rest.trim_start();
        let Some(first) = rest.chars().next().filter(|&first| first != '#') else { return Ok(()) };
        let enclosed = |closer: char| {
            let unclosed = || Error::input(format!("`{}` lacks its closing {closer}", excerpt(rest)));
            rest[1..].split_once(closer).ok_or_else(unclosed)
        };
        let (token, after) = match first {
            // Grammars read off the Penn Treebank have a tag of two single quotes.
            '\'' if rest.strip_prefix("''").is_some_and(|after| after.chars().next().is_none_or(is_space)) => {
                (Token::Label("''".into()), &rest[2..])
            }
            '\'' | '"' => enclosed(first).map(|(word, after)| (Token::Word(unescape(word)), after))?,
            '[' => {
                let (number, after) = enclosed(']')?;
                let fault = |_| Error::input(format!("`[{}]` is not a probability", excerpt(number)));
                (Token::Probability(number.trim().parse().map_err(fault)?), after)
            }
            '|' => (Token::Bar, &rest[1..]),
            '-' if rest.starts_with("->") && tokens.len() == 1 => (Token::Arrow, &rest[2..]),
            '\\' if rest.trim_end() == "\\" => (Token::Continued, ""),
            _ => {
                let (label, after) = rest.split_at(label_length(rest, tokens.is_empty()));
                (Token::Label(unescape(label)), after)
            }
        };
        if let Token::Word(name) | Token::Label(name) = &token {
            check(name)?;
        }
        tokens.push(token);
        rest = after;
    }
}

/// A label ends at a space, bar or probability, at a backslash that ends the line, and on the left side at its arrow.
fn label_length(rest: &str, is_left: bool) -> usize {
    let length = rest.find(|c: char| c.is_whitespace() || matches!(c, '|' | '[')).unwrap_or(rest.len());
    match rest[..length].find("->") {
        Some(arrow @ 1..) if is_left && !rest[length..].trim_start().starts_with("->") => arrow,
        _ if length > 1 && rest.trim_end().len() == length && rest[..length].ends_with('\\') => length - 1,
        _ => length,
    }
}

fn statement(tokens: &[Token], rules: &mut Rules) -> Result<()> {
    match tokens {
        [] => Ok(()),
        [Token::Label(directive), Token::Label(start)] if directive == "%start" => {
            rules.set_start(start);
            Ok(())
        }
        [Token::Label(left), Token::Arrow, alternatives @ ..] => {
            alternatives.split(|token| *token == Token::Bar).try_for_each(|tokens| alternative(left, tokens, rules))
        }
        _ => Err(Error::input("expected a rule, such as `NP -> Det 'cat'`, or `%start` and a symbol")),
    }
}

fn alternative(left: &str, tokens: &[Token], rules: &mut Rules) -> Result<()> {
    let (symbols, probability) = match tokens {
        [symbols @ .., Token::Probability(probability)] => (symbols, Some(*probability)),
        _ => (tokens, None),
    };
    let parts = symbols.iter().map(|token| match token {
        Token::Word(word) => Ok(Part::Word(word)),
        Token::Label(label) if label == "->" => {
            Err(Error::input("a second `->`; put each nonterminal's rules on a line of their own"))
        }
        Token::Label(label) if label == "''" && symbols.len() == 1 => {
            Err(Error::input("`''` alone is unclear; for an empty rule, leave the right side out"))
        }
        Token::Label(label) => Ok(Part::Label(label)),
        _ => Err(Error::input("a probability must come last in its alternative")),
    });
    rules.add(left, &parts.collect::<Result<Vec<_>>>()?, probability)
}

impl Cfg {
    /// One rule a line.
    pub fn to_text(&self) -> String {
        let spell = |symbol| {
            if self.names.is_word(symbol) { quoted(self.names.name(symbol)) } else { bare(self.names.name(symbol)) }
        };
        let spelled: Vec<_> = (0..self.names.len() as u32).map(spell).collect();
        let mut text = String::new();
        if self.productions[0].left != self.start {
            text.extend(["%start ", &spelled[self.start as usize], "\n"]);
        }
        for rule in &self.productions {
            text.extend([&spelled[rule.left as usize], " ->"]);
            text.extend(rule.right.iter().flat_map(|&symbol| [" ", &spelled[symbol as usize]]));
            // Writing to a string cannot fail. Rust writes no exponent, which NLTK would refuse.
            let _ = if self.weighted { writeln!(text, " [{}]", rule.probability) } else { writeln!(text) };
        }
        if let Some(original) = &self.fallback {
            text.extend([FALLBACK, "\n", &original.to_text()]);
        }
        text
    }
}

fn quoted(word: &str) -> String {
    let quote = if word.contains('\'') { '"' } else { '\'' };
    format!("{quote}{}{quote}", escape(word, |_, c| c != quote && !c.is_control()))
}

fn bare(label: &str) -> String {
    // Python's `\w` leaves out combining marks and enclosed letters, which Rust counts as alphabetic.
    let letter = |c: char| c.is_alphanumeric() && !is_combining_mark(c) && !matches!(c, 'Ⓐ'..='ⓩ' | '🄰'..='🆉');
    escape(label, |at, c| letter(c) || matches!(c, '_' | '/') || at > 0 && matches!(c, '^' | '<' | '>' | '-'))
}

/// Writes each character that is not `allowed` at its place as `_x24_`, with its code in hexadecimal.
fn escape(name: &str, allowed: impl Fn(usize, char) -> bool) -> String {
    let mut text = String::new();
    for (at, c) in name.char_indices() {
        // An underscore must not come to start what reads as an escape.
        let deceives = name[at..].strip_prefix("_x").is_some_and(|rest| rest.starts_with(is_hex));
        if allowed(at, c) && !deceives {
            text.push(c);
        } else {
            text += &format!("_x{:02X}_", u32::from(c));
        }
    }
    text
}

fn is_hex(c: char) -> bool {
    matches!(c, '0'..='9' | 'A'..='F')
}

fn unescape(name: &str) -> String {
    let (mut text, mut rest) = (String::new(), name);
    while let Some((before, after)) = rest.split_once("_x") {
        let code = after.split_once('_').filter(|(code, _)| code.len() >= 2 && code.chars().all(is_hex));
        let decoded =
            code.and_then(|(code, after)| Some((char::from_u32(u32::from_str_radix(code, 16).ok()?)?, after)));
        text += before;
        match decoded {
            Some((c, _)) => text.push(c),
            None => text += "_x",
        }
        rest = decoded.map_or(after, |(_, after)| after);
    }
    text + rest
}
