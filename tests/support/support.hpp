#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "core/base/random.hpp"
#include "core/io/csv.hpp"
#include "core/io/image_file.hpp"
#include "core/mesh/shapes.hpp"
#include "core/query/query.hpp"

namespace hitlab::test {

inline const Path source_folder = HITLAB_SOURCE_DIR;

/// The folder of real models and reference figures; empty if there is none.
inline Path data_folder() {
    const char* folder = std::getenv("HITLAB_DATA");
    return folder ? folder : "";
}

#define SKIP_WITHOUT_DATA() \
    if (::hitlab::test::data_folder().empty()) GTEST_SKIP() << "HITLAB_DATA is not set"

inline constexpr bool on_windows = Path::preferred_separator != '/';

inline ::testing::AssertionResult close(const Vec3& actual, const Vec3& expected, double tolerance = 1e-9) {
    if (distance(actual, expected) <= tolerance) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << csv_vector(actual) << " is not " << csv_vector(expected);
}

/// The value, or an exception that fails the test with the error.
template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

template <class T>
T must(std::optional<T> value) {
    if (!value) throw std::runtime_error("expected a value");
    return *std::move(value);
}

template <class T>
::testing::AssertionResult fails_with(const Result<T>& result, std::string_view words) {
    if (result) return ::testing::AssertionFailure() << "it succeeded";
    if (result.error().message.find(words) != std::string::npos) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "the error is: " << result.error().message;
}

inline Result<> write_png(const Path& path, const Image& image) {
    return write_file(path, png_bytes(image));
}

/// Its name has a space and Chinese in it, as a user's may.
class ScratchFolder {
public:
    ScratchFolder() { create_directories(path); }
    ~ScratchFolder() { remove_all(path); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    Path write(const Path& name, std::string text) const {
        create_directories((path / name).parent_path());
        must(write_file(path / name, std::move(text)));
        return path / name;
    }

    const Path path = std::filesystem::temp_directory_path() / fmt::format("hitlab 测试 {:x}", std::random_device()());
};

/// The square y = 0, 0 <= x, z <= 4, facing up, cut along x = z.
inline Mesh floor_mesh() {
    return grid_mesh({0, 0, 0}, {0, 0, 4}, {4, 0, 0});
}
inline constexpr Box unit_cube{Vec3(0), Vec3(0.5)};

inline World world_of(const Shape& shape, const Affine& transform = {}) {
    return World(std::vector<Instance>{{make_collider({shape}), transform}});
}

/// The same case in other places: as it is, turned, tiny, huge, and 1,000 km out.
inline std::vector<Transform> placements() {
    Random random(7);
    return {{},
            {Vec3(0), random.rotation()},
            {Vec3(0), random.rotation(), Vec3(1e-6)},
            {Vec3(3e5), random.rotation(), Vec3(1e6)},
            {{250000, 0, 250000}},
            {{-6e5, 3e5, 7e5}, random.rotation()}};
}

inline std::vector<std::string> each_part(const Collider& collider, std::string Part::*text) {
    std::vector<std::string> texts;
    for (const Part& part : collider.parts()) texts.push_back(part.*text);
    return texts;
}
inline std::vector<std::string> each_name(const Collider& collider) {
    return each_part(collider, &Part::name);
}
inline std::vector<std::string> each_bone(const Collider& collider) {
    return each_part(collider, &Part::bone);
}

}  // namespace hitlab::test
