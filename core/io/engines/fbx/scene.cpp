#include "core/io/engines/fbx/scene.hpp"

#include <bit>

#include "core/base/text.hpp"
#include "core/mesh/adjacency.hpp"
#include "core/mesh/model.hpp"

namespace hitlab::writers {
namespace {

constexpr double centimetres_per_metre = 100;

template <class Vector>
void append_components(std::vector<double>& list, const Vector& vector) {
    for (int i = 0; i < Vector::length(); ++i) list.push_back(vector[i]);
}

/// Returns Euler angles in degrees, about the fixed X, then Y, then Z.
Vec3 fbx_angles(const Quat& rotation) {
    return degrees(roll_pitch_yaw(rotation)) + 0.0;
}

/// Returns the materials that the model's triangles use, in the order of a node's slots.
std::vector<int> material_slots(const Model& model) {
    std::set<int> used;
    for (const TriangleRun& run : model.runs) used.insert(run.material);
    return {used.begin(), used.end()};
}

/// Fills a "Geometry" record. Each of its attributes is an element of its one layer.
class FbxGeometry {
public:
    FbxGeometry(FbxRecord& record, const Model& model)
        : record_(record), model_(model), mesh_(welded(model.mesh)), normals_(corner_normals(model)) {
        for (std::uint32_t corner = 0; corner < normals_.size(); ++corner) {
            if (!repeats_a_vertex(mesh_.triangles[corner / 3])) corners_.push_back(corner);
        }
    }

    void write() {
        std::vector<double> points;
        for (const Vec3& vertex : mesh_.vertices) append_components(points, vertex * centimetres_per_metre);
        // The last corner of a polygon has its bits flipped.
        std::vector<std::int32_t> indices;
        for (const std::uint32_t corner : corners_) {
            const auto index = static_cast<std::int32_t>(vertex_at(mesh_, corner));
            indices.push_back(corner % 3 == 2 ? ~index : index);
        }
        record_.add("GeometryVersion", 124);
        record_.add("Vertices", points);
        record_.add("PolygonVertexIndex", indices);
        write_edges();
        write_normals();
        if (!model_.uvs.values.empty()) write_uvs();
        if (!model_.colors.empty()) write_colors();
        write_materials();

        FbxRecord& layer = record_.add("Layer", 0);
        layer.add("Version", 100);
        for (const char* type : elements_) {
            FbxRecord& element = layer.add("LayerElement");
            element.add("Type", type);
            element.add("TypedIndex", 0);
        }
    }

private:
    FbxRecord& add_element(const char* type, const char* name, const char* mapping, const char* reference) {
        elements_.push_back(type);
        FbxRecord& element = record_.add(type, 0);
        element.add("Version", std::string_view(type) == "LayerElementSmoothing" ? 102 : 101);
        element.add("Name", name);
        element.add("MappingInformationType", mapping);
        element.add("ReferenceInformationType", reference);
        return element;
    }

    /// An edge is identified by the corner that it starts at, and is smooth where the normals on its two sides agree.
    void write_edges() {
        constexpr float min_cosine = 0.9999F;
        const Adjacency adjacency(mesh_);
        std::vector<std::int32_t> edges, smooth;
        for (std::size_t i = 0; i < corners_.size(); ++i) {
            const std::uint32_t side = corners_[i];
            std::uint32_t lower = adjacency.across(side);
            while (lower > side) lower = adjacency.across(lower);
            if (lower != side) continue;
            const std::uint32_t other = adjacency.across(side);
            edges.push_back(static_cast<std::int32_t>(i));
            smooth.push_back(static_cast<std::int32_t>(
                other == side || (dot(normals_[side], normals_[Adjacency::next(other)]) > min_cosine &&
                                  dot(normals_[Adjacency::next(side)], normals_[other]) > min_cosine)));
        }
        record_.add("Edges", edges);
        add_element("LayerElementSmoothing", "", "ByEdge", "Direct").add("Smoothing", smooth);
    }

    void write_normals() {
        std::vector<double> values;
        for (const std::uint32_t corner : corners_) append_components(values, normals_[corner]);
        add_element("LayerElementNormal", "", "ByPolygonVertex", "Direct").add("Normals", values);
    }

    void write_uvs() {
        // Our V runs from the top. An extra UV serves the corners that have none.
        std::vector<double> values;
        for (const glm::vec2& uv : model_.uvs.values) append_components(values, glm::vec2(uv.x, 1 - uv.y));
        append_components(values, glm::vec2(0));
        std::vector<std::int32_t> indices;
        for (const std::uint32_t corner : corners_) {
            const std::size_t index = model_.uvs.index(corner / 3, static_cast<int>(corner % 3));
            indices.push_back(static_cast<std::int32_t>(std::min(index, model_.uvs.values.size())));
        }
        FbxRecord& element = add_element("LayerElementUV", "UVMap", "ByPolygonVertex", "IndexToDirect");
        element.add("UV", values);
        element.add("UVIndex", indices);
    }

    void write_colors() {
        std::vector<double> values;
        for (const Color color : model_.colors) append_components(values, to_unit(color));
        std::vector<std::int32_t> indices;
        for (const std::uint32_t corner : corners_)
            indices.push_back(static_cast<std::int32_t>(vertex_at(model_.mesh, corner)));
        FbxRecord& element = add_element("LayerElementColor", "Color", "ByPolygonVertex", "IndexToDirect");
        element.add("Colors", values);
        element.add("ColorIndex", indices);
    }

    void write_materials() {
        const std::vector<int> slots = material_slots(model_);
        std::vector<std::int32_t> indices;
        for (const TriangleRun& run : model_.runs) {
            const auto slot = static_cast<std::int32_t>(std::ranges::lower_bound(slots, run.material) - slots.begin());
            for (const Triangle& triangle : std::span(mesh_.triangles).subspan(run.first, run.count)) {
                if (!repeats_a_vertex(triangle)) indices.push_back(slot);
            }
        }
        add_element("LayerElementMaterial", "", "ByPolygon", "IndexToDirect").add("Materials", indices);
    }

    FbxRecord& record_;
    const Model& model_;
    Mesh mesh_;
    std::vector<glm::vec3> normals_;
    /// The corners of the triangles that welding did not collapse.
    std::vector<std::uint32_t> corners_;
    std::vector<const char*> elements_;
};

}  // namespace

FbxScene::FbxScene(SideFiles& side_files) : side_files_(side_files) {
    FbxRecord& global = file_.add("GlobalSettings");
    global.add("Version", 1000);
    FbxRecord& settings = global.add("Properties70");
    for (const auto& [name, axis] :
         {std::pair{"UpAxis", 1}, {"FrontAxis", 2}, {"CoordAxis", 0}, {"OriginalUpAxis", 1}}) {
        settings.property(name, "int", "Integer", "", axis);
        settings.property(std::string(name) + "Sign", "int", "Integer", "", 1);
    }
    for (const char* name : {"UnitScaleFactor", "OriginalUnitScaleFactor"})
        settings.property(name, "double", "Number", "", 1.0);

    FbxRecord& documents = file_.add("Documents");
    documents.add("Count", 1);
    documents.add("Document", last_id_, "Scene", "Scene").add("RootNode", root);
    file_.add("References");
    definitions_ = &file_.add("Definitions");
    objects_ = &file_.add("Objects");
    connections_ = &file_.add("Connections");
}

FbxRecord& FbxScene::add_object(const char* type, const std::string& name, const char* kind) {
    ++counts_[type];
    return objects_->add(type, ++last_id_, name + std::string("\0\1", 2) + type, kind);
}

FbxScene::Id FbxScene::add_geometry(const std::string& name, const Model& model) {
    FbxGeometry(add_object("Geometry", name, "Mesh"), model).write();
    return last_id_;
}

FbxScene::Id FbxScene::add_node(const Node& node) {
    assert(node.parent <= last_id_ && node.geometry.value_or(root) <= last_id_);
    std::optional<Id> contents = node.geometry;
    if (!contents) {
        add_object("NodeAttribute", node.name, "Null").add("TypeFlags", "Null");
        contents = last_id_;
    }
    FbxRecord& record = add_object("Model", node.name, node.geometry ? "Mesh" : "Null");
    record.add("Version", 232);
    FbxRecord& properties = record.add("Properties70");
    for (const auto& [name, value] : {std::pair{"Lcl Translation", node.transform.position * centimetres_per_metre},
                                      {"Lcl Rotation", fbx_angles(node.transform.rotation)},
                                      {"Lcl Scaling", node.transform.scale}})
        properties.property(name, name, "", "A", value.x, value.y, value.z);
    properties.property("DefaultAttributeIndex", "int", "Integer", "", 0);
    // This value makes a child inherit its parent's whole transform.
    properties.property("InheritType", "enum", "", "", 1);
    for (const auto& [name, value] : node.properties) properties.property(name, "KString", "", "U", value);
    record.add("Shading", true);
    record.add("Culling", "CullingOff");
    connections_->add("C", "OO", last_id_, node.parent);
    connections_->add("C", "OO", *contents, last_id_);
    return last_id_;
}

void FbxScene::add_materials(Id node, const Model& model, Color tint) {
    std::set<Id> attached;
    for (const int index : material_slots(model)) {
        Material material = index < 0 ? Material{"plain"} : model.materials[index];
        // Two slots of one node cannot have the same material, even if they look the same.
        while (!attached.insert(add_material(material, tint)).second) material.name += "_";
        connections_->add("C", "OO", add_material(material, tint), node);
    }
}

FbxScene::Id FbxScene::add_material(const Material& material, Color tint) {
    const ImagePtr image = material.load_texture();
    const Color color = to_color(to_unit(material.color) * to_unit(tint));
    Id& id = materials_[{material.name, std::bit_cast<std::uint32_t>(color), image}];
    if (id != root) return id;
    const std::string name = material_names_.take(plain_name(material.name.empty() ? "plain" : material.name, ":"));
    FbxRecord& record = add_object("Material", name, "");
    id = last_id_;
    record.add("Version", 102);
    record.add("ShadingModel", "lambert");
    const Vec3 diffuse(to_unit(color));
    record.add("Properties70").property("DiffuseColor", "Color", "", "A", diffuse.r, diffuse.g, diffuse.b);
    if (!image) return id;

    // A texture refers to a "Video" object, which names the image file.
    const std::string file = side_files_.add_texture(image);
    FbxRecord& video = add_object("Video", name, "Clip");
    video.add("Type", "Clip");
    video.add("Filename", file);
    video.add("RelativeFilename", file);
    FbxRecord& texture = add_object("Texture", name, "");
    texture.add("Type", "TextureVideoClip");
    texture.add("Version", 202);
    texture.add("FileName", file);
    texture.add("RelativeFilename", file);
    connections_->add("C", "OO", last_id_ - 1, last_id_);
    connections_->add("C", "OP", last_id_, id, "DiffuseColor");
    return id;
}

std::string FbxScene::finish() {
    assert(!counts_.contains("GlobalSettings"));
    counts_["GlobalSettings"] = 1;
    int total = 0;
    for (const auto& [type, count] : counts_) total += count;
    definitions_->add("Version", 100);
    definitions_->add("Count", total);
    for (const auto& [type, count] : counts_) definitions_->add("ObjectType", type).add("Count", count);
    return file_.file();
}

std::string fbx_name(const std::string& name) {
    // Assimp holds 1,023 bytes of a name, which may get a prefix and a number. A colon would end a namespace, and
    // tools that turn the file into text have no way to write a double quote.
    constexpr std::size_t max_bytes = 900;
    return mesh_name(plain_name(truncated(replace_all(name, "\"", "'"), max_bytes), ":"));
}

}  // namespace hitlab::writers
