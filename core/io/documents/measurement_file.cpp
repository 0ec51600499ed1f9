#include "core/io/documents/scene_fields.hpp"

#include "core/base/text.hpp"
#include "core/io/csv.hpp"

namespace hitlab {

Measurement read_measurement(const JsonView& source) {
    // A ruler spans two objects, and is stored separately.
    const auto kinds = std::span(Measurement::kind_names).first(static_cast<std::size_t>(Measurement::Kind::ruler));
    Measurement measurement{source["name"].string(""),
                            static_cast<Measurement::Kind>(source["kind"].choice(kinds, 0)),
                            {},
                            source["normal"].vec3(Vec3(0, 1, 0)),
                            source["weld"].number(0, 0)};
    for (const JsonView& point : source["points"].items()) measurement.points.push_back(point.vec3());
    if (measurement.points.empty()) source["points"].reject("a measurement needs at least one point");
    return measurement;
}

Json measurements_json(std::span<const Measurement> measurements) {
    std::vector<Json> list;
    for (const Measurement& each : measurements) {
        if (each.kind == Measurement::Kind::ruler) continue;
        list.push_back(Json::object({{"name", each.name},
                                     {"kind", Measurement::kind_names[static_cast<std::size_t>(each.kind)]},
                                     {"points", Json::array(each.points)},
                                     {"normal", each.normal},
                                     {"weld", each.weld}}));
    }
    return Json::list(list);
}

Measurement read_ruler_end(const JsonView& source) {
    constexpr int max_link = 1'000'000'000;
    const int link = source["link"].integer({}, -max_link, max_link);
    if (link == 0) source["link"].reject("must be above 0 for a ruler's start, and the negative of that for its end");
    return {.name = source["name"].string(""),
            .kind = Measurement::Kind::ruler,
            .points = {source["point"].vec3()},
            .link = link};
}

void add_measurements(std::span<const Measurement> measurements, Json::Members& members) {
    std::vector<Json> ends;
    for (const Measurement& each : measurements) {
        if (each.kind == Measurement::Kind::ruler)
            ends.push_back(Json::object({{"name", each.name}, {"point", each.points.at(0)}, {"link", each.link}}));
    }
    if (ends.size() < measurements.size()) members.emplace_back("measurements", measurements_json(measurements));
    if (!ends.empty()) members.emplace_back("ruler_ends", Json::list(ends));
}

std::string measurement_csv_row(std::string_view object, const Measurement& measurement, const Result<Reading>& reading,
                                const LengthUnit& unit) {
    assert(unit.metres > 0);
    const bool is_angle = measurement.kind == Measurement::Kind::angle;
    const auto number = [&](const std::optional<double>& value) {
        return value ? fmt::format("{}", *value / (is_angle ? 1 : unit.metres)) : "";
    };
    // The straight distance exists even if there is no path over the surface.
    const bool is_path = measurement.kind == Measurement::Kind::path && measurement.points.size() > 1;
    const std::string straight = is_path ? number(path_length(measurement.points)) : "";
    const std::string note = !reading                  ? reading.error().message
                             : reading->follows_border ? "runs along a border"
                             : reading->gaps.empty()   ? ""
                                                       : "bridges " + counted(reading->gaps.size(), "gap");
    return fmt::format("{},{},{},{},{},{},{}\n", csv_text(measurement.name), csv_text(object),
                       Measurement::kind_names[static_cast<std::size_t>(measurement.kind)],
                       reading ? number(reading->value) : "", reading ? number(reading->shortcut) : straight,
                       is_angle ? "degrees" : unit.name, csv_text(note));
}

}  // namespace hitlab
