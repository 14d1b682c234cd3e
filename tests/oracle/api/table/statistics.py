"""Reductions, scans, quantiles, histograms and searches."""

import numpy as np

from tests.helpers import f32, i64

ARRAYS = {
    "gaps": f32([[1, np.nan, 3, 7, 2], [4, 0, 9, 6, 5], [np.nan, 8, np.nan, -1, 2]]),
    "ties": f32([[3, 1, 3, 0, 3], [2, 2, 1, 1, 5]]),
    "codes": i64([1, 4, 1, 0]),
    "steps": f32([-1, 0, 0, 0.5]),
    "tenths": np.arange(11) / 10,
    "q": f32([0.1, 0.75]),
}
LINES = """
x.sum(1, True); j.mean(dtype="float32"); paddle.prod(input=x, dim=[0, 2], dtype="float64"); ties.amax(1); [e.sum(0), e.prod(0), e.all(0), e.amin(1)]
[eager] x.sum([i0, j0]); x.mean(i0); x.amax(i0); x.any([j0]); x.argmin(i0); x.cumsum(j0); x.logsumexp(j0)  # an axis must be known to the program
x.logsumexp([0, 2], True); paddle.logsumexp(j); e.logsumexp(0); paddle.reduce_as(x, m[:, :1]); j.reduce_as(j0)
gaps.nansum(1, "float64", True); gaps.nanmean([0]); j.nanmean(); ties.count_nonzero(1, True)
x.var(); x.var([0, 2], False, True); paddle.var(input=m, dim=1, correction=1.5); d.std(); m.std(0, False); s.var(unbiased=False); i.var()
[values] e.var(0); paddle.var(c[:1]); gaps.max(1)  # the results are NaN
x.cumsum(); j.cumsum(0); z.cumsum(0); c.cumsum(dtype="float64"); (ties - 1).cumprod(1); j.cumprod(); z.cumprod(-1); m.cumsum_(1); i.reshape([2, 2]).cumprod_()
x.logcumsumexp(1); m.logcumsumexp(dtype="float64"); paddle.logcumsumexp(s); ties.cummax(1); gaps.cummin(1, "int32"); j.cummax(); e.cummax(1)
x.diff(); m.diff(2, 0, m[:1], m); b.diff(); paddle.trapezoid(m); x.trapezoid(p[:, 0], axis=1); m.trapezoid(p, axis=0); d.trapezoid(dx=0.1); m.cumulative_trapezoid(dx=s); x.cumulative_trapezoid(c)
x.median(); ties.median(1, True); m.median(1, mode="min"); paddle.median(x, dim=0); ties[0].median(mode="min"); j.median(); s.median(0, True); e.median(0)
gaps.median(1); gaps.nanmedian(1); gaps.nanmedian(0, True, "min"); x.nanmedian([2, 0], mode="min"); i.nanmedian()
x.quantile(0.3); x.quantile([0.2, 1], [0, 2], True); m.quantile(q, 0); d.quantile(d0 / 2, interpolation="midpoint"); gaps.nanquantile([0.4], 1); s.quantile(0.5)
m.quantile([0.5, 0.9], 1, interpolation="nearest"); m.quantile(0.4, -1, interpolation="lower"); gaps.nanquantile(0.3, interpolation="higher")
[values] gaps.quantile(0.5, 1)  # the result is NaN
[values] s.cummin(0); s.mode()  # Paddle's gradient fails for a 0-D tensor
ties.mode(); i.reshape([2, 2]).mode(0, True); x.kthvalue(2, 1, True); paddle.kthvalue(c, 1)
x.topk(2); m.topk(j0, 0, False).indices; gaps.topk(2).values; paddle.topk(input=j, k=i0, dim=0); s.topk(1); m.msort(); paddle.argsort(input=ties, dim=1, descending=True, stable=True)
paddle.searchsorted(steps, m); paddle.searchsorted(m, p, True, sorter=m.argsort()); paddle.searchsorted(steps, input=steps, side="right"); paddle.bucketize(steps, boundaries=steps, right=True)
paddle.isin(codes, j.astype("int64")); gaps.isin(gaps[0], invert=True); paddle.isin(i0, i, True); paddle.isin(c, e)
ties.argwhere(); paddle.nonzero(input=ties, as_tuple=True); paddle.where(b, c, d0); paddle.where(m > 0, input=c, other=-1.0); paddle.where_(b, m, c); paddle.unique_consecutive(input=codes.reshape([2, 2]), dim=0)
codes.bincount(); codes.bincount(c, 7); codes.bincount(j, i0); codes[:0].bincount(minlength=2)
x.histogram(5); tenths.histogram(6, 0.1, 0.7); i.histogram(3, 0.5, 7.5, density=True); m.histogram(4, -1, 1, p); s.histogram(2); gaps.histogram(3)
x.histogram_bin_edges(4); paddle.histogram_bin_edges(i0, 2); d.histogram_bin_edges(2, 1, 1)
paddle.histogramdd(x.reshape([-1, 2]), 3); paddle.histogramdd(x[..., :2], [2, 3], [-1, 1, -2, 1], True, x[..., 3].abs()); paddle.histogramdd(m[:, :2], (steps[::3], c.sort()))
[raises] x.var(unbiased=True, correction=0); x.diff(0); m.trapezoid(p, 1.0); i.trapezoid(); paddle.reduce_as(m, q); x.cummax(3)
[raises] x.median([]); x.median(mode="max"); x.nanmedian([]); m.quantile(1.5); m.quantile(-q); m.quantile(0.5, interpolation="cubic"); c.topk(5); c.kthvalue(0)
[raises] i.bincount(); c.bincount(); codes.bincount(q); codes.bincount(minlength=-1); c.histogram(0); c.histogram(2, 3, 1); (c / 0).histogram(2); paddle.bucketize(c, m); s.nonzero()
"""
