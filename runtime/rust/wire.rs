//! Untyped values on their way in or out. Reading one of another kind fails with `FLANG_TYPE`,
//! naming the place that was given.

use crate::failure::fail;
use crate::limits::need_stack;
use crate::{add, bare, data, items, Data, List, Numeric, Text, Value};
use crate::{boolean_to_text, null_to_text, number_same, number_to_text, text_is, text_same};

/// The tag is one of the kinds below. A scalar or a list is the only field, and a word has its
/// digits and its type. A record or a variant has its name, then lists of names and of values.
pub type Wire = Data;

pub(crate) const NULL: u32 = 0;
pub(crate) const BOOLEAN: u32 = 1;
pub(crate) const NUMBER: u32 = 2;
pub(crate) const TEXT: u32 = 3;
pub(crate) const WORD: u32 = 4;
pub(crate) const LIST: u32 = 5;
pub(crate) const RECORD: u32 = 6;
pub(crate) const VARIANT: u32 = 7;

const KINDS: [&str; 8] = [
    "null",
    "a boolean",
    "a number",
    "a string",
    "a word",
    "a list",
    "a record",
    "a variant",
];

fn of_kind<'a>(wire: &'a Wire, kind: u32, place: &str) -> &'a Wire {
    if wire.tag != kind {
        let (wanted, found) = (KINDS[kind as usize], KINDS[wire.tag as usize]);
        mistyped(&format!("{place}: expected {wanted}, got {found}"))
    }
    wire
}

pub(crate) fn mistyped(message: &str) -> ! {
    fail("FLANG_TYPE", "", message)
}

pub fn null_from_wire(wire: &Wire, place: &str) {
    of_kind(wire, NULL, place);
}

pub fn boolean_from_wire(wire: &Wire, place: &str) -> bool {
    of_kind(wire, BOOLEAN, place).boolean(0)
}

pub fn number_from_wire(wire: &Wire, place: &str) -> f64 {
    of_kind(wire, NUMBER, place).number(0)
}

pub fn text_from_wire(wire: &Wire, place: &str) -> Text {
    of_kind(wire, TEXT, place).text(0).clone()
}

pub fn list_from_wire(wire: &Wire, place: &str) -> List {
    of_kind(wire, LIST, place).list(0).clone()
}

/// Reads a word of the type of `sample`, whose name is `wanted`.
pub(crate) fn read_word(wire: &Wire, wanted: &str, sample: &dyn Numeric, place: &str) -> i128 {
    let digits = &*of_kind(wire, WORD, place).text(0).look();
    let word = &*wire.text(1).look();
    match digits.parse() {
        Ok(value) if word == wanted && sample.holds(value) => value,
        _ => mistyped(&format!("{place}: expected {wanted}, got {word} {digits}")),
    }
}

pub(crate) fn write_word(word: &str, digits: &str) -> Wire {
    data(
        WORD,
        &mut [digits, word].map(|part| Value::Text(Text::new(part))),
    )
}

pub fn null_to_wire((): ()) -> Wire {
    bare(NULL)
}

pub fn boolean_to_wire(value: bool) -> Wire {
    data(BOOLEAN, &mut [Value::Boolean(value)])
}

pub fn number_to_wire(value: f64) -> Wire {
    data(NUMBER, &mut [Value::Number(value)])
}

pub fn text_to_wire(value: &Text) -> Wire {
    data(TEXT, &mut [Value::Text(value.clone())])
}

pub fn list_to_wire(wires: &List) -> Wire {
    data(LIST, &mut [Value::List(wires.clone())])
}

fn with_fields(kind: u32, name: Text, names: List, values: List) -> Wire {
    data(
        kind,
        &mut [Value::Text(name), Value::List(names), Value::List(values)],
    )
}

pub fn new_wire_record() -> Wire {
    with_fields(RECORD, Text::default(), List::default(), List::default())
}

pub fn new_wire_variant(name: &str) -> Wire {
    with_fields(VARIANT, Text::new(name), List::default(), List::default())
}

pub fn wire_with(wire: &Wire, name: &str, value: &Wire) -> Wire {
    let names = add(wire.list(1), Value::Text(Text::new(name)));
    let values = add(wire.list(2), Value::Data(value.clone()));
    with_fields(wire.tag, wire.text(0).clone(), names, values)
}

/// The names and values of a record or a variant.
pub(crate) fn fields(wire: &Wire) -> impl Iterator<Item = (Text, Wire)> {
    let names = items(wire.list(1)).map(Value::into_text);
    names.zip(items(wire.list(2)).map(Value::into_data))
}

fn find(wire: &Wire, name: &str) -> Option<Wire> {
    if wire.tag < RECORD {
        return None;
    }
    let offset = items(wire.list(1)).position(|own| text_is(own.text(), name))?;
    Some(wire.list(2).at(offset).into_data())
}

pub fn wire_is_null(wire: &Wire) -> bool {
    wire.tag == NULL
}

pub fn wire_is_scalar(wire: &Wire) -> bool {
    wire.tag < LIST
}

/// The name of a variant.
pub fn wire_variant(wire: &Wire, place: &str) -> Text {
    of_kind(wire, VARIANT, place).text(0).clone()
}

/// Wants a record with no field but those named.
pub fn need_record(wire: &Wire, place: &str, names: &[&str]) {
    need_fields(of_kind(wire, RECORD, place), place, names)
}

pub fn need_fields(wire: &Wire, place: &str, names: &[&str]) {
    for name in items(wire.list(1)) {
        let name = &*name.text().look();
        if !names.contains(&name) {
            mistyped(&format!("{place}: its type has no field {name}"))
        }
    }
}

pub fn wire_has(wire: &Wire, name: &str) -> bool {
    find(wire, name).is_some()
}

pub fn wire_field(wire: &Wire, name: &str, place: &str) -> Wire {
    find(wire, name).unwrap_or_else(|| mistyped(&format!("{place} is missing")))
}

/// Spells a scalar.
pub fn wire_to_text(wire: &Wire) -> Text {
    match wire.tag {
        NULL => null_to_text(()),
        BOOLEAN => boolean_to_text(wire.boolean(0)),
        NUMBER => number_to_text(wire.number(0)),
        _ => wire.text(0).clone(),
    }
}

/// flang's equality. The order of fields does not count.
pub fn wire_same(left: &Wire, right: &Wire) -> bool {
    need_stack();
    let same_text = |offset| text_same(left.text(offset), right.text(offset));
    let same_length = |offset| left.list(offset).len() == right.list(offset).len();
    match left.tag {
        kind if kind != right.tag => false,
        NULL => true,
        BOOLEAN => left.boolean(0) == right.boolean(0),
        NUMBER => number_same(left.number(0), right.number(0)),
        TEXT => same_text(0),
        WORD => same_text(0) && same_text(1),
        LIST => {
            let mut pairs = items(left.list(0)).zip(items(right.list(0)));
            same_length(0) && pairs.all(|(a, b)| wire_same(a.data(), b.data()))
        }
        _ => {
            let is_matched = |(name, own): (Text, Wire)| {
                find(right, &name.look()).is_some_and(|other| wire_same(&own, &other))
            };
            same_text(0) && same_length(1) && fields(left).all(is_matched)
        }
    }
}
