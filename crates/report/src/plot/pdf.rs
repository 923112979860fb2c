//! A figure as a one-page PDF, with its text as text in an embedded subset of the font.

use super::canvas::{Align, Figure, Point, Shape};
use base::Result;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};
use plotters::style::{Color, RGBAColor};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use subsetter::GlyphRemapper;
use ttf_parser::{Face, GlyphId};

const POINTS_PER_UNIT: f32 = 0.75;
/// Plotters' sizes are heights of a line; its SVG divides them by this too.
const LINE_PER_EM: f64 = 1.24;
const FONT: Name = Name(b"F");
/// A subset's name starts with six capitals.
const FONT_NAME: Name = Name(b"SKEWBN+DejaVuSans");
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

struct Page {
    content: Content,
    height: f64,
    face: Face<'static>,
    glyphs: GlyphRemapper,
    /// By glyph of the subset.
    characters: BTreeMap<u16, char>,
    /// In 255ths.
    opacities: BTreeSet<u8>,
}

pub fn write(figure: &Figure) -> Result<Vec<u8>> {
    let mut page = Page {
        content: Content::new(),
        height: figure.size[1],
        face: Face::parse(dejavu::sans::regular(), 0).map_err(|cause| figure.failed(cause))?,
        glyphs: GlyphRemapper::new(),
        characters: BTreeMap::new(),
        opacities: BTreeSet::new(),
    };
    page.content.transform([POINTS_PER_UNIT, 0.0, 0.0, POINTS_PER_UNIT, 0.0, 0.0]);
    page.content.set_line_join(LineJoinStyle::RoundJoin);
    for shape in &figure.shapes {
        page.draw(shape);
    }
    let subset = subsetter::subset(dejavu::sans::regular(), 0, &page.glyphs);
    Ok(page.finish(figure.size, &subset.map_err(|cause| figure.failed(cause))?))
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).and_then(|()| packer.finish()).expect("written to memory")
}

fn opacity_name(opacity: u8) -> String {
    format!("A{opacity}")
}

impl Page {
    /// To a hundredth of a unit, with y upwards.
    fn at(&self, [x, y]: Point) -> [f32; 2] {
        [x, self.height - y].map(|value| (100.0 * value).round() as f32 / 100.0)
    }

    fn set_colour(&mut self, RGBAColor(red, green, blue, alpha): RGBAColor) {
        let opacity = (alpha * 255.0).round() as u8;
        self.opacities.insert(opacity);
        let [red, green, blue] = [red, green, blue].map(|part| f32::from(part) / 255.0);
        self.content.set_parameters(Name(opacity_name(opacity).as_bytes()));
        self.content.set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue);
    }

    fn trace(&mut self, points: &[Point]) {
        for (number, &point) in points.iter().enumerate() {
            let [x, y] = self.at(point);
            if number == 0 {
                self.content.move_to(x, y)
            } else {
                self.content.line_to(x, y)
            };
        }
    }

    fn draw(&mut self, shape: &Shape) {
        match shape {
            Shape::Line(points, ..) | Shape::Fill(points, _) if points.is_empty() => {}
            Shape::Line(points, colour, width) => {
                self.set_colour(*colour);
                self.content.set_line_width(*width as f32);
                self.trace(points);
                self.content.stroke();
            }
            Shape::Fill(points, colour) => {
                self.set_colour(*colour);
                self.trace(points);
                self.content.fill_nonzero();
            }
            Shape::Disc(centre, radius, colour) => {
                self.set_colour(*colour);
                self.disc(self.at(*centre), *radius as f32);
            }
            Shape::Text(text, at, align, size, colour) => {
                self.set_colour(colour.to_rgba());
                self.text(text, *at, *align, size / LINE_PER_EM);
            }
        }
    }

    fn disc(&mut self, [x, y]: [f32; 2], radius: f32) {
        // Four Bézier curves with handles of this length are nearest to a circle.
        let handle = 0.5523 * radius;
        self.content.move_to(x + radius, y);
        self.content.cubic_to(x + radius, y + handle, x + handle, y + radius, x, y + radius);
        self.content.cubic_to(x - handle, y + radius, x - radius, y + handle, x - radius, y);
        self.content.cubic_to(x - radius, y - handle, x - handle, y - radius, x, y - radius);
        self.content.cubic_to(x + handle, y - radius, x + radius, y - handle, x + radius, y);
        self.content.fill_nonzero();
    }

    /// In thousandths of an em.
    fn scaled(&self, length: impl Into<f32>) -> f32 {
        length.into() * 1000.0 / f32::from(self.face.units_per_em())
    }

    fn advance(&self, glyph: u16) -> f32 {
        self.scaled(self.face.glyph_hor_advance(GlyphId(glyph)).unwrap_or(0))
    }

    fn text(&mut self, text: &str, [x, y]: Point, align: Align, em: f64) {
        let mut codes = Vec::new();
        let mut width = 0.0;
        for character in text.chars() {
            let glyph = self.face.glyph_index(character).map_or(0, |glyph| glyph.0);
            width += em * f64::from(self.advance(glyph)) / 1000.0;
            let code = self.glyphs.remap(glyph);
            self.characters.entry(code).or_insert(character);
            codes.extend(code.to_be_bytes());
        }
        // From the middle of the lower-case letters down to their baseline.
        let drop = 0.3 * em;
        let (start, [cosine, sine]) = match align {
            Align::Left => ([x, y + drop], [1.0, 0.0]),
            Align::Centre => ([x - width / 2.0, y + drop], [1.0, 0.0]),
            Align::Right => ([x - width, y + drop], [1.0, 0.0]),
            Align::Upright => ([x + drop, y + width / 2.0], [0.0, 1.0]),
        };
        let [x, y] = self.at(start);
        self.content.begin_text().set_font(FONT, em as f32);
        self.content
            .set_text_matrix([cosine, sine, -sine, cosine, x, y])
            .show(Str(&codes))
            .end_text();
    }

    fn finish(self, size: Point, subset: &[u8]) -> Vec<u8> {
        let [catalog, pages, page, content, font] = [1, 2, 3, 4, 5].map(Ref::new);
        let [width, height] = size.map(|length| length as f32 * POINTS_PER_UNIT);
        let mut pdf = Pdf::new();
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);

        let mut writer = pdf.page(page);
        writer.parent(pages).media_box(Rect::new(0.0, 0.0, width, height)).contents(content);
        let mut resources = writer.resources();
        resources.fonts().pair(FONT, font);
        let mut states = resources.ext_g_states();
        for &opacity in &self.opacities {
            let alpha = f32::from(opacity) / 255.0;
            let mut state = states.insert(Name(opacity_name(opacity).as_bytes())).dict();
            state.pair(Name(b"ca"), alpha).pair(Name(b"CA"), alpha);
        }
        states.finish();
        resources.finish();
        writer.finish();

        self.embed_font(&mut pdf, font, subset);
        pdf.stream(content, &packed(&self.content.finish())).filter(Filter::FlateDecode);
        pdf.finish()
    }

    /// Takes the numbers from `font` on.
    fn embed_font(&self, pdf: &mut Pdf, font: Ref, subset: &[u8]) {
        let [glyphs, descriptor, file, to_unicode] =
            [1, 2, 3, 4].map(|after| Ref::new(font.get() + after));
        pdf.type0_font(font)
            .base_font(FONT_NAME)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(to_unicode);
        pdf.cid_font(glyphs)
            .subtype(CidFontType::Type2)
            .base_font(FONT_NAME)
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"))
            .widths()
            .consecutive(0, self.glyphs.remapped_gids().map(|glyph| self.advance(glyph)));
        let bounds = self.face.global_bounding_box();
        let [left, bottom, right, top] =
            [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(|own| self.scaled(own));
        pdf.font_descriptor(descriptor)
            .name(FONT_NAME)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(0.0)
            .ascent(self.scaled(self.face.ascender()))
            .descent(self.scaled(self.face.descender()))
            .cap_height(self.scaled(self.face.capital_height().unwrap_or(self.face.ascender())))
            .stem_v(95.0)
            .font_file2(file);
        pdf.stream(file, &packed(subset))
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), subset.len() as i32);
        let mut characters = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        for (&code, &character) in &self.characters {
            characters.pair(code, character);
        }
        pdf.cmap(to_unicode, &characters.finish());
    }
}
