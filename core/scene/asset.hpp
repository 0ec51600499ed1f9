#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "core/base/progress.hpp"
#include "core/collider/collider.hpp"
#include "core/fit/kind.hpp"
#include "core/mesh/adjacency.hpp"
#include "core/view/draw/render_mesh.hpp"

namespace hitlab {

class Rig;
struct ClipTime;

enum class UpAxis : std::uint8_t { x, y, z };

/// What the user says about a model file's numbers, on top of what the file declares.
struct ImportOptions {
    double scale = 1;  ///< Metres in one of its units.
    UpAxis up = UpAxis::y;

    [[nodiscard]] Conversion conversion() const;
    auto operator<=>(const ImportOptions&) const = default;
};

/// Where an asset came from: a built-in shape has no path.
struct AssetSource {
    std::string name;
    std::filesystem::path path;
    ImportOptions options;
    std::filesystem::file_time_type modified;
    /// Its file could not be read. A cube stands in for it, and it has no colliders of its own.
    bool is_missing = false;
    /// If it is one mesh of its file, the key of the first node that shows it. See FileNode.
    std::string node;

    /// Read with the same options.
    [[nodiscard]] bool is_same_file(const AssetSource& other) const {
        return this == &other || (path.native() == other.path.native() && options == other.options);
    }
};

/// A model that objects share, with all that is derived from it. Each derived thing is built on first use, once, from
/// any thread.
class Asset {
public:
    /// A `rig` must be of the tree that `model` was baked from.
    Asset(AssetSource source, Model model, std::shared_ptr<const Rig> rig = nullptr);

    [[nodiscard]] const AssetSource& source() const { return source_; }
    [[nodiscard]] const std::string& name() const { return source_.name; }
    [[nodiscard]] const Model& model() const { return *model_; }
    [[nodiscard]] const Aabb& bounds() const { return bounds_; }
    [[nodiscard]] bool is_built_in() const { return source_.path.empty(); }

    /// Box, sphere or capsule for the built-ins that have one in Unity; otherwise mesh.
    [[nodiscard]] ColliderKind default_kind() const;
    /// Null for ColliderKind::none.
    Result<ColliderPtr> collider(ColliderKind kind, Progress* progress = nullptr) const;
    /// The visible triangles as a collider.
    [[nodiscard]] const ColliderPtr& surface() const;
    [[nodiscard]] const DetailLevels& looks() const;
    [[nodiscard]] const MeshReport& report() const;

    /// Null unless its file has a skin or clips. All of the above is of the model at rest.
    [[nodiscard]] const std::shared_ptr<const Rig>& rig() const { return rig_; }
    /// The visible triangles in a pose. Each call skins them anew. It must have a rig.
    [[nodiscard]] ColliderPtr surface_at(const ClipTime& at) const;
    /// For the GPU to skin. It must have a rig.
    [[nodiscard]] const DetailLevels& skinned_looks() const;

    /// Builds what a window needs, so that it does not have to while it draws.
    void prepare_for_display() const;

private:
    template <class T>
    struct Lazy {
        std::once_flag once;
        std::optional<T> value;

        const T& get(const auto& make) {
            std::call_once(once, [&] { value.emplace(make()); });
            return value.value();
        }
    };

    AssetSource source_;
    std::shared_ptr<const Model> model_;
    std::shared_ptr<const Rig> rig_;
    Aabb bounds_;
    mutable Lazy<ColliderPtr> surface_;
    mutable Lazy<MeshShape> skin_pattern_;
    mutable Lazy<DetailLevels> looks_, skinned_looks_;
    mutable Lazy<MeshReport> report_;
    mutable std::mutex mutex_;
    mutable std::map<ColliderKind, ColliderPtr> colliders_;
};

using AssetPtr = std::shared_ptr<const Asset>;

class SplitModel;
using SplitModelPtr = std::shared_ptr<const SplitModel>;

inline constexpr std::array<std::string_view, 6> built_in_names{"cube",     "sphere", "capsule",
                                                                "cylinder", "plane",  "quad"};

/// A placeholder for a file that could not be read, which keeps its path and its options.
AssetPtr missing_asset(const std::filesystem::path& path, const ImportOptions& options);

/// A shape of Unity's size, or null if `name` is none of built_in_names.
AssetPtr built_in_asset(std::string_view name);

}  // namespace hitlab
