#pragma once

#include "core/io/files.hpp"
#include "core/io/json_text.hpp"

// Annotations are what people add to one of our JSON files and its reader does not use: comments and unknown members.
//
// The annotations of an object are a string: those of its members that have any, as the file had them, with a mark on
// each unknown one. It is empty if there are none. A writer knows nothing of them. It writes the object afresh, and
// they are merged into that text: members are matched by their keys, and the items of a list by their content.

namespace hitlab {

/// Returns the annotations of an object in a text from JsonDocument::marked_text(). The items of its list `nested` are
/// left out, since each has annotations of its own.
std::string annotations_of(const JsonEntry& object, std::string_view nested = {});

/// Like annotations_of(), for the root of such a text.
std::string annotations_of_root(std::string_view marked_text, std::string_view nested = {});

/// Whether any annotation may be inside a list, so that an edit of that list must be followed.
bool may_annotate_items(std::string_view annotations);

/// Makes annotations follow one edit, after which they could no longer be matched safely. `before` and `after` are
/// objects with all the lists that the edit may have changed. The annotations of a deleted item are dropped.
void follow_edit(std::string& annotations, std::string_view before, std::string_view after);

struct AnnotatedOptions {
    /// An object that has the meaning of each member that the writer may leave out. An annotated member that is in
    /// neither is written as null. An unknown member must not have one of these keys.
    std::string_view defaults;
    /// A line break and the indentation of the object's first line.
    std::string_view new_line = "\n";
    /// Whether a comma follows the object.
    bool has_next = false;
};

/// Returns the text of `object` with its annotations. Those that have no place in it are added to `lost`, as the file
/// had them. A gap_mark in `object` stays.
std::string annotated(std::string_view object, std::string_view annotations, const AnnotatedOptions& options,
                      std::vector<std::string>& lost);

/// Calls keep_as_backup() if `file` has any of `lost`, or has bytes that are no UTF-8 and are replaced in `new_text`.
/// Returns the copy's name, or an empty string if none is needed.
Result<std::string> back_up_if_lossy(const Path& file, std::string_view new_text, const std::vector<std::string>& lost);

}  // namespace hitlab
