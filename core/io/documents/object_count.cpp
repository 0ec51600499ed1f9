#include "core/io/documents/object_count.hpp"

#include <algorithm>
#include <cassert>

namespace hitlab {
namespace {

/// Returns the index of the last character of the string or comment that starts at `at`.
std::size_t end_of_token(std::string_view text, std::size_t at) {
    assert(at < text.size());
    if (text[at] == '"') {
        for (++at; at < text.size() && text[at] != '"'; ++at) at += static_cast<std::size_t>(text[at] == '\\');
        return at;
    }
    if (text.substr(at).starts_with("//")) return std::min(text.find_first_of("\r\n", at), text.size());
    return text.substr(at).starts_with("/*") ? std::min(text.find("*/", at + 2), text.size()) + 1 : at;
}

}  // namespace

// An object is reached through "objects": [ { and then any number of "children": [ {. `followed` counts the open
// brackets that lie on that path.
std::size_t count_listed_objects(std::string_view text) {
    std::size_t count = 0;
    std::size_t depth = 0;
    std::size_t followed = 0;
    std::string_view key;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"' || c == '/') {
            const std::size_t end = end_of_token(text, at);
            if (c == '"') key = text.substr(at + 1, end - at - 1);
            at = end;
        } else if (c == '{' || c == '[') {
            const bool is_in_list = depth % 2 == 0;
            const bool leads_on = is_in_list ? c == '{' : c == '[' && key == (depth == 1 ? "objects" : "children");
            if (followed == depth++ && leads_on) followed = depth;
            if (followed == depth && is_in_list && depth > 1) ++count;
        } else if ((c == '}' || c == ']') && depth > 0) {
            followed = std::min(followed, --depth);
        }
    }
    return count;
}

}  // namespace hitlab
