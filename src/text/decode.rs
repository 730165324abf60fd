//! Reads UTF-8, UTF-16 and Windows-1252, with any line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text of a file, with no byte order mark and with `\n` line ends.
pub fn decode(bytes: &[u8]) -> String {
    let text = match (Encoding::for_bom(bytes), unmarked_utf16(bytes)) {
        (Some((encoding, mark)), _) => encoding.decode_without_bom_handling(&bytes[mark..]).0,
        (None, Some(encoding)) => encoding.decode_without_bom_handling(bytes).0,
        (None, None) => match str::from_utf8(bytes) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
        },
    };
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") }
}

/// Like [`decode`], but leaves data that is not text as it is.
pub fn normalise(bytes: &[u8]) -> Cow<'_, [u8]> {
    if bytes.is_ascii() && memchr::memchr2(b'\r', 0, bytes).is_none() {
        return Cow::Borrowed(bytes);
    }
    let text = decode(bytes);
    let is_binary = |symbol: char| {
        symbol == '\u{fffd}' || (symbol.is_control() && !symbol.is_whitespace() && symbol != '\x1b')
    };
    // Any even number of bytes is UTF-16 of a sort, so the mark alone proves nothing.
    let is_accident = !text.is_empty() && bytes.len() < 64 && !text.chars().any(|c| c.is_ascii());
    let is_unmarked_utf8 = str::from_utf8(bytes).is_ok();
    if text.contains(is_binary) || (is_accident && !is_unmarked_utf8) {
        Cow::Borrowed(bytes)
    } else {
        Cow::Owned(text.into_bytes())
    }
}

/// In UTF-16 that is mostly ASCII, every other byte is zero.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = bytes.chunks_exact(2).take(512);
    let mostly = |zero: usize| {
        let fitting = pairs.clone().filter(|pair| pair[zero] == 0 && pair[1 - zero] != 0).count();
        fitting * 3 > pairs.len() * 2
    };
    match bytes.len() {
        length if length < 4 || length % 2 == 1 => None,
        _ if mostly(1) => Some(UTF_16LE),
        _ if mostly(0) => Some(UTF_16BE),
        _ => None,
    }
}
