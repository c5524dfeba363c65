//! What does not change a model, and what is listed as not taken over.

use ethogram::physics::Mjcf;

use crate::{CRAWLER, FLOATING, file_with, parse, with_part, with_section};

/// Every number of the model, without the lines that its parts came from.
fn contents(mjcf: &Mjcf) -> String {
    let text = format!("{:?}", mjcf.model);
    text.split("Place(")
        .map(|piece| piece.split_once("))").map_or(piece, |(_, rest)| rest))
        .collect()
}

#[test]
fn other_spellings_of_a_file_load_the_same() {
    let expected = contents(&parse(FLOATING));
    assert_ne!(expected, contents(&parse(&FLOATING.replace("0.8", "0.81"))));
    let spellings = [
        format!("\u{feff}{FLOATING}"),
        format!("\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\"?>\n{FLOATING}"),
        FLOATING.replace('\n', "\r\n"),
        FLOATING.replace('\n', ""),
        FLOATING.replace("/>", "/><!-- <geom size=\"1\"/> -->"),
        FLOATING.replace(' ', " \t\n ").replace('=', " = "),
        FLOATING.replace('"', "'"),
        FLOATING.replace("size=\"", "size=\" ").replace("<geom/>", "<geom pos=\"\"></geom>"),
        FLOATING.replace("0.2", ".2").replace("\"700\"", "\"+7E2\"").replace("\"9\"", "\"9.\""),
        FLOATING.replace("0.004", "4e-3").replace("\"12\"", "\"012.000\""),
    ];
    for text in spellings {
        assert_eq!(contents(&parse(&text)), expected, "{text}");
    }
}

#[test]
fn a_comment_in_another_encoding_does_no_harm() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [b"<!-- 90\xb0 -->", FLOATING.as_bytes()].concat()).unwrap();
    assert_eq!(contents(&Mjcf::load(&file).unwrap()), contents(&parse(FLOATING)));
}

#[test]
fn looks_change_nothing() {
    let dressed = parse(&file_with(
        r#"<asset><mesh name="m" file="missing.stl"/></asset><visual><map znear="1"/></visual>"#,
        r#"<light/><geom type="box" size="1 1 1" contype="0" conaffinity="0"/>"#,
        r#"<camera/><site/><geom type="mesh" mesh="m" contype="0" conaffinity="0" density="0"/>"#,
    ));
    assert_eq!(contents(&dressed), contents(&parse(&with_part(""))));
    assert_eq!(dressed.not_taken_over, [""; 0]);
}

#[test]
fn each_setting_that_is_not_taken_over_is_listed_once_with_its_line() {
    let text = file_with(
        r#"<option integrator="RK4"/><keyframe/>"#,
        "",
        r#"<geom size="1" solref="0.1 1"/><geom size="1" solref="0.2 1"/>"#,
    );
    let expected = [
        "line 2, <keyframe>: the robot starts from the pose that it is described in",
        r#"line 2, <option> integrator="RK4": the engine has its own integrator and solver"#,
        r#"line 6, <geom> solref="0.1 1": contacts and joint limits are rigid"#,
    ];
    assert_eq!(parse(&text).not_taken_over, expected);
    assert_eq!(parse(CRAWLER).not_taken_over, [""; 0]);
}

#[test]
fn self_collision_is_listed_only_where_mujoco_would_have_it() {
    let lists = |text: String| parse(&text).not_taken_over.concat().contains("with itself");
    let limb =
        |geom: &str, rest: &str| format!("<body><joint/><geom size='1' {geom}/>{rest}</body>");
    assert!(!lists(with_part(&limb("", ""))), "a child does not touch its parent");
    assert!(lists(with_part(&limb("", &limb("", "")))));
    assert!(lists(with_part(&limb("", "").repeat(2))));
    assert!(!lists(with_part(&limb("conaffinity='0'", "").repeat(2))));
    assert!(lists(with_section("<contact><pair geom1='ball' geom2='other'/></contact>")));
}

#[test]
fn a_missing_floor_is_listed() {
    let text = with_part("").replace("type=\"plane\"", "type='plane' contype='0' conaffinity='0'");
    assert!(parse(&text).not_taken_over[0].contains("no ground"));
}
