//! Reads the rules. A line is a comment (`//`), a class (`@name = choices`) or a rule (`sign weight = steps`), and an
//! indented line continues the one above.
//!
//! | step | meaning |
//! |---|---|
//! | `a\|b/s\|@c\|d+e` | one of: the word "a", "b" or "bs", the class `c`, or "d" and then "e" |
//! | `a\|<` | "a", or the end of the clause |
//! | `x?`, `x*`, `!x` | perhaps `x`; up to five of `x`; not `x` |
//! | `~3` | up to three words of the same sentence |
//! | `#` | a number |
//! | `<`, `^` | the start or end of a clause; the place of an imperative, which is also after a `@lead` |
//! | `.`, `,`, `:`, `_` | the end of a sentence or line; any punctuation; the end of a label; an underscore |

use foldhash::HashMap;

use super::{
    lexicon::{Lexicon, NUMBER, WordId},
    words::{COLON, LINE, PAUSE, STOP, UNDERSCORE},
};

const MOST_REPEATS: usize = 5;

/// An index into `Grammar::choices`.
pub type ChoiceId = usize;

#[derive(Clone, Copy)]
pub enum Step {
    One(ChoiceId),
    UpTo(usize, ChoiceId),
    Not(ChoiceId),
    Skip(usize),
    Punctuation(u8),
    Imperative,
}

#[derive(Default)]
pub struct Choice {
    /// Sorted, like `openers`.
    pub words: Vec<WordId>,
    pub phrases: Vec<Vec<Step>>,
    /// Every word that can begin a match.
    pub openers: Vec<WordId>,
    pub or_clause_end: bool,
}

pub struct Rule {
    pub sign: &'static str,
    pub weight: u32,
    pub steps: Vec<Step>,
}

#[derive(Default)]
pub struct Grammar {
    pub lexicon: Lexicon,
    pub choices: Vec<Choice>,
    pub rules: Vec<Rule>,
    /// For each word, the rules that can begin with it.
    pub rules_by_opener: Vec<Vec<usize>>,
    pub lead: ChoiceId,
    classes: HashMap<&'static str, ChoiceId>,
}

impl Grammar {
    /// The error is the line that could not be read.
    pub fn parse(files: &[&'static str]) -> Result<Self, &'static str> {
        let mut grammar = Self::default();
        for file in files {
            let mut start = 0;
            for (end, _) in file.match_indices('\n').chain([(file.len(), "")]) {
                if !file[end..].starts_with("\n ") {
                    let line = file[start..end].trim();
                    start = end;
                    if !line.is_empty() && !line.starts_with("//") {
                        grammar.read_line(line).ok_or(line)?;
                    }
                }
            }
        }
        grammar.lead = *grammar.classes.get("@lead").ok_or("@lead")?;
        grammar.rules_by_opener = vec![vec![]; grammar.lexicon.id_count()];
        for (index, rule) in grammar.rules.iter().enumerate() {
            for opener in grammar.openers(&rule.steps) {
                grammar.rules_by_opener[opener].push(index);
            }
        }
        Ok(grammar)
    }

    fn read_line(&mut self, line: &'static str) -> Option<()> {
        let (head, body) = line.split_once(" = ")?;
        if let Some((sign, weight)) = head.split_once(' ') {
            let steps = self.steps(body.split_whitespace())?;
            self.rules.push(Rule { sign, weight: weight.parse().ok()?, steps });
        } else {
            let class = self.choice(body.split_whitespace())?;
            self.classes.insert(head, class);
        }
        Some(())
    }

    fn steps<'a>(&mut self, steps: impl Iterator<Item = &'a str>) -> Option<Vec<Step>> {
        steps.map(|step| self.step(step)).collect()
    }

    fn step(&mut self, step: &str) -> Option<Step> {
        let mut choice = |text: &str| self.classes.get(text).copied().or_else(|| self.choice(text.split('|')));
        Some(match step {
            "^" => Step::Imperative,
            "<" => Step::Punctuation(PAUSE | LINE),
            "." => Step::Punctuation(STOP | LINE),
            "," => Step::Punctuation(PAUSE),
            ":" => Step::Punctuation(COLON),
            "_" => Step::Punctuation(UNDERSCORE),
            _ if let Some(count) = step.strip_prefix('~') => Step::Skip(count.parse().ok()?),
            _ if let Some(rest) = step.strip_prefix('!') => Step::Not(choice(rest)?),
            _ if let Some(rest) = step.strip_suffix('?') => Step::UpTo(1, choice(rest)?),
            _ if let Some(rest) = step.strip_suffix('*') => Step::UpTo(MOST_REPEATS, choice(rest)?),
            _ => Step::One(choice(step)?),
        })
    }

    fn choice<'a>(&mut self, options: impl Iterator<Item = &'a str>) -> Option<ChoiceId> {
        let mut choice = Choice::default();
        for option in options {
            if option.contains('+') {
                let phrase = self.steps(option.split('+').collect::<Vec<_>>().into_iter())?;
                choice.openers.extend(self.openers(&phrase));
                choice.phrases.push(phrase);
            } else if option.starts_with('@') {
                let class = &self.choices[*self.classes.get(option)?];
                choice.words.extend(&class.words);
                choice.openers.extend(&class.openers);
                choice.phrases.extend_from_slice(&class.phrases);
            } else if option == "<" {
                choice.or_clause_end = true;
            } else if option == "#" {
                choice.words.push(NUMBER);
            } else {
                let mut forms = option.split('/');
                let stem = forms.next().filter(|stem| stem.chars().all(char::is_alphanumeric))?;
                choice.words.push(self.lexicon.add(stem));
                choice.words.extend(forms.map(|ending| self.lexicon.add(&[stem, ending].concat())));
            }
        }
        choice.openers.extend(&choice.words);
        choice.words.sort_unstable();
        choice.openers.sort_unstable();
        choice.openers.dedup();
        self.choices.push(choice);
        Some(self.choices.len() - 1)
    }

    fn openers(&self, steps: &[Step]) -> Vec<WordId> {
        let mut openers = vec![];
        for step in steps {
            if let Step::One(choice) | Step::UpTo(_, choice) = step {
                openers.extend(&self.choices[*choice].openers);
            }
            if matches!(step, Step::One(_)) {
                break;
            }
        }
        openers
    }
}
