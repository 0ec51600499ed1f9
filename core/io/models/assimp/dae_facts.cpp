#include <sstream>
#include <unordered_map>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/models/assimp/dae_index.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::assimp {
namespace {

/// A node's children are its nested nodes, and those that it names by <instance_node>.
Result<> check_dae_nodes(const DaeIndex& index) {
    std::map<pugi::xml_node, int> numbers;
    for (const pugi::xml_node node : index.nodes) numbers.try_emplace(node, numbers.size());
    std::vector<std::vector<int>> children(index.nodes.size());
    for (std::size_t i = 0; i < children.size(); ++i) {
        for (const pugi::xml_node child : index.nodes[i].children()) {
            const bool is_instance = std::string_view(child.name()) == "instance_node";
            const auto found = numbers.find(is_instance ? index.find(child.attribute("url").value()) : child);
            if (found != numbers.end()) children[i].push_back(found->second);
        }
    }
    return check_node_graph(
        children.size(), [&](int node) { return std::span<const int>(children[node]); },
        [&](int node) { return fmt::format("node \"{}\"", excerpt(index.nodes[node].attribute("id").value())); });
}

/// Assimp would leave the vertices of a joint that it cannot find wherever they happen to be.
Result<> check_dae_joints(const DaeIndex& index) {
    std::unordered_map<std::string_view, bool> is_named;
    for (const pugi::xml_node node : index.nodes) {
        for (const char* attribute : {"sid", "id", "name"}) is_named[node.attribute(attribute).value()] = true;
    }
    for (const pugi::xml_node skin : index.skins) {
        WordReader joints(index.input(skin.child("joints"), "JOINT").child_value());
        for (std::string_view joint = joints.word(); !joint.empty(); joint = joints.word()) {
            if (!is_named.contains(joint)) return fail("the joint \"{}\" of a skin is missing", excerpt(joint));
        }
    }
    return {};
}

/// Blends a morph's targets into its base geometry.
Result<> apply_morph(const DaeIndex& index, pugi::xml_node morph) {
    const pugi::xml_node base = index.positions(morph.attribute("source").value());
    const std::vector<double> plain = numbers_in(base);
    const bool is_relative = std::string_view(morph.attribute("method").value()) == "RELATIVE";
    std::vector<double> blended = plain;
    WordReader targets(index.input(morph.child("targets"), "MORPH_TARGET").child_value());
    for (const double weight : numbers_in(index.input(morph.child("targets"), "MORPH_WEIGHT"))) {
        const std::string_view name = targets.word();
        if (weight == 0) continue;
        const std::vector<double> target = numbers_in(index.positions(name));
        if (target.size() != plain.size())
            return fail("the morph target \"{}\" does not have its mesh's vertices", excerpt(name));
        for (std::size_t i = 0; i < plain.size(); ++i)
            blended[i] += weight * (is_relative ? target[i] : target[i] - plain[i]);
    }
    if (blended == plain) return {};
    std::string text;
    for (const double number : blended) text += fmt::format("{} ", number);
    base.text() = text.c_str();
    return {};
}

/// Assimp 5.2 cannot read morphs. Each is therefore applied here, and its users are redirected to its geometry.
Result<> dissolve_morphs(const DaeIndex& index) {
    for (const pugi::xml_node morph : index.morphs) HITLAB_CHECK(apply_morph(index, morph));
    const auto bypass = [&](pugi::xml_attribute reference) {
        const pugi::xml_node morph = index.find(reference.value()).child("morph");
        return morph && reference.set_value(morph.attribute("source").value());
    };
    for (const pugi::xml_node skin : index.skins) bypass(skin.attribute("source"));
    for (pugi::xml_node use : index.controller_uses) {
        if (bypass(use.attribute("url"))) use.set_name("instance_geometry");
    }
    // The controllers are renamed and not removed, since the index points into them.
    for (const pugi::xml_node morph : index.morphs) morph.parent().set_name("extra");
    return {};
}

bool is_by_modern_blender(pugi::xml_node asset) {
    // The tool is named like "Blender 2.80.40 commit date".
    WordReader tool(asset.child("contributor").child_value("authoring_tool"));
    if (tool.word() != "Blender") return false;
    const std::string_view version = tool.word();
    return parse_number(version.substr(0, version.find('.', version.find('.') + 1))).value_or(0) >= 2.8;
}

Conversion dae_conversion(pugi::xml_node asset) {
    const double metres = WordReader(asset.child("unit").attribute("meter").value()).number().value_or(1);
    const std::string_view up = trim(asset.child_value("up_axis"));
    Conversion conversion{metres > 0 && std::isfinite(metres) ? metres : 1};
    if (up == "Z_UP") conversion.axes = {Vec3(1, 0, 0), Vec3(0, 0, -1), Vec3(0, 1, 0)};
    if (up == "X_UP") conversion.axes = {Vec3(0, 1, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1)};
    return conversion;
}

}  // namespace

Result<FileFacts> dae_facts(std::string& bytes) {
    const auto kept = std::make_shared<pugi::xml_document>();
    pugi::xml_document& document = *kept;
    const pugi::xml_parse_result parsed =
        document.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_trim_pcdata);
    if (!parsed) {
        const auto lines =
            std::ranges::count(std::string_view(bytes).substr(0, static_cast<std::size_t>(parsed.offset)), '\n');
        return fail("the file is cut off, or not valid XML: {}, line {}", lower_case(parsed.description()), lines + 1);
    }
    pugi::xml_node root = document.child("COLLADA");
    if (!root) return fail("not a DAE file: it has no <COLLADA>");
    DaeIndex index;
    root.traverse(index);
    HITLAB_CHECK(check_dae_nodes(index));
    // A node's own elements go a few levels deeper than it.
    if (index.deepest > limits::node_depth + 16)
        return fail("elements are nested more than {} deep", limits::node_depth);
    HITLAB_CHECK(check_dae_joints(index));
    for (const pugi::xml_node list : index.counted_lists) {
        const std::string_view count = list.attribute("count").value();
        if (const double stated = parse_number(trim(count)).value_or(0);
            stated < 0 || stated > static_cast<double>(bytes.size()))
            return fail("the count of {} in <{}> is larger than the file can hold", excerpt(count),
                        excerpt(list.name()));
    }

    HITLAB_CHECK(dissolve_morphs(index));
    FileFacts facts{.binds_in_parent = is_by_modern_blender(root.child("asset")),
                    .declared = dae_conversion(root.child("asset"))};
    if (root.child("library_animations")) {
        facts.animate = [kept, size = bytes.size()](AssetTree& tree) {
            animate_dae(*kept, size, tree);
            return Result<>();
        };
    }
    std::ostringstream clean;
    clean << "<?xml version=\"1.0\"?><COLLADA version=\""
          << (std::string_view(root.attribute("version").value()).starts_with("1.5") ? "1.5.0" : "1.4.1") << "\">";
    for (const pugi::xml_node library : root.children()) {
        if (!std::string_view(library.name()).starts_with("library_animation"))
            library.print(clean, "", pugi::format_raw);
    }
    clean << "</COLLADA>";
    bytes = std::move(clean).str();
    return facts;
}

}  // namespace hitlab::assimp
