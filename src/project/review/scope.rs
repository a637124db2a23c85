//! Which files count. The answer depends on the path alone, so a file never enters or leaves the scope unchanged.

use std::ffi::OsStr;

/// The kind of folder that a name is found in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    /// The project's own folder.
    Root,
    /// `Plugins`, `Tools` and any other folder that can hold build output or a `Content` folder.
    Open,
    /// Inside `Source` and the like, where `Saved` or `Content` is just a name.
    Code,
    /// A `Content` folder itself: assets, but for its script folders.
    Content,
    Assets,
}

/// How a file is watched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Looked at around each turn, and copied.
    Source,
    /// Only listed, by the asset watch.
    Asset,
}

#[rustfmt::skip]
const NEVER: &[&str] = &[
    ".git", ".svn", ".hg", ".jj", ".plastic", ".p4root", ".diversion",
    ".vs", ".idea", ".cache", ".venv", ".mypy_cache", ".pytest_cache", ".ruff_cache", "__pycache__", "node_modules",
];
const GENERATED: &[&str] = &["Binaries", "Intermediate", "Saved", "DerivedDataCache"];
const CODE: &[&str] = &["Source", "Shaders", "Config", "Docs", "Documentation"];
const CONTENT_CODE: &[&str] = &["Python", "Script", "Scripts", "Lua", "JavaScript"];
const RAW_ASSETS: &[&str] = &["SourceArt", "ArtSource", "RawContent", "RawAssets", "ContentSource", "SourceAssets"];

fn is_one_of(name: &OsStr, names: &[&str]) -> bool {
    names.iter().any(|known| name.eq_ignore_ascii_case(known))
}

impl Zone {
    /// The zone inside the folder `name`, unless it is skipped.
    pub fn enter(self, name: &OsStr) -> Option<Self> {
        match self {
            _ if is_one_of(name, NEVER) => None,
            Self::Root if name.eq_ignore_ascii_case(".opencode") => None,
            Self::Root | Self::Open if is_one_of(name, GENERATED) => None,
            Self::Root | Self::Open if is_one_of(name, CODE) => Some(Self::Code),
            Self::Root | Self::Open if name.eq_ignore_ascii_case("Content") => Some(Self::Content),
            Self::Root | Self::Open if is_one_of(name, RAW_ASSETS) => Some(Self::Assets),
            Self::Root | Self::Open => Some(Self::Open),
            Self::Content if is_one_of(name, CONTENT_CODE) => Some(Self::Code),
            Self::Content | Self::Assets => Some(Self::Assets),
            Self::Code => Some(Self::Code),
        }
    }

    /// How the file `name` is watched, unless it is skipped.
    pub fn classify(self, name: &OsStr) -> Option<Class> {
        let bytes = name.as_encoded_bytes();
        let is_our_temporary = bytes.starts_with(b".unreal-acp-") && bytes.ends_with(b".tmp");
        if is_our_temporary || is_one_of(name, &[".git", ".DS_Store", "Thumbs.db"]) {
            return None;
        }
        Some(if matches!(self, Self::Content | Self::Assets) || is_binary(name) { Class::Asset } else { Class::Source })
    }
}

/// Whether the extension is that of an asset, a media file, an archive or compiled code.
pub fn is_binary(name: &OsStr) -> bool {
    #[rustfmt::skip]
    const EXTENSIONS: &[&str] = &[
        "uasset", "umap", "uexp", "ubulk", "uptnl", "upk", "udk", "ufont", "pak", "ucas", "utoc", "ushaderbytecode",
        "locres", "locmeta",
        "png", "jpg", "jpeg", "tga", "bmp", "gif", "tif", "tiff", "exr", "hdr", "dds", "psd", "ico", "icns", "webp",
        "fbx", "obj", "glb", "abc", "usdc", "usdz", "blend", "max", "mb", "ztl", "spp", "sbsar", "vdb",
        "wav", "ogg", "mp3", "flac", "aif", "aiff", "wem", "bnk", "bank", "mp4", "mov", "avi", "webm", "bk2",
        "ttf", "otf", "pdf",
        "zip", "7z", "rar", "gz", "tar", "jar", "aar", "apk",
        "exe", "dll", "so", "dylib", "lib", "a", "o", "pdb", "pch", "pyc", "pyd", "onnx",
    ];
    let bytes = name.as_encoded_bytes();
    memchr::memrchr(b'.', bytes)
        .is_some_and(|dot| EXTENSIONS.iter().any(|known| bytes[dot + 1..].eq_ignore_ascii_case(known.as_bytes())))
}
