//! Generates the C header into the build directory. A test compares it with the committed copy.

fn main() {
    println!("cargo::rerun-if-changed=src/capi");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml").expect("cbindgen.toml is valid"))
        .with_src("src/capi/mod.rs")
        .generate()
        .expect("the C API can be written as a header")
        .write_to_file(out.join("treewright.h"));
}
