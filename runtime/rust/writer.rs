//! Strings that are being written from left to right.

use crate::number::write_number;
use crate::text::utf8;
use crate::Text;

#[derive(Clone, Default)]
pub struct TextBuilder(Vec<u8>);

impl TextBuilder {
    #[cfg_attr(not(prebuilt), inline)]
    pub fn write_text(&mut self, text: &Text) {
        self.0.extend_from_slice(&text.bytes())
    }

    #[cfg_attr(not(prebuilt), inline)]
    pub fn write_literal(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes())
    }

    pub fn write_number(&mut self, number: f64) {
        write_number(&mut self.0, number)
    }

    #[cfg_attr(not(prebuilt), inline)]
    pub fn write_character(&mut self, code: i64) {
        match code {
            ..0x80 => self.0.push(code as u8),
            _ => self.write_text(&crate::from_code(code)),
        }
    }

    /// In bytes.
    #[cfg_attr(not(prebuilt), inline)]
    pub fn written_size(&self) -> f64 {
        self.0.len() as f64
    }

    /// Takes back `last`, if anything has been written since the builder had this size.
    #[cfg_attr(not(prebuilt), inline)]
    pub fn unwrite(&mut self, size: f64, last: &Text) {
        if self.written_size() > size {
            self.0.truncate(self.0.len() - last.bytes().len())
        }
    }

    pub fn finish_text(self) -> Text {
        Text::from(utf8(self.0))
    }
}

#[cfg_attr(not(prebuilt), inline)]
pub fn new_text_builder() -> TextBuilder {
    TextBuilder(Vec::with_capacity(24))
}
