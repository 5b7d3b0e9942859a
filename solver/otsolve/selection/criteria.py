"""Information criteria (Akaike 1974; Hurvich and Tsai 1989; Schwarz 1978)."""

import math


def criteria(log_likelihood: float, k: int, n: float) -> tuple[float, float | None, float]:
    """AIC, AICc and BIC for ``k`` parameters and ``n`` observations. AICc needs n > k + 1.

    >>> criteria(-10, 2, 15)
    (24, 25.0, 25.41...)
    """
    aic = 2 * k - 2 * log_likelihood
    aicc = aic + 2 * k * (k + 1) / (n - k - 1) if n > k + 1 else None
    return aic, aicc, k * math.log(n) - 2 * log_likelihood
