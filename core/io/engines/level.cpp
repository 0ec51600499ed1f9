// A scene's transforms can scale, mirror and shear, but an engine's bodies should only rotate and translate. So each
// object's transform is split into a rigid pose and a remaining stretch, which its children inherit. The stretch
// becomes a scale of the model and of the collider where the engine handles that correctly, and is baked into a copy
// elsewhere.

#include <unordered_map>

#include "core/io/engines/conversion.hpp"
#include "core/io/engines/names.hpp"
#include "core/io/output_guard.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {
namespace {

/// This relative error is below the precision of the engines' floats.
constexpr double negligible_stretch = 1e-7;

/// Returns the diagonal of `stretch`, or nothing if it shears or rotates.
std::optional<Vec3> as_scale(const Mat3& stretch) {
    const Vec3 diagonal(stretch[0][0], stretch[1][1], stretch[2][2]);
    const Vec3 rest = column_lengths(stretch - scaling(diagonal));
    if (!all(lessThanEqual(rest, negligible_stretch * absolute(diagonal)))) return std::nullopt;
    return diagonal;
}

/// Whether every engine gives a part the same shape as hitlab does under a non-uniform scale along the collider's axes.
bool allows_nonuniform_scale(const Shape& part) {
    return match(
        part, [](const Box& box) { return as_scale(box.axes).has_value(); }, [](const Faceted auto&) { return true; },
        [](const Sphere&) { return false; }, [](const Capsule&) { return false; },
        [](const Cylinder&) { return false; });
}

/// Returns an object's body with the overrides applied. A moving body, and a material that is partly set, get hitlab's
/// defaults for the rest, so that they behave in the engine as they do here.
BodyDef body_of(const Object& object, const BodyDef& overrides) {
    BodyDef body = object.body.with(overrides);
    // Every engine takes a body without a type for static.
    if (!overrides.type && body.type == BodyType::fixed) body.type.reset();
    BodyDef defaults;
    if (body.type == BodyType::moving) defaults.mass = BodyDef::default_mass;
    if (body.type == BodyType::moving || object.body.material.is_set())
        defaults.material = {SurfaceMaterial::default_friction, SurfaceMaterial::default_restitution};
    return defaults.with(body);
}

class LevelBuilder {
public:
    LevelBuilder(const Scene& scene, const ExportFormat& format, const Conversion& frame, const ExportOptions& options)
        : scene_(scene), format_(format), frame_(frame), options_(options) {}

    /// Adds an object. If its parent is exported too, that must be added first.
    void add(ObjectId id) {
        assert(scene_.contains(id));
        const Object& object = scene_[id];
        ExportNode node{writers::plain_name(object.name.empty() ? "object" : object.name)};
        Affine above;
        if (const auto parent = node_indices_.find(object.parent); parent != node_indices_.end()) {
            node.parent = parent->second;
            above.linear = stretches_[parent->second];
        } else {
            above = scene_.world_transform(object.parent);
        }
        const Affine local = above * object.transform.affine();
        // The object's own rotation is kept exactly as it was typed, unless its ancestors add to it.
        Quat rotation = object.transform.rotation;
        if (!as_scale(transpose(mat3_cast(rotation)) * local.linear)) rotation = Transform::from(local).rotation;
        Mat3 stretch = transpose(mat3_cast(rotation)) * local.linear;
        if (const std::optional<Vec3> scale = as_scale(stretch)) stretch = scaling(snapped(*scale));
        node.pose = {frame_.affine()(local.offset),
                     Quat(rotation.w, frame_.axes * Vec3(rotation.x, rotation.y, rotation.z))};

        const Mat3 output_stretch = frame_.axes * stretch * transpose(frame_.axes);
        if (object.collider.shape && !object.collider.shape->parts().empty()) {
            add_collider(node, object, output_stretch);
            node.body = body_of(object, options_.body);
            node.layer = options_.layer || object.layer == 0 ? options_.layer : object.layer;
        }
        if (object.model && !object.model->source().is_missing && !object.model->model().mesh.triangles.empty())
            add_model(node, object.model, output_stretch);
        node.tint = object.color.value_or(white);
        node_indices_[id] = level_.nodes.size();
        stretches_.push_back(stretch);
        level_.nodes.push_back(std::move(node));
    }

    ExportScene finish() { return std::move(level_); }

private:
    /// The matrix that is baked into an instance. It is held as floats, so that rounding errors do not prevent sharing.
    using Baked = std::array<float, 9>;

    static Baked key_of(const Mat3& linear) {
        const double noise = negligible_stretch * max_component(column_lengths(linear));
        Baked key{};
        for (int i = 0; i < 9; ++i)
            key[i] = std::abs(linear[i / 3][i % 3]) < noise ? 0 : static_cast<float>(linear[i / 3][i % 3]);
        return key;
    }

    /// Removes rounding errors from a scale. Files hold floats, so a scale of 1 often arrives as 0.99999994.
    static Vec3 snapped(Vec3 scale) {
        constexpr double float_noise = 1e-6;
        const double size = std::abs(std::abs(scale.x) - 1) < float_noise ? 1 : std::abs(scale.x);
        for (int axis = 0; axis < 3; ++axis) {
            for (const double round : {size, 1.0}) {
                if (std::abs(std::abs(scale[axis]) - round) < float_noise * round)
                    scale[axis] = std::copysign(round, scale[axis]);
            }
        }
        return scale;
    }

    void add_model(ExportNode& node, const AssetPtr& asset, const Mat3& stretch) {
        const bool follows_collider = format_.shares_model_scale && node.collider;
        node.model_scale = follows_collider ? node.collider_scale : as_scale(stretch).value_or(Vec3(1));
        const Vec3& scale = node.model_scale;
        const Mat3 baked = Mat3(stretch[0] / scale, stretch[1] / scale, stretch[2] / scale) * frame_.affine().linear;
        const auto [found, is_new] = models_.try_emplace({asset.get(), key_of(baked)}, level_.models.size());
        node.model = found->second;
        if (!is_new) return;
        std::shared_ptr<const Model> model(asset, &asset->model());
        if (baked != Mat3(1)) {
            Model copy = *model;
            copy.transform({baked});
            model = std::make_shared<Model>(std::move(copy));
        }
        level_.models.push_back({writers::plain_name(asset->name().empty() ? node.name : asset->name()), model});
    }

    void add_collider(ExportNode& node, const Object& object, const Mat3& stretch) {
        const Collider& collider = *object.collider.shape;
        Mat3 baked = stretch;
        if (const std::optional<Vec3> scale = as_scale(stretch)) {
            const Vec3 size = absolute(*scale);
            const bool can_scale = format_.has_nonuniform_scale && frame_.axes == Mat3(1) &&
                                   std::ranges::all_of(collider.parts(), allows_nonuniform_scale);
            // No engine mirrors all of its shapes, so a mirror is always baked.
            if (size == Vec3(size.x) || can_scale) {
                node.collider_scale = size;
                baked = scaling(sign(*scale));
            }
        }
        const auto [found, is_new] = colliders_.try_emplace({&collider, key_of(baked)}, level_.colliders.size());
        node.collider = found->second;
        if (!is_new) return;
        const Affine change{baked * frame_.affine().linear};
        ExportCollider& copy = level_.colliders.emplace_back(ExportCollider{node.name});
        for (const Part& part : collider.parts())
            copy.parts.push_back(
                {axis_aligned(change == Affine{} ? part.shape : transformed(part.shape, change)), part.name});
    }

    /// Drops the half turn that mirroring gives an axis-aligned box. It changes nothing, but would prevent scaling.
    static Shape axis_aligned(const Shape& part) {
        return match(
            part,
            [&](const Box& box) -> Shape {
                return as_scale(box.axes) ? Box{box.center, box.half} : box;
            },
            [&](const auto&) { return part; });
    }

    const Scene& scene_;
    const ExportFormat& format_;
    Conversion frame_;
    const ExportOptions& options_;
    ExportScene level_{.is_level = true};
    std::unordered_map<ObjectId, std::size_t> node_indices_;
    /// Each node's stretch, in our axes.
    std::vector<Mat3> stretches_;
    std::map<std::pair<const Asset*, Baked>, std::size_t> models_;
    std::map<std::pair<const Collider*, Baked>, std::size_t> colliders_;
};

/// Returns, for example, "door and 2 more".
std::string first_and_count(const std::vector<std::string>& names) {
    assert(!names.empty());
    return names.size() == 1 ? names[0] : fmt::format("{} and {} more", names[0], names.size() - 1);
}

/// Returns the names of the bodies that are descendants of a moving body.
std::vector<std::string> carried_bodies(const ExportScene& level) {
    std::vector<bool> moves;
    std::vector<std::string> names;
    for (const ExportNode& node : level.nodes) {
        const bool is_carried = node.parent && moves[*node.parent];
        if (is_carried && node.collider) names.push_back(node.name);
        moves.push_back(is_carried || node.type() == BodyType::moving);
    }
    return names;
}

}  // namespace

Result<Exported> prepare_scene_export(const Scene& scene, std::span<const ObjectId> objects, const ExportFormat& format,
                                      const Path& path, const ExportOptions& options, Progress* progress) {
    if (!format.takes_scenes())
        return fail("{} takes one collider; a scene goes to {}", format.title,
                    writers::formats_with(&ExportFormat::has_hierarchy, &ExportFormat::engine, "or"));
    HITLAB_CHECK(writers::check_export_options(options));
    LevelBuilder builder(scene, format, writers::output_frame(format, options), options);
    std::vector<std::string> hidden, missing, characters;
    for (const ObjectId id : objects.empty() ? scene.all() : scene.subtrees(objects)) {
        const Object& object = scene[id];
        if (!scene.is_shown(id)) {
            hidden.push_back(object.name);
            continue;
        }
        if (object.model && object.model->source().is_missing) missing.push_back(object.name);
        if (!object.animation.clip.empty() || (object.collider.shape && object.collider.shape->has_bones()))
            characters.push_back(object.name);
        builder.add(id);
    }
    ExportScene level = builder.finish();
    if (level.nodes.empty())
        return fail("there is nothing to export: {}", hidden.empty() ? "no objects" : "every object is hidden");
    level.name = writers::output_name(path, options);
    level.path = path;
    const std::vector<std::string> carried = carried_bodies(level);

    HITLAB_TRY(exported, writers::convert_and_write(std::move(level), format, options, inputs_of(scene), progress));
    if (!hidden.empty()) exported.notes.push_back("hidden, and so left out: " + first_and_count(hidden));
    if (!missing.empty())
        exported.notes.push_back("without a model, as its file is missing: " + first_and_count(missing));
    if (!characters.empty())
        exported.notes.push_back(
            "written at rest and without bones, which only the export of its own hitboxes keeps: " +
            first_and_count(characters));
    if (!carried.empty())
        exported.notes.push_back("below a moving body, and so carried along by it in the engine: " +
                                 first_and_count(carried));
    return std::move(exported);
}

}  // namespace hitlab
