//! Saves, loads and hot reload. All three go by way of the same tree of names.

mod describing;
mod editions;
mod file;
mod makeup;
mod restoring;
mod staged;

use std::sync::Arc;

pub use file::Save;

use super::{Call, Runtime, taped};
use crate::base::saving::{Purpose, Repair, SaveError, Saved, Scribe};
use crate::base::{Basis, ClientId, Name, World};
use crate::library::{Blueprint, Library};

/// Saves and hot reload.
impl Runtime {
    /// The whole state of the game, by names that outlast edits to the files.
    ///
    /// ```
    /// use greenroom::{Library, Runtime, Save};
    ///
    /// let library = Library::from_files([("lamp.chart.yaml", "{ vars: { fuel: 9 }, states: { lit: {} } }")])?;
    /// let mut runtime = Runtime::new(library.clone());
    /// let lamp = runtime.spawn("lamp")?;
    /// runtime.set(lamp, "fuel", 4)?;
    /// let bytes = runtime.save().with_data("level 3").to_bytes();
    ///
    /// let (save, mut later) = (Save::from_bytes(&bytes)?, Runtime::new(library));
    /// assert_eq!(later.load(&save)?, []);
    /// assert_eq!(later.get::<i64>(lamp, "fuel")?, 4);
    /// assert_eq!(save.data(), b"level 3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self) -> Save {
        Save::new(self.saved(|_| {}))
    }

    /// Becomes the game that was saved, with the same ids, and says what had to be mended to fit today's files.
    ///
    /// No exit or entry action runs, but for states that a repair enters. The next effects cancel every task
    /// that the game had, and start every task that the save has. Mount the save's mods first.
    ///
    /// # Errors
    /// If the save makes no sense, or this is the runtime of a server or a client. Nothing has then changed.
    pub fn load(&mut self, save: &Save) -> Result<Vec<Repair>, SaveError> {
        taped!(self, Call::load(save), |this, _| this.load(save));
        if self.is_wrapped {
            return Err(SaveError::Unsuitable("load the `Server` or the `Client`, not its runtime"));
        }
        let (loaded, repairs) = self.restored(&save.state, None)?;
        self.give_way_to(loaded);
        Ok(repairs)
    }

    /// Goes on with other definitions, and says what had to be mended to fit them. Ids, handles and the tasks
    /// of surviving states stay as they are. Mounted mods are compiled again, and those that lie in the
    /// library's folder are read again.
    ///
    /// The runtime inside a server or a client only warns. Reload the server or the client instead.
    ///
    /// ```
    /// use greenroom::{Library, RepairKind, Runtime};
    ///
    /// let lamp = |text| Library::from_files([("lamp.chart.yaml", text)]);
    /// let mut runtime = Runtime::new(lamp("states: { lit: {} }")?);
    /// let id = runtime.spawn("lamp")?;
    ///
    /// let repairs = runtime.reload(lamp("states: { dark: {}, glowing: { was: lit } }")?);
    /// assert!(runtime.is_in(id, "glowing")?);
    /// assert_eq!(repairs[0].kind, RepairKind::Renamed);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reload(&mut self, library: Library) -> Vec<Repair> {
        if self.is_wrapped {
            let message = "this reload is refused: reload the `Server` or the `Client`, not its runtime";
            self.world.warn(None, None, message);
            return Vec::new();
        }
        self.take_library(library)
    }
}

impl Runtime {
    /// `more` adds what the runtime's owner keeps.
    pub(crate) fn saved(&self, more: impl FnOnce(&mut Scribe)) -> Arc<Saved> {
        Arc::new(Scribe::tree(Purpose::Save, |out| {
            self.describe(out);
            self.describe_edition(out);
            more(out);
        }))
    }

    /// The runtime that comes of saving this one to bytes and loading those, with the same connections, and
    /// with nothing said about tasks. It must go on exactly as this one does.
    pub(crate) fn round_trip(&self) -> Result<(Self, Vec<Repair>), SaveError> {
        let (mut loaded, repairs) = self.restored(&Save::from_bytes(&self.save().to_bytes())?.state, None)?;
        loaded.take_connections(self);
        Ok((loaded, repairs))
    }

    /// They only suit a runtime that is in the same state.
    pub(crate) fn take_connections(&mut self, other: &Self) {
        self.world.journal.clone_from(&other.world.journal);
        self.interaction.shared.clone_from(&other.interaction.shared);
        self.experiences.leader.clone_from(&other.experiences.leader);
        self.experiences.follower.clone_from(&other.experiences.follower);
    }

    /// Has the next reload make one of a scenario's actors from another description.
    pub(crate) fn describe_anew(&mut self, name: Name, blueprint: &Arc<Blueprint>) {
        self.blueprints.described.insert(name, blueprint.clone());
    }

    pub(crate) fn seated_clients(&self) -> impl Iterator<Item = ClientId> {
        self.staging.seats.iter().flatten().copied()
    }

    pub(crate) fn lead_afresh(&mut self) {
        self.experiences.lead_afresh(&self.world);
    }

    pub(crate) fn take_library(&mut self, library: Library) -> Vec<Repair> {
        let is_same = self.has_same_files(&library);
        match self.restored(&self.saved(|_| {}), Some(library)) {
            Ok((mut reloaded, repairs)) => {
                self.end_recording("the definitions were reloaded");
                if is_same {
                    reloaded.take_connections(self);
                } else {
                    reloaded.experiences.leader.take_barriers(&self.experiences.leader);
                }
                *self = reloaded;
                self.warn_of_unread_mods();
                repairs
            }
            Err(error) => {
                self.world.warn(None, None, format!("this reload is refused, as {error}"));
                Vec::new()
            }
        }
    }

    fn warn_of_unread_mods(&mut self) {
        let base = self.base_library();
        let unread = self.mods().iter().filter(|mounted| base.edit_of(mounted).is_some());
        for id in Vec::from_iter(unread.map(|mounted| mounted.id)) {
            let message = format!(
                "the mod `{id}` goes on as it was, as its files have errors that `greenroom check` shows"
            );
            self.world.warn(None, None, message);
        }
    }

    /// Takes a loaded runtime's place, and tells the game to stop what it was doing and start what that needs.
    pub(crate) fn give_way_to(&mut self, mut loaded: Self) {
        // The game's own state has changed too, so even a task that both have is started again.
        let mut between = World::new();
        between.tick = loaded.world.tick;
        between.take_over_tasks(&self.world);
        loaded.world.effects.edit().retain(|effect| effect.basis != Basis::Restored);
        loaded.world.take_over_tasks(&World::new());
        loaded.world.effects.edit().splice(..0, between.effects.drain());
        loaded.world.pass_over_effects();
        *self = loaded;
    }
}
