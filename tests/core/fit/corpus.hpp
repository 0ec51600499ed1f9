#pragma once

#include <span>
#include <string_view>

#include "core/base/random.hpp"
#include "core/mesh/mesh.hpp"

// Generated models of the kinds that game kits have, to hold the fit for contact to content that it was not tuned on.

namespace hitlab::test {

struct CorpusFamily {
    std::string_view name;
    Mesh (*make)(Random&);
    /// Whether its models may be turned by any angle and scaled freely. Tiles and doors keep their axes and metres.
    bool is_free;
};

std::span<const CorpusFamily> corpus_families();

/// Returns a family's model of that number: made, turned, scaled, perhaps mirrored, and retriangulated.
Mesh corpus_model(const CorpusFamily& family, int number);

}  // namespace hitlab::test
