//! The keys of an object's file, and of an actor's `interactor`.

use super::definition::{Cancel, StartAction, Tracking, Validate};
use super::policy::Policy;
use crate::base::Words;
use crate::expr::{ACTIONS, VARS, WITH};
use crate::source::{EXTENDS, Form, Key, Shape};

pub(crate) static FORM: Form = Form {
    name: "an object",
    keys: &[
        EXTENDS,
        VARS,
        Key::new("state", Shape::Text, "The state that it starts in. By default empty."),
        Key::new("enabled", Shape::Bool, "Whether it starts enabled. By default true."),
        Key::new("priority", Shape::Whole, "From 0 to 10. The highest takes the focus. By default 0."),
        Key::new("hold", Shape::Duration, "How long the button must be held. By default 0s."),
        Key::new("cancel", Shape::Words(Cancel::WORDS), "What calls off a use. By default never."),
        Key::new("distance", Shape::Number, "Its reach in metres, seen from above. By default 3."),
        Key::new("angle", Shape::Number, "Degrees that replace the character's own `angle`."),
        Key::new(
            "point",
            Shape::Either(&[Shape::NUMBERS, Shape::Text]),
            "What a character must face: an offset, or the name of a socket. By default its origin.",
        ),
        Key::new("view", Shape::Text, "The game's name for how to present it."),
        Key::new("visible_if", Shape::OneOrMany(&ANY_CONDITION), "What must hold for it to be shown."),
        Key::new("usable_if", Shape::OneOrMany(&ANY_CONDITION), "What must also hold for it to be used."),
        Key::new("sides", Shape::OneOrMany(&Shape::Form(&SIDE)), "Where it is used from, and what happens."),
        Key::new("final", Shape::NAMES, "States that it is meant to stay in, so `check` does not warn."),
        Key::new("external", Shape::NAMES, "States that a chart or the game puts it in and takes it out of."),
    ],
};

static ANY_CONDITION: Shape = Shape::Either(&[Shape::Text, Shape::Form(&CONDITION)]);

pub(super) static CONDITION: Form = Form {
    name: "an object's condition",
    keys: &[
        Key::new("if", Shape::Text, "An expression over the object and its `user`."),
        Key::new("ask", Shape::Text, "The name of a condition that the game answers, in place of `if`."),
        Key::new("else", Shape::Text, "The reason that a view gives when it does not hold."),
        Key::new(
            "validate",
            Shape::Words(Validate::WORDS),
            "Whether a server checks it for its clients. By default it checks an `if`, and not an `ask`.",
        ),
    ],
};

pub(super) static SIDE: Form = Form {
    name: "a side",
    keys: &[
        Key::new("arc", Shape::NUMBERS, "The smaller arc between two angles. By default every direction."),
        Key::new("outside", Shape::Bool, "Whether the side is the rest of the circle instead."),
        Key::new(
            "move",
            Shape::Either(&[Shape::Text, Shape::Form(&MOVE)]),
            "What brings the character into place.",
        ),
        Key::new(
            "start_action",
            Shape::Words(StartAction::WORDS),
            "Whether the action starts after the move, which is the default, or with it.",
        ),
        Key::new(
            "actions",
            Shape::OneOrMany(&Shape::Form(&ACTION)),
            "A use runs the first whose `state` is the object's.",
        ),
    ],
};

const TASK: Key = Key::new("task", Shape::Text, "The name of a task for the game to carry out.");
const DURATION: Key = Key::new("duration", Shape::Duration, "A wait, in place of a task.");
const KEEP: Key =
    Key::new("keep", Shape::Bool, "Whether all uses of an object share one instance of the task.");
const ON: Key =
    Key::new("on", Shape::Words(Policy::WORDS), "The machines that run it in multiplayer. By default all.");
const MIN_TIME: Key = Key::new(
    "min_time",
    Shape::Duration,
    "With `on: predicted` or `on: player`, the least that it takes. By default its `duration`, or 0s.",
);

pub(super) static MOVE: Form = Form { name: "a move", keys: &[TASK, WITH, DURATION, KEEP, ON, MIN_TIME] };

pub(super) static ACTION: Form = Form {
    name: "an object's action",
    keys: &[
        Key::new("state", Shape::Text, "The state that it is for. By default the empty state."),
        TASK,
        WITH,
        DURATION,
        KEEP,
        ON,
        MIN_TIME,
        Key::new(
            "then",
            Shape::Text,
            "The state that the object takes when it ends. `none` is the empty state.",
        ),
        Key::new("do", ACTIONS, "What runs after that."),
    ],
};

pub(crate) static INTERACTOR: Form = Form {
    name: "an interactor",
    keys: &[
        Key::new("angle", Shape::Number, "The whole width of what it faces, in degrees. By default 45."),
        Key::new(
            "tracking",
            Shape::Words(Tracking::WORDS),
            "Whether the runtime finds what is in reach, which is the default, or only the host does.",
        ),
        Key::new("able_if", Shape::Text, "What must hold for it to start a use, or go on with one."),
        Key::new("view", Shape::Text, "The game's name for how to present objects that name none."),
        Key::new(
            "focus",
            Shape::Map(&Shape::Number),
            "Tests and their multipliers: priority, distance, angle or the game's own. By default priority.",
        ),
    ],
};
