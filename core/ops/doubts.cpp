#include "core/ops/doubts.hpp"

#include "core/base/text.hpp"
#include "core/fit/contact/checks.hpp"
#include "core/io/models/model_file.hpp"
#include "core/scene/scene.hpp"

namespace hitlab::ops {
namespace {

constexpr double millimetre = 0.001;
constexpr double centimetre = 0.01;
/// In metres: the diagonal of the largest usual prop, and the side of the smallest room.
constexpr double max_prop_size = 30;
constexpr double min_level_size = 3;
/// No prop is this many metres across, so its gap can be taken from a guess at its unit.
constexpr double impossible_prop_size = 1000;
/// A level in metres has mostly shorter edges than this, however far its ground reaches.
constexpr double max_median_edge = 20;
constexpr std::size_t max_measured_triangles = 200'000;
/// A side of the bounds passes through the origin within this share of the diagonal.
constexpr double flush = 0.002;
/// A face is level if its normal is within about 10 degrees of an axis.
constexpr double level_cosine = 0.985;

/// The measures of a model that the guesses go by.
struct Measures {
    Aabb bounds;
    /// By axis, the area that would be a floor if that were up: it faces along the axis, in the lowest third.
    Vec3 floor_area{0};
    std::vector<double> longest_edges;

    /// Looks at every `stride`-th triangle.
    void add(const Mesh& mesh, const Affine& place, std::size_t stride) {
        for (std::size_t i = 0; i < mesh.triangles.size(); i += stride) {
            const Corners own = mesh.corners(i);
            const Vec3 a = place(own[0]), b = place(own[1]), c = place(own[2]);
            const Vec3 area = cross(b - a, c - a) / 2.0;
            longest_edges.push_back(std::max({distance(a, b), distance(b, c), distance(c, a)}));
            for (const int axis : {1, 2}) {
                const bool is_low = a[axis] <= bounds.min[axis] + bounds.size()[axis] / 3;
                if (is_low && area[axis] > level_cosine * length(area)) floor_area[axis] += area[axis];
            }
        }
    }

    [[nodiscard]] bool starts_at_zero(int axis) const { return std::abs(bounds.min[axis]) < flush * bounds.diagonal(); }
};

/// `max_size` is the longest side, in metres, that a fix may give the model.
Doubt unit_doubt(const Aabb& bounds, const ImportOptions& import, double max_size) {
    const double size = max_component(bounds.size());
    Doubt doubt;
    std::vector<std::string> units;
    const auto offer = [&](const char* name, const char* symbol, double scale) {
        units.emplace_back(name);
        doubt.fixes.push_back(
            {fmt::format("Read it as {}", name), fmt::format("--unit {}", symbol), {scale, import.up}});
    };
    offer("millimetres", "mm", millimetre);
    if (size * centimetre <= max_size) offer("centimetres", "cm", centimetre);
    doubt.message =
        fmt::format("it is {} across, and looks as if it were in {}", format_metres(size), join(units, " or "));
    return doubt;
}

Doubt axis_doubt(const ImportOptions& import) {
    return {Doubt::Kind::up_axis,
            "it looks as if it were lying on its side, with Z up",
            {{"Stand it up", "--up z", {import.scale, UpAxis::z}}}};
}

/// Modellers put the origin on the ground, below the middle. A model is in doubt if its origin is on its lowest Z and
/// in the middle of its Y, unless it is as thin as a picture that hangs on a wall.
bool prop_lies_on_its_side(const Measures& model) {
    const Vec3 size = model.bounds.size();
    const bool is_thin = size.z < 0.25 * std::min(size.x, size.y);
    return model.starts_at_zero(2) && std::abs(model.bounds.center().y) < 0.1 * size.y && !is_thin;
}

/// A level is wider than it is high, and has more floor than wall facing any one way.
bool level_lies_on_its_side(const Measures& level) {
    const Vec3 size = level.bounds.size();
    return size.z < 0.5 * std::min(size.x, size.y) && level.floor_area.z > 2 * level.floor_area.y &&
           (!level.starts_at_zero(1) || size.y > 2 * min_level_size) && size.y > min_level_size;
}

}  // namespace

std::string Doubt::with_options() const {
    std::vector<std::string> options;
    for (const Fix& fix : fixes) options.push_back(fix.option);
    return fmt::format("{}; if so, add {}", message, join(options, " or "));
}

std::vector<Doubt> doubts_about(const Asset& asset) {
    const ImportOptions& import = asset.source().options;
    if (asset.is_built_in() || asset.source().is_missing) return {};
    std::vector<Doubt> doubts;
    if (import.scale == 1 && asset.bounds().diagonal() > max_prop_size)
        doubts.push_back(unit_doubt(asset.bounds(), import, max_prop_size / 3));
    // One mesh of a split file is placed by its node, so its own axes say nothing.
    if (import.up == UpAxis::y && asset.source().node.empty() && prop_lies_on_its_side({asset.bounds()}))
        doubts.push_back(axis_doubt(import));
    return doubts;
}

std::vector<Doubt> doubts_about(const Scene& scene) {
    std::vector<ObjectId> ids = scene.all();
    std::erase_if(ids, [&](ObjectId id) { return !scene[id].model; });
    const auto is_of_the_first_file = [&](ObjectId id) {
        const Asset& model = *scene[id].model;
        return !model.is_built_in() && model.source().is_same_file(scene[ids[0]].model->source());
    };
    if (ids.empty() || !std::ranges::all_of(ids, is_of_the_first_file)) return {};

    Measures level;
    for (const ObjectId id : ids) level.bounds.grow(scene[id].model->bounds().transformed(scene.world_transform(id)));
    std::size_t triangles = 0;
    for (const ObjectId id : ids) triangles += scene[id].model->model().mesh.triangles.size();
    for (const ObjectId id : ids)
        level.add(scene[id].model->model().mesh, scene.world_transform(id), 1 + triangles / max_measured_triangles);
    if (level.longest_edges.empty()) return {};

    const ImportOptions& import = scene[ids[0]].model->source().options;
    std::vector<Doubt> doubts;
    const auto median = level.longest_edges.begin() + std::ssize(level.longest_edges) / 2;
    std::ranges::nth_element(level.longest_edges, median);
    const bool is_large = max_component(level.bounds.size()) * centimetre > min_level_size;
    if (import.scale == 1 && is_large && *median > max_median_edge)
        doubts.push_back(unit_doubt(level.bounds, import, impossible_prop_size));
    if (import.up == UpAxis::y && level_lies_on_its_side(level)) doubts.push_back(axis_doubt(import));
    return doubts;
}

std::vector<Doubt> doubts_about_prop_or_level(const Scene& scene) {
    std::vector<Doubt> doubts = doubts_about(scene);
    const std::vector<AssetPtr> assets = scene.assets();
    if (assets.size() != 1 || std::ranges::count(doubts, Doubt::Kind::up_axis, &Doubt::kind) > 0) return doubts;
    for (const Doubt& doubt : doubts_about(*assets[0])) {
        if (doubt.kind == Doubt::Kind::up_axis) doubts.push_back(doubt);
    }
    return doubts;
}

double quick_gap_for(const Asset& asset) {
    const AssetSource& file = asset.source();
    const bool has_no_unit = !asset.is_built_in() && !is_tree_file(file.path) && file.options.scale == 1;
    if (!has_no_unit || asset.bounds().diagonal() < impossible_prop_size) return 0;
    return default_max_gap({Vec3(0), asset.bounds().size() * millimetre}) / millimetre;
}

}  // namespace hitlab::ops
