//! Exact distributions, by counting the words that give each value. A test of fit cannot see a bias
//! of 2⁻¹⁷; these can. The Ziggurat's are beside its layers.

use alloc::vec;

use super::bernoulli::binary_gaussian_vartime;
use super::coins::scaled_vartime;
use super::density::ONE;
use super::inverse_cdf::scan_batch;
use super::tests::{NARROW, SIGMAS, chances, coins, first_word};
use super::*;

/// The words of a value form a run, and every word of each run that is looked at is tried.
#[test]
fn every_value_below_a_bound_comes_from_as_many_words() {
    for bound in [
        2796,
        5591,
        500_867,
        5_530_149,
        11_060_297,
        (1 << 31) + 1,
        u32::MAX,
    ] {
        let share = (1 << 32) / u64::from(bound);
        let runs = ((1 << 23) / (share + 16)) as u32;
        for x in (0..bound)
            .step_by((bound / runs) as usize)
            .chain([bound - 1])
        {
            let run = first_word(x, bound)..first_word(x + 1, bound);
            let kept = run.filter_map(|word| scaled_vartime(word as u32, bound));
            assert_eq!(
                kept.inspect(|&value| assert_eq!(value, x)).count() as u64,
                share
            );
        }
    }
}

/// The bounds of BLISS's shuffle, whose runs are too long to walk. Only a first word can be refused.
#[test]
fn a_refused_word_is_replaced_under_the_same_bound() {
    let mut coins = coins();
    for bound in 1..=512 {
        for x in 0..bound {
            let (first, end) = (first_word(x, bound), first_word(x + 1, bound));
            let mut count = end - first;
            for word in [first, first + 1, end - 1] {
                coins.script(&[u64::from(u32::MAX) << 32 | word]);
                let value = coins.below_vartime(bound);
                let refused = coins.unread_bits() == 0;
                assert_eq!(value, if refused { bound - 1 } else { x });
                count -= u64::from(refused);
            }
            assert_eq!(count, (1 << 32) / u64::from(bound));
        }
    }
}

#[test]
fn a_biased_coin_comes_up_for_exactly_its_share_of_the_words() {
    let mut coins = coins();
    for chance in [0, 1, ONE / 3, (1 << 112) - 1, 1 << 112, ONE - 1, ONE] {
        // The first 15 bits are tried in full, and the next 128 on both sides of the threshold.
        let mut heads = |rest: u128| {
            let tosses = (0..1 << 15).filter(|&top| {
                coins.script(&[top, rest as u64, (rest >> 64) as u64]);
                coins.biased_vartime(chance)
            });
            tosses.count() as u128
        };
        let (whole, part) = (chance >> 112, chance << 16);
        assert_eq!([heads(part), heads(u128::MAX)], [whole; 2]);
        if part > 0 {
            assert_eq!([heads(0), heads(part - 1)], [whole + 1; 2]);
        }
    }
}

#[test]
fn the_binary_gaussian_gives_x_for_its_share_of_the_words() {
    // Values up to 4 are settled by 1 + 1 + 3 + 5 + 7 bits.
    let (mut coins, mut counts) = (coins(), [0; 5]);
    for bits in 0..1 << 17 {
        coins.script(&[u64::MAX << 17 | bits]);
        if let Some(x) = binary_gaussian_vartime(&mut coins) {
            counts[x as usize] += 1;
        }
    }
    assert_eq!(counts, [0, 1, 2, 3, 4].map(|x| 1 << (16 - x * x)));
}

/// Magnitudes rise with the number drawn, so the two ends of each run give its count.
#[test]
fn the_inverse_cdf_gives_each_value_its_share_of_the_words() {
    let mut coins = coins();
    for sigma in &SIGMAS[..2] {
        let (sampler, mut start) = (InverseCdf::new(*sigma), 0);
        for (x, chance) in (0..).zip(chances(*sigma)).filter(|&(_, chance)| chance > 0) {
            for (drawn, sign) in [(start, 0), (start, 1), (start + chance - 1, 0)] {
                let (word, mut scanned) = (drawn << 1 | sign, [0; 16]);
                coins.script(&[word as u64, (word >> 64) as u64]);
                scan_batch(&sampler.0, &[word.to_le_bytes(); 16], &mut scanned);
                let expected = if sign == 1 { -x } else { x };
                assert_eq!(sampler.sample_vartime(&mut coins), expected);
                assert_eq!(scanned, [expected; 16]);
            }
            start += chance;
        }
        assert!(ONE - start < 1 << 13);
    }
}

/// Visits every leaf of the tree. One at depth `d` stands for 2¹²⁷⁻ᵈ strings of bits.
#[test]
fn knuth_yao_gives_each_value_its_share_of_the_words() {
    let (sampler, expected, mut coins) = (KnuthYao::new(NARROW), chances(NARROW), coins());
    let (mut counts, mut paths) = (vec![0; expected.len()], vec![(0u128, 0)]);
    while let Some((path, depth)) = paths.pop() {
        let mut walk = |bits: u128| {
            coins.script(&[bits as u64, (bits >> 64) as u64, 0, 0]);
            (
                sampler.sample_vartime(&mut coins),
                256 - coins.unread_bits(),
            )
        };
        let (x, used) = walk(path);
        if used == depth + 1 {
            assert_eq!(walk(path | 1 << depth), (-x, used));
            counts[x as usize] += ONE >> depth;
        } else if depth < 127 {
            paths.extend([(path, depth + 1), (path | 1 << depth, depth + 1)]);
        }
    }
    assert_eq!(counts, expected);
}
