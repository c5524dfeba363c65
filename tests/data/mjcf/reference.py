"""Prints what MuJoCo computes for MJCF files, at random states in flight and within the limits.

    python reference.py 3 anchored.xml damped.xml floating.xml planar.xml > reference.json

The first argument is the number of states for each file.
"""
import json
import sys

import mujoco
import numpy as np


def random_state(model, rng):
    data = mujoco.MjData(model)
    for joint, start in enumerate(model.jnt_qposadr):
        if model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_FREE:
            quaternion = rng.normal(size=4)
            data.qpos[start:start + 3] += rng.uniform(-1, 1, 3)
            data.qpos[start + 3:start + 7] = quaternion / np.linalg.norm(quaternion)
        elif model.jnt_limited[joint]:
            data.qpos[start] = rng.uniform(*model.jnt_range[joint])
        else:
            data.qpos[start] += rng.uniform(-1, 1)
    data.qvel = rng.uniform(-3, 3, model.nv)
    data.ctrl = rng.uniform(-1.5, 1.5, model.nu)
    mujoco.mj_forward(model, data)
    columns = np.zeros((model.nv, model.nv))
    for column, unit in zip(columns, np.eye(model.nv)):
        mujoco.mj_mulM(model, data, column, unit)
    state = dict(positions=data.qpos, velocities=data.qvel, controls=data.ctrl,
                 mass_matrix=columns.ravel(), accelerations=data.qacc)
    return {key: values.tolist() for key, values in state.items()}


def describe(file, states):
    model = mujoco.MjModel.from_xml_path(file)
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
    rng = np.random.default_rng(0)
    ranges = zip(model.jnt_limited, model.jnt_range.tolist())
    return dict(file=file, mujoco=mujoco.__version__, time_step=model.opt.timestep,
                masses=model.body_mass[1:].tolist(),
                ranges=[limits if limited else None for limited, limits in ranges],
                states=[random_state(model, rng) for _ in range(states)])


print(json.dumps([describe(file, int(sys.argv[1])) for file in sys.argv[2:]]))
