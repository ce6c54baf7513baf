//! What the HUD says.

use talweg_world::{
    Interaction, TICK_SECONDS, WorldEvent,
    car::{Car, Laps},
    quest,
};
use talweg_worldgen::{
    layout::NodeKind,
    places::{DoorId, PlaceKind, Space},
};

use crate::{
    play::{
        game::Game,
        session::{Role, Session},
        ui::theme,
    },
    settings::{Action, Keys},
};

/// The keys are named until the player has walked this far in a playthrough.
const TAUGHT_FOR_M: f64 = 60.0;

/// What is said of an event, if anything.
pub fn notice(event: WorldEvent) -> Option<String> {
    Some(match event {
        WorldEvent::Regenerated => "The ways have changed".into(),
        WorldEvent::NotRegenerated(error) => theme::sentence(&error.to_string()),
        WorldEvent::Took(items) => format!("You take the {}", items.join(" and the ")),
        WorldEvent::Feared => "Fear stirs".into(),
        WorldEvent::Lapped(ticks) => format!("A lap in {}", lap_time(ticks)),
        WorldEvent::MissedCheckpoint => {
            "You missed a checkpoint, so this lap does not count".into()
        }
        WorldEvent::TooFastToGetOut => "Stop the car to get out".into(),
        WorldEvent::NoRoomToGetOut => "There is no room to get out here".into(),
        WorldEvent::Finished | WorldEvent::Entered(_) => return None,
    })
}

/// What the player can do just now.
pub fn prompt(game: &Game, session: &Session, keys: &Keys) -> Option<String> {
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
                Interaction::Locked => return Some("The door is locked.".into()),
                Interaction::Door(Space::Behind(door)) if is_below(door) => "goes down",
                Interaction::Door(Space::Behind(_)) => "goes in",
                Interaction::Door(Space::Outdoors) => "goes out",
                Interaction::Chest => "opens the chest",
                Interaction::GetIn => "gets into the car",
                Interaction::GetOut => &format!(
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
fn lap_time(ticks: u32) -> String {
    let hundredths = (f64::from(ticks) * f64::from(TICK_SECONDS) * 100.0).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

pub fn dashboard(car: &Car) -> String {
    let Laps { running, last, best, .. } = car.laps;
    let times = [("Lap", running.map(|it| it.0)), ("Last", last), ("Best", best)].into_iter();
    let times = times.filter_map(|(name, ticks)| Some(format!("\n{name}  {}", lap_time(ticks?))));
    format!("{:.0} km/h{}", 3.6 * car.speed().abs(), times.collect::<String>())
}
