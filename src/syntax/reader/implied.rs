//! Declares the variables that Python and JavaScript create by assignment alone.

use crate::syntax::facts::*;
use crate::syntax::names::Symbol;
use crate::syntax::{Outline, is_in};

/// Runs once every file is read, since only then is a name known to be declared nowhere.
pub fn declare_implied(outline: &mut Outline) {
    if !outline.grammar.is_script() {
        return;
    }
    for id in 0..outline.uses.len() {
        let Some(variable) = implied_by(outline, &outline.uses[id]) else { continue };
        let symbol = Symbol::Variable(outline.variables.len());
        match &variable.owner {
            Some(owner) => outline.names.add_member(owner, &variable.name, symbol),
            None => outline.bind(variable.region, &variable.name, 0, symbol),
        }
        outline.variables.push(variable);
    }
}

fn implied_by(outline: &Outline, mention: &Use) -> Option<Variable> {
    let (_, value) = mention.write()?;
    let term = &mention.term;
    let known = outline.variable_of(term).map(|(id, _)| outline.variables[id].storage);
    let path: Vec<&str> = term.path.iter().map(String::as_str).collect();
    let (storage, owner) = match (path.as_slice(), known) {
        ([SELF, _], None | Some(Storage::StaticMember)) => {
            (Storage::Field, Some(outline.owner_at(term.region)?))
        }
        (_, Some(_)) | ([UNNAMED] | [.., ELEMENT], _) => return None,
        ([_] | [OUTERMOST, _], _) => (Storage::Global, None),
        ([holder, name], _)
            if !is_in(name, "prototype exports") && lives_forever(outline, holder) =>
        {
            (Storage::StaticMember, Some(*holder))
        }
        _ => return None,
    };
    Some(Variable {
        name: term.last().to_owned(),
        at: term.span.start,
        region: outline.ancestors(term.region).last()?,
        storage,
        binding: Binding::Assignable,
        declared: String::new(),
        value: value.cloned(),
        owner: owner.map(str::to_owned),
    })
}

/// Whether `holder` is a class, a module or a module's function, whose attributes outlive every call.
fn lives_forever(outline: &Outline, holder: &str) -> bool {
    outline.names.types.contains_key(holder)
        || outline.names.modules.contains(holder)
        || !outline.free(holder).is_empty()
}
