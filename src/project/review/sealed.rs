//! The store's small files: a format version, a checksum, then one value.

use std::path::Path;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::fault;
use crate::project::files::write_atomic;

/// Raise the number whenever a stored type changes.
const FORMAT: &[u8] = b"unreal-acp review 1\n";

pub fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    fault::point()?;
    let body = postcard::to_allocvec(value).map_err(io::Error::other)?;
    write_atomic(path, &[FORMAT, &xxh3_64(&body).to_le_bytes(), &body].concat())
}

/// `None` when the file is missing, damaged or in another format.
pub fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (checksum, body) = bytes.strip_prefix(FORMAT)?.split_first_chunk()?;
    (u64::from_le_bytes(*checksum) == xxh3_64(body)).then(|| postcard::from_bytes(body).ok())?
}
