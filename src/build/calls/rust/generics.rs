//! Chooses types for a generic function. The arguments come only at run time, so there may be several.

use super::MARK;
use crate::syntax::rust_items::Function;
use crate::syntax::{is_in, words};
use crate::text::pattern;

/// The runtime's `Value` has all these, and can be any argument.
const OF_ANY_VALUE: &str =
    "PartialEq PartialOrd Clone Debug Display ToString Sized Send Sync Unpin";
const ARITHMETIC: &str =
    "Add Sub Mul Div Rem Neg AddAssign SubAssign MulAssign DivAssign RemAssign Sum Product";
const STRING: &str = "::std::string::String";

/// For each try, the `type` items that stand for the function's type parameters.
pub fn choices(function: &Function) -> Option<Vec<String>> {
    let texts = || function.parameters.iter().chain(function.generics.iter().flat_map(|it| &it.1));
    let mut all = Vec::new();
    for (name, bounds) in &function.generics {
        // One that only the result has is for the caller to choose.
        let is_given = texts()
            .filter(|text| !bounds.contains(text))
            .any(|it| words(it).any(|word| word == name));
        all.push((name, types(bounds).filter(|types| is_given && !types.is_empty())?));
    }
    let count = all.iter().map(|(_, types)| types.len()).max()?;
    let items = |index: usize| {
        let item = |(name, types): &(&String, Vec<String>)| {
            format!("type {name} = {}; ", types[index.min(types.len() - 1)])
        };
        String::from_iter(all.iter().map(item))
    };
    Some((0..count).map(items).collect())
}

/// The type with every lifetime `'static`, as the arguments are never freed.
pub fn for_ever(written: &str) -> String {
    pattern!(r"'\w+").replace_all(written, "'static").into_owned()
}

/// The types that meet these bounds. `None` if one of them is unknown.
fn types(bounds: &[String]) -> Option<Vec<String>> {
    let value = format!("crate::{MARK}::Value");
    let mut types = vec![value.as_str(), "i64", "f64", STRING];
    for bound in bounds.iter().map(|it| it.trim()).filter(|it| !it.starts_with(['\'', '?'])) {
        let parts =
            pattern!(r"(?s)^(?:\w*\s*::\s*)*(\w+)\s*(?:<\s*(.*?)\s*>)?$").captures(bound)?;
        let inner = for_ever(parts.get(2).map_or("", |inner| inner.as_str()));
        let item = inner.split_once('=').map_or(value.as_str(), |(_, item)| item);
        let slice = inner.strip_prefix('[').and_then(|inner| inner.strip_suffix(']'));
        let only = |only: String| Some(vec![only]);
        match (&parts[1], inner.as_str()) {
            (name, _) if is_in(name, OF_ANY_VALUE) => {}
            ("Ord" | "Eq" | "Hash", _) => types.retain(|it| *it != "f64"),
            ("Copy", _) => types.retain(|it| *it != STRING),
            ("Default", _) => types.retain(|it| *it != value),
            ("From", "f32" | "f64") => types.retain(|it| *it == "f64"),
            ("Into", "f64") => {
                types.retain(|it| *it != value && *it != STRING);
                types.iter_mut().filter(|it| **it == "i64").for_each(|it| *it = "i32");
            }
            (name, _) if is_in(name, ARITHMETIC) || name == "From" => {
                types.retain(|it| *it != value && *it != STRING);
            }
            ("IntoIterator", _) => return only(format!("::std::vec::Vec<{item}>")),
            ("Iterator" | "DoubleEndedIterator" | "ExactSizeIterator", _) => {
                return only(format!("::std::vec::IntoIter<{item}>"));
            }
            ("AsRef" | "Borrow", "str") => return only(STRING.into()),
            ("AsRef" | "AsMut" | "Borrow", _) => {
                return only(format!("::std::vec::Vec<{}>", slice?));
            }
            ("Into", _) => return only(inner),
            _ => return None,
        }
    }
    types.truncate(if types.first() == Some(&value.as_str()) { 1 } else { types.len() });
    Some(types.into_iter().map(String::from).collect())
}
