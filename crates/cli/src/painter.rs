//! A chart's SVG as a PNG or a PDF, in one of the machine's fonts.

use super::reporting::{CliResult, Failure};
use evotab_studies::plot::png::with_resolution;
use krilla::geom::Size;
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::{tiny_skia, usvg};
use std::fmt::Display;

/// In order of preference.
const USUAL_FACES: [&str; 6] =
    ["Arial", "Helvetica", "Liberation Sans", "Segoe UI", "DejaVu Sans", "Noto Sans"];

pub(super) struct Painter(usvg::Options<'static>);

pub(super) fn cannot_draw(cause: impl Display) -> Failure {
    Failure::Failed(format!("Cannot draw the figure: {cause}."))
}

impl Painter {
    pub(super) fn new() -> Result<Self, &'static str> {
        let mut options = usvg::Options::default();
        let fonts = options.fontdb_mut();
        fonts.load_system_fonts();
        let installed: Vec<String> =
            fonts.faces().flat_map(|face| &face.families).map(|(name, _)| name.clone()).collect();
        let usual = USUAL_FACES.into_iter().find(|name| installed.iter().any(|it| it == name));
        let face = usual.or(installed.first().map(String::as_str));
        fonts.set_sans_serif_family(face.ok_or("no font is installed")?);
        Ok(Self(options))
    }

    fn read(&self, svg: &str) -> CliResult<usvg::Tree> {
        usvg::Tree::from_str(svg, &self.0).map_err(cannot_draw)
    }

    pub(super) fn png(&self, svg: &str, sharpness: f32) -> CliResult<Vec<u8>> {
        let tree = self.read(svg)?;
        let [width, height] =
            [tree.size().width(), tree.size().height()].map(|size| (size * sharpness) as u32);
        let mut picture =
            tiny_skia::Pixmap::new(width, height).ok_or_else(|| cannot_draw("it has no size"))?;
        let scale = tiny_skia::Transform::from_scale(sharpness, sharpness);
        resvg::render(&tree, scale, &mut picture.as_mut());
        Ok(with_resolution(&picture.encode_png().map_err(cannot_draw)?, sharpness))
    }

    /// One page of the figure's own size, with its font embedded.
    pub(super) fn pdf(&self, svg: &str) -> CliResult<Vec<u8>> {
        const POINTS_A_PIXEL: f32 = 72.0 / 96.0;
        let tree = self.read(svg)?;
        let [width, height] =
            [tree.size().width(), tree.size().height()].map(|size| size * POINTS_A_PIXEL);
        let size = Size::from_wh(width, height).ok_or_else(|| cannot_draw("it has no size"))?;
        let mut document = krilla::Document::new();
        document.set_metadata(Metadata::new().creator("evotab".to_owned()));
        let mut page = document.start_page_with(PageSettings::new(size));
        let mut surface = page.surface();
        surface.draw_svg(&tree, size, SvgSettings::default());
        surface.finish();
        page.finish();
        document.finish().map_err(|error| cannot_draw(format_args!("{error:?}")))
    }
}
