/// A place where a workflow asks the catalog what to do.
#[derive(Debug)]
pub struct Point {
    pub name: &'static str,
    pub facts: &'static [Fact],
    pub outcomes: &'static [Outcome],
}

/// Something that a condition may read.
#[derive(Debug)]
pub struct Fact {
    pub name: &'static str,
    pub ty: Type,
    pub meaning: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    Int,
    /// An integer that moves by one each day. It can only be compared with constants, so that the days on which a
    /// rule may begin to fire are known ahead, and a case can sleep until then.
    Days,
    Text,
}

/// What a rule may ask for.
#[derive(Debug)]
pub struct Outcome {
    pub name: &'static str,
    /// A rule whose condition fails to evaluate fires if its outcome restricts, and otherwise does not.
    pub restricts: bool,
    /// A catalog with no rule for this outcome is taken for a mistake.
    pub is_required: bool,
}

impl Point {
    pub fn fact(&self, name: &str) -> Option<&'static Fact> {
        self.facts.iter().find(|fact| fact.name == name)
    }
}

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "true or false",
            Self::Int => "a whole number",
            Self::Days => "a number of days",
            Self::Text => "text",
        }
    }
}
