//! The generic kernels that `latkex compare --parts` times, on inputs that protect nothing.
//!
//! Generic code is compiled where it is used, and the program's crate is optimised for a quick
//! build. Here the kernels come out as they do in the schemes.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;
use core::hint::black_box;

use crate::aes::Stream;
use crate::gaussian::{
    Bernoulli, Coins, InverseCdf, KnuthYao, Rejection, Sigma, VartimeSampler, Ziggurat,
};
use crate::keccak::SHAKE128;
use crate::ring::{NttPoly, Order, Poly, Uniform};
use crate::wide::Ring;

/// One run of something to time.
pub type Work = Box<dyn FnMut()>;

/// The ring of each scheme whose modulus is wider than 16 bits.
pub static WIDE_RINGS: [(&str, Ring); 12] = [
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

/// The operations of a scheme modulo 12289.
pub struct NarrowRing {
    /// Draws a polynomial.
    pub noise: Work,
    /// Adds two.
    pub sum: Work,
    /// Multiplies two, with all three transforms.
    pub product: Work,
    /// The forward transform.
    pub transform: Work,
    /// Makes ready one run of the inverse transform, which uses its input up.
    pub inverse: Box<dyn Fn() -> Work>,
    /// Makes the reconciliation hint.
    pub hint: Work,
    /// Reads the key.
    pub key: Work,
}

impl NarrowRing {
    /// `ding12-p14`.
    pub fn ding12() -> Self {
        let mut random = stream();
        let (bits, [mut hint, mut key]) = ([0x5a; 128], [[0; 128]; 2]);
        Self::new::<1024>(
            move || Poly::word_binomial(1, &mut random),
            move |v| v.signal(&bits, black_box(&mut hint)),
            move |w| w.parity(&bits, black_box(&mut key)),
        )
    }

    /// `newhope-106`, `jarjar` and `newhope`.
    pub fn newhope_family() -> [Self; 3] {
        [
            Self::newhope::<512, 4>(24),
            Self::newhope::<512, 2>(24),
            Self::newhope::<1024, 4>(16),
        ]
    }

    /// With a key bit from each `G` coefficients.
    fn newhope<const N: usize, const G: usize>(k: usize) -> Self {
        let mut random = stream();
        let (dither, mut hint) = (vec![0x5a; N / G / 8], vec![0; N / 4]);
        let (mut key, received) = (dither.clone(), hint.clone());
        Self::new::<N>(
            move || Poly::wide_binomial(k, |run| random.fill(run)),
            move |v| v.help_rec::<G>(&dither, black_box(&mut hint)),
            move |w| w.rec::<G>(&received, black_box(&mut key)),
        )
    }

    fn new<const N: usize>(
        mut noise: impl FnMut() -> Poly<12289, N> + 'static,
        mut hint: impl FnMut(&Poly<12289, N>) + 'static,
        mut key: impl FnMut(&Poly<12289, N>) + 'static,
    ) -> Self {
        let [mut sum, addend, a, s, small, v, w] = core::array::from_fn(|_| noise());
        let values = small.ntt();
        Self {
            noise: work(noise),
            sum: work(move || *black_box(&mut sum) += &addend),
            product: work(move || (&a.ntt() * &s.ntt()).inverse_ntt()),
            transform: work(move || small.ntt()),
            inverse: Box::new(move || {
                let mut values = Some(values.clone());
                work(move || values.take().map(NttPoly::inverse_ntt))
            }),
            hint: work(move || hint(&v)),
            key: work(move || key(&w)),
        }
    }
}

/// The public element of `ding12-p14`.
pub fn element_from_long_words() -> Work {
    work(|| NttPoly::uniform_from_long_words_vartime(stream()))
}

/// The public element of NewHope, for `n` of 512 or 1024.
pub fn element_by_rejection(n: usize) -> Work {
    match n {
        512 => work(by_rejection::<512>),
        _ => work(by_rejection::<1024>),
    }
}

/// The public element of `newhope-tor`.
pub fn element_by_network() -> Work {
    work(|| {
        let mut words = [0; NttPoly::NETWORK_BYTES];
        SHAKE128.reader(&[&[0; 32]]).read(&mut words);
        NttPoly::uniform_by_network(&words)
    })
}

/// `count` samples from each sampler whose time varies, with its name. `table` is for `sigma`.
pub fn samplers(sigma: Sigma, table: Rc<InverseCdf>, count: usize) -> Vec<(&'static str, Work)> {
    vec![
        ("rejection", sampling(Rc::new(Rejection::new(sigma)), count)),
        ("Knuth-Yao", sampling(Rc::new(KnuthYao::new(sigma)), count)),
        ("Ziggurat", ziggurat(sigma, count)),
        ("Bernoulli", sampling(Rc::new(Bernoulli::new(sigma)), count)),
        ("CDF search", sampling(table, count)),
    ]
}

/// `count` samples of ZZDSD's wide noise.
pub fn ziggurat(sigma: Sigma, count: usize) -> Work {
    sampling(Rc::new(Ziggurat::new(sigma)), count)
}

/// Bytes that are the same in every run.
pub fn stream() -> Stream {
    Stream::new(&[0; 32])
}

fn sampling(sampler: Rc<impl VartimeSampler + 'static>, count: usize) -> Work {
    let (mut coins, mut samples) = (Coins::new(stream()), vec![0; count]);
    work(move || sampler.fill_vartime(&mut coins, black_box(&mut samples)))
}

fn by_rejection<const N: usize>() -> NttPoly<12289, N> {
    let (mut reader, mut words, mut a) =
        (SHAKE128.reader(&[&[0; 32]]), [0; 2176], NttPoly::default());
    let words = &mut words[..2 * (N + N / 16)];
    reader.read(words);
    Uniform::default()
        .fill_vartime::<12289, 16>(&mut a, Order::Natural, words, |more| reader.read(more));
    a
}

fn work<T>(mut run: impl FnMut() -> T + 'static) -> Work {
    Box::new(move || drop(black_box(run())))
}
