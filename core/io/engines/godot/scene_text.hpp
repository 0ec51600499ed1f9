#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/result.hpp"

// Godot's text format for scenes, as sections whose values stay in the form in which they were written.

namespace hitlab::writers {

/// Keys with their values, in the file's order. A comment has an empty key.
struct TscnFields {
    std::vector<std::pair<std::string, std::string>> items;

    /// Returns an empty string if the key is missing.
    [[nodiscard]] std::string get(std::string_view key) const;
    /// An empty value removes the key.
    void set(const std::string& key, const std::string& value);
};

struct TscnSection {
    std::string tag;
    TscnFields heading, properties;

    /// Returns a string of the heading without its quotes and escapes.
    [[nodiscard]] std::string text(std::string_view key) const;
    /// Returns a node's path, which is "." for the root.
    [[nodiscard]] std::string path() const;
};

/// The first section is the `gd_scene`. An error names the line.
Result<std::vector<TscnSection>> parse_tscn(std::string_view text);
std::string print_tscn(const std::vector<TscnSection>& sections);

/// Undoes godot_string(). A value that is no string is returned as it is.
std::string tscn_unquoted(std::string_view value);
/// Returns the path of a node's child.
std::string tscn_child_path(const std::string& parent, const std::string& name);

/// Returns the value that refers to a resource's section, such as SubResource("box_0").
std::string tscn_reference(const TscnSection& resource);
/// Returns `value` with each reference in it replaced by what `change` returns for it.
std::string change_tscn_references(std::string_view value,
                                   const std::function<std::string(const std::string&)>& change);

}  // namespace hitlab::writers
