//! What stands over the game while it is played: a compass, a minimap, prompts and notices.

mod compass;
mod words;

use std::time::Instant;

use egui::{Align2, Rect, Ui, vec2};
use talweg_world::WorldEvent;
use talweg_worldgen::places::Space;

use super::{
    Command, View,
    chart::{self, Lens},
    describe,
    diagnostics::Diagnostics,
    theme::{self, NIGHT, PAPER},
};
use crate::{
    play::{
        controls::Intent,
        session::{Role, Session},
    },
    settings::Action,
};

const NOTICE_SECONDS: f32 = 5.0;
/// The minimap's side: in points, in metres of land, and in cells of a dungeon.
const MINIMAP_POINTS: f32 = 168.0;
const MINIMAP_M: f32 = 260.0;
const MINIMAP_CELLS: f32 = 24.0;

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

    pub fn announce(&mut self, event: WorldEvent) {
        words::notice(event).into_iter().for_each(|words| self.tell(words));
    }

    pub fn has_notices(&self) -> bool {
        !self.notices.is_empty()
    }

    pub fn begin_level(&mut self, session: &Session) {
        self.notices.clear();
        self.tell(theme::sentence(&describe(&session.start)));
        session.scenery.missing.iter().for_each(|words| self.tell(words.clone()));
    }

    pub fn follow_keys(&mut self, intent: &Intent) {
        self.diagnostics.is_open ^= intent.begins(Action::Diagnostics);
        self.is_winding = intent.axis(Action::Later, Action::Earlier) != 0.0;
    }

    /// Over a page they stand at the right, clear of its heading and its entries.
    pub fn show_notices(&mut self, ui: &Ui, is_over_page: bool) {
        let left = |since: &Instant| NOTICE_SECONDS - since.elapsed().as_secs_f32();
        self.notices.retain(|(_, since)| left(since) > 0.0);
        let screen = ui.max_rect();
        let (mut at, anchor, width) = match is_over_page {
            true => (screen.right_top() + vec2(-24.0, 24.0), Align2::RIGHT_TOP, 0.45),
            false => (screen.center_top() + vec2(0.0, 68.0), Align2::CENTER_TOP, 0.8),
        };
        for (words, since) in self.notices.iter().rev().take(3) {
            let mut painter = ui.painter().clone();
            painter.multiply_opacity(left(since).min(1.0));
            let tag =
                theme::tag_within(&painter, (at, anchor), words, PAPER, width * screen.width());
            at.y = tag.bottom() + 6.0;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) -> Option<Command> {
        self.diagnostics.show(ui, view);
        let (game, screen) = (&*view.game, ui.max_rect().shrink(18.0));
        let (session, settings) = (game.session.as_ref()?, &game.host.settings);
        let is_outdoors = session.world.player().space == Space::Outdoors;
        if is_outdoors {
            compass::show(ui, session);
        }
        if let Some(car) = session.world.car().filter(|car| car.is_driven) {
            theme::tag(ui, screen.right_top(), Align2::RIGHT_TOP, &words::dashboard(&car), 0.9);
        }
        // Prompts stand in the middle, and wrap before they reach the minimap.
        let mut prompt_width = screen.width() - 20.0;
        let is_charted = is_outdoors || chart::dungeon_round(&session.world).is_some();
        if is_charted && settings.window.minimap && session.world.discovery().is_some() {
            let place =
                Align2::RIGHT_BOTTOM.anchor_size(screen.max, egui::Vec2::splat(MINIMAP_POINTS));
            prompt_width -= 2.0 * (MINIMAP_POINTS + 8.0);
            minimap(ui, place, session);
        }
        let clock = self.is_winding.then(|| session.scenery.time.to_string());
        if let Some(words) = clock.or_else(|| words::prompt(game, session, &settings.keys)) {
            let place = (screen.center_bottom(), Align2::CENTER_BOTTOM);
            theme::tag_within(ui.painter(), place, &words, PAPER, prompt_width);
        }
        if matches!(session.role, Role::Play | Role::Playtest) && !self.diagnostics.is_open {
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

fn minimap(ui: &Ui, place: Rect, session: &Session) {
    let painter = ui.painter();
    painter.rect_filled(place.expand(3.0), 5.0, NIGHT.gamma_multiply(0.7));
    let side_m = chart::dungeon_round(&session.world)
        .map_or(MINIMAP_M, |dungeon| MINIMAP_CELLS * dungeon.shell.tileset().cell_m());
    let centre = chart::player_at(&session.world);
    let lens = Lens { place, centre, points_per_m: MINIMAP_POINTS / side_m };
    session.chart.paint(painter, lens, &session.world);
}
