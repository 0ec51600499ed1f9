#pragma once

#include <pugixml.hpp>
#include <unordered_map>

#include "core/io/models/assimp/facts.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::assimp {

inline std::string_view without_hash(std::string_view url) {
    return url.substr(url.starts_with('#') ? 1 : 0);
}

/// Indexes a document's elements by kind and by id, without recursion.
class DaeIndex : public pugi::xml_tree_walker {
public:
    std::vector<pugi::xml_node> nodes, counted_lists, morphs, skins, controller_uses;
    int deepest = 0;

    bool for_each(pugi::xml_node& element) override {
        const std::string_view name = element.name();
        deepest = std::max(deepest, depth());
        if (name == "node") nodes.push_back(element);
        if (name == "morph") morphs.push_back(element);
        if (name == "instance_controller") controller_uses.push_back(element);
        if (name == "skin") skins.push_back(element);
        if (element.attribute("count")) counted_lists.push_back(element);
        if (const pugi::xml_attribute id = element.attribute("id")) by_id_.try_emplace(id.value(), element);
        return true;
    }

    [[nodiscard]] pugi::xml_node find(std::string_view url) const {
        const auto found = by_id_.find(without_hash(url));
        return found == by_id_.end() ? pugi::xml_node() : found->second;
    }

    /// Returns the array that one of an element's inputs refers to.
    [[nodiscard]] pugi::xml_node input(pugi::xml_node element, const char* semantic) const {
        const pugi::xml_node source =
            find(element.find_child_by_attribute("input", "semantic", semantic).attribute("source").value());
        return source.find_child(
            [](pugi::xml_node child) { return std::string_view(child.name()).ends_with("_array"); });
    }

    [[nodiscard]] pugi::xml_node positions(std::string_view geometry) const {
        return input(find(geometry).child("mesh").child("vertices"), "POSITION");
    }

private:
    std::unordered_map<std::string_view, pugi::xml_node> by_id_;
};

inline std::vector<double> numbers_in(pugi::xml_node array) {
    std::vector<double> numbers;
    WordReader words(array.child_value());
    for (Result<double> number = words.number(); number; number = words.number()) numbers.push_back(*number);
    return numbers;
}

/// Adds the clips of a document that dae_facts() has accepted to the tree that Assimp read from it.
void animate_dae(const pugi::xml_document& document, std::size_t file_bytes, AssetTree& tree);

}  // namespace hitlab::assimp
