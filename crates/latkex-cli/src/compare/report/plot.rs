//! A cost against security, as an SVG image that also stands alone.

use latkex::catalog::Tier;
use latkex_estimate::Attacker;
use maud::{Markup, PreEscaped, html};
use plotters::prelude::*;

use super::labels::{self, Wanted};
use crate::compare::advice;
use crate::compare::measured::Measured;
use crate::compare::scheme::Scheme;
use crate::compare::setting::Setting;
use crate::compare::timing::micros;
use crate::output::{joined, or_blank};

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
    setting: &Setting,
) -> Option<Markup> {
    let mut points: Vec<_> = group
        .iter()
        .filter_map(|result| Point::new(result, cost))
        .collect();
    // The curves' 64 bytes lie too far below the lattices to share their axis.
    let baseline = (group.iter().find(|result| result.scheme.name == "x25519"))
        .filter(|_| matches!(cost, Cost::Time))
        .map(|result| cost.of(result));
    let (frame, baseline_y) = frame(&mut points, baseline, cost)?;
    let fronts = [Tier::Standard, Tier::Study].map(|tier| (tier, best_trade_offs(&points, tier)));
    let is_best = |point: &Point| {
        let mut best = fronts.iter().flat_map(|(_, front)| front);
        best.any(|best| std::ptr::eq(*best, point))
    };
    // Later marks cover earlier ones.
    let mut drawn: Vec<_> = points.iter().map(|point| (point, is_best(point))).collect();
    drawn.sort_by_key(|&(point, best)| (point.is_recommended(), best));
    let (heading, source) = match cost {
        Cost::Time => (
            format!("{title}: time against security"),
            setting.to_string(),
        ),
        Cost::Bytes => (
            format!("{title}: bytes against security"),
            "All messages of one run".into(),
        ),
    };
    let plot = html! {
        svg.plot.filtered xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(heading) {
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
                polyline class={ "front " (tier) } data-tier=(tier) points=(joined(front.iter().map(|p| format!("{},{}", p.at.0, p.at.1)), " ")) {}
            }
            (names(&drawn))
            @for &(point, best) in &drawn { (point.mark(best)) }
        }
    };
    Some(PreEscaped(plot.into_string().replace(['\r', '\n'], " ")))
}

const WIDTH: i32 = 420;
const HEIGHT: i32 = 480;
const LEFT: i32 = 68;
const RIGHT: i32 = 16;
const TOP: i32 = 86;
const BOTTOM: i32 = 46;
const MARGIN: i32 = 8;

impl Cost {
    fn of(self, result: &Measured) -> f64 {
        match self {
            Self::Time => result.total_ns().max(1) as f64 / 1e3,
            Self::Bytes => result.scheme.total_bytes() as f64,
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
            bits: result.lattice_bits(Attacker::Classical)?,
            cost: cost.of(result),
            at: (0, 0),
        })
    }

    fn scheme(&self) -> &Scheme {
        &self.result.scheme
    }

    fn is_recommended(&self) -> bool {
        advice::purpose(&self.scheme().name).is_some()
    }

    fn mark(&self, best: bool) -> Markup {
        let (scheme, time) = (self.scheme(), micros(self.result.total_ns() as f64));
        let key_bits = self.result.key_bits();
        let figures = format!(
            "{}: lattice problem {} bits, {}{time} µs, {} bytes",
            scheme.label,
            self.bits,
            or_blank(key_bits.map(|bits| format!("key {bits} bits, "))),
            scheme.total_bytes()
        );
        let size = if key_bits.is_some_and(|bits| bits < 256) {
            SMALL
        } else {
            FULL
        };
        html! {
            g.point data-tier=(scheme.tier) data-kind=(scheme.kind) {
                title { (figures) }
                @if self.is_recommended() { (ring(self.at)) }
                @if scheme.broken { (cross(self.at)) } @else { (mark(scheme.tier, best, size, self.at)) }
            }
        }
    }
}

/// The radii of the marks of a full key and of a short one.
const FULL: f64 = 4.0;
const SMALL: f64 = 2.4;

/// The tiers differ in shape as well as colour.
fn mark(tier: Tier, best: bool, size: f64, (x, y): (i32, i32)) -> Markup {
    let r = size * 1.25;
    html! {
        @if tier == Tier::Standard {
            circle.standard.best[best] cx=(x) cy=(y) r=(size) {}
        } @else {
            path.study.best[best] d=(format!("M{x} {y}m0-{r}l{r} {r}-{r} {r}-{r}-{r}z")) {}
        }
    }
}

fn ring((x, y): (i32, i32)) -> Markup {
    html! { circle.ring cx=(x) cy=(y) r="6.5" {} }
}

fn cross((x, y): (i32, i32)) -> Markup {
    html! { path.broken d={ "M" (x - 4) " " (y - 4) "l8 8m0-8-8 8" } {} }
}

fn legend() -> Markup {
    html! {
        (mark(Tier::Standard, false, FULL, (19, 54))) text x="30" y="58" { "standard" }
        (mark(Tier::Study, false, FULL, (140, 54))) text x="151" y="58" { "study" }
        (mark(Tier::Standard, true, FULL, (222, 54))) (mark(Tier::Study, true, FULL, (234, 54)))
        text x="245" y="58" { "best trade-off in its tier" }
        (ring((19, 72))) text x="30" y="76" { "recommended" }
        (cross((140, 72))) text x="151" y="76" { "broken" }
        (mark(Tier::Standard, false, SMALL, (222, 72))) (mark(Tier::Study, false, SMALL, (234, 72)))
        text x="245" y="76" { "key under 256 bits" }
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
            .x_desc("lattice problem: classical core-SVP, bits")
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
/// A scheme that is broken or often fails has paid for its place in a way that the plot does not show.
fn best_trade_offs<'p, 'a>(points: &'p [Point<'a>], tier: Tier) -> Vec<&'p Point<'a>> {
    let mut front: Vec<_> = points
        .iter()
        .filter(|p| p.scheme().tier == tier && !p.scheme().broken)
        .filter(|p| !p.result.fails_often())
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

/// Names the recommended points and the best ones. `drawn` says of each point whether it is best.
fn names(drawn: &[(&Point, bool)]) -> Markup {
    // The recommended ones come last in `drawn`, and get the first choice of place.
    let named = drawn
        .iter()
        .rev()
        .filter(|(point, best)| *best || point.is_recommended());
    let named: Vec<_> = named.map(|&(point, _)| point).collect();
    let wanted = named.iter().map(|point| Wanted {
        at: point.at,
        letters: point.scheme().label.len(),
    });
    let marks: Vec<_> = drawn.iter().map(|(point, _)| point.at).collect();
    let area = [LEFT, TOP, WIDTH - 2, HEIGHT - BOTTOM];
    let places = labels::place(&wanted.collect::<Vec<_>>(), &marks, area);
    html! {
        @for (point, place) in named.iter().zip(places) {
            @let (scheme, (x, y)) = (point.scheme(), point.at);
            g class=(scheme.tier) data-tier=(scheme.tier) data-kind=(scheme.kind) {
                line.leader x1=(x) y1=(y) x2=(place.nearest.0) y2=(place.nearest.1) {}
                text.name.recommended[point.is_recommended()] x=(place.text.0) y=(place.text.1) { (scheme.label) }
            }
        }
    }
}
