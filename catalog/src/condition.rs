//! A rule's CEL condition: compiled, type-checked and evaluated.

use std::sync::{Arc, LazyLock};

use cel::{Context, Env, Program};

use crate::{
    Facts, Point,
    error::Mistake,
    types::{self, Reads},
};

/// The parser recurses, so these bound its stack.
const MAX_BYTES: usize = 1_000;
const MAX_BRACKETS: i32 = 12;

/// Building the standard library takes ten times as long as evaluating a point's rules.
static STANDARD_LIBRARY: LazyLock<Arc<Env>> = LazyLock::new(|| Arc::new(Env::stdlib()));

#[derive(Debug)]
pub(crate) struct Condition {
    program: Program,
    pub reads: Reads,
}

impl Condition {
    /// Offsets in a mistake count from the start of `source`.
    pub fn compile(source: &str, point: &Point) -> Result<Self, Mistake> {
        if source.len() > MAX_BYTES {
            return Err(Mistake::at(0, format!("the condition is longer than {MAX_BYTES} bytes; split the rule")));
        }
        let mut depth = 0;
        for (offset, byte) in source.bytes().enumerate() {
            depth = (depth + i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte))).max(0);
            if depth > MAX_BRACKETS {
                return Err(Mistake::at(offset, format!("brackets nest deeper than {MAX_BRACKETS}; split the rule")));
            }
        }
        let program = Program::compile(source).map_err(|failure| {
            let Some(first) = failure.errors.first() else { return Mistake::at(0, "the condition is not CEL") };
            let [line, column] = [first.pos.0, first.pos.1].map(|count| usize::try_from(count - 1).unwrap_or(0));
            let offset = source.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column;
            Mistake::at(offset, format!("the condition is not CEL: {}", first.msg))
        })?;
        let reads = types::check(&program, point)?;
        Ok(Self { program, reads })
    }

    /// `None` if evaluation fails, as on overflow, or if a fact that it reads is not given.
    pub fn holds(&self, facts: &Facts) -> Option<bool> {
        // CEL would let `false && missing` pass.
        if !self.reads.facts.iter().all(|&name| facts.0.contains_key(name)) {
            return None;
        }
        let mut context = Context::with_env(STANDARD_LIBRARY.clone());
        context.set_variable_resolver(facts);
        match self.program.execute(&context) {
            Ok(cel::Value::Bool(result)) => Some(result),
            _ => None,
        }
    }
}
