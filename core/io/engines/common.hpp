#pragma once

#include "core/asset/body.hpp"
#include "core/collider/shape.hpp"
#include "core/io/files.hpp"

// What the callers and the writers of exports share.

namespace hitlab {

struct Exported {
    /// The last is the one that was asked for. Those before it go with it.
    std::vector<OutputFile> files;
    /// What had to be converted, or what the engine will treat differently.
    std::vector<std::string> notes;
    /// The files that it was made from, none of which it may replace.
    std::vector<Path> inputs;
};

/// The files of assets/unity, embedded at build time.
std::string_view unity_asset(std::string_view name);

namespace exporters {

/// "box_3"
std::string part_name(const Shape& part, std::size_t index);

/// Where a primitive stands, with a capsule or a cylinder along `capsule_axis` (1 for Y, 2 for Z). The identity for the
/// rest.
Transform pose_of(const Shape& part, int capsule_axis = 1);

/// In radians, about the fixed X, then Y, then Z.
Vec3 roll_pitch_yaw(const Quat& rotation);

/// For an attribute in double quotes. What XML cannot hold becomes U+FFFD.
std::string xml_text(std::string_view text);
/// "1 2 3"
std::string spaced(const Vec3& v);

}  // namespace exporters
}  // namespace hitlab
