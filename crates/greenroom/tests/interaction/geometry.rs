//! Reach, side and facing.

use greenroom::{ActorId, Name, Place, Queries, Refusal, Vec3};

use crate::room::{ANYWHERE, Room, place};

/// Those of the bearings from which a side with these keys can be used.
fn usable_from(keys: &str, bearings: &[i16]) -> Vec<i16> {
    let mut room = Room::new(&format!("sides: [{{ {keys}, actions: [{{ task: work }}] }}]"));
    let is_usable = |&bearing: &i16| {
        room.stand_at_bearing(bearing.into());
        room.focus().is_some()
    };
    bearings.iter().copied().filter(is_usable).collect()
}

#[test]
fn reach_is_three_metres_and_includes_its_edge() {
    let mut room = Room::plain("");
    for (object_z, hero_z, is_in_reach) in [(0.0, -3.0, true), (0.0, -3.001, false), (4.3, 1.3, true)] {
        room.runtime.set_place(room.thing, place(0.0, object_z, 0.0)).unwrap();
        room.stand(0.0, hero_z, 180.0);
        assert_eq!(room.focus().is_some(), is_in_reach, "from {hero_z} to {object_z}");
    }
}

#[test]
fn height_is_ignored() {
    let mut room = Room::plain("");
    room.runtime.set_place(room.thing, Place::new([0.0, 1000.0, 0.0], 0.0)).unwrap();
    room.tick(1);
    assert_eq!(room.focus(), Some(room.thing));
}

#[test]
fn reach_is_measured_to_the_origin_and_not_the_point() {
    let mut room = Room::plain("distance: 2\npoint: [0, 0, 5]");
    room.tick(1);
    assert_eq!(room.focus(), Some(room.thing));
}

#[test]
fn an_arc_is_the_smaller_one_and_includes_its_edges() {
    let bearings = [-121, -120, -61, -60, 0, 60, 61, 120, 180];
    assert_eq!(usable_from("arc: [-60, 60]", &bearings), [-60, 0, 60]);
    assert_eq!(usable_from("arc: [60, -60]", &bearings), [-60, 0, 60]);
    assert_eq!(usable_from("arc: [300, 420]", &bearings), [-60, 0, 60]);
    assert_eq!(usable_from("arc: [-120, 120]", &bearings), [-121, -120, 120, 180]);
}

#[test]
fn half_a_circle_sweeps_right_from_its_first_angle() {
    let bearings = [-90, 0, 90, 180];
    assert_eq!(usable_from("arc: [0, 180]", &bearings), [0, 90, 180]);
    assert_eq!(usable_from("arc: [180, 0]", &bearings), [-90, 0, 180]);
    assert_eq!(usable_from("arc: [90, -90]", &bearings), [-90, 90, 180]);
}

#[test]
fn outside_is_the_rest_of_the_circle() {
    let bearings = [-90, 0, 59, 60, 180];
    assert_eq!(usable_from("arc: [-60, 60], outside: true", &bearings), [-90, 60, 180]);
    assert_eq!(usable_from("arc: [0, 0], outside: true", &bearings), bearings);
    assert_eq!(usable_from("arc: [0, 0]", &bearings), [0]);
    assert_eq!(usable_from("outside: false", &bearings), bearings);
}

#[test]
fn arcs_turn_with_the_object() {
    let mut room = Room::new("sides: [{ arc: [-10, 10], actions: [{ task: work }] }]");
    room.runtime.set_place(room.thing, place(0.0, 0.0, 90.0)).unwrap();
    room.tick(1);
    assert_eq!(room.view().refusal, Some(Refusal::Side));
    room.stand(2.0, 0.0, -90.0);
    assert!(room.view().is_usable());
}

const TWO_SIDES: &str = "
state: shut
sides:
  - { arc: [-30, 30], actions: [{ state: shut, task: front }] }
  - { arc: [-80, 80], move: walk, actions: [{ state: shut, task: wide }, { state: open, task: wide }] }";

#[test]
fn the_first_side_with_an_action_for_the_state_wins() {
    let mut room = Room::new(TWO_SIDES);
    for (state, side, refusal) in
        [("shut", 0, None), ("open", 1, None), ("odd", 0, Some(Refusal::NoActionForState))]
    {
        room.set(room.thing, "object.state", state);
        room.tick(1);
        assert_eq!((room.view().side, room.view().refusal), (Some(side), refusal));
    }
}

#[test]
fn the_side_stays_for_the_whole_use() {
    let mut room = Room::new(&format!("hold: 0.3s{TWO_SIDES}"));
    room.stand_at_bearing(60.0);
    room.press();
    room.stand_at_bearing(0.0);
    room.tick(2);
    room.finish("walk");
    assert_eq!((room.view().side, room.tasks()), (Some(1), vec!["wide"]));
    room.finish("wide");
    assert_eq!(room.view().side, Some(0));
}

fn faces(room: &mut Room, heading: f32) -> bool {
    room.stand(0.0, -2.0, heading);
    room.view().refusal != Some(Refusal::Facing)
}

#[test]
fn facing_allows_half_the_angle_to_each_side() {
    let mut room = Room::plain("");
    assert_eq!(
        [157.4, 157.5, 202.5, 202.6, -180.0].map(|h| faces(&mut room, h)),
        [false, true, true, false, true]
    );
    let mut room = Room::with(ANYWHERE, "interactor: { angle: 180 }", &[]);
    assert_eq!([89.0, 90.0].map(|heading| faces(&mut room, heading)), [false, true]);
}

#[test]
fn the_objects_angle_replaces_the_characters() {
    assert!(faces(&mut Room::plain("angle: 360"), 0.0));
    assert!(!faces(&mut Room::plain("angle: 10"), 170.0));
}

#[test]
fn the_point_is_an_offset_that_turns_with_the_object() {
    let mut room = Room::plain("point: [0, 9, -2]");
    room.runtime.set_place(room.thing, place(0.0, 0.0, 90.0)).unwrap();
    assert_eq!([180.0, 135.0].map(|heading| faces(&mut room, heading)), [false, true]);
}

#[test]
fn the_game_says_where_a_socket_is_or_the_origin_stands_in() {
    struct Handle;
    impl Queries for Handle {
        fn socket(&self, name: Name, _: ActorId) -> Option<Vec3> {
            (name == "handle").then_some(Vec3::new(2.0, 1.0, 0.0))
        }
    }
    let mut room = Room::plain("point: handle");
    assert!(faces(&mut room, 180.0));
    room.queries = Box::new(Handle);
    assert_eq!([180.0, 135.0].map(|heading| faces(&mut room, heading)), [false, true]);
}

#[test]
fn at_zero_distance_side_and_facing_pass() {
    let mut room = Room::new("point: [0, 0, 1]\nsides: [{ arc: [100, 110], actions: [{ task: work }] }]");
    room.stand(0.0, 0.0, 0.0);
    assert_eq!(room.focus(), Some(room.thing));
}
