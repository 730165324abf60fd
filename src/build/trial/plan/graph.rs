//! Which top-level statements give or alter the value of which name.

use std::collections::{BTreeMap, BTreeSet};

use super::{Action, is_import};
use crate::build::trial::{Kind, Script};
use crate::syntax::top_level::{Names, Statement};
use crate::syntax::words;
use crate::text::pattern;

/// A statement may change a name, by the code of `through`: itself, or a definition that it reaches.
struct Change<'a> {
    statement: usize,
    through: &'a Statement,
}

pub struct Graph<'a> {
    script: &'a Script<'a>,
    readers: Vec<Option<Kind>>,
    changes: BTreeMap<&'a str, Vec<Change<'a>>>,
    /// For each statement, the names that it calls, itself or through others.
    pub trials: Vec<Names>,
    /// The functions and classes that the file defines.
    pub definitions: Names,
}

impl<'a> Graph<'a> {
    pub fn new(script: &'a Script<'a>, own_modules: &Names) -> Self {
        let bound_by = |is_wanted: &dyn Fn(&Statement) -> bool| {
            Names::from_iter(
                script.all.iter().filter(|it| is_wanted(it)).flat_map(|it| it.binds.clone()),
            )
        };
        let definitions = bound_by(&|it| it.is_definition && !is_import(script.code(it)));
        let neighbours = bound_by(&|it| {
            let mut named = words(script.source.text.get(it.span.clone()).unwrap_or_default());
            is_import(script.code(it)) && named.any(|word| own_modules.contains(word))
        });
        let numbers =
            bound_by(&|it| pattern!(r"\A[\w ]+=[\d\s_.*+-]+;?\z").is_match(script.code(it)));
        let variables = &script.variables() - &numbers;
        let mut changes: BTreeMap<&str, Vec<Change>> = BTreeMap::new();
        for (index, statement) in
            script.all.iter().enumerate().filter(|it| !script.is_guarded(it.1))
        {
            let mut add = |name: &'a str, through| {
                changes.entry(name).or_default().push(Change { statement: index, through });
            };
            statement.binds.iter().for_each(|name| add(name, statement));
            let reached = match script.is_inert(statement) {
                true if statement.is_definition => Vec::new(),
                true => vec![statement],
                false => script.reach(statement, None),
            };
            for through in reached {
                let altered = through.alters.intersection(&variables).chain(&through.rebinds);
                let patched = patched(script.code(through), through.span == statement.span);
                let is_own =
                    |name: &&String| definitions.contains(*name) || neighbours.contains(*name);
                let patched =
                    through.alters.iter().filter(is_own).filter(|it| patched.contains(it.as_str()));
                let names = through.alters.iter().chain(&through.rebinds);
                let changed = BTreeSet::from_iter(altered.chain(patched));
                names.filter(|name| changed.contains(name)).for_each(|name| add(name, through));
            }
        }
        Self { readers: script.readers(), trials: trials(script), script, changes, definitions }
    }

    /// What gives a library a setting or a type a method is run whatever else it does.
    pub fn sets_up(&self, statement: &Statement) -> bool {
        let signs = pattern!(
            r"\b(import|setrecursionlimit|prototype\s*\.\s*\w+\s*=)|\bexports\b[\w.$\s]*[=,]"
        );
        !statement.is_definition && signs.is_match(self.script.code(statement))
    }

    /// It waits for input, and defines nothing before it does.
    pub fn is_lost(&self, index: usize) -> bool {
        let defines = pattern!(r"(?m)^\s*(def|class|import|from)\s");
        self.readers[index].is_some()
            && !defines.is_match(self.script.code(&self.script.all[index]))
    }

    /// Libraries that are often there only to plot or to test, and would take much of a case's time.
    fn is_slow_import(&self, statement: &Statement) -> bool {
        let slow = pattern!(concat!(
            r"\A(import|from)\s+(numpy|pandas|matplotlib|seaborn|scipy|sklearn|sympy|plotly|torch",
            r"|tensorflow|pygame|turtle|tkinter|unittest|doctest|pytest)\b([\w.]*(\s+as\s+\w+)?|[\w.]*\s+import\b[^*]*)\z"
        ));
        let hides_names =
            || ["eval", "exec", "globals"].iter().any(|it| self.script.source.words.contains(*it));
        slow.is_match(self.script.code(statement)) && !hides_names()
    }

    pub fn action(&self, index: usize, graded: &Names) -> Action {
        let (script, statement) = (self.script, &self.script.all[index]);
        let is_noisy = || script.reach(statement, None).iter().any(|it| script.is_noisy(it));
        let is_trial = || !self.trials[index].is_disjoint(graded) || is_noisy();
        if self.readers[index].is_some() || self.is_slow_import(statement) {
            Action::Skip
        } else if script.is_inert(statement) || script.is_guarded(statement) {
            Action::Run
        } else if self.sets_up(statement) {
            if is_trial() && !statement.binds.contains(super::EXPORTS) {
                Action::Spare
            } else {
                Action::Run
            }
        } else if is_trial() {
            Action::Skip
        } else {
            Action::Spare
        }
    }

    /// The statements that `start` needs, each with a name that it gives.
    pub fn needs(&self, start: &'a str) -> BTreeSet<(usize, &'a str)> {
        let own = Statement { uses: Names::from([start.to_owned()]), ..Statement::default() };
        let own = BTreeSet::from_iter(self.script.reach(&own, None).iter().map(|it| it.span.end));
        let (mut found, mut seen, mut pending) =
            (BTreeSet::new(), BTreeSet::from([start]), vec![start]);
        while let Some(name) = pending.pop() {
            for &Change { statement: index, through } in
                self.changes.get(name).into_iter().flatten()
            {
                let statement = &self.script.all[index];
                // What the function itself changes, in a trial of it, is no preparation for it.
                let is_own_doing =
                    through.span != statement.span && own.contains(&through.span.end);
                if !(is_own_doing && self.trials[index].contains(start)) {
                    found.insert((index, name));
                    let uses = statement.uses.iter().filter(|_| !self.is_lost(index));
                    pending.extend(uses.map(String::as_str).filter(|it| seen.insert(it)));
                }
            }
        }
        found
    }
}

/// The names whose members this code assigns, as in `Shape.count = 0`, or calls for the effect alone.
fn patched(code: &str, is_top_level: bool) -> BTreeSet<&str> {
    let signs = match is_top_level {
        true => pattern!(r"(?m)(?:^|[:{;])\s*(?:setattr\(|Object\.\w+\()?([\w$]+)\s*[.\[,]"),
        false => pattern!(r"\b([\w$]+)\.[\w$]+(?:\[.*\])?\s*=[^=]"),
    };
    signs.captures_iter(code).filter_map(|found| Some(found.get(1)?.as_str())).collect()
}

fn trials(script: &Script) -> Vec<Names> {
    let calls = Vec::from_iter(script.all.iter().map(|statement| {
        let found = pattern!(r"(\.\s*|\b(?:def|class|function)\s+)?([\w$]+)\s*\(");
        let free = found.captures_iter(script.code(statement)).filter(|it| it.get(1).is_none());
        Names::from_iter(free.map(|it| it[2].to_owned()).filter(|it| statement.uses.contains(it)))
    }));
    let mut inner: BTreeMap<&String, Names> = BTreeMap::new();
    for (statement, calls) in script.all.iter().zip(&calls).filter(|it| script.is_inert(it.0)) {
        statement
            .binds
            .iter()
            .for_each(|name| inner.entry(name).or_default().extend(calls.clone()));
    }
    let follow = |(statement, calls): (&Statement, &Names)| {
        let mut found = Names::new();
        let mut pending = Vec::from_iter(calls.iter().filter(|_| !script.is_inert(statement)));
        while let Some(name) = pending.pop() {
            let is_own = script.all.iter().any(|it| it.binds.contains(name));
            if is_own && found.insert(name.clone()) {
                pending.extend(inner.get(name).into_iter().flatten());
            }
        }
        found
    };
    script.all.iter().zip(&calls).map(follow).collect()
}
