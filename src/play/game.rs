//! The levels that one window goes through, and what is kept of them.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use talweg_world::{
    Replay, Save, TICK_SECONDS, WorldEvent,
    replay::{Leg, Playback},
    store::{Claim, Slot},
};
use talweg_worldgen::{Catalogued, LevelSpec, Preset, Seed};

use super::{
    host::Host,
    job::Job,
    keeper::Keeper,
    photo::Photo,
    session::{Role, Session},
};
use crate::level::{Land, Order, draw_number};

/// A minute.
const AUTOSAVE_TICKS: u64 = (60.0 / TICK_SECONDS) as u64;
/// A level's first autosave waits until its picture has settled.
const FIRST_AUTOSAVE_TICKS: u64 = 90;

/// A level on its way.
pub struct Loading {
    pub order: Order,
    pub job: Job<Session>,
    pub is_backdrop: bool,
}

/// What a frame's picture is wanted for.
pub enum Want {
    /// A named slot, or else the autosave.
    Save(Option<String>),
    Screenshot,
}

pub struct Game {
    pub host: Host,
    pub session: Option<Session>,
    pub loading: Option<Loading>,
    pub keeper: Keeper,
    pub wants: Vec<Want>,
    /// The recording that is being shown.
    pub replay: Option<Replay>,
    /// The file that play is recorded in, and the levels before this one.
    pub recording: Option<(PathBuf, Vec<Leg>)>,
    /// The tick of the last autosave, if there was one in this level.
    last_autosave: Option<u64>,
    next_autosave: u64,
    claim: Option<Claim>,
}

impl Game {
    pub fn new(host: Host) -> Self {
        Self {
            host,
            session: None,
            loading: None,
            keeper: Keeper::start(),
            wants: Vec::new(),
            replay: None,
            recording: None,
            last_autosave: None,
            next_autosave: 0,
            claim: None,
        }
    }

    /// The level that is open stays so until the new one is ready.
    pub fn load(&mut self, mut order: Order, role: Role) {
        self.keep();
        // If another window is playing it, this one goes on in a playthrough of its own.
        let id = &mut order.save.playthrough.id;
        while matches!(role, Role::Play)
            && self.claim.as_ref().is_none_or(|it| it.playthrough != *id)
        {
            self.claim = self.host.store().claim(*id);
            *id = self.claim.as_ref().map_or_else(draw_number, |it| it.playthrough);
        }
        let (host, is_backdrop) = (self.host.clone(), matches!(role, Role::Backdrop(_)));
        let wanted = order.clone();
        let job = Job::start(move |progress| Ok(Session::new(role, host.load(&wanted, progress)?)));
        self.loading = Some(Loading { order, job, is_backdrop });
    }

    /// Goes on from a save. One from before its autosave begins a playthrough of its own, so that
    /// the later game is kept.
    pub fn play(&mut self, mut order: Order) {
        self.keep();
        self.keeper.catch_up();
        if self.host.store().is_behind(&order.save) {
            order.save.playthrough.id = draw_number();
        }
        self.load(order.onwards(), Role::Play);
    }

    /// Loads the landscape behind the main menu.
    pub fn load_backdrop(&mut self) -> Result<()> {
        let spec = LevelSpec::new(Preset::find("valley")?, Seed(1))?;
        let save = Save { hours: Some(17.2), ..Save::new_game(0, "valley", spec) };
        self.load(Order::new(save, Land::Own), Role::Backdrop(None));
        Ok(())
    }

    /// Returns false if the recording has no such leg.
    pub fn load_leg(&mut self, number: usize) -> bool {
        let Some(leg) = self.replay.as_ref().and_then(|replay| replay.legs.get(number)) else {
            return false;
        };
        let role = Role::Replay(Playback::new(leg), number);
        self.load(Order::new(leg.start.clone(), Land::Afresh), role);
        true
    }

    /// Takes over a level that has been loaded.
    pub fn begin(&mut self, mut session: Session) -> Result<()> {
        self.end_session();
        match (&session.role, &self.replay) {
            (Role::Play, _) => {
                session.world.recording = self.recording.as_ref().map(|_| Vec::new())
            }
            (Role::Replay(_, leg), Some(replay)) => {
                session.world.has_triggers = replay.legs[*leg].has_triggers
            }
            _ => {}
        }
        self.last_autosave = None;
        self.next_autosave = session.world.motion().ticks + FIRST_AUTOSAVE_TICKS;
        self.session.insert(session).configure(&self.host)
    }

    /// Acts on what has happened in the level, and returns it.
    pub fn react(&mut self) -> Vec<WorldEvent> {
        let Some(session) = &mut self.session else { return Vec::new() };
        let events = session.world.drain_events().collect();
        match &session.role {
            Role::Play if session.world.quest().is_finished => {
                let next = Order::new(session.save(), Land::Own).onwards();
                self.end_session();
                self.load(next, Role::Play);
            }
            Role::Play if session.world.motion().ticks >= self.next_autosave => {
                self.autosave_soon()
            }
            Role::Replay(playback, leg) if playback.is_done() => {
                let next = leg + 1;
                self.load_leg(next);
            }
            _ => {}
        }
        events
    }

    /// Whether something is on its way that frames must look out for, even in an idle window.
    pub fn is_working(&self) -> bool {
        self.loading.is_some() || self.session.as_ref().is_some_and(Session::is_restreaming)
    }

    /// Every save, once those on their way are written.
    pub fn slots(&self) -> Vec<Slot> {
        self.keeper.catch_up();
        self.host.store().slots()
    }

    /// Autosaves with the next frame's picture.
    pub fn autosave_soon(&mut self) {
        self.wants.push(Want::Save(None));
    }

    /// Does all that was waiting for a picture, with one or without.
    pub fn fulfil(&mut self, photo: Option<Arc<Photo>>) {
        for want in std::mem::take(&mut self.wants) {
            match (want, photo.clone()) {
                (Want::Save(name), photo) => self.save(name, photo),
                (Want::Screenshot, photo) => {
                    photo.into_iter().for_each(|it| self.keeper.screenshot(it))
                }
            }
        }
    }

    /// Saves the game as it stands, and waits until all is written.
    pub fn close(mut self) -> Result<()> {
        self.end_session();
        self.keeper.finish()
    }

    fn keep(&mut self) {
        self.autosave_soon();
        self.fulfil(None);
    }

    /// Autosaves and closes the level that is open.
    pub fn end_session(&mut self) {
        self.keep();
        let ended = self.session.take().filter(|session| session.world.recording.is_some());
        if let Some(((_, legs), session)) = self.recording.as_mut().zip(ended) {
            legs.push(Leg::of(session.start, &session.world));
        }
    }

    /// Only a playthrough is saved. An autosave also brings the recording up to date.
    fn save(&mut self, name: Option<String>, photo: Option<Arc<Photo>>) {
        let Some(session) = self.session.as_ref().filter(|it| matches!(it.role, Role::Play)) else {
            return;
        };
        if name.is_none() {
            let now = session.world.motion().ticks;
            self.next_autosave = now + AUTOSAVE_TICKS;
            if self.last_autosave.replace(now) == Some(now) {
                return;
            }
            if let Some((path, earlier)) = &self.recording {
                let legs =
                    earlier.iter().cloned().chain([Leg::of(session.start.clone(), &session.world)]);
                self.keeper.record(path.clone(), Replay::new(legs.collect()));
            }
        }
        let (save, level) = (Save { name, ..session.save() }, Arc::clone(session.world.skeleton()));
        self.keeper.save(self.host.store(), save, level, photo);
    }
}
