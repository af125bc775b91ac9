//! What the papers measured, on their own machines.

use maud::{Markup, html};

use crate::compare::measure::Measured;
use crate::compare::sheet::Sheet;
use crate::compare::timing::micros;
use crate::output::or_blank;

pub(super) fn section(results: &[Measured]) -> Markup {
    html! {
        p {
            "These were published, not measured here. They come from other code on other "
            "hardware, so a gap in time is not a speed-up. Each paper rates security in its own "
            "way; our bits are classical core-SVP. Times are in µs for all steps of one run. Ours "
            "are blank for a scheme that was not in this run, or that latkex does not have."
        }
        @for paper in PAPERS {
            h3 { (paper.title) }
            p.notes { (paper.setting) }
            (super::table(&paper.sheet(results), &[]))
        }
    }
}

struct Paper {
    title: &'static str,
    setting: &'static str,
    /// The unit of its times.
    nanos: f64,
    rows: &'static [Row],
}

/// Its name there, its name here, its times as printed, its bytes and its claimed classical bits.
struct Row(&'static str, &'static str, &'static [f64], u32, u32);

impl Paper {
    fn sheet(&self, results: &[Measured]) -> Sheet {
        let row = |&Row(theirs, name, times, bytes, bits)| {
            let ours = results.iter().find(|result| result.entry.name() == name);
            vec![
                String::from(theirs),
                micros(self.nanos * times.iter().sum::<f64>()),
                or_blank(ours.map(|ours| micros(ours.total_ns() as f64))),
                bytes.to_string(),
                or_blank(ours.map(|ours| ours.entry.message_bytes().iter().sum::<usize>())),
                bits.to_string(),
                or_blank(ours.and_then(|ours| Some(ours.security?.classical_bits()))),
                name.into(),
            ]
        };
        let headings = [
            "scheme",
            ">published µs",
            ">our µs",
            ">published bytes",
            ">our bytes",
            ">claimed bits",
            ">our bits",
            "our name",
        ];
        Sheet {
            title: self.title.into(),
            headings: headings.map(String::from).into(),
            rows: self.rows.iter().map(row).collect(),
        }
    }
}

const MILLISECOND: f64 = 1e6;

#[rustfmt::skip]
const PAPERS: [Paper; 4] = [
    Paper {
        title: "Alkim, Ducas, Pöppelmann and Schwabe, 2016",
        setting: "Tables 1 and 2. Intel Core i7-4770K; cycle counts are converted at its 3.492 GHz.",
        nanos: 1.0 / 3.491_953,
        rows: &[
            Row("BCNS", "bcns15", &[2_477_958.0, 3_995_977.0, 481_937.0], 4096 + 4224, 86),
            Row("NewHope, C", "newhope", &[258_246.0, 384_994.0, 86_280.0], 1824 + 2048, 281),
            Row("NewHope, AVX2", "newhope", &[88_920.0, 110_986.0, 19_422.0], 1824 + 2048, 281),
        ],
    },
    Paper {
        title: "Bos et al., 2016",
        setting: "Table 4. A cloud machine with a 2.6 GHz Intel Xeon E5 (Sandy Bridge), without AVX2.",
        nanos: MILLISECOND,
        rows: &[
            Row("ECDH nistp256", "p256", &[0.366, 0.698, 0.331], 32 + 32, 128),
            Row("BCNS", "bcns15", &[1.01, 1.59, 0.174], 4096 + 4224, 163),
            Row("NewHope", "newhope", &[0.112, 0.164, 0.034], 1824 + 2048, 229),
            Row("NTRU EES743EP1", "", &[2.00, 0.281, 0.148], 1027 + 1022, 256),
            Row("SIDH (broken since 2022)", "", &[135.0, 464.0, 301.0], 564 + 564, 192),
            Row("Frodo Recommended", "frodo16-recommended", &[1.13, 1.34, 0.13], 11_377 + 11_296, 156),
            Row("Frodo Paranoid", "frodo16-paranoid", &[1.25, 1.64, 0.15], 13_057 + 12_976, 191),
        ],
    },
    Paper {
        title: "Gao et al., 2017",
        setting: "Table 3. 3.4 GHz Intel Xeon E5-2687W v2, without AVX2. Their BCNS15 is the \
            variable-time build, and their claim for P14 is \"over 256\".",
        nanos: MILLISECOND,
        rows: &[
            Row("DING12-P30", "ding12-p30", &[0.0706, 0.0707], 3840 + 3968, 128),
            Row("DING12-P14", "ding12-p14", &[0.139, 0.142], 1792 + 1920, 256),
            Row("BCNS15", "bcns15", &[0.708, 0.847], 4096 + 4224, 128),
        ],
    },
    Paper {
        title: "Bindel et al., 2017",
        setting: "Tables 7 and 9. 3.6 GHz Intel Core i7-4790, with NTL and no fast polynomial \
            product. Their FSXY and Peikert times are sums of parts. Identity keys are left out, \
            and our authenticated exchanges are repaired versions of theirs.",
        nanos: MILLISECOND,
        rows: &[
            Row("DXL-76", "dxl-76", &[1.089, 2.176, 1.039], 31_232 / 8, 76),
            Row("DXL-150", "dxl-150", &[2.219, 4.427, 2.114], 66_560 / 8, 150),
            Row("BCNS-91", "bcns-91", &[1.063, 2.258, 0.928], 27_136 / 8, 91),
            Row("BCNS-180", "bcns-180", &[2.161, 4.411, 1.914], 56_320 / 8, 180),
            Row("NewHope-106", "newhope-106", &[0.09, 1.948, 0.890], 15_360 / 8, 106),
            Row("NewHope-229", "newhope", &[1.866, 4.028, 1.837], 30_720 / 8, 229),
            Row("LPR-100", "lpr-100", &[1.065, 2.101, 0.995], 36_864 / 8, 100),
            Row("LPR-192", "lpr-192", &[2.163, 4.280, 2.047], 79_872 / 8, 192),
            Row("FSXY-106", "fsxy-106", &[4.999, 4.031], 32_768 / 8, 106),
            Row("FSXY-229", "fsxy-229", &[10.167, 9.843], 64_512 / 8, 229),
            Row("Peikert-106", "peikert-106", &[2.133, 1.165], 27_341_u32.div_ceil(8), 106),
            Row("Peikert-192", "peikert-192", &[4.467, 4.143], 44_544 / 8, 192),
            Row("2-ZZDSD-100", "zzdsd2-100", &[29.296, 29.268], 91_136 / 8, 100),
            Row("2-ZZDSD-210", "zzdsd2-210", &[41.104, 41.047], 210_944 / 8, 210),
            Row("1-ZZDSD-81", "zzdsd1-81", &[2.830, 9.280], 14_848 / 8, 81),
            Row("1-ZZDSD-160", "zzdsd1-160", &[5.882, 19.289], 31_744 / 8, 160),
        ],
    },
];
