//! Puts the TOML reader's messages in a suite author's words.

use crate::text::{self, pattern};

/// `line` is the one at fault, and `earlier` are those above it, all trimmed.
pub fn reword(message: &str, line: &str, earlier: &[&str]) -> String {
    if let Some(advice) = on_brackets(message, line, earlier) {
        return advice;
    }
    let mut quoted = message.split('`').skip(1).step_by(2);
    for (start, noun) in [("unknown field", "key"), ("unknown variant", "value")] {
        if message.starts_with(start) {
            let word = quoted.next().unwrap_or_default();
            return format!("unknown {noun} `{word}`; {}", text::suggest(word, quoted));
        }
    }
    let words = [
        ("missing field", "missing key"),
        ("wanted string or table", "expected a word in quotes"),
        ("a nonzero u16", "a whole number from 1 to 65535"),
        ("f64", "a number"),
        ("u32", "a whole number"),
        ("u8", "a whole number from 0 to 255"),
        ("a sequence", "a list"),
        ("sequence", "list"),
        ("a map", "a table"),
        ("map", "table"),
    ];
    let (what, expected) = message.rsplit_once("expected ").unwrap_or((message, ""));
    let plain = |part: &str| words.iter().fold(part.to_owned(), |part, (a, b)| part.replace(a, b));
    let message = match expected {
        "" => plain(what),
        _ if what.contains('"') => format!("{what}expected {}", plain(expected)),
        _ => format!("{}expected {}", plain(what), plain(expected)),
    };
    let advice = match line.split('=').next().unwrap_or_default().trim() {
        _ if line.contains(['“', '”', '‘', '’']) => " (use straight quotes)",
        _ if line.contains('\u{a0}') => " (this line has a no-break space)",
        "cpu" | "wall" | "grace" => " with a unit, such as \"2s\"",
        "memory" | "output" | "disk" => " with a unit, such as \"256MiB\"",
        _ => "",
    };
    format!("{}{advice}, in: {}", message.replace('\n', "; "), text::clip(line, 1))
}

fn on_brackets(message: &str, line: &str, earlier: &[&str]) -> Option<String> {
    let (name, is_double) = header(line)?;
    if message.starts_with("duplicate key") {
        let first = earlier.iter().position(|line| header(line) == Some((name, !is_double)))?;
        Some(format!(
            "`{name}` has other brackets on line {}: write [[{name}]] for each",
            first + 1
        ))
    } else if !is_double && message.ends_with("expected a sequence") {
        Some(format!("there can be several of these, so write [[{name}]], not [{name}]"))
    } else if is_double && message.starts_with("invalid ") {
        Some(format!("there is only one of these, so write [{name}], not [[{name}]]"))
    } else {
        None
    }
}

/// The name in a table's header, and whether its brackets are double.
fn header(line: &str) -> Option<(&str, bool)> {
    let name = pattern!(r"^\[+\s*([\w.-]+)\s*\]").captures(line)?.get(1)?;
    Some((name.as_str(), line.starts_with("[[")))
}
