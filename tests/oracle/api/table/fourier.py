"""`paddle.fft` and `paddle.signal`."""

import numpy as np

from tests.helpers import normal, positive

ARRAYS = {
    "zs": normal(2, 5, 6, dtype=np.float64) + 1j * normal(2, 5, 6, seed=1, dtype=np.float64),
    "wave": normal(2, 21),
    "win": positive(6),
}
_LINES = """
fft.fft(x); fft.fft(input=z, n=6, dim=0, norm="ortho"); fft.fft(i, n=3); fft.ifft(z, norm="forward"); fft.fft(e)
fft.rfft(x, axis=1); fft.rfft(x, 6, norm="forward"); fft.irfft(z); fft.irfft(zs, 7, 1, "ortho"); fft.hfft(z, 5); fft.hfft(zs, norm="forward"); fft.ihfft(x, 5, 1, "forward")
fft.fft2(x, [2, 5]); fft.ifft2(zs, [3, 7], [2, 0]); fft.rfft2(x, axes=[2, 1]); fft.irfft2(zs, [4, 5]); fft.hfft2(zs, norm="ortho"); fft.ihfft2(x, [2, 6])
fft.fftn(img, norm="ortho"); fft.ifftn(zs, [4]); fft.rfftn(x); fft.irfftn(m); fft.hfftn(zs, [3, 4], [-1, 0]); fft.ihfftn(x, axes=[0, 2], norm="forward")
fft.fftfreq(5); fft.fftfreq(4, d0, "float64"); fft.rfftfreq(5, 0.3); fft.rfftfreq(4, requires_grad=True).stop_gradient; fft.fftshift(x); fft.ifftshift(x, [-2, 0])
paddle.signal.frame(wave, 6, 4); paddle.signal.frame(x.T, 2, 1, 0); paddle.signal.overlap_add(x, 2); paddle.signal.overlap_add(x, 1, 0)
paddle.signal.stft(wave, 8); wave[0].stft(8, 3, 6, win, pad_mode="constant", normalized=True); paddle.signal.stft(wave, 6, 2, window=win, center=False, onesided=False); paddle.signal.stft(zs[0], 4)
paddle.signal.istft(zs, 8); zs[0].istft(8, 3, 6, win, normalized=True, length=11); paddle.signal.istft(zs[:, :4], 4, 2, center=False, onesided=False); paddle.signal.istft(zs, 5, 2, onesided=False, return_complex=True)
[raises] fft.fft(x, 0); fft.fft(x, axis=3); fft.rfft(z); fft.fft2(c); fft.fft2(x, axes=[0]); fft.fftn(x, [2, 2], [0]); fft.fftfreq(0)
[raises] paddle.signal.frame(c, 5, 1); paddle.signal.overlap_add(m, 4); paddle.signal.stft(wave, 8, window=win); paddle.signal.stft(zs[0], 4, onesided=True); paddle.signal.istft(zs, 6); paddle.signal.istft(zs, 8, 2, 6, win, center=False)
"""
LINES = _LINES.replace("fft.", "paddle.fft.")
