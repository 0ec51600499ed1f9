#include "core/base/profiler.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "core/base/timing.hpp"

namespace hitlab {
namespace {

struct ScopeNode {
    const char* name = "";
    std::vector<double> seconds;
    /// In the order of their first calls.
    std::vector<ScopeNode> children;

    ScopeNode& child(const char* wanted) {
        const auto found = std::ranges::find(children, std::string_view(wanted), &ScopeNode::name);
        return found != children.end() ? *found : children.emplace_back(ScopeNode{wanted});
    }

    void flatten(int thread, int depth, std::vector<ScopeSummary>& rows) const {
        for (const ScopeNode& node : children) {
            rows.push_back({node.name, thread, depth, node.seconds.size(),
                            std::accumulate(node.seconds.begin(), node.seconds.end(), 0.0), median(node.seconds),
                            quantile(node.seconds, 0.99), std::ranges::max(node.seconds)});
            node.flatten(thread, depth + 1, rows);
        }
    }
};

}  // namespace

std::vector<ScopeSummary> summarize(std::span<const ProfiledFrame> frames) {
    std::map<int, ScopeNode> threads;
    for (const ProfiledFrame& frame : frames) {
        // A scope's parent may still be running, and is then missing from the events. Nesting is therefore decided by
        // time.
        std::vector<std::pair<const ProfileEvent*, ScopeNode*>> open;
        for (const ProfileEvent& event : frame) {
            const auto encloses = [&](const ProfileEvent& outer) {
                return outer.thread == event.thread && outer.depth < event.depth &&
                       event.start <= outer.start + outer.seconds;
            };
            while (!open.empty() && !encloses(*open.back().first)) open.pop_back();
            ScopeNode& node = (open.empty() ? threads[event.thread] : *open.back().second).child(event.name);
            node.seconds.push_back(event.seconds);
            open.emplace_back(&event, &node);
        }
    }
    std::vector<ScopeSummary> rows;
    for (const auto& [thread, root] : threads) root.flatten(thread, 0, rows);
    return rows;
}

std::string thread_name(int thread) {
    return thread == 0 ? "Main thread" : thread == gpu_thread ? "GPU" : "Thread " + std::to_string(thread);
}

}  // namespace hitlab
