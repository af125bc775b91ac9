//! The negacyclic transform, two layers a pass.
//!
//! Sums are never reduced: eleven layers can double `q < 2⁵¹` eleven times and still fit.

use super::Ring;
use super::modular::Factor;
use crate::simd::dispatch;

/// The powers of `ψ`, in bit-reversed order.
pub(super) const fn roots<const N: usize>(q: i64) -> [Factor; N] {
    assert!(N.is_power_of_two() && 64 <= N && N <= 2048 && q % (2 * N as i64) == 1);
    let mut base = 2;
    while power(base, (q - 1) / 2, q) != q - 1 {
        base += 1;
    }
    let psi = power(base, (q - 1) / (2 * N as i64), q);

    let (mut roots, mut root, mut i) = ([Factor::new(0, q); N], 1, 0);
    while i < N {
        roots[i.reverse_bits() >> (usize::BITS - N.ilog2())] = Factor::new(root, q);
        root = product(root, psi, q);
        i += 1;
    }
    roots
}

/// Takes values within 2⁶⁰, and leaves them in `[0, p)`.
pub(super) fn forward(ring: &Ring, values: &mut [i64]) {
    let (n, p, roots) = (values.len(), ring.p.value, ring.roots);
    dispatch!(|_| {
        let mut blocks = 1;
        if n.ilog2() % 2 == 1 {
            let (low, high) = values.split_at_mut(n / 2);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = split(*a, *b, roots[1], p);
            }
            blocks = 2;
        }
        while blocks < n / 4 {
            let len = n >> blocks.ilog2();
            for k in blocks..2 * blocks {
                let block = &mut values[(k - blocks) * len..][..len];
                let roots = [roots[k], roots[2 * k], roots[2 * k + 1]];
                for (((a, b), c), d) in quarters(block) {
                    [*a, *b, *c, *d] = split_twice([*a, *b, *c, *d], roots, p);
                }
            }
            blocks *= 4;
        }
        let last = roots[n / 4..].iter().zip(roots[n / 2..].as_chunks().0);
        for (block, (&outer, &[left, right])) in values.as_chunks_mut().0.iter_mut().zip(last) {
            *block = split_twice(*block, [outer, left, right], p);
        }
    });
    ring.p.reduce_all(values);
}

/// Takes and leaves values in `[0, p)`.
///
/// A layer's inverse roots are its forward roots in reverse order, negated.
pub(super) fn inverse(ring: &Ring, values: &mut [i64]) {
    let (n, modulus, roots) = (values.len(), ring.p.opaque(), ring.roots);
    let p = modulus.value;
    dispatch!(|_| {
        let first = roots[n / 4..n / 2].iter().zip(roots[n / 2..].as_chunks().0);
        for (block, (&outer, &[right, left])) in
            values.as_chunks_mut().0.iter_mut().zip(first.rev())
        {
            *block = join_twice(*block, [outer, left, right], p);
        }
        let mut blocks = n / 16;
        while blocks > 0 {
            let len = n >> blocks.ilog2();
            for k in (blocks..2 * blocks).rev() {
                let block = &mut values[(2 * blocks - 1 - k) * len..][..len];
                let roots = [roots[k], roots[2 * k + 1], roots[2 * k]];
                for (((a, b), c), d) in quarters(block) {
                    [*a, *b, *c, *d] = join_twice([*a, *b, *c, *d], roots, p);
                }
            }
            blocks /= 4;
        }
        if n.ilog2() % 2 == 1 {
            let (low, high) = values.split_at_mut(n / 2);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = join(*a, *b, roots[1], p);
            }
        }
        for value in values {
            *value = modulus.scale(*value, ring.degree_inverse);
        }
    });
}

#[inline(always)]
fn quarters(
    block: &mut [i64],
) -> impl Iterator<Item = (((&mut i64, &mut i64), &mut i64), &mut i64)> {
    let len = block.len() / 4;
    let (low, high) = block.split_at_mut(2 * len);
    let ((a, b), (c, d)) = (low.split_at_mut(len), high.split_at_mut(len));
    a.iter_mut().zip(b).zip(c).zip(d)
}

#[inline(always)]
fn split(a: i64, b: i64, root: Factor, p: i64) -> (i64, i64) {
    let product = root.times(b, p);
    (a + product, a - product)
}

#[inline(always)]
fn join(a: i64, b: i64, root: Factor, p: i64) -> (i64, i64) {
    (a + b, root.times(b - a, p))
}

#[inline(always)]
fn split_twice([a, b, c, d]: [i64; 4], [outer, left, right]: [Factor; 3], p: i64) -> [i64; 4] {
    let ((a, c), (b, d)) = (split(a, c, outer, p), split(b, d, outer, p));
    let ((a, b), (c, d)) = (split(a, b, left, p), split(c, d, right, p));
    [a, b, c, d]
}

#[inline(always)]
fn join_twice([a, b, c, d]: [i64; 4], [outer, left, right]: [Factor; 3], p: i64) -> [i64; 4] {
    let ((a, b), (c, d)) = (join(a, b, left, p), join(c, d, right, p));
    let ((a, c), (b, d)) = (join(a, c, outer, p), join(b, d, outer, p));
    [a, b, c, d]
}

const fn product(a: i64, b: i64, q: i64) -> i64 {
    (a as i128 * b as i128 % q as i128) as i64
}

const fn power(mut base: i64, mut exponent: i64, q: i64) -> i64 {
    let mut result = 1;
    while exponent > 0 {
        if exponent % 2 == 1 {
            result = product(result, base, q);
        }
        (base, exponent) = (product(base, base, q), exponent / 2);
    }
    result
}
