#pragma once

#include "app/document/document.hpp"
#include "app/document/jobs.hpp"
#include "app/document/notices.hpp"
#include "core/io/engines/godot/write_back.hpp"

namespace hitlab {

/// Returns the path of the running program.
Path own_program();

/// Installs the add-on in Godot projects, and writes changed colliders back into the Godot scenes that they came from.
class GodotLink {
public:
    /// What writing back would do. Nothing is written until it is confirmed.
    struct Plan {
        AssetSource source;
        /// The objects whose colliders it writes, as they were then.
        ObjectChanges objects;
        /// The file as it was read, and as it will be.
        std::string before;
        ChangedGodotScene after;
    };

    GodotLink(Document& document, Jobs& jobs, Notices& notices) : document_(document), jobs_(jobs), notices_(notices) {}

    /// Returns the project of the first Godot scene in the document, or an empty path.
    [[nodiscard]] Path project() const;
    void install_addon(const Path& project);

    /// Returns the nodes with a changed collider, of the first Godot scene that has any.
    const std::vector<ObjectId>& changed_nodes();
    /// Works out in the background what writing them back would do, and then sets `question`.
    void ask_to_write_back();
    /// Writes the file and reloads it. The objects then follow their nodes again.
    void write_back(const Plan& plan);

    /// The window shows this to the user, and then resets it.
    std::optional<Plan> question;

private:
    void take_written(const Plan& plan, const SplitModelPtr& file);

    Document& document_;
    Jobs& jobs_;
    Notices& notices_;
    std::vector<ObjectId> changed_;
    /// The document's generation and object changes that `changed_` is for.
    std::pair<std::uint64_t, std::uint64_t> changed_for_;
};

}  // namespace hitlab
