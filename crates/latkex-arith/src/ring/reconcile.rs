//! NewHope's HelpRec and Rec, over groups of `G` coefficients: four, or two for JarJar.
//!
//! Group `i` is the positions `i + j·N/G`, and yields one key bit. The formulas work on `8v`, which
//! overflows a lane, so it is held as a quotient and a remainder by `q`.

use super::Poly;
use super::modular::Modulus;
use crate::pack::Layout;
use crate::secret::Wiped;
use crate::simd::{LANES, Simd, Vector, dispatch, select, vectors, vectors_mut};

const Q: i16 = 12289;
const MOST_GROUPS: usize = 256;
const BIT: Layout = Layout::little_endian(1);
const HINT: Layout = Layout::little_endian(2);

impl<const N: usize> Poly<Q, N> {
    /// Writes two bits of hint a coefficient, given one random bit a group.
    pub fn help_rec<const G: usize>(&self, random: &[u8], hint: &mut [u8]) {
        let (mut dither, mut r) = (Wiped::<i16, MOST_GROUPS>::default(), [0; N]);
        BIT.unpack(random, &mut dither[..N / G]);
        dispatch!(|simd| {
            let (stride, one) = (N / G / LANES, simd.splat(1));
            for i in 0..stride {
                let mut cells = [one; G];
                // The distance to the nearest lattice point, less the threshold Gq/2.
                let mut excess = simd.splat(-(G as i16 / 2) * Q);
                for (j, cell) in cells.iter_mut().enumerate() {
                    let remainder;
                    (*cell, remainder) = divide(
                        simd,
                        &vectors(&*self.0)[i + j * stride],
                        simd.load(&vectors(&*dither)[i]),
                    );
                    excess = excess
                        + select(
                            (*cell << 15).is_negative(),
                            simd.splat(Q) - remainder,
                            remainder,
                        );
                }
                let near = excess.is_negative();
                let last = (cells[G - 1] - near) >> 1;
                for (j, &cell) in cells.iter().enumerate() {
                    let value = if j < G - 1 {
                        ((cell - near) >> 1) - last
                    } else {
                        one + near + last + last
                    };
                    value.store(&mut vectors_mut(&mut r)[i + j * stride]);
                }
            }
        });
        HINT.pack(&r, hint);
    }

    /// Writes one key bit a group.
    pub fn rec<const G: usize>(&self, hint: &[u8], key: &mut [u8]) {
        let (mut r, mut bits) = ([0; N], Wiped::<i16, MOST_GROUPS>::default());
        HINT.unpack(hint, &mut r);
        dispatch!(|simd| {
            let (stride, q, zero) = (N / G / LANES, simd.splat(Q), simd.splat(0));
            for i in 0..stride {
                let last = simd.load(&vectors(&r)[i + (G - 1) * stride]);
                // The total distance is `whole·q + part`. JarJar's test, "above 4q", becomes "at
                // least 5q" by starting at q − 1.
                let (mut whole, mut part) = (zero, simd.splat(if G == 2 { Q - 1 } else { 0 }));
                for j in 0..G {
                    let (cell, remainder) = divide(simd, &vectors(&*self.0)[i + j * stride], zero);
                    let shift = if j < G - 1 {
                        (simd.load(&vectors(&r)[i + j * stride]) << 1) + last
                    } else {
                        last
                    };
                    let far = ((cell - shift) << 13).is_negative();
                    part = part + select(far, q - remainder, remainder);
                    let carry = part.is_greater(simd.splat(Q - 1));
                    (whole, part) = (
                        whole + (((cell - shift) ^ far) & simd.splat(3)) - carry,
                        part - (carry & q),
                    );
                }
                let bit = if G == 2 {
                    whole.is_greater(simd.splat(4))
                } else {
                    simd.splat(8).is_greater(whole)
                };
                bit.store(&mut vectors_mut(&mut *bits)[i]);
            }
        });
        BIT.pack(&bits[..N / G], key);
    }
}

/// The quotient and remainder of `8v + 4·dither` by `q`, with `v` taken in `[0, q)`.
#[inline(always)]
fn divide<S: Simd>(simd: S, v: &[i16; LANES], dither: S::Vector) -> (S::Vector, S::Vector) {
    let quarter = (Modulus::<Q>::canonical(simd, simd.load(v)) << 1) + dither;
    // The estimate is the true quotient or one below it.
    let estimate = quarter.mul_high_unsigned(simd.splat(((1 << 18) / Q as u32) as i16));
    let remainder = (quarter << 2) - estimate * simd.splat(Q);
    let short = remainder.is_greater(simd.splat(Q - 1));
    (estimate - short, remainder - (short & simd.splat(Q)))
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use super::*;
    use crate::testing::{bytes, for_all, words};

    const N: usize = 512;
    const WIDE_Q: i32 = Q as i32;

    fn plain_help_rec(v: &[i32], dither: i32) -> Vec<i32> {
        let (q, last) = (WIDE_Q, v.len() - 1);
        let x: Vec<i32> = v.iter().map(|v| 8 * v + 4 * dither).collect();
        let distance: i32 = x
            .iter()
            .map(|x| (x - 2 * q * ((x + q) / (2 * q))).abs())
            .sum();
        let k = i32::from(distance >= v.len() as i32 * q / 2);
        let z: Vec<i32> = x.iter().map(|x| (x + (1 - k) * q) / (2 * q)).collect();
        (0..=last)
            .map(|j| {
                if j < last {
                    z[j] - z[last]
                } else {
                    k + 2 * z[last]
                }
                .rem_euclid(4)
            })
            .collect()
    }

    fn plain_rec(v: &[i32], r: &[i32]) -> i32 {
        let (q, last) = (WIDE_Q, v.len() - 1);
        let t = (0..=last).map(|j| {
            (8 * v[j] - q * (r[last] + if j < last { 2 * r[j] } else { 0 })).rem_euclid(8 * q)
        });
        let distance: i32 = t.map(|t| t.min(8 * q - t)).sum();
        i32::from(if v.len() == 2 {
            distance > 4 * q
        } else {
            distance < 8 * q
        })
    }

    fn group<const G: usize>(values: &[i16], i: usize) -> Vec<i32> {
        (0..G).map(|j| i32::from(values[i + j * N / G])).collect()
    }

    fn unpacked(layout: Layout, bytes: &[u8]) -> Vec<i16> {
        let mut values = vec![0; 8 * bytes.len() / layout.width()];
        layout.unpack(bytes, &mut values);
        values
    }

    fn reconcile<const G: usize>(v: &Poly<Q, N>, hint: &[u8]) -> Vec<i16> {
        let mut key = vec![0; N / G / 8];
        v.rec::<G>(hint, &mut key);
        unpacked(BIT, &key)
    }

    /// Spreads `seeds` over the ring, or crowds them at the cells' edges, where ties happen.
    fn polynomial(seeds: &[i16], at_edges: bool) -> Poly<Q, N> {
        let edge = |seed: &i16| (i32::from(seed & 15) * WIDE_Q / 16) as i16 + (seed >> 4) % 2;
        Poly::from_coefficients(&if at_edges {
            seeds.iter().map(edge).collect()
        } else {
            seeds.to_vec()
        })
    }

    fn matches_the_formulas<const G: usize>() {
        for_all(
            100,
            (words(N), bytes(N / G / 8), bytes(N / 4), 0..2),
            |(seeds, random, any_hint, edges)| {
                let (v, mut hint) = (polynomial(&seeds, edges == 1), [0; N / 4]);
                v.help_rec::<G>(&random, &mut hint);
                let (dither, r, any_r) = (
                    unpacked(BIT, &random),
                    unpacked(HINT, &hint),
                    unpacked(HINT, &any_hint),
                );
                let (key, v) = (reconcile::<G>(&v, &any_hint), v.coefficients());
                for i in 0..N / G {
                    assert_eq!(
                        group::<G>(&r, i),
                        plain_help_rec(&group::<G>(&*v, i), dither[i].into())
                    );
                    assert_eq!(
                        i32::from(key[i]),
                        plain_rec(&group::<G>(&*v, i), &group::<G>(&any_r, i))
                    );
                }
            },
        );
    }

    #[test]
    fn both_group_sizes_match_the_formulas() {
        matches_the_formulas::<2>();
        matches_the_formulas::<4>();
    }

    /// Whether an error of this ℓ₁ norm changes a bit of some group whose `x₀` is any residue.
    fn some_error_flips_a_jarjar_bit(norm: i16) -> bool {
        (0..Q).step_by(256).any(|start| {
            [0, 768, 1536, 3072, 4608].into_iter().any(|second| {
                let v: Vec<i16> = (start..start + 256).chain([second; 256]).collect();
                [0, 0xff].into_iter().any(|dither| {
                    let (poly, mut hint) = (Poly::<Q, N>::from_coefficients(&v), [0; N / 4]);
                    poly.help_rec::<2>(&[dither; 32], &mut hint);
                    let half = norm / 2;
                    [
                        [norm, 0],
                        [0, norm],
                        [half, norm - half],
                        [half, half - norm],
                    ]
                    .into_iter()
                    .any(|error| {
                        [1, -1].into_iter().any(|sign| {
                            let moved: Vec<i16> =
                                (0..N).map(|i| v[i] + sign * error[i / 256]).collect();
                            reconcile::<2>(&Poly::from_coefficients(&moved), &hint)
                                != reconcile::<2>(&poly, &hint)
                        })
                    })
                })
            })
        })
    }

    #[test]
    #[cfg(not(miri))]
    fn jarjar_tolerates_4607_and_no_more() {
        assert!(!some_error_flips_a_jarjar_bit(4607));
        assert!(some_error_flips_a_jarjar_bit(4608));
    }
}
