//! Small plots of lines, side by side, with one legend and the same axes.

use super::Chart;
use super::svg::{Anchor, Drawing, GRID, Pen, Point, TITLE_HEIGHT, WIDTH};
use crate::bench::statistics::Estimate;

const MOST_ACROSS: usize = 3;

pub struct Series {
    pub name: String,
    pub pen: Pen,
    /// From left to right.
    pub points: Vec<(f64, Estimate)>,
    /// Only measured points get dots.
    pub measured: bool,
}

pub struct Panel {
    pub title: String,
    pub series: Vec<Series>,
}

/// It runs from its first tick to its last.
pub struct Axis {
    pub ticks: Vec<(f64, String)>,
    pub logarithmic: bool,
}

impl Axis {
    /// How far along the axis a value lies, from 0 to 1.
    fn share(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.logarithmic { value.ln() } else { value };
        let first = scaled(self.ticks[0].0);
        let last = scaled(self.ticks[self.ticks.len() - 1].0);
        ((scaled(value) - first) / (last - first)).clamp(0.0, 1.0)
    }
}

pub struct Panels {
    pub panels: Vec<Panel>,
    pub x_name: &'static str,
    pub x: Axis,
    pub y: Axis,
}

impl Panels {
    pub fn chart(&self, name: &str, title: &str, caption: &'static str) -> Chart {
        let across = if self.panels.len() == 4 { 2 } else { self.panels.len().min(MOST_ACROSS) };
        let size = (WIDTH / across as f64, [420.0, 340.0, 280.0][across - 1]);
        let mut drawing = Drawing::default();
        let mut keys = Vec::new();
        for series in self.panels.iter().flat_map(|panel| &panel.series) {
            let key = (series.name.clone(), series.pen);
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        let top = drawing.legend(&keys, TITLE_HEIGHT);
        for (at, panel) in self.panels.iter().enumerate() {
            let corner = (size.0 * (at % across) as f64, top + size.1 * (at / across) as f64);
            self.draw(&mut drawing, panel, corner, size);
        }
        let height = top + size.1 * self.panels.len().div_ceil(across) as f64;
        drawing.finish(name.into(), title.into(), caption, height)
    }

    fn draw(&self, drawing: &mut Drawing, panel: &Panel, corner: Point, size: Point) {
        let left = corner.0 + 66.0;
        let right = corner.0 + size.0 - 20.0;
        let top = corner.1 + 30.0;
        let bottom = corner.1 + size.1 - 52.0;
        let middle = (left + right) / 2.0;
        let x = |value| left + (right - left) * self.x.share(value);
        let y = |value| bottom - (bottom - top) * self.y.share(value);
        drawing.text((middle, corner.1 + 10.0), Anchor::Middle, size.0, &panel.title);
        drawing.text((middle, bottom + 32.0), Anchor::Middle, size.0, self.x_name);
        let mut free_from = f64::MIN;
        let uncrowded =
            self.x.ticks.iter().map(|(value, label)| (x(*value), label.clone())).filter(
                |&(x, _)| {
                    let has_room = x >= free_from;
                    free_from = if has_room { x + 24.0 } else { free_from };
                    has_room
                },
            );
        drawing.axis(uncrowded, [top, bottom]);
        for (value, label) in &self.y.ticks {
            drawing.line(&[(left, y(*value)), (right, y(*value))], Pen::solid(GRID, 1.0));
            drawing.text((left - 8.0, y(*value)), Anchor::End, 60.0, label);
        }
        for Series { pen, points, measured, .. } in &panel.series {
            drawing
                .line(&Vec::from_iter(points.iter().map(|(at, it)| (x(*at), y(it.median)))), *pen);
            for &(at, Estimate { median, low, high }) in points.iter().filter(|_| *measured) {
                let stretch = [x(at) - 2.5, x(at) + 2.5];
                drawing.bar(stretch, (y(low) + y(high)) / 2.0, y(low) - y(high), pen.colour, 0.4);
                drawing.dot((x(at), y(median)), pen.colour, 1.0);
            }
        }
    }
}
