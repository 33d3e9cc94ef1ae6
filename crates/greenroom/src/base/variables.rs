//! Reading and writing actors' variables, and telling those that watch them.

use super::{ActorId, Error, Name, News, Scalar, Value, VarType, Vars, Watchers, World, hidden};

impl World {
    #[inline]
    pub(crate) fn get(&self, id: ActorId, name: Name) -> Option<Value> {
        self.actor(id).vars.get(name)
    }

    /// `None` for [`ActorId::NOBODY`].
    #[inline(always)]
    pub(crate) fn vars_of(&self, id: ActorId) -> Option<&Vars> {
        self.actors.get(id.index()).map(|actor| &actor.vars)
    }

    pub(crate) fn get_as<T: VarType>(&self, id: ActorId, name: Name) -> Option<T> {
        self.get(id, name)?.get()
    }

    /// Writes a value of the variable's own type, and wakes its watchers if that is a change.
    /// Does nothing if the actor has no such variable.
    #[inline]
    pub(crate) fn set(&mut self, id: ActorId, name: Name, value: Value) {
        let value = match value {
            Value::Actor(other) => Value::Actor(other.filter(|&other| self.is_alive(other))),
            other => other,
        };
        let Some((slot, watchers)) = self.actors[id.index()].vars.get_mut(name) else { return };
        let old = std::mem::replace(slot, value);
        if old == value {
            return;
        }
        if let (Value::Actor(old), Value::Actor(new)) = (old, value) {
            self.move_reference(id, old, new);
        }
        self.tell_watchers(id, name, old, watchers);
    }

    /// The same for a number or a bool, which has no word to check and refers to nobody. `None`, with nothing done,
    /// if the variable is not a `T` or `change` gives up.
    #[inline(always)]
    pub(crate) fn update<T: Scalar>(
        &mut self,
        id: ActorId,
        name: Name,
        change: impl FnOnce(T) -> Option<T>,
    ) -> Option<()> {
        let (slot, watchers) = self.actors[id.index()].vars.get_mut(name)?;
        let old = T::from_value(*slot)?;
        let new = change(old)?;
        *slot = new.into();
        if old != new {
            self.tell_watchers(id, name, old.into(), watchers);
        }
        Some(())
    }

    #[inline(always)]
    fn tell_watchers(&mut self, id: ActorId, name: Name, old: Value, watchers: Watchers) {
        // Only systems are ever awake, so the other watchers are always told.
        if watchers != Watchers::NONE && !self.actor(id).awake.includes_all(watchers) {
            self.tell_sleepers(id, name, old, watchers);
        }
    }

    #[inline(never)]
    fn tell_sleepers(&mut self, id: ActorId, name: Name, old: Value, watchers: Watchers) {
        self.wake_watchers(id, watchers);
        if watchers.includes(Watchers::ACROSS) {
            self.hold_back(id, name, old);
        }
        if watchers.includes(Watchers::NETWORK) {
            self.announce(id, News::Var(name));
        }
    }

    fn move_reference(&mut self, holder: ActorId, old: Option<ActorId>, new: Option<ActorId>) {
        if let Some(old) = old
            && self.var_referring(holder, old).is_none()
        {
            self.referrers.remove(old, holder);
        }
        if let Some(new) = new {
            self.referrers.add(new, holder);
        }
    }

    /// Reads a variable for the host.
    pub(crate) fn read(&self, id: ActorId, name: Name) -> Result<Value, Error> {
        self.check(id)?;
        self.actor(id).vars.read(name)
    }

    pub(crate) fn read_as<T: VarType>(&self, id: ActorId, name: Name) -> Result<T, Error> {
        self.check(id)?;
        self.actor(id).vars.read_as(name)
    }

    /// Writes a variable for the host, or for another actor.
    #[inline(always)]
    pub(crate) fn write(&mut self, id: ActorId, name: Name, value: Value) -> Result<(), Error> {
        // A game writes floats such as speeds in every frame. No float is an enum, a reference or read-only.
        if let Value::Float(new) = value
            && new.is_finite()
            && self.is_alive(id)
            && self.update(id, name, |_| Some(new)).is_some()
        {
            return Ok(());
        }
        self.check_and_write(id, name, value)
    }

    #[inline(never)]
    fn check_and_write(&mut self, id: ActorId, name: Name, value: Value) -> Result<(), Error> {
        let value = Self::fit(name, self.read(id, name)?, value)?;
        self.actor(id).vars.layout().check_word(name, value)?;
        self.set(id, name, value);
        Ok(())
    }

    /// `new` as a value that may replace `old`.
    pub(crate) fn fit(name: Name, old: Value, new: Value) -> Result<Value, Error> {
        if hidden::is_read_only(name) {
            return Err(Error::ReadOnly(name));
        }
        let fitted =
            new.coerce(old.ty()).ok_or(Error::WrongType { name, expected: old.ty(), found: new.ty() })?;
        if fitted.is_finite() { Ok(fitted) } else { Err(Error::NotFinite(name)) }
    }
}
