//! The examples in `--help`, and completions for shells.

use anyhow::Result;
use clap::{Args, CommandFactory};

use crate::{cli::Cli, level::HeightmapArgs, output};

/// Each stands under its own command.
const EXAMPLES: &[&str] = &[
    "play --preset alpine --seed 7 --time 18:00",
    "play --heightmap valley.tif",
    "edit --preset hills.ron --seed 3",
    "replay walk.ron --json",
    "shot --seed 7 --view aerial --size 1280x720 --out aerial.png",
    "gallery --species birch --out birch.png",
    "map --seed 7 --layer cover --out cover.png",
    "preset valley",
    "palette autumn",
    "species pine",
    "kit streets.ron",
    "settings --set stream.chunk_size_m=32",
    "info --seed 7 --json",
    "check --preset hills.ron --seeds 0..20",
    "walk --seed 7 --route quest --record walk.ron",
    "soak --seeds 0..4",
    "erode start.tif --out end.tif --steps 50 --dt 20000 --uplift 0.001 --k 2e-5",
    "inspect valley.tif",
    "export --seed 7 --to unity --out level",
    "bench chunks --save before.json",
    "bench chunks --compare before.json",
    "completions bash",
];

/// Those under `talweg --help`.
const FIRST_STEPS: [&str; 4] = ["play", "edit", "shot", "export"];

/// The command line, with its examples.
pub fn command() -> clap::Command {
    let with_examples = |command: clap::Command| {
        let examples = examples_of(&[command.get_name()]);
        with_real_land_apart(command.after_help(examples))
    };
    Cli::command().after_help(examples_of(&FIRST_STEPS)).mut_subcommands(with_examples)
}

/// Lists `--heightmap` and its many flags after a command's own, which they would else bury.
fn with_real_land_apart(command: clap::Command) -> clap::Command {
    let has =
        |command: &clap::Command, id: &str| command.get_arguments().any(|it| it.get_id() == id);
    if !has(&command, "heightmap") {
        return command;
    }
    let real = HeightmapArgs::augment_args(clap::Command::new(""));
    command.mut_args(|flag| match has(&real, flag.get_id().as_str()) {
        true => flag.help_heading("Real land"),
        false => flag,
    })
}

fn examples_of(commands: &[&str]) -> String {
    let is_wanted = |it: &&&str| it.split(' ').next().is_some_and(|name| commands.contains(&name));
    let lines = EXAMPLES.iter().filter(is_wanted);
    lines.fold("Examples:".into(), |text, example| format!("{text}\n  talweg {example}"))
}

pub fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "talweg", &mut script);
    output::print(&String::from_utf8(script)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_names_every_preset_and_puts_a_commands_own_flags_before_the_heightmaps() {
        let help = command().find_subcommand_mut("shot").unwrap().render_help().to_string();
        let places = ["basin", "vast", "--out <F.png>  ", "Real land:", "--raw-size"]
            .map(|it| help.find(it).unwrap());
        assert!(places.is_sorted(), "{help}");
    }

    #[test]
    fn every_command_has_an_example_and_every_example_parses() {
        for each in command().get_subcommands() {
            let help = each.get_after_help().unwrap().to_string();
            assert!(help.contains(&format!("talweg {}", each.get_name())), "{}", each.get_name());
        }
        for example in EXAMPLES {
            let parsed = command().try_get_matches_from(format!("talweg {example}").split(' '));
            parsed.unwrap_or_else(|error| panic!("{example}: {error}"));
        }
    }
}
