#pragma once

#include "app/tools/fit/part_handles.hpp"
#include "core/fit/hand/reshaping.hpp"

// What the mouse does on the model to make a part, or on a part to split it.

namespace hitlab {

/// The frame's state that a gesture works on. Shapes are in the model's coordinates, in the pose.
struct GestureInput {
    const Context& context;
    const FitSubject& subject;
    const WorkSurface& surface;
    const ShapeChoice& shapes;
    bool snaps = true;
};

class PartGesture {
public:
    struct Outcome {
        /// The part that `shapes` replace, or nothing if they are new.
        std::optional<std::size_t> replaced;
        std::vector<Shape> shapes;
        /// A name for a new part, or empty.
        std::string name;
    };

    PartGesture() = default;
    PartGesture(const PartGesture&) = delete;
    PartGesture& operator=(const PartGesture&) = delete;
    virtual ~PartGesture() = default;

    [[nodiscard]] virtual const char* hint() const = 0;
    /// Returns the outcome in the frame that completes the gesture.
    virtual std::optional<Result<Outcome>> update(const GestureInput& input) = 0;
    virtual void draw(Sketch& sketch, const FitSubject& subject) const = 0;
    /// Whether it has the mouse, which then does not move the camera.
    [[nodiscard]] virtual bool is_dragging() const { return false; }
};

enum class GestureKind : std::uint8_t { wrap_piece, wrap_node, draw, paint, split };

std::unique_ptr<PartGesture> make_gesture(GestureKind kind);

/// Returns the parts along a ray in world space, the nearest first. Each hit's `object` is the part's index, and the
/// rest of it is in the model's coordinates.
std::vector<Hit> parts_along(const FitSubject& subject, const Ray& ray);

}  // namespace hitlab
