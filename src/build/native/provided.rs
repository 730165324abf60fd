//! The kinds of provided file that a C or C++ program is built with.

use crate::files::File;
use crate::paths::{extension, file_name, is_header};
use crate::text::{self, pattern};

pub fn is_c(path: &str) -> bool {
    extension(path) == Some("c")
}

pub fn is_source(path: &str) -> bool {
    matches!(extension(path), Some("c" | "cc" | "cpp" | "cxx" | "c++" | "cp" | "C"))
}

pub fn is_code(path: &str) -> bool {
    is_source(path) || is_header(path)
}

/// Whether its name is that of an object or a library.
pub fn is_binary(path: &str) -> bool {
    pattern!(r"\.(o|a|so(\.\d+)*)$").is_match(path)
}

pub fn is_shared_library(file: &File) -> bool {
    pattern!(r"\.so(\.\d+)*$").is_match(file_name(&file.path)) && file.is_elf()
}

/// A header of C's as C++ must read it, if its author did not think of C++.
pub fn with_c_linkage(file: &File) -> Option<File> {
    let text = (extension(&file.path) == Some("h")).then(|| text::decode(&file.bytes))?;
    let knows_cpp =
        pattern!(r"__cplusplus|::|(?m)^\s*(class|template|namespace|using)\b|<[a-z_]+>");
    let for_cpp = |line| format!("\n#ifdef __cplusplus\n{line}\n#endif\n");
    let (open, close) = (for_cpp("extern \"C\" {"), for_cpp("}"));
    (!knows_cpp.is_match(&text))
        .then(|| File::new(&file.path, format!("{open}#line 1\n{text}{close}")))
}
