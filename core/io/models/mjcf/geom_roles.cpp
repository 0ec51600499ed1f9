#include "core/io/models/mjcf/mjcf.hpp"

namespace hitlab::mjcf {
namespace {

/// MuJoCo's viewer hides the groups from this one on.
constexpr int first_hidden_group = 3;

constexpr std::array<std::pair<const char*, const char*>, 10> contact_attributes{{{"contype", "1"},
                                                                                  {"conaffinity", "1"},
                                                                                  {"condim", "3"},
                                                                                  {"priority", "0"},
                                                                                  {"friction", ""},
                                                                                  {"solmix", "1"},
                                                                                  {"solref", ""},
                                                                                  {"solimp", ""},
                                                                                  {"margin", "0"},
                                                                                  {"gap", "0"}}};

}  // namespace

GeomRoles::GeomRoles(const Document& document) : document_(document) {
    document.root().find_node([&](pugi::xml_node element) {
        for (const char* name : {"geom", "geom1", "geom2"}) {
            referred_.insert(element.attribute(name).value());
            if (is_a(element, "pair")) paired_.insert(element.attribute(name).value());
        }
        for (const auto& [type, name] : {std::pair{"objtype", "objname"}, {"reftype", "refname"}}) {
            if (std::string_view(element.attribute(type).value()) == "geom")
                referred_.insert(element.attribute(name).value());
        }
        return false;
    });
    referred_.erase("");
    paired_.erase("");
    std::map<std::string, int> bodies_with;
    for (const pugi::xml_node body : bodies_of(document)) {
        std::set<std::string> own;
        for (const GeomRole& role : of(body)) {
            if (role.collides) own.insert(contact_settings(role.element));
        }
        for (const std::string& settings : own) {
            if (const int count = ++bodies_with[settings];
                count > bodies_with[usual_settings_] || usual_settings_.empty())
                usual_settings_ = settings;
        }
    }
}

std::string GeomRoles::contact_settings(pugi::xml_node geom) const {
    std::string settings;
    for (const auto& [name, fallback] : contact_attributes)
        settings.append(document_.attribute(geom, name).as_string(fallback)) += ";";
    return settings;
}

std::vector<GeomRole> GeomRoles::of(pugi::xml_node body) const {
    std::vector<GeomRole> roles;
    bool has_visual_mesh = false;
    for (const pugi::xml_node geom : members_of(body, "geom")) {
        const auto value = [&](const char* name, int fallback) {
            return document_.attribute(geom, name).as_int(fallback);
        };
        std::array<double, 4> rgba{0, 0, 0, 1};
        std::ignore = document_.numbers(geom, "rgba", rgba);
        const std::string name = geom.attribute("name").value();
        const GeomRole& role = roles.emplace_back(
            GeomRole{geom, value("contype", 1) != 0 || value("conaffinity", 1) != 0 || paired_.contains(name),
                     value("group", 0) < first_hidden_group && rgba[3] > 0, referred_.contains(name)});
        has_visual_mesh = has_visual_mesh || (role.is_drawn && !role.collides && document_.attribute(geom, "mesh"));
    }
    // Pads and feet are primitives, so beside a mesh its settings are the usual ones.
    const auto collides_as_mesh = [&](const GeomRole& role) {
        return role.collides && document_.attribute(role.element, "mesh");
    };
    const auto mesh = std::ranges::find_if(roles, collides_as_mesh);
    const std::string usual = mesh != roles.end() ? contact_settings(mesh->element) : usual_settings_;
    for (GeomRole& role : roles) {
        if (!role.collides) continue;
        const bool is_a_named_pad = mesh != roles.end() && !collides_as_mesh(role) && role.element.attribute("name");
        role.is_tuned = role.is_tuned || is_a_named_pad || contact_settings(role.element) != usual;
        role.is_drawn = role.is_drawn && !has_visual_mesh;
    }
    return roles;
}

}  // namespace hitlab::mjcf
