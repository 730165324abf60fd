//! Who is who: ids and their kinds, and the one way to find a person of one list in another.

mod matching;
mod names;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use matching::{Found, find};
pub use names::Name;

use crate::text::composed;

/// Each system numbers people in its own way, so ids of two kinds can be equal by chance.
/// The surest kinds come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    CanvasUser,
    /// Of one assignment. A group's number looks the same.
    MoodleParticipant,
    BrightspaceUser,
    Username,
    StudentNumber,
    Email,
    Github,
    /// The instructor says that it is this person's, and not what it is.
    Alias,
    /// A folder's name, or a column that is headed just `id`.
    Unknown,
}

impl Kind {
    pub fn is_known(self) -> bool {
        self < Self::Alias
    }

    /// Nobody types it, and nobody has two.
    fn is_lms_number(self) -> bool {
        self < Self::Username
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id {
    pub kind: Kind,
    pub text: String,
}

impl Id {
    pub fn new(kind: Kind, text: &str) -> Self {
        // Many sites' logins are email addresses.
        let kind = if kind == Kind::Username && text.contains('@') { Kind::Email } else { kind };
        Self { kind, text: composed(text.trim()) }
    }

    fn is_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// In any letter case, and without the zeros that a spreadsheet drops.
    fn key(&self) -> String {
        match self.text.trim_start_matches('0') {
            digits if self.is_number() && !digits.is_empty() => digits.into(),
            _ => self.text.to_lowercase(),
        }
    }
}

/// All that one list says of a person.
pub struct Identity {
    ids: Vec<Id>,
    name: Name,
    /// With no name, the id read as one: a folder may be named for its student.
    label: Name,
}

impl Identity {
    /// With no `ids`, as in older results, `id` and `aliases` are of unknown kinds.
    pub fn new(id: &str, name: &str, aliases: &[String], ids: &[Id]) -> Self {
        let mut ids = ids.to_vec();
        if ids.is_empty() {
            let all = [id].into_iter().chain(aliases.iter().map(String::as_str));
            ids.extend(all.map(|text| Id::new(Kind::Unknown, text)));
        }
        ids.retain(|id| !id.text.is_empty());
        let is_label = name.is_empty() && ids.iter().all(|id| id.kind == Kind::Unknown);
        Self { name: Name::new(name), label: Name::new(if is_label { id } else { name }), ids }
    }

    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    /// Whether a file has just this person's id or name, or a word of it, for its own.
    pub fn is_called(&self, file: &Name) -> bool {
        let is_id = |id: &Id| Name::new(&id.text).joined() == file.joined();
        !file.is_empty()
            && (self.ids.iter().any(is_id)
                || self.name.contains(file)
                || self.name.spellings().contains(&file.joined()))
    }

    /// Whether a file's name has one of the ids in it, or a word of the name. It is only a hint.
    pub fn is_mentioned_in(&self, file: &Name) -> bool {
        let is_in = |id: &Id| file.contains(&Name::new(id.text.split('@').next().unwrap_or("")));
        self.ids.iter().any(is_in) || file.shares_word(&self.name)
    }
}
