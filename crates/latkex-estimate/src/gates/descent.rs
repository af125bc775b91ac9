//! The lattice estimator's searches in one variable. They are local, so each step must be the
//! original's for the result to be.

use std::ops::{Range, RangeInclusive};

use super::cost::Cost;

/// The original's largest block size: 2⁵¹² in core-SVP.
pub(super) const BLOCK_SIZE_CAP: u32 = 1754;

/// Whether a probe replaces the best so far. A tie does, even between settings that do not work.
pub(super) fn no_dearer(probe: &Cost, best: &Cost) -> bool {
    probe.log2_rop <= best.log2_rop
}

/// The rule in `dual_hybrid`, where the original's infinities do not compare equal.
pub(super) fn works_no_dearer(probe: &Cost, best: &Cost) -> bool {
    probe.works() && no_dearer(probe, best)
}

/// Bisection from the top of `range`, with a look at a neighbour to choose each direction.
pub(super) fn descend(
    range: RangeInclusive<u32>,
    succeeds: fn(&Cost, &Cost) -> bool,
    cost: impl Fn(u32) -> Cost,
) -> (u32, Cost) {
    let (mut low, mut high) = (*range.start(), *range.end());
    let mut best = (high, cost(high));
    // The first probe counts as a look to the left that succeeded.
    let (mut x, mut step, mut success) = (high, Step::LookLeft, true);
    let mut probed = vec![x];
    loop {
        (step, x) = match (step, success) {
            (Step::LookLeft, true) => {
                high = x;
                (Step::LeapLeft, (low + high).div_ceil(2))
            }
            (Step::LookLeft, false) => (Step::LookRight, x + 2),
            (Step::LookRight, true) => {
                low = x;
                (Step::LeapRight, (low + high) / 2)
            }
            (Step::LookRight, false) => return best,
            (Step::LeapLeft | Step::LeapRight, true) => (Step::LookLeft, x - 1),
            (Step::LeapLeft, false) => {
                low = x;
                (Step::LeapLeft, (low + high).div_ceil(2))
            }
            (Step::LeapRight, false) => {
                high = x;
                (Step::LeapRight, (low + high) / 2)
            }
        };
        if !range.contains(&x) || probed.contains(&x) {
            return best;
        }
        probed.push(x);
        let probe = cost(x);
        success = succeeds(&probe, &best.1);
        if success {
            best = (x, probe);
        }
    }
}

/// A descent over the multiples of `step`, then every value within a step of its result.
pub(super) fn descend_coarsely(range: Range<u32>, step: u32, cost: impl Fn(u32) -> Cost) -> Cost {
    let multiples = range.start.div_ceil(step)..=range.end / step - 1;
    let (multiple, coarse) = descend(multiples, no_dearer, |multiple| cost(step * multiple));
    let near = range.start.max(step * (multiple - 1))..range.end.min(step * (multiple + 1));
    near.map(cost).fold(coarse, |best, probe| {
        if no_dearer(&probe, &best) {
            probe
        } else {
            best
        }
    })
}

/// Goes on from `first` through `later` for as long as the cost does not rise.
pub(super) fn walk(first: Cost, later: impl Iterator<Item = Cost>) -> Cost {
    let mut best = first;
    for probe in later {
        if !works_no_dearer(&probe, &best) {
            break;
        }
        best = probe;
    }
    best
}

#[derive(Clone, Copy)]
enum Step {
    LookLeft,
    LookRight,
    LeapLeft,
    LeapRight,
}
