// Edits a robot's own MJCF. Only its collision geoms, their meshes and the excluded pairs change.

#include "core/io/engines/mjcf/mjcf.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/io/models/mjcf/mjcf.hpp"
#include "core/io/system.hpp"

namespace hitlab::writers {
namespace {

bool is_geometry(std::string_view attribute) {
    return std::ranges::count(mjcf::geometry_attributes, attribute) > 0;
}

/// Returns whether two parts are the same, but for the rounding of a trip through the window.
bool is_same_part(const Shape& a, const Shape& b) {
    const Aabb first = bounds(a), second = bounds(b);
    return type_of(a) == type_of(b) &&
           distance(first.min, second.min) + distance(first.max, second.max) <= 1e-9 * first.diagonal();
}

class MjcfUpdate {
public:
    MjcfUpdate(const RobotJob& job, mjcf::Document& document, std::vector<std::string>& notes)
        : job_(job), robot_(job.robot), document_(document), xml_(document.xml()), roles_(document), notes_(notes) {
        for (const pugi::xml_node mesh : document.all("asset", "mesh")) mesh_names_.take(mjcf::mesh_name_of(mesh));
        for (const pugi::xpath_node& geom : document.root().select_nodes("//geom[@name]"))
            geom_names_.take(geom.node().attribute("name").value());
        const std::vector<pugi::xml_node> bodies = mjcf::bodies_of(document);
        auto next = bodies.begin();
        for (int link = 0; link < robot_.link_count(); ++link)
            bodies_.push_back(link == 0 || robot_.links[link].is_helper ? pugi::xml_node() : *next++);
    }

    void apply() {
        for (int link = 0; link < robot_.link_count(); ++link) {
            if (bodies_[link] && job_.colliders[link] != robot_.links[link].collision) rewrite(link);
        }
        remove_unused_meshes();
        add_to_section("asset", assets_);
        add_excludes();
        keep_files_reachable();
        if (document_.root().select_node("size[@njmax or @nconmax or @nstack or @memory]") && assets_.first_child())
            notes_.emplace_back(
                "the model's <size> limits MuJoCo's memory, and the new geoms may make more contacts; remove it if "
                "MuJoCo runs out");
        if (!new_sections_.empty()) xml_.append_to(document_.root(), join(new_sections_, "\n"));
    }

private:
    /// Returns the geom whose contact parameters a link's new geoms get: its first that is not tuned, or else any of
    /// its own, of its nearest ancestor's, or of any body's. It is empty if nothing collides.
    [[nodiscard]] pugi::xml_node model_for(int link) const {
        while (link > 0 && !robot_.links[link].collision) link = robot_.parent_of(link);
        while (link + 1 < robot_.link_count() && !robot_.links[link].collision) ++link;
        const std::vector<mjcf::GeomRole> roles = roles_.of(bodies_[link]);
        const auto best = std::ranges::min_element(
            roles, {}, [](const mjcf::GeomRole& role) { return std::pair(!role.collides, role.is_tuned); });
        return best != roles.end() && best->collides ? best->element : pugi::xml_node();
    }

    void rewrite(int link) {
        const pugi::xml_node body = bodies_[link];
        std::vector<mjcf::GeomRole> old = roles_.of(body);
        std::erase_if(old, [](const mjcf::GeomRole& role) { return !role.collides; });
        std::vector<Shape> parts = job_.colliders[link] ? job_.colliders[link]->shapes() : std::vector<Shape>();
        const pugi::xml_node model = model_for(link);
        // MuJoCo then weighs the body by its geoms, so the old ones stay as its mass.
        const bool has_mass_of_geoms =
            !body.child("inertial") || std::string_view(document_.setting("inertiafromgeom").value()) == "true";
        std::vector<std::string> free_names;
        std::vector<pugi::xml_node> removed;
        for (std::size_t i = 0; i < old.size(); ++i) {
            const pugi::xml_node geom = old[i].element;
            if (old[i].is_tuned) {
                keep_tuned(geom, robot_.links[link].collision->parts()[i], parts);
            } else if (has_mass_of_geoms || old[i].is_drawn || !has_visuals(body)) {
                for (const char* mask : {"contype", "conaffinity"}) xml_.set_attribute(geom, mask, "0");
            } else {
                removed.push_back(geom);
                if (geom.attribute("name")) free_names.emplace_back(geom.attribute("name").value());
            }
        }
        std::vector<std::string> lines;
        for (const Shape& part : parts) {
            const std::string name = fmt::format("{}_collision_{}", robot_.link_name(link), lines.size());
            lines.push_back(geom_text(
                part, body, model, lines.size() < free_names.size() ? free_names[lines.size()] : geom_names_.take(name),
                has_mass_of_geoms));
        }
        put_in_place(body, removed, join(lines, "\n"));
    }

    [[nodiscard]] bool has_visuals(pugi::xml_node body) const {
        return std::ranges::any_of(roles_.of(body), &mjcf::GeomRole::is_drawn);
    }

    /// New geoms take the place of the last old one, so that comments stay where they were.
    void put_in_place(pugi::xml_node body, std::vector<pugi::xml_node> removed, const std::string& text) {
        removed_.insert(removed.begin(), removed.end());
        const std::vector<pugi::xml_node> geoms = mjcf::members_of(body, "geom");
        if (!text.empty() && !removed.empty() && removed.back().parent() == body) {
            xml_.replace(removed.back(), text);
            removed.pop_back();
        } else if (!text.empty()) {
            pugi::xml_node last = geoms.empty() ? pugi::xml_node() : geoms.back();
            while (last && last.parent() != body) last = last.parent();
            last ? xml_.insert_after(last, text) : xml_.append_to(body, text);
        }
        for (const pugi::xml_node geom : removed) xml_.remove(geom);
    }

    /// A tuned geom stays, and its part is taken from `parts`. A sphere follows that part if it was resized.
    void keep_tuned(pugi::xml_node geom, const Shape& before, std::vector<Shape>& parts) {
        auto found = std::ranges::find_if(parts, [&](const Shape& part) { return is_same_part(before, part); });
        if (found == parts.end() && type_of(before) == ShapeType::sphere) {
            found = std::ranges::find_if(parts, [&](const Shape& part) { return is_resized_from(before, part); });
            if (found == parts.end()) return;
            const Sphere& ball = std::get<Sphere>(*found);
            xml_.set_attribute(geom, "pos",
                               XmlValue(document_.frames_around(geom).value().affine().inverse()(ball.center)).text);
            xml_.set_attribute(geom, "size", XmlValue(ball.radius).text);
        }
        if (found != parts.end()) parts.erase(found);
    }

    /// Gives a geom the class and the attributes of the one that it replaces. A class that shapes its geoms would
    /// reshape the new one, so from that class on the other attributes are spelled out.
    void inherit(pugi::xml_node geom, pugi::xml_node body, pugi::xml_node model) const {
        const auto shapes_geoms = [](pugi::xml_attribute attribute) {
            const std::string_view name = attribute.name();
            return is_geometry(name) && name != "type" && name != "size";
        };
        const std::vector<pugi::xml_node> layers = document_.layers(model);
        const auto first_own = std::find_if(layers.begin(), layers.end() - 1, [&](pugi::xml_node layer) {
            return std::any_of(layer.attributes_begin(), layer.attributes_end(), shapes_geoms);
        });
        std::string name = model.attribute("class").value();
        if (!model || first_own != layers.end() - 1 || model.parent() != body)
            name =
                first_own == layers.begin() ? "main" : (first_own - 1)->parent().attribute("class").as_string("main");
        if (!name.empty()) add_attributes(geom, {{"class", name}});
        for (const pugi::xml_node layer : std::span(first_own, layers.end())) {
            for (const pugi::xml_attribute attribute : layer.attributes()) {
                const std::string_view key = attribute.name();
                if (!is_geometry(key) && key != "name" && key != "class" && key != "mass")
                    set(geom, attribute.name(), attribute.value());
            }
        }
    }

    static void set(pugi::xml_node element, const char* name, const char* value) {
        (element.attribute(name) ? element.attribute(name) : element.append_attribute(name)) = value;
    }

    std::string geom_text(const Shape& part, pugi::xml_node body, pugi::xml_node model, const std::string& name,
                          bool is_massless) {
        pugi::xml_document scratch;
        const pugi::xml_node geom = add_element(scratch, "geom", {{"name", name}});
        inherit(geom, body, model);
        const bool is_hull = type_of(part) == ShapeType::hull || type_of(part) == ShapeType::mesh;
        set_mjcf_geometry(geom, part, is_hull ? mesh_names_.take(name + "_hull") : "", assets_);
        if (is_hull && document_.root().select_node("default/mesh[@scale]"))
            add_attributes(assets_.last_child(), {{"scale", "1 1 1"}});
        if (!model) add_attributes(geom, {{"contype", "1"}, {"conaffinity", "1"}});
        // By convention, collision geoms are in group 3, which the viewer hides.
        if (!model || document_.attribute(model, "group").as_int() < 3) set(geom, "group", "3");
        if (is_massless) set(geom, "mass", "0");
        return print_xml_edit(geom);
    }

    /// Removes the hulls that an earlier fit has written into the file, and that nothing uses now.
    void remove_unused_meshes() {
        std::set<std::string> dropped;
        for (const pugi::xml_node geom : removed_) dropped.insert(geom.attribute("mesh").value());
        for (const pugi::xpath_node& user : document_.root().select_nodes("//*[@mesh]")) {
            if (!removed_.contains(user.node())) dropped.erase(user.node().attribute("mesh").value());
        }
        for (const pugi::xml_node mesh : document_.all("asset", "mesh")) {
            if (mesh.attribute("vertex") && dropped.contains(mjcf::mesh_name_of(mesh))) xml_.remove(mesh);
        }
    }

    void add_to_section(const char* tag, const pugi::xml_document& elements) {
        if (!elements.first_child()) return;
        pugi::xml_node last;
        for (const pugi::xml_node section : document_.root().children(tag)) last = section;
        if (last) return xml_.append_to(last, print_xml_edit(elements));
        new_sections_.push_back(
            fmt::format("<{0}>\n\t{1}\n</{0}>", tag, replace_all(print_xml_edit(elements), "\n", "\n\t")));
    }

    /// MuJoCo tests no bodies that are bolted together, and no body with its parent unless that is bolted to the world.
    [[nodiscard]] bool is_filtered(const LinkPair& pair) const {
        const auto [upper, lower] = std::minmax({robot_.body_of(pair.first), robot_.body_of(pair.second)});
        int above = robot_.parent_of(lower);
        while (above > 0 && robot_.links[above].is_helper) above = robot_.parent_of(above);
        const bool filters_parents = !document_.root().select_node("option/flag[@filterparent='disable']");
        return upper == lower || (filters_parents && upper != 0 && robot_.body_of(above) == upper);
    }

    void add_excludes() {
        pugi::xml_document excludes;
        std::set<std::string> unnamed;
        for (const PairFinding& pair : job_.self_collision.pairs) {
            const auto [first, second] = pair.links;
            if (!pair.is_ignored() || !job_.colliders[first] || !job_.colliders[second] || is_filtered(pair.links))
                continue;
            const std::string a = bodies_[first].attribute("name").value(),
                              b = bodies_[second].attribute("name").value();
            if (a.empty() || b.empty()) {
                if (pair.touching > 0) unnamed.insert(robot_.link_name(a.empty() ? first : second));
            } else if (!robot_.disabled_pairs.contains({first, second})) {
                add_element(excludes, "exclude", {{"body1", a}, {"body2", b}});
            }
        }
        add_to_section("contact", excludes);
        note_links(notes_, {unnamed.begin(), unnamed.end()}, "has no name, so its pairs cannot be excluded");
    }

    /// Points the compiler at the source's folders, and names each file that lay beside an included one from there.
    void keep_files_reachable() {
        const Path folder = full_path(job_.path).parent_path();
        const bool has_moved = !same_file(folder, robot_.source.path.parent_path());
        pugi::xml_node compiler;
        for (const pugi::xml_node section : document_.root().children("compiler")) compiler = section;
        XmlAttributes folders;
        for (const auto& [setting, query] : {std::pair{"meshdir", "asset/*[@file][not(self::texture)]"},
                                             {"texturedir", "asset/texture[@file or @fileup]"}}) {
            const Path assets = document_.folder_of(setting);
            const pugi::xpath_node_set users = document_.root().select_nodes(query);
            if (has_moved && !users.empty()) folders.push_back({setting, path_text(reference_to(assets, folder))});
            for (const pugi::xpath_node& user : users) {
                const pugi::xml_attribute file = user.node().attribute("file");
                const auto found = robot_.source.files.find(file.value());
                std::error_code ignored;
                if (found == robot_.source.files.end() || !exists(found->second, ignored) ||
                    document_.setting("strippath").as_bool())
                    continue;
                if (!same_file(found->second, assets / file.value()))
                    xml_.set_value(file, XmlValue(path_text(reference_to(found->second, assets))).text);
            }
        }
        for (const XmlAttribute& each : compiler ? folders : XmlAttributes())
            xml_.set_attribute(compiler, each.name, each.value.text);
        pugi::xml_document scratch;
        if (!compiler && !folders.empty())
            new_sections_.push_back(print_xml_edit(add_element(scratch, "compiler", folders)));
    }

    const RobotJob& job_;
    const Robot& robot_;
    const mjcf::Document& document_;
    XmlSource& xml_;
    mjcf::GeomRoles roles_;
    std::vector<std::string>& notes_;
    /// The element of each link, which is empty for the world and for a helper.
    std::vector<pugi::xml_node> bodies_;
    UniqueNames mesh_names_, geom_names_;
    std::set<pugi::xml_node> removed_;
    pugi::xml_document assets_;
    std::vector<std::string> new_sections_;
};

}  // namespace

Exported updated_mjcf(const RobotJob& job) {
    assert(job.robot.source.is_mjcf);
    Exported exported;
    mjcf::Document document = mjcf::Document::parse(job.robot.source.text, job.robot.source.path).value();
    MjcfUpdate(job, document, exported.notes).apply();
    exported.files.push_back({job.path, document.xml().edited_text()});
    return exported;
}

}  // namespace hitlab::writers
