//! Takes the driver out of a compiler's messages.

use std::collections::HashSet;

use crate::build::Product;
use crate::build::native::driver::DRIVER_FOLDER;
use crate::text::pattern;

pub fn clean(mut product: Product) -> Product {
    for text in [&mut product.notes.log, &mut product.notes.full_log] {
        *text = without_ours(text, product.is_built);
    }
    product
}

fn without_ours(log: &str, is_built: bool) -> String {
    let (mut kept, mut seen) = (String::new(), HashSet::new());
    let mut is_kept = true;
    let mut context = String::new();
    for line in log.split_inclusive('\n') {
        let place = pattern!(r"\A(?:\./|\.\./|[^\s:]+/\.\./)*").replace(line, "");
        let is_in_call = place.starts_with("call:");
        let is_ours = line.contains(DRIVER_FOLDER)
            || pattern!(r"\bgrader_(code|call|add|glue)|GRADER_").is_match(line);
        if pattern!(r"\A\s*[\d+]*\s*\|").is_match(line) {
            kept.extend(is_kept.then_some(line));
        } else if is_context(line) {
            is_kept = false;
            context.extend((!is_ours && !is_in_call).then_some(line));
        } else {
            let is_error = line.contains("error: ") || line.contains("undefined reference");
            // In C the last line of a call is compiled more than once.
            let is_repeated = !seen.insert(line);
            let is_echo = line.contains("grader_result") || line.contains("grader_last");
            let is_noise = is_repeated || is_echo || (is_in_call && is_built);
            is_kept = !is_noise && (is_error || !is_ours);
            let context = std::mem::take(&mut context);
            if is_kept && is_in_call {
                kept += &place;
            } else if is_kept && line.contains(DRIVER_FOLDER) {
                kept += &pattern!(r"\A\S*").replace(line, "call:");
                is_kept = false;
            } else if is_kept {
                kept += &(context + line);
            }
        }
    }
    pattern!(r" (GRADER_GLUE|grader_tag)_\d+ ?").replace_all(&kept, "").into_owned()
}

/// Whether the line leads up to a message, and so is kept or dropped with it.
fn is_context(line: &str) -> bool {
    let context = pattern!(concat!(
        r"\A(In file included |\s+)from |: (In |At |in function)",
        r"|:\s+(required|recursively|\[ skipping) "
    ));
    context.is_match(line)
}
