#include "core/io/models/urdf/urdf.hpp"

#include "core/asset/bake.hpp"
#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/models/reading.hpp"
#include "core/io/models/robot_reading.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::urdf {
namespace {

/// A binary STL of this size has no triangles. CAD exporters write one for a link that is only a frame.
constexpr std::uintmax_t empty_stl_bytes = 84;

/// A <visual> or a <collision>.
struct LinkGeometry {
    pugi::xml_node element;
    /// The transform into the link's frame, including the mesh's scale.
    Affine place;
    /// Centred on the origin. Without a primitive, `file` is the index of a mesh file.
    std::optional<Shape> primitive;
    std::size_t file = 0;
};

struct MeshFile {
    Path path;
    pugi::xml_node first_use;
    Result<Model> model;
    /// Where its materials start among the tree's, once a visual shows it.
    std::optional<int> first_material;
};

/// ROS takes the unit that a file declares, but not its up axis.
Result<Model> read_as_ros_does(const Path& path) {
    if (is_robot_file(path)) return fail("{}: a robot cannot be the mesh of a link", path.string());
    if (!is_tree_file(path)) return read_model(path, {}, nullptr, Textures::on_demand);
    HITLAB_TRY(tree, read_tree(path));
    tree.declared.axes = Mat3(1);
    return bake(tree, TreePose::at_rest(tree));
}

bool is_a_gltf(const MeshFile& file) {
    return extension_of(file.path) == ".gltf" || extension_of(file.path) == ".glb";
}

const Affine y_up_to_z_up{Mat3(1, 0, 0, 0, 0, 1, 0, -1, 0)};

class GeometryReader {
public:
    GeometryReader(const Fields& fields, const RobotImport& import, Robot& robot)
        : fields_(fields),
          import_(import),
          robot_(robot),
          tree_(robot.tree),
          textures_(robot.source.path.parent_path(), tree_.warnings, tree_.side_files) {}

    Result<> read(std::span<const pugi::xml_node> links, Progress* progress) {
        std::vector<std::vector<LinkGeometry>> visuals, collisions;
        for (const pugi::xml_node link : links) {
            HITLAB_CHECK(read_pieces(link, "visual", visuals.emplace_back()));
            HITLAB_CHECK(read_pieces(link, "collision", collisions.emplace_back()));
        }
        HITLAB_CHECK(load_files(progress));
        if (!import_.is_gltf_z_up.value_or(false)) turn_gltfs(visuals, collisions);
        HITLAB_CHECK(check_triangle_count(triangles_in(visuals) + triangles_in(collisions)));
        for (const pugi::xml_node material : links[0].parent().children("material")) name_material(material);
        for (const std::vector<LinkGeometry>& pieces : visuals) {
            for (const LinkGeometry& piece : pieces) name_material(piece.element.child("material"));
        }
        for (int link = 0; link < robot_.link_count(); ++link) {
            HITLAB_CHECK(give_collision(link, collisions[link]));
            if (!lacking_.contains(links[link])) HITLAB_CHECK(show(link, visuals[link]));
            if (lacking_.contains(links[link])) show_collision_geometry(link);
        }
        if (!tree_.meshes.empty()) return {};
        // Without visuals, a robot would have nothing to show or to fit.
        for (int link = 0; link < robot_.link_count(); ++link) show_collision_geometry(link);
        if (tree_.meshes.empty()) return fail("no link has a <visual> or a <collision> with any geometry");
        tree_.warnings.emplace_back("no link has a <visual>, so the collision geometry stands in for those");
        return {};
    }

private:
    Result<> read_pieces(pugi::xml_node link, const char* kind, std::vector<LinkGeometry>& pieces) {
        for (const pugi::xml_node element : link.children(kind)) {
            HITLAB_TRY(origin, fields_.origin(element));
            LinkGeometry piece{element, origin.affine()};
            const pugi::xml_node shape = element.child("geometry").find_child([](pugi::xml_node child) {
                return child.type() == pugi::node_element;
            });
            const bool is_mesh = std::string_view(shape.name()) == "mesh";
            HITLAB_TRY(has_geometry, !shape ? false : is_mesh ? read_mesh(shape, piece) : read_primitive(shape, piece));
            if (has_geometry) pieces.push_back(std::move(piece));
            if (!has_geometry && !lacking_.contains(link))
                fields_.warn_at(element, fmt::format("left out a <{}> that is empty or has no size", kind));
            if (std::ssize(pieces) > limits::collider_parts)
                return fields_.fail_at(
                    link, fmt::format("a link has more than {} <{}>", with_commas(limits::collider_parts), kind));
        }
        return {};
    }

    /// Returns false if the shape has no size.
    Result<bool> read_primitive(pugi::xml_node shape, LinkGeometry& piece) const {
        const std::string_view name = shape.name();
        const auto negative = [&] {
            return fields_.fail_at(shape,
                                   fmt::format("a <{}> has a size below 0 or beyond {:g}", name, limits::coordinate));
        };
        if (name == "box") {
            HITLAB_TRY(size, fields_.vector(shape, "size"));
            if (min_component(size) < 0) return negative();
            piece.primitive = Box{Vec3(0), size / 2.0};
            return size.x * size.y + size.y * size.z + size.z * size.x > 0;
        }
        if (name != "sphere" && name != "cylinder" && name != "capsule" && name != "drake:capsule")
            return fields_.fail_at(
                shape, fmt::format("<{}> is none of mesh, box, cylinder, sphere and capsule", excerpt(name)));
        HITLAB_TRY(radius, fields_.number(shape, "radius"));
        HITLAB_TRY(height, name == "sphere" ? 0.0 : fields_.number(shape, "length"));
        if (std::min(radius, height) < 0 || std::max(radius, height) > limits::coordinate) return negative();
        const Vec3 end(0, 0, height / 2);
        if (name != "cylinder") {
            piece.primitive = height > 0 ? Shape(Capsule{-end, end, radius}) : Shape(Sphere{Vec3(0), radius});
        } else if (const Result<Shape> cylinder = Hull::of({-end, end, radius})) {
            piece.primitive = *cylinder;
        }
        return piece.primitive && radius > 0;
    }

    Result<Path> find_file(pugi::xml_node element) {
        HITLAB_TRY(name, fields_.text(element, "filename"));
        RobotSource& source = robot_.source;
        if (const auto known = source.files.find(name); known != source.files.end()) return known->second;
        const Result<FoundFile> found = find_robot_file(name, source.path.parent_path(), import_.packages);
        if (!found)
            return fields_.fail_at(element, fmt::format("{} \"{}\": {}", element.name(), name, found.error().message));
        if (!found->package.empty()) source.packages.try_emplace(found->package, found->package_folder);
        tree_.side_files.push_back(found->path);
        return source.files[name] = found->path;
    }

    /// Primitives stand in for a missing file, but not for a whole package, which the user has only to point at.
    static bool can_stand_in(pugi::xml_node element, const Error& error) {
        const pugi::xml_node geometry = element.parent().child("collision").child("geometry");
        const bool is_a_file = error.message.find(missing_file_cause) != std::string::npos;
        return std::string_view(element.name()) == "visual" && geometry && (is_a_file || geometry.child("mesh"));
    }

    /// Returns false if the file name or the file is empty.
    Result<bool> read_mesh(pugi::xml_node mesh, LinkGeometry& piece) {
        if (mesh.attribute("filename") && trim(mesh.attribute("filename").value()).empty()) return false;
        const Result<Path> found = find_file(mesh);
        if (!found && can_stand_in(piece.element, found.error())) {
            if (lacking_.insert(piece.element.parent()).second)
                tree_.warnings.push_back(found.error().message +
                                         "; the link's collision geometry stands in for its visuals");
            return false;
        }
        HITLAB_TRY(path, found);
        if (std::error_code ignored; extension_of(path) == ".stl" && file_size(path, ignored) == empty_stl_bytes)
            return false;
        HITLAB_TRY(scale, fields_.vector(mesh, "scale", Vec3(1)));
        if (!std::isnormal(scale.x * scale.y * scale.z))
            return fields_.fail_at(mesh, "the scale of <mesh> flattens it");
        piece.place.linear = piece.place.linear * scaling(scale);
        piece.file = static_cast<std::size_t>(std::ranges::find(files_, path, &MeshFile::path) - files_.begin());
        if (piece.file == files_.size()) files_.push_back({path, mesh});
        return true;
    }

    Result<> load_files(Progress* progress) {
        std::atomic<std::size_t> done = 0;
        parallel_each(files_.size(), [&](std::size_t i) {
            if (keep_going(progress, static_cast<double>(done++) / static_cast<double>(files_.size())))
                files_[i].model = read_as_ros_does(files_[i].path);
        });
        if (!keep_going(progress, 1)) return fail("cancelled");
        for (const MeshFile& file : files_) {
            if (!file.model) return fields_.fail_at(file.first_use, file.model.error().message);
            for (const std::string& warning : file.model->warnings)
                tree_.warnings.push_back(fmt::format("{}: {}", path_text(file.path.filename()), warning));
            tree_.side_files.insert(tree_.side_files.end(), file.model->side_files.begin(),
                                    file.model->side_files.end());
        }
        return {};
    }

    [[nodiscard]] Aabb bounds_of(std::span<const LinkGeometry> pieces, const Affine& of_gltfs) const {
        Aabb box;
        for (const LinkGeometry& piece : pieces) {
            if (piece.primitive) {
                box.grow(bounds(transformed(*piece.primitive, piece.place)));
                continue;
            }
            const MeshFile& file = files_[piece.file];
            const Affine place = is_a_gltf(file) ? piece.place * of_gltfs : piece.place;
            for (const Vec3& vertex : file.model->mesh.vertices) box.grow(place(vertex));
        }
        return box;
    }

    /// glTF has Y up, but many robots were made for readers that ignore that. Their collision geometry gives them away.
    void turn_gltfs(const std::vector<std::vector<LinkGeometry>>& visuals,
                    const std::vector<std::vector<LinkGeometry>>& collisions) {
        if (std::ranges::none_of(files_, is_a_gltf)) return;
        const auto misfit = [&](const Affine& turn) {
            double sum = 0;
            for (std::size_t link = 0; link < visuals.size(); ++link) {
                const Aabb shown = bounds_of(visuals[link], turn), solid = bounds_of(collisions[link], turn);
                if (!shown.empty() && !solid.empty())
                    sum += distance(shown.min, solid.min) + distance(shown.max, solid.max);
            }
            return sum;
        };
        constexpr double clearly_better = 0.6;
        if (!import_.is_gltf_z_up && misfit({}) < clearly_better * misfit(y_up_to_z_up)) {
            tree_.warnings.emplace_back(
                "its glTF meshes are taken to have Z up, as its collision geometry shows; RViz and Drake will turn "
                "them");
            return;
        }
        for (MeshFile& file : files_) {
            if (is_a_gltf(file)) file.model->transform(y_up_to_z_up);
        }
    }

    [[nodiscard]] std::size_t triangles_in(const std::vector<std::vector<LinkGeometry>>& links) const {
        std::size_t count = 0;
        for (const std::vector<LinkGeometry>& pieces : links) {
            for (const LinkGeometry& piece : pieces)
                count += piece.primitive ? std::size_t{visual_segments} * visual_segments
                                         : files_[piece.file].model->mesh.triangles.size();
        }
        return count;
    }

    static bool defines_material(pugi::xml_node material) {
        return material.child("color") || material.child("texture");
    }

    /// A material may be defined in any one place, and used by its name in all others.
    void name_material(pugi::xml_node material) {
        if (defines_material(material)) named_materials_.try_emplace(material.attribute("name").value(), material);
    }

    /// Returns the index of a visual's <material>, or of the default material.
    Result<int> material_of(pugi::xml_node element) {
        if (!defines_material(element)) {
            const auto named = named_materials_.find(element.attribute("name").value());
            element = element && named != named_materials_.end() ? named->second : pugi::xml_node();
        }
        if (const auto known = material_indices_.find(element); known != material_indices_.end()) return known->second;
        Material material{element.attribute("name").as_string("plain"), plain_link_color};
        if (const pugi::xml_node color = element.child("color"); color.attribute("rgba")) {
            std::array<double, 4> rgba{};
            HITLAB_CHECK(fields_.numbers(color, "rgba", rgba));
            material.color = to_color(glm::vec4(clamp(Vec3(rgba[0], rgba[1], rgba[2]), 0.0, 1.0), 1));
        }
        if (const pugi::xml_node texture = element.child("texture"); *texture.attribute("filename").value() != '\0') {
            const Result<Path> path = find_file(texture);
            if (path) material.texture_on_demand = textures_.from_file(path->string());
            if (!path) tree_.warnings.push_back(path.error().message);
            if (material.has_texture() && !element.child("color")) material.color = white;
        }
        tree_.materials.push_back(std::move(material));
        return material_indices_[element] = static_cast<int>(tree_.materials.size()) - 1;
    }

    /// Returns the model in the link's frame, with the tree's materials. As in RViz, a mesh's materials override the
    /// visual's.
    Result<Model> model_of(const LinkGeometry& piece) {
        Model model =
            piece.primitive ? Model::of(surface_mesh(*piece.primitive, visual_segments)) : *files_[piece.file].model;
        model.transform(piece.place);
        for (TriangleRun& run : model.runs) {
            if (run.material < 0) {
                HITLAB_TRY(material, material_of(piece.element.child("material")));
                run.material = material;
                continue;
            }
            std::optional<int>& first = files_[piece.file].first_material;
            if (!first) {
                first = static_cast<int>(tree_.materials.size());
                tree_.materials.insert(tree_.materials.end(), model.materials.begin(), model.materials.end());
            }
            run.material += *first;
        }
        return model;
    }

    Result<> show(int link, std::span<const LinkGeometry> visuals) {
        if (visuals.empty()) return {};
        Model whole;
        std::vector<Shape> primitives;
        for (const LinkGeometry& piece : visuals) {
            HITLAB_TRY(model, model_of(piece));
            // Vertex colours replace materials, so append() needs the materials to convert them.
            if (!whole.colors.empty() || !model.colors.empty()) whole.materials = tree_.materials;
            whole.append(model, -1);
            if (piece.primitive) primitives.push_back(transformed(*piece.primitive, piece.place));
        }
        whole.materials.clear();
        const Aabb box = whole.mesh.bounds();
        if (const Result<> within = check_coordinate(max(absolute(box.min), absolute(box.max))); !within)
            return fields_.fail_at(visuals[0].element, within.error().message);
        if (primitives.size() == visuals.size()) robot_.links[link].primitives = std::move(primitives);
        show_on_link(robot_, link, std::move(whole));
        return {};
    }

    Result<> give_collision(int link, std::span<const LinkGeometry> collisions) {
        std::vector<Part> parts;
        for (const LinkGeometry& piece : collisions) {
            const char* const name = piece.element.attribute("name").value();
            if (piece.primitive) {
                parts.push_back({transformed(*piece.primitive, piece.place), name});
                continue;
            }
            Mesh mesh;
            mesh.append(welded(files_[piece.file].model->mesh), piece.place);
            const Aabb box = mesh.bounds();
            if (const Result<> within = check_coordinate(max(absolute(box.min), absolute(box.max))); !within)
                return fields_.fail_at(piece.element, within.error().message);
            const Result<Hull> hull = is_convex(mesh) ? Hull::around(compacted(mesh).vertices) : fail("concave");
            parts.push_back({hull ? Shape(*hull) : Shape(MeshShape(std::move(mesh))), name});
        }
        set_link_collision(robot_, link, std::move(parts));
        return {};
    }

    /// Draws a link's collision geometry in place of its visuals.
    void show_collision_geometry(int index) {
        Link& link = robot_.links[index];
        if (!link.collision) return;
        const std::vector<Part>& parts = link.collision->parts();
        Mesh mesh;
        for (const Shape& part : parts) mesh.append(surface_mesh(part, visual_segments));
        link.primitives = std::ranges::all_of(parts, is_solid) ? shapes_of(parts) : std::vector<Shape>();
        show_on_link(robot_, index, Model::of(std::move(mesh)));
    }

    const Fields& fields_;
    const RobotImport& import_;
    Robot& robot_;
    AssetTree& tree_;
    TextureCache textures_;
    std::vector<MeshFile> files_;
    /// The links of which a visual mesh is missing.
    std::set<pugi::xml_node> lacking_;
    std::map<std::string, pugi::xml_node> named_materials_;
    std::map<pugi::xml_node, int> material_indices_;
};

}  // namespace

Result<> read_geometry(const Fields& fields, std::span<const pugi::xml_node> elements, const RobotImport& import,
                       Progress* progress, Robot& robot) {
    assert(!elements.empty() && elements.size() == robot.links.size());
    return GeometryReader(fields, import, robot).read(elements, progress);
}

}  // namespace hitlab::urdf
