//! Places, characters and objects.

use std::sync::Arc;

use super::{InteractorView, ObjectView, Runtime, taped};
use crate::base::{
    AbortCause, ActorId, Error, Location, Name, News, Place, Queries, System, Target, Time, Wish, hidden,
    known,
};
use crate::interaction::{InteractorDef, Scene};

/// Interaction.
impl Runtime {
    /// Says where an actor stands and which way it faces. Views follow on the next tick or press.
    /// Giving the same place again wakes nothing.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::NotFinite`].
    pub fn set_place(&mut self, actor: ActorId, place: Place) -> Result<(), Error> {
        taped!(self.set_place(actor, place) => Move);
        self.world.check(actor)?;
        if !place.at.is_finite() {
            return Err(Error::NotFinite(known!("at")));
        }
        if !place.heading.is_finite() {
            return Err(Error::NotFinite(known!("heading")));
        }
        if self.scene().set_place(actor, place) {
            self.world.announce(actor, News::Moved);
            self.sensing().notice_place(actor);
        }
        Ok(())
    }

    /// As [`set_place`](Self::set_place), for a move that the game decided and the player did not make.
    /// A server then refuses at once any request that was made from the old place.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::NotFinite`].
    pub fn teleport(&mut self, actor: ActorId, place: Place) -> Result<(), Error> {
        taped!(self.teleport(actor, place) => Teleport);
        self.set_place(actor, place)?;
        self.scene().forget_trail(actor);
        Ok(())
    }

    /// Where an actor stands, if it has been given a place.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`] if the actor is gone.
    pub fn place(&self, actor: ActorId) -> Result<Option<Place>, Error> {
        self.world.check(actor)?;
        Ok(self.world.actor(actor).place)
    }

    /// Presses a character's use button. Its views are brought up to date, and a use of its focus starts at once.
    /// If none does, [`InteractorView::refusal`] says why.
    ///
    /// ```
    /// use greenroom::{Effects, Library, Place, Refusal, Runtime, Spawn, Time};
    ///
    /// let library = Library::from_files([("chest.object.yaml", "
    ///     state: shut
    ///     distance: 2
    ///     sides: [{ actions: [{ state: shut, duration: 0.5s, then: open }] }]
    /// ")])?;
    /// let (mut runtime, mut effects) = (Runtime::new(library), Effects::new());
    /// let chest = runtime.spawn(Spawn::new("chest").at([0.0, 0.0, -5.0]))?;
    /// let thief = runtime.spawn(Spawn::empty().interactor())?;
    ///
    /// runtime.press(thief, &())?;
    /// assert_eq!(runtime.interactor(thief)?.refusal(), Some(Refusal::Distance));
    ///
    /// // Heading 0 faces −Z.
    /// runtime.set_place(thief, Place::new([0.0, 0.0, -4.0], 0.0))?;
    /// runtime.press(thief, &())?;
    /// assert_eq!(runtime.object(chest)?.user(), Some(thief));
    ///
    /// runtime.tick(Time::from_millis(500), &(), &mut effects);
    /// assert!(runtime.is_in(chest, "open")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`interactor`](Self::interactor). A press that is refused is no error.
    pub fn press(&mut self, character: ActorId, queries: &dyn Queries) -> Result<(), Error> {
        taped!(self.press(character; queries) => Press);
        self.with_character(character, |scene| {
            scene.press(character, Wish { target: Target::Focus, verb: None }, queries)
        })
    }

    /// The same for one verb. It uses the best of the objects that offer that verb, which need not be the focus.
    ///
    /// # Errors
    /// As [`press`](Self::press), or [`Error::Unknown`] if no object in the library has the verb.
    pub fn press_verb(
        &mut self,
        character: ActorId,
        verb: impl Into<Name>,
        queries: &dyn Queries,
    ) -> Result<(), Error> {
        taped!(self.press_verb(character, verb; queries) => PressVerb);
        let verb = Some(self.library.check_verb(verb.into())?);
        self.with_character(character, |scene| {
            scene.press(character, Wish { target: Target::Focus, verb }, queries)
        })
    }

    /// A press for one object, whatever the focus is, as an AI makes. With no verb it uses the object's first.
    /// Every test still applies. It ends a lasting use of that object, and cancels nothing.
    ///
    /// # Errors
    /// As [`interactor`](Self::interactor) and [`object`](Self::object). [`Error::Unknown`] if no object in the
    /// library has the verb.
    pub fn use_object(
        &mut self,
        character: ActorId,
        object: ActorId,
        verb: Option<Name>,
        queries: &dyn Queries,
    ) -> Result<(), Error> {
        taped!(self.use_object(character, object, verb; queries) => Use);
        self.object(object)?;
        let verb = verb.map(|verb| self.library.check_verb(verb)).transpose()?;
        self.with_character(character, |scene| {
            scene.press(character, Wish { target: Target::Object(object), verb }, queries)
        })
    }

    /// Keeps a slot in an object for a character that is on its way, for `lease` at most. Says whether it did,
    /// and if not, [`InteractorView::refusal`] says why. [`abort_use`](Self::abort_use) gives the slot up.
    ///
    /// # Errors
    /// As [`interactor`](Self::interactor) and [`object`](Self::object). On a client, [`Error::ServerOnly`] if
    /// either actor is the server's.
    pub fn reserve(
        &mut self,
        character: ActorId,
        object: ActorId,
        lease: impl Into<Time>,
        queries: &dyn Queries,
    ) -> Result<bool, Error> {
        taped!(self.reserve(character, object, lease; queries) => Reserve);
        self.object(object)?;
        self.interactor(character)?;
        if self.world.standing(character).is_copy() || self.world.standing(object).is_copy() {
            return Err(Error::ServerOnly("reserve its objects"));
        }
        self.with_character(character, |scene| scene.reserve(character, object, lease.into(), queries))?;
        Ok(self.interactor(character).is_ok_and(|view| view.refusal().is_none()))
    }

    /// The nearest object with a tag, within `radius` metres, that the character could use if it stood in place.
    ///
    /// # Errors
    /// As [`interactor`](Self::interactor). [`Error::NotFinite`] if the radius is NaN. One below 0 counts as 0.
    pub fn nearest_usable(
        &self,
        character: ActorId,
        tag: impl Into<Name>,
        radius: f32,
        queries: &dyn Queries,
    ) -> Result<Option<ActorId>, Error> {
        self.interactor(character)?;
        if radius.is_nan() {
            return Err(Error::NotFinite(known!("radius")));
        }
        Ok(self.interaction.nearest_usable(
            &self.library.objects,
            &self.world,
            character,
            (tag.into(), radius.max(0.0)),
            queries,
        ))
    }

    /// Lets go of the button. That resets a hold, and aborts the use of an object with `cancel: on_release`.
    ///
    /// # Errors
    /// As [`interactor`](Self::interactor).
    pub fn release(&mut self, character: ActorId) -> Result<(), Error> {
        taped!(self.release(character) => Release);
        self.with_character(character, |scene| scene.release(character))
    }

    /// Ends a character's use, if it has one, whatever the object's `cancel` says. Nothing is committed.
    ///
    /// # Errors
    /// As [`interactor`](Self::interactor). On a client, [`Error::ServerOnly`] unless the use is one that the
    /// player could cancel.
    pub fn abort_use(&mut self, character: ActorId, cause: AbortCause) -> Result<(), Error> {
        taped!(self.abort_use(character, cause) => Abort);
        if !self.interactor(character)?.character.may_abort(&self.library.objects) {
            return Err(Error::ServerOnly("abort this use"));
        }
        self.with_character(character, |scene| scene.call_off(character, cause))
    }

    /// Says whether this machine controls a character, which it does at first.
    /// Losing control aborts the character's use, and takes away its views and its focus.
    ///
    /// In multiplayer the character's owner decides too, and a client's use goes on once its request has left.
    ///
    /// # Errors
    /// As [`interactor`](Self::interactor).
    pub fn set_controlled(&mut self, character: ActorId, is_controlled: bool) -> Result<(), Error> {
        taped!(self.set_controlled(character, is_controlled) => Controlled);
        self.with_character(character, |scene| scene.set_controlled(character, is_controlled))
    }

    /// Says that one of a character's triggers has begun to overlap an object.
    /// The object is tracked until each such call has had its [`end_overlap`](Self::end_overlap).
    ///
    /// # Errors
    /// As [`interactor`](Self::interactor) and [`object`](Self::object).
    pub fn begin_overlap(&mut self, character: ActorId, object: ActorId) -> Result<(), Error> {
        taped!(self.begin_overlap(character, object) => BeginOverlap);
        self.object(object)?;
        self.with_character(character, |scene| scene.begin_overlap(character, object))
    }

    /// Says that one of a character's triggers no longer overlaps an object.
    /// An overlap that never began is ignored, as is one whose object has despawned.
    ///
    /// # Errors
    /// As [`interactor`](Self::interactor).
    pub fn end_overlap(&mut self, character: ActorId, object: ActorId) -> Result<(), Error> {
        taped!(self.end_overlap(character, object) => EndOverlap);
        self.with_character(character, |scene| scene.end_overlap(character, object))
    }

    /// Reads what a character sees and is using.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::Lacks`] if it has no `interactor`.
    pub fn interactor(&self, actor: ActorId) -> Result<InteractorView<'_>, Error> {
        self.world.check(actor)?;
        let character = self.interaction.characters.get(actor).ok_or(Error::Lacks("interactor"))?;
        Ok(InteractorView { id: actor, character, runtime: self })
    }

    /// Reads an object. To change it, [`set`](Self::set) its `object.state` or `object.enabled`.
    ///
    /// # Errors
    /// [`Error::NoSuchActor`], or [`Error::Lacks`] if it is no object.
    pub fn object(&self, actor: ActorId) -> Result<ObjectView<'_>, Error> {
        self.world.check(actor)?;
        let object = self.interaction.objects.get(actor).ok_or(Error::Lacks("object"))?;
        let is_enabled = self.world.get_as(actor, hidden::object_enabled()) == Some(true);
        Ok(ObjectView { def: &self.library.objects[object.def], object, world: &self.world, is_enabled })
    }

    fn with_character(&mut self, id: ActorId, call: impl FnOnce(&mut Scene<'_>)) -> Result<(), Error> {
        self.interactor(id)?;
        call(&mut self.scene());
        self.apply_outbox();
        Ok(())
    }

    pub(super) fn scene(&mut self) -> Scene<'_> {
        Scene { defs: &self.library.objects, world: &mut self.world, state: &mut self.interaction }
    }

    pub(super) fn deliver_use(&mut self, id: ActorId, wish: Wish, location: Location) {
        if self.world.is_alive(id) && !self.scene().send_on_errand(id, wish) {
            self.world.warn(id, location, "`use` does nothing, as the actor has no `interactor`");
        }
    }

    pub(super) fn attach_object(&mut self, id: ActorId, index: u32) {
        self.scene().add_object(id, index);
    }

    pub(super) fn attach_interactor(&mut self, id: ActorId, def: &Arc<InteractorDef>) {
        self.scene().add_character(id, def);
    }

    pub(super) fn detach_interaction(&mut self, id: ActorId) {
        self.scene().remove(id);
    }

    pub(super) fn notice_change(&mut self, id: ActorId) {
        self.scene().notice_change(id);
    }

    pub(super) fn notice_pause(&mut self, id: ActorId) {
        self.scene().notice_pause(id);
    }

    pub(super) fn tick_interaction(&mut self, queries: &dyn Queries) {
        let Self { library, world, interaction, .. } = self;
        world.for_each_awake(System::Interaction, |world, id, _| {
            Scene { defs: &library.objects, world, state: interaction }.step(id, queries);
        });
        if self.interaction.shared.has_petitions() {
            // What this tick's uses have committed, such as a despawn, is in force before anything is granted.
            self.apply_outbox();
            self.scene().hear_requests(queries);
        }
    }
}
