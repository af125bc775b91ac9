//! Core-SVP: the papers' tables, a brute-force reference, and a sweep.

use std::f64::consts::{E, PI};

use latkex_estimate::Attacker::{Classical, Plausible, Quantum};
use latkex_estimate::{Attack, Attacks, Error, Lwe, MAX_DIMENSION, Model};

pub(crate) fn attacks(model: Model, n: u32, q: u64, sigma: f64, samples: u32) -> Attacks {
    let lwe = Lwe::new(n, q as f64, sigma, samples).unwrap();
    lwe.attacks(model).unwrap()
}

/// `[m, b, classical, quantum, plausible]`, as the papers print an attack.
fn row(attack: Attack) -> [u32; 5] {
    let [c, q, p] = [Classical, Quantum, Plausible].map(|attacker| attack.bits(attacker) as u32);
    [attack.samples(), attack.block_size(), c, q, p]
}

fn rows(attacks: Attacks) -> [[u32; 5]; 2] {
    [row(attacks.primal()), row(attacks.dual())]
}

#[test]
fn newhope_table_1() {
    #[rustfmt::skip]
    let table = [
        ("BCNS", 1024, (1 << 32) - 1, 3.192, 2048, [[1062, 296, 86, 78, 61], [1055, 296, 86, 78, 61]]),
        // The paper prints q = 2^12, but its figures are those of 2^11.
        ("NTRU", 743, 1 << 11, (2.0f64 / 3.0).sqrt(), 743, [[613, 603, 176, 159, 125], [635, 600, 175, 159, 124]]),
        ("JarJar", 512, 12289, 12f64.sqrt(), 1024, [[623, 449, 131, 119, 93], [602, 448, 131, 118, 92]]),
        ("NewHope", 1024, 12289, 8f64.sqrt(), 2048, [[1100, 967, 282, 256, 200], [1099, 962, 281, 255, 199]]),
    ];
    for (name, n, q, sigma, samples, expected) in table {
        let computed = attacks(Model::NewHope, n, q, sigma, samples);
        assert_eq!(rows(computed), expected, "{name}");
    }
}

fn frodo(n: u32, log2_q: u32, variance: f64) -> [[u32; 5]; 2] {
    rows(attacks(
        Model::Frodo,
        n,
        1 << log2_q,
        variance.sqrt(),
        n + 8,
    ))
}

#[test]
#[rustfmt::skip]
fn frodo_table_3_at_the_real_moduli() {
    assert_eq!(frodo(352, 11, 1.25), [[338, 266, 85, 78, 63], [331, 263, 84, 77, 62]]);
    assert_eq!(frodo(592, 12, 1.0), [[549, 442, 138, 126, 100], [544, 438, 136, 124, 99]]);
    assert_eq!(frodo(752, 15, 1.75), [[716, 489, 151, 138, 110], [737, 485, 150, 137, 109]]);
    assert_eq!(frodo(864, 15, 1.75), [[793, 581, 179, 163, 129], [833, 576, 177, 161, 128]]);
}

#[test]
#[rustfmt::skip]
fn frodo_table_3_as_printed_needs_q_halved() {
    assert_eq!(frodo(352, 10, 1.25).map(|[m, b, ..]| [m, b]), [[335, 301], [341, 297]]);
    assert_eq!(frodo(752, 14, 1.75), [[737, 532, 164, 150, 119], [718, 528, 163, 149, 118]]);
    assert_eq!(frodo(864, 14, 1.75), [[825, 630, 193, 176, 140], [785, 626, 192, 175, 139]]);
}

#[test]
fn every_parameter_set_on_one_scale() {
    let root = f64::sqrt;
    // The primal and dual block sizes, then the classical and quantum bits.
    #[rustfmt::skip]
    let sets = [
        ("dxl-76", 512, 536881153, 3.19, 1024, [121, 122, 35, 32]),
        ("dxl-150", 1024, 2147493889, 3.19, 2048, [311, 311, 90, 82]),
        ("ding12-p30", 1024, 1073479681, 3.192, 2048, [327, 327, 95, 86]),
        ("ding12-p14, newhope", 1024, 12289, root(8.0), 2048, [967, 962, 281, 255]),
        ("bcns-91", 512, 46565383, 3.19, 1024, [156, 156, 45, 41]),
        ("bcns-180", 1024, 131964963, 3.19, 2048, [384, 384, 112, 101]),
        ("bcns15", 1024, (1 << 32) - 1, 3.192, 2048, [296, 296, 86, 78]),
        ("lpr-100", 512, 12865537, 3.19, 1024, [179, 179, 52, 47]),
        ("lpr-192", 1024, 52457473, 3.19, 2048, [414, 414, 121, 109]),
        ("jarjar", 512, 12289, root(12.0), 1024, [449, 448, 131, 118]),
        ("frodo16-challenge", 352, 1 << 11, root(1.25), 360, [266, 266, 77, 70]),
        ("frodo16-classical", 592, 1 << 12, 1.0, 600, [442, 441, 128, 116]),
        ("frodo16-recommended", 752, 1 << 15, root(1.75), 760, [489, 488, 142, 129]),
        ("frodo16-paranoid", 864, 1 << 15, root(1.75), 872, [581, 579, 169, 153]),
        ("bliss-1", 512, 12289, root(154.0 / 512.0), 512, [269, 269, 78, 71]),
        ("bliss-4", 512, 12289, root(355.0 / 512.0), 512, [301, 301, 88, 79]),
        ("zzdsd2-100", 1024, 14186338877441, 3.192, 2048, [178, 178, 52, 47]),
        ("zzdsd2-210", 2048, 1125899906949121, 3.397, 4096, [400, 399, 116, 105]),
        ("zzdsd1-81", 512, 255111169, 3.2, 1024, [131, 131, 38, 34]),
        ("zzdsd1-160", 1024, 721563649, 3.2, 2048, [337, 337, 98, 89]),
        ("ml-kem-512", 512, 3329, root(1.5), 768, [405, 404, 118, 107]),
        ("ml-kem-768", 768, 3329, 1.0, 1024, [623, 620, 181, 164]),
        ("ml-kem-1024", 1024, 3329, 1.0, 1280, [873, 868, 253, 230]),
        ("frodokem-640", 640, 1 << 15, 2.8, 648, [485, 484, 141, 128]),
        ("frodokem-976", 976, 1 << 16, 2.3, 984, [706, 703, 205, 186]),
        ("frodokem-1344", 1344, 1 << 16, 1.4, 1352, [929, 925, 270, 245]),
    ];
    for (name, n, q, sigma, samples, expected) in sets {
        let found = attacks(Model::NewHope, n, q, sigma, samples);
        let [primal, dual] = [found.primal(), found.dual()].map(|attack| attack.block_size());
        let [c, q] = [Classical, Quantum].map(|attacker| found.bits(attacker) as u32);
        assert_eq!([primal, dual, c, q], expected, "{name}");
        assert_eq!(found.is_weak(), expected[0] < 200, "{name}");
    }
}

#[test]
fn lpr_192_with_its_misprinted_sigma() {
    let found = attacks(Model::NewHope, 1024, 52457473, 0.78, 2048);
    assert_eq!(found.bits(Classical) as u32, 97);
}

/// The attacks by their definitions, trying every `(b, m)`.
fn brute_force(n: u32, q: f64, sigma: f64, samples: u32) -> [[u32; 5]; 2] {
    let costs = [1.5f64, 13.0 / 9.0, 4.0 / 3.0].map(|x| x.sqrt().log2());
    let mut primal = None;
    let mut dual = [(f64::INFINITY, 0, 0); 3];
    for block in 50..=n + samples {
        let b = f64::from(block);
        let delta = ((PI * b).powf(1.0 / b) * b / (2.0 * PI * E)).powf(1.0 / (2.0 * b - 2.0));
        for m in block.saturating_sub(n).max(1)..=samples {
            let d = f64::from(n + m);
            if sigma * b.sqrt() < delta.powf(2.0 * b - d - 1.0) * q.powf(f64::from(m) / d) {
                let [c, q, p] = costs.map(|c| (c * b) as u32);
                primal.get_or_insert([m, block, c, q, p]);
            }
            let tau = delta.powf(d) * q.powf(f64::from(n) / d) * sigma / q;
            let repeats = 4.0 * PI * PI * tau * tau * E.log2() - costs[2] * b;
            for (best, c) in dual.iter_mut().zip(costs) {
                if c * b + repeats.max(0.0) < best.0 {
                    *best = (c * b + repeats.max(0.0), m, block);
                }
            }
        }
    }
    let [c, q, p] = dual.map(|(bits, ..)| bits as u32);
    [primal.unwrap(), [dual[0].1, dual[0].2, c, q, p]]
}

#[test]
fn the_shortcuts_agree_with_trying_everything() {
    for n in [40, 101, 256] {
        for q in [257, 3329, 1 << 20] {
            for sigma in [0.5, 1.0, 2.0] {
                for samples in [n, 2 * n, 3 * n + 1] {
                    assert_eq!(
                        rows(attacks(Model::NewHope, n, q, sigma, samples)),
                        brute_force(n, q as f64, sigma, samples),
                        "n = {n}, q = {q}, sigma = {sigma}, samples = {samples}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_sweep_is_finite_or_refused_and_never_falls_as_n_grows() {
    let doubling = (8..=MAX_DIMENSION.ilog2()).map(|log2| 1 << log2);
    let dimensions: Vec<u32> = (25..160).step_by(3).chain(doubling).collect();
    let (mut answers, mut refusals) = (0, 0);
    for q in [2.0, 17.0, 257.0, 12289.0, 2f64.powi(32), 2f64.powi(881)] {
        for sigma in [0.1, 1.0, 3.19, 100.0, 1e12] {
            for (model, per_n, extra) in [(Model::NewHope, 2, 0), (Model::Frodo, 1, 8)] {
                let mut last = [0.0; 3];
                for &n in &dimensions {
                    let lwe = Lwe::new(n, q, sigma, per_n * n + extra).unwrap();
                    let Ok(found) = lwe.attacks(model).inspect_err(|error| {
                        assert!(matches!(
                            error,
                            Error::Invalid {
                                parameter: "sigma",
                                ..
                            }
                        ));
                    }) else {
                        refusals += 1;
                        continue;
                    };
                    let bits = [Classical, Quantum, Plausible].map(|who| found.bits(who));
                    let costs = [found.primal(), found.dual()].map(|a| a.bits(Classical));
                    assert!(costs.iter().all(|cost| cost.is_finite()), "{lwe:?}");
                    assert!(bits[0] > bits[1] && bits[1] > bits[2], "{lwe:?}");
                    assert!((0..3).all(|i| bits[i] >= last[i]), "{lwe:?} fell");
                    (last, answers) = (bits, answers + 1);
                }
            }
        }
    }
    assert!(answers > 1000 && refusals > 100, "{answers}, {refusals}");
}
