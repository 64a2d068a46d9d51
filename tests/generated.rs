//! Committed files that come from the code must be current.

mod common;

use common::assert_current;
use treewright::settings;

#[test]
fn the_header_is_current() {
    assert_current("include/treewright.h", include_str!(concat!(env!("OUT_DIR"), "/treewright.h")));
}

#[test]
fn the_option_reference_is_current() {
    let head = "# Options

Each option has one name everywhere. `--max-words 50` on the command line is
`tw_options_set(options, \"max-words\", \"50\", &error)` in C, `{{\"max-words\", \"50\"}}` in C++,
`max_words=50` in Python and `Map.of(\"max-words\", 50)` in Java. A flag such as `--json` is `true` there.
`make generated` writes this page from `src/base/settings.rs`.
";
    assert_current("docs/options.md", &format!("{head}\n{}", settings::reference()));
}
