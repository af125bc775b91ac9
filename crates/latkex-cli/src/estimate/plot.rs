//! Costs along one parameter, as an SVG image.

use anyhow::Result;
use plotters::prelude::*;

pub(super) struct Plot {
    pub(super) title: String,
    pub(super) axis: &'static str,
    pub(super) lines: Vec<Line>,
    /// Printed under it, so that they stay with the image.
    pub(super) notes: Vec<String>,
}

pub(super) struct Line {
    pub(super) name: &'static str,
    pub(super) points: Vec<(f64, f64)>,
}

impl Plot {
    pub(super) fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        let height = CHART_HEIGHT + NOTE_HEIGHT * (self.notes.len() as u32 + 1);
        let image = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        image.fill(&WHITE)?;
        let (above, below) = image.split_vertically(CHART_HEIGHT);
        self.draw_chart(&above)?;
        for (note, row) in self.notes.iter().zip(0..) {
            below.draw_text(note, &(FONT, 15).into(), (16, row * NOTE_HEIGHT as i32))?;
        }
        image.present()?;
        drop((image, above, below));
        Ok(svg)
    }

    fn draw_chart(&self, area: &DrawingArea<SVGBackend, plotters::coord::Shift>) -> Result<()> {
        let points = self.lines.iter().flat_map(|line| &line.points);
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.copied().unzip();
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, (FONT, 20))
            .margin(16)
            .x_label_area_size(44)
            .y_label_area_size(56)
            .build_cartesian_2d(around(&xs), around(&ys))?;
        let tick = |value: &f64| ((value * 100.0).round() / 100.0).to_string();
        (chart
            .configure_mesh()
            .max_light_lines(0)
            .label_style((FONT, 16)))
        .x_label_formatter(&tick)
        .y_label_formatter(&tick)
        .x_desc(self.axis)
        .y_desc("log2 of the cost")
        .draw()?;
        for (line, colour) in self.lines.iter().zip(COLOURS) {
            let stroke = colour.stroke_width(2);
            chart.draw_series(
                line.points
                    .iter()
                    .map(|&point| Circle::new(point, 2, colour.filled())),
            )?;
            (chart.draw_series([PathElement::new(line.points.clone(), stroke)])?)
                .label(line.name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], stroke));
        }
        // Costs rise with n and fall with q, so they never pass through this spot.
        (chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperMiddle))
        .label_font((FONT, 16))
        .background_style(WHITE)
        .draw()?;
        Ok(())
    }
}

const WIDTH: u32 = 760;
const CHART_HEIGHT: u32 = 460;
const NOTE_HEIGHT: u32 = 18;
const FONT: &str = "sans-serif";

/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 4] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
];

/// A range that holds `values`, and is never empty.
fn around(values: &[f64]) -> std::ops::Range<f64> {
    let low = values.iter().copied().fold(f64::INFINITY, f64::min);
    let high = values.iter().copied().fold(low, f64::max);
    let margin = ((high - low) * 0.03).max(0.1);
    low - margin..high + margin
}
