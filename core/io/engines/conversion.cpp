#include "core/io/engines/conversion.hpp"

#include "core/base/progress.hpp"
#include "core/base/text.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/fit.hpp"
#include "core/fit/hand/handwork.hpp"
#include "core/io/engines/names.hpp"
#include "core/io/output_guard.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::writers {
namespace {

/// Gives one part a volume, if it has almost none.
class Thickener {
public:
    /// `size` is the diagonal of the part's bounds, or of the collider's if the part is a point.
    explicit Thickener(double size) : size_(size), min_half_(0.0005 * size) { assert(size > 0); }

    [[nodiscard]] bool has_thickened() const { return has_thickened_; }
    [[nodiscard]] double thickness() const { return 2 * min_half_; }

    Shape apply(const Shape& part, bool meshes_too) {
        return match(
            part,
            [&](const Sphere& sphere) -> Shape {
                return Sphere{sphere.center, at_least(sphere.radius)};
            },
            [&](const Capsule& capsule) -> Shape {
                if (distance(capsule.a, capsule.b) < 1e-6 * size_) return Sphere{capsule.a, at_least(capsule.radius)};
                return Capsule{capsule.a, capsule.b, at_least(capsule.radius)};
            },
            [&](const Box& box) -> Shape {
                return Box{box.center, {at_least(box.half.x), at_least(box.half.y), at_least(box.half.z)}, box.axes};
            },
            [&](const Cylinder& cylinder) -> Shape {
                const Vec3 center = (cylinder.a + cylinder.b) / 2.0;
                const Vec3 half = normalize(cylinder.b - center) * at_least(distance(center, cylinder.b));
                const double radius = at_least(cylinder.radius);
                return has_thickened_ ? or_else(Hull::of({center - half, center + half, radius}), part) : part;
            },
            [&](const Hull& hull) -> Shape {
                const std::optional<Mesh> sheets = two_sheets(hull.mesh());
                return sheets ? or_else(Hull::around(sheets->vertices), MeshShape(*sheets)) : part;
            },
            [&](const MeshShape& surface) -> Shape {
                const std::optional<Mesh> sheets = meshes_too ? two_sheets(surface.mesh()) : std::nullopt;
                return sheets ? MeshShape(*sheets) : part;
            });
    }

private:
    static Shape or_else(const Result<Shape>& hull, const Shape& fallback) { return hull ? *hull : fallback; }

    /// Replaces a half extent only if it is below a hundredth of the minimum, so that shapes can be thin on purpose.
    double at_least(double half) {
        if (half >= min_half_ / 100) return half;
        has_thickened_ = true;
        return min_half_;
    }

    /// Returns two copies of a flat mesh, offset to either side and facing outwards, or nothing if it is not flat.
    std::optional<Mesh> two_sheets(const Mesh& mesh) {
        const Box slab = bounding_box(mesh.vertices, spread_axes(mesh.vertices));
        const double half = at_least(slab.half.z);
        if (!has_thickened_) return std::nullopt;
        Mesh sheets;
        for (const double side : {-1.0, 1.0}) sheets.append(mesh, {Mat3(1), slab.axes[2] * (side * half)});
        for (std::size_t t = 0; t < sheets.triangles.size(); ++t) {
            const bool faces_up = dot(area_normal(sheets.corners(t)), slab.axes[2]) > 0;
            if (faces_up != (t >= mesh.triangles.size())) std::swap(sheets.triangles[t][1], sheets.triangles[t][2]);
        }
        return sheets;
    }

    double size_;
    double min_half_;
    bool has_thickened_ = false;
};

/// Whether a mesh is convex, or is the two sheets of a convex polygon, whose hull only adds a thin rim.
bool equals_its_hull(const Mesh& mesh) {
    if (is_convex(mesh)) return true;
    const Result<Mesh> hull = convex_hull(mesh.vertices);
    const double size = mesh.bounds().diagonal(), thickness = 0.001 * size;
    return hull && hull->signed_volume() <= thickness * hull->area() &&
           hull->area() <= mesh.area() + pi * size * thickness;
}

/// Returns the convex hull of a convex mesh, and a convex decomposition of any other.
Result<std::vector<Shape>> hulls_for(const Shape& mesh) {
    assert(as_mesh(mesh));
    if (equals_its_hull(*as_mesh(mesh))) return fit(make_collider({mesh}), {ColliderKind::hull});
    // A fit for contact keeps openings such as doors free.
    return fit(make_collider({mesh}), {.kind = ColliderKind::hulls, .purpose = FitPurpose::contact});
}

/// Converts one collider to the shapes that an engine supports, and returns notes on what changed.
class PartConverter {
public:
    PartConverter(const ExportFormat& format, bool keeps_meshes) : format_(format), keeps_meshes_(keeps_meshes) {}

    Result<std::vector<std::string>> convert(ExportCollider& collider) {
        const std::vector<Shape> shapes =
            with_volume(shapes_of(collider.parts), format_.needs_solids || !keeps_meshes_, notes_);
        for (std::size_t i = 0; i < shapes.size(); ++i) HITLAB_CHECK(add(collider.parts[i].with_shape(shapes[i]), i));
        if (cylinders_ > 0)
            notes_.push_back(fmt::format("{} has no cylinders, so {} became a hull of 32 sides", format_.engine,
                                         cylinders_ == 1 ? "one" : fmt::format("each of {}", cylinders_)));
        collider.parts = std::move(parts_);
        return notes_;
    }

private:
    Result<> add(Part part, std::size_t index) {
        const ShapeType type = type_of(part.shape);
        const bool needs_convex = format_.meshes == ExportFormat::Meshes::if_convex;
        if (const Mesh* mesh = as_mesh(part.shape);
            mesh && (!keeps_meshes_ || (needs_convex && !equals_its_hull(*mesh))))
            return add_as_hulls(part, index);
        if (type == ShapeType::cylinder && !format_.has_cylinders) {
            HITLAB_TRY(prism, Hull::around(surface_mesh(part.shape).vertices));
            part.shape = prism;
            ++cylinders_;
        }
        if (type == ShapeType::hull && format_.max_hull_vertices > 0) HITLAB_CHECK(reduce(part.shape, index));
        parts_.push_back(std::move(part));
        return {};
    }

    Result<> add_as_hulls(const Part& part, std::size_t index) {
        HITLAB_TRY(hulls, hulls_for(part.shape));
        notes_.push_back(fmt::format(
            "part {} is a mesh, which {}'s {} cannot hold, and was converted to {}", index, format_.engine,
            format_.meshes == ExportFormat::Meshes::if_static ? "moving bodies and triggers" : "convex collision",
            counted(hulls.size(), "hull")));
        for (const Shape& hull : hulls) HITLAB_CHECK(add(part.with_shape(hull), index));
        return {};
    }

    Result<> reduce(Shape& hull, std::size_t index) {
        const std::vector<Vec3> vertices = surface_mesh(hull).vertices;
        const int max_vertices = format_.max_hull_vertices;
        if (std::ssize(vertices) <= max_vertices) return {};
        notes_.push_back(
            fmt::format("part {} has {} vertices, and was reduced to the {} at most that {}'s {} triangles allow",
                        index, vertices.size(), max_vertices, format_.engine, 2 * max_vertices - 3));
        HITLAB_TRY(reduced, part_for_region(vertices, ColliderKind::hull, max_vertices));
        hull = reduced;
        return {};
    }

    const ExportFormat& format_;
    bool keeps_meshes_;
    std::vector<Part> parts_;
    std::size_t cylinders_ = 0;
    std::vector<std::string> notes_;
};

/// Computes a node's mass properties from its model's solid, or else from the union of its parts. Each solid is
/// integrated once.
class MassCalculator {
public:
    MassCalculator(const ExportScene& scene, std::vector<std::string>& notes) : scene_(scene), notes_(notes) {}

    Result<MassProperties> mass_of(const ExportNode& node, std::size_t collider) {
        std::optional<Bulk> bulk = node.model ? of_model(*node.model) : std::nullopt;
        const Vec3 scale = bulk ? node.model_scale : node.collider_scale;
        if (!bulk) bulk = of_collider(collider);
        if (!bulk) return fail("{}: it has no volume to compute a mass from", node.name);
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
        if (is_new) found->second = bulk_of(with_volume(shapes_of(scene_.colliders[index].parts), true, ignored));
        return found->second;
    }

    const ExportScene& scene_;
    std::vector<std::string>& notes_;
    std::map<std::size_t, std::optional<Bulk>> models_, colliders_;
};

/// MuJoCo refuses a moving body whose mass or principal moments are below 1e-15, as those of a grain of sand are.
void raise_to_simulable(MassProperties& mass, std::vector<std::string>& notes) {
    constexpr double minimum = 2e-15;
    const auto [axes, moments] = mass.principal();
    const double lack = minimum - min_component(moments);
    if (lack <= 0 && mass.mass >= minimum) return;
    mass.mass = std::max(mass.mass, minimum);
    mass.inertia += Mat3(std::max(lack, 0.0));
    notes.push_back(fmt::format(
        "the body is too small for MuJoCo, so its mass and moments of inertia are raised to at least {}", minimum));
}

Result<> add_masses(ExportScene& scene, const ExportFormat& format, std::vector<std::string>& notes) {
    if (scene.character && scene.character->ragdoll) return {};
    MassCalculator calculator(scene, notes);
    for (ExportNode& node : scene.nodes) {
        if (!node.collider || (node.type() != BodyType::moving && !format.needs_solids)) continue;
        HITLAB_TRY(mass, calculator.mass_of(node, *node.collider));
        if (format.needs_solids && node.type() == BodyType::moving) raise_to_simulable(mass, notes);
        node.mass = mass;
    }
    const ExportNode& first = scene.nodes[0];
    if (!scene.is_level && !first.mass && (first.body.mass || first.body.density))
        notes.push_back(fmt::format("only a moving body has a mass in {}, so that is left out", format.engine));
    return {};
}

/// Gives flat models a thickness, since MuJoCo rejects a flat mesh even if it is only drawn.
void thicken_models(ExportScene& scene) {
    for (ExportModel& model : scene.models) {
        std::vector<std::string> changes;
        const std::vector<Shape> thick = with_volume(std::array{Shape(MeshShape(model.model->mesh))}, true, changes);
        if (!changes.empty()) model.model = std::make_shared<Model>(Model::of(surface_mesh(thick[0])));
    }
}

}  // namespace

std::vector<Shape> with_volume(std::span<const Shape> parts, bool meshes_too, std::vector<std::string>& notes) {
    Aabb all;
    for (const Shape& part : parts) all.grow(bounds(part));
    const double whole_size = all.diagonal() > 0 ? all.diagonal() : 1;
    std::vector<Shape> result;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const double size = bounds(parts[i]).diagonal();
        Thickener thickener(size > 0 ? size : whole_size);
        result.push_back(thickener.apply(parts[i], meshes_too));
        if (thickener.has_thickened())
            notes.push_back(
                fmt::format("part {} has no volume, and was given a thickness of {:.3g}", i, thickener.thickness()));
    }
    return result;
}

Result<> convert_colliders(ExportScene& scene, const ExportFormat& format, std::vector<std::string>& notes,
                           Progress* progress) {
    using Meshes = ExportFormat::Meshes;
    std::vector<bool> keeps_meshes(scene.colliders.size(), format.meshes != Meshes::never);
    for (const ExportNode& node : scene.nodes) {
        if (node.collider && node.type() != BodyType::fixed && format.meshes == Meshes::if_static)
            keeps_meshes[*node.collider] = false;
    }
    for (std::size_t i = 0; i < scene.colliders.size(); ++i) {
        if (!keep_going(progress, static_cast<double>(i) / static_cast<double>(scene.colliders.size())))
            return fail("cancelled");
        ExportCollider& collider = scene.colliders[i];
        const auto changes = PartConverter(format, keeps_meshes[i]).convert(collider);
        if (!changes) return fail_in(collider.name, changes.error());
        for (const std::string& change : *changes) {
            const std::string note = scene.is_level ? collider.name + ": " + change : change;
            if (std::ranges::count(notes, note) == 0) notes.push_back(note);
        }
    }
    return {};
}

Result<> check_export_options(const ExportOptions& options) {
    const BodyDef& body = options.body;
    for (const auto& [what, value] :
         {std::pair{"scale", options.scale}, {"mass", body.mass.value_or(1)}, {"density", body.density.value_or(1)}}) {
        if (!(value > 0 && std::isfinite(value))) return fail("the {} must be above 0, and is {}", what, value);
    }
    for (const auto& [what, value] : {std::pair{"friction", body.material.friction.value_or(0)},
                                      {"restitution", body.material.restitution.value_or(0)}}) {
        if (!(value >= 0 && std::isfinite(value))) return fail("the {} must be 0 or more, and is {}", what, value);
    }
    if (options.layer && (*options.layer < 0 || *options.layer >= layer_count))
        return fail("the layer must be from 0 to {}, and is {}", layer_count - 1, *options.layer);
    return {};
}

Conversion output_frame(const ExportFormat& format, const ExportOptions& options) {
    return {options.scale, transpose(ImportOptions{1, options.up.value_or(format.up)}.conversion().axes)};
}

std::string output_name(const Path& path, const ExportOptions& options) {
    return plain_name(options.name.empty() ? path_text(path.stem()) : options.name);
}

std::string formats_with(bool ExportFormat::*column, std::string_view ExportFormat::*label, const char* conjunction) {
    std::vector<std::string> labels;
    for (const ExportFormat& format : export_formats()) {
        if (format.*column) labels.emplace_back(format.*label);
    }
    assert(labels.size() > 1);
    return fmt::format("{} {} {}", join({labels.begin(), labels.end() - 1}, ", "), conjunction, labels.back());
}

Result<Exported> convert_and_write(ExportScene scene, const ExportFormat& format, const ExportOptions& options,
                                   std::span<const Path> inputs, Progress* progress) {
    assert(!scene.nodes.empty());
    assert(scene.is_level ? format.has_hierarchy : scene.nodes.size() == 1 && scene.colliders.size() == 1);
    const OutputGuard guard(inputs);
    HITLAB_CHECK(guard.check(scene.path));
    scene.is_taken = [&](const Path& path) { return guard.is_input(path) || is_foreign_file(path); };
    scene.up = options.up.value_or(format.up);
    scene.with_visual = options.with_visual;
    scene.is_library_item = options.is_library_item;

    Exported exported{.inputs = {inputs.begin(), inputs.end()}};
    if (format.has_bodies) {
        HITLAB_CHECK(convert_colliders(scene, format, exported.notes, progress));
        HITLAB_CHECK(add_masses(scene, format, exported.notes));
    }
    if (format.needs_solids) thicken_models(scene);
    HITLAB_TRY(bytes, format.write(scene, exported));
    exported.files.push_back({scene.path, std::move(bytes)});
    if (options.with_importer && format.importer_for)
        exported.files.insert(exported.files.begin(), format.importer_for(scene.path.parent_path()));
    return exported;
}

}  // namespace hitlab::writers
