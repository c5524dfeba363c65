//! Bad and unsupported files get an error that names the place.

use ethogram::physics::{Mjcf, Model};

use crate::{file_with, parse, with_part, with_section};

#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    let message = Mjcf::parse(text).map(drop).expect_err(cause).to_string();
    let place = message.split([',', ':']).nth(1);
    assert_eq!(place, Some(format!(" line {line}").as_str()), "{message}");
    assert!(message.contains(cause) && message.len() < 400, "{cause}: {message}");
}

#[test]
fn unsupported_physics_is_refused_by_element_and_line() {
    for (section, cause) in [
        ("<tendon><fixed/></tendon>", "<tendon>"),
        ("<equality><weld/></equality>", "<equality>"),
        ("<include file='other.xml'/>", "<include>"),
        ("<option viscosity='0.1'/>", "fluid"),
        ("<option density='1000'/>", "fluid"),
        ("<option><flag gravity='disable'/></option>", "gravity"),
        ("<compiler coordinate='global'/>", "coordinate"),
        ("<compiler boundmass='1'/>", "boundmass"),
        ("<default><joint frictionloss='1'/></default>", "dry friction"),
        ("<actuator><position joint='pivot' kp='1'/></actuator>", "<position>"),
        ("<actuator><general joint='pivot' biastype='affine'/></actuator>", "feedback"),
        ("<default><position/></default><actuator><general joint='pivot'/></actuator>", "feedback"),
        ("<actuator><motor site='tip'/></actuator>", "site"),
        ("<contact><pair geom1='floor' geom2='ball'/></contact>", "floor"),
        ("<contact><exclude body1='world' body2='trunk'/></contact>", "floor"),
    ] {
        assert_refused(&with_section(section), 2, cause);
    }
    for (world, cause) in [
        ("<geom type='box' size='1 1 1'/>", "one level plane"),
        ("<geom type='plane' size='1 1 1'/>", "one level plane"),
        ("<joint/>", "<joint>"),
    ] {
        assert_refused(&file_with("", world, ""), 4, cause);
    }
    assert_refused(&file_with("", "<body/>", ""), 5, "only one body");
    assert_refused(&with_part("").replace("size=\"1 1 1\"", "euler='5 0 0'"), 3, "level plane");
    for (part, cause) in [
        ("<geom type='mesh' mesh='m'/>", "can collide"),
        ("<geom type='capsule' mesh='m'/>", "can collide"),
        ("<geom type='cylinder' size='1 1' contype='0' conaffinity='0'/>", "can give mass"),
        ("<geom size='1' condim='6'/>", "rolling"),
        ("<geom size='1' shellinertia='true'/>", "hollow"),
        ("<geom size='1'><plugin/></geom>", "<plugin>"),
        ("<joint type='ball'/>", "hinge, slide, free"),
        ("<joint damping='1 2'/>", "too many"),
        ("<joint actuatorfrcrange='-1 1'/>", "actuatorfrcrange"),
        ("<body gravcomp='1'/>", "gravcomp"),
        ("<frame/>", "<frame>"),
    ] {
        assert_refused(&with_part(part), 6, cause);
    }
}

#[test]
fn mistakes_are_refused_by_element_and_line() {
    for (section, cause) in [
        ("<actuator><motor joint='knee'/></actuator>", "no hinge or slide named `knee`"),
        ("<actuator><motor/></actuator>", "`joint` is missing"),
        ("<actuator><motor joint='pivot' ctrllimited='true'/></actuator>", "ctrlrange"),
        ("<option timestep='0'/>", "timestep"),
        ("<compiler eulerseq='xy'/>", "eulerseq"),
        ("<default><default/></default>", "`class` is missing"),
        ("<default><default class='main'/></default>", "another class"),
        ("<actuators/>", "<actuators>"),
    ] {
        assert_refused(&with_section(section), 2, cause);
    }
    for (part, cause) in [
        ("<body><joint/><geom size='1' mass='0'/></body>", "mass above 0"),
        ("<body><joint/><inertial pos='0 0 0' mass='0'/></body>", "mass above 0"),
        ("<inertial pos='0 0 0' mass='1' diaginertia='1 1 3'/>", "real body"),
        ("<geom size='1' density='-1'/>", "density"),
        ("<joint axis='0 0 0'/>", "axis"),
        ("<joint range='10 -10'/>", "low to high"),
        ("<joint name='pivot'/>", "another joint"),
        ("<joint dampign='1'/>", "dampign"),
        ("<joint class='leg'/>", "no such default class"),
        ("<freejoint/>", "only joint"),
        ("<geom type='capsule' size='1'/>", "`size` above 0"),
        ("<geom type='capsule' size='1' fromto='1 1 1 1 1 1'/>", "ends"),
        ("<geom size='0,5'/>", "finite number"),
        ("<geom size='nan'/>", "finite number"),
        ("<body pos='1 2'/>", "expected 3 numbers, got 2"),
        ("<body quat='0 0 0 0'/>", "rotation"),
        ("<body xyaxes='1 0 0 2 0 0'/>", "rotation"),
        ("<body quat='1 0 0 0' euler='0 0 0'/>", "only one of"),
    ] {
        assert_refused(&with_part(part), 6, cause);
    }
    assert_refused(
        &file_with("<compiler autolimits='false'/>", "", "<joint range='0 1'/>"),
        6,
        "autolimits",
    );
}

#[test]
fn broken_xml_is_refused_by_line() {
    assert_refused(&with_part("<geom size=1/>"), 6, "XML");
    assert_refused(&with_part("<geom size='1' size='2'/>"), 6, "size");
    assert_refused(&with_part("<body>"), 7, "XML");
    assert_refused(with_part("").trim_end_matches("</mujoco>"), 7, "XML");
    assert_refused("", 1, "XML");
    assert_refused("<robot name='urdf'/>", 1, "<mujoco>");
    assert_refused("<mujoco/>", 1, "no <body>");
    assert_refused("\n<!DOCTYPE mujoco [<!ENTITY a 'b'>]><mujoco model='&a;'/>", 2, "DTD");
}

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("legs.xml");
    let message = || Mjcf::load(&path).unwrap_err().to_string();
    assert!(message().starts_with("cannot read") && message().contains("legs.xml"));
    std::fs::write(&path, with_part("<joint name='knee' axis='0 0 0'/>")).unwrap();
    assert!(
        message().contains(r#"legs.xml, line 6, <joint name="knee">: `axis`"#),
        "{}",
        message()
    );
}

#[test]
fn files_are_read_up_to_each_limit_and_refused_past_it() {
    let nested = |depth| with_part(&("<body>".repeat(depth) + &"</body>".repeat(depth)));
    parse(&nested(Mjcf::MAX_DEPTH - 3));
    assert_refused(&nested(Mjcf::MAX_DEPTH - 2), 6, "100 levels");
    assert_refused(&nested(300_000), 6, "100 levels");
    let classes: String = (0..50_000).map(|index| format!("<default class='{index}'>")).collect();
    let classes = format!("<default>{classes}{}", "</default>".repeat(50_001));
    assert_refused(&with_section(&classes), 2, "100 levels");

    for (part, limit, what) in [
        ("<body><joint/><geom size='1'/></body>", Model::MAX_JOINTS, "64 joints"),
        ("<body/>", Model::MAX_BODIES, "256 bodies"),
        ("<geom size='1'/>", Model::MAX_GEOMS, "512 geoms"),
    ] {
        parse(&with_part(&part.repeat(limit - 1)));
        assert_refused(&with_part(&part.repeat(limit)), 6, what);
    }
    let motors = "<motor joint='pivot'/>".repeat(Model::MAX_MOTORS + 1);
    assert_refused(&with_section(&format!("<actuator>{motors}</actuator>")), 2, "256 motors");

    let attributes: String = (0..60_000).map(|index| format!(" a{index}=''")).collect();
    assert_refused(&with_part(&format!("<site{attributes}/>")), 6, "500 attributes");
    let large = Mjcf::parse(&with_part(&" ".repeat(Mjcf::MAX_BYTES))).unwrap_err();
    assert!(large.to_string().contains("larger than 4194304 bytes"));
}
