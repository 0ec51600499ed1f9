#pragma once

#include "core/scene/asset.hpp"

// Guesses that a model was read in the wrong unit or with the wrong axis up. A doubt changes nothing by itself.

namespace hitlab {
class Scene;
}

namespace hitlab::ops {

struct Doubt {
    enum class Kind : std::uint8_t { unit, up_axis };

    /// Another way to read the model.
    struct Fix {
        std::string label;   ///< For a button: "Read it as millimetres".
        std::string option;  ///< For a command: "--unit mm".
        ImportOptions import;
    };

    Kind kind = Kind::unit;
    /// A clause without a subject's name: "it is 3.01 km across, and looks as if it were in millimetres".
    std::string message;
    /// The likeliest comes first.
    std::vector<Fix> fixes;

    /// Returns the message, followed by the options that would fix it.
    [[nodiscard]] std::string with_options() const;
    /// Returns `import` with a fix applied. The fix of another doubt may have changed it since this one was raised.
    [[nodiscard]] ImportOptions applied(const Fix& fix, ImportOptions import) const {
        if (kind == Kind::unit) {
            import.scale = fix.import.scale;
        } else {
            import.up = fix.import.up;
        }
        return import;
    }
};

/// Returns the doubts about a prop or a character. There are none about a unit or an axis that the user has set.
std::vector<Doubt> doubts_about(const Asset& asset);
/// The same for a level, which may really be large. There are none unless all of its objects come from one model file.
std::vector<Doubt> doubts_about(const Scene& scene);
/// The same for a model file that may be either. A size that a level can have raises no doubt here.
std::vector<Doubt> doubts_about_prop_or_level(const Scene& scene);

/// Returns the default gap of a model that has no unit and is thousands of units across, as if it were in millimetres.
/// A gap of 0.3 units would take minutes to fit. Returns 0 for any other model.
double quick_gap_for(const Asset& asset);

}  // namespace hitlab::ops
