//! The events that a project's charts know, and their payloads.

use rustc_hash::FxHashMap;

use crate::base::{Error, Event, Name, NameMap, Type};
use crate::chart::Chart;
use crate::expr::FieldTypes;
use crate::interaction::ObjectDef;
use crate::source::{Code, Diagnostics, Vocabulary};

/// Events by family, so that `hit` also answers for `hit.fire`.
#[derive(Default)]
pub(crate) struct Families {
    names: Vocabulary,
    takes_anything: bool,
}

impl Families {
    fn handled_by<'a>(charts: impl IntoIterator<Item = &'a Chart>) -> Self {
        let mut families = Self::default();
        for family in charts.into_iter().flat_map(Chart::handled_events) {
            families.takes_anything |= family.is_none();
            families.names.extend(family);
        }
        families
    }

    pub(crate) fn includes(&self, event: Name) -> bool {
        self.takes_anything || event.families().any(|family| self.names.contains(family))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.names.iter()
    }
}

#[derive(Default)]
pub(crate) struct Events {
    pub(crate) handled: Families,
    /// The same for each chart, in the order of the catalog.
    pub(crate) handled_by_chart: Vec<Families>,
    /// Those that a client may send to its own actors.
    pub(crate) from_owner: Families,
    /// Those that are handled, deferred or declared.
    known: Families,
    /// The same by name, which is quicker to look up than a family's text.
    known_exactly: NameMap<()>,
    payloads: FxHashMap<&'static str, FieldTypes>,
}

impl Events {
    pub(super) fn gather(charts: &[Chart], objects: &[ObjectDef], diagnostics: &mut Diagnostics) -> Self {
        let mut events = Self {
            handled: Families::handled_by(charts),
            handled_by_chart: charts.iter().map(|chart| Families::handled_by([chart])).collect(),
            known: Families::handled_by(charts),
            ..Self::default()
        };
        events.known.names.extend(charts.iter().flat_map(Chart::deferred_events));
        events.from_owner.names.extend(charts.iter().flat_map(|chart| &chart.owner_events).copied());
        let taken_by_objects = objects.iter().flat_map(ObjectDef::handled_events);
        events.handled.names.extend(taken_by_objects.clone());
        events.known.names.extend(taken_by_objects);
        let of_objects = objects.iter().flat_map(|object| &object.payloads);
        for (event, fields) in charts.iter().flat_map(|chart| &chart.payloads).chain(of_objects) {
            events.known.names.add(event.name);
            let payload = events.payloads.entry(event.name.as_str()).or_default();
            for &(field, ty) in fields {
                match payload.iter().find(|(known, _)| *known == field) {
                    None => payload.push((field, ty)),
                    Some(&(_, known)) if known == ty => {}
                    Some(&(_, known)) => {
                        let message = format!(
                            "another chart declares `{field}` of `{}` as {}",
                            event.name,
                            known.described()
                        );
                        diagnostics
                            .report(Code::WrongType, &event.site, message)
                            .hint("give both the same type");
                    }
                }
            }
        }
        events.known.names().for_each(|name| events.known_exactly.insert(Name::new(name), ()));
        events
    }

    #[cfg(any(feature = "codegen", feature = "inspector"))]
    pub(crate) fn names(&self) -> impl Iterator<Item = Name> {
        self.known.names().map(Name::new)
    }

    pub(crate) fn check_name(&self, event: Name) -> Result<(), Error> {
        if self.known.includes(event) {
            Ok(())
        } else {
            Err(Error::unknown("event", event, self.known.names()))
        }
    }

    pub(crate) fn field_type(&self, event: Name, field: Name) -> Result<Type, Error> {
        let fields = || event.families().filter_map(|family| self.payloads.get(family)).flatten();
        let found = fields().find(|(name, _)| *name == field);
        found.map(|&(_, ty)| ty).ok_or_else(|| Error::unknown("field", field, fields().map(|(name, _)| name)))
    }

    /// Whether an event is sure to pass [`check`](Self::check).
    #[inline(always)]
    pub(crate) fn passes_at_a_glance(&self, event: &Event) -> bool {
        event.fields.is_empty() && (event.checked || self.known_exactly.get(event.name).is_some())
    }

    /// Checks what the host sends.
    #[inline]
    pub(crate) fn check(&self, event: &Event) -> Result<(), Error> {
        if self.passes_at_a_glance(event) { Ok(()) } else { self.check_in_full(event) }
    }

    fn check_in_full(&self, event: &Event) -> Result<(), Error> {
        self.check_name(event.name)?;
        event.fields.iter().try_for_each(|(name, value)| {
            let expected = self.field_type(event.name, name)?;
            let value =
                value.coerce(expected).ok_or(Error::WrongType { name, expected, found: value.ty() })?;
            if value.is_finite() { Ok(()) } else { Err(Error::NotFinite(name)) }
        })
    }
}
