//! Machine IR as `-print-after-all` and `-print-changed` show it. Each mention of a virtual register carries its class.

const HEADING: &str = "# Machine code for function ";
const END: &str = "# End machine code for function ";

/// A text that is not a machine function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot read this line of machine IR: {0}")]
pub struct ReadError(String);

/// A machine function. Two are equal if they differ only in what has no effect on a run, such as `killed`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Function {
    pub(crate) name: String,
    pub(crate) is_ssa: bool,
    /// Whether GlobalISel has made it.
    pub(crate) is_from_global_isel: bool,
    has_failed_selection: bool,
    /// The physical registers that hold its inputs.
    pub(crate) live_ins: Vec<String>,
    /// The fixed objects, then the others.
    pub(crate) frame: Vec<FrameObject>,
    /// In the order of their layout.
    pub(crate) blocks: Vec<Block>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FrameObject {
    /// 0 for one that is dead or of variable size.
    pub(crate) bytes: u32,
    pub(crate) align: u32,
    /// Where it is from the caller's stack pointer, if the convention says.
    pub(crate) fixed_at: Option<i32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Block {
    pub(crate) number: u32,
    pub(crate) successors: Vec<u32>,
    pub(crate) instructions: Vec<Instruction>,
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub(crate) opcode: String,
    /// The results, then all others.
    pub(crate) operands: Vec<Operand>,
    /// How many stand before the `=`.
    pub(crate) results: usize,
    /// What follows the `::`.
    pub(crate) memory: String,
    pub(crate) text: String,
}

impl PartialEq for Instruction {
    fn eq(&self, other: &Self) -> bool {
        (&self.opcode, &self.operands, &self.memory) == (&other.opcode, &other.operands, &other.memory)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Operand {
    Register(Register),
    Immediate(i64),
    Block(u32),
    Stack { index: usize, is_fixed: bool },
    SubRegister(String),
    Global { name: String, offset: i64, flags: String },
    Other(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Register {
    /// With its `$` or `%`.
    pub(crate) name: String,
    /// These three are empty where none is stated.
    pub(crate) part: String,
    pub(crate) class: String,
    pub(crate) ty: String,
    pub(crate) is_def: bool,
    pub(crate) is_implicit: bool,
    pub(crate) is_undef: bool,
    /// The operand whose register it must share.
    pub(crate) tied_to: Option<usize>,
}

impl Register {
    pub(crate) fn is_virtual(&self) -> bool {
        self.name.starts_with('%')
    }
}

impl Operand {
    pub(crate) fn register(&self) -> Option<&Register> {
        if let Self::Register(register) = self { Some(register) } else { None }
    }

    /// What stands before an operand of inline assembly, such as `$1:[reguse:VGPR_32]`.
    pub(crate) fn assembly_flags(&self) -> Option<&str> {
        if let Self::Other(text) = self { Some(&**text).filter(|it| is_assembly_flags(it)) } else { None }
    }

    pub(crate) fn immediate(&self) -> Option<i64> {
        if let Self::Immediate(value) = *self { Some(value) } else { None }
    }
}

impl Instruction {
    pub(crate) fn defs(&self) -> &[Operand] {
        &self.operands[..self.results]
    }

    /// The operands after the opcode that are not implicit.
    pub(crate) fn uses(&self) -> Vec<&Operand> {
        let is_explicit = |operand: &&Operand| operand.register().is_none_or(|it| !it.is_implicit);
        self.operands[self.results..].iter().filter(is_explicit).collect()
    }

    pub(crate) fn registers(&self) -> impl Iterator<Item = &Register> {
        self.operands.iter().filter_map(Operand::register)
    }

    pub(crate) fn defines(&self, name: &str) -> bool {
        self.registers().any(|it| it.is_def && it.name == name)
    }
}

impl Function {
    /// Reads the first function in a text.
    pub fn read(text: &str) -> Result<Self, ReadError> {
        let mut lines = text.lines().skip_while(|line| !line.starts_with(HEADING));
        let heading = lines.next().and_then(|line| line[HEADING.len()..].rsplit_once(':'));
        let (name, properties) = heading.ok_or_else(|| ReadError(text.lines().next().unwrap_or_default().into()))?;
        let has = |property| properties.split(',').any(|it| it.trim() == property);
        let (is_ssa, is_from_global_isel) = (has("IsSSA"), has("Legalized"));
        let has_failed_selection = has("FailedISel");
        let mut function =
            Self { name: name.into(), is_ssa, is_from_global_isel, has_failed_selection, ..Self::default() };
        for line in lines {
            if line.starts_with(END) {
                function.is_from_global_isel |= function.has_generic_instructions();
                return Ok(function);
            }
            function.add(line).ok_or_else(|| ReadError(line.trim().chars().take(200).collect()))?;
        }
        Err(ReadError("the function has no end".into()))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether GlobalISel has given up on it, and has left it half done.
    pub fn has_failed_selection(&self) -> bool {
        self.has_failed_selection
    }

    fn has_generic_instructions(&self) -> bool {
        self.instructions().any(|it| it.opcode.starts_with("G_"))
    }

    pub(crate) fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }

    fn add(&mut self, line: &str) -> Option<()> {
        // Where llc has slot indexes, each line starts with one, or with a tab in its place.
        let line =
            line.split_once('\t').filter(|it| it.0.ends_with('B') && !it.0.contains(' ')).map_or(line, |it| it.1);
        let line = line.trim();
        if let Some(rest) = line.strip_prefix("bb.") {
            self.blocks.push(Block { number: leading_number(rest)?, ..Block::default() });
        } else if let Some(block) = self.blocks.last_mut() {
            const NOTES: [&str; 6] = [";", "liveins:", "}", "BUNDLE", "DBG_", "frame-setup CFI_"];
            if let Some(list) = line.strip_prefix("successors:") {
                block.successors = list.split(';').next()?.split("%bb.").filter_map(leading_number).collect();
            } else if !line.is_empty() && !NOTES.iter().any(|note| line.starts_with(note)) {
                block.instructions.push(instruction(line)?);
            }
        } else if let Some(rest) = line.strip_prefix("fi#") {
            self.frame.push(frame_object(rest)?);
        } else if let Some(rest) = line.strip_prefix("Function Live Ins: ") {
            self.live_ins = rest.split([',', ' ']).filter(|word| word.starts_with('$')).map(str::to_owned).collect();
        }
        Some(())
    }
}

pub(crate) fn leading_number<T: std::str::FromStr>(text: &str) -> Option<T> {
    text[..text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len())].parse().ok()
}

fn frame_object(text: &str) -> Option<FrameObject> {
    let field = |name: &str| leading_number(text.split_once(name)?.1);
    let offset = text.split_once("[SP").map(|(_, rest)| rest.trim_end_matches(']').parse().unwrap_or(0));
    let fixed_at = text.starts_with('-').then(|| offset.unwrap_or(0));
    let bytes = if text.contains("size=") { field("size=")? } else { 0 };
    Some(FrameObject { bytes, align: field("align=").unwrap_or(1), fixed_at })
}

/// The parts of a list that commas divide, outside brackets and quotes.
fn split_list(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' | b'<' | b'[' => depth += 1,
            b')' | b'>' | b']' => depth -= 1,
            b',' if depth == 0 => parts.push(text[std::mem::replace(&mut start, at + 1)..at].trim()),
            _ => {}
        }
    }
    parts.extend(Some(text[start..].trim()).filter(|last| !last.is_empty()));
    parts
}

fn instruction(line: &str) -> Option<Instruction> {
    let line = line.trim_end_matches(" {");
    // The text of inline assembly may hold anything.
    let quoted = line.find("&\"").and_then(|start| Some(start + 2 + line[start + 2..].find('"')?)).unwrap_or(0);
    let cut = |text: &str, mark: &str| text[quoted..].find(mark).map_or(text.len(), |at| quoted + at);
    let (code, memory) = line.split_at(cut(line, " :: "));
    let code = code[..cut(code, " debug-location ").min(cut(code, " debug-instr-number "))].trim_end_matches(',');
    let (results, rest) = code.split_once(" = ").filter(|it| !it.0.contains('"')).unwrap_or(("", code));
    // Flags such as `nsw` are in lower case.
    let start = rest.find(|c: char| c.is_ascii_uppercase())?;
    let (opcode, others) = rest[start..].split_once(' ').unwrap_or((&rest[start..], ""));
    let mut operands: Vec<Operand> = split_list(results).into_iter().map(|it| operand(it, true)).collect();
    let results = operands.len();
    operands.extend(split_list(others).into_iter().map(|it| operand(it, false)));
    let text = code.split(", <regmask").next()?.into();
    Some(Instruction { opcode: opcode.into(), operands, results, memory: memory.into(), text })
}

fn operand(text: &str, is_def: bool) -> Operand {
    let (mut register, mut rest) = (Register { is_def, ..Register::default() }, text);
    while let Some((word, after)) = rest.split_once(' ') {
        match word {
            "implicit" => register.is_implicit = true,
            "implicit-def" => (register.is_implicit, register.is_def) = (true, true),
            "def" => register.is_def = true,
            "undef" => register.is_undef = true,
            "killed" | "dead" | "renamable" | "internal" | "early-clobber" | "debug-use" => {}
            _ => break,
        }
        rest = after;
    }
    known_operand(rest, register).unwrap_or_else(|| Operand::Other(text.into()))
}

fn known_operand(text: &str, mut register: Register) -> Option<Operand> {
    let flagged = text.strip_prefix("target-flags(").and_then(|rest| rest.split_once(") "));
    let (flags, text) = flagged.unwrap_or(("", text));
    if let Some(symbol) = text.strip_prefix(['@', '&']) {
        let (name, offset) = match symbol.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => symbol.split_at(symbol.find(' ').unwrap_or(symbol.len())),
        };
        let offset = if offset.starts_with(" +") || offset.starts_with(" -") { offset } else { "0" };
        return Some(Operand::Global {
            name: name.into(),
            offset: offset.replace(' ', "").parse().ok()?,
            flags: flags.into(),
        });
    }
    if !flags.is_empty() || is_assembly_flags(text) {
        return None;
    }
    let stack = |rest: &str, is_fixed| Some(Operand::Stack { index: leading_number(rest)?, is_fixed });
    match text.split_once('.') {
        Some(("%bb", rest)) => return leading_number(rest).map(Operand::Block),
        Some(("%stack", rest)) => return stack(rest, false),
        Some(("%fixed-stack", rest)) => return stack(rest, true),
        Some(("%subreg", rest)) => return Some(Operand::SubRegister(rest.into())),
        Some(("%const" | "%jump-table" | "%ir" | "%ir-block", _)) => return None,
        _ if !text.starts_with(['$', '%']) => return text.parse().ok().map(Operand::Immediate),
        _ => {}
    }
    let mut groups = text.split('(');
    let head = groups.next()?;
    for group in groups.map(|group| group.trim_end_matches(')')) {
        match group.strip_prefix("tied-def ") {
            Some(index) => register.tied_to = Some(index.parse().ok()?),
            None => register.ty = group.into(),
        }
    }
    let (head, class) = head.split_once(':').unwrap_or((head, ""));
    let (name, part) = head.split_once('.').unwrap_or((head, ""));
    let name = spelled_out(name).unwrap_or_else(|| name.into());
    Some(Operand::Register(Register { name, part: part.into(), class: class.into(), ..register }))
}

fn is_assembly_flags(text: &str) -> bool {
    text.strip_prefix('$').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// `$sgpr4_sgpr5` for `$sgpr4_64`, as newer releases write a tuple.
fn spelled_out(name: &str) -> Option<String> {
    let (first, bits) = name.strip_prefix('$')?.split_once('_')?;
    let (file, first) = first.split_at(first.find(|c: char| c.is_ascii_digit())?);
    let (first, dwords) = (u32::from(first.parse::<u16>().ok()?), u32::from(bits.parse::<u16>().ok()?) / 32);
    Some(format!("${}", (first..first + dwords).map(|it| format!("{file}{it}")).collect::<Vec<_>>().join("_")))
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn function(body: &str) -> Function {
        Function::read(&format!("{HEADING}f: IsSSA\n\nbb.0.entry:\n  {body}\n\n{END}f.\n")).unwrap()
    }

    #[test]
    fn an_instruction_keeps_its_parts_ties_and_memory() {
        let text = "undef %3.sub1:vreg_64 = nofpexcept V_X killed %1:vgpr_32(s32)(tied-def 0), -4, \
                    target-flags(amdgpu-rel32-lo) @\"a, b\" + 4, implicit $exec, debug-location !3 :: (load (s8)); a.c:1";
        let function = function(text);
        let read = &function.blocks[0].instructions[0];
        let [result, tied] = [0, 1].map(|index| read.operands[index].register().unwrap());
        assert_eq!((&*read.opcode, &*result.name, &*result.part, &*result.class), ("V_X", "%3", "sub1", "vreg_64"));
        assert_eq!((tied.tied_to, &*tied.ty), (Some(0), "s32"));
        let global = Operand::Global { name: "a, b".into(), offset: 4, flags: "amdgpu-rel32-lo".into() };
        assert_eq!(read.uses()[1..], [&Operand::Immediate(-4), &global]);
        assert!(read.memory.contains("(load (s8))"));
    }

    #[test]
    fn liveness_flags_make_no_difference() {
        assert_eq!(function("$vgpr0 = COPY $vgpr1"), function("dead renamable $vgpr0 = COPY killed $vgpr1"));
        assert_ne!(function("$vgpr0 = COPY $vgpr1"), function("$vgpr0 = COPY $vgpr2"));
    }

    #[test]
    fn a_tuple_may_be_named_by_its_width() {
        assert_eq!(function("$exec = COPY $sgpr4_64"), function("$exec = COPY $sgpr4_sgpr5"));
    }

    #[test]
    fn a_text_that_is_cut_short_is_an_error() {
        assert!(Function::read(&format!("{HEADING}f: IsSSA\n\nbb.0:\n  S_ENDPGM 0\n")).is_err());
        assert!(Function::read("").is_err());
    }
}
