//! The size of a PNG on paper, which neither a canvas nor resvg records.

/// The signature and the `IHDR` chunk.
const HEAD: usize = 33;

/// `sharpness` is its pixels for each of an SVG's, of which an inch has 96.
pub fn with_resolution(png: &[u8], sharpness: f32) -> Vec<u8> {
    const IN_METRES: u8 = 1;
    let density = ((96.0 * sharpness / 0.0254).round() as u32).to_be_bytes();
    let size = chunk(&[&b"pHYs"[..], &density, &density, &[IN_METRES]].concat());
    let (head, rest) = png.split_at(HEAD.min(png.len()));
    // Its maker's name lets a later export replace it unasked.
    [head, &size, &chunk(b"tEXtSoftware\0evotab"), rest].concat()
}

/// `body` is the chunk's type, followed by its data.
fn chunk(body: &[u8]) -> Vec<u8> {
    let [length, checksum] = [body.len() as u32 - 4, crc32fast::hash(body)].map(u32::to_be_bytes);
    [&length, body, &checksum].concat()
}
