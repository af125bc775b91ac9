//! The ring kernels against plain arithmetic.

use alloc::vec;
use alloc::vec::Vec;

use super::*;
use crate::testing::{bytes, for_all, on_each_backend, words};

fn schoolbook<const Q: i16>(a: &[i16], b: &[i16]) -> Vec<i16> {
    let mut product = vec![0i64; a.len()];
    for (i, &x) in a.iter().enumerate() {
        for (j, &y) in b.iter().enumerate() {
            product[(i + j) % a.len()] +=
                i64::from(x) * i64::from(y) * if i + j < a.len() { 1 } else { -1 };
        }
    }
    product
        .iter()
        .map(|c| c.rem_euclid(Q.into()) as i16)
        .collect()
}

fn products<const Q: i16, const N: usize>() {
    for_all(12, (words(N), words(N), 0..3), |(a, b, shape)| {
        // Coefficients of ±q are the largest allowed, and the likeliest to overflow.
        let poly = |seeds: &[i16]| match shape {
            0 => Poly::<Q, N>(Wiped(core::array::from_fn(|i| {
                (Q - (seeds[i] >> 1 & 1)) * (1 - 2 * (seeds[i] & 1))
            }))),
            _ => Poly::from_coefficients(seeds),
        };
        let (a, b) = (poly(&a), poly(&b));
        let product = &a.ntt() * &b.ntt();
        assert!(
            a.ntt()
                .0
                .iter()
                .chain(&*product.0)
                .all(|entry| entry.abs() <= Q)
        );
        assert_eq!(
            product.inverse_ntt().coefficients()[..],
            schoolbook::<Q>(&*a.0, &*b.0)
        );

        let values = NttPoly::<Q, N>(a.0.clone());
        assert_eq!(
            *values.clone().inverse_ntt().ntt().entries(),
            *values.entries()
        );
    });
}

#[test]
fn ml_kem_products_match_the_schoolbook() {
    products::<3329, 256>();
}

#[test]
#[cfg(not(miri))]
fn newhope_products_match_the_schoolbook() {
    products::<12289, 512>();
    products::<12289, 1024>();
}

#[test]
#[cfg(not(miri))]
fn entries_are_values_at_odd_powers_of_the_root() {
    for_all(2, words(1024), |coefficients| {
        let poly = Poly::<12289, 1024>::from_coefficients(&coefficients);
        let restored = poly.ntt_at::<1945>().inverse_ntt_at::<1945>();
        assert_eq!(*restored.coefficients(), *poly.coefficients());
        for (root, values) in [(7, poly.ntt()), (1945, poly.ntt_at::<1945>())] {
            for (i, &entry) in values.entries().iter().enumerate() {
                let point = Modulus::<12289>::power(root, 2 * i + 1);
                let value = coefficients
                    .iter()
                    .rev()
                    .fold(0, |sum, &c| (sum * point + i32::from(c)).rem_euclid(12289));
                assert_eq!(i32::from(entry), value);
            }
        }
    });
}

#[test]
fn a_dot_product_is_the_sum_of_its_products() {
    for_all(16, words(8 * 256), |entries| {
        let polys: Vec<_> = entries
            .chunks(256)
            .map(NttPoly::<3329, 256>::from_entries)
            .collect();
        let mut sum = NttPoly::default();
        (0..4).for_each(|k| sum += &(&polys[k] * &polys[4 + k]));
        let dot = NttPoly::dot::<4>(
            core::array::from_fn(|k| &polys[k]),
            core::array::from_fn(|k| &polys[4 + k]),
        );
        assert_eq!(*dot.entries(), *sum.entries());
    });
}

#[test]
fn decoding_refuses_q_at_any_position() {
    for_all(64, (words(256), 0..256usize), |(entries, position)| {
        let (poly, mut encoded) = (NttPoly::<3329, 256>::from_entries(&entries), [0; 384]);
        poly.encode(Order::BitReversed, &mut encoded);
        let mut listed: Vec<i16> = (0..=255u8)
            .map(|i| poly.entries()[usize::from(i.reverse_bits())])
            .collect();
        assert_eq!(
            *NttPoly::<3329, 256>::decode_vartime(Order::Natural, &encoded)
                .unwrap()
                .entries(),
            listed[..]
        );
        for (value, valid) in [(3328, true), (3329, false), (4095, false)] {
            listed[position] = value;
            Layout::little_endian(12).pack(&listed, &mut encoded);
            assert_eq!(
                NttPoly::<3329, 256>::decode_vartime(Order::BitReversed, &encoded).is_some(),
                valid
            );
        }
    });
}

#[test]
#[cfg(not(miri))]
fn every_coefficient_compresses_as_the_standard_says() {
    on_each_backend(|| {
        for (bits, start) in
            (1..=11).flat_map(|bits| (-3329..3329).step_by(256).map(move |start| (bits, start)))
        {
            let poly = Poly::<3329, 256>(Wiped(core::array::from_fn(|i| {
                (start + i as i16).min(3329)
            })));
            let (mut packed, mut rounded) = (vec![0; 32 * bits], [0; 256]);
            poly.compress(bits, &mut packed);
            Layout::little_endian(bits).unpack(&packed, &mut rounded);
            let restored = Poly::<3329, 256>::decompress(bits, &packed);
            for (i, y) in rounded.into_iter().map(i32::from).enumerate() {
                let x = i32::from(poly.0[i]).rem_euclid(3329);
                assert_eq!(y, ((x << bits) + 1664) / 3329 % (1 << bits));
                assert_eq!(
                    i32::from(restored.0[i]),
                    (3329 * y + (1 << (bits - 1))) >> bits
                );
            }
        }
    });
}

#[test]
fn binomial_samples_count_their_bits() {
    for_all(8, bytes(512 * 6), |random| {
        let ones = |bits: core::ops::Range<usize>| {
            bits.map(|at| i16::from(random[at / 8] >> (at % 8) & 1))
                .sum::<i16>()
        };
        for k in [2, 3] {
            let poly = Poly::<3329, 256>::narrow_binomial(k, &random[..64 * k]);
            let expected =
                |i: usize| ones(2 * k * i..2 * k * i + k) - ones(2 * k * i + k..2 * k * (i + 1));
            assert_eq!(*poly.0, core::array::from_fn(expected));
        }
        let expected = |i: usize| {
            (0..3)
                .map(|word| 16 * (16 * (3 * (i / 16) + word) + i % 16))
                .map(|at| ones(at..at + 16))
                .sum::<i16>()
                - 24
        };
        let mut rest = &random[..];
        let next = |bytes: &mut [u8]| bytes.copy_from_slice(rest.split_off(..bytes.len()).unwrap());
        assert_eq!(
            *Poly::<12289, 512>::wide_binomial(24, next).0,
            core::array::from_fn(expected)
        );
    });
}

fn rejection<const Q: i16, const N: usize, const WIDTH: usize>() {
    for_all(32, (bytes(N * WIDTH / 4), 0..N / 8), |(random, vectors)| {
        let mut values = vec![0; 2 * N];
        Layout::little_endian(WIDTH).unpack(&random, &mut values);
        let (q, values) = (
            Q as u32,
            values.iter().map(|&value| u32::from(value as u16)),
        );
        let expected: Vec<i16> = values
            .filter(|value| value / q < (1 << WIDTH) / q)
            .map(|value| (value % q) as i16)
            .collect();

        let (first, mut rest) = random.split_at(2 * WIDTH * vectors);
        let more = |next: &mut [u8]| next.copy_from_slice(rest.split_off(..next.len()).unwrap());
        let mut poly = NttPoly::<Q, N>::default();
        Uniform::default().fill_vartime::<Q, WIDTH>(&mut poly, Order::Natural, first, more);
        assert!(poly.0.iter().all(|entry| entry.abs() <= Q));
        assert_eq!(*poly.entries(), expected[..N]);
    });
}

#[test]
fn rejection_keeps_the_first_uniform_values() {
    rejection::<3329, 256, 12>();
    rejection::<12289, 1024, 16>();
}

#[test]
#[cfg(feature = "study")]
fn the_network_fails_exactly_when_a_column_runs_short() {
    on_each_backend(|| {
        for (skipped, enough) in [(20, true), (21, false)] {
            let mut random = [0; NttPoly::NETWORK_BYTES];
            (0..skipped).for_each(|i| {
                random[32 * 4 * i + 10..][..2].copy_from_slice(&61445u16.to_le_bytes())
            });
            assert_eq!(NttPoly::uniform_by_network(&random).is_some(), enough);
        }
    });
}
