//! Clips that are frames.

use greenroom::Time;

use crate::hero::Hero;

fn sprite(clip: &str, keys: &str) -> Hero {
    Hero::new(&format!(
        "
clips: {{ hop: {{ {clip} }}, sit: {{ frames: 40, length: 1s }} }}
layers: {{ states: {{ hop: {{ clip: hop, {keys} }}, sit: {{ clip: sit }}, gone: {{}} }} }}"
    ))
}

fn frames(mut hero: Hero) -> [u32; 7] {
    [0, 1, 1, 1, 1, 1, 1].map(|ticks| (hero.tick(ticks), hero.layer().frame().unwrap()).1)
}

#[test]
fn a_sprite_steps_through_its_frames_and_loops_or_holds_the_last() {
    assert_eq!(frames(sprite("frames: 8..13, fps: 10, loop: true", "")), [8, 9, 10, 11, 12, 8, 9]);
    assert_eq!(frames(sprite("frames: 8..=10, fps: 10", "")), [8, 9, 10, 10, 10, 10, 10]);
    assert_eq!(frames(sprite("frames: 0..2, length: 0.4s, loop: true", "")), [0, 0, 1, 1, 0, 0, 1]);
}

#[test]
fn backwards_each_frame_has_its_full_turn() {
    assert_eq!(frames(sprite("frames: 8..13, fps: 10, loop: true", "speed: -1")), [12, 11, 10, 9, 8, 12, 11]);
}

#[test]
fn a_blend_shows_the_heavier_clips_frame_and_an_empty_state_none() {
    let mut hero = sprite("frames: 8..13, fps: 1", "");
    hero.fade("sit", 400);
    assert_eq!([1, 1].map(|ticks| (hero.tick(ticks), hero.layer().frame()).1), [Some(8), Some(40)]);
    hero.play("gone");
    assert_eq!(hero.layer().frame(), None);
}

#[test]
fn an_event_on_a_frame_fires_as_that_frame_shows() {
    for fps in [10, 11, 13] {
        let mut hero = sprite(&format!("frames: 8..13, fps: {fps}, events: {{ frame 11: emit land }}"), "");
        while hero.layer().frame() < Some(11) {
            assert_eq!(hero.emits(), "");
            hero.step(10);
        }
        assert_eq!(hero.emits(), "land");
    }
}

#[test]
fn clips_can_be_read_between_ticks() {
    let mut hero = sprite("frames: 8..13, fps: 10", "");
    hero.fade("sit", 1000);
    let ahead = hero.layer().clips_ahead(Time::from_millis(250));
    assert_eq!(
        Vec::from_iter(ahead.map(|clip| (clip.frame, clip.weight))),
        [(Some(10), 0.75), (Some(40), 0.25)]
    );
}
