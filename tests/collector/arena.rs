//! Arenas that are refused, and what results record of one.

use ethogram::Environment;
use ethogram::tasks::Collector;
use ethogram::tasks::collector::Arena;

#[test]
fn a_faulty_arena_is_refused_with_the_reason() {
    type Case = (fn(&mut Arena), &'static str);
    let cases: [Case; 18] = [
        (|arena| arena.starts[1].position = [100.0, 300.0], "radius 20, inside `walls[0]`"),
        (|arena| arena.starts[1].position = [100.0, 278.0], "`starts[1]` at [100.0, 278.0]"),
        (|arena| arena.starts[0].position = [34.0, 100.0], "radius 20, off the floor"),
        (|arena| arena.starts[2].heading = f32::NAN, "`starts[2].heading`"),
        (|arena| arena.starts.clear(), "the arena has no start"),
        (|arena| arena.baskets.clear(), "the arena has no basket"),
        (|arena| arena.baskets[0].beacons.clear(), "the arena has no beacon"),
        (|arena| arena.baskets[0].radius = -1.0, "`baskets[0].radius`"),
        (|arena| arena.baskets[0].radius = 30.0, "`baskets[0]` is out of reach"),
        (|arena| arena.baskets[0].beacons[3][0] = 300.0, "`baskets[0].beacons[3]`"),
        (|arena| arena.balls.clear(), "the arena has no ball"),
        (|arena| arena.balls[2] = [100.0, 297.0], "`balls[2]` at [100.0, 297.0] is inside"),
        (|arena| arena.balls[2] = [700.0, 100.0], "is off the floor"),
        (|arena| arena.balls[0][1] = f32::NAN, "`balls[0]` must be finite"),
        (|arena| arena.balls = vec![[50.0, 50.0]; 257], "`balls` must be from 1 to 256"),
        (|arena| arena.walls[1].max[0] = f32::INFINITY, "`walls[1].max` must be finite"),
        (|arena| arena.walls[1].max = arena.walls[1].min, "`min` below `max`"),
        (|arena| arena.floor.max[0] = 50.0, "off the floor"),
    ];
    for (spoil, reason) in cases {
        let mut arena = Arena::default();
        spoil(&mut arena);
        let error = Collector::new(arena).unwrap_err().to_string();
        assert!(error.contains(reason), "{error:?} lacks {reason:?}");
    }
}

#[test]
fn the_spec_tells_arenas_apart() {
    let mut arena = Arena::default();
    assert_eq!(Collector::new(arena.clone()).unwrap().spec(), Collector::default().spec());
    arena.walls[0].max[0] += 1.0;
    assert_ne!(Collector::new(arena).unwrap().spec(), Collector::default().spec());
}
