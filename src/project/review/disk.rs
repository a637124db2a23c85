//! The project as folder listings show it. A name counts only in its exact spelling, also where the file system would
//! find it in another letter case, and nothing is reached through a link.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::Path;

use super::os::{self, Kind, Stamp};
use super::walk::{Tree, folders_of};

/// By name. The stamp is missing where it cannot be read.
type Listing = HashMap<OsString, (Kind, Option<Stamp>)>;

/// Each folder is listed once.
pub struct Disk<'a> {
    pub tree: &'a Tree,
    listings: HashMap<OsString, Listing>,
}

impl<'a> Disk<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, listings: HashMap::new() }
    }

    pub fn listing(&mut self, folder: &OsStr) -> io::Result<&Listing> {
        if !self.listings.contains_key(folder) {
            let items = os::list(&self.tree.root.join(folder))?;
            let listing = items.iter().map(|item| (item.name.clone(), (item.kind, item.stamp().ok()))).collect();
            self.listings.insert(folder.to_owned(), listing);
        }
        Ok(&self.listings[folder])
    }

    pub fn find(&mut self, path: &OsStr) -> io::Result<Option<(Kind, Stamp)>> {
        let (Some(folder), Some(name)) = (folders_of(path).next(), Path::new(path).file_name()) else {
            return Ok(None);
        };
        if !self.is_folder(folder)? {
            return Ok(None);
        }
        match self.listing(folder)?.get(name) {
            Some(&(kind, stamp)) => Ok(Some((kind, stamp.ok_or(ErrorKind::PermissionDenied)?))),
            None => Ok(None),
        }
    }

    pub fn is_folder(&mut self, path: &OsStr) -> io::Result<bool> {
        Ok(path.is_empty() || self.listings.contains_key(path) || matches!(self.find(path)?, Some((Kind::Folder, _))))
    }
}
