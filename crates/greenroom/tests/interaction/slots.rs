//! Objects with several users.

use crate::stage::stage;

const WINCH: &str = "
needs: 2
vars: { turns: 0, inside: 0 }
sides: [{ actions: [{ task: turn, enter: inside += 1, exit: inside -= 1, do: [turns += 1, user.keys += 1] }] }]
";

#[track_caller]
fn run(thing: &str, steps: &str) {
    stage(None, thing, &[], "", steps);
}

#[test]
fn each_slot_has_a_result_of_its_own() {
    run(
        "slots: 2\nsides: [{ actions: [{ task: sit, do: user.keys += 1 }] }]",
        r#"
  - press ann
  - press bob
  - press cat
  - expect cat.use.refusal == "in_use" and thing.object.users == 2
  - finish sit bob
  - tick
  - expect bob.keys == 1 and ann.use.phase == "acting" and cat.focus == thing
"#,
    );
}

#[test]
fn a_change_of_state_aborts_the_other_users() {
    run(
        "slots: 2\nstate: full\nfinal: empty\nsides: [{ actions: [{ state: full, task: loot, then: empty, do: user.keys += 1 }] }]",
        r#"
  - press ann
  - press bob
  - finish loot ann
  - finish loot bob
  - tick
  - expect ann.keys + bob.keys == 1 and thing.object.users == 0
"#,
    );
}

#[test]
fn a_hold_is_reset_only_when_the_last_slot_goes() {
    run(
        "slots: 2\nhold: 1s\nsides: [{ actions: [{ task: sit }] }]",
        r#"
  - press ann
  - wait 0.3s
  - press bob
  - wait 0.3s
  - press cat
  - wait 0.5s
  - expect cat.use.phase == "holding"
  - wait 0.3s
  - expect cat.use.refusal == "in_use"
"#,
    );
}

#[test]
fn a_joint_use_waits_for_all_and_commits_once() {
    run(
        WINCH,
        r#"
  - press ann
  - wait 5s
  - expect ann.use.phase == "waiting" and not running("turn")
  - press bob
  - finish turn ann
  - tick
  - expect thing.turns == 0 and ann.use.phase == "ending"
  - finish turn bob
  - tick
  - expect thing.turns == 1 and thing.inside == 0 and thing.object.users == 0
  - expect ann.keys == 1 and bob.keys == 0
"#,
    );
}

#[test]
fn one_who_leaves_frees_only_their_own_slot() {
    run(
        WINCH,
        r#"
  - press ann
  - press bob
  - force bob stunned
  - expect ann.use.phase == "waiting" and thing.object.users == 1
  - expect thing.inside == 0 and not running("turn")
  - press cat
  - finish turn
  - finish turn
  - tick
  - expect thing.turns == 1
"#,
    );
}

#[test]
fn a_second_press_stops_waiting() {
    run(
        WINCH,
        r#"
  - press ann
  - press ann
  - expect thing.object.users == 0
"#,
    );
}

#[test]
fn a_joint_use_that_takes_no_time_commits_at_the_last_press() {
    run(
        "needs: 3\nvars: { turns: 0 }\nsides: [{ actions: [{ do: turns += 1 }] }]",
        r#"
  - press ann
  - press bob
  - expect thing.turns == 0
  - press cat
  - expect thing.turns == 1 and thing.object.users == 0
"#,
    );
}

#[test]
fn an_exit_that_puts_the_state_back_leaves_the_other_user_waiting() {
    run(
        r#"
needs: 2
state: down
sides: [{ actions: [{ state: down, until: press, enter: object.state = "up", exit: object.state = "down" }] }]
"#,
        r#"
  - press ann
  - press bob
  - expect thing.object.state == "up"
  - abort bob
  - expect thing.object.state == "down" and ann.use.phase == "waiting"
  - press cat
  - press ann
  - expect thing.object.state == "down" and thing.object.users == 0
"#,
    );
}
