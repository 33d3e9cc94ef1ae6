//! Which names are kept, and how the others change.

use crate::files::{Asset, BASE, condition};
use crate::{GO, IF_GO, Player, assert_notes, assert_writes, import};

#[test]
fn odd_names_are_kept() {
    for name in ["true", "null", "~", "a.b", "[ x ]: #1", "exit", "3", "走る", "L/R", " padded "] {
        let asset = Asset::controller(GO, BASE)
            .machine(1, "Base", &[10, 11], &[], "")
            .state(10, "Start", &[20], "")
            .state(11, name, &[21], "")
            .transition(20, 11, IF_GO, "")
            .transition(21, 0, IF_GO, "");
        let imported = import(&asset);
        assert_notes(&imported, &[]);
        let mut player = Player::start(&imported);
        assert_eq!([player.go(), player.go()], [name, "Start"]);
    }
}

#[test]
fn a_parameter_changes_as_little_as_it_must_and_never_takes_the_name_of_another() {
    let names = ["a.b", "a_b", "not", "Speed (m/s)", "2nd", "Face/Smile"];
    let parameters = names.map(|name| format!("{{m_Name: '{name}', m_Type: 4}}")).join(", ");
    let asset =
        Asset::controller(&parameters, BASE).machine(1, "Base", &[10], &[], "").state(10, "A", &[20], "");
    let imported =
        import(&asset.transition(20, 10, &names.map(|name| condition(name, 1, 0.0)).join(", "), ""));
    assert_writes(&imported, &["a_b_2 and a_b and not_ and `Speed [m/s]` and `2nd` and `Face/Smile`"]);
    assert_eq!(imported.notes[0].items.len(), 3);
}

#[test]
fn of_two_siblings_with_one_name_the_second_is_numbered() {
    let asset = Asset::controller(GO, BASE)
        .machine(1, "Base", &[10, 11], &[], "")
        .state(10, "A", &[20], "")
        .state(11, "A", &[], "")
        .transition(20, 11, IF_GO, "");
    let imported = import(&asset);
    assert_notes(&imported, &["state `A` to `A_2`"]);
    assert_eq!(Player::start(&imported).go(), "A_2");
}

#[test]
fn namesakes_in_different_machines_are_told_apart() {
    let asset = Asset::controller(GO, BASE)
        .machine(1, "Base", &[10], &[2], "")
        .machine(2, "Swim", &[11], &[], "")
        .state(10, "Idle", &[20], "")
        .state(11, "Idle", &[21], "")
        .transition(20, 11, IF_GO, "")
        .transition(21, 10, IF_GO, "");
    let mut player = Player::start(&import(&asset));
    let (inner, outer) = (player.go(), player.go());
    assert!(inner != outer && outer.starts_with("Idle") && player.go() == inner);
}
