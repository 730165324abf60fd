//! Splits C and C++ into tokens that, joined, give back the text.

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_word_char)
}

pub fn is_space(token: &str) -> bool {
    token.starts_with(char::is_whitespace)
        || ["//", "/*", "\\\n", "\\\r"].iter().any(|start| token.starts_with(start))
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn split(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let (token, rest) = text.split_at_checked(length(text, first)).unwrap_or((text, ""));
        tokens.push(token);
        text = rest;
    }
    tokens
}

fn length(text: &str, first: char) -> usize {
    let pairs = ["\\\r\n", "\\\n", "##", "&&", "||", "==", "!=", "<=", ">="];
    if let Some(pair) = pairs.iter().find(|pair| text.starts_with(**pair)) {
        pair.len()
    } else if text.starts_with("//") {
        text.find('\n').unwrap_or(text.len())
    } else if let Some(comment) = text.strip_prefix("/*") {
        comment.find("*/").map_or(text.len(), |end| end + 4)
    } else if let Some(length) = raw_string(text) {
        length
    } else if first == '"' || first == '\'' {
        quoted(text, first)
    } else if is_word_char(first) {
        let separates_digits = |c| c == '\'' && first.is_ascii_digit();
        text.find(|c| !is_word_char(c) && !separates_digits(c)).unwrap_or(text.len())
    } else {
        first.len_utf8()
    }
}

fn raw_string(text: &str) -> Option<usize> {
    let body = ["R\"", "LR\"", "u8R\""].iter().find_map(|prefix| text.strip_prefix(prefix))?;
    let open = body.bytes().take(17).position(|byte| byte == b'(')?;
    let close = format!("){}\"", body.get(..open)?);
    Some(body.find(&close).map_or(text.len(), |end| text.len() - body.len() + end + close.len()))
}

/// An unclosed quote ends with its line, as an apostrophe in `#error` or `#if 0` must.
fn quoted(text: &str, quote: char) -> usize {
    let mut escaped = false;
    for (index, c) in text.char_indices().skip(1) {
        match c {
            '\r' => {}
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            '\n' => return index,
            _ if c == quote => return index + 1,
            _ => {}
        }
    }
    text.len()
}
