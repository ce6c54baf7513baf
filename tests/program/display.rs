//! Drives the program in a real window, with real keys and clicks. Needs Xvfb and xdotool.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use crate::support::Sandbox;

/// The smallest window that shows the menus at their own size. Clicks are given for this one.
const SIZE: &str = "880 500";

/// An X server of a test's own.
pub struct Display {
    server: Child,
    name: String,
}

impl Display {
    pub fn start() -> Self {
        let arguments =
            ["-displayfd", "1", "-screen", "0", "1400x800x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Command::new("Xvfb")
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { server, name: format!(":{number}") }
    }

    /// Gives the keyboard another layout, such as "fr".
    pub fn set_keymap(&self, layout: &str) {
        let status = Command::new("setxkbmap").args(["-display", &self.name, layout]).status();
        assert!(status.expect("setxkbmap comes with Xvfb").success());
    }

    pub fn xdotool(&self, words: &str) -> String {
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

    /// Starts the program on a display with this many pixels to the point.
    pub fn open(&self, sandbox: &Sandbox, words: &str, scale: f32) -> Window<'_> {
        let mut command = sandbox.command(words);
        command.env("DISPLAY", &self.name).env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        let program = Some(command.stderr(Stdio::piped()).spawn().unwrap());
        let id = self.xdotool("search --sync --onlyvisible --name ^Talweg:");
        self.xdotool(&format!("windowsize {id} {SIZE} windowfocus --sync {id}"));
        Window { display: self, id, program }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub struct Window<'a> {
    display: &'a Display,
    pub id: String,
    program: Option<Child>,
}

impl Window<'_> {
    /// The title names the page on show.
    pub fn title(&self) -> String {
        self.display.xdotool(&format!("getwindowname {}", self.id))
    }

    pub fn wait_for(&self, page: &str) {
        until(page, || self.title().starts_with(&format!("Talweg: {page}")));
    }

    pub fn send(&self, words: &str) {
        self.display.xdotool(words);
    }

    /// Presses a key, and waits for the page that it leads to.
    pub fn key(&self, key: &str, page: &str) {
        self.send(&format!("key {key}"));
        self.wait_for(page);
    }

    /// Clicks, and waits for the page that it leads to.
    pub fn click(&self, [x, y]: [u32; 2], page: &str) {
        // A page's widgets can be hit only once it has been drawn.
        self.send(&format!("sleep 1 mousemove --window {} {x} {y} click 1", self.id));
        self.wait_for(page);
    }

    /// Insists that the program ends well, and returns what it said.
    pub fn ended(mut self) -> String {
        until("the program to end", || {
            self.program.as_mut().unwrap().try_wait().unwrap().is_some()
        });
        let output = self.program.take().unwrap().wait_with_output().unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{log}");
        log
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        if let Some(mut program) = self.program.take() {
            let _ = program.kill();
            eprint!("{}", String::from_utf8_lossy(&program.wait_with_output().unwrap().stderr));
        }
    }
}

/// Waits for something that a software adapter on a busy machine may be slow to do.
pub fn until(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(240), "gave up waiting for {what}");
        sleep(Duration::from_millis(100));
    }
}
