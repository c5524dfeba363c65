#!/usr/bin/env python3
"""Counts the f32 operations in a control step of a trained robot, its network included.

    python benches/operations.py target/release/examples/ant runs/ant-1/policy.json

It runs the policy in one lane under Valgrind's callgrind, so it counts only the constraint rows that
one robot needs. A fused multiply-add is one operation. The robot must not fall. Linux on x86-64 only.
"""
import re
import subprocess
import sys
import tempfile
from collections import Counter

STEPS_PER_ROUND = 2 * 500
ARITHMETIC = re.compile(r"v?(f\w+\d{3}|mul|div|sqrt|add|sub|min|max)([sp])s\s+(\S+)")


def arithmetic_of(program):
    """The kind and the number of operations of each arithmetic instruction, by address."""
    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", program], text=True)
    found = {}
    for address, instruction in re.findall(r"^\s*([0-9a-f]+):\s+(.*)", listing, re.MULTILINE):
        if match := ARITHMETIC.match(instruction):
            name, form, operands = match.groups()
            kind = "additions" if name in ("add", "sub", "min", "max") else "multiplications"
            found[int(address, 16)] = kind, 1 if form == "s" else 8 if "ymm" in operands else 4
    return found


def count(program, policy, episodes, arithmetic):
    with tempfile.NamedTemporaryFile("r") as profile:
        tool = ["valgrind", "--tool=callgrind", "--dump-instr=yes", "--dump-line=no", "--compress-pos=no", "--compress-strings=no"]
        flags = ["--policy", policy, "--episodes", str(episodes), "--simd", "scalar", "--threads", "1"]
        subprocess.run([*tool, f"--callgrind-out-file={profile.name}", program, *flags], check=True, capture_output=True)
        totals, ours, is_call = Counter(), False, False
        for line in profile:
            if line.startswith("ob="):
                ours = line.strip().endswith(program.split("/")[-1])
            elif line.startswith("0x") and ours and not is_call:
                address, times = line.split()
                if operation := arithmetic.get(int(address, 16)):
                    totals[operation[0]] += operation[1] * int(times)
            is_call = line.startswith("calls=")
        return totals


program, policy = sys.argv[1:]
arithmetic = arithmetic_of(program)
# The difference of two lengths leaves the set-up out.
extra = count(program, policy, 2, arithmetic) - count(program, policy, 1, arithmetic)
print({kind: round(total / STEPS_PER_ROUND) for kind, total in extra.items()})
