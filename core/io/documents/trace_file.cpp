#include "core/io/documents/trace_file.hpp"

#include <set>

#include "core/io/json.hpp"

namespace hitlab {

std::string trace_text(std::span<const ProfiledFrame> frames) {
    std::vector<Json> records;
    std::set<int> threads;
    for (const ProfiledFrame& frame : frames) {
        for (const ProfileEvent& event : frame) {
            if (threads.insert(event.thread).second) {
                records.push_back(Json::object({{"name", "thread_name"},
                                                {"ph", "M"},
                                                {"pid", 1},
                                                {"tid", event.thread + 1},
                                                {"args", Json::object({{"name", thread_name(event.thread)}})}}));
            }
            records.push_back(Json::object({{"name", event.name},
                                            {"ph", "X"},
                                            {"pid", 1},
                                            {"tid", event.thread + 1},
                                            {"ts", event.start * 1e6},
                                            {"dur", event.seconds * 1e6}}));
        }
    }
    return Json::document({{"displayTimeUnit", "ms"}, {"traceEvents", Json::list(records)}}).text() + "\n";
}

}  // namespace hitlab
