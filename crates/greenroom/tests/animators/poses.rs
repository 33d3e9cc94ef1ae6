//! The clips that make up a pose, frozen or moving.

use crate::hero::Hero;

const DANCER: &str = "
clips: { a: { length: 1s, loop: true }, b: { length: 1s }, c: { length: 1s } }
layers: { states: { a: { clip: a }, b: { clip: b }, c: { clip: c }, rest: {} } }";

#[test]
fn a_clip_loops_or_holds_its_end() {
    let mut hero = Hero::new(DANCER);
    hero.fade("b", 3000);
    hero.tick(15);
    assert_eq!(hero.pose(), ["a 0.5s 50%", "b 1s 50%"]);
}

#[test]
fn an_interruption_blends_from_the_still_pose_of_that_instant() {
    let mut hero = Hero::new(DANCER);
    hero.fade("b", 1000);
    hero.tick(4);
    hero.fade("c", 1000);
    assert_eq!((hero.shown(), hero.layer().progress()), ("a * c".into(), 0.0));
    assert_eq!(hero.pose(), ["a 0.4s 60%", "b 0.4s 40%"]);
    hero.tick(5);
    assert_eq!(hero.pose(), ["a 0.4s 30%", "b 0.4s 20%", "c 0.5s 50%"]);
    assert_eq!(hero.layer().clips().map(|clip| clip.is_frozen).collect::<Vec<_>>(), [true, true, false]);
    assert_eq!(hero.tick(5), "c");
    assert_eq!(hero.pose(), ["c 1s 100%"]);
}

#[test]
fn a_full_frozen_pose_drops_its_lightest_clips() {
    let mut hero = Hero::new(DANCER);
    for round in 1..=200 {
        hero.fade("b", 60_000);
        hero.step(round);
        let total: f32 = hero.layer().clips().map(|clip| clip.weight).sum();
        assert!((total - 1.0).abs() < 1e-4, "the weights add up to {total}");
    }
    hero.fade("c", 1000);
    let kept: Vec<_> = hero.layer().clips().collect();
    assert_eq!((kept.len(), kept[0].clip.as_str()), (8, "a"));
    assert!(kept[1..].iter().all(|clip| clip.time.as_secs_f32() > 0.19), "{kept:?}");
}

#[test]
fn a_state_with_no_clip_leaves_its_share_empty() {
    let mut hero = Hero::new(DANCER);
    hero.fade("rest", 1000);
    hero.tick(3);
    hero.fade("b", 1000);
    assert_eq!(hero.pose(), ["a 0.3s 70%"]);
}
