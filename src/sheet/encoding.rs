//! Reads a file's text reversibly, so that a copy differs only where it is changed.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::error::{Result, bail};
use crate::text::{encoding_of, pattern};

const SAVE_AS_CSV: &str = "open it in a spreadsheet, save it as \"CSV UTF-8\", and give that file";

/// The text keeps its byte order mark and its line ends.
pub fn decode(bytes: &[u8]) -> Result<(&'static Encoding, String)> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        bail!(Usage, "it is a workbook (.xlsx, .xls or .ods), not CSV: {SAVE_AS_CSV}");
    }
    let encoding = encoding_of(bytes);
    let (text, _) = encoding.decode_without_bom_handling(bytes);
    if text.contains('\0') || text.starts_with("%PDF") || encode(encoding, &text) != bytes {
        bail!(Usage, "it is not text in UTF-8, UTF-16 or Windows-1252: {SAVE_AS_CSV}");
    }
    if pattern!(r"^\u{feff}?\s*<(?i:[?!]|html|table)").is_match(&text) {
        bail!(Usage, "it is HTML or XML, not CSV: {SAVE_AS_CSV}");
    }
    Ok((encoding, text.into_owned()))
}

pub fn encode(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    // `encoding_rs` does not write UTF-16.
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0.into_owned(),
    }
}
