<?xml version="1.0" encoding="latin1"?>
<robot name="r">
  <material name="red"><color rgba="1 0 0 1"/></material>
  <link name="a">
    <inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1"/></inertial>
    <visual><origin xyz="0 0 1" rpy="1 2 3"/><geometry><box size="1 2 3"/></geometry><material name="red"/></visual>
    <!-- c --><collision name="c"><geometry><cylinder radius="1" length="2"/></geometry><own/></collision>
  </link>
  <link name="b"/>
  <link name="c"><![CDATA[x]]></link>
  <joint name="j" type="revolute"><parent link="a"/><child link="b"/><axis xyz="0 0 1"/><limit lower="-1" upper="1"/></joint>
  <joint name="k" type="prismatic"><parent link="b"/><child link="c"/><limit upper="1"/><mimic joint="j" multiplier="2"/></joint>
</robot>
