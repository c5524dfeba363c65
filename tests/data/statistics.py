"""Writes statistics.json: what SciPy makes of awkward samples. Last run with SciPy 1.17.1."""

import json
import pathlib
import warnings

import numpy as np
from scipy import stats

warnings.simplefilter("ignore")
rng = np.random.default_rng(1)
ALTERNATIVES = ["two-sided", "greater", "less"]


def normal(count, mean=0.0, deviation=1.0):
    return rng.normal(mean, deviation, count).round(5).tolist()


def text(values):
    """JSON has no NaN or infinity, so results are stored as text."""
    return [repr(float(value)) for value in values]


def results(test):
    return [text(test(alternative)[:2]) for alternative in ALTERNATIVES]


def pair(name, a, b):
    return {
        "name": name,
        "first": a,
        "second": b,
        "summary": text([np.mean(a), np.std(a, ddof=1), *np.quantile(a, [0.25, 0.5, 0.75])]),
        "mann_whitney": results(lambda side: stats.mannwhitneyu(a, b, alternative=side)),
        "welch": results(lambda side: stats.ttest_ind(a, b, equal_var=False, alternative=side)),
    }


def table(counts):
    return {"counts": counts, "fisher": results(lambda side: stats.fisher_exact(counts, side))}


def bootstrap(sample):
    result = stats.bootstrap([sample], np.mean, method="percentile", n_resamples=200_000, rng=rng)
    return {"sample": sample, "interval": list(result.confidence_interval)}


def waits(until, censored):
    curve = stats.ecdf(stats.CensoredData(uncensored=until, right=censored)).cdf
    reached = curve.quantiles[curve.probabilities >= 0.5 - 1e-12]
    return {"until": until, "censored": censored, "median": int(reached[0]) if len(reached) else None}


fixture = {
    "pairs": [
        pair("apart", [1, 2, 3, 4, 5], [6, 7, 8, 9, 10]),
        pair("one each", [1], [2]),
        pair("one against many", [0.3], normal(12)),
        pair("two each", [1, 4], [2, 3]),
        pair("largest exact", normal(8, 1), normal(8)),
        pair("smallest asymptotic", normal(9, 1), normal(9)),
        pair("exact and lopsided", normal(8, 0.5), normal(400)),
        pair("unequal spread", normal(30, 900, 300), normal(7, 700, 10)),
        pair("far apart", normal(32, 10), normal(32)),
        pair("tiny with ties", [1, 2, 2], [2, 3]),
        pair("ties within one sample", [1, 1, 5], [2, 3, 4, 6]),
        pair("many ties", rng.integers(0, 4, 20).tolist(), rng.integers(1, 6, 16).tolist()),
        pair("signed zeros", [0.0, 1, 2], [-0.0, -1, 3]),
        pair("identical", [1, 2, 3], [1, 2, 3]),
        pair("one constant", [12] * 6, [3, 9, 12, 7]),
        pair("equal constants", [7] * 5, [7] * 4),
        pair("unequal constants", [7] * 5, [9] * 4),
        pair("large offset", normal(10, 1e6), normal(10, 1e6)),
    ],
    "tables": [
        table(counts)
        for counts in [
            [[11, 5], [3, 13]],
            [[28, 4], [11, 5]],
            [[0, 16], [10, 6]],
            [[8, 0], [0, 8]],
            [[4, 4], [4, 4]],
            [[1, 0], [0, 1]],
            [[0, 5], [0, 7]],
            [[5, 0], [7, 0]],
            [[0, 0], [2, 3]],
            [[2, 7], [8, 2]],
            [[480, 520], [530, 470]],
        ]
    ],
    "bootstraps": [bootstrap(normal(16, 800, 250)), bootstrap(rng.exponential(1, 40).round(4).tolist())],
    "waits": [
        waits([30, 10, 20], []),
        waits([1, 2, 3, 4, 5, 6], [9] * 6),
        waits([1, 2], [9] * 3),
        waits([5, 5, 8, 12], [2, 3, 5, 20]),
        waits([], [4, 4]),
    ],
}
pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps(fixture, separators=(",", ":")) + "\n")
