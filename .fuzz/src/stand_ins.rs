//! A stand-in for what would bring in the suites and the parsers of source.

#[derive(Default)]
pub struct Submission {
    pub name: String,
    pub files: Vec<crate::files::File>,
    pub support: Vec<crate::files::File>,
    pub passed_over: Vec<String>,
    pub warnings: Vec<String>,
    pub refusal: Option<String>,
    pub is_lone: bool,
}
