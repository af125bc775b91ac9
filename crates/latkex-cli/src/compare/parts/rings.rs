//! The operations of the ring schemes.

use std::hint::black_box;

use anyhow::Result;
use latkex::catalog::{self, Decoding, Entry, Noise};
use latkex_arith::gaussian::{InverseCdf, Sigma};
use latkex_arith::wide::Ring;
use latkex_arith::workloads::{self, NarrowRing, WIDE_RINGS, stream};

use super::report::{ARITHMETIC, GENERATE, PUBLIC, RECONCILIATION};
use super::set::Parts;
use crate::list;

impl Parts {
    pub(super) fn add_rings(&mut self) -> Result<()> {
        for (name, ring) in &WIDE_RINGS {
            self.add_wide_ring(catalog::find(catalog::study(), name)?, ring);
        }
        let element = workloads::element_from_long_words();
        self.add(PUBLIC, "ding12-p14", GENERATE, element);
        self.add_narrow_ring("ding12-p14", NarrowRing::ding12());
        let names = ["newhope-106", "jarjar", "newhope"];
        for (name, ring) in names.into_iter().zip(NarrowRing::newhope_family()) {
            self.add_narrow_ring(name, ring);
        }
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
            let noise = workloads::ziggurat(exactly(sigma), n);
            self.add_repeated(ARITHMETIC, name, "wide noise", 1, noise);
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

    fn add_narrow_ring(&mut self, name: &str, ring: NarrowRing) {
        self.add(ARITHMETIC, name, "noise", ring.noise);
        self.add(ARITHMETIC, name, "sum", ring.sum);
        self.add(ARITHMETIC, name, "product", ring.product);
        self.add(ARITHMETIC, name, "transform", ring.transform);
        self.add_consuming(ARITHMETIC, name, "inverse", ring.inverse, |mut run| run());
        self.add(RECONCILIATION, name, "hint", ring.hint);
        self.add(RECONCILIATION, name, "key", ring.key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_timed_rings_are_those_of_the_catalog() {
        for (name, ring) in &WIDE_RINGS {
            let entry = catalog::find(catalog::study(), name).unwrap();
            let parameters = entry.parameters().unwrap();
            assert_eq!(
                (parameters.dimension, parameters.modulus),
                (ring.degree(), ring.modulus())
            );
        }
    }
}
