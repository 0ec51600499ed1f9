#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>

#include "core/asset/body.hpp"
#include "core/base/progress.hpp"
#include "core/collider/collider.hpp"
#include "core/fit/kind.hpp"
#include "core/mesh/adjacency.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

class Rig;
struct ClipTime;

enum class UpAxis : std::uint8_t { x, y, z };

/// How a model file is read: the unit and up axis that the user gives it on top of what it declares, and what it plays.
struct ImportOptions {
    double scale = 1;  ///< Metres per unit of the file.
    UpAxis up = UpAxis::y;
    /// Other files, or folders of them, whose clips it plays too. They are bound by the names of its bones.
    std::vector<std::filesystem::path> clips;
    /// When it is split: whether each animated figure in it stays one object, which can play its clips.
    bool keeps_figures = false;
    /// Whether one of `clips` that is missing gives a warning, and no error. A stored scene then keeps its character.
    bool may_lack_clips = false;

    /// Whether both give a model the same coordinates.
    [[nodiscard]] bool has_frame_of(const ImportOptions& other) const { return scale == other.scale && up == other.up; }
    [[nodiscard]] Conversion conversion() const;
    auto operator<=>(const ImportOptions&) const = default;
};

/// The origin of an asset. A built-in shape has no path.
struct AssetSource {
    std::string name;
    std::filesystem::path path;
    ImportOptions options;
    std::filesystem::file_time_type modified;
    /// Whether the file could not be read. A cube stands in for the model, and it has no colliders of its own.
    bool is_missing = false;
    /// For one mesh of a split file, this is the key of the first node that uses it. See FileNode.
    std::string node;
    /// The files that a Godot scene was read from, and null for any other file. `modified` covers them too.
    std::shared_ptr<const std::vector<std::filesystem::path>> dependencies;

    /// Returns what `modified` would be if the file and its clips were read now.
    [[nodiscard]] std::filesystem::file_time_type modified_on_disk() const;
    /// Whether both come from one file, read with the same options.
    [[nodiscard]] bool is_same_file(const AssetSource& other) const {
        return this == &other || (path.native() == other.path.native() && options == other.options);
    }
};

/// A value that is built on first use, once, from any thread.
template <class T>
class Lazy {
public:
    const T& get(const auto& make) const {
        // Checking a flag first is several times cheaper than call_once, and some values are read per object and frame.
        if (!is_built_.load(std::memory_order_acquire)) {
            std::call_once(once_, [&] { value_.emplace(make()); });
            is_built_.store(true, std::memory_order_release);
        }
        return *value_;  // NOLINT(bugprone-unchecked-optional-access)
    }

private:
    mutable std::atomic<bool> is_built_ = false;
    mutable std::once_flag once_;
    mutable std::optional<T> value_;
};

/// A slot in which a higher layer caches one value that it derives from the slot's owner. It is freed with the owner.
class UserData {
public:
    /// Returns the value, which the first call constructs from `arguments`. All calls must name the same type.
    template <class T>
    const T& get(const auto&... arguments) const {
        return *static_cast<const T*>(value_.get([&] { return std::make_shared<T>(arguments...); }).get());
    }

private:
    Lazy<std::shared_ptr<const void>> value_;
};

/// Returns the smallest sphere that is centred on a mesh's bounding box and contains its triangles.
Sphere centered_sphere(const Mesh& mesh);

/// What a model's file says of its collision, for the model as one object. It is all empty for most files.
struct OwnColliders {
    /// All that is solid when the file is split: `parts`, and then one part of `mesh_nodes`. It is null if that is just
    /// the drawn mesh. Triggers are left out, unless the file has nothing else.
    ColliderPtr collider;
    /// The colliders that the file spells out, without any drawn mesh, or null.
    ColliderPtr parts;
    /// The nodes that are in `collider` by their drawn meshes, in ascending order.
    std::vector<int> mesh_nodes;
    /// These two are set if the whole file has one body, or one layer.
    BodyDef body;
    int layer = 0;
    /// Whether an engine would get more from the file than the drawn mesh: colliders, bodies or undrawn meshes.
    bool has_helpers = false;
};

/// A model that objects share, with the data derived from it. That data is built on first use, once, from any thread.
class Asset {
public:
    /// A `rig` must belong to the tree that `model` was baked from.
    Asset(AssetSource source, Model model, std::shared_ptr<const Rig> rig = nullptr);
    Asset(AssetSource source, Model model, std::shared_ptr<const Rig> rig, OwnColliders own);

    [[nodiscard]] const AssetSource& source() const { return source_; }
    [[nodiscard]] const std::string& name() const { return source_.name; }
    [[nodiscard]] const Model& model() const { return content_->model; }
    [[nodiscard]] const OwnColliders& own() const { return content_->own; }
    [[nodiscard]] const Aabb& bounds() const { return bounds_; }
    [[nodiscard]] bool is_built_in() const { return source_.path.empty(); }

    /// Returns the kind for a model without colliders of its own: box, sphere or capsule for the built-in shapes that
    /// have one in Unity, and mesh otherwise.
    [[nodiscard]] ColliderKind default_kind() const;
    /// Returns the collider of a kind, or null for ColliderKind::none.
    Result<ColliderPtr> collider(ColliderKind kind, Progress* progress = nullptr) const;
    /// Returns the visible triangles as a mesh collider.
    [[nodiscard]] const ColliderPtr& surface() const;
    /// Returns them without their transparent texels. It is surface() itself if there are none, or nothing else.
    [[nodiscard]] const ColliderPtr& solid_surface() const;
    [[nodiscard]] const Sphere& bounding_sphere() const;
    [[nodiscard]] const MeshReport& report() const;
    [[nodiscard]] const UserData& user_data() const { return user_data_; }

    /// Returns null unless the file has a skin or clips. The functions above describe the rest pose.
    [[nodiscard]] const std::shared_ptr<const Rig>& rig() const { return rig_; }
    /// Returns the visible triangles in a pose, skinning them on each call. The asset must have a rig.
    [[nodiscard]] ColliderPtr surface_at(const ClipTime& at) const;
    /// Returns them for any transforms of the rig's anchors.
    [[nodiscard]] ColliderPtr surface_at(std::span<const Affine> anchor_places, const ClipTime& morphs) const;
    /// Returns the last part of its own collider in a pose. The asset must have a rig, and own().mesh_nodes.
    [[nodiscard]] MeshShape own_mesh_at(const ClipTime& at) const;

private:
    struct Content {
        Model model;
        OwnColliders own;
    };

    AssetSource source_;
    std::shared_ptr<const Content> content_;
    std::shared_ptr<const Rig> rig_;
    Aabb bounds_;
    Lazy<ColliderPtr> surface_, solid_surface_;
    Lazy<MeshShape> skin_pattern_;
    Lazy<Sphere> bounding_sphere_;
    Lazy<MeshReport> report_;
    UserData user_data_;
    mutable std::mutex mutex_;
    mutable std::map<ColliderKind, ColliderPtr> colliders_;
};

using AssetPtr = std::shared_ptr<const Asset>;

class SplitModel;
using SplitModelPtr = std::shared_ptr<const SplitModel>;

inline constexpr std::array<std::string_view, 6> built_in_names{"cube",     "sphere", "capsule",
                                                                "cylinder", "plane",  "quad"};

/// Returns a placeholder for a file that could not be read, which keeps its path and its options.
AssetPtr missing_asset(const std::filesystem::path& path, const ImportOptions& options);

/// Returns a primitive of the size that Unity gives it, or null if `name` is not in built_in_names.
AssetPtr built_in_asset(std::string_view name);

}  // namespace hitlab
