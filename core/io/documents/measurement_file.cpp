#include "core/io/documents/measurement_file.hpp"

#include "core/base/text.hpp"
#include "core/io/csv.hpp"

namespace hitlab {

Measurement read_measurement(const JsonView& source) {
    Measurement measurement{source["name"].string(""),
                            static_cast<Measurement::Kind>(source["kind"].choice(Measurement::kind_names, 0)),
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
        list.push_back(Json::object({{"name", each.name},
                                     {"kind", Measurement::kind_names[static_cast<std::size_t>(each.kind)]},
                                     {"points", Json::array(each.points)},
                                     {"normal", each.normal},
                                     {"weld", each.weld}}));
    }
    return Json::list(list);
}

std::string measurement_csv_row(std::string_view object, const Measurement& measurement, const Result<Reading>& reading,
                                const LengthUnit& unit) {
    const bool is_angle = measurement.kind == Measurement::Kind::angle;
    const auto number = [&](const std::optional<double>& value) {
        return value ? fmt::format("{}", *value / (is_angle ? 1 : unit.metres)) : "";
    };
    const std::string note = !reading                  ? reading.error().message
                             : reading->follows_border ? "runs along a border"
                             : reading->gaps.empty()   ? ""
                                                       : "bridges " + counted(reading->gaps.size(), "gap");
    return fmt::format("{},{},{},{},{},{},{}\n", csv_text(measurement.name), csv_text(object),
                       Measurement::kind_names[static_cast<std::size_t>(measurement.kind)],
                       reading ? number(reading->value) : "", reading ? number(reading->shortcut) : "",
                       is_angle ? "degrees" : unit.name, csv_text(note));
}

}  // namespace hitlab
