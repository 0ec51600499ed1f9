#pragma once

#include "core/scene/stage.hpp"

// Each end of a ruler is among the measurements of the object that it lies on. So it is moved, copied, hidden and
// deleted with that object, and no object has to name another.

namespace hitlab {

struct MeasurementPlace {
    ObjectId object = no_object;
    std::size_t index = 0;  ///< An index into Object::measurements.

    auto operator<=>(const MeasurementPlace&) const = default;
};

/// A measurement as the user sees it.
struct PlacedMeasurement {
    MeasurementPlace place;
    /// The measurement is in world space. A ruler has both of its points.
    Measurement measurement;
    /// The place of a ruler's second end, if it has one.
    std::optional<MeasurementPlace> other_end;
};

/// Returns the measurements of the shown objects. Where copying has left a ruler's number on several starts and ends,
/// they pair up in order, and what is left over is a ruler with one point.
std::vector<PlacedMeasurement> measurements_of(const Stage& stage);

/// Returns the changes that remove these measurements.
ObjectChanges without_measurements(const Stage& stage, std::vector<MeasurementPlace> removed);

struct RulerEnd {
    ObjectId object = no_object;
    Vec3 point{0};  ///< In world space.
};

/// Returns the changes that replace `removed` with a ruler. Its one or two ends become their objects' last
/// measurements.
ObjectChanges with_ruler(const Stage& stage, std::vector<MeasurementPlace> removed, const std::string& name,
                         std::span<const RulerEnd> ends);

// Measurements are stored in the model's rest pose. On a posed character, each point follows its nearest triangle.

/// Transforms a stored measurement to world space, in the object's current pose.
Measurement shown_on(const Stage& stage, ObjectId id, const Measurement& stored);
/// Transforms a measurement from world space to the model's rest pose. It is the inverse of shown_on().
Measurement stored_on(const Stage& stage, ObjectId id, const Measurement& shown);

}  // namespace hitlab
