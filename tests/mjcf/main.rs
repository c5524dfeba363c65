//! The MJCF reader, against MuJoCo and against bad files.

mod against_mujoco;
mod fuzz;
mod ground;
mod reading;
mod refusals;

use ethogram::physics::Mjcf;

const FLOATING: &str = include_str!("../data/mjcf/floating.xml");
const PLANAR: &str = include_str!("../data/mjcf/planar.xml");
const ANCHORED: &str = include_str!("../data/mjcf/anchored.xml");
const DAMPED: &str = include_str!("../data/mjcf/damped.xml");
const CRAWLER: &str = include_str!("../../examples/robot.xml");

/// A small valid file with `section` on line 2, `world` on line 4 and `part` on line 6.
fn file_with(section: &str, world: &str, part: &str) -> String {
    format!(
        r#"<mujoco>
           {section}
           <worldbody><geom name="floor" type="plane" size="1 1 1"/>
           {world}
           <body name="trunk"><joint name="pivot"/><geom name="ball" size="0.1"/>
           {part}
           </body></worldbody></mujoco>"#
    )
}

fn with_section(section: &str) -> String {
    file_with(section, "", "")
}

fn with_part(part: &str) -> String {
    file_with("", "", part)
}

#[track_caller]
fn parse(text: &str) -> Mjcf {
    Mjcf::parse(text).unwrap()
}
