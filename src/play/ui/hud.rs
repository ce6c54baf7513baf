//! What stands over the game while it is played: a compass, a minimap, prompts and notices.

use std::{
    f32::consts::{PI, TAU},
    time::Instant,
};

use egui::{Align2, FontId, Rect, Stroke, Ui, vec2};
use glam::Vec3Swizzles;
use talweg_world::{
    TICK_SECONDS, Use,
    car::{Car, Laps},
    quest,
};
use talweg_worldgen::{
    Viewpoint,
    layout::NodeKind,
    math::smoothstep,
    places::{DoorId, PlaceKind, Space},
};

use super::{
    Command, View,
    chart::{self, Lens},
    describe,
    diagnostics::Diagnostics,
    emblems,
    theme::{self, NIGHT, PAPER},
};
use crate::{
    play::{
        controls::Intent,
        game::Game,
        session::{Role, Session},
    },
    settings::{Action, Keys},
};

const NOTICE_SECONDS: f32 = 5.0;
/// The keys are named until the player has walked this far in a playthrough.
const TAUGHT_FOR_M: f64 = 60.0;
/// The compass shows this many radians to each side, in this many points.
const COMPASS: (f32, f32) = (1.3, 210.0);
/// The minimap's side, in points and in metres.
const MINIMAP: (f32, f32) = (168.0, 260.0);

#[derive(Default)]
pub struct Hud {
    pub diagnostics: Diagnostics,
    notices: Vec<(String, Instant)>,
    is_winding: bool,
}

impl Hud {
    pub fn tell(&mut self, words: String) {
        self.notices.retain(|(other, _)| *other != words);
        self.notices.push((words, Instant::now()));
    }

    pub fn has_notices(&self) -> bool {
        !self.notices.is_empty()
    }

    pub fn begin_level(&mut self, session: &Session) {
        self.notices.clear();
        self.tell(theme::sentence(&describe(&session.start)));
        session.scenery.missing.iter().for_each(|words| self.tell(words.clone()));
    }

    pub fn notice(&mut self, intent: &Intent) {
        self.diagnostics.is_open ^= intent.begins(Action::Diagnostics);
        self.is_winding = intent.axis(Action::Later, Action::Earlier) != 0.0;
    }

    /// Over a page they stand low, clear of its heading.
    pub fn show_notices(&mut self, ui: &Ui, is_over_page: bool) {
        let left = |since: &Instant| NOTICE_SECONDS - since.elapsed().as_secs_f32();
        self.notices.retain(|(_, since)| left(since) > 0.0);
        let mut at = ui.max_rect().center_top()
            + vec2(0.0, if is_over_page { ui.max_rect().height() - 170.0 } else { 68.0 });
        for (words, since) in self.notices.iter().rev().take(3) {
            at.y =
                theme::tag(ui, at, Align2::CENTER_TOP, words, left(since).min(1.0)).bottom() + 6.0;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) -> Option<Command> {
        self.diagnostics.show(ui, view);
        let (game, screen) = (&*view.game, ui.max_rect().shrink(18.0));
        let (session, settings) = (game.session.as_ref()?, &game.kit.settings);
        let is_outdoors = session.world.player().space == Space::Outdoors;
        if is_outdoors {
            compass(ui, session);
        }
        if let Some(car) = session.world.car().filter(|car| car.is_driven) {
            theme::tag(ui, screen.right_top(), Align2::RIGHT_TOP, &dashboard(&car), 0.9);
        }
        // Prompts stand in the middle, and wrap before they reach the minimap.
        let mut prompt_width = screen.width() - 20.0;
        if is_outdoors && settings.window.minimap && session.world.discovery().is_some() {
            let place = Align2::RIGHT_BOTTOM.anchor_size(screen.max, egui::Vec2::splat(MINIMAP.0));
            prompt_width -= 2.0 * (MINIMAP.0 + 8.0);
            minimap(ui, place, session);
        }
        let clock = self.is_winding.then(|| session.scenery.time.to_string());
        if let Some(words) = clock.or_else(|| prompt(game, session, &settings.keys)) {
            let place = (screen.center_bottom(), Align2::CENTER_BOTTOM);
            theme::tag_within(ui.painter(), place, &words, PAPER, prompt_width);
        }
        if matches!(session.role, Role::Play | Role::Trial) && !self.diagnostics.is_open {
            let quest = session.world.quest();
            let goal = if quest.has_key() { "Bring the key to the gate" } else { "Find the key" };
            let below = theme::tag(ui, screen.min, Align2::LEFT_TOP, goal, 0.85).left_bottom();
            if !quest.inventory.is_empty() {
                let carried =
                    quest.inventory.chunk_by(|a, b| a == b).map(|same| match same.len() {
                        1 => same[0].clone(),
                        count => format!("{} × {count}", same[0]),
                    });
                let words = format!("Carrying: {}", carried.collect::<Vec<_>>().join(", "));
                theme::tag(ui, below + vec2(0.0, 4.0), Align2::LEFT_TOP, &words, 0.7);
            }
        }
        None
    }
}

fn prompt(game: &Game, session: &Session, keys: &Keys) -> Option<String> {
    let key = |action| keys.of(action).next().map_or("(no key)".into(), |control| control.label());
    let (world, player) = (&session.world, session.world.player());
    let is_at_exit = quest::touched(world.skeleton(), world.on_the_land())
        .is_some_and(|node| node.kind == NodeKind::Exit);
    let is_new = player.walked_m < TAUGHT_FOR_M && session.start.playthrough.level_index == 0;
    let frozen = format!("The rings are frozen  ·  {} lets them go", key(Action::FreezeRings));
    Some(match &session.role {
        _ if session.frozen_at.is_some() => frozen,
        _ if session.free_camera.is_some() => format!(
            "Free camera  ·  {} and {} rise and sink  ·  {} freezes the rings  ·  {} goes back",
            key(Action::Jump),
            key(Action::Sink),
            key(Action::FreezeRings),
            key(Action::FreeCamera)
        ),
        Role::Replay(playback, leg) => {
            let replay = game.replay.as_ref()?;
            match (playback.is_done(), replay.caveat()) {
                (false, _) => "Replay".into(),
                (true, Some(_)) => "The replay has ended. It cannot be verified.".into(),
                (true, None) if replay.legs[*leg].state_hash == world.state_hash() => {
                    "The replay has ended, just as it was recorded.".into()
                }
                (true, None) => "The replay has ended, but not as it was recorded.".into(),
            }
        }
        _ if world.quest().is_finished => "The level is finished.".into(),
        _ if let Some(usable) = world.within_reach() => {
            let is_below = |door: DoorId| {
                world.skeleton().places.get(door.place).is_some_and(|it| it.kind == PlaceKind::Ruin)
            };
            let deed = match usable {
                Use::Locked => return Some("The door is locked.".into()),
                Use::Door(Space::Behind(door)) if is_below(door) => "goes down",
                Use::Door(Space::Behind(_)) => "goes in",
                Use::Door(Space::Outdoors) => "goes out",
                Use::Chest => "opens the chest",
                Use::GetIn => "gets into the car",
                Use::GetOut => &format!(
                    "gets out  ·  {} drives  ·  {} brakes  ·  {} and {} steer",
                    key(Action::Forward),
                    key(Action::Back),
                    key(Action::Left),
                    key(Action::Right)
                ),
            };
            format!("{} {deed}", key(Action::Interact))
        }
        _ if is_at_exit => "The gate is locked, and needs the key.".into(),
        _ if is_new && !world.car().is_some_and(|car| car.is_driven) => format!(
            "{} walk  ·  {} runs  ·  {} jumps  ·  {} map  ·  {} changes the ways  ·  Esc menu",
            [Action::Forward, Action::Left, Action::Back, Action::Right].map(key).join(" "),
            key(Action::Sprint),
            key(Action::Jump),
            key(Action::Map),
            key(Action::Regenerate)
        ),
        _ => return None,
    })
}

/// Such as 0:41.27.
pub fn lap_time(ticks: u32) -> String {
    let hundredths = (f64::from(ticks) * f64::from(TICK_SECONDS) * 100.0).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

fn dashboard(car: &Car) -> String {
    let Laps { running, last, best, .. } = car.laps;
    let times = [("Lap", running.map(|it| it.0)), ("Last", last), ("Best", best)].into_iter();
    let times = times.filter_map(|(name, ticks)| Some(format!("\n{name}  {}", lap_time(ticks?))));
    format!("{:.0} km/h{}", 3.6 * car.speed().abs(), times.collect::<String>())
}

/// A strip of bearings round the camera's, with the key or the gate once it has been seen.
fn compass(ui: &Ui, session: &Session) {
    let (painter, middle) = (ui.painter(), ui.max_rect().center_top() + vec2(0.0, 32.0));
    let place = |bearing: f32| {
        let share = ((bearing - session.view.yaw + PI).rem_euclid(TAU) - PI) / COMPASS.0;
        (share.abs() < 1.0)
            .then(|| (middle + vec2(share * COMPASS.1, 0.0), smoothstep(1.0, 0.7, share.abs())))
    };
    painter.rect_filled(
        Rect::from_center_size(middle, vec2(2.0 * COMPASS.1, 26.0)),
        13.0,
        NIGHT.gamma_multiply(0.45),
    );
    for step in 0..24u8 {
        let Some((at, opacity)) = place(f32::from(step) * TAU / 24.0) else { continue };
        let colour = if step == 0 { theme::GOLD } else { PAPER }.gamma_multiply(opacity);
        if step % 6 == 0 {
            let letter = ["N", "E", "S", "W"][usize::from(step / 6)];
            painter.text(at, Align2::CENTER_CENTER, letter, FontId::proportional(17.0), colour);
        } else {
            let half = if step % 3 == 0 { 5.0 } else { 2.5 };
            painter.vline(
                at.x,
                at.y - half..=at.y + half,
                Stroke::new(1.0, colour.gamma_multiply(0.7)),
            );
        }
    }
    let feet = session.world.player().feet;
    for (kind, at) in chart::known_nodes(&session.world)
        .filter(|(kind, _)| matches!(kind, NodeKind::Key | NodeKind::Exit))
    {
        let bearing = Viewpoint::towards(feet, at.extend(feet.y).xzy()).yaw;
        place(bearing).into_iter().for_each(|(at, _)| emblems::paint(painter, at, kind));
    }
}

fn minimap(ui: &Ui, place: Rect, session: &Session) {
    let painter = ui.painter();
    painter.rect_filled(place.expand(3.0), 5.0, NIGHT.gamma_multiply(0.7));
    let lens = Lens {
        place,
        centre: session.world.viewer().position,
        points_per_m: MINIMAP.0 / MINIMAP.1,
    };
    session.chart.paint(painter, lens, &session.world);
}
