//! Reading and writing the project's files without ever leaving one half written.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::Project;

/// A temporary file this old, which nobody has locked, was left by a writer that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(10);

/// A locked file. Closing it would not unlock it while a child that the host has just forked shares the descriptor.
pub struct UnlockOnDrop(pub File);

impl Drop for UnlockOnDrop {
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

/// Whether the error only says that there is no such file.
pub fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// UTF-8, or UTF-16 when a byte order mark says so.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Reads a regular file of at most `limit` bytes. A pipe or a device is refused, since reading it could block.
pub fn read_bounded(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limit {
        return Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {} KiB", limit / 1024)));
    }
    fs::read(path)
}

/// Where `path` (relative to the project, or absolute) really is, unless a link or `..` leads out of the project.
///
/// The file and its folders need not exist. Links that stay inside are resolved, so the result can be replaced safely.
pub fn inside(project: &Project, path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let (root, path) = (project.root(), path.as_ref());
    let mut resolved = root.to_owned();
    for component in dunce::simplified(path.strip_prefix(root).unwrap_or(path)).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            Component::Prefix(_) | Component::RootDir => resolved.push(component),
            Component::Normal(name) => {
                resolved.push(name);
                if resolved.is_symlink() {
                    resolved = dunce::canonicalize(&resolved).map_err(|_| {
                        io::Error::other(format!("{} is a link that leads nowhere", resolved.display()))
                    })?;
                }
            }
        }
    }
    if !resolved.starts_with(root) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the path leads out of the project"));
    }
    Ok(resolved)
}

/// Replaces or creates the file in one step: whatever happens, it holds either the old bytes or the new ones.
///
/// Missing folders are created. An existing file keeps its mode, and a read-only one (as Perforce leaves files that are
/// not checked out) is refused. A link at `path` is itself replaced; pass the path through [`inside`] first.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or_else(|| io::Error::other("it is not a file's path"))?;
    let permissions = match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
        Ok(metadata) if metadata.permissions().readonly() => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        Ok(metadata) => Some(metadata.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder)?;
            None
        }
        Err(error) => return Err(error),
    };
    let (temporary, file) = create_temporary(folder)?;
    let result = fill(file, permissions, bytes).and_then(|()| fs::rename(&temporary, path));
    if result.is_err() {
        _ = fs::remove_file(&temporary);
    }
    result
}

fn fill(mut file: File, permissions: Option<fs::Permissions>, bytes: &[u8]) -> io::Result<()> {
    // The lock only marks the file as in use, so a file system without locks is no obstacle.
    _ = file.try_lock();
    if let Some(permissions) = permissions
        && permissions != file.metadata()?.permissions()
    {
        file.set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.sync_data()
}

/// Temporary files take numbered slots, so that leftovers are found without listing a folder of any size.
fn create_temporary(folder: &Path) -> io::Result<(PathBuf, File)> {
    let mut slot = 0u32;
    loop {
        let path = folder.join(format!(".unreal-acp-{slot}.tmp"));
        match File::create_new(&path) {
            Ok(file) => return Ok((path, file)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => remove_if_abandoned(&path),
            // Windows answers so for a name whose file is being renamed or deleted.
            Err(error) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied && slot < 8 => {}
            Err(error) => return Err(error),
        }
        slot += 1;
    }
}

fn remove_if_abandoned(path: &Path) {
    let is_old = fs::symlink_metadata(path).is_ok_and(|metadata| {
        metadata.is_file()
            && metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER))
    });
    if is_old && File::open(path).is_ok_and(|file| !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))) {
        _ = fs::remove_file(path);
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;
    use crate::project::testing::Fixture;

    #[test]
    fn a_read_only_file_is_refused() {
        let fixture = Fixture::new();
        fixture.write("Source/A.cpp", "old");
        fixture.set_read_only("Source/A.cpp", true);
        assert_eq!(write_atomic(&fixture.path("Source/A.cpp"), b"new").unwrap_err().to_string(), "it is read-only");
        assert_eq!((fixture.read("Source/A.cpp"), fixture.list("Source").len()), ("old".to_owned(), 1));
    }

    #[test]
    fn only_abandoned_temporary_files_are_removed() {
        let fixture = Fixture::new();
        let names = [0, 1, 2].map(|slot| format!(".unreal-acp-{slot}.tmp"));
        names.iter().for_each(|name| fixture.write(format!("Source/{name}"), "half"));
        let age = |name: &str| {
            let file = File::options().write(true).open(fixture.path("Source").join(name)).unwrap();
            file.set_modified(SystemTime::now() - 2 * ABANDONED_AFTER).unwrap();
            file
        };
        drop(age(&names[0]));
        let slow_writer = age(&names[1]);
        slow_writer.lock().unwrap();
        write_atomic(&fixture.path("Source/A.cpp"), b"new").unwrap();
        assert_eq!(fixture.list("Source"), [&names[1], &names[2], "A.cpp"]);
    }

    #[test]
    fn paths_stay_inside() {
        let fixture = Fixture::new();
        let found = |path: &str| inside(&fixture.project, path).ok();
        assert_eq!(found("New/./Folder/../A.cpp"), Some(fixture.path("New/A.cpp")));
        assert_eq!(inside(&fixture.project, fixture.path("A.cpp")).unwrap(), fixture.path("A.cpp"));
        assert_eq!(found("../My Game 2/A.cpp"), None);
        assert!(inside(&fixture.project, fixture.outside("other")).is_err());
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_only_inside() {
        use std::os::unix::fs::symlink;
        let fixture = Fixture::new();
        fixture.write("Source/A.cpp", "");
        symlink("Source", fixture.path("In")).unwrap();
        symlink(fixture.outside("other"), fixture.path("Out")).unwrap();
        symlink(fixture.outside("other").join("missing"), fixture.path("Dangling")).unwrap();
        assert_eq!(inside(&fixture.project, "In/A.cpp").unwrap(), fixture.path("Source/A.cpp"));
        for path in ["Out/A.cpp", "Dangling", "Missing/../Out/A.cpp", "Out/../A.cpp"] {
            assert!(inside(&fixture.project, path).is_err(), "{path}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn modes_are_kept_and_new_files_get_the_usual_one() {
        use std::os::unix::fs::PermissionsExt;
        let fixture = Fixture::new();
        let mode = |name: &str| fs::metadata(fixture.path(name)).unwrap().permissions().mode() & 0o777;
        fixture.write("usual", "");
        fixture.write("build.sh", "old");
        fs::set_permissions(fixture.path("build.sh"), fs::Permissions::from_mode(0o750)).unwrap();
        for name in ["build.sh", "new"] {
            write_atomic(&fixture.path(name), b"new").unwrap();
        }
        assert_eq!((mode("build.sh"), mode("new")), (0o750, mode("usual")));
    }
}
