//! Where a program whose finished code is wrong goes wrong for good.

use super::{Poison, Position, Reading, Stages, attributes};

/// Where a program goes wrong for good.
pub enum Onset {
    /// It is right after the last pass.
    Emission,
    /// It is right before the first of these passes, and wrong after the last. `obstacle` says why those before the
    /// last could not be run.
    Among { passes: Vec<Position>, reason: String, obstacle: Option<String> },
    /// It is right before these passes, and cannot be run after any of them. If there are none, nothing is known.
    Beyond { passes: Vec<Position>, obstacle: String },
}

impl Onset {
    /// The pass at fault and what is wrong after it, if there is no doubt.
    pub fn certain(&self) -> Option<(Position, &str)> {
        let Self::Among { passes, reason, obstacle: None } = self else { return None };
        Some((*passes.first()?, reason))
    }

    fn unknown(obstacle: impl Into<String>) -> Self {
        Self::Beyond { passes: Vec::new(), obstacle: obstacle.into() }
    }
}

impl Stages<'_> {
    /// Goes back from the last pass to the last after which the program is right. The finished code must be wrong.
    pub fn onset(&self) -> Onset {
        let finished = self.examiner.read(self.machine.build());
        if finished == Reading::Right {
            // Only a race that is taken the other way round shows the fault.
            return Onset::unknown("the order of accesses is judged only in the finished code");
        }
        let (mut passes, mut reason, mut obstacle) = (Vec::new(), None, None);
        let earlier = std::iter::once_with(|| self.ir_passes().rev()).flatten();
        for position in self.machine_passes().rev().chain(earlier) {
            match self.read(position) {
                Reading::Right => break,
                Reading::Wrong(why) => (passes, reason, obstacle) = (Vec::new(), Some(why), None),
                Reading::Unknown(why) => obstacle = Some(why),
            }
            passes.insert(0, position);
        }
        if passes.first() == Some(&Position::Machine(0)) && self.ir().is_empty() {
            return Onset::unknown("llc does not show the IR between its passes");
        }
        match (reason, obstacle, finished) {
            // The last stage may be right only in the order that it happens to run in.
            (None, None, Reading::Unknown(why)) => Onset::unknown(why),
            (None, None, _) => Onset::Emission,
            (None, Some(obstacle), _) => Onset::Beyond { passes, obstacle },
            (Some(reason), obstacle, _) => {
                let believes =
                    matches!(passes.last(), Some(&Position::Machine(index)) if self.machine.is_selecting(index));
                match believes.then(|| self.false_promise()).flatten() {
                    Some((position, reason)) => Onset::Among { passes: vec![position], reason, obstacle: None },
                    None => Onset::Among { passes, reason, obstacle },
                }
            }
        }
    }

    /// The IR pass that leaves a false attribute or flag for instruction selection to believe, and what that is.
    fn false_promise(&self) -> Option<(Position, String)> {
        let dumps = self.ir();
        // The pass from which on there is a complaint.
        let since = |complaint: &dyn Fn(&str) -> Option<String>| {
            let complaints =
                dumps.iter().enumerate().rev().map_while(|(index, it)| Some((index, complaint(&it.code)?)));
            complaints.last().filter(|it| it.0 > 0)
        };
        let judge = self.ir_judge();
        let flag = |code: &str| match judge.read(code, Poison::WrongByFlags) {
            Reading::Wrong(reason) if judge.read(code, Poison::Wrong) == Reading::Right => {
                Some(format!("a flag that it leaves is false: {reason}"))
            }
            _ => None,
        };
        let (index, reason) = since(&attributes::false_attribute).or_else(|| since(&flag))?;
        Some((Position::Ir(index), reason))
    }
}
