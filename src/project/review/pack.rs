//! Many files' contents in one file that only grows, found by their hash.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::{fault, os};

/// Flushing this often keeps any one flush short, and with it the wait for a stop.
const FLUSH_EVERY_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hash(u64, u64);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        let hash = xxh3_128(bytes);
        Self((hash >> 64) as u64, hash as u64)
    }
}

/// Where each content lies. It is stored apart, after the pack is flushed, so it never names bytes that are not there.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Table {
    spans: HashMap<Hash, (u64, u32)>,
    end: u64,
}

pub struct Pack {
    file: File,
    table: Table,
    flushed: u64,
    max_bytes: u64,
}

impl Pack {
    pub fn create(path: &Path, max_bytes: u64) -> io::Result<Self> {
        fault::point()?;
        let file = os::private_file().create(true).truncate(true).open(path)?;
        Ok(Self { file, table: Table::default(), flushed: 0, max_bytes })
    }

    /// Opens a pack to add to it, and drops whatever a killed writer left after the table's end.
    pub fn resume(path: &Path, table: Table, max_bytes: u64) -> io::Result<Self> {
        let file = os::private_file().open(path)?;
        if file.metadata()?.len() < table.end {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        file.set_len(table.end)?;
        Ok(Self { file, flushed: table.end, table, max_bytes })
    }

    pub fn open_to_read(path: &Path, table: Table) -> io::Result<Self> {
        Ok(Self { file: File::open(path)?, flushed: table.end, table, max_bytes: 0 })
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn size(&self) -> u64 {
        self.table.end
    }

    pub fn size_of(&self, hashes: &HashSet<Hash>) -> u64 {
        hashes.iter().filter_map(|hash| self.table.spans.get(hash)).map(|&(_, length)| u64::from(length)).sum()
    }

    pub fn has(&self, hash: Hash) -> bool {
        self.table.spans.contains_key(&hash)
    }

    pub fn has_room_for(&self, bytes: u64) -> bool {
        self.table.end.saturating_add(bytes) <= self.max_bytes
    }

    /// Fails with `QuotaExceeded` when the pack is at its limit.
    pub fn put(&mut self, hash: Hash, bytes: &[u8]) -> io::Result<()> {
        if self.has(hash) {
            return Ok(());
        }
        let length = u32::try_from(bytes.len()).ok().filter(|&length| self.has_room_for(length.into()));
        let length = length.ok_or_else(|| io::Error::new(ErrorKind::QuotaExceeded, "the store is at its limit"))?;
        fault::point()?;
        self.file.seek(SeekFrom::Start(self.table.end))?;
        self.file.write_all(bytes)?;
        self.table.spans.insert(hash, (self.table.end, length));
        self.table.end += u64::from(length);
        if self.table.end - self.flushed >= FLUSH_EVERY_BYTES { self.flush() } else { Ok(()) }
    }

    /// The content, checked against its hash.
    pub fn get(&self, hash: Hash) -> io::Result<Vec<u8>> {
        let &(start, length) = self.table.spans.get(&hash).ok_or(ErrorKind::NotFound)?;
        let mut bytes = Vec::with_capacity(length as usize);
        (&self.file).seek(SeekFrom::Start(start))?;
        (&self.file).take(length.into()).read_to_end(&mut bytes)?;
        if Hash::of(&bytes) == hash { Ok(bytes) } else { Err(io::Error::other("its stored copy is damaged")) }
    }

    pub fn forget(&mut self, hash: Hash) {
        self.table.spans.remove(&hash);
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if self.flushed != self.table.end {
            fault::point()?;
            self.file.sync_data()?;
            self.flushed = self.table.end;
        }
        Ok(())
    }
}
