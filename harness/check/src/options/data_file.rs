//! The `@FILE` of an argument: raw bytes, or a NumPy array.

#[cfg(feature = "numpy")]
mod numpy;

use std::io::Read;
use std::path::Path;

use super::number::ItemType;

/// The largest file.
const MAX_FILE_BYTES: u64 = 1 << 30;
const NPY_MAGIC: &[u8] = b"\x93NUMPY";

/// A format that holds more than its data: what it is, its first bytes where they are telling, and its extensions.
type Container = (&'static str, Option<&'static [u8]>, &'static [&'static str]);

const CONTAINERS: [Container; 8] = [
    ("a zip archive, as .npz and .pt files are", Some(b"PK\x03\x04"), &["npz", "pt", "pth", "zip"]),
    ("an HDF5 file", Some(b"\x89HDF\r\n\x1a\n"), &["h5", "hdf5"]),
    ("a MATLAB file", Some(b"MATLAB 5.0"), &["mat"]),
    ("a file of named tensors", None, &["safetensors", "gguf"]),
    ("a pickle", None, &["pkl", "pickle"]),
    ("compressed", None, &["gz", "bz2", "xz", "zst"]),
    ("a table in text", None, &["csv", "tsv"]),
    ("no NumPy array, although it is named as one", None, &["npy"]),
];

/// A file's data in little-endian order, with their type if the file states one.
pub(super) fn read(path: &str) -> Result<(Vec<u8>, Option<ItemType>), String> {
    let bytes = contents(path)?;
    if bytes.starts_with(NPY_MAGIC) {
        #[cfg(feature = "numpy")]
        return numpy::array(bytes).map_err(|why| format!("{path}: {why}"));
        #[cfg(not(feature = "numpy"))]
        return Err(format!("{path} is a NumPy array, and wavediff-check is built without its `numpy` feature"));
    }
    let extension = Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut containers = CONTAINERS.iter();
    match containers
        .find(|(_, magic, names)| magic.is_some_and(|it| bytes.starts_with(it)) || names.contains(&&*extension))
    {
        Some((what, ..)) => Err(format!("{path} is {what}; give one array as `numpy.save` or `tofile` writes it")),
        None => Ok((bytes, None)),
    }
}

fn contents(path: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| match file.metadata()?.len() {
        length if length > MAX_FILE_BYTES => Ok(length),
        _ => file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map(|length| length as u64),
    });
    match read.map_err(|error| format!("cannot read {path}: {error}"))? {
        1..=MAX_FILE_BYTES => Ok(bytes),
        _ => Err(format!("{path} must hold from 1 to {MAX_FILE_BYTES} bytes")),
    }
}
