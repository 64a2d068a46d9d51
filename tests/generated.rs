//! Committed files that come from the code must be current.

mod common;

use common::assert_current;
use treewright::{Values, settings};

#[test]
fn the_header_is_current() {
    assert_current("include/treewright.h", include_str!(concat!(env!("OUT_DIR"), "/treewright.h")));
}

#[test]
fn the_option_reference_is_current() {
    let mut page = String::from(
        "# Options\n\nEach option has one name everywhere: `--kbest 5` on the command line is\n\
         `tw_options_set(options, \"kbest\", \"5\", &error)` in C. A flag such as `--json` is `\"true\"` there.\n\
         `make generated` writes this page from `src/base/settings.rs`.\n",
    );
    for (heading, table) in settings::TABLES {
        page += &format!("\n## {heading}\n\n| Option | Values | Default | Meaning |\n|---|---|---|---|\n");
        for setting in *table {
            let values = match setting.values {
                Values::Flag => "flag".into(),
                Values::Integer(low, u64::MAX) => format!("{low} or more"),
                Values::Integer(low, high) => format!("{low} to {high}"),
                Values::Real(low, high) => format!("{low:?} to {high:?}"),
                Values::Choice(words) => words.join(", "),
                Values::Text(what) => what.into(),
            };
            page += &format!("| `{}` | {values} | {} | {} |\n", setting.name, setting.default, setting.help);
        }
    }
    assert_current("docs/options.md", &page);
}
