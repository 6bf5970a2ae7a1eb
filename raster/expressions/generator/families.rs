//! The kinds of expression that are generated.

use std::array::from_fn;

use fastrand::Rng;

use crate::expression::*;

fn any<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn usually<T: Copy>(random: &mut Rng, usual: T, others: &[T]) -> T {
    if random.u8(..6) == 0 { any(random, others) } else { usual }
}

/// A variation on the slab test of a ray against a box, with the normal of the face that is hit.
///
/// LLVM 22 gets most of these wrong with AVX-512, unless the lanes guard against it.
pub fn ray_box(random: &mut Rng) -> String {
    let mut code = Expression::default();
    let origin: [_; 3] = from_fn(|axis| code.input(axis));
    let direction: [_; 3] = from_fn(|axis| code.input(3 + axis));
    let (nearest, near) = (code.output(0), code.output(WIDTH - 1));
    let [minus_one, zero, one, far] = [-1, 0, 1, 8].map(|value| code.constant(value));

    let pace = direction.map(|direction| code.apply(DIVIDE, [one, direction]));
    let [low, high]: [[_; 3]; 2] = [minus_one, one].map(|face| {
        from_fn(|axis| {
            let distance = code.apply(SUBTRACT, [face, origin[axis]]);
            code.apply(MULTIPLY, [distance, pace[axis]])
        })
    });
    let [entries, exits]: [[_; 3]; 2] =
        [MIN, MAX].map(|end| from_fn(|axis| code.apply(end, [low[axis], high[axis]])));
    let [entry, exit] = [(MAX, entries), (MIN, exits)].map(|(end, [x, y, z])| {
        let of_two = code.apply(end, [x, y]);
        code.apply(end, [of_two, z])
    });

    let from_front = code.apply(usually(random, AT_LEAST, &[LESS, AT_MOST]), [entry, near]);
    let t = code.apply(SELECT, [from_front, entry, exit]);
    let side = code.apply(SELECT, [from_front, minus_one, usually(random, one, &[zero])]);
    let mut axes = [0, 1, 2];
    random.shuffle(&mut axes);
    let [on_x, on_y] = [axes[0], axes[1]].map(|axis| {
        let time = code.apply(SELECT, [from_front, entries[axis], exits[axis]]);
        code.apply(usually(random, EQUAL, &[AT_MOST, AT_LEAST]), [time, t])
    });
    let only_on_y = code.apply(usually(random, AND_NOT, &[AND, XOR]), [on_y, on_x]);
    let on_either = code.apply(usually(random, OR, &[AND, XOR]), [on_x, on_y]);
    let signs: [_; 3] = from_fn(|axis| {
        let sign = code.apply(SIGN, [direction[axis]]);
        usually(random, sign, &[direction[axis], pace[axis]])
    });
    let zero = usually(random, zero, &[minus_one, one]);
    let choices =
        [[on_x, signs[0], zero], [only_on_y, signs[1], zero], [on_either, zero, signs[2]]];
    let [x, y, z] = choices.map(|choice| {
        let outward = code.apply(SELECT, choice);
        code.apply(usually(random, MULTIPLY, &[ADD]), [outward, side])
    });

    let hits = code.apply(AT_MOST, [entry, exit]);
    let t = code.apply(SELECT, [hits, t, far]);
    let keep = code.apply(LESS, [t, nearest]);
    code.finish(keep, &[t, x, y, z, side])
}

/// Any mixture of arithmetic, comparisons, logic and selection.
pub fn unplanned(random: &mut Rng) -> String {
    let mut code = Expression::default();
    let mut numbers: Vec<_> = (0..WIDTH).map(|index| code.input(index)).collect();
    let mut masks = vec![code.apply(LESS, [numbers[0], numbers[1]])];
    for _ in 0..random.u8(20..50) {
        let [a, b] = from_fn(|_| recent(random, &numbers));
        let [m, n] = from_fn(|_| recent(random, &masks));
        let input = any(random, &numbers[..WIDTH]);
        match random.u8(..14) {
            0 => numbers.push(code.constant(random.i8(-1..=1))),
            // Only inputs are sure to be neither zero nor NaN, whose signs are not promised.
            1 => numbers.push(code.apply(SIGN, [input])),
            2 => numbers.push(code.apply(DIVIDE, [a, input])),
            3 => numbers.push(code.apply(any(random, &[NEGATE, ABS, FLOOR]), [a])),
            4..7 => {
                numbers.push(code.apply(any(random, &[ADD, SUBTRACT, MULTIPLY, MIN, MAX]), [a, b]));
            }
            7..9 => {
                let comparison = any(random, &[LESS, AT_MOST, AT_LEAST, EQUAL, UNEQUAL]);
                masks.push(code.apply(comparison, [a, b]));
            }
            9..11 => masks.push(code.apply(any(random, &[AND, OR, XOR, AND_NOT]), [m, n])),
            _ => numbers.push(code.apply(usually(random, SELECT, &[SELECT_WHOLE]), [m, a, b])),
        }
    }
    let nearest = code.output(0);
    let keep = code.apply(LESS, [numbers[0], nearest]);
    code.finish(keep, &numbers[numbers.len() - random.usize(3..=WIDTH)..])
}

/// Favours the latest values, so that chains grow long.
fn recent(random: &mut Rng, values: &[Value]) -> Value {
    let first = if random.u8(..5) < 3 { values.len().saturating_sub(4) } else { 0 };
    any(random, &values[first..])
}
