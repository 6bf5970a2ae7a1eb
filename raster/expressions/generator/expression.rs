//! The source of one expression, written on lanes and on plain numbers side by side.

/// How many inputs an expression has, and how many outputs.
pub const WIDTH: usize = 6;

/// The number of a `let`.
pub type Value = usize;

/// The source on lanes and then on scalars, with `$0`, `$1` and `$2` for the operands.
pub type Operation = [&'static str; 2];

pub const NEGATE: Operation = ["-$0", "-$0"];
pub const ABS: Operation = ["$0.abs()", "$0.abs()"];
pub const FLOOR: Operation = ["$0.floor()", "$0.floor()"];
pub const SIGN: Operation = ["Float::splat(1.0).copysign($0)", "$0.signum()"];
pub const ADD: Operation = ["$0 + $1", "$0 + $1"];
pub const SUBTRACT: Operation = ["$0 - $1", "$0 - $1"];
pub const MULTIPLY: Operation = ["$0 * $1", "$0 * $1"];
pub const DIVIDE: Operation = ["$0 / $1", "$0 / $1"];
pub const MIN: Operation = ["$0.min($1)", "if $0 < $1 { $0 } else { $1 }"];
pub const MAX: Operation = ["$0.max($1)", "if $0 > $1 { $0 } else { $1 }"];
pub const LESS: Operation = ["$0.lt($1)", "$0 < $1"];
pub const AT_MOST: Operation = ["$0.le($1)", "$0 <= $1"];
pub const AT_LEAST: Operation = ["$0.ge($1)", "$0 >= $1"];
pub const EQUAL: Operation = ["$0.eq($1)", "$0 == $1"];
pub const UNEQUAL: Operation = ["$0.ne($1)", "$0 != $1"];
pub const AND: Operation = ["$0 & $1", "$0 && $1"];
pub const OR: Operation = ["$0 | $1", "$0 || $1"];
pub const XOR: Operation = ["$0 ^ $1", "$0 != $1"];
pub const AND_NOT: Operation = ["$0 & !$1", "$0 && !$1"];
pub const SELECT: Operation = ["$0.select($1, $2)", "if $0 { $1 } else { $2 }"];
pub const SELECT_WHOLE: Operation = [
    "$0.select($1.to_uint(), $2.to_uint()).to_float()",
    "(if $0 { $1 } else { $2 }) as u32 as f32",
];

#[derive(Default)]
pub struct Expression {
    lanes: String,
    scalar: String,
    count: usize,
}

impl Expression {
    pub fn input(&mut self, index: usize) -> Value {
        self.bind([0; 2].map(|_| format!("inputs[{index}]")))
    }

    /// What an output holds before the expression runs.
    pub fn output(&mut self, index: usize) -> Value {
        self.bind([0; 2].map(|_| format!("outputs[{index}]")))
    }

    pub fn constant(&mut self, value: i8) -> Value {
        self.bind([format!("Float::splat({value}.0)"), format!("{value}_f32")])
    }

    pub fn apply<const N: usize>(&mut self, operation: Operation, operands: [Value; N]) -> Value {
        let fill = |text: String, slot: usize| {
            text.replace(&format!("${slot}"), &format!("v{}", operands[slot]))
        };
        self.bind(operation.map(|text| (0..N).fold(text.to_owned(), fill)))
    }

    fn bind(&mut self, [lanes, scalar]: [String; 2]) -> Value {
        let value = self.count;
        self.lanes += &format!("let v{value} = {lanes};\n");
        self.scalar += &format!("let v{value} = {scalar};\n");
        self.count += 1;
        value
    }

    /// Returns the source of a `Case` that writes `results` to its outputs where `keep` holds.
    pub fn finish(self, keep: Value, results: &[Value]) -> String {
        let Self { mut lanes, mut scalar, .. } = self;
        lanes += &format!("if v{keep}.any() {{\n");
        scalar += &format!("if v{keep} {{\n");
        for (index, result) in results.iter().enumerate() {
            lanes += &format!("outputs[{index}] = v{keep}.select(v{result}, outputs[{index}]);\n");
            scalar += &format!("outputs[{index}] = v{result};\n");
        }
        format!(
            "Case {{
                on_lanes: |inputs, outputs| vectorized(#[inline(always)] || {{ {lanes} }} }}),
                on_scalars: |inputs, outputs| {{ {scalar} }} }},
            }}"
        )
    }
}
