#include "core/convert/export_engine.hpp"

#include "core/base/text.hpp"
#include "core/convert/exporters.hpp"
#include "core/fit/fit.hpp"
#include "core/fit/handwork.hpp"
#include "core/io/output_guard.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab {
namespace {

std::vector<Shape> shapes_in(const ExportCollider& collider) {
    std::vector<Shape> shapes;
    for (const Part& part : collider.parts) shapes.push_back(part.shape);
    return shapes;
}

Result<std::vector<Shape>> hulls_for(const Shape& mesh) {
    if (is_convex(*as_mesh(mesh))) return fit(make_collider({mesh}), {ColliderKind::hull});
    // For contact, so that a door stays open.
    return fit(make_collider({mesh}), {.kind = ColliderKind::hulls, .purpose = FitPurpose::contact});
}

/// Makes one collider into what an engine can take, and says what that changed.
class PartConverter {
public:
    PartConverter(const ExportEngine& engine, bool keeps_meshes) : engine_(engine), keeps_meshes_(keeps_meshes) {}

    Result<std::vector<std::string>> convert(ExportCollider& collider) {
        const std::vector<Shape> shapes =
            exporters::with_volume(shapes_in(collider), engine_.is_for_robots || !keeps_meshes_, notes_);
        for (std::size_t i = 0; i < shapes.size(); ++i)
            HITLAB_CHECK(add({shapes[i], collider.parts[i].name, collider.parts[i].bone}, i));
        if (cylinders_ > 0)
            notes_.push_back(fmt::format("{} has no cylinders, so {} became a hull of 32 sides", engine_.title,
                                         cylinders_ == 1 ? "one" : fmt::format("each of {}", cylinders_)));
        collider.parts = std::move(parts_);
        return notes_;
    }

private:
    Result<> add(Part part, std::size_t index) {
        const ShapeType type = type_of(part.shape);
        if (type == ShapeType::mesh && !keeps_meshes_) return add_as_hulls(part, index);
        if (type == ShapeType::cylinder && !engine_.has_cylinders) {
            HITLAB_TRY(prism, Hull::around(surface_mesh(part.shape).vertices));
            part.shape = prism;
            ++cylinders_;
        }
        if (type == ShapeType::hull && engine_.max_hull_vertices > 0) HITLAB_CHECK(reduce(part.shape, index));
        parts_.push_back(std::move(part));
        return {};
    }

    Result<> add_as_hulls(const Part& part, std::size_t index) {
        HITLAB_TRY(hulls, hulls_for(part.shape));
        notes_.push_back(fmt::format(
            "part {} is a mesh, which {}'s {} cannot hold, and was converted to {}", index, engine_.title,
            engine_.meshes == ExportEngine::Meshes::never ? "simple collision" : "moving bodies and triggers",
            counted(hulls.size(), "hull")));
        for (const Shape& hull : hulls) HITLAB_CHECK(add({hull, part.name, part.bone}, index));
        return {};
    }

    Result<> reduce(Shape& hull, std::size_t index) {
        const std::vector<Vec3> vertices = surface_mesh(hull).vertices;
        const int most = engine_.max_hull_vertices;
        if (std::ssize(vertices) <= most) return {};
        notes_.push_back(
            fmt::format("part {} has {} vertices, and was reduced to the {} at most that {}'s {} triangles allow",
                        index, vertices.size(), most, engine_.title, 2 * most - 3));
        HITLAB_TRY(reduced, part_for_region(vertices, ColliderKind::hull, most));
        hull = reduced;
        return {};
    }

    const ExportEngine& engine_;
    bool keeps_meshes_;
    std::vector<Part> parts_;
    std::size_t cylinders_ = 0;
    std::vector<std::string> notes_;
};

Result<> convert_colliders(ExportScene& scene, const ExportEngine& engine, std::vector<std::string>& notes,
                           Progress* progress) {
    using Meshes = ExportEngine::Meshes;
    std::vector<bool> keeps_meshes(scene.colliders.size(), engine.meshes != Meshes::never);
    for (const ExportNode& node : scene.nodes) {
        if (node.collider && node.type() != BodyType::fixed && engine.meshes == Meshes::if_static)
            keeps_meshes[*node.collider] = false;
    }
    for (std::size_t i = 0; i < scene.colliders.size(); ++i) {
        if (!keep_going(progress, static_cast<double>(i) / static_cast<double>(scene.colliders.size())))
            return fail("cancelled");
        ExportCollider& collider = scene.colliders[i];
        const auto changes = PartConverter(engine, keeps_meshes[i]).convert(collider);
        if (!changes) return fail_in(collider.name, changes.error());
        for (const std::string& change : *changes) {
            const std::string note = scene.is_level ? collider.name + ": " + change : change;
            if (std::ranges::count(notes, note) == 0) notes.push_back(note);
        }
    }
    return {};
}

/// Gives nodes the mass of their model's solid, or else of the union of their parts. Each solid is measured once.
class Weigher {
public:
    Weigher(const ExportScene& scene, std::vector<std::string>& notes) : scene_(scene), notes_(notes) {}

    Result<MassProperties> weigh(const ExportNode& node, std::size_t collider) {
        std::optional<Bulk> bulk = node.model ? of_model(*node.model) : std::nullopt;
        const Vec3 scale = bulk ? node.model_scale : node.collider_scale;
        if (!bulk) bulk = of_collider(collider);
        if (!bulk) return fail("{}: it has no volume to work out a mass from", node.name);
        const Bulk scaled = transformed(*bulk, {scaling(scale)});
        const double mass =
            node.body.mass.value_or(node.body.density.value_or(BodyDef::default_density) * scaled.volume);
        if (!std::isnormal(mass)) return fail("{}: its mass comes out as {} kg", node.name, mass);
        return MassProperties::of(scaled, mass);
    }

private:
    std::optional<Bulk> of_model(std::size_t index) {
        const auto [found, is_new] = models_.try_emplace(index);
        if (is_new) found->second = bulk_of(scene_.models[index].model->mesh);
        if (is_new && !found->second)
            notes_.push_back(fmt::format("{} is not a closed solid, so its mass is spread over its collider",
                                         scene_.models[index].name));
        return found->second;
    }

    std::optional<Bulk> of_collider(std::size_t index) {
        const auto [found, is_new] = colliders_.try_emplace(index);
        std::vector<std::string> ignored;
        if (is_new) found->second = bulk_of(exporters::with_volume(shapes_in(scene_.colliders[index]), true, ignored));
        return found->second;
    }

    const ExportScene& scene_;
    std::vector<std::string>& notes_;
    std::map<std::size_t, std::optional<Bulk>> models_, colliders_;
};

Result<> add_masses(ExportScene& scene, const ExportEngine& engine, std::vector<std::string>& notes) {
    Weigher weigher(scene, notes);
    for (ExportNode& node : scene.nodes) {
        if (!node.collider || (node.type() != BodyType::moving && !engine.is_for_robots)) continue;
        HITLAB_TRY(mass, weigher.weigh(node, *node.collider));
        node.mass = mass;
    }
    const ExportNode& first = scene.nodes[0];
    if (!scene.is_level && !first.mass && (first.body.mass || first.body.density))
        notes.push_back(fmt::format("only a moving body has a mass in {}, so that is left out", engine.title));
    return {};
}

/// MuJoCo refuses a flat mesh even where it only draws it.
void thicken_models(ExportScene& scene) {
    for (ExportModel& model : scene.models) {
        std::vector<std::string> changes;
        const std::vector<Shape> thick =
            exporters::with_volume(std::array{Shape(MeshShape(model.model->mesh))}, true, changes);
        if (!changes.empty()) model.model = std::make_shared<Model>(Model::of(surface_mesh(thick[0])));
    }
}

}  // namespace

Result<Exported> write_for_engine(ExportScene scene, const ExportEngine& engine, std::span<const Path> inputs,
                                  Progress* progress) {
    const OutputGuard guard(inputs);
    HITLAB_CHECK(guard.check(scene.path));
    scene.is_taken = [&](const Path& path) { return guard.is_input(path) || is_somebody_elses(path); };

    std::vector<std::string> notes;
    if (!engine.is_only_shown) {
        HITLAB_CHECK(convert_colliders(scene, engine, notes, progress));
        HITLAB_CHECK(add_masses(scene, engine, notes));
    }
    if (engine.is_for_robots) {
        thicken_models(scene);
        scene.folder_uri = ros_folder_uri(scene.path.parent_path());
    }
    Exported exported = engine.write(scene);
    exported.notes.insert(exported.notes.begin(), notes.begin(), notes.end());
    exported.inputs.assign(inputs.begin(), inputs.end());
    return exported;
}

}  // namespace hitlab
