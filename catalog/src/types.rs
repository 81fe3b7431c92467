//! The type check that CEL lacks. It admits a small language: facts, whole numbers, text, comparisons, arithmetic,
//! `&&`, `||`, `!`, `? :`, `in` a written list, and `startsWith`, `endsWith` and `contains`.

use cel::{
    IdedExpr, Program,
    common::ast::{CallExpr, Expr, LiteralValue, operators::*},
};

use crate::{Point, Type, error::Mistake};

const MAX_DEPTH: usize = 32;
const TEXT_METHODS: [&str; 3] = ["startsWith", "endsWith", "contains"];

/// What a condition depends on.
#[derive(Debug, Default)]
pub(crate) struct Reads {
    /// In the order of first use.
    pub facts: Vec<&'static str>,
    /// Each number that a count of days is compared with.
    pub thresholds: Vec<(&'static str, i64)>,
}

pub(crate) fn check(program: &Program, point: &Point) -> Result<Reads, Mistake> {
    let mut checker = Checker { program, point, reads: Reads::default(), depth: 0 };
    checker.expect(program.expression(), Type::Bool)?;
    Ok(checker.reads)
}

struct Checker<'a> {
    program: &'a Program,
    point: &'a Point,
    reads: Reads,
    depth: usize,
}

impl Checker<'_> {
    fn offset(&self, node: &IdedExpr) -> usize {
        self.program.source_info().offset_for(node.id).map_or(0, |(start, _)| start as usize)
    }

    fn refuse<T>(&self, node: &IdedExpr, message: impl Into<String>) -> Result<T, Mistake> {
        Err(Mistake::at(self.offset(node), message))
    }

    fn expect(&mut self, node: &IdedExpr, wanted: Type) -> Result<Type, Mistake> {
        match self.type_of(node)? {
            found if found == wanted => Ok(found),
            Type::Days if wanted == Type::Int => self.refuse(node, ONLY_COMPARED),
            found => self.refuse(node, format!("expected {}, but this is {}", wanted.name(), found.name())),
        }
    }

    fn type_of(&mut self, node: &IdedExpr) -> Result<Type, Mistake> {
        match &node.expr {
            Expr::Literal(LiteralValue::Boolean(_)) => Ok(Type::Bool),
            Expr::Literal(LiteralValue::Int(_)) => Ok(Type::Int),
            Expr::Literal(LiteralValue::String(_)) => Ok(Type::Text),
            Expr::Literal(_) => self.refuse(node, "only whole numbers, text, true and false can be written"),
            Expr::Ident(name) => {
                let known = self.point.facts.iter().map(|fact| fact.name);
                let fact = self.point.fact(name);
                let fact = fact.ok_or_else(|| Mistake::unknown(self.offset(node), "fact", name, known))?;
                if !self.reads.facts.contains(&fact.name) {
                    self.reads.facts.push(fact.name);
                }
                Ok(fact.ty)
            }
            Expr::Call(_) if self.depth == MAX_DEPTH => self.refuse(node, "the condition nests too deeply"),
            Expr::Call(call) => {
                self.depth += 1;
                let found = self.call(node, call);
                self.depth -= 1;
                found
            }
            Expr::List(_) => self.refuse(node, "a list can only follow `in`"),
            Expr::Select(_) => self.refuse(node, "facts have plain names, without dots"),
            _ => self.refuse(node, "maps, messages and loops are not allowed in a condition"),
        }
    }

    fn call(&mut self, node: &IdedExpr, call: &CallExpr) -> Result<Type, Mistake> {
        match (call.func_name.as_str(), call.target.as_deref(), call.args.as_slice()) {
            (LOGICAL_NOT, None, [operand]) => self.expect(operand, Type::Bool),
            (NEGATE, None, [operand]) => self.expect(operand, Type::Int),
            (LOGICAL_AND | LOGICAL_OR, None, [left, right]) => self.both(left, right, Type::Bool),
            (ADD | SUBSTRACT | MULTIPLY | DIVIDE | MODULO, None, [left, right]) => self.both(left, right, Type::Int),
            (EQUALS | NOT_EQUALS, None, [left, right]) => self.compare(left, right).map(|_| Type::Bool),
            (LESS | LESS_EQUALS | GREATER | GREATER_EQUALS, None, [left, right]) => match self.compare(left, right)? {
                Type::Int => Ok(Type::Bool),
                _ => self.refuse(node, "only numbers have an order"),
            },
            (IN, None, [item, IdedExpr { expr: Expr::List(list), .. }]) if list.optional_indices.is_empty() => {
                self.type_of(item)?;
                list.elements.iter().try_fold(Type::Bool, |bool, element| self.compare(item, element).map(|_| bool))
            }
            (IN, ..) => self.refuse(node, "`in` takes a written list, such as [1, 2]"),
            (CONDITIONAL, None, [condition, then, otherwise]) => {
                self.expect(condition, Type::Bool)?;
                match self.type_of(then)? {
                    Type::Days => self.refuse(then, ONLY_COMPARED),
                    found => self.expect(otherwise, found),
                }
            }
            (method, Some(text), [part]) if TEXT_METHODS.contains(&method) => {
                self.both(text, part, Type::Text).map(|_| Type::Bool)
            }
            (name, ..) => Err(Mistake::unknown(self.offset(node), "function", name, TEXT_METHODS)),
        }
    }

    fn both(&mut self, left: &IdedExpr, right: &IdedExpr, wanted: Type) -> Result<Type, Mistake> {
        self.expect(left, wanted)?;
        self.expect(right, wanted)
    }

    /// The type that both sides have.
    fn compare(&mut self, left: &IdedExpr, right: &IdedExpr) -> Result<Type, Mistake> {
        let (days, other) = match (self.type_of(left)?, self.type_of(right)?) {
            (Type::Days, Type::Int | Type::Days) => (left, right),
            (Type::Int, Type::Days) => (right, left),
            (first, second) if first == second => return Ok(first),
            (first, second) => {
                return self.refuse(right, format!("{} cannot be compared with {}", first.name(), second.name()));
            }
        };
        let fact = if let Expr::Ident(name) = &days.expr { self.point.fact(name) } else { None };
        let (Some(fact), Some(numbers)) = (fact, written_numbers(other)) else {
            return self.refuse(other, ONLY_COMPARED);
        };
        self.reads.thresholds.extend(numbers.into_iter().map(|number| (fact.name, number)));
        Ok(Type::Int)
    }
}

const ONLY_COMPARED: &str = "a number of days can only be compared with a written number, or a `? :` of such numbers";

/// Every value that `node` can have, if they are all written in it.
fn written_numbers(node: &IdedExpr) -> Option<Vec<i64>> {
    match &node.expr {
        Expr::Literal(LiteralValue::Int(number)) => Some(vec![*number.inner()]),
        Expr::Call(call) => match (call.func_name.as_str(), call.args.as_slice()) {
            (NEGATE, [operand]) => written_numbers(operand)?.into_iter().map(i64::checked_neg).collect(),
            (CONDITIONAL, [_, then, otherwise]) => Some([written_numbers(then)?, written_numbers(otherwise)?].concat()),
            _ => None,
        },
        _ => None,
    }
}
