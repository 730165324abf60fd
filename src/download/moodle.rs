//! Moodle: `Name_participant_assignsubmission_plugin`, as a folder or before a file's name.

use super::attempts::Upload;
use super::store::Node;
use super::{Part, Person};
use crate::identity::Kind;
use crate::text::pattern;

pub fn upload(node: &Node) -> Option<Upload> {
    let found =
        pattern!(r"(?s)^(.*?)(?:_([0-9]+))?_assignsubmission_([a-z0-9]+)(?:_(.*)|(\..*))?$")
            .captures(node.name())?;
    let field = |index| found.get(index).map_or("", |field| field.as_str());
    let (name, plugin) = (field(1), field(3));
    // The default team has no number.
    let ids = [(Kind::MoodleParticipant, field(2)), (Kind::Unknown, name)];
    let (kind, id) = ids.into_iter().find(|(_, id)| !id.is_empty())?;
    let file = match field(4) {
        // Pictures in typed text must not be taken for uploads of the same name.
        "" if plugin != "file" || !node.is_folder() => format!("{plugin}{}", field(5)),
        file => file.into(),
    };
    Some(Upload {
        person: Person::new(kind, id, name),
        part: Some(Part::named(node, &file)),
        is_typed: plugin == "onlinetext",
        ..Upload::default()
    })
}
