//! Finds JUnit: among the suite's jars, or else on this machine.

use std::path::Path;

use memchr::memmem;

use crate::build::java::{SYSTEM_JARS, is_jar};
use crate::error::{Error, Result, error};
use crate::files::File;
use crate::submission::SourceFile;
use crate::text::pattern;

const HAMCREST: &str = "hamcrest";

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Version {
    #[strum(to_string = "5")]
    Five,
    #[strum(to_string = "4")]
    Four,
}

impl Version {
    const ALL: [Self; 2] = [Self::Five, Self::Four];

    pub fn used_by<'a>(sources: impl Iterator<Item = &'a SourceFile>) -> Vec<Self> {
        let names = pattern!(r"\borg\.junit\.(jupiter|platform)?|\bjunit\.framework\.");
        let found = sources.flat_map(|source| names.captures_iter(&source.code));
        let used = Vec::from_iter(found.map(|it| it.get(1).map_or(Self::Four, |_| Self::Five)));
        Self::ALL.into_iter().filter(|version| used.contains(version)).collect()
    }

    /// A class from each part that it needs in order to run.
    fn classes(self) -> &'static [&'static str] {
        match self {
            Self::Five => &[
                "org/junit/jupiter/api/Test.class",
                "org/junit/jupiter/engine/JupiterTestEngine.class",
                "org/junit/platform/launcher/Launcher.class",
            ],
            Self::Four => &["org/junit/Test.class"],
        }
    }

    /// Debian's jars, which name the others that they need.
    fn on_host(self) -> Option<Vec<String>> {
        let names: &[&str] = match self {
            Self::Five => {
                &["junit-jupiter-engine", "junit-jupiter-params", "junit-platform-launcher"]
            }
            Self::Four => &["junit4"],
        };
        names.iter().map(|name| on_host(name)).collect()
    }

    fn missing(self) -> Error {
        let jars = match self {
            Self::Five => "the jar junit-platform-console-standalone",
            Self::Four => "the jars of junit and hamcrest-core",
        };
        let remedy = format!("Run `apt install junit{self}`, or `provide` {jars}");
        error!(Host, "JUnit {self} is not installed. {remedy}").public()
    }
}

fn on_host(name: &str) -> Option<String> {
    Some(format!("{SYSTEM_JARS}/{name}.jar")).filter(|path| Path::new(path).is_file())
}

pub fn find() -> Result<String> {
    let found = Version::ALL.into_iter().filter(|version| version.on_host().is_some());
    match Vec::from_iter(found.map(|version| version.to_string())).join(" and ") {
        none if none.is_empty() => Err(Version::Five.missing()),
        versions => Ok(format!("JUnit {versions} in {SYSTEM_JARS}")),
    }
}

/// The class path: the suite's jars, between two lists of this machine's.
pub struct Jars<'a> {
    /// They come first, as the parts of two releases do not work together.
    pub first: Vec<String>,
    pub supplied: Vec<&'a File>,
    pub last: Vec<String>,
}

impl<'a> Jars<'a> {
    pub fn choose(versions: &[Version], files: &[&'a File]) -> Result<Self> {
        let supplied = Vec::from_iter(files.iter().copied().filter(|file| is_jar(&file.path)));
        // A jar's index is not compressed.
        let has = |class: &&str| {
            supplied.iter().any(|jar| memmem::find(&jar.bytes, class.as_bytes()).is_some())
        };
        let mut first = Vec::new();
        for version in versions.iter().filter(|version| !version.classes().iter().all(has)) {
            first.extend(version.on_host().ok_or_else(|| version.missing())?);
        }
        // JUnit 4 itself cannot do without it.
        let lacks_hamcrest = !has(&"org/hamcrest/SelfDescribing.class");
        let last = Vec::from_iter(on_host(HAMCREST).filter(|_| lacks_hamcrest));
        if versions.contains(&Version::Four)
            && lacks_hamcrest
            && first.is_empty()
            && last.is_empty()
        {
            let remedy = "Run `apt install junit4`, or `provide` the jar hamcrest-core";
            return Err(error!(Host, "JUnit 4 needs Hamcrest. {remedy}").public());
        }
        Ok(Self { first, supplied, last })
    }

    /// A student may have written tests in the file that has their answer.
    pub fn add_for_student(&mut self, versions: &[Version]) {
        self.last.extend(versions.iter().filter_map(|version| version.on_host()).flatten());
    }
}
