//! NumPy's own files: an array in `.npy`, and several by name in `.npz`.

use crate::heap::{KINDS, Kind, MOST_DATA};
use base64::Engine;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use rawzip::{CompressionMethod, ZipArchive};
use ruff_python_ast::Expr;

const DAMAGED: &str = "is damaged, or was not written by numpy.save";

pub struct Saved {
    /// It is empty in a `.npy` file.
    pub name: String,
    pub shape: Vec<usize>,
    /// Whether the first axis changes fastest.
    pub is_fortran: bool,
    pub kind: Kind,
    pub numbers: Vec<f64>,
}

/// The header is a Python dictionary. This gives its `descr`, `fortran_order` and `shape`.
fn header(text: &str) -> Option<(String, bool, Vec<usize>)> {
    let parsed = crate::syntax::parsed(text.trim()).ok()?;
    let entries = &parsed.syntax().body.first()?.as_expr_stmt()?.value.as_dict_expr()?.items;
    let text_of = |it: &Expr| Some(it.as_string_literal_expr()?.value.to_string());
    let entry = |key: &str| {
        let found =
            entries.iter().find(|it| it.key.as_ref().and_then(text_of).as_deref() == Some(key));
        found.map(|it| &it.value)
    };
    let size = |it: &Expr| it.as_number_literal_expr()?.value.as_int()?.as_usize();
    let shape = entry("shape")?.as_tuple_expr()?.iter().map(size).collect::<Option<_>>()?;
    let is_fortran = entry("fortran_order")?.as_boolean_literal_expr()?.value;
    Some((text_of(entry("descr")?).unwrap_or_default(), is_fortran, shape))
}

fn number(bytes: &[u8], kind: Kind, is_big_endian: bool) -> f64 {
    let append = |all: u64, byte: &u8| all << 8 | u64::from(*byte);
    let bits =
        if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
    let spare = 64 - 8 * bytes.len();
    match kind {
        Kind::Float => f64::from_bits(bits),
        Kind::Single => f32::from_bits(bits as u32).into(),
        Kind::Int | Kind::Narrow { is_signed: true, .. } => {
            ((bits << spare) as i64 >> spare) as f64
        }
        Kind::Bool => u8::from(bits != 0).into(),
        _ => bits as f64,
    }
}

fn array(name: &str, bytes: &[u8]) -> Result<Saved, String> {
    let (length, rest) = match bytes.strip_prefix(b"\x93NUMPY") {
        Some(&[1, _, low, high, ref rest @ ..] | &[2 | 3, _, low, high, 0, 0, ref rest @ ..]) => {
            (u16::from_le_bytes([low, high]), rest)
        }
        _ => return Err(DAMAGED.into()),
    };
    let (text, data) = rest.split_at_checked(length.into()).ok_or(DAMAGED)?;
    let (dtype, is_fortran, shape) = header(&String::from_utf8_lossy(text)).ok_or(DAMAGED)?;
    let size: usize = dtype.get(2..).and_then(|it| it.parse::<u8>().ok()).unwrap_or(0).into();
    let dtype_name = match (dtype.get(1..2), size) {
        (Some("b"), 1) => "bool".to_owned(),
        (Some("f"), _) => format!("float{}", 8 * size),
        (Some("i"), _) => format!("int{}", 8 * size),
        (Some("u"), _) => format!("uint{}", 8 * size),
        _ => String::new(),
    };
    let Some(&(_, kind)) = KINDS.iter().find(|it| it.0 == dtype_name) else {
        return Err(
            "holds objects, texts, records or float16. Save a plain array of numbers".into()
        );
    };
    let count = shape.iter().try_fold(1_usize, |all, &it| all.checked_mul(it.max(1)));
    if count.is_none_or(|it| it > MOST_DATA) || shape.len() > 8 {
        return Err("holds over 10,000,000 numbers, or has over 8 axes".into());
    }
    let data = data.get(..size * shape.iter().product::<usize>()).ok_or("is cut short")?;
    let numbers: Vec<f64> =
        data.chunks(size).map(|it| number(it, kind, dtype.starts_with('>'))).collect();
    if !kind.is_real() && numbers.iter().any(|it| it.abs() > 9e15) {
        return Err("holds whole numbers that are too large to be held exactly".into());
    }
    Ok(Saved { name: name.to_owned(), shape, is_fortran, kind, numbers })
}

/// The text is the file in base 64. An error follows the file's name in a sentence.
pub fn read(text: &str) -> Result<Vec<Saved>, String> {
    let bytes = base64::prelude::BASE64_STANDARD.decode(text.trim()).map_err(|_| DAMAGED)?;
    if bytes.is_empty() {
        return Err("is empty".into());
    }
    if !bytes.starts_with(b"PK") {
        return Ok(vec![array("", &bytes)?]);
    }
    let archive = ZipArchive::from_slice(&bytes).map_err(|_| DAMAGED)?;
    let (mut entries, mut arrays, mut left) = (archive.entries(), Vec::new(), MOST_DATA);
    while let Some(entry) = entries.next_entry().map_err(|_| DAMAGED)? {
        let name =
            String::from_utf8_lossy(entry.file_path().as_ref()).trim_end_matches(".npy").to_owned();
        let packed = archive.get_entry(entry.wayfinder()).map_err(|_| DAMAGED)?.data();
        let bytes = match entry.compression_method() {
            CompressionMethod::STORE => packed.to_vec(),
            _ => decompress_to_vec_with_limit(packed, 8 * left + 1024).map_err(|_| DAMAGED)?,
        };
        let own = array(&name, &bytes)?;
        let size = own.numbers.len().max(bytes.len() / 8).max(1000);
        left = left.checked_sub(size).ok_or("holds over 10,000,000 numbers")?;
        arrays.push(own);
    }
    Ok(arrays)
}
