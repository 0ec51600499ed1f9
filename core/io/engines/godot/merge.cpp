// Merges a new export into a scene that the user has edited. Godot's editor rewrites ids, order and numbers, but keeps
// metadata. So each node that hitlab writes carries a mark: its path, and a hash of each value that it was given. The
// mark finds the node after a rename, and tells hitlab's values from the user's.

#include <map>
#include <set>

#include "core/base/text.hpp"
#include "core/io/engines/godot/godot.hpp"
#include "core/io/engines/godot/scene_text.hpp"

namespace hitlab::writers {
namespace {

/// The inspector hides metadata whose name starts with an underscore.
constexpr const char* mark_key = "metadata/_hitlab";
/// Starts the last line, which has the hash of all before it. A file that matches it has no edits to keep.
constexpr std::string_view seal_start = "; hitlab export ";
/// Starts the ids of new resources until it is known which ids stay in use.
constexpr std::string_view new_id_start = "new:";

std::string seal_of(std::string_view text) {
    return fmt::format("\n{}{}\n", seal_start, content_hash(text));
}

bool is_sealed(std::string_view text) {
    const std::size_t size = text.size() - std::min(text.size(), seal_of("").size());
    return text.substr(size) == seal_of(text.substr(0, size));
}

/// Geometry is always renewed. Any other value is renewed only if the export has changed it.
bool is_geometry_key(std::string_view key) {
    return key == "transform" || key == "shape" || key == "mesh" || key == "instance" || key == "bone_name";
}

/// A node's class and its instanced scene are in its heading, but are merged as its properties are.
TscnFields& fields_with(TscnSection& node, std::string_view key) {
    return key == "type" || key == "instance" ? node.heading : node.properties;
}

/// Whether Godot's editor would save `exported` as `present`. It rounds to floats, and leaves out its defaults.
bool is_saved_as(std::string_view key, std::string_view exported, std::string_view present) {
    static const std::map<std::string_view, std::string_view> defaults{
        {"transform", "Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)"},
        {"size", "Vector3(1, 1, 1)"},
        {"radius", "0.5"},
        {"height", "2"},
        {"friction", "1"},
        {"bounce", "0"}};
    for (std::string_view* value : {&exported, &present}) {
        if (value->empty() && defaults.contains(key)) *value = defaults.at(key);
    }
    if (exported == present) return true;
    const auto numbers = [](std::string_view value) {
        const std::size_t start = value.find('(') + 1;
        return split(value.substr(start, value.rfind(')') - start), ',');
    };
    return std::ranges::equal(numbers(exported), numbers(present), [](std::string_view first, std::string_view second) {
        const std::optional<double> a = parse_number(trim(first)), b = parse_number(trim(second));
        return a && b && static_cast<float>(*a) == static_cast<float>(*b);
    });
}

struct NodeMark {
    std::string path;
    /// Hashes by key. The properties of a value's resource are listed too, as "shape.radius", without a hash.
    std::map<std::string, std::string> values;

    /// The path is empty if the node has no mark.
    static NodeMark of(const TscnSection& node) {
        const std::string text = tscn_unquoted(node.properties.get(mark_key));
        const std::size_t colon = text.find(':');
        if (colon == std::string::npos) return {};
        NodeMark mark{text.substr(0, colon)};
        for (const std::string_view item : split(std::string_view(text).substr(colon + 1), ' ')) {
            const std::size_t equals = std::min(item.find('='), item.size());
            if (!item.empty())
                mark.values.emplace(item.substr(0, equals), item.substr(std::min(equals + 1, item.size())));
        }
        return mark;
    }

    void put_on(TscnSection& node) const {
        std::string text = path + ":";
        for (const auto& [key, hash] : values) text += fmt::format(" {}{}{}", key, hash.empty() ? "" : "=", hash);
        node.properties.set(mark_key, godot_string(text));
    }
};

void change_references_in(std::span<TscnSection> sections,
                          const std::function<std::string(const std::string&)>& change) {
    for (TscnSection& section : sections) {
        for (TscnFields* fields : {&section.heading, &section.properties}) {
            for (TscnField& field : fields->items) field.value = change_tscn_references(field.value, change);
        }
    }
}

/// Returns the sections of a new export, with ids that no saved scene has.
TscnFile with_new_ids(std::string_view text) {
    TscnFile file = TscnFile::parse(text).value();
    for (TscnSection& resource : file.resources)
        resource.heading.set("id", godot_string(std::string(new_id_start) + resource.text("id")));
    for (auto* list : {&file.resources, &file.nodes}) {
        change_references_in(*list, [](std::string value) { return value.insert(value.find('"') + 1, new_id_start); });
        for (TscnSection& section : *list) section.forget_layout();
    }
    return file;
}

class SceneMerger {
public:
    SceneMerger(TscnFile older, TscnFile fresh, const Path& path)
        : old_(std::move(older)),
          new_(std::move(fresh)),
          uses_(old_.count_references()),
          folder_(full_folder(path.parent_path())) {}

    Result<MergedScene> merge() {
        find_own_nodes();
        if (own_.empty()) return fail("hitlab did not write it");
        for (const TscnSection& node : old_.nodes) taken_.insert(node.path());
        for (TscnSection& node : new_.nodes) place(node);
        retire_the_rest();
        std::ranges::move(added_, std::back_inserter(old_.nodes));
        collect_resources();
        result_.text = old_.text();
        // Damage inside a value, such as a missing quote, may show only now.
        if (!TscnFile::parse(result_.text)) return fail("one of its values is damaged");
        return std::move(result_);
    }

private:
    /// A duplicate of a node has the same mark. The node at the mark's path is the original, or else the first is.
    void find_own_nodes() {
        for (TscnSection& node : old_.nodes) {
            const std::string path = NodeMark::of(node).path;
            if (!path.empty() && (path == node.path() || !own_.contains(path))) own_[path] = &node;
        }
        for (TscnSection& node : old_.nodes) {
            const auto own = own_.find(NodeMark::of(node).path);
            if (own != own_.end() && own->second != &node) node.properties.set(mark_key, "");
        }
        if (own_.empty()) adopt_unmarked_nodes();
    }

    /// Earlier versions wrote no marks. Their shapes are known by ids such as "box_3", which Godot keeps.
    void adopt_unmarked_nodes() {
        for (TscnSection& node : old_.nodes) {
            const TscnSection* shape = old_.resource(node.properties.get("shape"));
            const std::string id = shape ? shape->text("id") : "";
            const bool is_ours = id.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == id.find('_') &&
                                 id.find_first_of("0123456789") == id.find('_') + 1;
            if (!is_ours) continue;
            NodeMark{node.path(), {{"shape", ""}, {"transform", ""}}}.put_on(node);
            own_[node.path()] = &node;
        }
        if (own_.empty()) return;
        std::set<std::string> paths;
        for (const TscnSection& node : new_.nodes) paths.insert(node.path());
        for (TscnSection& node : old_.nodes) {
            if (paths.contains(node.path())) own_[node.path()] = &node;
        }
        result_.doubt = "it is from an earlier hitlab, which did not mark what it wrote";
    }

    /// Returns where a path of the new export is in the user's scene. It may lead into an instanced scene.
    [[nodiscard]] std::string actual_path(const std::string& path) const {
        if (const auto found = places_.find(path); found != places_.end()) return found->second;
        if (path == ".") return path;
        const std::size_t slash = path.rfind('/');
        return tscn_child_path(actual_path(slash == std::string::npos ? "." : path.substr(0, slash)),
                               path.substr(slash + 1));
    }

    void place(TscnSection& fresh) {
        const std::string path = fresh.path();
        const std::string parent = path == "." ? "." : actual_path(fresh.text("parent"));
        if (const auto own = own_.extract(path)) {
            TscnSection& node = *own.mapped();
            update(node, fresh, path != "." && node.text("parent") != parent);
            places_[path] = node.path();
            return;
        }
        std::string name = fresh.text("name");
        for (int number = 2; !taken_.insert(tscn_child_path(parent, name)).second; ++number)
            name = fmt::format("{}_{}", fresh.text("name"), number);
        TscnSection& node = added_.emplace_back(fresh);
        node.heading.set("name", godot_string(name));
        node.heading.set("parent", godot_string(parent));
        places_[path] = node.path();
    }

    /// The transform of a node that the user gave another parent is relative to that parent, and so it stays.
    void update(TscnSection& node, TscnSection& fresh, bool is_reparented) {
        NodeMark was = NodeMark::of(node);
        const NodeMark now = NodeMark::of(fresh);
        std::map<std::string, std::string> keys = now.values;
        keys.insert(was.values.begin(), was.values.end());
        for (const auto& [key, hash] : keys) {
            if (key.find('.') != std::string::npos) continue;
            const std::string present = fields_with(node, key).get(key), value = fields_with(fresh, key).get(key);
            const bool is_same = now.values.contains(key) && was.values.contains(key) && was.values[key] == hash;
            if (is_reparented && key == "transform") {
                if (!is_same) result_.moved.push_back(node.path());
            } else if ((!is_same || is_geometry_key(key)) && !is_saved_as(key, value, present)) {
                fields_with(node, key).set(key, renewed(present, value, key, was));
            }
        }
        now.put_on(node);
    }

    /// Returns the value that replaces `present`. A file keeps its entry, which has its uid, and a shape or a material
    /// keeps the properties that the user gave it. It is changed in place, unless the user has shared it.
    std::string renewed(const std::string& present, const std::string& value, const std::string& key,
                        const NodeMark& was) {
        TscnSection* older = old_.resource(present);
        TscnSection* fresh = new_.resource(value);
        if (!older || !fresh || older->tag != fresh->tag || older->text("type") != fresh->text("type")) return value;
        if (fresh->tag == "ext_resource") return file_of(*older) == file_of(*fresh) ? present : value;
        TscnFields merged = older->properties;
        std::erase_if(merged.items, [&](const TscnField& own) {
            return was.values.contains(fmt::format("{}.{}", key, own.key)) && fresh->properties.get(own.key).empty();
        });
        for (const TscnField& field : fresh->properties.items) {
            if (!is_saved_as(field.key, field.value, merged.get(field.key))) merged.set(field.key, field.value);
        }
        const bool is_same =
            std::ranges::equal(merged.items, older->properties.items, {}, &TscnField::value, &TscnField::value);
        const bool stays = is_same || uses_[tscn_reference(*older)] == 1;
        (stays ? older : fresh)->properties = merged;
        return stays ? present : value;
    }

    [[nodiscard]] Path file_of(const TscnSection& resource) const {
        constexpr std::string_view in_project = "res://";
        const std::string path = resource.text("path");
        if (!path.starts_with(in_project)) return (folder_ / path).lexically_normal();
        return (nearest_containing(folder_, "project.godot") / path.substr(in_project.size())).lexically_normal();
    }

    /// Removes the nodes that the export no longer has. One that holds anything of the user's stays, without its shape
    /// or its model.
    void retire_the_rest() {
        std::set<std::string> needed{"."};
        const auto need = [&](std::string path) {
            while (needed.insert(path).second) path.resize(std::min(path.rfind('/'), path.size()));
        };
        for (const TscnSection& other : old_.others) {
            for (const char* key : {"from", "to"}) need(other.text(key));
        }
        for (const TscnSection& node : added_) need(node.path());
        std::set<const TscnSection*> gone;
        for (const auto& [path, node] : own_) gone.insert(node);
        for (const TscnSection& node : old_.nodes) {
            if (!gone.contains(&node) || has_additions(node)) need(node.path());
        }
        for (const auto& [path, node] : own_) {
            if (needed.contains(node->path())) {
                empty_out(*node);
            } else if (node->path() != actual_path(path)) {
                result_.doubt =
                    fmt::format("{} was renamed or moved, and is no longer exported", excerpt(node->path()));
            }
        }
        std::erase_if(old_.nodes, [&](const TscnSection& node) { return !needed.contains(node.path()); });
        // Editable children need their instance.
        std::erase_if(old_.others, [&](const TscnSection& other) {
            return other.tag == "editable" && !needed.contains(other.text("path"));
        });
    }

    static bool has_additions(const TscnSection& node) {
        const NodeMark mark = NodeMark::of(node);
        return !node.heading.get("groups").empty() || std::ranges::any_of(node.properties.items, [&](const auto& item) {
            return item.key != mark_key && !mark.values.contains(item.key);
        });
    }

    void empty_out(TscnSection& node) {
        NodeMark mark = NodeMark::of(node);
        if (!node.heading.get("instance").empty() && has_edited_children(node.path())) {
            result_.doubt =
                fmt::format("{} is no longer exported, but stays for its edited children", excerpt(node.path()));
            return;
        }
        bool has_changed = false;
        for (const char* key : {"shape", "mesh", "instance"}) {
            has_changed |= !fields_with(node, key).get(key).empty();
            fields_with(node, key).set(key, "");
        }
        // A script may need the node's class, and an attachment must go on following its bone.
        const bool keeps_class = !node.properties.get("script").empty() || !node.properties.get("bone_name").empty();
        if (!keeps_class || node.heading.get("type").empty()) node.heading.set("type", godot_string("Node3D"));
        mark.values["type"] = "";
        mark.put_on(node);
        if (has_changed) result_.emptied.push_back(node.path());
    }

    [[nodiscard]] bool has_edited_children(const std::string& path) const {
        return std::ranges::any_of(old_.others, [&](const TscnSection& other) {
            return other.tag == "editable" && other.text("path") == path;
        });
    }

    /// Removes the resources that the merge has left unused, and gives the new ones free ids.
    void collect_resources() {
        std::vector<TscnSection>& all = old_.resources;
        std::set<std::string> used;
        for (const TscnSection& resource : all) {
            if (!uses_.contains(tscn_reference(resource))) used.insert(tscn_reference(resource));
        }
        std::ranges::move(new_.resources, std::back_inserter(all));
        const auto use = [&](const std::string& reference) { return *used.insert(reference).first; };
        change_references_in(old_.nodes, use);
        change_references_in(old_.others, use);
        // A resource refers only to earlier ones.
        for (std::size_t i = all.size(); i-- > 0;) {
            if (used.contains(tscn_reference(all[i]))) change_references_in({&all[i], 1}, use);
        }
        std::erase_if(all, [&](const TscnSection& resource) { return !used.contains(tscn_reference(resource)); });

        std::map<std::string, std::string> renamed;
        for (TscnSection& resource : all) {
            if (!resource.text("id").starts_with(new_id_start)) continue;
            const std::string before = tscn_reference(resource), id = resource.text("id").substr(new_id_start.size());
            resource.heading.set("id", godot_string(id));
            for (int number = 2; !used.insert(tscn_reference(resource)).second; ++number)
                resource.heading.set("id", godot_string(fmt::format("{}_{}", id, number)));
            renamed[before] = tscn_reference(resource);
        }
        change_references_in(old_.nodes, [&](const std::string& reference) {
            return renamed.contains(reference) ? renamed[reference] : reference;
        });
    }

    TscnFile old_, new_;
    /// How often the user's scene referred to each resource.
    std::map<std::string, int> uses_;
    Path folder_;
    /// The nodes that hitlab wrote and that have no counterpart yet, by the path that they were written with.
    std::map<std::string, TscnSection*> own_;
    /// Maps the paths of the new export to those in the user's scene.
    std::map<std::string, std::string> places_;
    std::set<std::string> taken_;
    std::vector<TscnSection> added_;
    MergedScene result_;
};

}  // namespace

std::string with_godot_marks(std::string_view text) {
    TscnFile scene = TscnFile::parse(text).value();
    for (TscnSection& node : scene.nodes) {
        NodeMark mark{node.path()};
        TscnFields values = node.properties;
        for (const char* key : {"type", "instance"}) values.set(key, node.heading.get(key));
        for (auto& [key, value, lead, trail] : values.items) {
            const TscnSection* resource = scene.resource(value);
            if (resource) value.clear();
            for (const TscnField& own : resource ? resource->properties.items : TscnFields().items) {
                mark.values[fmt::format("{}.{}", key, own.key)];
                value += own.key + own.value;
            }
            mark.values[key] = is_geometry_key(key) && key != "transform" ? "" : content_hash(value);
        }
        mark.put_on(node);
    }
    const std::string marked = scene.text();
    return marked + seal_of(marked);
}

Result<MergedScene> merge_godot_scene(std::string_view older, const std::string& fresh, const Path& path) {
    const std::string plain = replace_all(std::string(without_byte_order_marks(older)), "\r\n", "\n");
    if (trim(plain).empty() || is_sealed(plain)) return MergedScene{fresh};
    HITLAB_TRY(file, TscnFile::parse(older));
    return SceneMerger(std::move(file), with_new_ids(fresh), path).merge();
}

}  // namespace hitlab::writers
