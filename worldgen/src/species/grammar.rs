//! Parses an L-system, and derives strings of the turtle's commands from it.

use super::Growth;
use crate::{Seed, config::Refusal, seed::Dice};

/// The most commands that any derivation may have, or steps that it may take.
const MOST_COMMANDS: u64 = 40_000;
/// Small letters may call each other this deep.
const DEEPEST: u32 = 8;

/// What the turtle can do. Each has one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Grow,
    Skip,
    Pitch,
    Yaw,
    Roll,
    Level,
    Wander,
    Scale,
    Sag,
    Leaf,
    Push,
    Pop,
}

/// Each command's sign, its number if none is given, and what that is multiplied by.
const SIGNS: [(char, Command, f32, f32); 14] = {
    use Command::*;
    const DEGREE: f32 = std::f32::consts::PI / 180.0;
    [
        ('F', Grow, 1.0, 1.0),
        ('>', Skip, 1.0, 1.0),
        ('&', Pitch, 30.0, DEGREE),
        ('^', Pitch, 30.0, -DEGREE),
        ('+', Yaw, 30.0, DEGREE),
        ('-', Yaw, 30.0, -DEGREE),
        ('/', Roll, 137.5, DEGREE),
        ('$', Level, 0.0, 1.0),
        ('~', Wander, 10.0, DEGREE),
        ('*', Scale, 0.9, 1.0),
        ('T', Sag, 0.1, 1.0),
        ('L', Leaf, 1.0, 1.0),
        ('[', Push, 0.0, 1.0),
        (']', Pop, 0.0, 1.0),
    ]
};

/// A command, its number, and a whim from 0 to 1.
pub(super) type Step = (Command, f32, f32);

#[derive(Clone, Copy)]
enum Symbol {
    /// With the range that its number is drawn from.
    Command(Command, f32, f32),
    Letter(u8),
}

pub(super) struct Grammar {
    axiom: Vec<Symbol>,
    bud: Vec<Symbol>,
    /// By letter, from `A`.
    rules: Vec<Vec<Vec<Symbol>>>,
    generations: u32,
}

fn parse(text: &str) -> Result<Vec<Symbol>, String> {
    let (mut symbols, mut rest, mut depth) = (Vec::new(), text.trim_start(), 0);
    while let Some(sign) = rest.chars().next() {
        rest = rest[sign.len_utf8()..].trim_start();
        let Some(&(_, command, usual, factor)) = SIGNS.iter().find(|known| known.0 == sign) else {
            if !sign.is_ascii_alphabetic() {
                return Err(format!(
                    "made of letters and the signs > & ^ + - / $ ~ * [ ], and `{sign}` is none"
                ));
            }
            symbols.push(Symbol::Letter(sign as u8));
            continue;
        };
        let mut range = [usual; 2];
        if let Some(bracketed) = rest.strip_prefix('(') {
            let (inside, after) = bracketed.split_once(')').unwrap_or_default();
            let (low, high) = inside.split_once("..").unwrap_or((inside, inside));
            let number =
                |text: &str| text.trim().parse().ok().filter(|number: &f32| number.abs() <= 1000.0);
            range = number(low).zip(number(high)).map(Into::into).ok_or_else(|| {
                format!(
                    "written with a number within ±1000 or a range such as (1..2) after `{sign}(`"
                )
            })?;
            rest = after.trim_start();
        }
        depth += i32::from(command == Command::Push) - i32::from(command == Command::Pop);
        if depth < 0 {
            break;
        }
        symbols.push(Symbol::Command(command, range[0] * factor, range[1] * factor));
    }
    if depth == 0 { Ok(symbols) } else { Err("written with a `]` for each `[` before it".into()) }
}

impl Grammar {
    /// Parses it, and checks that it ends.
    pub fn new(growth: &Growth) -> Result<Self, Refusal> {
        let refusal = |field: &str, text: &str| {
            let (field, value) = (format!("growth.{field}"), format!("{text:?}"));
            move |accepted| Refusal { field, value, accepted }
        };
        let mut grammar = Self {
            axiom: parse(&growth.axiom).map_err(refusal("axiom", &growth.axiom))?,
            bud: parse(&growth.bud).map_err(refusal("bud", &growth.bud))?,
            rules: vec![Vec::new(); usize::from(b'z' - b'A') + 1],
            generations: growth.generations,
        };
        for (i, rule) in growth.rules.iter().enumerate() {
            let parsed = match rule
                .split_once("->")
                .map(|(letter, string)| (parse(letter), parse(string)))
            {
                Some((Ok(head), string)) if let [Symbol::Letter(letter)] = head[..] => {
                    string.map(|string| (letter, string))
                }
                _ => Err("a letter, then ->, then a string. F, L and T are commands, so for F -> FF write A -> AA with F as the bud".into()),
            };
            let (letter, string) = parsed.map_err(refusal(&format!("rules[{i}]"), rule))?;
            grammar.rules[usize::from(letter - b'A')].push(string);
        }
        grammar.check_small_letters().map_err(refusal("rules", "…"))?;
        let accepted =
            format_args!("low enough, with these rules, to give at most {MOST_COMMANDS} commands");
        Refusal::unless(
            grammar.longest() <= MOST_COMMANDS,
            "growth.generations",
            growth.generations,
            accepted,
        )?;
        Ok(grammar)
    }

    /// Each small letter must have a rule, and none may lead to itself.
    fn check_small_letters(&self) -> Result<(), String> {
        let strings = [&self.axiom, &self.bud].into_iter().chain(self.rules.iter().flatten());
        for symbol in strings.flatten() {
            if let &Symbol::Letter(letter) = symbol
                && letter.is_ascii_lowercase()
                && self.choices(letter).is_empty()
            {
                return Err(format!("given a rule for `{}`", char::from(letter)));
            }
        }
        match (b'a'..=b'z').find(|&letter| self.leads_back(letter)).map(char::from) {
            Some(letter) => Err(format!(
                "free of circles among small letters, and `{letter}` leads to itself; use a capital"
            )),
            None => Ok(()),
        }
    }

    fn choices(&self, letter: u8) -> &[Vec<Symbol>] {
        &self.rules[usize::from(letter - b'A')]
    }

    /// Whether a small letter comes back to itself by small letters alone.
    fn leads_back(&self, start: u8) -> bool {
        let (mut reached, mut next) = (vec![start], 0);
        while let Some(&letter) = reached.get(next) {
            for symbol in self.choices(letter).iter().flatten() {
                match *symbol {
                    Symbol::Letter(found) if found == start => return true,
                    Symbol::Letter(found)
                        if found.is_ascii_lowercase() && !reached.contains(&found) =>
                    {
                        reached.push(found)
                    }
                    _ => {}
                }
            }
            next += 1;
        }
        false
    }

    /// What a letter may become, with the generations and the depth that are then left.
    fn successors(
        &self,
        letter: u8,
        (generations, depth): (u32, u32),
    ) -> (&[Vec<Symbol>], (u32, u32)) {
        match (letter.is_ascii_lowercase(), generations, depth) {
            (false, 1.., _) if !self.choices(letter).is_empty() => {
                (self.choices(letter), (generations - 1, DEEPEST))
            }
            (_, _, 0) => (&[], (0, 0)),
            (true, ..) => (self.choices(letter), (generations, depth - 1)),
            (false, ..) => (std::slice::from_ref(&self.bud), (0, depth - 1)),
        }
    }

    /// The most steps that a derivation can take.
    fn longest(&self) -> u64 {
        type Known = std::collections::BTreeMap<(u8, (u32, u32)), u64>;
        fn steps(grammar: &Grammar, string: &[Symbol], left: (u32, u32), known: &mut Known) -> u64 {
            let mut of_letter = |letter| {
                known.get(&(letter, left)).copied().unwrap_or_else(|| {
                    let (choices, then) = grammar.successors(letter, left);
                    let most =
                        choices.iter().map(|string| steps(grammar, string, then, known)).max();
                    *known.entry((letter, left)).or_insert(most.unwrap_or(0))
                })
            };
            let of_symbol = |symbol: &Symbol| {
                if let &Symbol::Letter(letter) = symbol { 1 + of_letter(letter) } else { 1 }
            };
            string.iter().map(of_symbol).sum::<u64>().min(2 * MOST_COMMANDS)
        }
        steps(self, &self.axiom, (self.generations, DEEPEST), &mut Known::new())
    }

    pub fn derive(&self, seed: Seed) -> Vec<Step> {
        let mut string = Vec::with_capacity(4096);
        self.expand(&self.axiom, (self.generations, DEEPEST), &mut Dice::new(seed), &mut string);
        string
    }

    fn expand(&self, symbols: &[Symbol], left: (u32, u32), dice: &mut Dice, out: &mut Vec<Step>) {
        for &symbol in symbols {
            match symbol {
                Symbol::Command(command, low, high) => {
                    let number = if low == high { low } else { dice.between(low, high) };
                    let has_whim = matches!(command, Command::Wander | Command::Leaf);
                    out.push((command, number, if has_whim { dice.unit() } else { 0.0 }));
                }
                Symbol::Letter(letter) => {
                    let (choices, then) = self.successors(letter, left);
                    if let Some(string) = choices.get((dice.unit() * choices.len() as f32) as usize)
                    {
                        self.expand(string, then, dice, out);
                    }
                }
            }
        }
    }
}
