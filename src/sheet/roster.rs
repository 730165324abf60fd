//! The list of a class.

use std::collections::HashMap;
use std::path::Path;

use super::people::{Member, people};
use super::table::Table;
use crate::error::{Result, bail};

#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// In the file's order. No two have the same id.
    pub members: Vec<Member>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let members = Table::read(path).and_then(|table| members(&table));
        let members = members
            .map_err(|why| why.context(format!("cannot read the roster {}", path.display())))?;
        Ok(Self { members })
    }
}

fn members(table: &Table) -> Result<Vec<Member>> {
    let mut members: Vec<Member> = Vec::new();
    let mut seen = HashMap::new();
    for (index, member) in people(table)? {
        let (row, Member { id, name, .. }) = (table.rows[index].number, &member);
        if id.is_empty() {
            let who = if name.is_empty() { "it".into() } else { format!("{name:?}") };
            bail!(Usage, "row {row}: {who} has no id");
        }
        let (place, first_row) = *seen.entry(id.clone()).or_insert((members.len(), row));
        // A student in two sections is listed twice.
        let Some(known) = members.get_mut(place) else {
            members.push(member);
            continue;
        };
        if known.name != *name {
            let other = &known.name;
            bail!(
                Usage,
                "row {row}: {name:?} has the id {id:?}, as {other:?} has in row {first_row}"
            );
        }
        if known.group.is_some() && member.group.is_some() && known.group != member.group {
            bail!(Usage, "row {row}: {id:?} is in another group in row {first_row}");
        }
        known.group = known.group.take().or(member.group);
        known.ids.extend(member.ids);
        known.aliases.extend(member.aliases);
        known.aliases.sort();
        known.aliases.dedup();
    }
    Ok(members)
}
