"""Times the `robot` example beside MuJoCo's `rollout`, on the same models and substeps.

    pip install mujoco gymnasium
    cargo build --release --example robot
    python benches/mjcf_peer.py target/release/examples/robot hopper ant centipede-20 my_robot.xml

A model is a file, the name of one of Gymnasium's, or `centipede-N` for a robot with N joints.
Rates are control steps per CPU-second on one thread. Ours is that of a whole run, with its
networks, learning, test and report. MuJoCo's is open loop, under random controls drawn beforehand.
"""
import argparse
import json
import pathlib
import resource
import subprocess
import tempfile
import time

import gymnasium
import mujoco
import numpy as np
from mujoco import rollout

# Longer episodes would leave a robot lying on the floor, where its many contacts slow MuJoCo down.
EPISODE_STEPS = 25


def centipede(joints):
    """A chain of segments with two legs each, so with five joints a segment."""
    body, names = "", []
    for segment in reversed(range(joints // 5)):
        legs = ""
        for side in (1, -1):
            hip, knee = f"hip{segment}{side:+}", f"knee{segment}{side:+}"
            names += [hip, knee]
            legs += f"""<body><joint name="{hip}"/><geom fromto="0 0 0 0 {0.2 * side} 0"/>
                <body pos="0 {0.2 * side} 0"><joint name="{knee}" axis="1 0 0"/>
                <geom fromto="0 0 0 0 {0.1 * side} -0.2"/></body></body>"""
        names.append(f"spine{segment}")
        body = f"""<body pos="-0.3 0 0"><joint name="{names[-1]}" pos="0.15 0 0"/>
            <geom fromto="-0.1 0 0 0.1 0 0" size="0.05"/>{legs}{body}</body>"""
    motors = "".join(f'<motor joint="{name}" gear="5" ctrlrange="-1 1"/>' for name in names)
    return f"""<mujoco model="centipede"><option timestep="0.005"/>
        <default><geom type="capsule" size="0.02" conaffinity="0"/>
        <joint range="-40 40" stiffness="6" damping="0.2" armature="0.01"/></default>
        <worldbody><geom type="plane" size="9 9 1" conaffinity="1"/>
        <body pos="0 0 0.23"><freejoint/><geom type="sphere" size="0.05"/>{body}</body></worldbody>
        <actuator>{motors}</actuator></mujoco>"""


def find(name, folder):
    if name.endswith(".xml"):
        return pathlib.Path(name)
    if name.startswith("centipede-"):
        (folder / "model.xml").write_text(centipede(int(name.split("-")[1])))
        return folder / "model.xml"
    return pathlib.Path(gymnasium.__file__).parent / "envs/mujoco/assets" / f"{name}.xml"


def our_run(program, path, flags, folder):
    """The rate and the summary."""
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    command = [program, "--model", path, "--threads", "1", "--out", folder / "run", *flags]
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode:
        raise SystemExit(finished.stderr)
    summary = json.loads((folder / "run/summary.json").read_text())
    return summary["steps"] / (spent() - before), summary


def tune(model):
    """Cheap settings: Euler, one Newton iteration, and contacts with the floor only."""
    model.opt.integrator = mujoco.mjtIntegrator.mjINT_EULER
    model.opt.iterations, model.opt.ls_iterations = 1, 4
    for flag in ("SENSOR", "ISLAND", "MIDPHASE"):
        model.opt.disableflags |= int(getattr(mujoco.mjtDisableBit, "mjDSBL_" + flag))
    model.geom_conaffinity[model.geom_bodyid > 0] = model.body_conaffinity[1:] = 0
    return model


def mujoco_rate(model, substeps):
    data = mujoco.MjData(model)
    limited = model.jnt_qposadr[model.jnt_limited.astype(bool)]
    data.qpos[limited] = data.qpos[limited].clip(*model.jnt_range[model.jnt_limited.astype(bool)].T)
    start = np.concatenate([[0], data.qpos, data.qvel])
    controls = np.random.default_rng(0).uniform(-1, 1, (16, EPISODE_STEPS, model.nu))
    held = controls.repeat(substeps, axis=1)
    steps, before = 0, time.process_time()
    while time.process_time() - before < 1:
        rollout.rollout(model, data, start, held)
        steps += len(controls) * EPISODE_STEPS
    return steps / (time.process_time() - before)


# MuJoCo cuts an episode short when it goes unstable, which flatters its rate.
warnings = []
mujoco.set_mju_user_warning(warnings.append)

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("program")
parser.add_argument("models", nargs="+")
parser.epilog = "Other flags, written as --steps=1e6, go to the program."
arguments, flags = parser.parse_known_args()
print(f"MuJoCo {mujoco.__version__}\n")
print("| Model | Substeps | Ours | MuJoCo | MuJoCo, tuned | Ours / tuned | Scores |\n" + "|---" * 7 + "|")
for name in arguments.models:
    with tempfile.TemporaryDirectory() as folder:
        path = find(name, pathlib.Path(folder))
        ours, summary = our_run(arguments.program, path, flags, pathlib.Path(folder))
        substeps = summary["settings"]["task"]["substeps"]
        plain = mujoco_rate(mujoco.MjModel.from_xml_path(str(path)), substeps)
        tuned = mujoco_rate(tune(mujoco.MjModel.from_xml_path(str(path))), substeps)
    scores = ", ".join(f"{behavior} {score:.1f}" for behavior, score in summary["scores"].items())
    rates = " | ".join(f"{rate:,.0f}" for rate in (ours, plain, tuned))
    name += " (unstable in MuJoCo)" if warnings else ""
    warnings.clear()
    print(f"| {name} | {substeps} | {rates} | {ours / tuned:.0f}× | {scores} |", flush=True)
