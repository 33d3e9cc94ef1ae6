use greenroom::net::{Client, ServerSettings};
use greenroom::{
    ClientId, Effect, EffectKind, Experience, ExperienceState, Fields, Library, Name, NetEffect, Runtime,
    Startup, Time,
};

use crate::rig::Rig;
use crate::support::library;

const BASE: (&str, &str) = ("base.experience.yaml", "base: true");
const A: (&str, &str) = ("a.experience.yaml", "{ parent: base, stages: [load_a] }");
const B: (&str, &str) = ("b.experience.yaml", "{ parent: base, stages: [load_b] }");
const FOG: (&str, &str) = ("fog.experience.yaml", "parent: base\nextends: a\ndata: { depth: 3 }");
const NOTHING: [&str; 0] = [];
const LONG: Time = Time::from_secs(60);

fn modes() -> Library {
    library(&[BASE, A, B])
}

fn rig_of(guests: usize) -> Rig {
    let mut rig = Rig::serving(modes(), ServerSettings::dedicated());
    (0..guests).for_each(|_| _ = rig.join());
    rig
}

/// Everyone is in `a`, and the logs are empty.
fn rig_in_a(guests: usize) -> Rig {
    let mut rig = rig_of(guests);
    rig.host().set_experience("a");
    load_everywhere(&mut rig);
    rig.host_log(stages);
    (0..guests).for_each(|guest| _ = rig.guest_log(guest, stages));
    rig
}

/// The server asks for `a`, and each machine loads what it can.
fn a_between(server: &[(&str, &str)], client: Client) -> Rig {
    let mut rig = Rig::new(server);
    rig.join_with(client);
    rig.host().set_experience("a");
    load_everywhere(&mut rig);
    rig
}

fn finish_tasks(runtime: &mut Runtime) {
    for task in Vec::from_iter(runtime.tasks().iter().map(|task| task.id)) {
        runtime.finish(task, Fields::new());
    }
}

fn fail_task(runtime: &mut Runtime) {
    runtime.fail(runtime.tasks()[0].id, "no disk");
}

fn load_on_host(rig: &mut Rig) {
    rig.tick(2);
    finish_tasks(rig.host());
    rig.tick(1);
}

fn load_on_guest(rig: &mut Rig, guest: usize) {
    rig.tick(2);
    finish_tasks(rig.guest(guest));
    rig.tick(1);
}

fn load_everywhere(rig: &mut Rig) {
    for _ in 0..8 {
        finish_tasks(rig.host());
        (0..rig.seats.len()).for_each(|guest| finish_tasks(rig.guest(guest)));
        rig.tick(1);
    }
}

/// The experience, if it is ready.
fn ready(runtime: &Runtime) -> Option<&'static str> {
    let experience = runtime.experience();
    experience.current().filter(|_| experience.state() == ExperienceState::Ready).map(Name::as_str)
}

fn stages(effect: &Effect) -> Option<String> {
    Some(match &effect.kind {
        EffectKind::StageStarted { stage, .. } => format!("begin {stage}"),
        EffectKind::StageUndone { stage, .. } => format!("undo {stage}"),
        EffectKind::TaskCancelled(task) => format!("cancel {}", task.name),
        EffectKind::ExperienceFailed { experience, reason, .. } => format!("{experience} failed: {reason}"),
        EffectKind::Warning(warning) => warning.message.clone(),
        _ => return None,
    })
}

fn answers(effect: &Effect) -> Option<String> {
    let EffectKind::Net(effect) = &effect.kind else { return None };
    Some(match effect {
        NetEffect::ClientReady { client, experience, .. } => format!("{client} has {experience}"),
        NetEffect::ClientNotReady { client, reason, .. } => format!("{client} refuses: {reason}"),
        NetEffect::MessageRefused { client, offence, .. } => format!("{client} is {offence}"),
        _ => return None,
    })
}

fn barriers(effect: &Effect) -> Option<String> {
    let EffectKind::Net(NetEffect::BarrierLifted { missing, .. }) = &effect.kind else { return None };
    Some(format!("lifted without {:?}", Vec::from_iter(missing.iter().map(|client| client.0))))
}

mod choosing {
    use super::*;

    #[test]
    fn a_client_picks_no_startup_experience_and_takes_the_servers() {
        let library = library(&[("base.experience.yaml", "{ base: true, default: a }"), A, B]);
        let mut client = Client::new(library.clone());
        client.runtime_mut().set_startup(Startup::new().args(["--experience", "b"]));
        client.tick(Time::SECOND, &(), &mut greenroom::Effects::new());
        assert_eq!(client.runtime().experience().state(), ExperienceState::None);
        assert_eq!(client.runtime_mut().startup_choice(), None);

        let mut rig = Rig::serving(library, ServerSettings::dedicated());
        rig.join_with(client);
        load_everywhere(&mut rig);
        assert_eq!(rig.guest_log(0, stages), ["begin load_a"]);
    }

    #[test]
    fn a_client_refuses_to_set_or_clear() {
        let mut rig = rig_in_a(1);
        assert!(!rig.guest(0).set_experience("b"));
        rig.guest(0).clear_experience();
        rig.tick(2);
        assert_eq!(
            rig.guest_log(0, stages),
            [
                "`b` is refused, as only the server chooses the experience",
                "`clear` is refused, as only the server chooses the experience"
            ]
        );
        assert_eq!((ready(rig.host()), ready(rig.guest(0))), (Some("a"), Some("a")));
    }

    #[test]
    fn a_clients_actions_are_refused_too() {
        let menu = ("menu.chart.yaml", "states: { open: { enter: [experience b, experience clear] } }");
        let files = [BASE, A, B, menu];
        let mut rig = a_between(&files, Client::new(library(&files)));
        rig.guest_log(0, stages);
        rig.guest(0).spawn("menu").unwrap();
        rig.tick(2);
        assert_eq!(rig.guest_log(0, stages).len(), 2);
        assert_eq!(ready(rig.guest(0)), Some("a"));
    }

    #[test]
    fn clients_clear_with_the_server() {
        let mut rig = rig_in_a(1);
        rig.host().clear_experience();
        rig.tick(1);
        assert_eq!(rig.guest_log(0, stages), ["undo load_a"]);
        assert_eq!(rig.guest(0).experience().state(), ExperienceState::None);
    }

    #[test]
    fn clients_restart_with_the_server() {
        let mut rig = rig_in_a(1);
        rig.host().set_experience("a");
        load_everywhere(&mut rig);
        assert_eq!(rig.guest_log(0, stages), ["begin load_a", "undo load_a"]);
    }

    #[test]
    fn clients_get_the_requests_values() {
        let end = ("end.chart.yaml", "states: { over: { enter: experience b won=true } }");
        let mut rig = Rig::new(&[BASE, A, B, end]);
        rig.join();
        rig.host().spawn("end").unwrap();
        load_everywhere(&mut rig);
        let values = rig.host().experience().values().cloned();
        assert_ne!(values, Some(Fields::new()));
        assert_eq!(rig.guest(0).experience().values().cloned(), values);
    }

    #[test]
    fn each_machine_runs_its_own_stages() {
        let text =
            "{ parent: base, stages: [both, { task: rules, on: authority }, { task: hud, on: player }] }";
        let kinds = [
            (ServerSettings::dedicated(), &["begin both", "begin rules"][..]),
            (ServerSettings::listen(), &["begin both", "begin rules", "begin hud"]),
        ];
        for (settings, expected) in kinds {
            let mut rig = Rig::serving(library(&[BASE, ("a.experience.yaml", text)]), settings);
            rig.join();
            rig.host().set_experience("a");
            load_everywhere(&mut rig);
            assert_eq!(rig.host_log(stages), expected);
            assert_eq!(rig.guest_log(0, stages), ["begin both", "begin hud"]);
        }
    }
}

mod content {
    use super::*;

    fn follower(files: &[(&str, &str)]) -> Client {
        let mut client = Client::new(library(files));
        client.set_follows_server_chain(true);
        client
    }

    #[test]
    fn a_client_with_another_chain_refuses_and_names_both() {
        let mut rig = a_between(&[BASE, A], Client::new(library(&[BASE, A, FOG])));
        let reason = "the server's chain is `base`, `a`, but the client's is `base`, `a`, `fog`";
        assert_eq!(rig.guest_log(0, stages), [format!("a failed: {reason}")]);
        assert_eq!(rig.host_log(answers), [format!("client 0 refuses: {reason}")]);
        assert_eq!(ready(rig.host()), Some("a"));
        assert!(!rig.server.is_ready(ClientId(0)));
    }

    #[test]
    fn a_client_with_extra_content_can_follow_the_servers_chain() {
        let mut rig = a_between(&[BASE, A], follower(&[BASE, A, FOG]));
        assert_eq!(rig.guest(0).experience().chain(), ["base", "a"]);
        assert!(rig.server.is_ready(ClientId(0)));
    }

    #[test]
    fn following_does_not_make_up_for_missing_content() {
        let mut rig = a_between(&[BASE, A, FOG], follower(&[BASE, A]));
        assert_eq!(
            rig.guest_log(0, stages),
            ["a failed: the server's chain is `base`, `a`, `fog`, but the client's is `base`, `a`"]
        );
    }

    #[test]
    fn a_client_whose_mod_differs_refuses_and_names_it() {
        let files = [BASE, A, (FOG.0, "parent: base\nextends: a\ndata: { depth: 4 }")];
        for client in [Client::new(library(&files)), follower(&files)] {
            let mut rig = a_between(&[BASE, A, FOG], client);
            assert_eq!(
                rig.host_log(answers),
                ["client 0 refuses: the content of `fog` differs from the server's"]
            );
        }
    }

    #[test]
    fn comments_and_line_endings_are_no_difference() {
        let fog = (FOG.0, "# Thick.\r\nparent: base\r\nextends: a\r\ndata:\r\n  depth: 3\r\n");
        let rig = a_between(&[BASE, A, FOG], Client::new(library(&[BASE, A, fog])));
        assert!(rig.server.is_ready(ClientId(0)));
    }

    #[test]
    fn a_client_that_lacks_the_next_experience_stays_in_the_last() {
        let mut rig = a_between(&[BASE, A, B], Client::new(library(&[BASE, A])));
        rig.host().set_experience("b");
        load_everywhere(&mut rig);
        assert_eq!(ready(rig.guest(0)), Some("a"));
        assert!(rig.guest(0).experience().failure().unwrap().contains("`b`"));
        assert!(!rig.server.is_ready(ClientId(0)));
    }

    #[test]
    fn a_client_tries_again_once_the_mod_is_installed() {
        let mut rig = a_between(&[BASE, A, FOG], Client::new(library(&[BASE, A])));
        rig.host_log(answers);
        rig.guest(0).set_content_source(|project: &[Experience]| {
            [project, &[Experience::parse("fog", FOG.1).unwrap()]].concat()
        });
        load_everywhere(&mut rig);
        assert_eq!(rig.host_log(answers), ["client 0 has a"]);
    }
}

mod order {
    use super::*;

    #[test]
    fn a_slow_client_skips_to_the_newest_decision() {
        let mut rig = rig_of(1);
        for tag in ["a", "b", "a"] {
            assert!(rig.host().set_experience(tag));
            load_on_host(&mut rig);
        }
        assert_eq!(rig.guest_log(0, stages), ["begin load_a"]);

        // What it has loaded is the first `a`, and the server is in the second.
        load_on_guest(&mut rig, 0);
        assert!(!rig.server.is_ready(ClientId(0)));
        load_on_guest(&mut rig, 0);
        assert_eq!(rig.guest_log(0, stages), ["begin load_a", "undo load_a"]);
        assert_eq!(rig.host_log(answers), ["client 0 has a"]);
    }

    #[test]
    fn a_clear_is_held_like_any_decision() {
        let mut rig = rig_of(1);
        rig.host().set_experience("a");
        load_on_host(&mut rig);
        rig.host().clear_experience();
        rig.tick(2);
        assert_eq!(rig.guest(0).experience().state(), ExperienceState::Loading);
        load_on_guest(&mut rig, 0);
        assert_eq!(rig.guest(0).experience().state(), ExperienceState::None);
    }

    #[test]
    fn a_late_joiner_loads_only_the_present_experience() {
        let mut rig = rig_in_a(0);
        rig.host().set_experience("b");
        load_on_host(&mut rig);
        rig.join();
        load_on_guest(&mut rig, 0);
        assert_eq!(rig.guest_log(0, stages), ["begin load_b"]);
        assert!(rig.server.is_ready(ClientId(0)));
    }

    #[test]
    fn reconnecting_reloads_nothing_and_answers_again() {
        let mut rig = rig_in_a(1);
        rig.leave(0);
        assert!(!rig.server.is_ready(ClientId(0)));
        rig.rejoin(0);
        rig.tick(2);
        assert_eq!(rig.guest_log(0, stages), NOTHING);
        assert_eq!(rig.host_log(answers), ["client 0 has a"]);
    }

    fn moved_to(mut other: Rig) -> Rig {
        let mut first = rig_in_a(1);
        first.leave(0);
        other.join_with(first.seats.remove(0).client);
        load_everywhere(&mut other);
        other
    }

    #[test]
    fn another_servers_numbers_start_again() {
        let mut other = rig_of(0);
        other.host().set_experience("b");
        assert_eq!(moved_to(other).guest_log(0, stages), ["begin load_b", "undo load_a"]);
    }

    #[test]
    fn a_server_with_no_experience_clears_the_last_servers() {
        assert_eq!(moved_to(rig_of(0)).guest_log(0, stages), ["undo load_a"]);
    }

    #[test]
    fn a_failed_switch_calls_back_a_loading_client_without_a_restart() {
        let mut rig = rig_in_a(1);
        rig.host().set_experience("b");
        rig.tick(2);
        fail_task(rig.host());
        rig.tick(2);
        assert_eq!(
            rig.guest_log(0, stages),
            ["begin load_b", "cancel load_b", "undo load_b", "b failed: the server has given it up"]
        );
        assert_eq!(ready(rig.guest(0)), Some("a"));
        assert_eq!(rig.host_log(answers), ["client 0 has a"]);
    }

    #[test]
    fn a_failed_switch_brings_back_a_client_that_had_finished() {
        let mut rig = rig_in_a(1);
        rig.host().set_experience("b");
        load_on_guest(&mut rig, 0);
        assert_eq!(ready(rig.guest(0)), Some("b"));
        fail_task(rig.host());
        rig.tick(1);
        assert!(!rig.server.is_ready(ClientId(0)));
        load_on_guest(&mut rig, 0);
        assert_eq!(ready(rig.guest(0)), Some("a"));
        assert!(rig.server.is_ready(ClientId(0)));
    }

    #[test]
    fn a_client_that_missed_a_failed_switch_notices_nothing() {
        let mut rig = rig_in_a(1);
        rig.leave(0);
        rig.host().set_experience("b");
        rig.tick(1);
        fail_task(rig.host());
        rig.tick(1);
        rig.rejoin(0);
        rig.tick(2);
        assert_eq!(rig.guest_log(0, stages), NOTHING);
        assert!(rig.server.is_ready(ClientId(0)));
    }

    #[test]
    fn clients_clear_if_the_servers_first_experience_fails() {
        let mut rig = rig_of(2);
        rig.host().set_experience("a");
        load_on_guest(&mut rig, 0);
        fail_task(rig.host());
        rig.tick(2);
        for guest in 0..2 {
            assert_eq!(rig.guest(guest).experience().state(), ExperienceState::None);
        }
    }

    #[test]
    fn a_request_that_the_server_refuses_is_not_sent() {
        let mut rig = rig_in_a(1);
        let before = rig.seats[0].received.len();
        rig.host().set_experience("nowhere");
        rig.tick(2);
        assert_eq!(rig.seats[0].received.len(), before);
        assert!(rig.server.is_ready(ClientId(0)));
    }
}

mod readiness {
    use super::*;

    #[test]
    fn every_machine_reaches_ready_on_its_own() {
        let mut rig = rig_of(2);
        assert!(rig.server.is_ready(ClientId(0)), "no experience is set");
        rig.host().set_experience("a");

        load_on_guest(&mut rig, 0);
        assert_eq!((ready(rig.host()), ready(rig.guest(0))), (None, Some("a")));
        assert_eq!(rig.host_log(answers), ["client 0 has a"]);
        assert!(!rig.server.is_ready(ClientId(0)), "the server is still loading");

        load_on_host(&mut rig);
        assert_eq!((ready(rig.host()), ready(rig.guest(1))), (Some("a"), None));
        assert!(rig.server.is_ready(ClientId(0)) && !rig.server.is_ready(ClientId(1)));
    }

    #[test]
    fn the_server_hears_of_a_failed_stage_in_one_short_line() {
        let mut rig = rig_of(1);
        rig.host().set_experience("a");
        rig.tick(2);
        let task = rig.guest(0).tasks()[0].id;
        rig.guest(0).fail(task, &"no\ndisk ".repeat(1000));
        rig.tick(1);
        let [answer] = &rig.host_log(answers)[..] else { panic!("there is one answer") };
        assert!(
            answer.starts_with("client 0 refuses: the stage `load_a` of `a` failed: no disk"),
            "{answer}"
        );
        assert!(answer.len() < 450);
    }

    #[test]
    fn a_barrier_waits_for_every_client_and_the_server() {
        let mut rig = rig_of(1);
        rig.host().set_experience("a");
        rig.server.wait_for_clients(LONG);
        load_on_guest(&mut rig, 0);
        rig.join();
        load_on_host(&mut rig);
        assert_eq!(rig.host_log(barriers), NOTHING);
        load_on_guest(&mut rig, 1);
        rig.tick(3);
        assert_eq!(rig.host_log(barriers), ["lifted without []"]);
    }

    #[test]
    fn a_barrier_times_out_and_names_the_slow() {
        let mut rig = rig_of(2);
        rig.host().set_experience("a");
        rig.server.wait_for_clients(Time::SECOND);
        load_on_host(&mut rig);
        load_on_guest(&mut rig, 0);
        rig.tick(3);
        assert_eq!(rig.host_log(barriers), NOTHING);
        rig.tick(1);
        assert_eq!(rig.host_log(barriers), ["lifted without [1]"]);
    }

    #[test]
    fn a_barrier_does_not_wait_for_a_client_that_refuses_or_leaves() {
        let mut rig = rig_of(2);
        rig.host().set_experience("a");
        rig.server.wait_for_clients(LONG);
        load_on_host(&mut rig);
        fail_task(rig.guest(0));
        rig.tick(1);
        assert_eq!(rig.host_log(barriers), NOTHING);
        rig.leave(1);
        assert_eq!(rig.host_log(barriers), ["lifted without [0]"]);
    }

    #[test]
    fn a_barrier_with_nothing_to_wait_for_lifts_at_once() {
        for mut rig in [rig_of(1), rig_in_a(1)] {
            rig.server.wait_for_clients(LONG);
            assert_eq!(rig.host_log(barriers), ["lifted without []"]);
        }
    }

    #[test]
    fn a_barrier_follows_a_switch() {
        let mut rig = rig_of(1);
        rig.host().set_experience("a");
        rig.server.wait_for_clients(LONG);
        load_on_host(&mut rig);
        rig.host().set_experience("b");
        load_on_host(&mut rig);
        load_on_guest(&mut rig, 0);
        assert_eq!(rig.host_log(barriers), NOTHING);
        load_on_guest(&mut rig, 0);
        assert_eq!(rig.host_log(barriers), ["lifted without []"]);
    }

    #[test]
    fn a_barrier_can_be_cancelled() {
        let mut rig = rig_of(1);
        rig.host().set_experience("a");
        let ticket = rig.server.wait_for_clients(LONG);
        rig.host().cancel_ticket(ticket);
        load_everywhere(&mut rig);
        assert_eq!(rig.host_log(barriers), NOTHING);
    }
}
