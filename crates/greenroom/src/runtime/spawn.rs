//! Bringing actors into being, and removing them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Runtime;
use crate::base::{ActorId, EffectKind, Error, Name, Place, Value, Vec3, World, known};
use crate::chart::Machines;
use crate::library::{ActorDef, Blueprint, Definitions, Parts};
use crate::source::Diagnostics;

/// What to spawn. A plain name converts to one, as in `runtime.spawn("door")`.
///
/// ```
/// use greenroom::Spawn;
///
/// let ann = Spawn::new().from("player").name("ann").var("has_key", true).at([0.0, 0.0, -2.0]);
/// let guard = Spawn::new().brain("guard").animator("humanoid").chart("alarm");
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Spawn {
    recipe: Recipe,
    name: Option<Name>,
    vars: Vec<(Name, Value)>,
    at: Option<Vec3>,
    heading: Option<f32>,
}

/// The part of a [`Spawn`] that decides its blueprint.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Recipe {
    from: Option<Name>,
    charts: Vec<Name>,
    brain: Option<Name>,
    animator: Option<Name>,
    object: Option<Name>,
    is_character: bool,
}

#[derive(Clone, Default)]
pub(super) struct Blueprints(FxHashMap<Recipe, Arc<Blueprint>>);

impl Spawn {
    /// An actor with nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts from the actor's file of this name. If there is none, from every definition of this name.
    pub fn from(mut self, name: impl Into<Name>) -> Self {
        self.recipe.from = Some(name.into());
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

    /// Names it, so that actions can aim at it, as in `send gate open`. No two living actors share a name.
    pub fn name(self, name: impl Into<Name>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Overrides a variable's starting value.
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

    pub(crate) fn blueprint(&self, library: &Definitions) -> Result<Blueprint, Error> {
        self.recipe.blueprint(library)
    }
}

impl From<&str> for Spawn {
    fn from(name: &str) -> Self {
        Self::new().from(name)
    }
}

impl From<Name> for Spawn {
    fn from(name: Name) -> Self {
        Self::new().from(name)
    }
}

impl Recipe {
    fn blueprint(&self, library: &Definitions) -> Result<Blueprint, Error> {
        let layers: Vec<&ActorDef> =
            self.from.and_then(|name| library.actors.get(name)).into_iter().collect();
        let mut parts = match self.from {
            Some(name) if layers.is_empty() => library.parts_named(name)?,
            _ => library.parts_of(&layers, &mut Diagnostics::default()),
        };
        for &name in &self.charts {
            let chart = library.charts.find(name)?;
            if parts.charts.contains(&chart) {
                return Err(Error::AlreadyRunning(name));
            }
            parts.charts.push(chart);
        }
        parts.brain = self.brain.map(|name| library.brains.find(name)).transpose()?.or(parts.brain);
        parts.animator =
            self.animator.map(|name| library.animators.find(name)).transpose()?.or(parts.animator);
        parts.object = self.object.map(|name| library.objects.find(name)).transpose()?.or(parts.object);

        let defaults = ActorDef { interactor: self.is_character.then(Arc::default), ..ActorDef::default() };
        let (blueprint, clashes) = library.blueprint(parts, &[&[&defaults], &layers[..]].concat());
        clashes.first().map_or(Ok(blueprint), |clash| Err(clash.error()))
    }
}

impl Definitions {
    /// Every definition of this name, as the parts of one actor.
    pub(crate) fn parts_named(&self, name: Name) -> Result<Parts, Error> {
        let parts = Parts {
            charts: self.charts.index_of(name).into_iter().collect(),
            brain: self.brains.index_of(name),
            animator: self.animators.index_of(name),
            object: self.objects.index_of(name),
        };
        let known = [
            self.actors.names(),
            self.charts.names(),
            self.brains.names(),
            self.animators.names(),
            self.objects.names(),
        ];
        if parts == Parts::default() {
            Err(Error::unknown("actor or definition", name, known.concat()))
        } else {
            Ok(parts)
        }
    }
}

impl Runtime {
    /// Spawns an actor. Its machines, brain and animator enter their first states at once.
    ///
    /// # Errors
    /// If a name is unknown or taken, or a variable has the wrong type.
    pub fn spawn(&mut self, spawn: impl Into<Spawn>) -> Result<ActorId, Error> {
        let Spawn { recipe, name, vars, at, heading } = spawn.into();
        let blueprint = match self.blueprints.0.get(&recipe) {
            Some(known) => known.clone(),
            None => {
                let blueprint = Arc::new(recipe.blueprint(&self.library)?);
                self.blueprints.0.insert(recipe, blueprint.clone());
                blueprint
            }
        };
        let values = vars.into_iter().map(|(name, value)| {
            let old = blueprint
                .vars
                .get(name)
                .ok_or_else(|| Error::unknown("variable", name, blueprint.vars.layout().names()))?;
            Ok((name, World::fit(name, old, value)?))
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
        self.world.actor_mut(id).place = place;
        self.start(id, &blueprint, &values);
        self.apply_outbox();
        Ok(id)
    }

    /// The first half of spawning. Several actors can be created and then started, so that they see each other.
    pub(crate) fn create(&mut self, blueprint: &Blueprint, name: Option<Name>) -> Result<ActorId, Error> {
        if let Some(name) = name.filter(|&name| self.world.named(name).is_some()) {
            return Err(Error::NameTaken(name));
        }
        let id = self.world.add_actor(name, blueprint.vars.clone());
        self.world.actor_mut(id).place = blueprint.place;
        if blueprint.runs_while_paused {
            self.world.set_runs_while_paused(id, true);
        }
        Ok(id)
    }

    /// The second half. The caller then applies the outbox.
    pub(crate) fn start(&mut self, id: ActorId, blueprint: &Blueprint, values: &[(Name, Value)]) {
        for (var, other) in &blueprint.references {
            self.world.set(id, *var, self.world.named(other.name).into());
        }
        values.iter().for_each(|&(name, value)| self.world.set(id, name, value));
        self.world.report(id, EffectKind::Spawned);

        let Parts { charts, brain, animator, object } = &blueprint.parts;
        object.inspect(|&object| self.attach_object(id, object));
        blueprint.interactor.as_ref().inspect(|interactor| self.attach_interactor(id, interactor));
        animator.inspect(|&animator| self.attach_animator(id, animator));
        brain.inspect(|&brain| self.attach_brain(id, brain));
        for &chart in charts {
            let machines = self.machines.get_or_insert_with(id, Machines::default);
            if let Err(error) = machines.start(&self.library.charts, &mut self.world, id, chart) {
                self.world.warn(id, None, error.to_string());
            }
        }
    }

    /// Removes an actor. Its uses abort, its tasks are cancelled and each exit action runs once.
    ///
    /// # Errors
    /// If it is gone already.
    pub fn despawn(&mut self, id: ActorId) -> Result<(), Error> {
        self.world.check(id)?;
        self.remove(id);
        self.apply_outbox();
        Ok(())
    }

    pub(super) fn remove(&mut self, id: ActorId) {
        self.detach_interaction(id);
        self.detach_brain(id);
        if let Some(mut machines) = self.machines.remove(id) {
            machines.stop_all(&self.library.charts, &mut self.world, id);
        }
        self.detach_animator(id);
        self.world.report(id, EffectKind::Despawned);
        self.world.remove_actor(id);
    }
}
