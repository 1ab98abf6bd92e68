//! Entering, leaving and calling functions.
//!
//! An indirect call passes every implicit input. Its kernel asks for the registers of any function that can be called,
//! and for a dynamic stack.

use smallvec::smallvec;
use wavediff_ir::{AddressSpace, Constant, Extension, FunctionId, Indirect, Scalar, Type, Value};
use wavediff_isa::{Features, File};

use super::abi::{ArgumentSlot, Passing, Signature, call_abi, kernel_arguments, passed};
use super::address::Address;
use super::linkage::Ambient;
use super::memory::Transfer;
use super::{Translator, unsupported};
use crate::error::Result;
use crate::mir::{CallAbi, Callee, Convention, Input, KernelArgument, KernelInterface, StackArea};
use crate::words::{Call, KnownWord, Op, Words};

/// How a stack slot is read and written.
const SLOT: Transfer = Transfer::plain(4);

impl Translator<'_> {
    pub(super) fn receive_arguments(&mut self) -> Result<()> {
        if self.is_kernel() {
            return self.receive_kernel_arguments();
        }
        let function = self.function;
        let signature = Signature::of(function, self.target)?;
        self.machine_function.abi = call_abi(function);
        let gets_no_ambient = function.convention.is_shader() || call_abi(function) == CallAbi::Gfx;
        if gets_no_ambient && !self.source.linkage.ambient(self.source.id).is_empty() {
            return unsupported("graphics code that needs ids, launch packets or, on this chip, the flat apertures");
        }
        if function.convention.is_shader() {
            self.machine_function.convention = Convention::Shader { returns_value: function.result != Type::Void };
        }
        self.machine_function.incoming_size = signature.stack_size;
        self.result_pointer =
            signature.result_pointer.map(|reg| self.graph.input(Input::Reg(reg), 1, KnownWord::NOTHING)[0]);
        for (param, passing) in function.params.iter().zip(signature.params) {
            let ty = function[param.value].ty;
            let known = match (ty, param.attributes.extension) {
                (Type::Scalar(Scalar::Int(bits @ ..32)), Extension::Zero) => KnownWord::extended(bits, false),
                (Type::Scalar(Scalar::Int(bits @ ..32)), Extension::Sign) => KnownWord::extended(bits, true),
                _ => KnownWord::NOTHING,
            };
            self.values[param.value] = match passing {
                Passing::Copied { offset, .. } => smallvec![self.stack_address(StackArea::Incoming, offset)],
                Passing::Slots(locations) => {
                    let mut slots = Words::new();
                    for location in locations {
                        slots.extend(match location {
                            ArgumentSlot::Reg(reg) => self.graph.input(Input::Reg(reg), 1, known),
                            ArgumentSlot::Stack(offset) => {
                                self.read(Type::I32, &Address::stack(StackArea::Incoming, offset), SLOT)?
                            }
                        });
                    }
                    self.read_slots(ty, &slots)
                }
            };
        }
        Ok(())
    }

    fn receive_kernel_arguments(&mut self) -> Result<()> {
        let arguments = kernel_arguments(self.function)?;
        for (param, argument) in self.function.params.iter().zip(&arguments) {
            self.values[param.value] =
                self.kernel_argument(argument, param.attributes.indirect, self.function[param.value].ty)?;
        }
        let (linkage, id) = (self.source.linkage, self.source.id);
        let explicit_size = arguments.last().map_or(0, |last| last.offset + last.size);
        self.machine_function.convention = Convention::Kernel(KernelInterface {
            arguments,
            explicit_size,
            hidden_offset: linkage
                .ambient(id)
                .contains(Ambient::HIDDEN_ARGUMENTS)
                .then(|| explicit_size.next_multiple_of(8)),
            lds_size: linkage.lds_size(id),
            item_id_dimensions: self.item_id_dimensions(),
            trap_group_ids: Ambient::GROUPS
                .map(|group| self.has(Features::GROUP_IDS_IN_TTMPS) && linkage.ambient(id).contains(group)),
        });
        Ok(())
    }

    /// Only the dwords that turn out to be used are loaded, and never less than a dword.
    fn kernel_argument(&mut self, argument: &KernelArgument, indirect: Option<Indirect>, ty: Type) -> Result<Words> {
        let segment = self.graph.input(Input::KernargPtr, 2, KnownWord::NOTHING);
        if let Some(Indirect::ByReference(_)) = indirect {
            let offset = self.graph.constant_wide(argument.offset.into(), 2);
            let address = self.graph.add_wide(&segment, &offset, false);
            let space = ty.address_space().expect("the verifier checks that it is a pointer");
            self.check_address_space_cast(AddressSpace::Constant, space)?;
            return Ok(self.cast_address_space(&address, AddressSpace::Constant, space));
        }
        let segment = self.graph[segment[0]].args[0];
        let dwords = argument.offset / 4..(argument.offset + argument.size).div_ceil(4);
        let dwords: Words = dwords.map(|index| self.graph.pure(Op::KernelArgument(index), &[segment])).collect();
        let start = u64::from(argument.offset % 4);
        Ok(ty
            .leaves()
            .into_iter()
            .flat_map(|(leaf, offset)| self.unpack(leaf, &dwords, 8 * (start + offset)))
            .collect())
    }

    pub(super) fn return_from_function(&mut self, value: Option<Value>) -> Result<()> {
        let (mut regs, mut slots) = (Vec::new(), Words::new());
        if let Some(value) = value {
            let (ty, words) = (self.function.result, self.words(value));
            if let Some(pointer) = self.result_pointer {
                self.write(ty, &words, &Address::new(AddressSpace::Private, &[pointer]), SLOT)?;
            } else {
                regs = Signature::of(self.function, self.target)?.results;
                slots = self.fill_slots(ty, &words, self.function.result_attributes.extension);
            }
        }
        for (slot, _) in slots.iter_mut().zip(&regs).filter(|(_, reg)| reg.file == File::Sgpr) {
            *slot = self.graph.uniform(*slot);
        }
        self.graph.append(Op::Return(regs.into()), &slots);
        Ok(())
    }

    pub(super) fn call(&mut self, id: FunctionId, args: &[Value]) -> Result<Words> {
        let callee = &self.source.module.functions[id];
        if callee.gap().is_some() {
            self.trap();
            return Ok(self.constant(callee.result, &Constant::Zero));
        }
        if !callee.convention.is_callable() {
            return unsupported("a call of a kernel or shader");
        }
        let signature = Signature::of(callee, self.target)?;
        self.machine_function.outgoing_size = self.machine_function.outgoing_size.max(signature.stack_size);
        let mut pinned = self.ambient_arguments(self.source.linkage.ambient(id));
        let function = Some(id).filter(|_| callee.has_body());
        if function.is_none() {
            let pointer = self.words(args[0]);
            let space = self.function[args[0]].ty.address_space().unwrap_or(AddressSpace::Flat);
            self.check_address_space_cast(space, AddressSpace::Flat)?;
            for (word, half) in self.cast_address_space(&pointer, space, AddressSpace::Flat).into_iter().zip(0..) {
                pinned.push((self.graph.uniform(word), Callee::POINTER.dword(half)));
            }
        }
        let arguments = passed(callee, args).iter().zip(passed(callee, &callee.params));
        for ((&arg, param), passing) in arguments.zip(signature.params) {
            match passing {
                Passing::Copied { offset, size } => {
                    self.copy_argument(arg, param.attributes.align.unwrap_or(1), offset, size)?
                }
                Passing::Slots(locations) => {
                    let words = self.words(arg);
                    let slots = self.fill_slots(self.function[arg].ty, &words, param.attributes.extension);
                    for (slot, location) in slots.into_iter().zip(locations) {
                        match location {
                            ArgumentSlot::Reg(reg) if reg.file == File::Sgpr => {
                                pinned.push((self.graph.uniform(slot), reg))
                            }
                            ArgumentSlot::Reg(reg) => pinned.push((slot, reg)),
                            ArgumentSlot::Stack(offset) => {
                                self.write(Type::I32, &[slot], &Address::stack(StackArea::Outgoing, offset), SLOT)?
                            }
                        }
                    }
                }
            }
        }
        let mut result_memory = None;
        if let Some(reg) = signature.result_pointer {
            let offset = self.reserve_local(callee.result.alloc_size(), 4)?;
            pinned.push((self.stack_address(StackArea::Locals, offset), reg));
            result_memory = Some(Address::stack(StackArea::Locals, offset));
        }
        let (words, arguments): (Words, _) = pinned.into_iter().unzip();
        let count = signature.results.len();
        let call = Call { callee: Callee { function, abi: call_abi(callee) }, arguments, results: signature.results };
        let call = self.graph.append(Op::Call(Box::new(call)), &words);
        match result_memory {
            Some(address) => self.read(callee.result, &address, SLOT),
            None => {
                let slots = self.graph.parts(call, count);
                Ok(self.read_slots(callee.result, &slots))
            }
        }
    }

    fn copy_argument(&mut self, pointer: Value, align: u64, offset: u32, size: u32) -> Result<()> {
        let source = self.address(pointer);
        for done in (0..size).step_by(4) {
            let ty = Type::int(8 * (size - done).min(4));
            let words = self.read(ty, &source.plus(done.into()), Transfer::plain(align.min(4)))?;
            self.write(ty, &words, &Address::stack(StackArea::Outgoing, offset + done), SLOT)?;
        }
        Ok(())
    }
}
