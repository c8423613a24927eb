//! The plain Rust values of the typed API, and the way into a program.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::failure::attempt;
use crate::limits::{need_stack, on_large_stack};
use crate::{bare, data, items, list, wire, Failure, Limits, Meter, Text, Value};

/// A Rust type that is copied to and from a flang value.
pub trait Native {
    fn inward(&self) -> Value;
    fn outward(value: &Value) -> Self
    where
        Self: Sized;
}

thread_local! {
    static CHOSEN: Cell<Option<Limits>> = const { Cell::new(None) };
}

/// Runs `work` with these limits for each call that it makes. The calls share one thread with a
/// large stack, where otherwise each would start its own. It fails only if no thread can start.
pub fn with_limits<T: Send>(limits: Limits, work: impl FnOnce() -> T + Send) -> Result<T, Failure> {
    struct Restore(Option<Limits>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CHOSEN.set(self.0);
        }
    }
    let (mut work, mut result) = (Some(work), None);
    on_large_stack(&mut || {
        let _restore = Restore(CHOSEN.replace(Some(limits)));
        result = work.take().map(|work| work());
    })?;
    Ok(result.expect("the work has run"))
}

/// Makes one call of the typed API.
pub fn enter<T: Native + Send>(
    defaults: Limits,
    call: &(dyn Fn(&Meter) -> Value + Sync),
) -> Result<T, Failure> {
    let limits = CHOSEN.get().unwrap_or(defaults);
    with_limits(limits, || {
        attempt(|| T::outward(&call(&Meter::first(limits))))
    })?
}

macro_rules! scalars {
    ($($native:ty: $kind:ident $look:ident,)*) => {$(
        impl Native for $native {
            fn inward(&self) -> Value {
                Value::$kind(*self as _)
            }

            fn outward(value: &Value) -> Self {
                value.$look() as Self
            }
        }
    )*};
}

scalars! {
    bool: Boolean boolean, f64: Number number,
    u8: Word word, u16: Word word, u32: Word word, u64: Word word,
    i8: Word word, i16: Word word, i32: Word word, i64: Word word,
}

impl Native for () {
    fn inward(&self) -> Value {
        Value::Null
    }

    fn outward(_: &Value) {}
}

impl Native for String {
    fn inward(&self) -> Value {
        Value::Text(Text::new(self))
    }

    fn outward(value: &Value) -> String {
        value.text().look().to_owned()
    }
}

pub fn slice_inward<T: Native>(items: &[T]) -> Value {
    Value::List(items.iter().map(T::inward).collect())
}

impl<T: Native> Native for Vec<T> {
    fn inward(&self) -> Value {
        slice_inward(self)
    }

    fn outward(value: &Value) -> Self {
        items(value.list()).map(|item| T::outward(&item)).collect()
    }
}

/// A field that may be left out, or null.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Optional<T> {
    #[default]
    Absent,
    Null,
    Present(T),
}

impl<T: Native> Native for Optional<T> {
    fn inward(&self) -> Value {
        Value::Data(match self {
            Optional::Absent => bare(0),
            Optional::Null => bare(1),
            Optional::Present(held) => data(2, &mut [held.inward()]),
        })
    }

    fn outward(value: &Value) -> Self {
        match value.data().tag {
            0 => Optional::Absent,
            1 => Optional::Null,
            _ => Optional::Present(T::outward(&value.data().fields()[0])),
        }
    }
}

/// A box for a field through which a type holds itself. Dropping a long chain takes no stack.
#[derive(Clone, PartialEq)]
pub struct Link<T: 'static>(Option<Box<T>>);

impl<T> Link<T> {
    pub fn new(value: T) -> Self {
        Link(Some(Box::new(value)))
    }

    pub fn into_inner(mut self) -> T {
        *self.0.take().expect("a link is full until it is dropped")
    }
}

impl<T> From<T> for Link<T> {
    fn from(value: T) -> Self {
        Link::new(value)
    }
}

impl<T> Deref for Link<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("a link is full until it is dropped")
    }
}

impl<T> DerefMut for Link<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("a link is full until it is dropped")
    }
}

impl<T: fmt::Debug> fmt::Debug for Link<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, out)
    }
}

impl<T> Drop for Link<T> {
    fn drop(&mut self) {
        if let Some(held) = self.0.take() {
            drop_in_turn(held);
        }
    }
}

/// The outermost link drops the others one by one.
fn drop_in_turn(held: Box<dyn Any>) {
    thread_local! {
        static IS_DROPPING: Cell<bool> = const { Cell::new(false) };
        static WAITING: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
    }
    let is_queued = WAITING
        .try_with(|waiting| waiting.borrow_mut().push(held))
        .is_ok();
    if is_queued && !IS_DROPPING.replace(true) {
        while let Some(next) = WAITING.with_borrow_mut(Vec::pop) {
            drop(next);
        }
        IS_DROPPING.set(false);
    }
}

impl<T: Native> Native for Link<T> {
    fn inward(&self) -> Value {
        need_stack();
        T::inward(self)
    }

    fn outward(value: &Value) -> Self {
        need_stack();
        Link::new(T::outward(value))
    }
}

/// What stands for a type parameter.
#[derive(Clone, Debug, PartialEq)]
pub enum Dynamic {
    Null,
    Boolean(bool),
    Number(f64),
    Text(String),
    List(Link<Vec<Dynamic>>),
    Record(Link<std::collections::BTreeMap<String, Dynamic>>),
}

impl Native for Dynamic {
    fn inward(&self) -> Value {
        need_stack();
        Value::Data(match self {
            Dynamic::Null => wire::null_to_wire(()),
            Dynamic::Boolean(value) => wire::boolean_to_wire(*value),
            Dynamic::Number(value) => wire::number_to_wire(*value),
            Dynamic::Text(value) => wire::text_to_wire(&Text::new(value)),
            Dynamic::List(items) => wire::list_to_wire(items.inward().list()),
            Dynamic::Record(fields) => fields.iter().fold(wire::new_wire_record(), |all, field| {
                wire::wire_with(&all, field.0, field.1.inward().data())
            }),
        })
    }

    /// A generic function can return no wire but those that it was given.
    fn outward(value: &Value) -> Dynamic {
        need_stack();
        let value = value.data();
        match value.tag {
            wire::NULL => Dynamic::Null,
            wire::BOOLEAN => Dynamic::Boolean(value.boolean(0)),
            wire::NUMBER => Dynamic::Number(value.number(0)),
            wire::TEXT => Dynamic::Text(String::outward(&value.fields()[0])),
            wire::LIST => Dynamic::List(Link::outward(&value.fields()[0])),
            wire::RECORD => {
                let fields = wire::fields(value).map(|(name, field)| {
                    (
                        name.look().to_owned(),
                        Dynamic::outward(&Value::Data(field)),
                    )
                });
                Dynamic::Record(Link::new(fields.collect()))
            }
            _ => unreachable!("no such wire was given"),
        }
    }
}

/// A copy of a value whose inside the API does not show, such as a function.
#[derive(Clone, Debug, PartialEq)]
pub struct Opaque(Part);

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Null,
    Boolean(bool),
    Number(f64),
    Word(u64),
    Text(String),
    List(Link<Vec<Opaque>>),
    Data(u32, Link<Vec<Opaque>>),
    Wrapped(u32, Dynamic),
}

impl Opaque {
    /// A shape with no fields.
    pub fn bare(tag: u32) -> Opaque {
        Opaque(Part::Data(tag, Link::new(Vec::new())))
    }

    /// A shape whose one field is a wire.
    pub fn wrapping(tag: u32, value: Dynamic) -> Opaque {
        Opaque(Part::Wrapped(tag, value))
    }
}

impl Native for Opaque {
    fn inward(&self) -> Value {
        need_stack();
        let all = |parts: &[Opaque]| parts.iter().map(Opaque::inward).collect::<Vec<_>>();
        match &self.0 {
            Part::Null => Value::Null,
            Part::Boolean(value) => Value::Boolean(*value),
            Part::Number(value) => Value::Number(*value),
            Part::Word(value) => Value::Word(*value),
            Part::Text(value) => value.inward(),
            Part::List(items) => Value::List(list(&mut all(items))),
            Part::Data(tag, fields) => Value::Data(data(*tag, &mut all(fields))),
            Part::Wrapped(tag, value) => Value::Data(data(*tag, &mut [value.inward()])),
        }
    }

    fn outward(value: &Value) -> Opaque {
        need_stack();
        Opaque(match value {
            Value::Null => Part::Null,
            Value::Boolean(value) => Part::Boolean(*value),
            Value::Number(value) => Part::Number(*value),
            Value::Word(value) => Part::Word(*value),
            Value::Text(_) => Part::Text(String::outward(value)),
            Value::List(_) => Part::List(Link::outward(value)),
            Value::Data(data) => {
                let fields = data.fields().iter().map(Opaque::outward).collect();
                Part::Data(data.tag, Link::new(fields))
            }
        })
    }
}
