#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/base/result.hpp"

// Godot's text format for scenes. A file is printed just as it was parsed, to the byte, but for what was changed.

namespace hitlab::writers {

struct TscnField {
    std::string key, value;
    /// The file's text from the end of the previous item up to the value, and after it on its line. Both are empty for
    /// a new field.
    std::string lead, trail;
};

/// Keys with their values, in the file's order. The values stay in the form in which they were written.
struct TscnFields {
    std::vector<TscnField> items;

    /// Returns an empty string if the key is missing.
    [[nodiscard]] std::string get(std::string_view key) const;
    /// An empty value removes the key.
    void set(const std::string& key, const std::string& value);
};

struct TscnSection {
    std::string tag;
    TscnFields heading, properties;
    /// The file's text from the end of the previous section through the tag, and from the end of the heading's fields
    /// through its line. Both are empty for a new section.
    std::string lead, trail;

    /// Returns a string of the heading without its quotes and escapes.
    [[nodiscard]] std::string text(std::string_view key) const;
    /// Returns a node's path, which is "." for the root.
    [[nodiscard]] std::string path() const;
    /// Has it printed like a new section, with the line ends of the file that it joins.
    void forget_layout();
};

struct TscnFile {
    TscnSection header;
    /// The others are connections and editable instances.
    std::vector<TscnSection> resources, nodes, others;
    /// The text after the last section.
    std::string tail;
    bool has_crlf = false;

    /// An error names the line.
    static Result<TscnFile> parse(std::string_view text);
    [[nodiscard]] std::string text() const;

    /// Returns the resource that a value refers to, or null.
    TscnSection* resource(const std::string& value);
    /// Returns how often each reference occurs in the file's values.
    [[nodiscard]] std::map<std::string, int> count_references() const;

private:
    /// A guess at each resource's place in the list.
    std::map<std::string, std::size_t> indices_;
};

/// Undoes godot_string(). A value that is no string is returned as it is.
std::string tscn_unquoted(std::string_view value);
/// Returns the path of a node's child.
std::string tscn_child_path(const std::string& parent, const std::string& name);

/// Returns the value that refers to a resource's section, such as SubResource("box_0").
std::string tscn_reference(const TscnSection& resource);
/// Returns `value` with each reference in it replaced by what `change` returns for it. A reference that it returns
/// unchanged keeps its spelling.
std::string change_tscn_references(std::string_view value,
                                   const std::function<std::string(const std::string&)>& change);

}  // namespace hitlab::writers
