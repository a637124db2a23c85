/// What a Markdown block is. Code and tables come a line or a row at a time, so that a block stays small.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BlockKind {
    #[default]
    Paragraph,
    Heading,
    ListItem,
    CodeLine,
    TableHeader,
    TableRow,
    Rule,
}

/// Bits of a span's style.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Bold = 1,
    Italic = 2,
    Code = 4,
    Strikethrough = 8,
}

/// Where a span leads. Any other kind of link is plain text.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LinkKind {
    #[default]
    None,
    /// An http or https address.
    Web,
    /// An object path such as /Game/Maps/Main.
    Asset,
    /// A source or config file, absolute or relative to the project.
    Source,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub kind: BlockKind,
    /// 1 to 6 for a heading.
    pub level: u32,
    /// How many lists it is inside.
    pub list_depth: u32,
    pub quote_depth: u32,
    /// It belongs with the block before: the next line of the same code, the next row of the same table, or more of a
    /// paragraph or item that was split to keep blocks small.
    pub continues: bool,
    /// It goes on in the very line where the block before stopped.
    pub same_line: bool,
    /// A list item's marker (`•`, `3.`, `[ ]`, `[x]`), or the language on the first line of code.
    pub label: String,
    /// What to show, without markup. Running text may hold line breaks. A row's cells have nothing between them.
    pub text: String,
    /// In order, covering all of `text`. Empty when the whole text is plain.
    pub spans: Vec<Span>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// Byte range in the block's text.
    pub start: u32,
    pub len: u32,
    /// [`Style`] bits.
    pub style: u32,
    /// The cell's index in a table row. An empty cell has one empty span.
    pub column: u32,
    pub link: LinkKind,
    pub target: String,
    /// For a source link, counted from 1; 0 for none.
    pub line: u32,
}

/// A row's blocks from index `first` on are replaced by `blocks`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlockChange {
    pub first: u32,
    pub blocks: Vec<Block>,
}
