//! The few shapes that the charts are made of.

use super::Chart;
use crate::text::{escaped_markup, printable};

pub const WIDTH: f64 = 900.0;
/// The room above a chart for its title, its boards and its machine.
pub const TITLE_HEIGHT: f64 = 80.0;
/// How every chart's file begins.
pub const SVG_START: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"900\" ";
pub const INK: &str = "#1c2430";
pub const GREY: &str = "#828a96";
pub const GRID: &str = "#e6e9ee";
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
pub const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
/// About the width of a character.
const CHARACTER: f64 = 7.4;
const LINE_HEIGHT: f64 = 22.0;

pub type Point = (f64, f64);

#[derive(Clone, Copy, PartialEq)]
pub struct Pen {
    pub colour: &'static str,
    pub width: f64,
    /// The lengths of the dashes and the gaps, or `none`.
    pub dashes: &'static str,
}

impl Pen {
    pub const fn solid(colour: &'static str, width: f64) -> Self {
        Self { colour, width, dashes: "none" }
    }

    /// The pen of a chart's line with this number. Dashes tell apart those of one colour.
    pub fn number(line: usize) -> Self {
        let dashes = ["none", "9 4", "2 4"][line / COLOURS.len() % 3];
        Self { colour: COLOURS[line % COLOURS.len()], width: 2.5, dashes }
    }
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Default)]
pub struct Drawing(String);

impl Drawing {
    /// Cut short to fit `room`, and centred on the height of `at`.
    pub fn text(&mut self, (x, y): Point, anchor: Anchor, room: f64, text: &str) {
        let anchor = ["start", "middle", "end"][anchor as usize];
        let text = escaped_markup(&shortened(text, room));
        self.0 += &format!(
            "<text x=\"{x:.1}\" y=\"{:.1}\" text-anchor=\"{anchor}\">{text}</text>\n",
            y + 5.0
        );
    }

    pub fn line(&mut self, points: &[Point], Pen { colour, width, dashes }: Pen) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        self.0 += &format!(
            "<polyline points=\"{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" stroke-dasharray=\"{dashes}\"/>\n",
            points.join(" ")
        );
    }

    /// Between two places on the height of `y`.
    pub fn bar(
        &mut self,
        [left, right]: [f64; 2],
        y: f64,
        height: f64,
        colour: &str,
        opacity: f64,
    ) {
        self.0 += &format!(
            "<rect x=\"{left:.1}\" y=\"{:.1}\" width=\"{:.1}\" height=\"{height:.1}\" fill=\"{colour}\" opacity=\"{opacity:.2}\"/>\n",
            y - height / 2.0,
            right - left
        );
    }

    pub fn dot(&mut self, (x, y): Point, colour: &str, opacity: f64) {
        self.0 += &format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"4\" fill=\"{colour}\" opacity=\"{opacity}\"/>\n"
        );
    }

    /// Upright grid lines over `heights`, each with a label below.
    pub fn axis(
        &mut self,
        ticks: impl IntoIterator<Item = (f64, String)>,
        [top, bottom]: [f64; 2],
    ) {
        for (x, label) in ticks {
            self.line(&[(x, top), (x, bottom)], Pen::solid(GRID, 1.0));
            self.text((x, bottom + 12.0), Anchor::Middle, 100.0, &label);
        }
    }

    /// The keys in lines from the height `top`. Returns the height below them.
    pub fn legend(&mut self, keys: &[(String, Pen)], top: f64) -> f64 {
        const MARGIN: f64 = 16.0;
        const ROOM: f64 = 380.0;
        let mut x = MARGIN;
        let mut y = top + LINE_HEIGHT / 2.0;
        for (name, pen) in keys {
            let width = 52.0 + ROOM.min(CHARACTER * name.chars().count() as f64);
            if x + width > WIDTH {
                x = MARGIN;
                y += LINE_HEIGHT;
            }
            self.line(&[(x, y), (x + 26.0, y)], *pen);
            self.text((x + 32.0, y), Anchor::Start, ROOM, name);
            x += width;
        }
        y + LINE_HEIGHT
    }

    pub fn finish(self, name: String, title: String, caption: &'static str, height: f64) -> Chart {
        Chart { name, caption, title, workload: None, shapes: self.0, height }
    }
}

/// A chart under its title and two further lines.
pub fn document(Chart { title, shapes, height, .. }: &Chart, subtitles: [String; 2]) -> String {
    let heading = escaped_markup(title);
    let mut lines = Drawing::default();
    for (y, line) in [42.0, 60.0].into_iter().zip(subtitles) {
        lines.text((16.0, y), Anchor::Start, WIDTH, &line);
    }
    format!(
        "{SVG_START}height=\"{height:.0}\" viewBox=\"0 0 {WIDTH} {height:.0}\" role=\"img\" \
         font-family=\"Helvetica,Arial,sans-serif\" font-size=\"14\" fill=\"{INK}\">\n\
         <title>{heading}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
         <text x=\"16\" y=\"24\" font-size=\"18\" font-weight=\"bold\">{heading}</text>\n\
         <g fill=\"#586270\">\n{}</g>\n{shapes}</svg>\n",
        lines.0
    )
}

fn shortened(text: &str, room: f64) -> String {
    let most = (room / CHARACTER) as usize;
    let text = printable(text).replace('\n', " ");
    let characters = Vec::from_iter(text.chars());
    if characters.len() <= most {
        return text;
    }
    // A label begins with its workload and ends with its threads, and both tell it from others.
    let (start, end) =
        (&characters[..most / 3], &characters[characters.len() - most * 2 / 3 + 1..]);
    start.iter().chain(&['…']).chain(end).collect()
}

/// Round values from zero up to `most`, about `count` of them.
pub fn round_ticks(most: f64, count: f64) -> impl Iterator<Item = f64> {
    let power = 10f64.powf((most / count).log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
    let step = steps.into_iter().find(|step| most / step <= count).unwrap_or(10.0 * power);
    (0..=(most / step + 1e-9) as u32).map(move |tick| f64::from(tick) * step)
}

/// A round number of seconds, with no zeros after the point.
pub fn round_seconds(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")];
    match units.into_iter().find(|&(unit, _)| seconds >= 0.999 * unit) {
        Some((unit, name)) => format!("{} {name}", (seconds / unit * 100.0).round() / 100.0),
        None => "0".into(),
    }
}
