//! Between what happens in a runtime and what is said of it, in both directions.

use super::protocol::{Appearance, BrainNews, Deed, History, Pause};
use crate::base::{ActorId, Cue, EffectKind, Name, News, Type, Value, hidden};
use crate::runtime::Runtime;

impl Deed {
    /// A variable is not among these, because it is read only when its turn comes.
    pub(super) fn from_news(news: News) -> Option<Self> {
        Some(match news {
            News::Effect(EffectKind::Entered { chart, path, .. }) => Self::Entered { chart, path },
            News::Effect(EffectKind::Exited { chart, path, .. }) => Self::Exited { chart, path },
            News::Effect(EffectKind::Finished { chart }) => Self::Finished { chart },
            News::Effect(EffectKind::Emitted { name, fields }) => Self::Emitted { name, fields },
            News::Trigger(name) => Self::Trigger { name },
            News::Play(Cue { state, layer, blend }) => Self::Play { state, layer, blend },
            News::Event(event) => Self::Event { event },
            _ => return None,
        })
    }

    /// Does here what was done there, to a living actor. Says whether that made sense.
    pub(super) fn repeat(self, runtime: &mut Runtime, actor: ActorId) -> bool {
        let world = &mut runtime.world;
        match self {
            Self::Entered { chart, path } => return runtime.mirror_entry(actor, chart, path),
            Self::Exited { chart, path } => return runtime.mirror_exit(actor, chart, path),
            Self::Event { event } => return runtime.send(actor, event).is_ok(),
            Self::Var { name, value } => return world.write(actor, name, value).is_ok(),
            Self::Finished { chart } => world.report(actor, EffectKind::Finished { chart }),
            Self::Emitted { name, fields } => {
                let living = |value| match value {
                    Value::Actor(other) => Value::Actor(other.filter(|&other| world.is_alive(other))),
                    value => value,
                };
                let fields = fields.iter().map(|(name, value)| (name, living(value))).collect();
                world.report(actor, EffectKind::Emitted { name, fields });
            }
            Self::Trigger { name } => {
                runtime.set_trigger(actor, hidden::trigger(name));
                runtime.world.announce(actor, News::Trigger(name));
            }
            Self::Play { state, layer, blend } => {
                let cue = Cue { state, layer, blend };
                // The machine that ran the chart has warned of an actor that cannot play it.
                if runtime.play_cue(actor, cue).is_ok() {
                    runtime.world.announce(actor, News::Play(cue));
                }
            }
        }
        true
    }
}

impl BrainNews {
    pub(super) fn from_news(news: &News) -> Option<Self> {
        Some(match *news {
            News::Effect(EffectKind::BrainChanged { state, previous, instigator, reason }) => {
                Self::Changed { state, previous, instigator, reason }
            }
            News::Effect(EffectKind::Stunned { duration }) => Self::Stunned { duration },
            News::Effect(EffectKind::Fled) => Self::Fled,
            News::Effect(EffectKind::Defeated { killer }) => Self::Defeated { killer },
            _ => return None,
        })
    }

    pub(super) fn into_effect(self) -> EffectKind {
        let known = |actor: Option<ActorId>| actor.filter(|&actor| actor != ActorId::NOBODY);
        match self {
            Self::Changed { state, previous, instigator, reason } => {
                EffectKind::BrainChanged { state, previous, instigator: known(instigator), reason }
            }
            Self::Stunned { duration } => EffectKind::Stunned { duration },
            Self::Fled => EffectKind::Fled,
            Self::Defeated { killer } => EffectKind::Defeated { killer: known(killer) },
        }
    }
}

impl Pause {
    pub(super) fn of(runtime: &Runtime, actor: ActorId) -> Self {
        let world = &runtime.world;
        Self {
            is_paused: !world.pauses(actor).is_empty(),
            runs_while_paused: world.runs_while_paused(actor),
            time_scale: Some(world.time_scale(actor)).filter(|&scale| scale != 1.0),
        }
    }
}

pub(super) fn appearance(runtime: &Runtime, actor: ActorId, is_owned: bool, is_new: bool) -> Appearance {
    let record = runtime.world.actor(actor);
    let history = || History {
        // An owner knows the states of the charts that it runs better than the server does.
        states: runtime
            .shared_states(actor, !is_owned)
            .iter()
            .map(|active| ((active.chart, active.path), active.time_in_state))
            .collect(),
        brain: runtime.brain_snapshot(actor),
        layers: (0..runtime.layer_count(actor))
            .filter_map(|layer| runtime.layer_snapshot(actor, layer))
            .collect(),
    };
    Appearance {
        id: actor.to_parts(),
        recipe: runtime.blueprint_of(actor).and_then(|blueprint| blueprint.recipe.clone()),
        name: runtime.world.name_of(actor),
        place: record.place,
        is_owned,
        pause: Pause::of(runtime, actor),
        vars: record.vars.replicated().collect(),
        using: runtime.use_snapshot(actor),
        history: (!is_new).then(history),
    }
}

impl Deed {
    /// Whether an actor's owner may tell the server this. Besides events, that is only what its charts could do.
    pub(super) fn is_open_to_owner(&self, runtime: &Runtime, actor: ActorId) -> bool {
        let Some(blueprint) = runtime.blueprint_of(actor) else { return false };
        let lent = &blueprint.lent;
        match self {
            Self::Entered { chart, .. } | Self::Exited { chart, .. } | Self::Finished { chart } => {
                lent.charts.contains(chart)
            }
            Self::Emitted { name, fields } => lent.emits.iter().any(|(emit, types)| {
                let is_given = |&(field, ty): &(Name, Type)| {
                    fields.iter().any(|(given, value)| given == field && value.coerce(ty).is_some())
                };
                emit == name && fields.iter().count() == types.len() && types.iter().all(is_given)
            }),
            Self::Var { name, .. } => lent.vars.contains(name),
            Self::Trigger { name } => lent.triggers.contains(name),
            &Self::Play { state, layer, blend } => lent.cues.contains(&Cue { state, layer, blend }),
            Self::Event { event } => runtime.is_from_owner(event.name),
        }
    }
}
