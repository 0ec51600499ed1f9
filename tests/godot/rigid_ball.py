"""Throws the same balls in hitlab and as RigidBody3Ds in Godot."""
import json
import math
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from godot import HITLAB, Project

SECONDS = 3


def random_throws(starts, count):
    """A third of them spin."""
    generator = random.Random(1)
    for index in range(count):
        heading, pitch, speed = generator.uniform(0, math.tau), generator.uniform(-0.3, 1), generator.uniform(5, 15)
        yield {"from": generator.choice(starts), "radius": generator.choice([0.05, 0.1]), "bounciness": generator.choice([0.2, 0.4, 0.6]), "friction": 0.6,
               "velocity": [speed * math.cos(pitch) * math.cos(heading), speed * math.sin(pitch), speed * math.cos(pitch) * math.sin(heading)],
               "spin": [generator.uniform(-9, 9) * (index % 3 == 0) for _ in range(3)]}


def options_of(throw):
    return [f"--{name}={','.join(map(repr, value)) if isinstance(value, list) else value}" for name, value in throw.items()]


def way_of(flight):
    return sum(map(math.dist, flight["points"], flight["points"][1:]))


@dataclass
class Errors:
    """hitlab's flights, and how far Godot's ball is from each: at its first contact, at its end, and there as a share of its way."""

    flights: list
    first_contacts: list
    ends: list
    shares: list


def compare_balls(project: Project, scene, throws, ticks=60):
    def flight(throw):
        return json.loads(subprocess.check_output([HITLAB, "throw", project.folder / scene, *options_of(throw), f"--fuse={SECONDS}"]))

    ours = [flight(throws[0]), *ThreadPoolExecutor(2).map(flight, throws[1:])]
    project.write("throws.json", json.dumps(throws))
    theirs = project.run_script("throw_balls.gd", f"res://{scene}", "res://throws.json", str(SECONDS * ticks))
    errors = Errors(ours, [], [], [])
    for flown, thrown in zip(ours, theirs, strict=True):
        if flown["contacts"] or thrown["first_contacts"]:
            errors.first_contacts.append(min((math.dist(contact["point"], point) for contact in flown["contacts"][:1] for point in thrown["first_contacts"]),
                                             default=math.inf))
        errors.ends.append(math.dist(flown["end"], thrown["path"][-1]))
        errors.shares.append(errors.ends[-1] / way_of(flown))
    return errors
