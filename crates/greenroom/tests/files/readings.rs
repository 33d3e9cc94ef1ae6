//! What `expect` can read.

use crate::commands::{ACTORS, FILES, play};
use crate::{assert_one, check_steps};

#[test]
fn states_by_name_or_path_in_any_machine() {
    play(
        r#"expect door.in(shut) and door.in(still) and door.in("shut") and not door.in(open.ajar)
           send door push
           tick
           expect door.in(open) and door.in(ajar) and door.in(open.ajar) and not door.in(still)"#,
    );
}

#[test]
fn a_brain() {
    play(
        r#"expect guard.brain.state == "idle" and guard.brain.previous == none and guard.brain.answer == none
           request guard combat
           expect guard.brain.state == "combat" and guard.brain.previous == "idle"
           request guard patrol
           expect guard.brain.answer == "table""#,
    );
}

#[test]
fn an_animator() {
    play(
        r#"expect guard.animator.current == "idle" and guard.animator.next == none
           expect guard.animator.progress == 0 and not guard.animator.frozen
           trigger guard wave
           tick 3
           expect guard.animator.next == "waving" and guard.animator.progress == 0.5
           trigger guard hurt
           tick
           expect guard.animator.frozen and guard.animator.next == "flinch""#,
    );
}

#[test]
fn a_use_and_its_object() {
    play(
        r#"tick
           expect hero.focus == lever and hero.focus != door and hero.use.refusal == none
           press hero
           expect hero.use.phase == "holding"
           release hero
           expect hero.use.phase == "none" and hero.use.phase == none and lever.object.user == none
           press hero
           wait 0.3s
           expect hero.use.phase == "acting" and lever.object.user == hero and lever.object.state == "up"
           finish pull
           tick
           expect lever.object.state == "down"
           place hero 0 0 50
           press hero
           expect hero.use.refusal == "distance""#,
    );
}

#[test]
fn the_experience() {
    play(
        r#"experience arena
           wait 0.5s
           expect experience.state == "ready" and experience.current == "arena"
           expect experience.chain == "base arena"
           experience clear
           wait 0.5s
           expect experience.state == "none" and experience.current == none and experience.chain == """#,
    );
}

#[test]
fn emitted_counts_from_the_start() {
    let push = "send door push \n wait 2s";
    play(&format!("expect emitted('creak') == 0 \n {push} \n {push} \n expect emitted(creak) == 2"));
}

#[test]
fn a_name_that_no_file_emits_or_starts_gets_a_warning() {
    let check = |step| check_steps(&FILES, ACTORS, step);
    assert_one(&check("expect emitted('creek') == 0"), "W009", "emitted('creek')", "did you mean `creak`?");
    assert_one(&check("expect not running('pul')"), "W009", "running('pul')", "did you mean `pull`?");
}

#[test]
fn a_reading_needs_its_system_and_an_expectation_a_bool() {
    let check = |step| check_steps(&FILES, ACTORS, step);
    assert_one(&check("expect door.brain.state == none"), "E007", "door.brain.state", "has no brain");
    assert_one(&check("expect door.knocks"), "E010", "door.knocks", "a bool");
}

#[test]
fn a_quantifier_reads_any_layer_of_an_animator() {
    let animator = "layers: [{ name: body, states: { idle: {} } }, { name: arms, states: { down: {} } }]";
    let scenario = "
actors:
  ann: { animator: hero, tags: [player] }
  bob: { tags: [player] }
steps:
  - expect count(player, it.animator.current == \"idle\") == 1
  - expect count(player, it.animator.arms.current == \"down\") == 1
  - expect count(player, it.animator.frame == -1) == 1
";
    crate::support::play(&[("hero.animator.yaml", animator)], scenario);
}
