#pragma once

#include "core/io/models/assimp/curve.hpp"
#include "core/io/models/assimp/facts.hpp"

namespace hitlab::assimp {

/// The objects of an FBX, and the connections between them. The records must outlive it.
class FbxGraph {
public:
    struct Link {
        int object;
        /// The property of the connection's destination, or nothing for the whole object.
        std::string_view property;
    };

    explicit FbxGraph(const FbxRecord& root);

    [[nodiscard]] const FbxRecord& root() const { return root_; }
    [[nodiscard]] int size() const { return static_cast<int>(objects_.size()); }
    [[nodiscard]] const FbxRecord& operator[](int object) const { return objects_[object]; }
    /// Returns the name without its class.
    [[nodiscard]] std::string name(int object) const;

    /// Returns the objects of a kind that are attached to `object`, in the file's order. Object size() is the scene. An
    /// empty `subclass` matches all.
    [[nodiscard]] std::vector<int> attached(int object, std::string_view kind, std::string_view subclass = {}) const;
    /// Returns what is connected to an object or to its properties.
    [[nodiscard]] std::span<const Link> sources(int object) const { return sources_[object]; }
    /// Returns the properties that an object is connected to.
    [[nodiscard]] std::span<const Link> targets(int object) const { return targets_[object]; }

    /// Returns a number of an object's property, or else of that property in the file's template for its kind.
    [[nodiscard]] std::optional<double> number(int object, std::string_view property, std::size_t index = 0) const;
    [[nodiscard]] Vec3 vector(int object, std::string_view property, double fallback) const;
    /// Converts one of the file's times.
    [[nodiscard]] double seconds(double ticks) const { return ticks / ticks_per_second_; }
    /// Reads an AnimationCurve, which may have no keys.
    [[nodiscard]] Result<Curve> curve(int object) const;

private:
    const FbxRecord& root_;
    const std::vector<FbxRecord>& objects_;
    std::vector<std::vector<Link>> sources_, targets_;
    std::map<std::string_view, const FbxRecord*> templates_;
    double ticks_per_second_;
};

}  // namespace hitlab::assimp
