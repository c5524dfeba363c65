"""Prints the medians that cma_es.rs pins: pycma's evaluations, with defaults, to a cost of 1e-8."""
import cma
import numpy as np


def rosenbrock(x):
    return np.sum(100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (1 - x[:, :-1]) ** 2, axis=1)


def ellipsoid(x):
    return x**2 @ 1e6 ** np.linspace(0, 1, x.shape[1])


def rotated_ellipsoid(x):
    """Rotated by the orthonormal DCT-IV matrix, which needs no random numbers."""
    half = np.arange(x.shape[1]) + 0.5
    return ellipsoid(x @ np.cos(np.pi / len(half) * np.outer(half, half)) * np.sqrt(2 / len(half)))


def evaluations(cost, start, seed):
    """Infinite for a run that ends in a local optimum."""
    es = cma.CMAEvolutionStrategy(start, 0.5, dict(seed=seed, verbose=-9))
    while es.countevals < 150_000:
        points = es.ask()
        costs = cost(np.array(points))
        es.tell(points, costs.tolist())
        if costs.min() < 1e-8:
            return es.countevals
        if np.ptp(costs) < 1e-13:
            break
    return np.inf


for cost, start in [(rosenbrock, 0.0), (ellipsoid, 1.0), (rotated_ellipsoid, 1.0)]:
    for dimension in [10, 40]:
        counts = [evaluations(cost, np.full(dimension, start), seed) for seed in range(1, 12)]
        print(cma.__version__, cost.__name__, dimension, np.median(counts), sorted(counts), flush=True)
