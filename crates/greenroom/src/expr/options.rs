//! The options of `send` and `request`, which actions and commands spell alike.

use super::{Cursor, Mistake, Word};
use crate::base::{Event, Fields, Name, Request, Time, Type, known};

/// Reads the value of `key=` into the event. `false` if the key is not an option, and so is a field.
pub(crate) fn read_event_option(
    event: &mut Event,
    key: &Word<'_>,
    cursor: &mut Cursor<'_>,
) -> Result<bool, Mistake> {
    let so_far = event.clone();
    *event = match key.text {
        "queue" => so_far.queue(cursor.word("a queue policy")?.one_of()?),
        "scope" => so_far.scope(cursor.word("a scope")?.one_of()?),
        "expire" if cursor.eat_keyword("never") => so_far.expire(Time::MAX),
        "expire" => so_far.expire(cursor.duration()?),
        "handlers" => so_far.handlers(cursor.bool()?),
        "submachines" => so_far.submachines(cursor.bool()?),
        _ => return Ok(false),
    };
    Ok(true)
}

/// Reads the value of `key=` into the request, or gives the type of the expression that follows.
pub(crate) fn read_request_option(
    request: &mut Request,
    key: &Word<'_>,
    cursor: &mut Cursor<'_>,
) -> Result<Option<Type>, Mistake> {
    match key.text {
        "priority" => request.priority = Some(cursor.word("a priority")?.one_of()?),
        "reason" => request.reason = Some(cursor.word("a reason")?.name()),
        "duration" if cursor.at_plain_number() => request.duration = Some(cursor.duration()?),
        "duration" => return Ok(Some(Type::Float)),
        "target" | "instigator" => return Ok(Some(Type::Actor)),
        "place" => return Ok(Some(Type::Vec3)),
        other => {
            let options = ["priority", "reason", "duration", "target", "instigator", "place"];
            return Err(Mistake::unknown("option", other, key.range.clone(), options)
                .hint(format!("a request takes {}", options.join(", "))));
        }
    }
    Ok(None)
}

/// The request, with the values of those options that were expressions.
pub(crate) fn request_with(request: Request, values: &Fields) -> Request {
    let value = |name: Name| values.value(name);
    Request {
        duration: value(known!("duration"))
            .and_then(|v| v.get())
            .map(Time::from_written_secs)
            .or(request.duration),
        target: value(known!("target")).and_then(|v| v.get()?),
        instigator: value(known!("instigator")).and_then(|v| v.get()?),
        place: value(known!("place")).and_then(|v| v.get()),
        ..request
    }
}

impl Cursor<'_> {
    /// Whether a number comes next with no operator after it. That is read as a duration, so it needs a unit.
    pub(super) fn at_plain_number(&mut self) -> bool {
        let mut ahead = self.clone();
        let is_number = ahead.rest().starts_with(|c: char| c.is_ascii_digit() || c == '.');
        ahead.take_while(|c| c.is_ascii_alphanumeric() || c == '.');
        is_number && !ahead.rest().starts_with(['+', '-', '*', '/', '%'])
    }
}
