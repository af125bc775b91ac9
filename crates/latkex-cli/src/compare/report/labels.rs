//! Finding room for the names in a plot.

type At = (i32, i32);
/// Left, top, right, bottom.
type Area = [i32; 4];

pub(super) struct Wanted {
    pub(super) at: At,
    pub(super) letters: usize,
}

pub(super) struct Place {
    /// The middle of the text's baseline.
    pub(super) text: At,
    /// Where a line from the point meets the text.
    pub(super) nearest: At,
}

/// A place within `bounds` for each name in turn: clear of the other names and their points if
/// that can be done, and then near its own point and over few `marks`.
pub(super) fn place(wanted: &[Wanted], marks: &[At], bounds: Area) -> Vec<Place> {
    let around = |(x, y): At, reach: i32| [x - reach, y - reach, x + reach, y + reach];
    let marks: Vec<_> = marks.iter().map(|&at| around(at, 4)).collect();
    let mut taken: Vec<_> = wanted.iter().map(|name| around(name.at, 7)).collect();
    let mut places = Vec::new();
    for &Wanted {
        at: (x, y),
        letters,
    } in wanted
    {
        let width = LETTER * letters as i32 + 6;
        let nearest = |area: &Area| (x.clamp(area[0], area[2]), y.clamp(area[1], area[3]));
        let candidates = (-10..=10).flat_map(|down| {
            [
                x + 10,
                x + 24,
                x - width / 2,
                x - width - 10,
                x - width - 24,
            ]
            .map(|left| {
                let left = left.min(bounds[2] - width).max(bounds[0]);
                let top = (y + (down - 1) * LINE / 2).clamp(bounds[1], bounds[3] - LINE);
                [left, top, left + width, top + LINE]
            })
        });
        let best = candidates.min_by_key(|area| {
            let distance = (nearest(area).0 - x).abs() + (nearest(area).1 - y).abs();
            (
                covered(area, &taken),
                MARK_COST * covered(area, &marks) + distance,
            )
        });
        let area = best.unwrap_or(bounds);
        taken.push(area);
        places.push(Place {
            text: ((area[0] + area[2]) / 2, area[3] - 3),
            nearest: nearest(&area),
        });
    }
    places
}

/// The room that a letter takes, at most, in pixels.
const LETTER: i32 = 7;
const LINE: i32 = 14;
/// A name goes this many pixels further to uncover one mark.
const MARK_COST: i32 = 20;

fn covered(a: &Area, others: &[Area]) -> i32 {
    let overlaps = |b: &&Area| a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
    others.iter().filter(overlaps).count() as i32
}
