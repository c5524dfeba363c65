"""The other libraries' side of `peers.py`: `python peer_cases.py CASE ARGUMENT...` prints a line of JSON."""
import json
import os
import statistics
import sys
import warnings
from itertools import count
from pathlib import Path
from time import process_time

# One thread. This must come before the libraries load; XLA sizes its pool from the affinity.
for library in ("OMP", "OPENBLAS", "MKL", "RAYON"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
os.environ["JAX_PLATFORMS"] = "cpu"
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import numpy as np

SECONDS = 1.0
generator = np.random.default_rng(0)


def repeat(work):
    """Calls `work` for SECONDS, and gives the median time of a call and all the results."""
    times, results = [], []
    while sum(times) < SECONDS:
        start = process_time()
        results.append(work())
        times.append(process_time() - start)
    return statistics.median(times), results


def steps_per_second(steps, work, *packages):
    return dict(value=steps / repeat(work)[0], unit="steps/cpu-s", packages=packages)


def milliseconds(seconds, *packages, **details):
    return dict(value=1e3 * seconds, unit="ms", packages=packages, **details)


def mujoco_rollout(robot):
    """Gymnasium's model under random torques, with MuJoCo's cheapest stable settings.

    A step is four substeps of 4.125 ms, as ours is. There is no policy and no learning.
    """
    import gymnasium
    import mujoco
    from mujoco import rollout

    substeps, episodes, steps = 4, 8, {"hopper": 40, "ant": 250}[robot]
    text = (Path(gymnasium.__file__).parent / "envs/mujoco/assets" / f"{robot}.xml").read_text()
    # Gymnasium's Ant weighs 0.9 kg and would be in the air, so it gets the density of water.
    model = mujoco.MjModel.from_xml_string(text.replace('density="5.0"', 'density="1000"'))
    model.opt.timestep, model.opt.integrator = 0.0165 / substeps, mujoco.mjtIntegrator.mjINT_EULER
    model.opt.solver, model.opt.iterations, model.opt.ls_iterations = mujoco.mjtSolver.mjSOL_NEWTON, 1, 4
    for flag in ("EULERDAMP", "SENSOR", "ISLAND", "MIDPHASE"):
        model.opt.disableflags |= int(getattr(mujoco.mjtDisableBit, f"mjDSBL_{flag}"))
    # Contacts with the floor only.
    model.geom_conaffinity[1:] = model.body_conaffinity[1:] = 0

    data = mujoco.MjData(model)
    pose = model.numeric("init_qpos").data if robot == "ant" else model.qpos0
    start = np.concatenate([[0], pose, np.zeros(model.nv)])
    controls = generator.uniform(-1, 1, (episodes, steps, model.nu)).repeat(substeps, axis=1)
    # A rollout that goes unstable stops early, which would flatter the peer.
    states, _ = rollout.rollout(model, data, start, controls)
    assert np.allclose(states[:, -1, 0], steps * 0.0165), "unstable"

    def work():
        rollout.rollout(model, data, start, controls)

    return steps_per_second(episodes * steps, work, "mujoco")


def evosax_cart_pole(hidden):
    """Open-ES with 40 candidates on a tanh network. The steps masked out after a fall count too."""
    import gymnax
    import jax
    import jax.numpy as jnp
    import optax
    from evosax.algorithms import Open_ES

    inputs, size, horizon, generations = 4, 40, 500, 20
    task, rules = gymnax.make("CartPole-v1")
    ends = np.cumsum([inputs * hidden, hidden, hidden, 1])
    key, center = jax.random.key(0), jnp.zeros(int(ends[-1]))
    es = Open_ES(size, center, optimizer=optax.adam(0.01), std_schedule=optax.constant_schedule(0.02))

    def episode(genome, start):
        first, first_biases, second, second_biases = jnp.split(genome, ends[:-1])
        first, second = first.reshape(inputs, hidden), second.reshape(hidden, 1)

        def step(carried, _):
            observation, world, alive, total = carried
            output = jnp.tanh(observation @ first + first_biases) @ second + second_biases
            action = (output[0] > 0).astype(int)
            # Unlike `step`, this does not pay for a reset in every call.
            observation, world, reward, done = task.step_env(jax.random.key(0), world, action, rules)[:4]
            return (observation, world, alive * (1.0 - done), total + jnp.where(alive > 0, reward, 0)), None

        return jax.lax.scan(step, (*start, 1.0, 0.0), length=horizon)[0][3]

    def generation(state, key):
        ask_key, reset_key, tell_key = jax.random.split(key, 3)
        population, state = es.ask(ask_key, state, es.default_params)
        returns = jax.vmap(episode, (0, None))(population, task.reset(reset_key, rules))
        return es.tell(tell_key, population, -returns, state, es.default_params)[0], returns.mean()

    state, keys = es.init(key, center, es.default_params), jax.random.split(key, generations)
    run = jax.jit(lambda state: jax.lax.scan(generation, state, keys)).lower(state).compile()

    def work():
        assert np.isfinite(run(state)[1]).all()

    return steps_per_second(generations * size * horizon, work, "evosax", "gymnax", "jax")


def numpy_es(dimension, size):
    """Fresh mirrored f32 samples, centered ranks and Adam, in arrays that are allocated once."""
    fast, pairs, clock = np.random.Generator(np.random.SFC64(0)), size // 2, count(1)
    center, momentum, variance = np.zeros((3, dimension), "f4")
    noise, population = np.empty((pairs, dimension), "f4"), np.empty((size, dimension), "f4")

    def generation():
        nonlocal center, momentum, variance
        fast.standard_normal(dtype="f4", out=noise)
        np.multiply(noise, 0.02, out=population[:pairs])
        np.subtract(center, population[:pairs], out=population[pairs:])
        population[:pairs] += center
        ranks = (population[:, 0].argsort().argsort() / (size - 1) - 0.5).astype("f4")
        gradient, time = (ranks[:pairs] - ranks[pairs:]) @ noise / size, next(clock)
        momentum, variance = 0.9 * momentum + 0.1 * gradient, 0.999 * variance + 0.001 * gradient * gradient
        center -= 0.01 * (1 - 0.999**time) ** 0.5 / (1 - 0.9**time) * momentum / (np.sqrt(variance) + 1e-8)

    return milliseconds(repeat(generation)[0], "numpy")


def zdt1(x):
    g = 1 + 9 * x[:, 1:].mean(axis=1)
    return np.stack([x[:, 0], g - np.sqrt(x[:, 0] * g)], axis=1)


def dtlz2(x):
    a, b = x[:, :2].T * np.pi / 2
    radius = 1 + ((x[:, 2:] - 0.5) ** 2).sum(axis=1)
    return np.stack([radius * np.cos(a) * np.cos(b), radius * np.cos(a) * np.sin(b), radius * np.sin(a)], axis=1)


def fcmaes_nsga2(problem, size, generations):
    """MODE with its NSGA-II update: medians over as many seeds as there is time for."""
    import fcmaes_rust
    import moocore

    costs, genes, objectives = {"zdt1": (zdt1, 30, 2), "dtlz2": (dtlz2, 12, 3)}[problem]
    seeds = count(1)

    def run():
        bounds, integers = (np.zeros(genes), np.ones(genes)), np.zeros(genes, bool)
        mode = fcmaes_rust.MODE(genes, objectives, 0, *bounds, integers, size, nsga_update=True, seed=next(seeds))
        for _ in range(generations):
            mode.tell(costs(mode.ask()))
        return costs(mode.population())

    seconds, fronts = repeat(run)
    volume = statistics.median(moocore.hypervolume(front, ref=[1.1] * objectives) for front in fronts)
    return milliseconds(seconds, "fcmaes-rust", hypervolume=volume)


def moocore_sort(size, objectives):
    from moocore import pareto_rank

    points = generator.random((size, objectives))
    return milliseconds(repeat(lambda: len(pareto_rank(points)))[0], "moocore")


def mean_time(generation, generations):
    """A mean, so that lazy decompositions are paid for."""
    start = process_time()
    for _ in range(generations):
        generation()
    return (process_time() - start) / generations


def pycma(dimension, generations):
    """The sphere function, with the default population."""
    import cma

    es = cma.CMAEvolutionStrategy(np.ones(dimension), 0.5, dict(verbose=-9, seed=1, CMA_diagonal=False))

    def generation():
        samples = es.ask()
        es.tell(samples, np.square(samples).sum(axis=1).tolist())

    return milliseconds(mean_time(generation, generations), "cma")


def fcmaes_cma(dimension, generations):
    """The same problem and population."""
    import fcmaes_rust

    size = 4 + int(3 * np.log(dimension))
    es = fcmaes_rust.ACMA(np.ones(dimension), [], [], [0.5], popsize=size, seed=1, normalize=False)
    seconds = mean_time(lambda: es.tell(np.square(es.ask()).sum(axis=1)), generations)
    return milliseconds(seconds, "fcmaes-rust")


CASES = (mujoco_rollout, evosax_cart_pole, numpy_es, fcmaes_nsga2, moocore_sort, pycma, fcmaes_cma)

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    cases = {case.__name__: case for case in CASES}
    if len(sys.argv) < 2 or sys.argv[1] not in cases:
        sys.exit(f"{__doc__}\nThe cases: {', '.join(cases)}")
    arguments = [int(word) if word.isdigit() else word for word in sys.argv[2:]]
    print(json.dumps(cases[sys.argv[1]](*arguments)))
