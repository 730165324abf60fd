//! The report, and the formats that show it.

mod audience;
mod board;
mod feedback;
mod model;
mod text;

pub use audience::Audience;
pub use model::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

impl Report {
    /// Text has colours, for the printer to strip.
    pub fn render(&self, format: Format, audience: Audience) -> String {
        let seen = self.seen_by(audience);
        match format {
            Format::Text => text::render(&seen),
            Format::Json => json(&seen),
        }
    }
}

/// JSON that can also be printed to a CI log, where `##[` anywhere would start a command.
pub fn json(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string_pretty(value).unwrap_or_default();
    json.replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b") + "\n"
}
