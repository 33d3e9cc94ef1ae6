//! An actor's variables.

use std::marker::PhantomData;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Choices, Error, Interest, Name, NameMap, Scalar, Value, VarType, Watchers, known};

/// A variable whose name and type have been checked, from [`Library::var`](crate::Library::var). It works on any
/// actor that has the variable, outlasts a reload, and also serves wherever a call takes a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var<T> {
    name: Name,
    ty: PhantomData<fn() -> T>,
}

impl<T> Var<T> {
    pub(crate) fn new(name: Name) -> Self {
        Self { name, ty: PhantomData }
    }
}

impl<T> From<Var<T>> for Name {
    fn from(var: Var<T>) -> Name {
        var.name
    }
}

/// Variables through which one system shows its state to the others. Files cannot declare these names.
pub(crate) mod hidden {
    use crate::base::{Name, known};

    pub(crate) fn brain_state() -> Name {
        known!("brain.state")
    }

    pub(crate) fn object_state() -> Name {
        known!("object.state")
    }

    pub(crate) fn object_enabled() -> Name {
        known!("object.enabled")
    }

    /// Every actor has this one, and files may declare it.
    pub(crate) fn time_scale() -> Name {
        known!("time_scale")
    }

    /// True while the trigger is set.
    pub(crate) fn trigger(name: Name) -> Name {
        Name::new(&format!("trigger({name})"))
    }

    /// True while a clip is within a window of that name.
    pub(crate) fn window(name: &str) -> Name {
        Name::new(&format!("window({name})"))
    }

    pub(crate) fn current_motion() -> Name {
        known!("animator(current)")
    }

    pub(crate) fn next_motion() -> Name {
        known!("animator(next)")
    }

    /// How many of the actor's machines are in the state.
    pub(crate) fn in_state(state: &str) -> Name {
        Name::new(&format!("in({state})"))
    }

    /// Whether only the runtime may write the variable.
    pub(crate) fn is_read_only(name: Name) -> bool {
        name == brain_state() || name.as_str().contains('(')
    }
}

const NORMAL_PACE: Value = Value::Float(1.0);

/// Adds a constant to an int, as `hits += 1` does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub(crate) var: Name,
    pub(crate) by: i64,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    index: u32,
    watchers: Watchers,
}

/// Where each variable is kept and which systems wake when it changes. Actors of one kind share a layout.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    slots: NameMap<Slot>,
    names: Vec<Name>,
    /// The same, with an empty name for each that something watches.
    unwatched: Vec<Name>,
    /// What its conditions read of other actors.
    interests: Vec<(Interest, Watchers)>,
    enums: Vec<(Name, Choices)>,
    /// The same two, to look up.
    interest_set: FxHashSet<(Interest, Watchers)>,
    enum_map: FxHashMap<Name, Choices>,
}

impl Layout {
    pub(super) fn interests(&self) -> &[(Interest, Watchers)] {
        &self.interests
    }

    pub(crate) fn enums(&self) -> &[(Name, Choices)] {
        &self.enums
    }

    pub(crate) fn choices(&self, var: Name) -> Option<&Choices> {
        self.enum_map.get(&var)
    }

    /// Fails if the variable is an enum, and the value is a word that it lacks.
    #[inline]
    pub(crate) fn check_word(&self, var: Name, value: Value) -> Result<(), Error> {
        let Value::Name(Some(_)) = value else { return Ok(()) };
        self.choices(var).map_or(Ok(()), |choices| choices.check(var, value))
    }

    pub(crate) fn names(&self) -> &[Name] {
        &self.names
    }
}

#[derive(Debug, Default)]
pub(crate) struct Vars {
    pub(super) layout: Arc<Layout>,
    /// The last is left out while it is an unchanged `time_scale`, as it is for most actors.
    pub(super) values: Box<[Value]>,
}

impl Clone for Vars {
    fn clone(&self) -> Self {
        Self { layout: self.layout.clone(), values: self.values.clone() }
    }

    #[inline]
    fn clone_from(&mut self, Self { layout, values }: &Self) {
        if !Arc::ptr_eq(&self.layout, layout) {
            self.layout = layout.clone();
        }
        self.values.clone_from(values);
    }
}

impl Vars {
    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Name, Value)> {
        self.layout.names.iter().copied().zip(self.values.iter().copied().chain([NORMAL_PACE]))
    }

    /// Those that are marked `replicate`.
    pub(crate) fn replicated(&self) -> impl Iterator<Item = (Name, Value)> {
        self.iter().filter(|&(name, _)| self.is_replicated(name))
    }

    pub(super) fn is_replicated(&self, name: Name) -> bool {
        self.layout.slots.get(name).is_some_and(|slot| slot.watchers.includes(Watchers::NETWORK))
    }

    #[inline]
    pub(crate) fn get(&self, name: Name) -> Option<Value> {
        Some(*self.values.get(self.layout.slots.get(name)?.index as usize).unwrap_or(&NORMAL_PACE))
    }

    /// The same for the host.
    pub(crate) fn read(&self, name: Name) -> Result<Value, Error> {
        self.get(name).ok_or_else(|| Error::unknown("variable", name, self.layout.names()))
    }

    pub(crate) fn read_as<T: VarType>(&self, name: Name) -> Result<T, Error> {
        let value = self.read(name)?;
        value.get().ok_or(Error::WrongType { name, expected: value.ty(), found: T::TYPE })
    }

    /// `None` if it is not a `T`, or is left out.
    #[inline(always)]
    pub(crate) fn scalar<T: Scalar>(&self, name: Name) -> Option<T> {
        T::from_value(*self.values.get(self.layout.slots.get(name)?.index as usize)?)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, name: Name) -> Option<(&mut Value, Watchers)> {
        let Slot { index, watchers } = *self.layout.slots.get(name)?;
        if index as usize == self.values.len() {
            self.spell_out();
        }
        Some((&mut self.values[index as usize], watchers))
    }

    #[cold]
    fn spell_out(&mut self) {
        self.values = self.iter().map(|(_, value)| value).collect();
    }

    /// Leaves out the last value, if it may.
    pub(crate) fn abridge(&mut self) {
        if self.iter().last() == Some((hidden::time_scale(), NORMAL_PACE)) {
            self.values = self.values[..self.layout.names.len() - 1].into();
        }
    }

    /// Counts, if the variable is an int that nothing watches and it does not overflow. Says whether it did.
    fn count(&mut self, Count { var, by }: Count) -> bool {
        let Some(&Slot { index, watchers: Watchers::NONE }) = self.layout.slots.get(var) else {
            return false;
        };
        match self.values.get_mut(index as usize) {
            Some(Value::Int(count)) => count.checked_add(by).map(|sum| *count = sum).is_some(),
            _ => false,
        }
    }

    /// The same for all of these, or else for none. Each comes with a guess at its variable's position.
    #[inline(always)]
    pub(crate) fn count_all(&mut self, counts: &[(Count, usize)]) -> bool {
        let (values, unwatched) = (&mut self.values[..], &self.layout.unwatched);
        let Some(unwatched) = unwatched.get(..values.len()) else { return false };
        let mut left = counts;
        while let [(Count { var, by }, guess), rest @ ..] = left {
            match (unwatched.get(*guess), values.get_mut(*guess)) {
                (Some(found), Some(Value::Int(count)))
                    if found == var
                        && let Some(sum) = count.checked_add(*by) =>
                {
                    *count = sum
                }
                _ => return self.count_by_name(counts, left.len()),
            }
            left = rest;
        }
        true
    }

    /// Goes on with the counts that are `left`, and takes all back if one fails.
    #[inline(never)]
    fn count_by_name(&mut self, counts: &[(Count, usize)], left: usize) -> bool {
        let failed = (counts.len() - left..counts.len()).find(|&position| !self.count(counts[position].0));
        for &(Count { var, by }, _) in &counts[..failed.unwrap_or(0)] {
            if let Some((Value::Int(count), _)) = self.get_mut(var) {
                *count = count.wrapping_sub(by);
            }
        }
        failed.is_none()
    }

    /// Adds those of the variables that are new. The others keep their values.
    pub(crate) fn declare(&mut self, vars: impl IntoIterator<Item = (Name, Value)>) {
        let mut values = Vec::from_iter(self.iter().map(|(_, value)| value));
        for (name, start) in vars {
            if self.layout.slots.get(name).is_none() {
                let layout = Arc::make_mut(&mut self.layout);
                layout.slots.insert(name, Slot { index: values.len() as u32, watchers: Watchers::NONE });
                layout.names.push(name);
                layout.unwatched.push(name);
                values.push(start);
            }
        }
        self.values = values.into();
    }

    /// Makes a name an enum, unless it is one.
    pub(crate) fn restrict(&mut self, name: Name, choices: &Choices) {
        if self.layout.choices(name).is_none() {
            let layout = Arc::make_mut(&mut self.layout);
            layout.enums.push((name, choices.clone()));
            layout.enum_map.insert(name, choices.clone());
        }
    }

    pub(crate) fn remove(&mut self, name: Name) {
        self.spell_out();
        let Self { layout, values } = self;
        let Some(gone) = layout.slots.get(name).map(|slot| slot.index) else { return };
        let layout = Arc::make_mut(layout);
        layout.names.remove(gone as usize);
        layout.unwatched.remove(gone as usize);
        layout.enums.retain(|(var, _)| *var != name);
        layout.enum_map.remove(&name);
        let old = std::mem::take(&mut layout.slots);
        for (index, &name) in (0..).zip(&layout.names) {
            old.get(name).inspect(|&&slot| layout.slots.insert(name, Slot { index, ..slot }));
        }
        *values = (0..).zip(&*values).filter(|&(index, _)| index != gone).map(|(_, &value)| value).collect();
    }

    /// The first of the other's variables that has another type here, or other words.
    pub(crate) fn clash_with(&self, other: &Self) -> Option<Error> {
        other.iter().find_map(|(name, value)| {
            let held = self.get(name)?;
            if held.ty() != value.ty() {
                return Some(Error::WrongType { name, expected: held.ty(), found: value.ty() });
            }
            match (self.layout.choices(name), other.layout.choices(name)?) {
                (Some(own), choices) => (!own.agrees_with(choices)).then_some(Error::EnumsDiffer(name)),
                (None, choices) => choices.check(name, held).err(),
            }
        })
    }

    pub(crate) fn take_interest(&mut self, interest: Interest, watchers: Watchers) {
        if !self.layout.interest_set.contains(&(interest, watchers)) {
            let layout = Arc::make_mut(&mut self.layout);
            layout.interests.push((interest, watchers));
            layout.interest_set.insert((interest, watchers));
        }
    }

    pub(crate) fn watch(&mut self, name: Name, watchers: Watchers) {
        // Look first, so that a layout which already says so stays shared.
        if let Some(&slot) =
            self.layout.slots.get(name).filter(|slot| slot.watchers | watchers != slot.watchers)
        {
            let layout = Arc::make_mut(&mut self.layout);
            layout.slots.insert(name, Slot { watchers: slot.watchers | watchers, ..slot });
            layout.unwatched[slot.index as usize] = known!("");
        }
    }
}
