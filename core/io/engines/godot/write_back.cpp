#include "core/io/engines/godot/write_back.hpp"

#include <set>

#include "core/io/engines/godot/godot.hpp"
#include "core/io/engines/godot/scene_text.hpp"
#include "core/io/engines/names.hpp"
#include "core/io/models/godot/description.hpp"

namespace hitlab {
namespace writers {
namespace {

using GodotKind = godot::Node::Kind;

std::string spelled_out(const Shape& shape) {
    const auto [type, properties] = godot_shape(shape);
    return type + properties + godot_transform(pose_of(shape));
}

/// Parses lines of properties.
TscnFields fields_of(const std::string& lines) {
    TscnSection header = TscnFile::parse("[gd_scene format=3]\n" + lines).value().header;
    header.forget_layout();
    return header.properties;
}

class ShapeEditor {
public:
    ShapeEditor(TscnFile file, const godot::Description& scene)
        : file_(std::move(file)), scene_(scene), uses_(file_.count_references()) {
        for (int node = 0; node < std::ssize(scene.nodes); ++node) indices_[scene.nodes[node].path] = node;
    }

    [[nodiscard]] std::string text() const { return file_.text(); }

    Result<std::string> apply(const NodeColliderChange& change) {
        const auto found =
            indices_.find(change.node == scene_.nodes[0].name && !indices_.contains(change.node) ? "." : change.node);
        if (found == indices_.end()) return fail("the scene has no such node");
        const godot::Node& node = scene_.nodes[found->second];
        if (node.kind == GodotKind::grid)
            return fail("a GridMap has its shapes from its MeshLibrary, so change them there");
        if (node.kind == GodotKind::csg)
            return fail("a CSG shape collides by its own surface; turn off its Use Collision in Godot first");
        const std::vector<Part> parts = change.collider ? change.collider->parts() : std::vector<Part>();
        if (node.kind != GodotKind::plain) return renew_body(node, parts);
        const auto has_mesh = [&](const godot::Node& other) {
            return !other.meshes.empty() && is_at_or_below(other.path, node.path);
        };
        if (!node.is_3d || std::ranges::none_of(scene_.nodes, has_mesh))
            return fail("it is neither a body nor a 3D node with a mesh");
        if (parts.empty()) return "nothing changes";

        // The new body undoes the mesh's scale, so that round parts stay round.
        const Affine scale{scaling(Transform::from(node.world).scale)};
        TscnSection& body = add_node(node.path, "StaticBody3D", "StaticBody3D");
        set_transform(body, Transform::from(godot::without_noise(scale.inverse())));
        const std::string path = body.path();
        for (std::size_t i = 0; i < parts.size(); ++i)
            add_shape(path, {transformed(parts[i].shape, scale), parts[i].name}, i);
        return "a new StaticBody3D with " + counted(parts.size(), "shape");
    }

private:
    Result<std::string> renew_body(const godot::Node& body, std::vector<Part> parts) {
        const godot::BodyShapes old = godot::ShapePlacer(scene_).of(body);
        if (old.frame != body.world)
            return fail(
                "its scale is uneven, which Godot does not support on round shapes; even it out in Godot first");
        // The shapes of a polygon go all together or not at all.
        std::map<std::string, std::vector<std::string>> sources;
        for (std::size_t i = 0; i < old.parts.size(); ++i)
            sources[old.sources[i]->source].push_back(spelled_out(old.parts[i].shape));
        std::multimap<std::string, std::size_t> wanted;
        for (std::size_t i = 0; i < parts.size(); ++i) wanted.emplace(spelled_out(parts[i].shape), i);
        std::erase_if(sources, [&](const auto& source) {
            const bool stays =
                std::ranges::all_of(source.second, [&](const std::string& shape) { return wanted.contains(shape); });
            for (const std::string& shape : stays ? std::span(source.second) : std::span<const std::string>())
                wanted.extract(shape);
            return stays;
        });
        std::set<std::size_t> due;
        for (const auto& [shape, index] : wanted) due.insert(index);
        for (const std::size_t index : due) HITLAB_CHECK(make_fit(body, parts[index].shape));

        // A part takes over the node of its name, or else any that is free, so that groups and scripts stay in use.
        std::size_t changed = 0;
        for (const bool by_name : {true, false}) {
            changed += std::erase_if(due, [&](std::size_t index) {
                const auto source = std::ranges::find_if(sources, [&](const auto& each) {
                    const godot::Use& use = *std::ranges::find(body.shapes, each.first, &godot::Use::source);
                    return !use.is_polygon && each.first.find('/') == std::string::npos &&
                           (!by_name || each.first == parts[index].name);
                });
                if (source == sources.end()) return false;
                set_shape(section_for(tscn_child_path(body.path, source->first)), parts[index].shape);
                sources.erase(source);
                return true;
            });
        }
        for (const auto& [source, shapes] : sources) remove_shape(tscn_child_path(body.path, source));
        for (const std::size_t index : due) add_shape(body.path, parts[index], index);

        std::vector<std::string> counts;
        for (const auto& [count, what] :
             {std::pair{changed, "changed"}, {due.size(), "added"}, {sources.size(), "removed"}}) {
            if (count > 0) counts.push_back(fmt::format("{} {}", counted(count, "shape"), what));
        }
        return counts.empty() ? "nothing changes" : join(counts, ", ");
    }

    /// Under an uneven scale, Godot takes only shapes that stretch.
    static Result<> make_fit(const godot::Node& body, Shape& shape) {
        if (as_mesh(shape) && body.kind != GodotKind::fixed)
            return fail("Godot allows a triangle mesh only on a static body; give it hulls");
        if (godot::is_similarity(body.world.linear) || godot::stretches_with_body(shape)) return {};
        Mesh surface;
        surface.append(surface_mesh(transformed(shape, body.world)), body.world.inverse());
        HITLAB_TRY(hull, Hull::around(surface.vertices));
        shape = hull;
        return {};
    }

    static bool is_at_or_below(const std::string& path, const std::string& top) {
        return top == "." || path == top || path.starts_with(top + "/");
    }

    static std::string parent_of(const std::string& path) {
        const std::size_t slash = path.rfind('/');
        return slash == std::string::npos ? "." : path.substr(0, slash);
    }

    std::vector<TscnSection>::iterator find(const std::string& path) {
        const std::string name = godot_string(path.substr(path.rfind('/') + 1));
        return std::ranges::find_if(file_.nodes, [&](const TscnSection& node) {
            return (path == "." || node.heading.get("name") == name) && node.path() == path;
        });
    }

    /// Whether this file creates the node, and does not merely override it.
    bool is_declared(const std::string& path) {
        const auto node = find(path);
        return node != file_.nodes.end() && !(node->heading.get("type") + node->heading.get("instance")).empty();
    }

    /// Godot's editor drops what a scene says about the inside of an instance, unless that has editable children.
    void make_editable(std::string path) {
        while (path != "." && !is_declared(path)) {
            path = parent_of(path);
            const auto is_listed = [&](const TscnSection& other) {
                return other.tag == "editable" && other.text("path") == path;
            };
            if (indices_.contains(path) && !scene_.nodes[indices_[path]].instance.empty() &&
                std::ranges::none_of(file_.others, is_listed))
                file_.others.push_back({"editable", {{{"path", godot_string(path)}}}});
        }
    }

    /// Puts a section after those of its nearest ancestor that has any.
    TscnSection& insert_node(const std::string& parent, const std::string& name) {
        auto place = file_.nodes.end();
        for (std::string above = parent;; above = parent_of(above)) {
            const auto last = std::find_if(file_.nodes.rbegin(), file_.nodes.rend(),
                                           [&](const TscnSection& node) { return is_at_or_below(node.path(), above); });
            place = last.base();
            if (last != file_.nodes.rend() || above == ".") break;
        }
        return *file_.nodes.insert(place, {"node", {{{"name", godot_string(name)}}}});
    }

    TscnSection& section_for(const std::string& path) {
        make_editable(path);
        if (const auto node = find(path); node != file_.nodes.end()) return *node;
        TscnSection& added = insert_node(parent_of(path), path.substr(path.rfind('/') + 1));
        added.heading.set("parent", godot_string(parent_of(path)));
        return added;
    }

    TscnSection& add_node(const std::string& parent, const std::string& wanted, const char* type) {
        make_editable(parent);
        const std::vector<std::string>& siblings =
            indices_.contains(parent) ? scene_.nodes[indices_[parent]].children : std::vector<std::string>();
        std::string name = wanted;
        for (int number = 2;
             std::ranges::count(siblings, name) > 0 || find(tscn_child_path(parent, name)) != file_.nodes.end();
             ++number)
            name = fmt::format("{}_{}", wanted, number);
        TscnSection& node = insert_node(parent, name);
        node.heading.set("type", godot_string(type));
        node.heading.set("parent", godot_string(parent));
        return node;
    }

    void add_shape(const std::string& body, const Part& part, std::size_t index) {
        const std::string name = plain_name(part.name, not_in_godot_names);
        set_shape(add_node(body, name.empty() ? default_part_name(part.shape, index) : name, "CollisionShape3D"),
                  part.shape);
    }

    /// The identity is written only over another value, which an instanced scene may have.
    static void set_transform(TscnSection& node, const Transform& transform) {
        if (transform != Transform{} || !node.properties.get("transform").empty() || node.heading.get("type").empty())
            node.properties.set("transform", fields_of(godot_transform(transform)).get("transform"));
        for (const char* key : {"position", "rotation", "scale"}) node.properties.set(key, "");
    }

    /// A resource is changed in place only if nothing else uses it.
    void set_shape(TscnSection& node, const Shape& shape) {
        const auto [type, properties] = godot_shape(shape);
        set_transform(node, pose_of(shape));
        const std::string present = node.properties.get("shape");
        TscnSection* resource = file_.resource(present);
        if (!resource || resource->tag != "sub_resource" || resource->text("type") != type || uses_[present] != 1) {
            release(present);
            TscnSection added{"sub_resource", {{{"type", godot_string(type)}}}};
            do {
                added.heading.set("id", godot_string(fmt::format("{}_hitlab{}", type, ++last_id_)));
            } while (file_.resource(tscn_reference(added)));
            node.properties.set("shape", tscn_reference(added));
            resource = &file_.resources.emplace_back(std::move(added));
        }
        for (const TscnField& field : fields_of(properties).items) resource->properties.set(field.key, field.value);
        // hitlab has both sides as triangles already.
        resource->properties.set("backface_collision", "");
    }

    void release(const std::string& reference) {
        const TscnSection* resource = file_.resource(reference);
        if (resource && --uses_[reference] == 0 && resource->tag == "sub_resource")
            file_.resources.erase(file_.resources.begin() + (resource - file_.resources.data()));
    }

    /// A shape is only disabled if it is another scene's, or if anything is attached to it or may refer to it.
    void remove_shape(const std::string& path) {
        const auto node = find(path);
        const std::string name = path.substr(path.rfind('/') + 1);
        const auto is_own_key = [](const TscnField& field) {
            return field.key == "transform" || field.key == "shape" || field.key.starts_with("debug_") ||
                   field.key.starts_with("metadata/_hitlab");
        };
        const auto mentions_it = [&](const TscnSection& other) {
            const auto names_it = [&](const TscnField& field) {
                return field.value.find("NodePath(") != std::string::npos &&
                       field.value.find(name) != std::string::npos;
            };
            return is_at_or_below(other.text("parent"), path) || other.text("from") == path ||
                   other.text("to") == path || std::ranges::any_of(other.properties.items, names_it);
        };
        const bool is_free =
            node != file_.nodes.end() && node->text("type") == "CollisionShape3D" &&
            node->heading.get("groups").empty() && std::ranges::all_of(node->properties.items, is_own_key) &&
            std::ranges::none_of(file_.nodes, mentions_it) && std::ranges::none_of(file_.others, mentions_it) &&
            std::ranges::none_of(file_.resources, mentions_it);
        if (!is_free) return section_for(path).properties.set("disabled", "true");
        release(node->properties.get("shape"));
        file_.nodes.erase(node);
    }

    TscnFile file_;
    const godot::Description& scene_;
    std::map<std::string, int> uses_;
    /// The scene's nodes by their paths.
    std::map<std::string, int> indices_;
    int last_id_ = 0;
};

}  // namespace
}  // namespace writers

Result<ChangedGodotScene> with_new_colliders(const Path& scene, std::span<const NodeColliderChange> changes,
                                             Progress* progress) {
    const std::string name = scene.string();
    if (extension_of(scene) != ".tscn")
        return fail("{}: only a text scene can be changed; save it as .tscn in Godot", name);
    HITLAB_TRY(bytes, read_bytes(scene));
    Result<writers::TscnFile> file = writers::TscnFile::parse(bytes);
    if (!file) return fail_in(name, file.error());
    const Result<godot::Description> described = godot::describe(scene, progress);
    if (!described) return fail_in(name, described.error());
    writers::ShapeEditor editor(*std::move(file), *described);
    ChangedGodotScene result;
    for (const NodeColliderChange& change : changes) {
        const Result<std::string> line = editor.apply(change);
        if (!line) return fail("{}: {}: {}", name, change.node, line.error().message);
        result.summary.push_back(fmt::format("{}: {}", change.node, *line));
    }
    result.file = {scene, editor.text()};
    return result;
}

}  // namespace hitlab
