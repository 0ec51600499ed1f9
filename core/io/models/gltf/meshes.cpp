#include "core/io/models/gltf/data.hpp"

#include "core/base/text.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::gltf {
namespace {

/// KHR_texture_transform scales, then rotates, then translates.
glm::dmat3x2 uv_transform_of(const tinygltf::Value& stated) {
    const double angle = number_or(member(stated, "rotation"), 0);
    const auto pair = [&](const char* key, double fallback) {
        return Vec2(item_or(member(stated, key), 0, fallback), item_or(member(stated, key), 1, fallback));
    };
    const Vec2 scale = pair("scale", 1);
    return {Vec2(std::cos(angle), -std::sin(angle)) * scale.x, Vec2(std::sin(angle), std::cos(angle)) * scale.y,
            pair("offset", 0)};
}

/// Adds one primitive to a mesh. It copies only the vertices in use, since many primitives may share one long accessor.
class PrimitiveReader {
public:
    PrimitiveReader(const tinygltf::Model& model, Data& data, const tinygltf::Primitive& primitive)
        : model_(model), data_(data), primitive_(primitive) {}

    Result<> add_to(AssetMesh& mesh) {
        if (member(primitive_.extensions, "KHR_draco_mesh_compression").IsObject()) {
            HITLAB_TRY(unpacked, unpack_draco(model_, data_, primitive_));
            numbers_ = std::move(unpacked);
            is_list_ = true;
        } else if (primitive_.indices >= 0) {
            HITLAB_TRY(indices, data_.numbers(primitive_.indices, 1));
            numbers_.indices = std::move(indices);
        }
        HITLAB_TRY(positions, attribute("POSITION", 3));
        vertex_count_ = positions->count;
        Model piece;
        HITLAB_CHECK(read_triangles(piece.mesh.triangles));
        if (piece.mesh.triangles.empty()) return {};
        renumber(piece.mesh.triangles);
        for (const std::uint32_t vertex : used_) piece.mesh.vertices.push_back(positions->vec3(vertex));
        HITLAB_CHECK(read_attributes(piece));
        HITLAB_CHECK(read_morphs(mesh));
        HITLAB_CHECK(read_influences(mesh));
        mesh.model.append(piece, -1);
        return check_triangle_count(mesh.model.mesh.triangles.size());
    }

    [[nodiscard]] bool has_spare_indices() const { return is_list_ && corner_count() % 3 != 0; }

private:
    [[nodiscard]] std::size_t corner_count() const {
        return numbers_.indices ? numbers_.indices->count : vertex_count_;
    }

    /// Returns null if the primitive has no such attribute.
    Result<const Numbers*> attribute(const std::string& name, std::size_t min_width) {
        const auto stated = primitive_.attributes.find(name);
        if (stated == primitive_.attributes.end()) return nullptr;
        if (!numbers_.attributes.contains(name)) {
            HITLAB_TRY(numbers,
                       data_.numbers(stated->second, min_width, std::max<std::size_t>(vertex_count_, 1 << 16)));
            numbers_.attributes[name] = std::move(numbers);
        }
        const Numbers& found = numbers_.attributes[name];
        if (found.count < vertex_count_ || found.width < min_width)
            return fail("its {} has too few numbers for its {} vertices", excerpt(name), with_commas(vertex_count_));
        return &found;
    }

    Result<> read_triangles(std::vector<Triangle>& triangles) const {
        const std::size_t count = corner_count();
        HITLAB_CHECK(check_triangle_count(is_list_ ? count / 3 : count));
        std::vector<std::uint32_t> corners(count);
        for (std::size_t i = 0; i < count; ++i) {
            const double index = numbers_.indices ? numbers_.indices->at(i) : static_cast<double>(i);
            if (!(index >= 0 && index < static_cast<double>(vertex_count_)))
                return fail("vertex index {} out of range ({} vertices)", index, vertex_count_);
            corners[i] = static_cast<std::uint32_t>(index);
        }
        for (std::size_t i = 2; i < count; i += is_list_ ? 3 : 1) {
            Triangle triangle{corners[i - 2], corners[i - 1], corners[i]};
            if (!is_list_ && primitive_.mode == TINYGLTF_MODE_TRIANGLE_FAN) triangle[0] = corners[0];
            if (!is_list_ && primitive_.mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1)
                std::swap(triangle[0], triangle[1]);
            // Strips are stitched together by degenerate triangles.
            if (is_list_ || !repeats_a_vertex(triangle)) triangles.push_back(triangle);
        }
        return {};
    }

    /// Drops unused vertices. The others keep their order.
    void renumber(std::vector<Triangle>& triangles) {
        assert(!triangles.empty());
        std::uint32_t lowest = ~0U, highest = 0;
        for (const Triangle& triangle : triangles) {
            lowest = std::min(lowest, std::ranges::min(triangle));
            highest = std::max(highest, std::ranges::max(triangle));
        }
        std::vector<std::uint32_t> new_index(highest - lowest + 1);
        for (const Triangle& triangle : triangles) {
            for (const std::uint32_t vertex : triangle) new_index[vertex - lowest] = 1;
        }
        for (std::uint32_t i = 0; i < new_index.size(); ++i) {
            if (std::exchange(new_index[i], used_.size()) != 0) used_.push_back(lowest + i);
        }
        for (Triangle& triangle : triangles) {
            for (std::uint32_t& vertex : triangle) vertex = new_index[vertex - lowest];
        }
    }

    Result<> read_attributes(Model& piece) {
        const bool has_material = primitive_.material >= 0 && primitive_.material < std::ssize(model_.materials);
        const BaseColor base = has_material ? BaseColor::of(model_.materials[primitive_.material]) : BaseColor();
        HITLAB_TRY(normals, attribute("NORMAL", 3));
        HITLAB_TRY(uvs, attribute(fmt::format("TEXCOORD_{}", base.uv_set), 2));
        HITLAB_TRY(colors, attribute("COLOR_0", 3));
        for (const std::uint32_t vertex : used_) {
            if (normals) piece.normals.values.push_back(transformed_normal(Mat3(1), normals->vec3(vertex)));
            if (uvs) piece.uvs.values.emplace_back(base.uv_transform * Vec3(uvs->at(vertex, 0), uvs->at(vertex, 1), 1));
            if (colors) piece.colors.push_back(from_linear(base.factor * glm::vec3(colors->vec3(vertex))));
        }
        if (normals) piece.normals.indices = piece.mesh.triangles;
        if (uvs) piece.uvs.indices = piece.mesh.triangles;
        piece.end_run(-1, has_material ? primitive_.material : -1);
        return {};
    }

    Result<> read_morphs(AssetMesh& mesh) {
        mesh.morphs.resize(std::max(mesh.morphs.size(), primitive_.targets.size()));
        for (std::size_t i = 0; i < primitive_.targets.size(); ++i) {
            const auto stated = primitive_.targets[i].find("POSITION");
            if (stated == primitive_.targets[i].end()) continue;
            HITLAB_TRY(offsets, data_.numbers(stated->second, 3, vertex_count_));
            if (offsets.count < vertex_count_) return fail("morph target {} has too few vertices", i);
            mesh.morphs[i].offsets.resize(mesh.model.mesh.vertices.size());
            for (const std::uint32_t vertex : used_) mesh.morphs[i].offsets.emplace_back(offsets.vec3(vertex));
        }
        return {};
    }

    Result<> read_influences(AssetMesh& mesh) {
        const auto base = static_cast<std::uint32_t>(mesh.model.mesh.vertices.size());
        for (int set = 0;; ++set) {
            HITLAB_TRY(joints, attribute(fmt::format("JOINTS_{}", set), 1));
            HITLAB_TRY(weights, attribute(fmt::format("WEIGHTS_{}", set), 1));
            if (!joints || !weights) return {};
            for (std::uint32_t i = 0; i < used_.size(); ++i) {
                for (std::size_t k = 0; k < std::min(joints->width, weights->width); ++k) {
                    const double joint = joints->at(used_[i], k);
                    const auto weight = static_cast<float>(weights->at(used_[i], k));
                    if (weight == 0) continue;
                    if (!(joint >= 0 && joint < 4e9)) return fail("a vertex uses joint {}, which is missing", joint);
                    mesh.influences.push_back({base + i, static_cast<std::uint32_t>(joint), weight});
                }
            }
        }
    }

    const tinygltf::Model& model_;
    Data& data_;
    const tinygltf::Primitive& primitive_;
    PrimitiveData numbers_;
    /// Whether it is a triangle list, and not a strip or a fan.
    bool is_list_ = primitive_.mode != TINYGLTF_MODE_TRIANGLE_STRIP && primitive_.mode != TINYGLTF_MODE_TRIANGLE_FAN;
    std::size_t vertex_count_ = 0;
    std::vector<std::uint32_t> used_;
};

}  // namespace

BaseColor BaseColor::of(const tinygltf::Material& material) {
    const tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
    const tinygltf::Value& glossy = member(material.extensions, "KHR_materials_pbrSpecularGlossiness");
    const tinygltf::Value& diffuse = member(glossy, "diffuseTexture");
    BaseColor base{.texture = pbr.baseColorTexture.index, .uv_set = pbr.baseColorTexture.texCoord};
    const tinygltf::Value* transform = &member(pbr.baseColorTexture.extensions, "KHR_texture_transform");
    if (diffuse.IsObject()) {
        base = {.texture = index_or_none(member(diffuse, "index")),
                .uv_set = std::max(0, index_or_none(member(diffuse, "texCoord")))};
        transform = &member(member(diffuse, "extensions"), "KHR_texture_transform");
    }
    for (int i = 0; i < 3; ++i) {
        const double factor = i < std::ssize(pbr.baseColorFactor) ? pbr.baseColorFactor[i] : 1;
        base.factor[i] = static_cast<float>(item_or(member(glossy, "diffuseFactor"), i, factor));
    }
    base.uv_transform = uv_transform_of(*transform);
    if (const int set = index_or_none(member(*transform, "texCoord")); set >= 0) base.uv_set = set;
    return base;
}

Result<AssetMesh> read_mesh(const tinygltf::Model& model, Data& data, const tinygltf::Mesh& mesh,
                            std::vector<std::string>& warnings) {
    AssetMesh result{mesh.name};
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
        const bool is_points_or_lines = primitive.mode >= 0 && primitive.mode < TINYGLTF_MODE_TRIANGLES;
        if (is_points_or_lines || !primitive.attributes.contains("POSITION")) continue;
        if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
            return fail("a primitive has the unknown mode {}", primitive.mode);
        PrimitiveReader reader(model, data, primitive);
        HITLAB_CHECK(reader.add_to(result));
        if (reader.has_spare_indices())
            warnings.push_back(fmt::format("ignored the last indices of mesh \"{}\", which make no whole triangle",
                                           excerpt(mesh.name)));
    }
    const tinygltf::Value& names = member(mesh.extras, "targetNames");
    for (std::size_t i = 0; i < result.morphs.size(); ++i) {
        result.morphs[i].offsets.resize(result.model.mesh.vertices.size());
        if (i < names.ArrayLen()) result.morphs[i].name = names.Get<tinygltf::Value::Array>()[i].Get<std::string>();
    }
    return result;
}

}  // namespace hitlab::gltf
