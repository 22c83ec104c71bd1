//! Hands the pages that hold Rust to rustdoc, so that `cargo test` compiles their snippets.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*

        #[cfg(test)]
        const PAGES: &[&str] = &[$($path),*];
    };
}

pages! {
    learning: "docs/learning.md",
    readme: "README.md",
    rust: "docs/rust.md",
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    fn root() -> &'static Path {
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
    }

    #[test]
    fn every_page_with_rust_is_listed() {
        let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
        for path in docs.chain([root().join("README.md")]) {
            let has_rust = fs::read_to_string(&path).is_ok_and(|text| text.contains("```rust"));
            let is_listed = super::PAGES.iter().any(|page| path == root().join(page));
            assert!(is_listed || !has_rust, "list {} in xtask/src/lib.rs", path.display());
        }
    }

    #[test]
    fn the_first_snippet_is_the_example_that_is_run() {
        let read = |path| fs::read_to_string(root().join(path)).unwrap();
        let example = read("crates/pdfa-api/examples/alarms.rs").replace("pub(crate) ", "");
        assert!(read("docs/rust.md").contains(example.split_once("\n\n").unwrap().1));
    }
}
