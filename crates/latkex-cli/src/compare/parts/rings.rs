//! The operations of the ring schemes.

use std::hint::black_box;
use std::rc::Rc;

use anyhow::Result;
use latkex::catalog::{self, Decoding, Entry, Noise};
use latkex_arith::gaussian::{InverseCdf, Sigma, Ziggurat};
use latkex_arith::ring::{NttPoly, Poly};
use latkex_arith::wide::Ring;

use super::report::{ARITHMETIC, GENERATE, PUBLIC, RECONCILIATION};
use super::set::{Parts, stream};
use crate::list;

static RINGS: [(&str, Ring); 12] = [
    ("dxl-76", Ring::prime::<536_881_153, 512>()),
    ("dxl-150", Ring::prime::<2_147_493_889, 1024>()),
    ("ding12-p30", Ring::prime::<1_073_479_681, 1024>()),
    ("bcns-91", Ring::composite::<46_565_383, 512>()),
    ("bcns-180", Ring::composite::<131_964_963, 1024>()),
    ("bcns15", Ring::composite::<0xffff_ffff, 1024>()),
    ("lpr-100", Ring::prime::<12_865_537, 512>()),
    ("lpr-192", Ring::prime::<52_457_473, 1024>()),
    ("zzdsd2-100", Ring::prime::<14_186_338_877_441, 1024>()),
    ("zzdsd2-210", Ring::prime::<1_125_899_906_949_121, 2048>()),
    ("zzdsd1-81", Ring::prime::<255_111_169, 512>()),
    ("zzdsd1-160", Ring::prime::<721_563_649, 1024>()),
];

impl Parts {
    pub(super) fn add_rings(&mut self) -> Result<()> {
        for (name, ring) in &RINGS {
            self.add_wide_ring(catalog::find(catalog::study(), name)?, ring);
        }
        self.add_ding12_p14();
        self.add_newhope::<512, 4>("newhope-106", 24);
        self.add_newhope::<512, 2>("jarjar", 24);
        self.add_newhope::<1024, 4>("newhope", 16);
        Ok(())
    }

    fn add_wide_ring(&mut self, entry: &Entry, ring: &'static Ring) {
        let (name, n) = (&list::label(entry.name(), entry.is_broken()), ring.degree());
        let Some(&catalog::Parameters {
            noise: Noise::Gaussian { sigma },
            decoding,
            ..
        }) = entry.parameters()
        else {
            return;
        };
        let exactly = |sigma: f64| Sigma::thousandths((1000.0 * sigma).round() as u32);
        let (table, mut random, mut small) =
            (InverseCdf::new(exactly(sigma)), stream(), vec![0; n]);
        table.fill(&mut random, &mut small);
        let uniform = move || ring.uniform_vartime(stream());
        let poly = || uniform().inverse_ntt();

        let mut noise = small.clone();
        self.add(ARITHMETIC, name, "noise", move || {
            table.fill(&mut random, black_box(&mut noise))
        });
        if let Decoding::WideSignal { sigma, .. } = decoding {
            self.add_sampler(
                ARITHMETIC,
                name,
                "wide noise",
                Rc::new(Ziggurat::new(exactly(sigma))),
                n,
            );
        }
        let (mut sum, addend) = (poly(), small.clone());
        self.add(ARITHMETIC, name, "sum", move || {
            black_box(&mut sum).add_small(2, &addend)
        });
        let (a, s) = (poly().centred(), small.clone());
        self.add(ARITHMETIC, name, "product", move || {
            (&ring.poly(&a).ntt() * &ring.ntt(1, &s)).inverse_ntt()
        });
        self.add(ARITHMETIC, name, "transform", move || ring.ntt(1, &small));
        self.add_consuming(ARITHMETIC, name, "inverse", uniform, |values| {
            values.inverse_ntt()
        });
        // `bcns15` has a constant, and a ZZDSD key holds its element.
        if name != "bcns15" && !matches!(decoding, Decoding::WideSignal { .. }) {
            self.add(PUBLIC, name, GENERATE, uniform);
        }

        let bits = || (poly(), vec![0x5a; n / 8], vec![0; n / 8]);
        let ((mut v, random, mut hint), (w, received, mut key)) = (bits(), bits());
        match decoding {
            Decoding::CrossRounding => {
                let mut rounded = key.clone();
                self.add(RECONCILIATION, name, "hint", move || {
                    v.cross_round([&random; 2], black_box(&mut hint), black_box(&mut rounded))
                });
                self.add(RECONCILIATION, name, "key", move || {
                    w.reconcile(&received, black_box(&mut key))
                });
            }
            Decoding::HalfModulus => {
                let ciphertext = poly();
                self.add(RECONCILIATION, name, "hint", move || {
                    black_box(&mut v).add_message(&random)
                });
                self.add(RECONCILIATION, name, "key", move || {
                    ciphertext.read_message(&w, black_box(&mut key))
                });
            }
            _ => {
                self.add(RECONCILIATION, name, "hint", move || {
                    v.signal(&random, black_box(&mut hint))
                });
                self.add(RECONCILIATION, name, "key", move || {
                    w.parity(&received, black_box(&mut key))
                });
            }
        }
    }

    fn add_ding12_p14(&mut self) {
        let (name, mut random) = ("ding12-p14", stream());
        self.add(PUBLIC, name, GENERATE, || {
            NttPoly::uniform_from_long_words_vartime(stream())
        });
        let [v, w] = self.add_narrow_ring(name, move || Poly::word_binomial(1, &mut random));
        let (bits, [mut hint, mut key]) = ([0x5a; 128], [[0; 128]; 2]);
        self.add(RECONCILIATION, name, "hint", move || {
            v.signal(&bits, black_box(&mut hint))
        });
        self.add(RECONCILIATION, name, "key", move || {
            w.parity(&bits, black_box(&mut key))
        });
    }

    /// With a key bit from each `G` coefficients.
    fn add_newhope<const N: usize, const G: usize>(&mut self, name: &str, k: usize) {
        let mut random = stream();
        let noise = move || Poly::<12289, N>::wide_binomial(k, |run| random.fill(run));
        let [v, w] = self.add_narrow_ring(name, noise);
        let (dither, mut hint) = (vec![0x5a; N / G / 8], vec![0; N / 4]);
        let (mut key, received) = (dither.clone(), hint.clone());
        self.add(RECONCILIATION, name, "hint", move || {
            v.help_rec::<G>(&dither, black_box(&mut hint))
        });
        self.add(RECONCILIATION, name, "key", move || {
            w.rec::<G>(&received, black_box(&mut key))
        });
    }

    /// Gives two more polynomials, to reconcile.
    fn add_narrow_ring<const N: usize>(
        &mut self,
        name: &str,
        mut noise: impl FnMut() -> Poly<12289, N> + 'static,
    ) -> [Poly<12289, N>; 2] {
        let [mut sum, addend, a, s, small, v, w] = std::array::from_fn(|_| noise());
        let values = small.ntt();
        self.add(ARITHMETIC, name, "noise", noise);
        self.add(ARITHMETIC, name, "sum", move || {
            *black_box(&mut sum) += &addend
        });
        self.add(ARITHMETIC, name, "product", move || {
            (&a.ntt() * &s.ntt()).inverse_ntt()
        });
        self.add(ARITHMETIC, name, "transform", move || small.ntt());
        self.add_consuming(
            ARITHMETIC,
            name,
            "inverse",
            move || values.clone(),
            NttPoly::inverse_ntt,
        );
        [v, w]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_timed_rings_are_those_of_the_catalog() {
        for (name, ring) in &RINGS {
            let entry = catalog::find(catalog::study(), name).unwrap();
            let parameters = entry.parameters().unwrap();
            assert_eq!(
                (parameters.dimension, parameters.modulus),
                (ring.degree(), ring.modulus())
            );
        }
    }
}
