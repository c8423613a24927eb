//! Machine words. Their arithmetic wraps, and the guards say whether it would.

use crate::failure::fail;
use crate::number::{is_whole, spell, LARGEST_EXACT};
use crate::wire::{read_word, write_word};
use crate::{in_range, Text, Wire};

/// What can count a shift or be converted: a word or a number.
pub trait Numeric {
    /// The value, unless it has a fraction. A huge number saturates.
    fn whole(&self) -> Option<i128>;
    /// Whether the type holds this value exactly.
    fn holds(&self, value: i128) -> bool;
    fn spell(&self) -> String;
}

impl Numeric for f64 {
    fn whole(&self) -> Option<i128> {
        (is_whole(*self) && self.is_finite()).then_some(*self as i128)
    }

    fn holds(&self, value: i128) -> bool {
        value.unsigned_abs() <= LARGEST_EXACT as u128
    }

    fn spell(&self) -> String {
        spell(*self)
    }
}

/// The operations of a word. A count is taken modulo 2^64.
pub trait Word: Sized {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn divide(self, other: Self) -> Self;
    fn modulo(self, other: Self) -> Self;
    /// The upper half of the full product of two unsigned words.
    fn high_product(self, other: Self) -> Self;
    fn shift_left(self, count: u64) -> Self;
    fn shift_right(self, count: u64) -> Self;
    fn rotate_left(self, count: u64) -> Self;
    fn rotate_right(self, count: u64) -> Self;
    fn need_plus(self, other: Self, site: &str);
    fn need_minus(self, other: Self, site: &str);
    fn need_times(self, other: Self, site: &str);
    fn need_divide(self, other: Self, site: &str);
    fn need_modulo(self, other: Self, site: &str);
    fn to_text(self) -> Text;
    fn to_wire(self) -> Wire;
    fn from_wire(wire: &Wire, place: &str) -> Self;
}

macro_rules! arithmetic {
    ($word:ident: $($name:ident $wrapping:ident $need:ident $checked:ident $sign:literal,)*) => {$(
        #[cfg_attr(not(prebuilt), inline)]
        fn $name(self, other: Self) -> Self {
            self.$wrapping(other)
        }

        #[cfg_attr(not(prebuilt), inline)]
        fn $need(self, other: Self, site: &str) {
            if self.$checked(other).is_none() {
                overflow(&self, $sign, &other, stringify!($word), site)
            }
        }
    )*};
}

macro_rules! words {
    ($($word:ident)*) => {$(
        impl Numeric for $word {
            fn whole(&self) -> Option<i128> {
                Some(i128::from(*self))
            }

            fn holds(&self, value: i128) -> bool {
                Self::try_from(value).is_ok()
            }

            fn spell(&self) -> String {
                self.to_string()
            }
        }

        impl Word for $word {
            arithmetic! { $word:
                plus wrapping_add need_plus checked_add "plus",
                minus wrapping_sub need_minus checked_sub "minus",
                times wrapping_mul need_times checked_mul "times",
                divide wrapping_div need_divide checked_div "divided by",
            }

            #[cfg_attr(not(prebuilt), inline)]
            fn modulo(self, other: Self) -> Self {
                self.wrapping_rem(other)
            }

            #[cfg_attr(not(prebuilt), inline)]
            fn need_modulo(self, other: Self, site: &str) {
                if other == 0 {
                    overflow(&self, "modulo", &other, stringify!($word), site)
                }
            }

            #[cfg_attr(not(prebuilt), inline)]
            fn high_product(self, other: Self) -> Self {
                ((self as u128).wrapping_mul(other as u128) >> Self::BITS) as Self
            }

            #[cfg_attr(not(prebuilt), inline)]
            fn shift_left(self, count: u64) -> Self {
                (i128::from(self) << count.min(64)) as Self
            }

            #[cfg_attr(not(prebuilt), inline)]
            fn shift_right(self, count: u64) -> Self {
                (i128::from(self) >> count.min(64)) as Self
            }

            #[cfg_attr(not(prebuilt), inline)]
            fn rotate_left(self, count: u64) -> Self {
                $word::rotate_left(self, count as u32)
            }

            #[cfg_attr(not(prebuilt), inline)]
            fn rotate_right(self, count: u64) -> Self {
                $word::rotate_right(self, count as u32)
            }

            fn to_text(self) -> Text {
                Text::new(&self.to_string())
            }

            fn to_wire(self) -> Wire {
                write_word(stringify!($word), &self.to_string())
            }

            fn from_wire(wire: &Wire, place: &str) -> Self {
                read_word(wire, stringify!($word), &(0 as Self), place) as Self
            }
        }
    )*};
}

words!(u8 u16 u32 u64 i8 i16 i32 i64);

#[cold]
fn overflow(left: &dyn Numeric, sign: &str, right: &dyn Numeric, word: &str, site: &str) -> ! {
    let message = format!("{} {sign} {} is no {word}", left.spell(), right.spell());
    fail("FLANG_OVERFLOW", site, &message)
}

/// A number as a count. A double of 2^64 or more is a multiple of every width.
#[cfg_attr(not(prebuilt), inline)]
pub fn count(number: f64) -> u64 {
    if number >= u64::MAX as f64 {
        0
    } else {
        number as u64
    }
}

/// Guards a conversion to the type of `sample`.
pub fn need_conversion(value: &dyn Numeric, sample: &dyn Numeric, site: &str) {
    if !value.whole().is_some_and(|whole| sample.holds(whole)) {
        let message = format!("{} is out of range for the conversion", value.spell());
        fail("FLANG_OVERFLOW", site, &message)
    }
}

/// Guards a shift or a rotation.
pub fn need_count(count: &dyn Numeric, greatest: f64, site: &str) {
    if !count
        .whole()
        .is_some_and(|whole| in_range(whole as f64, 0.0, greatest))
    {
        let message = format!("a word cannot be moved by {} bits", count.spell());
        fail("FLANG_BUILTIN_ARGS", site, &message)
    }
}
