//! Reads a brain's `senses`.

use std::ops::RangeInclusive;

use super::definition::{Allies, Cone, Hearing, SensesDef, Sight, Suspicion, Threshold};
use crate::base::{Name, Time, known};
use crate::brain::wants::Alert;
use crate::source::{Code, Form, Key, Keys, Node, NodeKind, Reader, Shape};

const METRES: RangeInclusive<f64> = 0.0..=100_000.0;
const DEGREES: RangeInclusive<f64> = 0.0..=360.0;
const SHARE: RangeInclusive<f64> = 0.0..=1.0;
const RATE: RangeInclusive<f64> = 0.0..=1_000_000.0;

static SIGHT: Form = Form {
    name: "a brain's `sight`",
    keys: &[
        Key::new("range", Shape::Number, "A target comes into sight within this many metres. By default 12."),
        Key::new("lose_range", Shape::Number, "It stays in sight within this. By default a quarter more."),
        Key::new("angle", Shape::Number, "The width of the cone, in degrees. By default 120."),
        Key::new("lose_angle", Shape::Number, "A target stays in sight within this. By default 20 more."),
        Key::new("gain", Shape::Number, "Suspicion a second, times the target's `visibility`. By default 1."),
    ],
};

static HEARING: Form = Form {
    name: "a brain's `hearing`",
    keys: &[
        Key::new("range", Shape::Number, "A noise is heard within this, times its loudness. By default 10."),
        Key::new("gain", Shape::Number, "Suspicion for each noise. By default 0.4."),
    ],
};

static DAMAGE: Form = Form {
    name: "a brain's `damage`",
    keys: &[Key::new("gain", Shape::Number, "Suspicion for each blow. By default 1.")],
};

static THRESHOLD: Form = Form {
    name: "a level of suspicion",
    keys: &[
        Key::new("rise", Shape::Number, "The level begins when suspicion reaches this."),
        Key::new("fall", Shape::Number, "It ends when suspicion is down to this."),
    ],
};

static SUSPICION: Form = Form {
    name: "a brain's `suspicion`",
    keys: &[
        Key::new("decay", Shape::Number, "What is lost each second out of sight. By default 0.05."),
        Key::new("suspicious", Shape::Form(&THRESHOLD), "By default it rises at 0.25 and falls at 0.1."),
        Key::new("alert", Shape::Form(&THRESHOLD), "By default it rises at 0.6 and falls at 0.4."),
        Key::new("combat", Shape::Form(&THRESHOLD), "By default it rises at 0.9 and falls at 0.7."),
        Key::new("switch_margin", Shape::Number, "The lead that a new target needs. By default 0.2."),
    ],
};

static ALLIES: Form = Form {
    name: "a brain's `allies`",
    keys: &[
        Key::new("tags", Shape::NAMES, "Whom it tells. By default those with the same brain."),
        Key::new("radius", Shape::Number, "How far its alert carries. By default 15."),
        Key::new("cooldown", Shape::Duration, "The least time between its alerts. By default 5s."),
    ],
};

static FORM: Form = Form {
    name: "a brain's `senses`",
    keys: &[
        Key::new("targets", Shape::NAMES, "The tags of those that it looks for. By default `player`."),
        Key::new("every", Shape::Duration, "The time between looks. By default it looks on every tick."),
        Key::new("sight", Shape::Either(&[Shape::Bool, Shape::Form(&SIGHT)]), "Its sight, or `false`."),
        Key::new("hearing", Shape::Either(&[Shape::Bool, Shape::Form(&HEARING)]), "Its hearing, or `false`."),
        Key::new(
            "damage",
            Shape::Either(&[Shape::Bool, Shape::Form(&DAMAGE)]),
            "Its sense of damage, or `false`.",
        ),
        Key::new("suspicion", Shape::Form(&SUSPICION), "How suspicion becomes `alert` and `target`."),
        Key::new(
            "allies",
            Shape::Either(&[Shape::Bool, Shape::Form(&ALLIES)]),
            "If given, it shares its alerts.",
        ),
    ],
};

pub(crate) static SENSES: Shape = Shape::Either(&[Shape::Bool, Shape::Form(&FORM)]);

pub(crate) fn read_senses(reader: &mut Reader, node: &Node) -> Option<SensesDef> {
    let nothing = Node { span: node.span, kind: NodeKind::Empty };
    let keys = switched(reader, node, &nothing, &FORM)?;
    let part =
        |reader: &mut Reader, key, form| switched(reader, keys.get(key).unwrap_or(&nothing), &nothing, form);
    let suspicion = reader.keys(keys.get("suspicion").unwrap_or(&nothing), &SUSPICION);
    Some(SensesDef {
        targets: keys.read("targets", reader, read_tags).unwrap_or(vec![known!("player")]),
        every: keys.read("every", reader, Reader::duration).unwrap_or_default(),
        sight: part(reader, "sight", &SIGHT).map(|keys| read_sight(reader, keys)),
        hearing: part(reader, "hearing", &HEARING).map(|keys| Hearing {
            range: number(reader, keys, "range", METRES).unwrap_or(10.0) as f32,
            gain: number(reader, keys, "gain", SHARE).unwrap_or(0.4),
        }),
        damage_gain: part(reader, "damage", &DAMAGE)
            .map(|keys| number(reader, keys, "gain", SHARE).unwrap_or(1.0)),
        suspicion: Suspicion {
            decay: number(reader, suspicion, "decay", RATE).unwrap_or(0.05),
            thresholds: read_thresholds(reader, suspicion, &nothing),
            switch_margin: number(reader, suspicion, "switch_margin", SHARE).unwrap_or(0.2),
        },
        allies: keys.get("allies").and_then(|_| part(reader, "allies", &ALLIES)).map(|keys| Allies {
            tags: keys.read("tags", reader, read_tags).unwrap_or_default(),
            radius: number(reader, keys, "radius", METRES).unwrap_or(15.0) as f32,
            cooldown: keys.read("cooldown", reader, Reader::duration).unwrap_or(Time::from_secs(5)),
        }),
        location: reader.locate(node.span),
    })
}

/// The keys of a part that may also be `true`, for its defaults, or `false`.
fn switched<'n>(
    reader: &mut Reader,
    node: &'n Node,
    nothing: &'n Node,
    form: &'static Form,
) -> Option<Keys<'n>> {
    match node.scalar().and_then(|text| text.parse().ok()) {
        Some(false) => None,
        Some(true) => Some(reader.keys(nothing, form)),
        None => Some(reader.keys(node, form)),
    }
}

fn number(reader: &mut Reader, keys: Keys<'_>, key: &str, range: RangeInclusive<f64>) -> Option<f64> {
    reader.number_in(keys.get(key)?, range)
}

fn read_tags(reader: &mut Reader, node: &Node) -> Option<Vec<Name>> {
    Some(node.one_or_many().iter().filter_map(|tag| reader.name(tag)).collect())
}

fn read_sight(reader: &mut Reader, keys: Keys<'_>) -> Sight {
    let lose_range = number(reader, keys, "lose_range", METRES);
    let lose_angle = number(reader, keys, "lose_angle", DEGREES);
    let range =
        number(reader, keys, "range", METRES).unwrap_or(lose_range.map_or(12.0, |lose| lose.min(12.0)));
    let angle =
        number(reader, keys, "angle", DEGREES).unwrap_or(lose_angle.map_or(120.0, |lose| lose.min(120.0)));
    for (key, lose, gain) in [("range", lose_range, range), ("angle", lose_angle, angle)] {
        if let Some(node) = keys.get(&format!("lose_{key}")).filter(|_| lose.is_some_and(|lose| lose < gain))
        {
            reader
                .error(Code::Contradiction, node.span, format!("`lose_{key}` is less than `{key}`"))
                .hint(format!("write at least {gain}, or a target would be lost as soon as it is seen"));
        }
    }
    Sight {
        inner: Cone { range: range as f32, angle },
        outer: Cone {
            range: lose_range.unwrap_or(range * 1.25) as f32,
            angle: lose_angle.unwrap_or(angle + 20.0),
        },
        gain: number(reader, keys, "gain", RATE).unwrap_or(1.0),
    }
}

fn read_thresholds(reader: &mut Reader, suspicion: Keys<'_>, nothing: &Node) -> [Threshold; 3] {
    let defaults = [(Alert::Suspicious, 0.25, 0.1), (Alert::Alerted, 0.6, 0.4), (Alert::Combat, 0.9, 0.7)];
    let thresholds = defaults.map(|(level, rise, fall)| {
        let keys = reader.keys(suspicion.get(level.as_str()).unwrap_or(nothing), &THRESHOLD);
        let rise = number(reader, keys, "rise", SHARE).unwrap_or(rise);
        Threshold { level, rise, fall: number(reader, keys, "fall", SHARE).unwrap_or(fall) }
    });
    let span_of = |threshold: &Threshold| suspicion.span_of(threshold.level.as_str());
    if let Some(it @ Threshold { level, rise, fall }) = thresholds.iter().find(|it| it.fall >= it.rise) {
        let message = format!("`{level}` falls at {fall}, which is not below its rise at {rise}");
        reader
            .error(Code::Contradiction, span_of(it).unwrap_or(suspicion.span()), message)
            .hint("give it a lower `fall`; the gap keeps the level from flickering");
    } else if let Some([low, high]) =
        thresholds.array_windows().find(|[low, high]| low.rise > high.rise || low.fall > high.fall)
    {
        let message = format!("the thresholds of `{}` are below those of `{}`", high.level, low.level);
        reader
            .error(Code::Contradiction, span_of(high).or(span_of(low)).unwrap_or(suspicion.span()), message)
            .hint(format!(
                "`{}` has `rise: {}` and `fall: {}`; each level needs at least the one before's",
                low.level, low.rise, low.fall
            ));
    }
    thresholds
}
