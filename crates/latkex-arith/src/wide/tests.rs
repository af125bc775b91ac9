use alloc::vec;
use alloc::vec::Vec;

use proptest::collection::vec as list;
use proptest::prelude::*;

use super::*;
use crate::aes::Stream;
use crate::testing::{for_all, on_each_backend};

static PRIMES: [Ring; 6] = [
    Ring::prime::<12289, 1024>(),
    Ring::prime::<536_881_153, 512>(),
    Ring::prime::<1_073_479_681, 1024>(),
    Ring::prime::<2_147_493_889, 1024>(),
    Ring::prime::<14_186_338_877_441, 1024>(),
    Ring::prime::<EXACT_PRIME, 2048>(),
];
static COMPOSITES: [Ring; 3] = [
    Ring::composite::<46_565_383, 512>(),
    Ring::composite::<131_964_963, 1024>(),
    Ring::composite::<0xffff_ffff, 1024>(),
];
/// One for each odd residue modulo 8.
static TINY: [Ring; 4] = [
    Ring::composite::<97, 64>(),
    Ring::composite::<99, 64>(),
    Ring::composite::<101, 64>(),
    Ring::composite::<103, 64>(),
];

fn rings() -> impl Iterator<Item = &'static Ring> {
    PRIMES.iter().chain(&COMPOSITES)
}

fn check_product(ring: &'static Ring, a: &[i64], b: &[i64]) {
    let (n, q) = (ring.degree(), i128::from(ring.q.value));
    let [a, b] = [a, b].map(|values| ring.poly(&values[..n]));
    let mut sums = vec![0; 2 * n];
    for (i, &a) in a.values.iter().enumerate() {
        for (sum, &b) in sums[i..].iter_mut().zip(b.values.iter()) {
            *sum += i128::from(a) * i128::from(b);
        }
    }
    let expected: Vec<_> = (0..n)
        .map(|i| (sums[i] - sums[n + i]).rem_euclid(q) as i64)
        .collect();
    assert_eq!(
        *(&a.ntt() * &b.ntt()).inverse_ntt().values,
        expected,
        "q = {q}"
    );
}

#[test]
fn products_match_the_schoolbook() {
    let wide = || list(any::<i64>(), 2048);
    for_all(
        2,
        (wide(), wide(), list(-255..=255i64, 1024)),
        |(a, b, small)| {
            PRIMES.iter().for_each(|ring| check_product(ring, &a, &b));
            COMPOSITES
                .iter()
                .for_each(|ring| check_product(ring, &a, &small));
        },
    );
}

#[test]
fn the_largest_products_are_exact() {
    for ring in rings() {
        let half = ring.q.value / 2;
        for (a, b) in [(half, 255), (-half, 255), (-1, -1)] {
            check_product(ring, &[a; 2048], &[b; 2048]);
        }
    }
    // The constant −1 has the largest values, which the inverse transform sums unreduced.
    for ring in &PRIMES {
        let mut minus_one = vec![0; ring.degree()];
        minus_one[0] = -1;
        assert_eq!(
            *ring.poly(&minus_one).ntt().inverse_ntt().centred(),
            minus_one
        );
    }
}

#[test]
fn reduction_takes_any_value() {
    for_all(4, list(any::<i64>(), 2048), |mut values| {
        for ring in rings() {
            let q = ring.q.value;
            values[..7].copy_from_slice(&[i64::MIN, i64::MAX, -q, q, 0, -1, q - 1]);
            let values = &values[..ring.degree()];
            let expected: Vec<_> = values.iter().map(|value| value.rem_euclid(q)).collect();
            assert_eq!(*ring.poly(values).values, expected);
        }
    });
}

#[test]
fn packing_is_little_endian_and_reversible() {
    for_all(2, list(any::<i64>(), 2048), |values| {
        for ring in rings() {
            let (poly, width) = (ring.poly(&values[..ring.degree()]), ring.q.bits as usize);
            let mut bytes = vec![0xaa; ring.bytes()];
            poly.encode(&mut bytes);
            for at in 0..8 * bytes.len() {
                let expected = poly.values[at / width] >> (at % width) & 1;
                assert_eq!(i64::from(bytes[at / 8] >> (at % 8) & 1), expected);
            }
            assert_eq!(
                *ring.decode_coefficients_vartime(&bytes).unwrap().values,
                *poly.values
            );
        }
    });
}

#[test]
fn the_modulus_is_refused_unless_it_is_a_second_zero() {
    for ring in rings() {
        for at in [0, ring.degree() - 1] {
            let (mut poly, mut bytes) = (ring.poly(&vec![0; ring.degree()]), vec![0; ring.bytes()]);
            poly.values[at] = ring.q.value;
            poly.encode(&mut bytes);
            let read = ring
                .decode_coefficients_vartime(&bytes)
                .map(|poly| poly.values[at]);
            assert_eq!(read, (ring.modulus() == 0xffff_ffff).then_some(0));
        }
    }
}

#[test]
fn uniform_elements_are_the_stream_without_its_large_values() {
    for ring in &PRIMES {
        let mut words = vec![[0; 8]; 3 * ring.degree()];
        Stream::new(&[7; 32]).fill(words.as_flattened_mut());
        let values = words
            .iter()
            .map(|&word| i64::from_le_bytes(word) & ((1 << ring.q.bits) - 1));
        let expected: Vec<_> = values
            .filter(|&value| value < ring.q.value)
            .take(ring.degree())
            .collect();
        assert_eq!(
            *ring.uniform_vartime(Stream::new(&[7; 32])).values,
            expected
        );
    }
}

#[test]
#[cfg(not(miri))]
fn every_uniform_value_comes_from_as_many_words() {
    static RING: Ring = Ring::prime::<12_289, 64>();
    let mut counts = vec![0; 12_289];
    for word in 0..1u64 << 15 {
        // A zero and then ones follow the word, so the second value tells whether it was kept.
        let values = RING.uniform_values_vartime(|random| {
            let words = random.as_chunks_mut().0;
            words.fill(1u64.to_le_bytes());
            words[..2].copy_from_slice(&[word | word << 49, 0].map(u64::to_le_bytes));
        });
        counts[values[0] as usize] += u32::from(values[1] == 0);
    }
    assert!(counts.iter().all(|&count| count == 2));
}

/// Every value of a tiny ring, or those around each eighth of a large one.
fn edges(ring: &Ring) -> Vec<i64> {
    let reach = if ring.degree() == 64 { 7 } else { 6 };
    (0..8)
        .flat_map(|i| (-reach..=reach).map(move |offset| i * ring.q.value / 8 + offset))
        .collect()
}

/// Whether `keys` agree on every edge value and the same value moved by `±error`.
fn tolerates(ring: &'static Ring, error: i64, keys: impl Fn(&Poly, Poly) -> [Vec<u8>; 2]) -> bool {
    edges(ring).chunks(ring.degree()).all(|edges| {
        let moved = |by| {
            let values = edges.iter().cycle().take(ring.degree()).map(|x| x + by);
            ring.poly(&values.collect::<Vec<_>>())
        };
        [error, -error].into_iter().all(|error| {
            let [ours, theirs] = keys(&moved(0), moved(error));
            ours == theirs
        })
    })
}

fn bit_strings<const N: usize>(ring: &Ring, fills: [u8; N]) -> [Vec<u8>; N] {
    fills.map(|fill| vec![fill; ring.degree() / 8])
}

#[test]
fn the_signal_holds_to_the_edge_of_its_tolerance() {
    on_each_backend(|| {
        for ring in rings().chain(&TINY) {
            let holds = |error| {
                [0, 0xff].into_iter().all(|dither| {
                    tolerates(ring, error, |x, y| {
                        let [dither, mut signal, mut ours, mut theirs] =
                            bit_strings(ring, [dither, 0, 0, 0]);
                        x.signal(&dither, &mut signal);
                        x.parity(&signal, &mut ours);
                        y.parity(&signal, &mut theirs);
                        [ours, theirs]
                    })
                })
            };
            let quarter = ring.q.value / 4;
            assert!(
                holds(2) && holds((quarter - 1) & !1),
                "q = {}",
                ring.q.value
            );
            assert!(!holds((quarter + 2) & !1), "q = {}", ring.q.value);
        }
    });
}

#[test]
fn cross_rounding_holds_to_the_edge_of_its_tolerance() {
    on_each_backend(|| {
        for ring in COMPOSITES.iter().chain(&TINY) {
            let holds = |error| {
                [[0, 0], [0xff, 0], [0, 0xff]]
                    .into_iter()
                    .all(|[plus, minus]| {
                        tolerates(ring, error, |x, y| {
                            let [plus, minus, mut hint, mut ours, mut theirs] =
                                bit_strings(ring, [plus, minus, 0, 0, 0]);
                            x.cross_round([&plus, &minus], &mut hint, &mut ours);
                            y.reconcile(&hint, &mut theirs);
                            [ours, theirs]
                        })
                    })
            };
            let eighth = ring.q.value / 8;
            assert!(
                holds(0) && holds(eighth - 1) && !holds(eighth + 1),
                "q = {}",
                ring.q.value
            );
        }
    });
}

#[test]
fn cross_rounding_follows_its_formula_and_hides_the_key() {
    for ring in &TINY {
        let (q, mut counts) = (ring.q.value, [[0; 2]; 2]);
        for (x, plus, minus) in (0..4 * q).map(|i| (i / 4, i & 1, i >> 1 & 1)) {
            let [up, down, mut hint, mut key] = bit_strings(ring, [plus as u8, minus as u8, 0, 0]);
            ring.poly(&[x; 64])
                .cross_round([&up, &down], &mut hint, &mut key);
            let doubled = (2 * x - plus + minus).rem_euclid(2 * q);
            let (hint, key) = (i64::from(hint[0] & 1), i64::from(key[0] & 1));
            assert_eq!(
                (hint, key),
                (2 * doubled / q % 2, (2 * doubled + q) / (2 * q) % 2)
            );
            counts[hint as usize][key as usize] += 1;
        }
        assert!(
            counts.iter().all(|[zeros, ones]| zeros == ones),
            "{counts:?}"
        );
    }
}

#[test]
fn messages_hold_to_the_edge_of_their_tolerance() {
    on_each_backend(|| {
        for ring in PRIMES.iter().chain(&TINY) {
            let holds = |error| {
                tolerates(ring, error, |x, mut y| {
                    let [sent, mut read] = bit_strings(ring, [0xa6, 0]);
                    y.add_message(&sent);
                    y.read_message(x, &mut read);
                    [sent, read]
                })
            };
            let quarter = ring.q.value / 4;
            assert!(
                holds(0) && holds(quarter - 1) && !holds(quarter + 1),
                "q = {}",
                ring.q.value
            );
        }
    });
}
