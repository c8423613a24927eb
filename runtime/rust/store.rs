//! The memory of long strings, which grows at both ends.

use crate::failure::fail;

/// Characters are counted from the start of `text`, whose first `front` ones are only room.
#[derive(Default)]
pub(crate) struct Store {
    text: String,
    front: u32,
    /// Where each character starts, and then the size. It is empty while all of them are ASCII.
    starts: Vec<u32>,
}

pub(crate) fn need_size(size: usize) {
    if size > i32::MAX as usize {
        fail("FLANG_MEMORY", "", "a string is too long")
    }
}

#[cfg_attr(not(prebuilt), inline)]
pub(crate) fn begins_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

impl Store {
    /// Holds `text`, whose first `room` bytes are ASCII and no part of the string.
    pub(crate) fn new(text: String, room: usize) -> Store {
        need_size(text.len() - room);
        let mut store = Store {
            front: room as u32,
            starts: Vec::new(),
            text,
        };
        if !store.text.is_ascii() {
            store.index(0);
        }
        store
    }

    /// Enters the characters from a byte on, in place of the size.
    fn index(&mut self, from: usize) {
        let (bytes, mut count) = (self.text.as_bytes(), self.starts.len().saturating_sub(1));
        self.starts.resize(count + bytes.len() - from + 1, 0);
        // A byte inside a character is written too, and then overwritten: that needs no branch.
        for (at, byte) in (from as u32..).zip(&bytes[from..]) {
            self.starts[count] = at;
            count += usize::from(begins_character(*byte));
        }
        self.starts[count] = bytes.len() as u32;
        self.starts.truncate(count + 1);
    }

    pub(crate) fn front(&self) -> u32 {
        self.front
    }

    /// The offset after the last character.
    #[cfg_attr(not(prebuilt), inline)]
    pub(crate) fn back(&self) -> u32 {
        match self.starts.len() {
            0 => self.text.len() as u32,
            count => count as u32 - 1,
        }
    }

    #[cfg_attr(not(prebuilt), inline)]
    pub(crate) fn locate(&self, offset: u32) -> usize {
        self.starts.get(offset as usize).map_or(offset, |at| *at) as usize
    }

    #[cfg_attr(not(prebuilt), inline)]
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn push(&mut self, piece: &str) {
        let size = self.text.len();
        need_size(size + piece.len());
        self.text.push_str(piece);
        if !self.starts.is_empty() {
            self.index(size);
        } else if !piece.is_ascii() {
            self.index(0);
        }
    }

    /// How many bytes can be put in front.
    pub(crate) fn room(&self) -> usize {
        self.locate(self.front)
    }

    /// There is room for the piece.
    pub(crate) fn push_front(&mut self, piece: &str) {
        if self.starts.is_empty() && !piece.is_ascii() {
            self.index(0);
        }
        let start = self.room() - piece.len();
        self.text.replace_range(start..start + piece.len(), piece);
        for (at, _) in piece.char_indices().rev() {
            self.front -= 1;
            if let Some(entry) = self.starts.get_mut(self.front as usize) {
                *entry = (start + at) as u32;
            }
        }
    }
}
