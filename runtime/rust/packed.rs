//! Machine integers that pack any double, as self/ir/core/number-operation.flang lays down. Each
//! operation is quick on whole numbers that are small enough, and leaves any others to doubles.

use crate::number::{is_whole, small_whole};
use crate::{divide, modulo, times};

// Sizes of packed numbers. A fraction's bits are added to those of the infinity, and those of 1,
// which is no fraction, stand for NaN and -0.
const LAST_PLAIN: i64 = 1 << 53;
const LARGE_OFFSET: i64 = ((1023 + 53) << 52) - LAST_PLAIN;
const INFINITY: i64 = (2047 << 52) - LARGE_OFFSET;
const NAN: i64 = INFINITY + (1023 << 52);

#[cfg_attr(not(prebuilt), inline)]
fn is_plain(packed: i64) -> bool {
    (-LAST_PLAIN..=LAST_PLAIN).contains(&packed)
}

#[cfg_attr(not(prebuilt), inline)]
pub fn pack(number: f64) -> i64 {
    match small_whole(number) {
        Some(whole) if number.to_bits() != (-0f64).to_bits() => whole,
        _ => pack_rare(number),
    }
}

#[cold]
fn pack_rare(number: f64) -> i64 {
    let bits = number.abs().to_bits() as i64;
    let size = match number.abs() {
        size if size.is_nan() => return NAN,
        0.0 => return -NAN,
        size if size <= LAST_PLAIN as f64 && is_whole(size) => size as i64,
        size if size > LAST_PLAIN as f64 => bits - LARGE_OFFSET,
        _ => bits + INFINITY,
    };
    if number < 0.0 {
        -size
    } else {
        size
    }
}

#[cfg_attr(not(prebuilt), inline)]
pub fn unpack(packed: i64) -> f64 {
    if is_plain(packed) {
        packed as f64
    } else {
        unpack_rare(packed)
    }
}

#[cold]
fn unpack_rare(packed: i64) -> f64 {
    let bits = match packed.abs() {
        NAN if packed > 0 => return f64::NAN,
        NAN => 0,
        size @ ..=INFINITY => size + LARGE_OFFSET,
        size => size - INFINITY,
    };
    f64::from_bits(bits as u64).copysign(packed as f64)
}

/// Whether both are within 2^52 of zero.
#[cfg_attr(not(prebuilt), inline)]
fn are_small(a: i64, b: i64) -> bool {
    (a.wrapping_add(1 << 52) | b.wrapping_add(1 << 52)) as u64 >> 53 == 0
}

/// Whether both are plain, the dividend is not negative and the divisor is positive.
#[cfg_attr(not(prebuilt), inline)]
fn divide_plainly(a: i64, b: i64) -> bool {
    (a | (b - 1)) as u64 >> 53 == 0
}

#[cold]
#[inline(never)]
fn by_doubles(a: i64, b: i64, operation: fn(f64, f64) -> f64) -> i64 {
    pack(operation(unpack(a), unpack(b)))
}

#[cold]
#[inline(never)]
fn order(a: i64, b: i64, holds: fn(&f64, &f64) -> bool) -> bool {
    holds(&unpack(a), &unpack(b))
}

#[cfg_attr(not(prebuilt), inline)]
pub fn checked_plus(a: i64, b: i64) -> i64 {
    match are_small(a, b) {
        true => a + b,
        false => by_doubles(a, b, |a, b| a + b),
    }
}

#[cfg_attr(not(prebuilt), inline)]
pub fn checked_minus(a: i64, b: i64) -> i64 {
    match are_small(a, b) {
        true => a - b,
        false => by_doubles(a, b, |a, b| a - b),
    }
}

/// A factor that is not plain gives a product that is not, unless the other is zero.
#[cfg_attr(not(prebuilt), inline)]
pub fn checked_times(a: i64, b: i64) -> i64 {
    match a.checked_mul(b) {
        Some(product) if is_plain(product) && (product != 0 || is_plain(a | b)) => product,
        _ => by_doubles(a, b, times),
    }
}

#[cfg_attr(not(prebuilt), inline)]
pub fn checked_divide(a: i64, b: i64) -> i64 {
    match divide_plainly(a, b) && a % b == 0 {
        true => (a as u64 / b as u64) as i64,
        false => by_doubles(a, b, divide),
    }
}

#[cfg_attr(not(prebuilt), inline)]
pub fn checked_modulo(a: i64, b: i64) -> i64 {
    match divide_plainly(a, b) {
        true => (a as u64 % b as u64) as i64,
        false => by_doubles(a, b, modulo),
    }
}

#[cfg_attr(not(prebuilt), inline)]
pub fn checked_less(a: i64, b: i64) -> bool {
    match are_small(a, b) {
        true => a < b,
        false => order(a, b, f64::lt),
    }
}

#[cfg_attr(not(prebuilt), inline)]
pub fn checked_at_most(a: i64, b: i64) -> bool {
    match are_small(a, b) {
        true => a <= b,
        false => order(a, b, f64::le),
    }
}

#[cfg_attr(not(prebuilt), inline)]
pub fn checked_greater(a: i64, b: i64) -> bool {
    checked_less(b, a)
}

#[cfg_attr(not(prebuilt), inline)]
pub fn checked_at_least(a: i64, b: i64) -> bool {
    checked_at_most(b, a)
}
