//! Imports whose failure a script catches, so that no traceback says what the machine lacks.

use super::layout::Layout;
use crate::build::compiler::Compiler;
use crate::error::Result;
use crate::paths::file_stem;
use crate::syntax::Grammar;
use crate::text::pattern;

/// Each complains as a plain import would, but runs nothing of the module.
const PYTHON_PROBE: &str = "import importlib.util, sys
for name in sys.argv[1:]:
    if not importlib.util.find_spec(name): __import__(name)";
const NODE_PROBE: &str = "process.argv.slice(1).forEach((name) => require.resolve(name))";
const MOST_MODULES: usize = 50;

/// The interpreter's complaint, if it lacks a module that the student's code tries to import.
pub fn complaint(compiler: &mut Compiler, layout: &Layout) -> Result<String> {
    let is_python = layout.language.grammar == Some(Grammar::Python);
    let own = layout.own.iter();
    let mut names = match is_python {
        true => Vec::from_iter(own.flat_map(|file| tried_in_python(&file.code))),
        false => Vec::from_iter(own.flat_map(|file| tried_in_node(&file.text))),
    };
    let parts = || layout.files.iter().flat_map(|file| file.path.split('/'));
    names.truncate(MOST_MODULES);
    names.retain(|name| !parts().any(|part| file_stem(part) == *name));
    let Some(program) = compiler.template.first().filter(|_| !names.is_empty()) else {
        return Ok(String::new());
    };
    let probe = if is_python { ["-c", PYTHON_PROBE] } else { ["-e", NODE_PROBE] };
    let words = [program.as_str()].into_iter().chain(probe).chain(names);
    let command = Vec::from_iter(words.map(String::from));
    Ok(compiler.run(&command, &[], &[], &|_| false)?.notes.log)
}

/// The modules that are imported in a `try`, unless its handler imports another in their place.
fn tried_in_python(code: &str) -> Vec<&str> {
    let import = pattern!(r"(?m)(?:^|[:;])\s*(?:from\s+(\w+)|import[ \t]+([\w., \t]+))");
    let mut names = Vec::new();
    for start in pattern!(r"(?m)^([ \t]*)try\s*:").captures_iter(code) {
        let rest = &code[start.get_match().end()..];
        let Some((body, handler)) = rest.split_once(&format!("\n{}except", &start[1])) else {
            continue;
        };
        let is_inside = |line: &&str| line.len() - line.trim_start().len() > start[1].len();
        let mut lines = handler.lines().filter(|line| !line.trim().is_empty());
        let mut handler = lines.next().into_iter().chain(lines.take_while(is_inside));
        let gives_up = pattern!(r"\bimport\s+(sys|os|subprocess|traceback)\b");
        if handler.any(|line| import.is_match(line) && !gives_up.is_match(line)) {
            continue;
        }
        let lists = import.captures_iter(body).filter_map(|it| it.get(1).or(it.get(2)));
        let modules = lists.flat_map(|list| list.as_str().split(','));
        names.extend(modules.filter_map(|module| crate::syntax::words(module).next()));
    }
    names
}

fn tried_in_node(text: &str) -> Vec<&str> {
    let import = pattern!(r#"\b(?:require|import)\s*\(\s*['"](@?\w[\w./-]*)['"]"#);
    let bodies = pattern!(r"(?s)\btry\s*\{.*?\}\s*catch\b").find_iter(text);
    let found = bodies.flat_map(|body| import.captures_iter(body.as_str()));
    found.filter_map(|found| Some(found.get(1)?.as_str())).collect()
}
