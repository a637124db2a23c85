/// What happened to a file.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
}

/// Whether a change can be taken back, or why not.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undoable {
    Yes,
    /// Binary assets are not copied.
    BinaryAsset,
    /// The file is over the size that is kept.
    TooLarge,
    /// Its earlier content could not be read or stored.
    NotKept,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    /// Relative to the project, with forward slashes.
    pub path: String,
    pub kind: ChangeKind,
    pub added: u32,
    pub removed: u32,
    pub undoability: Undoable,
}

/// What one turn, or one undo, changed on disk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChangeSet {
    /// Unique in this project's store, also after a restart. 0 when nothing changed or nothing was stored.
    pub number: u64,
    /// The start of the turn's prompt, or what an undo took back.
    pub label: String,
    pub unix_seconds: i64,
    /// For an undo, the set that it took back; otherwise 0.
    pub undoes: u64,
    pub files: Vec<FileChange>,
}
