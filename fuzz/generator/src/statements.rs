//! The table of statements. Each appends to the current block, and is defined whatever its operands hold.

mod arithmetic_idioms;
mod bit_idioms;
mod cross_lane;
mod float;
mod integer;
mod logic;
mod memory;
mod poison;
mod sharing;
mod structure;

use wavediff_ir::Value;

pub(crate) use logic::{condition_tree, never};

use crate::body::Body;
use crate::shape::Company;
use crate::{Dice, Features, calls};

#[derive(Clone, Copy)]
enum Statement {
    /// It computes one value.
    Value(fn(&mut Body<'_>) -> Value),
    /// It defines its values itself, and gives `None` if it does not fit where it stands.
    Action(fn(&mut Body<'_>) -> Option<()>),
}

use Features as F;
use Statement::{Action as A, Value as V};

const ALWAYS: F = F::empty();

/// What a statement needs, and its weight.
type Row = (F, u32, Statement);

const GENERAL: &[Row] = &[
    (ALWAYS, 14, V(integer::binary)),
    (ALWAYS, 5, V(integer::shift)),
    (ALWAYS, 3, V(integer::compare)),
    (ALWAYS, 4, V(integer::resize)),
    (ALWAYS, 4, V(logic::select)),
    (ALWAYS, 4, V(memory::load)),
    (ALWAYS, 4, A(memory::store)),
    (ALWAYS, 1, A(memory::neighbours)),
    (ALWAYS, 2, A(memory::derive_place)),
    (F::LAUNCHES, 1, V(memory::launch_state)),
    (F::DIVISION, 4, V(integer::divide)),
    (F::INTRINSICS, 10, V(integer::intrinsic)),
    (F::INTRINSICS, 2, A(integer::overflow)),
    (F::INTRINSICS, 1, A(logic::hint)),
    (F::TARGET_INTRINSICS, 6, V(integer::target_intrinsic)),
    (F::DOT_PRODUCTS, 3, V(integer::dot_product)),
    (F::PERMUTES, 1, V(integer::permute_bytes)),
    (F::PROMISES, 6, V(poison::kept_promise)),
    (F::MASKED_POISON, 6, V(poison::masked)),
    (F::VECTORS, 3, V(structure::extract)),
    (F::VECTORS, 3, V(structure::insert)),
    (F::VECTORS, 3, V(structure::shuffle)),
    (F::VECTORS, 2, V(structure::build)),
    (F::VECTORS, 2, V(structure::reinterpret)),
    (F::VECTORS.union(F::INTRINSICS), 2, V(structure::reduce)),
    (F::AGGREGATES, 4, V(structure::member)),
    (F::ODD_INTEGERS, 1, A(memory::round_trip)),
    (F::AGGREGATES, 1, A(memory::round_trip)),
    (F::PRIVATE, 2, V(memory::private_array)),
    (F::FLAT, 4, A(memory::flat_place)),
    (F::BLOCK_COPIES, 4, A(memory::block_operation)),
    (F::BUFFERS, 5, A(memory::buffer_access)),
    (F::PRESSURE, 2, A(memory::pressure)),
    (F::ATOMICS, 5, A(sharing::own_atomic)),
    (F::ATOMICS, 2, A(sharing::tally)),
    (F::BARRIERS, 12, A(sharing::exchange)),
    (F::CALLS, 8, A(calls::call_any)),
    (F::BIT_IDIOMS, 5, V(bit_idioms::pack)),
    (F::BIT_IDIOMS, 6, V(bit_idioms::shift_chain)),
    (F::BIT_IDIOMS, 2, V(bit_idioms::variable_field)),
    (F::BIT_IDIOMS, 2, V(bit_idioms::partly_used_load)),
    (F::BIT_IDIOMS, 1, V(bit_idioms::guarded_count)),
    (F::ARITHMETIC_IDIOMS, 3, V(arithmetic_idioms::carry)),
    (F::ARITHMETIC_IDIOMS, 3, V(arithmetic_idioms::narrow_product)),
    (F::ARITHMETIC_IDIOMS, 2, V(arithmetic_idioms::high_product)),
    (F::ARITHMETIC_IDIOMS, 2, V(arithmetic_idioms::sum_of_products)),
    (F::ARITHMETIC_IDIOMS, 3, V(arithmetic_idioms::clamp)),
    (F::ARITHMETIC_IDIOMS, 3, V(arithmetic_idioms::magnitude)),
    (F::LOGIC_IDIOMS, 3, V(logic::condition_tree)),
    (F::LOGIC_IDIOMS, 4, V(logic::bitwise_tree)),
    (F::LOGIC_IDIOMS, 4, V(logic::select_on_tree)),
];

/// For programs with any float format.
const FLOAT: &[Row] = &[
    (ALWAYS, 8, V(float::arithmetic)),
    (ALWAYS, 4, V(float::intrinsic)),
    (ALWAYS, 3, V(float::extremum)),
    (ALWAYS, 3, V(float::test)),
    (ALWAYS, 4, V(float::convert)),
    (ALWAYS, 2, V(float::to_integer)),
    (ALWAYS, 3, V(float::select_by_comparison)),
    (F::DIVISION, 3, V(float::divide)),
    (F::ARITHMETIC_IDIOMS, 2, V(float::mixed_precision)),
    (F::LOOSE_FLOATS, 4, A(float::loose)),
    (F::ATOMICS, 2, A(sharing::float_atomic)),
];

/// For blocks where it is certain which lanes run together.
const CONVERGENT: &[Row] = &[
    (F::CROSS_LANE, 4, V(cross_lane::ballot)),
    (F::CROSS_LANE, 5, V(cross_lane::single_lane)),
    (F::CROSS_LANE, 1, V(cross_lane::reduce)),
    (F::CROSS_LANE, 2, V(cross_lane::swizzle)),
    (F::CROSS_LANE.union(F::PERMUTES), 3, V(cross_lane::permute)),
    (F::DPP, 5, V(cross_lane::dpp)),
    (F::WHOLE_WAVE, 3, V(cross_lane::whole_wave)),
];

/// The statements of one program, with weights of its own.
pub(crate) struct Menu {
    choices: Vec<(u32, Statement)>,
    /// Where those that need [`Company::Wave`] start.
    convergent: usize,
}

impl Menu {
    pub(crate) fn choose(dice: &mut Dice, features: Features) -> Self {
        let mut weigh = |&(needed, weight, statement): &Row| {
            (features.weight(needed, weight) * dice.pick(&[1, 2, 2, 2, 6]), statement)
        };
        let floats = if features.intersects(F::FLOATS) { FLOAT } else { &[] };
        let choices = GENERAL.iter().chain(floats).chain(CONVERGENT).map(&mut weigh).collect();
        Self { choices, convergent: GENERAL.len() + floats.len() }
    }
}

/// Appends a statement. One that does not fit, or that the dialect lacks, is taken back for another.
pub(crate) fn add(body: &mut Body<'_>) {
    let menu = &body.plan.statements;
    let choices = if body.company >= Company::Wave { &menu.choices[..] } else { &menu.choices[..menu.convergent] };
    loop {
        let (insts, definitions) = (body.function[body.block].insts.len(), body.results.definitions.len());
        let (values, places) = (body.scope.values.len(), body.scope.places.len());
        let fits = match body.dice.weighted(choices) {
            Statement::Value(make) => {
                let value = make(body);
                body.define(value);
                true
            }
            Statement::Action(act) => act(body).is_some(),
        };
        let added = &body.function[body.block].insts[insts..];
        if fits && added.iter().all(|&value| body.plan.dialect.supports(&body.function[value])) {
            return;
        }
        body.function[body.block].insts.truncate(insts);
        body.results.definitions.truncate(definitions);
        body.scope.values.truncate(values);
        body.scope.places.truncate(places);
    }
}
