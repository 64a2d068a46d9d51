//! Generates the C header into the build directory, and gives the shared library its soname.

use std::env;
use std::path::{Path, PathBuf};

/// Rises only when a released declaration changes or goes. The Makefile reads this line.
const ABI: &str = "0";

fn main() {
    println!("cargo::rerun-if-changed=src/capi");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    println!("cargo::rustc-env=TREEWRIGHT_ABI={ABI}");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml").expect("cbindgen.toml is valid"))
        .with_src("src/capi/mod.rs")
        .generate()
        .expect("the C API can be written as a header")
        .write_to_file(out.join("treewright.h"));

    match env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "macos" => {
            name_library(&out, "-install_name,@rpath/", &format!("libtreewright.{ABI}.dylib"), "libtreewright.dylib")
        }
        "linux" | "freebsd" => name_library(&out, "-soname,", &format!("libtreewright.so.{ABI}"), "libtreewright.so"),
        _ => {}
    }
}

/// Programs will ask for the library by `name`, so the build directory gets a link of that name too.
fn name_library(out: &Path, flag: &str, name: &str, file: &str) {
    println!("cargo::rustc-cdylib-link-arg=-Wl,{flag}{name}");
    #[cfg(unix)]
    for folder in ["../../..", "../../../deps"] {
        // It may be there already, and an installed library does not need it.
        let _ = std::os::unix::fs::symlink(file, out.join(folder).join(name));
    }
    #[cfg(not(unix))]
    let _ = (out, file);
}
