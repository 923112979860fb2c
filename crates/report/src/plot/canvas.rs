//! A figure as a list of shapes, which plotters draws as SVG and as PNG, and we as PDF.

use crate::text::one_line;
use base::{Error, Result};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::sync::Once;

pub type Point = [f64; 2];

const FONT: &str = "DejaVu Sans, Verdana, sans-serif";
pub const TEXT_SIZE: f64 = 13.0;
pub const INK: RGBColor = RGBColor(34, 34, 34);
/// Pixels per unit. Plotters has whole-pixel coordinates only, and print needs the density.
const DENSITY: f64 = 3.0;
const CAPTION_LINE: f64 = 14.0;
const MOST_PIXELS: f64 = 40e6;

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
    /// Centred, and reading upwards.
    Upright,
}

pub(super) enum Shape {
    Line(Vec<Point>, RGBAColor, f64),
    Fill(Vec<Point>, RGBAColor),
    Disc(Point, f64, RGBAColor),
    Text(String, Point, Align, f64, RGBColor),
}

pub struct Figure {
    pub name: String,
    pub caption: String,
    pub size: Point,
    /// Its points as CSV, where no table has them.
    pub data: Option<String>,
    pub(super) shapes: Vec<Shape>,
    /// The lines of the caption, which are its last shapes.
    caption_lines: usize,
}

fn font(size: f64) -> FontDesc<'static> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        assert!(
            plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
                .is_ok(),
            "the embedded font is valid"
        )
    });
    FontDesc::new(FontFamily::Name(FONT), size, FontStyle::Normal)
}

/// Long names are cut, so that they cannot push the rest of a figure out.
pub fn label(text: &str) -> String {
    const LONGEST: usize = 48;
    one_line(text).chars().take(LONGEST).chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}

pub fn text_width(text: &str) -> f64 {
    font(TEXT_SIZE * DENSITY)
        .box_size(&label(text))
        .map_or(0.0, |(width, _)| f64::from(width) / DENSITY)
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f64 {
    texts.into_iter().map(|text| text_width(text)).fold(0.0, f64::max)
}

impl Figure {
    pub fn new(name: String, caption: String, size: Point) -> Self {
        Self { name, caption, size, data: None, shapes: Vec::new(), caption_lines: 0 }
    }

    pub fn line(&mut self, points: impl Into<Vec<Point>>, colour: impl Color, width: f64) {
        self.shapes.push(Shape::Line(points.into(), colour.to_rgba(), width));
    }

    pub fn fill(&mut self, points: impl Into<Vec<Point>>, colour: impl Color) {
        self.shapes.push(Shape::Fill(points.into(), colour.to_rgba()));
    }

    pub fn rectangle(&mut self, [left, top]: Point, [right, bottom]: Point, colour: impl Color) {
        self.fill([[left, top], [right, top], [right, bottom], [left, bottom]], colour);
    }

    pub fn disc(&mut self, centre: Point, radius: f64, colour: impl Color) {
        self.shapes.push(Shape::Disc(centre, radius, colour.to_rgba()));
    }

    pub fn text(&mut self, text: &str, at: Point, align: Align) {
        self.styled_text(&label(text), at, align, TEXT_SIZE, INK);
    }

    pub fn styled_text(
        &mut self,
        text: &str,
        at: Point,
        align: Align,
        size: f64,
        colour: RGBColor,
    ) {
        self.shapes.push(Shape::Text(one_line(text), at, align, size, colour));
    }

    /// Adds the caption under the drawing, so that a figure on its own still says what was run.
    pub fn captioned(mut self) -> Self {
        const SIZE: f64 = 11.5;
        let caption = one_line(&self.caption);
        for line in textwrap::wrap(&caption, ((self.size[0] - 24.0) / (0.49 * SIZE)) as usize) {
            self.styled_text(
                &line,
                [12.0, self.size[1] + 6.0],
                Align::Left,
                SIZE,
                RGBColor(90, 90, 90),
            );
            self.size[1] += CAPTION_LINE;
            self.caption_lines += 1;
        }
        self.size[1] += 8.0;
        self
    }

    /// For a paper, which sets its own.
    pub fn remove_caption(&mut self) {
        let lines = std::mem::take(&mut self.caption_lines);
        self.shapes.truncate(self.shapes.len() - lines);
        self.size[1] -= CAPTION_LINE * lines as f64;
    }

    pub fn pdf(&self) -> Result<Vec<u8>> {
        super::pdf::write(self)
    }

    fn pixels(&self, density: f64) -> (u32, u32) {
        ((self.size[0] * density) as u32, (self.size[1] * density) as u32)
    }

    pub fn svg(&self) -> Result<String> {
        let (mut svg, (width, height)) = (String::new(), self.pixels(DENSITY));
        self.draw(SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area(), DENSITY)?;
        let shown = self.pixels(1.0);
        Ok(svg.replacen(
            &format!("width=\"{width}\" height=\"{height}\""),
            &format!("width=\"{}\" height=\"{}\"", shown.0, shown.1),
            1,
        ))
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let density = DENSITY.min((MOST_PIXELS / (self.size[0] * self.size[1])).sqrt());
        let (width, height) = self.pixels(density);
        let (mut pixels, mut png) = (vec![0; width as usize * height as usize * 3], Vec::new());
        self.draw(
            BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area(),
            density,
        )?;
        let mut encoder = png::Encoder::new(&mut png, width, height);
        encoder.set_color(png::ColorType::Rgb);
        // Plots are mostly blank, so a light search for repeats is quick and finds most of them.
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::NoFilter);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&pixels))
            .map_err(|cause| self.failed(cause))?;
        Ok(png)
    }

    pub(super) fn failed(&self, cause: impl std::fmt::Display) -> Error {
        Error::Failed(format!("cannot draw {}: {cause}", self.name))
    }

    fn draw<Backend: DrawingBackend>(
        &self,
        area: DrawingArea<Backend, Shift>,
        density: f64,
    ) -> Result<()> {
        let pixel = |&[x, y]: &Point| ((x * density).round() as i32, (y * density).round() as i32);
        let pixels = |points: &[Point]| points.iter().map(pixel).collect::<Vec<_>>();
        let draw = |shape: &Shape| match shape {
            Shape::Line(points, colour, width) => area.draw(&PathElement::new(
                pixels(points),
                colour.stroke_width((width * density).round().max(1.0) as u32),
            )),
            Shape::Fill(points, colour) => area.draw(&Polygon::new(pixels(points), colour)),
            Shape::Disc(centre, radius, colour) => {
                area.draw(&Circle::new(pixel(centre), (radius * density).round(), colour.filled()))
            }
            Shape::Text(text, at, align, size, colour) => {
                let (side, turn) = match align {
                    Align::Left => (HPos::Left, FontTransform::None),
                    Align::Centre => (HPos::Center, FontTransform::None),
                    Align::Right => (HPos::Right, FontTransform::None),
                    Align::Upright => (HPos::Center, FontTransform::Rotate270),
                };
                area.draw_text(
                    text,
                    &font(size * density)
                        .transform(turn)
                        .color(colour)
                        .pos(Pos::new(side, VPos::Center)),
                    pixel(at),
                )
            }
        };
        let drawn = area
            .fill(&WHITE)
            .and_then(|()| self.shapes.iter().try_for_each(draw))
            .and_then(|()| area.present());
        drawn.map_err(|cause| self.failed(cause))
    }
}
