//! Runs what the manual tells its reader to type.

use std::path::{Path, PathBuf};

use crate::support::Sandbox;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths =
        docs.filter(|it| it.is_file()).chain(["README.md", "CHANGELOG.md"].map(|it| root.join(it)));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

/// A sandbox with the files that a page's commands take for granted. Its first RON block is its preset.
fn furnished(page: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["wadi.ron", "birches.ron", "hills.ron"] {
        sandbox.write(name, blocks(page, "ron").next().unwrap_or("()"));
    }
    if page.contains(".tif") {
        sandbox.run("export --seed 1 --to geotiff --resolution 8 --out land");
        for name in ["valley.tif", "start.tif"] {
            std::fs::copy(sandbox.path("land/height.tif"), sandbox.path(name)).unwrap();
        }
    }
    sandbox
}

/// A command that wants a window must get as far as asking for one, and then its like runs unseen.
fn run(sandbox: &Sandbox, line: &str) {
    let (words, file) =
        line.split_once(" > ").map_or((line, None), |(words, file)| (words, Some(file)));
    let (command, flags) = words.split_once(' ').unwrap_or((words, ""));
    let unseen = match command {
        "play" => Some(format!("walk {flags} --minutes 0.02")),
        "edit" => Some(format!("info {flags}")),
        "replay" if !flags.contains("--json") => Some(format!("{words} --json")),
        _ => None,
    };
    if unseen.is_some() {
        sandbox.assert_refused(words, 1, "display");
    }
    let printed = sandbox.run(&match command {
        "shot" => format!("{words} --size 64x36 --quality low"),
        "check" => words.replace("0..20", "0..1"),
        _ => unseen.unwrap_or(words.into()),
    });
    file.inspect(|file| sandbox.write(file, printed));
}

#[test]
fn the_manuals_commands_run() {
    let mut count = 0;
    for (_, page) in pages() {
        let script = blocks(&page, "sh").collect::<String>().replace("\\\n", "");
        let lines =
            script.lines().filter_map(|line| line.split('#').next()?.strip_prefix("talweg "));
        let sandbox = std::cell::LazyCell::new(|| furnished(&page));
        count += lines.map(|line| run(&sandbox, line.trim())).count();
    }
    assert!(count >= 25, "only {count} commands were found");
}

#[test]
fn the_manuals_links_lead_to_files_and_headings() {
    let slug = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && it != '-', "")
    };
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && slug(line) == heading)
            };
            let leads = target.exists()
                && (heading.is_empty() || has_heading(std::fs::read_to_string(target).unwrap()));
            assert!(leads, "{}: {link}", path.display());
        }
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let script = Sandbox::new().run("completions fish");
    assert!(script.contains("-a \"export\"") && script.contains("-l heightmap"), "{script}");
}
