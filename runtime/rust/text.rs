//! Strings, which are counted and indexed by code point.

use std::cell::{Ref, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use crate::failure::{fail, need_position};
use crate::number::{is_whole, spell};
use crate::{in_range, items, List, Value};

/// The size in bytes up to which a text needs no memory of its own.
const SHORT: usize = 16;

/// An immutable string.
#[derive(Clone)]
pub struct Text(Form);

#[derive(Clone)]
enum Form {
    /// The bytes past `size` are zeros.
    Short { size: u8, count: u8, bytes: Bytes },
    /// A literal or a part of one. Unless it is ASCII, it is short enough to be searched.
    Literal { text: &'static str, count: u32 },
    /// The characters between two offsets. The view that ends with its store grows in place.
    Shared {
        store: Rc<RefCell<Store>>,
        from: u32,
        to: u32,
    },
}

/// Aligned, so that a copy moves whole words.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(8))]
struct Bytes([u8; SHORT]);

#[derive(Default)]
struct Store {
    text: String,
    /// Where each character ends. It is empty while all of them are ASCII.
    ends: Vec<u32>,
}

impl Store {
    #[cfg_attr(not(prebuilt), inline)]
    fn count(&self) -> u32 {
        match self.ends.len() {
            0 => self.text.len() as u32,
            count => count as u32,
        }
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn locate(&self, offset: u32) -> usize {
        if offset == 0 || self.ends.is_empty() {
            offset as usize
        } else {
            self.ends[offset as usize - 1] as usize
        }
    }

    fn push(&mut self, piece: &str) {
        let size = self.text.len();
        need_size(size + piece.len());
        if !self.ends.is_empty() || !piece.is_ascii() {
            if self.ends.is_empty() {
                self.ends.extend(1..=size as u32);
            }
            let ends = piece.char_indices().map(|(at, c)| size + at + c.len_utf8());
            self.ends.extend(ends.map(|end| end as u32));
        }
        self.text.push_str(piece);
    }

    fn into_text(self) -> Text {
        Text(Form::Shared {
            from: 0,
            to: self.count(),
            store: Rc::new(RefCell::new(self)),
        })
    }
}

fn need_size(size: usize) {
    if size > i32::MAX as usize {
        fail("FLANG_MEMORY", "", "a string is too long")
    }
}

/// A look at a text as bytes or as a `str`. Its store cannot grow meanwhile.
pub(crate) enum Look<'a, T: ?Sized> {
    Plain(&'a T),
    Stored(Ref<'a, T>),
}

impl<T: ?Sized> Deref for Look<'_, T> {
    type Target = T;

    #[cfg_attr(not(prebuilt), inline)]
    fn deref(&self) -> &T {
        match self {
            Look::Plain(plain) => plain,
            Look::Stored(stored) => stored,
        }
    }
}

impl Default for Text {
    fn default() -> Text {
        ascii("")
    }
}

fn begins_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

impl Text {
    pub fn new(text: &str) -> Text {
        if text.len() <= SHORT {
            return Text::short(text.as_bytes());
        }
        let mut store = Store::default();
        store.push(text);
        store.into_text()
    }

    fn short(own: &[u8]) -> Text {
        let mut bytes = [0; SHORT];
        bytes[..own.len()].copy_from_slice(own);
        Text(Form::Short {
            size: own.len() as u8,
            count: own.iter().filter(|byte| begins_character(**byte)).count() as u8,
            bytes: Bytes(bytes),
        })
    }

    pub(crate) fn look(&self) -> Look<'_, str> {
        match &self.0 {
            Form::Short { size, bytes, .. } => {
                Look::Plain(std::str::from_utf8(&bytes.0[..*size as usize]).expect("it is UTF-8"))
            }
            Form::Literal { text, .. } => Look::Plain(text),
            Form::Shared { store, from, to } => Look::Stored(Ref::map(store.borrow(), |store| {
                &store.text[store.locate(*from)..store.locate(*to)]
            })),
        }
    }

    #[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
    pub(crate) fn bytes(&self) -> Look<'_, [u8]> {
        match &self.0 {
            Form::Short { size, bytes, .. } => Look::Plain(&bytes.0[..*size as usize]),
            Form::Literal { text, .. } => Look::Plain(text.as_bytes()),
            Form::Shared { store, from, to } => Look::Stored(Ref::map(store.borrow(), |store| {
                &store.text.as_bytes()[store.locate(*from)..store.locate(*to)]
            })),
        }
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn count(&self) -> usize {
        match &self.0 {
            Form::Short { count, .. } => *count as usize,
            Form::Literal { count, .. } => *count as usize,
            Form::Shared { from, to, .. } => (to - from) as usize,
        }
    }

    /// The characters between two offsets from 0.
    fn slice(&self, start: usize, end: usize) -> Text {
        match &self.0 {
            Form::Short { size, count, bytes } if size == count => {
                Text::short(&bytes.0[start..end])
            }
            Form::Short { size, bytes, .. } => {
                let size = *size as usize;
                let starts = (0..size).filter(|at| begins_character(bytes.0[*at]));
                let locate = |offset| starts.clone().nth(offset).unwrap_or(size);
                Text::short(&bytes.0[locate(start)..locate(end)])
            }
            Form::Literal { text, count } if text.len() == *count as usize => {
                ascii(&text[start..end])
            }
            Form::Literal { text, .. } => {
                let locate = |offset| {
                    text.char_indices()
                        .nth(offset)
                        .map_or(text.len(), |(at, _)| at)
                };
                literal(&text[locate(start)..locate(end)], (end - start) as u32)
            }
            Form::Shared { store, from, .. } => Text(Form::Shared {
                store: store.clone(),
                from: from + start as u32,
                to: from + end as u32,
            }),
        }
    }

    /// The character at an offset from 0. It keeps no store alive.
    fn at(&self, offset: u32) -> Text {
        let Form::Shared { store, from, .. } = &self.0 else {
            return self.slice(offset as usize, offset as usize + 1);
        };
        let store = store.borrow();
        let rest = &store.text[store.locate(from + offset)..];
        character(rest.chars().next().expect("the offset is inside"))
    }

    /// The text with more after it, if that can be done in its store.
    fn extended(&self, rest: &[&Text]) -> Option<Text> {
        let Form::Shared { store, from, to } = &self.0 else {
            return None;
        };
        let is_inside = |piece: &Text| match &piece.0 {
            Form::Shared { store: other, .. } => Rc::ptr_eq(store, other),
            _ => false,
        };
        // A view that has left most of its store behind moves out, so that the store can go.
        if *to != store.borrow().count() || *from > to - from + 64 {
            return None;
        }
        for piece in rest {
            if is_inside(piece) {
                let copy = piece.look().to_owned();
                store.borrow_mut().push(&copy);
            } else {
                store.borrow_mut().push(&piece.look());
            }
        }
        Some(Text(Form::Shared {
            store: store.clone(),
            from: *from,
            to: store.borrow().count(),
        }))
    }
}

/// A literal that is known to be ASCII.
#[cfg_attr(not(prebuilt), inline)]
pub fn ascii(text: &'static str) -> Text {
    literal(text, text.len() as u32)
}

/// A literal of so many characters, which are few.
#[cfg_attr(not(prebuilt), inline)]
pub fn literal(text: &'static str, count: u32) -> Text {
    Text(Form::Literal { text, count })
}

#[cfg_attr(not(prebuilt), inline)]
pub fn text_length(text: &Text) -> f64 {
    text.count() as f64
}

#[cfg_attr(not(prebuilt), inline)]
pub fn text_is_empty(text: &Text) -> bool {
    text.count() == 0
}

#[cfg_attr(not(prebuilt), inline)]
pub fn text_head(text: &Text) -> Text {
    text.at(0)
}

pub fn text_tail(text: &Text) -> Text {
    text.slice(1, text.count())
}

#[cfg_attr(not(prebuilt), inline)]
pub fn text_item(text: &Text, position: f64, base: f64) -> Text {
    text.at((position - base) as u32)
}

#[cfg_attr(not(prebuilt), inline)]
pub fn text_need_item(text: &Text, position: f64, base: f64, site: &str) {
    need_position(text.count(), position, base, site)
}

#[cfg_attr(not(prebuilt), inline)]
pub fn text_same(left: &Text, right: &Text) -> bool {
    match (&left.0, &right.0) {
        (
            Form::Short { size, bytes, .. },
            Form::Short {
                size: other_size,
                bytes: other_bytes,
                ..
            },
        ) => size == other_size && bytes == other_bytes,
        _ => left.count() == right.count() && same_bytes(left, right),
    }
}

fn same_bytes(left: &Text, right: &Text) -> bool {
    *left.bytes() == *right.bytes()
}

/// Equality with a literal.
#[cfg_attr(not(prebuilt), inline)]
pub fn text_is(text: &Text, literal: &str) -> bool {
    *text.bytes() == *literal.as_bytes()
}

/// The characters between two positions. From a base of 0, the last is not included.
pub fn substring(text: &Text, from: f64, to: f64, base: f64) -> Text {
    text.slice((from - base) as usize, to as usize)
}

pub fn need_substring(text: &Text, from: f64, to: f64, base: f64, site: &str) {
    let length = text.count();
    if !(is_whole(from) && from >= base && in_range(to, from - base, length as f64)) {
        let (from, to) = (spell(from), spell(to));
        let message = format!("there is no substring from {from} to {to} in a length of {length}");
        fail("FLANG_BUILTIN_ARGS", site, &message)
    }
}

/// Joins texts, extending the first in place when it can.
pub fn concat(pieces: &[&Text]) -> Text {
    let size = pieces.iter().map(|piece| piece.bytes().len()).sum();
    need_size(size);
    if size <= SHORT {
        let (mut bytes, mut end) = ([0; SHORT], 0);
        for piece in pieces {
            let piece = piece.bytes();
            bytes[end..end + piece.len()].copy_from_slice(&piece);
            end += piece.len();
        }
        return Text::short(&bytes[..end]);
    }
    pieces[0].extended(&pieces[1..]).unwrap_or_else(|| {
        let mut store = Store::default();
        store.text.reserve(size);
        for piece in pieces {
            store.push(&piece.look());
        }
        store.into_text()
    })
}

pub fn join(pieces: &List, separator: &Text) -> Text {
    let separator = separator.look();
    let sizes = items(pieces).map(|piece| piece.text().bytes().len() + separator.len());
    need_size(sizes.sum::<usize>().saturating_sub(separator.len()));
    let mut store = Store::default();
    for (offset, piece) in items(pieces).enumerate() {
        if offset > 0 {
            store.push(&separator);
        }
        store.push(&piece.text().look());
    }
    store.into_text()
}

/// Cuts at each occurrence of a separator that is not empty.
pub fn split(text: &Text, separator: &Text) -> List {
    let (text, separator) = (text.look(), separator.look());
    let pieces = text.split(&*separator);
    pieces.map(|piece| Value::Text(Text::new(piece))).collect()
}

pub fn decompose(text: &Text) -> List {
    let text = text.look();
    text.chars().map(|c| Value::Text(character(c))).collect()
}

#[cfg_attr(not(prebuilt), inline)]
pub fn contains(text: &Text, part: &Text) -> bool {
    match *part.bytes() {
        [byte] => text.bytes().contains(&byte),
        _ => text.look().contains(&*part.look()),
    }
}

pub fn begins_with(text: &Text, prefix: &Text) -> bool {
    text.bytes().starts_with(&prefix.bytes())
}

/// Orders two texts by code point, giving -1, 0 or 1.
pub fn compare(left: &Text, right: &Text) -> f64 {
    f64::from(left.bytes().cmp(&right.bytes()) as i8)
}

/// The first code point.
#[cfg_attr(not(prebuilt), inline)]
pub fn code(text: &Text) -> f64 {
    let six = |byte: u8| u32::from(byte & 0x3f);
    f64::from(match *text.bytes() {
        [a @ ..0x80, ..] => u32::from(a),
        [a @ ..0xe0, b, ..] => u32::from(a & 0x1f) << 6 | six(b),
        _ => u32::from(text.look().chars().next().expect("it is not empty")),
    })
}

#[cfg_attr(not(prebuilt), inline)]
fn character(c: char) -> Text {
    let mut bytes = [0; SHORT];
    let size = c.encode_utf8(&mut bytes).len() as u8;
    Text(Form::Short {
        size,
        count: 1,
        bytes: Bytes(bytes),
    })
}

pub fn from_code(code: f64) -> Text {
    character(char::from_u32(code as u32).expect("the code is a character's"))
}

pub fn need_code(code: f64, site: &str) {
    if !in_range(code, 0.0, f64::from(u32::MAX)) || char::from_u32(code as u32).is_none() {
        let message = format!("no character has the code {}", spell(code));
        fail("FLANG_BUILTIN_ARGS", site, &message)
    }
}

/// Spells a boolean, in Russian whatever the program's keywords.
pub fn boolean_to_text(value: bool) -> Text {
    Text::new(if value { "да" } else { "нет" })
}

pub fn null_to_text((): ()) -> Text {
    Text::new("ничто")
}
