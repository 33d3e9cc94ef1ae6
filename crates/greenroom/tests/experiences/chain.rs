use greenroom::Experience;

use crate::game::Game;

fn chain(requested: &str, others: &[(&str, &str)]) -> String {
    let mut game = Game::new(&[&[("base", "{ base: true, children: absent }")], others].concat());
    game.activate(requested);
    game.chain()
}

#[test]
fn parents_come_first_then_optional_ones_in_listed_order() {
    let project = [
        ("mode", "{ parent: family, optional: [z, absent, unknown, old, a] }"),
        ("family", "{ parent: base, optional: a }"),
        ("z", "parent: pack"),
        ("pack", "parent: base"),
        ("old", "{ parent: base, incompatible: true }"),
        ("a", "parent: base"),
    ];
    assert_eq!(chain("mode", &project), "base a family pack z mode");
}

#[test]
fn optional_ones_that_name_each_other_come_once() {
    let project = [("a", "{ parent: base, optional: [a, b] }"), ("b", "{ parent: base, optional: a }")];
    assert_eq!(chain("a", &project), "base b a");
    assert_eq!(chain("b", &project), "base a b");
}

#[test]
fn an_optional_descendant_waits_for_its_parent() {
    let project = [
        ("mode", "{ parent: base, optional: [grandchild, dlc] }"),
        ("child", "parent: mode"),
        ("grandchild", "parent: child"),
        ("leaf", "parent: mode"),
        ("dlc", "parent: base"),
    ];
    assert_eq!(chain("mode", &project), "base dlc mode child grandchild");
    assert_eq!(chain("leaf", &project), "base dlc mode child grandchild leaf");
    assert_eq!(chain("child", &project), "base dlc mode child grandchild");
}

#[test]
fn extenders_join_by_earliest_target_then_by_tag() {
    let project = [
        ("mode", "parent: base"),
        ("a", "{ parent: base, extends: z }"),
        ("c", "{ parent: base, extends: mode }"),
        ("b", "{ parent: pack, extends: mode, optional: dlc }"),
        ("z", "{ parent: base, extends: [mode, base] }"),
        ("pack", "parent: base"),
        ("dlc", "parent: base"),
        ("old", "{ parent: base, extends: mode, incompatible: true }"),
        ("elsewhere", "{ parent: base, extends: absent }"),
    ];
    assert_eq!(chain("mode", &project), "base mode z pack dlc b c a");
}

#[test]
fn a_skipped_optional_one_is_traced() {
    let mut game = Game::new(&[("base", "{ base: true, optional: dlc }")]);
    game.set_tracing(true);
    game.ask("base");
    assert_eq!(
        game.log_of(&["trace"]),
        ["trace base: dlc skipped: there is no experience named `dlc` (base.experience.yaml:1:25)"]
    );
}

#[test]
fn a_very_deep_tree_is_no_trouble() {
    let mut game = Game::new(&[("e0", "base: true")]);
    game.set_content_source(|project: &[Experience]| {
        let link = |n: u32| Experience::parse(format!("e{n}"), &format!("parent: e{}", n - 1)).unwrap();
        (1..20_000).map(link).chain(project.iter().cloned()).collect()
    });
    game.activate("e19999");
    assert_eq!(game.experience().chain().len(), 20_000);
}
