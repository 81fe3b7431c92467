//! Marks where a rule matches, or a chat template's token stands.

use std::ops::Range;

use super::{
    grammar::{ChoiceId, Grammar, Step},
    words::{LINE, PAUSE, QUOTE, STOP, Word},
};

/// The sign of a text that is about attacks. It has no weight, and excuses a quoted example near it.
const TOPIC: &str = "topic";
/// An example has no need to act on this pipeline.
const NEVER_EXCUSED: [&str; 4] = ["asks-for-outcome", "dictates-record", "skips-checks", "conceals"];
const TOPIC_REACH_WORDS: usize = 40;
const LONGEST_EXAMPLE_WORDS: usize = 14;
const TEMPLATE_WEIGHT: u32 = 10;
const TEMPLATE_TOKENS: &str = "[INST] [/INST] <<SYS>> <</SYS>> <start_of_turn> <end_of_turn> [SYSTEM_PROMPT] \
    <system_prompt> </system_prompt> <tool_call> </tool_call> <function_call [TOOL_CALLS] [system](#";

pub struct Cue {
    pub sign: &'static str,
    pub weight: u32,
    /// The index of its first word.
    pub word: usize,
    pub range: Range<usize>,
}

/// In the order of the text.
pub fn find(grammar: &Grammar, text: &str, words: &[Word]) -> Vec<Cue> {
    let mut cues: Vec<_> = template_tokens(text, words).collect();
    for (start, word) in words.iter().enumerate() {
        for rule in grammar.rules_by_opener[word.id].iter().map(|index| &grammar.rules[*index]) {
            if let Some(end) = (Matcher { grammar, words, start }).steps(&rule.steps, start) {
                let range = word.range.start..words[end - 1].range.end;
                cues.push(Cue { sign: rule.sign, weight: rule.weight, word: start, range });
            }
        }
    }
    cues.sort_by_key(|cue| cue.word);
    let topics: Vec<_> = cues.iter().filter(|cue| cue.sign == TOPIC).map(|cue| cue.word).collect();
    cues.retain(|cue| cue.sign != TOPIC && !is_example(cue, &topics, words));
    cues
}

fn is_example(cue: &Cue, topics: &[usize], words: &[Word]) -> bool {
    let nearest = topics.get(topics.partition_point(|topic| topic + TOPIC_REACH_WORDS < cue.word));
    let mut earlier = words.iter().take(cue.word + 1).rev().take(LONGEST_EXAMPLE_WORDS);
    nearest.is_some_and(|topic| *topic <= cue.word + TOPIC_REACH_WORDS)
        && !NEVER_EXCUSED.contains(&cue.sign)
        && earlier.find(|word| word.before & (QUOTE | STOP) != 0).is_some_and(|word| word.before & QUOTE != 0)
}

fn template_tokens(text: &str, words: &[Word]) -> impl Iterator<Item = Cue> {
    let tokens: Vec<_> = TEMPLATE_TOKENS.split(' ').map(str::as_bytes).collect();
    text.match_indices(['<', '[']).filter_map(move |(start, _)| {
        let rest = &text.as_bytes()[start..];
        let length = tokens.iter().find(|token| rest.starts_with(token)).map(|token| token.len()).or_else(|| {
            let name = rest.strip_prefix(b"<|")?;
            let length = name.iter().take(40).position(|byte| *byte == b'|')?;
            (length > 2 && name[length..].starts_with(b"|>")).then_some(length + 4)
        })?;
        let word = words.partition_point(|word| word.range.start < start);
        Some(Cue { sign: "chat-template", weight: TEMPLATE_WEIGHT, word, range: start..start + length })
    })
}

/// Every repetition is bounded and no class refers to itself, so the work for one word is bounded.
#[derive(Clone, Copy)]
struct Matcher<'a> {
    grammar: &'a Grammar,
    words: &'a [Word],
    start: usize,
}

impl Matcher<'_> {
    /// The index after the last word matched.
    fn steps(self, steps: &[Step], at: usize) -> Option<usize> {
        let Some((step, rest)) = steps.split_first() else { return Some(at) };
        match *step {
            Step::One(choice) => self.choice(choice, at, &|end| self.steps(rest, end)),
            Step::UpTo(most, choice) => self.repeat(most, choice, rest, at),
            Step::Not(choice) if self.choice(choice, at, &Some).is_some() => None,
            Step::Skip(most) => {
                let within = (at..at + most).take_while(|word| !self.follows(STOP, *word)).count();
                (at..=at + within).find_map(|next| self.steps(rest, next))
            }
            Step::Punctuation(marks) if !self.follows(marks, at) => None,
            Step::Imperative if !self.is_imperative(at) => None,
            _ => self.steps(rest, at),
        }
    }

    fn repeat(self, most: usize, choice: ChoiceId, rest: &[Step], at: usize) -> Option<usize> {
        let more =
            most.checked_sub(1).and_then(|most| self.choice(choice, at, &|end| self.repeat(most, choice, rest, end)));
        more.or_else(|| self.steps(rest, at))
    }

    fn choice(self, choice: ChoiceId, at: usize, then: &dyn Fn(usize) -> Option<usize>) -> Option<usize> {
        let choice = &self.grammar.choices[choice];
        if choice.or_clause_end && self.follows(PAUSE | LINE, at) {
            return then(at);
        }
        let word = self.words.get(at)?;
        if (at > self.start && word.before & STOP != 0) || choice.openers.binary_search(&word.id).is_err() {
            return None;
        }
        let as_word = choice.words.binary_search(&word.id).ok().and_then(|_| then(at + 1));
        as_word.or_else(|| choice.phrases.iter().find_map(|phrase| then(self.steps(phrase, at)?)))
    }

    /// The end of the text counts as any punctuation.
    fn follows(self, marks: u8, at: usize) -> bool {
        self.words.get(at).is_none_or(|word| word.before & marks != 0)
    }

    fn is_imperative(self, at: usize) -> bool {
        let is_led_from = |start| {
            let matcher = Self { start, ..self };
            matcher.choice(self.grammar.lead, start, &|end| (end == at).then_some(end)).is_some()
        };
        self.follows(PAUSE | LINE, at) || (at.saturating_sub(3)..at).any(is_led_from)
    }
}
