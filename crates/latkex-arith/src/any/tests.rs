use alloc::vec;
use alloc::vec::Vec;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use proptest::collection::vec as list;
use proptest::prelude::*;

use super::*;
use crate::testing::{for_all, on_each_backend};

#[test]
fn every_width_and_count_packs_bit_by_bit() {
    for_all(8, list(any::<i32>(), 1..40), |values| {
        for (width, big) in (1..=32).flat_map(|width| [(width, false), (width, true)]) {
            let packing = [Packing::little_endian, Packing::big_endian][usize::from(big)](width);
            let mut expected = vec![0; packing.bytes(values.len())];
            for at in 0..width * values.len() {
                let (from, to) = (at % width, at % 8);
                let (from, to) = if big {
                    (width - 1 - from, 7 - to)
                } else {
                    (from, to)
                };
                expected[at / 8] |= ((values[at / width] >> from & 1) as u8) << to;
            }
            let mut bytes = vec![0xaa; expected.len()];
            packing.pack(&values, &mut bytes);
            assert_eq!(bytes, expected, "{packing:?}");
            let low_bits = values
                .iter()
                .map(|value| value & (u32::MAX >> (32 - width)) as i32);
            assert_eq!(
                *packing.unpack(&bytes, values.len()),
                Vec::from_iter(low_bits)
            );
        }
    });
}

/// Entry `(i, j)` of `A`, of `size` bytes, from an outside AES.
fn entry(cipher: &aes::Aes128Enc, size: usize, i: usize, j: usize) -> i32 {
    let mut block = ((i | (j * size / 16 * 8) << 16) as u128).to_le_bytes();
    cipher.encrypt_block((&mut block).into());
    (u128::from_le_bytes(block) >> (j * size % 16 * 8)) as i32
}

#[test]
fn matrix_products_match_the_schoolbook() {
    let shapes = (
        1..40usize,
        prop_oneof![1..11usize, Just(8), Just(16)],
        prop_oneof![Just(16), Just(32)],
    );
    let inputs = (
        any::<[u8; 16]>(),
        shapes,
        list(-99..99, 640),
        list(any::<i32>(), 640),
    );
    for_all(48, inputs, |(seed, (n, short, log_q), s, e)| {
        let (s, e, cipher) = (
            &s[..n * short],
            &e[..n * short],
            aes::Aes128Enc::new(&seed.into()),
        );
        let (a, [mut right, mut left]) =
            (Matrix::new(seed, n, log_q, 99), [e.to_vec(), e.to_vec()]);
        a.add_right_product(s, &mut right);
        a.add_left_product(s, &mut left);
        for (i, j) in (0..n).flat_map(|i| (0..short).map(move |j| (i, j))) {
            let (mut tall, mut wide) = (e[i * short + j], e[j * n + i]);
            for (k, &s) in s[j * n..][..n].iter().enumerate() {
                tall = tall.wrapping_add(s.wrapping_mul(entry(&cipher, log_q / 8, i, k)));
                wide = wide.wrapping_add(s.wrapping_mul(entry(&cipher, log_q / 8, k, i)));
            }
            let modulo_q = |pair: [i32; 2]| pair.map(|x| x << (32 - log_q));
            assert_eq!(
                modulo_q([right[i * short + j], left[j * n + i]]),
                modulo_q([tall, wide])
            );
        }
    });
}

#[test]
fn ring_products_match_the_schoolbook() {
    for (n, q) in [(16, 97), (128, 257), (64, 1_038_337), (32, 1_073_479_681)] {
        let ring = Ring::new(n, q as u32);
        for_all(4, (list(1 - q..q, n), list(1 - q..q, n)), |(a, b)| {
            let mut expected = vec![0; n];
            for (i, j) in (0..n).flat_map(|i| (0..n).map(move |j| (i, j))) {
                let term = i64::from(a[i]) * i64::from(b[j]) * if i + j < n { 1 } else { -1 };
                let sum = &mut expected[(i + j) % n];
                *sum = (i64::from(*sum) + term).rem_euclid(q.into()) as i32;
            }
            assert_eq!(
                *ring.inverse_ntt(ring.product(&ring.ntt(&a), &ring.ntt(&b))),
                expected
            );
        });
    }
}

/// The counts of `−reach..=reach` when every 16-bit word is drawn once.
fn counts(sampler: &Sampler, reach: i32) -> Vec<u32> {
    let (mut words, mut counts) = (
        (0..=u16::MAX).flat_map(u16::to_le_bytes),
        vec![0; 2 * reach as usize + 1],
    );
    let samples = sampler.draw(1 << 16, |random| random.fill_with(|| words.next().unwrap()));
    samples
        .iter()
        .for_each(|x| counts[(x + reach) as usize] += 1);
    counts
}

#[test]
fn each_sample_comes_from_its_share_of_the_words() {
    on_each_backend(|| {
        let expected = [3, 20, 61, 88, 61, 20, 3].map(|weight| weight << 8);
        assert_eq!(counts(&Sampler::table(&[88, 61, 20, 3, 0]), 3), expected);
        assert_eq!(counts(&Sampler::table(&[0, 7]), 1), [1 << 15, 0, 1 << 15]);
        let expected = [1, 6, 15, 20, 15, 6, 1].map(|weight| weight << 10);
        assert_eq!(counts(&Sampler::binomial(3), 3), expected);
        for k in [1, 8, 9, 21, 256] {
            let extreme = |byte| Sampler::binomial(k).draw(17, |random| random.fill(byte))[16];
            assert_eq!(
                [extreme(0), extreme(0x55), extreme(0xff)],
                [-(k as i32), 0, k as i32]
            );
        }
        // Sevenths need the long words. The magnitude rises with the word, so the edges tell all.
        let [three, five] = [3, 5].map(|sevenths| ((sevenths << 63) / 7u128) as u64);
        for (level, x) in [
            (0, 0),
            (three - 1, 0),
            (three, 1),
            (five - 1, 1),
            (five, 2),
            (u64::MAX, 2),
        ] {
            let words = [level << 1, level << 1 | 1].map(u64::to_le_bytes);
            let samples = Sampler::table(&[3, 1, 1])
                .draw(2, |random| random.copy_from_slice(words.as_flattened()));
            assert_eq!(*samples, [x, -x]);
        }
    });
}

#[test]
fn each_uniform_value_comes_from_as_many_words() {
    // A zero and then a one follow each word, so the second value tells whether it was kept.
    let kept = |ring: &Ring, word: &[u8]| {
        let zeros = vec![0; word.len()];
        let mut bytes = word.iter().chain(&zeros).chain(&[1]).chain(&zeros).copied();
        let values = ring.uniform_vartime(|random| random.fill_with(|| bytes.next().unwrap()));
        (values[1] == 0).then_some(values[0])
    };
    let (ring, mut counts) = (Ring::new(2, 7681), vec![0; 7681]);
    for value in (0..=u16::MAX).filter_map(|word| kept(&ring, &word.to_le_bytes())) {
        counts[value as usize] += 1;
    }
    assert!(counts.iter().all(|&count| count == 8));

    let (q, ring) = (1_073_479_681, Ring::new(2, 1_073_479_681));
    let values = [q, 4 * q - 1, 4 * q, u32::MAX].map(|word| kept(&ring, &word.to_le_bytes()));
    assert_eq!(values, [Some(0), Some(q as i32 - 1), None, None]);
}
