#include "core/view/pick/rulers.hpp"

#include <deque>
#include <map>
#include <set>

namespace hitlab {
namespace {

int unused_link(const Scene& scene) {
    std::set<int> used;
    for (const ObjectId id : scene.all()) {
        for (const Measurement& each : scene[id].measurements) used.insert(std::abs(each.link));
    }
    int link = 1;
    while (used.contains(link)) ++link;
    return link;
}

/// Returns a frame whose first two columns are edges of the triangle, and whose third is the unit normal.
Affine triangle_frame(const Corners& t) {
    return {{t[1] - t[0], t[2] - t[0], normalize_or(area_normal(t), Vec3(0))}, t[0]};
}

/// Moves a measurement from one pose of a mesh, `from`, to another, `to`.
Measurement carried_over(Measurement measurement, const ColliderPtr& from, const ColliderPtr& to) {
    const World world(from);
    const Mesh& before = *as_mesh(from->parts()[0]);
    const Mesh& after = *as_mesh(to->parts()[0]);
    for (Vec3& point : measurement.points) {
        const std::optional<Hit> nearest = closest_point(world, point);
        if (!nearest) continue;
        const Affine motion = triangle_frame(after.corners(nearest->triangle)) *
                              triangle_frame(before.corners(nearest->triangle)).inverse();
        if (!std::isnormal(determinant(motion.linear))) {
            point = after.corners(nearest->triangle)[0];
            continue;
        }
        if (&point == measurement.points.data())
            measurement.normal = normalize_or(measurement.normal * inverse(motion.linear), measurement.normal);
        point = motion(point);
    }
    return measurement;
}

}  // namespace

std::vector<PlacedMeasurement> measurements_of(const Stage& stage) {
    const Scene& scene = stage.scene();
    std::vector<PlacedMeasurement> all;
    // The ends that have no partner yet, by link number.
    std::map<int, std::deque<std::size_t>> single;
    for (ObjectId id = 0; id < scene.next_id(); ++id) {
        if (!scene.contains(id) || !scene[id].model) continue;
        for (std::size_t index = 0; index < scene[id].measurements.size(); ++index) {
            PlacedMeasurement own{{id, index}, shown_on(stage, id, scene[id].measurements[index])};
            const int link = own.measurement.link;
            std::deque<std::size_t>& partners = single[-link];
            if (partners.empty()) {
                if (link != 0) single[link].push_back(all.size());
                all.push_back(std::move(own));
                continue;
            }
            PlacedMeasurement& start = all[partners.front()];
            partners.pop_front();
            if (link > 0) std::swap(start, own);
            start.measurement.points.push_back(own.measurement.points.at(0));
            start.other_end = own.place;
        }
    }
    std::erase_if(all, [&](const PlacedMeasurement& each) {
        return !scene.is_shown(each.place.object) || !scene.is_shown(each.other_end.value_or(each.place).object);
    });
    return all;
}

ObjectChanges without_measurements(const Stage& stage, std::vector<MeasurementPlace> removed) {
    return with_ruler(stage, std::move(removed), "", {});
}

ObjectChanges with_ruler(const Stage& stage, std::vector<MeasurementPlace> removed, const std::string& name,
                         std::span<const RulerEnd> ends) {
    assert(ends.size() <= 2);
    std::map<ObjectId, Object> changed;
    const auto list_of = [&](ObjectId id) -> std::vector<Measurement>& {
        return changed.try_emplace(id, stage.scene()[id]).first->second.measurements;
    };
    // Measurements are erased from the back, so that the others keep their indices.
    std::ranges::sort(removed, std::greater());
    for (const auto& [id, index] : removed) list_of(id).erase(list_of(id).begin() + static_cast<std::ptrdiff_t>(index));
    int link = unused_link(stage.scene());
    for (const auto& [id, point] : ends) {
        const Vec3 local = stored_on(stage, id, {.points = {point}}).points[0];
        list_of(id).push_back({.name = name, .kind = Measurement::Kind::ruler, .points = {local}, .link = link});
        link = -link;
    }
    return {changed.begin(), changed.end()};
}

Measurement shown_on(const Stage& stage, ObjectId id, const Measurement& stored) {
    assert(stage.scene().contains(id));
    const Affine to_world = stage.world_transform(id);
    if (!stage.figure(id)) return transformed(stored, to_world);
    return transformed(carried_over(stored, stage.scene()[id].model->surface(), stage.surface_of(id)), to_world);
}

Measurement stored_on(const Stage& stage, ObjectId id, const Measurement& shown) {
    Measurement in_model = transformed(shown, stage.world_transform(id).inverse());
    if (!stage.figure(id)) return in_model;
    return carried_over(in_model, stage.surface_of(id), stage.scene()[id].model->surface());
}

}  // namespace hitlab
