"""Elementwise mathematics, logic, bits, complex numbers and special functions."""

import numpy as np

from tests.helpers import f32, normal, positive
from tests.oracle.api.case import marked

ARRAYS = {
    "q": positive(3, 4, seed=1),
    "k": np.array([2, -2, 3, 0]),
    "w": (normal(4, seed=4) + 1j * normal(4, seed=5)).astype(np.complex64),
    "z0": np.complex64([0, 1 + 1j, -2]),
    "pairs": normal(3, 2),
    "kinks": f32([-2, -1, 0, 0.25, 1, 2.5]),
    "odd": f32([np.nan, np.inf, -np.inf, -0.0, 1.5, -2]),
    "i8": np.int8([1, -8, -5, -9]),
    "u8": np.uint8([200, 7, 0, 255]),
    "places": np.int8([7, 2, 8, -1]),
    "powers": 2.0 ** np.arange(-60, 60),
    "tens": 10.0 ** np.arange(20),
}
LINES = """
paddle.add(m, c, alpha=-2); paddle.sub(input=i, other=k, alpha=3); m.add_(c, alpha=0.5); m.sub_(c, alpha=2); m.mul(c); m.mul_(c)
paddle.div(i, j.astype("int64"), rounding_mode="trunc"); paddle.divide(m, c, rounding_mode="trunc"); i.div_(i0, rounding_mode="trunc")
i.div(i0, rounding_mode="floor"); paddle.true_divide(input=i, other=i0); i.divide_(i); c.add_(d); i.exp_(); w.abs_()
paddle.pow(i, 2.5); (i * i) ** 0.5; p.pow(exponent=c); m.pow_(3); kinks ** 0.0; paddle.pow(kinks.abs(), kinks.abs()); z ** 2.5
paddle.remainder(i, 2.5); i % 2.5; m.mod_(p); 2.5 // i; i.floor_divide_(i0)
m.neg_(); paddle.negative(i); +z; paddle.positive(c); m.scale_(2, 1, False); paddle.scale(m, s, act="relu"); paddle.increment(s, 2)
paddle.clamp(input=m, min=s); i.clip(d0, d0 + 2); m.clamp_(-0.5, s.abs()); i.clip_(0.5, 2.5); m.round(decimals=1); (z * 3).round()
paddle.fmax(m, c); paddle.fmin(i, k); paddle.atan2(m, c); paddle.heaviside(kinks, s); paddle.hypot(m, c); paddle.hypot(i, k); m.hypot_(c)
paddle.lerp(m, c, 0.3); m.lerp_(c, 0.25); paddle.lerp(s, m, p.detach()); paddle.stanh(m, 2, -1); paddle.stanh(z); paddle.stanh(i)
paddle.gcd(i * 6, k * 4); paddle.gcd(j.unsqueeze(1), j0 * 6); paddle.gcd(i0, i0 * 0); paddle.lcm(i, k.unsqueeze(1)); paddle.gcd_(input=i, other=k); i.lcm_(k)
paddle.deg2rad(i); paddle.rad2deg(d); paddle.trunc(input=m * 3); paddle.frac(m * 3); paddle.frac(i); m.frac_(); m.trunc_()
paddle.copysign(kinks, 0.5 - kinks); paddle.copysign(i, k); paddle.copysign(m, -0.0); paddle.copysign(i, -0.5); m.copysign_(c); paddle.nextafter(m, c) > m
paddle.frexp(kinks * 8); paddle.frexp(d * 1e300); paddle.ldexp(m, j); paddle.ldexp(i, d); i.ldexp_(j); paddle.signbit(i); paddle.isposinf(i)
paddle.nan_to_num(odd); paddle.nan_to_num(odd, s.detach(), 7, -d0.detach()); odd.nan_to_num_(2.0, neginf=-3.0); paddle.signbit(odd); paddle.isposinf(odd); odd.isneginf()
paddle.log2(powers).floor(); paddle.log10(tens).floor(); paddle.log2(powers.astype("float32")).ceil()
paddle.logaddexp(m * 50, c); paddle.logaddexp(kinks, kinks.abs()); paddle.logaddexp(i, k); paddle.logit(F.sigmoid(m)); kinks.logit_(0.25); paddle.sinc(kinks); paddle.sinc(e)
paddle.gammaln(d); paddle.polygamma(d, 0); paddle.polygamma(p, 2); p.polygamma_(1); paddle.multigammaln(p + 1, 3); (s * s + 1).multigammaln_(2)
paddle.gammainc(p, q); paddle.gammaincc(p, q); p.detach().clone().gammainc_(q.detach()); paddle.i0(kinks); kinks.i0e(); paddle.i1(d); paddle.i1e(kinks); m.i0_()
paddle.isclose(m, m + 1e-3, atol=1e-4, rtol=1e-3); paddle.isclose(odd, odd, equal_nan=True); paddle.allclose(m, m + 1e-3); paddle.allclose(e, e); paddle.equal_all(m, c); i.equal_all(i)
paddle.eq(i, 2.5); i == 2.5; i.ne(k); paddle.lt(i, k); i.le(k); paddle.greater(input=i, other=k); i.ge(k); z < w; i == [-7, 7, 2, 3]
i.equal_(k); i.not_equal_(k); i.less_(k); i.less_equal_(k); i.greater_than_(i0); i.greater_equal_(k); i.logical_and_(k); b.logical_or_(~b); b.logical_xor_(b); b.logical_not_()
i << 2; 3 << k; i >> k; 64 >> j; i8 << places; i8 >> places; u8 >> 1; paddle.bitwise_right_shift(i8, places, False); i8.bitwise_left_shift_(places, is_arithmetic=False)
paddle.bitwise_invert(u8); i.bitwise_invert_(); i.bitwise_and_(k); i.bitwise_or_(other=k); b.bitwise_xor_(b); 1 | b; 6 & j; 5 ^ i
paddle.complex(m, c); paddle.complex(d0, d); paddle.polar(p, c); z.real(); z.imag(); z.conj(); i.conj(); z0.angle(); kinks.angle(); z0.abs(); z.sgn(); kinks.sgn(); z.sign()
paddle.as_complex(pairs); paddle.view_as_real(input=z); paddle.as_real(w[0]); z0.isreal(); m.isreal(); z * w; z / w; z.exp(); z.sqrt(); z.log2(); z.astype("float32")
paddle.copysign(h, -1.0); c.astype("bfloat16").copysign(-1.0); paddle.logaddexp(s, s); paddle.frexp(s); paddle.complex(e, e)
[values] odd.clip(min=0); paddle.frexp(odd); paddle.sinc(odd); paddle.polygamma(kinks, 2); paddle.digamma(kinks); paddle.sgn(z0)  # Paddle's gradient is NaN, or 0 at a NaN
[raises] paddle.div(m, c, rounding_mode="up"); c.add_(m); c.lerp_(m, 0.5); i.gcd_(i.unsqueeze(1)); m.pow_(c); paddle.negative(b); +b; i << 1.5; m.clip(s + 1, s)
[raises] paddle.frexp(i); paddle.sgn(i); paddle.polygamma(p, -1); paddle.polygamma(p, 1.0); paddle.multigammaln(p, 0); paddle.gammaincc(p, m); paddle.increment(c)
[raises] paddle.real(m); paddle.as_complex(m); paddle.as_complex(s); paddle.complex(c, d); paddle.isclose(m, c); paddle.div(i, k, rounding_mode="trunc")
"""


def case_augmented_assignment_makes_a_new_tensor(paddle, m, i):
    alias, row, count = m, m[0], i
    m += 1
    m **= 2
    count /= 2
    return alias, row, m, i, count


def case_cast_copies_and_astype_does_not(paddle, i):
    paddle.cast(i, "int64").add_(i)
    before = i.clone()
    i.astype("int64").add_(i)
    return before, i


@marked("values", why="Paddle's gradient does not follow a write through a view")
def case_writes_through_complex_views(paddle, z, pairs):
    z.real().scale_(2)
    z.imag().neg_()
    z.as_real()[0].scale_(3)
    numbers = pairs.as_complex()
    pairs.scale_(2)
    numbers.multiply_(numbers.clone())
    return z, pairs, numbers


def case_out(paddle, i, k):
    total = paddle.zeros_like(i)
    paddle.add(i, k, alpha=2, out=total)
    return total
