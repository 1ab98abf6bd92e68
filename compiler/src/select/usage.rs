//! Which nodes are live, and how often each is used.

use cranelift_entity::PrimaryMap;
use wavediff_ir::Block;

use crate::tables::table;
use crate::words::{Graph, Op, Word};

pub(super) struct Usage {
    counts: PrimaryMap<Word, u32>,
    live: PrimaryMap<Word, bool>,
    /// For a node with parts, a bit for each of the first 32 that is live.
    parts: PrimaryMap<Word, u32>,
    /// The live kernel argument dwords, with their indices, in order.
    pub(super) kernel_arguments: Vec<(u32, Word)>,
}

impl Usage {
    pub(super) fn new(graph: &Graph<'_>, order: &[Block]) -> Self {
        let size = graph.node_count();
        let mut usage =
            Self { counts: table(size), live: table(size), parts: table(size), kernel_arguments: Vec::new() };
        let mut pending = Vec::with_capacity(size);
        for &block in order {
            let data = &graph.blocks[block];
            pending.extend(data.nodes.iter().filter(|&&word| graph[word].op.effect().is_required()));
            if let Some(condition) = data.exit.condition() {
                usage.counts[condition] += 1;
                pending.push(condition);
            }
        }
        while let Some(word) = pending.pop() {
            if std::mem::replace(&mut usage.live[word], true) {
                continue;
            }
            let node = &graph[word];
            match node.op {
                Op::Part(index) => usage.parts[node.args[0]] |= 1u32.checked_shl(index.into()).unwrap_or(0),
                Op::KernelArgument(index) => usage.kernel_arguments.push((index, word)),
                _ => {}
            }
            for &arg in &node.args {
                usage.counts[arg] += 1;
                pending.push(arg);
            }
        }
        usage.kernel_arguments.sort_unstable();
        usage
    }

    pub(super) fn is_live(&self, word: Word) -> bool {
        self.live.get(word) == Some(&true)
    }

    pub(super) fn count(&self, word: Word) -> u32 {
        self.counts.get(word).copied().unwrap_or(0)
    }

    pub(super) fn live_parts(&self, whole: Word) -> u32 {
        self.parts.get(whole).copied().unwrap_or(0)
    }
}
