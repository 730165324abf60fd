//! Reading `<iostream>` is a third of a typical build, so it is precompiled once for everyone.

use super::super::Product;
use super::super::compiler::Compiler;
use crate::error::Result;
use crate::files::File;
use crate::submission::SourceFile;
use crate::text::pattern;

pub const HEADER: &str = ".grader/precompiled.h";
pub const OUTPUT: &str = ".grader/precompiled.h.gch";

/// Whether reading it first changes nothing: the file includes it, after other system headers at most.
pub fn suits(source: &SourceFile) -> bool {
    // What is put in for a diagnosis comes before the file's first line.
    let own = source.code.rsplit("\n#line 1\n").next().unwrap_or_default();
    pattern!(r"\A(\s*#\s*include\s*<\w+(\.h)?>)*?\s*#\s*include\s*<iostream>").is_match(own)
}

/// The header, and what `command` makes of it. A compiler that cannot use the second reads the first.
pub fn files(compiler: &mut Compiler, command: &[String]) -> Result<Vec<File>> {
    let header = [File::new(HEADER, "#include <iostream>\n")];
    let mut key = compiler.key();
    key.add(command.join("\0"));
    let builder = compiler.builder;
    let mut product = builder.cache.share(key, || {
        let attempt = compiler.run(command, &[], &header, &|path| path == OUTPUT)?;
        let files = if attempt.is_built { attempt.files } else { Vec::new() };
        Ok(Product { files, was_cut_short: attempt.was_cut_short, ..Product::default() })
    })?;
    product.files.extend(header);
    Ok(product.files)
}
