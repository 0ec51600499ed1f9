#include "core/fit/kind.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace hitlab {

Result<ColliderKind> parse_collider_kind(std::string_view name) {
    const auto* const found = std::ranges::find(collider_kind_names, lower_case(trim(name)));
    if (found != collider_kind_names.end()) return static_cast<ColliderKind>(found - collider_kind_names.begin());
    return fail("unknown collider kind \"{}\"; the kinds are {}", excerpt(name),
                join({collider_kind_names.begin(), collider_kind_names.end()}, ", "));
}

}  // namespace hitlab
