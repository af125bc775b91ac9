//! The wide search: the least cost over all settings, by branch and bound.
//!
//! The costs have steps and several dips, so no local search finds their minimum. But each of
//! their terms is monotonic in each setting, which bounds the cost over a whole box of settings
//! from its corners. The box with the lowest bound is halved until none can beat the best point.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cost::Cost;
use super::reduction::{LEAST_BETA, MOST_BETA, one_block};

/// The least and the greatest value of one setting.
pub(super) type Span = [u32; 2];

/// An attack with `N` settings, of which the first is the block size.
pub(super) trait Landscape<const N: usize> {
    /// The cost at one point.
    fn cost(&self, point: [u32; N]) -> Cost;

    /// At most the cost of any point in the box, and near it when the box is small.
    fn bound(&self, spans: [Span; N]) -> f64;

    /// Roughly how many bits each span adds to the bound's slack. It affects only the speed.
    fn slack(&self, spans: [Span; N]) -> [f64; N];
}

pub(super) fn minimum<const N: usize>(landscape: &impl Landscape<N>, all: [Span; N]) -> Cost {
    let mut best = landscape.cost(all.map(middle));
    // Bounds are not negative, so their bits are in the same order as they are.
    let mut boxes = BinaryHeap::from([Reverse((0, all))]);
    let mut remote_boxes = 0;
    while let Some(Reverse((bound, spans))) = boxes.pop() {
        let bound = f64::from_bits(bound);
        remote_boxes += u32::from(bound > REMOTE_BITS);
        if bound >= worth_finding(&best) || remote_boxes > MAX_REMOTE_BOXES {
            break;
        }
        // The largest block size is the likeliest to work.
        let mut point = spans.map(middle);
        point[0] = spans[0][1];
        best = best.or_cheaper(landscape.cost(point));
        let slack = landscape.slack(spans);
        let divisible = (0..N).filter(|&i| spans[i][0] < spans[i][1]);
        let Some(i) = divisible.max_by(|&i, &j| slack[i].total_cmp(&slack[j])) else {
            continue;
        };
        let ([low, high], cut) = (spans[i], middle(spans[i]));
        for half in [[low, cut], [cut + 1, high]] {
            let mut spans = spans;
            spans[i] = half;
            let bound = landscape.bound(spans).max(0.0);
            if bound < worth_finding(&best) {
                boxes.push(Reverse((bound.to_bits(), spans)));
            }
        }
    }
    best
}

/// The least cost over every block size up to `most`, for an attack with no other setting.
pub(super) fn over_block_sizes(most: u32, cost: impl Fn(u32) -> Cost) -> Cost {
    let mut best = cost(LEAST_BETA);
    for beta in LEAST_BETA + 1..=most.min(MOST_BETA) {
        if best.works() && one_block(beta) >= best.log2_rop {
            break;
        }
        best = best.or_cheaper(cost(beta));
    }
    best
}

/// The geometric mean, near enough: spans start out covering many orders of magnitude.
fn middle([low, high]: Span) -> u32 {
    let mean = ((f64::from(low) + 1.0) * (f64::from(high) + 1.0)).sqrt() as u32 - 1;
    mean.clamp(low, high.saturating_sub(1).max(low))
}

/// Only a cost under this is looked for. Without a margin, every point of a plateau would be.
fn worth_finding(best: &Cost) -> f64 {
    match best.log2_rop {
        bits @ ..REMOTE_BITS => bits - 1e-5,
        bits => bits * 0.999,
    }
}

/// The ridge along which guessing and reduction balance grows with the cost. From this cost on, the
/// search settles for 0.1 %, or for the best that it has seen in so many boxes.
const REMOTE_BITS: f64 = 1000.0;
const MAX_REMOTE_BOXES: u32 = 200_000;
