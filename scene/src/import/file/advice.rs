//! Putting the TOML parser's errors in terms of scene files, with what to write instead.

use std::ops::Range;

use super::schema;

/// How many bare words are put in quotes, at most, to learn what the first one's key takes.
const MOST_BARE_WORDS: usize = 32;

/// The parser's terms, and ours.
const TERMS: [(&str, &str); 8] = [
    ("unknown field", "unknown key"),
    ("expected f64", "expected a number"),
    ("expected u32", "expected a whole number"),
    ("expected i32", "expected a whole number"),
    ("expected a boolean", "expected true or false"),
    ("expected a sequence", "expected a list in [brackets]"),
    ("expected a string", "expected text in \"quotes\""),
    ("\n", "; "),
];

/// `line` is the one that the error points to.
pub(super) fn cause(error: &toml::de::Error, text: &str, line: &str) -> String {
    let cause = reworded(error);
    if line.contains(['“', '”', '‘', '’', '−', '\u{a0}']) {
        format!("{cause}; retype the curly quotes, long minus or no-break space as plain ones")
    } else if cause.contains("escape") || cause.contains("unicode") {
        format!("{cause}; in a path, write / for \\, or use 'single quotes'")
    } else if let Some(word) = bare_word(error, text) {
        about_bare_word(text, word)
    } else {
        about_brackets(line).filter(|_| cause.starts_with("invalid")).unwrap_or(cause)
    }
}

fn reworded(error: &toml::de::Error) -> String {
    TERMS.iter().fold(error.message().into(), |cause, (theirs, ours)| cause.replace(theirs, ours))
}

/// What a table's header should be, if it has the wrong number of brackets.
fn about_brackets(line: &str) -> Option<String> {
    let header = line.split('#').next()?.trim().strip_prefix('[')?;
    let name = header.trim_matches(['[', ']', ' ']);
    let is_list = matches!(name, "light" | "object" | "object.decal" | "sprite" | "view");
    Some(match header.starts_with('[') {
        true if name == "material" => "write [material.NAME], with single brackets".into(),
        true if !is_list => format!("write [{name}], with single brackets: there is only one"),
        false if is_list => format!("write [[{name}]], with double brackets: there may be several"),
        _ => return None,
    })
}

/// Where the error lies, if that is a value which is not TOML for want of quotes.
fn bare_word(error: &toml::de::Error, text: &str) -> Option<Range<usize>> {
    let span = error.span()?;
    let (before, word) = (text.get(..span.start)?, text.get(span.clone())?);
    let is_value =
        before.trim_end_matches([' ', '\t']).ends_with(['=', ',']) || before.ends_with("= [");
    let is_word = word.trim_start_matches(['+', '-']).starts_with(char::is_alphabetic);
    let is_toml = toml::de::DeValue::parse(word).is_ok();
    (is_value && is_word && !is_toml).then_some(span)
}

/// Quotes are the cure only if the key takes text, so this tries them.
fn about_bare_word(text: &str, word: Range<usize>) -> String {
    let (mut quoted, mut next) = (text.to_owned(), word.clone());
    for _ in 0..MOST_BARE_WORDS {
        quoted.insert(next.end, '"');
        quoted.insert(next.start, '"');
        let Err(error) = toml::from_str::<schema::File>(&quoted) else { break };
        if error
            .span()
            .is_some_and(|span| span.contains(&word.start) && !quoted[span].contains('='))
        {
            let cause = reworded(&error);
            let expected =
                cause.strip_prefix("invalid type").and_then(|it| it.rsplit_once(", expected "));
            return match expected {
                Some((_, expected)) => format!("`{}` is not {expected}", &text[word]),
                None => cause,
            };
        }
        let Some(later) = bare_word(&error, &quoted) else { break };
        next = later;
    }
    format!("text needs quotes: write \"{}\"", &text[word])
}
