//! The discrete Ziggurat of Buchmann et al.: a stack of rectangles of one area over the curve.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::coins::scaled_vartime;
use super::density::{ONE, multiply, ratio};
use super::{Coins, Density, Sigma, VartimeSampler, signed_vartime};

/// The fastest sampler at a large `σ`: most samples cost one word and one comparison.
#[derive(Clone)]
pub struct Ziggurat {
    density: Density,
    layers: Vec<Layer>,
}

#[derive(Clone, Copy)]
struct Layer {
    /// It covers the magnitudes below this.
    width: u32,
    /// Below this, the curve is above the whole layer.
    inner: u32,
    floor: u128,
    height: u128,
}

impl Layer {
    #[cold]
    fn redraw_vartime(&self, coins: &mut Coins) -> u32 {
        coins.below_vartime(self.width)
    }
}

/// A layer is picked by a byte.
const LAYERS: usize = 256;
/// Areas count units of 2⁻³².
const AREA_BITS: u32 = 32;

impl Ziggurat {
    /// Builds the layers for `sigma`.
    pub fn new(sigma: Sigma) -> Self {
        let density = Density::new(sigma);
        let guess = |y: u128| {
            let x = sigma.value() * libm::sqrt(-2.0 * libm::log((y as f64 / ONE as f64).min(1.0)));
            libm::ceil(x) as u32
        };
        let exact = |y| {
            let mut width = guess(y);
            while density.rho_vartime(width) > y {
                width += 1;
            }
            while width > 0 && density.rho_vartime(width - 1) <= y {
                width -= 1;
            }
            width
        };

        // Floats only look for a small area. Any area gives the right distribution.
        let mut low = (sigma.mass() / 2.0 / LAYERS as f64 * (1u64 << AREA_BITS) as f64) as u64;
        let mut high = 2 * low;
        while high - low > low >> 12 {
            let middle = low.midpoint(high);
            match stack(sigma, middle, guess) {
                Some(_) => high = middle,
                None => low = middle,
            }
        }
        loop {
            match stack(sigma, high, exact) {
                Some(layers) => return Self { density, layers },
                None => high += high >> 12,
            }
        }
    }

    /// The curve that it samples.
    pub fn density(&self) -> &Density {
        &self.density
    }

    /// A uniform layer, a uniform magnitude in it, and whether to negate. `None` past the top layer.
    #[inline(always)]
    fn point_vartime(&self, coins: &mut Coins) -> Option<(&Layer, u32, bool)> {
        let word = coins.word();
        let layer = self.layers.get(word as usize % LAYERS)?;
        // Layers refuse different shares of the words, so a refusal must not draw the layer again.
        let x = scaled_vartime((word >> 32) as u32, layer.width)
            .unwrap_or_else(|| layer.redraw_vartime(coins));
        Some((layer, x, word >> 8 & 1 == 1))
    }

    #[cold]
    fn is_under_curve_vartime(&self, x: u32, layer: &Layer, coins: &mut Coins) -> bool {
        layer.floor + multiply(layer.height, coins.double_word() >> 1) < self.density.rho_vartime(x)
    }
}

impl VartimeSampler for Ziggurat {
    #[inline]
    fn sample_vartime(&self, coins: &mut Coins) -> i32 {
        loop {
            if let Some((layer, x, negative)) = self.point_vartime(coins)
                && (x < layer.inner || self.is_under_curve_vartime(x, layer, coins))
                && let Some(sample) = signed_vartime(x, negative)
            {
                return sample;
            }
        }
    }
}

/// A [`Ziggurat`] for a `static`. It is built at its first use; without `std`, at every use.
pub struct LazyZiggurat {
    sigma: Sigma,
    #[cfg(feature = "std")]
    built: std::sync::OnceLock<Ziggurat>,
}

impl LazyZiggurat {
    /// Builds nothing yet.
    pub const fn new(sigma: Sigma) -> Self {
        Self {
            sigma,
            #[cfg(feature = "std")]
            built: std::sync::OnceLock::new(),
        }
    }

    /// The sampler.
    pub fn get(&self) -> Cow<'_, Ziggurat> {
        #[cfg(feature = "std")]
        return Cow::Borrowed(self.built.get_or_init(|| Ziggurat::new(self.sigma)));
        #[cfg(not(feature = "std"))]
        Cow::Owned(Ziggurat::new(self.sigma))
    }
}

/// Stacks layers of `area` until they cover the curve; `None` if that takes too many.
/// `width_above(y)` counts the magnitudes with `ρ(x) > y`.
fn stack(sigma: Sigma, area: u64, width_above: impl Fn(u128) -> u32) -> Option<Vec<Layer>> {
    let mut layers = Vec::with_capacity(LAYERS);
    let (mut width, mut floor) = (sigma.bound() + 1, 0u128);
    while width > 0 {
        let base = u128::from(width) << AREA_BITS;
        // A layer that is taller than the curve would not fit the fixed point.
        if layers.len() == LAYERS || u128::from(area) >= base {
            return None;
        }
        let height = ratio(area.into(), base);
        let inner = width_above(floor + height);
        layers.push(Layer {
            width,
            inner,
            floor,
            height,
        });
        (width, floor) = (inner, floor + height);
    }
    Some(layers)
}

#[cfg(all(test, not(miri)))]
mod tests {
    use super::super::tests::{SIGMAS, coins, first_word};
    use super::*;

    /// Whatever its upper half, a word stays in the layer that its low byte names. The words that
    /// stand give each magnitude equally often, and the others leave the choice to `below_vartime`.
    #[test]
    fn every_layer_gets_as_many_words_and_spreads_them_evenly() {
        let (mut coins, mut refusals) = (coins(), 0);
        for sigma in SIGMAS {
            let ziggurat = Ziggurat::new(sigma);
            for (index, layer) in ziggurat.layers.iter().enumerate() {
                let width = layer.width;
                for x in (0..width).step_by(1 + width as usize / 3000) {
                    let (first, end) = (first_word(x, width), first_word(x + 1, width));
                    let mut count = end - first;
                    // Only the first word of a run can be refused.
                    for word in [first, first + 1, end - 1] {
                        coins.script(&[word << 32 | index as u64, u64::MAX, 0]);
                        let (found, magnitude, _) = ziggurat.point_vartime(&mut coins).unwrap();
                        assert!(core::ptr::eq(found, layer), "{sigma:?}, layer {index}");
                        let refused = coins.unread_bits() < 128;
                        assert_eq!(magnitude, if refused { width - 1 } else { x });
                        count -= u64::from(refused);
                        refusals += u32::from(refused);
                    }
                    assert_eq!(count, (1 << 32) / u64::from(width));
                }
            }
        }
        assert!(refusals > 0);
    }

    /// With equal areas, the chance of `x` is in proportion to the height that is kept above it.
    #[test]
    fn the_layers_have_one_area_and_cover_the_curve_exactly() {
        for sigma in SIGMAS {
            let Ziggurat { density, layers } = Ziggurat::new(sigma);
            let area = |layer: &Layer| (layer.height >> 16) * u128::from(layer.width);
            for layer in &layers {
                assert!(area(layer).abs_diff(area(&layers[0])) <= 2 * u128::from(layers[0].width));
            }
            let edges = layers.iter().flat_map(|l| [l.inner, l.width - 1]);
            let spread = (0..=sigma.bound()).step_by(1 + sigma.bound() as usize / 3000);
            for x in edges.chain(spread) {
                let rho = density.rho_vartime(x);
                let kept = layers.iter().filter(|layer| x < layer.width).map(|layer| {
                    match x < layer.inner {
                        true => layer.height,
                        false => rho.saturating_sub(layer.floor).min(layer.height),
                    }
                });
                assert_eq!(kept.sum::<u128>(), rho, "{sigma:?} at {x}");
            }
        }
    }
}
