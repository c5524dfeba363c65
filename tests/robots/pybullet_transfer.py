#!/usr/bin/env python3
"""Plays evolved champions in PyBullet itself, and prints their scores there beside ours.

    pip install pybullet==3.2.7 gym==0.23.1
    python tests/robots/pybullet_transfer.py runs/hopper/seed-100[0-7]
"""
import json
import sys
from pathlib import Path

import numpy as np
from pybullet_envs import gym_locomotion_envs

EPISODES = 10
STEP = 0.0165
CUES = [[0.0, 0.5], [0.5, 0.0]]


def network(policy):
    mean, std, clip = (np.array(policy[f"observation_{part}"]) for part in ("mean", "std", "clip"))
    (hidden, bias), (output, offset) = ((np.array(layer["weights"]), layer["biases"]) for layer in policy["layers"])
    return lambda x: output @ np.tanh(hidden @ np.clip((x - mean) / std, -clip, clip) + bias) + offset


def episode(world, task, behavior, act, noise):
    observation, robot, total = world.reset(), world.robot, 0.0
    # The floor joins the parts, whose mean is the body's position, only after the observation.
    robot.calc_state()
    for _ in range(500):
        before, height, distance = np.array(robot.body_xyz[:2]), observation[0], robot.walk_target_dist
        action = act(np.r_[observation, CUES[behavior]])
        action += noise.normal(0, 0.01, action.shape)
        observation, _, fallen, _ = world.step(action)
        if task == "hopper":
            progress = (distance - robot.walk_target_dist) / STEP
            total += [progress, 2 * abs(observation[0] - height) / STEP - 0.5 * abs(progress)][behavior]
        else:
            heading = robot.body_rpy[2] + [np.pi / 4, -np.pi / 4][behavior]
            total += (robot.body_xyz[:2] - before) @ [np.cos(heading), np.sin(heading)] / STEP
            total += 0.01 - 0.01 * np.mean(action**2) - 0.1 * robot.joints_at_limit
        if fallen:
            break
    return total


def main(folders):
    rows, noise = [], np.random.default_rng(0)
    for folder in map(Path, folders):
        summary, policy = (json.loads((folder / f"{name}.json").read_text()) for name in ("summary", "policy"))
        task, act = summary["task"], network(policy)
        world = getattr(gym_locomotion_envs, f"{task.title()}BulletEnv")()
        world.seed(summary["seed"])
        ours = [summary["scores"][name] for name in summary["score_names"]]
        theirs = [np.mean([episode(world, task, behavior, act, noise) for _ in range(EPISODES)]) for behavior in (0, 1)]
        world.close()
        rows.append([ours, theirs])
        print(folder, "ours", np.round(ours), "PyBullet", np.round(theirs))
    ours, theirs = np.mean(rows, axis=0)
    print("mean: ours", ours.round(), "PyBullet", theirs.round(), f"({theirs.mean() / ours.mean() - 1:+.1%})")


if __name__ == "__main__":
    main(sys.argv[1:])
