//! Numbers: doubles whose products, quotients and remainders are never -0.

use crate::failure::fail;
use crate::text::utf8;
use crate::Text;

/// Up to this, doubles hold every whole number.
pub(crate) const LARGEST_EXACT: i64 = (1 << 53) - 1;

#[cfg_attr(not(prebuilt), inline)]
pub fn times(left: f64, right: f64) -> f64 {
    left * right + 0.0
}

#[cfg_attr(not(prebuilt), inline)]
pub fn divide(left: f64, right: f64) -> f64 {
    left / right + 0.0
}

#[cfg_attr(not(prebuilt), inline)]
pub fn percent(rate: f64, amount: f64) -> f64 {
    times(rate / 100.0, amount)
}

/// The number as an integer, if it is whole and well within 2^51. A sum with 1.5 × 2^52 has that
/// in its low bits, and costs less than a cast, which saturates.
#[cfg_attr(not(prebuilt), inline)]
pub(crate) fn small_whole(number: f64) -> Option<i64> {
    const SHIFT: f64 = (3u64 << 51) as f64;
    let sum = number + SHIFT;
    let whole = sum.to_bits().wrapping_sub(SHIFT.to_bits()) as i64;
    let is_small = (-(1 << 50)..1 << 50).contains(&whole);
    (is_small && sum - SHIFT == number).then_some(whole)
}

/// Has the sign of the dividend.
#[cfg_attr(not(prebuilt), inline)]
pub fn modulo(left: f64, right: f64) -> f64 {
    match (small_whole(left), small_whole(right)) {
        (Some(a), Some(b @ 1..)) => (a % b) as f64,
        _ => modulo_of_any(left, right),
    }
}

#[inline(never)]
fn modulo_of_any(left: f64, right: f64) -> f64 {
    let (a, b) = (left as i64, right as i64);
    if a as f64 == left && b as f64 == right && b > 0 && a.max(b) < i64::MAX {
        return (a % b) as f64;
    }
    left % right + 0.0
}

/// flang's equality: NaN equals NaN, and 0 is not -0.
#[cfg_attr(not(prebuilt), inline)]
pub fn number_same(left: f64, right: f64) -> bool {
    left.to_bits() == right.to_bits() || left.is_nan() && right.is_nan()
}

#[cfg_attr(not(prebuilt), inline)]
pub(crate) fn is_whole(number: f64) -> bool {
    number as i64 as f64 == number || number.abs() > LARGEST_EXACT as f64
}

/// Whether a number is whole and within the bounds.
#[cfg_attr(not(prebuilt), inline)]
pub fn in_range(number: f64, low: f64, high: f64) -> bool {
    number >= low && number <= high && is_whole(number)
}

/// Marks a path as rare, with no call that would take registers from the common one.
#[cold]
#[inline]
pub(crate) fn rarely() {}

/// The sum that doubles would give, for a counter that is held as a machine integer.
#[cfg_attr(not(prebuilt), inline)]
pub fn rounded(sum: i64) -> i64 {
    if (-LARGEST_EXACT..=LARGEST_EXACT).contains(&sum) {
        sum
    } else {
        rarely();
        sum as f64 as i64
    }
}

/// The same for a counter that goes up by 1, which doubles stop at 2^53.
#[cfg_attr(not(prebuilt), inline)]
pub fn capped(count: i64) -> i64 {
    count.min(1 << 53)
}

/// Both are computed already, so this needs no branch.
#[cfg_attr(not(prebuilt), inline)]
pub fn choose(condition: bool, consequent: f64, alternative: f64) -> f64 {
    if condition {
        consequent
    } else {
        alternative
    }
}

/// A position in a list or a text: a number, or an integer that may be packed. The first position is `base`.
pub trait Position: Copy {
    fn number(self) -> f64;
    fn is_within(self, base: f64, length: usize) -> bool;
    /// From 0. The position is known to be within.
    fn offset(self, base: f64) -> usize;
}

impl Position for f64 {
    #[cfg_attr(not(prebuilt), inline)]
    fn number(self) -> f64 {
        self
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn is_within(self, base: f64, length: usize) -> bool {
        small_whole(self).is_some_and(|whole| whole.is_within(base, length))
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn offset(self, base: f64) -> usize {
        (self as i64).offset(base)
    }
}

impl Position for i64 {
    #[cfg_attr(not(prebuilt), inline)]
    fn number(self) -> f64 {
        crate::unpack(self)
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn is_within(self, base: f64, length: usize) -> bool {
        (self.wrapping_sub(base as i64) as u64) < length as u64
    }

    #[cfg_attr(not(prebuilt), inline)]
    fn offset(self, base: f64) -> usize {
        (self - base as i64) as usize
    }
}

pub fn number_to_text(number: f64) -> Text {
    Text::from(spell(number))
}

/// Spells a number as ECMAScript does.
pub(crate) fn spell(number: f64) -> String {
    let mut bytes = Vec::new();
    write_number(&mut bytes, number);
    utf8(bytes)
}

/// No two numerals of 15 digits are the same double. So if one with few places reads back as the
/// number, the first such is the shortest.
pub(crate) fn write_number(out: &mut Vec<u8>, number: f64) {
    let scales = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6].into_iter().enumerate();
    let mut numerals =
        scales.map(|(places, scale)| (places, scale, (number.abs() * scale + 0.5) as u64));
    let found = numerals.find(|(_, scale, digits)| {
        *digits < 1_000_000_000_000_000 && *digits as f64 / scale == number.abs()
    });
    let Some((places, _, mut digits)) = found else {
        return out.extend_from_slice(spell_slowly(number).as_bytes());
    };
    let (mut text, mut start) = ([b'-'; 24], 24);
    while digits > 0 || 24 - start <= places + usize::from(places > 0) {
        start -= 1;
        if places > 0 && 23 - start == places {
            text[start] = b'.';
        } else {
            text[start] = b'0' + (digits % 10) as u8;
            digits /= 10;
        }
    }
    out.extend_from_slice(&text[start - usize::from(number < 0.0)..])
}

fn spell_slowly(number: f64) -> String {
    if number.is_nan() {
        return "NaN".to_owned();
    } else if number.abs() <= LARGEST_EXACT as f64 && is_whole(number) {
        return (number as i64).to_string();
    } else if number < 0.0 {
        return format!("-{}", spell_slowly(-number));
    } else if number.is_infinite() {
        return "Infinity".to_owned();
    }
    let scientific = shortest(number);
    let (mantissa, exponent) = scientific.split_once('e').expect("it has an exponent");
    let exponent: isize = exponent.parse().expect("an exponent is whole");
    let digits = mantissa.replace('.', "");
    let size = exponent.unsigned_abs();
    match exponent {
        -6..0 => format!("0.{}{digits}", "0".repeat(size - 1)),
        0..21 if digits.len() <= size + 1 => format!("{digits:0<width$}", width = size + 1),
        0..21 => format!("{}.{}", &digits[..=size], &digits[size + 1..]),
        _ => format!("{mantissa}e{exponent:+}"),
    }
}

/// The fewest digits that read back as the number. Between two that are equally near, Rust's
/// shortest form takes the greater, and its fixed form the even one, as ECMAScript does.
fn shortest(number: f64) -> String {
    let short = format!("{number:e}");
    let places = short.find('e').map_or(0, |end| end.saturating_sub(2));
    let even = format!("{number:.places$e}");
    if even.parse() == Ok(number) {
        even
    } else {
        short
    }
}

/// The value of a decimal numeral. One that is too large gives an infinity.
pub(crate) fn read_numeral(numeral: &str) -> Option<f64> {
    // Rust also reads words such as "inf", and a point with no digit after it.
    let is_plain = numeral
        .bytes()
        .all(|byte| b"0123456789+-.eE".contains(&byte));
    let fraction = numeral.split_once('.').map_or("0", |(_, after)| after);
    let is_numeral = is_plain && fraction.starts_with(|c: char| c.is_ascii_digit());
    numeral.parse().ok().filter(|_| is_numeral)
}

fn read_padded(text: &str) -> Option<f64> {
    read_numeral(text.trim_matches(|c: char| c == '\u{feff}' || c.is_whitespace() && c != '\u{85}'))
}

pub fn to_number(text: &Text) -> f64 {
    read_padded(&text.look()).expect("the text is a numeral")
}

/// Why a text is no number, or nothing if it is one.
pub fn numeral_fault(text: &Text) -> Text {
    let text = text.look();
    let fault = match read_padded(&text) {
        None => "is not a decimal numeral",
        Some(number) if number.is_infinite() => "is too large for a number",
        Some(_) => return Text::default(),
    };
    Text::new(&format!("{} {fault}", quote(&text)))
}

pub fn need_numeral(text: &Text, site: &str) {
    let fault = numeral_fault(text);
    if !fault.is_empty() {
        fail("FLANG_BUILTIN_ARGS", site, &fault.look())
    }
}

/// Not controls, blanks, format characters, those for private use, or non-characters.
/// Every target has this list, so that the text depends on no version of Unicode.
fn is_printable(code: u32) -> bool {
    code & 0xfffe != 0xfffe
        && !matches!(code,
            0x0..=0x1f | 0x7f..=0xa0 | 0xad | 0x600..=0x605 | 0x61c | 0x6dd | 0x70f | 0x890..=0x891
            | 0x8e2 | 0x1680 | 0x180e | 0x2000..=0x200f | 0x2028..=0x202f | 0x205f..=0x206f | 0x3000
            | 0xd7fc..=0xf8ff | 0xfdd0..=0xfdef | 0xfeff | 0xffef..=0xfffb | 0x110bd | 0x110cd
            | 0x13430..=0x1343f | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0x323b0..=0xe00ff
            | 0xe01f0..=0x10ffff)
}

/// Quotes as Go does, which is how every target words a bad numeral.
fn quote(text: &str) -> String {
    let escape = |c: char| match u32::from(c) {
        code @ 7..=13 => format!("\\{}", char::from(b"abtnvfr"[code as usize - 7])),
        0x22 | 0x5c => format!("\\{c}"),
        0x20..0x7f => c.to_string(),
        code @ ..0x80 => format!("\\x{code:02x}"),
        code if is_printable(code) => c.to_string(),
        code @ ..0x10000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
