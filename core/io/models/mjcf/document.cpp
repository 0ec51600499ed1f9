#include "core/io/models/mjcf/document.hpp"

#include "core/base/limits.hpp"
#include "core/io/models/reading.hpp"
#include "core/io/system.hpp"

namespace hitlab::mjcf {
namespace {

constexpr std::size_t max_include_depth = 32, max_included_files = 1000;
constexpr int max_element_depth = 1024;

/// Returns the elements below the root in the order of the document, or nothing if they are nested too deep.
std::optional<std::vector<pugi::xml_node>> elements_below(pugi::xml_node root) {
    struct Lister : pugi::xml_tree_walker {
        bool for_each(pugi::xml_node& node) override {
            if (node.type() == pugi::node_element) elements.push_back(node);
            return depth() < max_element_depth;
        }
        std::vector<pugi::xml_node> elements;
    } lister;
    return root.traverse(lister) ? std::optional(std::move(lister.elements)) : std::nullopt;
}

Quat quaternion_of(std::span<const double> wxyz) {
    return {wxyz[0], wxyz[1], wxyz[2], wxyz[3]};
}

Quat euler_turn(const Vec3& angles, std::string_view sequence) {
    Quat turn = no_rotation;
    for (int i = 0; i < 3; ++i) {
        const Quat step = angleAxis(angles[i], Mat3(1)[std::tolower(sequence[i]) - 'x']);
        // Lower case stands for an axis that turns with the frame.
        turn = std::islower(sequence[i]) != 0 ? turn * step : step * turn;
    }
    return turn;
}

}  // namespace

Result<Document> Document::parse(const std::string& text, const Path& path) {
    Document document;
    std::vector<Path> including{full_path(path)};
    HITLAB_TRY(whole, document.expand(text, full_path(path), including));
    HITLAB_TRY(xml, XmlSource::parse(document.text_ = std::move(whole)));
    document.xml_ = std::move(xml);
    const std::optional<std::vector<pugi::xml_node>> elements = elements_below(document.root());
    if (!elements) return fail("its elements are nested deeper than the limit of {}", max_element_depth);
    assert(elements->size() == document.listed_origins_.size());
    for (std::size_t i = 0; i < elements->size(); ++i)
        document.origins_.emplace((*elements)[i], document.listed_origins_[i]);
    HITLAB_CHECK(document.read_classes());
    return document;
}

Result<std::string> Document::expand(const std::string& text, const Path& path, std::vector<Path>& including) {
    HITLAB_TRY(xml, XmlSource::parse(text));
    SourceFile& file = files_.emplace_back(SourceFile{path, std::move(xml)});
    const std::optional<std::vector<pugi::xml_node>> elements = elements_below(file.xml.root());
    if (!elements) return fail("its elements are nested deeper than the limit of {}", max_element_depth);
    bool has_includes = false;
    for (const pugi::xml_node element : *elements) {
        if (!is_a(element, "include")) {
            listed_origins_.push_back({&file, element});
            continue;
        }
        HITLAB_TRY(content, included_by({&file, element}, including));
        content.empty() ? file.xml.remove(element) : file.xml.replace(element, content);
        has_includes = true;
    }
    return has_includes ? file.xml.edited_text() : text;
}

Result<std::string> Document::included_by(const Origin& include, std::vector<Path>& including) {
    const std::string name = include.element.attribute("file").value();
    if (name.empty()) return fail_from(include, "<include> has no file");
    if (include.element.find_child([](pugi::xml_node child) { return child.type() == pugi::node_element; }))
        return fail_from(include, "an <include> cannot have children");
    std::error_code ignored;
    Path path = resolve_reference(files_[0].path.parent_path(), name);
    if (!is_regular_file(path, ignored)) path = resolve_reference(include.file->path.parent_path(), name);
    path = full_path(path);
    const auto refuse = [&](std::string_view cause) {
        return fail_from(include, fmt::format("include \"{}\": {}", excerpt(name), cause));
    };
    const auto is_it = [&](const Path& other) { return same_file(other, path); };
    if (!is_regular_file(path, ignored)) return refuse("the file is missing: there is no " + path_text(path));
    if (std::ranges::any_of(including, is_it)) return refuse("the file includes itself");
    if (std::ranges::any_of(files_, is_it, &SourceFile::path))
        return refuse("the file is included twice, which MuJoCo refuses");
    if (including.size() >= max_include_depth || files_.size() >= max_included_files)
        return refuse(fmt::format("there are more includes than the limits of {} in all, or {} deep",
                                  max_included_files, max_include_depth));

    const Result<std::string> text = read_bytes(path).and_then(decode_xml);
    if (const Result<XmlSource> parsed = text.and_then(XmlSource::parse); !parsed)
        return refuse(parsed.error().message);
    including.push_back(path);
    HITLAB_TRY(whole, expand(*text, path, including));
    including.pop_back();
    HITLAB_TRY(xml, XmlSource::parse(std::move(whole)));
    return xml.content_of(xml.root());
}

Result<> Document::read_classes() {
    const std::vector<pugi::xml_node> elements = elements_below(root()).value();
    classes_["main"];
    for (const pugi::xml_node element : elements) {
        if (!is_a(element, "default")) continue;
        const std::string name = element.attribute("class").value();
        if (element.parent() == root()) {
            classes_["main"].push_back(element);
            if (!name.empty()) classes_.try_emplace(name);
        } else if (name.empty()) {
            return fail_at(element, "a nested <default> has no class");
        } else if (!classes_.try_emplace(name, std::vector{element}).second) {
            return fail_at(element, fmt::format("there is another default class named \"{}\"", excerpt(name)));
        }
    }
    for (const pugi::xml_node element : elements) {
        for (const pugi::xml_attribute name : {element.attribute("class"), element.attribute("childclass")}) {
            if (*name.value() != '\0' && !classes_.contains(name.value()))
                return fail_at(element, fmt::format("<{}> has the class \"{}\", and there is no such default class",
                                                    excerpt(element.name()), excerpt(name.value())));
        }
    }
    const std::string_view sequence = setting("eulerseq").as_string("xyz");
    if (sequence.size() != 3 || sequence.find_first_not_of("xyzXYZ") != std::string_view::npos)
        return fail_at(root().child("compiler"), "eulerseq must be three of the letters xyzXYZ");
    if (std::string_view(setting("coordinate").value()) == "global")
        return fail_at(root().child("compiler"), "global coordinates are not read, and MuJoCo 3 refuses them too");
    return {};
}

std::vector<Path> Document::included_files() const {
    std::vector<Path> paths;
    for (std::size_t i = 1; i < files_.size(); ++i) paths.push_back(files_[i].path);
    return paths;
}

std::vector<pugi::xml_node> Document::all(const char* section, const char* tag) const {
    std::vector<pugi::xml_node> elements;
    for (const pugi::xml_node parent : root().children(section)) {
        for (const pugi::xml_node element : parent.children(tag)) elements.push_back(element);
    }
    return elements;
}

pugi::xml_attribute Document::setting(const char* name) const {
    const bool is_folder = std::string_view(name).ends_with("dir");
    pugi::xml_attribute last;
    for (const pugi::xml_node compiler : root().children("compiler")) {
        if (is_folder && compiler.attribute("assetdir")) last = compiler.attribute("assetdir");
        if (compiler.attribute(name)) last = compiler.attribute(name);
    }
    return last;
}

Path Document::folder_of(const char* setting_name) const {
    return full_path(resolve_reference(files_[0].path.parent_path(), setting(setting_name).value()) / "x")
        .parent_path();
}

Path Document::file_of(pugi::xml_node asset, const char* attribute) const {
    std::string_view name = asset.attribute(attribute).value();
    if (setting("strippath").as_bool()) name.remove_prefix(name.find_last_of("/\\") + 1);
    const char* const folder = is_a(asset, "texture") ? "texturedir" : "meshdir";
    const Path usual = resolve_reference(folder_of(folder), name);
    const Path beside = origins_.at(asset).file->path.parent_path();
    for (const Path& path :
         {usual, resolve_reference(beside, name), resolve_reference(beside / setting(folder).value(), name)}) {
        if (std::error_code ignored; is_regular_file(path, ignored)) return full_path(path);
    }
    return full_path(usual);
}

tl::unexpected<Error> Document::fail_from(const Origin& origin, std::string_view cause) const {
    const std::string file =
        origin.file == &files_.front()
            ? ""
            : path_text(origin.file->path.lexically_proximate(files_[0].path.parent_path())) + ", ";
    return fail("{}line {}: {}", file, origin.file->xml.line_of(origin.element), cause);
}

tl::unexpected<Error> Document::fail_at(pugi::xml_node element, std::string_view cause) const {
    return fail_from(origins_.at(element), cause);
}

std::vector<pugi::xml_node> Document::layers(pugi::xml_node element) const {
    std::vector<pugi::xml_node> found{element};
    if (!is_a(element, "geom") && !is_a(element, "joint") && !is_a(element, "mesh") && !is_a(element, "material"))
        return found;
    if (is_a(element.parent(), "equality")) return found;
    std::string_view name = element.attribute("class").value();
    for (pugi::xml_node above = element.parent(); above && name.empty(); above = above.parent())
        name = above.attribute("childclass").value();
    const auto add = [&](pugi::xml_node defaults) {
        if (const pugi::xml_node layer = defaults.child(element.name())) found.push_back(layer);
    };
    const auto own = classes_.find(name);
    pugi::xml_node top = own == classes_.end() || own->second.empty() ? pugi::xml_node() : own->second.back();
    for (; top && top.parent() != root(); top = top.parent()) add(top);
    // A class starts as a copy of its parent, so it has nothing of what a later section adds to the main class.
    const std::vector<pugi::xml_node>& mains = classes_.find("main")->second;
    const auto last = std::find(mains.rbegin(), mains.rend(), top);
    std::for_each(last == mains.rend() ? mains.rbegin() : last, mains.rend(), add);
    std::ranges::reverse(found);
    return found;
}

pugi::xml_attribute Document::attribute(pugi::xml_node element, const char* name) const {
    pugi::xml_attribute last;
    for (const pugi::xml_node layer : layers(element)) last = layer.attribute(name) ? layer.attribute(name) : last;
    return last;
}

Result<std::vector<double>> Document::list(pugi::xml_node element, const char* name) const {
    const std::string_view written = element.attribute(name).value();
    std::vector<double> values;
    WordReader words(written);
    for (std::string_view word = words.word(); !word.empty(); word = words.word()) {
        if (std::abs(values.emplace_back(parse_number(word).value_or(infinity))) <= limits::coordinate) continue;
        return fail_at(element, fmt::format("the {} of <{}> must be numbers within {:g}, and has \"{}\"", name,
                                            element.name(), limits::coordinate, excerpt(word)));
    }
    return values;
}

Result<> Document::numbers(pugi::xml_node element, const char* name, std::span<double> values) const {
    for (const pugi::xml_node layer : layers(element)) {
        HITLAB_TRY(given, list(layer, name));
        const bool may_be_short = std::string_view(name) == "size" || std::string_view(name) == "polycoef";
        if (given.size() > values.size() || (!given.empty() && given.size() < values.size() && !may_be_short)) {
            return fail_at(layer,
                           fmt::format("the {} of <{}> must be {}, and is \"{}\"", name, layer.name(),
                                       counted(values.size(), "number"), excerpt(layer.attribute(name).value())));
        }
        std::ranges::copy(given, values.begin());
    }
    return {};
}

Result<double> Document::number(pugi::xml_node element, const char* name, double fallback) const {
    HITLAB_CHECK(numbers(element, name, {&fallback, 1}));
    return fallback;
}

Result<Vec3> Document::vector(pugi::xml_node element, const char* name, const Vec3& fallback) const {
    std::array xyz{fallback.x, fallback.y, fallback.z};
    HITLAB_CHECK(numbers(element, name, xyz));
    return Vec3(xyz[0], xyz[1], xyz[2]);
}

double Document::angle_unit() const {
    return std::string_view(setting("angle").value()) == "radian" ? 1 : pi / 180;
}

Result<Quat> Document::orientation(pugi::xml_node element) const {
    // As in MuJoCo, any other way in a default class wins over an element's own quaternion.
    constexpr std::array<std::pair<const char*, std::size_t>, 5> ways{
        {{"quat", 4}, {"axisangle", 4}, {"xyaxes", 6}, {"zaxis", 3}, {"euler", 3}}};
    std::size_t way = 0;
    for (const pugi::xml_node layer : layers(element)) {
        if (std::ranges::count_if(ways, [&](const auto& each) { return !layer.attribute(each.first).empty(); }) > 1)
            return fail_at(layer, fmt::format("<{}> gives its orientation in more than one way", layer.name()));
        for (std::size_t i = 1; i < ways.size(); ++i) way = layer.attribute(ways[i].first) ? i : way;
    }
    std::array<double, 6> v{1, 0, 0, 0, 0, 0};
    HITLAB_CHECK(numbers(element, ways[way].first, std::span(v).first(ways[way].second)));
    const Vec3 first(v[0], v[1], v[2]), second(v[3], v[4], v[5]), x = normalize(first), z = normalize(cross(x, second));
    const std::array turns{normalize(quaternion_of(v)), angleAxis(v[3] * angle_unit(), x),
                           quat_cast(Mat3(x, cross(z, x), z)), turn_from_z(x),
                           euler_turn(first * angle_unit(), setting("eulerseq").as_string("xyz"))};
    if (!std::isfinite(length(turns[way])) || (way == 0 && length(quaternion_of(v)) == 0))
        return fail_at(element, fmt::format("the {} of <{}> is no rotation", ways[way].first, element.name()));
    return normalize(turns[way]);
}

Result<Transform> Document::pose(pugi::xml_node element) const {
    HITLAB_TRY(position, vector(element, "pos", Vec3(0)));
    HITLAB_TRY(rotation, orientation(element));
    return Transform{position, rotation};
}

Result<Transform> Document::frames_around(pugi::xml_node element) const {
    Transform whole;
    for (pugi::xml_node frame = element.parent(); is_a(frame, "frame"); frame = frame.parent()) {
        HITLAB_TRY(own, pose(frame));
        whole = {own.position + own.rotation * whole.position, own.rotation * whole.rotation};
    }
    return whole;
}

std::vector<pugi::xml_node> members_of(pugi::xml_node body, std::string_view tag) {
    std::vector<pugi::xml_node> members;
    for (const pugi::xml_node child : body.children()) {
        if (is_a(child, tag) || (tag == "joint" && is_a(child, "freejoint"))) members.push_back(child);
        if (is_a(child, "frame")) std::ranges::copy(members_of(child, tag), std::back_inserter(members));
    }
    return members;
}

Quat turn_from_z(const Vec3& direction) {
    const Vec3 axis = cross(Vec3(0, 0, 1), direction);
    return angleAxis(std::atan2(length(axis), direction.z), length(axis) < 1e-10 ? Vec3(1, 0, 0) : normalize(axis));
}

}  // namespace hitlab::mjcf
