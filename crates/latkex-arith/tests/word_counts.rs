//! The exact distributions of the 16-bit samplers, by counting the words that give each value.
#![cfg(not(miri))]

use latkex_arith::matrix;
use latkex_arith::pack::Layout;
use latkex_arith::ring::{NttPoly, Order, Poly, Uniform};

/// `C(2k, 0), …, C(2k, 2k)`
fn binomials(k: usize) -> Vec<u32> {
    let row = (0..=2 * k as u32).scan(1, |next, i| {
        Some(std::mem::replace(
            next,
            *next * (2 * k as u32 - i) / (i + 1),
        ))
    });
    row.collect()
}

/// Every word of `width` bits, repeated up to `len` words.
fn every_word(width: usize, len: usize) -> Vec<u8> {
    let words: Vec<_> = (0..len).map(|word| (word % (1 << width)) as i16).collect();
    let mut bytes = vec![0; len * width / 8];
    Layout::little_endian(width).pack(&words, &mut bytes);
    bytes
}

/// How often each of `−reach..=reach` occurs, modulo `q`.
fn tally(values: impl IntoIterator<Item = i16>, reach: i32, q: i32) -> Vec<u32> {
    let mut counts = vec![0; 2 * reach as usize + 1];
    for value in values {
        counts[(i32::from(value) + reach).rem_euclid(q) as usize] += 1;
    }
    counts
}

/// Each word comes first once. A zero and then ones follow it, so the second value tells whether
/// it was kept.
fn count_uniform<const Q: i16, const N: usize, const WIDTH: usize>() {
    let (mut counts, mut words) = (vec![0; Q as usize], vec![1; N + 16]);
    let (mut random, mut poly) = (vec![0; words.len() * WIDTH / 8], NttPoly::<Q, N>::default());
    let mut sampler = Uniform::default();
    for word in 0..1 << WIDTH {
        words[..2].copy_from_slice(&[word as i16, 0]);
        Layout::little_endian(WIDTH).pack(&words, &mut random);
        sampler.fill_vartime::<Q, WIDTH>(&mut poly, Order::Natural, &random, |_| unreachable!());
        let values = poly.entries();
        counts[values[0] as usize] += u32::from(values[1] == 0);
    }
    assert!(counts.iter().all(|&count| count == (1 << WIDTH) / Q as u32));
}

#[test]
fn every_uniform_value_comes_from_as_many_words() {
    count_uniform::<3329, 256, 12>();
    count_uniform::<12289, 512, 16>();
}

#[test]
#[cfg(feature = "study")]
fn the_sorting_network_gives_every_value_for_as_many_words() {
    let mut counts = vec![0; 12289];
    for row in every_word(16, 1 << 16).chunks(32) {
        // Each column holds one word, then a zero, then ones.
        let mut random = [0; NttPoly::NETWORK_BYTES];
        random[..32].copy_from_slice(row);
        random[64..].as_chunks_mut().0.fill([1, 0]);
        let values = NttPoly::uniform_by_network(&random).unwrap().entries();
        for column in 0..16 {
            let mut values: Vec<_> = values[column..].iter().step_by(16).collect();
            values.sort_unstable();
            // Without the word there are a zero and 63 ones. So are there with a word that gives 1.
            let word = u16::from_le_bytes([row[2 * column], row[2 * column + 1]]);
            match (*values[1], *values[63]) {
                (0, _) => counts[0] += 1,
                (_, 1) => counts[1] += u32::from(word % 12289 == 1 && word < 5 * 12289),
                (_, value) => counts[value as usize] += 1,
            }
        }
    }
    assert!(counts.iter().all(|&count| count == 5));
}

#[test]
fn binomial_values_come_from_their_share_of_the_words() {
    for k in [2, 3] {
        let poly = Poly::<3329, 256>::narrow_binomial(k, &every_word(2 * k, 256));
        let repeats = 256 >> (2 * k);
        let expected: Vec<_> = binomials(k).iter().map(|count| count * repeats).collect();
        assert_eq!(tally(*poly.coefficients(), k as i32, 3329), expected);
    }
    // A wider sample adds up independent words, so each word is tried in full beside empty ones.
    let words = every_word(16, 1 << 16);
    for (k, place) in [(8, 0), (16, 0), (16, 1), (24, 0), (24, 1), (24, 2)] {
        let mut vectors = words.chunks(32);
        let values = (0..128).flat_map(|_| {
            let poly = Poly::<12289, 512>::wide_binomial(k, |random| {
                for group in random.chunks_mut(4 * k) {
                    group.fill(0);
                    group[32 * place..][..32].copy_from_slice(vectors.next().unwrap());
                }
            });
            poly.coefficients().map(|value| value + k as i16 - 8)
        });
        assert_eq!(tally(values, 8, 12289), binomials(8));
    }
}

#[test]
fn table_values_come_from_their_share_of_the_words() {
    let words = every_word(16, 1 << 16);
    let mut rest = &words[..];
    let samples = matrix::noise(&[4643, 13363, 32766, 32767], 1 << 16, |random| {
        random.copy_from_slice(rest.split_off(..random.len()).unwrap());
    });
    let counts = tally(samples.iter().copied(), 3, 1 << 16);
    assert_eq!(counts, [1, 19403, 8720, 2 * 4644, 8720, 19403, 1]);
}
