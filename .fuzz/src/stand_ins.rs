//! Small items whose own modules would bring in the sandbox, the suites and the parsers.

#[derive(Default)]
pub struct Submission {
    pub name: String,
    pub files: Vec<runner::File>,
    pub warnings: Vec<String>,
    pub refusal: Option<String>,
    pub is_lone: bool,
}

pub mod runner {
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct File {
        pub path: String,
        pub bytes: Vec<u8>,
        pub executable: bool,
    }
}

pub mod syntax {
    #[derive(
        Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize, schemars::JsonSchema,
    )]
    #[serde(rename_all = "lowercase")]
    pub enum Grammar {
        C,
        Cpp,
        #[serde(other)]
        Other,
    }
}

pub mod patterns {
    pub fn is_blank(printed: &[u8]) -> bool {
        str::from_utf8(printed).is_ok_and(|text| text.trim().is_empty())
    }
}
