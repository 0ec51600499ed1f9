#include "core/io/models/assimp/fbx_graph.hpp"

#include <unordered_map>

#include "core/base/text.hpp"

namespace hitlab::assimp {
namespace {

/// FBX 2020 has a new tick. A file that keeps the old one says so by a time code definition of 127.
double fbx_ticks_per_second(const FbxRecord& header) {
    constexpr double old_rate = 46'186'158'000, new_rate = 141'120'000;
    const std::string_view definition = header["OtherFlags"]["TCDefinition"].value(0);
    if (!definition.empty() && parse_number(header["FBXHeaderVersion"].value(0)).value_or(0) >= 1004)
        return definition == "127" ? old_rate : new_rate;
    return parse_number(header["FBXVersion"].value(0)).value_or(0) < 8000 ? old_rate : new_rate;
}

/// A property's values follow its name, two types and its flags.
std::optional<double> fbx_property(const FbxRecord& record, std::string_view name, std::size_t index) {
    constexpr std::size_t first_value = 4;
    for (const FbxRecord& property : record["Properties70"].children) {
        if (property.value(0) == name) return parse_number(property.value(first_value + index));
    }
    return std::nullopt;
}

}  // namespace

FbxGraph::FbxGraph(const FbxRecord& root)
    : root_(root),
      objects_(root["Objects"].children),
      sources_(objects_.size() + 1),
      targets_(objects_.size()),
      ticks_per_second_(fbx_ticks_per_second(root["FBXHeaderExtension"])) {
    std::unordered_map<std::string_view, int> by_id{{"0", size()}};
    for (int i = 0; i < size(); ++i) by_id.try_emplace(objects_[i].value(0), i);
    for (const FbxRecord& connection : root["Connections"].children) {
        const auto source = by_id.find(connection.value(1));
        const auto target = by_id.find(connection.value(2));
        const std::string_view type = connection.value(0);
        if (source == by_id.end() || target == by_id.end() || source->second == size()) continue;
        if (type != "OO" && type != "OP") continue;
        const std::string_view property = type == "OP" ? connection.value(3) : "";
        sources_[target->second].push_back({source->second, property});
        if (!property.empty() && target->second < size())
            targets_[source->second].push_back({target->second, property});
    }
    for (const FbxRecord& type : root["Definitions"].children)
        templates_.try_emplace(type.value(0), &type["PropertyTemplate"]);
}

std::string FbxGraph::name(int object) const {
    const std::string_view full = objects_[object].value(1);
    const std::size_t mark = full.find("::");
    return std::string(mark == std::string_view::npos ? full : full.substr(mark + 2));
}

std::vector<int> FbxGraph::attached(int object, std::string_view kind, std::string_view subclass) const {
    std::vector<int> found;
    for (const auto& [other, property] : sources_[object]) {
        if (property.empty() && objects_[other].name == kind &&
            (subclass.empty() || objects_[other].value(2) == subclass))
            found.push_back(other);
    }
    return found;
}

std::optional<double> FbxGraph::number(int object, std::string_view property, std::size_t index) const {
    if (const std::optional<double> own = fbx_property(objects_[object], property, index)) return own;
    const auto found = templates_.find(objects_[object].name);
    return found == templates_.end() ? std::nullopt : fbx_property(*found->second, property, index);
}

Vec3 FbxGraph::vector(int object, std::string_view property, double fallback) const {
    Vec3 value;
    for (int i = 0; i < 3; ++i) value[i] = number(object, property, i).value_or(fallback);
    return value;
}

}  // namespace hitlab::assimp
