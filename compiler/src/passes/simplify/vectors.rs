//! Rules that follow elements of vectors and members of aggregates back to where they were put in.

use smallvec::SmallVec;
use wavediff_ir::{Constant, Op, Type, Value};

use super::Simplifier;

/// How many inserts and shuffles an element is followed through.
const MAX_STEPS: usize = 64;

/// Where an element comes from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Poison,
    Scalar(Value),
    Element(Value, u32),
}

impl Simplifier<'_> {
    fn as_index(&self, index: Value) -> Option<u32> {
        self.as_int(index)?.try_into().ok()
    }

    fn origin(&self, mut vector: Value, mut index: u32) -> Origin {
        for _ in 0..MAX_STEPS {
            let inst = self.inst(vector);
            match &inst.op {
                Op::InsertElement => match self.as_index(inst.args[2]) {
                    Some(at) if at == index => return Origin::Scalar(inst.args[1]),
                    Some(_) => vector = inst.args[0],
                    None => break,
                },
                Op::Shuffle(picks) => {
                    let Some(pick) = picks[index as usize] else { return Origin::Poison };
                    let length = self.ty(inst.args[0]).element_count();
                    (vector, index) = (inst.args[(pick / length) as usize], pick % length);
                }
                Op::Const(constant) if *constant.element(index as usize) == Constant::Poison => return Origin::Poison,
                _ => break,
            }
        }
        Origin::Element(vector, index)
    }

    pub(super) fn simplify_extract(&mut self, vector: Value, index: Value, ty: Type) -> Option<Value> {
        let at = self.as_index(index)?;
        match if at < self.ty(vector).element_count() { self.origin(vector, at) } else { Origin::Poison } {
            Origin::Poison => Some(self.constant(ty, Constant::Poison)),
            Origin::Scalar(element) => Some(element),
            Origin::Element(source, _) if source == vector => None,
            Origin::Element(source, at) => {
                let index = self.int(Type::I32, at.into());
                Some(self.emit(Op::ExtractElement, ty, &[source, index]))
            }
        }
    }

    pub(super) fn simplify_insert(&mut self, vector: Value, element: Value, index: Value) -> Option<Value> {
        let source = self.inst(element);
        let is_there = matches!(source.op, Op::ExtractElement) && source.args[..] == [vector, index];
        (is_there || self.as_constant(element) == Some(&Constant::Poison)).then_some(vector)
    }

    /// A shuffle whose elements all come from one vector reads that vector directly.
    pub(super) fn simplify_shuffle(&mut self, shuffle: Value) -> Option<Value> {
        let ty = self.ty(shuffle);
        let (mut source, mut picks) = (None, Vec::new());
        for at in 0..ty.element_count() {
            picks.push(match self.origin(shuffle, at) {
                Origin::Poison => None,
                Origin::Element(vector, index) if *source.get_or_insert(vector) == vector => Some(index),
                _ => return None,
            });
        }
        let Some(source) = source else { return Some(self.constant(ty, Constant::Poison)) };
        if self.ty(source) == ty && (0..).zip(&picks).all(|(at, pick)| pick.is_none_or(|pick| pick == at)) {
            return Some(source);
        }
        (!self.inst(shuffle).args.contains(&source)).then(|| {
            let unused = self.constant(self.ty(source), Constant::Poison);
            self.emit(Op::Shuffle(picks.into()), ty, &[source, unused])
        })
    }

    pub(super) fn simplify_extract_value(&mut self, extract: Value) -> Option<Value> {
        let inst = self.inst(extract);
        let Op::ExtractValue(path) = &inst.op else { return None };
        let (mut aggregate, mut path) = (inst.args[0], &path[..]);
        for _ in 0..MAX_STEPS {
            let insert = self.inst(aggregate);
            let Op::InsertValue(written) = &insert.op else { break };
            match path.strip_prefix(&written[..]) {
                Some([]) => return Some(insert.args[1]),
                Some(rest) => (aggregate, path) = (insert.args[1], rest),
                None if written.starts_with(path) => break,
                None => aggregate = insert.args[0],
            }
        }
        let (op, ty) = (Op::ExtractValue(SmallVec::from_slice(path)), inst.ty);
        (aggregate != inst.args[0]).then(|| self.emit(op, ty, &[aggregate]))
    }
}
