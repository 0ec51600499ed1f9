<mujoco model="r"><compiler angle="radian" eulerseq="zYx"/>
<default><mesh scale="1 2 1"/><default class="a"><geom type="capsule" size="0.1 0.2" fromto="0 0 0 1 0 0"/><joint range="-1 1"/><default class="v"><geom contype="0" conaffinity="0" rgba="1 0 0 1"/></default></default></default>
<asset><mesh name="m" vertex="0 0 0 1 0 0 0 1 0 0 0 1" face="0 2 1 0 1 3 0 3 2 1 2 3" refquat="1 0 0 1"/><material name="c" rgba="0 1 0 1"/></asset>
<worldbody><body name="a" euler="1 2 3"><freejoint/><inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/><geom class="v"/><geom name="g" type="mesh" mesh="m" material="c"/>
<frame zaxis="1 1 0" childclass="a"><body name="b" xyaxes="0 1 0 1 0 0"><joint name="j" ref="0.1"/><joint name="k" type="slide"/><geom/><geom type="sphere" priority="1"/>
<body axisangle="1 0 0 1"><joint type="ball"/><geom class="main" type="ellipsoid" size="1 2 3"/></body></body></frame></body></worldbody>
<contact><pair geom1="g" geom2="g"/><exclude body1="a" body2="b"/></contact><equality><joint joint1="k" joint2="j" polycoef="0 2"/></equality>
<keyframe><key qpos="0 0 0 1 0 0 0 0.5 0.1 1 0 0 0"/></keyframe></mujoco>
