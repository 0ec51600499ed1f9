#pragma once

#include <bit>

#include "core/collider/shape.hpp"
#include "core/io/files.hpp"

// Helpers that the writers of several formats share.

namespace hitlab {

/// Returns a file of assets/unity, which is embedded at build time.
std::string_view unity_asset(std::string_view name);

namespace writers {

/// Returns the pose of a primitive whose capsule or cylinder axis is `capsule_axis` (1 for Y, 2 for Z). Hulls and
/// meshes get the identity.
Transform pose_of(const Shape& part, int capsule_axis = 1);

/// Returns Euler angles in radians, about the fixed X, then Y, then Z.
Vec3 roll_pitch_yaw(const Quat& rotation);

/// Returns "1 2 3".
std::string spaced(const Vec3& v);

static_assert(std::endian::native == std::endian::little, "glTF, FBX and STL are copied from memory as it is");

template <class T>
std::string_view array_bytes(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
std::string value_bytes(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Returns the four bytes of an unsigned 32-bit integer.
inline std::string word_bytes(std::size_t value) {
    return value_bytes(static_cast<std::uint32_t>(value));
}

/// Returns the FNV-1a hash as eight hexadecimal digits. It is the same in every build.
std::string content_hash(std::string_view bytes);

std::string binary_stl(const Mesh& mesh);

/// Returns a folder's absolute path, without a trailing slash. An empty path is the working directory.
Path full_folder(const Path& folder);
/// Returns the nearest of `folder` and its ancestors that contains `entry`, or an empty path if none does.
Path nearest_containing(const Path& folder, const Path& entry);
/// Whether a file exists that hitlab did not export.
bool is_foreign_file(const Path& path);

}  // namespace writers
}  // namespace hitlab
