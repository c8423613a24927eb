//! Strings, which are counted and indexed by code point.

use std::cell::{OnceCell, Ref, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use crate::failure::fail;
use crate::number::{is_whole, spell};
use crate::store::{begins_character, need_size, Store};
use crate::{in_range, Item, List, View};

/// The size in bytes up to which a text needs no memory of its own.
const SHORT: usize = 16;

/// A string. The methods that take `&mut self` change no other string.
#[derive(Clone)]
pub struct Text(Form);

#[derive(Clone)]
enum Form {
    /// The bytes past `size` are zeros.
    Short { size: u8, count: u8, bytes: Bytes },
    /// A literal or a part of one. Unless it is ASCII, it is short enough to be searched.
    Literal { text: &'static str, count: u32 },
    /// The characters between two offsets. A view that reaches an end of its store grows in place.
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
    #[cfg_attr(not(prebuilt), inline)]
    fn default() -> Text {
        ascii("")
    }
}

impl Item for Text {
    type Slot = OnceCell<Self>;
}

impl From<String> for Text {
    fn from(text: String) -> Text {
        match text.len() {
            ..=SHORT => Text::short(text.as_bytes()),
            _ => Text::stored(Store::new(text, 0)),
        }
    }
}

impl Text {
    pub fn new(text: &str) -> Text {
        match text.len() {
            ..=SHORT => Text::short(text.as_bytes()),
            _ => Text::from(text.to_owned()),
        }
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

    fn stored(store: Store) -> Text {
        Text(Form::Shared {
            from: store.front(),
            to: store.back(),
            store: Rc::new(RefCell::new(store)),
        })
    }

    pub(crate) fn look(&self) -> Look<'_, str> {
        match &self.0 {
            Form::Short { size, bytes, .. } => {
                Look::Plain(std::str::from_utf8(&bytes.0[..*size as usize]).expect("it is UTF-8"))
            }
            Form::Literal { text, .. } => Look::Plain(text),
            Form::Shared { store, from, to } => Look::Stored(Ref::map(store.borrow(), |store| {
                &store.text()[store.locate(*from)..store.locate(*to)]
            })),
        }
    }

    #[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
    pub(crate) fn bytes(&self) -> Look<'_, [u8]> {
        match &self.0 {
            Form::Short { size, bytes, .. } => Look::Plain(&bytes.0[..*size as usize]),
            Form::Literal { text, .. } => Look::Plain(text.as_bytes()),
            Form::Shared { store, from, to } => Look::Stored(Ref::map(store.borrow(), |store| {
                &store.text().as_bytes()[store.locate(*from)..store.locate(*to)]
            })),
        }
    }

    /// In characters.
    #[cfg_attr(not(prebuilt), inline)]
    pub fn len(&self) -> usize {
        match &self.0 {
            Form::Short { count, .. } => *count as usize,
            Form::Literal { count, .. } => *count as usize,
            Form::Shared { from, to, .. } => (to - from) as usize,
        }
    }

    #[cfg_attr(not(prebuilt), inline)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[cfg_attr(not(prebuilt), inline)]
    pub fn head(&self) -> Text {
        self.item(0)
    }

    /// The character at an offset from 0. It keeps no store alive.
    #[cfg_attr(not(prebuilt), inline)]
    pub fn item(&self, offset: usize) -> Text {
        from_code(self.code(offset))
    }

    /// The code of the character at an offset from 0.
    #[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
    pub fn code(&self, offset: usize) -> i64 {
        let Form::Shared { store, from, .. } = &self.0 else {
            return self.code_in_few(offset);
        };
        let store = store.borrow();
        decode(store.text().as_bytes(), store.locate(from + offset as u32))
    }

    fn code_in_few(&self, offset: usize) -> i64 {
        let bytes = self.bytes();
        decode(&bytes, locate(&bytes, self.len(), offset))
    }

    #[cfg_attr(not(prebuilt), inline)]
    pub fn tail(&mut self) {
        self.substring(1, self.len())
    }

    /// Keeps the characters between two offsets from 0.
    #[cfg_attr(not(prebuilt), inline)]
    pub fn substring(&mut self, start: usize, end: usize) {
        match &mut self.0 {
            Form::Shared { from, to, .. } => {
                (*from, *to) = (*from + start as u32, *from + end as u32)
            }
            _ => *self = self.part_of_few(start, end),
        }
    }

    fn part_of_few(&self, start: usize, end: usize) -> Text {
        let bytes = self.bytes();
        let range = locate(&bytes, self.len(), start)..locate(&bytes, self.len(), end);
        match self.0 {
            Form::Literal { text, .. } => literal(&text[range], (end - start) as u32),
            _ => Text::short(&bytes[range]),
        }
    }

    /// The text between other pieces, if that can be done in its store.
    fn extended(&self, before: &[&Text], after: &[&Text]) -> Option<Text> {
        let Form::Shared { store, from, to } = &self.0 else {
            return None;
        };
        let (front, back, room) = {
            let store = store.borrow();
            (store.front(), store.back(), store.room())
        };
        let fits_before = before.is_empty() || *from == front && size_of_all(before) <= room;
        let fits_after = after.is_empty() || *to == back;
        // A view that has left most of its store behind moves out, so that the store can go.
        if !fits_before || !fits_after || back - front > 2 * (to - from) + 64 {
            return None;
        }
        let put = |piece: &Text, push: fn(&mut Store, &str)| match &piece.0 {
            Form::Shared { store: other, .. } if Rc::ptr_eq(store, other) => {
                let copy = piece.look().to_owned();
                push(&mut store.borrow_mut(), &copy)
            }
            _ => push(&mut store.borrow_mut(), &piece.look()),
        };
        after.iter().for_each(|piece| put(piece, Store::push));
        let earlier = before.iter().rev();
        earlier.for_each(|piece| put(piece, Store::push_front));
        let grown = store.borrow();
        Some(Text(Form::Shared {
            store: store.clone(),
            from: from - (front - grown.front()),
            to: to + (grown.back() - back),
        }))
    }

    /// The bytes and the size of a short text, which are in the same order as the texts.
    #[inline]
    fn as_number(&self) -> Option<(u128, u8)> {
        match self.0 {
            Form::Short { size, bytes, .. } => Some((u128::from_be_bytes(bytes.0), size)),
            _ => None,
        }
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.bytes())
    }
}

/// Where the character at an offset starts, in the bytes of `count` of them.
#[inline]
fn locate(bytes: &[u8], count: usize, offset: usize) -> usize {
    if bytes.len() == count {
        return offset;
    }
    let mut starts = (0..bytes.len()).filter(|at| begins_character(bytes[*at]));
    starts.nth(offset).unwrap_or(bytes.len())
}

/// The code of the character that starts at a byte.
#[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
fn decode(bytes: &[u8], at: usize) -> i64 {
    match bytes[at] {
        first @ ..0x80 => i64::from(first),
        first @ ..0xe0 => i64::from(first & 0x1f) << 6 | i64::from(bytes[at + 1] & 0x3f),
        _ => decode_long(&bytes[at..]),
    }
}

fn decode_long(bytes: &[u8]) -> i64 {
    let size = bytes[0].leading_ones();
    let first = i64::from(bytes[0] & (0x7f >> size));
    let rest = bytes[1..size as usize].iter();
    rest.fold(first, |code, byte| code << 6 | i64::from(byte & 0x3f))
}

fn size_of_all(pieces: &[&Text]) -> usize {
    pieces.iter().map(|piece| piece.bytes().len()).sum()
}

/// The bytes are whole texts, one after another.
pub(crate) fn utf8(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).expect("it is UTF-8")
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
pub fn text_same(left: &Text, right: &Text) -> bool {
    left.len() == right.len() && same_bytes(left, right)
}

#[cfg_attr(not(prebuilt), inline)]
fn same_bytes(left: &Text, right: &Text) -> bool {
    match (&left.0, &right.0) {
        (Form::Short { bytes, .. }, Form::Short { bytes: other, .. }) => bytes == other,
        (Form::Literal { text, .. }, Form::Literal { text: other, .. }) => {
            std::ptr::eq(*text, *other) || text == other
        }
        _ => compare(left, right) == 0.0,
    }
}

/// Equality with a literal.
#[cfg_attr(not(prebuilt), inline)]
pub fn text_is(text: &Text, literal: &str) -> bool {
    *text.bytes() == *literal.as_bytes()
}

pub fn need_substring(text: &Text, from: f64, to: f64, base: f64, site: &str) {
    let length = text.len();
    if !(is_whole(from) && from >= base && in_range(to, from - base, length as f64)) {
        let (from, to) = (spell(from), spell(to));
        let message = format!("there is no substring from {from} to {to} in a length of {length}");
        fail("FLANG_BUILTIN_ARGS", site, &message)
    }
}

/// Joins texts, extending the longest in place when it can.
pub fn concat(pieces: &[&Text]) -> Text {
    let size = size_of_all(pieces);
    need_size(size);
    if size <= SHORT {
        let (mut bytes, mut end, mut count) = ([0; SHORT], 0, 0);
        for piece in pieces {
            let own = piece.bytes();
            bytes[end..end + own.len()].copy_from_slice(&own);
            end += own.len();
            count += piece.len() as u8;
        }
        let (size, bytes) = (size as u8, Bytes(bytes));
        return Text(Form::Short { size, count, bytes });
    }
    let offsets = (0..pieces.len()).rev();
    let longest = offsets.max_by_key(|at| pieces[*at].len()).unwrap_or(0);
    if let Some(text) = pieces[longest].extended(&pieces[..longest], &pieces[longest + 1..]) {
        return text;
    }
    // What has been prepended to may be so again, between times when it is appended to.
    let was_prepended = matches!(pieces[longest].0, Form::Shared { from: 1.., .. });
    let wants_room = size > 64 && (longest > 0 || was_prepended);
    let room = if wants_room { size / 2 } else { 0 };
    let mut bytes = Vec::with_capacity(room + size + SHORT);
    bytes.resize(room, b' ');
    pieces.iter().for_each(|piece| piece.write(&mut bytes));
    Text::stored(Store::new(utf8(bytes), room))
}

pub fn join(pieces: View<Text>, separator: &Text) -> Text {
    let separator = separator.bytes();
    let sizes = pieces.items().map(|piece| piece.bytes().len());
    let size = sizes.sum::<usize>() + separator.len() * pieces.len().saturating_sub(1);
    need_size(size);
    let mut bytes = Vec::with_capacity(size + SHORT);
    for (offset, piece) in pieces.items().enumerate() {
        if offset > 0 {
            bytes.extend_from_slice(&separator);
        }
        piece.write(&mut bytes);
    }
    Text::from(utf8(bytes))
}

/// Joins characters that are held as their codes.
pub fn join_codes(codes: View<i64>, separator: &Text) -> Text {
    let pieces: List<Text> = codes.items().map(from_code).collect();
    join(pieces.view(), separator)
}

/// Cuts at each occurrence of a separator that is not empty.
pub fn split(text: &Text, separator: &Text) -> List<Text> {
    let (text, separator) = (text.look(), separator.look());
    text.split(&*separator).map(Text::new).collect()
}

/// The pieces of [`split`], joined by `filler`.
pub fn replace_all(text: &Text, separator: &Text, filler: &Text) -> Text {
    if !contains(text, separator) {
        return text.clone();
    }
    let (text, separator, filler) = (text.look(), separator.look(), filler.look());
    let count = text.matches(&*separator).count();
    need_size(text.len() - count * separator.len() + count * filler.len());
    Text::from(text.replace(&*separator, &filler))
}

pub fn decompose(text: &Text) -> List<Text> {
    text.look().chars().map(character).collect()
}

/// The characters as their codes.
pub fn codes(text: &Text) -> List<i64> {
    text.look().chars().map(|c| c as i64).collect()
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

#[cfg_attr(not(prebuilt), inline)]
pub fn begins_with_literal(text: &Text, prefix: &str) -> bool {
    text.bytes().starts_with(prefix.as_bytes())
}

/// Orders two texts by code point, giving -1, 0 or 1.
pub fn compare(left: &Text, right: &Text) -> f64 {
    let order = match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => left.cmp(&right),
        _ => left.bytes().cmp(&right.bytes()),
    };
    f64::from(order as i8)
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

#[cfg_attr(not(prebuilt), inline)]
pub fn from_code(code: i64) -> Text {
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
