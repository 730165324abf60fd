//! Reads a file's text reversibly, so that a copy differs only where it is changed.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Result, bail, error};

pub struct Encoding {
    mark: &'static [u8],
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Utf8,
    Utf16Little,
    Utf16Big,
    /// Every byte is a character of it, so any other code page comes through unharmed too.
    Windows1252,
}

const SAVE_AS_CSV: &str = "open it in a spreadsheet, save it as \"CSV UTF-8\", and give that file";

impl Encoding {
    pub fn decode(bytes: &[u8]) -> Result<(Self, String)> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            bail!(Usage, "it is a workbook (.xlsx, .xls or .ods), not CSV: {SAVE_AS_CSV}");
        }
        let zeros = |first| {
            bytes.iter().take(256).skip(first).step_by(2).filter(|&&byte| byte == 0).count()
        };
        let (mark, form): (&[u8], _) = match bytes {
            [0xef, 0xbb, 0xbf, ..] => (b"\xef\xbb\xbf", Form::Utf8),
            [0xff, 0xfe, ..] => (b"\xff\xfe", Form::Utf16Little),
            [0xfe, 0xff, ..] => (b"\xfe\xff", Form::Utf16Big),
            _ if zeros(1) > 2 * zeros(0) + 1 => (b"", Form::Utf16Little),
            _ if zeros(0) > 2 * zeros(1) + 1 => (b"", Form::Utf16Big),
            _ => (b"", Form::Utf8),
        };
        let body = &bytes[mark.len()..];
        let (form, encoding) = match form {
            Form::Utf16Little => (form, UTF_16LE),
            Form::Utf16Big => (form, UTF_16BE),
            _ if str::from_utf8(body).is_ok() => (form, encoding_rs::UTF_8),
            _ => (Form::Windows1252, WINDOWS_1252),
        };
        let text = encoding.decode_without_bom_handling_and_without_replacement(body);
        match text.filter(|text| !text.contains('\0') && !text.starts_with("%PDF")) {
            None => {
                Err(error!(Usage, "it is not text in UTF-8, UTF-16 or Windows-1252: {SAVE_AS_CSV}"))
            }
            Some(text) if crate::text::pattern!(r"^\s*<(?i:[?!]|html|table)").is_match(&text) => {
                Err(error!(Usage, "it is HTML or XML, not CSV: {SAVE_AS_CSV}"))
            }
            Some(text) => Ok((Self { mark, form }, text.into_owned())),
        }
    }

    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.mark.to_vec();
        match self.form {
            Form::Utf8 => bytes.extend(text.as_bytes()),
            Form::Utf16Little => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            Form::Utf16Big => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            Form::Windows1252 => bytes.extend(WINDOWS_1252.encode(text).0.iter()),
        }
        bytes
    }

    /// A cell that is UTF-8 in a file that is not, as when rows were added by another program.
    pub fn mend(&self, cell: String) -> String {
        if self.form != Form::Windows1252 || cell.is_ascii() {
            return cell;
        }
        String::from_utf8(WINDOWS_1252.encode(&cell).0.into_owned()).unwrap_or(cell)
    }
}
