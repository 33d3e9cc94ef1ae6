//! What stages give to the actors with a tag, present and future: charts, variables and values.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Runtime;
use crate::base::{ActorId, CopyOnWrite, Error, Fields, Name, PerActor, Value, World, rewind};
use crate::chart::{Machines, RunsOn};
use crate::experience::{Addition, CueId, Setting};
use crate::expr::Frame;
use crate::library::{ActorDef, Blueprint, Parts};

#[derive(Clone, Debug, Default)]
pub(super) struct Grants {
    /// In the order they were made.
    pub(super) standing: CopyOnWrite<Vec<Grant>>,
    /// What each actor has had from them, oldest first.
    pub(super) held: PerActor<Vec<(CueId, Holding)>>,
}

rewind!(Grants { tracked: [held], copied: [standing], kept: [] });

#[derive(Clone, Debug)]
pub(super) struct Grant {
    pub(super) id: CueId,
    /// Tags, or the names of actors.
    pub(super) to: Vec<Name>,
    pub(super) gift: Gift,
}

#[derive(Clone, Debug)]
pub(super) enum Gift {
    Parts(Arc<Blueprint>),
    Value(Name, Value),
}

/// An actor keeps a chart or a variable while any stage holds it. What it had of its own is never held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holding {
    Chart(u32),
    Var(Name),
    Value { var: Name, beneath: Value },
}

impl Grants {
    fn holds(&self, actor: ActorId, holding: Holding) -> bool {
        self.held.get(actor).is_some_and(|held| held.iter().any(|&(_, other)| other == holding))
    }

    pub(super) fn hold(&mut self, actor: ActorId, id: CueId, holding: Holding) {
        self.held.get_or_insert_with(actor, Vec::new).push((id, holding));
    }

    pub(super) fn added(&self) -> impl Iterator<Item = &Parts> {
        self.standing
            .iter()
            .filter_map(|it| if let Gift::Parts(added) = &it.gift { Some(&added.parts) } else { None })
    }

    pub(super) fn forget(&mut self, actor: ActorId) {
        self.held.remove(actor);
    }
}

impl Grant {
    pub(super) fn reaches(&self, world: &World, actor: ActorId) -> bool {
        self.to.iter().any(|&to| world.has_tag(actor, to) || world.name_of(actor) == Some(to))
    }
}

/// Giving.
impl Runtime {
    pub(super) fn grant_addition(&mut self, id: CueId, addition: &Addition) -> Result<(), Error> {
        let blueprint = self.library.added_by(&ActorDef::adding(addition))?;
        let to = addition.to.iter().map(|to| to.name).collect();
        self.grant(Grant { id, to, gift: Gift::Parts(Arc::new(blueprint)) })
    }

    pub(super) fn grant_settings(
        &mut self,
        id: CueId,
        settings: &[Setting],
        values: &Fields,
    ) -> Result<(), Error> {
        settings.iter().try_for_each(|Setting { of, var, value }| {
            let value = value.value(&mut self.world, &Frame::detached_with(values));
            self.grant(Grant { id, to: vec![of.name], gift: Gift::Value(*var, value) })
        })
    }

    fn grant(&mut self, grant: Grant) -> Result<(), Error> {
        let reached = grant.to.iter().flat_map(|&to| self.world.tagged(to).chain(self.world.named(to)));
        for actor in BTreeSet::from_iter(reached) {
            self.give_vars(actor, &grant)?;
            self.give_charts(actor, &grant);
        }
        self.staging.grants.standing.push(grant);
        Ok(())
    }

    /// Gives a new actor its variables and values, before anything of its own starts.
    pub(super) fn endow(&mut self, actor: ActorId) {
        for grant in self.grants_to(actor) {
            if let Err(error) = self.give_vars(actor, &grant) {
                self.world.warn(actor, None, format!("a stage passes this actor over: {error}"));
            }
        }
    }

    /// Starts the charts that stages give a new actor, after its own.
    pub(super) fn equip(&mut self, actor: ActorId) {
        self.grants_to(actor).iter().for_each(|grant| self.give_charts(actor, grant));
    }

    pub(super) fn grants_to(&self, actor: ActorId) -> Vec<Grant> {
        self.staging
            .grants
            .standing
            .iter()
            .filter(|grant| grant.reaches(&self.world, actor))
            .cloned()
            .collect()
    }

    fn give_vars(&mut self, actor: ActorId, &Grant { id, ref gift, .. }: &Grant) -> Result<(), Error> {
        match *gift {
            Gift::Parts(ref added) => {
                let is_new = |&(var, _): &(Name, Value)| self.world.get(actor, var).is_none();
                let new = Vec::from_iter(added.vars.iter().filter(is_new).map(|(var, _)| var));
                self.gain_vars(actor, added)?;
                let grants = &mut self.staging.grants;
                for (var, _) in added.vars.iter() {
                    if new.contains(&var) || grants.holds(actor, Holding::Var(var)) {
                        grants.hold(actor, id, Holding::Var(var));
                    }
                }
                for (var, to) in added.references.iter() {
                    if new.contains(var) && !self.world.is_from_server(actor, *var) {
                        self.world.wire(actor, *var, to.name);
                    }
                }
            }
            Gift::Value(var, value) => {
                // Actors of several kinds may share a tag.
                let Some(beneath) = self.world.get(actor, var) else { return Ok(()) };
                let value = match (beneath, value) {
                    (Value::Actor(_), Value::Name(Some(name))) => self.world.named(name).into(),
                    _ => value,
                };
                self.world.write(actor, var, value)?;
                self.staging.grants.hold(actor, id, Holding::Value { var, beneath });
            }
        }
        Ok(())
    }

    pub(super) fn give_charts(&mut self, actor: ActorId, grant: &Grant) {
        let Gift::Parts(added) = &grant.gift else { return };
        let fits = |(var, start): (Name, Value)| {
            self.world.get(actor, var).is_some_and(|held| held.ty() == start.ty())
        };
        if !added.vars.iter().all(fits) {
            return;
        }
        let is_copy = self.world.standing(actor).is_copy();
        let Self { library, world, machines, staging, .. } = self;
        let runs_here = |&&chart: &&u32| !is_copy || library.charts[chart].runs_on == RunsOn::Local;
        for &chart in added.parts.charts.iter().filter(runs_here) {
            let machines = machines.get_or_insert_with(actor, Machines::default);
            let is_started = machines.start(&library.charts, world, actor, chart).is_ok();
            if is_started || staging.grants.holds(actor, Holding::Chart(chart)) {
                staging.grants.hold(actor, grant.id, Holding::Chart(chart));
            }
        }
    }
}

/// Taking back.
impl Runtime {
    pub(super) fn revoke(&mut self, id: CueId) {
        self.staging.grants.standing.retain(|grant| grant.id != id);
        let is_holder = |&actor: &ActorId| {
            self.staging
                .grants
                .held
                .get(actor)
                .is_some_and(|held| held.iter().any(|&(holder, _)| holder == id))
        };
        for actor in Vec::from_iter(self.actors().filter(is_holder)) {
            let mut held = self.staging.grants.held.remove(actor).unwrap_or_default();
            while let Some(position) = held.iter().rposition(|&(holder, _)| holder == id) {
                let (_, holding) = held.remove(position);
                if !pass_on(holding, &mut held, position) {
                    self.take_back(actor, holding);
                }
            }
            if !held.is_empty() {
                self.staging.grants.held.get_or_insert_with(actor, || held);
            }
        }
    }

    pub(super) fn take_back(&mut self, actor: ActorId, holding: Holding) {
        let Self { library, world, machines, .. } = self;
        match holding {
            Holding::Chart(chart) => {
                machines.get_mut(actor).map(|machines| machines.stop(&library.charts, world, actor, chart));
            }
            Holding::Value { var, beneath } => world.set(actor, var, beneath),
            // The server may have sent a copy's next value already, and would not send it again.
            Holding::Var(var) if world.is_from_server(actor, var) => {}
            Holding::Var(var) => {
                let Some(last) = world.get(actor, var) else { return };
                if let Value::Actor(_) = last {
                    world.set(actor, var, Value::Actor(None));
                }
                world.hold_back(actor, var, last);
                world.actor_mut(actor).vars.remove(var);
            }
        }
    }
}

/// Leaves a holding, which was at `position`, to another stage that needs it. Says whether there is one.
fn pass_on(holding: Holding, others: &mut [(CueId, Holding)], position: usize) -> bool {
    let Holding::Value { var, .. } = holding else {
        return others.iter().any(|&(_, other)| other == holding);
    };
    let mut later = others[position..].iter_mut().map(|(_, other)| other);
    let above = later.find(|other| matches!(other, Holding::Value { var: name, .. } if *name == var));
    above.map(|above| *above = holding).is_some()
}
