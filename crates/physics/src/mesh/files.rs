//! The files of meshes and height fields, in the formats that MuJoCo reads.

use super::{Digest, Elevations};
use std::io::Cursor;

pub const ENDINGS: [&str; 3] = ["stl", "obj", "png"];
const MOST_PIXELS: usize = 1 << 21;

fn of_stl(bytes: &[u8]) -> Result<Digest, String> {
    // Many binary files start with "solid" as a text does, so only their length tells them apart.
    let count = bytes.get(80..).and_then(|it| it.first_chunk()).map(|it| u32::from_le_bytes(*it));
    let mut bytes = bytes.to_vec();
    if count.is_some_and(|it| 84 + 50 * u64::from(it) == bytes.len() as u64) {
        bytes[..80].fill(0);
    }
    let mesh = stl_io::read_stl(&mut Cursor::new(bytes))
        .map_err(|why| format!("is no STL file: {why}"))?;
    let triangles: Vec<_> = mesh.faces.iter().map(|it| it.vertices).collect();
    Digest::of(mesh.vertices.iter().map(|it| it.0.map(f64::from)).collect(), &triangles)
}

fn of_obj(bytes: &[u8]) -> Result<Digest, String> {
    // Normals and textures are of no use here, and `tobj` may panic at a bad index into them.
    let is_needed = |line: &&str| !matches!(line.split_whitespace().next(), Some("vn" | "vt"));
    let text: String =
        String::from_utf8_lossy(bytes).split_inclusive('\n').filter(is_needed).collect();
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let no_materials = |_: &_| Ok(Default::default());
    let parts = tobj::load_obj_buf(&mut text.as_bytes(), &options, no_materials)
        .map_err(|why| format!("is no OBJ file: {why}"))?
        .0;
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in parts {
        triangles.extend(
            mesh.indices
                .as_chunks::<3>()
                .0
                .iter()
                .map(|it| it.map(|at| at as usize + points.len())),
        );
        points.extend(mesh.positions.as_chunks::<3>().0.iter().map(|it| it.map(f64::from)));
    }
    Digest::of(points, &triangles)
}

/// As in MuJoCo, a height is the first channel of its pixel, in 8 bits.
fn of_png(bytes: &[u8]) -> Result<Elevations, String> {
    let failed = |why| format!("is no PNG file: {why}");
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(failed)?;
    let size = reader.output_buffer_size().filter(|it| *it <= 4 * MOST_PIXELS);
    let mut pixels =
        vec![0; size.ok_or(format!("has over {MOST_PIXELS} pixels, which is the limit"))?];
    let frame = reader.next_frame(&mut pixels).map_err(failed)?;
    let heights: Vec<f32> =
        pixels.iter().step_by(frame.color_type.samples()).map(|&it| it.into()).collect();
    Elevations::from_top(frame.width as usize, &heights)
}

/// The text that stands for such a file in a project. The error is a sentence.
pub fn digested(path: &str, bytes: &[u8]) -> Result<String, String> {
    let text = match &*path.rsplit('.').next().unwrap_or_default().to_lowercase() {
        "stl" => of_stl(bytes).map(|it| it.written()),
        "obj" => of_obj(bytes).map(|it| it.written()),
        "png" => of_png(bytes).map(|it| it.written()),
        _ => Err("is not an STL, an OBJ or a PNG file".into()),
    };
    text.map_err(|why| format!("{path} {why}."))
}
