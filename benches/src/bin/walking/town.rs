//! A small game. Each block of a town has a lamp, and a guard who walks round it. Players run along the streets,
//! making noise and switching lamps, and the guards who notice go after them.

use std::fs;

use greenroom::{
    ActorId, EffectKind, Effects, Fields, Library, Name, Place, Runtime, Spawn, TaskId, Time, Var, Vec3,
};
use greenroom_benches::{Fallible, seconds};

const RATE: u32 = 60;
/// The side of a block, in metres.
const BLOCK: f32 = 8.0;
/// A guard's round, from the middle of his block.
const POSTS: [[f32; 2]; 4] = [[-3.0, -3.0], [3.0, -3.0], [3.0, 3.0], [-3.0, 3.0]];
const GUARDS_PER_PLAYER: usize = 156;

/// What has happened so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub moves: usize,
    pub changes_of_speed: usize,
    pub footsteps: usize,
    pub tasks: usize,
    pub hums: usize,
    pub changes_of_mind: usize,
    pub fights: usize,
    pub changes_of_focus: usize,
    pub uses: usize,
}

#[derive(Clone, Copy)]
struct Guard {
    id: ActorId,
    home: Vec3,
    post: usize,
    place: Place,
    speed: f32,
    goal: Vec3,
    top_speed: f32,
    task: Option<TaskId>,
    /// He looks around for a while, even if he is there already.
    is_done_after: u64,
}

#[derive(Clone, Copy)]
struct Player {
    id: ActorId,
    place: Place,
}

/// The game's own state, which it rolls back for itself.
#[derive(Clone)]
pub struct Folk {
    guards: Vec<Guard>,
    players: Vec<Player>,
    pub tally: Tally,
}

pub struct Town {
    pub runtime: Runtime,
    pub folk: Folk,
    width: f32,
    speed: Var<f32>,
    arrivals: Vec<TaskId>,
    effects: Effects,
}

/// Seconds spent in Greenroom. The game's own steering is left out.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub calls: f64,
    pub ticks: f64,
}

impl Cost {
    pub fn total(self) -> f64 {
        self.calls + self.ticks
    }
}

impl Guard {
    /// Steers for his goal, and gives the task that he has finished by getting there.
    fn walk(&mut self, tick: u64) -> Option<TaskId> {
        // His pace wavers as a physics engine's would, so no two ticks give the animator the same speed.
        let waver = ((tick + self.id.to_bits() % 97 * 7) % 90) as f32 / 45.0 - 1.0;
        self.speed += (self.top_speed * (1.0 - 0.2 * waver.abs()) - self.speed) * 0.1;
        let (way, stride) = (self.goal - self.place.at, self.speed / RATE as f32);
        let distance = (way.x * way.x + way.z * way.z).sqrt().max(f32::EPSILON);
        self.place = Place::new(self.place.at + way * (stride / distance), way.x.atan2(-way.z).to_degrees());
        self.task.take_if(|_| distance < 0.5 && tick > self.is_done_after)
    }

    fn set_out(&mut self, task: TaskId, name: Name, to: Option<Vec3>, tick: u64) {
        self.post += usize::from(to.is_none());
        let [x, z] = POSTS[self.post % POSTS.len()];
        self.goal = to.unwrap_or(self.home + Vec3::new(x, 0.0, z));
        self.top_speed = if name == "run_to" { 3.2 } else { 1.2 + (self.id.to_bits() % 13) as f32 * 0.05 };
        (self.task, self.is_done_after) = (Some(task), tick + u64::from(RATE));
    }
}

impl Town {
    /// The town's files, each as `edit` leaves it.
    pub fn library_with(edit: impl Fn(String) -> String) -> Fallible<Library> {
        let mut files = Vec::new();
        for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/town"))? {
            let path = entry?.path();
            files.push((path.display().to_string(), edit(fs::read_to_string(path)?)));
        }
        files.sort();
        Ok(Library::from_files(files)?)
    }

    /// A town with this many guards, and as many lamps.
    pub fn new(library: &Library, count: usize) -> Fallible<Self> {
        let (mut runtime, side) = (Runtime::new(library.clone()), count.isqrt());
        let middle = |block: usize| Vec3::new((block % side) as f32, 0.0, (block / side) as f32) * BLOCK;
        let mut spawn = |kind: &str, at: Vec3| runtime.spawn(Spawn::new(kind).at(at));
        let mut folk = Folk { guards: Vec::new(), players: Vec::new(), tally: Tally::default() };
        for block in 0..count {
            let (home, post) = (middle(block), block % 7);
            let (id, place) = (spawn("guard", home)?, Place::new(home, 0.0));
            folk.guards.push(Guard {
                id,
                home,
                post,
                place,
                speed: 0.0,
                goal: home,
                top_speed: 0.0,
                task: None,
                is_done_after: 0,
            });
            spawn("lamp", home)?;
        }
        for player in 0..count / GUARDS_PER_PLAYER {
            let at = middle(player * GUARDS_PER_PLAYER + 31) + Vec3::new(player as f32 % BLOCK, 0.0, 0.5);
            folk.players.push(Player { id: spawn("player", at)?, place: Place::new(at, 90.0) });
        }
        let (width, speed) = (side as f32 * BLOCK, library.var("speed")?);
        Ok(Self { runtime, folk, width, speed, arrivals: Vec::with_capacity(count), effects: Effects::new() })
    }

    pub fn play(&mut self, ticks: usize) -> Fallible<Cost> {
        let mut cost = Cost::default();
        for _ in 0..ticks {
            self.steer();
            cost.calls += seconds(|| self.timed_calls())?;
            cost.ticks += seconds(|| self.timed_tick())?;
            self.listen()?;
        }
        Ok(cost)
    }

    fn steer(&mut self) {
        let Folk { guards, players, tally } = &mut self.folk;
        for guard in guards {
            let (place, speed) = (guard.place, guard.speed);
            self.arrivals.extend(guard.walk(self.runtime.ticks()));
            tally.moves += usize::from(guard.place.at != place.at);
            tally.changes_of_speed += usize::from(guard.speed != speed);
        }
        for Player { place, .. } in players {
            place.at.x += 4.0_f32.copysign(place.heading) / RATE as f32;
            if !(0.0..self.width).contains(&place.at.x) {
                place.heading = 90.0_f32.copysign(self.width / 2.0 - place.at.x);
            }
        }
    }

    #[inline(never)]
    fn timed_calls(&mut self) -> Fallible {
        let Self { runtime, folk, speed, arrivals, .. } = self;
        for guard in &folk.guards {
            runtime.set_place(guard.id, guard.place)?;
            runtime.set(guard.id, *speed, guard.speed)?;
        }
        arrivals.drain(..).for_each(|task| _ = runtime.finish(task, Fields::new()));
        for (&Player { id, place }, beat) in folk.players.iter().zip(runtime.ticks()..) {
            runtime.set_place(id, place)?;
            if beat % 30 == 0 {
                runtime.noise(Some(id), place.at, 1.0)?;
            }
            let hands = runtime.interactor(id)?;
            if hands.focus().is_some() && hands.target().is_none() {
                runtime.press(id, &())?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn timed_tick(&mut self) -> Fallible {
        self.runtime.tick(Time::per_second(RATE), &(), &mut self.effects);
        Ok(())
    }

    fn listen(&mut self) -> Fallible {
        let Folk { guards, tally, .. } = &mut self.folk;
        // After a rollback the game has its old tasks back already.
        for effect in self.effects.drain().filter(|effect| effect.basis != greenroom::Basis::Restored) {
            match effect.kind {
                EffectKind::TaskStarted(task) => {
                    let guard = guards.binary_search_by_key(&task.actor, |guard| Some(guard.id));
                    guards[guard.map_err(|_| "only guards have tasks")?].set_out(
                        task.id,
                        task.name,
                        task.args.get("at"),
                        effect.tick,
                    );
                    tally.tasks += 1;
                }
                EffectKind::Emitted { name, .. } if name == "step" => tally.footsteps += 1,
                EffectKind::Emitted { .. } => tally.hums += 1,
                EffectKind::BrainChanged { state, previous: Some(_), .. } => {
                    tally.changes_of_mind += 1;
                    tally.fights += usize::from(state == "combat");
                }
                EffectKind::FocusChanged { .. } => tally.changes_of_focus += 1,
                EffectKind::UseFinished { .. } => tally.uses += 1,
                EffectKind::Warning(warning) => return Err(warning.to_string().into()),
                _ => {}
            }
        }
        Ok(())
    }
}
