use greenroom::Tier;

use crate::game::Game;

fn game() -> Game {
    Game::new(&[
        ("base", "{ base: true, children: [menu, coop] }"),
        ("menu", "stages: { name: show, undo: hide }"),
        ("coop", "stages: map"),
    ])
}

#[test]
fn ready_is_announced_by_tier_then_by_registration_after_the_old_stages_are_undone() {
    let mut game = game();
    game.activate("menu");
    game.ask("coop");
    let low = game.when_ready(Tier::Low);
    let first = game.when_ready(Tier::Normal);
    let second = game.whenever_ready(Tier::Normal);
    let high = game.when_ready(Tier::High);
    let third = game.when_ready(Tier::Normal);
    game.finish_task("map");
    assert_eq!(game.log_of(&["undo", "ticket"]), ["undo show"]);
    assert_eq!((game.state(), game.current()), ("deactivating", Some("coop")));
    game.finish_task("hide");
    let expected = [high, first, second, third, low].map(|ticket| format!("{ticket} hears coop"));
    assert_eq!(game.log_of(&["ticket"]), expected);
}

#[test]
fn a_waiter_hears_once_and_at_once_if_it_is_ready_now() {
    let mut game = game();
    game.activate("coop");
    let ticket = game.when_ready(Tier::Low);
    assert_eq!(game.log(), [format!("{ticket} hears coop")]);
    game.ask("menu");
    assert!(game.log_of(&["ticket"]).is_empty());
}

#[test]
fn a_waiter_is_told_of_a_failure_in_tier_order_and_at_once_if_it_has_failed() {
    let mut game = game();
    let (low, high) = (game.when_ready(Tier::Low), game.when_ready(Tier::High));
    game.ask("coop");
    game.fail_task("map");
    let late = game.when_ready(Tier::High);
    assert_eq!(game.log_of(&["ticket"]), [high, low, late].map(|ticket| format!("{ticket} hears no")));
}

#[test]
fn a_waiter_is_told_of_a_clear() {
    let mut game = game();
    game.ask("coop");
    let ticket = game.when_ready(Tier::Normal);
    game.clear_experience();
    assert_eq!(game.log_of(&["ticket"]), [format!("{ticket} hears no")]);
}

#[test]
fn a_standing_listener_hears_every_activation_until_it_is_cancelled() {
    let mut game = game();
    let ticket = game.whenever_ready(Tier::Normal);
    for tag in ["base", "base", "nothing"] {
        game.ask(tag);
    }
    game.clear_experience();
    game.ask("base");
    game.cancel_ticket(ticket);
    game.ask("base");
    let expected = ["base", "base", "no", "base"].map(|news| format!("{ticket} hears {news}"));
    assert_eq!(game.log_of(&["ticket"]), expected);
}
