<?xml version="1.0"?>
<!-- hitlab's sample arm. Each link's collision geometry is one rough primitive, for hitlab to improve on. -->
<robot name="sample_arm">
  <link name="base">
    <inertial>
      <origin xyz="0 0 0.045"/>
      <mass value="4.0"/>
      <inertia ixx="0.012" ixy="0" ixz="0" iyy="0.012" iyz="0" izz="0.018"/>
    </inertial>
    <visual>
      <origin rpy="1.5707963267948966 0 0"/>
      <geometry><mesh filename="package://sample_arm/meshes/base.obj"/></geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0.05"/>
      <geometry><cylinder radius="0.12" length="0.1"/></geometry>
    </collision>
  </link>
  <link name="turret">
    <inertial>
      <origin xyz="0 0 0.05"/>
      <mass value="1.6"/>
      <inertia ixx="0.005" ixy="0" ixz="0" iyy="0.004" iyz="0" izz="0.004"/>
    </inertial>
    <visual>
      <origin rpy="1.5707963267948966 0 0"/>
      <geometry><mesh filename="package://sample_arm/meshes/turret.obj"/></geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0.078"/>
      <geometry><box size="0.152 0.152 0.152"/></geometry>
    </collision>
  </link>
  <link name="upper_arm">
    <inertial>
      <origin xyz="0 0 0.13"/>
      <mass value="2.1"/>
      <inertia ixx="0.024" ixy="0" ixz="0" iyy="0.024" iyz="0" izz="0.002"/>
    </inertial>
    <visual>
      <origin rpy="1.5707963267948966 0 0"/>
      <geometry><mesh filename="package://sample_arm/meshes/upper_arm.obj"/></geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0.155"/>
      <geometry><box size="0.084 0.082 0.394"/></geometry>
    </collision>
  </link>
  <link name="forearm">
    <inertial>
      <origin xyz="0 0 0.11"/>
      <mass value="1.1"/>
      <inertia ixx="0.007" ixy="0" ixz="0" iyy="0.007" iyz="0" izz="0.0005"/>
    </inertial>
    <visual>
      <origin rpy="1.5707963267948966 0 0"/>
      <geometry><mesh filename="package://sample_arm/meshes/forearm.obj"/></geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0.105"/>
      <geometry><box size="0.062 0.062 0.27"/></geometry>
    </collision>
  </link>
  <link name="wrist">
    <inertial>
      <origin xyz="0 0 0.03"/>
      <mass value="0.25"/>
      <inertia ixx="0.0002" ixy="0" ixz="0" iyy="0.00016" iyz="0" izz="0.00012"/>
    </inertial>
    <visual>
      <origin rpy="1.5707963267948966 0 0"/>
      <geometry><mesh filename="package://sample_arm/meshes/wrist.obj"/></geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0.04"/>
      <geometry><box size="0.064 0.064 0.08"/></geometry>
    </collision>
  </link>
  <link name="palm">
    <inertial>
      <origin xyz="0 0 0.048"/>
      <mass value="0.35"/>
      <inertia ixx="0.0005" ixy="0" ixz="0" iyy="0.00016" iyz="0" izz="0.0004"/>
    </inertial>
    <visual>
      <origin rpy="1.5707963267948966 0 0"/>
      <geometry><mesh filename="package://sample_arm/meshes/palm.obj"/></geometry>
    </visual>
    <collision>
      <origin xyz="0 0 0.026"/>
      <geometry><box size="0.044 0.12 0.088"/></geometry>
    </collision>
  </link>
  <link name="left_finger">
    <inertial>
      <origin xyz="0 0 0.035"/>
      <mass value="0.04"/>
      <inertia ixx="2e-05" ixy="0" ixz="0" iyy="2e-05" iyz="0" izz="3e-06"/>
    </inertial>
    <visual>
      <origin rpy="1.5707963267948966 0 0"/>
      <geometry><mesh filename="package://sample_arm/meshes/finger.obj"/></geometry>
    </visual>
    <collision>
      <origin xyz="0 0.0125 0.038"/>
      <geometry><box size="0.022 0.023 0.074"/></geometry>
    </collision>
  </link>
  <!-- The left finger's mesh, mirrored. -->
  <link name="right_finger">
    <inertial>
      <origin xyz="0 0 0.035"/>
      <mass value="0.04"/>
      <inertia ixx="2e-05" ixy="0" ixz="0" iyy="2e-05" iyz="0" izz="3e-06"/>
    </inertial>
    <visual>
      <origin rpy="1.5707963267948966 0 0"/>
      <geometry><mesh filename="package://sample_arm/meshes/finger.obj" scale="1 1 -1"/></geometry>
    </visual>
    <collision>
      <origin xyz="0 -0.0125 0.038"/>
      <geometry><box size="0.022 0.023 0.074"/></geometry>
    </collision>
  </link>
  <!-- Only a frame, between the fingertips. -->
  <link name="tool"/>

  <joint name="waist" type="continuous">
    <parent link="base"/>
    <child link="turret"/>
    <origin xyz="0 0 0.1"/>
    <axis xyz="0 0 1"/>
    <limit effort="60" velocity="2"/>
    <dynamics damping="0.5"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.11"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1" upper="1.7" effort="60" velocity="2"/>
    <dynamics damping="0.5"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.32" rpy="0 1.5707963267948966 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="1.1" effort="30" velocity="2"/>
    <dynamics damping="0.5"/>
  </joint>
  <joint name="roll" type="revolute">
    <parent link="forearm"/>
    <child link="wrist"/>
    <origin xyz="0 0 0.24"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="10" velocity="2"/>
    <dynamics damping="0.5"/>
  </joint>
  <joint name="pitch" type="revolute">
    <parent link="wrist"/>
    <child link="palm"/>
    <origin xyz="0 0 0.06" rpy="0 1.5707963267948966 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-3.2" upper="0.1" effort="10" velocity="2"/>
    <dynamics damping="0.5"/>
  </joint>
  <joint name="grip" type="prismatic">
    <parent link="palm"/>
    <child link="left_finger"/>
    <origin xyz="0 0 0.07"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.035" effort="40" velocity="0.2"/>
    <dynamics damping="0.5"/>
  </joint>
  <joint name="grip_right" type="prismatic">
    <parent link="palm"/>
    <child link="right_finger"/>
    <origin xyz="0 0 0.07"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.035" effort="40" velocity="0.2"/>
    <dynamics damping="0.5"/>
    <mimic joint="grip"/>
  </joint>
  <joint name="tool_mount" type="fixed">
    <parent link="palm"/>
    <child link="tool"/>
    <origin xyz="0 0 0.13"/>
  </joint>
</robot>
