"""What the tests and the benchmark of robots do in MuJoCo 3."""
import os
from pathlib import Path

import mujoco  # type: ignore[import]
import numpy as np
from numpy.typing import NDArray

SHARED = Path(os.environ.get("HITLAB_DATA", "")).resolve()
ROBOTS = SHARED / "models/robots/example-robot-data/robots"
PANDA = ROBOTS / "panda_description/urdf/panda.urdf"
ALLEGRO = ROBOTS / "allegro_hand_description/urdf/allegro_right_hand.urdf"
UR5 = ROBOTS / "ur_description/urdf/ur5_robot.urdf"
GO2 = ROBOTS / "go2_description/urdf/go2.urdf"
SO101 = SHARED / "models/robots/so101/so101_new_calib.xml"


def on_a_floor(path: Path, cube: tuple[NDArray[np.float64], float] | None = None) -> tuple[mujoco.MjModel, mujoco.MjData]:
    """Loads a robot in its first keyframe, with a floor at z = 0, and perhaps a loose cube with this centre and half size."""
    spec = mujoco.MjSpec.from_file(str(path))
    spec.worldbody.add_geom(name="test floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1])
    if cube:
        body = spec.worldbody.add_body(name="cube", pos=cube[0])
        body.add_freejoint()
        body.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=[cube[1]] * 3, mass=0.02)
    model = spec.compile()
    data = mujoco.MjData(model)
    if model.nkey:
        mujoco.mj_resetDataKeyframe(model, data, 0)
    mujoco.mj_forward(model, data)
    return model, data


def run(model: mujoco.MjModel, data: mujoco.MjData, seconds: float) -> None:
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))


def touching_bodies(model: mujoco.MjModel, data: mujoco.MjData) -> set[frozenset[str]]:
    return {frozenset(model.body(model.geom_bodyid[geom]).name for geom in contact.geom) for contact in data.contact}
