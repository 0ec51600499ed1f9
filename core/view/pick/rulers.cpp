#include "core/view/pick/rulers.hpp"

#include <cassert>
#include <deque>
#include <map>
#include <set>

#include "core/view/pick/on_skin.hpp"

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

}  // namespace hitlab
