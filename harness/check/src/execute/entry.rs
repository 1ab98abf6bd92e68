//! A function of a build: where its code and its variables are, and how it is entered.

use std::ops::Range;

use wavediff_emulator::{Kernel, Memory, RESERVED, Region};
use wavediff_interpreter::Place;
use wavediff_ir::family::IntrinsicFamily;
use wavediff_ir::{
    AddressSpace, CallingConvention, Constant, Function, FunctionId, GlobalId, Intrinsic, Module, Op, Type,
};
use wavediff_isa::{Reg, Target};

use super::convention::{Home, Returning, Signature, impassable};
use super::valid_addresses;
use crate::invent::{GroupLimits, Input, passed_type};
use crate::{Build, Failure, Verdict, bits};

/// The most bytes of arguments, or of a result, that one lane may have.
pub(super) const MAX_PASSED_BYTES: u64 = 1 << 20;
/// How far from its symbol a variable that another object defines may be used.
const EXTERNAL_REACH: u64 = 1 << 26;

/// A function of a build, ready to be entered.
pub struct Entry<'a> {
    pub(super) module: &'a Module,
    pub(super) id: FunctionId,
    pub(crate) function: &'a Function,
    pub(crate) build: &'a Build,
    pub(crate) instructions: u32,
    pub(crate) vgprs: u32,
    /// The variables in global memory that have symbols.
    pub(crate) variables: Vec<Variable>,
    has_nameless_variables: bool,
    /// The high halves of the addresses behind 32-bit constant pointers.
    constant_windows: Vec<u32>,
    pub(super) door: Door,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) id: GlobalId,
    pub(crate) addresses: Range<u64>,
    is_external: bool,
}

pub(super) enum Door {
    Kernel(Kernel),
    Call(wavediff_emulator::Function, Signature),
}

impl<'a> Entry<'a> {
    /// An instruction that the chip is reported to get wrong, though no rule says when.
    pub(crate) fn doubt(&self) -> Option<&str> {
        match &self.door {
            Door::Kernel(kernel) => kernel.function.doubt.as_deref(),
            Door::Call(function, _) => function.doubt.as_deref(),
        }
    }

    pub fn find(module: &'a Module, id: FunctionId, build: &'a Build) -> Result<Self, Failure> {
        if let Some(reason) = build.refusals.get(&id) {
            return Err(Failure::new(Verdict::Refused, reason));
        }
        let function = &module.functions[id];
        let sizes = (0..function.params.len()).map(|position| passed_type(function, position).alloc_size());
        if sizes.fold(function.result.alloc_size(), u64::saturating_add) > MAX_PASSED_BYTES {
            let reason = format!("arguments and a result of more than {MAX_PASSED_BYTES} bytes");
            return Err(Failure::new(Verdict::Unsupported, reason));
        }
        let (instructions, vgprs, door) = if function.convention == CallingConvention::Kernel {
            let kernel = build.code.kernel(&function.name)?;
            (kernel.function.instructions, kernel.vgprs, Door::Kernel(kernel))
        } else if let Some(ty) = impassable(function, build) {
            let reason = format!("llc's convention has no place for all the bits of a parameter of type {ty}");
            return Err(Failure::new(Verdict::Unsupported, reason));
        } else if function.convention == CallingConvention::Gfx
            && function.result_attributes.in_reg
            && build.abi.global_isel
        {
            let reason = "GlobalISel has a convention of its own for an `inreg` result under `amdgpu_gfx`";
            return Err(Failure::new(Verdict::Unsupported, reason));
        } else {
            let code = build.code.function(&function.name)?;
            // opt infers attributes that move arguments.
            let optimized =
                build.optimized.as_deref().and_then(|it| Some(&it.functions[it.function_named(&function.name)?]));
            let built = optimized.filter(|it| it.params.len() == function.params.len()).unwrap_or(function);
            let signature = Signature::new(built, build, build.pixel_inputs.get(&id).copied());
            (code.instructions, code.vgprs, Door::Call(code, signature))
        };
        let reachable = module.reachable([id]);
        if reachable.functions.iter().any(|&id| lacks_implicit_inputs(module, id)) {
            let reason = "`amdgpu_gfx` passes no ids or launch packets, and such a function reads them";
            return Err(Failure::new(Verdict::Unsupported, reason));
        }
        let mut constant_windows: Vec<u32> =
            reachable.functions.iter().filter_map(|&id| constant_window(&module.functions[id])).collect();
        constant_windows.sort_unstable();
        constant_windows.dedup();
        let in_memory = reachable.globals.into_iter().filter(|&id| module.globals[id].space != AddressSpace::Local);
        let variable = |id: GlobalId| {
            let symbol = build.code.symbol(&module.globals[id].name).filter(|_| build.keeps(&module.globals[id]))?;
            let bytes = if symbol.defined { module.globals[id].ty.alloc_size() } else { EXTERNAL_REACH };
            Some(Variable { id, addresses: symbol.address..symbol.address + bytes, is_external: !symbol.defined })
        };
        let variables: Vec<Variable> = in_memory.clone().filter_map(variable).collect();
        let has_nameless_variables = variables.len() < in_memory.count();
        Ok(Self {
            id,
            function,
            build,
            instructions,
            vgprs,
            variables,
            has_nameless_variables,
            constant_windows,
            door,
            module,
        })
    }

    /// What it runs as.
    pub fn target(&self) -> Target {
        match &self.door {
            Door::Kernel(kernel) => self.build.target().with_wgp_mode(kernel.wgp_mode),
            Door::Call(..) => self.build.target(),
        }
    }

    /// The LDS that the code keeps for itself, if it says.
    pub(crate) fn static_lds(&self) -> Option<u32> {
        match &self.door {
            Door::Kernel(kernel) => Some(kernel.lds_bytes),
            Door::Call(..) => None,
        }
    }

    /// The work-groups that a runtime would launch it with.
    pub(crate) fn group_limits(&self) -> GroupLimits {
        match &self.door {
            Door::Kernel(kernel) => GroupLimits { most: kernel.max_group_size, required: kernel.required_group_size },
            Door::Call(..) => GroupLimits::default(),
        }
    }

    /// The registers that return a byte of the result.
    pub fn result_registers(&self, byte: u64) -> Vec<Reg> {
        let Door::Call(_, Signature { result: Returning::Parts(parts), .. }) = &self.door else { return Vec::new() };
        let parts = parts.iter().filter(|(it, _)| it.start < 8 * byte + 8 && 8 * byte < it.start + u64::from(it.width));
        let register = |&(_, home): &(_, Home)| match home {
            Home::Sgpr(index) => Some(Reg::sgpr(index.into(), 1)),
            Home::Vgpr(index) => Some(Reg::vgpr(index.into(), 1)),
            Home::Stack(_) => None,
        };
        parts.filter_map(register).collect()
    }

    /// The IR's name for an address of the machine, unless it may lie in a variable without a symbol.
    pub fn place_of(&self, address: u64) -> Option<(Place, u64)> {
        match self.variables.iter().find(|variable| variable.addresses.contains(&address)) {
            Some(variable) => Some((Place::Variable(variable.id), address - variable.addresses.start)),
            None => (!self.has_nameless_variables || !RESERVED.contains(&address)).then_some((Place::Global, address)),
        }
    }

    /// The variables that another object defines, at each address by which the code may read them.
    fn externals(&self) -> impl Iterator<Item = Variable> {
        self.variables.iter().filter(|variable| variable.is_external).flat_map(|variable| {
            let is_narrow = self.module.globals[variable.id].space == AddressSpace::Constant32;
            let windows = self.constant_windows.iter().filter(move |_| is_narrow);
            let starts =
                windows.map(|&high_bits| u64::from(high_bits) << 32 | u64::from(variable.addresses.start as u32));
            starts
                .chain([variable.addresses.start])
                .map(|start| Variable { addresses: start..start + EXTERNAL_REACH, ..*variable })
        })
    }

    /// Global memory as it is before a run.
    pub(crate) fn fresh_memory(&self, input: &Input) -> Memory {
        let contents = input.contents.clone();
        let externals: Vec<Variable> = self.externals().collect();
        let reach = externals.iter().map(|external| (external.addresses.start, EXTERNAL_REACH));
        let regions: Vec<_> = valid_addresses(&contents).into_iter().chain(reach).collect();
        let mut memory = Memory::new(&self.build.code, move |address, page| {
            match externals.iter().find(|external| external.addresses.contains(&address)) {
                Some(external) => contents.fill(Place::Variable(external.id), address - external.addresses.start, page),
                None => contents.fill(Place::Global, address, page),
            }
        });
        regions.into_iter().for_each(|(start, bytes)| memory.map(Region { start, bytes, writable: true }));
        self.constant_windows.iter().for_each(|&high_bits| memory.map_constant_window(high_bits));
        // An `available_externally` variable is defined elsewhere, with the contents that the module states.
        for variable in self.externals() {
            let global = &self.module.globals[variable.id];
            if let Some(constant) = global.initializer.as_ref().filter(|_| global.ty.alloc_size() <= EXTERNAL_REACH) {
                let mut bytes = vec![0; global.ty.alloc_size() as usize];
                write_constant(&mut bytes, 0, global.ty, constant);
                memory.write(variable.addresses.start, &bytes);
            }
        }
        memory
    }
}

/// Whether a function needs inputs that its convention does not pass.
fn lacks_implicit_inputs(module: &Module, id: FunctionId) -> bool {
    let is_input = |op: &Op| match *op {
        Op::Intrinsic(Intrinsic::WavefrontSize) => false,
        Op::Intrinsic(intrinsic) => matches!(intrinsic.family(), IntrinsicFamily::Query(_)),
        _ => false,
    };
    let reads_input = |function: &Function| function.insts().any(|(_, value)| is_input(&function[value].op));
    module.functions[id].convention == CallingConvention::Gfx
        && module.reachable([id]).functions.iter().any(|&id| reads_input(&module.functions[id]))
}

/// The high half of the addresses that a function's 32-bit constant pointers stand for, if it uses any.
fn constant_window(function: &Function) -> Option<u32> {
    let mut operands = function.insts().flat_map(|(_, value)| function[value].args.iter());
    operands.find(|&&operand| function[operand].ty.address_space() == Some(AddressSpace::Constant32))?;
    let text = function.attributes.string("amdgpu-32bit-address-high-bits").unwrap_or("0");
    Some(text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16)).unwrap_or(0))
}

/// Writes the numbers in a constant over zeros, from a bit offset.
fn write_constant(bytes: &mut [u8], start: u64, ty: Type, constant: &Constant) {
    match (constant, ty) {
        (Constant::Bits(number), _) => {
            for (low, &word) in (0..).step_by(64).zip(number.words()) {
                bits::deposit(bytes, start + u64::from(low), (ty.element_bits() - low).min(64), word);
            }
        }
        (Constant::Members(members), Type::Aggregate(aggregate)) => {
            for ((ty, offset), member) in aggregate.members().zip(members) {
                write_constant(bytes, start + 8 * offset, ty, member);
            }
        }
        (Constant::Members(elements), _) => {
            for (offset, element) in (0..).step_by(ty.element_bits() as usize).zip(elements) {
                write_constant(bytes, start + offset, ty, element);
            }
        }
        _ => {}
    }
}
