#!/usr/bin/env python3
"""Times this crate beside the libraries that you could use instead, and prints a Markdown table.

    pip install -r benches/requirements.txt
    python benches/peers.py [FILTER]

Each of our cases runs right after its peer, on one thread. All times are CPU times. A peer's
set-up and compilation are left out, while our training runs include theirs.
"""
import argparse
import json
import os
import platform
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

BENCHES = Path(__file__).resolve().parent


@dataclass
class Row:
    job: str
    bench: str
    case: str
    # Each is the arguments of `peer_cases.py`. The fastest one counts.
    peers: list


def rows():
    for robot in ("hopper", "ant"):
        mujoco = [("mujoco_rollout", robot)]
        name = robot.title()
        yield Row(f"{name}, one run", "training", f"run-{robot}", mujoco)
        yield Row(f"{name}, study of 8", "training", f"study-{robot}", mujoco)
        yield Row(f"{name}, study of 8, AVX2", "training", f"study-{robot}-avx2", mujoco)
    for hidden in (8, 50):
        peer = ("evosax_cart_pole", hidden)
        yield Row(f"Cart-pole, 4-{hidden}-1", "training", f"cart-pole-{hidden}", [peer])
    for dimension, size in ((1958, 40), (100_000, 256)):
        job, peer = f"ES ask and tell, {dimension:,} × {size}", ("numpy_es", dimension, size)
        yield Row(job, "optimizers", f"es-{dimension}x{size}", [peer])
    for problem in ("zdt1", "dtlz2"):
        for size, generations in ((100, 250), (1000, 100)):
            job = f"NSGA-II on {problem.upper()}, {size} × {generations} generations"
            peer = ("fcmaes_nsga2", problem, size, generations)
            yield Row(job, "pareto", f"nsga2-{problem}-{size}", [peer])
    for objectives in (2, 3, 5):
        for count in (1000, 10_000, 100_000):
            job, peer = f"Sort, {count:,} × {objectives}", ("moocore_sort", count, objectives)
            yield Row(job, "pareto", f"sort-{count}x{objectives}", [peer])
    for dimension, generations in ((100, 300), (1000, 60)):
        peers = [(peer, dimension, generations) for peer in ("pycma", "fcmaes_cma")]
        yield Row(f"CMA-ES, {dimension} dimensions", "optimizers", f"cma-{dimension}", peers)
    # No other library has this task, so MuJoCo's Hopper serves as a clock.
    for setup in ("diversity", "switching"):
        peer = ("mujoco_rollout", "hopper")
        yield Row(f"Collector, `{setup}`", "collector", f"collector-{setup}", [peer])


def output_of(*command):
    done = subprocess.run(command, cwd=BENCHES.parent, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    return done.stdout.strip()


def build(benches):
    """Builds the benchmarks, and gives each one's program."""
    targets = [f"--bench={bench}" for bench in benches]
    lines = output_of("cargo", "bench", "--no-run", "--message-format=json-render-diagnostics", *targets)
    built = [json.loads(line) for line in lines.splitlines()]
    return {one["target"]["name"]: one["executable"] for one in built if one.get("executable")}


def measure_peer(arguments):
    # Some peers print a banner first.
    lines = output_of(sys.executable, BENCHES / "peer_cases.py", *map(str, arguments))
    return json.loads(lines.splitlines()[-1])


def speed(result):
    return result["value"] if result["unit"] == "steps/cpu-s" else 1 / result["value"]


def digits(value):
    return f"{float(f'{value:.3g}'):,g}"


def figure(result):
    value, unit = result["value"], result["unit"]
    if unit == "steps/cpu-s":
        return f"{digits(value / 1e6)} M steps/s" if value >= 1e6 else f"{digits(value / 1e3)} k steps/s"
    quality = f" (hypervolume {result['hypervolume']:.3f})" if "hypervolume" in result else ""
    return f"{digits(value)} ms{quality}"


def processor():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    fields = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    name = fields.get("model name") or platform.processor() or platform.machine()
    if "cpu family" in fields:
        name += f" (family {fields['cpu family']}, model {fields['model']})"
    return name + (" with AVX-512" if "avx512f" in fields.get("flags", "") else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("filter", nargs="?", default="", help="only the cases whose names contain this")
    parser.add_argument("--short", action="store_true", help="shorten our runs, to see that all works")
    flags = parser.parse_args()
    chosen = [row for row in rows() if flags.filter in row.case]
    if not chosen:
        parser.error(f"no case matches; they are {', '.join(row.case for row in rows())}")
    programs = build({row.bench for row in chosen})

    print("| Job | Case | ethogram | Peer | Its result | Times as fast |\n|---|---|--:|---|--:|--:|")
    for row in chosen:
        peer = max(map(measure_peer, row.peers), key=speed)
        line = output_of(programs[row.bench], row.case, "--exact", *(["--short"] if flags.short else []))
        if not line:
            print(f"{row.case} does not run on this processor", file=sys.stderr)
            continue
        ours = json.loads(line)
        library = ", ".join(f"{package} {version(package)}" for package in peer["packages"])
        cells = [row.job, f"`{row.case}`", figure(ours), library, figure(peer), digits(speed(ours) / speed(peer))]
        print(f"| {' | '.join(cells)} |", flush=True)

    compiler = " ".join(output_of("rustc", "--version").split()[:2])
    options = f"RUSTFLAGS={os.environ['RUSTFLAGS']}" if os.environ.get("RUSTFLAGS") else "no RUSTFLAGS"
    print(f"\nOne thread of {processor()}; {compiler}, {options}; Python {platform.python_version()}.")


if __name__ == "__main__":
    main()
