//! Just enough JSON for the runner protocol.

use std::collections::BTreeMap;

use crate::failure::fail;
use crate::limits::MAX_DEPTH;
use crate::need_stack;

pub(crate) enum Json {
    Null,
    Boolean(bool),
    /// As it was written.
    Number(String),
    Text(String),
    Array(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

/// A field of a tagged value is three levels of JSON.
const MAX_NESTING: usize = 3 * MAX_DEPTH as usize + 16;

pub(crate) fn not_unicode() -> ! {
    fail("CLI", "", "the request is not Unicode text")
}

/// Reads a whole text, or gives the offset of the byte at which it stops being JSON.
pub(crate) fn parse(text: &str) -> Result<Json, usize> {
    let mut reader = Reader { rest: text };
    let value = reader.value(0);
    reader.skip_blanks();
    value
        .filter(|_| reader.rest.is_empty())
        .ok_or(text.len() - reader.rest.len())
}

struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n']);
    }

    fn take(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn token(&mut self, token: &str) -> bool {
        self.skip_blanks();
        self.take(token)
    }

    fn value(&mut self, depth: usize) -> Option<Json> {
        need_stack();
        if self.token("null") {
            Some(Json::Null)
        } else if self.take("true") {
            Some(Json::Boolean(true))
        } else if self.take("false") {
            Some(Json::Boolean(false))
        } else if self.take("\"") {
            self.text().map(Json::Text)
        } else if depth < MAX_NESTING && self.take("[") {
            let mut items = Vec::new();
            while !self.token("]") {
                (items.is_empty() || self.take(",")).then_some(())?;
                items.push(self.value(depth + 1)?);
            }
            Some(Json::Array(items))
        } else if depth < MAX_NESTING && self.take("{") {
            let mut members = BTreeMap::new();
            while !self.token("}") {
                ((members.is_empty() || self.take(",")) && self.token("\"")).then_some(())?;
                let key = self.text().filter(|_| self.token(":"))?;
                members.insert(key, self.value(depth + 1)?);
            }
            Some(Json::Object(members))
        } else {
            self.number()
        }
    }

    fn digits(&mut self) -> Option<()> {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        (rest.len() < self.rest.len()).then(|| self.rest = rest)
    }

    fn number(&mut self) -> Option<Json> {
        let start = self.rest;
        self.take("-");
        if !self.take("0") {
            self.digits()?;
        }
        if self.take(".") {
            self.digits()?;
        }
        if self.take("e") || self.take("E") {
            if !self.take("+") {
                self.take("-");
            }
            self.digits()?;
        }
        Some(Json::Number(
            start[..start.len() - self.rest.len()].to_owned(),
        ))
    }

    /// Reads a string whose opening quote has been taken.
    fn text(&mut self) -> Option<String> {
        let mut text = String::new();
        loop {
            let end = self.rest.find(|c| c == '"' || c == '\\' || c < ' ')?;
            text.push_str(&self.rest[..end]);
            self.rest = &self.rest[end..];
            if self.take("\"") {
                return Some(text);
            }
            let mut units = Vec::new();
            while self.take("\\") {
                units.push(self.escape()?);
            }
            if units.is_empty() {
                return None;
            }
            text.push_str(&String::from_utf16(&units).unwrap_or_else(|_| not_unicode()));
        }
    }

    fn escape(&mut self) -> Option<u16> {
        if self.take("u") {
            let digits = self
                .rest
                .get(..4)
                .filter(|digits| !digits.starts_with('+'))?;
            self.rest = &self.rest[4..];
            return u16::from_str_radix(digits, 16).ok();
        }
        let offset = "\"\\/bfnrt".find(self.rest.chars().next()?)?;
        self.rest = &self.rest[1..];
        Some(u16::from(b"\"\\/\x08\x0c\n\r\t"[offset]))
    }
}

/// Writes `before`, then a string with the escapes that every target chooses.
pub(crate) fn write_text(out: &mut String, before: &str, text: &str) {
    out.push_str(before);
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\u{8}' => out.push_str("\\b"),
            '\u{c}' => out.push_str("\\f"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            ..' ' | '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                out.push_str(&format!("\\u{:04x}", u32::from(c)))
            }
            _ => out.push(c),
        }
    }
    out.push('"');
}
