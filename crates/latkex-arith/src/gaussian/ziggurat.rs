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

    #[cold]
    fn is_under_curve_vartime(&self, x: u32, layer: &Layer, coins: &mut Coins) -> bool {
        layer.floor + multiply(layer.height, coins.double_word() >> 1) < self.density.rho_vartime(x)
    }
}

impl VartimeSampler for Ziggurat {
    #[inline]
    fn sample_vartime(&self, coins: &mut Coins) -> i32 {
        loop {
            let word = coins.word();
            if let Some(layer) = self.layers.get(word as usize % LAYERS)
                && let Some(x) = scaled_vartime((word >> 32) as u32, layer.width)
                && (x < layer.inner || self.is_under_curve_vartime(x, layer, coins))
                && let Some(sample) = signed_vartime(x, word >> 8 & 1 == 1)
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
