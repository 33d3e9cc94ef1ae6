//! Random things that a game does to an actor.

use greenroom::{ActorId, Effects, Event, Fields, QueuePolicy, Runtime, Scope, Time};

use crate::dice::Dice;
use crate::project::Project;
use crate::yaml::EVENTS;

#[derive(Clone, Debug)]
pub(crate) enum Move {
    Tick(Time),
    Send(Event),
    Finish(usize),
    Fail(usize),
    Flag(bool),
    Pause(bool),
    PauseGame(bool),
}

impl Move {
    pub(crate) fn roll(dice: &mut Dice<'_>, project: &Project) -> Self {
        match dice.below(32) {
            0..14 => Self::Tick(Time::from_millis(dice.pick(&[100, 100, 50, 0, 1000]))),
            14..24 => Self::Send(roll_event(dice, project)),
            24..27 => Self::Finish(dice.below(4)),
            27 => Self::Fail(dice.below(4)),
            28 => Self::Flag(dice.one_in(2)),
            29 | 30 => Self::Pause(dice.one_in(4)),
            _ => Self::PauseGame(dice.one_in(4)),
        }
    }

    /// Some moves are refused, such as resuming an actor that is not paused. That is part of the test.
    pub(crate) fn make(&self, runtime: &mut Runtime, actor: ActorId, effects: &mut Effects) {
        let tasks = Vec::from_iter(runtime.tasks().iter().map(|task| task.id));
        match *self {
            Self::Tick(dt) => runtime.tick(dt, &(), effects),
            Self::Send(ref event) => _ = runtime.send(actor, event.clone()),
            Self::Finish(_) | Self::Fail(_) if tasks.is_empty() => {}
            Self::Finish(which) => _ = runtime.finish(tasks[which % tasks.len()], Fields::new()),
            Self::Fail(which) => _ = runtime.fail(tasks[which % tasks.len()], "no path"),
            Self::Flag(flag) => runtime.set(actor, "flag", flag).unwrap(),
            Self::Pause(true) => runtime.pause(actor, "menu").unwrap(),
            Self::Pause(false) => _ = runtime.resume(actor, "menu"),
            Self::PauseGame(paused) => runtime.set_game_paused(paused),
        }
        runtime.flush(effects);
    }
}

fn roll_event(dice: &mut Dice<'_>, project: &Project) -> Event {
    let mut event = Event::new(dice.pick(EVENTS))
        .queue(dice.pick(&[
            QueuePolicy::All,
            QueuePolicy::All,
            QueuePolicy::KeepFirst,
            QueuePolicy::KeepLast,
        ]))
        .handlers(!dice.one_in(6))
        .submachines(!dice.one_in(6));
    if dice.one_in(4) {
        event = event.expire(Time::from_millis(dice.pick(&[100, 0, 300])));
    }
    if dice.one_in(6) {
        let owners = project.states.iter().filter_map(|state| state.owner);
        let state = dice.pick(&Vec::from_iter(owners.chain([1, 2])));
        event = event.to_state(format!("s{state}")).scope(dice.pick(&[Scope::Actor, Scope::State]));
    }
    event
}
