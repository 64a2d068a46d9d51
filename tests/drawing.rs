//! Pictures of trees.

mod common;

use common::{options, read};

fn drawn(trees: &str, svg: &str) -> String {
    let mut out = Vec::new();
    treewright::draw(read(trees).trees(), &mut out, &options(&[("svg", svg)])).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn text_lines_up_under_wide_labels_and_holds_no_control_codes() {
    let expected = "\
ROOT ─ 文 ┬ 名詞句 ┬ N 川
          │        └ P が
          └ V \u{fffd}[31m

(())
";
    assert_eq!(drawn("(文 (名詞句 (N 川) (P が)) (V \x1b[31m)) (())", "false"), expected);
}

#[test]
fn no_two_texts_of_an_svg_overlap() {
    let svg =
        drawn("(S (A-LONG (VERYLONGLABEL (X a)) (ANOTHERLONGONE (Y 川川川川) (X <b>&))) (Z c)) (X second)", "true");
    let boxes: Vec<_> = svg
        .lines()
        .filter(|line| line.starts_with("<text"))
        .map(|line| {
            let (fields, text) = (line.split('"').collect::<Vec<_>>(), line.split(['<', '>']).nth(2).unwrap());
            let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
            let (x, half) = (
                fields[1].parse::<f64>().unwrap(),
                4.3 * text.chars().map(|c| if c.is_ascii() { 1.0 } else { 2.0 }).sum::<f64>(),
            );
            (fields[3], x - half, x + half, text)
        })
        .collect();
    assert!(boxes.len() == 16 && boxes.iter().any(|found| found.3 == "<b>&"));
    for (index, a) in boxes.iter().enumerate() {
        assert!(a.1 > 0.0 && boxes[..index].iter().all(|b| a.0 != b.0 || a.2 < b.1 || b.2 < a.1), "{a:?}");
    }
}
