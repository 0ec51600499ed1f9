#pragma once

#include "app/cli/command.hpp"

// Groups of options that several commands take.

namespace hitlab::cli {

/// Declares the options of every command that takes a TARGET: --unit, --up and --split.
inline void declare_target_options(Options& options, LoadOptions& load) {
    load.textures = Textures::on_demand;
    options.import(load.import);
    options.flag("--split", load.split, "Make an object of each node of a model, under the node's own name");
}

/// The options --clip and --at, which pose the characters of a target.
class ClipOptions {
public:
    /// `time_option` renames --at for a command that already uses that name.
    void declare(Options& options, ImportOptions& import, const char* time_option = "--at");
    [[nodiscard]] Result<> check() const;
    /// Gives the clip to every object whose model has it. Fails if none has.
    Result<> apply_to(Scene& scene) const;
    [[nodiscard]] Result<Scene> load_posed(const Path& target, const LoadOptions& options) const;

private:
    std::optional<std::string> clip_;
    std::optional<double> seconds_;
    const char* time_option_ = "";
};

/// The options --collider and --collider-file, which replace the colliders of a target.
class ColliderOptions {
public:
    void declare(Options& options, LoadOptions& load);
    [[nodiscard]] Result<> check(const LoadOptions& load) const;
    /// A bare model is read in the unit and axes that the collider file records.
    [[nodiscard]] Result<Scene> load(const Path& target, LoadOptions load) const;

private:
    Path path_;
};

class ShapeOptions {
public:
    void declare(Options& options);
    /// Fails if a dimension is missing or does not apply to the shape.
    [[nodiscard]] Result<> check() const;
    [[nodiscard]] bool is_sphere() const { return kind_ == Kind::sphere; }
    void apply_to(QueryRequest& request) const;

private:
    enum class Kind : std::uint8_t { sphere, capsule, box };

    Kind kind_ = Kind::sphere;
    std::optional<double> radius_, height_;
    std::optional<Vec3> size_;
    std::optional<Quat> rotation_;
};

}  // namespace hitlab::cli
