//! The library's example writes what the binary does. It is alone here because it changes folder.

use std::fs;
use std::path::Path;

#[path = "../../pdfa-api/examples/alarms.rs"]
mod alarms;

#[test]
fn the_example_writes_the_same_files_as_the_binary() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
    let [by_library, by_binary] = [(); 2].map(|()| {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("fixtures")).unwrap();
        for name in ["orders.csv", "orders-open.csv"] {
            fs::copy(fixtures.join(name), folder.path().join("fixtures").join(name)).unwrap();
        }
        folder
    });
    std::env::set_current_dir(&by_library).unwrap();
    alarms::main().unwrap();
    for line in [
        "learn fixtures/orders.csv --goal detect -o orders.json",
        "report orders.json fixtures/orders-open.csv -o orders.html",
    ] {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_pdfa"));
        command.args(line.split(' ')).current_dir(&by_binary).assert().success();
    }
    for name in ["orders.json", "orders.html"] {
        let read = |folder: &tempfile::TempDir| fs::read(folder.path().join(name)).unwrap();
        assert!(read(&by_library) == read(&by_binary), "{name}");
    }
}
