//! Spares Python the work that it would do again for each student.

use crate::build::compiler::Compiler;
use crate::error::Result;
use crate::files::File;
use crate::text::pattern;

/// To import `py_compile` takes three times as long as to start, so it is left to word the errors.
const CHECK: &str = "import sys
try:
    for path in sys.argv[1:]: compile(open(path, 'rb').read(), path, 'exec', 0, True)
except Exception:
    import runpy; runpy.run_module('py_compile', run_name='__main__')";
const COMPILE: &str = "import py_compile, sys
for path in sys.argv[1:]: py_compile.compile(path, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)";

pub fn hasten_check(compiler: &mut Compiler) {
    if let Some(at) = compiler.template.windows(2).position(|words| words == ["-m", "py_compile"]) {
        compiler.template.splice(at..at + 2, ["-c", CHECK].map(String::from));
    }
}

/// The bytecode of our own modules, made once for all submissions. They run without it too.
pub fn bytecode(compiler: &mut Compiler, modules: &[File]) -> Result<Vec<File>> {
    let Some(python) = compiler.template.first().filter(|it| pattern!("python|pypy").is_match(it))
    else {
        return Ok(Vec::new());
    };
    let paths = modules.iter().map(|file| file.path.as_str());
    let command = Vec::from_iter(
        [python, "-I", "-S", "-c", COMPILE].into_iter().chain(paths).map(String::from),
    );
    let mut key = compiler.key();
    key.add_files(modules);
    let builder = compiler.builder;
    Ok(builder
        .cache
        .share(key, || compiler.run(&command, &[], modules, &|path| path.ends_with(".pyc")))?
        .files)
}
