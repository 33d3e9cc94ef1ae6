//! The component that makes an entity an actor.

use std::sync::{Arc, LazyLock};

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use greenroom::{ClientId, Spawn};
use serde::{Deserialize, Serialize};

use crate::{Datum, Greenroom};

/// Runs an actor's file on this entity, or else every definition of that name.
///
/// The actor starts once the definitions have loaded. Despawning the entity despawns the actor, and the other
/// way round. An actor that the runtime spawns gets an entity with this component, a `Transform` if it has a
/// place, and a `Name` if it has one.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_greenroom::prelude::*;
/// fn furnish(mut commands: Commands) {
///     let door = Actor::new("door").name("front").var("locked", true);
///     commands.spawn((door, Transform::from_xyz(0.0, 0.0, -4.0)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[component(immutable, on_insert = enter, on_discard = leave)]
#[reflect(Component, Default, Debug, Clone)]
#[must_use]
pub struct Actor {
    kind: Kind,
    #[reflect(ignore)]
    pub(crate) details: Option<Arc<Details>>,
}

/// One word in memory, and text in a scene's file.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(opaque, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[serde(from = "String", into = "String")]
struct Kind(Option<greenroom::Name>);

impl Kind {
    fn new(name: greenroom::Name) -> Self {
        Self((name != "").then_some(name))
    }
}

impl From<String> for Kind {
    fn from(text: String) -> Self {
        Self::new(text.into())
    }
}

impl From<Kind> for String {
    fn from(kind: Kind) -> Self {
        kind.0.map_or("", greenroom::Name::as_str).into()
    }
}

/// Few actors have these, so they are kept out of line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    pub(crate) spawn: Spawn,
    pub(crate) name: Option<greenroom::Name>,
    pub(crate) vars: Vec<(greenroom::Name, Datum)>,
    pub(crate) owner: Option<ClientId>,
    pub(crate) is_guest: bool,
}

impl Actor {
    /// An actor from the file of this name.
    pub fn new(kind: impl Into<greenroom::Name>) -> Self {
        Self { kind: Kind::new(kind.into()), details: None }
    }

    /// Names it, so that actions can aim at it and [`Greenroom::find`] finds it.
    pub fn name(mut self, name: impl Into<greenroom::Name>) -> Self {
        self.details_mut().name = Some(name.into());
        self
    }

    /// Overrides a variable's starting value.
    pub fn var(mut self, var: impl Into<greenroom::Name>, value: impl Into<Datum>) -> Self {
        self.details_mut().vars.push((var.into(), value.into()));
        self
    }

    /// On a server, gives it to a client.
    pub fn owned_by(mut self, client: ClientId) -> Self {
        self.details_mut().owner = Some(client);
        self
    }

    /// Adds to what its file gives it, as in `.customized(|spawn| spawn.chart("alarm").tag("vip"))`.
    pub fn customized(mut self, customize: impl FnOnce(Spawn) -> Spawn) -> Self {
        let spawn = &mut self.details_mut().spawn;
        *spawn = customize(std::mem::take(spawn));
        self
    }

    /// The name of its file. It is empty for an actor that was made with none.
    pub fn kind(&self) -> &str {
        self.kind.0.map_or("", greenroom::Name::as_str)
    }

    pub(crate) fn file(&self) -> Option<greenroom::Name> {
        self.kind.0
    }

    /// One that the runtime has spawned, so that it has no place in another runtime.
    pub(crate) fn guest(kind: Option<greenroom::Name>) -> Self {
        static DETAILS: LazyLock<Arc<Details>> =
            LazyLock::new(|| Arc::new(Details { is_guest: true, ..default() }));
        Self { kind: Kind(kind), details: Some(DETAILS.clone()) }
    }

    pub(crate) fn is_guest(&self) -> bool {
        self.details.as_ref().is_some_and(|details| details.is_guest)
    }

    fn details_mut(&mut self) -> &mut Details {
        Arc::make_mut(self.details.get_or_insert_default())
    }
}

/// On the actors that this machine controls: all of them alone, those with no [`Owner`] on a server, and its own
/// on a client. One that the game spawns for itself has it at once, before it has started.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Controlled;

/// On a server, the client that controls this actor. To change it, call `set_owner` on [`Greenroom::server_mut`].
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Deref)]
#[component(immutable)]
#[reflect(opaque, Component, Debug, PartialEq, Clone)]
pub struct Owner(pub ClientId);

fn enter(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(mut greenroom) = world.get_resource_mut::<Greenroom>()
        && greenroom.cast.id(entity).is_none()
    {
        greenroom.newcomers.push_back(entity);
        // If this waited for the start, a level's entities would fill one table and then all move to another.
        let details = world.get::<Actor>(entity).and_then(|actor| actor.details.as_deref());
        if details.is_none_or(|details| details.owner.is_none()) {
            world.commands().entity(entity).try_insert_if_new(Controlled);
        }
    }
}

fn leave(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let Some(greenroom) = world.get_resource_mut::<Greenroom>() else { return };
    let Greenroom { host, cast, mistakes, .. } = greenroom.into_inner();
    let Some(id) = cast.release(entity) else {
        // No effect will come to take it off.
        world.commands().entity(entity).try_remove::<Controlled>();
        return;
    };
    if let Some(host) = host
        && host.runtime().exists(id)
    {
        mistakes.check(host.runtime_mut().despawn(id));
    }
}
