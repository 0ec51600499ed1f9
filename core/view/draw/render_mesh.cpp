#include "core/view/draw/render_mesh.hpp"

#include <meshoptimizer.h>

#include <numeric>

#include "core/base/profiler.hpp"
#include "core/mesh/adjacency.hpp"
#include "core/scene/asset.hpp"

namespace hitlab {
namespace {

glm::i8vec4 packed(const Vec3& normal) {
    return {round(normalize_or(normal, {0, 1, 0}) * 127.0), 0};
}

/// Computes normals for corners that have none, as the mean of the adjacent faces that nearly agree with the corner's.
class SmoothNormals {
public:
    explicit SmoothNormals(const Mesh& mesh) : mesh_(welded(mesh)), adjacency_(mesh_) {
        for (std::size_t i = 0; i < mesh_.triangles.size(); ++i)
            faces_.emplace_back(normalize_or(area_normal(mesh_.corners(i)), Vec3(0)));
    }

    [[nodiscard]] Vec3 at(std::uint32_t corner) const {
        const glm::vec3 own = faces_[corner / 3];
        const auto around = adjacency_.corners_at(vertex_at(mesh_, corner));
        if (around.size() > 256) return own;
        glm::vec3 sum(0);
        for (const std::uint32_t other : around) {
            if (dot(faces_[other / 3], own) > 0.8F) sum += faces_[other / 3];
        }
        return sum;
    }

    [[nodiscard]] bool closed_and_outward() const {
        for (std::uint32_t side = 0; side < 3 * mesh_.triangles.size(); ++side) {
            if (!repeats_a_vertex(mesh_.triangles[side / 3]) &&
                vertex_at(mesh_, adjacency_.across(side)) == vertex_at(mesh_, side))
                return false;
        }
        return mesh_.signed_volume() > 0;
    }

private:
    Mesh mesh_;
    Adjacency adjacency_;
    std::vector<glm::vec3> faces_;
};

/// Adds vertices to a mesh without duplicates. The few that are made from one model vertex form a linked list.
class VertexPool {
public:
    VertexPool(RenderMesh& mesh, std::size_t model_vertices) : mesh_(mesh), newest_(model_vertices, none) {}

    void add(std::uint32_t model_vertex, const MeshVertex& vertex) {
        std::uint32_t index = newest_[model_vertex];
        for (int steps = 0; index != none; index = ++steps < 16 ? older_[index] : none) {
            const MeshVertex& other = mesh_.vertices[index];
            if (other.normal == vertex.normal && other.color == vertex.color && other.uv == vertex.uv) break;
        }
        if (index == none) {
            index = static_cast<std::uint32_t>(mesh_.vertices.size());
            mesh_.vertices.push_back(vertex);
            mesh_.sources.push_back(model_vertex);
            older_.push_back(std::exchange(newest_[model_vertex], index));
        }
        mesh_.indices.push_back(index);
    }

private:
    static constexpr std::uint32_t none = ~0U;
    RenderMesh& mesh_;
    std::vector<std::uint32_t> newest_, older_;
};

/// Simplifies a mesh to about `share` of its triangles. Also returns the error, as a fraction of the mesh's width.
/// Seams are ignored in untextured sections.
std::pair<RenderMesh, float> coarsened(const RenderMesh& fine, double share) {
    assert(!fine.vertices.empty() && share > 0 && share < 1);
    RenderMesh coarse{fine.name, fine.bounds, false, fine.is_closed};
    const float* positions = &fine.vertices[0].position.x;
    float worst = 0;
    for (const RenderMesh::Section& section : fine.sections) {
        std::vector<std::uint32_t> source(fine.indices.begin() + section.first,
                                          fine.indices.begin() + section.first + section.count);
        if (!section.texture) {
            meshopt_generateShadowIndexBuffer(source.data(), &fine.indices[section.first], source.size(), positions,
                                              fine.vertices.size(), sizeof(glm::vec3), sizeof(MeshVertex));
        }
        std::vector<std::uint32_t> kept(source.size());
        float error = 0;
        const auto target =
            std::min(source.size(), std::max<std::size_t>(48, static_cast<std::size_t>(share * section.count)));
        kept.resize(meshopt_simplify(kept.data(), source.data(), source.size(), positions, fine.vertices.size(),
                                     sizeof(MeshVertex), target, 0.3F, 0, &error));
        // Edge collapse keeps every thin piece and hole, so it can stall. Vertex clustering drops them.
        if (2 * kept.size() > source.size() + target) {
            std::vector<std::uint32_t> clustered(source.size());
            float clustered_error = 0;
            clustered.resize(meshopt_simplifySloppy(clustered.data(), source.data(), source.size(), positions,
                                                    fine.vertices.size(), sizeof(MeshVertex), target, 0.5F,
                                                    &clustered_error));
            if (!clustered.empty()) std::tie(kept, error) = std::pair(std::move(clustered), clustered_error);
        }
        worst = std::max(worst, error);
        coarse.sections.push_back({static_cast<std::uint32_t>(coarse.indices.size()),
                                   static_cast<std::uint32_t>(kept.size()), section.texture, section.alpha_cutoff});
        coarse.indices.insert(coarse.indices.end(), kept.begin(), kept.end());
    }
    // A vertex that replaced several at a crease may now shade a face that its normal does not suit.
    VertexPool pool(coarse, fine.vertices.size());
    const std::vector<std::uint32_t> indices = std::exchange(coarse.indices, {});
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const auto corner = [&](std::size_t k) { return Vec3(fine.vertices[indices[i - i % 3 + k]].position); };
        const glm::i8vec4 face = packed(area_normal({corner(0), corner(1), corner(2)}));
        MeshVertex vertex = fine.vertices[indices[i]];
        if (dot(glm::vec3(face), glm::vec3(vertex.normal)) < 0.5F * 127 * 127) vertex.normal = face;
        pool.add(indices[i], vertex);
    }
    for (std::uint32_t& source : coarse.sources) source = fine.sources[source];
    return {std::move(coarse), worst};
}

/// Returns the mesh with its textures baked into vertex colours.
RenderMesh with_textures_baked(RenderMesh mesh) {
    std::vector<bool> is_baked(mesh.vertices.size());
    for (RenderMesh::Section& section : mesh.sections) {
        const ImagePtr image = std::exchange(section.texture, nullptr);
        for (const std::uint32_t index : std::span(mesh.indices).subspan(section.first, image ? section.count : 0)) {
            if (is_baked[index]) continue;
            is_baked[index] = true;
            MeshVertex& vertex = mesh.vertices[index];
            const Color seen = texel_at(*image, std::exchange(vertex.uv, glm::vec2(0)));
            vertex.color = {glm::ivec3(vertex.color) * glm::ivec3(seen) / 255, vertex.color.a};
        }
    }
    return mesh;
}

/// Returns a mesh's approximate edge length, as a fraction of its width.
float relative_edge_length(const RenderMesh& mesh) {
    double area = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return Vec3(mesh.vertices[mesh.indices[i + k]].position); };
        area += length(area_normal({corner(0), corner(1), corner(2)})) / 2;
    }
    return static_cast<float>(std::sqrt(3 * area / static_cast<double>(mesh.indices.size())) /
                              (2 * mesh.bounds.radius));
}

/// Returns the next coarser level and its error. UV seams must be kept, so a mesh that is all seams, such as a low-poly
/// character, simplifies badly. Such a mesh has its texture baked instead, and the lost detail counts as error.
std::pair<RenderMesh, float> next_level(const RenderMesh& fine) {
    constexpr double share = 0.3;
    constexpr float harmless_error = 0.02F;
    auto seamed = coarsened(fine, share);
    const auto has_texture = [](const RenderMesh::Section& section) { return section.texture != nullptr; };
    if (seamed.second < harmless_error || std::ranges::none_of(fine.sections, has_texture) || fine.has_cut_outs())
        return seamed;
    auto plain = coarsened(with_textures_baked(fine), share);
    if (plain.first.indices.empty()) return seamed;
    plain.second += relative_edge_length(plain.first) / 2;
    return std::move(plain.second < seamed.second ? plain : seamed);
}

}  // namespace

Color texel_at(const Image& image, const Vec2& uv) {
    const Vec2 place = fract(uv) * Vec2(image.width, image.height);
    const glm::ivec2 texel = std::isfinite(place.x + place.y) ? glm::ivec2(place) : glm::ivec2(0);
    return image.at(std::min(texel.x, image.width - 1), std::min(texel.y, image.height - 1));
}

RenderMeshPtr make_render_mesh(const Model& model, std::string name) {
    const ProfileScope scope("Prepare mesh");
    const SmoothNormals smooth(model.mesh);
    auto result = std::make_shared<RenderMesh>(
        RenderMesh{std::move(name), centered_sphere(model.mesh), false, smooth.closed_and_outward()});
    const Material plain;
    const auto material_of = [&](const TriangleRun& run) -> const Material& {
        return run.material < 0 ? plain : model.materials[run.material];
    };
    std::vector<TriangleRun> runs = model.runs;
    std::ranges::stable_sort(
        runs, {}, [&](const TriangleRun& run) { return material_of(run).has_texture() ? run.material : -1; });

    VertexPool pool(*result, model.mesh.vertices.size());
    result->indices.reserve(3 * model.mesh.triangles.size());
    for (const TriangleRun& run : runs) {
        const Material& material = material_of(run);
        const ImagePtr texture = material.load_texture();
        const float cutoff = texture ? static_cast<float>(material.alpha_cutoff) : 0;
        if (result->sections.empty() || result->sections.back().texture != texture ||
            result->sections.back().alpha_cutoff != cutoff) {
            result->sections.push_back({static_cast<std::uint32_t>(result->indices.size()), 0, texture, cutoff});
        }
        result->sections.back().count += 3 * run.count;
        for (std::uint32_t corner = 3 * run.first; corner < 3 * (run.first + run.count); ++corner) {
            const std::uint32_t vertex = vertex_at(model.mesh, corner);
            const std::uint32_t normal = model.normals.index(corner / 3, static_cast<int>(corner % 3));
            const std::uint32_t uv = model.uvs.index(corner / 3, static_cast<int>(corner % 3));
            const bool has_normal =
                normal < model.normals.values.size() && model.normals.values[normal] != glm::vec3(0);
            pool.add(vertex, {model.mesh.vertices[vertex] - result->bounds.center,
                              packed(has_normal ? Vec3(model.normals.values[normal]) : smooth.at(corner)),
                              model.colors.empty() ? material.color : model.colors[vertex],
                              texture && uv < model.uvs.values.size() ? model.uvs.values[uv] : glm::vec2(0)});
        }
    }
    return result;
}

RenderMeshPtr make_render_mesh(Mesh mesh, std::string name) {
    return make_render_mesh(Model::of(std::move(mesh)), std::move(name));
}

Speck Speck::of(const RenderMesh& mesh) {
    const RenderMesh plain = with_textures_baked(mesh);
    double area = 0;
    Vec3 middle(0), color(0);
    Mat3 moments(0);
    for (std::size_t i = 0; i < plain.indices.size(); i += 3) {
        const auto vertex = [&](std::size_t k) -> auto& { return plain.vertices[plain.indices[i + k % 3]]; };
        const double weight = length(area_normal({vertex(0).position, vertex(1).position, vertex(2).position}));
        // The midpoints of a triangle's edges have the same second moments as the triangle.
        for (std::size_t k = 0; k < 3; ++k) {
            const Vec3 point = (vertex(k).position + vertex(k + 1).position) / 2.0F;
            area += weight;
            middle += point * weight;
            moments += outerProduct(point, point) * weight;
            color += Vec3(vertex(k).color) * weight;
        }
    }
    if (!(area > 0)) return {};
    middle /= area;
    const Mat3 spread = moments / area - outerProduct(middle, middle);
    Mat3 axes = principal_axes(spread);
    // The variance of a sphere's surface along each axis is a third of its squared radius.
    for (int i = 0; i < 3; ++i) axes[i] *= std::sqrt(3 * std::max(dot(axes[i], spread * axes[i]), 0.0));
    return {middle, axes, {round(color / area), 255}};
}

DetailLevels::DetailLevels(const Model& model, const std::string& name) : levels_{{make_render_mesh(model, name)}} {
    const ProfileScope scope("Levels of detail");
    while (levels_.back().mesh->indices.size() > 60) {
        const RenderMesh& fine = *levels_.back().mesh;
        auto [coarse, error] = next_level(fine);
        if (coarse.indices.empty() || 4 * coarse.indices.size() > 3 * fine.indices.size()) break;
        levels_.push_back({std::make_shared<RenderMesh>(std::move(coarse)), levels_.back().error + 2.0 * error});
    }
    // The coarsest levels have shrunk, so the speck is made from a finer one.
    speck_ = Speck::of(*mesh(level_for(0.05)));
}

DetailLevels DetailLevels::remade(const std::function<RenderMesh(const RenderMesh&)>& make) const {
    DetailLevels other = *this;
    for (Level& level : other.levels_) level.mesh = std::make_shared<RenderMesh>(make(*level.mesh));
    return other;
}

}  // namespace hitlab
