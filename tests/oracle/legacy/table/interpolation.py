from tests.oracle.legacy.case import case, each_i32, f32, i32, in_paddle2, real

CASES = []
for method, rank in {
    "linear": 1,
    "nearest": 2,
    "bilinear": 2,
    "bicubic": 2,
    "trilinear": 3,
}.items():
    x, sizes = real(2, 2, *(3, 4, 5)[-rank:]), (4, 3, 7)[-rank:]
    fixed = dict(zip(("out_d", "out_h", "out_w"), (2, 6, 8)))
    unaligned = {"align_corners": False, "align_mode": 0}
    for is_first in (True, False):
        factors = [1.7] if is_first else [1.4, 2.3, 1.7][-rank:]
        whole, broken = (2.0, 1.7) if is_first else ([2.0] * rank, factors)
        op = f"{method}_interp" + ("" if is_first else "_v2")
        variants = [
            fixed,
            fixed | {"data_layout": "NHWC", "align_corners": False},
            fixed | unaligned | {"scale": whole},
            unaligned | {"scale": broken},
            unaligned | {"scale": whole, "Scale": f32(*factors)},
            fixed | unaligned | {"OutSize": i32(*sizes)},
            unaligned | {"OutSize": i32(*sizes), "scale": whole},
            unaligned | {"OutSize": i32(*[2] * rank), "SizeTensor": each_i32(*sizes)},
        ]
        made = [case(op, X=x, interp_method=method, **variant) for variant in variants]
        # Paddle 3 runs the first versions, where it has them, with the second's spacing.
        CASES += in_paddle2(*made) if is_first else made
