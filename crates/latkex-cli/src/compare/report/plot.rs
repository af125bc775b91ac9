//! A cost against security, as an SVG image that also stands alone.

use latkex::catalog::Tier;
use maud::{Markup, PreEscaped, html};
use plotters::prelude::*;

use crate::compare::measure::{Machine, Measured};
use crate::compare::timing::micros;
use crate::output::joined;

#[derive(Clone, Copy)]
pub(super) enum Cost {
    Time,
    Bytes,
}

/// `None` if no scheme of `group` has a security level.
pub(super) fn draw(
    title: &str,
    group: &[&Measured],
    cost: Cost,
    machine: &Machine,
) -> Option<Markup> {
    let mut points: Vec<_> = group
        .iter()
        .filter_map(|result| Point::new(result, cost))
        .collect();
    // The curves' 64 bytes lie too far below the lattices to share their axis.
    let baseline = (group.iter().find(|result| result.entry.name() == "x25519"))
        .filter(|_| matches!(cost, Cost::Time))
        .map(|result| cost.of(result));
    let (frame, baseline_y) = frame(&mut points, baseline, cost)?;
    let fronts = [Tier::Standard, Tier::Study].map(|tier| (tier, best_trade_offs(&points, tier)));
    let best: Vec<_> = fronts
        .iter()
        .flat_map(|(_, front)| front)
        .copied()
        .collect();
    let (heading, source) = match cost {
        Cost::Time => (
            format!("{title}: time against security"),
            machine.to_string(),
        ),
        Cost::Bytes => (
            format!("{title}: bytes against security"),
            "All messages of one run".into(),
        ),
    };
    let plot = html! {
        svg.plot xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(heading) {
            style { (PreEscaped(include_str!("plot.css"))) }
            rect.paper width=(WIDTH) height=(HEIGHT) rx="8" {}
            g.frame { (PreEscaped(frame)) }
            text.heading x="12" y="22" { (heading) }
            text.source x="12" y="38" { (source) }
            (legend())
            @if let Some(y) = baseline_y {
                line.baseline x1=(LEFT) x2=(WIDTH - RIGHT) y1=(y) y2=(y) {}
                text.source x=(LEFT + 4) y=(y - 4) { "x25519" }
            }
            @for (tier, front) in &fronts {
                polyline class={ "front " (tier) } points=(joined(front.iter().map(|p| format!("{},{}", p.at.0, p.at.1)), " ")) {}
            }
            @for point in &points {
                @if !best.iter().any(|best| std::ptr::eq(*best, point)) { (point.mark(false)) }
            }
            @for point in &best { (point.mark(true)) }
            (labels(&best, &points))
        }
    };
    Some(PreEscaped(plot.into_string().replace(['\r', '\n'], " ")))
}

const WIDTH: i32 = 420;
const HEIGHT: i32 = 440;
const LEFT: i32 = 68;
const RIGHT: i32 = 16;
const TOP: i32 = 70;
const BOTTOM: i32 = 46;
const MARGIN: i32 = 8;

impl Cost {
    fn of(self, result: &Measured) -> f64 {
        match self {
            Self::Time => result.total_ns().max(1) as f64 / 1e3,
            Self::Bytes => result.entry.message_bytes().iter().sum::<usize>() as f64,
        }
    }
}

struct Point<'a> {
    result: &'a Measured,
    bits: u32,
    cost: f64,
    /// In the image; set by [`frame`].
    at: (i32, i32),
}

impl<'a> Point<'a> {
    fn new(result: &'a Measured, cost: Cost) -> Option<Self> {
        Some(Self {
            result,
            bits: result.security?.classical_bits(),
            cost: cost.of(result),
            at: (0, 0),
        })
    }

    fn mark(&self, best: bool) -> Markup {
        let (entry, time) = (self.result.entry, micros(self.result.total_ns() as f64));
        let bytes = Cost::Bytes.of(self.result);
        let figures = format!(
            "{}: {} bits, {time} µs, {bytes} bytes",
            entry.name(),
            self.bits
        );
        html! { g.point { title { (figures) } (mark(entry.tier(), best, self.at)) } }
    }
}

/// The tiers differ in shape as well as colour.
fn mark(tier: Tier, best: bool, (x, y): (i32, i32)) -> Markup {
    html! {
        @if tier == Tier::Standard {
            circle.standard.best[best] cx=(x) cy=(y) r="4" {}
        } @else {
            path.study.best[best] d={ "M" (x) " " (y - 5) "l5 5-5 5-5-5z" } {}
        }
    }
}

fn legend() -> Markup {
    html! {
        (mark(Tier::Standard, false, (17, 54))) text x="27" y="58" { "standard" }
        (mark(Tier::Study, false, (97, 54))) text x="107" y="58" { "study" }
        (mark(Tier::Standard, true, (160, 54))) (mark(Tier::Study, true, (172, 54)))
        text x="182" y="58" { "best trade-off in its tier" }
    }
}

/// Draws the axes and places the points on them. Also gives the height of `baseline`.
fn frame(points: &mut [Point], baseline: Option<f64>, cost: Cost) -> Option<(String, Option<i32>)> {
    let bits = points.iter().map(|point| f64::from(point.bits));
    let (weakest, strongest) = (bits.clone().reduce(f64::min)?, bits.reduce(f64::max)?);
    let costs = points.iter().map(|point| point.cost).chain(baseline);
    let (low, high) = (
        costs.clone().reduce(f64::min)? / 1.8,
        costs.reduce(f64::max)? * 1.5,
    );
    let decades = (0..9).map(|power| 10f64.powi(power));
    let multiples: &[f64] = if high / low > 2e3 {
        &[1.0]
    } else {
        &[1.0, 2.0, 5.0]
    };
    let ticks = decades.flat_map(|decade| multiples.iter().map(move |m| m * decade));
    let ticks: Vec<_> = ticks.filter(|tick| (low..high).contains(tick)).collect();

    let mut svg = String::new();
    let baseline_y = {
        let area = SVGBackend::with_string(&mut svg, (WIDTH as u32, HEIGHT as u32));
        let area = area.into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin_top(TOP)
            .margin_right(RIGHT)
            .x_label_area_size(BOTTOM - MARGIN)
            .y_label_area_size(LEFT - MARGIN)
            .margin_left(MARGIN)
            .margin_bottom(MARGIN)
            .build_cartesian_2d(
                (weakest - 25.0).max(0.0)..strongest + 25.0,
                (low..high).log_scale().with_key_points(ticks),
            )
            .ok()?;
        (chart.configure_mesh().max_light_lines(0).x_labels(8))
            .x_label_formatter(&|bits| format!("{bits:.0}"))
            .y_label_formatter(&|cost| format!("{cost:.0}"))
            .x_desc("classical core-SVP security, bits")
            .y_desc(match cost {
                Cost::Time => "total time, µs",
                Cost::Bytes => "bytes sent",
            })
            .draw()
            .ok()?;
        for point in points {
            point.at = chart.backend_coord(&(point.bits.into(), point.cost));
        }
        baseline.map(|cost| chart.backend_coord(&(weakest, cost)).1)
    };
    Some((svg, baseline_y))
}

/// The points of a tier that no other beats on both axes, strongest first. The fastest wins a tie.
///
/// A scheme that often fails has paid for its place in a way that the plot does not show.
fn best_trade_offs<'p, 'a>(points: &'p [Point<'a>], tier: Tier) -> Vec<&'p Point<'a>> {
    let mut front: Vec<_> = points
        .iter()
        .filter(|p| p.result.entry.tier() == tier && p.result.visible_rate().is_none())
        .collect();
    front.sort_by(|a, b| {
        let by_time = a.result.total_ns().cmp(&b.result.total_ns());
        (b.bits.cmp(&a.bits).then(a.cost.total_cmp(&b.cost))).then(by_time)
    });
    let mut cheapest = f64::INFINITY;
    front.retain(|point| {
        let is_best = point.cost < cheapest;
        cheapest = cheapest.min(point.cost);
        is_best
    });
    front
}

/// Names each best point, in the place that covers least, and above all no other name.
fn labels(best: &[&Point], all: &[Point]) -> Markup {
    const LINE: i32 = 12;
    // Left, top, right, bottom.
    let around = |(x, y): (i32, i32), reach: i32| [x - reach, y - 5, x + reach, y + 5];
    let marks: Vec<_> = all.iter().map(|point| around(point.at, 5)).collect();
    let mut names = Vec::new();
    let mut place = |point: &Point| {
        let ((x, y), width) = (point.at, 13 * point.result.entry.name().len() as i32 / 2);
        // A name just beside another best point would seem to be that one's.
        let reach = |other: &Point| if other.at == point.at { 5 } else { 20 };
        let mut taken = names.clone();
        taken.extend(best.iter().map(|other| around(other.at, reach(other))));
        let places = [12, 0, -12].into_iter().flat_map(|down| {
            [x + 6, x - width / 2, x - width - 6]
                .map(|left| [left, y + down - LINE / 2, left + width, y + down + LINE / 2])
        });
        let overlap =
            |a: &[i32; 4], b: &[i32; 4]| a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
        let place = places
            .filter(|place| place[0] > LEFT && place[2] < WIDTH && place[3] < HEIGHT - BOTTOM)
            .min_by_key(|place| {
                [&taken, &marks]
                    .map(|boxes| boxes.iter().filter(|other| overlap(place, other)).count())
            })?;
        names.push(place);
        Some(((place[0] + place[2]) / 2, place[3] - 2))
    };
    html! {
        @for point in best {
            @if let Some((x, y)) = place(point) {
                text class={ "name " (point.result.entry.tier()) } x=(x) y=(y) { (point.result.entry.name()) }
            }
        }
    }
}
