#include "core/mesh/solid_surface.hpp"

#include <set>

#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// A cut-out's edge is followed to within this share of the model's diagonal, which is a fifth of the default gap.
constexpr double cut_out_resolution = 0.015;
/// A patch is probed at up to this many texels along each side.
constexpr double max_probes = 12;
/// From this many triangles on, those that are partly transparent are kept whole.
constexpr std::size_t max_cut_triangles = 400'000;

struct TexturedTriangle {
    Corners corners;
    std::array<Vec2, 3> uvs;
};

class CutOut {
public:
    CutOut(ImagePtr image, double cutoff, double resolution)
        : image_(std::move(image)), cutoff_(255 * cutoff), resolution_(resolution) {}

    /// Appends the opaque part of a triangle. Returns whether that is all of it.
    bool add_opaque_part(const TexturedTriangle& triangle, Mesh& mesh) const {
        const auto& [t, uvs] = triangle;
        const Vec3 sides(distance(t[0], t[1]), distance(t[1], t[2]), distance(t[2], t[0]));
        const std::size_t vertices = mesh.vertices.size(), triangles = mesh.triangles.size();
        if (max_component(sides) > resolution_ && triangles < max_cut_triangles) {
            const int a = largest_axis(sides), b = (a + 1) % 3, c = (a + 2) % 3;
            const Vec3 middle = (t[a] + t[b]) / 2.0;
            const Vec2 uv = (uvs[a] + uvs[b]) / 2.0;
            const bool has_first = add_opaque_part({{t[a], middle, t[c]}, {uvs[a], uv, uvs[c]}}, mesh);
            if (!add_opaque_part({{middle, t[b], t[c]}, {uv, uvs[b], uvs[c]}}, mesh) || !has_first) return false;
            mesh.vertices.resize(vertices);
            mesh.triangles.resize(triangles);
        } else if (triangles < max_cut_triangles && !has_an_opaque_texel(uvs)) {
            return false;
        }
        const auto first = static_cast<std::uint32_t>(vertices);
        mesh.vertices.insert(mesh.vertices.end(), t.begin(), t.end());
        mesh.triangles.push_back({first, first + 1, first + 2});
        return true;
    }

private:
    /// One is enough, so that a wire fence stays a fence.
    [[nodiscard]] bool has_an_opaque_texel(const std::array<Vec2, 3>& uvs) const {
        const Vec2 size(image_->width, image_->height);
        const double texels = std::max(length((uvs[1] - uvs[0]) * size), length((uvs[2] - uvs[0]) * size));
        if (!std::isfinite(texels)) return true;
        const int probes = static_cast<int>(std::clamp(texels, 2.0, max_probes));
        for (int i = 0; i < probes; ++i) {
            for (int k = 0; i + k < probes; ++k) {
                const Vec2 within = (Vec2(i, k) + 1.0 / 3) / static_cast<double>(probes);
                const Vec2 uv = uvs[0] + (uvs[1] - uvs[0]) * within.x + (uvs[2] - uvs[0]) * within.y;
                const glm::ivec2 texel = min(fract(uv) * size, size - 1.0);
                if (image_->at(texel.x, texel.y).a >= cutoff_) return true;
            }
        }
        return false;
    }

    ImagePtr image_;
    double cutoff_, resolution_;
};

/// Returns null unless the material has transparent texels.
ImagePtr cut_out_texture(const Material& material) {
    ImagePtr image = material.alpha_cutoff > 0 ? material.load_texture() : nullptr;
    const auto is_clear = [&](const Color& texel) { return texel.a < 255 * material.alpha_cutoff; };
    return image && std::ranges::any_of(image->pixels, is_clear) ? image : nullptr;
}

}  // namespace

bool has_cut_outs(const Model& model) {
    return std::ranges::any_of(model.materials,
                               [](const Material& material) { return cut_out_texture(material) != nullptr; });
}

std::vector<std::string> part_names_of(const Model& model) {
    std::set<std::string> names(model.groups.begin(), model.groups.end());
    for (const Model::Node& node : model.nodes) names.insert(node.name);
    for (const Material& material : model.materials) names.insert(material.name);
    names.erase("");
    return {names.begin(), names.end()};
}

Mesh solid_surface_of(const Model& model, std::span<const std::string> left_out, bool cuts_out) {
    const auto is_named = [&](const std::string& name) {
        return std::ranges::any_of(left_out, [&](const std::string& pattern) { return matches(name, pattern); });
    };
    const auto is_left_out = [&](const TriangleRun& run) {
        if (run.material >= 0 && is_named(model.materials[run.material].name)) return true;
        if (run.group < 0 || left_out.empty()) return false;
        for (int node = model.nodes.empty() ? -1 : model.group_nodes[run.group]; node >= 0;
             node = model.nodes[node].parent) {
            if (is_named(model.nodes[node].name)) return true;
        }
        return is_named(model.groups[run.group]);
    };
    std::vector<ImagePtr> textures;
    for (const Material& material : model.materials) textures.push_back(cuts_out ? cut_out_texture(material) : nullptr);
    const double resolution = cut_out_resolution * model.mesh.bounds().diagonal();

    Mesh mesh{model.mesh.vertices, {}};
    for (const TriangleRun& run : model.runs) {
        if (is_left_out(run)) continue;
        const ImagePtr texture = run.material < 0 ? nullptr : textures[run.material];
        for (std::uint32_t i = run.first; i < run.first + run.count; ++i) {
            const std::array uvs{model.uvs.index(i, 0), model.uvs.index(i, 1), model.uvs.index(i, 2)};
            if (!texture || std::ranges::count(uvs, decltype(model.uvs)::missing) > 0) {
                mesh.triangles.push_back(model.mesh.triangles[i]);
                continue;
            }
            const std::vector<glm::vec2>& values = model.uvs.values;
            CutOut(texture, model.materials[run.material].alpha_cutoff, resolution)
                .add_opaque_part({model.mesh.corners(i), {values[uvs[0]], values[uvs[1]], values[uvs[2]]}}, mesh);
        }
    }
    return compacted(mesh);
}

}  // namespace hitlab
