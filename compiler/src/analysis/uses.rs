//! Where each value is defined and used. It is a snapshot: later changes to the function do not show.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use wavediff_ir::{Block, Function, Value};

/// Something that reads a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum User {
    Inst(Value),
    Terminator(Block),
}

impl User {
    pub(crate) fn inst(self) -> Option<Value> {
        match self {
            Self::Inst(value) => Some(value),
            Self::Terminator(_) => None,
        }
    }
}

/// A linked list of users for each value.
pub(crate) struct Uses {
    blocks: SecondaryMap<Value, PackedOption<Block>>,
    heads: SecondaryMap<Value, Option<u32>>,
    links: Vec<(User, Option<u32>)>,
}

impl Uses {
    pub(crate) fn new(function: &Function) -> Self {
        let count = function.value_count();
        let (mut blocks, mut heads) = (SecondaryMap::new(), SecondaryMap::<Value, Option<u32>>::new());
        blocks.resize(count);
        heads.resize(count);
        let mut links = Vec::with_capacity(2 * count);
        let mut link = |used: Value, user: User| links.push((user, heads[used].replace(links.len() as u32)));
        for &block in &function.layout {
            for &value in function[block].phis.iter().chain(&function[block].insts) {
                blocks[value] = block.into();
                function[value].args.iter().for_each(|&operand| link(operand, User::Inst(value)));
            }
            if let Some(operand) = function[block].terminator.operand() {
                link(operand, User::Terminator(block));
            }
        }
        Self { blocks, heads, links }
    }

    /// The block that defines a value; none for a parameter or a constant.
    pub(crate) fn block_of(&self, value: Value) -> Option<Block> {
        self.blocks[value].expand()
    }

    /// The block that holds a user. For a PHI it is the PHI's own.
    pub(crate) fn block_of_user(&self, user: User) -> Block {
        match user {
            User::Inst(value) => self.block_of(value).expect("a user lies in a block"),
            User::Terminator(block) => block,
        }
    }

    /// One entry for each operand that is `value`.
    pub(crate) fn users(&self, value: Value) -> impl Iterator<Item = User> + '_ {
        let link = |index: Option<u32>| index.map(|index| self.links[index as usize]);
        std::iter::successors(link(self.heads[value]), move |&(_, next)| link(next)).map(|(user, _)| user)
    }
}
