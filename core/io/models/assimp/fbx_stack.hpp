#pragma once

#include "core/io/models/assimp/fbx_graph.hpp"

namespace hitlab::assimp {

/// FBX's numbers for the order in which Euler angles apply: XYZ, XZY, YZX, YXZ, ZXY and ZYX.
inline constexpr int euler_orders = 6;
Quat from_euler(const Vec3& degrees, int order = 0);

/// A property of an object in one clip: its own value, and the layers that change it.
struct FbxTrack {
    enum class Kind : std::uint8_t { plain, rotation, scale };
    enum class Blend : std::uint8_t { add, replace, mix };
    /// Up to three numbers, each from a curve or else fixed.
    struct Source {
        Vec3 fixed{0};
        std::array<const Curve*, 3> curves{};

        [[nodiscard]] Vec3 at(double seconds) const;
    };
    struct Layer {
        Source value, percent;
        Blend blend = Blend::replace;
        /// Whether rotations and scales combine as such, and not number by number.
        bool composes = false;
    };

    Vec3 rest{0};
    Kind kind = Kind::plain;
    int euler_order = 0;
    std::vector<Layer> layers;

    [[nodiscard]] Vec3 at(double seconds) const;
    /// Appends the curves that it depends on.
    void add_curves(std::vector<const Curve*>& curves) const;
};

/// An AnimationStack, which is a clip. An empty one stands for the rest pose.
class FbxStack {
public:
    /// The curves of a file, by their objects. Stacks may share them.
    using Curves = std::map<int, Curve>;

    /// `curves` must outlive the stack.
    static Result<FbxStack> read(const FbxGraph& graph, int stack, Curves& curves);

    /// Adds the stack's layers for a property to `track`.
    [[nodiscard]] FbxTrack animate(int object, std::string_view property, FbxTrack track) const;

    /// Whether it animates no node and no blend shape.
    [[nodiscard]] bool is_empty() const { return entries_.empty(); }

    /// In seconds.
    double start = 0, end = 0;

private:
    struct Entry {
        /// Numbers that the curve node leaves open are NaN.
        FbxTrack::Layer layer;
        bool composes_rotation = false, composes_scale = false;
    };

    std::map<std::pair<int, std::string_view>, std::vector<Entry>> entries_;
};

}  // namespace hitlab::assimp
