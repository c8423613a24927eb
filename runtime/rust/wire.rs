//! Untyped values on their way in or out. Reading one of another kind fails with `FLANG_TYPE`,
//! naming the place that was given.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::failure::fail;
use crate::{boolean_to_text, null_to_text, number_same, number_to_text, text_is, text_same};
use crate::{mistaken, need_stack, Item, List, Numeric, Text, View};

#[derive(Clone, Default)]
pub enum Wire {
    #[default]
    Null,
    Boolean(bool),
    Number(f64),
    Text(Text),
    /// Its type and its digits.
    Word(Rc<(Text, Text)>),
    List(List<Wire>),
    Record(Rc<Fields>),
    Variant(Rc<Fields>),
}

/// The inside of a record or a variant.
#[derive(Clone, Default)]
pub struct Fields {
    /// Empty in a record.
    pub(crate) variant: Text,
    names: List<Text>,
    values: List<Wire>,
}

impl Fields {
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&Text, &Wire)> {
        self.names.view().items().zip(self.values.view().items())
    }

    fn find(&self, name: &str) -> Option<&Wire> {
        let found = self.pairs().find(|(own, _)| text_is(own, name));
        found.map(|(_, value)| value)
    }
}

impl Item for Wire {
    type Slot = OnceCell<Self>;

    const NESTS: bool = true;

    fn height(&self) -> u32 {
        match self {
            Wire::List(items) => items.height(),
            Wire::Record(fields) | Wire::Variant(fields) => fields.values.height(),
            _ => 0,
        }
    }
}

impl Wire {
    fn fields(&self) -> Option<&Fields> {
        match self {
            Wire::Record(fields) | Wire::Variant(fields) => Some(fields),
            _ => None,
        }
    }

    fn refuse(&self, wanted: &str, place: &str) -> ! {
        let found = match self {
            Wire::Null => "null",
            Wire::Boolean(_) => "a boolean",
            Wire::Number(_) => "a number",
            Wire::Text(_) => "a string",
            Wire::Word(_) => "a word",
            Wire::List(_) => "a list",
            Wire::Record(_) => "a record",
            Wire::Variant(_) => "a variant",
        };
        mistyped(&format!("{place}: expected {wanted}, got {found}"))
    }
}

pub(crate) fn mistyped(message: &str) -> ! {
    fail("FLANG_TYPE", "", message)
}

pub fn null_from_wire(wire: &Wire, place: &str) {
    if !wire_is_null(wire) {
        wire.refuse("null", place)
    }
}

pub fn boolean_from_wire(wire: &Wire, place: &str) -> bool {
    match wire {
        Wire::Boolean(value) => *value,
        _ => wire.refuse("a boolean", place),
    }
}

pub fn number_from_wire(wire: &Wire, place: &str) -> f64 {
    match wire {
        Wire::Number(value) => *value,
        _ => wire.refuse("a number", place),
    }
}

pub fn text_from_wire(wire: &Wire, place: &str) -> Text {
    match wire {
        Wire::Text(value) => value.clone(),
        _ => wire.refuse("a string", place),
    }
}

pub fn list_from_wire(wire: &Wire, place: &str) -> List<Wire> {
    match wire {
        Wire::List(items) => items.clone(),
        _ => wire.refuse("a list", place),
    }
}

/// Reads a word of the type of `sample`, whose name is `wanted`.
pub(crate) fn read_word(wire: &Wire, wanted: &str, sample: &dyn Numeric, place: &str) -> i128 {
    let Wire::Word(parts) = wire else {
        wire.refuse("a word", place)
    };
    let (word, digits) = (&*parts.0.look(), &*parts.1.look());
    match digits.parse() {
        Ok(value) if word == wanted && sample.holds(value) => value,
        _ => mistyped(&format!("{place}: expected {wanted}, got {word} {digits}")),
    }
}

pub(crate) fn write_word(word: &str, digits: &str) -> Wire {
    Wire::Word(Rc::new((Text::new(word), Text::new(digits))))
}

pub fn null_to_wire((): ()) -> Wire {
    Wire::Null
}

pub fn boolean_to_wire(value: bool) -> Wire {
    Wire::Boolean(value)
}

pub fn number_to_wire(value: f64) -> Wire {
    Wire::Number(value)
}

pub fn text_to_wire(value: &Text) -> Wire {
    Wire::Text(value.clone())
}

pub fn list_to_wire(wires: View<Wire>) -> Wire {
    Wire::List(wires.share())
}

pub fn new_wire_record() -> Wire {
    Wire::Record(Rc::default())
}

pub fn new_wire_variant(name: &str) -> Wire {
    Wire::Variant(Rc::new(Fields {
        variant: Text::new(name),
        ..Fields::default()
    }))
}

pub fn wire_with(mut wire: Wire, name: &str, value: Wire) -> Wire {
    let (Wire::Record(fields) | Wire::Variant(fields)) = &mut wire else {
        mistaken()
    };
    let Fields { names, values, .. } = Rc::make_mut(fields);
    names.append(Text::new(name));
    values.append(value);
    wire
}

pub fn wire_is_null(wire: &Wire) -> bool {
    matches!(wire, Wire::Null)
}

pub fn wire_is_scalar(wire: &Wire) -> bool {
    !matches!(wire, Wire::List(_) | Wire::Record(_) | Wire::Variant(_))
}

/// The name of a variant.
pub fn wire_variant(wire: &Wire, place: &str) -> Text {
    match wire {
        Wire::Variant(fields) => fields.variant.clone(),
        _ => wire.refuse("a variant", place),
    }
}

/// Wants a record with no field but those named.
pub fn need_record(wire: &Wire, place: &str, names: &[&str]) {
    match wire {
        Wire::Record(_) => need_fields(wire, place, names),
        _ => wire.refuse("a record", place),
    }
}

pub fn need_fields(wire: &Wire, place: &str, names: &[&str]) {
    for (name, _) in wire.fields().unwrap_or_else(|| mistaken()).pairs() {
        let name = &*name.look();
        if !names.contains(&name) {
            mistyped(&format!("{place}: its type has no field {name}"))
        }
    }
}

pub fn wire_has(wire: &Wire, name: &str) -> bool {
    wire.fields().and_then(|all| all.find(name)).is_some()
}

pub fn wire_field(wire: &Wire, name: &str, place: &str) -> Wire {
    match wire.fields().and_then(|all| all.find(name)) {
        Some(value) => value.clone(),
        None => mistyped(&format!("{place} is missing")),
    }
}

/// Spells a scalar.
pub fn wire_to_text(wire: &Wire) -> Text {
    match wire {
        Wire::Null => null_to_text(()),
        Wire::Boolean(value) => boolean_to_text(*value),
        Wire::Number(value) => number_to_text(*value),
        Wire::Text(value) => value.clone(),
        Wire::Word(parts) => parts.1.clone(),
        _ => mistaken(),
    }
}

/// flang's equality. The order of fields does not count.
pub fn wire_same(left: &Wire, right: &Wire) -> bool {
    need_stack();
    match (left, right) {
        (Wire::Null, Wire::Null) => true,
        (Wire::Boolean(a), Wire::Boolean(b)) => a == b,
        (Wire::Number(a), Wire::Number(b)) => number_same(*a, *b),
        (Wire::Text(a), Wire::Text(b)) => text_same(a, b),
        (Wire::Word(a), Wire::Word(b)) => text_same(&a.0, &b.0) && text_same(&a.1, &b.1),
        (Wire::List(a), Wire::List(b)) => {
            let mut pairs = a.view().items().zip(b.view().items());
            a.len() == b.len() && pairs.all(|(a, b)| wire_same(a, b))
        }
        (Wire::Record(a), Wire::Record(b)) | (Wire::Variant(a), Wire::Variant(b)) => {
            let is_matched = |(name, own): (&Text, &Wire)| {
                let found = b.find(&name.look());
                found.is_some_and(|other| wire_same(own, other))
            };
            let is_alike = text_same(&a.variant, &b.variant) && a.names.len() == b.names.len();
            is_alike && a.pairs().all(is_matched)
        }
        _ => false,
    }
}
