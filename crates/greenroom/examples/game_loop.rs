//! Plays the manor from a plain loop, with no engine: `cargo run --example game_loop`.
//!
//! The game owns movement, senses and tasks. Greenroom owns what state everything is in.

use std::error::Error;

use greenroom::{
    ActorId, Effect, EffectKind, Effects, Event, ExperienceState, Fields, Library, Place, Runtime, Spawn,
    Task, Time, UsePhase,
};

const DT: Time = Time::per_second(60);
const STRIDE: f32 = 3.0 / 60.0;
/// What the thief uses, and where each stands along the wall.
const ERRANDS: [(&str, f32); 3] = [("key", 0.0), ("lever", 10.0), ("gate", 20.0)];

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

struct Game {
    runtime: Runtime,
    flow: ActorId,
    thief: ActorId,
    warden: ActorId,
    errands_done: usize,
    /// The tasks under way, and when each will be done. A real game would walk and load here.
    chores: Vec<(Task, Time)>,
    is_won: bool,
}

impl Game {
    fn new() -> Fallible<Self> {
        let mut runtime =
            Runtime::new(Library::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/manor"))?);
        for (name, x) in ERRANDS {
            runtime.spawn(Spawn::new().from(name).name(name).at([x, 0.0, 0.0]))?;
        }
        let thief = runtime.spawn(Spawn::new().from("thief").name("thief").at([-4.0, 0.0, -1.0]))?;
        let warden = runtime.spawn(Spawn::new().from("warden").name("warden").at([12.0, 0.0, -6.0]))?;
        let flow = runtime.spawn(Spawn::new().chart("flow").name("game"))?;
        Ok(Self { runtime, flow, thief, warden, errands_done: 0, chores: Vec::new(), is_won: false })
    }

    /// Stands in for a player: walk to the next object and use it, and bomb the warden if he swings.
    fn steer_thief(&mut self) -> Fallible {
        let Some(&(_, goal)) = ERRANDS.get(self.errands_done) else { return Ok(()) };
        let x = self.runtime.place(self.thief)?.unwrap_or_default().at.x;
        self.runtime.set_place(self.thief, Place::new([(x + STRIDE).min(goal), 0.0, -1.0], 180.0))?;

        let thief = self.runtime.interactor(self.thief)?;
        if thief.focus().is_some() && thief.phase() == UsePhase::None {
            self.runtime.press(self.thief, &())?;
        }
        if self.runtime.is_in(self.warden, "windup")? && self.runtime.get::<i64>(self.thief, "bombs")? > 0 {
            self.runtime.send(self.thief, Event::new("throw").with("at", self.warden))?;
        }
        Ok(())
    }

    fn finish_chores(&mut self) -> Fallible {
        let now = self.runtime.time();
        for (task, _) in self.chores.extract_if(.., |(_, done_at)| *done_at <= now) {
            if task.name == "look_around" {
                self.runtime.send(self.warden, Event::new("see").with("who", self.thief))?;
            } else {
                self.runtime.finish(task.id, Fields::new());
            }
        }
        Ok(())
    }

    fn react(&mut self, effect: Effect) -> Fallible {
        let now = self.runtime.time();
        let who = effect.actor.and_then(|actor| self.runtime.name_of(actor)).map_or("", |name| name.as_str());
        let say = |what: String| println!("{:6.2}s  {who:7} {what}", now.as_secs_f32());
        match effect.kind {
            EffectKind::TaskStarted(task) if task.name != "walk_route" => {
                self.chores.push((task, now + Time::SECOND))
            }
            EffectKind::TaskCancelled(cancelled) => self.chores.retain(|(task, _)| task.id != cancelled.id),
            EffectKind::ExperienceChanged {
                state: ExperienceState::Ready, experience: Some(tag), ..
            } => {
                say(format!("{tag} is ready"));
                if tag == "menu" {
                    self.runtime.send(self.flow, "play")?;
                }
            }
            EffectKind::UseFinished { .. } => {
                say(format!("has used the {}", ERRANDS[self.errands_done].0));
                self.errands_done += 1;
            }
            EffectKind::BrainChanged { state, .. } => say(format!("turns to {state}")),
            EffectKind::Emitted { name, .. } => {
                say(format!("plays the sound `{name}`"));
                self.is_won |= name == "victory";
            }
            EffectKind::Warning(warning) => return Err(warning.to_string().into()),
            _ => {}
        }
        Ok(())
    }
}

fn main() -> Fallible {
    let (mut game, mut effects) = (Game::new()?, Effects::new());
    while !game.is_won {
        if game.runtime.experience().current().is_some_and(|tag| tag == "mode.heist") {
            game.steer_thief()?;
        }
        game.finish_chores()?;
        game.runtime.tick(DT, &(), &mut effects);
        effects.drain().try_for_each(|effect| game.react(effect))?;
        if game.runtime.time() > Time::from_secs(60) {
            return Err("the thief never got out".into());
        }
    }
    Ok(())
}
