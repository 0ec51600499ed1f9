#include "core/scene/asset.hpp"

#include "core/asset/rig.hpp"
#include "core/base/platform.hpp"
#include "core/base/text.hpp"
#include "core/fit/fit.hpp"
#include "core/mesh/shapes.hpp"
#include "core/mesh/solid_surface.hpp"

namespace hitlab {
namespace {

constexpr Capsule unity_capsule{{0, -0.5, 0}, {0, 0.5, 0}, 0.5};

/// Returns the collider that Unity gives a built-in shape, unless that is its mesh.
std::optional<std::pair<ColliderKind, Shape>> unity_collider(const Asset& asset) {
    if (!asset.is_built_in()) return std::nullopt;
    if (asset.name() == "cube") return {{ColliderKind::box, Box{Vec3(0), Vec3(0.5)}}};
    if (asset.name() == "sphere") return {{ColliderKind::sphere, Sphere{Vec3(0), 0.5}}};
    if (asset.name() == "capsule" || asset.name() == "cylinder") return {{ColliderKind::capsule, unity_capsule}};
    return std::nullopt;
}

Result<ColliderPtr> build_collider(const Asset& asset, ColliderKind kind, Progress* progress) {
    if (const auto own = unity_collider(asset); own && own->first == kind) return make_collider({own->second});
    HITLAB_TRY(parts, fit(asset.surface(), {kind}, {progress}));
    // The partial result of a cancelled search must not be cached.
    if (progress && progress->cancelled()) return fail("cancelled");
    return make_collider(std::move(parts));
}

}  // namespace

Sphere centered_sphere(const Mesh& mesh) {
    if (mesh.triangles.empty()) return {};
    const Vec3 center = mesh.bounds().center();
    double radius_squared = 0;
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : triangle)
            radius_squared = std::max(radius_squared, length_squared(mesh.vertices[vertex] - center));
    }
    return {center, std::sqrt(radius_squared)};
}

FileTime AssetSource::modified_on_disk() const {
    FileTime latest = modified_time(path);
    if (latest == FileTime::min()) return latest;
    for (const std::filesystem::path& file : options.clips) latest = std::max(latest, modified_time(file));
    if (!dependencies) return latest;
    for (const std::filesystem::path& file : *dependencies) latest = std::max(latest, modified_time(file));
    return latest;
}

Conversion ImportOptions::conversion() const {
    if (up == UpAxis::z) return {scale, Mat3(Vec3(1, 0, 0), Vec3(0, 0, -1), Vec3(0, 1, 0))};
    if (up == UpAxis::x) return {scale, Mat3(Vec3(0, 1, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1))};
    return {scale};
}

Asset::Asset(AssetSource source, Model model, RigPtr rig)
    : Asset(std::move(source), std::move(model), std::move(rig), {}) {}

Asset::Asset(AssetSource source, Model model, RigPtr rig, OwnColliders own)
    : source_(std::move(source)),
      content_(std::make_shared<Content>(Content{std::move(model), std::move(own)})),
      rig_(std::move(rig)),
      bounds_(content_->model.mesh.bounds()) {}

ColliderKind Asset::default_kind() const {
    const auto own = unity_collider(*this);
    return own ? own->first : ColliderKind::mesh;
}

Result<ColliderPtr> Asset::collider(ColliderKind kind, Progress* progress) const {
    if (kind == ColliderKind::none || source_.is_missing) return nullptr;
    if (kind == ColliderKind::mesh) return surface();
    {
        const std::scoped_lock lock(mutex_);
        if (const auto found = colliders_.find(kind); found != colliders_.end()) return found->second;
    }
    const auto built = build_collider(*this, kind, progress);
    if (!built) return fail("no {} collider for {}: {}", name_of(kind), name(), built.error().message);
    const std::scoped_lock lock(mutex_);
    return colliders_.try_emplace(kind, *built).first->second;
}

const ColliderPtr& Asset::surface() const {
    return surface_.get(
        [&] { return make_collider({MeshShape(std::shared_ptr<const Mesh>(content_, &model().mesh))}); });
}

const ColliderPtr& Asset::solid_surface() const {
    return solid_surface_.get([&] {
        Mesh solid = has_cut_outs(model()) ? solid_surface_of(model(), {}, true) : Mesh();
        return solid.triangles.empty() ? surface() : make_collider({MeshShape(std::move(solid))});
    });
}

const Sphere& Asset::bounding_sphere() const {
    return bounding_sphere_.get([&] { return centered_sphere(model().mesh); });
}

const MeshReport& Asset::report() const {
    return report_.get([&] { return inspect(model().mesh); });
}

ColliderPtr Asset::surface_at(const ClipTime& at) const {
    assert(rig_);
    return at.clip < 0 ? surface() : surface_at(rig_->skin().pose(at), at);
}

ColliderPtr Asset::surface_at(std::span<const Affine> anchor_places, const ClipTime& morphs) const {
    assert(rig_);
    const MeshShape& pattern = skin_pattern_.get([&] { return rig_->pattern_of(rig_->triangles()); });
    return make_collider({rig_->surface(pattern, anchor_places, morphs)});
}

MeshShape Asset::own_mesh_at(const ClipTime& at) const {
    assert(rig_ && !own().mesh_nodes.empty());
    Mesh mesh{rig_->vertices(at), {}};
    const std::vector<Triangle> triangles = rig_->turned_triangles(rig_->skin().pose(at)).value_or(rig_->triangles());
    for (const Rig::Piece& piece : rig_->pieces()) {
        if (!std::ranges::binary_search(own().mesh_nodes, piece.node)) continue;
        const auto first = triangles.begin() + piece.first_triangle;
        mesh.triangles.insert(mesh.triangles.end(), first, first + piece.triangles);
    }
    return MeshShape(compacted(mesh));
}

AssetPtr missing_asset(const std::filesystem::path& path, const ImportOptions& options) {
    Model model = Model::of(box_mesh(Box{Vec3(0), Vec3(0.5)}));
    model.colors.assign(model.mesh.vertices.size(), rgb(0xff40e0));
    return std::make_shared<Asset>(AssetSource{path_text(path.stem()), path, options, modified_time(path), true},
                                   std::move(model));
}

AssetPtr built_in_asset(std::string_view name) {
    static const auto assets = [] {
        std::array meshes{box_mesh(Box{Vec3(0), Vec3(0.5)}),
                          sphere_mesh({Vec3(0), 0.5}),
                          capsule_mesh(unity_capsule),
                          cylinder_mesh(0.5, 2),
                          grid_mesh({-5, 0, 5}, {10, 0, 0}, {0, 0, -10}),
                          grid_mesh({-0.5, -0.5, 0}, {1, 0, 0}, {0, 1, 0})};
        std::array<AssetPtr, built_in_names.size()> made;
        for (std::size_t i = 0; i < made.size(); ++i)
            made[i] =
                std::make_shared<Asset>(AssetSource{std::string(built_in_names[i])}, Model::of(std::move(meshes[i])));
        return made;
    }();
    const auto* const found = std::ranges::find(built_in_names, name);
    return found == built_in_names.end() ? nullptr : assets[found - built_in_names.begin()];
}

}  // namespace hitlab
