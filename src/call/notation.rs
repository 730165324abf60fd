//! Writes a value as a programmer in each language would. Python's way is also the suite's.

use super::Value;
use crate::syntax::Grammar::{self, *};

pub fn show(value: &Value, grammar: Grammar) -> String {
    let joined = |items: &mut dyn Iterator<Item = String>| Vec::from_iter(items).join(", ");
    let parts = || joined(&mut value.parts().map(|part| show(part, grammar)));
    match (value, grammar) {
        (Value::None, Python | Rust) => "None".into(),
        (Value::None, C) => "NULL".into(),
        (Value::None, Cpp) => "std::nullopt".into(),
        (Value::None, _) => "null".into(),
        (Value::Bool(truth), Python) => if *truth { "True" } else { "False" }.into(),
        (Value::Bool(truth), _) => truth.to_string(),
        (Value::Integer(text) | Value::Other(text), _) => text.clone(),
        (Value::Float(number), _) => float(format!("{number:?}"), grammar),
        (Value::Single(number), _) => float(format!("{number:?}"), grammar),
        (Value::Text(text), Python) if !text.contains('\'') => string(text, '\''),
        (Value::Text(text), _) => string(text, '"'),
        (Value::Tuple(items), Python | Rust) if items.len() == 1 => format!("({},)", parts()),
        (Value::Tuple(_), Python | Rust | Java) => format!("({})", parts()),
        (Value::List(_) | Value::Tuple(_), C | Cpp) => format!("{{{}}}", parts()),
        (Value::List(_) | Value::Tuple(_), _) => format!("[{}]", parts()),
        (Value::Set(items), Python) if items.is_empty() => "set()".into(),
        (Value::Set(_), JavaScript) => format!("new Set([{}])", parts()),
        (Value::Set(_), Java) => format!("Set.of({})", parts()),
        (Value::Set(_), _) => format!("{{{}}}", parts()),
        (Value::Map(_), Java) => format!("Map.of({})", parts()),
        (Value::Map(entries), _) => {
            let entry =
                |(key, value): &(Value, Value)| match [key, value].map(|it| show(it, grammar)) {
                    [key, value] if grammar.is_c_family() => format!("{{{key}, {value}}}"),
                    [key, value] => format!("{key}: {value}"),
                };
            format!("{{{}}}", joined(&mut entries.iter().map(entry)))
        }
    }
}

fn float(digits: String, grammar: Grammar) -> String {
    match grammar {
        Java | JavaScript => digits.replace("inf", "Infinity"),
        Rust => digits,
        Python | C | Cpp => digits.to_lowercase(),
    }
}

fn string(text: &str, quote: char) -> String {
    let mut written = String::from(quote);
    for symbol in text.chars() {
        match symbol {
            '\n' | '\r' | '\t' | '\\' => written.extend(symbol.escape_default()),
            _ if symbol == quote => written.extend(['\\', quote]),
            _ if symbol.is_control() => written += &format!("\\x{:02x}", symbol as u32),
            _ => written.push(symbol),
        }
    }
    written.push(quote);
    written
}
