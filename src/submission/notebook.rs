//! Makes a script of a Jupyter notebook's code cells.

use serde_json::Value;

use super::SourceFile;
use super::intake::has_ending;
use super::programs::LARGEST_SOURCE;
use crate::files::File;
use crate::language::Languages;
use crate::text::{self, pattern};

pub fn is_notebook(path: &str) -> bool {
    has_ending(path, "ipynb")
}

/// `None` unless it is in Python, and would do the same outside Jupyter.
pub fn as_script(file: &File) -> Option<File> {
    let (stem, _) = file.path.rsplit_once('.').filter(|_| is_notebook(&file.path))?;
    let notebook: Value = serde_json::from_str(&text::decode(&file.bytes)).ok()?;
    let metadata = &notebook["metadata"];
    let languages = [&metadata["kernelspec"]["language"], &metadata["language_info"]["name"]];
    if languages.iter().filter_map(|it| it.as_str()).any(|it| !it.eq_ignore_ascii_case("python")) {
        return None;
    }
    let mut script = String::new();
    for cell in notebook["cells"].as_array()?.iter().filter(|cell| cell["cell_type"] == "code") {
        match &cell["source"] {
            Value::Array(lines) => script.extend(lines.iter().filter_map(Value::as_str)),
            source => script += source.as_str()?,
        }
        script.push('\n');
    }
    if script.len() > LARGEST_SOURCE {
        return None;
    }
    let path = format!("{stem}.py");
    let source = SourceFile::new(&File::new(&path, script), Languages::built_in().0.get("python")?);
    let needs_jupyter =
        pattern!(r"\b(get_ipython|IPython|ipywidgets|colab)\b|(?m)^display\(|=\s*!\w");
    if needs_jupyter.is_match(&source.code) || source.code.trim().is_empty() {
        return None;
    }
    let mut depth = 0;
    let lines = source.text.lines().zip(source.code.lines()).map(|(line, code)| {
        // Within brackets, a line that starts with `%` goes on from the one before.
        if depth == 0 && code.trim_start().starts_with(['%', '!']) {
            return without_magic(line);
        }
        depth += code.matches(['(', '[', '{']).count() as i64;
        depth -= code.matches([')', ']', '}']).count() as i64;
        Some(format!("{line}\n"))
    });
    Some(File::new(path, lines.collect::<Option<String>>()?))
}

/// `None` for a magic that is a part of the work, such as `%%writefile` or `%run`.
fn without_magic(line: &str) -> Option<String> {
    let (indent, magic) = line.split_at(line.len() - line.trim_start().len());
    let harmless = pattern!(
        r"^(!|%%time\s*$|%(matplotlib|pip|conda|load_ext|reload_ext|autoreload|config|timeit|pwd|ls|whos?)\b)"
    );
    let statement = magic.strip_prefix("%time ").or(harmless.is_match(magic).then_some("pass"))?;
    Some(format!("{indent}{}\n", statement.trim_start()))
}
