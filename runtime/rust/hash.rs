//! SHA-256, as in FIPS 180-4.

use std::sync::LazyLock;

use crate::Text;

/// The first 32 bits of the fractions of the square or cube roots of the first primes.
fn roots<const N: usize>(degree: u32) -> [u32; N] {
    let mut primes = (2u128..).filter(|n| (2..*n).all(|divisor| n % divisor > 0));
    std::array::from_fn(|_| {
        let scaled = primes.next().expect("primes never end") << (32 * degree);
        let root = (0..36).rev().fold(0u128, |root, bit| {
            let tried = root | (1 << bit);
            if tried.pow(degree) <= scaled {
                tried
            } else {
                root
            }
        });
        root as u32
    })
}

static START: LazyLock<[u32; 8]> = LazyLock::new(|| roots(2));
static ROUNDS: LazyLock<[u32; 64]> = LazyLock::new(|| roots(3));

fn sum(terms: &[u32]) -> u32 {
    terms.iter().fold(0, |sum, term| sum.wrapping_add(*term))
}

fn compress(state: &mut [u32; 8], block: &[u8]) {
    let mut words = [0u32; 64];
    for (word, bytes) in words.iter_mut().zip(block.chunks(4)) {
        *word = u32::from_be_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    }
    for at in 16..64 {
        let (far, near) = (words[at - 15], words[at - 2]);
        let far = far.rotate_right(7) ^ far.rotate_right(18) ^ (far >> 3);
        let near = near.rotate_right(17) ^ near.rotate_right(19) ^ (near >> 10);
        words[at] = sum(&[words[at - 16], far, words[at - 7], near]);
    }
    let mut working = *state;
    for (word, round) in words.iter().zip(ROUNDS.iter()) {
        let [a, b, c, d, e, f, g, h] = working;
        let of_e = e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25);
        let of_a = a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22);
        let mixed = sum(&[h, of_e, (e & f) ^ (!e & g), *round, *word]);
        let first = sum(&[mixed, of_a, (a & b) ^ (a & c) ^ (b & c)]);
        working = [first, a, b, c, d.wrapping_add(mixed), e, f, g];
    }
    for (kept, added) in state.iter_mut().zip(working) {
        *kept = kept.wrapping_add(added);
    }
}

/// The digest of the text's UTF-8, in hexadecimal.
pub fn hash(text: &Text) -> Text {
    let mut padded = text.bytes().to_vec();
    let bits = padded.len() as u64 * 8;
    padded.push(0x80);
    padded.resize((padded.len() + 8).next_multiple_of(64) - 8, 0);
    padded.extend(bits.to_be_bytes());
    let mut state = *START;
    for block in padded.chunks(64) {
        compress(&mut state, block);
    }
    Text::new(&state.map(|word| format!("{word:08x}")).concat())
}
