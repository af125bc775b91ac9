//! NewHope's HelpRec and Rec for any `q`, over groups of 2 or 4 coefficients.
//!
//! Of `g` groups, group `i` is the positions `i, i + g, …`, and yields one key bit.

use super::Ring;
use crate::secret::Buffer;

impl Ring {
    /// Two bits of hint for each coefficient, given one random bit for each group.
    pub fn help_rec(&self, v: &[i32], dither: &[i32]) -> Buffer<i32> {
        let (q, groups, size) = (i64::from(self.q), dither.len(), v.len() / dither.len());
        let mut hint = Buffer::zeroed(v.len());
        for (i, &dither) in dither.iter().enumerate() {
            // Each `⌊x/q⌋`, and the distance of `x` from the nearest multiples of 2q.
            let (mut cells, mut distance) = ([0; 4], 0);
            for (j, cell) in cells[..size].iter_mut().enumerate() {
                let x = 8 * i64::from(v[i + j * groups]) + 4 * i64::from(dither);
                *cell = (1..=8).map(|multiple| reaches(x, multiple * q)).sum();
                distance += magnitude(x - 2 * q * ((*cell + 1) >> 1));
            }
            let k = reaches(distance, size as i64 * q / 2);
            let z = cells.map(|cell| (cell + 1 - k) >> 1);
            for j in 0..size {
                let r = if j < size - 1 {
                    z[j] - z[size - 1]
                } else {
                    k + 2 * z[j]
                };
                hint[i + j * groups] = r as i32 & 3;
            }
        }
        hint
    }

    /// One key bit for each of `groups`.
    pub fn rec(&self, v: &[i32], hint: &[i32], groups: usize) -> Buffer<i32> {
        let (q, size) = (i64::from(self.q), v.len() / groups);
        let mut key = Buffer::zeroed(groups);
        for (i, bit) in key.iter_mut().enumerate() {
            let last = hint[i + (size - 1) * groups];
            let distances = (0..size).map(|j| {
                let shift = last
                    + if j < size - 1 {
                        2 * hint[i + j * groups]
                    } else {
                        0
                    };
                // Within (−8q, 8q), and wanted is its distance from a multiple of 8q.
                let t = 8 * i64::from(v[i + j * groups]) - q * i64::from(shift & 7);
                4 * q - magnitude(magnitude(t) - 4 * q)
            });
            // NewHope's program inverts its paper's bit; JarJar has no program.
            *bit = match size {
                2 => reaches(distances.sum(), 4 * q + 1),
                _ => 1 - reaches(distances.sum(), 8 * q),
            } as i32;
        }
        key
    }
}

/// 1 if `x ≥ bound`, else 0.
fn reaches(x: i64, bound: i64) -> i64 {
    1 + ((x - bound) >> 63)
}

fn magnitude(x: i64) -> i64 {
    (x ^ x >> 63) - (x >> 63)
}
