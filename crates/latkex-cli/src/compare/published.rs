//! What the papers measured, on their own machines.

pub(super) struct Paper {
    pub(super) title: &'static str,
    pub(super) setting: &'static str,
    /// The unit of its times.
    pub(super) nanos: f64,
    pub(super) rows: &'static [Row],
}

/// Its name there, its name here, its times as printed, and its bytes and claimed classical bits.
pub(super) struct Row(
    pub(super) &'static str,
    pub(super) &'static str,
    pub(super) &'static [f64],
    pub(super) Option<[u32; 2]>,
);

/// The classical level that Bindel et al. claim for a scheme, from the estimator of 2017.
pub(super) fn claimed_bits(name: &str) -> Option<u32> {
    let paper = PAPERS.iter().find(|paper| paper.title == BINDEL)?;
    let [_, bits] = paper.rows.iter().find(|row| row.1 == name)?.3?;
    Some(bits)
}

const BINDEL: &str = "Bindel et al., 2017";
const MILLISECOND: f64 = 1e6;

#[rustfmt::skip]
pub(super) const PAPERS: [Paper; 5] = [
    Paper {
        title: "Zhang, Zhang, Ding, Snook and Dagdelen, 2015",
        setting: "\"Authenticated key exchange from ideal lattices\", EUROCRYPT 2015, Table 3. 2.83 GHz \
            Intel Core 2 Quad, with NTL. Our sets are reconstructions of theirs. We had the two-pass \
            times without their labels, and take them in the order of the one-pass ones.",
        nanos: MILLISECOND,
        rows: &[
            Row("I₁", "zzdsd-i-a", &[22.05, 30.61, 4.35], None),
            Row("I₂", "zzdsd-i-b", &[14.26, 19.18, 4.41], None),
            Row("II₁", "zzdsd-ii-a", &[49.77, 60.31, 9.44], None),
            Row("II₂", "zzdsd-ii-b", &[25.40, 36.96, 9.59], None),
            Row("III₁", "zzdsd-iii-a", &[26.17, 3.64], None),
            Row("III₂", "zzdsd-iii-b", &[14.57, 3.70], None),
            Row("IV₁", "zzdsd-iv-a", &[53.78, 7.75], None),
            Row("IV₂", "zzdsd-iv-b", &[32.28, 7.94], None),
        ],
    },
    Paper {
        title: "Alkim, Ducas, Pöppelmann and Schwabe, 2016",
        setting: "Tables 1 and 2. Intel Core i7-4770K; cycle counts are converted at its 3.492 GHz.",
        nanos: 1.0 / 3.491_953,
        rows: &[
            Row("BCNS", "bcns15", &[2_477_958.0, 3_995_977.0, 481_937.0], Some([4096 + 4224, 86])),
            Row("NewHope, C", "newhope", &[258_246.0, 384_994.0, 86_280.0], Some([1824 + 2048, 281])),
            Row("NewHope, AVX2", "newhope", &[88_920.0, 110_986.0, 19_422.0], Some([1824 + 2048, 281])),
        ],
    },
    Paper {
        title: "Bos et al., 2016",
        setting: "Table 4. A cloud machine with a 2.6 GHz Intel Xeon E5 (Sandy Bridge), without AVX2.",
        nanos: MILLISECOND,
        rows: &[
            Row("ECDH nistp256", "p256", &[0.366, 0.698, 0.331], Some([32 + 32, 128])),
            Row("BCNS", "bcns15", &[1.01, 1.59, 0.174], Some([4096 + 4224, 163])),
            Row("NewHope", "newhope", &[0.112, 0.164, 0.034], Some([1824 + 2048, 229])),
            Row("NTRU EES743EP1", "", &[2.00, 0.281, 0.148], Some([1027 + 1022, 256])),
            Row("SIDH (broken since 2022)", "", &[135.0, 464.0, 301.0], Some([564 + 564, 192])),
            Row("Frodo Recommended", "frodo16-recommended", &[1.13, 1.34, 0.13], Some([11_377 + 11_296, 156])),
            Row("Frodo Paranoid", "frodo16-paranoid", &[1.25, 1.64, 0.15], Some([13_057 + 12_976, 191])),
        ],
    },
    Paper {
        title: "Gao et al., 2017",
        setting: "Table 3. 3.4 GHz Intel Xeon E5-2687W v2, without AVX2. Their BCNS15 is the \
            variable-time build, and their claim for P14 is \"over 256\".",
        nanos: MILLISECOND,
        rows: &[
            Row("DING12-P30", "ding12-p30", &[0.0706, 0.0707], Some([3840 + 3968, 128])),
            Row("DING12-P14", "ding12-p14", &[0.139, 0.142], Some([1792 + 1920, 256])),
            Row("BCNS15", "bcns15", &[0.708, 0.847], Some([4096 + 4224, 128])),
        ],
    },
    Paper {
        title: BINDEL,
        setting: "Tables 7 and 9. 3.6 GHz Intel Core i7-4790, with NTL and no fast polynomial \
            product. Their FSXY and Peikert times are sums of parts. Identity keys are left out, \
            and our authenticated exchanges are repaired versions of theirs.",
        nanos: MILLISECOND,
        rows: &[
            Row("DXL-76", "dxl-76", &[1.089, 2.176, 1.039], Some([31_232 / 8, 76])),
            Row("DXL-150", "dxl-150", &[2.219, 4.427, 2.114], Some([66_560 / 8, 150])),
            Row("BCNS-91", "bcns-91", &[1.063, 2.258, 0.928], Some([27_136 / 8, 91])),
            Row("BCNS-180", "bcns-180", &[2.161, 4.411, 1.914], Some([56_320 / 8, 180])),
            Row("NewHope-106", "newhope-106", &[0.09, 1.948, 0.890], Some([15_360 / 8, 106])),
            Row("NewHope-229", "newhope", &[1.866, 4.028, 1.837], Some([30_720 / 8, 229])),
            Row("LPR-100", "lpr-100", &[1.065, 2.101, 0.995], Some([36_864 / 8, 100])),
            Row("LPR-192", "lpr-192", &[2.163, 4.280, 2.047], Some([79_872 / 8, 192])),
            Row("FSXY-106", "fsxy-106", &[4.999, 4.031], Some([32_768 / 8, 106])),
            Row("FSXY-229", "fsxy-229", &[10.167, 9.843], Some([64_512 / 8, 229])),
            Row("Peikert-106", "peikert-106", &[2.133, 1.165], Some([27_341_u32.div_ceil(8), 106])),
            Row("Peikert-192", "peikert-192", &[4.467, 4.143], Some([44_544 / 8, 192])),
            Row("2-ZZDSD-100", "zzdsd2-100", &[29.296, 29.268], Some([91_136 / 8, 100])),
            Row("2-ZZDSD-210", "zzdsd2-210", &[41.104, 41.047], Some([210_944 / 8, 210])),
            Row("1-ZZDSD-81", "zzdsd1-81", &[2.830, 9.280], Some([14_848 / 8, 81])),
            Row("1-ZZDSD-160", "zzdsd1-160", &[5.882, 19.289], Some([31_744 / 8, 160])),
        ],
    },
];
