#pragma once

#include <cstddef>
#include <cstdint>

/// Input beyond these sizes is refused. docs/formats.md lists them for users.
namespace hitlab::limits {

inline constexpr std::uint64_t file_bytes = 2ULL << 30;
inline constexpr std::size_t triangles = 50'000'000;
inline constexpr std::size_t polygon_corners = 100'000;
inline constexpr std::size_t objects = 2'000'000;
/// Nodes in one model file, counting each instance.
inline constexpr std::size_t nodes = 1'000'000;
/// The nesting depth of the nodes in a model file.
inline constexpr int node_depth = 1024;
/// Model files in a folder of clips.
inline constexpr std::size_t clip_files = 5'000;
/// Bodies in one simulation.
inline constexpr std::size_t bodies = 50'000;
inline constexpr int hierarchy_depth = 256;
inline constexpr int collider_parts = 10'000;
inline constexpr int image_side = 16'384;
/// The largest absolute depth, sorting order or queue number.
inline constexpr int draw_order = 1'000'000;
/// Particles in one layer of an effect.
inline constexpr int particles = 10'000;
/// The largest coordinate, length or scale. Its square still fits a float.
inline constexpr double coordinate = 1e15;

}  // namespace hitlab::limits
