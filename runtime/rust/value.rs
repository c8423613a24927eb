//! What lists and fields hold, and how it is freed.

use std::cell::RefCell;
use std::mem::{forget, replace, take, ManuallyDrop};
use std::rc::Rc;

use crate::{Item, List, Text};

/// A value of any type. The program knows which, so a wrong guess is the compiler's fault.
#[derive(Clone, Default)]
#[repr(u64)]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Number(f64),
    /// A word of any width, with its sign extended.
    Word(u64),
    Text(Text),
    List(List),
    Data(Data),
}

/// A record, a variant or a function value.
#[derive(Clone, Default)]
pub struct Data {
    /// Counts the shapes of its type from 0.
    pub tag: u32,
    height: u32,
    fields: Option<Rc<[Value]>>,
}

/// Takes the fields out of the slice.
pub fn data(tag: u32, fields: &mut [Value]) -> Data {
    Data {
        tag,
        height: fields.iter().map(Value::height).max().unwrap_or(0),
        fields: (!fields.is_empty()).then(|| fields.iter_mut().map(take).collect()),
    }
}

/// The same as [`data`], but a few fields go straight to their places.
#[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
pub fn make<const N: usize>(tag: u32, mut fields: [Value; N]) -> Data {
    if const { cfg!(prebuilt) || N > 8 } {
        return data(tag, &mut fields);
    }
    // As in `List::push`, nothing may need to drop them.
    let fields = ManuallyDrop::new(fields);
    let mut height = 0;
    for field in &*fields {
        height = height.max(field.height());
    }
    let mut room = Rc::new([const { Value::Null }; N]);
    let places = Rc::get_mut(&mut room).expect("it is new");
    forget(replace(places, ManuallyDrop::into_inner(fields)));
    Data {
        tag,
        height,
        fields: Some(room),
    }
}

/// A shape with no fields.
#[cfg_attr(not(prebuilt), inline)]
pub fn bare(tag: u32) -> Data {
    Data {
        tag,
        height: 0,
        fields: None,
    }
}

/// Equality of sums whose shapes have no fields.
#[cfg_attr(not(prebuilt), inline)]
pub fn data_same(left: &Data, right: &Data) -> bool {
    left.tag == right.tag
}

#[cfg_attr(not(prebuilt), inline)]
pub fn data_same_reference(left: &Data, right: &Data) -> bool {
    matches!((&left.fields, &right.fields), (Some(a), Some(b)) if Rc::ptr_eq(a, b))
}

#[cold]
fn mistyped() -> ! {
    panic!("a value has another type than the program expects")
}

/// For each kind of value: a look at it, a look at a field that holds it, and a way to take it,
/// or a copy of an item that holds it.
macro_rules! accessors {
    ($($kind:ident $look:ident $into:ident $owned:ty, $lent:ty, $lend:path;)*) => {$(
        impl Value {
            #[cfg_attr(not(prebuilt), inline)]
            pub fn $look(&self) -> $lent {
                let Value::$kind(held) = self else { mistyped() };
                $lend(held)
            }

            #[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
            pub fn $into(self) -> $owned {
                let Value::$kind(held) = self else { mistyped() };
                held
            }
        }

        impl Item<'_> {
            #[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
            pub fn $into(self) -> $owned {
                self.read(|item| item.$look().to_owned())
            }
        }

        impl Data {
            #[cfg_attr(not(prebuilt), inline)]
            pub fn $look(&self, offset: usize) -> $lent {
                self.fields()[offset].$look()
            }
        }
    )*};
}

accessors! {
    Boolean boolean into_boolean bool, bool, Clone::clone;
    Number number into_number f64, f64, Clone::clone;
    Word word into_word u64, u64, Clone::clone;
    Text text into_text Text, &Text, std::convert::identity;
    List list into_list List, &List, std::convert::identity;
    Data data into_data Data, &Data, std::convert::identity;
}

impl Value {
    /// Null, which is stored like any other value.
    pub fn of_null((): ()) -> Value {
        Value::Null
    }

    pub fn into_null(self) {}

    /// Whether freeing it may free other values.
    #[cfg_attr(not(prebuilt), inline)]
    pub(crate) fn has_parts(&self) -> bool {
        match self {
            Value::List(list) => list.len() > 0,
            Value::Data(data) => data.fields.is_some(),
            _ => false,
        }
    }

    /// How deeply lists nest in the value, at most. See [`List`] for why that matters.
    #[cfg_attr(not(any(prebuilt, debug_assertions)), inline(always))]
    pub(crate) fn height(&self) -> u32 {
        match self {
            Value::List(list) => list.height(),
            Value::Data(data) => data.height,
            _ => 0,
        }
    }
}

impl Data {
    #[cfg_attr(not(prebuilt), inline)]
    pub fn fields(&self) -> &[Value] {
        self.fields.as_deref().unwrap_or_default()
    }

    pub fn null(&self, _offset: usize) {}

    fn release(&mut self, depth: u32, later: &mut Vec<Value>) {
        if let Some(fields) = self.fields.as_mut().and_then(Rc::get_mut) {
            for field in fields.iter_mut().filter(|field| field.has_parts()) {
                release(field, depth, later);
            }
        }
        self.fields = None;
    }

    #[inline(never)]
    fn free(&mut self) {
        release_all(|later| self.release(0, later));
    }
}

/// Frees a part of something that is going. What lies deep waits in `later`, so that a long chain
/// takes no stack.
pub(crate) fn release(part: &mut Value, depth: u32, later: &mut Vec<Value>) {
    match part {
        Value::Data(_) | Value::List(_) if depth > 48 => later.push(take(part)),
        Value::Data(data) => data.release(depth + 1, later),
        Value::List(list) => list.release(depth + 1, later),
        _ => return,
    }
    // A share goes at once, so that a later part which holds the last one sees that it does.
    *part = Value::Null;
}

pub(crate) fn release_all(first: impl FnOnce(&mut Vec<Value>)) {
    let mut later = Vec::new();
    first(&mut later);
    while let Some(mut part) = later.pop() {
        release(&mut part, 0, &mut later);
    }
}

impl Drop for Data {
    #[cfg_attr(not(prebuilt), inline)]
    fn drop(&mut self) {
        if self
            .fields
            .as_ref()
            .is_some_and(|own| Rc::strong_count(own) == 1)
        {
            self.free();
        }
    }
}

thread_local! {
    static KEPT: RefCell<Vec<Option<Value>>> = const { RefCell::new(Vec::new()) };
}

/// The value of a function with no parameters. A failure keeps nothing, so it comes at every use.
pub fn kept(slot: usize, compute: fn() -> Value) -> Value {
    if let Some(Some(value)) = KEPT.with_borrow(|all| all.get(slot).cloned()) {
        return value;
    }
    let value = compute();
    KEPT.with_borrow_mut(|all| {
        all.resize(all.len().max(slot + 1), None);
        all[slot] = Some(value.clone());
    });
    value
}
