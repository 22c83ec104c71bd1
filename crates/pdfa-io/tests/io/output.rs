//! Outputs are written whole or not at all.

use std::fs::read_to_string;
use std::io::Write;

use pdfa_io::OutputFile;

use crate::Folder;

#[test]
fn nothing_changes_before_the_commit() {
    let folder = Folder::new();
    let path = folder.write("x", "old");
    for commits in [false, true] {
        let mut output = OutputFile::create(&path).unwrap();
        assert_eq!(folder.names(), ["x"]);
        output.write_all(b"new").and_then(|()| output.flush()).unwrap();
        assert_eq!(read_to_string(&path).unwrap(), "old");
        if commits {
            output.commit().unwrap()
        } else {
            drop(output)
        }
        assert_eq!(read_to_string(&path).unwrap(), if commits { "new" } else { "old" });
        assert_eq!(folder.names(), ["x"]);
    }
}

#[test]
fn an_unwritable_path_or_an_input_is_refused_at_once() {
    let folder = Folder::new();
    let input = folder.write("x", "old");
    for path in [
        folder.path("gone/x"),
        folder.path(""),
        folder.path("x/y"),
        folder.path("new/"),
        folder.path("./x"),
    ] {
        let error = OutputFile::create_apart_from(&path, [&input]).err().unwrap();
        assert_eq!(error.path(), Some(&*path));
    }
}

#[cfg(unix)]
#[test]
fn links_permissions_and_devices_are_kept() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    let folder = Folder::new();
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    std::fs::set_permissions(folder.write("private", "old"), PermissionsExt::from_mode(0o640))
        .unwrap();
    for target in ["private", "absent"] {
        let link = folder.path(&format!("to-{target}"));
        symlink(target, &link).unwrap();
        let mut output = OutputFile::create(&link).unwrap();
        output.write_all(b"new").unwrap();
        output.commit().unwrap();
        assert!(link.is_symlink() && read_to_string(folder.path(target)).unwrap() == "new");
    }
    folder.write("ordinary", "");
    assert_eq!((mode("private"), mode("absent")), (0o640, mode("ordinary")));

    OutputFile::create("/dev/null").unwrap().commit().unwrap();
    assert!(std::fs::metadata("/dev/null").unwrap().file_type().is_char_device());
}
