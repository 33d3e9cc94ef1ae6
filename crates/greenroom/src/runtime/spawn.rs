//! Bringing actors into being, and removing them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Runtime, taped};
use crate::base::limits::MAX_BLUEPRINTS;
use crate::base::{
    ActorId, EffectKind, Error, Name, Place, Standing, Type, Value, Vec3, World, known, world_name,
};
use crate::experience::Entrance;
use crate::library::{Blueprint, Definitions, Parts, Recipe};

/// What to spawn. A plain name converts to one, as in `runtime.spawn("door")`.
///
/// ```
/// use greenroom::Spawn;
///
/// let ann = Spawn::new("player").name("ann").var("has_key", true).at([0.0, 0.0, -2.0]);
/// let guard = Spawn::empty().brain("guard").animator("humanoid").chart("alarm");
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Spawn {
    pub(super) recipe: Recipe,
    pub(super) name: Option<Name>,
    pub(super) vars: Vec<(Name, Value)>,
    pub(super) at: Option<Vec3>,
    pub(super) heading: Option<f32>,
}

#[derive(Clone, Default)]
pub(super) struct Blueprints {
    pub(super) by_recipe: FxHashMap<Recipe, Arc<Blueprint>>,
    /// A scenario's actors, which no library holds, by their names.
    pub(super) described: FxHashMap<Name, Arc<Blueprint>>,
}

impl Blueprints {
    pub(super) fn describe_again(&mut self, library: &Definitions) {
        self.by_recipe.clear();
        for blueprint in self.described.values_mut() {
            *blueprint = Arc::new(library.describe_again(blueprint));
        }
    }
}

impl Spawn {
    /// An actor of a kind: the actor's file of this name, or if there is none, every definition of this name.
    pub fn new(kind: impl Into<Name>) -> Self {
        Self::empty().kind(kind)
    }

    /// An actor with nothing yet, which is the default.
    pub fn empty() -> Self {
        Self::default()
    }

    /// Gives it a kind, as [`new`](Self::new) does, and keeps what has been added.
    pub fn kind(mut self, kind: impl Into<Name>) -> Self {
        self.recipe.from = Some(kind.into());
        self
    }

    /// Adds a chart.
    pub fn chart(mut self, chart: impl Into<Name>) -> Self {
        self.recipe.charts.push(chart.into());
        self
    }

    /// Gives it a brain.
    pub fn brain(mut self, brain: impl Into<Name>) -> Self {
        self.recipe.brain = Some(brain.into());
        self
    }

    /// Gives it an animator.
    pub fn animator(mut self, animator: impl Into<Name>) -> Self {
        self.recipe.animator = Some(animator.into());
        self
    }

    /// Makes it an object that characters can use.
    pub fn object(mut self, object: impl Into<Name>) -> Self {
        self.recipe.object = Some(object.into());
        self
    }

    /// Makes it a character that can use objects, with the default settings unless its file has others.
    pub fn interactor(mut self) -> Self {
        self.recipe.is_character = true;
        self
    }

    /// Adds a tag to those in its file.
    pub fn tag(mut self, tag: impl Into<Name>) -> Self {
        self.recipe.tags.push(tag.into());
        self
    }

    /// Names it, so that actions can aim at it, as in `send gate open`. No two living actors share a name.
    pub fn name(self, name: impl Into<Name>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Overrides a variable's starting value. Give a reference a name, and it points at the actor of that name,
    /// now or when that spawns.
    pub fn var(mut self, var: impl Into<Name>, value: impl Into<Value>) -> Self {
        self.vars.push((var.into(), value.into()));
        self
    }

    /// Where it stands, in metres.
    pub fn at(self, at: impl Into<Vec3>) -> Self {
        Self { at: Some(at.into()), ..self }
    }

    /// Which way it faces, in degrees: 0 faces −Z, and 90 faces +X.
    pub fn heading(self, heading: f32) -> Self {
        Self { heading: Some(heading), ..self }
    }

    /// A stage's actor, without its `vars`.
    pub(super) fn entering(entrance: &Entrance, seat: Option<usize>) -> Self {
        let (name, at) = (Some(entrance.name_for(seat)), entrance.spot_for(seat));
        Self { recipe: Recipe::entering(entrance), name, at, heading: entrance.heading, vars: Vec::new() }
    }

    pub(crate) fn blueprint(&self, library: &Definitions) -> Result<Blueprint, Error> {
        self.recipe.blueprint(library)
    }
}

impl From<&str> for Spawn {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<Name> for Spawn {
    fn from(name: Name) -> Self {
        Self::new(name)
    }
}

impl Runtime {
    /// Spawns an actor. Its machines, brain and animator enter their first states at once.
    ///
    /// # Errors
    /// [`Error::Unknown`] for a definition or a variable, [`Error::NameTaken`], or [`Error::OverLimit`]. As
    /// [`set`](Self::set) for a starting value or a place that does not fit, and as
    /// [`start_chart`](Self::start_chart) for definitions that clash.
    pub fn spawn(&mut self, spawn: impl Into<Spawn>) -> Result<ActorId, Error> {
        taped!(self.spawn(spawn) => Spawn);
        self.spawn_as(spawn.into(), Standing::Own)
    }

    pub(crate) fn blueprint_for(&mut self, recipe: &Recipe) -> Result<Arc<Blueprint>, Error> {
        if let Some(known) = self.blueprints.by_recipe.get(recipe) {
            return Ok(known.clone());
        }
        let blueprint = Arc::new(recipe.blueprint(&self.library)?);
        if self.blueprints.by_recipe.len() >= MAX_BLUEPRINTS {
            self.blueprints.by_recipe.clear();
        }
        self.blueprints.by_recipe.insert(recipe.clone(), blueprint.clone());
        Ok(blueprint)
    }

    pub(crate) fn spawn_as(&mut self, spawn: Spawn, standing: Standing) -> Result<ActorId, Error> {
        let id = self.bring_in(spawn, standing)?;
        self.apply_outbox();
        Ok(id)
    }

    /// The caller then applies the outbox.
    pub(super) fn bring_in(&mut self, spawn: Spawn, standing: Standing) -> Result<ActorId, Error> {
        let Spawn { recipe, name, vars, at, heading } = spawn;
        let blueprint = self.blueprint_for(&recipe)?;
        let values = vars.into_iter().map(|(name, value)| {
            let old = blueprint
                .vars
                .get(name)
                .ok_or_else(|| Error::unknown("variable", name, blueprint.vars.layout().names()))?;
            blueprint.vars.layout().check_word(name, value)?;
            let is_wired = matches!((old.ty(), value), (Type::Actor, Value::Name(Some(_))));
            Ok((name, if is_wired { value } else { World::fit(name, old, value)? }))
        });
        let values: Vec<(Name, Value)> = values.collect::<Result<_, Error>>()?;
        let mut place = blueprint.place;
        if at.is_some() || heading.is_some() {
            let old = place.unwrap_or_default();
            place = Some(Place::new(at.unwrap_or(old.at), heading.unwrap_or(old.heading)));
        }
        if place.is_some_and(|place| !place.at.is_finite() || !place.heading.is_finite()) {
            return Err(Error::NotFinite(known!("place")));
        }

        let id = self.create(&blueprint, name)?;
        let actor = self.world.actor_mut(id);
        (actor.place, actor.standing) = (place, standing);
        self.start(id, &blueprint, &values);
        Ok(id)
    }

    /// The first half of spawning. Several actors can be created and then started, so that they see each other.
    pub(crate) fn create(
        &mut self,
        blueprint: &Arc<Blueprint>,
        name: Option<Name>,
    ) -> Result<ActorId, Error> {
        if let Some(name) = name.filter(|&name| self.world.named(name).is_some()) {
            return Err(Error::NameTaken(name));
        }
        self.world.check_room()?;
        let id = self.world.add_actor(name, &blueprint.vars);
        self.world.actor_mut(id).place = blueprint.place;
        if name == Some(world_name()) {
            self.world.set_tags(id, &blueprint.tags.iter().copied().chain(name).collect());
        } else {
            self.world.set_tags(id, &blueprint.tags);
        }
        self.mounts.iter_mut().for_each(|mounts| mounts.note(id, &blueprint.parts));
        self.world.subscribe(id);
        self.world.follow_time_scale(id);
        self.made_from.get_or_insert_with(id, || blueprint.clone());
        if let Some(name) = name.filter(|_| blueprint.recipe.is_none()) {
            self.blueprints.described.insert(name, blueprint.clone());
        }
        if blueprint.runs_while_paused {
            self.world.set_runs_while_paused(id, true);
        }
        Ok(id)
    }

    /// The second half. The caller then applies the outbox.
    pub(crate) fn start(&mut self, id: ActorId, blueprint: &Blueprint, values: &[(Name, Value)]) {
        let references = blueprint.references.iter().map(|(var, other)| (*var, other.name.into()));
        let references = references.filter(|(var, _)| values.iter().all(|(given, _)| given != var));
        for (var, value) in references.chain(values.iter().copied()) {
            match (self.world.get(id, var), value) {
                _ if self.world.is_from_server(id, var) => {}
                (Some(Value::Actor(_)), Value::Name(Some(other))) => self.world.wire(id, var, other),
                _ => self.world.set(id, var, value),
            }
        }
        self.endow(id);
        self.world.complete_wiring(id);
        self.world.publish();
        self.world.report(id, EffectKind::Spawned);

        let Parts { charts, brain, animator, object } = &blueprint.parts;
        object.inspect(|&object| self.attach_object(id, object));
        blueprint.interactor.as_ref().inspect(|interactor| self.attach_interactor(id, interactor));
        animator.inspect(|&animator| self.attach_animator(id, animator));
        self.sensing().notice_place(id);
        brain.inspect(|&brain| self.attach_brain(id, brain));
        self.place_charts(id, charts, |_| true);
        self.equip(id);
        if self.world.name_of(id) == Some(world_name()) {
            self.greet_local_player();
        }
    }

    /// Removes an actor. Its uses abort, its tasks are cancelled and each exit action runs once.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`] if it is gone already, or [`Error::ServerOnly`] if it is a client's copy of the
    /// server's actor.
    pub fn despawn(&mut self, actor: ActorId) -> Result<(), Error> {
        taped!(self.despawn(actor) => Despawn);
        self.world.check(actor)?;
        if self.world.standing(actor).is_copy() {
            return Err(Error::ServerOnly("despawn its actors"));
        }
        self.remove(actor);
        self.apply_outbox();
        Ok(())
    }

    pub(crate) fn remove(&mut self, id: ActorId) {
        self.detach_interaction(id);
        self.detach_brain(id);
        self.sensing().remove(id);
        if let Some(mut machines) = self.machines.remove(id) {
            machines.stop_all(&self.library.charts, &mut self.world, id);
        }
        self.detach_animator(id);
        self.world.report(id, EffectKind::Despawned);
        self.world.remove_actor(id);
        self.made_from.remove(id);
        self.staging.grants.forget(id);
        self.mounts.iter_mut().for_each(|mounts| mounts.forget(id));
        self.offspring.remove(id);
    }
}
