//! `grader doctor`

use super::{Exit, console};
use crate::build;
use crate::error::Result;
use crate::framework::Framework;
use crate::language::{Languages, debian_packages};
use crate::runner::Level;

pub fn execute() -> Result<Exit> {
    let mut lines = vec![format!("grader {}\n\nisolation", env!("CARGO_PKG_VERSION"))];
    let probes = Level::ALL.map(|level| (level, level.probe()));
    let chosen = probes.iter().find(|(_, probe)| probe.is_ok()).map(|(level, _)| *level);
    for (level, probe) in probes {
        lines.push(match probe {
            Ok(()) if Some(level) == chosen => {
                format!("  ✓ {:12}works, and is the default", level.name())
            }
            Ok(()) => format!("  ✓ {:12}works", level.name()),
            Err(why) => format!("  ✗ {:12}{why}", level.name()),
        });
    }
    lines.push("\nlanguages".into());
    for (name, language) in &Languages::built_in().0 {
        let tools = language.programs();
        let found = tools.iter().map(|tool| Ok(build::locate(tool)?.program.display().to_string()));
        lines.push(match found.collect::<Result<Vec<String>>>() {
            Ok(programs) => format!("  ✓ {name:12}{}", programs.join(", ")),
            Err(why) => format!("  ✗ {name:12}{why}. {}", how_to_get(name)),
        });
    }
    lines.push("\ntest frameworks".into());
    for framework in [Framework::Pytest, Framework::Junit, Framework::Googletest] {
        lines.push(match build::find_framework(framework) {
            Ok(found) => format!("  ✓ {framework:12}{found}"),
            Err(why) => format!("  ✗ {framework:12}{why}"),
        });
    }
    let cache = build::default_cache_folder()
        .map_or("none; set GRADER_CACHE".into(), |path| path.display().to_string());
    lines.push(format!("\nbuild cache\n  {cache}"));
    console::say(&lines.join("\n")).map(|()| Exit::Success)
}

fn how_to_get(language: &str) -> String {
    format!("On Debian and Ubuntu: apt install {}", debian_packages(language).join(" "))
}
