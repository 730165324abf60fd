//! Finds GoogleTest: among the suite's files, or else on this machine.

use std::path::{Path, PathBuf};

use crate::build::compiler::put;
use crate::build::toolchain::locate;
use crate::error::{Error, Result, error};
use crate::files::File;
use crate::paths::{file_name, is_header};
use crate::text::{self, pattern};

/// On the include path, before the system's folders.
const FOLDER: &str = ".grader";

pub struct Library {
    /// The suite's copy, where its own `#include` lines find it.
    pub files: Vec<File>,
    pub link_words: Vec<&'static str>,
}

/// Whether a file is part of a copy of GoogleTest, and neither a test nor a student's answer.
pub fn is_part(path: &str) -> bool {
    place_of(path).is_some()
        || pattern!(r"(^|/)google(test|mock)[^/]*/(test|samples|src|include)/(gtest|gmock|googletest|sample|production)")
            .is_match(path)
}

/// Its path from the folder on the include path.
pub fn place_of(path: &str) -> Option<String> {
    let name = file_name(path);
    let is_source = pattern!(concat!(
        r"^g(test|mock)(_main|-(all|assertion-result|cardinalities|death-test|filepath|internal-utils",
        r"|matchers|port|printers|spec-builders|test-part|typed-test))?\.cc$|^gtest-internal-inl\.h$"
    ));
    if is_source.is_match(name) {
        return Some(format!("src/{name}"));
    }
    let header =
        pattern!(r"(?:^|/)(g(?:test|mock)/(?:internal/(?:custom/)?)?g(?:test|mock)[^/]*)$");
    match header.captures(path) {
        Some(found) if is_header(path) => Some(found[1].to_owned()),
        _ => ["gtest.h", "gmock.h"].contains(&name).then(|| format!("{}/{name}", &name[..5])),
    }
}

impl Library {
    /// `supplied` has the provided files and the tests.
    pub fn choose(supplied: &[&File]) -> Result<Self> {
        let mut library = Self { files: Vec::new(), link_words: Vec::new() };
        for &file in supplied {
            if let Some(place) = place_of(&file.path) {
                put(&mut library.files, File { path: format!("{FOLDER}/{place}"), ..file.clone() });
            }
        }
        let mocks = supplied.iter().filter(|file| !is_part(&file.path)).any(|file| {
            pattern!(r#"#\s*include\s*[<"]gmock/"#).is_match(&text::decode(&file.bytes))
        });
        if !mocks {
            library.files.retain(|file| !file_name(&file.path).starts_with("gmock"));
        }
        let has = |name: String| supplied.iter().any(|file| file_name(&file.path) == name);
        for (name, word) in [("gmock", "-lgmock"), ("gtest", "-lgtest")] {
            let has_code = ["-all.cc", ".cc"].iter().any(|ending| has(format!("{name}{ending}")))
                || ["a", "so"].iter().any(|ending| has(format!("lib{name}.{ending}")));
            if name == "gtest" || mocks {
                if !has(format!("{name}.h")) {
                    on_host(name)?;
                }
                library.link_words.extend((!has_code).then_some(word));
            }
        }
        Ok(library)
    }

    /// Those to compile. One named `-all` includes the rest of its kind.
    pub fn sources(&self) -> impl Iterator<Item = String> {
        let is_unit = |path: &&String| {
            let all =
                format!("{FOLDER}/src/{}-all.cc", file_name(path).get(..5).unwrap_or_default());
            let is_included = **path != all && self.files.iter().any(|file| file.path == all);
            path.ends_with(".cc") && !path.ends_with("_main.cc") && !is_included
        };
        self.files.iter().map(|file| &file.path).filter(is_unit).cloned()
    }

    /// A machine may have the headers alone.
    pub fn check_link(&self, log: &str) -> Result<()> {
        match self.link_words.iter().find(|word| log.contains(&format!("ld: cannot find {word}"))) {
            Some(word) => Err(missing(&word[2..])),
            None => Ok(()),
        }
    }
}

pub fn find() -> Result<String> {
    on_host("gtest").map(|header| header.display().to_string())
}

fn on_host(name: &str) -> Result<PathBuf> {
    let compiler = locate("g++").ok();
    let beside = compiler.as_ref().and_then(|tool| tool.program.parent()?.parent());
    let roots = [Path::new("/usr/local"), Path::new("/usr")].into_iter().chain(beside);
    let mut headers = roots.map(|root| root.join(format!("include/{name}/{name}.h")));
    headers.find(|header| header.is_file()).ok_or_else(|| missing(name))
}

fn missing(name: &str) -> Error {
    let remedy = format!("Run `apt install lib{name}-dev`, or `provide` its folder of sources");
    error!(Host, "GoogleTest's {name} is not installed. {remedy}").public()
}
