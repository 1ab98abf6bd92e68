//! Tests a compiler of one's own by implementing [`Compiler`]. This toy has a bug, which wavediff finds.

use object::elf::{ELFOSABI_NONE, EM_AMDGPU};
use object::write::{Object, StandardSection, Symbol, SymbolSection};
use object::{Architecture, BinaryFormat, Endianness, FileFlags, SymbolFlags, SymbolKind, SymbolScope};
use wavediff::ir::{BinaryOp, Op};
use wavediff::isa::{Chip, Inst, Opcode, Reg, encode};
use wavediff::{Binary, Checker, Compiler, Failure, Job, Options, Source, Verdict};

const PROGRAM: &str = "
define i32 @difference(i32 %x, i32 %y) {
  %result = sub i32 %x, %y
  ret i32 %result
}

define i32 @shifted(i32 %x, i32 %y) {
  %result = shl i32 %x, %y
  ret i32 %result
}";

/// Compiles a function that applies one operation to its two parameters.
struct Toy;

impl Compiler for Toy {
    fn compile(&self, job: &Job<'_>) -> Result<Binary, Failure> {
        // A compiler with a reader of its own would start from `job.source.text`.
        let function = &job.source.module.functions[job.roots[0]];
        let opcode = match function.insts().next().map(|(_, value)| &function[value].op) {
            Some(Op::Binary(BinaryOp::Sub)) => Opcode::VSubU32,
            // The bug: this instruction takes the count first.
            Some(Op::Binary(BinaryOp::Shl)) => Opcode::VLshlrevB32,
            _ => return Err(Failure::new(Verdict::Refused, "the toy knows only `sub` and `shl`")),
        };
        let (v0, v1, return_address) = (Reg::vgpr(0, 1).into(), Reg::vgpr(1, 1).into(), Reg::sgpr(30, 2).into());
        let mut code = Vec::new();
        for inst in [Inst::new(opcode, &[v0], &[v0, v1]), Inst::new(Opcode::SSetpcB64, &[], &[return_address])] {
            encode(job.chip, &inst, &mut code).map_err(|error| Failure::new(Verdict::Refused, error))?;
        }
        Ok(Binary::new(elf(&function.name, &code, job.chip)))
    }
}

/// An ELF object that defines one function.
fn elf(name: &str, code: &[u8], chip: Chip) -> Vec<u8> {
    // The `object` crate lacks AMDGPU as an architecture, so the header's machine is set last.
    let mut object = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    object.flags = FileFlags::Elf { os_abi: ELFOSABI_NONE, abi_version: 0, e_flags: chip.elf_machine };
    let text = object.section_id(StandardSection::Text);
    let value = object.append_section_data(text, code, 4);
    object.add_symbol(Symbol {
        name: name.into(),
        value,
        size: code.len() as u64,
        kind: SymbolKind::Text,
        scope: SymbolScope::Linkage,
        weak: false,
        section: SymbolSection::Section(text),
        flags: SymbolFlags::None,
    });
    let mut bytes = object.write().expect("one section and one symbol fit");
    bytes[18..20].copy_from_slice(&EM_AMDGPU.to_le_bytes());
    bytes
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = wavediff::ir::read(PROGRAM)?;
    let source = Source::new(&module, PROGRAM);
    let mut checker = Checker::new();
    for function in module.functions.keys() {
        println!("{}", checker.check(source, function, &Toy, &Options::default()));
    }
    Ok(())
}
