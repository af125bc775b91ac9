use chacha20::ChaCha8Rng;
use rand_core::SeedableRng;

use super::*;

const SETS: [(&Set, f64); 8] = [
    (Dxl76::SET, 3.19),
    (Dxl150::SET, 3.19),
    (Ding12P30::SET, 3.192),
    (Bcns91::SET, 3.19),
    (Bcns180::SET, 3.19),
    (Bcns15::SET, 3.192),
    (Lpr100::SET, 3.19),
    (Lpr192::SET, 3.19),
];

/// Checks that `samples` have mean zero and deviation `sigma`, to 2% of it.
#[track_caller]
pub(in crate::study) fn assert_deviation(samples: &[i64], sigma: f64) {
    let moment = |power| {
        let terms = samples.iter().map(|&x| (x as f64 / sigma).powi(power));
        terms.sum::<f64>() / samples.len() as f64
    };
    let (mean, deviation) = (moment(1), moment(2).sqrt());
    assert!(
        mean.abs() < 0.03 && (deviation - 1.0).abs() < 0.02,
        "{mean} ± {deviation} of {sigma}"
    );
}

/// `sum − part`, centred.
pub(in crate::study) fn difference(ring: &'static Ring, sum: Poly, part: Poly) -> Vec<i64> {
    let (sum, part) = (sum.centred(), part.centred());
    let difference: Vec<_> = sum.iter().zip(part.iter()).map(|(a, b)| a - b).collect();
    ring.poly(&difference).centred().to_vec()
}

#[test]
fn every_secret_and_error_has_its_stated_variance() {
    for (set, sigma) in SETS {
        let (ring, factor) = (&set.ring, f64::from(set.error_factor()));
        let mut stream = Stream::new(&[3; 32]);
        let mut found: [Vec<i64>; 7] = Default::default();
        for _ in 0..64 {
            let (first, state) = set.generate(&mut stream);
            let (coins, mut u) = (set.coins(&mut stream), vec![0; ring.bytes()]);
            let v = set.responders_value(&first, &coins, &mut u).unwrap();
            let w = set.initiators_value(&state, &u).unwrap().centred();

            let (a, s2) = (set.a(&first), ring.ntt(1, &coins.noise[0]));
            let [b, u] = [&first, &u].map(|message| move || set.decode("", message).unwrap());
            let less = |sum, x: &NttPoly, y| difference(ring, sum, (x * y).inverse_ntt());
            let v = v.centred();
            found[0].extend(less(b().inverse_ntt(), &a, &state.s));
            found[1].extend(less(u().inverse_ntt(), &a, &s2));
            found[2].extend(less(ring.poly(&v), &b(), &s2));
            found[3].extend(less(ring.poly(&w), &u(), &state.s));
            found[4].extend(difference(ring, ring.poly(&v), ring.poly(&w)));
            found[5].extend(s2.inverse_ntt().centred().iter());
            found[6].extend(state.s.inverse_ntt().centred().iter());
        }
        let [e, e1, e2, initiators, gap, s2, s] = &found;
        for secret in [s, s2] {
            assert_deviation(secret, sigma);
        }
        for error in [e, e1, e2] {
            assert_deviation(error, factor * sigma);
        }
        match set.method {
            Method::Signal => assert_deviation(initiators, factor * sigma),
            _ => assert!(initiators.iter().all(|&x| x == 0)),
        }
        assert_deviation(
            gap,
            factor * sigma * sigma * (2.0 * ring.degree() as f64).sqrt(),
        );
    }
}

#[test]
fn parties_agree_with_messages_of_the_published_sizes() {
    let sizes = [
        [1920 + 32, 1984],
        [4096 + 32, 4224],
        [3840 + 32, 3968],
        [1792 + 32, 1920],
        [1664 + 32, 1728],
        [3456 + 32, 3584],
        [4096, 4224],
        [1536 + 32, 3072],
        [3328 + 32, 6656],
    ];
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (entry, sizes) in ENTRIES
        .iter()
        .zip(sizes)
        .filter(|(entry, _)| entry.name() != "ding12-p14")
    {
        let mut trial = entry.trial(&mut rng).unwrap();
        for _ in 0..100 {
            let report = trial.run(&mut rng, || ()).unwrap();
            assert!(report.agreed && report.message_bytes == sizes, "{entry:?}");
        }
    }
    assert_eq!(ENTRIES[3].message_bytes(), sizes[3]);
}

#[test]
fn ding12_p14_fails_at_about_its_stated_rate() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut trial = <Ding12P14 as crate::Exchange>::entry()
        .trial(&mut rng)
        .unwrap();
    let failures = (0..20_000)
        .filter(|_| !trial.run(&mut rng, || ()).unwrap().agreed)
        .count();
    assert!((2..=26).contains(&failures), "{failures}");
}

#[test]
fn values_out_of_range_are_refused() {
    for (set, _) in SETS.into_iter().filter(|(set, _)| set.fixed_a.is_none()) {
        let mut stream = Stream::new(&[4; 32]);
        let ((mut first, state), coins) = (set.generate(&mut stream), set.coins(&mut stream));
        let (reply, _) = set.respond(&first, &coins).unwrap();
        for element in 0..reply.len() / set.ring.bytes() {
            let mut reply = reply.clone();
            reply[element * set.ring.bytes()..][..4].fill(0xff);
            assert_eq!(
                set.finish(&state, &reply),
                Err(Error::OutOfRange { what: REPLY })
            );
        }
        first[..4].fill(0xff);
        assert_eq!(
            set.respond(&first, &coins),
            Err(Error::OutOfRange { what: FIRST })
        );
    }
}

#[cfg(feature = "hazmat")]
#[test]
fn given_noise_that_would_break_the_exact_product_is_refused() {
    let run = |s: &[i16], dbl: &[i16]| {
        let e = &[0; 1024];
        let noise = crate::hazmat::Noise {
            s,
            e,
            sp: e,
            ep: e,
            epp: e,
            dbl,
            ..Default::default()
        };
        Bcns15::SET.replay(&noise).is_ok()
    };
    assert!(run(&[-255; 1024], &[-1; 1024]));
    assert!(!run(&[256; 1024], &[0; 1024]) && !run(&[i16::MIN; 1024], &[0; 1024]));
    assert!(!run(&[0; 1024], &[2; 1024]) && !run(&[0; 1024], &[0; 1025]));
}
