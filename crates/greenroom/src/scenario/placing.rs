//! Points and headings, as `place` and `spawn` spell them.

use crate::base::{Place, Vec3};
use crate::expr::{Cursor, Mistake};
use crate::source::{Code, has_decimal_comma, parse_number};

/// The options `at=` and `heading=`.
#[derive(Default)]
pub(super) struct Placing {
    pub(super) at: Option<Vec3>,
    pub(super) heading: Option<f32>,
}

impl Placing {
    /// Reads those that come next.
    pub(super) fn read(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Mistake> {
        loop {
            let mut ahead = cursor.clone();
            match ahead.option().map(|key| key.text) {
                Some("at") => self.at = Some(point(&mut ahead)?),
                Some("heading") => self.heading = Some(number(&mut ahead)?),
                _ => return Ok(()),
            }
            *cursor = ahead;
        }
    }

    pub(super) fn applied_to(self, place: Option<Place>) -> Option<Place> {
        let old = place.unwrap_or_default();
        let is_placed = place.is_some() || self.at.is_some() || self.heading.is_some();
        is_placed.then(|| Place::new(self.at.unwrap_or(old.at), self.heading.unwrap_or(old.heading)))
    }
}

fn number(cursor: &mut Cursor<'_>) -> Result<f32, Mistake> {
    let word = cursor.clone().word("a number")?;
    if has_decimal_comma(word.text) && word.text.matches(',').count() == 1 && !word.text.ends_with(']') {
        return Err(Mistake::new(Code::BadValue, word.range, "this number has a decimal comma")
            .hint("write `0.5`, not `0,5`"));
    }
    let before = cursor.clone();
    let number = parse_number(cursor.take_while(|c| c.is_ascii_alphanumeric() || "+-.".contains(c)).text);
    number.map(|number| number as f32).ok_or_else(|| { before }.expected("a number"))
}

/// `1 0 2` or `[1, 0, 2]`.
pub(super) fn point(cursor: &mut Cursor<'_>) -> Result<Vec3, Mistake> {
    let is_list = cursor.eat("[");
    let mut axes = [0.0; 3];
    for axis in &mut axes {
        *axis = number(cursor)?;
        cursor.eat(",");
    }
    if is_list && !cursor.eat("]") { Err(cursor.expected("`]`")) } else { Ok(axes.into()) }
}
