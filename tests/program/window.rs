//! Plays in a real window with real keys. Needs Xvfb and xdotool.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use crate::support::Sandbox;

/// An X server of this test's own.
struct Display {
    server: Child,
    name: String,
}

impl Display {
    fn start() -> Self {
        let arguments = ["-displayfd", "1", "-screen", "0", "1400x800x24", "-nolisten", "tcp"];
        let mut server = Command::new("Xvfb")
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { server, name: format!(":{number}") }
    }

    fn xdotool(&self, words: &str) -> String {
        let output = Command::new("timeout")
            .args(["120", "xdotool"])
            .args(words.split(' '))
            .env("DISPLAY", &self.name)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "xdotool {words}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap().trim().into()
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // Killing the server also ends a game that a failed test left running.
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

#[test]
fn the_player_walks_where_the_keys_say_through_resizing_and_mouse_capture() {
    let (display, sandbox) = (Display::start(), Sandbox::new());
    let mut game = sandbox.command("play --greybox --quality low --set render.view_distance_m=200");
    let game = game
        .env("DISPLAY", &display.name)
        .env("WINIT_X11_SCALE_FACTOR", "1")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let window = display.xdotool("search --sync --name greybox");
    display.xdotool(&format!(
        "windowsize {window} 1 1 windowsize {window} 241 135 windowfocus --sync {window}"
    ));
    // The title names the level from the start, and loses this word when play begins.
    while display.xdotool(&format!("getwindowname {window}")).contains("loading") {
        sleep(Duration::from_millis(100));
    }
    display.xdotool(&format!("mousemove --window {window} 100 60 click 1"));
    display.xdotool(
        "keydown s keydown Left sleep 3 keyup s keyup Left key Escape sleep 0.5 key Escape",
    );

    let output = game.wait_with_output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{log}");
    let place: Vec<f32> = log
        .split("left at ")
        .nth(1)
        .unwrap()
        .trim()
        .split(',')
        .map(|part| part.parse().unwrap())
        .collect();
    assert!(
        place[0] < -0.1 && place[1].abs() < 0.1 && place[2] > 0.1,
        "south-west is not {place:?}"
    );
}
